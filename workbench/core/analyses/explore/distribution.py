"""How one column's values are spread: histogram, density, box and violin."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from workbench.core import spread
from workbench.core.analyses.base import Finding, rows_used
from workbench.core.analyses.explore.chart import Chart, Plot, measured_of, split_of
from workbench.core.analyses.explore.choosing import chosen, labels, quantities
from workbench.core.analyses.explore.groups import Cell, Split
from workbench.core.analyses.explore.options import colour_option, facet_option, far_off_option
from workbench.core.analyses.explore.scales import Measured, Scale
from workbench.core.analyses.subject import Subject
from workbench.core.figures import shapes
from workbench.core.figures.canvas import Canvas, Lead, Range
from workbench.core.lazy import np
from workbench.core.scope import Scope, columns
from workbench.core.spec import option
from workbench.core.words import count

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_BOXES = 24
MOST_OUTLIER_DOTS = 150  # On each side of a box. The most extreme is always among them.
GRID = 512


def in_cells(subject: Subject, measured: Measured, split: Split) -> dict[Cell, np.ndarray]:
    """Each cell's values in order, after which any histogram or quantile is a few look-ups."""
    if math.prod(split.shape) == 1:
        return {(0,) * len(split.by): measured.ordered}
    key = (
        "cells",
        measured.scale.name,
        measured.scale.log,
        len(measured.ordered),
        [groups.name for groups in split.by],
    )
    return subject.remember(key, lambda: {c: np.sort(v) for c, (v,) in split.divide(measured.kept, measured.values)})


def density(ordered: np.ndarray, scale: Scale, over: np.ndarray, smoothing: float = 1) -> tuple[np.ndarray, np.ndarray]:
    """A Gaussian kernel estimate by Scott's rule, from a fine histogram. It ends where the values of `over` end."""
    low, high = scale.limits(over[0], over[-1], 1e-9)
    edges = np.linspace(scale.flat(low), scale.flat(high), GRID + 1)
    step, places = (edges[-1] - edges[0]) / GRID, (edges[1:] + edges[:-1]) / 2
    shares = spread.counts_between(ordered, scale.unflat(edges)) / len(ordered)
    deviation = math.sqrt(np.cov(np.arange(GRID), aweights=shares, ddof=0)) if shares.any() else 0
    width = max(deviation * len(ordered) ** -0.2 * smoothing, 1)
    kernel = np.exp(-0.5 * (np.arange(1 - GRID, GRID) / width) ** 2)
    return scale.unflat(places), np.convolve(shares, kernel / kernel.sum(), "valid") / step


def _summary(measured: Measured) -> str:
    five = spread.quantiles(measured.ordered, (0, 0.25, 0.5, 0.75, 1))
    whole_days = measured.scale.dates and five[-1] - five[0] > 60
    low, below, middle, above, high = (measured.scale.text(value // 1 if whole_days else value) for value in five)
    if low == high:
        return f"{measured.scale.name} is {low} throughout.{measured.remark}"
    half = f"The median is {middle}, and half the rows lie between {below} and {above}."
    return f"{measured.scale.name} runs from {low} to {high}. {half}{measured.remark}"


@dataclass(frozen=True)
class Histograms:
    measured: Measured
    cells: dict[Cell, np.ndarray]
    edges: np.ndarray
    counts: np.ndarray  # By panel, colour and bar.


class Distribution(Chart):
    """How often each value occurs. Click a bar, or drag across several, for their rows."""

    kind = "distribution"
    label = "Distribution"
    needs = ("number", "date")
    column: str = option("", "Column", offer=columns("number", "date"))
    style: Literal["histogram", "density"] = option(
        "histogram", "Show as", offer={"histogram": "Histogram", "density": "Density curve"}
    )
    bins: int = option(
        30,
        "Bars",
        "About this many, so that their edges are round.",
        low=2,
        high=200,
        editor="slider",
        when={"style": "histogram"},
    )
    smoothing: float = option(1.0, "Smoothing", low=0.1, high=3.1, editor="slider", when={"style": "density"})
    colour: str = colour_option()
    facet: str = facet_option()
    log_x: bool = option(False, "Log axis of values")
    log_y: bool = option(False, "Log axis of rows", when={"style": "histogram"})
    far_off: bool = far_off_option()

    def choices(self, scope: Scope) -> dict[str, Any]:
        return {"column": chosen(self.column, quantities(scope.schema))}

    def compute(self, subject: Subject) -> Finding:
        measured, split = (
            measured_of(subject, self.column, self.log_x, self.far_off),
            split_of(subject, self.facet, self.colour),
        )
        cells, scale = in_cells(subject, measured, split), measured.scale
        edges = scale.edges(measured.ordered, self.bins)
        counts = np.zeros((*split.shape, len(edges) - 1), int)
        for cell, ordered in cells.items():
            counts[cell] = spread.counts_between(ordered, edges)
        places = [(cell, bar) for cell in cells for bar in range(len(edges) - 1)]
        ends = [scale.text(edge) for edge in edges] if scale.dates else edges.tolist()
        figures = {
            "From": ends[:-1] * len(cells),
            "To": ends[1:] * len(cells),
            "Rows": [counts[c][bar] for c, bar in places],
        }
        found = Histograms(measured, cells, edges, counts)
        return Finding(
            _summary(measured),
            rows_used(len(measured.ordered), len(subject.frame)),
            Plot(split, self.column, "Rows" if self.style == "histogram" else "Density", found),
            {"Bars": split.table([cell for cell, _ in places], figures)},
            {"Bars": lambda row: _bar(found, split, *places[row])},
            actions=self.showing_far_off(measured),
        )

    def paint(self, plot: Plot, canvas: Canvas, axes: Axes, panel: int) -> None:
        found: Histograms = plot.numbers
        scale, colours = found.measured.scale, plot.split.by[1].colours(canvas.colours)
        scale.fit(axes, "x", scale.limits(found.edges[0], found.edges[-1], 0.02))
        axes.grid(axis="y")
        canvas.on_box(axes, lambda xs, _: Lead(where=(*plot.split.where((panel,)), *scale.dragged(xs))))
        if self.style == "density":
            for (its_panel, colour), ordered in found.cells.items():
                if its_panel == panel:
                    places, heights = density(ordered, scale, found.measured.ordered, self.smoothing)
                    axes.plot(places, heights, color=colours[colour])
                    axes.fill_between(places, heights, color=colours[colour], alpha=0.18, lw=0).sticky_edges.y.append(0)
            return
        tallest, floor = max(found.counts.sum(axis=1).max(), 1), 0.6 if self.log_y else 0
        axes.set(yscale="log" if self.log_y else "linear", ylim=(floor, tallest * (1.4 if self.log_y else 1.05)))
        if not self.log_y:
            axes.locator_params(axis="y", integer=True)
        left, right, tops = found.edges[:-1], found.edges[1:], found.counts[panel].cumsum(axis=0)
        for colour, (rows, top) in enumerate(zip(found.counts[panel], tops, strict=True)):
            bars = np.flatnonzero(rows)
            bottom, outline = np.maximum(top - rows, floor), 0.6 if len(left) * plot.split.shape[0] <= 100 else 0
            style = {"facecolors": colours[colour], "edgecolors": canvas.colours.paper, "linewidths": outline}
            shapes.rectangles(axes, left[bars], right[bars], bottom[bars], top[bars], **style)
            for bar in bars.tolist():
                reach = (
                    math.inf if top[bar] == tops[-1, bar] else top[bar]
                )  # A low bar is as easy to hit as a tall one.
                tip = plot.split.tip(
                    (panel, colour), f"{scale.text(left[bar])} to {scale.text(right[bar])}", count(rows[bar], "row")
                )
                canvas.mark(
                    axes,
                    (left[bar], right[bar]),
                    (bottom[bar], reach),
                    tip,
                    _bar(found, plot.split, (panel, colour), bar),
                )
        if plot.split.shape[0] == 1:  # A bar too low to see gets a tick on the axis.
            low = (tops[-1] > 0) & (tops[-1] < tallest / 150) & (not self.log_y)
            axes.plot((left[low] + right[low]) / 2, np.zeros(low.sum()), ls="", marker=2, ms=3, color=colours[0])


def _bar(found: Histograms, split: Split, cell: Cell, bar: int) -> Lead:
    ends = found.measured.scale.between(found.edges[bar], found.edges[bar + 1], closed=bar == len(found.edges) - 2)
    return Lead(where=(*split.where(cell), *ends))


class Boxes(Chart):
    """A number, compared between groups. A box holds the middle half of the rows, and its line is the median."""

    kind = "boxes"
    label = "Box and violin"
    needs = ("number", "date")
    optional = ("by", "colour", "facet")
    column: str = option("", "Column", offer=columns("number", "date"))
    by: str = option("", "For each", offer=columns(), blank="The whole table")
    style: Literal["box", "violin"] = option("box", "Show as", offer={"box": "Boxes", "violin": "Violins"})
    colour: str = colour_option()
    facet: str = facet_option()
    log_x: bool = option(False, "Log axis")
    far_off: bool = far_off_option()

    def choices(self, scope: Scope) -> dict[str, Any]:
        column = chosen(self.column, quantities(scope.schema))
        best = chosen("", labels(scope.schema), column)
        return {"column": column} | ({"by": best} if not self.column and best != column else {})

    def compute(self, subject: Subject) -> Finding:
        measured = measured_of(subject, self.column, self.log_x, self.far_off)
        split = split_of(subject, self.facet, self.colour, (self.by, MOST_BOXES))
        cells, scale = in_cells(subject, measured, split), measured.scale
        five = np.array([spread.quantiles(ordered, (0, 0.25, 0.5, 0.75, 1)) for ordered in cells.values()])
        shown = np.vectorize(scale.text)(five) if scale.dates else five
        outliers = [len(ordered) - len(spread.within(ordered, *spread.fences(ordered))) for ordered in cells.values()]
        figures = dict(zip(("Least", "Lower quartile", "Median", "Upper quartile", "Greatest"), shown.T, strict=True))
        table = split.table(list(cells), {"Rows": [len(v) for v in cells.values()], **figures, "Outliers": outliers})
        summary = _summary(measured)
        if len(cells) > 1:
            ends = [(list(cells)[at], five[at, 2]) for at in (five[:, 2].argmin(), five[:, 2].argmax())]
            low, high = (f"{scale.text(value)} ({', '.join(split.names(cell).values())})" for cell, value in ends)
            summary = f"The median of {self.column} runs from {low} to {high}.{measured.remark}"
        return Finding(
            summary,
            rows_used(len(measured.ordered), len(subject.frame)),
            Plot(split, self.column, self.by, (measured, cells)),
            {"Quartiles": table},
            {
                "Quartiles": lambda row: Lead(
                    where=(*split.where(list(cells)[row]), *_all_of(measured, list(cells.values())[row]))
                )
            },
            actions=self.showing_far_off(measured),
        )

    def paint(self, plot: Plot, canvas: Canvas, axes: Axes, panel: int) -> None:
        measured, cells = plot.numbers
        split, scale, ink = plot.split, measured.scale, canvas.colours.ink
        colours, rows = split.by[1].colours(canvas.colours), split.by[2]
        scale.fit(axes, "x", measured.limits)
        spare = max(3 - len(rows), 0) / 2
        axes.set_ylim(len(rows) - 0.5 + spare, -0.5 - spare)
        shapes.label_rows(canvas, axes, rows.labels, 0.8 if split.shape[0] <= 3 else 0.3)
        axes.grid(axis="x")
        half, lines, medians, dots = 0.36 / len(colours), [], [], []
        for cell, ordered in ((cell, ordered) for cell, ordered in cells.items() if cell[0] == panel):
            y, colour = cell[2] + (2 * cell[1] + 1) * half - 0.36, colours[cell[1]]
            below, middle, above = spread.quantiles(ordered, (0.25, 0.5, 0.75))
            low, high = spread.within(ordered, *spread.fences(ordered))[[0, -1]]
            thick = half * (0.8 if self.style == "box" else 0.14)
            if self.style == "violin" and ordered[0] < ordered[-1]:
                places, heights = density(ordered, scale, ordered)
                heights = heights / heights.max() * half * 1.15
                axes.fill_between(places, y - heights, y + heights, color=colour, alpha=0.5, lw=0)
            shapes.rectangles(axes, below, above, y - thick, y + thick, facecolors=colour, zorder=2)
            lines += [(y, min(low, below), below), (y, above, max(high, above))]
            medians.append((middle, y - max(thick, half * 0.4), y + max(thick, half * 0.4)))
            said = f"median {scale.text(middle)}, quartiles {scale.text(below)} and {scale.text(above)}"
            where, band = split.where(cell), (y - half, y + half)
            lead = Lead(where=(*where, *_all_of(measured, ordered)))
            canvas.mark(axes, (-math.inf, math.inf), band, split.tip(cell, count(len(ordered), "row"), said), lead)
            for beyond, end in (
                (ordered[: np.searchsorted(ordered, low)], -math.inf),
                (ordered[np.searchsorted(ordered, high, "right") :], math.inf),
            ):
                if len(beyond):
                    dots += [(value, y) for value in _thinned(beyond)]
                    lead = Lead(where=(*where, *_all_of(measured, beyond)))
                    canvas.mark(
                        axes,
                        (high if end > 0 else low, end),
                        band,
                        split.tip(cell, count(len(beyond), "outlier")),
                        lead,
                    )
        if lines:
            axes.hlines(*zip(*lines, strict=True), color=canvas.colours.faint, lw=1.2)
            axes.vlines(*zip(*medians, strict=True), color=ink, lw=1.8, zorder=3)
        if dots and self.style == "box":
            axes.plot(*zip(*dots, strict=True), "o", ms=3, mew=0, alpha=0.55, color=ink)

        def dragged(xs: Range, ys: Range) -> Lead:
            reached = [row for row in range(len(rows)) if ys[0] - 0.4 <= row <= ys[1] + 0.4]
            return Lead(where=(*split.where((panel,)), *scale.dragged(xs), *rows.any_of(reached)))

        canvas.on_box(axes, dragged)


def _all_of(measured: Measured, ordered: np.ndarray) -> tuple[Any, ...]:
    return measured.scale.between(ordered[0], ordered[-1], closed=True)


def _thinned(ordered: np.ndarray) -> np.ndarray:
    """A value for each stretch of the axis that has any."""
    if len(ordered) <= MOST_OUTLIER_DOTS:
        return ordered
    places = np.searchsorted(ordered, np.linspace(ordered[0], ordered[-1], MOST_OUTLIER_DOTS))
    return ordered[np.unique(places.clip(max=len(ordered) - 1))]
