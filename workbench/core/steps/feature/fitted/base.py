"""A transformer from a frame to a frame, which works on some columns and passes the rest through."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from workbench.core.errors import Refusal
from workbench.core.frames import names_of, require, sampled_places
from workbench.core.steps.table.parts import as_category, as_floats, in_label_order
from workbench.core.words import unused

GAP_LABEL, OTHER_LABEL = "(missing)", "(other)"
MOST_MADE_COLUMNS, MOST_MADE_CELLS = 5000, 300_000_000
Made = tuple[str, list[str]]  # A column's name, and the columns that it comes from.


@dataclass(eq=False, repr=False)
class Choosing(BaseEstimator):
    """Works on the named columns, which must be of the `types`, or else on every column of those types."""

    columns: list[str]
    types: list[Any]

    def chosen(self, X: pd.DataFrame) -> list[str]:
        """A named column may be absent: it is the target, or was left out, or an earlier step dropped it."""
        if not self.columns:
            return names_of(X, *self.types)
        require(X, present := [name for name in self.columns if name in X.columns], *self.types)
        return present


@dataclass(eq=False, repr=False)
class OnColumns(Choosing):
    """Once fitted, `origins_` maps each column that it makes to its inputs. Those take the inputs' place."""

    def learn(self, X: pd.DataFrame, y: Any) -> Iterable[Made]:
        raise NotImplementedError

    def make(self, X: pd.DataFrame) -> Iterable[Any]:
        """The values of each column that `learn` named."""
        raise NotImplementedError

    def make_for_training(self, X: pd.DataFrame, y: Any) -> Iterable[Any]:
        return self.make(X)

    def fit(self, X: pd.DataFrame, y: Any = None) -> Self:
        self.columns_ = self.chosen(X)
        self.origins_: dict[str, list[str]] = {}
        taken = set(X.columns) - set(self.columns_)
        for name, inputs in self.learn(X, y) if self.columns_ else ():
            free = unused(name, taken) if name in taken else name
            self.origins_[free] = inputs
            taken.add(free)
        self.require_size(len(X), len(self.origins_))
        return self

    def require_size(self, rows: int, width: int) -> None:
        added = width - len(self.columns_)
        if added > MOST_MADE_COLUMNS or rows * added > MOST_MADE_CELLS:
            most = min(MOST_MADE_COLUMNS, MOST_MADE_CELLS // max(rows, 1))
            raise Refusal(
                f"This would make {width:,} columns out of {len(self.columns_):,}. On {rows:,} rows a step may add "
                f"at most {most:,}. Choose fewer columns, or lower its settings."
            )

    def fit_transform(self, X: pd.DataFrame, y: Any = None) -> pd.DataFrame:
        return self._placed(X, self.make_for_training(X, y)) if self.fit(X, y).columns_ else X

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        return self._placed(X, self.make(X)) if self.columns_ else X

    def _placed(self, X: pd.DataFrame, made: Iterable[Any]) -> pd.DataFrame:
        places: dict[str, dict[str, Any]] = {name: {name: column} for name, column in X.items()}
        places |= {name: {} for name in self.columns_}
        for (name, inputs), values in zip(self.origins_.items(), made, strict=True):
            places[inputs[0] if len(inputs) == 1 else self.columns_[-1]][name] = values
        parts = {name: values for place in places.values() for name, values in place.items()}
        return pd.DataFrame(parts, index=X.index, copy=False)

    def in_place(self) -> list[Made]:
        return [(name, [name]) for name in self.columns_]


def finite_matrix(X: pd.DataFrame, names: list[str]) -> np.ndarray:
    """A new array of the columns, in which an infinity is a gap."""
    matrix = np.empty((len(X), len(names)), order="F")
    for place, name in enumerate(names):
        matrix[:, place] = as_floats(X[name])
    matrix[np.isinf(matrix)] = np.nan
    return matrix


def of_each(matrix: np.ndarray, statistic: Any, otherwise: float = 0.0) -> np.ndarray:
    """A statistic of each column's known values."""
    known = (values[~np.isnan(values)] for values in matrix.T)
    return np.array([statistic(values) if len(values) else otherwise for values in known], dtype=float)


def centre_and_spread(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    varies = of_each(matrix, np.ptp) > 0
    return of_each(matrix, np.mean), np.where(varies, of_each(matrix, np.std), 1.0)


def some_rows(rows: int, most: int, seed: int) -> Any:
    """An index that copies nothing where every row is wanted."""
    return slice(None) if rows <= most else sampled_places(rows, most, seed)


def label_codes(column: pd.Series) -> tuple[np.ndarray, list[str]]:
    """Codes and their labels, with a gap as the last label."""
    values = as_category(column).array
    return np.where(values.codes < 0, len(values.categories), values.codes.astype(int)), [*values.categories, GAP_LABEL]


def label_counts(column: pd.Series) -> pd.Series:
    """The rows of each label that occurs, in the labels' order."""
    codes, labels = label_codes(in_label_order(as_category(column)))
    counts = pd.Series(np.bincount(codes, minlength=len(labels)), labels).groupby(level=0, sort=False).sum()
    return counts[counts > 0]


def label_places(column: pd.Series, known: list[str]) -> np.ndarray:
    """Each row's place among the known labels, or -1."""
    codes, labels = label_codes(column)
    return pd.Index(known, dtype=object).get_indexer(labels)[codes]
