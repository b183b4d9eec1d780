"""The prepared table, and what is still done to it automatically."""

from __future__ import annotations

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QStackedWidget, QWidget

from workbench.core.analyses.prepare.automatic import in_words
from workbench.core.outputs import TABLE_FORMATS
from workbench.core.schema import Schema
from workbench.core.spec import new_id
from workbench.core.steps.feature import FitOnAllRows
from workbench.core.table import Table
from workbench.core.words import count
from workbench.core.workspace import TableState, Workspace
from workbench.gui import dialogs
from workbench.gui.widgets.grid import Grid
from workbench.gui.widgets.plain import button, clear, column, frame, label, options_panel, row, scrolled
from workbench.jobs import tasks
from workbench.jobs.worker import Failure
from workbench.session import Session

UNASKED_CELLS = 2_000_000
FITTED = "The feature steps are fitted on all rows here. Models never see this table: they fit them in each fold."
ON = "What your steps leave is made to suit each model, on its training rows only."
OFF = "Models get the columns just as your steps leave them, so every one must be a number, and most need no gaps."


class Result(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.table: Table | None = None  # With its feature steps as a last table step, if it has any.
        self._file: Path | None = None
        self._described: tuple[object, ...] | None = None
        self.grid, self.message, self.summary = Grid(), label(role="faint"), label(role="faint")
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._fit = button("Fit on all rows", self._start, "primary")
        self._stack = QStackedWidget()
        self._stack.addWidget(frame(column(None, self.message, row(None, self._fit, None), None, margin=30), "card"))
        self._stack.addWidget(self.grid)
        self._export = button("Export…", self._save)
        self._explore = button("Explore it", self._open, help="With feature steps, it opens as a table of its own.")
        self.automatic, self._about, self._words = QCheckBox("Prepare automatically"), label(role="faint"), column()
        self.automatic.clicked.connect(self._switch)
        head = row((label("Prepared table", "heading"), 1), self._explore, self._export)
        heading = label("Automatic preparation", "heading")
        side = options_panel((scrolled(heading, self.automatic, self._about, self._words), 1))
        self.setLayout(row((column(head, (self._stack, 1), self.summary, spacing=4), 1), side, spacing=12))

    def display(self, table: Table, plan: FitOnAllRows, left: Schema | None) -> None:
        """`left` is what the feature steps leave of the table, once that is known."""
        self._describe(table.automatic, left)
        state, features = self.session.state(), table.active_features
        prepared = table.with_step(plan.but(features=features)) if features else table
        if state is None or (self.table and self.table.key == prepared.key):
            self.table = prepared if state else None
            return
        self.table = prepared
        self.session.pool.abandon(self)
        if not features:
            self._show(state)
        elif state.schema.rows * len(state.schema.columns) <= UNASKED_CELLS:
            self._start()
        else:
            self._tell("The table is large, so its feature steps are fitted on all rows only when you ask.", ask=True)

    def _describe(self, automatic: bool, left: Schema | None) -> None:
        self.automatic.setChecked(automatic)
        self._about.setText(ON if automatic else OFF)
        if (automatic, left) != self._described and left is not None:
            self._described = automatic, left
            clear(self._words)
            for name, columns, words in in_words(left) if automatic else ():
                texts = label(name, "strong"), label(columns), label(words, "faint")
                self._words.addWidget(frame(column(*texts, margin=8, spacing=2), "card"))

    def _start(self) -> None:
        self._tell("Fitting the feature steps on all rows…")
        on = {"done": self._show, "failed": self._failed, "cancelled": lambda: self._tell("Cancelled.", ask=True)}
        self.session.start("Preparing the table", Workspace.state, self.table, channel=self, **on)

    def _failed(self, failure: Failure) -> None:
        self._tell(failure.message, ask=True)
        if failure.details:
            self.session.failed(failure)

    def _tell(self, message: str, ask: bool = False) -> None:
        self.message.setText(message)
        self._fit.setVisible(ask)
        self._stack.setCurrentIndex(0)
        self.summary.setText("")
        self._export.setEnabled(ask)
        self._explore.setEnabled(False)

    def _show(self, state: TableState) -> None:
        fitted = state.effects[-1] if self.table and self.table.active_features else None
        if fitted and fitted.broken:
            self._tell(fitted.broken)
            return
        if state.file != self._file:
            self._file = state.file
            self.grid.show_table(state.rows, state.schema)
        said = [f"{count(state.schema.rows, 'row')} × {count(len(state.schema.columns), 'column')}."]
        if broken := sum(bool(effect.broken) for effect in state.effects):
            said.append(f"{count(broken, 'broken step')} had to be passed over. Mend or switch off what is marked.")
        self.summary.setText(" ".join([*said, *([*fitted.remarks, FITTED] if fitted else [])]))
        self._stack.setCurrentWidget(self.grid)
        self._export.setEnabled(not broken)
        self._explore.setEnabled(True)

    def _switch(self, on: bool) -> None:
        if table := self.session.project.table:
            self.session.edit_table(f"Switch automatic preparation {'on' if on else 'off'}", table.but(automatic=on))

    def _save(self) -> None:
        stem = f"{Path(self.table.name).stem} prepared" if self.table else ""
        if self.table and (path := dialogs.ask_to_save(self, "Export the prepared table", stem, TABLE_FORMATS)):
            self.session.write("Exporting the prepared table", tasks.write_table, self.table, path=path)

    def _open(self) -> None:
        if self.table and self.table.active_features:
            same = next((table for table in self.session.project.tables if table.key == self.table.key), None)
            own = same or self.table.but(id=new_id(), name=f"{self.table.name} (prepared)", features=())
            self.session.edit_table("Open the prepared table", own)
            self.session.choose_table(own.id)
        self.session.go("Explore")
