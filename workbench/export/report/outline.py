"""Which sections a report has, and in what order. This is light enough for the window."""

from __future__ import annotations

from dataclasses import dataclass

from workbench.core.analyses.base import Analysis
from workbench.core.analyses.leaderboard import Leaderboard, Trials
from workbench.core.analyses.subject import View
from workbench.core.catalogues import ANALYSES
from workbench.core.evaluation.run import Run
from workbench.core.project import Project
from workbench.core.report import Added, Written
from workbench.core.schema import Schema
from workbench.core.scope import Scope
from workbench.core.table import Table

OUT_OF_DATE = "It is out of date: the table or its steps have changed since the models were compared."


@dataclass(frozen=True)
class Entry:
    """A view, a note, or else a standard section of words and tables."""

    key: str
    heading: str
    view: View | None = None
    note: Written | None = None
    added: bool = False
    unavailable: str = ""  # Why an added view cannot be shown.


def current_run(project: Project) -> Run | None:
    """The run that the report tells of, which is never one that is out of date."""
    run = project.run
    return run if run and run.chosen and project.is_current(run) else None


def default_title(project: Project) -> str:
    run = current_run(project)
    return f"Predicting {run.plan.target}" if run else "Data report"


def outline(project: Project, table: Table, schema: Schema) -> list[Entry]:
    run, report = current_run(project), project.report
    scope = Scope(schema, run=run, target=project.experiment.target or None)
    added = [_added(project, item) for item in report.items]

    usual = [kind for kinds in ANALYSES.values() for kind in kinds if kind.in_report]
    kinds: list[type[Analysis]] = [*([Leaderboard] if run and run.plan.folds > 1 else []), Trials, *usual]

    def standard(needs_run: bool) -> list[Entry]:
        analyses = [kind().fill(scope) for kind in kinds if kind.needs_run == needs_run and kind.suits(scope)]
        entries = [Entry(found.kind, _heading(found), _view(project, found, table, run)) for found in analyses]
        return [entry for entry in entries if all(entry.view != own.view for own in added)]

    entries = [Entry("summary", "Summary"), Entry("data", "The data"), Entry("quality", "Data quality")]
    entries += [*standard(needs_run=False), Entry("steps", "Preparation")]
    if run:
        entries += [Entry("validation", "How the models were tested"), Entry("ranking", "Leaderboard")]
        entries += standard(needs_run=True)
    entries += [*added, *(Entry(note.id, note.heading, note=note) for note in report.notes)]
    entries += [Entry("caveats", "Caveats"), Entry("versions", "Seeds and versions")]
    by_key = {entry.key: entry for entry in entries}
    return [by_key[key] for key in report.arrange(list(by_key))]


def _heading(analysis: Analysis) -> str:
    return analysis.title or ("Scores on each fold" if isinstance(analysis, Leaderboard) else analysis.label)


def _view(project: Project, analysis: Analysis, table: Table, run: Run | None) -> View:
    if run and analysis.needs_run:
        return View(analysis=analysis, table=run.table, run=run)
    experiment = project.experiments.get(table.id)
    return View(analysis=analysis, table=table, target=(experiment.target or None) if experiment else None)


def _added(project: Project, item: Added) -> Entry:
    heading, table, run = _heading(item.analysis), project.table_by_id(item.table_id), None
    if table is None:
        return Entry(item.id, heading, added=True, unavailable="Its table has been closed.")
    if item.run_id and not (run := _run_now(project, item)):
        return Entry(item.id, heading, added=True, unavailable=OUT_OF_DATE)
    return Entry(item.id, heading, _view(project, item.analysis, table, run), added=True)


def _run_now(project: Project, item: Added) -> Run | None:
    """The item's own run or, where that is out of date, the newest that has its model and target."""
    own = next((run for run in project.runs if run.id == item.run_id), None)
    for run in [*([own] if own else []), *reversed(project.runs)]:
        alike = run.table.id == item.table_id and (own is None or own.plan.target == run.plan.target)
        if alike and project.is_current(run) and any(standing.name == item.model for standing in run.scored):
            return run.but(chosen=item.model)
    return None
