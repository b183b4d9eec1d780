"""Which classes are taken for which."""

from __future__ import annotations

from workbench.core.analyses.base import Analysis, Finding
from workbench.core.analyses.subject import Subject
from workbench.core.evaluation.metrics import confusion
from workbench.core.evaluation.trained import Predictions
from workbench.core.figures.canvas import Canvas, Lead
from workbench.core.lazy import np, pd
from workbench.core.scope import Scope
from workbench.core.words import shorten


class Confusion(Analysis):
    """What the model said against what was true. Click a cell for its rows."""

    kind = "confusion"
    label = "Confusion matrix"
    group = "How good"
    in_report = True
    needs_run = True

    @classmethod
    def suits(cls, scope: Scope) -> bool:
        return bool(scope.run and scope.run.plan.classes)

    def compute(self, subject: Subject) -> Finding:
        said, classes = subject.trained.predictions(), subject.trained.plan.classes
        counts = confusion(said.truth, said.predicted, len(classes))
        table = pd.DataFrame(counts, columns=[f"Predicted {name}" for name in classes])
        table.insert(0, "Actual", classes)
        summary = f"It is right for {np.trace(counts) / counts.sum():.1%} of the rows."
        return Finding(summary, said.basis, (counts, classes, said), {"Counts": table})

    def draw(self, chart: tuple[np.ndarray, tuple[str, ...], Predictions], canvas: Canvas) -> None:
        counts, classes, said = chart
        axes = canvas.axes("Predicted", "Actual")
        axes.imshow(counts, cmap="Blues", vmin=0, aspect="auto")
        labels = [shorten(name) for name in classes]
        axes.set(xticks=range(len(labels)), yticks=range(len(labels)), xticklabels=labels, yticklabels=labels)
        axes.set_navigate(False)

        def cell(actual: int, predicted: int) -> Lead:
            return Lead(rows=lambda: said.rows[(said.truth == actual) & (said.predicted == predicted)])

        for (y, x), rows in np.ndenumerate(counts):
            axes.text(
                x, y, f"{rows:,}", ha="center", va="center", color="white" if rows > counts.max() / 2 else "black"
            )
            tip = f"Actual {classes[y]}, predicted {classes[x]}"
            canvas.mark(axes, (x - 0.5, x + 0.5), (y - 0.5, y + 0.5), tip, cell(y, x))
