"""Choosing the values of the next trial."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Mapping
from typing import Any

from workbench.core.errors import Refusal
from workbench.core.evaluation.tuning.search import Knob, Search
from workbench.core.lazy import np
from workbench.core.models.base import Span

Space = Mapping[str, Span | tuple[Any, ...]]
MOST_COMBINATIONS = 2000


def along(span: Span, share: float, whole: bool) -> float:
    low, high = (math.log(span.low), math.log(span.high)) if span.log else span[:2]
    value = math.exp(low + (high - low) * share) if span.log else low + (high - low) * share
    return round(value) if whole else min(max(float(f"{value:.3g}"), span.low), span.high)


def draw(space: Space, knobs: Mapping[str, Knob], rng: np.random.Generator) -> dict[str, Any]:
    return {
        path: along(its, rng.random(), knobs[path].whole) if isinstance(its, Span) else its[rng.integers(len(its))]
        for path, its in space.items()
    }


class Sampler:
    """Yields values to try, and is told how good each was, in the same order."""

    def __init__(self, search: Search, space: Space, knobs: Mapping[str, Knob], seed: int) -> None:
        self.space, self.knobs, self.trials = space, knobs, search.trials
        self._asked: list[Any] = []
        self.values: Iterator[dict[str, Any]]
        if search.method == "grid":
            self.values = self._grid(search.points)
        elif search.method == "random":
            rng = np.random.default_rng(seed)
            self.values = (draw(space, knobs, rng) for _ in range(self.trials))
        else:
            self.values = self._learned(seed)

    def tell(self, gain: float | None) -> None:
        if self._asked:
            self._study.tell(self._asked.pop(0), -math.inf if gain is None else gain)

    def _grid(self, points: int) -> Iterator[dict[str, Any]]:
        axes = []
        for path, its in self.space.items():
            shares = (point / (points - 1) for point in range(points))
            spread = (along(its, share, self.knobs[path].whole) for share in shares) if isinstance(its, Span) else its
            axes.append(list(dict.fromkeys(spread)))
        self.trials = math.prod(map(len, axes))
        if self.trials > MOST_COMBINATIONS:
            remedy = "Remove some ranges, or search at random."
            raise Refusal(f"This grid has {self.trials:,} combinations; the limit is {MOST_COMBINATIONS:,}. {remedy}")
        return (dict(zip(self.space, values, strict=True)) for values in itertools.product(*axes))

    def _learned(self, seed: int) -> Iterator[dict[str, Any]]:
        import optuna

        optuna.logging.set_verbosity(optuna.logging.ERROR)
        sampler = optuna.samplers.TPESampler(seed=seed, n_startup_trials=8)
        self._study = optuna.create_study(direction="maximize", sampler=sampler)
        for _ in range(self.trials):
            self._asked.append(trial := self._study.ask())
            yield {
                path: along(its, trial.suggest_float(path, 0, 1), self.knobs[path].whole)
                if isinstance(its, Span)
                else trial.suggest_categorical(path, its)
                for path, its in self.space.items()
            }
