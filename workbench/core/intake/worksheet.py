"""Writing a table as an xlsx workbook of one sheet."""

import datetime
import math
import tempfile
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import pyarrow as pa

from workbench.core import progress
from workbench.core.errors import Refusal

SHEET_ROWS, SHEET_COLUMNS, SHEET_CELL = 1_048_575, 16_384, 32_767
FIRST_SHEET_DATE = datetime.datetime(1900, 3, 1)


def write_xlsx(first: pa.Table, rest: Iterator[pa.Table], path: Path) -> None:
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
