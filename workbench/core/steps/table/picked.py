"""Rows that were picked in a chart or a list, and that no condition describes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from workbench.core.calls import Call, call
from workbench.core.lazy import pd
from workbench.core.spec import option
from workbench.core.steps.table.rows import RowsStep
from workbench.core.words import count, shorten

if TYPE_CHECKING:
    from workbench.core.workspace import Workspace

MOST_PICKED = 50_000  # The project and its scripts list every one.


class PickRows(RowsStep):
    """Keep rows by their numbers. They belong to this file, and the step is skipped if another takes its place."""

    kind = "pick_rows"
    label = "Picked rows"
    source: str = ""  # The id of the source that they were picked in.
    rows: tuple[int, ...] = ()
    title: str = ""  # What they are.
    drop: bool = option(False, "Drop those rows instead")

    def caption(self) -> str:
        picked = f"{'Drop' if self.drop else 'Keep'} {count(len(self.rows), 'picked row')}"
        return f"{picked} ({shorten(self.title)})" if self.title else picked

    def misfit(self, source_id: str) -> str:
        stale = self.source != source_id
        return "Skipped: these rows were picked before the file was swapped or read again." if stale else ""

    def call(self, frame: pd.DataFrame, workspace: Workspace) -> Call:
        return call(pick_rows, list(self.rows), self.drop)


def pick_rows(table: pd.DataFrame, rows: list[int], drop: bool) -> pd.DataFrame:
    return table[table.index.isin(rows) != drop]
