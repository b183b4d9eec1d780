"""From some columns to the chart that fits them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

from workbench.core.analyses.base import Analysis, Finding
from workbench.core.analyses.explore.bars import Counts, CrossTable
from workbench.core.analyses.explore.choosing import is_measure, labels, measures
from workbench.core.analyses.explore.distribution import Boxes, Distribution
from workbench.core.analyses.explore.lines import OverTime
from workbench.core.analyses.explore.scatter import PairPlot, Scatter
from workbench.core.analyses.subject import Subject
from workbench.core.errors import Refusal
from workbench.core.figures.canvas import Canvas
from workbench.core.frames import require
from workbench.core.notes import Action
from workbench.core.schema import Schema
from workbench.core.scope import Scope, columns
from workbench.core.spec import option
from workbench.core.words import listing


def chart_for(schema: Schema, names: Sequence[str]) -> Analysis:
    numbers = [name for name in names if is_measure(schema.by_name[name], schema.rows)]
    dates = [name for name in names if schema.by_name[name].type == "date"]
    others = [name for name in names if name not in (*numbers, *dates)]
    first, second, third = (*others, "", "", "")[:3]
    if len(names) == 1:
        return Counts(column=first) if first else Distribution(column=names[0])
    if len(dates) == 1:
        colour, facet = (first, second) if len(numbers) < 2 else ("", first)
        return OverTime(time=dates[0], values=tuple(numbers), colour=colour, facet=facet)
    if len(numbers) > 2:
        return PairPlot(columns=tuple(numbers), colour=first)
    if len(along := [*dates, *numbers]) > 1:
        return Scatter(x=along[0], y=along[1], colour=first, facet=second)
    if numbers:
        return Boxes(column=numbers[0], by=first, colour=second, facet=third)
    return Counts(column=first, colour=second, facet=third) if third else CrossTable(down=first, across=second)


class QuickChart(Analysis):
    """Choose columns, and the chart that fits them appears."""

    kind = "quick_chart"
    label = "Quick chart"
    group = "Charts"
    columns: tuple[str, ...] = option((), "Columns", offer=columns())

    def fill(self, scope: Scope) -> Self:
        best = measures(scope.schema) or labels(scope.schema)
        return self.but(columns=tuple(name for name in self.columns if name in scope.schema.by_name) or tuple(best[:1]))

    def compute(self, subject: Subject) -> Finding:
        if not self.columns:
            raise Refusal("Choose a column.")
        require(subject.frame, self.columns)
        chart = chart_for(subject.workspace.schema(subject.table), self.columns)
        found = chart.compute(subject)
        drawn = {name for _, value in chart for name in (value if isinstance(value, tuple) else (value,))}
        spare = [name for name in self.columns if name not in drawn]
        return replace(
            found,
            summary=found.summary + (f" There is no room for {listing(spare)}." if spare else ""),
            chart=found.chart and (chart, found.chart),
            actions=[Action(text=f"Adjust it in {chart.label}", change=chart.but(title=self.title))],
        )

    def draw(self, chart: tuple[Analysis, Any], canvas: Canvas) -> None:
        chart[0].draw(chart[1], canvas)
