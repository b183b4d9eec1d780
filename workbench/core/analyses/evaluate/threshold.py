"""The probability from which a row is called positive. It is always chosen on validation rows."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Self

from workbench.core.analyses.base import Finding
from workbench.core.analyses.evaluate.base import GOOD, ModelView
from workbench.core.analyses.evaluate.drawing import draw_matrix, legend
from workbench.core.analyses.evaluate.ranked import Ranked
from workbench.core.analyses.subject import Subject
from workbench.core.errors import Refusal
from workbench.core.evaluation.run import Plan, SetThreshold
from workbench.core.evaluation.scoring.metrics import METRICS, label_scores
from workbench.core.evaluation.trained import Predictions, called
from workbench.core.figures.canvas import Canvas
from workbench.core.lazy import np, pd
from workbench.core.notes import Action
from workbench.core.scope import Scope
from workbench.core.spec import option
from workbench.core.words import number, shorten

BARS, USUAL = 50, 0.5


@dataclass(frozen=True)
class Cut:
    plan: Plan
    positive: int
    said: Predictions
    ranked: Ranked
    threshold: float
    counts: np.ndarray


class Threshold(ModelView):
    """From which probability a row is called positive. Drag the line: a lower one finds more, with more false
    alarms."""

    kind = "threshold"
    label = "Threshold"
    group = GOOD
    threshold: float | None = option(None, "Threshold", low=0, high=1, editor="slider")
    miss_cost: float = option(1.0, "Cost of a miss", "For each positive row that is called negative.", low=0)
    alarm_cost: float = option(1.0, "Cost of a false alarm", "For each negative row that is called positive.", low=0)

    @classmethod
    def suits(cls, scope: Scope) -> bool:
        return super().suits(scope) and bool(scope.run and scope.run.plan.positive is not None)

    def fill(self, scope: Scope) -> Self:
        if self.threshold is None and scope.run:
            return self.but(threshold=scope.run.thresholds.get(scope.run.chosen or "", USUAL))
        return self

    def compute(self, subject: Subject) -> Finding:
        trained = subject.trained
        plan, name, positive = trained.plan, trained.run.standing().name, trained.plan.positive
        if positive is None:
            raise Refusal("A threshold needs a target with two classes.")

        def rank() -> tuple[Predictions, Ranked, float]:
            said = trained.predictions()
            ranked = Ranked.of(said.truth == positive, said.answers[:, positive])
            if not len(ranked.hits):
                raise Refusal(f"No validation row is “{plan.classes[positive]}”. Choose another way to validate.")
            return said, ranked, ranked.best_for_f1()

        said, ranked, best = subject.remember((self.kind, name), rank)
        costs = (self.miss_cost, self.alarm_cost)
        cheapest = subject.remember((self.kind, name, costs), lambda: ranked.cheapest(*costs))
        saved = trained.run.thresholds.get(name)
        at = next(value for value in (self.threshold, saved, USUAL) if value is not None)
        found, alarms = ranked.called(at)
        counts = np.array([[len(ranked.others) - alarms, alarms], [len(ranked.hits) - found, found]])
        counts = counts if positive else counts[::-1, ::-1]
        figures = {METRICS[metric].label: value for metric, value in label_scores(counts, positive).items()}
        figures["Cost"] = (len(ranked.hits) - found) * self.miss_cost + alarms * self.alarm_cost
        told = (f"{label} {number(figures[label], 3) or '–'}" for label in ("Precision", "Recall", "F1", "Accuracy"))
        summary = f"{' · '.join(told)} · Cost {number(figures['Cost'])}"
        now = "the likelier class" if saved is None else f"a threshold of {number(saved)}"
        actions = [
            Action(text=f"Best for F1: {number(best, 3)}", change=self.but(threshold=best)),
            Action(text=f"Lowest cost: {number(cheapest, 3)}", change=self.but(threshold=cheapest)),
            Action(text="Use this threshold", change=SetThreshold(threshold=at))
            if at != saved
            else Action(text="Stop using it", change=SetThreshold(threshold=None)),
        ]
        table = pd.DataFrame({"Metric": ["Threshold", *figures], "Value": [at, *figures.values()]})
        chart = Cut(plan, positive, said, ranked, at, counts)
        return Finding(summary, f"{said.basis} Predictions use {now}.", chart, {"Scores": table}, actions=actions)

    def draw(self, chart: Cut, canvas: Canvas) -> None:
        classes, said, positive = chart.plan.classes, chart.said, chart.positive
        spread, matrix = canvas.figure.subplots(1, 2, width_ratios=(5, 3))
        edges, entries = np.linspace(0, 1, BARS + 1), []
        for place, (code, side) in enumerate(((1 - positive, chart.ranked.others), (positive, chart.ranked.hits))):
            rows = np.diff([0, *np.searchsorted(side, edges[1:-1]), len(side)])
            bars = spread.stairs(rows, edges, fill=True, alpha=0.65, color=canvas.colours.nth(place))
            entries.append((bars, f"Actual {classes[code]}"))
        spread.axvline(chart.threshold, color=canvas.colours.ink)
        spread.set(xlabel=f"Probability of “{shorten(classes[positive])}”", ylabel="Rows", xlim=(0, 1))
        spread.set_title(f"Threshold {number(chart.threshold)}")
        spread.set_navigate(False)
        legend(spread, entries, loc="upper right")
        canvas.handle(spread, "x", "threshold")

        def cell(actual: int, predicted: int) -> np.ndarray:
            return said.rows[(said.truth == actual) & (called(said.answers, positive, chart.threshold) == predicted)]

        draw_matrix(canvas, matrix, chart.counts, classes, cell)
