"""What a form can choose from, and the offers that specs declare against it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from workbench.core.frames import ColumnType
from workbench.core.schema import Schema
from workbench.core.spec import Offer, Spec, Values

if TYPE_CHECKING:
    from workbench.core.evaluation.run import Run
    from workbench.core.table import Table


@dataclass(frozen=True)
class Scope:
    schema: Schema
    others: tuple[tuple[Table, Schema], ...] = ()  # The project's other tables.
    run: Run | None = None
    target: str | None = None
    outer: Values = field(default_factory=dict)  # For a nested form, the values of the forms around it.

    def schema_in(self, values: Values, table_field: str | None) -> Schema:
        if table_field is None:
            return self.schema
        chosen = {**self.outer, **values}[table_field]
        return next((schema for table, schema in self.others if chosen and table.id == chosen.id), Schema())


def columns(*types: ColumnType, of: str | None = None) -> Offer:
    """The table's columns, or those of the other table that the field `of` holds."""
    return lambda values, scope: {name: name for name in scope.schema_in(values, of).names(*types)}


def levels(of: str) -> Offer:
    """The commonest values of the column that the field `of` names."""

    def offer(values: Values, scope: Scope) -> dict[str, str]:
        column = scope.schema.by_name.get(values[of])
        return {level: level for level in column.levels} if column else {}

    return offer


def other_tables(_values: Values, scope: Scope) -> dict[Table, str]:
    return {table: table.name for table, _ in scope.others}


def kinds(*classes: type[Spec]) -> dict[type[Spec], str]:
    """For a field that holds one of several specs: the form shows a list of them, and the chosen one's form."""
    return {spec: spec.label for spec in classes}
