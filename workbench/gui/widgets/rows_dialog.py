"""The rows behind a part of a chart."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from workbench.core.frames import ROW
from workbench.core.outputs import TABLE_FORMATS
from workbench.core.steps.table.picked import MOST_PICKED, PickRows
from workbench.core.words import count
from workbench.gui import dialogs
from workbench.gui.widgets.grid import Grid
from workbench.gui.widgets.plain import button, column, label, row
from workbench.jobs.views import Destination, save_rows
from workbench.session import Session


class RowsDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session, found: Destination) -> None:
        super().__init__(parent)
        assert found.state and found.positions is not None
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Rows")
        self.resize(900, 480)
        self.grid = Grid()
        self.grid.show_table(found.state.rows, found.state.schema, found.positions)

        def save() -> None:
            if path := dialogs.ask_to_save(self, "Save the rows", "rows", TABLE_FORMATS):
                session.write("Saving the rows", save_rows, found.table, found.positions, path=path)

        buttons = row(button("Save these rows…", save), None, button("Close", self.close))

        def narrow(drop: bool) -> None:
            session.apply((found.filter or self._picked(found)).but(drop=drop))
            self.close()

        if found.filter or 0 < len(found.positions) <= MOST_PICKED:
            buttons.insertWidget(0, button("Keep only these rows", lambda: narrow(False)))
            buttons.insertWidget(1, button("Drop these rows", lambda: narrow(True)))
        heading = " · ".join(filter(None, [count(len(found.positions), "row"), found.title]))
        head = row((label(heading, "strong"), 1), label("The headers describe the whole table.", "faint", wrap=False))
        self.setLayout(column(head, (self.grid, 1), buttons, margin=12))

    def _picked(self, found: Destination) -> PickRows:
        assert found.table and found.positions is not None and self.grid.cells
        table = self.grid.cells.table  # Before any step it has no row numbers, which are then the positions.
        rows = (table.column(ROW).take(found.positions) if ROW in table.column_names else found.positions).to_pylist()
        return PickRows(source=found.table.source.id, rows=tuple(rows), title=found.title)
