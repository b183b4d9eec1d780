"""Opening the sealed test set."""

from __future__ import annotations

from workbench.core.errors import Refusal
from workbench.core.evaluation.run import Run
from workbench.core.evaluation.scoring.metrics import Scores, scores
from workbench.core.evaluation.trained import Trained
from workbench.core.workspace import Workspace


def sealed_scores(workspace: Workspace, run: Run) -> Scores:
    """The chosen model's scores on the sealed rows."""
    if not run.plan.rows_sealed:
        raise Refusal("No test set was sealed: there were too few rows, or it was switched off.")
    trained = Trained(workspace, run)
    return scores(trained.problem.y[trained.problem.sealed], trained.sealed_answers(), run.plan.positive)


def after_opening(runs: tuple[Run, ...], opened: Run, found: Scores) -> tuple[Run, ...]:
    """Runs on the same table and target seal the same rows, so one count stands for them all."""

    def shares(run: Run) -> bool:
        return (run.table.id, run.plan.target) == (opened.table.id, opened.plan.target)

    name, times = opened.standing().name, max(run.opened for run in (opened, *runs) if shares(run)) + 1

    def counted(run: Run) -> Run:
        if run.id == opened.id:
            run = run.but(revealed=(*run.revealed, name), test_scores={**run.test_scores, name: found})
        return run.but(opened=times) if shares(run) else run

    return tuple(map(counted, runs))
