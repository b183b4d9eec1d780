"""One row to ask a model about: a row of the table or a typical one, with any values typed over it."""

from __future__ import annotations

import math
from dataclasses import dataclass

from workbench.core.analyses.evaluate.base import ModelView
from workbench.core.analyses.evaluate.probing import folds_by_use, like
from workbench.core.analyses.subject import Subject
from workbench.core.errors import Refusal
from workbench.core.evaluation.scoring.folds import TRAINING_ONLY
from workbench.core.evaluation.trained import Trained
from workbench.core.frames import type_of
from workbench.core.lazy import pd
from workbench.core.notes import Note
from workbench.core.schema import Column, level_of
from workbench.core.spec import Spec, option
from workbench.core.steps.table.filter import Condition
from workbench.core.words import number, quoted

ROW_HELP = "A row's number, as the Data page shows it."


class Given(Spec):
    kind = "given_value"
    column: str
    value: str | None  # None is a gap.

    def caption(self) -> str:
        return f"{self.column} = {'missing' if self.value is None else self.value}"


@dataclass(frozen=True)
class Asked:
    row: pd.DataFrame
    fold: int | None  # The fold whose model has not seen the row. None stands for the final model.
    name: str
    basis: str
    notes: list[Note]


def typical(column: Column) -> str | None:
    """The middle number or the commonest value. The window shows it, so it comes from the schema."""
    return f"{column.span[1]:.12g}" if column.span else next(iter(column.levels), None)


def written(value: object) -> str:
    if pd.isna(value):
        return "missing"
    return number(value, 6) if isinstance(value, float) else str(value).removesuffix(" 00:00:00")


class RowView(ModelView):
    row: int | None = option(None, "Row", ROW_HELP, blank="A typical row", low=1)
    values: tuple[Given, ...] = option((), "Values", editor="what_if")

    def asked(self, subject: Subject) -> Asked:
        trained = subject.trained
        X, notes = trained.problem.X, []
        if self.row is None:
            row, fold, name = subject.remember("typical row", lambda: _typical_row(trained)), None, "a typical row"
            basis = "From the model fitted on all rows. Other values are the middle or the commonest ones."
        else:
            index = trained.frame.index
            label = self.row - 1 if self.row - 1 in index else int(index[abs(index - self.row + 1).argmin()])
            row, name = trained.frame.loc[[label], list(X.columns)], f"row {label + 1:,}"
            fold, basis = _unseen_by(trained, label)
            if label != self.row - 1:
                notes.append(Note(topic="no_row", message=f"The table has no row {self.row:,}, so this is {name}."))
        changes = {given.column: _parsed(X, given) for given in self.values if given.column in X.columns}
        row = row.copy()
        for column, value in changes.items():
            row[column] = value.array
        if strange := [column for column, value in changes.items() if _is_strange(X[column], value)]:
            message = f"The model never saw such a value of {quoted(strange)}, so its answer is a guess."
            notes.append(Note(topic="unseen_value", message=message, columns=tuple(strange)))
        name = "these values" if changes and self.row is None else f"{name}, as changed" if changes else name
        return Asked(row, fold, name, basis, notes)


def _unseen_by(trained: Trained, label: int) -> tuple[int | None, str]:
    problem = trained.problem
    if label not in problem.X.index:
        return None, "From the model fitted on all rows that have a target, which this one has not."
    fold = int(problem.fold[problem.X.index.get_loc(label)])
    if fold == TRAINING_ONLY:
        return None, "From the model fitted on all rows. Every model trained on this row, so it may look too good."
    fold = fold if fold >= 0 else folds_by_use(trained)[0]
    return fold, f"From the model of fold {fold + 1}, which did not train on this row."


def _typical_row(trained: Trained) -> pd.DataFrame:
    schema, X = trained.workspace.schema(trained.run.table), trained.problem.X
    values = {
        name: like(X[name], [X[name].quantile(0.5, interpolation="lower")])
        if schema.by_name[name].type == "date"
        else _parsed(X, Given(column=name, value=typical(schema.by_name[name])))
        for name in X.columns
    }
    return pd.DataFrame(values)


def _parsed(X: pd.DataFrame, given: Given) -> pd.Series:
    if given.value is None:
        return like(X[given.column], [None])
    if type_of(X[given.column]) == "boolean":
        return like(X[given.column], [given.value == "True"])
    value = Condition(column=given.column, test="eq", value=given.value).literal(X)[2]
    if isinstance(value, float) and not math.isfinite(value):
        raise Refusal(f"“{given.column}” needs a number such as 12.5, not “{given.value}”.")
    return like(X[given.column], [value])


def _is_strange(column: pd.Series, given: pd.Series) -> bool:
    if pd.isna(value := given.iloc[0]) or type_of(column) == "text":
        return False
    if type_of(column) in ("number", "date"):
        return not column.min() <= value <= column.max()
    return level_of(value) not in map(level_of, column.dropna().unique().tolist())
