"""Bringing in another table: below this one, or beside it."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from typing import TYPE_CHECKING, Literal, Self

from workbench.core.calls import Call, call
from workbench.core.errors import Refusal
from workbench.core.frames import require, type_of
from workbench.core.lazy import np, pd
from workbench.core.scope import Scope, columns, other_tables
from workbench.core.spec import Spec, option
from workbench.core.steps.base import TableStep
from workbench.core.steps.table.columns import free_name
from workbench.core.steps.table.parts import stacked, with_columns
from workbench.core.steps.table.rows import SHOWN_ROWS
from workbench.core.steps.table.shapes import require_room
from workbench.core.table import Table
from workbench.core.words import count, listing, quoted, unused

if TYPE_CHECKING:
    from workbench.core.workspace import Workspace

KEPT = {"left": "All of this table's", "inner": "Only those that match", "outer": "All of both tables'"}


class Combining(TableStep):
    group = "Combine"
    other: Table | None = option(None, "Other table", offer=other_tables, blank="Choose a table")

    def partner(self, workspace: Workspace) -> pd.DataFrame:
        if self.other is None:
            raise Refusal("Choose the other table. To have one to choose, open its file first.")
        try:
            return workspace.whole_frame(self.other)
        except Refusal as refusal:
            raise Refusal(f"In “{self.other.name}”: {refusal}") from None

    def brought(self, frame: pd.DataFrame, other: pd.DataFrame) -> dict[str, str]:
        """The other table's columns that arrive, each with its name here."""
        return {name: name for name in other.columns}

    def learned_after(
        self, learned: Collection[str], before: pd.DataFrame, after: pd.DataFrame, workspace: Workspace
    ) -> Iterable[str]:
        theirs = workspace.learned_columns(self.other) if self.other else set()
        arrived = [new for name, new in self.brought(before, self.partner(workspace)).items() if name in theirs]
        return dict.fromkeys([*super().learned_after(learned, before, after, workspace), *arrived])


def _require_alike(ours: pd.Series, theirs: pd.Series, table: Table | None) -> None:
    types = type_of(ours), type_of(theirs)
    if len(set(types)) > 1 and set(types) != {"text", "category"} and ours.count() and theirs.count():
        raise Refusal(
            f"“{ours.name}” is a {types[0]} column, but “{theirs.name}” of “{table and table.name}” is a {types[1]} "
            "column. Change the type of one of them first."
        )


class Append(Combining):
    """Put another open table's rows below these. Columns are matched by name."""

    kind = "append"
    label = "Append a table"
    on_new_rows = "skip"
    adds_rows = True
    mark: str = option("", "Column that marks its rows", "True for each row that was appended.", blank="None")

    @classmethod
    def suggest(cls, scope: Scope, column: str | None = None) -> Self | None:
        return None if column else cls(other=scope.others[-1][0] if scope.others else None)

    def caption(self) -> str:
        return f"Append {self.other.name}" if self.other else self.label

    def call(self, frame: pd.DataFrame, workspace: Workspace) -> Call:
        other = self.partner(workspace)
        for name in frame.columns.intersection(other.columns):
            _require_alike(frame[name], other[name], self.other)
        names = frame.columns.union(other.columns)
        require_room(len(frame) + len(other), len(names), "Drop some columns, or filter the rows first.")
        return call(append_rows, self.other, **({"mark": free_name(self.mark, names)} if self.mark else {}))

    def remarks(self, before: pd.DataFrame, after: pd.DataFrame, workspace: Workspace) -> Iterator[str]:
        other = self.partner(workspace)
        yield f"Added {count(len(other), 'row')}."
        for has, lacks, whose in ((before, other, "added"), (other, before, "earlier")):
            if alone := [name for name in has.columns if name not in lacks.columns]:
                yield f"The {count(len(lacks), f'{whose} row')} have gaps in {quoted(alone)}."


def append_rows(table: pd.DataFrame, other: pd.DataFrame, mark: str = "") -> pd.DataFrame:
    def part(of: pd.DataFrame, name: str) -> pd.Series:
        return of[name] if name in of.columns else pd.Series(np.nan, index=of.index)

    made = {name: stacked([part(table, name), part(other, name)]) for name in dict.fromkeys([*table, *other])}
    if mark:
        made[mark] = pd.array(np.repeat([False, True], [len(table), len(other)]), dtype="boolean")
    result = pd.DataFrame(made, copy=False)
    start = table.index.max() + 1 if len(table) else 0
    result.index = np.concatenate([table.index, start + np.arange(len(other))])
    return result


class Key(Spec):
    kind = "join_key"
    label = "Key"
    ours: str = option("", "This table's column", offer=columns())
    theirs: str = option("", "Equals the other's", offer=columns(of="other"))


class Join(Combining):
    """Bring in another open table's columns, matching rows by key. A gap in a key matches nothing."""

    kind = "join"
    label = "Join a table"
    charted = False
    on: tuple[Key, ...] = option((), "Match on")
    how: Literal["left", "inner", "outer"] = option("left", "Rows to keep", offer=KEPT)
    bring: tuple[str, ...] = option((), "Columns to bring", offer=columns(of="other"), blank="All")
    once: bool = option(False, "Refuse to multiply rows", "Stop where a row matches several.", rare=True)

    @classmethod
    def suggest(cls, scope: Scope, column: str | None = None) -> Self | None:
        """Prefer a table that shares a column's name, and a column that tells its rows apart."""
        ours = [column] if column else scope.schema.names()
        shared = [(table, its.by_name[name]) for table, its in scope.others for name in ours if name in its.by_name]
        if shared:
            table, key = max(shared, key=lambda pair: (pair[1].unique, pair[1].distinct))
            return cls(other=table, on=(Key(ours=key.name, theirs=key.name),))
        if not scope.others:
            return None if column else cls()
        return cls(other=scope.others[-1][0], on=(Key(ours=column or ""),))

    def reads(self) -> tuple[str, ...]:
        return tuple(key.ours for key in self.on)

    def caption(self) -> str:
        return f"Join {self.other.name} on {listing(self.reads())}" if self.other else self.label

    def for_new_rows(self, columns: Collection[str]) -> Self | None:
        return self.but(how="left", once=True) if super().for_new_rows(columns) else None

    def brought(self, frame: pd.DataFrame, other: pd.DataFrame) -> dict[str, str]:
        keys, taken = {key.theirs for key in self.on}, {*frame.columns, *other.columns}
        names: dict[str, str] = {}
        for name in self.bring or [name for name in other.columns if name not in keys]:
            stem = self.other.name.rsplit(".", 1)[0] if self.other else ""
            names[name] = unused(f"{name} ({stem})", [*taken, *names.values()]) if name in frame.columns else name
        return names

    def _pairs(self) -> dict[str, str]:
        return {key.ours: key.theirs for key in self.on}

    def _matches(self, frame: pd.DataFrame, other: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        """How many rows of the other table each row matches, for both tables."""
        ours, theirs, size = key_codes(frame, other, self._pairs())
        return tally(theirs, size)[ours], tally(ours, size)[theirs]

    def call(self, frame: pd.DataFrame, workspace: Workspace) -> Call:
        other = self.partner(workspace)
        if not self.on or not all(key.ours and key.theirs for key in self.on):
            raise Refusal("Choose the columns to match on, one in each table.")
        require(frame, self.reads())
        require(other, [*self._pairs().values(), *self.bring])
        for key in self.on:
            _require_alike(frame[key.ours], other[key.theirs], self.other)
        brought, rows = self.brought(frame, other), len(frame)
        if other.duplicated(list(self._pairs().values())).any():
            matches, _ = self._matches(frame, other)
            rows = int(np.maximum(matches, 1).sum())
            cause = (
                f"By {quoted(self.reads())}, {count(int((matches > 1).sum()), 'row')} would each match several rows of "
                "the other table. Add a key, or drop that table's duplicates first."
            )
            if self.once and rows > len(frame):
                raise Refusal(cause)
            require_room(rows, frame.shape[1] + len(brought), cause)
        require_room(rows, len(brought), "Bring fewer columns.")
        return call(join_tables, self.other, self._pairs(), brought, self.how)

    def remarks(self, before: pd.DataFrame, after: pd.DataFrame, workspace: Workspace) -> Iterator[str]:
        other = self.partner(workspace)
        ours, theirs = self._matches(before, other)
        alone, many, unused_rows = int((ours == 0).sum()), int((ours > 1).sum()), int((theirs == 0).sum())
        yield f"{len(before) - alone:,} of {count(len(before), 'row')} matched."
        if alone:
            yield f"{'Dropped' if self.how == 'inner' else 'Left gaps in'} {count(alone, 'unmatched row')}."
        if many:
            yield f"{count(many, 'row')} matched several, and became {int(ours[ours > 1].sum()):,}."
        if unused_rows:
            fate = "Added" if self.how == "outer" else "Left out"
            yield f"{fate} {count(unused_rows, 'unmatched row')} of the other table."
        if renamed := [new for name, new in self.brought(before, other).items() if new != name]:
            yield f"To keep names unique, these were renamed: {quoted(renamed)}."

    def details(self, before: pd.DataFrame, after: pd.DataFrame, workspace: Workspace) -> dict[str, pd.DataFrame]:
        other = self.partner(workspace)
        ours, theirs = self._matches(before, other)
        found = {"Unmatched": (before, ours == 0), "Multiplied": (before, ours > 1), "Unused": (other, theirs == 0)}
        return {
            title: of.take(np.flatnonzero(where)[:SHOWN_ROWS]) for title, (of, where) in found.items() if where.any()
        }


def key_codes(table: pd.DataFrame, other: pd.DataFrame, keys: dict[str, str]) -> tuple[np.ndarray, np.ndarray, int]:
    """Number the other table's keys from 0, and find each row's among them. A gap or no match is -1."""
    ours, theirs, size = np.zeros(len(table), dtype=int), np.zeros(len(other), dtype=int), 1
    for place, (name, its) in enumerate(keys.items()):
        codes, values = pd.factorize(other[its])
        column, values = table[name], pd.Index(np.asarray(values))
        if column.dtype.kind == "O":
            own_codes, own_values = pd.factorize(column)
            found = np.append(values.get_indexer(np.asarray(own_values)), -1)[own_codes]
        else:
            found = values.get_indexer(column)
        if not place:
            ours, theirs, size = found, codes, len(values)
            continue
        theirs = np.where((theirs < 0) | (codes < 0), -1, theirs * len(values) + codes)
        ours = np.where((ours < 0) | (found < 0), -1, ours * len(values) + found)
        known = pd.Index(pd.unique(theirs[theirs >= 0]))
        ours, theirs, size = known.get_indexer(ours), known.get_indexer(theirs), len(known)
    return ours, theirs, size


def tally(codes: np.ndarray, size: int) -> np.ndarray:
    """How often each code occurs. The last entry, which -1 finds, is 0."""
    return np.append(np.bincount(codes + 1, minlength=size + 1)[1:], 0)


def join_tables(
    table: pd.DataFrame, other: pd.DataFrame, keys: dict[str, str], brought: dict[str, str], how: str
) -> pd.DataFrame:
    """Rows keep their order, and their numbers unless some are multiplied."""
    ours, theirs, size = key_codes(table, other, keys)
    sizes = tally(theirs, size)
    order = np.append(np.argsort(theirs, kind="stable")[np.count_nonzero(theirs < 0) :], -1)
    starts, copies = np.cumsum(sizes) - sizes, sizes[ours] if how == "inner" else np.maximum(sizes[ours], 1)
    result, places = table, starts[ours]
    if (copies != 1).any():
        rows = np.repeat(np.arange(len(table)), copies)
        result, places = table.take(rows), places[rows] + np.arange(len(rows)) - (np.cumsum(copies) - copies)[rows]
        if (copies > 1).any():
            result.index = pd.RangeIndex(len(result))
    partners, made = order[places], {}
    for name, new in brought.items():
        values = other[name].to_numpy() if other[name].dtype.kind in "iuf" else other[name].array
        values = pd.array(values, dtype="boolean") if values.dtype.kind == "b" else values
        made[new] = pd.api.extensions.take(values, partners, allow_fill=True)
    result = with_columns(result, made)
    if how == "outer" and (alone := tally(ours, size)[theirs] == 0).any():
        rest = {new: other[name][alone] for name, new in brought.items()} | {
            n: other[its][alone] for n, its in keys.items()
        }
        return append_rows(result, pd.DataFrame(rest))
    return result
