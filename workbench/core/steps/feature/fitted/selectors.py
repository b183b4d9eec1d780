"""Keeping some columns. Each is judged as one number, and those that are kept pass through as they were."""

from __future__ import annotations

import math
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn import feature_selection
from sklearn.base import clone
from sklearn.model_selection import KFold, cross_val_score

from workbench.core.errors import Refusal
from workbench.core.steps.feature.fitted.base import (
    Made,
    OnColumns,
    centre_and_spread,
    finite_matrix,
    label_codes,
    of_each,
    some_rows,
)
from workbench.core.steps.feature.fitted.encoders import TargetCoder
from workbench.core.steps.table.dates import date_part
from workbench.core.steps.table.parts import as_floats
from workbench.core.words import count

MOST_STEPWISE_TRIALS = 3000
ROWS_OF_A_TREE = 4000  # In a forest. Each tree draws its own, so together they still see nearly all.


@dataclass(eq=False, repr=False)
class Selector(OnColumns):
    """Once fitted, `ranking_` lists the columns from the best, with their `scores_`."""

    def judge(self, X: pd.DataFrame, y: Any) -> tuple[Any, Any, int]:
        """The columns' places from the best to the worst, each column's score, and how many to keep."""
        raise NotImplementedError

    def learn(self, X: pd.DataFrame, y: Any) -> list[Made]:
        try:
            with warnings.catch_warnings(action="ignore"):  # A constant column has no score, and simply comes last.
                order, scores, keep = self.judge(X, y)
        except ValueError as error:
            raise Refusal(
                f"The columns cannot be ranked on {count(len(X), 'row')}: there are too few, or too few of a class."
            ) from error
        self.ranking_, self.scores_ = [self.columns_[place] for place in order], np.asarray(scores, float)[order]
        kept = set(self.ranking_[:keep])
        if not kept and len(self.columns_) == X.shape[1]:
            raise Refusal("No column would be left. Ask for less.")
        return [(name, [name]) for name in self.columns_ if name in kept]

    def make(self, X: pd.DataFrame) -> Iterator[pd.Series]:
        return (X[name] for name in self.origins_)


def best_first(scores: np.ndarray) -> np.ndarray:
    return np.argsort(-scores, kind="stable")


@dataclass(eq=False, repr=False)
class VarianceSelector(Selector):
    threshold: float = 0.0

    def judge(self, X: pd.DataFrame, y: Any) -> tuple[Any, Any, int]:
        variances = of_each(finite_matrix(X, self.columns_), lambda values: values.var() if np.ptp(values) else 0)
        return best_first(variances), variances, int((variances > self.threshold).sum())


@dataclass(eq=False, repr=False)
class CorrelationSelector(Selector):
    threshold: float = 0.95

    def judge(self, X: pd.DataFrame, y: Any) -> tuple[Any, Any, int]:
        """A column's score is its strongest correlation with an earlier one that is kept."""
        matrix = finite_matrix(X, self.columns_)
        if np.isnan(matrix).any():
            correlations = pairwise_correlations(matrix[some_rows(len(X), 20_000, 0)])
        else:
            correlations = np.atleast_2d(np.corrcoef(matrix, rowvar=False))
        strengths, scores = np.abs(np.nan_to_num(correlations)).round(12), []
        kept = np.zeros(len(strengths), bool)
        for place, row in enumerate(strengths):
            scores.append(row[kept].max(initial=0))
            kept[place] = scores[-1] < self.threshold
        return np.argsort(scores, kind="stable"), scores, int(kept.sum())


def pairwise_correlations(matrix: np.ndarray) -> np.ndarray:
    """Pearson's r over the rows where both columns are known, as matrix products. 0 with under 10 such rows."""
    known = ~np.isnan(matrix)
    values = np.where(known, matrix - of_each(matrix, np.median), 0)
    gappy = ~known.all(axis=0)
    mask = known[:, gappy].astype(float)

    def totals(parts: np.ndarray) -> np.ndarray:
        """Each column's sum over the rows where each other one is known."""
        sums = np.repeat(parts.sum(axis=0)[:, None], len(gappy), axis=1)
        sums[:, gappy] = parts.T @ mask
        return sums

    rows, sums, squares = totals(known.astype(float)), totals(values), totals(values**2)
    spreads = rows * squares - sums**2
    varies = spreads > 1e-12 * rows * squares
    sound = (rows >= 10) & varies & varies.T
    scale = np.sqrt(np.where(sound, spreads, 1))
    return np.where(sound, (rows * (values.T @ values) - sums * sums.T) / (scale * scale.T), 0)


@dataclass(eq=False, repr=False)
class TargetSelector(Selector):
    keep: float = 10  # A number of columns, or below 1 their share.
    classes: int = 0
    seed: int = 0

    def wanted(self) -> int:
        return min(len(self.columns_), math.ceil(self.keep * len(self.columns_) - 1e-9 if self.keep < 1 else self.keep))

    def as_numbers(self, X: pd.DataFrame, y: Any) -> np.ndarray:
        """A date is its seconds, a category its cross-fitted target mean, and a gap the median."""
        matrix = np.empty((len(X), len(self.columns_)), order="F")
        for place, name in enumerate(self.columns_):
            if X[name].dtype.kind == "O":
                coder = TargetCoder([name], [], self.classes, seed=self.seed).fit(X, y)
                matrix[:, place] = max(coder.make_for_training(X, y), key=np.var)
            else:
                matrix[:, place] = as_floats(date_part(X[name], "seconds") if X[name].dtype.kind == "M" else X[name])
        matrix[np.isinf(matrix)] = np.nan
        return np.where(np.isnan(matrix), of_each(matrix, np.median), matrix) if np.isnan(matrix).any() else matrix


@dataclass(eq=False, repr=False)
class ScoreSelector(TargetSelector):
    test: str = "f"

    def judge(self, X: pd.DataFrame, y: Any) -> tuple[Any, Any, int]:
        if self.test == "chi2":
            scores = np.array([self._chi_squared(X[name], y) for name in self.columns_])
        elif self.test == "f":
            test = feature_selection.f_classif if self.classes else feature_selection.f_regression
            scores = test(self.as_numbers(X, y), y)[0]
        else:
            rows = some_rows(len(X), 20_000, self.seed)
            test = feature_selection.mutual_info_classif if self.classes else feature_selection.mutual_info_regression
            scores = test(self.as_numbers(X.iloc[rows], y[rows]), y[rows], random_state=self.seed)
        return best_first(scores), scores, self.wanted()

    def _chi_squared(self, column: pd.Series, y: Any) -> float:
        from scipy import sparse

        if column.dtype.kind in "OM":  # The sum over its one-hot columns, which is the test of its table of counts.
            codes = label_codes(column)[0]
            values = sparse.csr_array((np.ones(len(codes)), (np.arange(len(codes)), codes)))
            statistic, freedom = np.nansum(feature_selection.chi2(values, y)[0]), len(np.unique(codes)) - 1
            return float(statistic / freedom) if freedom else np.nan  # Or many levels alone would win.
        values = as_floats(column)
        if negative := int((values < 0).sum()):
            raise Refusal(
                f"Chi-squared takes no negative values, and “{column.name}” is negative in {negative:,} of the rows. "
                "Scale it from 0 to 1 first, or choose another test."
            )
        known = np.isfinite(values)
        return float(feature_selection.chi2(values[known, None], y[known])[0][0]) if known.any() else np.nan


@dataclass(eq=False, repr=False)
class ModelSelector(TargetSelector):
    """`method` is "once", "eliminate", "forward" or "backward"."""

    model: Any = None
    method: str = "once"
    standardise: bool = True

    def judge(self, X: pd.DataFrame, y: Any) -> tuple[Any, Any, int]:
        stepwise = self.method in ("forward", "backward")
        rows = some_rows(len(X), 5000 if stepwise else 50_000, self.seed)
        matrix, y = self.as_numbers(X.iloc[rows], y[rows]), y[rows]
        if self.standardise:
            centre, spread = centre_and_spread(matrix)
            matrix = (matrix - centre) / spread
        if stepwise:
            return self._stepwise(matrix, y)
        left, scores = np.arange(matrix.shape[1]), np.zeros(matrix.shape[1])
        gone: list[int] = []
        while True:
            scores[left] = self._importances(matrix[:, left], y)
            order = left[best_first(scores[left])]
            if self.method == "once" or len(left) <= self.wanted():
                return [*order, *gone], scores, self.wanted()
            stay = max(self.wanted(), len(left) - (len(left) // 10 if len(left) > 50 else 1))
            left, gone = np.sort(order[:stay]), [*order[stay:], *gone]

    def _importances(self, matrix: np.ndarray, y: Any) -> np.ndarray:
        model = clone(self.model)
        if hasattr(model, "max_samples") and len(matrix) > ROWS_OF_A_TREE:
            model.set_params(max_samples=ROWS_OF_A_TREE)
        model.fit(matrix, y)
        if hasattr(model, "coef_"):
            return np.linalg.norm(np.atleast_2d(model.coef_), axis=0)
        return model.feature_importances_

    def _stepwise(self, matrix: np.ndarray, y: Any) -> tuple[Any, Any, int]:
        """A column's score is the model's, in the last round that tried adding or removing it."""
        forward, width = self.method == "forward", matrix.shape[1]
        rounds = self.wanted() if forward else width - self.wanted()
        if (trials := sum(range(width - rounds + 1, width + 1))) > MOST_STEPWISE_TRIALS:
            raise Refusal(
                f"Going from {width:,} columns to {self.wanted():,} takes {trials:,} trials, and at most "
                f"{MOST_STEPWISE_TRIALS:,} are made. Put “Select the best” before this step."
            )
        folds, scoring = KFold(3, shuffle=True, random_state=self.seed), "balanced_accuracy" if self.classes else "r2"
        if self.classes == 2 and np.bincount(y, minlength=2).min() >= 20:
            scoring = "roc_auc"
        left, scores = list(range(width)), np.full(width, np.nan)
        moved: list[int] = []
        for _ in range(rounds):
            for place in left:
                tried = [*moved, place] if forward else [other for other in left if other != place]
                scores[place] = cross_val_score(self.model, matrix[:, tried], y, cv=folds, scoring=scoring).mean()
            left = [left[at] for at in best_first(scores[left])]
            moved.append(left.pop(0))
        return [*moved, *left] if forward else [*left[::-1], *moved[::-1]], scores, self.wanted()
