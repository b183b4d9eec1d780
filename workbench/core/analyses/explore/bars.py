"""Rows counted, or a number summed up, for each label: as bars or as a cross-table."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, Literal

from workbench.core.analyses.base import Finding, rows_used
from workbench.core.analyses.explore.chart import Chart, Plot, panel_grid, split_of
from workbench.core.analyses.explore.choosing import chosen, labels, measures
from workbench.core.analyses.explore.groups import Cell, Split
from workbench.core.analyses.explore.options import colour_option, facet_option
from workbench.core.analyses.subject import Subject
from workbench.core.errors import Refusal
from workbench.core.figures import shapes
from workbench.core.figures.canvas import Canvas, Lead
from workbench.core.frames import require
from workbench.core.lazy import np, pd
from workbench.core.profile.doubts import percent
from workbench.core.scope import Scope, columns
from workbench.core.spec import option
from workbench.core.steps.table.filter import Condition
from workbench.core.words import count, number, shorten, unused

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Statistic = Literal["mean", "median", "sum", "min", "max"]
STATISTICS = {"mean": "Mean", "median": "Median", "sum": "Sum", "min": "Least", "max": "Greatest"}
MOST_BARS = 32
MOST_CROSSED = 20


def summed_up(values: np.ndarray, codes: np.ndarray, size: int, statistic: str) -> tuple[np.ndarray, np.ndarray]:
    """For each code, the statistic of its finite values (NaN where it has none), and how many they are."""
    usable = np.isfinite(values)
    values, codes = (values, codes) if usable.all() else (values[usable], codes[usable])
    found = pd.Series(values).groupby(codes).agg(statistic).reindex(range(size)).to_numpy(float)
    return found, np.bincount(codes, minlength=size)


def _lead(split: Split, cell: Cell, *more: Condition) -> Lead:
    return Lead(where=(*split.where(cell), *more))


def _paint_bars(plot: Plot, canvas: Canvas, axes: Axes, panel: int, log: bool, write: Any) -> None:
    (values, rows, more), split = plot.numbers, plot.split
    groups, order = split.by[2], list(range(split.shape[2]))
    if split.shape[:2] == (1, 1) and not groups.ordered:
        order.sort(key=lambda at: (at in groups.leftovers, -np.nan_to_num(values[0, 0, at], nan=-np.inf)))

    def part(row: int, colour: int) -> shapes.Part:
        cell = (panel, colour, order[row])
        said = dict.fromkeys([f"{plot.x}: {write(values[cell])}"] if values is not rows else [])
        return split.tip(cell, *said, count(rows[cell], "row")), _lead(split, cell, *more)

    axes.set_xscale("log" if log else "linear")
    room = 0.8 / panel_grid(split.shape[0])[0]
    shown = np.where(rows[panel] > 0, values[panel], np.nan).T[order]
    shapes.bars(
        canvas, axes, [groups.labels[at] for at in order], shown, part, split.by[1].colours(canvas.colours), write, room
    )


class Counts(Chart):
    """How many rows have each label. Click a bar for its rows."""

    kind = "counts"
    label = "Counts"
    column: str = option("", "Column", offer=columns())
    colour: str = colour_option()
    facet: str = facet_option()
    shares: bool = option(False, "As percentages", "With colours, each label's bars add up to 100%.")
    log_x: bool = option(False, "Log axis")

    def choices(self, scope: Scope) -> dict[str, Any]:
        return {"column": chosen(self.column, labels(scope.schema))}

    def compute(self, subject: Subject) -> Finding:
        require(subject.frame, [self.column])
        split = split_of(subject, self.facet, self.colour, (self.column, MOST_BARS))
        rows, total, groups = split.counts(), len(subject.frame), split.by[2]
        shares = 100 * rows / np.maximum(rows.sum(axis=1 if self.colour else 2, keepdims=True), 1)
        cells = [cell for cell in np.ndindex(split.shape) if rows[cell]]
        sizes = rows.sum(axis=(0, 1))
        top = max(range(len(groups)), key=lambda at: (at not in groups.leftovers, sizes[at]))
        summary = f"The largest group is “{shorten(groups.labels[top], 40)}”, with {count(sizes[top], 'row')}"
        return Finding(
            f"{summary} ({percent(sizes[top] / total)}).",
            rows_used(total, total),
            Plot(
                split, "% of rows" if self.shares else "Rows", self.column, (shares if self.shares else rows, rows, ())
            ),
            {"Counts": split.table(cells, {"Rows": rows[rows > 0], "%": shares[rows > 0]})},
            {"Counts": lambda row: _lead(split, cells[row])},
        )

    def paint(self, plot: Plot, canvas: Canvas, axes: Axes, panel: int) -> None:
        _paint_bars(plot, canvas, axes, panel, self.log_x, (lambda v: f"{number(v, 3)}%") if self.shares else number)
        if not self.shares and not self.log_x:
            axes.locator_params(axis="x", integer=True)


class SummaryBars(Chart):
    """The mean, sum or another summary of a number, for each label."""

    kind = "summary_bars"
    label = "Bars of a summary"
    needs = ("number", "boolean")
    statistic: Statistic = option("mean", "Summary", offer=STATISTICS)
    column: str = option("", "Of", offer=columns("number", "boolean"))
    by: str = option("", "For each", offer=columns())
    colour: str = colour_option()
    facet: str = facet_option()
    log_x: bool = option(False, "Log axis")

    def choices(self, scope: Scope) -> dict[str, Any]:
        column = chosen(self.column, [*measures(scope.schema), *scope.schema.names("boolean")])
        return {"column": column, "by": chosen(self.by, labels(scope.schema), column)}

    def compute(self, subject: Subject) -> Finding:
        frame, title = subject.frame, f"{STATISTICS[self.statistic]} of {self.column}"
        require(frame, [self.column], "number", "boolean")
        require(frame, [self.by])
        split = split_of(subject, self.facet, self.colour, (self.by, MOST_BARS, self.column))
        found = summed_up(
            frame[self.column].to_numpy(float, na_value=np.nan), split.codes, math.prod(split.shape), self.statistic
        )
        values, rows = (part.reshape(split.shape) for part in found)
        if not (cells := [cell for cell in np.ndindex(split.shape) if rows[cell]]):
            raise Refusal(f"“{self.column}” has no values to draw.")
        ends = (pick(cells, key=values.__getitem__) for pick in (min, max))
        low, high = (
            f"{number(values.item(cell))} ({shorten(', '.join(split.names(cell).values()), 50)})" for cell in ends
        )
        present = (Condition(column=self.column, test="present"),) if rows.sum() < len(frame) else ()
        return Finding(
            f"{title} runs from {low} to {high}." if len(cells) > 1 else f"{title} is {low}.",
            rows_used(int(rows.sum()), len(frame)),
            Plot(split, title, self.by, (values, rows, present)),
            {"Summary": split.table(cells, {title: values[rows > 0], "Rows": rows[rows > 0]})},
            {"Summary": lambda row: _lead(split, cells[row], *present)},
        )

    def paint(self, plot: Plot, canvas: Canvas, axes: Axes, panel: int) -> None:
        _paint_bars(plot, canvas, axes, panel, self.log_x, number)


class CrossTable(Chart):
    """How many rows have each pair of labels. Click a cell for its rows."""

    kind = "cross_table"
    label = "Cross-table"
    optional = ("facet",)
    down: str = option("", "Down", offer=columns())
    across: str = option("", "Across", offer=columns())
    facet: str = facet_option()
    shares: Literal["none", "row", "column", "all"] = option(
        "none",
        "Show",
        "Percentages are of each panel's own rows.",
        offer={"none": "Rows", "row": "% of each line", "column": "% of each column", "all": "% of all"},
    )

    def choices(self, scope: Scope) -> dict[str, Any]:
        down = chosen(self.down, labels(scope.schema), self.across)
        return {"down": down, "across": chosen(self.across, labels(scope.schema), down)}

    def compute(self, subject: Subject) -> Finding:
        frame = subject.frame
        require(frame, [self.down, self.across])
        split = split_of(subject, self.facet, "", (self.down, MOST_CROSSED), (self.across, MOST_CROSSED))
        rows, (down, across) = split.counts(), split.by[2:]
        totals = rows.sum(axis={"row": 3, "column": 2}.get(self.shares, (2, 3)), keepdims=True)
        values = rows if self.shares == "none" else 100 * rows / np.where(totals, totals, np.nan)
        lines = list(np.ndindex(split.shape[:3]))
        table = split.table(lines, {})
        for label, figures in zip(across.labels, values.reshape(len(lines), -1).T, strict=True):
            table[unused(label, table.columns)] = figures
        pairs = rows.sum(axis=(0, 1))
        line, column = np.unravel_index(pairs.argmax(), pairs.shape)
        pair = f"“{shorten(down.labels[line])}” with “{shorten(across.labels[column])}”"
        return Finding(
            f"The commonest pair is {pair}, in {count(pairs.max(), 'row')} ({percent(pairs.max() / len(frame))}).",
            rows_used(len(frame), len(frame)),
            Plot(split, self.across, self.down, (rows, values)),
            {"Table": table},
            {"Table": lambda row: _lead(split, lines[row])},
        )

    def paint(self, plot: Plot, canvas: Canvas, axes: Axes, panel: int) -> None:
        (rows, values), split = plot.numbers, plot.split
        write, unit = ("{:,.0f}", "Rows") if self.shares == "none" else ("{:.1f}%", "%")

        def part(line: int, column: int) -> shapes.Part:
            cell = (panel, 0, line, column)
            return split.tip(cell, count(rows[cell], "row")), _lead(split, cell) if rows[cell] else None

        down, across, limits = split.by[2].labels, split.by[3].labels, (0, np.nanmax(values))
        key, grid = None if panel else unit, panel_grid(split.shape[0])
        shapes.heatmap(canvas, axes, values[panel, 0], down, across, part, limits, write.format, key, grid)
