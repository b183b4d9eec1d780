"""The report's pages, painted as the PDF has them."""

from __future__ import annotations

from functools import cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from workbench.export.report.lettering import FAMILY
from workbench.export.report.pages import HEIGHT, WIDTH, Box, Mark, Pages, Text
from workbench.gui import theme

GAP = 10  # Points around a page.
PITCH = HEIGHT + GAP
LARGEST = 1.6  # Pixels to a point.
FONT_PIXELS = 100  # Qt's sizes are whole pixels, so text is set large and scaled down.


@cache
def _font(bold: bool) -> QFont:
    theme.add_fonts()
    font = QFont(FAMILY)
    font.setPixelSize(FONT_PIXELS)
    font.setBold(bold)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font


class ReportPreview(QAbstractScrollArea):
    def __init__(self) -> None:
        super().__init__()
        self.pages: Pages | None = None
        self.message = "Drawing the report…"  # Shown while there are no pages.
        self._images: dict[bytes, QImage] = {}
        self.setAccessibleName("Preview")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalScrollBar().setSingleStep(24)

    @property
    def scale(self) -> float:
        return min(LARGEST, max(self.viewport().width(), 1) / (WIDTH + GAP))

    def display(self, pages: Pages | None, message: str = "") -> None:
        self.pages, self.message, self._images = pages, message, {}
        self._fit()
        self.viewport().update()

    def go_to(self, key: str) -> None:
        if self.pages and key in self.pages.places:
            page, y = self.pages.places[key]
            self.verticalScrollBar().setValue(round(page * PITCH + (y if y > 150 else 0)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        """The scroll bar counts points, so that resizing keeps the place."""
        seen = round(self.viewport().height() / self.scale)
        self.verticalScrollBar().setPageStep(seen)
        self.verticalScrollBar().setRange(0, max(0, len(self.pages.sheets) * PITCH - seen) if self.pages else 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(self.viewport().rect(), theme.colour("window"))
            if not self.pages:
                painter.setPen(theme.colour("faint"))
                painter.drawText(self.viewport().rect(), Qt.AlignmentFlag.AlignCenter, self.message)
                return
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            painter.scale(self.scale, self.scale)
            top, seen = self.verticalScrollBar().value(), self.viewport().height() / self.scale
            painter.translate((self.viewport().width() / self.scale - WIDTH) / 2, 1 - top)
            for number, sheet in enumerate(self.pages.sheets):
                if top - PITCH < number * PITCH < top + seen:
                    painter.setPen(theme.colour("line"))
                    painter.setBrush(QColor("white"))
                    painter.drawRect(QRectF(0, number * PITCH, WIDTH, HEIGHT))
                    for mark in sheet:
                        self._paint(painter, mark, mark.y + number * PITCH)

    def _paint(self, painter: QPainter, mark: Mark, y: float) -> None:
        if isinstance(mark, Text):
            painter.save()
            painter.translate(mark.x, y)
            painter.scale(mark.size / FONT_PIXELS, mark.size / FONT_PIXELS)
            painter.setFont(_font(mark.bold))
            painter.setPen(QColor(mark.colour))
            painter.drawText(QPointF(), mark.text)
            painter.restore()
        elif mark.picture:
            painter.drawImage(QRectF(mark.x, y, mark.width, mark.height), self._image(mark))
        else:
            painter.fillRect(QRectF(mark.x, y, mark.width, mark.height), QColor(mark.colour))

    def _image(self, box: Box) -> QImage:
        if box.picture not in self._images:
            self._images[box.picture] = QImage.fromData(box.picture)
        return self._images[box.picture]
