"""Cross-validates models side by side, here or on a cluster, and hands each back as its last fold ends."""

from __future__ import annotations

import math
import queue
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

from workbench.core.calls import build
from workbench.core.errors import explain
from workbench.core.evaluation.fitting import cluster
from workbench.core.evaluation.problem import Problem
from workbench.core.evaluation.run import Standing
from workbench.core.evaluation.scoring.metrics import Scores, over_folds, score, scores
from workbench.core.lazy import np
from workbench.core.models.base import Model, Setting
from workbench.core.models.combined import Blend
from workbench.core.parallel import cores, threads
from workbench.core.words import count

if TYPE_CHECKING:
    from workbench.core.evaluation.fitting.bench import Bench, Fit

OUT_OF_TIME = "Not finished within the time budget."


@dataclass(eq=False)
class Entry:
    """A model, and once it is done, its fit on every fold or the cause of its failure."""

    name: str
    model: Model
    tuned: bool = False
    fits: list[Fit] = field(default_factory=list)
    error: str | None = None

    @property
    def seconds(self) -> float:
        return sum(fit.seconds for fit in self.fits)


class Trainer:
    def __init__(self, problem: Problem, bench: Bench, submit: Callable[..., Any], width: int) -> None:
        self.problem, self.bench, self._submit = problem, bench, submit
        self.width = width  # How many fits run at once.
        self.pending: dict[Entry, list[Any]] = {}
        self._ended: queue.SimpleQueue[Entry] = queue.SimpleQueue()
        self._folds_ended: Counter[Entry] = Counter()

    def start(self, entry: Entry, keep: bool = False) -> Entry:
        """With `keep`, the fitted model of the fold that explanations use comes back too."""
        futures = self.pending[entry] = []
        try:
            recipes = [entry.model.recipe(self.problem.plan.setting, fold) for fold in range(len(self.bench.splits))]
            build(recipes[0])  # Loads its libraries, which threads would trip over each other to do.
        except Exception as error:
            entry.error = _cause(error)
            self._ended.put(entry)
            return entry
        for fold, recipe in enumerate(recipes):
            futures.append(self._submit(recipe, fold, keep and fold == self.problem.explained))
        for future in futures:
            future.add_done_callback(lambda _: self._ended.put(entry))
        return entry

    def finished(self, deadline: float = math.inf) -> Iterator[Entry]:
        """Entries as they end, those started meanwhile too. At the deadline the rest are given up."""
        while self.pending:
            try:
                entry = self._ended.get(timeout=min(max(deadline - time.monotonic(), 0), 1e6))
            except queue.Empty:
                late, self.pending = self.pending, {}
                for future in (future for futures in late.values() for future in futures):
                    future.cancel()
                for entry in late:
                    entry.error = OUT_OF_TIME
                    yield entry
                return
            self._folds_ended[entry] += 1  # Counted, since a cluster's result can be lost again, and then waited for.
            if entry in self.pending and self._folds_ended[entry] >= len(self.pending[entry]):
                del self._folds_ended[entry]
                yield self._collect(entry, self.pending.pop(entry))

    def _collect(self, entry: Entry, futures: list[Any]) -> Entry:
        try:
            entry.fits = [future.result() for future in futures]
        except Exception as error:
            entry.error = _cause(error)
        if not all(np.isfinite(fit.answers).all() for fit in entry.fits):
            entry.error, entry.fits = "Its answers were not numbers. Scale the columns, or change its settings.", []
        return entry

    def score(self, entry: Entry) -> float | None:
        """The ranking metric alone."""
        plan, y = self.problem.plan, self.problem.y
        folds = zip(self.bench.splits, entry.fits, strict=False)
        return over_folds(
            plan.metric, [score(plan.metric, y[split[1]], fit.answers, plan.positive) for split, fit in folds]
        )

    def standing(self, entry: Entry) -> Standing:
        named = partial(Standing, name=entry.name, model=entry.model, tuned=entry.tuned)
        if entry.error:
            return named(error=entry.error)
        plan, y = self.problem.plan, self.problem.y
        folds: list[Scores] = []
        recalled = []
        for (_, validation), probe, fit in zip(self.bench.splits, self.bench.probes, entry.fits, strict=True):
            folds.append(scores(y[validation], fit.answers, plan.positive))
            recalled.append(score(plan.metric, y[probe], fit.recalled, plan.positive))
        by_metric = {metric: tuple(fold[metric] for fold in folds) for metric in folds[0]}
        return named(
            scores={metric: over_folds(metric, values) for metric, values in by_metric.items()},
            fold_scores=by_metric,
            training_score=over_folds(plan.metric, recalled),
            seconds=entry.seconds,
            remark=_remark(entry, plan.setting),
        )

    def answers(self, entry: Entry) -> np.ndarray:
        """In the order of problem.validated."""
        positions = np.concatenate([validation for _, validation in self.bench.splits])
        return np.concatenate([fit.answers for fit in entry.fits])[np.argsort(positions)]


@contextmanager
def training(problem: Problem) -> Iterator[Trainer]:
    from workbench.core.evaluation.fitting.bench import Bench

    bench = Bench(problem.X, problem.y, problem.splits, problem.plan.setting.seed)
    with threads() as pool:
        if cluster.scheduler():
            with cluster.on_cluster(bench) as (submit, width):
                yield Trainer(problem, bench, submit, width)
        else:
            yield Trainer(problem, bench, lambda *task: pool.submit(bench.fit, *task), cores())


def _remark(entry: Entry, setting: Setting) -> str:
    model, said = entry.model, []
    if entry.tuned:
        said.append("Tuned on these folds, so the score is optimistic.")
    if isinstance(model, Blend):
        said.append(f"{model.shares()}.")
    if sample := model.most_rows(setting):
        who = (
            "Some of its models were fitted on samples of up to"
            if hasattr(model, "members")
            else "Fitted on a sample of"
        )
        said.append(f"{who} {count(sample, 'row')}.")
    return " ".join(said)


def _cause(error: Exception) -> str:
    if isinstance(error, ImportError | OSError) and not getattr(error, "errno", None):
        return f"Its library does not load on this computer: {error}"
    if "NaN" in str(error) and not explain(error):
        return "It cannot take gaps. Fill them, or switch automatic preparation on."
    return explain(error) or str(error).strip().split("\n")[0] or type(error).__name__
