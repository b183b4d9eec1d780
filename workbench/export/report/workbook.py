"""The report as a workbook: its words on the first sheet, and each of its tables on a sheet of its own."""

from __future__ import annotations

import datetime
import io
import math
import re
from pathlib import Path
from typing import Any

from workbench.export.report.document import Bullets, Cell, Document, Grid, Headline, Medium, Paragraph
from workbench.export.report.pages import ACCENT, FAINT, TINT

FIRST_ROW = 3  # Under the title and the header.
MEDIUM = Medium(None, most_rows=2**20 - FIRST_ROW, most_columns=2**14)
STYLES: dict[str, dict[str, Any]] = {
    "title": {"bold": True, "font_size": 16},
    "heading": {"bold": True, "font_size": 12, "font_color": ACCENT},
    "plain": {"text_wrap": True, "valign": "top"},
    "faint": {"font_color": FAINT},
    "link": {"font_color": ACCENT, "underline": 1},
    "header": {"bold": True, "bg_color": TINT, "bottom": 1},
    "day": {"num_format": "yyyy-mm-dd"},
    "time": {"num_format": "yyyy-mm-dd hh:mm:ss"},
}


def write(document: Document, path: Path) -> None:
    import xlsxwriter

    buffer = io.BytesIO()  # The library would report a full disk as an error of its own.
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        styles = {name: book.add_format(style) for name, style in STYLES.items()}
        front = book.add_worksheet("Report")
        front.hide_gridlines(2)
        front.set_column(0, 0, 120)
        lines = [(document.title, "title", ""), (document.subtitle, "faint", "")]
        for section in document.sections:
            lines += [("", "plain", ""), (section.heading, "heading", "")]
            for block in section.blocks:
                if isinstance(block, Paragraph):
                    lines.append((block.text, "plain", ""))
                elif isinstance(block, Bullets):
                    lines += [(f"• {item}", "plain", "") for item in block.items]
                elif isinstance(block, Headline):
                    lines += [(f"{label}: {figure}", "plain", "") for label, figure in block.figures.items()]
                elif isinstance(block, Grid):
                    title = block.title if block.title == section.heading else f"{section.heading}: {block.title}"
                    name = _sheet_name(block.title, [sheet.name for sheet in book.worksheets()])
                    _fill(book.add_worksheet(name), title, block, styles)
                    lines.append((f"Table: {block.title}", "link", name))
        for row, (text, style, sheet) in enumerate(lines):
            if sheet:
                front.write_url(row, 0, f"internal:'{sheet}'!A1")
            _write_text(front, row, 0, text, styles[style])
    path.write_bytes(buffer.getvalue())


def _sheet_name(title: str, taken: list[str]) -> str:
    """Excel allows 31 characters, not all signs, and no two names that differ only in case."""
    stem = " ".join(re.sub(r"[\[\]:*?/\\'\x00-\x1f]", " ", title).split())[:26].strip() or "Table"
    used = {name.lower() for name in (*taken, "History")}
    names = (f"{stem} {number}" if number > 1 else stem for number in range(1, len(used) + 2))
    return next(name for name in names if name.lower() not in used)


def _fill(sheet: Any, title: str, grid: Grid, styles: dict[str, Any]) -> None:
    _write_text(sheet, 0, 0, title, styles["heading"])
    _write_text(sheet, 1, 0, grid.cut, styles["faint"])
    sheet.freeze_panes(FIRST_ROW, 0)
    for column, (name, cells) in enumerate(zip(grid.header, grid.columns(), strict=True)):
        _write_text(sheet, FIRST_ROW - 1, column, name, styles["header"])
        texts = [name, *(str(cell) for cell in cells[:200] if not isinstance(cell, float))]
        widest = max(sum(1 if letter.isascii() else 2 for letter in text) for text in texts)
        sheet.set_column(column, column, min(max(widest + 2, 12), 80))
        for row, cell in enumerate(cells, start=FIRST_ROW):
            _write_cell(sheet, row, column, cell, styles)


def _write_cell(sheet: Any, row: int, column: int, cell: Cell, styles: dict[str, Any]) -> None:
    """What Excel cannot hold as it is, such as a date before 1900 or an identifier of 16 digits, becomes text."""
    if isinstance(cell, bool):
        sheet.write_boolean(row, column, cell)
    elif (isinstance(cell, float) and math.isfinite(cell)) or (isinstance(cell, int) and abs(cell) < 10**15):
        sheet.write_number(row, column, cell)
    elif isinstance(cell, datetime.date) and cell.year > 1900:
        timed = isinstance(cell, datetime.datetime) and cell.time() != datetime.time()
        sheet.write_datetime(row, column, cell, styles["time" if timed else "day"])
    elif cell is not None:
        _write_text(sheet, row, column, str(cell))


def _write_text(sheet: Any, row: int, column: int, text: str, *style: Any) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):  # The library would take this for its own markup.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:], *style)
    elif text:
        sheet.write_string(row, column, text, *style)
