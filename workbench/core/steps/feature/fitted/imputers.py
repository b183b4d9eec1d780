"""Filling gaps. An infinity counts as one."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from workbench.core.errors import Refusal
from workbench.core.frames import names_of, type_of
from workbench.core.steps.feature.fitted.base import Made, OnColumns, centre_and_spread, finite_matrix, some_rows
from workbench.core.steps.table.cells import parse_cell, put_value
from workbench.core.steps.table.parts import as_floats, in_label_order

DONOR_ROWS = {"knn": 5000, "iterative": 20_000}


def gaps_in(column: pd.Series) -> np.ndarray:
    return ~np.isfinite(as_floats(column)) if column.dtype.kind == "f" else column.isna().to_numpy()


@dataclass(eq=False, repr=False)
class GapFiller(OnColumns):
    strategy: str = "median"
    value: str = ""
    neighbours: int = 5
    flag: bool = False
    seed: int = 0

    def learn(self, X: pd.DataFrame, y: Any) -> Iterator[Made]:
        self.fills_ = [self._fill_for(X[name][~gaps_in(X[name])]) for name in self.columns_]
        self.flagged_ = [name for name in self.columns_ if self.flag and gaps_in(X[name]).any()]
        self.context_ = [n for n in names_of(X, "number") if self.strategy in DONOR_ROWS and not gaps_in(X[n]).all()]
        if self.context_:
            self._fit_estimator(finite_matrix(X, self.context_))
        yield from self.in_place()
        yield from ((f"{name} was missing", [name]) for name in self.flagged_)

    def _fill_for(self, known: pd.Series) -> Any:
        """Plain data: a number, a word, a truth, or a date as ISO text."""
        kind = type_of(known)
        nothing = {"number": 0, "boolean": False, "date": "1970-01-01"}.get(kind, "missing")
        if self.strategy == "constant":
            try:
                return parse_cell(self.value, kind, known.name) if self.value.strip() else nothing
            except Refusal:
                if self.columns:
                    raise
                return nothing
        if known.empty:
            return nothing
        if self.strategy == "most_frequent" or kind not in ("number", "date"):
            fill = in_label_order(known).mode().iloc[0]
        else:
            fill = known.mean() if self.strategy == "mean" else known.median()
        return fill.isoformat() if kind == "date" else fill.item() if isinstance(fill, np.generic) else fill

    def _fit_estimator(self, matrix: np.ndarray) -> None:
        from sklearn.experimental import enable_iterative_imputer  # noqa: F401
        from sklearn.impute import IterativeImputer, KNNImputer

        self.centre_, self.spread_ = centre_and_spread(matrix)  # Or the largest unit would pick the neighbours.
        self.estimator_ = KNNImputer(n_neighbors=self.neighbours, keep_empty_features=True)
        if self.strategy == "iterative":
            wide = {"n_nearest_features": 20, "skip_complete": True} if matrix.shape[1] > 20 else {}
            self.estimator_ = IterativeImputer(keep_empty_features=True, random_state=self.seed, **wide)
        donors = matrix[some_rows(len(matrix), DONOR_ROWS[self.strategy], self.seed)]
        with warnings.catch_warnings(action="ignore"):  # Ten rounds are close enough, settled or not.
            self.estimator_.fit((donors - self.centre_) / self.spread_)

    def _estimates(self, X: pd.DataFrame) -> dict[str, np.ndarray]:
        matrix = finite_matrix(X, self.context_)
        wanted = [name in self.columns_ for name in self.context_]
        rows = np.flatnonzero(np.isnan(matrix[:, wanted]).any(axis=1))
        for part in np.array_split(rows, len(rows) // 2000 + 1) if len(rows) else ():
            guesses = self.estimator_.transform((matrix[part] - self.centre_) / self.spread_)
            matrix[part] = np.where(np.isnan(matrix[part]), guesses * self.spread_ + self.centre_, matrix[part])
        return dict(zip(self.context_, matrix.T, strict=True))

    def make(self, X: pd.DataFrame) -> Iterator[Any]:
        estimates = self._estimates(X)
        for name, fill in zip(self.columns_, self.fills_, strict=True):
            gaps = gaps_in(X[name])
            yield (
                X[name] if not gaps.any() else estimates[name] if name in estimates else put_value(X[name], gaps, fill)
            )
        yield from (gaps_in(X[name]).astype("int8") for name in self.flagged_)
