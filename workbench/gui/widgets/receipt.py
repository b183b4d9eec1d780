"""How the file was read, above its table."""

from PySide6.QtWidgets import QWidget

from workbench.core.table import Table
from workbench.gui.widgets.notes import Notes
from workbench.gui.widgets.plain import column, label
from workbench.session import Session


class ReceiptBar(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.line, self.notes = label(role="faint"), Notes(session.apply)
        self.setLayout(column(self.line, self.notes))

    def display(self, table: Table) -> None:
        self.line.setText(table.source.summary)
        self.notes.display(table.source.notes)
