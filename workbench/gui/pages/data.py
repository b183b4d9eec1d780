"""The table itself."""

from pathlib import Path

from workbench.core.store import read_arrow
from workbench.gui.page import Page
from workbench.gui.widgets.grid import Grid
from workbench.gui.widgets.notes import Notes
from workbench.gui.widgets.plain import column, label
from workbench.session import Session


class DataPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.grid, self.notes, self.receipt = Grid(), Notes(session.apply), label(role="faint")
        self._file: Path | None = None
        self.setLayout(column(self.receipt, self.notes, (self.grid, 1)))

    def refresh(self) -> None:
        table, state = self.session.project.table, self.session.state()
        if table and state and state.file != self._file:
            self._file = state.file
            self.receipt.setText(table.source.summary)
            self.notes.display(table.source.notes)
            self.grid.show_table(read_arrow(state.file), state.schema)
