"""Evening out the classes of the training rows. A row that is added keeps the number of the row that it comes from."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from workbench.core.errors import Refusal
from workbench.core.frames import names_of
from workbench.core.steps.feature.fitted.base import MOST_MADE_CELLS, centre_and_spread, finite_matrix, some_rows
from workbench.core.steps.table.parts import with_columns


class ClassWeigher(BaseEstimator):
    def weights(self, y: np.ndarray) -> np.ndarray:
        sizes = np.bincount(y)
        return len(y) / np.count_nonzero(sizes) / sizes[y]


@dataclass(eq=False, repr=False)
class Resampler(BaseEstimator):
    """`method` is "under", "over" or "smote". `ratio` is the least size of a class, against the largest."""

    method: str
    ratio: float = 1.0
    neighbours: int = 5
    seed: int = 0

    def fit_resample(self, X: pd.DataFrame, y: Any) -> tuple[pd.DataFrame, np.ndarray]:
        rng, classes = np.random.default_rng(self.seed), [np.flatnonzero(y == code) for code in np.unique(y)]
        if self.method == "under":
            most = round(min(map(len, classes)) / self.ratio)
            rows = np.sort(np.concatenate([rng.permutation(members)[:most] for members in classes]))
            return X.take(rows), y[rows]
        least = round(max(map(len, classes)) * self.ratio)
        added = [rng.choice(members, max(least - len(members), 0)) for members in classes]
        if (more := sum(map(len, added))) * X.shape[1] > MOST_MADE_CELLS:
            raise Refusal(f"This would add {more:,} rows, which is too many. Balance by weights instead.")
        rows = np.concatenate([np.arange(len(X)), *added])
        result = X.take(rows)
        if self.method == "smote" and more:
            result = with_columns(result, self._between(X, classes, added, rng))
        return result, y[rows]

    def _between(self, X: pd.DataFrame, classes: list[Any], added: list[Any], rng: Any) -> dict[str, np.ndarray]:
        """Move each added row's numbers part of the way to a neighbour of its class. Its other values stay."""
        from sklearn.neighbors import NearestNeighbors

        if not (names := names_of(X, "number")):
            raise Refusal("SMOTE needs a number column. Encode the categories first, or repeat rows instead.")
        matrix = finite_matrix(X, names)
        centre, spread = centre_and_spread(matrix)
        places, parts = np.nan_to_num((matrix - centre) / spread), [matrix]
        for members, bases in zip(classes, added, strict=True):
            partners = bases
            if len(bases) and len(members) > 1:
                pool = members[some_rows(len(members), 20_000, self.seed)]
                search = NearestNeighbors(n_neighbors=min(self.neighbours + 1, len(pool))).fit(places[pool])
                distinct, which = np.unique(bases, return_inverse=True)
                nearest = search.kneighbors(places[distinct], return_distance=False)[:, 1:]
                partners = pool[nearest[which, rng.integers(nearest.shape[1], size=len(bases))]]
            parts.append(matrix[bases] + rng.random((len(bases), 1)) * np.nan_to_num(matrix[partners] - matrix[bases]))
        return dict(zip(names, np.concatenate(parts).T, strict=True))
