"""Any file as a header over a stream of cells."""

import json
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

import numpy as np

from workbench.core.errors import Refusal
from workbench.core.intake import dialect
from workbench.core.intake.cells import Cells, Splitter, batched, cells_of, lines_of
from workbench.core.intake.formats import identify
from workbench.core.intake.header import Header, Row, find_header, names_in
from workbench.core.intake.limits import check_columns
from workbench.core.intake.looks import extent, filled
from workbench.core.intake.pixels import pixel_tables
from workbench.core.intake.rows import flat_record, json_rows, sheet_rows, text_file
from workbench.core.intake.source import Decisions, ImportOptions, Unreadable
from workbench.core.intake.text import Text
from workbench.core.intake.values import empty_rows
from workbench.core.words import shorten

HEAD_ROWS = 1000
HEAD_BYTES = 300_000


def loosely(name: str) -> str:
    return "".join(unicodedata.normalize("NFKC", name).casefold().replace("_", " ").split())


class Opened:
    """The layout is found from the first rows. `known` are the names that the file is expected to have."""

    def __init__(self, path: Path, options: ImportOptions, known: Collection[str] = ()) -> None:
        self.path, self.options = path, options
        self.decided = Decisions(format="picture") if options.layout == "pixels" else identify(path, options.sheet)
        self.text = Text(path, self.decided.sheet, options.encoding)
        self.head: list[Row] = []
        self.lines: list[str] = []  # The first, as the file has them.
        self.header = Header(0, 1)
        self.names: list[str] = []  # Empty for a column that the header does not name.
        self.width: int | None = None  # That no row may pass.
        self.long_rows: list[Cells] = []  # Those that were skipped.
        self._known = {loosely(name) for name in known}
        self._splitter: Splitter | None = None
        self._rows = 0  # In the whole file, where that is known.
        self._read = 0
        starts = {"parquet": self._parquet, "picture": self._picture, "workbook": self._workbook, "text": self._text}
        self._batches: Callable[[], Iterator[Cells]] = starts[self.decided.format]()

    @property
    def done(self) -> float:
        """The share of the file that has been read."""
        return max(self._read, 1) / self._rows if self._rows else self.text.done

    @property
    def first_row(self) -> int:
        return self.header.start + self.header.rows + 1

    def batches(self) -> Iterator[Cells]:
        """The rows below the header."""
        for cells in self._batches():
            self._read += len(cells)
            if len(cells := cells[max(0, self.first_row - int(cells.numbers[0])) :]):
                yield self._fitted(cells).widened(len(self.names))

    def _empty(self) -> Refusal:
        return Refusal(f"“{self.path.name}” is empty. Choose a file that holds a table.")

    def _parquet(self) -> Callable[[], Iterator[Cells]]:
        from workbench.core.intake.parquet import parquet_batches, parquet_shape

        self.names, self._rows = parquet_shape(self.path)
        self.header = Header(0, 0)

        def batches() -> Iterator[Cells]:
            for table in parquet_batches(self.path):
                yield cells_of(table.columns, self._read + 1)

        return batches

    def _picture(self) -> Callable[[], Iterator[Cells]]:
        (table,) = pixel_tables(str(self.path))
        self.names, self._rows, self.header = table.column_names, table.num_rows, Header(0, 0)
        return lambda: iter([cells_of(table.columns, 1)])

    def _workbook(self) -> Callable[[], Iterator[Cells]]:
        from python_calamine import CalamineError

        for sheet in [self.decided.sheet] if self.decided.sheet else self._tables_first():
            try:
                rows = sheet_rows(str(self.path), sheet)
                self.head = list(islice(rows, HEAD_ROWS + (self.options.header_row or 0)))
            except CalamineError as error:
                raise Refusal(f"The sheet “{sheet}” of “{self.path.name}” is damaged ({error}).") from error
            self.decided, self.text.done = self.decided.but(sheet=sheet), 1
            if sum(1 for row in self.head if filled(row) > 1) > 1:
                break
        self._lay_out()
        self.lines = ["\t".join(row) + "\n" for row in self.head]
        return lambda: batched(chain(self.head, rows), len(self.head[0]))

    def _tables_first(self) -> Iterator[str]:
        """Past a cover sheet to the first table, or else to the first sheet that holds anything."""
        yield from self.decided.sheets
        yield from islice((s for s in self.decided.sheets if any(map(filled, sheet_rows(str(self.path), s)))), 1)

    def _text(self) -> Callable[[], Iterator[Cells]]:
        blocks = self.text.blocks()
        first = next(blocks, b"")
        self.lines = lines = _first_lines(first, self.options.header_row or 0, whole=self.text.done == 1)
        start = "".join(lines[:50]).lstrip()
        if not start:
            raise self._empty()
        if start[:20].lower().startswith(("<!doctype", "<html", "<?xml", "<table")):
            raise Refusal(f"“{self.path.name}” is a web page or XML. Open it in a spreadsheet, and save it as CSV.")
        if not self.options.delimiter and start.startswith(("{", "[")) and (keys := self._keys(start, blocks)):
            encoding = self.text.encoding or "utf-8"
            self.decided, self.names = (
                self.decided.but(format="json", json_keys=keys),
                names_in([list(keys)], len(keys)),
            )
            return lambda: batched(json_rows(str(self.path), encoding, keys, self.decided.sheet), len(keys))
        quote = self.options.quote or dialect.find_quote(lines)
        delimiter = self.options.delimiter or dialect.find_delimiter(lines, quote)
        self.decided = self.decided.but(delimiter=delimiter, quote=quote)
        self.head = dialect.rows_of(lines, delimiter, quote) or [[line] for line in lines]
        if delimiter == "," and not self.options.header_row:
            self.head = dialect.with_whole_titles(self.head, lines)
        self._lay_out()
        self._splitter = splitter = Splitter(self.path.name, delimiter, quote, self.first_row - 1)
        return lambda: splitter.batches(chain([first], blocks))

    def _keys(self, start: str, blocks: Iterator[bytes]) -> tuple[str, ...]:
        """Every key of a file of JSON Lines, or none if it is not one."""
        first = None
        with suppress(ValueError, RecursionError):
            first = json.loads(start.partition("\n")[0])
        if not isinstance(first, dict):
            if self.path.suffix.lower() in (".json", ".jsonl") or start[1:].lstrip().startswith(("{", '"')):
                raise Refusal(f"“{self.path.name}” is not JSON Lines. Save it with one object a line, or as CSV.")
            return ()
        for _ in blocks:  # Settles the encoding.
            pass
        keys: dict[str, None] = {}
        with text_file(str(self.path), self.text.encoding or "utf-8", self.decided.sheet) as lines:
            for self._rows, line in enumerate(lines, start=1):
                try:
                    keys |= dict.fromkeys(flat_record(json.loads(line)) if line.strip() else ())
                except (ValueError, AttributeError, RecursionError) as error:
                    where = f"Line {self._rows:,} of “{self.path.name}”"
                    raise Refusal(f"{where} is not a JSON object. Mend it, or remove it.") from error
                check_columns(len(keys), self.path.name)
        return tuple(keys)

    def _lay_out(self) -> None:
        head, options = self.head, self.options
        if not any(map(filled, head)):
            raise self._empty()
        check_columns(max(map(len, head)), self.path.name)
        if (options.header_row or 0) > len(head):
            raise Unreadable(f"“{self.path.name}” has no row {options.header_row}. Choose another header row.", {})
        expected = self._expected()
        undecided = not options.layout and not options.header_row and expected is None
        if options.layout == "baskets" or (undecided and dialect.are_baskets(head)):
            self.decided, self.header = self.decided.but(baskets=True), Header(options.header_row or 0, 0)
            return
        self.header = header = self._header(expected)
        above = head[header.start : header.start + header.rows]
        below = [row for row in head[header.start + header.rows :] if filled(row)]
        usual = Counter(map(len, below)).most_common(1)[0][0] if below else 0
        self.names = names_in(above, max(map(len, above), default=0))
        if len(below) > 1 and all(extent(row) == len(self.names) + 1 for row in below) and all(self.names or [""]):
            self.names.insert(0, "")  # R names no column for its row names.
        if above or (len(below) > 10 and sum(len(row) == usual for row in below) > 0.9 * len(below)):
            self.width = len(self.names) if above else usual

    def _expected(self) -> int | None:
        """The row that holds most of the known names."""
        if not self._known:
            return None
        hits = [len(self._known.intersection(map(loosely, row))) for row in self.head[:50]]
        return hits.index(max(hits)) if max(hits) > len(self._known) / 2 else None

    def _header(self, expected: int | None) -> Header:
        row, depth = self.options.header_row, self.options.header_rows
        found = find_header(self.head, row - 1 if row else None)
        if row == 0:
            return Header(found.start, 0)
        if expected is not None and not row and not depth:
            names = names_in(self.head[found.start : found.start + found.rows], len(self.head[expected]))
            whole = {loosely(name) for name in names} >= self._known
            return Header(found.start, found.rows) if whole else find_header(self.head, expected)
        return Header(found.start, depth) if depth else found

    def _fitted(self, cells: Cells) -> Cells:
        if self.width is None or len(cells.columns) <= self.width or self.options.long_rows == "keep":
            return cells
        fits = empty_rows(cells.columns[self.width :], len(cells))
        if not fits.all():
            long = cells[np.logical_not(fits)]
            if self.options.long_rows == "refuse":
                raise self._too_long(long)
            self.long_rows.append(long)
        return Cells(cells.columns[: self.width], cells.numbers)[fits]

    def _too_long(self, long: Cells) -> Unreadable:
        (row,), number = long[:1].rows(), int(long.numbers[0])
        line = self._splitter.line_of(number) if self._splitter else number
        mark = self.decided.delimiter
        remedies: dict[str, dict[str, str]] = {"Skip such rows": {"long_rows": "skip"}}
        remedies["Add columns for them"] = {"long_rows": "keep"}
        if mark == "\t" and filled(row) == self.width:
            remedies["Treat runs of tabs as one"] = {"delimiter": "tabs"}
        if any(cell.startswith("'") for cell in row):
            remedies["Read single quotes as quotes"] = {"quote": "'"}
        shown = shorten((mark if len(mark) == 1 else " ").join(row[: extent(row)]), 60)
        return Unreadable(
            f"Line {line:,} of “{self.path.name}” has {extent(row):,} cells where the table has {self.width:,}: "
            f"“{shown}”. A cell may hold the delimiter with no quotes around it. "
            "Mend the line, skip such rows (--long-rows skip) or add columns for them (--long-rows keep).",
            remedies,
        )


def _first_lines(block: bytes, title_rows: int, whole: bool) -> list[str]:
    end = HEAD_BYTES
    while end < len(block) and block.count(b"\n", 0, end) < 30 + title_rows:
        end *= 2
    lines = lines_of(block[:end].decode(errors="ignore"))  # The cut may fall inside a letter of the last line.
    if len(lines) > 1 and (end < len(block) or not whole):
        lines.pop()
    return lines[: HEAD_ROWS + title_rows]
