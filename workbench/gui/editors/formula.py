"""A formula, with lists that put a column or a function where the cursor is."""

from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QPlainTextEdit

from workbench.core.scope import Scope
from workbench.core.spec import Hint
from workbench.core.steps.table.formula_syntax import SIGNATURES, reference
from workbench.gui.editors.basic import Choices, ComboBox, Editor
from workbench.gui.widgets.plain import column, frame, label

SIGNS = 'Signs: + - * / ^ % and & to join text. Tests: = != < <= > >= with and, or, not. Text stands in "quotes".'


class FormulaEditor(Editor):
    def __init__(self, hint: Hint) -> None:
        self.text = QPlainTextEdit(placeholderText="[price] / [area]", tabChangesFocus=True)
        self.columns, self.functions = ComboBox(), ComboBox()
        super().__init__(hint, frame(column(self.text, self.columns, self.functions, label(SIGNS, "faint"), spacing=4)))
        self.setFocusProxy(self.text)
        self.text.setAccessibleName(hint.label)
        self.text.setFixedHeight(110)
        self.text.textChanged.connect(lambda: self.edited.emit(self.text.toPlainText()))
        for box, name in ((self.columns, "Insert a column"), (self.functions, "Insert a function")):
            box.setAccessibleName(name)
            box.setPlaceholderText(name)
        self.functions.offer({name: form.replace("?", "") for name, form in SIGNATURES.items()}, None)
        self.columns.on_choice(lambda name: self._insert(reference(name)))
        self.functions.on_choice(
            lambda name: self._insert(f"{name}({self.text.textCursor().selectedText()})", back=True)
        )

    def display(self, value: Any, choices: Choices, scope: Scope) -> None:
        self.columns.offer({name: name for name in scope.schema.names()}, None)
        if value != self.text.toPlainText():
            with QSignalBlocker(self.text):
                self.text.setPlainText(value)
                self.text.moveCursor(QTextCursor.MoveOperation.End)

    def _insert(self, text: str, back: bool = False) -> None:
        self.text.insertPlainText(text)
        if back:
            self.text.moveCursor(QTextCursor.MoveOperation.Left)
        self.functions.setCurrentIndex(-1)
        self.text.setFocus()
