"""How the file was read: one line above its table, which opens into the whole receipt."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabWidget, QWidget

from workbench.core.intake.inspection import Itemised, itemise
from workbench.core.lazy import pa
from workbench.core.spec import Spec
from workbench.core.table import Table
from workbench.gui.dialogs import Dialog
from workbench.gui.importing import import_again
from workbench.gui.widgets.grid import Grid
from workbench.gui.widgets.notes import Notes, action_button
from workbench.gui.widgets.plain import button, column, frame, label, row, scrolled
from workbench.gui.widgets.retyper import Retyper
from workbench.session import Session


class ReceiptBar(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.line, self.notes = label(role="faint"), Notes(session.apply)
        receipt = button(
            "Receipt", self._itemise, "link", "Every row that was skipped, and every cell that was changed."
        )
        options = button("Import options…", self._import_again, "link", "Read the file in another way.")
        self.setLayout(column(row((self.line, 1), receipt, options), self.notes, spacing=4))

    def display(self, table: Table) -> None:
        self.line.setText(table.source.summary)
        self.notes.display(table.source.notes)

    def _itemise(self) -> None:
        if table := self.session.project.table:

            def show(items: Itemised) -> None:
                if self.session.project.table == table:
                    ReceiptDialog(self.window(), self.session, table, items).open()

            self.session.start("Opening the receipt", itemise, table.source, lane="view", channel=self, done=show)

    def _import_again(self) -> None:
        if table := self.session.project.table:
            import_again(self, self.session, table)


class ReceiptDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, table: Table, items: Itemised) -> None:
        super().__init__(parent, f"How {table.name} was read")
        self.session, self.tabs, self.retyper = session, QTabWidget(), Retyper(self._apply)
        self.retyper.display(table.source)
        cards = [
            frame(
                row((label(note.message), 1), *(action_button(a, self._apply) for a in note.actions), margin=8), "card"
            )
            for note in items.decisions
        ]
        self.columns = _grid(items.columns)
        self.columns.clicked.connect(lambda at: self.retyper.choose(self._name_in(at.row())))
        undo = label("“Text, as written” undoes every change to a column's cells.", "faint")
        if cards:
            self.tabs.addTab(_tab(scrolled(*cards)), "Decisions")
        self.tabs.addTab(_tab(self.columns, self.retyper, undo), "Columns")
        self.tabs.addTab(_listed(items.rows, items.skipped, "No row was skipped."), f"Skipped rows ({items.skipped:,})")
        self.tabs.addTab(
            _listed(items.cells, items.changed, "No cell was changed."), f"Changed cells ({items.changed:,})"
        )
        where = label(table.source.path, "faint")
        where.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        foot = row((where, 1), button("Close", self.reject))
        self.setLayout(column(label(table.source.summary, "strong"), (self.tabs, 1), foot, margin=12))
        self.resize(820, 520)

    def _name_in(self, line: int) -> str:
        """From the grid itself, which may have been sorted."""
        assert self.columns.cells
        return self.columns.cells.text(line, 0)

    def _apply(self, change: Spec) -> None:
        self.accept()
        self.session.apply(change)


def _grid(table: pa.Table) -> Grid:
    grid = Grid()
    grid.show_table(table)
    grid.horizontalHeader().setStretchLastSection(pa.types.is_string(table.schema.types[-1]))
    return grid


def _tab(main: QWidget, *below: QWidget) -> QWidget:
    layout = column((main, 1), *below)
    layout.setContentsMargins(0, 8, 0, 0)
    return frame(layout)


def _listed(table: pa.Table, total: int, nothing: str) -> QWidget:
    if not total:
        return _tab(scrolled(label(nothing, "faint")))
    some = f"{table.num_rows:,} of the {total:,} are listed, from the top of the file."
    return _tab(_grid(table), *([label(some, "faint")] if table.num_rows < total else []))
