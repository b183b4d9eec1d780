"""Blocks of delimited text become columns of cells. Arrow splits a regular block, and `csv` any other."""

import csv
import io
import re
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from workbench.core.errors import Refusal
from workbench.core.intake.limits import MOST_CELL, MOST_LINE, check_columns, size
from workbench.core.intake.rows import DELIMITER_RUNS, columns_of_rows, split_lines, with_tabs
from workbench.core.intake.source import Unreadable

BATCH_CELLS = 500_000


@dataclass(frozen=True)
class Cells:
    """Rows of a file as columns of text, each row with its number in the file."""

    columns: list[pa.ChunkedArray]
    numbers: np.ndarray

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, rows: slice | np.ndarray) -> "Cells":
        if isinstance(rows, slice):
            if rows.indices(len(self)) == (0, len(self), 1):
                return self
            return Cells([column[rows] for column in self.columns], self.numbers[rows])
        mask = pa.array(rows)
        return self if rows.all() else Cells([column.filter(mask) for column in self.columns], self.numbers[rows])

    def rows(self) -> list[list[str]]:
        return [[cell or "" for cell in row] for row in zip(*(c.to_pylist() for c in self.columns), strict=True)]

    def widened(self, width: int) -> "Cells":
        gaps = pa.chunked_array([pa.nulls(len(self), pa.string())]) if width > len(self.columns) else None
        return Cells(self.columns + [gaps] * (width - len(self.columns)), self.numbers)


def cells_of(columns: Iterable[pa.Array | pa.ChunkedArray], first: int) -> Cells:
    chunked = [pa.chunked_array([column]) if isinstance(column, pa.Array) else column for column in columns]
    return Cells(chunked, np.arange(first, first + len(chunked[0])))


def joined(parts: list[Cells]) -> Cells:
    width = max(len(part.columns) for part in parts)
    pieces = zip(*(part.widened(width).columns for part in parts), strict=True)
    return Cells(list(map(_chained, pieces)), np.concatenate([part.numbers for part in parts]))


def _chained(pieces: tuple[pa.ChunkedArray, ...]) -> pa.ChunkedArray:
    """A column of Parquet becomes text once it holds an ID that is too long for a number."""
    if any(piece.type != pieces[0].type for piece in pieces):
        pieces = tuple(piece.cast(pa.string()) for piece in pieces)
    return pa.chunked_array([chunk for piece in pieces for chunk in piece.chunks], pieces[0].type)


def batched(rows: Iterator[list[str]], width: int) -> Iterator[Cells]:
    first = 1
    while some := list(islice(rows, max(1, BATCH_CELLS // max(width, 1)))):
        yield cells_of(columns_of_rows(some), first)
        first += len(some)


def lines_of(text: str) -> list[str]:
    return io.StringIO(text, newline="").readlines()


class Splitter:
    def __init__(self, name: str, delimiter: str, quote: str, title_rows: int) -> None:
        self.name, self.quote, self.title_rows = name, quote, title_rows
        self.run = DELIMITER_RUNS.get(delimiter)
        self.delimiter = "\t" if self.run else "\x1f" if delimiter == "none" else delimiter
        self.row = 1  # Of the next batch.
        self._broken: list[tuple[int, int]] = []  # Rows with line breaks in their cells, and how many.
        self._mark = "'" if quote == "'" else '"'
        d, q = f"\\x{ord(self.delimiter):02x}", self._mark
        cell = rf"(?:{q}(?:[^{q}]|{q}{q})*{q}| *(?:[^ {q}{d}\r\n][^{d}\r\n]*)?)"
        self._well_quoted = rf"^(?:{cell}[{d}\r\n])*$"

    def line_of(self, row: int) -> int:
        return row + sum(breaks for broken, breaks in self._broken if broken < row)

    def batches(self, blocks: Iterable[bytes]) -> Iterator[Cells]:
        rest = b""
        for block in blocks:
            data = rest + block
            end = self._end_of_rows(data)
            if not end and len(data) > MOST_LINE:
                raise Refusal(f"A line of “{self.name}” is longer than the limit of {size(MOST_LINE)}.")
            unfinished = yield from self._split(data[:end], last=False)
            rest = unfinished + data[end:]
        yield from self._split(rest if rest.endswith((b"\n", b"\r")) or not rest else rest + b"\n", last=True)

    def _end_of_rows(self, data: bytes) -> int:
        """After the last line end that seems to be outside quotes. A wrong guess costs only speed."""
        last = end = data.rfind(b"\n") + 1 or data.rfind(b"\r", 0, -1) + 1
        quotes = data.count(b'"', 0, end) if b'"' in data else 0
        while quotes % 2 and end and last - end < 100_000:
            before = data.rfind(b"\n", 0, end - 1) + 1
            quotes, end = quotes - data.count(b'"', before, end), before
        return last if quotes % 2 or not end else end

    def _split(self, data: bytes, last: bool) -> Generator[Cells, None, bytes]:
        """Yield the whole rows, and return the start of one that is still inside quotes."""
        if self.run:
            data = "".join(with_tabs(lines_of(data.decode()), self.run)).encode()
        if data and self.row <= self.title_rows:  # Apart, so that what follows them is regular.
            titles, data = self._loosely(data, last, self.title_rows - self.row + 1)
            yield from self._numbered(titles)
        if data:
            columns = self._quickly(data)
            columns, data = (columns, b"") if columns else self._loosely(data, last)
            yield from self._numbered(columns)
        return data

    def _numbered(self, columns: list[pa.Array]) -> Iterator[Cells]:
        if len(columns[0]):
            cells = cells_of(columns, self.row)
            self.row += len(cells)
            yield cells

    def _quickly(self, data: bytes) -> list[pa.ChunkedArray] | None:
        quoted = self.quote != "none" and self._mark.encode() in data
        if self.quote == "backslash" and b"\\" in data:
            return None
        if quoted and not pc.match_substring_regex(pa.scalar(data, pa.large_binary()), self._well_quoted).as_py():
            return None
        lines = io.TextIOWrapper(io.BytesIO(data), "utf-8", newline="")
        try:
            width = len(next(filter(None, split_lines(lines, self.delimiter, self.quote)), [""]))
            check_columns(width, self.name)
            names = list(map(str, range(width)))
            table = pyarrow.csv.read_csv(
                pa.BufferReader(data),
                pyarrow.csv.ReadOptions(column_names=names, block_size=min(max(2**20, width * 8192), 2**23)),
                pyarrow.csv.ParseOptions(
                    delimiter=self.delimiter,
                    quote_char=quoted and self._mark,
                    newlines_in_values=quoted,
                    ignore_empty_lines=False,
                ),
                pyarrow.csv.ConvertOptions(
                    check_utf8=False,
                    column_types=dict.fromkeys(names, pa.string()),
                    null_values=[""],
                    strings_can_be_null=True,
                ),
            )
        except (pa.ArrowInvalid, csv.Error):
            return None
        if quoted and data.count(b"\n") > table.num_rows:
            breaks = np.sum([pc.count_substring(cells, "\n").fill_null(0).to_numpy() for cells in table.columns], 0)
            self._broken += [(self.row + place, int(breaks[place])) for place in np.flatnonzero(breaks).tolist()]
        return table.columns

    def _loosely(self, data: bytes, last: bool, most: int | None = None) -> tuple[list[pa.Array], bytes]:
        lines, used = lines_of(data.decode()), 0
        rows: list[list[str]] = []
        reader = split_lines([*lines, "\n"], self.delimiter, self.quote)  # Only an open quote takes in the last line.
        try:
            while used < len(lines) and len(rows) != most:
                row = next(reader)
                if reader.line_num > len(lines) and not last:
                    break
                if reader.line_num > used + 1:
                    self._check_quotes(lines[used : reader.line_num])
                    self._broken.append((self.row + len(rows), reader.line_num - used - 1))
                rows.append(row)
                used = reader.line_num
        except csv.Error as error:
            where = f"Line {self.line_of(self.row + len(rows)):,} of “{self.name}”"
            fault = "opens a quote that is not closed"
            if "limit" in str(error):
                fault = f"has a cell longer than the limit of {MOST_CELL:,} characters, or {fault}"
            raise Unreadable(
                f"{where} {fault}. Mend the line, or read quotes as ordinary characters (--quote none).",
                {"Read quotes as ordinary characters": {"quote": "none"}},
            ) from error
        check_columns(max(map(len, rows), default=0), self.name)
        return columns_of_rows(rows), "".join(lines[used:]).encode()

    def _check_quotes(self, lines: list[str]) -> None:
        """A stray quote takes in lines until the next quote, which then stands in the middle of a cell."""
        unpadded = (re.sub(r"""(["']) +""", r"\1", line) for line in lines)
        list(split_lines(unpadded, self.delimiter, self.quote, strict=True))
