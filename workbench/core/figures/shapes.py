"""Bars and heatmaps whose labels fit, and whose every part can be hovered over and clicked."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from workbench.core.figures.canvas import Canvas, Lead
from workbench.core.lazy import np
from workbench.core.words import number, shorten

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Part = tuple[str, Lead | None]  # A tooltip, and where a click leads.
MOST_WRITTEN_CELLS = 260
FEWEST_SLOTS = 5  # Two bars must not fill the whole chart.


def rectangles(axes: Axes, left: Any, right: Any, bottom: Any, top: Any, **style: Any) -> None:
    """Many rectangles as one artist, which draws far quicker than a patch for each."""
    from matplotlib.collections import PolyCollection

    left, right, bottom, top = np.broadcast_arrays(left, right, bottom, top)
    corners = np.stack([left, bottom, left, top, right, top, right, bottom], axis=-1).reshape(-1, 4, 2)
    axes.add_collection(PolyCollection(list(corners), **{"linewidths": 0, **style}), autolim=False)


def width_of(texts: Sequence[str]) -> float:
    """Roughly, of the widest, in points at the usual size."""
    return max((sum(5.5 if letter.isascii() else 9 for letter in text) for text in texts), default=0)


def label_rows(canvas: Canvas, axes: Axes, labels: Sequence[str], room: float = 0.8) -> None:
    """Name the places 0, 1, 2… from the top down. `room` is the share of the figure's height that they have."""
    size = min(9, max(6, canvas.size[1] * room / max(len(labels), 1) - 1.5))
    axes.set_yticks(range(len(labels)), [shorten(label, 34) for label in labels], fontsize=size)
    axes.tick_params(axis="y", length=0)


def label_columns(canvas: Canvas, axes: Axes, labels: Sequence[str], room: float = 0.7) -> None:
    """Name the places 0, 1, 2… from the left, slanted where they would collide."""
    each, texts = canvas.size[0] * room / max(len(labels), 1), [shorten(label, 18) for label in labels]
    widest = width_of(texts)
    slant: dict[str, Any] = (
        {"rotation": 45 if each > 13 else 90, "ha": "right", "rotation_mode": "anchor"} if widest > each else {}
    )
    if slant.get("rotation") == 90:
        slant["va"] = "center"
    axes.set_xticks(range(len(labels)), texts, fontsize=min(9, max(6, each - 1.5)), **slant)
    axes.tick_params(axis="x", length=0)


def bars(
    canvas: Canvas,
    axes: Axes,
    labels: Sequence[str],
    values: Any,
    part: Callable[[int, int], Part],
    colours: Sequence[Any] = (),
    write: Callable[[float], str] | None = number,
    room: float = 0.8,
) -> None:
    """Level bars, the first at the top. `values` has a row for each label, and may have a column for each colour.

    `part` is given a bar's row and column. The axes' limits are left to autoscaling, so that panels can share them.
    """
    values = np.asarray(values, float).reshape(len(labels), -1)
    values = np.where(np.isfinite(values), values, np.nan)
    thickness, log = 0.76 / values.shape[1], axes.get_xscale() == "log"
    base = np.min(values[values > 0], initial=1) / 2 if log else 0
    tops = np.arange(len(labels))[:, None] - 0.38 + thickness * np.arange(values.shape[1])
    ends = np.where(values > 0, values, base) if log else np.nan_to_num(values)
    shades = list(colours or [canvas.colours.nth(n) for n in range(values.shape[1])])
    rectangles(axes, base, ends, tops, tops + thickness, facecolors=shades)
    legible = write is not None and canvas.size[1] * room * thickness / len(labels) >= 6.5
    low, high = min(ends.min(), base), max(ends.max(), base)
    margin = 0.14 if legible else 0.02
    reach = (base, high * (high / base) ** margin) if log else (low - margin * (high - low) * (low < 0), high)
    if not log and (high > 0 or low == 0):
        reach = (reach[0], high + margin * ((high - low) or 1))
    axes.update_datalim([(reach[0], 0), (reach[1], 0)])
    axes.margins(x=0)
    spare = max(FEWEST_SLOTS - len(labels), 0) / 2
    axes.set_ylim(len(labels) - 0.5 + spare, -0.5 - spare)
    axes.autoscale_view(scaley=False)
    label_rows(canvas, axes, labels, room)
    axes.grid(axis="x")
    axes.set_navigate(False)
    for (row, column), value in np.ndenumerate(values):
        if not math.isnan(value):
            top, end = float(tops[row, column]), float(ends[row, column])
            canvas.mark(axes, (-math.inf, math.inf), (top, top + thickness), *part(row, column))
            if write and legible:
                text, side = f" {write(value)} ", "right" if value < 0 and not log else "left"
                axes.text(end, top + thickness / 2, text, ha=side, va="center_baseline", size=8, in_layout=False)


def heatmap(
    canvas: Canvas,
    axes: Axes,
    values: Any,
    rows: Sequence[str],
    columns: Sequence[str],
    part: Callable[[int, int], Part],
    limits: tuple[float, float],
    write: Callable[[float], str] = "{:.2f}".format,
    scale: str | None = "",
    grid: tuple[int, int] = (1, 1),
) -> None:
    """A coloured table. Limits either side of zero get diverging colours, and NaN is blank.

    `scale` names the key, if there is one. It serves all the figure's panels, of which `grid` go down and across.
    """
    shades = canvas.colours.diverging if limits[0] < 0 else canvas.colours.sequential
    edges = (np.arange(len(columns) + 1) - 0.5, np.arange(len(rows) + 1) - 0.5)
    lines: dict[str, Any] = {"edgecolors": canvas.colours.paper, "linewidth": 0.5}
    mesh = axes.pcolormesh(*edges, np.ma.masked_invalid(values), cmap=shades, vmin=limits[0], vmax=limits[1], **lines)
    axes.set_ylim(len(rows) - 0.5, -0.5)
    label_rows(canvas, axes, rows, 0.72 / grid[0])
    label_columns(canvas, axes, columns, 0.62 / grid[1])
    axes.spines[:].set_visible(False)
    axes.set_navigate(False)
    if scale is not None:
        beside = axes if grid == (1, 1) else canvas.figure.axes
        key: Any = canvas.figure.colorbar(mesh, ax=beside, label=scale, shrink=0.7, aspect=28, pad=0.02)
        key.outline.set_visible(False)
    cells = [(y, x, value) for (y, x), value in np.ndenumerate(values) if not math.isnan(value)]
    longest = max((len(write(value)) for _, _, value in cells), default=1)
    width = (canvas.size[0] - width_of([shorten(row, 34) for row in rows]) - 70) / grid[1] - 20 * (grid[1] > 1)
    height = canvas.size[1] * 0.66 / grid[0]
    size = min(9, width / len(columns) / (0.68 * longest), height / len(rows))
    lightness = mesh.to_rgba(np.nan_to_num(values))[..., :3] @ (0.3, 0.59, 0.11)
    for y, x, value in cells:
        canvas.mark(axes, (x - 0.5, x + 0.5), (y - 0.5, y + 0.5), *part(y, x))
        if size >= 6 and len(cells) <= MOST_WRITTEN_CELLS:
            ink = "black" if lightness[y, x] > 0.55 else "white"
            axes.text(x, y, write(value), ha="center", va="center_baseline", size=size, color=ink, in_layout=False)
