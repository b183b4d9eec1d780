"""Reading a whole file: its layout, then its rows, then the type of each column."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core import progress
from workbench.core.intake.columns import Typed, convert, stored_text, type_column
from workbench.core.intake.conventions import Conventions
from workbench.core.intake.doubts import Doubts
from workbench.core.intake.gather import gather
from workbench.core.intake.header import unique
from workbench.core.intake.opening import Opened
from workbench.core.intake.receipt import MOST_LISTED, Changes, Receipt, changes_in
from workbench.core.intake.source import ImportOptions, Source, Unreadable
from workbench.core.intake.values import blanking, empty_rows, without_sentinel
from workbench.core.parallel import cores
from workbench.core.store import Bundle


@dataclass(frozen=True)
class Intake:
    source: Source
    table: pa.Table
    receipt: Bundle


def read(path: Path, options: ImportOptions) -> Intake:
    try:
        return read_opened(Opened(path, options))
    except Unreadable as error:
        raise error.with_buttons(path, options) from error
    finally:
        pa.default_memory_pool().release_unused()


def read_opened(opened: Opened, preview: bool = False) -> Intake:
    options, receipt, doubts = opened.options, Receipt(), Doubts(opened.options)
    gathered = gather(opened, receipt, preview)
    decided = opened.decided.but(
        encoding=opened.text.encoding or "utf-8" if opened.decided.format in ("text", "json") else "",
        header_row=opened.header.start + 1 if opened.header.rows else 0,
        first_row=opened.first_row,
        foot_rows=len(gathered.foot.reasons),
        skipped=gathered.skipped,
        blank_rows_until=gathered.blank_rows_until,
        sampling=gathered.sampling,
    )
    doubts.of_file(opened, decided)
    if gathered.foot.doubtful:
        doubts.of_total(gathered.cells[-1:].rows()[0], decided.foot_rows)
    positions = named_columns(opened, gathered.cells.columns)
    cells = {name: gathered.cells.columns[position] for name, position in positions.items()}
    gathered.cells.columns.clear()  # So that each column's text is freed as soon as it has its values.
    columns = _Typist(opened, cells, gathered.cells.numbers, receipt).type_all(doubts)
    doubts.of_columns(columns, decided.delimiter)
    readings = tuple(typed.reading.but(name=name, position=positions[name]) for name, typed in columns.items())
    ordinary = len(decided.delimiter) == 1 and opened.text.ordinary and not (decided.baskets or decided.sampling)
    ordinary = ordinary and len(opened.head[0]) >= len(readings)
    decided = decided.but(columns=readings, plain=ordinary and receipt.is_empty() and decided.first_row <= 2)
    source = Source(
        path=str(opened.path.resolve()),
        options=options,
        decisions=decided,
        summary=receipt.summary(decided),
        notes=tuple(doubts.notes),
    )
    return Intake(source, pa.table({name: typed.values for name, typed in columns.items()}), receipt.bundle())


def named_columns(opened: Opened, columns: list[pa.ChunkedArray]) -> dict[str, int]:
    """The position of each column by its name, without those that have neither a name nor a value."""
    names = opened.names + [""] * (len(columns) - len(opened.names))
    used = [place for place, column in enumerate(columns) if names[place] or _has_values(column)] or [0]
    if not any(names):
        used = list(range(used[0], used[-1] + 1))
    return dict(
        zip(unique([names[at] for at in used], "item" if opened.decided.baskets else "column"), used, strict=True)
    )


def _has_values(column: pa.ChunkedArray) -> bool:
    return column.type != pa.string() or not all(empty_rows([some], len(some)).all() for some in (column[:50], column))


class _Typist:
    def __init__(
        self, opened: Opened, cells: dict[str, pa.ChunkedArray], numbers: np.ndarray, receipt: Receipt
    ) -> None:
        self.opened, self.cells, self.numbers, self.receipt = opened, cells, numbers, receipt
        self.options, self.names = opened.options, list(cells)
        receipt.changes = dict.fromkeys(cells, Changes())  # In the order of the columns, whichever is typed first.

    def type_all(self, doubts: Doubts) -> dict[str, Typed]:
        columns: dict[str, Typed] = {}
        with ThreadPoolExecutor(cores() if len(self.numbers) > 20_000 else 1) as pool:
            for name, typed in zip(self.names, pool.map(self._type, self.names), strict=True):
                columns[name] = typed
                if len(columns) % (len(self.names) // 20 + 1) == 0:
                    progress.report(f"Reading {self.opened.path.name}", 1 + len(columns) / len(self.names) / 2, 1.5)
        conventions = Conventions.of(list(columns.values()), self.names, self.opened.decided, self.options)
        doubted = {}
        for name in list(self.cells):
            typed, cells = columns[name], self._given(name)
            chosen, certain = conventions.choose(typed, cells)
            if chosen != typed.fits[0]:
                reading = typed.reading.but(**{"order" if typed.reading.type == "date" else "decimal": chosen})
                typed = replace(convert(cells, reading), fits=typed.fits)
            if not certain:
                doubted[name] = typed, example(cells, typed)
            columns[name] = self._finish(name, typed)
        doubts.of_readings(doubted)
        return columns

    def _given(self, name: str) -> pa.ChunkedArray:
        cells = self.cells[name]
        return blanking(cells, self.options.missing) if self.options.missing and cells.type == pa.string() else cells

    def _type(self, name: str) -> Typed:
        wanted = self.options.types.get(name, "category" if self.opened.decided.baskets else None)
        if wanted:
            self.cells[name] = self.cells[name].cast(pa.string())
        cells = self._given(name)
        if self.opened.decided.typed and cells.type == pa.string() and not wanted:
            return self._finish(name, stored_text(cells))
        typed = type_column(cells, name, wanted)
        if self.opened.decided.format != "text" and typed.reading.type in ("text", "category") and typed.rewritten:
            typed = replace(convert(cells, typed.reading.but(shielded=False)), nearly=typed.nearly, strays=typed.strays)
        return typed if len(typed.fits) > 1 else self._finish(name, typed)

    def _finish(self, name: str, typed: Typed) -> Typed:
        if typed.reading.type == "number" and (sentinel := self.options.sentinels.get(name)) is not None:
            reading = typed.reading.but(sentinel=sentinel)
            typed = replace(typed, reading=reading, values=without_sentinel(typed.values, sentinel))
        most = max(100, MOST_LISTED // len(self.names))
        self.receipt.changes[name] = changes_in(name, self.cells.pop(name), typed, self.numbers, most)
        return replace(typed, rewritten=None)


def example(cells: pa.ChunkedArray, typed: Typed) -> str:
    """A cell that the two readings disagree on."""
    if typed.reading.type == "number":
        telling = pc.match_substring_regex(cells, r"\d[.,]\d")
    else:
        telling = pc.not_equal(pc.day(typed.values), pc.month(typed.values))
    read = typed.values.is_valid()
    return [*cells.filter(pc.and_(telling, read))[:1].to_pylist(), *cells.filter(read)[:1].to_pylist(), "1.000"][0]
