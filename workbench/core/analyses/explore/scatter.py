"""Numbers against each other: one pair at any size, or every pair of several."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, Self

from workbench.core.analyses.base import Analysis, Finding, rows_used
from workbench.core.analyses.explore.chart import MOST_COLOURS, Chart, Plot, measured_of, split_of
from workbench.core.analyses.explore.choosing import chosen, measures, quantities
from workbench.core.analyses.explore.distribution import Distribution
from workbench.core.analyses.explore.groups import Cell, Groups, Split, groups_of
from workbench.core.analyses.explore.options import colour_option, facet_option, far_off_option
from workbench.core.analyses.explore.scales import Measured
from workbench.core.analyses.subject import Subject
from workbench.core.errors import Refusal
from workbench.core.figures import shapes
from workbench.core.figures.canvas import Canvas, Lead, Range
from workbench.core.figures.cloud import cloud
from workbench.core.frames import require, sample
from workbench.core.lazy import np, pd
from workbench.core.profile import associations
from workbench.core.scope import Scope, columns
from workbench.core.spec import option
from workbench.core.steps.table.filter import Condition
from workbench.core.words import count, number, shorten

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_FAR_OFF = 60
MARGIN = 0.03  # Of a pair plot's square, on each side.
MOST_PAIRED, PAIRED_ROWS = 10, 3000


@dataclass(frozen=True)
class Fit:
    """Least squares, in the units in which the axes are even."""

    r: float
    slope: float
    intercept: float
    curve: tuple[np.ndarray, np.ndarray] | None


def fitted(x: np.ndarray, y: np.ndarray, smooth: bool) -> Fit:
    low, high = x.min(), x.max()
    if len(x) < 3 or low == high or y.min() == y.max():
        return Fit(math.nan, math.nan, math.nan, None)
    centre, level, width, height = x.mean(), y.mean(), high - low, y.max() - y.min()
    across, up = (x - centre) / width, (y - level) / height
    xy, xx, yy = (float(np.einsum("i,i", *pair)) for pair in ((across, up), (across, across), (up, up)))
    slope = xy / xx * height / width
    places = np.linspace(low, high, 60)
    heights = level + (_smooth(across, up, (places - centre) / width) * height if smooth else slope * (places - centre))
    return Fit(xy / math.sqrt(xx * yy), slope, level - slope * centre, (places, heights))


def _smooth(x: np.ndarray, y: np.ndarray, places: np.ndarray) -> np.ndarray:
    """Local lines, each through the nearest third of the rows, which are first averaged in narrow strips."""
    strips = ((x - x.min()) * 999).astype(int)
    rows = np.bincount(strips)
    x, y = (np.bincount(strips, values)[rows > 0] / rows[rows > 0] for values in (x, y))
    rows, heights = rows[rows > 0], []
    for place in places:
        apart = np.abs(x - place)
        order = np.argsort(apart)
        last = min(max(int(np.searchsorted(np.cumsum(rows[order]), rows.sum() / 3)), 3), len(x) - 1)
        weights = rows * (1 - np.minimum(apart / (apart[order[last]] * 1.2), 1) ** 3) ** 3
        heights.append(np.polyfit(x - place, y, 1, w=np.sqrt(weights))[1])
    return np.array(heights)


@dataclass(frozen=True)
class Points:
    x: Measured
    y: Measured
    cells: dict[Cell, list[np.ndarray]]
    fits: dict[Cell, Fit]
    far_off: dict[int, int]  # Positions, and the numbers of their rows.


class Scatter(Chart):
    """A point for each row. Turn the wheel to zoom, and drag a box for its rows."""

    kind = "scatter"
    label = "Scatter"
    x: str = option("", "Across", offer=columns("number", "date"))
    y: str = option("", "Up", offer=columns("number", "date"))
    trend: Literal["none", "line", "curve"] = option(
        "line", "Trend", offer={"none": "None", "line": "Straight line", "curve": "Smooth curve"}
    )
    colour: str = colour_option()
    facet: str = facet_option()
    log_x: bool = option(False, "Log axis across")
    log_y: bool = option(False, "Log axis up")
    far_off: bool = far_off_option()

    @classmethod
    def suits(cls, scope: Scope) -> bool:
        return len(scope.schema.informative("number", "date")) > 1

    def choices(self, scope: Scope) -> dict[str, Any]:
        ranked = quantities(scope.schema)
        y = self.y if self.y in ranked else scope.target if scope.target in ranked else ""
        x = chosen(self.x, ranked, y or "")
        return {"x": x, "y": chosen(y or "", ranked, x)}

    def compute(self, subject: Subject) -> Finding:
        x, y = (
            measured_of(subject, self.x, self.log_x, self.far_off),
            measured_of(subject, self.y, self.log_y, self.far_off),
        )
        split, both = split_of(subject, self.facet, self.colour), x.kept & y.kept
        if not both.any():
            raise Refusal(f"No row has a value in both “{self.x}” and “{self.y}”.")
        cells = dict(split.divide(both, x.values, y.values))
        fits = {
            cell: fitted(x.scale.flat(xs), y.scale.flat(ys), self.trend == "curve") for cell, (xs, ys) in cells.items()
        }
        overall = (
            fitted(x.scale.flat(x.values[both]), y.scale.flat(y.values[both]), False)
            if len(fits) > 1
            else next(iter(fits.values()))
        )
        far = np.union1d(x.far_off, y.far_off)
        far = far[np.isfinite(x.values[far]) & np.isfinite(y.values[far])][:MOST_FAR_OFF]
        figures: dict[str, Any] = {"Rows": [len(xs) for xs, _ in cells.values()]}
        for title, name in (("Pearson's r", "r"), ("Slope", "slope"), ("Intercept", "intercept")):
            figures[title] = [getattr(fit, name) for fit in fits.values()]
        marked = " Diamonds at the edge mark them." if len(far) else ""
        return Finding(
            self._sentence(overall, x, y) + x.remark + y.remark + marked,
            rows_used(int(both.sum()), len(both)),
            Plot(
                split, self.x, self.y, Points(x, y, cells, fits, dict(zip(far, subject.frame.index[far], strict=True)))
            ),
            {"Trend": split.table(list(cells), figures)},
            actions=self.showing_far_off(x, y),
        )

    def _sentence(self, fit: Fit, x: Measured, y: Measured) -> str:
        if math.isnan(fit.r):
            return "There are too few different values for a trend."
        if x.scale.log or y.scale.log:
            return f"On these log axes, Pearson's r is {fit.r:.3f}."
        change = f"{'rises' if fit.slope >= 0 else 'falls'} by {number(abs(fit.slope), 3)}{' days' * y.scale.dates}"
        each = "day" if x.scale.dates else f"unit of {self.x}"
        return f"Pearson's r is {fit.r:.3f}. On a straight line, {self.y} {change} for each {each}."

    def paint(self, plot: Plot, canvas: Canvas, axes: Axes, panel: int) -> None:
        from matplotlib.patheffects import withStroke

        points: Points = plot.numbers
        x, y, split, colours = points.x.scale, points.y.scale, plot.split, plot.split.by[1].colours(canvas.colours)
        x.fit(axes, "x", points.x.limits)
        y.fit(axes, "y", points.y.limits)
        axes.grid()
        here = [cell for cell in points.cells if cell[0] == panel]
        cloud(
            canvas,
            axes,
            [(points.cells[cell][0], points.cells[cell][1]) for cell in here],
            [colours[cell[1]] for cell in here],
        )
        halo = [withStroke(linewidth=3.6, foreground=canvas.colours.paper)]
        for cell in here if self.trend != "none" else ():
            if curve := points.fits[cell].curve:
                colour = colours[cell[1]] if self.colour else canvas.colours.nth(1)
                axes.plot(x.unflat(curve[0]), y.unflat(curve[1]), color=colour, path_effects=halo)
        _mark_far_off(points, split, canvas, axes, panel)
        canvas.on_box(axes, lambda xs, ys: Lead(where=(*split.where((panel,)), *x.dragged(xs), *y.dragged(ys))))


def _mark_far_off(points: Points, split: Split, canvas: Canvas, axes: Axes, panel: int) -> None:
    for position, row in points.far_off.items():
        if split.by[0].codes[position] == panel:
            values = [(side, side.values[position]) for side in (points.x, points.y)]
            place = [
                np.clip(value, *side.scale.limits(side.ordered[0], side.ordered[-1], 0.025)) for side, value in values
            ]
            axes.plot(*place, "D", ms=5, mew=0, color=canvas.colours.nth(4))
            reach = [
                (at - (side.limits[1] - side.limits[0]) / 60, at + (side.limits[1] - side.limits[0]) / 60)
                for (side, _), at in zip(values, place, strict=True)
            ]
            tip = "\n".join(f"{side.scale.name}: {side.scale.text(value)}" for side, value in values)
            canvas.mark(axes, reach[0], reach[1], tip, _lead_to(row))


def _lead_to(row: int) -> Lead:
    return Lead(rows=lambda: [row])


class PairPlot(Analysis):
    """Every pair of several numbers. Click a square to open it, or drag a box in it for its rows."""

    kind = "pair_plot"
    label = "Pair plot"
    group = "Charts"
    columns: tuple[str, ...] = option((), "Columns", f"Up to {MOST_PAIRED}.", offer=columns("number"))
    colour: str = colour_option()

    @classmethod
    def suits(cls, scope: Scope) -> bool:
        return len(scope.schema.informative("number")) > 1

    def fill(self, scope: Scope) -> Self:
        ranked = measures(scope.schema)
        kept = tuple(name for name in self.columns if name in ranked) or tuple(ranked[:4])
        return self.but(columns=kept, colour=self.colour if self.colour in scope.schema.by_name else "")

    def compute(self, subject: Subject) -> Finding:
        frame, names = subject.frame, list(self.columns[:MOST_PAIRED])
        require(frame, names, "number")
        require(frame, filter(None, [self.colour]))
        some = sample(frame[list(dict.fromkeys(filter(None, [*names, self.colour])))], PAIRED_ROWS)
        sides = [Measured.of(some, name, False, False) for name in names if np.isfinite(some[name]).any()]
        if len(sides) < 2:
            raise Refusal("Choose at least two number columns that have values.")
        pairs = associations.among(some[names]).strongest(MOST_PAIRED**2)
        table = pd.DataFrame([(p.first, p.second, p.value) for p in pairs], columns=["Column", "With", "Pearson's r"])
        summary = (
            f"The closest pair is {pairs[0].first} and {pairs[0].second} (r {pairs[0].value:.2f})." if pairs else ""
        )
        more = f" Only the first {MOST_PAIRED} columns are drawn." if len(self.columns) > MOST_PAIRED else ""
        return Finding(
            (summary or f"{count(len(sides), 'column')}, too even to correlate.")
            + more
            + "".join(s.remark for s in sides),
            rows_used(len(some), len(frame), sampled=True),
            (sides, groups_of(some, self.colour, MOST_COLOURS)),
            {"Pairs": table},
            {"Pairs": lambda row: self._opens(pairs[row].first, pairs[row].second)},
        )

    def _opens(self, x: str, y: str) -> Lead:
        return Lead(
            change=Distribution(column=x, colour=self.colour) if x == y else Scatter(x=x, y=y, colour=self.colour)
        )

    def draw(self, chart: tuple[list[Measured], Groups], canvas: Canvas) -> None:
        """All the squares are on one axes, a unit apart: an axes for each would take several times as long."""
        sides, groups = chart
        size, axes, colours = len(sides), canvas.axes(), groups.colours(canvas.colours)
        shares = [np.where(side.kept, _share(side, side.values), np.nan) for side in sides]
        squares = [(x, y) for x in range(size) for y in range(size)]
        left, bottom = np.array([(x, size - 1 - y) for x, y in squares]).T
        frames = {"facecolors": "none", "edgecolors": canvas.colours.grid, "linewidths": 1}
        shapes.rectangles(axes, left + 0.03, left + 0.97, bottom + 0.03, bottom + 0.97, **frames)
        edges = np.linspace(0.03, 0.97, 19)
        for place, share in enumerate(shares):
            counts = np.array([np.histogram(share[groups.codes == at], edges)[0] for at in range(len(groups))])
            tops = size - 0.97 - place + 0.88 * np.vstack([counts[0] * 0, counts.cumsum(0)]) / counts.sum(0).max()
            shapes.rectangles(
                axes,
                place + edges[:-1],
                place + edges[1:],
                tops[:-1],
                tops[1:],
                facecolors=[c for c in colours for _ in edges[1:]],
            )
        xs = np.array([x + shares[x] for x, y in squares if x != y])
        ys = np.array([size - 1 - y + shares[y] for x, y in squares if x != y])
        style = {"ms": (3.6 if xs.shape[1] < 400 else 2) * min(1, (4 / size) ** 0.5), "mew": 0, "alpha": 0.6}
        for at, colour in enumerate(colours):
            axes.plot(xs[:, groups.codes == at].ravel(), ys[:, groups.codes == at].ravel(), "o", color=colour, **style)
        for x, y in squares:
            names = sides[x].scale.name, sides[y].scale.name
            canvas.mark(
                axes, (x, x + 1), (size - 1 - y, size - y), " and ".join(dict.fromkeys(names)), self._opens(*names)
            )
        canvas.on_box(axes, lambda xs, ys: _boxed(sides, xs, ys))
        _label_squares(canvas, axes, sides)
        if groups.name:
            canvas.legend(groups.labels, colours, groups.name)


def _share(side: Measured, values: Any) -> Any:
    low, high = side.limits
    return MARGIN + (1 - 2 * MARGIN) * (values - low) / (high - low)


def _boxed(sides: list[Measured], xs: Range, ys: Range) -> Lead:
    """The rows of the whole table, in the square that holds the middle of the box."""
    across, up = (min(max(int(sum(ends) / 2), 0), len(sides) - 1) for ends in (xs, ys))

    def within(side: Measured, ends: Range, start: int) -> tuple[Condition, ...]:
        low, high = np.interp(np.subtract(ends, start), (MARGIN, 1 - MARGIN), side.limits)
        return side.scale.dragged((low, high))

    x, y = sides[across], sides[len(sides) - 1 - up]
    return Lead(where=(*within(x, xs, across), *(() if x is y else within(y, ys, up))))


def _label_squares(canvas: Canvas, axes: Axes, sides: list[Measured]) -> None:
    from matplotlib.ticker import MaxNLocator

    for axis, order, room in ((axes.xaxis, sides, canvas.size[0]), (axes.yaxis, sides[::-1], canvas.size[1])):
        ticks: dict[float, str] = {}
        for place, side in enumerate(order):
            inside = [v for v in MaxNLocator(3).tick_values(*side.limits) if 0.1 < _share(side, v) < 0.9]
            inside = inside[:: max(len(inside) - 1, 1)] if len(sides) <= 6 else inside[len(inside) // 2 :][:1]
            ticks |= {place + _share(side, value): side.scale.text(value) for value in inside}
            name, at = shorten(side.scale.name, max(int(room * 0.8 / len(sides) / 5), 5)), place + 0.5
            if axis is axes.xaxis:
                axes.text(at, len(sides), name, ha="center", va="bottom", size=8)
            else:
                axes.text(len(sides), at, name, ha="left", va="center", size=8, rotation=270)
        axis.set_ticks(list(ticks), list(ticks.values()), size=7, color=canvas.colours.faint)
    axes.set(xlim=(0, len(sides)), ylim=(0, len(sides)), navigate=False)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
