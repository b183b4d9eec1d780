"""What the report holds, and exporting it."""

from PySide6.QtWidgets import QListWidget

from workbench.export.report import write_report
from workbench.gui import dialogs
from workbench.gui.page import Page
from workbench.gui.widgets.plain import button, column, label, row
from workbench.jobs import tasks
from workbench.session import Session


class ReportPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.items, self._script = QListWidget(), button("Export a script…", self._export_script)
        buttons = row(button("Export the report…", self._export, "primary"), self._script, None)
        self.setLayout(
            column(buttons, label("Added to the profile, the steps and the leaderboard:", "faint"), self.items)
        )

    def refresh(self) -> None:
        self.items.clear()
        self.items.addItems([item.analysis.caption() for item in self.session.project.report.items])
        self._script.setEnabled(self.session.project.run is not None)

    def _export(self) -> None:
        if path := dialogs.ask_to_save(self, "Export the report", "report", "Web page (*.html)"):
            self.session.write("Writing the report", write_report, self.session.project, path=path)

    def _export_script(self) -> None:
        if path := dialogs.ask_to_save(self, "Export a script", "model", "Python script (*.py)"):
            self.session.write("Writing the script", tasks.write_script, self.session.project.run, path=path)
