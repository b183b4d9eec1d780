"""Turns specs into frames and results, computing each once: a key names a result by all that it rests on."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeVar

from workbench.core import intake
from workbench.core.calls import build
from workbench.core.errors import Refusal, explain
from workbench.core.frames import to_arrow, to_frame
from workbench.core.intake.source import ImportOptions, Source
from workbench.core.lazy import pa, pd
from workbench.core.readings import reading_id
from workbench.core.schema import Schema, schema_of
from workbench.core.spec import from_json, key_of, to_json
from workbench.core.steps.base import Effect, TableStep
from workbench.core.store import Bundle, Store, read_arrow, read_bundle, write_arrow, write_bundle
from workbench.core.table import Table

T = TypeVar("T")
Stage = tuple["pd.DataFrame", tuple[Effect, ...]]
REMEMBERED = {"frames": 5, "findings": 3, "results": 24}


class NeedsWork(Exception):
    """Raised in the drawing worker, which must stay free: another worker has to compute this first."""

    def __init__(self, key: str, button: str = "") -> None:
        super().__init__(key, button)
        self.key = key
        self.button = button  # Empty where the work should start without asking.


@dataclass(frozen=True)
class TableState:
    """A computed table, as the window gets it."""

    schema: Schema
    file: Path
    effects: tuple[Effect, ...]  # One for each table step.

    @cached_property
    def rows(self) -> pa.Table:
        return read_arrow(self.file)

    def __setstate__(self, fields: dict[str, Any]) -> None:
        """The thread that receives it maps the file, which for a large table would stall the window."""
        vars(self).update(fields)
        with suppress(OSError):
            vars(self)["rows"] = read_arrow(self.file)


class Workspace:
    def __init__(self, store: Store, patient: bool = True) -> None:
        self.store = store
        self.patient = patient  # Whether costly work is done here.
        self._memory: dict[str, OrderedDict[str, Any]] = {shelf: OrderedDict() for shelf in REMEMBERED}
        self._unwritten: dict[str, intake.Intake] = {}

    def remember(self, key: str, compute: Callable[[], T], shelf: str = "results") -> T:
        """Keep the last few results in this process's memory."""
        memory = self._memory[shelf]
        if key not in memory:
            memory[key] = compute()
            while len(memory) > REMEMBERED[shelf]:
                memory.popitem(last=False)
        memory.move_to_end(key)
        return memory[key]

    def remembered(self, key: str) -> Any:
        return self._memory["results"].get(key)

    def costly(self, owner: str, key: Any, compute: Callable[[], Bundle], button: str = "") -> Bundle:
        """A result that is computed in a job of its own, with progress and Cancel, and saved with the project."""
        name = f"{owner}-{key_of(key)}.bundle"
        path = self.store.cached(name)
        if not path.exists():
            if not self.patient:
                raise NeedsWork(name, button)
            write_bundle(compute(), path)
            self.store.trim()
        return self.remember(name, lambda: read_bundle(path))

    def open(self, path: Path, options: ImportOptions | None = None) -> Table:
        """Read a file. It reaches the store only through `keep`, which a command that saves nothing can skip."""
        read = intake.read(path, options or ImportOptions())
        source = read.source.but(id=reading_id(read.source, read.table.num_rows))
        self._unwritten[source.id] = read
        return Table(name=source.name, source=source)

    def keep(self) -> None:
        while self._unwritten:
            key, read = self._unwritten.popitem()
            write_arrow(read.table, self.store.kept(f"{key}.arrow"))
            write_bundle(read.receipt, self.store.kept(f"{key}-receipt.bundle"))

    def receipt(self, source: Source) -> Bundle:
        if source.id in self._unwritten:
            return self._unwritten[source.id].receipt
        return read_bundle(self.store.kept(f"{source.id}-receipt.bundle"))

    def source_table(self, source: Source) -> pa.Table:
        if source.id in self._unwritten:
            return self._unwritten[source.id].table
        return read_arrow(self.store.kept(f"{source.id}.arrow"))

    def frame(self, table: Table) -> pd.DataFrame:
        """The table after its steps. A step that cannot apply is passed over; `effects` says why."""
        return self._stage(table)[0]

    def effects(self, table: Table) -> tuple[Effect, ...]:
        return self._stage(table)[1]

    def whole_frame(self, table: Table) -> pd.DataFrame:
        """The frame, for work whose result must not rest on a step that was passed over."""
        for number, (step, effect) in enumerate(zip(table.steps, self.effects(table), strict=True), start=1):
            if effect.broken:
                raise Refusal(f"Step {number}, {step.caption()}, no longer applies. {effect.broken}")
        return self.frame(table)

    def learned_columns(self, table: Table) -> set[str]:
        """The columns that rest on a fit on all rows, and on which no supervised score may rest."""
        return set(self.effects(table)[-1].learned) if table.steps else set()

    def apply(self, step: TableStep, frame: pd.DataFrame) -> pd.DataFrame:
        return build(step.call(frame, self), frame, frames=self.frame)

    def attempt(
        self, step: TableStep, before: pd.DataFrame, learned: tuple[str, ...] = ()
    ) -> tuple[pd.DataFrame, Effect]:
        """Apply a step and say what it did, or leave the frame as it is and say why."""
        try:
            after = self.apply(step, before)
            remarks = tuple(step.remarks(before, after, self))
            learned = tuple(step.learned_after(set(learned), before, after, self))
        except (Refusal, MemoryError) as error:
            return before, Effect(before=before.shape, after=before.shape, broken=explain(error) or "", learned=learned)
        return after, Effect(before=before.shape, after=after.shape, remarks=remarks, learned=learned)

    def schema(self, table: Table) -> Schema:
        return self.remember(f"schema {table.key}", lambda: schema_of(self.frame(table)))

    def file(self, table: Table) -> Path:
        """The frame as an Arrow file, for the grid and for other workers."""
        if not table.steps:
            self.keep()
            return self.store.kept(f"{table.key}.arrow")
        path = self.store.cached(f"{table.key}.arrow")
        if not path.exists():
            self._store_stage(table, *self._stage(table))
        return path

    def _store_stage(self, table: Table, frame: pd.DataFrame, effects: tuple[Effect, ...]) -> None:
        if not (path := self.store.cached(f"{table.key}.arrow")).exists():
            write_arrow(to_arrow(frame).replace_schema_metadata({"effects": to_json(effects)}), path)
            self.store.trim()

    def state(self, table: Table) -> TableState:
        return TableState(self.schema(table), self.file(table), self.effects(table))

    def _stage(self, table: Table) -> Stage:
        """Go on from the last stage that is at hand, so that editing a step computes none before it."""
        pending = [table]
        while pending[-1].steps and not self._at_hand(pending[-1].key):
            pending.append(pending[-1].upto(-1))
        start = pending.pop()
        stage = self.remember(start.key, partial(self._read, start), "frames")
        for later in reversed(pending):
            stage = self.remember(later.key, partial(self._advance, later, *stage), "frames")
            if later.steps[-1].slow and later.steps[-1].enabled:
                self._store_stage(later, *stage)  # So that no other worker fits it again.
        return stage

    def _at_hand(self, key: str) -> bool:
        return key in self._memory["frames"] or self.store.cached(f"{key}.arrow").exists()

    def _read(self, table: Table) -> Stage:
        if not table.steps:
            return to_frame(self.source_table(table.source)), ()
        stored = read_arrow(self.store.cached(f"{table.key}.arrow"))
        return to_frame(stored), tuple(from_json(stored.schema.metadata[b"effects"]))

    def _advance(self, table: Table, before: pd.DataFrame, effects: tuple[Effect, ...]) -> Stage:
        step, learned = table.steps[-1], effects[-1].learned if effects else ()
        if step.enabled:
            after, effect = self.attempt(step, before, learned)
            return after, (*effects, effect)
        notice = tuple(filter(None, [step.misfit(table.source.id)]))
        return before, (*effects, Effect(before=before.shape, after=before.shape, remarks=notice, learned=learned))
