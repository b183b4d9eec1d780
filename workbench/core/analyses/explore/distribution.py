"""How one column's values are spread."""

from __future__ import annotations

from typing import Self

from workbench.core.analyses.base import Analysis, Finding, rows_used
from workbench.core.analyses.subject import Subject
from workbench.core.errors import Refusal
from workbench.core.figures.canvas import Canvas, Lead
from workbench.core.frames import require
from workbench.core.lazy import np, pd
from workbench.core.scope import Scope, columns
from workbench.core.spec import option
from workbench.core.steps.table.filter import Condition
from workbench.core.words import count, number


class Distribution(Analysis):
    """How often each value of a column occurs."""

    kind = "distribution"
    label = "Distribution"
    group = "Charts"
    column: str = option("", "Column", offer=columns("number"))
    bins: int = option(30, "Bars", low=2, high=200, editor="slider")

    def fill(self, scope: Scope) -> Self:
        names = scope.schema.informative("number") or scope.schema.names("number")
        return self if self.column in scope.schema.names("number") or not names else self.but(column=names[0])

    def compute(self, subject: Subject) -> Finding:
        require(subject.frame, [self.column], "number")
        values = subject.frame[self.column].to_numpy(float)
        values = values[np.isfinite(values)]
        if not len(values):
            raise Refusal(f"“{self.column}” has no numbers to draw.")
        counts, edges = np.histogram(values, self.bins)
        bars = pd.DataFrame({"From": edges[:-1], "To": edges[1:], "Rows": counts})
        summary = f"{self.column} runs from {number(values.min())} to {number(values.max())}."
        return Finding(summary, rows_used(len(values), len(subject.frame)), bars, {"Bars": bars})

    def draw(self, chart: pd.DataFrame, canvas: Canvas) -> None:
        import seaborn

        axes = canvas.axes(grid="y")
        edges = [*chart["From"], chart["To"].iloc[-1]]
        seaborn.histplot(chart, x="From", weights="Rows", bins=edges, element="step", ax=axes)
        axes.set(xlabel=self.column, ylabel="Rows")
        for low, high, rows in chart.itertuples(index=False):
            above = Condition(column=self.column, test="ge", value=repr(low))
            below = Condition(column=self.column, test="le" if high == edges[-1] else "lt", value=repr(high))
            canvas.mark(axes, (low, high), (0, rows), count(rows, "row"), Lead(where=(above, below)))
