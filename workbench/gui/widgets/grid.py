"""A grid over an Arrow table. It reads only the cells that are showing, so its size does not matter."""

from __future__ import annotations

import csv
import datetime
import io
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, TypeAlias

from PySide6.QtCore import QAbstractTableModel, QItemSelectionModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QHeaderView, QTableView, QToolTip

from workbench.core.frames import ROW
from workbench.core.lazy import pa
from workbench.core.schema import Schema
from workbench.core.words import count, number, shorten
from workbench.gui import theme
from workbench.gui.widgets.grid_header import GridHeader, RowNumbers
from workbench.gui.widgets.plain import tip

Index = QModelIndex | QPersistentModelIndex
Positions: TypeAlias = "pa.Array | Sequence[int] | None"  # Which rows to show, in their order.
DISPLAY, TOOLTIP = Qt.ItemDataRole.DisplayRole.value, Qt.ItemDataRole.ToolTipRole.value
ALIGNMENT, FOREGROUND = Qt.ItemDataRole.TextAlignmentRole.value, Qt.ItemDataRole.ForegroundRole.value
EDIT = Qt.ItemDataRole.EditRole.value
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
SELECTABLE = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
EDITABLE = SELECTABLE | Qt.ItemFlag.ItemIsEditable
MOST_COPIED = 10_000  # Cells.
MOST_SORTED = 10_000
MEASURED_COLUMNS = 40


class GridModel(QAbstractTableModel):
    """With a schema it shows the analyst's rows, exact and numbered; without, a table of results, rounded."""

    edited = Signal(object, str, str)  # A row's number, a column's name, and what was typed there.

    def __init__(self, table: pa.Table, schema: Schema | None = None, positions: Positions = None) -> None:
        super().__init__()
        self.table, self.schema, self.positions = table, schema, positions
        self.names: list[str] = [name for name in table.column_names if name != ROW]
        self._rows = table.num_rows if positions is None else len(positions)
        self._numbers = table.column(ROW) if len(self.names) < table.num_columns else None
        self.editable = False
        self._column = lru_cache(256)(table.column)
        self.value = lru_cache(4096)(self._value)

    def rowCount(self, parent: Index | None = None) -> int:
        return self._rows

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.names)

    def position(self, row: int) -> int:
        position: Any = row if self.positions is None else self.positions[row]
        return position if isinstance(position, int) else position.as_py()

    def row_number(self, row: int) -> int:
        """The row's number in its source, from 0."""
        return self.position(row) if self._numbers is None else self._numbers[self.position(row)].as_py()

    def _value(self, row: int, column: int) -> Any:
        cell = self._column(column)[self.position(row)]
        if pa.types.is_timestamp(cell.type) and cell.type.unit == "ns" and cell.is_valid:  # Arrow would load pandas.
            return datetime.datetime(1970, 1, 1) + datetime.timedelta(microseconds=cell.value // 1000)
        try:
            value = cell.as_py()
        except OverflowError:  # Python's dates end with the year 9999.
            return "beyond the calendar"
        return None if value != value else value

    def text(self, row: int, column: int) -> str:
        value = self.value(row, column)
        exact = self.schema or self._numbers is not None
        if isinstance(value, float):
            return f"{value:.15g}" if exact else number(value, 5)
        if isinstance(value, int) and not exact and abs(value) >= 10_000:
            return f"{value:,}"
        if isinstance(value, datetime.datetime):
            return value.isoformat(" ").removesuffix(" 00:00:00")
        return "" if value is None else str(value)

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role not in (DISPLAY, TOOLTIP, ALIGNMENT, FOREGROUND, EDIT):
            return None
        row, column = index.row(), index.column()
        if role == EDIT:
            return self.text(row, column)
        value = self.value(row, column)
        if role == DISPLAY:
            return "missing" if value is None and self.schema else shorten(self.text(row, column), 300)
        if role == ALIGNMENT:
            stored = self._column(column).type
            return RIGHT if pa.types.is_integer(stored) or pa.types.is_floating(stored) else None
        if role == FOREGROUND:
            return theme.colour("faint") if value is None else None
        return tip(text[:2000]) if len(text := self.text(row, column)) > 20 else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        return EDITABLE if self.editable else SELECTABLE

    def setData(self, index: Index, value: Any, role: int = EDIT) -> bool:
        if value != self.text(index.row(), index.column()):
            self.edited.emit(self.row_number(index.row()), self.names[index.column()], value)
        return True

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if role not in (DISPLAY, TOOLTIP):
            return None
        if orientation == Qt.Orientation.Vertical:
            return str(self.row_number(section) + 1) if role == DISPLAY and section < self._rows else None
        if section >= len(self.names):
            return None
        name = self.names[section]
        if role == DISPLAY:
            return shorten(name, 80)
        column = self.schema.by_name[name] if self.schema else None
        return tip(f"{name}\n{column.type}, {count(column.missing, 'value')} missing" if column else name)


class Grid(QTableView):
    entered_row = Signal()  # Return was pressed on the current row.

    def __init__(self) -> None:
        super().__init__()
        self.cells: GridModel | None = None
        self.head, self._side = GridHeader(), RowNumbers()
        self.setHorizontalHeader(self.head)
        self.setVerticalHeader(self._side)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setStyleSheet("QTableView::item { padding: 0 4px }")
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 9)
        self.head.sectionClicked.connect(self._sort)

    def show_table(self, table: pa.Table, schema: Schema | None = None, positions: Positions = None) -> None:
        """Columns keep their widths, and their place on the screen, where only the rows have changed."""
        old, cells = self.cells, GridModel(table, schema, positions)
        same = bool(old and old.names == cells.names and (old.table is table or (schema and old.schema)))
        widths = [self.columnWidth(place) for place in range(len(cells.names))] if same else self._measure(cells)
        scrolled, selections = self.horizontalScrollBar().value(), self.findChildren(QItemSelectionModel)
        self.head.columns = [schema.by_name[name] for name in cells.names] if schema else []
        self.head.rows, self.head.sorted_by = schema.rows if schema else 0, None
        self._side.greatest = max(
            table.num_rows, *(cells.row_number(row) + 1 for row in _first_and_last(cells.rowCount())), 0
        )
        self.setModel(cells)
        self.cells = cells
        for selection in selections:
            selection.deleteLater()
        for header in (self.head, self.verticalHeader()):  # Or each asks of every selected cell whether it is.
            header.setSelectionModel(QItemSelectionModel(cells, header))
        self.verticalHeader().setVisible(bool(schema) or len(cells.names) < table.num_columns)
        for place, width in enumerate(widths):
            if width != self.columnWidth(place):
                self.setColumnWidth(place, width)
        self.updateGeometries()
        self.horizontalScrollBar().setValue(scrolled if same else 0)

    def _measure(self, cells: GridModel) -> list[int]:
        measure, widths = self.fontMetrics().horizontalAdvance, []
        for column, name in enumerate(cells.names[:MEASURED_COLUMNS]):
            texts = (cells.text(row, column)[:80] for row in range(min(cells.rowCount(), 15)))
            wanted = max(measure(name[:40]) * 1.15, measure(max(texts, key=len, default="")), 40)
            if cells.schema:
                wanted = max(
                    wanted,
                    measure("category · 99% missing" if cells.schema.by_name[name].missing else "category") * 0.9,
                )
            widths.append(min(round(wanted) + 22, 260 if cells.schema else 420))
        return widths

    def _sort(self, section: int) -> None:
        """A table of results is small, and sorts here. The analyst's own rows are sorted by a worker."""
        if (cells := self.cells) and not cells.schema and cells.rowCount() <= MOST_SORTED:
            descending = self.head.sorted_by == (section, False)
            values = {cells.position(row): cells.value(row, section) for row in range(cells.rowCount())}
            order = sorted((at for at in values if values[at] is not None), key=values.__getitem__, reverse=descending)
            self.show_table(cells.table, None, order + [at for at in values if values[at] is None])
            self.head.sorted_by = (section, descending)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
            return
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentIndex().isValid():
            self.entered_row.emit()
        super().keyPressEvent(event)

    def copy(self, names: bool = False) -> None:
        """The selection, as a spreadsheet pastes it."""
        if not (cells := self.cells) or (selection := self.selectionModel().selection()).isEmpty():
            return
        ranges = [selection.at(place) for place in range(selection.count())]
        columns = sorted({column for part in ranges for column in range(part.left(), part.right() + 1)})
        most = max(1, MOST_COPIED // len(columns))
        rows = sorted({row for part in ranges for row in range(part.top(), part.bottom() + 1)[: most + 1]})
        lines = [[_inert(cells.names[column]) for column in columns]] if names else []
        lines += ([self._copied(cells, row, column) for column in columns] for row in rows[:most])
        text = io.StringIO()
        csv.writer(text, "excel-tab", lineterminator="\n").writerows(lines)
        alone = len(lines) == len(columns) == 1
        QApplication.clipboard().setText(lines[0][0] if alone else text.getvalue()[:-1])
        if len(rows) > most:
            message = f"Only the first {count(most, 'row')} were copied. Save the table to get them all."
            QToolTip.showText(self.mapToGlobal(self.rect().center()), message, self)

    @staticmethod
    def _copied(cells: GridModel, row: int, column: int) -> str:
        value = cells.value(row, column)
        if isinstance(value, bool) or not isinstance(value, str | int | float):
            return cells.text(row, column)
        return _inert(value) if isinstance(value, str) else f"{value:.15g}" if isinstance(value, float) else str(value)


def _first_and_last(rows: int) -> list[int]:
    return [*range(min(rows, 20)), *range(rows)[-20:]]


def _inert(text: str) -> str:
    """Text that a spreadsheet will not run as a formula."""
    return f"'{text}" if len(text) > 1 and text[0] in "=+-@" else text
