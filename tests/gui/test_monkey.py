"""Seeded random use of the window on awkward tables must meet no unexpected error. MONKEY=first,count,actions runs
more seeds, or longer."""

import os
import random

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QDialog,
    QHeaderView,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QSlider,
    QTabBar,
    QWidget,
)

from tests.tables import awkward, customers
from workbench.core.evaluation.experiment import Experiment
from workbench.core.models.linear import Linear
from workbench.core.models.trees import DecisionTree
from workbench.gui.widgets.figure_view import FigureView
from workbench.gui.window import PAGES

LEFT = Qt.MouseButton.LeftButton
FIRST, SEEDS, ACTIONS = map(int, os.environ.get("MONKEY", "0,1,150").split(","))
USABLE = (QAbstractButton, QAbstractItemView, QComboBox, QLineEdit, QPlainTextEdit, QSlider, QTabBar, FigureView)
TYPED = ("", "0", "1", "2", "-1", "0.5", "7", "1e9", "3, 1", "가$_$", "<b>&", "2023-01-05", "age", "income * 2")
SLOW = ("Auto-tune", "Tune", "Verify", "Quit", "New window")  # Tests of their own cover these.


class Monkey:
    def __init__(self, analyst, seed):
        self.analyst, self.qtbot, self.random, self.log = analyst, analyst.qtbot, random.Random(seed), []

    def act(self):
        window = self.analyst.window
        dialogs = [dialog for dialog in window.findChildren(QDialog) if dialog.isVisible()]
        top = QApplication.activePopupWidget() or QApplication.activeModalWidget() or (dialogs or [window])[-1]
        if isinstance(top, QMenu):
            self.choose_from(top)
        elif top is not window and self.random.random() < 0.3:
            top.close()
        elif top is window and self.random.random() < 0.1:
            self.analyst.session.go(self.random.choice(PAGES))
        elif top is window and self.random.random() < 0.04:
            self.choose_from(self.random.choice(window.menu_titles[1:3]))
        elif widgets := [w for w in top.findChildren(QWidget) if self.usable(w) and w.window() is top]:
            lists = [w for w in widgets if w.property("role") == "menu"]
            self.use(self.random.choice(widgets + lists * 5))

    def usable(self, widget):
        slow = isinstance(widget, QAbstractButton) and widget.text().startswith(SLOW)
        return isinstance(widget, USABLE) and widget.isVisible() and widget.isEnabled() and not slow

    def choose_from(self, menu):
        entries = [a for a in menu.actions() if a.isEnabled() and a.isVisible() and not a.isSeparator()]
        menu.hide()
        if entries := [entry for entry in entries if not entry.text().replace("&", "").startswith(SLOW)]:
            entry = self.random.choice(entries)
            self.log.append(entry.text())
            self.choose_from(entry.menu()) if entry.menu() else entry.trigger()

    def point(self, widget):
        return QPoint(self.random.randrange(max(widget.width(), 1)), self.random.randrange(max(widget.height(), 1)))

    def use(self, widget):
        name = widget.accessibleName() or (widget.text() if isinstance(widget, QAbstractButton) else "")
        self.log.append(f"{self.analyst.session.project.page}: {type(widget).__name__} {name}")
        if isinstance(widget, QAbstractButton):
            menu = widget.menu() if hasattr(widget, "menu") else None
            self.choose_from(menu) if menu else self.qtbot.mouseClick(widget, LEFT, pos=QPoint(8, widget.height() // 2))
        elif isinstance(widget, QComboBox) and widget.count():
            widget.setCurrentIndex(place := self.random.randrange(widget.count()))
            widget.activated.emit(place)
        elif isinstance(widget, QLineEdit):
            widget.selectAll()
            widget.insert(self.random.choice(TYPED))
            self.qtbot.keyClick(widget, Qt.Key.Key_Return)
        elif isinstance(widget, QPlainTextEdit) and not widget.isReadOnly():
            widget.setPlainText(self.random.choice(TYPED))
        elif isinstance(widget, FigureView) and self.random.random() < 0.5:
            self.qtbot.mousePress(widget, LEFT, pos=self.point(widget))
            self.qtbot.mouseMove(widget, end := self.point(widget))
            self.qtbot.mouseRelease(widget, LEFT, pos=end)
        elif isinstance(widget, QHeaderView) or not isinstance(widget, QComboBox):
            target = widget.viewport() if isinstance(widget, QAbstractItemView) else widget
            self.qtbot.mouseClick(target, LEFT, pos=self.point(target))


@pytest.mark.parametrize("seed", range(FIRST, FIRST + SEEDS))
def test_random_use(analyst, tmp_path, seed):
    monkey, session = Monkey(analyst, seed), analyst.session
    for name, frame in {**awkward(), "usual": customers(60)}.items():
        frame.to_csv(tmp_path / f"{name}.csv", index=False)
        session.open(tmp_path / f"{name}.csv")
        analyst.until(lambda: not session.pool.jobs)
        target = monkey.random.choice(frame.columns[-2:])
        session.apply(Experiment(target=target, models=(Linear(), DecisionTree()), folds=2))
        analyst.until(lambda: not session.pool.jobs)
        for _ in range(ACTIONS // 7):
            monkey.act()
            analyst.qtbot.wait(2)
            if monkey.random.random() < 0.8:  # Now and then the next click comes too soon.
                analyst.until(lambda: not session.pool.jobs)
            assert not analyst.faults, f"{name}: {monkey.log[-6:]}\n{analyst.faults[0]}"
    analyst.wait()
    assert len(set(monkey.log)) > 20
