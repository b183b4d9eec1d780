"""The one window: pages in the order of the work, the current table above them, and the job bar below."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from pkgutil import resolve_name

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QMainWindow, QStackedWidget, QWidget

from workbench.core.catalogues import ANALYSES
from workbench.core.words import count
from workbench.gui import theme
from workbench.gui.files import Files
from workbench.gui.menus import Menus
from workbench.gui.pages.welcome import WelcomePage
from workbench.gui.widgets.banner import Banner
from workbench.gui.widgets.editors import ComboBox
from workbench.gui.widgets.job_bar import JobBar
from workbench.gui.widgets.plain import column, frame, label, row
from workbench.session import Session

PAGES = ("Data", "Explore", "Prepare", "Model", "Evaluate", "Discover", "Report")


class Window(QMainWindow):
    _posted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._posted.connect(self._run_posted, Qt.ConnectionType.QueuedConnection)
        self.session = Session(self._post)
        self.files = Files(self, self.session)
        self.menus = Menus(self, self.session, self.files, PAGES)
        self._pages: dict[str, QWidget] = {}
        self._closed = False
        self.welcome = WelcomePage(self.session, self.files.choose)
        self.navigation, self.stack, self.tables = QListWidget(), QStackedWidget(), ComboBox()
        self.banner, self.job_bar, self._size = Banner(), JobBar(self.session), label(role="faint", wrap=False)
        self.navigation.setProperty("role", "navigation")
        self.navigation.setAccessibleName("Pages")
        self.navigation.setFixedWidth(116)
        self.navigation.setIconSize(QSize(20, 20))
        for name in PAGES:
            QListWidgetItem(theme.icon(name.lower()), name, self.navigation)
        self.tables.setAccessibleName("Table")
        self.tables.setMinimumContentsLength(24)
        self._head = frame(row(self.tables, self._size, None, *self.menus.history_buttons(), spacing=10))
        self.stack.addWidget(self.welcome)
        body = row(self.navigation, (column(self._head, self.banner, (self.stack, 1)), 1), margin=10, spacing=12)
        self.setCentralWidget(frame(column((body, 1), self.job_bar, spacing=0)))
        self.setWindowIcon(theme.icon("workbench"))
        self.setAcceptDrops(True)
        self.resize(1280, 720)
        self.navigation.currentRowChanged.connect(self._navigate)
        self.tables.on_choice(self.session.choose_table)
        self.session.failed.connect(self.banner.display)
        self.session.changed.connect(self._refresh)
        self._refresh()

    def page(self, name: str) -> QWidget:
        """A page is loaded and built when it is first wanted."""
        if name not in self._pages:
            if name in ANALYSES:
                self._pages[name] = resolve_name("workbench.gui.pages.analyses:AnalysesPage")(self.session, name)
            else:
                self._pages[name] = resolve_name(f"workbench.gui.pages.{name.lower()}:{name}Page")(self.session)
            self.stack.addWidget(self._pages[name])
        return self._pages[name]

    def open(self, path: Path) -> None:
        self.banner.hide()
        self.files.open(path)

    def _post(self, function: Callable[[], None]) -> None:
        if not self._closed:
            self._posted.emit(function)

    def _run_posted(self, function: Callable[[], None]) -> None:
        if not self._closed:
            function()

    def _navigate(self, place: int) -> None:
        if PAGES[place] != self.session.project.page:
            self.session.go(PAGES[place])

    def _refresh(self) -> None:
        project, state = self.session.project, self.session.state()
        table = project.table
        name = self.session.path.name if self.session.path else table.name if table else ""
        self.setWindowTitle(f"{name}[*] – Workbench" if name else "Workbench[*]")
        self.setWindowModified(self.session.unsaved)
        self.navigation.setVisible(table is not None)
        self._head.setVisible(table is not None)
        self.stack.setCurrentWidget(self.page(project.page) if table else self.welcome)
        self.navigation.setCurrentRow(PAGES.index(project.page))
        self.tables.offer({table.id: table.name for table in project.tables}, table and table.id)
        schema = state.schema if state else None
        self._size.setText(f"{count(schema.rows, 'row')} × {count(len(schema.columns), 'column')}" if schema else "")

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        for url in event.mimeData().urls():
            if url.isLocalFile():
                self.open(Path(url.toLocalFile()))

    def closeEvent(self, event: QCloseEvent) -> None:
        self._closed = True
        self.session.close()
