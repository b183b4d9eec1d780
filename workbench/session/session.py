"""All that a page may ask for."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from workbench.core.analyses.base import Analysis
from workbench.core.analyses.discover.picture import SegmentPicture
from workbench.core.analyses.discover.sharing import carried
from workbench.core.analyses.subject import View
from workbench.core.catalogues import ANALYSES
from workbench.core.evaluation.compare import compare
from workbench.core.evaluation.experiment import Experiment
from workbench.core.evaluation.run import Run, SetThreshold
from workbench.core.intake.pixels import PICTURE_ENDINGS
from workbench.core.intake.source import ImportOptions, OpenFile
from workbench.core.lazy import pa
from workbench.core.notes import Note
from workbench.core.outputs import Output
from workbench.core.project import Project
from workbench.core.report import Added
from workbench.core.schema import Schema
from workbench.core.scope import Scope
from workbench.core.spec import Spec
from workbench.core.steps.base import FeatureStep, TableStep
from workbench.core.table import Table
from workbench.core.workspace import TableState, Workspace
from workbench.jobs import tasks
from workbench.jobs.pool import Job, Pool, Post
from workbench.jobs.worker import Failure
from workbench.session.history import History
from workbench.session.keeper import Keeper
from workbench.session.signals import Question, Signal, Then
from workbench.storage.drafts import remove_drafts
from workbench.storage.project_file import SUFFIX


class Session:
    def __init__(self, post: Post) -> None:
        self.changed: Signal[[]] = Signal()
        self.jobs_changed: Signal[[]] = Signal()
        self.failed: Signal[[Failure]] = Signal()
        self.noticed: Signal[[Note]] = Signal()  # No failure, but not to be missed.
        self.moved_on: Signal[[]] = Signal()  # The analyst has done something else, so the last failure is past.
        self.told: Signal[[str]] = Signal()  # Good news, such as a file that was written.
        self.used: Signal[[Path]] = Signal()  # A file was opened, or a project saved.
        self.asked: Signal[[Question]] = Signal()
        self.output_wanted: Signal[[Output]] = Signal()  # The window asks where to write it.
        self.save_wanted: Signal[[Then | None]] = Signal()  # The window asks where if need be, saves, and goes on.
        self.save_as_wanted: Signal[[Then | None]] = Signal()
        self.keeper = Keeper(self, post)
        self.store = self.keeper.sitting.store
        self.pool = Pool(self.store, post, self.jobs_changed)
        self.running: Run | None = None  # The comparison under way, with the rows that have arrived.
        self.first_rows: pa.Table | None = None  # Of the file that is being read.
        self.drafted: TableStep | FeatureStep | None = None  # A step for the Prepare page to take up and preview.
        self._states: dict[str, TableState | Failure | None] = {}  # By table key; None while it is computed.
        self._chosen: set[str] = set()  # The files that the analyst has opened in this sitting.
        self.history = History(Project())

    def close(self) -> None:
        """End the workers, and give up whatever is unsaved."""
        self.pool.close()
        self.keeper.sitting.close()

    # History

    @property
    def project(self) -> Project:
        return self.history.now.project

    @property
    def path(self) -> Path | None:
        return self.keeper.origin.path if self.keeper.origin else None

    @property
    def name(self) -> str:
        return self.path.name if self.path else self.project.table.name if self.project.table else ""

    @property
    def unsaved(self) -> bool:
        return bool(self.project.tables) and self.history.now.mark is not self.keeper.saved

    @property
    def undo_label(self) -> str:
        return self.history.undo_label

    @property
    def redo_label(self) -> str:
        return self.history.redo_label

    def begin(self, project: Project, saved: bool = True) -> None:
        """Replace the project and its history, without asking."""
        self.pool.abandon("train")
        self.running = self.drafted = None
        self.history = History(project)
        self.keeper.saved = self.history.now.mark if saved else None
        self.keeper.release(self.history.now.owners)
        self.moved_on()
        self._follow()

    def edit(self, label: str, project: Project) -> None:
        """Make a change that can be undone."""
        self.moved_on()
        self._record(label, project)

    def amend(self, change: Callable[[Project], Project], needs_saving: bool = False) -> None:
        """Make a change that undo leaves alone, such as the page or the view that is showing."""
        self.history.amend(change)
        if needs_saving:
            self.keeper.saved = None
        else:
            self.keeper.sitting.hold_autosave()
        self._follow()

    def undo(self) -> None:
        self._travel(-1)

    def redo(self) -> None:
        self._travel(1)

    def _record(self, label: str, project: Project, paint_first: bool = False) -> None:
        """An edit that a job's end brings, which says nothing of whether the analyst has read the last failure."""
        if project != self.project:
            self.keeper.sitting.catch_up()
            if paint_first:
                self.keeper.sitting.hold_autosave()
            self.history.add(label, project)
            self.keeper.release(self.history.now.owners)
            self._follow()

    def _travel(self, by: int) -> None:
        self.moved_on()
        self.keeper.sitting.catch_up()
        self.history.move(by)
        self._follow()

    def _follow(self) -> None:
        self.keeper.autosave()
        tables = {table.key: table for table in self.project.tables}
        self._states = {key: state for key, state in self._states.items() if key in tables}
        current = self.project.table
        if current and (state := self.state()) and not state.file.exists():  # The cache has dropped it.
            del self._states[current.key]
        for key in sorted(tables, key=lambda key: tables[key] is not current):
            if key not in self._states:
                self._compute(tables[key])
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
        lane = "work" if table.slow else "view"  # A fit must not hold up drawing.
        self.start("Applying the steps", Workspace.state, table, lane=lane, channel=table.id, **handlers)

    # Jobs

    def start(self, label: str, function: Callable[..., Any], *arguments: Any, **options: Any) -> Job:
        """Run `function(workspace, *arguments)` in a worker. The options are those of Job."""
        return self.pool.submit(Job(label, function, arguments, **{"failed": self.failed, **options}))

    def write(self, label: str, function: Callable[..., Any], *arguments: Any, path: Path, **options: Any) -> None:
        """Run a task that writes `path`, its last argument, and say when it is there."""
        clear_up = partial(self.keeper.sitting.later, partial(remove_drafts, path, since=time.time()))
        options = {"done": lambda _: self.told(f"Wrote {path}"), "cancelled": clear_up, **options}
        self.moved_on()
        self.keeper.unless_a_source(path, lambda: self.start(label, function, *arguments, path, **options))

    def chose(self, path: Path) -> None:
        """The analyst has had this file read."""
        self._chosen.add(str(path.resolve()))
        self.used(path)

    def may_read(self, path: str, then: Then) -> None:
        """Go on to read a file that the project names. A colleague's project may name any, so that is asked first."""

        def allow() -> None:
            self._chosen.add(path)
            then()

        if self.keeper.foreign and path not in self._chosen:
            self.asked(Question("Read this file, which the project names?", path, {"Read it": allow}))
        else:
            then()

    def open(self, path: Path, options: ImportOptions | None = None, replacing: Table | None = None) -> None:
        """Open a project, or read a file: as a new table, or as the new source of the one it is `replacing`."""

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
            project = self.project.with_table(table).but(page="Data")
            if table.source.decisions.format == "picture":
                project = project.with_view(table.id, SegmentPicture()).but(page="Discover")
            self._record(f"Read {path.name}", project, paint_first=True)
            self.chose(path)

        if path.suffix.lower() == SUFFIX:
            self.keeper.open(path)
        else:
            self._chosen.add(str(path))
            self.moved_on()
            on: dict[str, Any] = {
                "done": read,
                "partial": glimpse,
                "failed": failed,
                "cancelled": lambda: glimpse(None),
            }
            options = options or ImportOptions(layout="pixels" if path.suffix.lower() in PICTURE_ENDINGS else None)
            self.start(f"Reading {path.name}", tasks.open_table, path, options, lane="view", **on)

    def save(self, path: Path, then: Then | None = None) -> None:
        self.keeper.save(path, then)

    def compare(self, experiment: Experiment) -> None:
        label = "Auto-tune" if experiment.budget else "Comparing models"
        self.train(label, compare, self.project.table, experiment, self.project.table_runs)

    def train(self, label: str, function: Callable[..., Run], *arguments: Any) -> None:
        """Start work that streams a run. Stopping it keeps the last one that it sent, if that has a chosen model."""

        def show(run: Run | None) -> None:
            if self.running:
                self.keeper.release({self.running.id})
            self.running = run
            self.changed()

        def done(run: Run) -> None:
            self.running = None
            if self.project.table_by_id(run.table.id):
                self._record(run.title, self.project.with_run(run))
                if run.chosen:
                    self.start("Reading the predictions", tasks.read_answers, run, lane="view", failed=None)
            else:  # Its table was closed in the meantime.
                self.keeper.release({run.id})
            self.changed()

        def failed(failure: Failure) -> None:
            show(None)
            self.failed(failure)

        def stopped() -> None:
            if self.running and self.running.chosen:
                done(self.running)
            else:
                show(None)

        self.moved_on()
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

    def last_used(self, kinds: Sequence[type[Analysis]]) -> Analysis:
        """Of these kinds, the view that was last used on the current table, or else a new one of the first."""
        used = self.project.views.get(self.project.table.id if self.project.table else "", ())
        return carried(next((view for view in used if type(view) in kinds), None) or kinds[0](), used)

    def go(self, page: str) -> None:
        if page != self.project.page and self.state():  # Or else the failure is the table's, and still holds.
            self.moved_on()
        self.amend(lambda project: project.but(page=page))

    def show(self, analysis: Analysis) -> None:
        if table := self.project.table:
            page = next(page for page, kinds in ANALYSES.items() if type(analysis) in kinds)
            self.amend(lambda project: project.with_view(table.id, analysis).but(page=page))

    def draft(self, step: TableStep | FeatureStep) -> None:
        self.drafted = step
        self.go("Prepare")

    def add_to_report(self, view: View, tables: bool = False) -> None:
        """With `tables`, the report prints the view's tables under its chart."""
        run_id, model = (view.run.id, view.run.chosen) if view.run else (None, None)
        item = Added(table_id=view.table.id, run_id=run_id, model=model, analysis=view.analysis)
        report = self.project.report.adding(item, tables)
        self.edit(f"Add {view.analysis.label} to the report", self.project.but(report=report))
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
            self.may_read(table.source.path, lambda: self.open(Path(table.source.path), change, replacing=table))
        elif isinstance(change, OpenFile):
            self.may_read(change.path, lambda: self.open(Path(change.path), change.options))
        elif isinstance(change, Output):
            self.output_wanted(change)
        elif isinstance(change, Analysis):
            self.show(change)
        elif isinstance(change, Experiment):
            self.set_experiment(change)
            self.compare(change)
        elif run and isinstance(change, SetThreshold):
            wanted = {**run.thresholds, run.standing().name: change.threshold}
            thresholds = {name: at for name, at in wanted.items() if at is not None}
            self.edit("Set the threshold", self.project.with_run(run.but(thresholds=thresholds)))
