"""The one window. It can be shown bare, with only the welcome page, so this module imports little but Qt."""

from __future__ import annotations

import threading
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from PySide6.QtCore import QByteArray, QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QPaintEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QWidget

from workbench.gui import faults, theme
from workbench.gui.focus import finish_typing, follow_layout
from workbench.gui.pages.welcome import WelcomePage
from workbench.gui.widgets.plain import column, frame
from workbench.gui.widgets.recent import Recent
from workbench.storage.settings import recall, remember

if TYPE_CHECKING:
    from workbench.session import Session

PAGES = ("Data", "Explore", "Prepare", "Model", "Evaluate", "Discover", "Report")
MENUS = ("&File", "&Edit", "&View", "&Help")
SIZE, MARGIN, FOOT = QSize(1280, 720), 10, 38


class Later:
    """Stands in for something that is made when it is first used."""

    def __init__(self, make: Callable[[], object]) -> None:
        self._make = make

    def __getattr__(self, name: str) -> Any:
        return getattr(self._make(), name)


class Window(QMainWindow):
    _posted = Signal(object)

    def __init__(self, bare: bool = False) -> None:
        super().__init__()
        self.closed = self._furnished = self._leaving = False
        self.painted: Callable[[], None] = lambda: None
        self.loading: threading.Thread | None = None  # Is importing, and must finish before this thread does so too.
        self._posted.connect(self._run_posted, Qt.ConnectionType.QueuedConnection)
        self.welcome = WelcomePage(cast("Session", Later(self.furnish)), self._choose)
        self.stack = QStackedWidget()
        self.stack.addWidget(self.welcome)
        self.setCentralWidget(room := frame(column(self.stack)))
        room.setContentsMargins(MARGIN, MARGIN, MARGIN, MARGIN + FOOT)  # As on the desk, so that nothing jumps.
        self.menu_titles = [self.menuBar().addMenu(title) for title in MENUS]
        for menu in self.menu_titles:
            menu.aboutToShow.connect(self.furnish)
        self.setWindowTitle("Workbench[*]")
        self.setWindowIcon(theme.icon("workbench"))
        self.setAcceptDrops(True)
        if not self.restoreGeometry(QByteArray.fromBase64(recall("window", "").encode())):
            screen = self.screen().availableSize()
            self.resize(SIZE.expandedTo(screen * 0.75).boundedTo(screen) if bare else SIZE)
        if not bare:
            self.furnish()

    def furnish(self) -> Session:
        """Add the session and all that needs it, if that is not done yet."""
        if not self._furnished:
            if self.loading:
                self.loading.join()
            from workbench.gui.desk import Desk
            from workbench.gui.files import Files
            from workbench.gui.menus import Menus
            from workbench.session import Session

            self.session, self._furnished = Session(self._post), True
            self.files = Files(self, self.session)
            self.menus = Menus(self, self.session, self.files, self.menu_titles, PAGES)
            self.desk = Desk(self.session, self.stack, self.menus.tool_buttons(), PAGES)
            self.navigation, self.tables = self.desk.navigation, self.desk.tables
            self.banner, self.job_bar = self.desk.banner, self.desk.job_bar
            self.setCentralWidget(self.desk)
            self.desk.show()
            self.session.changed.connect(self._retitle)
            theme.add_fonts()
            for recent in self.welcome.findChildren(Recent):
                recent.offer_recovery()
            if self.closed:
                self.session.close()
        return self.session

    def page(self, name: str) -> QWidget:
        return self.desk.page(name)

    def open(self, path: Path) -> None:
        self.furnish().open(path)

    def show_tutorial(self) -> None:
        self.furnish()
        self.menus.show_manual("tutorial")

    def report(self, error: BaseException) -> None:
        """Show an error that no one caught. Any thread may call this."""

        def show() -> None:
            from workbench.jobs.worker import Failure

            self.session.failed(Failure.of(error))

        if isinstance(error, KeyboardInterrupt):
            self._post(self.close)
        elif self._furnished and not self.closed:
            self._post(show)
        else:
            faults.log("".join(traceback.format_exception(error)))
            traceback.print_exception(error)

    def leave(self) -> None:
        """Close, with no more questions."""
        self._leaving = True
        self.close()

    def _choose(self) -> None:
        self.furnish()
        self.files.choose()

    def _post(self, function: Callable[[], object]) -> None:
        if not self.closed:
            self._posted.emit(function)

    def _run_posted(self, function: Callable[[], None]) -> None:
        if not self.closed:
            function()

    def _retitle(self) -> None:
        name = self.session.name.replace("[*]", "[*][*]")
        self.setWindowTitle(f"{name}[*] – Workbench" if name else "Workbench[*]")
        self.setWindowModified(self.session.unsaved)

    def paintEvent(self, event: QPaintEvent) -> None:
        self.painted()

    def focusNextPrevChild(self, forward: bool) -> bool:
        follow_layout(self)
        return super().focusNextPrevChild(forward)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        for url in event.mimeData().urls():
            if url.isLocalFile():
                self.open(Path(url.toLocalFile()))

    def closeEvent(self, event: QCloseEvent) -> None:
        finish_typing()
        if self._furnished and not (self._leaving or self.session.keeper.settled):
            event.ignore()
            self.session.keeper.leave(self.leave)
        elif not self.closed:
            self.closed = True
            remember("window", bytes(self.saveGeometry().toBase64().data()).decode())
            self.hide()
            for dialog in self.findChildren(QWidget):
                if dialog.isWindow():
                    dialog.hide()  # Or it would keep the program running.
            if self._furnished:
                self.session.close()
