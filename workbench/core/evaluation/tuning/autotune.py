"""Auto-tune: spend a time budget across the model families, and end with an ensemble."""

from __future__ import annotations

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from workbench.core import progress
from workbench.core.errors import Refusal
from workbench.core.evaluation.compare import begin, beside_earlier, first_round
from workbench.core.evaluation.experiment import Experiment
from workbench.core.evaluation.fitting.blend import blend
from workbench.core.evaluation.fitting.trainer import Entry, training
from workbench.core.evaluation.run import Run, Trial
from workbench.core.evaluation.scoring.board import Board
from workbench.core.evaluation.scoring.verdict import ties_with_best
from workbench.core.evaluation.tuning.sampling import draw
from workbench.core.evaluation.tuning.search import configured, knobs
from workbench.core.evaluation.tuning.tune import trial_of
from workbench.core.lazy import np
from workbench.core.models.base import Model, Setting
from workbench.core.models.combined import Blend
from workbench.core.notes import Note
from workbench.core.parallel import cores
from workbench.core.table import Table
from workbench.core.workspace import Workspace

KEPT = 3  # The best trials of each family, from which the ensemble chooses.
MOST_MEMBERS = 8
REFIT_SHARE = 0.55  # Of the budget, at most. On a large table a fuller final fit gains more than a few more trials.
FINAL_EFFORTS = (4, 2, 1, None)


@dataclass
class Family:
    """One of the first round's models, with its trials."""

    first: Entry
    best: list[tuple[float, dict[str, Any], Entry]]
    name: str = ""  # Of its tuned row.
    spent: float = 0
    tried: int = 0


def autotune(
    workspace: Workspace,
    table: Table,
    experiment: Experiment,
    earlier: Sequence[Run] = (),
    spent: float = 0,
    refit: bool = False,
) -> Run:
    """`spent` seconds of the budget are already gone. With `refit`, time is left for fitting the final model."""
    budget = experiment.budget or 0
    end = time.monotonic() + budget - spent
    run, problem = begin(workspace, table, experiment, earlier)
    setting = problem.plan.setting
    usual_seconds = min(1 + setting.rows * setting.columns * max(1, setting.classes - 1) / 4e4, 50) * 2 / cores()
    effort = min(1, max(0.02, (end - time.monotonic()) * 0.45 / usual_seconds))
    problem = replace(problem, plan=problem.plan.but(setting=setting.but(effort=round(effort, 3))))
    with training(problem) as trainer:
        hunt = Hunt(Board(workspace, run.but(title="Auto-tune", plan=problem.plan), trainer), budget, end, refit)
        return beside_earlier(hunt.finish(), earlier)


class Hunt:
    def __init__(self, board: Board, budget: float, end: float, refit: bool) -> None:
        self.board, self.trainer, self.setting = board, board.trainer, board.run.plan.setting
        self.budget, self.end, self.refit = budget, end, refit
        self.rng, self.started = np.random.default_rng(self.setting.seed), time.monotonic()
        self.trials: list[Trial] = []
        self.families: list[Family] = []
        self.ensemble: Entry | None = None
        self.ensemble_name = board.name("Ensemble")
        self._running: dict[Entry, tuple[Family, dict[str, Any]]] = {}

    def finish(self) -> Run:
        left = self.end - self.started
        for entry in first_round(self.board, self.started + max(left * (0.6 if self.refit else 0.8), 0.5)):
            if (gain := self._record(entry, entry.name, {})) is not None:
                self.families.append(Family(entry, [(gain, {}, entry)], spent=entry.seconds))
        if not self.families:
            cause = next((row.error for row in self.board.run.board if row.error), "")
            raise Refusal(f"No model could be scored in {self.budget:g} seconds. Give it more time. {cause}".strip())
        run, shown = self._settled(), time.monotonic()
        self._feed()
        for entry in self.trainer.finished(self.end):
            family, values = self._running.pop(entry)
            if (gain := self._record(entry, family.first.name, values)) is not None:
                family.best = sorted([*family.best, (gain, values, entry)], key=lambda kept: -kept[0])[:KEPT]
            if time.monotonic() - shown > max(2, self.budget / 15):
                run, shown = self._settled(), time.monotonic()
            done = self.budget - (self.end - time.monotonic())
            progress.report(
                f"Auto-tune: trial {len(self.trials)}", done, self.budget, run.but(trials=tuple(self.trials))
            )
            self._feed()
        return self._settled()

    def _record(self, entry: Entry, family: str, values: dict[str, Any]) -> float | None:
        known = knobs(entry.model, self.setting)
        self.trials.append(trial := trial_of(self.trainer, entry, family, values, known, self.started))
        return None if trial.score is None else trial.score * self.board.run.plan.ranked_by.sign

    def _feed(self) -> None:
        """Keep the cores busy, with trials that will end in time."""
        while len(self._running) <= math.ceil(self.trainer.width / len(self.trainer.bench.splits)):
            busy = sum(family.first.seconds for family, _ in self._running.values()) / self.trainer.width
            left = self.end - time.monotonic() - self._reserve() - busy
            if (family := self._next(left)) is None:
                return
            model = family.first.model
            values = draw(model.ranges_for(self.setting.task), knobs(model, self.setting), self.rng)
            if family.tried >= 4:  # Having looked around, stay partly near the best.
                values |= {path: value for path, value in family.best[0][1].items() if self.rng.random() < 0.5}
            family.tried, family.spent = family.tried + 1, family.spent + family.first.seconds + 0.05
            entry = Entry(f"{family.first.name}, trial {family.tried}", configured(model, self.setting, values), True)
            self._running[self.trainer.start(entry)] = family, values

    def _next(self, seconds: float) -> Family | None:
        """The family that has had least of its due: more is due to a good score, and to a share in the ensemble."""
        ranked = sorted(self.families, key=lambda family: -family.best[0][0])
        model = self.ensemble.model if self.ensemble else None
        shares = (
            dict(zip((m.name for m in model.members), model.weights, strict=True)) if isinstance(model, Blend) else {}
        )
        behind = {}
        for place, family in enumerate(ranked):
            knobs = len(family.first.model.ranges_for(self.setting.task))
            if family.tried < 6 * knobs**2 and family.first.seconds * 2.5 / self.trainer.width < seconds:
                due = 0.3 / (place + 1) + sum(shares.get(entry.name, 0) for _, _, entry in family.best)
                behind[place] = family.spent / due
        return ranked[min(behind, key=behind.__getitem__)] if behind else None

    def _settled(self) -> Run:
        for family in self.families:
            if (entry := family.best[0][2]).tuned:
                family.name = family.name or self.board.name(f"{family.first.name}, tuned")
                self.board.put(replace(entry, name=family.name))
        pool = dict.fromkeys(e for family in self.families for e in (family.first, *(kept[2] for kept in family.best)))
        if ensemble := blend(self.trainer.problem, list(pool), self.ensemble_name, MOST_MEMBERS):
            self.ensemble = ensemble
            self.board.put(ensemble)
        safer = is_safer(self.board.run, self.ensemble_name)
        run = self.board.settle(self.ensemble_name if safer else None).but(trials=tuple(self.trials))
        if safer:
            run = run.but(verdict=f"{run.verdict} {run.chosen} ties with it and rests less on luck, so it is chosen.")
        if not self.refit:
            return run
        effort = self._final_effort(run.standing().model, self.end - time.monotonic())
        notes = run.notes
        if effort is None and any(member.most_rows(self.setting) for member in _members(run.standing().model)):
            message = "The time budget was too short to fit the final model on every row, so it takes a sample too."
            notes = (*notes, Note(topic="budget", message=message))
        return run.but(plan=run.plan.but(setting=self.setting.but(final_effort=effort)), notes=notes)

    def _reserve(self) -> float:
        closing = 0.3 + len(self.trainer.problem.validated) / 2e5
        if not self.refit:
            return closing
        best = self.ensemble.model if self.ensemble else self.board.run.scored[0].model
        return closing + self._refit_seconds(best, self._final_effort(best, self.budget * REFIT_SHARE))

    def _final_effort(self, model: Model, seconds: float) -> float | None:
        return next((effort for effort in FINAL_EFFORTS if self._refit_seconds(model, effort) <= seconds), None)

    def _refit_seconds(self, model: Model, effort: float | None) -> float:
        """The final fit, and the one before it that answers for the sealed rows."""
        sealed = self._fit_seconds(model, None) if self.board.run.plan.rows_sealed else 0
        return 0.6 + sealed + self._fit_seconds(model, effort)

    def _fit_seconds(self, model: Model, effort: float | None) -> float:
        """From what each member took on a fold."""
        final = self.setting.but(final_effort=effort).for_final_fit()
        timed = {_bare(e.model): e for f in self.families for e in (f.first, *(kept[2] for kept in f.best))}
        slowest = max(entry.seconds for entry in timed.values())
        costs = [
            (timed[_bare(member)].seconds if _bare(member) in timed else slowest) * _growth(member, self.setting, final)
            for member in _members(model)
        ]
        return max(max(costs), sum(costs) / cores()) / len(self.trainer.bench.splits)


def is_safer(run: Run, ensemble: str) -> bool:
    """The best of many trials owes part of a narrow lead to luck, so an ensemble that ties with it is the safer."""
    found = next((row for row in run.scored[1:] if row.name == ensemble), None)
    return found is not None and run.scored[0].tuned and ties_with_best(run, found)


def _members(model: Model) -> list[Model]:
    if isinstance(model, Blend):
        return [member for member, weight in zip(model.members, model.weights, strict=True) if weight]
    return [model]


def _bare(model: Model) -> str:
    return repr(model.but(name=""))


def _growth(model: Model, compared: Setting, final: Setting) -> float:
    """How many times as long the final fit takes, at most."""
    rows = model.training_rows(final) / model.training_rows(compared)
    return rows * (1.4 * final.effort / compared.effort if model.scales else rows)
