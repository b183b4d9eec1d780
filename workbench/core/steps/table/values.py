"""Replacing values with others, or with gaps."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING, Any, Self

from workbench.core.calls import Call, call
from workbench.core.errors import Refusal
from workbench.core.frames import type_of
from workbench.core.lazy import np, pd
from workbench.core.scope import Scope, columns
from workbench.core.spec import Spec, option
from workbench.core.steps.table.cells import parse_cell, put_value
from workbench.core.steps.table.filter import meets
from workbench.core.steps.table.parts import as_category, reworded, with_columns
from workbench.core.steps.table.shapes import ColumnsStep
from workbench.core.words import count, listing

if TYPE_CHECKING:
    from workbench.core.workspace import Workspace

LISTED_LEVELS = 12
Swap = tuple[Any, Any]


class Replacement(Spec):
    kind = "replacement"
    label = "Replacement"
    old: str = ""  # On either side, nothing stands for a gap.
    new: str = ""


class Replacing(ColumnsStep):
    group = "Values"
    narrowed: bool = False  # It was made for several columns, of which new rows have only these.

    def for_new_rows(self, columns: Collection[str]) -> Self | None:
        step = super().for_new_rows(columns)
        return step.but(narrowed=True) if step and step.columns != self.columns else step

    def replacements(self) -> list[Replacement]:
        raise NotImplementedError

    def call(self, frame: pd.DataFrame, workspace: Workspace) -> Call:
        plans = {name: self._plan(frame[name]) for name in self.chosen(frame)}
        labelled = [name for name, (_, to_labels) in plans.items() if to_labels]
        return call(replace_values, {name: swaps for name, (swaps, _) in plans.items()}, as_labels=labelled)

    def _plan(self, column: pd.Series) -> tuple[list[Swap], bool]:
        """The swaps in the column's type, and whether a new value makes the column one of categories."""
        own, swaps, to_labels = type_of(column), [], False
        for pair in self.replacements():
            try:
                old = parse_cell(pair.old, own, column.name)
            except Refusal:
                if len(self.columns) == 1 and not self.narrowed:
                    raise
                continue  # Among several columns, a value may suit only some.
            try:
                swaps.append((old, parse_cell(pair.new, own, column.name), pair.new or None))
            except Refusal:
                swaps.append((old, None, pair.new))
                to_labels = True
        return [(old, typed if to_labels else new) for old, new, typed in swaps], to_labels

    def remarks(self, before: pd.DataFrame, after: pd.DataFrame, workspace: Workspace) -> Iterator[str]:
        found = 0
        for name in self.columns:
            swaps, to_labels = self._plan(before[name])
            found += int(np.sum([holds(before[name], old).sum() for old in dict(swaps)]))
            if to_labels:
                yield f"“{name}” now holds words, so it became a category column."
        yield f"Replaced {count(found, 'value')}."
        yield from super().remarks(before, after, workspace)


class ReplaceValues(Replacing):
    """Swap values for others: mend spellings, merge categories, or read codes back as their labels."""

    kind = "replace_values"
    label = "Replace values"
    columns: tuple[str, ...] = option((), "Columns", offer=columns())
    pairs: tuple[Replacement, ...] = option((), "Replacements", "An empty box is a gap.", editor="replacements")

    @classmethod
    def suggest(cls, scope: Scope, column: str | None = None) -> Self | None:
        schema = scope.schema
        name = column or next(iter(schema.groupings() or schema.names("category") or schema.names()), None)
        if name is None:
            return cls()
        levels = schema.by_name[name].levels
        listed = sorted(levels) if len(levels) <= LISTED_LEVELS else []
        return cls(columns=(name,), pairs=tuple(Replacement(old=level, new=level) for level in listed))

    def replacements(self) -> list[Replacement]:
        return [pair for pair in self.pairs if pair.old != pair.new]

    def caption(self) -> str:
        swaps = listing((f"{pair.old or 'gaps'} → {pair.new or 'gaps'}" for pair in self.replacements()), 3)
        return f"In {listing(self.columns, 3)}, replace {swaps}" if swaps else self.label


class BlankValues(Replacing):
    """Make gaps of values that only stand for “not known”, such as -999."""

    kind = "blank_values"
    label = "Treat values as missing"
    columns: tuple[str, ...] = option((), "Columns", offer=columns())
    values: tuple[str, ...] = option((), "Values", "Put commas between them.", blank="-999, unknown")

    def replacements(self) -> list[Replacement]:
        return [Replacement(old=value) for value in self.values if value]

    def caption(self) -> str:
        return f"Treat {listing(self.values)} as missing in {listing(self.columns, 3)}" if self.values else self.label


def holds(column: pd.Series, value: Any) -> np.ndarray:
    return meets(column, "missing" if value is None else "eq", value)


def replace_values(table: pd.DataFrame, swaps: dict[str, list[Swap]], as_labels: list[str]) -> pd.DataFrame:
    """All swaps look at the values as they were, so that two can trade places."""
    made = {}
    for name, pairs in swaps.items():
        column = as_category(table[name]) if name in as_labels else table[name]
        if name not in as_labels and isinstance(column.dtype, pd.CategoricalDtype):
            column = reworded(column, lambda labels, pairs=pairs: swapped(labels, labels, pairs))  # type: ignore[misc]
            pairs = [(old, new) for old, new in pairs if old is None]
        made[name] = swapped(column, table[name], pairs)
        if name in as_labels:
            made[name] = made[name].cat.remove_unused_categories()
    return with_columns(table, made)


def swapped(column: pd.Series, original: pd.Series, pairs: list[Swap]) -> pd.Series:
    for old, new in pairs:
        if (where := holds(original, old)).any():
            column = put_value(column, where, new)
    return column
