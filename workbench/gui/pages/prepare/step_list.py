"""One list of steps: each with a tick, its caption, and what it did or why it cannot."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby

from PySide6.QtCore import QRect, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QAction, QKeySequence, QPainter
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QMenu,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from workbench.core.steps.base import Step
from workbench.core.words import shorten
from workbench.gui import theme
from workbench.gui.widgets.grid import Index
from workbench.gui.widgets.plain import button, column, frame, label, literal, row, tip

TICK_WIDTH, PADDING = 26, 5
WRAPPED = Qt.TextFlag.TextWordWrap.value


@dataclass(frozen=True)
class Line:
    caption: str
    status: str
    enabled: bool
    broken: bool


class Lines(QListWidget):
    def __init__(self, empty: str) -> None:
        super().__init__()
        self.lines: list[Line] = []
        self.setItemDelegate(LinePainter(self))
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setWordWrap(True)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.empty = label(empty, "faint")
        self.empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.viewport().setLayout(column(self.empty, margin=12))


class LinePainter(QStyledItemDelegate):
    def __init__(self, view: Lines) -> None:
        super().__init__(view)
        self.view = view

    def _texts(self, index: Index) -> list[tuple[str, int]]:
        """The caption and the status, each with its height."""
        line, room = self.view.lines[index.row()], QRect(0, 0, self.view.viewport().width() - TICK_WIDTH - PADDING, 0)
        texts = shorten(line.caption, 110), shorten(line.status, 130)
        return [(text, self.view.fontMetrics().boundingRect(room, WRAPPED, text).height()) for text in texts if text]

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(TICK_WIDTH, sum(height for _, height in self._texts(index)) + 2 * PADDING)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        line, blank = self.view.lines[index.row()], QStyleOptionViewItem(option)
        self.initStyleOption(blank, index)
        blank.text = ""
        if line.broken:
            painter.fillRect(option.rect, theme.colour("error"))
        self.view.style().drawControl(QStyle.ControlElement.CE_ItemViewItem, blank, painter, self.view)
        area = option.rect.adjusted(TICK_WIDTH, PADDING, -PADDING, 0)
        tones = "ink" if line.enabled else "faint", "ink" if line.broken else "faint"
        painter.save()
        for (text, height), tone in zip(self._texts(index), tones, strict=False):
            painter.setPen(theme.colour(tone))
            painter.drawText(area, WRAPPED, text)
            area.setTop(area.top() + height)
        painter.setPen(theme.colour("grid"))
        painter.drawLine(option.rect.bottomLeft(), option.rect.bottomRight())
        painter.restore()


class StepList(QWidget):
    drafted = Signal(object)  # A kind of step.
    chosen = Signal(int)
    switched = Signal(int)
    moved = Signal(int, int)  # From a place, to a place.
    removed = Signal(int)

    def __init__(self, title: str, empty: str, kinds: Sequence[type[Step]]) -> None:
        super().__init__()
        self.list, self.menu = Lines(empty), QMenu(self)
        self.list.setAccessibleName(title)
        for group, members in groupby(kinds, lambda kind: kind.group):
            submenu = self.menu.addMenu(literal(group))
            submenu.setToolTipsVisible(True)
            for kind in members:
                submenu.addAction(literal(kind.label), partial(self.drafted.emit, kind)).setToolTip(tip(kind.about()))
        self.add = button("Add")
        self.add.setAccessibleName(f"Add to the {title.lower()}")
        self.add.setMenu(self.menu)
        commands: dict[str, tuple[str, Callable[[], object]]] = {
            "Move up": ("Alt+Up", partial(self._move, -1)),
            "Move down": ("Alt+Down", partial(self._move, 1)),
            "Remove step": ("Del", self._remove),
        }
        self._buttons = [button(text, command, "link", keys) for text, (keys, command) in commands.items()]
        for text, (keys, command) in commands.items():
            action = QAction(text, self.list, shortcut=QKeySequence(keys))
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            action.triggered.connect(lambda _=False, command=command: command())
            self.list.addAction(action)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        head = row((label(title, "heading"), 1), self.add)
        self._commands = frame(row(*self._buttons[:2], None, self._buttons[2]))
        self.setLayout(column(head, (self.list, 1), self._commands, spacing=4))
        self.list.itemSelectionChanged.connect(self._choose)
        # The list is refilled in answer, which must wait until it has done with the click.
        self.list.itemChanged.connect(self._switch, Qt.ConnectionType.QueuedConnection)

    def display(self, lines: list[Line], chosen: int | None) -> None:
        with QSignalBlocker(self.list):
            if lines != self.list.lines:
                grew = len(lines) > self.list.count() or (chosen is None and lines[:-1] == self.list.lines[:-1])
                while self.list.count() > len(lines):
                    self.list.takeItem(len(lines))
                self.list.lines = lines
                for place, line in enumerate(lines):
                    item = self.list.item(place) or QListWidgetItem(self.list)
                    item.setText(line.caption)
                    item.setToolTip(tip(f"{line.caption}\n{line.status}"))
                    item.setCheckState(Qt.CheckState.Checked if line.enabled else Qt.CheckState.Unchecked)
                self.list.doItemsLayout()
                if grew:
                    self.list.scrollToBottom()
            if chosen is None:
                self.list.clearSelection()
            else:
                self.list.setCurrentRow(chosen)
        self.list.empty.setVisible(not lines)
        self._commands.setVisible(chosen is not None)
        self._buttons[0].setEnabled(chosen != 0)
        self._buttons[1].setEnabled(chosen != len(lines) - 1)

    def _choose(self) -> None:
        if self.list.selectedItems():
            self.chosen.emit(self.list.row(self.list.selectedItems()[0]))

    def _switch(self) -> None:
        for place, line in enumerate(self.list.lines):
            if (self.list.item(place).checkState() == Qt.CheckState.Checked) != line.enabled:
                self.list.lines = [*self.list.lines[:place], Line("", "", False, False), *self.list.lines[place + 1 :]]
                self.switched.emit(place)  # The line is drawn anew, whether or not the step may be switched.
                return

    def _remove(self) -> None:
        if self.list.selectedItems():
            self.removed.emit(self.list.currentRow())

    def _move(self, by: int) -> None:
        if self.list.selectedItems() and 0 <= self.list.currentRow() + by < self.list.count():
            self.moved.emit(self.list.currentRow(), self.list.currentRow() + by)
