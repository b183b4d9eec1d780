"""Old values beside new ones, a line for each, and always one more line to type in."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCompleter, QLineEdit

from workbench.core.scope import Scope
from workbench.core.spec import Hint
from workbench.core.steps.table.values import Replacement
from workbench.gui.editors.basic import Choices, Editor
from workbench.gui.widgets.plain import column, frame, label, row


class ReplacementsEditor(Editor):
    def __init__(self, hint: Hint) -> None:
        self._list = column(spacing=3)
        super().__init__(hint, frame(self._list))
        self.lines: list[tuple[QLineEdit, QLineEdit]] = []
        self._pairs: tuple[Replacement, ...] = ()
        self._levels: list[str] = []

    def display(self, value: Any, choices: Choices, scope: Scope) -> None:
        chosen = (scope.schema.by_name.get(name) for name in scope.outer.get("columns", ())[:5])
        levels = sorted({level for known in chosen if known for level in known.levels})
        renewed = levels != self._levels or len(self.lines) <= len(value)
        self._pairs, self._levels = tuple(value), levels
        while len(self.lines) <= len(value):
            self._add_line()
        for place, (old, new) in enumerate(self.lines):
            pair = value[place] if place < len(value) else Replacement()
            for line, text, word in ((old, pair.old, "Old value"), (new, pair.new, "New value")):
                if line.text() != text:
                    line.setText(text)
                line.setPlaceholderText("A gap" if pair.old or pair.new else word)
            if holder := old.parentWidget():
                holder.setVisible(place <= len(value))
            if renewed:
                old.setCompleter(QCompleter(levels, old, caseSensitivity=Qt.CaseSensitivity.CaseInsensitive))

    def _add_line(self) -> None:
        old, new = QLineEdit(), QLineEdit()
        for line, word in ((old, "Old"), (new, "New")):
            line.setAccessibleName(f"{word} value {len(self.lines) + 1}")
            line.textEdited.connect(self._emit)
            line.editingFinished.connect(self._emit)
        self.lines.append((old, new))
        self._list.addWidget(frame(row(old, label("→", wrap=False), new, spacing=4)))

    def _emit(self) -> None:
        pairs = [Replacement(old=old.text(), new=new.text()) for old, new in self.lines[: len(self._pairs) + 1]]
        while pairs and pairs[-1] == Replacement():
            pairs.pop()
        if tuple(pairs) != self._pairs:
            self.edited.emit(tuple(pairs))
