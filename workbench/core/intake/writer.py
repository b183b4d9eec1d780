"""Writing a table, batch by batch."""

import codecs
import datetime
import math
import re
import tempfile
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from workbench.core import progress
from workbench.core.errors import Refusal
from workbench.core.files import replacing
from workbench.core.frames import ROW
from workbench.core.intake.values import FORMULA_START, each_distinct

SHEET_ROWS, SHEET_COLUMNS, SHEET_CELL = 1_048_575, 16_384, 32_767
FIRST_SHEET_DATE = datetime.datetime(1900, 3, 1)


def write(batches: Iterable[pa.Table], path: Path) -> None:
    """Write batches that share their columns, in the format that the file's ending names."""
    check_ending(path)
    tables = (table.drop_columns(ROW) if ROW in table.column_names else table for table in batches)
    with replacing(path) as draft:
        first = next(tables, None)
        if first is None or not first.num_columns:
            raise Refusal("There is nothing to write: the table has no columns.")
        WRITERS[path.suffix.lower()](first, tables, draft)


def check_ending(path: Path) -> None:
    if path.suffix.lower() not in WRITERS:
        raise Refusal(f"“{path.name}” has an ending that cannot be written. Use .csv, .xlsx or .parquet.")


def _write_csv(first: pa.Table, rest: Iterator[pa.Table], path: Path) -> None:
    with path.open("wb") as file:
        file.write(codecs.BOM_UTF8)  # Without it, Excel takes Korean for a legacy encoding.
        for table in chain([first], rest):
            names = [f"'{name}" if re.match(FORMULA_START, name) else name for name in table.column_names]
            options = pyarrow.csv.WriteOptions(include_header=table is first, batch_size=8192)
            pyarrow.csv.write_csv(pa.table(list(map(_for_csv, table.columns)), names), file, options)


def _is_text(kind: pa.DataType) -> bool:
    return pa.types.is_string(kind) or pa.types.is_large_string(kind)


def _for_csv(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if pa.types.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    if _is_text(column.type):
        distinct, places = each_distinct(column)
        formulas = pc.match_substring_regex(distinct, f"^{FORMULA_START}")
        if pc.any(formulas).as_py():
            return pc.if_else(formulas, pc.utf8_replace_slice(distinct, 0, 0, "'"), distinct).take(places)
    elif pa.types.is_floating(column.type):
        return pc.if_else(pc.is_nan(column), None, column)
    elif pa.types.is_timestamp(column.type):
        for coarser in (pa.date32(), pa.timestamp("s")):
            if (shorter := column.cast(coarser, safe=False)).cast(column.type).equals(column):
                return shorter
    return column


def _write_parquet(first: pa.Table, rest: Iterator[pa.Table], path: Path) -> None:
    """A later batch may need a wider type, as when whole numbers meet a fraction. What is written is then recast."""
    import pyarrow.parquet as pq

    def start(schema: pa.Schema) -> Any:
        return pq.ParquetWriter(
            str(path), schema, use_dictionary=[f.name for f in schema if pa.types.is_dictionary(f.type)]
        )

    schema = _roomy(first.schema)
    writer = start(schema)
    try:
        for table in chain([first], rest):
            wider = pa.unify_schemas([schema, _roomy(table.schema)], promote_options="permissive")
            if wider != schema:
                writer.close()
                with (
                    tempfile.TemporaryDirectory(dir=path.parent, prefix=".") as folder,
                    path.replace(Path(folder, "so far")).open("rb") as earlier,
                ):
                    writer = start(schema := wider)
                    for batch in pq.ParquetFile(earlier).iter_batches():
                        writer.write_batch(batch.cast(schema, safe=False))
            writer.write_table(table.cast(schema, safe=False))
    finally:
        writer.close()


def _roomy(schema: pa.Schema) -> pa.Schema:
    """Each batch has its own categories, and a later one may have more."""
    levels = pa.dictionary(pa.int32(), pa.string())
    return pa.schema((f.name, levels if pa.types.is_dictionary(f.type) else f.type) for f in schema)


def _write_xlsx(first: pa.Table, rest: Iterator[pa.Table], path: Path) -> None:
    import xlsxwriter

    options = {"constant_memory": True, "use_zip64": True}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, path.open("wb") as file:
        book = xlsxwriter.Workbook(file, {**options, "tmpdir": folder})
        sheet, row = _Sheet(book), 0
        try:
            for table in chain([first], rest):
                if row + table.num_rows > SHEET_ROWS or table.num_columns > SHEET_COLUMNS:
                    raise Refusal(
                        f"A worksheet holds at most {SHEET_ROWS:,} rows and {SHEET_COLUMNS:,} columns, and this table "
                        "has more. Write it as .csv or .parquet."
                    )
                if table is first:
                    sheet.head(table)
                for batch in table.to_batches(max(1, 100_000 // table.num_columns)):
                    for values in zip(*map(_for_sheet, batch.columns), strict=True):
                        sheet.put(row := row + 1, values)
                    progress.report("Writing the workbook", row, first.num_rows if table is first else 0)
        except BaseException:
            sheet.abandon()
            raise
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from error


def _for_sheet(column: pa.Array) -> list[Any]:
    return (column.cast(pa.timestamp("us"), safe=False) if pa.types.is_timestamp(column.type) else column).to_pylist()


class _Sheet:
    """Each cell is written as its own type, so text is never taken for a formula, a link or a number."""

    def __init__(self, book: Any) -> None:
        self.sheet, self.bold = book.add_worksheet(), book.add_format({"bold": True})
        self.day, self.moment = (book.add_format({"num_format": f"yyyy-mm-dd{time}"}) for time in ("", " hh:mm:ss"))

    def head(self, table: pa.Table) -> None:
        self.sheet.freeze_panes(1, 0)
        for place, field in enumerate(table.schema):
            width = 19 if pa.types.is_timestamp(field.type) else min(max(len(field.name.encode()) + 2, 11), 40)
            self.sheet.set_column(place, place, width)
            self._text(0, place, field.name, self.bold)

    def put(self, row: int, values: tuple[Any, ...]) -> None:
        for place, value in enumerate(values):
            if value is None or value != value:
                continue
            if isinstance(value, bool):
                self.sheet.write_boolean(row, place, value)
            elif (isinstance(value, float) and math.isfinite(value)) or (isinstance(value, int) and abs(value) < 1e15):
                self.sheet.write_number(row, place, value)
            elif isinstance(value, datetime.datetime) and value >= FIRST_SHEET_DATE:
                self.sheet.write_datetime(
                    row, place, value, self.day if value.time() == datetime.time() else self.moment
                )
            else:
                self._text(row, place, str(value))

    def _text(self, row: int, place: int, text: str, style: Any = None) -> None:
        if len(text) > SHEET_CELL:
            raise Refusal(
                f"Row {row:,} has a cell of {len(text):,} characters, and a worksheet holds {SHEET_CELL:,}. "
                "Write the table as .csv or .parquet."
            )
        if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would pass this through as its own markup.
            self.sheet.write_rich_string(row, place, text[0], text[1], text[2:])
        else:
            self.sheet.write_string(row, place, text, style)

    def abandon(self) -> None:
        self.sheet.row_data_fh.close()


WRITERS = {".csv": _write_csv, ".xlsx": _write_xlsx, ".parquet": _write_parquet}
