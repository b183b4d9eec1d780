"""Search one model's settings, on the folds of a finished run."""

from __future__ import annotations

import itertools
import math
import time
from collections.abc import Iterator, Mapping
from typing import Any

from pydantic import ValidationError

from workbench.core import progress
from workbench.core.errors import Refusal
from workbench.core.evaluation.fitting.trainer import Entry, Trainer, training
from workbench.core.evaluation.run import Run, Trial
from workbench.core.evaluation.scoring.board import Board
from workbench.core.evaluation.trained import Trained
from workbench.core.evaluation.tuning.sampling import Sampler, Space
from workbench.core.evaluation.tuning.search import Knob, Search, configured, knobs
from workbench.core.models.base import Span
from workbench.core.notes import Note
from workbench.core.spec import new_id
from workbench.core.workspace import Workspace

BATCH = 4  # Trials that run together. It does not depend on the cores, so that the result does not either.
EDGE = 0.04
NO_GAIN = "No trial beat the settings that the model already had, so the chosen model stays as it was."


def tune(workspace: Workspace, before: Run, search: Search) -> Run:
    """A new run: the rows of the one before, and the best trial as one more."""
    trained, setting, model = Trained(workspace, before), before.plan.setting, before.standing(search.model).model
    known, sign = knobs(model, setting), before.plan.ranked_by.sign
    space = {part.setting: part.space(known[part.setting]) for part in search.ranges if part.setting in known}
    if not space:
        raise Refusal("There is nothing to tune. Add a range.")
    sampler, started = Sampler(search, space, known, setting.seed), time.monotonic()
    fresh = before.but(id=new_id(), title=f"Tune {search.model}", chosen=None, trials=(), revealed=(), test_scores={})
    notes = tuple(note for note in before.notes if note.topic not in ("edge", "no_gain", "rerun"))
    with training(trained.problem) as trainer:
        board = Board(workspace, fresh.but(notes=notes), trainer)
        board.answers = {standing.name: trained.predictions(standing.name).answers for standing in before.scored}
        name, best, settled = board.name(f"{search.model.removesuffix(', tuned')}, tuned"), -math.inf, None
        trials: list[Trial] = []
        while batch := list(itertools.islice(sampler.values, BATCH)):
            entries = [_start(trainer, Entry(name, model, tuned=True), values) for values in batch]
            for values, entry in zip(batch, _in_order(trainer, entries), strict=True):
                trials.append(trial := trial_of(trainer, entry, search.model, values, known, started))
                sampler.tell(gain := None if trial.score is None else trial.score * sign)
                if gain is not None and gain > best:
                    best = gain
                    gained = gain >= (before.score(search.model) or 0) * sign
                    news = _edges(values, space, known) if gained else [Note(topic="no_gain", message=NO_GAIN)]
                    board.run = board.put(entry).but(notes=(*news, *notes))
                    settled = board.settle(name if gained else before.chosen)
                shown = (settled or board.run).but(trials=tuple(trials))
                progress.report(f"Tuning: trial {len(trials)} of {sampler.trials}", len(trials), sampler.trials, shown)
    if settled is None:
        raise Refusal(f"No trial could be scored. {trials[0].error or ''}".strip())
    return settled.but(trials=tuple(trials))


def _start(trainer: Trainer, entry: Entry, values: Mapping[str, Any]) -> Entry:
    try:
        entry.model = configured(entry.model, trainer.problem.plan.setting, values)
    except ValidationError as error:
        entry.error = f"These settings do not go together: {error.errors()[0]['msg']}."
        return entry
    return trainer.start(entry)


def _in_order(trainer: Trainer, entries: list[Entry]) -> Iterator[Entry]:
    ending = trainer.finished()
    for entry in entries:
        while entry in trainer.pending:
            next(ending)
        yield entry


def trial_of(
    trainer: Trainer, entry: Entry, model: str, values: Mapping[str, Any], known: Mapping[str, Knob], started: float
) -> Trial:
    settings = {
        known[path].label: float(value) if isinstance(known[path].ready, Span) else known[path].words(value)
        for path, value in values.items()
    }
    elapsed = time.monotonic() - started
    return Trial(model=model, values=settings, score=trainer.score(entry), elapsed=elapsed, error=entry.error)


def _edges(values: Mapping[str, Any], space: Space, known: Mapping[str, Knob]) -> Iterator[Note]:
    for path, value in values.items():
        knob, its = known[path], space[path]
        if not isinstance(knob.ready, Span):
            continue
        low, high = its[:2] if isinstance(its, Span) else (min(its), max(its))
        scale = math.log if isinstance(its, Span) and its.log else float
        share = (scale(value) - scale(low)) / (scale(high) - scale(low)) if high > low else 0.5
        for side, near, bound in (
            ("lower", share <= EDGE, knob.hint.low),
            ("higher", share >= 1 - EDGE, knob.hint.high),
        ):
            if near and bound != (low if side == "lower" else high):
                message = f"The best “{knob.label}”, {value:g}, lies at the edge of its range. Try {side} values too."
                yield Note(topic="edge", message=message)
