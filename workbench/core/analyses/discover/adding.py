"""The step that adds a view's result to the table. It calls the function that the view called."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from workbench.core.analyses.discover.sharing import recast
from workbench.core.calls import Call, Name, call
from workbench.core.errors import Refusal
from workbench.core.lazy import pd
from workbench.core.notes import Action
from workbench.core.spec import Spec, option
from workbench.core.steps.base import TableStep
from workbench.core.words import count, listing, quoted, unused

if TYPE_CHECKING:
    from workbench.core.workspace import Workspace

Result = tuple[Callable[..., Any], dict[str, Any]]  # A function from the table to new columns, and its settings.


class AddResult(TableStep):
    group = "Discover"
    on_new_rows = "skip"  # No model rests on these columns, and a new fit would not mean the same.
    slow = True
    into: tuple[str, ...] = option((), "New columns", "Their names, with commas between.")

    @classmethod
    def offer(cls, view: Spec, frame: pd.DataFrame, into: Sequence[str], **changes: Any) -> Action:
        step = recast(view, cls, into=tuple(unused(name, frame.columns) for name in into), **changes)
        return Action(text="Add to the table", change=step)

    def result(self, frame: pd.DataFrame) -> Result:
        raise NotImplementedError

    def source(self) -> str:
        """Where the columns come from, for the caption."""
        raise NotImplementedError

    def caption(self) -> str:
        return f"Add {listing(self.into, 3)} from {self.source()}" if self.into else self.label

    def learned_columns(self) -> tuple[str, ...]:
        return self.into

    def call(self, frame: pd.DataFrame, workspace: Workspace) -> Call:
        if not self.into or len(set(self.into)) < len(self.into):
            raise Refusal("Give each new column a name of its own.")
        if taken := [name for name in self.into if name in frame.columns]:
            raise Refusal(f"The table already has a column {quoted(taken)}. Choose another name.")
        function, settings = self.result(frame)
        return call(with_result, list(self.into), Name(call(function).path), **settings)

    def remarks(self, before: pd.DataFrame, after: pd.DataFrame, workspace: Workspace) -> Iterator[str]:
        if blank := int(after[self.into[0]].isna().sum()):
            yield f"“{self.into[0]}” is blank in {count(blank, 'row')}."


def with_result(table: pd.DataFrame, into: list[str], find: Callable[..., Any], **settings: Any) -> pd.DataFrame:
    """`find` gives columns for some of the rows, indexed by their positions."""
    found = find(table, **settings)
    if len(into) > found.shape[1]:
        raise Refusal(f"There are {len(into)} names, and the result has columns for {found.shape[1]}. Remove some.")
    added = found.iloc[:, : len(into)].set_axis(into, axis=1).reindex(pd.RangeIndex(len(table)))
    return pd.concat([table, added.set_axis(table.index)], axis=1)
