"""Opening, saving and exporting, with the questions that they need."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from workbench.core.files import RESOURCES
from workbench.core.intake.pixels import PICTURE_ENDINGS
from workbench.core.outputs import TABLE_FORMATS, Output
from workbench.gui import dialogs
from workbench.gui.focus import finish_typing
from workbench.gui.swap import SwapDialog
from workbench.gui.widgets.banner import Banner
from workbench.jobs import tasks
from workbench.session import Question, Session
from workbench.session.signals import Then
from workbench.storage.project_file import SUFFIX
from workbench.storage.settings import note_recent
from workbench.storage.sitting import abandoned

TABLES = "*.csv *.tsv *.txt *.data *.dat *.gz *.zip *.xlsx *.xls *.ods *.parquet *.json *.jsonl *.ndjson"


class Files:
    def __init__(self, window: QWidget, session: Session) -> None:
        self.window, self.session = window, session
        session.output_wanted.connect(self.write_output)
        session.save_wanted.connect(self.save)
        session.save_as_wanted.connect(self.save_as)
        session.asked.connect(lambda question: dialogs.ask(window, question))
        session.used.connect(self._note)

    def choose(self) -> None:
        kinds = f"Tables and projects ({TABLES} *{SUFFIX});;Pictures (*{' *'.join(PICTURE_ENDINGS)});;All files (*)"
        if path := dialogs.ask_to_open(self.window, "Open", kinds):
            self.session.open(path)

    def offer_recovery(self, banner: Banner) -> None:
        if found := abandoned():
            banner.offer(found[0].offer, "Recover it", lambda: self.session.keeper.recover(found[0]))

    def replace_data(self) -> None:
        if path := dialogs.ask_to_open(self.window, "Replace the data", f"Tables ({TABLES});;All files (*)"):
            SwapDialog(self.window, self.session, path).open()

    def save(self, then: Then | None = None) -> None:
        finish_typing()
        if self.session.path:
            self.session.save(self.session.path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Then | None = None) -> None:
        finish_typing()
        stem = Path(self.session.name).stem
        if chosen := dialogs.ask_to_save(self.window, "Save the project", stem, f"Workbench project (*{SUFFIX})"):
            path = chosen if chosen.suffix.lower() == SUFFIX else chosen.with_name(chosen.name + SUFFIX)
            if path != chosen and path.exists():  # The system's dialog has not asked about this name.
                answers: dict[str, Then] = {"Replace it": lambda: self.session.save(path, then)}
                self.session.asked(Question(f"Replace “{path.name}”?", "A project of that name is there.", answers))
            else:
                self.session.save(path, then)

    def export_table(self) -> None:
        table = self.session.project.table
        stem = f"{Path(table.name).stem} prepared" if table else ""
        if path := dialogs.ask_to_save(self.window, "Export the table", stem, TABLE_FORMATS):
            self.session.write("Writing the table", tasks.write_table, table, path=path)

    def write_output(self, output: Output) -> None:
        if path := dialogs.ask_to_save(self.window, output.label, output.stem, output.formats):
            self.session.write(output.label, tasks.write_output, output, path=path, disposable=output.disposable)

    def _note(self, path: Path) -> None:
        if not any(path.is_relative_to(own) for own in (RESOURCES, self.session.store.root)):
            self.session.keeper.sitting.later(lambda: note_recent(path))
