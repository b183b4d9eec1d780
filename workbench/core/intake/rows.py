"""The rows of each kind of file, as lists of text. Exported scripts carry these functions."""

import bz2
import csv
import datetime
import gzip
import io
import json
import lzma
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import zip_longest
from pathlib import Path
from typing import IO, Any

import pyarrow as pa

from workbench.core.intake.limits import MOST_CELL

DELIMITER_RUNS = {"spaces": r"[ \t]+", "gaps": r" *\t[ \t]*| {2,}", "tabs": r"\t+", "::": "::"}


def unpacked(file: IO[bytes], member: str = "") -> Any:
    """The file's own bytes, or those that it holds compressed."""
    start = file.read(10)
    file.seek(0)
    if member:
        return zipfile.ZipFile(file).open(member)
    if start.startswith(b"\x1f\x8b"):
        return gzip.open(file)
    if start.startswith(b"BZh") and start.endswith(b"1AY&SY"):
        return bz2.open(file)
    return lzma.open(file) if start.startswith(b"\xfd7zXZ") else file


@contextmanager
def text_file(path: str, encoding: str, member: str = "") -> Iterator[IO[str]]:
    with Path(path).open("rb") as file:
        yield io.TextIOWrapper(unpacked(file, member), "utf-8-sig" if encoding == "utf-8" else encoding, newline="")


def with_tabs(lines: Iterable[str], run: str) -> Iterator[str]:
    """The lines, with one tab for each run of delimiters that is not inside quotes."""
    bare, quoted = re.compile(run), re.compile(f'("[^"]*")|{run}')
    for line in map(str.strip, lines):
        yield (quoted.sub(lambda found: found[1] or "\t", line) if '"' in line else bare.sub("\t", line)) + "\n"


def split_lines(lines: Iterable[str], delimiter: str, quote: str = '"', strict: bool = False) -> Any:
    if delimiter in DELIMITER_RUNS:
        lines, delimiter = with_tabs(lines, DELIMITER_RUNS[delimiter]), "\t"
    csv.field_size_limit(MOST_CELL)
    styles: Any = {"none": {"quoting": csv.QUOTE_NONE}, "backslash": {"escapechar": "\\"}}
    quoting = styles.get(quote, {"quotechar": quote})
    mark = "\x1f" if delimiter == "none" else delimiter
    return csv.reader(lines, delimiter=mark, skipinitialspace=True, strict=strict, **quoting)


def text_rows(path: str, encoding: str, delimiter: str, quote: str = '"', member: str = "") -> Iterator[list[str]]:
    with text_file(path, encoding, member) as lines:
        yield from split_lines(lines, delimiter, quote)


def cell_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, float):
        return f"{value:.15g}" if float(f"{value:.15g}") == value else repr(value)
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return "" if value is None else str(value)


def sheet_rows(path: str, sheet: str) -> Iterator[list[str]]:
    from python_calamine import CalamineWorkbook

    with Path(path).open("rb") as file:
        book = CalamineWorkbook.from_filelike(file)
        rows = book.get_sheet_by_name(sheet, load_merged_cells=False).to_python(skip_empty_area=False)
    rows.reverse()
    while rows:
        yield [cell_text(value) for value in rows.pop()]


def flat_record(record: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    cells = {}
    for key, value in record.items():
        cells.update(flat_record(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value})
    return cells


def json_rows(path: str, encoding: str, keys: Sequence[str], member: str = "") -> Iterator[list[str]]:
    yield list(keys)
    with text_file(path, encoding, member) as lines:
        for line in lines:
            record = flat_record(json.loads(line)) if line.strip() else {}
            yield [cell_text(record.get(key)) for key in keys]


def columns_of_rows(rows: Sequence[Sequence[str]], width: int = 1) -> list[pa.Array]:
    """Empty cells, and those that a short row lacks, are null."""
    columns = [pa.array([cell or None for cell in cells], pa.string()) for cells in zip_longest(*rows)]
    return columns + [pa.nulls(len(rows), pa.string())] * (width - len(columns))
