"""A box for each cluster's name."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QLineEdit

from workbench.core.analyses.discover.clusters.clustering import method_settings, naming_key
from workbench.core.scope import Scope
from workbench.core.spec import Hint
from workbench.gui.editors.basic import Choices, Editor
from workbench.gui.widgets.plain import column, frame


class ClusterNamesEditor(Editor):
    def __init__(self, hint: Hint) -> None:
        self._boxes = column(spacing=3)
        super().__init__(hint, frame(self._boxes))
        self.lines: list[QLineEdit] = []
        self._all: dict[str, tuple[str, ...]] = {}
        self._key = ""

    def display(self, value: Any, choices: Choices, scope: Scope) -> None:
        key = naming_key(scope.outer)
        same, self._all, self._key = key == self._key, value, key
        names = value.get(key, ())
        # Where the method finds the number itself, there is always a box for one more.
        wanted = method_settings(scope.outer).get("k") or max(3, len(names) + 2)
        while len(self.lines) < wanted:
            self._add_line()
        for place, line in enumerate(self.lines):
            line.setVisible(place < wanted)
            if not (same and line.isModified()):  # A refresh must not wipe what is being typed.
                line.setText(names[place] if place < len(names) else "")

    def _add_line(self) -> None:
        number = len(self.lines) + 1
        line = QLineEdit(placeholderText=f"Cluster {number}")
        line.setAccessibleName(f"Name of cluster {number}")
        line.editingFinished.connect(partial(self._finish, line))
        self._boxes.addWidget(line)
        self.setTabOrder(self.lines[-1] if self.lines else self._boxes.parentWidget() or self, line)
        self.lines.append(line)

    def _finish(self, line: QLineEdit) -> None:
        line.setModified(False)
        names = [box.text().strip() for box in self.lines]
        while names and not names[-1]:
            names.pop()
        if tuple(names) != self._all.get(self._key, ()):
            self.edited.emit({**self._all, self._key: tuple(names)})
