"""The menu bar and its shortcuts."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QEvent, QObject, QSize
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QToolButton

from workbench.core.words import shorten
from workbench.gui import importing, theme
from workbench.gui.about import show_about
from workbench.gui.files import Files
from workbench.gui.manual import PAGE_TOPICS, Manual
from workbench.gui.preferences import apply_to_workers, edit_preferences
from workbench.gui.search import Search
from workbench.gui.widgets.plain import literal, tip
from workbench.session import Session
from workbench.storage.settings import recent_files, remember
from workbench.storage.sitting import abandoned

Key = QKeySequence.StandardKey
Role = QAction.MenuRole


class Menus(QObject):
    def __init__(
        self, window: QMainWindow, session: Session, files: Files, menus: Sequence[QMenu], pages: Sequence[str]
    ) -> None:
        super().__init__(window)
        self.window, self.session = window, session
        self._needing_table: list[QAction] = []
        self._manual: Manual | None = None
        file, edit, view, helping = menus
        self._add(file, "&New project", session.keeper.start_afresh, Key.New)
        self._add(file, "&Open…", files.choose, Key.Open, always=True)
        self.recent = file.addMenu("Open &recent")
        for text, do, keys in importing.commands(window, session):
            self._add(file, text, do, keys, always=True)
        self._add(file, "Replace the &data…", files.replace_data, "Ctrl+R")
        file.addSeparator()
        self._add(file, "&Save", files.save, Key.Save)
        self._add(file, "Save &as…", files.save_as, "Ctrl+Shift+S")
        self._add(file, "&Export the table…", files.export_table, "Ctrl+E")
        file.addSeparator()
        self._add(file, "&Close the table", session.close_table, "Ctrl+W")
        self._add(file, "&Quit", window.close, "Ctrl+Q", always=True).setMenuRole(Role.QuitRole)
        self.undo = self._add(edit, "Undo", session.undo, Key.Undo, always=True)
        self.redo = self._add(edit, "Redo", session.redo, always=True)
        self.redo.setShortcuts([QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")])
        edit.addSeparator()
        preferences = self._add(edit, "&Preferences…", lambda: edit_preferences(window, session), "Ctrl+,", always=True)
        preferences.setMenuRole(Role.PreferencesRole)
        self.search = self._add(view, "&Search for a command…", self._search, "Ctrl+K", always=True)
        view.addSeparator()
        for number, page in enumerate(pages, start=1):
            self._add(view, page, partial(session.go, page), f"Ctrl+{number}")
        self.help = self._add(helping, "&Help for this page", self.show_manual, Key.HelpContents, always=True)
        self._add(helping, "&Tutorial", lambda: self.show_manual("tutorial"), always=True)
        self._add(helping, "&Keyboard shortcuts", lambda: self.show_manual("window", "Shortcuts"), always=True)
        helping.addSeparator()
        self._add(helping, "&About Workbench", lambda: show_about(window), always=True).setMenuRole(Role.AboutRole)
        self.recent.aboutToShow.connect(self._list_recent)
        session.changed.connect(self._refresh)
        apply_to_workers(session)
        window.menuBar().installEventFilter(self)
        self._draw_icons()
        self._refresh()

    def tool_buttons(self) -> list[QToolButton]:
        buttons = []
        for name, action in self._tools().items():
            buttons.append(QToolButton(autoRaise=True))
            buttons[-1].setIconSize(QSize(18, 18))
            buttons[-1].setDefaultAction(action)
            buttons[-1].setAccessibleName(name.title())
        return buttons

    def show_manual(self, topic: str = "", heading: str = "") -> None:
        project = self.session.project
        self._manual = self._manual or Manual(self.window)
        self._manual.turn_to(topic or (PAGE_TOPICS[project.page] if project.table else "files"), heading)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.PaletteChange:
            self._draw_icons()
        return False

    def _tools(self) -> dict[str, QAction]:
        return {"undo": self.undo, "redo": self.redo, "search": self.search, "help": self.help}

    def _draw_icons(self) -> None:
        for name, action in self._tools().items():
            action.setIcon(theme.icon(name))
            action.setIconVisibleInMenu(False)

    def _search(self) -> None:
        self._list_recent()
        Search(self.window, self.session).open()

    def _add(
        self, menu: QMenu, text: str, do: Callable[[], object], keys: Key | str = "", always: bool = False
    ) -> QAction:
        action = menu.addAction(text)
        action.setShortcut(QKeySequence(keys))
        if keys:
            action.setToolTip(
                f"{action.iconText()} ({action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)})"
            )
        action.triggered.connect(lambda: do())
        if not always:
            self._needing_table.append(action)
        return action

    def _list_recent(self) -> None:
        self.recent.clear()
        for work in abandoned():
            text = f"Recover {shorten(work.name, 50)} ({work.when:%Y-%m-%d %H:%M})"
            self._add(self.recent, literal(text), partial(self.session.keeper.recover, work), always=True)
        for path in (paths := recent_files()):
            text = f"{shorten(path.name, 50)}  ({shorten(path.parent.name, 30)})"
            self._add(self.recent, literal(text), partial(self.session.open, path), always=True)
        self.recent.addSeparator()
        self._add(self.recent, "Clear the list", lambda: remember("recent", []), always=True).setEnabled(bool(paths))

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
