"""The report's preview and its sections, and exporting the report, the code and the model."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from PySide6.QtGui import QHideEvent

from workbench.core.evaluation.run import Run
from workbench.core.notes import Action, Note
from workbench.core.project import Project
from workbench.core.report import Report
from workbench.export.destination import MODEL, REPORT, SCRIPT, Kind
from workbench.export.model import write_model
from workbench.export.report import write_report
from workbench.export.report.outline import current_run, default_title, outline
from workbench.export.report.preview import Preview, preview
from workbench.export.script import write_script
from workbench.export.verify import Verdict, verify
from workbench.gui import dialogs
from workbench.gui.page import Page
from workbench.gui.widgets.notes import Notes
from workbench.gui.widgets.plain import button, column, frame, label, options_panel, row, say
from workbench.gui.widgets.report_outline import ReportOutline
from workbench.gui.widgets.report_preview import ReportPreview
from workbench.jobs.worker import Failure
from workbench.session import Session

OUT_OF_DATE = "The table or its steps have changed since the models were compared, so the report leaves them out."
NO_MODEL = "This needs a model that is up to date. Compare models on the Model page."


class ReportPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.outline, self.preview, self._stale = ReportOutline(), ReportPreview(), Notes(session.apply)
        self.agreement, self.disagreement = label(), label(role="error")
        self._asked: Project | None = None  # What the preview shows, or is being drawn for.
        self._shown: Preview | None = None
        self._verified: tuple[Run, Verdict] | None = None
        self._follow = ""  # The section to scroll to when the next preview arrives.
        self._code = {
            button("Export a script…", self._export_script): "Python code or a notebook that gives the same score.",
            button("Verify the script", self._verify): "Runs the script in a fresh process, and compares the scores.",
            button("Export the model…", self._export_model): "The fitted model alone, with an example of loading it.",
        }
        self._agreed = frame(row(self.agreement, margin=8), "info")
        export = button("Export the report…", self._export, "primary", "As a web page, a PDF or a workbook.")
        body = column(row(export, None, *self._code), self._stale, self._agreed, self.disagreement, (self.preview, 1))
        self.setLayout(row((body, 1), options_panel(self.outline), spacing=12))
        self.outline.edited.connect(self._edit)
        self.outline.chosen.connect(self._go_to)

    def refresh(self) -> None:
        project, state = self.session.project, self.session.state()
        run = current_run(project)
        for widget, help in self._code.items():
            widget.setEnabled(run is not None)
            widget.setToolTip(help if run else NO_MODEL)
        again = (Action(text="Compare again", change=project.experiment),)
        stale = project.run and not project.is_current(project.run)
        self._stale.display([Note(topic="stale", message=OUT_OF_DATE, actions=again)] if stale else [])
        self._show_verdict(self._verified[1] if self._verified and self._verified[0] == run else None)
        if project.table and state:
            entries = outline(project, project.table, state.schema)
            left_out = self._shown.left_out if self._shown else {}
            self.outline.display(project.report, entries, default_title(project), left_out)
            self._request(project.but(page="Report", views={}))

    def hideEvent(self, event: QHideEvent) -> None:
        if self.preview.pages is None:  # Unfinished, so it need not hold a worker, and starts again next time.
            self._asked = None
            self.session.pool.abandon(self)

    def _request(self, project: Project) -> None:
        def show(shown: Preview) -> None:
            self._shown = shown
            self.preview.display(shown.pages)
            self.preview.go_to(self._follow)
            self._follow = ""
            self._catch_up()

        def failed(failure: Failure) -> None:
            self.preview.display(None, "The preview could not be drawn.")
            self.session.failed(failure)

        def cancelled() -> None:
            self.preview.display(None, "The preview was cancelled. It is drawn when you next come to this page.")

        if project != self._asked:
            if self._asked is None or project.but(report=self._asked.report) != self._asked:
                self.preview.display(None, "Drawing the report…")  # Old results must not pass for the present ones.
            self._asked, known = project, self._shown.exhibits if self._shown else {}
            handlers = {"done": show, "failed": failed, "cancelled": cancelled}
            self.session.start("Drawing the report", preview, project, known, channel=self, **handlers)

    def _edit(self, label: str, report: Report) -> None:
        self.session.edit(label, self.session.project.but(report=report))

    def _go_to(self, key: str) -> None:
        self.preview.go_to(key)
        self._follow = key if any(job.channel is self for job in self.session.pool.jobs) else ""

    def _export(self) -> None:
        self.outline.commit()
        self._write(REPORT, write_report, self.session.project)

    def _export_script(self) -> None:
        self._write(SCRIPT, write_script, self.session.project.run)

    def _export_model(self) -> None:
        self._write(MODEL, write_model, self.session.project.run)

    def _write(self, kind: Kind, write: Callable[..., None], subject: Project | Run | None) -> None:
        table = self.session.project.table
        stem = f"{Path(table.name).stem if table else ''} {kind.name}"
        if path := dialogs.ask_to_save(self, f"Export the {kind.name}", stem, kind.formats):
            self.session.write(f"Writing the {kind.name}", write, subject, path=path)

    def _verify(self) -> None:
        def settle(verdict: Verdict) -> None:
            self._verified = (run, verdict) if run else None
            self._catch_up()

        run, self._verified = self.session.project.run, None
        self._show_verdict(None)
        self.session.start("Verifying the script", verify, run, channel=(self, "verify"), done=settle)

    def _show_verdict(self, verdict: Verdict | None) -> None:
        say(self.disagreement, verdict.message if verdict and not verdict.agrees else "")
        self.agreement.setText(verdict.message if verdict and verdict.agrees else "")
        self._agreed.setVisible(bool(self.agreement.text()))
