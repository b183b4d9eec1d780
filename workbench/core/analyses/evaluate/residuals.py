"""How far off a regression is."""

from __future__ import annotations

from workbench.core.analyses.base import Analysis, Finding
from workbench.core.analyses.subject import Subject
from workbench.core.evaluation.trained import Predictions
from workbench.core.figures.canvas import Canvas
from workbench.core.lazy import np
from workbench.core.scope import Scope
from workbench.core.words import number


class Residuals(Analysis):
    """Each row's error against its prediction. A good model leaves no pattern."""

    kind = "residuals"
    label = "Residuals"
    group = "How good"
    in_report = True
    needs_run = True

    @classmethod
    def suits(cls, scope: Scope) -> bool:
        return bool(scope.run and not scope.run.plan.classes)

    def compute(self, subject: Subject) -> Finding:
        said = subject.trained.predictions()
        return Finding(
            f"It is off by {number(np.abs(said.truth - said.predicted).mean())} on average.", said.basis, said
        )

    def draw(self, chart: Predictions, canvas: Canvas) -> None:
        axes, errors = canvas.axes("Predicted", "Actual minus predicted", grid="both"), chart.truth - chart.predicted
        axes.plot(chart.predicted, errors, ".", alpha=0.6)
        axes.axhline(0, color=canvas.colours.faint, linewidth=1)
        canvas.points(axes, chart.predicted, errors, chart.rows)
