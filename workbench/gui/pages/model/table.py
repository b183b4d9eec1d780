"""The leaderboard."""

from __future__ import annotations

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QTableWidget, QTableWidgetItem

from workbench.core.analyses.leaderboard.spread import Figures, figures
from workbench.core.evaluation.run import Run, Standing
from workbench.core.words import number, shorten
from workbench.gui import theme
from workbench.gui.widgets.plain import tip

RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class BoardTable(QTableWidget):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._run: Run | None = None
        self._drawn: object = None
        self.setAccessibleName("Leaderboard")
        self.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.setShowGrid(False)
        self.horizontalHeader().setHighlightSections(False)
        self.verticalHeader().setHighlightSections(False)
        self.verticalHeader().setDefaultSectionSize(25)
        self.itemSelectionChanged.connect(self._choose)

    def display(self, run: Run) -> None:
        self._run = run
        with QSignalBlocker(self):
            if (drawn := (run.board, run.test_scores, theme.is_dark())) != self._drawn:
                self._drawn = drawn
                self._fill(run)
            if run.chosen:
                self.selectRow(run.board.index(run.standing()))
            else:
                self.clearSelection()

    def _fill(self, run: Run) -> None:
        columns, bold = figures(run), self.font()
        bold.setBold(True)
        self.clearSpans()
        self.setRowCount(len(run.board))
        self.setColumnCount(len(columns) + 1)
        self.setHorizontalHeaderItem(0, QTableWidgetItem("Model"))
        for at, column in enumerate(columns, start=1):
            self.setHorizontalHeaderItem(at, heading := QTableWidgetItem(column.title))
            heading.setToolTip(tip(column.help))
            for place, text in enumerate(_texts(column)):
                self.setItem(place, at, cell := QTableWidgetItem(text))
                cell.setTextAlignment(RIGHT)
                if at == 1:
                    cell.setFont(bold)
        for place, standing in enumerate(run.board):
            self.setItem(place, 0, cell := QTableWidgetItem(shorten(standing.name, 40) + _marks(run, standing)))
            cell.setToolTip(tip(f"{standing.model.about()} {standing.error or standing.remark}"))
        self.resizeColumnsToContents()
        for at in range(self.columnCount()):
            self.setColumnWidth(at, max(self.columnWidth(at), self.sizeHintForColumn(at) + 12))
        for place, standing in enumerate(run.board):
            if standing.error:
                self.setItem(place, 1, cell := QTableWidgetItem(standing.error))
                cell.setForeground(theme.colour("faint"))
                cell.setToolTip(tip(standing.error))
                self.setSpan(place, 1, 1, len(columns))

    def _choose(self) -> None:
        if self._run and self.selectedItems() and (standing := self._run.board[self.currentRow()]).error is None:
            self.chosen.emit(standing.name)


def _marks(run: Run, standing: Standing) -> str:
    sampled = not standing.error and standing.model.most_rows(run.plan.setting)
    marks = [*(["optimistic"] if standing.tuned else []), *(["sample"] if sampled else [])]
    return f"  ({', '.join(marks)})" if marks else ""


def _texts(column: Figures) -> list[str]:
    """With the same decimals all the way down, so that the digits line up."""
    sizes = sorted(abs(value) for value in column.values if value is not None)
    usual = sizes[len(sizes) // 2] if sizes else 0
    decimals = 1 if column.title == "Seconds" else 4 if usual < 10 else 2 if usual < 1000 else 0

    def text(value: float) -> str:
        return number(value, 3) if abs(value) >= 1e12 or 0 < usual < 1e-4 else f"{value:,.{decimals}f}"

    return ["" if value is None else text(value) for value in column.values]
