"""A column that is worked out from others."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Self

from workbench.core.calls import Call, call
from workbench.core.errors import Refusal
from workbench.core.frames import require
from workbench.core.lazy import pd
from workbench.core.scope import Scope
from workbench.core.spec import option
from workbench.core.steps.base import TableStep
from workbench.core.steps.table.columns import free_name
from workbench.core.steps.table.formula_syntax import columns_in, parse_formula, reference
from workbench.core.steps.table.parts import only_columns
from workbench.core.words import count, quoted, shorten, unused

if TYPE_CHECKING:
    from workbench.core.workspace import Workspace


class Formula(TableStep):
    """Work out a column from others, row by row. Giving it an existing column's name replaces that column."""

    kind = "formula"
    label = "Formula"
    group = "New columns"
    name: str = option("result", "Name")
    formula: str = option("", "Formula", 'Such as if([age] >= 65, "senior", "adult").', editor="formula")

    @classmethod
    def suggest(cls, scope: Scope, column: str | None = None) -> Self | None:
        return cls(name=unused("result", scope.schema.names()), formula=reference(column) if column else "")

    def reads(self) -> tuple[str, ...]:
        try:
            return tuple(dict.fromkeys(columns_in(parse_formula(self.formula))))
        except Refusal:
            return ()

    def writes(self) -> tuple[str, ...]:
        return (self.name.strip(),)

    def caption(self) -> str:
        return f"{self.name} = {shorten(self.formula, 120)}" if self.formula else self.label

    def call(self, frame: pd.DataFrame, workspace: Workspace) -> Call:
        tree = parse_formula(self.formula)
        require(frame, self.reads())
        return call("workbench.core.steps.table.formula_values:add_formula", free_name(self.name, []), tree)

    def remarks(self, before: pd.DataFrame, after: pd.DataFrame, workspace: Workspace) -> Iterator[str]:
        name = free_name(self.name, [])
        if name in before.columns:
            yield f"Replaced the column “{name}”."
        if (gaps := after[name].isna()).any():
            inherited = int(only_columns(before, list(self.reads()))[gaps].isna().any(axis=1).sum())
            if inherited:
                yield f"A gap in what it reads leaves “{name}” blank in {count(inherited, 'row')}."
            if rest := int(gaps.sum()) - inherited:
                source = f" from {quoted(self.reads())}" if self.reads() else ""
                yield (
                    f"“{name}” is blank in {count(rest, 'row')} where the formula gives no result{source}, "
                    "as with a division by zero or the log of a negative."
                )
