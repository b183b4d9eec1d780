"""Cross-validate every model on the same folds, and rank them."""

from __future__ import annotations

import time

from workbench.core import progress
from workbench.core.calls import build
from workbench.core.evaluation.experiment import Experiment
from workbench.core.evaluation.metrics import scores
from workbench.core.evaluation.problem import Problem, plan_for, problem_of
from workbench.core.evaluation.run import Run, Standing
from workbench.core.lazy import np
from workbench.core.models import MODELS
from workbench.core.models.base import Model
from workbench.core.parallel import each
from workbench.core.store import Bundle, write_bundle
from workbench.core.table import Table
from workbench.core.versions import versions
from workbench.core.words import unused
from workbench.core.workspace import Workspace


def compare(workspace: Workspace, table: Table, experiment: Experiment) -> Run:
    frame = workspace.whole_frame(table)
    plan, notes = plan_for(frame, table, experiment)
    problem = problem_of(frame, plan)
    plan = plan.but(rows_sealed=len(problem.sealed))
    run = Run(table=table, experiment=experiment, plan=plan, notes=tuple(notes), versions=versions())
    models = experiment.models or [model() for model in MODELS]
    stored: Bundle = {"fold": problem.fold, "names": []}
    for model in models:
        name = unused(model.title(plan.task), (standing.name for standing in run.board))
        standing, answers = _validate(problem, model, name)
        if answers is not None:
            stored[f"answers{len(stored['names'])}"] = answers
            stored["names"].append(name)
        board = sorted((*run.board, standing), key=lambda s: -(s.scores.get(plan.metric) or 0) * plan.ranked_by.sign)
        run = run.but(board=tuple(board))
        progress.report("Comparing models", len(board), len(models), run)
    write_bundle(stored, workspace.store.kept(f"{run.id}.bundle"))
    return run.but(chosen=run.scored[0].name if run.scored else None)


def _validate(problem: Problem, model: Model, name: str) -> tuple[Standing, np.ndarray | None]:
    X, y, plan, started = problem.X, problem.y, problem.plan, time.perf_counter()

    def fit(split: tuple[np.ndarray, np.ndarray]) -> np.ndarray:
        return build(model.recipe(plan.setting)).fit(X.take(split[0]), y[split[0]]).answers(X.take(split[1]))

    try:
        parts = list(each(fit, problem.splits))
    except Exception as error:
        return Standing(name=name, model=model, error=str(error)), None
    positions = np.concatenate([validation for _, validation in problem.splits])
    folds = [scores(y[split[1]], part, plan.positive) for split, part in zip(problem.splits, parts, strict=True)]
    by_metric = {metric: tuple(fold[metric] for fold in folds) for metric in folds[0]}
    means = {m: None if None in values else float(np.mean(np.array(values))) for m, values in by_metric.items()}
    standing = Standing(
        name=name, model=model, scores=means, fold_scores=by_metric, seconds=time.perf_counter() - started
    )
    return standing, np.concatenate(parts)[np.argsort(positions)]
