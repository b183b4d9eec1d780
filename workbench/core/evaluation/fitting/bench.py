"""Fits one model on one fold. Models that are prepared alike share the work of preparing it."""

from __future__ import annotations

import threading
import time
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import sklearn

from workbench.core.calls import Call, build
from workbench.core.models.base import FEWEST_SAMPLED
from workbench.core.models.learner import Learner, Predictor, fit_model, model_answers, sampled

SHARED_BYTES = 2**30


@dataclass
class Fit:
    answers: np.ndarray  # For the fold's validation rows.
    recalled: np.ndarray  # For its probe rows.
    seconds: float
    model: Predictor | None = None


@dataclass
class Prepared:
    lock: threading.Lock = field(default_factory=threading.Lock)
    preparation: Any = None
    training: tuple[Any, ...] = ()
    asked: np.ndarray = field(default_factory=lambda: np.zeros(0))

    @property
    def size(self) -> int:
        return self.asked.nbytes + (self.training[0].nbytes if self.training else 0)


class Bench:
    def __init__(self, X: pd.DataFrame, y: np.ndarray, splits: list[tuple[np.ndarray, np.ndarray]], seed: int) -> None:
        self.X, self.y, self.splits, self.seed = X, y, splits, seed
        # Training rows that are in every model's sample, on which the training score is taken.
        self.probes = [training[sampled(y[training], FEWEST_SAMPLED, seed)] for training, _ in splits]
        self._shared: dict[tuple[str, int], Prepared] = {}
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        return Bench, (self.X, self.y, self.splits, self.seed)

    def fit(self, recipe: Call, fold: int, keep: bool = False) -> Fit:
        """Gives the very answers that build(recipe).fit would."""
        (training, validation), model = self.splits[fold], build(recipe)
        asked = np.concatenate([validation, self.probes[fold]])
        with sklearn.config_context(skip_parameter_validation=True):
            if isinstance(model, Learner):
                prepared = self._prepared(recipe.args[0], fold, asked)
                started = time.perf_counter()
                model.preparation_, model.model_ = prepared.preparation, fit_model(model.model, *prepared.training)
                answers = model_answers(model.model_, prepared.asked, model.classes)
            else:
                started = time.perf_counter()
                answers = model.fit(self.X.take(training), self.y[training]).answers(self.X.take(asked))
        parts = np.split(answers, [len(validation)])
        return Fit(parts[0], parts[1], time.perf_counter() - started, model if keep else None)

    def _prepared(self, described: Call, fold: int, asked: np.ndarray) -> Prepared:
        with self._lock:
            key = (repr(described), fold)
            entry = self._shared[key] = self._shared.pop(key, Prepared())
            while len(self._shared) > 1 and sum(other.size for other in self._shared.values()) > SHARED_BYTES:
                del self._shared[next(iter(self._shared))]
        with entry.lock:
            if entry.preparation is None:
                preparation, rows = build(described), self.splits[fold][0]
                if preparation.most_rows:  # Sampling first spares a copy of the whole fold.
                    rows = rows[sampled(self.y[rows], preparation.most_rows, preparation.seed)]
                    preparation.most_rows = None
                X = self.X[[]] if preparation.finish.family == "none" else self.X
                entry.training = preparation.fit_resample(X.take(rows), self.y[rows])
                entry.asked, entry.preparation = preparation.transform(X.take(asked)), preparation
        return entry
