"""Which classes are taken for which."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

from workbench.core.analyses.base import Finding
from workbench.core.analyses.evaluate.base import GOOD, QualityView
from workbench.core.analyses.evaluate.drawing import draw_matrix
from workbench.core.analyses.subject import Subject
from workbench.core.evaluation.scoring.metrics import METRICS, confusion, scores
from workbench.core.evaluation.trained import Predictions
from workbench.core.figures.canvas import Canvas, Lead
from workbench.core.lazy import np, pd
from workbench.core.spec import option
from workbench.core.words import count, number

SHOWN = {
    "counts": "Counts",
    "actual": "Shares of each actual class",
    "predicted": "Shares of each predicted class",
    "all": "Shares of all rows",
}


class Confusion(QualityView):
    """What the model said against what was true. Click a cell for its rows."""

    kind = "confusion"
    label = "Confusion matrix"
    group = GOOD
    task = "classification"
    in_report = True
    show: Literal["counts", "actual", "predicted", "all"] = option("counts", "Show", offer=SHOWN)

    def compute(self, subject: Subject) -> Finding:
        trained, said = subject.trained, self.said(subject)
        classes = trained.plan.classes
        counts = confusion(said.truth, said.predicted, len(classes))
        totals = counts.sum(axis={"actual": 1, "predicted": 0}.get(self.show), keepdims=True)
        shares = None if self.show == "counts" else counts / np.maximum(totals, 1)
        matrix = pd.DataFrame(counts if shares is None else shares, columns=[f"Predicted {name}" for name in classes])
        matrix.insert(0, "Actual", classes)
        summary = f"It is right for {np.trace(counts) / counts.sum():.1%} of the rows."
        mistakes = counts - np.diag(np.diag(counts))
        if mistakes.any():
            actual, predicted = divmod(int(mistakes.argmax()), len(classes))
            summary += (
                f" Its commonest mistake is to take “{classes[actual]}” for “{classes[predicted]}”, "
                f"in {count(int(mistakes.max()), 'row')}."
            )
        if (threshold := trained.run.thresholds.get(trained.run.standing().name)) is not None:
            summary += f" It uses your threshold of {number(threshold)}."
        tables = {"By class": class_report(counts, classes), "Matrix": matrix}
        leads = {"By class": lambda code: Lead(rows=lambda: said.rows[said.truth == code])}
        return Finding(summary, said.basis, (counts, shares, classes, said), tables, dict(leads))

    def draw(self, chart: tuple[np.ndarray, np.ndarray | None, tuple[str, ...], Predictions], canvas: Canvas) -> None:
        counts, shares, classes, said = chart

        def rows(actual: int, predicted: int) -> np.ndarray:
            return said.rows[(said.truth == actual) & (said.predicted == predicted)]

        draw_matrix(canvas, canvas.axes(), counts, classes, rows, shares)


def class_report(counts: np.ndarray, classes: Sequence[str]) -> pd.DataFrame:
    right, actual, called = np.diag(counts), counts.sum(axis=1), counts.sum(axis=0)
    with np.errstate(invalid="ignore"):
        rates = {"Precision": right / called, "Recall": right / actual, "F1": 2 * right / (actual + called)}
    return pd.DataFrame({"Class": classes, "Rows": actual, **rates})


def score_column(truth: np.ndarray, answers: np.ndarray, positive: int | None, called: np.ndarray) -> pd.Series:
    """Every metric, by its label."""
    found = scores(truth, answers, positive, called)
    return pd.Series({METRICS[name].label: value for name, value in found.items()}, dtype=float)
