"""Writing xlsx. XlsxWriter makes the workbook, and Arrow spells its rows a column at a time, which is far quicker."""

import datetime
import io
import re
import tempfile
import zipfile
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import IO

import pyarrow as pa
import pyarrow.compute as pc

from workbench.core import progress
from workbench.core.errors import Refusal
from workbench.core.intake.values import rewriting

SHEET_ROWS, SHEET_COLUMNS, SHEET_CELL = 1_048_575, 16_384, 32_767
FIRST_DATE, LAST_DATE = datetime.datetime(1900, 3, 1), datetime.datetime(9999, 12, 31, 23, 59, 59)
DAY, SERIAL_OF_1970 = 86_400e6, 25_569  # Microseconds, and days.
STYLES = ({"bold": True}, {"num_format": "yyyy-mm-dd"}, {"num_format": "yyyy-mm-dd hh:mm:ss"})
BOLD, DATED, TIMED = "123"  # Their numbers in the workbook.
SHEET = "xl/worksheets/sheet1.xml"
UNWRITABLE = "[\\x00-\\x08\\x0b-\\x1f\ufffe\uffff]"
BATCH_CELLS = 200_000
DOING = "Writing the workbook"


def write_xlsx(first: pa.Table, rest: Iterator[pa.Table], path: Path) -> None:
    _check_size(first.num_rows, first.num_columns)
    with tempfile.TemporaryFile() as rows, _empty_workbook(first.schema) as empty:
        rows.write(_rows([_texts(pa.array([name]), 0, BOLD) for name in first.column_names], 0))
        done = 0
        for table in chain([first], rest):
            _check_size(total := done + table.num_rows, table.num_columns)
            step = max(1000, BATCH_CELLS // table.num_columns)
            for start in range(0, table.num_rows, step):
                part = table.slice(start, step)
                rows.write(_rows([_cells(column.combine_chunks(), done + 1) for column in part.columns], done + 1))
                done += part.num_rows
                progress.report(DOING, done, 2 * total if table is first else 0)
        _pack(empty, rows, path)


def _check_size(rows: int, columns: int) -> None:
    if rows > SHEET_ROWS or columns > SHEET_COLUMNS:
        raise Refusal(
            f"A worksheet holds at most {SHEET_ROWS:,} rows and {SHEET_COLUMNS:,} columns, and this table "
            "has more. Write it as .csv or .parquet."
        )


def _empty_workbook(schema: pa.Schema) -> zipfile.ZipFile:
    import xlsxwriter

    with xlsxwriter.Workbook(file := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        for place, field in enumerate(schema):
            width = 19 if pa.types.is_timestamp(field.type) else min(max(len(field.name.encode()) + 2, 11), 40)
            sheet.set_column(place, place, width)
        for place, style in enumerate(STYLES):  # A style is numbered, and kept, only once a cell has it.
            sheet.write_blank(0, place, None, book.add_format(style))
    return zipfile.ZipFile(file)


def _pack(empty: zipfile.ZipFile, rows: IO[bytes], path: Path) -> None:
    before, after = re.split(rb"(?<=<sheetData>).*(?=</sheetData>)", empty.read(SHEET))
    size = rows.tell()
    rows.seek(0)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        for name in empty.namelist():
            if name != SHEET:
                book.writestr(name, empty.read(name))
        with book.open(SHEET, "w", force_zip64=size > 2e9) as sheet:  # Not all programs read Zip64.
            sheet.write(re.sub(rb"<dimension [^>]*>", b"", before))
            while block := rows.read(4 * 2**20):
                sheet.write(block)
                progress.report(DOING, size + rows.tell(), 2 * size)
            sheet.write(after)


def _joined(*parts: pa.Array | str) -> pa.Array:
    return pc.binary_join_element_wise(*parts, "")


def _rows(columns: list[pa.Array], first: int) -> pa.Buffer:
    """`first` counts from the header, which is 0."""
    numbers = pa.array(range(first + 1, first + 1 + len(columns[0]))).cast(pa.string())
    rows = pc.binary_join_element_wise(
        '<row r="', numbers, '">', *columns, "</row>", "", null_handling="replace", null_replacement="<c/>"
    )
    return rows.buffers()[2][: pc.sum(pc.binary_length(rows)).as_py()]


def _cells(column: pa.Array, first: int) -> pa.Array:
    """Each cell is written as its own type, so text is never taken for a formula, a link or a number."""
    kind = column.type
    if pa.types.is_dictionary(kind):
        return _cells(column.dictionary_decode(), first)
    if pa.types.is_string(kind) or pa.types.is_large_string(kind):
        return _texts(column.cast(pa.string()), first)
    if pa.types.is_boolean(kind):
        return pc.if_else(column, '<c t="b"><v>1</v></c>', '<c t="b"><v>0</v></c>')
    if pa.types.is_timestamp(kind):
        column = column.cast(pa.timestamp("us"), safe=False)
        days = pc.divide(column.cast(pa.int64()).cast(pa.float64(), safe=False), DAY)
        style = pc.if_else(pc.equal(pc.floor(days), days), DATED, TIMED)
        cells = _joined('<c s="', style, '"><v>', pc.add(days, SERIAL_OF_1970).cast(pa.string()), "</v></c>")
        fits = pc.and_(pc.greater_equal(column, FIRST_DATE), pc.less_equal(column, LAST_DATE))
    elif pa.types.is_floating(kind):
        column = pc.if_else(pc.is_nan(column), None, column)
        cells, fits = _joined("<c><v>", column.cast(pa.string()), "</v></c>"), pc.is_finite(column)
    elif pa.types.is_integer(kind):
        fits = pc.less(pc.abs(column.cast(pa.float64(), safe=False)), 1e15)
        cells = _joined("<c><v>", column.cast(pa.string()), "</v></c>")
    else:
        return _texts(pa.array([None if one is None else str(one) for one in column.to_pylist()], pa.string()), first)
    if pc.all(fits, min_count=0).as_py():
        return cells
    spelt = pc.replace_substring_regex(column.cast(pa.string()), r"\.000000$", "")
    return pc.if_else(fits, cells, _texts(spelt, first))


def _texts(texts: pa.Array, first: int, style: str = "") -> pa.Array:
    lengths = pc.utf8_length(texts)
    if (longest := pc.max(lengths).as_py() or 0) > SHEET_CELL:
        raise Refusal(
            f"Row {first + pc.index(lengths, longest).as_py():,} has a cell of {longest:,} characters, "
            f"and a worksheet holds {SHEET_CELL:,}. Write the table as .csv or .parquet."
        )
    texts = rewriting(texts, f"{UNWRITABLE}|_x[0-9a-fA-F]{{4}}", _coded)
    for sign, entity in (("&", "&amp;"), ("<", "&lt;"), (">", "&gt;")):
        texts = pc.replace_substring(texts, sign, entity)
    styled = f' s="{style}"' if style else ""
    return _joined(f'<c{styled} t="inlineStr"><is><t xml:space="preserve">', texts, "</t></is></c>")


def _coded(text: str) -> str:
    """What XML cannot hold is written as _x0001_, and so is the underscore of text that looks like such a code."""
    return re.sub(f"{UNWRITABLE}|_(?=x[0-9a-fA-F]{{4}})", lambda found: f"_x{ord(found[0]):04X}_", text)
