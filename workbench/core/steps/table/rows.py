"""Ordering rows, and dropping some."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal, Self

from workbench.core.calls import Call, call
from workbench.core.frames import require
from workbench.core.lazy import np, pd
from workbench.core.scope import Scope, columns
from workbench.core.spec import option
from workbench.core.steps.base import TableStep
from workbench.core.steps.table.parts import in_label_order, only_columns
from workbench.core.steps.table.shapes import ColumnsStep
from workbench.core.words import count, listing

if TYPE_CHECKING:
    from workbench.core.workspace import Workspace

SHOWN_ROWS = 500


class RowsStep(TableStep):
    """A step that only drops rows."""

    group = "Rows"
    on_new_rows = "skip"

    def remarks(self, before: pd.DataFrame, after: pd.DataFrame, workspace: Workspace) -> Iterator[str]:
        yield f"Dropped {count(len(before) - len(after), 'row')}."

    def details(self, before: pd.DataFrame, after: pd.DataFrame, workspace: Workspace) -> dict[str, pd.DataFrame]:
        gone = np.flatnonzero(np.isin(before.index, after.index, invert=True))
        return {"Dropped rows": before.take(gone[:SHOWN_ROWS])} if len(gone) else {}


class Sort(ColumnsStep):
    """Order the rows, by the first column that you tick and then by the next. Ties keep their order. Gaps go last."""

    kind = "sort"
    label = "Sort"
    charted = False
    group = "Rows"
    on_new_rows = "skip"
    columns: tuple[str, ...] = option((), "By", offer=columns())
    descending: bool = option(False, "Largest first")

    def caption(self) -> str:
        return f"Sort by {listing(self.columns)}{', largest first' if self.descending else ''}"

    def call(self, frame: pd.DataFrame, workspace: Workspace) -> Call:
        return call(sort_rows, self.chosen(frame), self.descending)

    def remarks(self, before: pd.DataFrame, after: pd.DataFrame, workspace: Workspace) -> Iterator[str]:
        return iter(())


def sort_rows(table: pd.DataFrame, by: list[str], descending: bool) -> pd.DataFrame:
    return table.sort_values(by, ascending=not descending, kind="stable", key=in_label_order)


class Sample(RowsStep):
    """Keep some of the rows: drawn at random, or the first or the last."""

    kind = "sample"
    label = "Sample rows"
    method: Literal["random", "shuffled", "first", "last"] = option(
        "random",
        "Which rows",
        offer={"random": "At random", "shuffled": "At random, shuffled", "first": "The first", "last": "The last"},
    )
    rows: int = option(1000, "How many", low=1)
    seed: int = option(0, "Seed", "The same seed draws the same rows.", when={"method": ("random", "shuffled")}, low=0)

    def caption(self) -> str:
        rows = count(self.rows, "row")
        return f"Keep the {self.method} {rows}" if self.method in ("first", "last") else f"Keep {rows} at random"

    def call(self, frame: pd.DataFrame, workspace: Workspace) -> Call:
        return call(sample_rows, self.method, min(self.rows, len(frame)), self.seed)


def sample_rows(table: pd.DataFrame, method: str, rows: int, seed: int) -> pd.DataFrame:
    if method in ("first", "last"):
        return table.head(rows) if method == "first" else table.tail(rows)
    drawn = np.random.default_rng(seed).choice(len(table), rows, replace=False)
    return table.take(drawn if method == "shuffled" else np.sort(drawn))


class DropDuplicates(RowsStep):
    """Remove rows that repeat another row."""

    kind = "drop_duplicates"
    label = "Drop duplicates"
    columns: tuple[str, ...] = option((), "Alike in", offer=columns(), blank="All columns")
    keep: Literal["first", "last", "none"] = option(
        "first", "Of each, keep", offer={"first": "The first", "last": "The last", "none": "None"}
    )

    @classmethod
    def suggest(cls, scope: Scope, column: str | None = None) -> Self | None:
        return cls(columns=(column,) if column else ())

    def call(self, frame: pd.DataFrame, workspace: Workspace) -> Call:
        require(frame, self.columns)
        return call(drop_duplicates, list(self.columns), False if self.keep == "none" else self.keep)


def drop_duplicates(table: pd.DataFrame, names: list[str], keep: str | bool) -> pd.DataFrame:
    compared = only_columns(table, names) if names else table
    repeats = np.ones(len(table), dtype=bool)
    if compared.shape[1] > 6:  # A few number columns usually tell most rows apart, at a fraction of the cost.
        telling = sorted(compared.columns, key=lambda name: compared[name].dtype.kind != "f")[:2]
        repeats = only_columns(table, telling).duplicated(keep=False).to_numpy(bool, copy=True)
    repeats[repeats.copy()] = (compared if repeats.all() else compared[repeats]).duplicated(keep=keep)
    return table[~repeats] if repeats.any() else table


class DropGaps(RowsStep):
    """Remove rows that have gaps. Models do not need this: gaps are filled for them."""

    kind = "drop_gaps"
    label = "Drop rows with gaps"
    columns: tuple[str, ...] = option((), "Look in", offer=columns(), blank="All columns")
    how: Literal["any", "all"] = option("any", "Drop a row with", offer={"any": "Any gap", "all": "Nothing but gaps"})

    @classmethod
    def suggest(cls, scope: Scope, column: str | None = None) -> Self | None:
        if column is None:
            return cls()
        return cls(columns=(column,)) if scope.schema.by_name[column].missing else None

    def caption(self) -> str:
        what = "gaps" if self.how == "any" else "nothing but gaps"
        return f"Drop rows with {what}" + (f" in {listing(self.columns)}" if self.columns else "")

    def call(self, frame: pd.DataFrame, workspace: Workspace) -> Call:
        require(frame, self.columns)
        return call(drop_gaps, list(self.columns), self.how)


def drop_gaps(table: pd.DataFrame, names: list[str], how: str) -> pd.DataFrame:
    gaps = (only_columns(table, names) if names else table).isna()
    gone = gaps.any(axis=1) if how == "any" else gaps.all(axis=1)
    return table[~gone] if gone.any() else table
