"""Feature steps fitted on all rows: a table to look at, explore and export, and never to score a model on."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from typing import TYPE_CHECKING, Any

from workbench.core.calls import Call, call
from workbench.core.errors import Refusal
from workbench.core.frames import require
from workbench.core.lazy import np, pd
from workbench.core.steps.base import FeatureStep, Purpose, TableStep, Task
from workbench.core.steps.feature.on_columns import require_inputs
from workbench.core.steps.table.parts import as_floats, in_label_order, only_columns, with_columns
from workbench.core.words import count, listing, unused

if TYPE_CHECKING:
    from workbench.core.workspace import Workspace


class FitOnAllRows(TableStep):
    """Feature steps, fitted on all rows. No model can be scored on the result, which has seen every row."""

    kind = "fit_on_all_rows"
    label = "Fit feature steps on all rows"
    charted = False
    on_new_rows = "reshapes"
    features: tuple[FeatureStep, ...] = ()
    target: str = ""
    task: Task | None = None
    ignore: tuple[str, ...] = ()  # Like the target, these pass through untouched.

    def caption(self) -> str:
        return f"Fitted on all rows: {listing(step.label for step in self.features)}"

    @property
    def aside(self) -> list[str]:
        return [name for name in (*self.ignore, self.target) if name]

    def supervised(self) -> bool:
        return self.task is not None and any(step.needs_target and step.enabled for step in self.features)

    def purpose(self, frame: pd.DataFrame) -> Purpose:
        if not self.supervised():
            return Purpose()
        require(frame, [self.target], *(("number", "boolean") if self.task == "regression" else ()))
        if (classes := frame[self.target].nunique()) < 2:
            raise Refusal(f"“{self.target}” has fewer than two values, so nothing can be learned from it.")
        return Purpose(self.task, classes if self.task == "classification" else 0)

    def call(self, frame: pd.DataFrame, workspace: Workspace) -> Call:
        require_inputs(self.features, frame.columns)
        if frame.empty:
            raise Refusal("The table has no rows to learn from.")
        purpose = self.purpose(frame)
        steps = [step.call(purpose) for step in self.features if step.enabled]
        return call(fit_on_all_rows, steps, self.aside, self.target, purpose.task)

    def remarks(self, before: pd.DataFrame, after: pd.DataFrame, workspace: Workspace) -> Iterator[str]:
        unknown = len(before) - len(inputs_and_target(before, [], self.target, self.purpose(before).task)[0])
        if unknown:
            yield f"Left out {count(unknown, 'row')} with no value for “{self.target}”."
        if change := len(after) - len(before) + unknown:
            yield f"The steps {'added' if change > 0 else 'dropped'} {count(abs(change), 'row')}."

    def learned_after(
        self, learned: Collection[str], before: pd.DataFrame, after: pd.DataFrame, workspace: Workspace
    ) -> Iterable[str]:
        """All of them: choosing columns, or adding rows, leaks without making any."""
        return after.columns


def inputs_and_target(table: pd.DataFrame, aside: list[str], target: str, task: str | None) -> tuple[pd.DataFrame, Any]:
    X = only_columns(table, [name for name in table.columns if name not in aside])
    if task is None:
        return X, None
    y = as_floats(table[target]) if task == "regression" else pd.factorize(in_label_order(table[target]), sort=True)[0]
    known = np.isfinite(y) if task == "regression" else y >= 0
    return (X, y) if known.all() else (X[known], y[known])


def fit_step(step: Any, X: pd.DataFrame, y: Any) -> tuple[pd.DataFrame, Any]:
    if hasattr(step, "weights"):
        return X, y
    return step.fit_resample(X, y) if hasattr(step, "fit_resample") else (step.fit_transform(X, y), y)


def fit_on_all_rows(
    table: pd.DataFrame, steps: list[Any], aside: list[str], target: str, task: str | None
) -> pd.DataFrame:
    X, y = inputs_and_target(table, aside, target, task)
    for step in steps:
        X, y = fit_step(step, X, y)
    rows = table.index.get_indexer(X.index)
    X = with_columns(X, {unused(name, X): table[name].take(rows) for name in table.columns if name in aside})
    return X if X.index.is_unique else X.reset_index(drop=True)
