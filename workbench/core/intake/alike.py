"""Reading another file as an earlier one was read, in batches: the rows to predict."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from workbench.core import progress
from workbench.core.errors import Refusal
from workbench.core.frames import to_frame
from workbench.core.intake.cells import Cells, joined
from workbench.core.intake.columns import Typed, convert, present, type_column
from workbench.core.intake.conventions import Conventions
from workbench.core.intake.foot import LAST_ROWS, TOTAL, find_foot
from workbench.core.intake.gather import keeps_blank_rows, may_have_foot, repeats_header
from workbench.core.intake.looks import CURRENCIES
from workbench.core.intake.opening import Opened, loosely
from workbench.core.intake.reader import example, named_columns
from workbench.core.intake.source import DECIMALS, ORDERS, ImportOptions, Reading, Source
from workbench.core.intake.values import blanking, empty_rows, without_sentinel
from workbench.core.lazy import pd
from workbench.core.words import shorten

BATCH_CELLS = 2_000_000


def read_like(path: Path, source: Source, options: ImportOptions) -> Iterator[pd.DataFrame]:
    """Frames whose index counts the rows from 0. A column that `source` lacks is passed on as the file has it."""
    opened = _open(path, source, options)
    batches = _rows(opened, source)
    first = next(batches, None)
    if first is None:
        raise Refusal(f"“{path.name}” has a header but no rows. Choose a file that holds data.")
    like, seen = _Like(opened, source, first), 0
    for cells in chain([first], batches):
        frame = to_frame(like.table(cells))
        frame.index = pd.RangeIndex(seen, seen := seen + len(cells))
        progress.report(f"Reading {path.name}", opened.done, 1)
        yield frame


def _open(path: Path, source: Source, options: ImportOptions) -> Opened:
    decided = source.decisions
    options = options.but(layout=options.layout or ("baskets" if decided.baskets else source.options.layout or "table"))
    opened = Opened(path, options, known=decided.types)
    unnamed = not decided.header_row and not decided.typed
    if unnamed and options.header_row is None and opened.header.doubtful:
        return Opened(path, options.but(header_row=0))
    return opened


def _rows(opened: Opened, source: Source) -> Iterator[Cells]:
    """Batches of one size, without what is not a row of the table. The last rows are held until the end is known."""
    held: list[Cells] = []
    for cells in opened.batches():
        unwanted = repeats_header(opened, cells)
        held.append(
            cells[~(unwanted if keeps_blank_rows(opened) else unwanted | empty_rows(cells.columns, len(cells)))]
        )
        spare = LAST_ROWS * 2 + (opened.options.footer_rows or 0)
        if sum(map(len, held)) > BATCH_CELLS // len(cells.columns) + spare:
            cells = joined(held)
            yield cells[:-spare]
            held = [cells[-spare:]]
    if sum(map(len, held)):
        cells = joined(held)
        if end := len(cells) - _foot_rows(opened, source, cells):
            yield cells[: max(end, 0)]


def _foot_rows(opened: Opened, source: Source, cells: Cells) -> int:
    """Only a row that says that it is a total or a note is left out: a few rows may add up by chance."""
    if opened.options.footer_rows is not None or not may_have_foot(opened):
        return opened.options.footer_rows or 0
    if keeps_blank_rows(opened):
        return 0 if opened.options.keep_blank_rows else int(empty_rows(cells.columns, len(cells))[::-1].argmin())
    rows = len(find_foot(cells, sums=False).reasons)
    first = cells[len(cells) - rows :].rows()[0] if rows else []
    # Where the training file had no foot, "Total" might be a name, unless it stands for a number or a date.
    typed = bool(first) and source.decisions.columns[0].type in ("number", "date") and TOTAL.fullmatch(first[0])
    return rows if source.decisions.foot_rows or typed or "".join(first) == "```" else 0


def _evident(typed: Typed, conventions: Conventions, trained: str, usual: set[str]) -> str:
    """A column's decimal mark or date order, by the strongest evidence that leaves only one."""
    if typed.reading.order == "serial":
        return "serial"
    options, number = conventions.options, typed.reading.type == "number"
    fits = set(typed.fits or (DECIMALS if number else ORDERS))
    evidence = (
        {options.decimal, options.date_order},
        set() if conventions.delimiter else {"."},  # A workbook and JSON hold numbers as numbers.
        set() if typed.strays else fits,
        conventions.proven,
        {trained},
        usual,
    )
    return next((min(left) for some in evidence if len(left := fits.intersection(some)) == 1), "")


class _Like:
    def __init__(self, opened: Opened, source: Source, first: Cells) -> None:
        self.opened, self.missing = opened, (*source.options.missing, *opened.options.missing)
        self.positions: dict[str, int] = {}
        self.readings: dict[str, Reading] = {}
        found, columns = named_columns(opened, first.columns), source.decisions.columns
        if not any(opened.names) and not source.decisions.header_row:
            found = {column.name: column.position for column in columns if column.position < len(first.columns)} | {
                name: at for name, at in found.items() if at > columns[-1].position
            }
        known = {loosely(column.name): column for column in columns if column.name not in found}
        exact = {column.name: column for column in columns}
        for name, position in found.items():
            if reading := exact.get(name) or known.pop(loosely(name), None):
                name = reading.name
                self.readings[name] = reading
            self.positions[name] = position
        self._adapt(first)

    def _cells(self, cells: Cells, name: str) -> pa.ChunkedArray:
        column = cells.widened(self.positions[name] + 1).columns[self.positions[name]]
        return blanking(column, self.missing) if self.missing and column.type == pa.string() else column

    def _adapt(self, first: Cells) -> None:
        """The old conventions hold, unless this file proves others or the analyst gives them."""
        texts = {
            name: cells
            for name, reading in self.readings.items()
            if reading.type in ("number", "date") and (cells := self._cells(first, name)).type == pa.string()
        }
        own = {name: type_column(cells, name, self.readings[name].type) for name, cells in texts.items()}
        whole = [typed for typed in own.values() if not typed.strays]
        conventions = Conventions.of(whole, list(self.positions), self.opened.decided, self.opened.options)
        usual = {mark for reading in self.readings.values() for mark in (reading.decimal, reading.order)}
        for name, typed in own.items():
            reading, field = self.readings[name], "decimal" if typed.reading.type == "number" else "order"
            chosen = _evident(typed, conventions, getattr(reading, field), usual)
            if not chosen and len(typed.fits) > 1:
                chosen, certain = conventions.choose(typed, texts[name])
                if not certain:
                    raise Refusal(
                        f"The {reading.type}s of “{name}” in “{self.opened.path.name}”, such as "
                        f"“{example(texts[name], typed)}”, can be read in more than one way. "
                        f"Say which ({'--decimal' if field == 'decimal' else '--date-order'})."
                    )
            unit = reading.unit or (typed.reading.unit if typed.reading.unit in CURRENCIES else "")
            self.readings[name] = reading.but(unit=unit, verbatim=False, **{field: chosen})

    def table(self, cells: Cells) -> pa.Table:
        return pa.table({name: self._values(cells, name) for name in self.positions})

    def _values(self, cells: Cells, name: str) -> pa.ChunkedArray:
        if not (reading := self.readings.get(name)):
            return cells.widened(self.positions[name] + 1).columns[self.positions[name]]
        column = self._cells(cells, name)
        if column.type != pa.string():
            if type_column(column, name).reading.type == reading.type:
                return without_sentinel(column, reading.sentinel)
            column = column.cast(pa.string())
            reading = reading.but(decimal="", verbatim=False)
        if reading.type in ("text", "category"):
            return convert(column, reading.but(shielded=self.opened.decided.format == "text")).values
        if reading.type == "number" and not reading.unit:
            typed = type_column(column, name, "number")  # Its short way, for plain numbers.
            if not typed.strays and not typed.reading.unit and typed.fits in ((), (reading.decimal or ".",)):
                return without_sentinel(typed.values, reading.sentinel)
        values = convert(column, reading.but(sentinel=None)).values
        if values.null_count > column.null_count and not self.opened.options.blank_unreadable:
            self._check(pc.if_else(values.is_null(), column, None), reading, cells)
        return without_sentinel(values, reading.sentinel)

    def _check(self, blanked: pa.ChunkedArray, reading: Reading, cells: Cells) -> None:
        place = pc.index(present(blanked).is_valid(), True).as_py()
        if place >= 0:
            wanted = {"number": "a number", "date": "a date", "boolean": "true or false"}[reading.type]
            raise Refusal(
                f"Row {cells.numbers[place]:,} of “{self.opened.path.name}” has “{shorten(blanked[place], 40)}” in "
                f"“{reading.name}”, which cannot be read as {wanted} like the rest of that column. Mend the cell, or "
                "treat such cells as missing (--blank-unreadable)."
            )
