"""The head of the analyst's table: each column's name, type, share missing and a small histogram."""

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QHeaderView

from workbench.core.schema import Column
from workbench.gui import theme

BARS_HEIGHT = 22
PADDING = 6


def share_missing(column: Column, rows: int) -> str:
    """Rounding never makes a few gaps look like none, or a few values look like none."""
    if not column.missing:
        return ""
    share = column.missing / rows
    return f"{'<1%' if share < 0.01 else '>99%' if 0.99 < share < 1 else f'{share:.0%}'} missing"


class RowNumbers(QHeaderView):
    """Qt would find its width by asking the model about hundreds of rows."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self.greatest = 0  # Of the numbers that were looked at. There is room for one digit more.
        self.setSectionsClickable(True)

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance("0" * (len(str(self.greatest)) + 1)) + 2 * PADDING, 0)


class GridHeader(QHeaderView):
    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.columns: list[Column] = []  # Empty for a table of results, which has a plain header.
        self.rows = 0
        self.sorted_by: tuple[int, bool] | None = None  # A section, and whether it descends.
        self.setSectionsClickable(True)
        self.setDefaultSectionSize(130)

    def sizeHint(self) -> QSize:
        line = self.fontMetrics().height()
        return QSize(0, 2 * line + BARS_HEIGHT + 2 * PADDING + 2 if self.columns else line + 2 * PADDING)

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        painter.save()
        painter.fillRect(rect, theme.colour("window"))
        painter.setPen(theme.colour("line"))
        painter.drawLine(rect.topRight(), rect.bottomRight())
        painter.drawLine(rect.bottomLeft(), rect.bottomRight())
        line = QRect(rect.left() + PADDING, rect.top() + PADDING - 1, rect.width() - 2 * PADDING, 0)
        line.setHeight(self.fontMetrics().height())
        arrow = (" ↓" if self.sorted_by[1] else " ↑") if self.sorted_by and self.sorted_by[0] == section else ""
        font = self.font()
        font.setBold(True)
        painter.setFont(font)
        painter.setPen(theme.colour("ink"))
        metrics, name = painter.fontMetrics(), self.model().headerData(section, self.orientation()) or ""
        name = metrics.elidedText(name, Qt.TextElideMode.ElideRight, line.width() - metrics.horizontalAdvance(arrow))
        painter.drawText(line, Qt.AlignmentFlag.AlignLeft, name + arrow)
        if section < len(self.columns):
            self._paint_column(painter, line.translated(0, line.height()), self.columns[section])
        painter.restore()

    def _paint_column(self, painter: QPainter, line: QRect, column: Column) -> None:
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * 0.88)
        painter.setFont(font)
        painter.setPen(theme.colour("faint"))
        text = " · ".join(filter(None, [column.type, share_missing(column, self.rows)]))
        painter.drawText(line, painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, line.width()))
        step, floor = min(line.width() / max(len(column.bars), 1), 18), line.bottom() + 2 + BARS_HEIGHT
        for place, amount in enumerate(column.bars):
            if amount:
                height = max(1, BARS_HEIGHT * amount / max(column.bars))
                bar = QRectF(line.left() + place * step, floor - height, step - 1, height)
                painter.fillRect(bar, theme.colour("accent"))
