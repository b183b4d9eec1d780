"""A small table of words, which wrap."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

MOST_ROWS = 200


class TextTable(QTableWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setTabKeyNavigation(False)
        self.setStyleSheet("QTableView::item { padding: 4px 5px; }")
        self.verticalHeader().hide()
        self.horizontalHeader().setStretchLastSection(True)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)

    def display(self, rows: Sequence[Sequence[str]]) -> None:
        """The first row is the headings."""
        headings, *body = rows
        if len(body) > MOST_ROWS:
            body[MOST_ROWS:] = [[f"and {len(body) - MOST_ROWS:,} more"]]
        self.setRowCount(0)
        self.setColumnCount(len(headings))
        self.setHorizontalHeaderLabels(list(headings))
        self.setRowCount(len(body))
        for place, cells in enumerate(body):
            for at, text in enumerate(cells):
                self.setItem(place, at, QTableWidgetItem(text))
        for at in range(len(headings) - 1):
            self.setColumnWidth(at, max(self.sizeHintForColumn(at), self.horizontalHeader().sectionSizeHint(at)) + 16)
