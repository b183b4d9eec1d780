"""The open project, its undo history and its jobs. Pages talk to this, and never to each other."""

from __future__ import annotations

import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, Generic, ParamSpec

from workbench.core.analyses.base import Analysis
from workbench.core.analyses.subject import View
from workbench.core.catalogues import ANALYSES
from workbench.core.evaluation.compare import compare
from workbench.core.evaluation.experiment import Experiment
from workbench.core.evaluation.run import Run, SetThreshold
from workbench.core.intake.source import ImportOptions, OpenFile
from workbench.core.lazy import pa
from workbench.core.outputs import Output
from workbench.core.project import Project
from workbench.core.report import Added
from workbench.core.schema import Schema
from workbench.core.scope import Scope
from workbench.core.spec import Spec
from workbench.core.steps.base import FeatureStep, TableStep
from workbench.core.store import Store
from workbench.core.table import Table
from workbench.core.workspace import TableState, Workspace
from workbench.jobs import tasks
from workbench.jobs.pool import Job, Pool, Post
from workbench.jobs.worker import Failure
from workbench.storage.project_file import SUFFIX

P = ParamSpec("P")
UNDO_STEPS = 200


class Signal(Generic[P]):
    def __init__(self) -> None:
        self._listeners: list[Callable[P, object]] = []

    def connect(self, listener: Callable[P, object]) -> None:
        self._listeners.append(listener)

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> None:
        for listener in list(self._listeners):
            listener(*args, **kwargs)


class Session:
    def __init__(self, post: Post) -> None:
        self.changed: Signal[[]] = Signal()
        self.jobs_changed: Signal[[]] = Signal()
        self.failed: Signal[[Failure]] = Signal()
        self.told: Signal[[str]] = Signal()  # Good news, such as a file that was written.
        self.output_wanted: Signal[[Output]] = Signal()  # The window asks where to write it.
        self.store = Store(Path(tempfile.mkdtemp(prefix="workbench-")))
        self.pool = Pool(self.store, post, self.jobs_changed)
        self.path: Path | None = None
        self.running: Run | None = None  # The comparison under way, with the rows that have arrived.
        self.first_rows: pa.Table | None = None  # Of the file that is being read.
        self.drafted: TableStep | FeatureStep | None = None  # A step for the Prepare page to take up and preview.
        self._states: dict[str, TableState | Failure | None] = {}  # By table key; None while it is computed.
        self._history: list[tuple[str, Project, object]] = []
        self._begin(Project())

    def close(self) -> None:
        self.pool.close()
        shutil.rmtree(self.store.root, ignore_errors=True)

    # History

    @property
    def project(self) -> Project:
        return self._history[self._now][1]

    @property
    def unsaved(self) -> bool:
        return self._history[self._now][2] is not self._saved

    @property
    def undo_label(self) -> str:
        return self._history[self._now][0] if self._now else ""

    @property
    def redo_label(self) -> str:
        return self._history[self._now + 1][0] if self._now + 1 < len(self._history) else ""

    def edit(self, label: str, project: Project) -> None:
        """Make a change that can be undone."""
        if project != self.project:
            self._history = [*self._history[: self._now + 1], (label, project, object())][-UNDO_STEPS:]
            self._move(len(self._history) - 1)

    def amend(self, change: Callable[[Project], Project]) -> None:
        """Make a change that undo leaves alone, such as the page or the view that is showing."""
        self._history = [(label, change(project), mark) for label, project, mark in self._history]
        self._move(self._now)

    def undo(self) -> None:
        self._move(max(self._now - 1, 0))

    def redo(self) -> None:
        self._move(min(self._now + 1, len(self._history) - 1))

    def _begin(self, project: Project) -> None:
        self._saved = object()  # Each entry of the history has such a mark; this is the one on disk.
        self._history = [("", project, self._saved)]
        self._move(0)

    def _move(self, now: int) -> None:
        self._now = now
        keys = {table.key for table in self.project.tables}
        self._states = {key: state for key, state in self._states.items() if key in keys}
        for table in self.project.tables:
            if table.key not in self._states:
                self._compute(table)
        self.changed()

    # Tables

    def state(self, table: Table | None = None) -> TableState | None:
        """A table as computed, by default the current one; None until that is done."""
        table = table or self.project.table
        state = self._states.get(table.key) if table else None
        return state if isinstance(state, TableState) else None

    def scope(self) -> Scope:
        project, state = self.project, self.state()
        states = ((table, self.state(table)) for table in project.tables if table is not project.table)
        others = tuple((table, other.schema) for table, other in states if other)
        return Scope(state.schema if state else Schema(), others, project.run, project.experiment.target or None)

    def edit_table(self, label: str, table: Table) -> None:
        self.edit(label, self.project.with_table(table))

    def choose_table(self, table_id: str) -> None:
        self.amend(lambda project: project.but(table_id=table_id))

    def close_table(self) -> None:
        if table := self.project.table:
            self.edit(f"Close {table.name}", self.project.without_table(table.id))

    def _compute(self, table: Table) -> None:
        def settle(state: TableState | Failure) -> None:
            if table.key in self._states:
                self._states[table.key] = state
                self.changed()
            if isinstance(state, Failure):
                self.failed(state)

        self._states[table.key] = None
        stopped = Failure("Applying the steps was cancelled. Undo the last one, or change it.")
        handlers: dict[str, Any] = {"done": settle, "failed": settle, "cancelled": lambda: settle(stopped)}
        self.start("Applying the steps", Workspace.state, table, lane="view", channel=table.id, **handlers)

    # Jobs

    def start(self, label: str, function: Callable[..., Any], *arguments: Any, **options: Any) -> Job:
        """Run `function(workspace, *arguments)` in a worker. The options are those of Job."""
        return self.pool.submit(Job(label, function, arguments, **{"failed": self.failed, **options}))

    def write(self, label: str, function: Callable[..., Any], *arguments: Any, path: Path, **options: Any) -> Job:
        """Run a task that writes `path`, its last argument, and say when it is there."""
        return self.start(label, function, *arguments, path, done=lambda _: self.told(f"Wrote {path}"), **options)

    def open(self, path: Path, options: ImportOptions | None = None, replacing: Table | None = None) -> None:
        """Open a project, or read a file: as a new table, or as the new source of the one it is `replacing`."""

        def loaded(project: Project) -> None:
            self.path = path
            self._begin(project)

        def glimpse(rows: pa.Table | None) -> None:
            self.first_rows = rows
            self.changed()

        def failed(failure: Failure) -> None:
            glimpse(None)
            self.failed(failure)

        def read(result: tuple[Table, TableState]) -> None:
            self.first_rows = None
            table, self._states[result[0].key] = result
            if old := self.project.table_by_id(replacing.id if replacing else None):
                table = old.but(source=table.source, name=table.name)
            self.edit(f"Read {path.name}", self.project.with_table(table).but(page="Data"))

        if path.suffix.lower() == SUFFIX:
            self.start(f"Opening {path.name}", tasks.load_project, path, lane="view", done=loaded)
        else:
            on: dict[str, Any] = {
                "done": read,
                "partial": glimpse,
                "failed": failed,
                "cancelled": lambda: glimpse(None),
            }
            self.start(f"Reading {path.name}", tasks.open_table, path, options or ImportOptions(), lane="view", **on)

    def save(self, path: Path, then: Callable[[], object] | None = None) -> None:
        mark = self._history[self._now][2]

        def saved(_: None) -> None:
            self.path, self._saved = path, mark
            self.told(f"Saved {path}")
            self.changed()
            if then:
                then()

        self.start("Saving", tasks.save_project, self.project, path, done=saved)

    def compare(self, experiment: Experiment) -> None:
        self.train("Comparing models", compare, self.project.table, experiment)

    def train(self, label: str, function: Callable[..., Run], *arguments: Any) -> None:
        """Start work that streams a run. Stopping it keeps the last one that it sent, if that has a chosen model."""

        def show(run: Run | None) -> None:
            self.running = run
            self.changed()

        def done(run: Run) -> None:
            self.running = None
            self.edit(run.title, self.project.with_run(run))

        def failed(failure: Failure) -> None:
            show(None)
            self.failed(failure)

        def stopped() -> None:
            if self.running and self.running.chosen:
                done(self.running)
            else:
                show(None)

        self.start(
            label, function, *arguments, channel="train", partial=show, done=done, failed=failed, cancelled=stopped
        )

    # Views

    def view(self, analysis: Analysis) -> View | None:
        """The analysis of the current table or run, if there is one."""
        project = self.project
        if analysis.needs_run:
            return View(analysis=analysis, table=project.run.table, run=project.run) if project.run else None
        target = project.experiment.target or None
        return View(analysis=analysis, table=project.table, target=target) if project.table else None

    def go(self, page: str) -> None:
        self.amend(lambda project: project.but(page=page))

    def show(self, analysis: Analysis) -> None:
        if table := self.project.table:
            page = next(page for page, kinds in ANALYSES.items() if type(analysis) in kinds)
            self.amend(lambda project: project.with_view(table.id, analysis).but(page=page))

    def draft(self, step: TableStep | FeatureStep) -> None:
        self.drafted = step
        self.go("Prepare")

    def add_to_report(self, view: View) -> None:
        run_id, model = (view.run.id, view.run.chosen) if view.run else (None, None)
        item = Added(table_id=view.table.id, run_id=run_id, model=model, analysis=view.analysis)
        self.edit(f"Add {view.analysis.label} to the report", self.project.but(report=self.project.report.adding(item)))
        self.told(f"Added {view.analysis.label} to the report.")

    def set_experiment(self, experiment: Experiment) -> None:
        if table := self.project.table:
            experiments = {**self.project.experiments, table.id: experiment}
            self.edit("Change the comparison", self.project.but(experiments=experiments))

    def choose_model(self, name: str) -> None:
        if run := self.project.run:
            self.edit(f"Choose {name}", self.project.with_run(run.but(chosen=name)))

    def apply(self, change: Spec) -> None:
        """Do what a note's button, or a click on a chart, stands for."""
        table, run = self.project.table, self.project.run
        if table and isinstance(change, TableStep | FeatureStep):
            self.edit_table(change.caption(), table.with_step(change))
            self.told(f"Added a step: {change.caption()}")
        elif table and isinstance(change, ImportOptions):
            self.open(Path(table.source.path), change, replacing=table)
        elif isinstance(change, OpenFile):
            self.open(Path(change.path), change.options)
        elif isinstance(change, Output):
            self.output_wanted(change)
        elif isinstance(change, Analysis):
            self.show(change)
        elif isinstance(change, Experiment):
            self.set_experiment(change)
            self.compare(change)
        elif run and isinstance(change, SetThreshold):
            thresholds = {
                name: at for name, at in {**run.thresholds, run.standing().name: change.threshold}.items() if at
            }
            self.edit("Set the threshold", self.project.with_run(run.but(thresholds=thresholds)))
