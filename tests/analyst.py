"""Uses the real window with mouse and keyboard, finding things by the words on the screen."""

import os

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QLineEdit,
    QListWidget,
    QMenu,
    QTabBar,
    QWidget,
)

from workbench.gui import dialogs, theme
from workbench.gui.editors.basic import SeveralChoices
from workbench.gui.window import Window
from workbench.session.keeper import DISCARD

LEFT = Qt.MouseButton.LeftButton
PATIENCE = 180_000


class Analyst:
    def __init__(self, qtbot, monkeypatch):
        self.qtbot, self.faults, self.files = qtbot, [], []
        self.careful = False  # Unless set, the prompt on unsaved work is answered with “Don’t save”.
        for name in ("ask_to_open", "ask_to_save"):
            monkeypatch.setattr(dialogs, name, lambda *_: self.files.pop(0) if self.files else None)
        if not QApplication.instance().styleSheet():
            theme.apply("light")
        self.start()

    def start(self):
        self.window = Window()
        self.session = self.window.session
        self.session.failed.connect(lambda failure: failure.details and self.faults.append(failure.details))
        self.session.pool.environment["WORKBENCH_HOME"] = os.environ["WORKBENCH_HOME"]  # A fork has an older one.
        self.window.show()
        self.window.activateWindow()
        self.session.pool.warm_up()

    def leave(self):
        self.window.leave()
        self.window.deleteLater()
        self.qtbot.wait(1)

    @property
    def page(self):
        return self.window.stack.currentWidget()

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)

    def wait(self):
        """Until no job is left, and none has followed."""
        while True:
            self.until(lambda: not self.session.pool.jobs)
            self.qtbot.wait(15)
            if not self.careful and DISCARD in self.answers:
                self.click(DISCARD, wait=False)
            elif not self.session.pool.jobs and not self._settling():
                return

    def _settling(self):
        """Whether the window is about to act by itself, as a chart does after it is resized."""
        return any(t.isActive() and t.isSingleShot() and t.interval() <= 100 for t in self.window.findChildren(QTimer))

    @property
    def answers(self):
        """The buttons of the question that is being asked, if one is."""
        asked = [dialog for dialog in self.window.findChildren(QDialog, "question") if dialog.isVisible()]
        return [button.text() for dialog in asked for button in dialog.findChildren(QAbstractButton)]

    def press(self, keys):
        """A shortcut, such as "Ctrl+K"."""
        self.window.activateWindow()
        self.until(self.window.isActiveWindow)
        self.qtbot.keySequence(self.window, QKeySequence(keys))
        self.wait()

    def find(self, kind=QWidget, where=lambda widget: True):
        """The last such widget that is showing, which is a dialog's before the window's."""
        QApplication.processEvents()
        found = [widget for widget in self.window.findChildren(kind) if widget.isVisible() and where(widget)]
        assert found, f"no such {kind.__name__} is showing"
        return max(reversed(found), key=lambda widget: widget.window() is not self.window)

    def named(self, kind, name):
        return self.find(kind, lambda widget: widget.accessibleName() == name)

    def click(self, text, wait=True):
        widget = self.find(QAbstractButton, lambda button: button.text().replace("&&", "&").startswith(text))
        assert widget.isEnabled(), f"{text} is disabled"
        self.qtbot.mouseClick(
            widget, LEFT, pos=widget.rect().center() if widget.inherits("QPushButton") else _box(widget)
        )
        if wait:
            self.wait()

    def menu(self, text):
        """Choose a menu's entry."""
        menus = self.window.findChildren(QMenu)
        entries = (action for menu in menus for action in menu.actions() if action.isEnabled() and action.isVisible())
        next(action for action in entries if action.text().replace("&", "").startswith(text)).trigger()
        for menu in menus:
            menu.hide()
        self.wait()

    def pick(self, text, widget=None):
        """Click a line of a list."""
        exact = Qt.MatchFlag.MatchExactly
        widget = widget or self.find(QListWidget, lambda found: found.findItems(text, exact))
        item = widget.findItems(text, exact)[0]
        widget.scrollToItem(item)
        self.qtbot.mouseClick(widget.viewport(), LEFT, pos=widget.visualItemRect(item).center())
        self.wait()

    def go(self, page):
        self.pick(page, self.window.navigation)

    def tab(self, text):
        bar = self.find(QTabBar, lambda bar: text in map(bar.tabText, range(bar.count())))
        self.qtbot.mouseClick(bar, LEFT, pos=bar.tabRect([*map(bar.tabText, range(bar.count()))].index(text)).center())
        self.wait()

    def choose(self, name, text):
        """Choose from the drop-down list with this label."""
        box = self.named(QComboBox, name)
        assert box.findText(text) >= 0, f"{name} offers {[box.itemText(i) for i in range(box.count())]}"
        box.showPopup()
        box.view().setCurrentIndex(box.model().index(box.findText(text), 0))
        self.qtbot.keyClick(box.view(), Qt.Key.Key_Return)
        self.wait()

    def tick(self, name, *texts):
        """Toggle entries of the list to tick that has this label."""
        editor = self.find(SeveralChoices, lambda editor: editor.hint.label == name)
        self.qtbot.mouseClick(editor.button, LEFT)
        for text in texts:
            self.pick(text, editor.list)
        editor.popup.close()

    def type(self, name, text):
        line = self.named(QLineEdit, name)
        line.selectAll()
        line.insert(text)  # Key events cannot carry Korean.
        self.qtbot.keyClick(line, Qt.Key.Key_Return)
        self.wait()

    def open(self, path):
        self.files.append(path)
        self.menu("Open…")

    def compare(self, target):
        self.go("Model")
        self.choose("Target", target)
        self.click("Compare")
        return self.session.project.run

    def click_chart(self, x, y, panel=0):
        figure = self.page.pane.figure
        self.qtbot.mouseClick(figure, LEFT, pos=figure.point_of(panel, x, y).toPoint())
        self.wait()

    def drag_chart(self, start, end, panel=0):
        figure = self.page.pane.figure
        start, end = (figure.point_of(panel, *point).toPoint() for point in (start, end))
        self.qtbot.mousePress(figure, LEFT, pos=start)
        self.qtbot.mouseMove(figure, end)
        self.qtbot.mouseRelease(figure, LEFT, pos=end)
        self.wait()


def _box(checkbox):
    point = checkbox.rect().center()
    point.setX(8)
    return point
