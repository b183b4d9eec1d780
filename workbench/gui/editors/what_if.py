"""A line for each of the model's columns, on which to type, slide or choose a value."""

import math
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QLineEdit, QSlider, QWidget

from workbench.core.analyses.evaluate.asking import Given, typical
from workbench.core.schema import Column
from workbench.core.scope import Scope
from workbench.core.spec import Hint
from workbench.core.words import count, shorten
from workbench.gui.editors.basic import Choices, ComboBox, Editor
from workbench.gui.widgets.plain import button, clear, column, frame, label, row, say

LISTED, STEPS = 16, 200
UNSET = ""


class ValueLine(QWidget):
    edited = Signal(object)  # Text, None for a gap, or UNSET.

    def __init__(self, about: Column) -> None:
        super().__init__()
        self.about, self._shown = about, UNSET
        self.box = ComboBox() if about.type in ("category", "boolean") else None
        self.line = None if self.box else QLineEdit()
        self.slider = QSlider(Qt.Orientation.Horizontal) if about.span and about.span[0] < about.span[2] else None
        controls = [control for control in (self.slider, self.line, self.box) if control]
        for control in controls:
            control.setAccessibleName(about.name)
        self.setLayout(column(label(shorten(about.name, 34), wrap=False), row(*controls, spacing=6), spacing=1))
        if self.box:
            self.box.on_choice(self.edited.emit)
        if self.line:
            self.line.editingFinished.connect(self._typed)
        if self.slider and self.line and about.span:
            self.line.setFixedWidth(84)
            low, _, high = about.span
            whole = all(value.is_integer() for value in about.span) and all("." not in text for text in about.levels)
            self._step = max(10 ** math.floor(math.log10(high / STEPS - low / STEPS) + 0.5), whole)
            self._first = math.floor(low / self._step)
            self.slider.setRange(0, math.ceil(high / self._step) - self._first)
            self.slider.valueChanged.connect(lambda at: self.edited.emit(f"{(self._first + at) * self._step:.12g}"))

    def display(self, value: str | None, from_row: bool) -> None:
        usual = None if from_row else typical(self.about)
        otherwise = usual or ("As in row" if from_row else "Typical")
        if self.box:
            levels = {level: level for level in (*self.about.levels, *filter(None, [value]))}
            self.box.offer({UNSET: f"{usual} (typical)" if usual else otherwise, **levels, None: "Missing"}, value)
        if self.line:
            self.line.setPlaceholderText(otherwise)
            if value != self._shown or not self.line.hasFocus():  # A refresh must not wipe what is being typed.
                self.line.setText(value or UNSET)
            self._shown = value or UNSET
        if self.slider and self.about.span and not self.slider.isSliderDown():
            try:
                at = round(float(value or self.about.span[1]) / self._step) - self._first
            except (ValueError, OverflowError):  # The view says what is wrong with the text.
                return
            with QSignalBlocker(self.slider):
                self.slider.setValue(min(max(at, 0), self.slider.maximum()))

    def _typed(self) -> None:
        if self.line and (text := self.line.text().strip()) != self._shown:
            self._shown = text
            self.edited.emit(text)


class WhatIfEditor(Editor):
    def __init__(self, hint: Hint) -> None:
        self._search, self._more = QLineEdit(placeholderText="Find a column"), label(role="faint")
        self._reset, self._list = button("Reset the values", lambda: self.edited.emit(()), "link"), column(spacing=5)
        super().__init__(hint, frame(column(self._search, self._reset, self._list, self._more, spacing=4)))
        self.lines: dict[str, ValueLine] = {}
        self._values: tuple[Given, ...] = ()
        self._search.setAccessibleName("Find a column")
        self._search.textChanged.connect(self._refresh)

    def display(self, value: Any, choices: Choices, scope: Scope) -> None:
        self._values, self._scope = value, scope
        self._refresh()

    def _refresh(self) -> None:
        scope, wanted = self._scope, self._search.text().casefold()
        names = [name for name in (scope.run.plan.columns if scope.run else ()) if name in scope.schema.by_name]
        matching = [scope.schema.by_name[name] for name in names if wanted in name.casefold()]
        if matching[:LISTED] != [line.about for line in self.lines.values()]:
            clear(self._list)
            self.lines = {about.name: ValueLine(about) for about in matching[:LISTED]}
            for name, line in self.lines.items():
                line.edited.connect(partial(self._set, name))
                self._list.addWidget(line)
        given = {each.column: each.value for each in self._values}
        for name, line in self.lines.items():
            line.display(given.get(name, UNSET), scope.outer.get("row") is not None)
        self._search.setVisible(len(names) > LISTED or bool(wanted))
        self._reset.setEnabled(bool(given))
        hidden = len(matching) - LISTED
        say(self._more, f"Search for the {count(hidden, 'other column')}." if hidden > 0 else "")

    def _set(self, name: str, value: str | None) -> None:
        """The column that was changed last stands last."""
        others = tuple(each for each in self._values if each.column != name)
        self.edited.emit(others if value == UNSET else (*others, Given(column=name, value=value)))
