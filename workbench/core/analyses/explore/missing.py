"""Where the gaps are."""

from __future__ import annotations

from workbench.core.analyses.base import Analysis, Finding, rows_used
from workbench.core.analyses.subject import Subject
from workbench.core.figures.canvas import Canvas, Lead
from workbench.core.frames import sample
from workbench.core.lazy import pd
from workbench.core.steps.table.filter import Condition
from workbench.core.words import count


class MissingMatrix(Analysis):
    """Each row of the table is a line, and each gap a blank in it."""

    kind = "missing_matrix"
    label = "Missing values"
    group = "Overview"
    in_report = True

    def compute(self, subject: Subject) -> Finding:
        frame = subject.frame
        gaps = frame.isna().sum()
        if not gaps.any():
            return Finding("No value is missing.", rows_used(len(frame), len(frame)))
        some = sample(frame, 1000).iloc[:, :50]
        return Finding(
            f"{count(int(gaps.sum()), 'value')} missing, in {count(int((gaps > 0).sum()), 'column')}.",
            rows_used(len(some), len(frame), sampled=True),
            chart=some,
            tables={"Gaps": pd.DataFrame({"Column": gaps.index, "Missing": gaps.to_numpy()})},
        )

    def draw(self, chart: pd.DataFrame, canvas: Canvas) -> None:
        import missingno
        from matplotlib.colors import to_rgb

        axes = canvas.axes()
        missingno.matrix(chart, ax=axes, sparkline=False, labels=True, fontsize=9, color=to_rgb(canvas.colours.nth(0)))
        axes.tick_params(axis="y", labelsize=9)
        for place, name in enumerate(chart.columns):
            lead = Lead(where=(Condition(column=name, test="missing"),))
            canvas.mark(axes, (place - 0.5, place + 0.5), (0, len(chart)), f"Rows where {name} is missing", lead)
