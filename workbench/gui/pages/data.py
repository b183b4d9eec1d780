"""The table itself."""

from pathlib import Path

from workbench.core.store import read_arrow
from workbench.gui.page import Page
from workbench.gui.widgets.grid import Grid
from workbench.gui.widgets.plain import column
from workbench.gui.widgets.receipt import ReceiptBar
from workbench.session import Session


class DataPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.grid, self.receipt = Grid(), ReceiptBar(session)
        self._file: Path | None = None
        self.setLayout(column(self.receipt, (self.grid, 1)))

    def refresh(self) -> None:
        table, state = self.session.project.table, self.session.state()
        if table and state and state.file != self._file:
            self._file = state.file
            self.receipt.display(table)
            self.grid.show_table(read_arrow(state.file), state.schema)
