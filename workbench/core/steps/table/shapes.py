"""The shapes of most table steps: they work on one chosen column, or on several."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING, Any, ClassVar, Self

from workbench.core.errors import Refusal
from workbench.core.frames import ColumnType, require
from workbench.core.lazy import pd
from workbench.core.scope import Scope
from workbench.core.steps.base import TableStep
from workbench.core.words import count

if TYPE_CHECKING:
    from workbench.core.workspace import Workspace

CELL_BYTES = 16  # A value, and the copy that is made while a table is built or stored.


def suited(scope: Scope, column: str | None, types: tuple[ColumnType, ...]) -> str | None:
    """The column, if it is of one of the types. Where none is given, the first that is, or else ""."""
    names = scope.schema.names(*types)
    if column is None:
        return next(iter(scope.schema.informative(*types) or names), "")
    return column if column in names else None


class OneColumnStep(TableStep):
    types: ClassVar[tuple[ColumnType, ...]] = ()  # None listed means any.
    column: str = ""

    @classmethod
    def suggest(cls, scope: Scope, column: str | None = None) -> Self | None:
        return None if (name := suited(scope, column, cls.types)) is None else cls(column=name)

    def chosen(self, frame: pd.DataFrame) -> pd.Series:
        require(frame, [self.column], *self.types)
        return frame[self.column]


class ColumnsStep(TableStep):
    types: ClassVar[tuple[ColumnType, ...]] = ()
    columns: tuple[str, ...] = ()

    @classmethod
    def suggest(cls, scope: Scope, column: str | None = None) -> Self | None:
        return None if (name := suited(scope, column, cls.types)) is None else cls(columns=(name,) if name else ())

    def chosen(self, frame: pd.DataFrame) -> list[str]:
        require(frame, self.columns or [None], *self.types)
        return list(self.columns)

    def for_new_rows(self, columns: Collection[str]) -> Self | None:
        """Each column is treated alone, so those that are there still can be. One unfit value must not stop all."""
        changes: dict[str, Any] = {"columns": tuple(name for name in self.columns if name in columns)}
        changes |= {"blank_unfit": True} if "blank_unfit" in type(self).model_fields else {}
        return self.but(**changes) if super().for_new_rows(columns) else None

    def remarks(self, before: pd.DataFrame, after: pd.DataFrame, workspace: Workspace) -> Iterator[str]:
        for name in self.columns:
            if name in after.columns:
                yield from blanked(before[name], after[name])


def blanked(before: pd.Series, after: pd.Series) -> Iterator[str]:
    if lost := int((after.isna().to_numpy() & before.notna().to_numpy()).sum()):
        yield f"{count(lost, 'value')} of “{before.name}” became {'a gap' if lost == 1 else 'gaps'}."


def require_room(rows: float, columns: float, cause: str) -> None:
    """Refuse a table that would not fit in memory, before any of it is made."""
    import psutil

    needed, free = rows * columns * CELL_BYTES, psutil.virtual_memory().available
    if needed > free:
        raise Refusal(
            f"This would make {count(int(rows), 'row')} × {count(int(columns), 'column')}, which needs about "
            f"{needed / 1e9:,.1f} GB of memory where {free / 1e9:,.1f} GB is free. {cause}"
        )
