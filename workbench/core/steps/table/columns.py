"""Keeping, dropping and renaming columns."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Self

from workbench.core.calls import Call, call
from workbench.core.errors import Refusal
from workbench.core.lazy import pd
from workbench.core.scope import Scope, columns
from workbench.core.spec import option
from workbench.core.steps.table.parts import only_columns
from workbench.core.steps.table.shapes import ColumnsStep, OneColumnStep
from workbench.core.words import count, listing

if TYPE_CHECKING:
    from workbench.core.workspace import Workspace


class KeepColumns(ColumnsStep):
    """Keep only the chosen columns, in the order in which you tick them."""

    kind = "keep_columns"
    label = "Keep columns"
    charted = False
    group = "Columns"
    columns: tuple[str, ...] = option((), "Columns", offer=columns())

    @classmethod
    def suggest(cls, scope: Scope, column: str | None = None) -> Self | None:
        return cls(columns=(column,) if column else ())

    def caption(self) -> str:
        return f"Keep {listing(self.columns)}" if self.columns else self.label

    def call(self, frame: pd.DataFrame, workspace: Workspace) -> Call:
        return call(only_columns, self.chosen(frame))

    def remarks(self, before: pd.DataFrame, after: pd.DataFrame, workspace: Workspace) -> Iterator[str]:
        yield f"Dropped {count(before.shape[1] - after.shape[1], 'column')}."


class DropColumns(KeepColumns):
    """Remove the chosen columns."""

    kind = "drop_columns"
    label = "Drop columns"

    def caption(self) -> str:
        return f"Drop {listing(self.columns)}" if self.columns else self.label

    def call(self, frame: pd.DataFrame, workspace: Workspace) -> Call:
        if len(set(self.chosen(frame))) == frame.shape[1]:
            raise Refusal("This would leave no column. Keep at least one.")
        return call(drop_columns, list(self.columns))


def drop_columns(table: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    return only_columns(table, list(table.columns.drop(names)))


class Rename(OneColumnStep):
    """Give a column another name."""

    kind = "rename"
    label = "Rename a column"
    charted = False
    group = "Columns"
    column: str = option("", "Column", offer=columns())
    to: str = option("", "New name")

    def caption(self) -> str:
        return f"Rename {self.column} to {self.to}" if self.to else self.label

    def call(self, frame: pd.DataFrame, workspace: Workspace) -> Call:
        self.chosen(frame)
        return call(rename_column, self.column, free_name(self.to, frame.columns.drop(self.column)))


def free_name(name: str, taken: pd.Index | list[str]) -> str:
    """A name that was typed for a new column."""
    if not (name := name.replace("\0", "").strip()):
        raise Refusal("Type a name for the column.")
    if name in taken:
        raise Refusal(f"There is already a column “{name}”. Type another name.")
    return name


def rename_column(table: pd.DataFrame, old: str, new: str) -> pd.DataFrame:
    renamed = table.copy(deep=False)
    renamed.columns = [new if name == old else name for name in table.columns]
    return renamed
