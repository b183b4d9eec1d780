"""Discriminant analysis for hundreds of columns and more."""

from __future__ import annotations

from typing import Self

import numpy as np
from scipy.linalg import solve
from scipy.special import softmax
from sklearn.base import BaseEstimator


class WideDiscriminant(BaseEstimator):
    """Linear discriminant analysis with shrinkage. It solves one system, of the rows or the columns: the fewer."""

    def __init__(self, shrinkage: float) -> None:
        self.shrinkage = shrinkage

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        self.classes_, codes, sizes = np.unique(y, return_inverse=True, return_counts=True)
        means = np.array([X[codes == code].mean(axis=0) for code in range(len(sizes))], dtype=float)
        within, (rows, columns) = X - means[codes], X.shape
        variance = np.einsum("ij,ij->", within, within) / within.size or 1.0
        ridge = max(self.shrinkage, 1e-6) * variance
        within *= ((1 - self.shrinkage) / rows) ** 0.5
        square = within.T @ within if columns <= rows else within @ within.T
        square[np.diag_indices_from(square)] += ridge
        if columns <= rows:
            weights = solve(square, means.T, assume_a="pos").T
        else:  # The Woodbury identity.
            weights = (means - solve(square, within @ means.T, assume_a="pos").T @ within) / ridge
        offsets = np.log(sizes / rows) - (means * weights).sum(axis=1) / 2
        if len(sizes) == 2:  # One row of weights, as scikit-learn has it.
            weights, offsets = np.diff(weights, axis=0), np.diff(offsets)
        self.coef_, self.intercept_ = weights, offsets
        return self

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        margins = X @ self.coef_.T + self.intercept_
        return softmax(np.column_stack([np.zeros(len(X)), margins]) if len(self.classes_) == 2 else margins, axis=1)
