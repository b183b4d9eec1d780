"""Opening, saving and exporting, with the questions that they need."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from workbench.core.outputs import TABLE_FORMATS, Output
from workbench.gui import dialogs
from workbench.jobs import tasks
from workbench.session import Session
from workbench.storage.project_file import SUFFIX

OPENED = (
    f"Tables and projects (*.csv *.tsv *.txt *.data *.dat *.gz *.zip *.xlsx *.xls *.ods *.parquet *.jsonl *{SUFFIX})"
    ";;All files (*)"
)


class Files:
    def __init__(self, window: QWidget, session: Session) -> None:
        self.window, self.session = window, session
        session.output_wanted.connect(self.write_output)

    def choose(self) -> None:
        if path := dialogs.ask_to_open(self.window, "Open", OPENED):
            self.open(path)

    def open(self, path: Path) -> None:
        self.session.open(path)

    def save(self) -> None:
        if self.session.path:
            self.session.save(self.session.path)
        else:
            self.save_as()

    def save_as(self) -> None:
        if path := dialogs.ask_to_save(self.window, "Save the project", self._stem(), f"Workbench project (*{SUFFIX})"):
            self.session.save(path)

    def export_table(self) -> None:
        if path := dialogs.ask_to_save(self.window, "Export the table", f"{self._stem()} prepared", TABLE_FORMATS):
            self.session.write("Writing the table", tasks.write_table, self.session.project.table, path=path)

    def write_output(self, output: Output) -> None:
        if path := dialogs.ask_to_save(self.window, output.label, output.stem, output.formats):
            self.session.write(output.label, tasks.write_output, output, path=path, disposable=output.disposable)

    def _stem(self) -> str:
        return Path(table.name).stem if (table := self.session.project.table) else ""
