"""Choose a target, compare models, and read the leaderboard."""

from PySide6.QtWidgets import QTableWidget, QTableWidgetItem

from workbench.core.evaluation.metrics import metrics_for
from workbench.core.words import number
from workbench.gui.page import Page
from workbench.gui.widgets.form import Form
from workbench.gui.widgets.notes import Notes
from workbench.gui.widgets.plain import button, column, options_panel, row, scrolled
from workbench.session import Session


class ModelPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.form, self.board, self.notes = Form(), QTableWidget(), Notes(session.apply)
        self.compare = button("Compare", lambda: session.compare(session.project.experiment), "primary")
        self.board.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        self.board.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setLayout(row((column(self.notes, self.board), 1), options_panel((scrolled(self.form), 1), self.compare)))
        self.form.changed.connect(session.set_experiment)
        self.board.cellClicked.connect(self._choose)

    def refresh(self) -> None:
        project = self.session.project
        self.form.edit(project.experiment, self.session.scope())
        self.compare.setEnabled(bool(project.experiment.target))
        run = self.session.running or project.run
        self.notes.display(run.notes if run else ())
        self.board.setRowCount(len(run.board) if run else 0)
        if run:
            metrics = metrics_for(run.plan.task)
            self.board.setColumnCount(len(metrics) + 1)
            self.board.setHorizontalHeaderLabels(["Model", *(metric.label for metric in metrics.values())])
            for place, standing in enumerate(run.board):
                for at, text in enumerate([standing.name, *(number(standing.scores.get(name)) for name in metrics)]):
                    self.board.setItem(place, at, QTableWidgetItem(text))
            self.board.resizeColumnsToContents()

    def _choose(self, place: int) -> None:
        if (run := self.session.project.run) and not self.session.running and run.board[place].error is None:
            self.session.choose_model(run.board[place].name)
