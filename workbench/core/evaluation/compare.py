"""Cross-validate every model on the same folds, and rank them."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from workbench.core import progress
from workbench.core.evaluation.audit.audit import audited
from workbench.core.evaluation.experiment import Experiment
from workbench.core.evaluation.fitting.blend import blend
from workbench.core.evaluation.fitting.trainer import Entry, training
from workbench.core.evaluation.problem import Problem
from workbench.core.evaluation.run import Run
from workbench.core.evaluation.scoring.board import Board
from workbench.core.models.usual import usual_models
from workbench.core.notes import Note
from workbench.core.table import Table
from workbench.core.versions import versions
from workbench.core.words import number
from workbench.core.workspace import Workspace


def compare(workspace: Workspace, table: Table, experiment: Experiment, earlier: Sequence[Run] = ()) -> Run:
    """With a budget, this is Auto-tune. `earlier` are the table's runs so far."""
    if experiment.budget:
        from workbench.core.evaluation.tuning.autotune import autotune

        return autotune(workspace, table, experiment, earlier)
    run, problem = begin(workspace, table, experiment, earlier)
    with training(problem) as trainer:
        board = Board(workspace, run, trainer)
        entries = sorted(first_round(board), key=lambda entry: entry.name)  # They end in any order.
        if experiment.blend and (blended := blend(problem, entries, board.name("Blend"))):
            board.put(blended)
        return beside_earlier(board.settle(), earlier)


def begin(workspace: Workspace, table: Table, experiment: Experiment, earlier: Sequence[Run]) -> tuple[Run, Problem]:
    """A run with no rows yet."""
    progress.report("Checking the columns for leaks")
    problem, notes = audited(workspace, table, experiment)
    opened = max((run.opened for run in earlier if run.plan.target == experiment.target), default=0)
    run = Run(
        table=table, experiment=experiment, plan=problem.plan, notes=tuple(notes), versions=versions(), opened=opened
    )
    return run, problem


def first_round(board: Board, deadline: float = math.inf) -> Iterator[Entry]:
    """Score the experiment's models, showing each as it ends."""
    setting = board.run.plan.setting
    models = board.run.experiment.models or usual_models(setting.task, setting.all_rows, setting.skewed)
    progress.report("Comparing models", 0, len(models), board.run)
    for model in models:
        board.trainer.start(Entry(board.name(model.title(setting.task)), model), keep=True)
    for done, entry in enumerate(board.trainer.finished(deadline), start=1):
        progress.report(f"Comparing models: {done} of {len(models)}", done, len(models), board.put(entry))
        yield entry


def beside_earlier(run: Run, earlier: Sequence[Run]) -> Run:
    """After a rerun without a suspect, say both scores."""
    changes = ((old, action.change) for old in earlier for note in old.notes for action in note.actions)
    asking = [old for old, change in changes if run.experiment.difference and change == run.experiment]
    before = asking[-1] if asking else None
    if before is None or not before.scored or not run.scored or before.plan.metric != run.plan.metric:
        return run
    then, now = (number(either.score(either.scored[0].name), 3) for either in (before, run))
    message = f"{run.experiment.difference}, the best {run.plan.ranked_by.label} is {now}. Before, it was {then}."
    return run.but(notes=(Note(topic="rerun", message=message), *run.notes))
