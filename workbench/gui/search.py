"""The command search: every menu entry, button, view, step and table, found by a few typed letters."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QHeaderView,
    QLineEdit,
    QMainWindow,
    QMenu,
    QPushButton,
    QTreeWidget,
    QTreeWidgetItem,
)

from workbench.core.analyses.base import Analysis
from workbench.core.catalogues import ANALYSES, FEATURE_STEPS, TABLE_STEPS
from workbench.core.steps.base import FeatureStep, Step, TableStep
from workbench.gui import theme
from workbench.gui.dialogs import Dialog
from workbench.gui.widgets.form import new_spec
from workbench.gui.widgets.plain import column, label, tip
from workbench.session import Session

MOVES = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


@dataclass(frozen=True)
class Command:
    name: str
    place: str  # Where it is found without the search.
    do: Callable[[], object]
    about: str = ""

    def distance(self, typed: str) -> int | None:
        """Lower is a closer match, and None is no match."""
        name, typed = self.name.casefold(), typed.casefold().strip()
        if name.startswith(typed):
            return int(name != typed)
        texts = (name, f"{name} {self.place}".casefold(), f"{name} {self.place} {self.about}".casefold())
        return next((far for far, text in enumerate(texts, 2) if all(word in text for word in typed.split())), None)


def commands(window: QMainWindow, session: Session) -> list[Command]:
    found = [command for menu in window.menuBar().findChildren(QMenu) for command in _of_menu(menu)]
    if session.state():
        found = [*_of_catalogues(session), *_of_project(session), *found]
    for button in window.findChildren(QPushButton):
        usable = button.isVisible() and button.isEnabled() and button.window() is window
        if usable and button.text() and not button.menu():
            found.append(Command(_plain(button.text()), "On this page", button.click))
    return found


def _of_menu(menu: QMenu) -> Iterator[Command]:
    for action in menu.actions():
        if action.isEnabled() and not action.isSeparator() and not action.menu():
            keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            yield Command(_plain(action.text()), f"{_plain(menu.title())} · {keys}".strip(" ·"), action.trigger)


def _plain(text: str) -> str:
    """Without the marks of shortcut letters."""
    return re.sub("&(.)", r"\1", text)


def _of_catalogues(session: Session) -> Iterator[Command]:
    scope = session.scope()

    def show(kind: type[Analysis]) -> None:
        session.show(session.last_used([kind]).fill(scope))

    def draft(kind: type[Step]) -> None:
        step = new_spec(kind, scope)
        assert isinstance(step, TableStep | FeatureStep)
        session.draft(step)

    for page, kinds in ANALYSES.items():
        for kind in kinds:
            if kind.needs_run and not (scope.run and scope.run.chosen):
                yield Command(kind.label, f"{page} · needs a model", partial(session.go, page), kind.about())
            elif kind.suits(scope):
                yield Command(kind.label, f"{page} · {kind.group}", partial(show, kind), kind.about())
    for step in (*TABLE_STEPS, *FEATURE_STEPS):
        yield Command(step.label, "Prepare · Add a step", partial(draft, step), step.about())


def _of_project(session: Session) -> Iterator[Command]:
    def compare() -> None:
        session.go("Model")
        if session.project.experiment.target:
            session.compare(session.project.experiment)

    yield Command("Compare models", "Model", compare, "train, predict, leaderboard")
    for table in session.project.tables:
        if table is not session.project.table:
            yield Command(table.name, "Table", partial(session.choose_table, table.id))


class Search(Dialog):
    def __init__(self, window: QMainWindow, session: Session) -> None:
        super().__init__(window, "Search for a command")
        self._commands = commands(window, session)
        self.matches: list[Command] = []
        self.line, self.list = QLineEdit(placeholderText="Type a chart, a step or a command"), QTreeWidget()
        self._none = label("Nothing matches. Try fewer words.", "faint")
        self.line.setAccessibleName("Search")
        self.list.setAccessibleName("Commands")
        self.list.setColumnCount(2)
        self.list.setHeaderHidden(True)
        self.list.setRootIsDecorated(False)
        self.list.setUniformRowHeights(True)
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.setLayout(column(self.line, self._none, (self.list, 1), margin=10))
        self.resize(600, 400)
        self.line.textChanged.connect(self._filter)
        self.line.returnPressed.connect(self._run)
        self.list.clicked.connect(self._run)
        self._filter("")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in MOVES:
            self.list.keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    def _filter(self, typed: str) -> None:
        matching = [command for command in self._commands if command.distance(typed) is not None]
        self.matches = sorted(matching, key=lambda command: command.distance(typed) or 0)
        self.list.clear()
        for command in self.matches:
            item = QTreeWidgetItem(self.list, [command.name, command.place])
            item.setForeground(1, theme.colour("faint"))
            item.setToolTip(0, tip(command.about))
        self.list.setCurrentIndex(self.list.model().index(0, 0))
        self._none.setVisible(not self.matches)

    def _run(self) -> None:
        if self.matches:
            command = self.matches[self.list.currentIndex().row()]
            self.accept()
            command.do()
