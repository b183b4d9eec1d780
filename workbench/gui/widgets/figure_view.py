"""Shows a picture from the drawing worker, and gives every chart zoom, pan, hover, click and a dragged box."""

from __future__ import annotations

import math
from dataclasses import replace

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QToolTip, QWidget

from workbench.core.figures.canvas import Range, Zoom
from workbench.core.figures.picture import Axis, Look, Panel, Picture
from workbench.gui import theme
from workbench.gui.widgets.plain import tip
from workbench.jobs.views import Click

DRAG = 5  # Pixels that tell a drag from a click.


class FigureView(QWidget):
    moved = Signal()  # The zoom changed, so the same chart needs drawing again.
    resized = Signal()
    unzoomed = Signal()
    clicked = Signal(object)  # A Click.
    dragged = Signal(str, float)  # An option of the analysis, and its new value.

    def __init__(self) -> None:
        super().__init__()
        self.picture: Picture | None = None
        self.zooms: dict[int, Zoom] = {}
        self._image = QImage()
        self._press: tuple[int, QPointF, Panel] | None = None
        self._band: QRectF | None = None
        self._settled = QTimer(self, singleShot=True, interval=40)
        self._settled.timeout.connect(self.resized.emit)
        self.setMouseTracking(True)
        self.setMinimumSize(240, 200)
        self.setAccessibleName("Chart")

    def look(self, size: QSize, steady: bool = False) -> Look:
        """How to draw for this view. A `steady` look keeps the axes where they are."""
        size = size.expandedTo(self.minimumSize())
        layout = tuple(panel.place for panel in self.picture.panels) if steady and self.picture else ()
        return Look(
            size.width(), size.height(), self.devicePixelRatioF(), theme.is_dark(), (*self.zooms.values(),), layout
        )

    def display(self, picture: Picture | None) -> None:
        self.picture, self._image = picture, QImage()
        if picture:
            self._image = QImage(picture.rgba, picture.width, picture.height, QImage.Format.Format_RGBX8888).copy()
        self.update()

    def image(self) -> QImage:
        return self._image

    def reset_zoom(self) -> None:
        if self.zooms:
            self.zooms = {}
            self.unzoomed.emit()

    def point_of(self, panel: int, x: float, y: float) -> QPointF:
        """Where a point in data units is on the screen."""
        assert self.picture
        axes = self.picture.panels[panel]
        area = self._area(axes)
        return QPointF(area.left() + axes.x.share(x) * area.width(), area.bottom() - axes.y.share(y) * area.height())

    def _area(self, panel: Panel) -> QRectF:
        left, bottom, width, height = panel.place
        return QRectF(
            left * self.width(), (1 - bottom - height) * self.height(), width * self.width(), height * self.height()
        )

    def _shares(self, panel: Panel, point: QPointF) -> tuple[float, float]:
        area = self._area(panel)
        return (point.x() - area.left()) / area.width(), (area.bottom() - point.y()) / area.height()

    def _data(self, panel: Panel, point: QPointF) -> tuple[float, float]:
        across, up = self._shares(panel, point)
        return panel.x.at(across), panel.y.at(up)

    def _panel_at(self, point: QPointF) -> tuple[int, Panel] | None:
        panels = enumerate(self.picture.panels if self.picture else ())
        return next(((number, panel) for number, panel in panels if self._area(panel).contains(point)), None)

    def _region_at(self, point: QPointF) -> int | None:
        if not self.picture:
            return None
        inside = {n: self._data(p, point) for n, p in enumerate(self.picture.panels) if self._area(p).contains(point)}
        for index, region in reversed(list(enumerate(self.picture.regions))):
            if region.panel in inside:
                x, y = inside[region.panel]
                if region.x[0] <= x <= region.x[1] and region.y[0] <= y <= region.y[1]:
                    return index
        return None

    def _zoomed(self, panel: Panel) -> Panel:
        """The panel with the limits that were last asked for, which the picture may not show yet."""
        if panel.leader not in self.zooms:
            return panel
        _, x, y = self.zooms[panel.leader]
        return replace(panel, x=replace(panel.x, limits=x), y=replace(panel.y, limits=y))

    def _zoom(self, panel: Panel, across: Range, up: Range) -> None:
        x, y = _limits(panel.x, across), _limits(panel.y, up)
        if panel.zoomable and x and y:
            self.zooms[panel.leader] = (panel.leader, x, y)
            self.moved.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.colour("paper"))
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(self.rect(), self._image)
            if self._band:
                shade = theme.colour("accent")
                painter.setPen(shade)
                shade.setAlpha(40)
                painter.setBrush(shade)
                painter.drawRect(self._band)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.settle()

    def settle(self) -> None:
        """Emit `resized` once the layout has come to rest."""
        self._settled.start()

    def fits(self) -> bool:
        """Whether the picture was drawn for this size."""
        if not self.picture:
            return False
        wanted = self.size() * self.picture.scale
        return abs(wanted.width() - self.picture.width) + abs(wanted.height() - self.picture.height) <= 2

    def wheelEvent(self, event: QWheelEvent) -> None:
        if found := self._panel_at(event.position()):
            kept = 0.8 ** (event.angleDelta().y() / 120)
            across, up = ((at - at * kept, at + (1 - at) * kept) for at in self._shares(found[1], event.position()))
            self._zoom(self._zoomed(found[1]), across, up)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.reset_zoom()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        found = self._panel_at(event.position())
        self._press = (found[0], event.position(), self._zoomed(found[1])) if found else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self._press or event.buttons() == Qt.MouseButton.NoButton:
            self._hover(event)
            return
        _, start, panel = self._press
        if (event.position() - start).manhattanLength() < DRAG:
            return
        plain = event.buttons() == Qt.MouseButton.LeftButton and not event.modifiers()
        if plain and panel.handle:
            self.dragged.emit(panel.handle[1], self._data(panel, event.position())[panel.handle[0] == "y"])
        elif plain and panel.selectable:
            self._band = QRectF(start, event.position()).normalized()
            self.update()
        else:
            shares = zip(self._shares(panel, start), self._shares(panel, event.position()), strict=True)
            across, up = ((was - now, 1 + was - now) for was, now in shares)
            self._zoom(panel, across, up)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        press, band, self._press, self._band = self._press, self._band, None, None
        self.update()
        if not press or not self.picture or event.button() != Qt.MouseButton.LeftButton:
            return
        number, start, panel = press
        if band:
            (x0, y0), (x1, y1) = self._data(panel, band.bottomLeft()), self._data(panel, band.topRight())
            self.clicked.emit(Click(number, box=((min(x0, x1), max(x0, x1)), (min(y0, y1), max(y0, y1)))))
        elif (event.position() - start).manhattanLength() < DRAG:
            index = self._region_at(event.position())
            if index is not None and self.picture.regions[index].leads:
                self.clicked.emit(Click(index))
            elif panel.handle:
                self.dragged.emit(panel.handle[1], self._data(panel, start)[panel.handle[0] == "y"])

    def _hover(self, event: QMouseEvent) -> None:
        index, found = self._region_at(event.position()), self._panel_at(event.position())
        region = self.picture.regions[index] if self.picture and index is not None else None
        shape = Qt.CursorShape.ArrowCursor
        if region and region.leads:
            shape = Qt.CursorShape.PointingHandCursor
        elif found and found[1].handle:
            shape = Qt.CursorShape.SizeVerCursor if found[1].handle[0] == "y" else Qt.CursorShape.SizeHorCursor
        elif found and found[1].selectable:
            shape = Qt.CursorShape.CrossCursor
        self.setCursor(shape)
        QToolTip.showText(event.globalPosition().toPoint(), tip(region.tip) if region else "", self)


def _limits(axis: Axis, shares: Range) -> Range | None:
    """The limits at these shares of an axis, unless numbers can no longer tell them apart."""
    low, high = axis.at(shares[0]), axis.at(shares[1])
    usable = math.isfinite(high - low) and not math.isclose(low, high, rel_tol=1e-10)
    return (low, high) if usable and (not axis.log or min(low, high) > 0) else None
