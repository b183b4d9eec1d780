"""Any number of points: dots while they are few, and otherwise a density picture that sharpens on zoom."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from workbench.core.figures.canvas import Canvas, Range
from workbench.core.lazy import np

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_DOTS = 12_000
CELL = 1.9  # Points of the figure to a side of one cell of the picture.
NEIGHBOURHOOD = 4  # Cells to a side of the squares in which a point counts as lonely.
LAYERS = 6  # Groups are drawn in turns, so that the last does not hide the others.


def cloud(canvas: Canvas, axes: Axes, groups: Sequence[tuple[Any, Any]], colours: Sequence[Any]) -> None:
    """Draw each group's x and y arrays, which hold finite values. Set the axes' scales and limits first."""
    xs, ys = canvas.zoom(axes) or (axes.get_xlim(), axes.get_ylim())
    axes.set(xlim=xs, ylim=ys)
    shown = [_inside(x, y, xs, ys) for x, y in groups]
    if (total := sum(len(x) for x, _ in shown)) > MOST_DOTS:
        shown = _density(canvas, axes, shown, colours)
    size, alpha = (6, 0.8) if total < 300 else (4.2, 0.6) if total < 3000 else (2.6, 0.55)
    layers = LAYERS if len(groups) > 1 else 1
    for layer in range(layers):
        for (x, y), colour in zip(shown, colours, strict=True):
            if len(x) > layer:
                axes.plot(x[layer::layers], y[layer::layers], "o", color=colour, ms=size, mew=0, alpha=alpha)


def _inside(x: Any, y: Any, xs: Range, ys: Range) -> tuple[Any, Any]:
    kept = (x >= min(xs)) & (x <= max(xs)) & (y >= min(ys)) & (y <= max(ys))
    return (x, y) if kept.all() else (x[kept], y[kept])


def _cells(values: Any, limits: Range, log: bool, count: int) -> Any:
    values, (low, high) = (np.log(values), np.log(limits)) if log else (values, limits)
    places = values - low
    places *= count * (1 - 1e-9) / (high - low)
    return places.astype(np.int32)


def _density(canvas: Canvas, axes: Axes, groups: list[tuple[Any, Any]], colours: Sequence[Any]) -> list[Any]:
    """Paint the crowded places, and return each group's lonely points, which are then drawn as dots."""
    from matplotlib.colors import to_rgb

    place = axes.get_position()
    shares = zip(canvas.size, (place.width, place.height), strict=True)
    across, up = (max(round(side * share / CELL / NEIGHBOURHOOD), 4) for side, share in shares)
    width, height = across * NEIGHBOURHOOD, up * NEIGHBOURHOOD
    cells = [
        _cells(y, axes.get_ylim(), axes.get_yscale() == "log", height) * width
        + _cells(x, axes.get_xlim(), axes.get_xscale() == "log", width)
        for x, y in groups
    ]
    counts = np.stack([np.bincount(its, minlength=width * height) for its in cells], axis=-1)
    total = counts.sum(axis=-1)
    around = total.reshape(up, NEIGHBOURHOOD, across, NEIGHBOURHOOD).sum(axis=(1, 3))
    lonely = (around <= 3).repeat(NEIGHBOURHOOD, 0).repeat(NEIGHBOURHOOD, 1).ravel()
    depth = np.log(np.maximum(total, 1)) / np.log(max(total.max(), 2))
    mixed = counts @ np.array([to_rgb(colour) for colour in colours]) / np.maximum(total, 1)[:, None]
    if len(groups) == 1:  # With no hues to tell apart, the densest places go on towards the colour of ink.
        mixed += (to_rgb(canvas.colours.ink) - mixed) * (0.7 * depth**3)[:, None]
    alpha = np.where((total > 0) & ~lonely, 0.3 + 0.7 * depth, 0)
    pixels = (np.column_stack([mixed, alpha]) * 255).astype(np.uint8).reshape(height, width, 4)
    limits = {"xlim": axes.get_xlim(), "ylim": axes.get_ylim()}
    style: dict[str, Any] = {"origin": "lower", "aspect": "auto", "interpolation": "nearest", "zorder": 1}
    axes.imshow(pixels, extent=(0, 1, 0, 1), transform=axes.transAxes, **style)
    axes.set(**limits)
    alone = [np.flatnonzero(lonely[its]) for its in cells]
    return [(x[its], y[its]) for (x, y), its in zip(groups, alone, strict=True)]
