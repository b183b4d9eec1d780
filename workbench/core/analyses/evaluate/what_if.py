"""The prediction for values that the analyst types or slides."""

from __future__ import annotations

from dataclasses import dataclass

from workbench.core.analyses.base import Finding
from workbench.core.analyses.evaluate.asking import RowView, written
from workbench.core.analyses.evaluate.base import PLOTTED, USE, capital, code_of, output_name, outputs
from workbench.core.analyses.evaluate.drawing import along, is_measured, places
from workbench.core.analyses.evaluate.probing import fitted, grid_of, like, plotted_columns, varied
from workbench.core.analyses.evaluate.shap import Waterfall
from workbench.core.analyses.subject import Subject
from workbench.core.evaluation.prediction.predict import Scorer
from workbench.core.evaluation.trained import called
from workbench.core.figures.canvas import Canvas
from workbench.core.frames import type_of
from workbench.core.lazy import np, pd
from workbench.core.notes import Action
from workbench.core.store import Bundle
from workbench.core.words import number, shorten

POINTS = 40


@dataclass(frozen=True)
class Sweep:
    headline: str
    output: str
    grid: pd.Series
    curve: np.ndarray
    band: tuple[np.ndarray, np.ndarray] | None
    value: pd.Series
    answer: float


class WhatIf(RowView):
    """Type or slide values, and see the prediction move. The chart follows the column that you changed last."""

    kind = "what_if"
    label = "What if"
    group = USE

    def compute(self, subject: Subject) -> Finding:
        trained, asked = subject.trained, self.asked(subject)
        plan, X, scorer = trained.plan, trained.problem.X, Scorer(trained)
        changed = (given.column for given in reversed(self.values) if given.column in X and X[given.column].count())
        (name,) = plotted_columns(subject, next((name for name in changed if type_of(X[name]) in PLOTTED), ""))
        usual = subject.remember(("what-if grid", name), lambda: grid_of(X[name], POINTS, tail=0))
        grid = like(X[name], sorted({*usual, *asked.row[name].dropna()}))

        def ask() -> Bundle:
            rows = varied(asked.row, {name: like(X[name], [*asked.row[name], *grid])})
            return {"answers": fitted(trained, asked.fold).answers(rows)}

        # Only the final model is sure to be where the drawing worker can load it.
        key = (self.kind, trained.run.chosen, self.row, self.values)
        answers = (ask() if asked.fold is None else subject.costly(key, ask))["answers"]
        answer, band = called(answers[:1], plan.positive, scorer.threshold)[0], None
        if plan.classes:
            code = code_of(plan, "", int(answer))
            headline = f"{shorten(plan.classes[answer], 30)} ({answers[0, answer]:.1%})"
            summary = (
                f"For {asked.name}, it predicts “{plan.classes[answer]}”, with probability {answers[0, answer]:.1%}."
            )
            table = pd.DataFrame({"Class": plan.classes, "Probability": answers[0]})
        else:
            (low, high), code = scorer.intervals.around(answers), 0
            headline, band = f"{answer:,.2f}" if abs(answer) >= 100 else number(answer), (low[1:], high[1:])
            summary = f"For {asked.name}, it predicts {headline}."
            if np.isfinite(low[0]) and not asked.notes:
                summary += f" Its {scorer.coverage:.0%} interval is from {number(low[0])} to {number(high[0])}."
            table = pd.DataFrame({"Prediction": answers[:1], "Low": low[:1], "High": high[:1]})
        values = pd.DataFrame({"Column": plan.columns, "Value": [written(asked.row[n].iloc[0]) for n in plan.columns]})
        own, curve = outputs(answers)[0, code], outputs(answers)[1:, code]
        title = f"{shorten(plan.target, 30)}: {headline}"
        return Finding(
            summary,
            asked.basis,
            Sweep(title, output_name(plan, code), grid, curve, band, asked.row[name], own),
            {"Prediction": table, "Values": values},
            notes=asked.notes,
            actions=[Action(text="Explain this prediction", change=Waterfall(row=self.row, values=self.values))],
        )

    def draw(self, chart: Sweep, canvas: Canvas) -> None:
        axes, colour = canvas.axes(y=shorten(capital(chart.output), 50), grid="y"), canvas.colours.nth(0)
        x = along(axes, chart.grid)
        if is_measured(chart.grid):
            axes.plot(x, chart.curve, color=colour)
            if chart.band:
                axes.fill_between(x, *chart.band, color=colour, alpha=0.15, linewidth=0)
        else:
            axes.bar(x, chart.curve, 0.6, color=colour, alpha=0.6)
        axes.plot(places(chart.value, chart.grid), chart.answer, "o", color=canvas.colours.nth(4), markersize=11)
        if chart.band is None:
            axes.set_ylim(-0.03, 1.03)
        axes.set_title(chart.headline, fontsize=16, fontweight="bold", pad=10)
