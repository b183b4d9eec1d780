"""A run: its verdict, its warnings, its leaderboard and its charts."""

from __future__ import annotations

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from workbench.core.analyses.base import Analysis
from workbench.core.analyses.leaderboard import LEADERBOARD
from workbench.core.analyses.leaderboard.trials import TrialMap, Trials, tuned_settings
from workbench.core.analyses.subject import View
from workbench.core.evaluation.run import Run
from workbench.core.evaluation.scoring.metrics import Scores
from workbench.core.evaluation.scoring.sealed import after_opening, sealed_scores
from workbench.core.notes import Action, Note
from workbench.core.words import count, number
from workbench.gui.editors.basic import ComboBox
from workbench.gui.pages.model.table import BoardTable
from workbench.gui.widgets.notes import Notes
from workbench.gui.widgets.plain import button, column, frame, label, row, say
from workbench.gui.widgets.view_pane import ViewPane
from workbench.session import Session

EMPTY = (
    "Choose the target, the column that you want to predict, and press Compare.\n\n"
    "A dozen models are scored on rows that they did not train on, and ranked here. "
    "Gaps, categories, dates and text are prepared for you."
)
OUT_OF_DATE = "Out of date: the table or its steps have changed since these models were compared."
SEALED = "Score this model on rows that took no part in any choice. Do it last: each look is counted in the report."


class Results(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.tabs, self.runs, self.board, self.pane = QTabBar(), ComboBox(), BoardTable(), ViewPane(session)
        self.verdict, self.notes, self._remark = label(), Notes(session.apply), label(role="faint")
        self._map, self._across, self._down, self._wants_trials = TrialMap(), ComboBox(), ComboBox(), False
        for title in ("Leaderboard", "Spread", *(kind.label for kind in LEADERBOARD[1:])):
            self.tabs.addTab(title)
        self.tabs.setExpanding(False)
        self.tabs.setUsesScrollButtons(False)
        self.runs.setMinimumContentsLength(28)
        for box, name in ((self.runs, "Run"), (self._across, "Across"), (self._down, "Down")):
            box.setAccessibleName(name)
        self._open = button("Open the test set", self._open_test_set, help=SEALED)
        self._evaluate = button("Evaluate this model", lambda: session.go("Evaluate"))
        self._add = button("Add to report", self._add_to_report)
        self._axes = frame(
            row(label("Across", wrap=False), (self._across, 1), label("Down", wrap=False), (self._down, 1))
        )
        self._stack, self._card = QStackedWidget(), frame(column(self.verdict, margin=9), "info")
        self._stack.addWidget(frame(column((self.board, 1), row((self._remark, 1), self._open, self._evaluate))))
        self._stack.addWidget(frame(column((self.pane, 1), row((self._axes, 2), None, self._add))))
        self._full = frame(column(self._card, self.notes, row((self.tabs, 1), self.runs), (self._stack, 1), spacing=6))
        (words := label(EMPTY, "faint")).setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._empty = frame(column(words, margin=80), "card")
        self.setLayout(column(self._full, self._empty))
        self.tabs.currentChanged.connect(self.refresh)
        self.board.chosen.connect(self._choose)
        self.runs.on_choice(lambda run_id: session.amend(lambda project: project.but(run_id=run_id)))
        self._across.on_choice(lambda name: self._set_map(across=name))
        self._down.on_choice(lambda name: self._set_map(down=name))

    def follow_trials(self) -> None:
        """Turn to the trials once a search has some."""
        self._wants_trials = True

    def refresh(self) -> None:
        project, running = self.session.project, self.session.running
        run = running if running and project.table and running.table.id == project.table.id else project.run
        self._full.setVisible(run is not None)
        self._empty.setVisible(run is None)
        if run is None:
            return
        live = run is running
        self.verdict.setText(run.verdict)
        self._card.setVisible(bool(run.verdict))
        again = (Action(text="Compare again", change=project.experiment),)
        stale = [] if live or project.is_current(run) else [Note(topic="stale", message=OUT_OF_DATE, actions=again)]
        self.notes.display([*stale, *run.notes])
        self.runs.offer({old.id: _title(n, old) for n, old in enumerate(project.table_runs, start=1)}, run.id)
        self.runs.setVisible(not live and len(project.table_runs) > 1)
        self._show_tab(run, live)

    def _show_tab(self, run: Run, live: bool) -> None:
        scope = replace(self.session.scope(), run=run)
        with QSignalBlocker(self.tabs):
            for place, kind in enumerate(LEADERBOARD, start=1):
                if not kind.suits(scope) and self.tabs.currentIndex() == place:
                    self.tabs.setCurrentIndex(0)
                self.tabs.setTabVisible(place, kind.suits(scope))
            if self._wants_trials and live and run.trials:
                self._wants_trials = False
                self.tabs.setCurrentIndex(LEADERBOARD.index(Trials) + 1)
        place = self.tabs.currentIndex()
        self._stack.setCurrentIndex(min(place, 1))
        if place == 0:
            self.board.display(run)
            say(self._remark, _about_chosen(run))
            self._open.setVisible(bool(run.plan.rows_sealed and run.chosen) and not live)
            self._open.setEnabled(run.chosen not in run.revealed)
            self._evaluate.setVisible(bool(run.chosen) and not live)
            return
        analysis: Analysis = LEADERBOARD[place - 1]()
        self._axes.setVisible(isinstance(analysis, TrialMap))
        if isinstance(analysis, TrialMap):
            analysis = self._map = self._map.fill(scope)
            self._across.offer(tuned_settings({}, scope), self._map.across)
            self._down.offer(tuned_settings({}, scope), self._map.down)
        self._add.setEnabled(not live)
        self.pane.display(View(analysis=analysis, table=run.table, run=run), steady=live)

    def _add_to_report(self) -> None:
        if self.pane.view:
            self.session.add_to_report(self.pane.view, tables=self.pane.table_title is not None)

    def _set_map(self, **change: str) -> None:
        self._map = self._map.but(**change)
        self.refresh()

    def _choose(self, name: str) -> None:
        if not self.session.running:
            self.session.choose_model(name)

    def _open_test_set(self) -> None:
        if not (run := self.session.project.run):
            return

        def opened(found: Scores) -> None:  # What has been seen cannot be undone.
            self.session.amend(
                lambda project: project.but(runs=after_opening(project.runs, run, found)), needs_saving=True
            )

        self.session.start("Scoring the test set", sealed_scores, run, channel="test set", done=opened)


def _title(number_of_run: int, run: Run) -> str:
    best = f": {number(run.score(run.scored[0].name), 3)}" if run.scored else ""
    return f"{number_of_run}. {run.title} · {run.plan.target}{best}"


def _about_chosen(run: Run) -> str:
    plan = run.plan
    said = [f"{run.chosen}: {run.standing().remark}"] if run.chosen and run.standing().remark else []
    said.append(f"{count(plan.folds, 'fold')}, {count(plan.rows_validated, 'row')} scored.")
    if plan.positive is not None:
        said.append(f"The positive class is “{plan.classes[plan.positive]}”.")
    if plan.rows_sealed:
        opened = f"opened {count(run.opened, 'time')}" if run.opened else "never opened"
        said.append(f"Test set: {count(plan.rows_sealed, 'row')}, {opened}.")
    return " ".join(said)
