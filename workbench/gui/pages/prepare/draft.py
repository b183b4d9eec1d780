"""The step in hand: its form, and its preview."""

from __future__ import annotations

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from workbench.core.analyses.prepare.preview import AppliedStep, FeatureStepPreview, TableStepPreview
from workbench.core.analyses.subject import View
from workbench.core.scope import Scope
from workbench.core.steps.base import FeatureStep, Step, TableStep
from workbench.core.steps.feature import FitOnAllRows
from workbench.core.steps.table import EditCell
from workbench.core.table import Table
from workbench.gui.widgets.form import Form
from workbench.gui.widgets.plain import button, column, label, options_panel, row, say, scrolled
from workbench.gui.widgets.view_pane import ViewPane
from workbench.session import Session

GLANCE_FROM_ROWS = 200_000


class Draft(QWidget):
    accepted = Signal(object)  # The step.
    cancelled = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.pane, self.form = ViewPane(session), Form()
        self._given: tuple[Table, FitOnAllRows, Scope] | None = None
        self._wanted: View | None = None
        self._settled = False  # The pane shows the answer for the wanted view.
        self._applying = False
        self._heading, self._about, self._error = label(role="heading"), label(role="faint"), label(role="error")
        buttons = row(button("Close", self.cancelled.emit), (button("Apply", self._apply, "primary"), 1))
        self._report = button("Add to report", self._add_to_report, help="For a step as it stands in its list.")
        side = options_panel((scrolled(self._heading, self._about, self.form), 1), self._error, self._report, buttons)
        self.setLayout(row((column((self.pane, 1)), 1), side, spacing=12))
        self.form.changed.connect(self._preview)
        self.pane.arrived.connect(self._arrived)

    def take(self, step: Step, scope: Scope) -> None:
        self.put_down()
        self._heading.setText(step.label)
        self._about.setText(step.about())
        self.form.edit(step, scope)

    def put_down(self) -> None:
        self._given, self._wanted, self._applying = None, None, False
        self._error.hide()
        self._report.setEnabled(False)
        self.pane.forget("Working…")

    def follow(self, table: Table, plan: FitOnAllRows, scope: Scope) -> None:
        """Preview on this table and after these feature steps, which are all that comes before the step."""
        if (table, plan, scope) != self._given:
            self._given = table, plan, scope
            self.form.edit(self.form.spec, scope)
            self._preview()

    @property
    def step(self) -> TableStep | FeatureStep:
        step = self.form.spec
        return step.but(source=self._given[0].source.id) if isinstance(step, EditCell) and self._given else step

    def _preview(self) -> None:
        if not self._given:
            return
        (table, plan, scope), step = self._given, self.step.but(enabled=True)
        if isinstance(step, FeatureStep):
            glance = step.slow and not any(earlier.slow and earlier.enabled for earlier in plan.features)
            view = View(analysis=FeatureStepPreview(plan=plan.but(features=(*plan.features, step))), table=table)
        else:
            view = View(analysis=TableStepPreview(step=step), table=table)
            glance = scope.schema.rows > GLANCE_FROM_ROWS and not step.summarises and not step.slow
        if view != self._wanted:
            self._wanted, self._settled = view, False
            self._error.hide()
            self._report.setEnabled(False)
            self.pane.display(view.but(analysis=view.analysis.but(glance=glance)))

    def _arrived(self) -> None:
        if self._wanted and self.pane.view != self._wanted:
            self.pane.display(self._wanted)
        elif not any(job.channel == (self.pane, "work") for job in self.pane.session.pool.jobs):
            self._settled, table, step = True, self.pane.session.project.table, self.form.spec
            listed = bool(table and step.enabled and step in (*table.steps, *table.features))
            self._report.setEnabled(listed and self.pane.shown is not None)
            if self._applying:
                self._apply()

    def _add_to_report(self) -> None:
        session, step = self.pane.session, self.form.spec
        if self._given and (table := session.project.table):
            shown = AppliedStep(step=step, plan=self._given[1].but(features=()), title=step.caption())
            session.add_to_report(View(analysis=shown, table=table), tables=self.pane.table_title is not None)

    def _apply(self) -> None:
        """A table step waits for its preview, which is the very work of applying it."""
        self._applying = not self._settled and isinstance(self.step, TableStep)
        if self._settled and self.pane.shown is None:
            say(self._error, f"It cannot be applied yet. {self.pane.message.text()}")
        elif not self._applying:
            self.accepted.emit(self.step)
