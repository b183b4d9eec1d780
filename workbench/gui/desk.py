"""What the window holds: pages in the order of the work, the current table above them, and the job bar below."""

from collections.abc import Sequence
from pkgutil import resolve_name

from PySide6.QtCore import QEvent, QSize
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStackedWidget, QWidget

from workbench.core.catalogues import ANALYSES
from workbench.core.lazy import pa
from workbench.core.words import count
from workbench.gui import theme
from workbench.gui.editors.basic import ComboBox
from workbench.gui.pages.welcome import WelcomePage
from workbench.gui.widgets.banner import Banner
from workbench.gui.widgets.grid import Grid
from workbench.gui.widgets.job_bar import JobBar
from workbench.gui.widgets.plain import column, frame, label, row
from workbench.session import Session


class Desk(QWidget):
    def __init__(self, session: Session, stack: QStackedWidget, tools: Sequence[QWidget], pages: Sequence[str]) -> None:
        """`stack` holds the welcome page."""
        super().__init__()
        self.session, self.stack, self._names = session, stack, pages
        self._pages: dict[str, QWidget] = {}
        self._welcome = stack.findChildren(WelcomePage)[0]
        self.navigation, self.tables, self.first_rows = QListWidget(), ComboBox(), Grid()
        self.banner, self.job_bar, self._size = Banner(session), JobBar(session), label(role="faint", wrap=False)
        self.navigation.setProperty("role", "navigation")
        self.navigation.setAccessibleName("Pages")
        self.navigation.setFixedWidth(max(116, self.fontMetrics().horizontalAdvance(max(pages, key=len)) + 60))
        self.navigation.setIconSize(QSize(20, 20))
        for name in pages:
            QListWidgetItem(name, self.navigation).setSizeHint(QSize(0, self.fontMetrics().height() + 24))
        self.tables.setAccessibleName("Table")
        self.tables.setMinimumContentsLength(24)
        self.first_rows.setAccessibleName("First rows")
        self._glimpsed: pa.Table | None = None
        words = label("These are the first rows. The rest is being read…", "faint")
        self._glimpse = frame(column(words, (self.first_rows, 1)))
        stack.addWidget(self._glimpse)
        self._head = frame(row(self.tables, self._size, None, row(*tools, spacing=2), spacing=10))
        body = row(self.navigation, (column(self._head, self.banner, (stack, 1)), 1), margin=10, spacing=12)
        self.setLayout(column((body, 1), self.job_bar, spacing=0))
        self.navigation.currentRowChanged.connect(self._navigate)
        self.tables.on_choice(session.choose_table)
        session.changed.connect(self._refresh)
        self._draw_icons()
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

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._draw_icons()

    def _draw_icons(self) -> None:
        for place, name in enumerate(self._names):
            self.navigation.item(place).setIcon(theme.icon(name.lower()))

    def _navigate(self, place: int) -> None:
        if self._names[place] != self.session.project.page:
            self.session.go(self._names[place])

    def _refresh(self) -> None:
        project, state, rows = self.session.project, self.session.state(), self.session.first_rows
        table, reading = project.table, rows is not None
        if rows is not self._glimpsed:
            self._glimpsed = rows
            if reading:
                self.first_rows.show_table(rows)
        self.navigation.setVisible(table is not None)
        self.navigation.setEnabled(not reading)
        self._head.setVisible(table is not None and not reading)
        self.navigation.setCurrentRow(self._names.index(project.page))
        self.tables.offer({table.id: table.name for table in project.tables}, table and table.id)
        schema = state.schema if state else None
        self._size.setText(f"{count(schema.rows, 'row')} × {count(len(schema.columns), 'column')}" if schema else "")
        self.stack.setCurrentWidget(self._glimpse if reading else self.page(project.page) if table else self._welcome)
