"""A grid over an Arrow table. It reads only the cells that are showing, so its size does not matter."""

from __future__ import annotations

import datetime
from functools import lru_cache
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QHeaderView, QTableView

from workbench.core.frames import ROW
from workbench.core.lazy import pa
from workbench.core.schema import Schema
from workbench.core.words import number, shorten
from workbench.gui import theme
from workbench.gui.widgets.plain import tip

Index = QModelIndex | QPersistentModelIndex
DISPLAY, TOOLTIP = Qt.ItemDataRole.DisplayRole.value, Qt.ItemDataRole.ToolTipRole.value
ALIGNMENT, FOREGROUND = Qt.ItemDataRole.TextAlignmentRole.value, Qt.ItemDataRole.ForegroundRole.value
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
MOST_COPIED = 20_000  # Cells.
MEASURED_COLUMNS = 40


class GridModel(QAbstractTableModel):
    """With a schema it shows the analyst's rows, exact and numbered; without, a table of results, rounded."""

    def __init__(self, table: pa.Table, schema: Schema | None = None, positions: pa.Array | None = None) -> None:
        super().__init__()
        self.table, self.schema, self.positions = table, schema, positions
        self.names: list[str] = [name for name in table.column_names if name != ROW]
        self._rows = table.num_rows if positions is None else len(positions)
        self._numbers = table.column(ROW) if len(self.names) < table.num_columns else None
        self.value = lru_cache(4096)(self._value)

    def rowCount(self, parent: Index | None = None) -> int:
        return self._rows

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.names)

    def position(self, row: int) -> int:
        return row if self.positions is None else self.positions[row].as_py()

    def row_number(self, row: int) -> int:
        """The row's number in its source, from 0."""
        return self.position(row) if self._numbers is None else self._numbers[self.position(row)].as_py()

    def _value(self, row: int, column: int) -> Any:
        cell = self.table.column(column)[self.position(row)]
        if pa.types.is_timestamp(cell.type) and cell.type.unit == "ns" and cell.is_valid:  # Arrow would load pandas.
            return datetime.datetime(1970, 1, 1) + datetime.timedelta(microseconds=cell.value // 1000)
        value = cell.as_py()
        return None if value != value else value

    def text(self, row: int, column: int) -> str:
        value = self.value(row, column)
        if isinstance(value, float):
            return f"{value:.15g}" if self.schema or self._numbers is not None else number(value, 5)
        if isinstance(value, datetime.datetime):
            return value.isoformat(" ").removesuffix(" 00:00:00")
        return "" if value is None else str(value)

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role not in (DISPLAY, TOOLTIP, ALIGNMENT, FOREGROUND):
            return None
        row, column = index.row(), index.column()
        value = self.value(row, column)
        if role == DISPLAY:
            return "missing" if value is None and self.schema else shorten(self.text(row, column), 300)
        if role == ALIGNMENT:
            stored = self.table.schema.field(column).type
            return RIGHT if pa.types.is_integer(stored) or pa.types.is_floating(stored) else None
        if role == FOREGROUND:
            return theme.colour("faint") if value is None else None
        return tip(text[:2000]) if len(text := self.text(row, column)) > 20 else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return str(self.row_number(section) + 1) if role == DISPLAY and section < self._rows else None
        if role not in (DISPLAY, TOOLTIP) or section >= len(self.names):
            return None
        name = self.names[section]
        if role == TOOLTIP:
            return tip(name)
        return f"{shorten(name, 40)}\n{self.schema.by_name[name].type}" if self.schema else shorten(name, 40)


class Grid(QTableView):
    def __init__(self) -> None:
        super().__init__()
        self.cells: GridModel | None = None
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setDefaultSectionSize(110)
        self.verticalHeader().setHighlightSections(False)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(24)

    def show_table(self, table: pa.Table, schema: Schema | None = None, positions: pa.Array | None = None) -> None:
        cells, old = GridModel(table, schema, positions), self.selectionModel()
        self.setModel(cells)
        self.cells = cells
        if old:
            old.deleteLater()
        self.verticalHeader().setVisible(bool(schema) or len(cells.names) < table.num_columns)
        measure = self.fontMetrics().horizontalAdvance
        for column, name in enumerate(cells.names[:MEASURED_COLUMNS]):
            longest = max(
                (cells.text(row, column)[:80] for row in range(min(cells.rowCount(), 25))), key=len, default=""
            )
            self.setColumnWidth(column, min(max(measure(name[:40]), measure(longest), 56) + 24, 260 if schema else 480))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        else:
            super().keyPressEvent(event)

    def copy(self) -> None:
        """The selection, as a spreadsheet pastes it."""
        if not (cells := self.cells) or (selection := self.selectionModel().selection()).isEmpty():
            return
        ranges = [selection.at(place) for place in range(selection.count())]
        columns = sorted({column for part in ranges for column in range(part.left(), part.right() + 1)})
        most = max(1, MOST_COPIED // len(columns))
        rows = sorted({row for part in ranges for row in range(part.top(), part.bottom() + 1)[:most]})[:most]
        lines = ("\t".join(" ".join(cells.text(row, column).split()) for column in columns) for row in rows)
        QApplication.clipboard().setText("\n".join(lines))
