"""Brings the rows of another file into the shape that a run's models were trained on."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from functools import cached_property
from pathlib import Path

from workbench.core import intake
from workbench.core.calls import Call, build
from workbench.core.errors import Refusal
from workbench.core.evaluation.run import Run
from workbench.core.frames import sample, type_of
from workbench.core.intake.source import ImportOptions, Reading, Source
from workbench.core.lazy import pd
from workbench.core.words import quoted
from workbench.core.workspace import Workspace

PROBED_ROWS = 100_000


class NewRows:
    """Table steps are described on the training table and run on the new rows, so no row depends on another."""

    def __init__(self, workspace: Workspace, run: Run) -> None:
        self.workspace, self.table, self.plan = workspace, run.table, run.plan
        steps = enumerate(self.table.steps, start=1)
        self.start = max((n for n, step in steps if step.enabled and step.on_new_rows == "reshapes"), default=0)
        self.before = workspace.frame(self.table.upto(self.start))  # The shape that a new file must have.

    def read(self, path: Path, options: ImportOptions) -> Iterator[tuple[pd.DataFrame, pd.DataFrame]]:
        """Each batch as the file has it, and after the steps. The latter has the target only if the file gives it."""
        wanted: list[str] = []
        for batch in intake.read_like(path, self._source(), options):
            absent = [name for name in self.before.columns if name not in batch.columns]
            wanted = wanted or self._obtainable(absent, path)
            yield batch, self._replayed(batch, absent)[wanted]

    def _source(self) -> Source:
        source = self.table.source
        if not self.start:
            return source
        columns = enumerate(self.before.items())
        readings = tuple(Reading(name=str(name), position=at, type=type_of(column)) for at, (name, column) in columns)
        return source.but(decisions=source.decisions.but(columns=readings, header_row=1, baskets=False))

    @cached_property
    def _calls(self) -> list[Call]:
        calls = []
        for number, step in list(enumerate(self.table.steps))[self.start :]:
            frame = self.workspace.frame(self.table.upto(number))
            if replayed := step.for_new_rows(frame.columns):
                calls.append(replayed.call(frame, self.workspace))
        return calls

    def _replayed(self, rows: pd.DataFrame, blank: Collection[str]) -> pd.DataFrame:
        """A `blank` column stands in as gaps, so that a step which also touches it still runs."""
        if not self._calls:
            return rows
        nothing = self.before.head(0)[list(blank)].reindex(rows.index)
        frame = pd.concat([rows[[name for name in self.before.columns if name not in blank]], nothing], axis=1)
        frame = frame[self.before.columns]
        for call in self._calls:
            frame = build(call, frame, frames=self.workspace.frame)
        return frame

    def _obtainable(self, absent: list[str], path: Path) -> list[str]:
        """The model's columns, and the target if it can be had. Refuse where an absent column is needed."""
        columns = list(self.plan.columns)
        if self._rests_on(columns, absent):
            needed = [name for name in absent if name in columns or self._rests_on(columns, [name])] or absent
            one = len(needed) == 1
            remedy = f"Add {'it' if one else 'them'}, even if blank, or choose another file."
            if self.start:
                remedy = f"The file must have the table's shape after step {self.start}, which makes other rows."
            lacks = f"“{path.name}” lacks the column{'' if one else 's'} {quoted(needed, 12)}"
            raise Refusal(f"{lacks}, which the model needs. {remedy}")
        return columns if self._rests_on([self.plan.target], absent) else [*columns, self.plan.target]

    def _rests_on(self, names: list[str], absent: list[str]) -> bool:
        """Found by trying it: whether blanking the absent columns changes these, for the training rows."""
        if not self._calls or not absent:
            return not set(names).isdisjoint(absent)
        rows, whole = self._probe
        try:
            blanked = self._replayed(rows, absent)
        except Refusal:
            return True
        return not all(blanked[name].equals(whole[name]) for name in names)

    @cached_property
    def _probe(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        kept = self.before[self.before.index.isin(self.workspace.frame(self.table).index)]
        rows = sample(kept if len(kept) else self.before, PROBED_ROWS)
        return rows, self._replayed(rows, ())
