"""Next month's file: give a table a new source, say what changed, and compare the models again."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from workbench.core.differences import Difference, differences
from workbench.core.errors import Refusal
from workbench.core.evaluation.compare import compare
from workbench.core.evaluation.run import Run
from workbench.core.intake.source import ImportOptions
from workbench.core.project import Project
from workbench.core.spec import Spec
from workbench.core.table import Table
from workbench.core.words import count, number, quoted
from workbench.core.workspace import Workspace


@dataclass(frozen=True)
class Swap:
    """What a new source would mean. The project is not changed until it is `applied`."""

    table: Table  # With the new source.
    summary: str
    differences: list[Difference]
    broken: list[str]  # A sentence for each step that no longer applies.
    runs: list[Run]  # To be compared again, each already holding its table as it would be.

    def applied(self, project: Project, runs: list[Run]) -> Project:
        """Results on the data that is replaced stay. Older ones go, or each month would add its data to the file."""
        if runs and (old := project.table_by_id(self.table.id)):
            stay = (run for run in project.runs if run.table.id != old.id or run.table.source.id == old.source.id)
            project = project.but(runs=tuple(stay))
        project = project.with_table(self.table)
        for run in runs:
            project = project.with_run(run)
        return project


def swap_source(workspace: Workspace, project: Project, table: Table, path: Path, options: ImportOptions) -> Swap:
    read = workspace.open(path, options)
    new = table.but(source=read.source, name=read.name)
    was, now = workspace.frame(table.upto(0)), workspace.frame(new.upto(0))
    found, after = differences(was, now), project.with_table(new)
    broken, runs = [], []
    for old, its_new in zip(project.tables, after.tables, strict=True):
        if old.key != its_new.key:  # The table itself, or one that joins it.
            run = project.but(table_id=old.id).run
            where = "" if old.id == table.id else f"In “{old.name}”: "
            broken += [where + sentence for sentence in _broken(workspace, old, its_new, run)]
            runs += [run.but(table=its_new)] if run else []
    sizes = [f"{count(len(frame), 'row')} and {count(frame.shape[1], 'column')}" for frame in (now, was)]
    summary = f"“{new.name}” has {sizes[0]}; “{table.name}” had {sizes[1]}."
    if not found:
        summary += " Its columns, types, categories and distributions are much the same."
    return Swap(new, summary, found, broken, sorted(runs, key=lambda run: run.table.id == table.id))


def replay(workspace: Workspace, swap: Swap) -> list[Run]:
    if swap.broken:
        raise Refusal(f"{' '.join(swap.broken)} Mend the file, or open the project and change that.")
    return [_again(workspace, run) for run in swap.runs]


def side_by_side(old: Run, new: Run) -> list[tuple[str, float | None, float | None]]:
    """Each model's old and new score, in the new order."""
    before, after = ({standing.name: run.score(standing.name) for standing in run.board} for run in (old, new))
    return [(name, before.get(name), after.get(name)) for name in {**after, **before}]


def score_rows(old: Run, new: Run) -> list[list[str]]:
    """The same as text, under a row of headings."""
    metric = new.plan.ranked_by.label
    rows = [["Model", f"{metric} before", f"{metric} now", "Change"]]
    for name, before, after in side_by_side(old, new):
        change = None if before is None or after is None else round(after - before, 4)
        signed = f"+{number(change)}" if change and change > 0 else number(change)
        rows.append([f"{name} (chosen)" if name == new.chosen else name, number(before), number(after), signed])
    return rows


def _broken(workspace: Workspace, old: Table, new: Table, run: Run | None) -> Iterator[str]:
    for place, (step, effect) in enumerate(zip(new.steps, workspace.effects(new), strict=True), start=1):
        if effect.broken:
            yield f"Step {place}, {step.caption()}, no longer applies. {effect.broken}"
    now = set(workspace.frame(new).columns)
    gone = set(workspace.frame(old).columns) - now
    for place, feature in enumerate(new.features, start=1):
        if feature.enabled and (absent := gone.intersection(_choices_of(feature))):
            yield f"Feature step {place}, {feature.caption()}, no longer applies. {_lacks(absent)}"
    if run and (absent := {run.plan.target, run.plan.by} - {""} - now):
        yield f"The comparison no longer applies. {_lacks(absent)}"


def _lacks(columns: set[str]) -> str:
    return f"The table has no column {quoted(sorted(columns))}."


def _choices_of(step: Spec) -> Iterator[str]:
    """What was chosen from lists that depend on the table, as its columns are."""
    for name, hint in step.hints().items():
        if callable(hint.offer):
            chosen = getattr(step, name)
            yield from (each for each in (chosen if isinstance(chosen, tuple) else [chosen]) if isinstance(each, str))


def _again(workspace: Workspace, run: Run) -> Run:
    """What was left automatic and gives a score its meaning is held as it was, so that old and new can be compared."""
    plan, experiment, columns = run.plan, run.experiment, workspace.frame(run.table).columns
    experiment = experiment.but(
        task=plan.task,
        metric=plan.metric,
        positive=None if plan.positive is None else plan.classes[plan.positive],
        ignore=tuple(name for name in experiment.ignore if name in columns),
        keep=tuple(name for name in experiment.keep if name in columns),
    )
    tuned = {standing.name for standing in run.scored if standing.tuned}
    if tuned and not experiment.budget:  # Auto-tune searches again; other tuning has been settled.
        settled = (row for row in run.scored if row.model.kind != "blend" or row.model in experiment.models)
        experiment = experiment.but(models=tuple(row.model.but(name=row.name) for row in settled))
    new = compare(workspace, run.table, experiment)
    board = tuple(row.but(tuned=row.tuned or row.name in tuned) for row in new.board)  # The files may share rows.
    if failed := next((row for row in new.board if row.name == run.chosen and row.error), None):
        raise Refusal(f"{failed.name}, the chosen model, cannot be fitted on the new data: {failed.error}")
    names = {standing.name for standing in new.scored}
    thresholds = {name: at for name, at in run.thresholds.items() if name in names and new.plan.positive is not None}
    chosen = run.chosen if run.chosen in names else new.chosen
    return new.but(board=board, chosen=chosen, thresholds=thresholds, opened=run.opened)
