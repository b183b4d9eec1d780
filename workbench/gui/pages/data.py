"""The table itself, to sort, search, narrow down and edit."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit, QMenu

from workbench.core.analyses.explore import Profile, SomeRows
from workbench.core.browse import PART_ROWS, Browse
from workbench.core.errors import Refusal
from workbench.core.lazy import pa
from workbench.core.steps.table.cells import EditCell, parse_cell
from workbench.core.steps.table.filter import Condition, Filter
from workbench.core.table import Table
from workbench.core.words import count, shorten
from workbench.core.workspace import TableState
from workbench.gui.editors.basic import ComboBox
from workbench.gui.page import Page
from workbench.gui.widgets.grid import Grid
from workbench.gui.widgets.grid_menus import fill_cell_menu, fill_column_menu
from workbench.gui.widgets.plain import button, clear, column, frame, label, row
from workbench.gui.widgets.receipt import ReceiptBar
from workbench.jobs import views
from workbench.jobs.worker import Failure
from workbench.session import Session

PARTS = {
    "all": "All rows",
    "head": f"First {PART_ROWS}",
    "tail": f"Last {PART_ROWS}",
    "sample": f"{PART_ROWS} at random",
}
TYPING_PAUSE = 200  # Milliseconds.


class DataPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.browse = Browse()
        self._showing: tuple[Table, TableState] | None = None
        self.grid, self.receipt, self.menu, self.part = Grid(), ReceiptBar(session), QMenu(self), ComboBox()
        self.search = QLineEdit(placeholderText="Search all columns", clearButtonEnabled=True)
        self.search.setAccessibleName("Search")
        self.search.setFixedWidth(240)
        self.part.setAccessibleName("Rows")
        self.part.setMinimumContentsLength(11)
        self.found, self._chips = label(role="faint", wrap=False), row()
        self.warnings = button("", lambda: session.show(Profile()), "link", "Open the profile.")
        self._keep = button("Keep only these rows", self._make_filter, help="Add this filter as a step.")
        self._narrowed = frame(row(self._chips, self._keep, None))
        report = button("Add to report", self._add_to_report, help=f"Up to {PART_ROWS} of these rows.")
        tools = row(self.search, self.part, self.found, None, self.warnings, report)
        self.setLayout(column(self.receipt, tools, self._narrowed, (self.grid, 1), spacing=6))
        self._pause = QTimer(self, singleShot=True, interval=TYPING_PAUSE)
        self._pause.timeout.connect(self._searched)
        # Filling a new grid, painting it and starting its profile each get a turn. In one, they would be a stall.
        self._filled, self._painted = (QTimer(self, singleShot=True, interval=pause) for pause in (10, 60))
        self._filled.timeout.connect(lambda: self.grid.setUpdatesEnabled(True))
        self._painted.timeout.connect(self._profile)
        self.search.textChanged.connect(lambda: self._pause.start())
        self.search.returnPressed.connect(self._searched)
        self.part.on_choice(lambda part: self._change(part=part, seed=self.browse.seed + 1))
        QShortcut(QKeySequence.StandardKey.Find, self).activated.connect(self.search.setFocus)
        for widget in (self.grid, self.grid.head):
            widget.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.grid.customContextMenuRequested.connect(self._cell_menu)
        self.grid.head.customContextMenuRequested.connect(
            lambda at: self._column_menu(self.grid.head.logicalIndexAt(at))
        )
        self.grid.head.sectionClicked.connect(self._column_menu)

    def refresh(self) -> None:
        table, state = self.session.project.table, self.session.state()
        if table:
            self.receipt.display(table)
        if not table or not state or (self._showing and self._showing[1].file == state.file):
            return
        before, self._showing = self._showing, (table, state)
        if not before or before[0].id != table.id or _types(before[1]) != _types(state):
            self.browse = Browse()
            self.search.clear()
        same = bool(before and before[0].id == table.id)
        self.grid.setUpdatesEnabled(same)
        self._look(keep_place=same)
        self.warnings.hide()
        self._filled.start()
        self._painted.start()

    def _profile(self) -> None:
        if view := self.session.view(Profile()):  # The worker remembers it, so the profile is there when it is opened.
            quietly: dict[str, Any] = {"lane": "view", "channel": (self, "profile"), "failed": None}
            self.session.start("Profiling", views.count_warnings, view, done=self._profiled, **quietly)

    def _profiled(self, warnings: int) -> None:
        self.warnings.setText(f"Profile: {count(warnings, 'warning') if warnings else 'no warnings'}")
        self.warnings.show()

    def _searched(self) -> None:
        self._pause.stop()
        if self.search.text().strip() != self.browse.search:
            self._change(search=self.search.text().strip())

    def _change(self, **changes: Any) -> None:
        self.browse = replace(self.browse, **changes)
        self._look()

    def _narrow(self, condition: Condition) -> None:
        if condition not in self.browse.conditions:
            self._change(conditions=(*self.browse.conditions, condition))

    def _look(self, keep_place: bool = False) -> None:
        assert self._showing
        (table, state), browse = self._showing, self.browse
        self.part.offer(PARTS, browse.part)
        clear(self._chips)
        removals: dict[str, dict[str, Any]] = {
            one.caption(): {"conditions": tuple(c for c in browse.conditions if c != one)} for one in browse.conditions
        }
        for text, changes in (removals | ({f"Sorted by {browse.sort}": {"sort": ""}} if browse.sort else {})).items():
            self._chips.addWidget(button(f"{shorten(text, 36)}  ×", partial(self._change, **changes), help="Remove."))
        self._keep.setVisible(bool(browse.conditions))
        self._narrowed.setVisible(bool(browse.conditions or browse.sort))
        show = partial(self._show, state, browse, keep_place)
        if browse.everything:
            self.session.pool.abandon(self)
            show(None)
        else:
            self.session.start("Finding the rows", views.browse, table, browse, lane="view", channel=self, done=show)

    def _show(self, state: TableState, browse: Browse, keep_place: bool, positions: pa.Array | None) -> None:
        scrolled, current = self.grid.verticalScrollBar().value(), self.grid.currentIndex()
        self.grid.show_table(state.rows, state.schema, positions)
        cells = self.grid.cells
        assert cells
        cells.editable = True
        cells.edited.connect(self._edit, Qt.ConnectionType.QueuedConnection)
        self.grid.head.sorted_by = (cells.names.index(browse.sort), browse.descending) if browse.sort else None
        if keep_place and current.isValid():
            self.grid.setCurrentIndex(cells.index(current.row(), current.column()))
        self.grid.verticalScrollBar().setValue(scrolled if keep_place else 0)
        some = cells.rowCount() < state.schema.rows
        self.found.setText(f"{cells.rowCount():,} of {count(state.schema.rows, 'row')}" if some else "")

    def _fresh_menu(self) -> QMenu:
        self.menu.deleteLater()
        self.menu = QMenu(self)
        return self.menu

    def _column_menu(self, section: int) -> None:
        def sort(name: str, descending: bool) -> None:
            self._change(sort=name, descending=descending)

        head = self.grid.head
        if 0 <= section < len(head.columns) and self.session.state():
            fill_column_menu(self._fresh_menu(), self.session, head.columns[section], sort, self._narrow)
            self.menu.popup(head.mapToGlobal(QPoint(max(head.sectionViewportPosition(section), 0), head.height())))

    def _cell_menu(self, point: QPoint) -> None:
        if (index := self.grid.indexAt(point)).isValid() and (cells := self.grid.cells):
            menu, place = self._fresh_menu(), (index.row(), index.column())
            fill_cell_menu(
                menu, self.grid.head.columns[place[1]], cells.value(*place), cells.text(*place), self._narrow
            )
            menu.addSeparator()
            menu.addAction("Copy", lambda: self.grid.copy())
            menu.addAction("Copy with the column names", lambda: self.grid.copy(names=True))
            menu.addAction("Edit this cell", lambda: self.grid.edit(cells.index(*place)))
            menu.addAction("Column…", lambda: self._column_menu(place[1]))
            menu.popup(self.grid.viewport().mapToGlobal(point))

    def _edit(self, number: int, name: str, text: str) -> None:
        assert self._showing
        table, state = self._showing
        try:
            parse_cell(text, state.schema.by_name[name].type, name)
        except Refusal as refusal:
            self.session.failed(Failure(str(refusal)))
        else:
            self.session.apply(EditCell(source=table.source.id, row=number, column=name, value=text))

    def _make_filter(self) -> None:
        conditions = self.browse.conditions
        self._change(conditions=())
        self.session.apply(Filter(conditions=conditions))

    def _add_to_report(self) -> None:
        chosen: dict[str, Any] = vars(self.browse) | ({"part": "head"} if self.browse.part == "all" else {})
        if view := self.session.view(SomeRows(**chosen)):
            self.session.add_to_report(view, tables=True)


def _types(state: TableState) -> list[tuple[str, str]]:
    return [(column.name, column.type) for column in state.schema.columns]
