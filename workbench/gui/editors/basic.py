"""Editors for plain values. Each shows what it is given, and emits `edited` only for what the analyst does."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSignalBlocker, QStringListModel, Qt, Signal
from PySide6.QtGui import QShortcut, QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFrame,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QSizePolicy,
    QSlider,
    QWidget,
)

from workbench.core.scope import Scope
from workbench.core.spec import Hint
from workbench.core.words import listing, shorten
from workbench.gui import dialogs
from workbench.gui.widgets.plain import button, column, literal, row, tip

Choices = Mapping[Any, str]


@lru_cache(16)
def _shortened(labels: tuple[str, ...]) -> list[str]:
    """Form after form lists the same columns, which may be thousands."""
    return [shorten(text, 80) for text in labels]


class Editor(QWidget):
    edited = Signal(object)
    refused = Signal(str)

    def __init__(self, hint: Hint, control: QWidget, *beside: QWidget) -> None:
        super().__init__()
        self.hint = hint
        self.setLayout(row((control, 1), *beside, spacing=6))
        self.setFocusProxy(control)
        control.setAccessibleName(hint.label)

    def display(self, value: Any, choices: Choices, scope: Scope) -> None:
        raise NotImplementedError


class ComboBox(QComboBox):
    """Narrow whatever it lists, and not changed by a wheel that is only passing over it."""

    def __init__(self) -> None:
        super().__init__()
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(6)
        self.setMaxVisibleItems(20)
        self._lines = QStringListModel(self)  # Qt's own model makes an object for each of thousands of columns.
        self.setModel(self._lines)
        self.values: list[Any] = []
        self._labels: list[str] = []

    def offer(self, choices: Choices, value: Any) -> None:
        self.values = list(choices)
        if (labels := list(choices.values())) != self._labels:
            self._labels = labels
            self._lines.setStringList(_shortened(tuple(labels)))
        self.setCurrentIndex(self.values.index(value) if value in self.values else -1)

    def on_choice(self, chosen: Callable[[Any], object]) -> None:
        self.activated.connect(lambda index: chosen(self.values[index]))

    def showPopup(self) -> None:
        widest = self.fontMetrics().horizontalAdvance(max(self._labels, key=len, default=""))
        self.view().setMinimumWidth(min(widest + 40, 600))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Check(Editor):
    def __init__(self, hint: Hint) -> None:
        self.box = QCheckBox(literal(hint.label))
        super().__init__(hint, self.box)
        self.box.clicked.connect(lambda: self.edited.emit(self.box.isChecked()))

    def display(self, value: Any, choices: Choices, scope: Scope) -> None:
        self.box.setChecked(value)


class Choice(Editor):
    def __init__(self, hint: Hint, nothing: Any = None) -> None:
        self.box, self._nothing = ComboBox(), nothing
        super().__init__(hint, self.box)
        self.box.on_choice(self.edited.emit)

    def display(self, value: Any, choices: Choices, scope: Scope) -> None:
        blank = {self._nothing: self.hint.blank} if self.hint.blank else {}
        gone = {value: getattr(value, "name", "") or str(value)} if value and value not in choices else {}
        self.box.offer({**blank, **gone, **choices}, value)


class SeveralChoices(Editor):
    """A button that opens a list to tick. The values keep the order in which they were ticked."""

    def __init__(self, hint: Hint) -> None:
        self.button = button("", self._open, "choice")
        self.button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        super().__init__(hint, self.button)
        self._value: tuple[Any, ...] = ()
        self._choices: Choices = {}
        self._listed: list[Any] = []
        self.list, self._search = QListWidget(), QLineEdit(placeholderText="Search")
        self.list.setUniformItemSizes(True)
        self.list.itemClicked.connect(self._toggle)
        space = QShortcut(Qt.Key.Key_Space, self.list, context=Qt.ShortcutContext.WidgetShortcut)
        space.activated.connect(lambda: self._toggle(item) if (item := self.list.currentItem()) else None)
        self._search.textChanged.connect(self._list)
        self.popup = QFrame(self, Qt.WindowType.Popup)
        self.popup.setProperty("role", "card")
        everything = button("All", lambda: self._emit([*self._value, *self._listed]))
        nothing = button("None", lambda: self._emit([value for value in self._value if value not in self._listed]))
        buttons = row(everything, nothing, None, button("Done", self.popup.close))
        self.popup.setLayout(column(self._search, self.list, buttons, margin=6, spacing=6))

    def display(self, value: Any, choices: Choices, scope: Scope) -> None:
        self._value, self._choices = tuple(value), {**choices, **{v: str(v) for v in value if v not in choices}}
        names = [self._choices[chosen] for chosen in value]
        self.button.setText(
            literal(shorten(listing(names, 2 if len(names) > 3 else 3), 32) or self.hint.blank or "Choose…")
        )
        self.button.setToolTip(tip(listing(names, 30)))
        if self.popup.isVisible():
            self._tick()

    def _open(self) -> None:
        self._search.clear()
        self._list()
        self.popup.resize(max(self.width(), 250), min(380, 110 + 22 * len(self._listed)))
        corner, screen = self.mapToGlobal(self.rect().bottomLeft()), self.screen().availableGeometry()
        left, top = screen.right() - self.popup.width(), screen.bottom() - self.popup.height()
        self.popup.move(min(corner.x(), left), min(corner.y(), top))
        self.popup.show()
        self._search.setFocus()

    def _list(self) -> None:
        wanted = self._search.text().casefold()
        self._listed = [value for value, text in self._choices.items() if wanted in text.casefold()]
        self.list.clear()
        self.list.addItems([shorten(self._choices[value], 80) for value in self._listed])
        self._tick()

    def _tick(self) -> None:
        chosen = set(self._value)
        for place, value in enumerate(self._listed):
            item = self.list.item(place)
            item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsUserCheckable)  # The whole line toggles, not just the box.
            item.setCheckState(Qt.CheckState.Checked if value in chosen else Qt.CheckState.Unchecked)

    def _toggle(self, item: QListWidgetItem) -> None:
        value = self._listed[self.list.row(item)]
        self._emit(
            [chosen for chosen in self._value if chosen != value] if value in self._value else [*self._value, value]
        )

    def _emit(self, values: list[Any]) -> None:
        self.edited.emit(tuple(dict.fromkeys(values)))


class Typed(Editor):
    """Text, a number, or a list of either with commas between."""

    def __init__(self, hint: Hint, parse: Callable[[str], Any], *beside: QWidget) -> None:
        self.line, self._parse, self._shown = QLineEdit(placeholderText=hint.blank), parse, ""
        super().__init__(hint, self.line, *beside)
        self.line.editingFinished.connect(self._finish)

    def display(self, value: Any, choices: Choices, scope: Scope) -> None:
        parts = value if isinstance(value, tuple) else () if value is None else (value,)
        text = ", ".join(f"{part:.12g}" if isinstance(part, float) else str(part) for part in parts)
        if text != self._shown or not self.line.hasFocus():  # A refresh must not wipe what is being typed.
            self.line.setText(text)
        self._shown = text

    def _finish(self) -> None:
        if self.line.text() != self._shown:
            try:
                value = self._parse(self.line.text())
            except ValueError:
                self.refused.emit(f"{self.hint.label}: “{self.line.text()}” is not a number that fits here.")
            else:
                self._shown = self.line.text()
                self.edited.emit(value)


class Slider(Typed):
    STEPS = 200

    def __init__(self, hint: Hint, parse: Callable[[str], Any], whole: bool) -> None:
        self.slider = QSlider(Qt.Orientation.Horizontal)
        super().__init__(hint, parse, self.slider)
        self._low, span = hint.low or 0, (hint.high or 1) - (hint.low or 0)
        self._step = 1 if whole else span / self.STEPS
        self.line.setFixedWidth(62)
        self.slider.setAccessibleName(hint.label)
        self.slider.setRange(0, round(span / self._step))
        self.slider.valueChanged.connect(lambda at: self.edited.emit(round(self._low + at * self._step, 9)))
        self.slider.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def display(self, value: Any, choices: Choices, scope: Scope) -> None:
        super().display(value, choices, scope)
        if value is not None and not self.slider.isSliderDown():
            with QSignalBlocker(self.slider):
                self.slider.setValue(round((value - self._low) / self._step))


class Lines(Editor):
    def __init__(self, hint: Hint) -> None:
        self.text = QPlainTextEdit(placeholderText=hint.blank, tabChangesFocus=True)
        super().__init__(hint, self.text)
        self.text.setFixedHeight(120)
        self.text.textChanged.connect(lambda: self.edited.emit(self.text.toPlainText()))

    def display(self, value: Any, choices: Choices, scope: Scope) -> None:
        if value != self.text.toPlainText():
            with QSignalBlocker(self.text):
                self.text.setPlainText(value)


class FileChoice(Editor):
    def __init__(self, hint: Hint) -> None:
        self.button = button("", self._choose)
        super().__init__(hint, self.button)

    def display(self, value: Any, choices: Choices, scope: Scope) -> None:
        self.button.setText(literal(shorten(Path(value).name, 30)) if value else "Choose a file…")

    def _choose(self) -> None:
        if path := dialogs.ask_to_open(self, self.hint.label, "All files (*)"):
            self.edited.emit(str(path))


def parser(wanted: type, optional: bool = False) -> Callable[[str], Any]:
    def parse(text: str) -> Any:
        if optional and not (text if wanted is str else text.strip()):
            return None
        value = wanted(text)
        if isinstance(value, float) and not math.isfinite(value):
            raise ValueError(text)
        return value

    return parse
