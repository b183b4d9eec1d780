"""The pictures that textbooks show, drawn by missingno and seaborn themselves, from a sample."""

from __future__ import annotations

import warnings
from typing import Any, Literal, Self

from workbench.core.analyses.base import Analysis, Finding, rows_used
from workbench.core.analyses.explore.choosing import chosen, measures
from workbench.core.analyses.explore.missing import NO_GAPS, Gaps, missing_in
from workbench.core.analyses.subject import Subject
from workbench.core.errors import Refusal
from workbench.core.figures.canvas import Canvas, Lead
from workbench.core.frames import require, sample
from workbench.core.lazy import np, pd
from workbench.core.scope import Scope, columns
from workbench.core.spec import option
from workbench.core.words import count, number, shorten

GROUP = "As in textbooks"
MOST_ROWS, MOST_COLUMNS, BARS = 5000, 30, 30


class MissingnoChart(Analysis):
    """The gaps as the missingno library draws them. “Missing values” shows the same for every row, and can be
    clicked."""

    kind = "missingno_chart"
    label = "missingno"
    group = GROUP
    style: Literal["matrix", "bar", "heatmap"] = option(
        "matrix", "Show as", offer={"matrix": "Matrix", "bar": "Bars of values present", "heatmap": "Heatmap"}
    )

    def compute(self, subject: Subject) -> Finding:
        frame, ranked = subject.frame, Gaps.of(subject).ranked
        if not ranked:
            return Finding(NO_GAPS, rows_used(len(frame), len(frame)))
        some = sample(frame if frame.shape[1] <= MOST_COLUMNS else frame[ranked[:MOST_COLUMNS]], MOST_ROWS)
        present, basis = some.count(), rows_used(len(some), len(frame), sampled=True)
        if self.style == "heatmap" and present.between(1, len(some) - 1).sum() < 2:
            return Finding("A heatmap compares the gaps of two columns or more, so there is none to draw.", basis)
        table = present.rename_axis("Column").reset_index(name="Values present")
        summary = f"{count(some.shape[1], 'column')} of {frame.shape[1]:,} are drawn; {len(ranked):,} have gaps."
        leads = {"Columns": lambda row: missing_in(some.columns[row])}
        return Finding(summary, basis, some, {"Columns": table}, dict(leads))

    def draw(self, chart: pd.DataFrame, canvas: Canvas) -> None:
        import missingno
        from matplotlib.colors import to_rgb

        ink = to_rgb(canvas.colours.nth(0))
        options: dict[str, Any] = {"matrix": {"sparkline": False, "color": ink}, "bar": {"color": ink}, "heatmap": {}}
        gaps = pd.DataFrame(np.where(chart.isna(), np.nan, 0), columns=[shorten(name, 18) for name in chart.columns])
        with warnings.catch_warnings(action="ignore"):
            getattr(missingno, self.style)(gaps, ax=canvas.axes(), fontsize=9, **options[self.style])
        for axes in canvas.figure.axes:
            axes.set_navigate(False)


class SeabornChart(Analysis):
    """A histogram with its density curve, as the seaborn library draws it. Drag across it for the rows."""

    kind = "seaborn_chart"
    label = "seaborn"
    group = GROUP
    column: str = option("", "Column", offer=columns("number"))

    @classmethod
    def suits(cls, scope: Scope) -> bool:
        return bool(scope.schema.names("number"))

    def fill(self, scope: Scope) -> Self:
        return self.but(column=chosen(self.column, measures(scope.schema)))

    def compute(self, subject: Subject) -> Finding:
        require(subject.frame, [self.column], "number")
        known = subject.frame[[self.column]].astype(float)
        known = known[np.isfinite(known[self.column])]
        if known.empty:
            raise Refusal(f"“{self.column}” has no finite value. Choose another column.")
        values = sample(known, MOST_ROWS)[self.column]
        summary = f"{self.column} runs from {number(values.min())} to {number(values.max())} in these rows."
        table = values.describe().rename_axis("Statistic").reset_index(name="Value")
        basis = rows_used(len(values), len(subject.frame), sampled=len(values) < len(known))
        return Finding(summary, basis, values, {"Statistics": table})

    def draw(self, chart: pd.Series, canvas: Canvas) -> None:
        import seaborn

        axes, varies = canvas.axes(grid="y"), chart.nunique() > 1
        edges = np.unique(np.linspace(chart.min(), chart.max(), BARS + 1)).tolist() if varies else 1
        seaborn.histplot(x=chart.to_numpy(), bins=edges, kde=varies, color=canvas.colours.nth(0), ax=axes)
        axes.set(xlabel=shorten(self.column, 40), ylabel="Rows")
        canvas.on_box(axes, lambda xs, _: Lead(rows=lambda: chart.index[chart.between(*xs)]))
