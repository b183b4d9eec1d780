"""A project is a value. Undo is a list of them, and saving is their JSON."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal

from workbench.core.analyses.base import Analysis
from workbench.core.evaluation.experiment import Experiment
from workbench.core.evaluation.run import Plan, Run
from workbench.core.intake.source import Source
from workbench.core.notes import Note
from workbench.core.report import Report
from workbench.core.spec import Spec
from workbench.core.table import Table, following
from workbench.core.versions import versions
from workbench.core.words import listing


class Project(Spec):
    kind = "project"
    tables: tuple[Table, ...] = ()
    experiments: dict[str, Experiment] = {}  # What the Model page is set to, by table id.
    runs: tuple[Run, ...] = ()
    report: Report = Report()
    # Where the analyst is. These are saved, and are not steps of undo.
    table_id: str | None = None
    run_id: str | None = None
    views: dict[str, tuple[Analysis, ...]] = {}  # By table id: each view as it was last set, the newest first.
    page: Literal["Data", "Explore", "Prepare", "Model", "Evaluate", "Discover", "Report"] = "Data"

    @property
    def table(self) -> Table | None:
        return self.table_by_id(self.table_id) or next(reversed(self.tables), None)

    @property
    def table_runs(self) -> list[Run]:
        return [run for run in self.runs if self.table and run.table.id == self.table.id]

    @property
    def run(self) -> Run | None:
        """The chosen run of the current table, or else its newest."""
        runs = self.table_runs
        return next((run for run in runs if run.id == self.run_id), runs[-1] if runs else None)

    @property
    def experiment(self) -> Experiment:
        return self.experiments.get(self.table.id if self.table else "") or Experiment()

    def table_by_id(self, table_id: str | None) -> Table | None:
        return next((table for table in self.tables if table.id == table_id), None)

    def is_current(self, run: Run) -> bool:
        """Whether the run saw the table and the feature steps as they are now."""
        now, then = self.table_by_id(run.table.id), run.table
        if now is None:
            return False
        return (now.key, now.active_features, now.automatic) == (then.key, then.active_features, then.automatic)

    def with_table(self, table: Table) -> Project:
        """Add a table, or replace it here and in every step and view that uses it, the report's too."""
        if not self.table_by_id(table.id):
            return self.but(tables=(*self.tables, table), table_id=table.id)
        views = {table_id: following(views, table) for table_id, views in self.views.items()}
        return self.but(tables=following(self.tables, table), views=views, report=following(self.report, table))

    def without_table(self, table_id: str) -> Project:
        return self.but(
            tables=tuple(table for table in self.tables if table.id != table_id),
            experiments={key: experiment for key, experiment in self.experiments.items() if key != table_id},
            views={key: views for key, views in self.views.items() if key != table_id},
            runs=tuple(run for run in self.runs if run.table.id != table_id),
        )

    def with_run(self, run: Run) -> Project:
        runs = {**{old.id: old for old in self.runs}, run.id: run}
        return self.but(runs=tuple(runs.values()), run_id=run.id)

    def with_view(self, table_id: str, analysis: Analysis) -> Project:
        rest = (view for view in self.views.get(table_id, ()) if view.kind != analysis.kind)
        return self.but(views={**self.views, table_id: (analysis, *rest)})

    def sources(self) -> list[Source]:
        return list({table.source.id: table.source for table in self._all_tables()}.values())

    def owners(self) -> set[str]:
        """The keys that this project's files in the store start with."""
        keys = {key for table in self._all_tables() for key in (table.source.id, table.key)}
        return keys | {run.id for run in self.runs}

    def version_notes(self) -> list[Note]:
        """The notice for results that were computed under other versions of the libraries."""
        now = versions()
        then = {
            name: version for run in self.runs for name, version in run.versions.items() if now.get(name) != version
        }
        changes = [f"{name} {version} (now {now[name]})" for name, version in then.items() if name in now]
        message = (
            f"These models were compared under {listing(changes, 3)}. Their scores are shown as they were stored. "
            "A model is refitted from its recipe before it predicts, so its answers may differ slightly."
        )
        return [Note(topic="versions", message=message)] if changes else []

    def _all_tables(self) -> list[Table]:
        """Those inside steps, runs and views too."""
        return list(_tables_in((self, *self.views.values())))


def _tables_in(value: object) -> Iterator[Table]:
    """The window asks at every edit, so this passes over sources and plans, which hold no table but every column."""
    if isinstance(value, Table):
        yield value
    for part in vars(value).values() if isinstance(value, Spec) else value if isinstance(value, tuple) else ():
        if type(part) not in (Source, Plan, str):
            yield from _tables_in(part)
