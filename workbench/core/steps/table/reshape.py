"""From wide to long, and back."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Self

from workbench.core.calls import Call, call
from workbench.core.errors import Refusal
from workbench.core.frames import require, type_of
from workbench.core.lazy import np, pd
from workbench.core.scope import Scope, columns
from workbench.core.spec import option
from workbench.core.steps.base import TableStep
from workbench.core.steps.table.columns import drop_columns, free_name
from workbench.core.steps.table.group import SUMMARIES, Measure, Summary, summarised
from workbench.core.steps.table.parts import as_text, group_codes, in_label_order, stacked, with_columns
from workbench.core.steps.table.shapes import require_room, suited
from workbench.core.words import count, listing, quoted, unused

if TYPE_CHECKING:
    from workbench.core.workspace import Workspace

MOST_PIVOTED = 20_000  # Columns.


class Melt(TableStep):
    """Stack several columns into two: one that says which column a value came from, and one for the value."""

    kind = "melt"
    label = "Melt (wide to long)"
    charted = False
    group = "Reshape"
    on_new_rows = "reshapes"
    columns: tuple[str, ...] = option((), "Columns to stack", "The others are repeated.", offer=columns())
    names_to: str = option("", "Their names go to", blank="variable")
    values_to: str = option("", "Their values go to", blank="value")
    drop_gaps: bool = option(False, "Leave out gaps")

    @property
    def summarises(self) -> bool:
        return False

    @classmethod
    def suggest(cls, scope: Scope, column: str | None = None) -> Self | None:
        return None if column else cls(columns=tuple(scope.schema.names("number")))

    def caption(self) -> str:
        return f"Melt {listing(self.columns, 3)}" if self.columns else self.label

    def call(self, frame: pd.DataFrame, workspace: Workspace) -> Call:
        require(frame, self.columns or [None])
        kept = list(frame.columns.drop(list(self.columns)))
        names_to = free_name(self.names_to or unused("variable", kept), kept)
        values_to = free_name(self.values_to or unused("value", [*kept, names_to]), [*kept, names_to])
        cause = f"Each row is repeated for {quoted(self.columns)}. Stack fewer columns, or drop some of the others."
        require_room(len(frame) * len(self.columns), len(kept) + 2, cause)
        return call(melt, list(self.columns), names_to, values_to, self.drop_gaps)

    def remarks(self, before: pd.DataFrame, after: pd.DataFrame, workspace: Workspace) -> Iterator[str]:
        if left_out := len(before) * len(self.columns) - len(after):
            yield f"Left out {count(left_out, 'gap')}."
        made = type_of(after.iloc[:, -1])
        if changed := [name for name in self.columns if type_of(before[name]) != made and before[name].count()]:
            yield f"The columns differ in type, so the values of {quoted(changed)} became {made}."


def melt(table: pd.DataFrame, names: list[str], names_to: str, values_to: str, drop_gaps: bool) -> pd.DataFrame:
    long = pd.concat([drop_columns(table, names)] * len(names), ignore_index=True)
    which = pd.Categorical.from_codes(np.repeat(np.arange(len(names)), len(table)), pd.Index(names, dtype=object))
    long = with_columns(long, {names_to: which, values_to: stacked([table[name] for name in names])})
    return long[long[values_to].notna()].reset_index(drop=True) if drop_gaps else long


class Pivot(TableStep):
    """Spread one column's values over new columns, one for each value of another."""

    kind = "pivot"
    label = "Pivot (long to wide)"
    charted = False
    group = "Reshape"
    on_new_rows = "reshapes"
    rows: tuple[str, ...] = option((), "A row for each", offer=columns())
    names_from: str = option("", "A column for each", offer=columns())
    values_from: str = option("", "Values", offer=columns())
    combine: Summary | None = option(None, "Where several rows meet", offer=SUMMARIES, blank="Stop and tell me")
    zeros: bool = option(False, "Put 0 where no row is")

    @classmethod
    def suggest(cls, scope: Scope, column: str | None = None) -> Self | None:
        if column:
            return None
        schema, values = scope.schema, suited(scope, None, ("number",)) or ""
        keys = schema.informative("category", "boolean", "date", "text")
        keys = sorted(keys, key=lambda name: schema.by_name[name].distinct)
        return cls(rows=tuple(keys[1:2]), names_from=keys[0] if keys else "", values_from=values)

    def reads(self) -> tuple[str, ...]:
        return (*self.rows, self.names_from, self.values_from)

    def caption(self) -> str:
        return f"Pivot {self.values_from} by {listing(self.rows, 3)} and {self.names_from}" if self.rows else self.label

    def call(self, frame: pd.DataFrame, workspace: Workspace) -> Call:
        require(frame, [*(self.rows or [None]), self.names_from, self.values_from])
        if self.names_from in self.rows:
            raise Refusal(f"“{self.names_from}” cannot give both the rows and the columns.")
        if self.combine:
            Measure(column=self.values_from, function=self.combine).check(frame)
        width = frame[self.names_from].nunique(dropna=False)
        cause = f"“{self.names_from}” has {width:,} different values. Choose a column with fewer, or filter first."
        if width > MOST_PIVOTED:
            raise Refusal(f"A pivot makes at most {MOST_PIVOTED:,} columns, and {cause}")
        if len(frame) * width > 10_000_000:  # Only then is it worth counting the rows.
            require_room(len(group_codes(frame, list(self.rows))[1]), width, cause)
        return call(pivot, list(self.rows), self.names_from, self.values_from, self.combine, self.zeros)

    def remarks(self, before: pd.DataFrame, after: pd.DataFrame, workspace: Workspace) -> Iterator[str]:
        if unused_columns := before.shape[1] - len(set(self.reads())):
            yield f"Dropped {count(unused_columns, 'other column')}."
        if gaps := sum(int(column.isna().sum()) for name, column in after.items() if name not in self.rows):
            yield f"{count(gaps, 'cell')} of the new columns {'is a gap' if gaps == 1 else 'are gaps'}."


def pivot(
    table: pd.DataFrame, rows: list[str], names_from: str, values_from: str, combine: str | None, zeros: bool
) -> pd.DataFrame:
    row, first = group_codes(table, rows)
    column, labels = pd.factorize(in_label_order(table[names_from]), sort=True, use_na_sentinel=False)
    height = len(first)
    cells, values = column * height + row, table[values_from]
    if combine:
        values = summarised(values, cells, combine)
        cells = values.index.to_numpy()
    places = np.full(len(labels) * height, -1)
    places[cells] = np.arange(len(cells))
    if np.count_nonzero(places >= 0) < len(cells):
        repeats = int(pd.Series(cells).duplicated(keep=False).sum())
        raise Refusal(
            f"{count(repeats, 'row')} share their {quoted([*rows, names_from])} with another row, so they would fall "
            "in one cell. Under “Where several rows meet”, choose how to combine them."
        )
    wide = {name: table[name].array.take(first) for name in rows}
    fill = 0 if zeros and values.dtype.kind in "iuf" else None
    source = values.to_numpy() if values.dtype.kind in "iuf" else values.array
    for label, at in zip(
        as_text(pd.Series(labels)).fillna("(missing)"), places.reshape(len(labels), height), strict=True
    ):
        name = unused(label, wide) if label in wide else label
        wide[name] = pd.api.extensions.take(source, at, allow_fill=True, fill_value=fill)
    return pd.DataFrame(wide, copy=False)
