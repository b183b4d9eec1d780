"""What the views of a model share: their common options, and the choice of rows, class and model."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, ClassVar, Self

from workbench.core.analyses.base import Analysis
from workbench.core.analyses.subject import Subject
from workbench.core.errors import Refusal
from workbench.core.evaluation.run import Plan, Run, Standing
from workbench.core.evaluation.trained import Predictions
from workbench.core.frames import ColumnType
from workbench.core.lazy import np, pd
from workbench.core.scope import Scope
from workbench.core.spec import Offer, Values, option
from workbench.core.steps.base import Task

GOOD, WRONG, WHY, USE = "How good", "Where it is wrong", "Why", "Use it"
PLOTTED: tuple[ColumnType, ...] = ("number", "date", "category", "boolean")


class ModelView(Analysis):
    needs_run = True
    task: ClassVar[Task | None] = None  # The only one that it suits.

    @classmethod
    def suits(cls, scope: Scope) -> bool:
        return bool(scope.run and scope.run.chosen and cls.task in (None, scope.run.plan.task))

    def fill(self, scope: Scope) -> Self:
        """A choice that was made for another run or model gives way, where this one does not offer it."""
        filled = self
        for name, hint in self.hints().items():
            value, default = getattr(self, name), type(self).model_fields[name].default
            if callable(hint.offer) and value != default:
                offered = hint.choices(dict(filled), scope)
                if isinstance(value, tuple):
                    filled = filled.but(**{name: tuple(item for item in value if item in offered)})
                elif value not in offered:
                    filled = filled.but(**{name: default})
        return filled


def _is_opened(_values: Values, scope: Scope) -> bool:
    return bool(scope.run and scope.run.chosen in scope.run.revealed)


class QualityView(ModelView):
    """A view of stored predictions."""

    sealed: bool = option(False, "Use the sealed test set", "In place of the validation rows.", when=_is_opened)

    def fill(self, scope: Scope) -> Self:
        return super().fill(scope).but(sealed=self.sealed and _is_opened({}, scope))

    def said(self, subject: Subject, name: str | None = None) -> Predictions:
        return subject.trained.predictions(name, self.sealed)


def _classes(_values: Values, scope: Scope) -> dict[str, str]:
    return {name: name for name in scope.run.plan.classes} if scope.run else {}


def class_option(help: str = "The class whose probability is shown.", blank: str = "Automatic") -> Any:
    return option("", "Class", help, offer=_classes, when=lambda *form: bool(_classes(*form)), blank=blank)


def inputs(*types: ColumnType) -> Offer:
    """The columns that the model was given."""

    def offer(_values: Values, scope: Scope) -> dict[str, str]:
        suitable = set(scope.schema.names(*types))
        return {name: name for name in (scope.run.plan.columns if scope.run else ()) if name in suitable}

    return offer


def models(suitable: Callable[[Standing], bool] = lambda _: True) -> Offer:
    return lambda _, scope: {row.name: row.name for row in (scope.run.scored if scope.run else ()) if suitable(row)}


def model_for(run: Run, name: str, suitable: Callable[[Standing], bool]) -> Standing:
    """For a view that only some models have: the named one, or the chosen one, or else the best of them."""
    able = {row.name: row for row in run.scored if suitable(row)}
    if not able:
        raise Refusal("No model of this comparison has this view. Add one on the Model page, and compare again.")
    return able.get(name) or able.get(run.chosen or "") or next(iter(able.values()))


def code_of(plan: Plan, about: str, otherwise: int = 0) -> int:
    """The class that a view is about. For a regression it is 0, the only column of `outputs`."""
    if about in plan.classes:
        return plan.classes.index(about)
    return otherwise if plan.positive is None else plan.positive


def outputs(answers: np.ndarray) -> np.ndarray:
    """Answers with a column for each class, or with one for a regression."""
    return answers[:, None] if answers.ndim == 1 else answers


def output_name(plan: Plan, code: int) -> str:
    return f"probability of “{plan.classes[code]}”" if plan.classes else f"predicted {plan.target}"


def legible(table: pd.DataFrame) -> pd.DataFrame:
    """Computed columns that stand beside the analyst's own, which the grid shows to their last digit."""
    rounded = table.copy()
    for name, column in table.select_dtypes(float).items():
        if 0 < (size := column.abs().max()) < np.inf:
            rounded[name] = column.round(max(2, 4 - int(np.ceil(np.log10(size)))))
    return rounded


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]
