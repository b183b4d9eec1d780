"""What to compare or tune, and the buttons that start it."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSpinBox, QStackedWidget, QTabBar, QWidget

from workbench.core.evaluation.tuning.search import Search
from workbench.core.evaluation.tuning.tune import tune
from workbench.core.words import count
from workbench.gui.pages.model.entries import EntriesDialog
from workbench.gui.widgets.form import Form
from workbench.gui.widgets.plain import button, column, frame, label, row, say, scrolled
from workbench.session import Session

AUTO_TUNE = "Spend this time on trying settings for every kind of model, and end with an ensemble of the best."


class Controls(QWidget):
    searching = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.tabs, self.form, self.search, stack = QTabBar(), Form(), Form(), QStackedWidget()
        self.tabs.addTab("Compare")
        self.tabs.addTab("Tune one model")
        self.tabs.setExpanding(False)
        self.budget = QSpinBox(suffix=" s")
        self.budget.setRange(5, 86_400)
        self.budget.setValue(60)
        self.budget.setAccessibleName("Time budget")
        self._models = button("", lambda: EntriesDialog(self, session).show(), "choice")
        self._compare = button("Compare", lambda: self._start(None), "primary")
        self._auto = button("Auto-tune", lambda: self._start(self.budget.value()), help=AUTO_TUNE)
        self._tune, self._why_not = button("Tune", self._start_search, "primary"), label(role="faint")
        models = column(label("Models", "faint"), self._models, spacing=2)
        comparing = column((scrolled(self.form), 1), models, self._compare, row((self._auto, 1), self.budget))
        stack.addWidget(frame(comparing))
        stack.addWidget(frame(column((scrolled(self._why_not, self.search), 1), self._tune)))
        self.setLayout(column(self.tabs, (stack, 1)))
        self.tabs.currentChanged.connect(stack.setCurrentIndex)
        self.tabs.currentChanged.connect(self.refresh)
        self.form.changed.connect(session.set_experiment)
        self.search.changed.connect(self.refresh)
        self._chosen: tuple[str, str | None] | None = None

    def refresh(self) -> None:
        project, scope = self.session.project, self.session.scope()
        experiment, run, idle = project.experiment, project.run, self.session.running is None
        self.form.edit(experiment, scope)
        self._models.setText(count(len(experiment.models), "chosen model") if experiment.models else "The usual ones")
        for starts in (self._compare, self._auto):
            starts.setEnabled(bool(experiment.target) and idle)
        if self.tabs.currentIndex() == 0:
            return
        search = self.search.spec or Search()
        if run and self._chosen != (run.id, run.chosen):  # Follow a click on the leaderboard, but not a new result.
            if self._chosen is None or self._chosen[0] == run.id:
                search = search.but(model=run.chosen or "")
            self._chosen = (run.id, run.chosen)
        self.search.edit(search := search.fill(scope), scope)
        why_not = "None of these models has a setting to tune." if run else "Compare models first, then tune one here."
        if run and not project.is_current(run):
            why_not = "The table has changed since these models were compared. Compare them again first."
        elif search.model:
            why_not = ""
        say(self._why_not, why_not)
        self.search.setVisible(not why_not)
        self._tune.setEnabled(not why_not and idle)

    def _start(self, budget: int | None) -> None:
        self.tabs.setFocus()  # Or it would move on from the disabled button into the budget.
        self.session.compare(self.session.project.experiment.but(budget=budget))
        if budget:
            self.searching.emit()

    def _start_search(self) -> None:
        self.session.train("Tuning", tune, self.session.project.run, self.search.spec)
        self.searching.emit()
