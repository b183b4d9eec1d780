"""The menu bar and its shortcuts."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QToolButton

from workbench.core.words import shorten
from workbench.gui import importing, theme
from workbench.gui.files import Files
from workbench.gui.widgets.plain import literal, tip
from workbench.session import Session

Key = QKeySequence.StandardKey


class Menus:
    def __init__(self, window: QMainWindow, session: Session, files: Files, pages: Sequence[str]) -> None:
        self.session = session
        self._needing_table: list[QAction] = []
        bar = window.menuBar()
        file, edit, view = bar.addMenu("&File"), bar.addMenu("&Edit"), bar.addMenu("&View")
        self._add(file, "&Open…", files.choose, Key.Open, always=True)
        for text, do, keys in importing.commands(window, session):
            self._add(file, text, do, keys, always=True)
        file.addSeparator()
        self._add(file, "&Save", files.save, Key.Save)
        self._add(file, "Save &as…", files.save_as, "Ctrl+Shift+S")
        self._add(file, "&Export the table…", files.export_table, "Ctrl+E")
        file.addSeparator()
        self._add(file, "&Close the table", session.close_table, Key.Close)
        self._add(file, "&Quit", window.close, "Ctrl+Q", always=True)
        self.undo = self._add(edit, "Undo", session.undo, Key.Undo, always=True)
        self.redo = self._add(edit, "Redo", session.redo, always=True)
        self.redo.setShortcuts([QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")])
        for number, page in enumerate(pages, start=1):
            self._add(view, page, partial(session.go, page), f"Ctrl+{number}")
        session.changed.connect(self._refresh)
        self._refresh()

    def history_buttons(self) -> list[QToolButton]:
        buttons = []
        for name, action in (("undo", self.undo), ("redo", self.redo)):
            action.setIcon(theme.icon(name))
            buttons.append(QToolButton(autoRaise=True))
            buttons[-1].setDefaultAction(action)
        return buttons

    def _add(
        self, menu: QMenu, text: str, do: Callable[[], object], keys: Key | str = "", always: bool = False
    ) -> QAction:
        action = menu.addAction(text)
        action.setShortcut(QKeySequence(keys))
        action.triggered.connect(lambda: do())
        if not always:
            self._needing_table.append(action)
        return action

    def _refresh(self) -> None:
        for action in self._needing_table:
            action.setEnabled(self.session.project.table is not None)
        for verb, action, what in (
            ("Undo", self.undo, self.session.undo_label),
            ("Redo", self.redo, self.session.redo_label),
        ):
            text = f"{verb}: {shorten(what, 50)}" if what else verb
            action.setText(literal(text))
            action.setToolTip(tip(text))
            action.setEnabled(bool(what))
