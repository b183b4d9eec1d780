"""Curves that need the model fitted again and again."""

from __future__ import annotations

from workbench.core import progress
from workbench.core.analyses.base import Analysis, Finding
from workbench.core.analyses.subject import Subject
from workbench.core.calls import build
from workbench.core.evaluation.metrics import score
from workbench.core.evaluation.trained import Trained
from workbench.core.figures.canvas import Canvas
from workbench.core.lazy import np, pd
from workbench.core.parallel import each
from workbench.core.store import Bundle
from workbench.core.words import number

SHARES = (0.1, 0.25, 0.5, 0.75, 1.0)


class LearningCurve(Analysis):
    """The score as the model is given more rows. It shows whether more data would help."""

    kind = "learning_curve"
    label = "Learning curve"
    group = "How good"
    needs_run = True

    def compute(self, subject: Subject) -> Finding:
        trained = subject.trained
        curve = subject.costly((self.kind, trained.run.chosen), lambda: _learning_curve(trained))["curve"]
        label = trained.plan.ranked_by.label
        summary = f"With all its rows, the model's {label} is {number(curve['Validation'].iloc[-1])}."
        return Finding(summary, "Scored on the first fold's validation rows.", (curve, label), {"Scores": curve})

    def draw(self, chart: tuple[pd.DataFrame, str], canvas: Canvas) -> None:
        curve, label = chart
        axes = canvas.axes("Training rows", label, grid="both")
        for side in ("Validation", "Training"):
            axes.plot(curve["Rows"], curve[side], marker="o", label=side)
        axes.legend()


def _learning_curve(trained: Trained) -> Bundle:
    problem, plan = trained.problem, trained.plan
    training, validation = problem.splits[0]
    training = np.random.default_rng(plan.setting.seed).permutation(training)

    def point(share: float) -> tuple[float, ...]:
        rows = training[: max(round(len(training) * share), min(len(training), 10))]
        model = build(trained.recipe(fold=0)).fit(problem.X.take(rows), problem.y[rows])
        sides = (rows, validation)
        return len(rows), *(
            score(plan.metric, problem.y[s], model.answers(problem.X.take(s)), plan.positive) for s in sides
        )

    points = []
    for found in each(point, SHARES):
        points.append(found)
        progress.report("Learning curve", len(points), len(SHARES))
    return {"curve": pd.DataFrame(points, columns=["Rows", "Training", "Validation"])}
