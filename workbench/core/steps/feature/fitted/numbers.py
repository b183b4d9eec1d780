"""From numbers to other numbers. Gaps stay gaps, except in PCA, which cannot take them."""

from __future__ import annotations

import math
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, combinations_with_replacement
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from workbench.core.errors import Refusal
from workbench.core.steps.feature.fitted.base import (
    Choosing,
    Made,
    OnColumns,
    centre_and_spread,
    finite_matrix,
    of_each,
    some_rows,
)
from workbench.core.steps.table.numbers import binned, range_labels
from workbench.core.steps.table.parts import as_floats


@dataclass(eq=False, repr=False)
class Scaler(OnColumns):
    scales = True
    scaler: Any = None
    most_rows: int | None = None

    def learn(self, X: pd.DataFrame, y: Any) -> list[Made]:
        matrix = finite_matrix(X, self.columns_)[some_rows(len(X), self.most_rows or len(X), 0)]
        self.varies_, self.lowest_ = of_each(matrix, np.ptp) > 0, of_each(matrix, np.min)
        if self.varies_.any():
            with warnings.catch_warnings(action="ignore"):  # Fewer rows than quantiles, which it allows for.
                self.scaler_ = clone(self.scaler).fit(matrix[:, self.varies_])
        return self.in_place()

    def make(self, X: pd.DataFrame) -> np.ndarray:
        matrix = finite_matrix(X, self.columns_)
        matrix[:, ~self.varies_] -= self.lowest_[~self.varies_]
        if self.varies_.any():
            matrix[:, self.varies_] = self.scaler_.transform(matrix[:, self.varies_])
        return matrix.T


def outlier_limits(column: pd.Series, rule: str, factor: float) -> tuple[float, float]:
    """A flag, or a column whose middle half is one value, has none: all that tells its rows apart would be lost."""
    values = as_floats(column)
    values = values[np.isfinite(values)]
    if not len(values) or ((values == values.min()) | (values == values.max())).all():
        return -np.inf, np.inf
    low, high = np.quantile(values, [0.25, 0.75]) if rule == "iqr" else [values.mean()] * 2
    reach = factor * (high - low if rule == "iqr" else values.std())
    return (float(low - reach), float(high + reach)) if reach else (-np.inf, np.inf)


def beyond(column: pd.Series, limits: tuple[float, float]) -> np.ndarray:
    return (as_floats(column) < limits[0]) | (as_floats(column) > limits[1])


@dataclass(eq=False, repr=False)
class OutlierTamer(OnColumns):
    rule: str = "iqr"
    factor: float = 1.5
    action: str = "clip"

    def learn(self, X: pd.DataFrame, y: Any) -> list[Made]:
        self.limits_ = [outlier_limits(X[name], self.rule, self.factor) for name in self.columns_]
        matrix = finite_matrix(X, self.columns_)
        for values, name, limits in zip(matrix.T, self.columns_, self.limits_, strict=True):
            values[beyond(X[name], limits)] = np.nan
        self.fills_ = of_each(matrix, np.median if self.action == "median" else np.mean)
        return self.in_place()

    def make(self, X: pd.DataFrame) -> Iterator[np.ndarray]:
        for name, limits, fill in zip(self.columns_, self.limits_, self.fills_, strict=True):
            values = as_floats(X[name])
            yield values.clip(*limits) if self.action == "clip" else np.where(beyond(X[name], limits), fill, values)


@dataclass(eq=False, repr=False)
class OutlierDropper(Choosing):
    rule: str = "iqr"
    factor: float = 1.5

    def fit_resample(self, X: pd.DataFrame, y: Any) -> tuple[pd.DataFrame, Any]:
        self.columns_ = self.chosen(X)
        self.limits_ = [outlier_limits(X[name], self.rule, self.factor) for name in self.columns_]
        kept = np.ones(len(X), dtype=bool)
        for name, limits in zip(self.columns_, self.limits_, strict=True):
            kept &= ~beyond(X[name], limits)
        if not kept.any():
            raise Refusal(f"All {len(X):,} rows hold an outlier. Choose fewer columns, or widen the limits.")
        return X[kept], None if y is None else y[kept]


@dataclass(eq=False, repr=False)
class Binner(OnColumns):
    bins: int = 5
    equal: str = "count"
    numbered: bool = False

    def learn(self, X: pd.DataFrame, y: Any) -> list[Made]:
        self.edges_, shares = [], np.arange(1, self.bins) / self.bins
        for values in finite_matrix(X, self.columns_).T:
            known = values[~np.isnan(values)] if not np.isnan(values).all() else np.zeros(1)
            edges = np.quantile(known, shares) if self.equal == "count" else known.min() + np.ptp(known) * shares
            if (known < known.max()).any():  # Where most rows hold the largest value, they still get their own bin.
                edges[edges >= known.max()] = known[known < known.max()].max()
            self.edges_.append(np.unique(edges[edges < known.max()]).tolist())
        return self.in_place()

    def make(self, X: pd.DataFrame) -> Iterator[Any]:
        for name, edges in zip(self.columns_, self.edges_, strict=True):
            bins = binned(as_floats(X[name]), edges, range_labels(edges, upper=True), upper=True)
            yield np.where(bins.codes < 0, np.nan, bins.codes.astype(float)) if self.numbered else bins


@dataclass(eq=False, repr=False)
class Multiplier(OnColumns):
    degree: int = 2
    interaction_only: bool = False

    def _terms(self) -> Iterator[tuple[int, ...]]:
        choose = combinations if self.interaction_only else combinations_with_replacement
        return (term for size in range(1, self.degree + 1) for term in choose(range(len(self.columns_)), size))

    def learn(self, X: pd.DataFrame, y: Any) -> Iterator[Made]:
        inputs, sizes = len(self.columns_), range(1, self.degree + 1)
        self.require_size(len(X), sum(math.comb(inputs + (0 if self.interaction_only else n - 1), n) for n in sizes))
        for term in self._terms():
            powers = {self.columns_[place]: term.count(place) for place in term}
            yield " × ".join(f"{name}^{power}" if power > 1 else name for name, power in powers.items()), list(powers)

    def make(self, X: pd.DataFrame) -> Iterator[np.ndarray]:
        inputs = [as_floats(X[name]) for name in self.columns_]
        with np.errstate(all="ignore"):
            return iter([np.prod([inputs[place] for place in term], axis=0) for term in self._terms()])


@dataclass(eq=False, repr=False)
class Projector(OnColumns):
    scales = True  # Scaling the components again would give the least of them the say of the first.
    components: float = 2  # A number of them, or below 1 the share of the variance to keep.
    standardise: bool = True
    seed: int = 0

    def learn(self, X: pd.DataFrame, y: Any) -> list[Made]:
        from sklearn.decomposition import PCA

        matrix = finite_matrix(X, self.columns_)
        if not (of_each(matrix, np.ptp) > 0).any():
            raise Refusal("PCA needs a number column that varies.")
        self.centre_, spread = centre_and_spread(matrix)
        self.spread_ = spread if self.standardise else np.ones_like(spread)
        wanted = self.components if self.components < 1 else min(int(self.components), *matrix.shape)
        solver = "covariance_eigh" if matrix.shape[1] <= min(1000, len(matrix)) else "auto"
        pca = PCA(wanted, svd_solver=solver, random_state=self.seed).fit(self._centred(matrix))
        self.loadings_, self.shares_ = pca.components_, pca.explained_variance_ratio_
        return [(f"PC{number + 1}", self.columns_) for number in range(len(self.shares_))]

    def _centred(self, matrix: np.ndarray) -> np.ndarray:
        """A gap lies at the mean."""
        return np.nan_to_num((matrix - self.centre_) / self.spread_, copy=False)

    def make(self, X: pd.DataFrame) -> np.ndarray:
        return self.loadings_ @ self._centred(finite_matrix(X, self.columns_)).T
