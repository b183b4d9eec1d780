"""Rows as points on a plane, coloured by group or by value."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from workbench.core.analyses.discover.matrix import Prepared, plain_numbers, principal_axes
from workbench.core.figures.canvas import Canvas, Lead
from workbench.core.frames import require, sampled_places, type_of
from workbench.core.lazy import np, pd
from workbench.core.schema import level_of
from workbench.core.store import Bundle
from workbench.core.words import shorten

if TYPE_CHECKING:
    from matplotlib.axes import Axes

DRAWN = 8000
MARKERS = "o^sDv"  # Groups beyond the colours differ by shape.
LEGEND_ENTRIES = 14


def projection(prepared: Prepared) -> Bundle:
    """A plane to draw on. A point (x, y) of it stands for the prepared row `(x, y) @ basis + offset`."""
    matrix, width = prepared.matrix, len(prepared.names)
    if width > 2:
        some = matrix[sampled_places(len(matrix), max(1000, min(20_000, 2_000_000 // width)))]
        basis, variance = principal_axes(some, 2)
        shares = variance / (some.var(axis=0, ddof=1).sum() or 1)
        titles = [f"Component {n} ({share:.0%} of the variance)" for n, share in enumerate(shares, start=1)]
        return {"points": (basis @ matrix.T).T, "titles": titles, "basis": basis, "offset": np.zeros(width)}
    points = matrix * prepared.spread + prepared.centre
    if width == 1:
        points = np.column_stack([points, prepared.positions + 1])
    basis, offset = np.eye(2, width) / prepared.spread, -prepared.centre / prepared.spread
    return {"points": points, "titles": [*prepared.names, "Row"][:2], "basis": basis, "offset": offset}


@dataclass(frozen=True)
class Cloud:
    points: np.ndarray
    titles: Sequence[str]
    rows: np.ndarray  # The row number of each point.
    colour: np.ndarray | None = None  # Codes of `groups`, where -1 is `rest`; or with no groups, values.
    groups: Sequence[str] = ()
    rest: str = "Missing"
    legend: str = ""

    def coloured_by(self, frame: pd.DataFrame, name: str, positions: np.ndarray) -> Cloud:
        if not name:
            return self
        require(frame, [name])
        column = frame[name].take(positions)
        if type_of(column) in ("number", "date") and column.nunique() > 10:
            values = column.dt.year + column.dt.dayofyear / 366 if type_of(column) == "date" else column
            return Cloud(self.points, self.titles, self.rows, plain_numbers(values), legend=name)
        codes, levels = commonest_codes(column, 10)
        rest = "Other" if column.nunique() > len(levels) else "Missing"
        return Cloud(self.points, self.titles, self.rows, codes, levels, rest, name)

    @property
    def remark(self) -> str:
        return f" A random {DRAWN:,} are drawn." if len(self.points) > DRAWN else ""

    def draw(self, canvas: Canvas, axes: Axes | None = None) -> Axes:
        axes = axes or canvas.axes()
        axes.set(xlabel=shorten(self.titles[0], 50), ylabel=shorten(self.titles[1], 50))
        drawn = sampled_places(len(self.points), DRAWN)
        x, y = self.points[drawn].T
        size = 6 if len(drawn) < 500 else 4 if len(drawn) < 3000 else 2.5
        dots: dict[str, Any] = {"linestyle": "", "markersize": size, "markeredgewidth": 0, "alpha": 0.75}
        if self.colour is None:
            axes.plot(x, y, marker="o", **dots)
        elif not self.groups:
            values = self.colour[drawn]
            axes.plot(x[np.isnan(values)], y[np.isnan(values)], marker="X", color=canvas.colours.faint, **dots)
            shaded = axes.scatter(x, y, size**2, values, cmap="viridis", linewidths=0)
            canvas.figure.colorbar(shaded, ax=axes, label=shorten(self.legend, 40)).ax.set_navigate(False)
        else:
            self._draw_groups(canvas, axes, self.colour[drawn], x, y, dots)
        canvas.points(axes, self.points[:, 0], self.points[:, 1], self.rows)
        return axes

    def _draw_groups(self, canvas: Canvas, axes: Axes, codes: Any, x: Any, y: Any, dots: dict[str, Any]) -> None:
        entries = {}
        for code in np.unique(codes).tolist():
            marker = "X" if code < 0 else MARKERS[code // len(canvas.colours.series) % len(MARKERS)]
            colour = group_colour(canvas, code)
            (line,) = axes.plot(x[codes == code], y[codes == code], marker=marker, color=colour, **dots)
            entries[line] = shorten(self.rest if code < 0 else self.groups[code], 22)
        lines, names = list(entries)[:LEGEND_ENTRIES], list(entries.values())[:LEGEND_ENTRIES]
        place: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1, 1), "frameon": False}
        axes.legend(lines, names, title=shorten(self.legend, 22), markerscale=7 / dots["markersize"], **place)


def group_colour(canvas: Canvas, code: int) -> str:
    return canvas.colours.faint if code < 0 else canvas.colours.nth(code)


def commonest_codes(column: pd.Series, most: int) -> tuple[np.ndarray, list[str]]:
    """Codes for the commonest values, in the values' order, and -1 for the rest."""
    counts = column.value_counts()
    levels = sorted(counts[counts > 0].index[:most])
    return pd.Index(levels).get_indexer(column), [level_of(level) for level in levels]


def mark_point(canvas: Canvas, axes: Axes, point: Any, tip: str, lead: Lead | None) -> None:
    """Give a drawn point a tooltip and a click, once the axes have their limits."""
    (left, right), (bottom, top) = axes.get_xlim(), axes.get_ylim()
    across, up = abs(right - left) * 0.018, abs(top - bottom) * 0.025
    canvas.mark(axes, (point[0] - across, point[0] + across), (point[1] - up, point[1] + up), tip, lead)
