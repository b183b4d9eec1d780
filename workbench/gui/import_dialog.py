"""A file's own text beside the table that it gives, with every option of reading it."""

from pathlib import Path

from pydantic import ValidationError
from PySide6.QtCore import QModelIndex
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QSplitter, QWidget

from workbench.core.intake.inspection import Preview, preview
from workbench.core.intake.source import DELIMITERS, ImportOptions, OpenFile
from workbench.core.notes import Note
from workbench.core.schema import Schema
from workbench.core.scope import Scope
from workbench.core.spec import Spec
from workbench.core.table import Table
from workbench.gui.dialogs import Dialog
from workbench.gui.editors.basic import ComboBox
from workbench.gui.widgets.form import Form
from workbench.gui.widgets.grid import Grid
from workbench.gui.widgets.notes import Notes
from workbench.gui.widgets.plain import button, column, frame, label, options_panel, row, scrolled
from workbench.gui.widgets.retyper import Retyper
from workbench.session import Session


class ImportDialog(Dialog):
    def __init__(
        self, parent: QWidget, session: Session, path: Path, options: ImportOptions, replacing: Table | None = None
    ) -> None:
        super().__init__(parent, f"Import {path.name}")
        self.session, self.path, self.options, self.replacing = session, path, options, replacing
        self.form, self.sheets = Form(omit=("sheet", "blank_unreadable")), ComboBox()
        self.raw, self.grid, self.summary = QPlainTextEdit(readOnly=True), Grid(), label(role="faint")
        self.notes, self.retyper = Notes(self._apply), Retyper(self._change)
        self._other = QLineEdit(maxLength=1, placeholderText="One character")
        self._sheet_row = frame(column(label("Sheet", "faint"), self.sheets, spacing=2))
        self._other_row = frame(column(label("Another delimiter", "faint"), self._other, spacing=2))
        self._import = button("Import", self._read, "primary")
        for widget, name in ((self.sheets, "Sheet"), (self.raw, "The file's text"), (self._other, "Another delimiter")):
            widget.setAccessibleName(name)
        self.raw.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.raw.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self._text = frame(column(label("In the file", "strong"), self.raw, spacing=4))
        panes = QSplitter(childrenCollapsible=False, handleWidth=10)
        panes.addWidget(self._text)
        panes.addWidget(frame(column(label("As it is read", "strong"), (self.grid, 1), self.retyper, spacing=4)))
        panes.setSizes([380, 520])
        settings = options_panel(scrolled(self._sheet_row, self.form, self._other_row))
        foot = row((self.summary, 1), button("Cancel", self.reject), self._import)
        self.setLayout(column((row((column(self.notes, (panes, 1)), 1), settings, spacing=12), 1), foot, margin=12))
        self.resize(min(1180, parent.width() - 40), min(660, parent.height() - 40))
        self.form.changed.connect(self._change)
        self.sheets.on_choice(lambda sheet: self._change(ImportOptions(sheet=sheet)))
        self._other.textEdited.connect(self._delimit)
        self.grid.clicked.connect(self._point)
        self.finished.connect(lambda _: session.pool.abandon(self))
        self._show(Preview())
        self._change(options)

    def _change(self, options: ImportOptions) -> None:
        self.options = options
        self.summary.setText("Reading…")
        self.session.start(
            f"Looking at {self.path.name}",
            preview,
            self.path,
            options,
            lane="view",
            channel=self,
            done=self._show,
            failed=lambda failure: self._show(Preview(refusal=failure.message)),
        )

    def _point(self, index: QModelIndex) -> None:
        if cells := self.grid.cells:
            self.retyper.choose(cells.names[index.column()])

    def _delimit(self, mark: str) -> None:
        try:
            self._change(self.options.but(delimiter=mark or None))
        except ValidationError:
            self.summary.setText(f"“{mark}” cannot be a delimiter.")

    def _apply(self, change: Spec) -> None:
        options = change.options if isinstance(change, OpenFile) else change
        if isinstance(options, ImportOptions):
            self._change(options)

    def _show(self, seen: Preview) -> None:
        decided, source = seen.decisions, seen.source
        self.form.edit(self.options, Scope(Schema(), outer={"format": decided.format}))
        self.sheets.offer({sheet: sheet for sheet in decided.sheets}, decided.sheet)
        self._sheet_row.setVisible(len(decided.sheets) > 1)
        self._other_row.setVisible(decided.format == "text")
        self._other.setText("" if self.options.delimiter in DELIMITERS else self.options.delimiter or "")
        self._text.setVisible(not decided.typed)
        if seen.raw != self.raw.toPlainText():
            self.raw.setPlainText(seen.raw)
        refused = [Note(topic="refusal", message=seen.refusal, actions=seen.actions)] if seen.refusal else []
        self.notes.display([note for note in source.notes if note.topic != "sheets"] if source else refused)
        for widget in (self._import, self.retyper, self.grid):
            widget.setEnabled(source is not None)
        self.summary.clear()
        if source:
            self.grid.show_table(seen.table, seen.schema)
            self.retyper.display(source)
            rest = "" if seen.whole else " This is the start of the file; the types are decided by all of it."
            self.summary.setText(f"{source.summary}.{rest}")

    def _read(self) -> None:
        self.accept()
        self.session.open(self.path, self.options, replacing=self.replacing)
