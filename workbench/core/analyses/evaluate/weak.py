"""Where the model is wrong: in which groups of rows, and in which single rows most."""

from __future__ import annotations

from collections.abc import Callable

from workbench.core.analyses.base import Finding
from workbench.core.analyses.evaluate.base import WRONG, QualityView, legible
from workbench.core.analyses.evaluate.drawing import legend, mark_rows, name_rows
from workbench.core.analyses.evaluate.probing import some_of
from workbench.core.analyses.evaluate.segment_search import Segment, holds, weak_segments
from workbench.core.analyses.evaluate.shap import Waterfall
from workbench.core.analyses.subject import Subject
from workbench.core.figures.canvas import Canvas, Lead
from workbench.core.lazy import np, pd
from workbench.core.spec import option
from workbench.core.steps.table.filter import Condition
from workbench.core.store import Bundle
from workbench.core.words import count, number, shorten, unused

SEARCHED_ROWS, SEARCHED_CELLS = 30_000, 10_000_000


def _told(condition: Condition) -> str:
    if len(condition.values) == 1:
        return f"{condition.column} is {'not ' * (condition.test == 'not_in')}{condition.values[0]}"
    return condition.caption()


class WeakSegments(QualityView):
    """Groups of rows where the model does clearly worse than on the rest. Click one for its rows."""

    kind = "weak_segments"
    label = "Weak segments"
    group = WRONG

    def compute(self, subject: Subject) -> Finding:
        trained, said = subject.trained, self.said(subject)
        X, name = trained.problem.X, trained.run.standing().name
        by_class = bool(trained.plan.classes)
        errors = said.truth != said.predicted if by_class else np.abs(said.truth - said.predicted)
        searched = some_of(np.arange(len(errors)), min(SEARCHED_ROWS, SEARCHED_CELLS // X.shape[1]))

        def search() -> Bundle:
            return {"segments": weak_segments(X.take(said.positions[searched]), errors[searched])}

        found = subject.costly((self.kind, name, self.sealed, trained.run.thresholds.get(name)), search)
        segments: list[Segment] = [tuple(segment) for segment in found["segments"]]
        basis = said.basis + (f" The search used a random {len(searched):,}." if len(searched) < len(errors) else "")
        if not segments:
            summary = "No segment stands out: wherever the error is higher, it is by little or could be chance."
            return Finding(summary, basis)
        measure, masks = "Error rate" if by_class else "Mean error", [holds(s, X)[said.positions] for s in segments]
        table = pd.DataFrame(
            {
                "Segment": [" and ".join(map(_told, segment)) for segment in segments],
                "Rows": [int(mask.sum()) for mask in masks],
                measure: [errors[mask].mean() for mask in masks],
                "In the other rows": [errors[~mask].mean() for mask in masks],
            }
        )
        where, rows, inside, outside = table.iloc[0]
        summary = f"Where {where} ({count(rows, 'row')}), it is " + (
            f"wrong {inside:.1%} of the time, against {outside:.1%} elsewhere."
            if by_class
            else f"off by {number(inside)} on average, against {number(outside)} elsewhere."
        )

        def lead(place: int) -> Lead:
            return Lead(rows=lambda: said.rows[masks[place]], where=segments[place])

        return Finding(summary, basis, (table, segments, lead), {"Segments": table}, {"Segments": lead})

    def draw(self, chart: tuple[pd.DataFrame, list[Segment], Callable[[int], Lead]], canvas: Canvas) -> None:
        table, segments, lead = chart
        axes, lines = canvas.axes(table.columns[2], grid="x"), np.arange(len(table))
        inside = axes.barh(lines - 0.17, table.iloc[:, 2], 0.32, color=canvas.colours.nth(4))
        outside = axes.barh(lines + 0.17, table.iloc[:, 3], 0.32, color=canvas.colours.faint)
        axes.bar_label(inside, [count(rows, "row") for rows in table["Rows"]], padding=4, fontsize=8)
        axes.margins(x=0.16)
        name_rows(canvas, axes, [""] * len(table), fewest=len(table) + 1 if len(table) > 2 else 4)
        axes.set_yticklabels(["\nand ".join(shorten(_told(part), 36) for part in segment) for segment in segments])
        legend(axes, [(inside, "In the segment"), (outside, "In the other rows")], loc="lower right")
        mark_rows(canvas, axes, table["Segment"].tolist(), lead)


class WorstRows(QualityView):
    """The rows that the model got most wrong, which are often mistakes in the data. Click one to see why."""

    kind = "worst_rows"
    label = "Worst rows"
    group = WRONG
    rows: int = option(100, "Rows", low=1, high=10_000)

    def compute(self, subject: Subject) -> Finding:
        said, plan = self.said(subject), subject.trained.plan
        if plan.classes:
            errors = 1 - said.answers[np.arange(len(said.truth)), said.truth]
        else:
            errors = np.abs(said.truth - said.predicted)
        worst = np.argpartition(-errors, min(self.rows, len(errors)) - 1)[: self.rows]
        worst = worst[np.argsort(-errors[worst], kind="stable")]
        truth, predicted, rows = said.truth[worst], said.predicted[worst], said.rows[worst]
        if plan.classes:
            actual, called = np.array(plan.classes)[[truth, predicted]]
            added = {"Actual": actual, "Predicted": called, "Probability of the actual": 1 - errors[worst]}
            summary = f"Row {rows[0] + 1:,} is “{actual[0]}”, to which it gave a probability of {1 - errors.max():.1%}."
        else:
            added = {"Actual": truth, "Predicted": predicted, "Error": truth - predicted}
            summary = f"Row {rows[0] + 1:,} is {number(truth[0])}, and it predicted {number(predicted[0])}."
        own = subject.trained.frame.loc[rows].drop(columns=plan.target)
        first = pd.DataFrame({unused(name, own.columns): values for name, values in added.items()}, index=own.index)
        return Finding(
            summary,
            said.basis,
            tables={self.label: pd.concat([legible(first), own], axis=1)},
            leads={self.label: lambda place: Lead(change=Waterfall(row=int(rows[place]) + 1))},
            raw=frozenset([self.label]),
        )
