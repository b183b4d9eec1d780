"""Transformers from a frame to a frame. Once fitted, `origins_` maps each column that one made to its inputs."""

from __future__ import annotations

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin, clone

from workbench.core.errors import Refusal
from workbench.core.frames import names_of, require
from workbench.core.words import unused


class OnColumns(TransformerMixin, BaseEstimator):
    """Apply a transformer to some columns, or to all of the given types, and pass the rest through."""

    def __init__(self, transformer: Any, columns: list[str], types: list[Any], scales: bool = False) -> None:
        self.transformer = transformer
        self.columns = columns
        self.types = types
        self.scales = scales

    def fit(self, X: pd.DataFrame, y: Any = None) -> Self:
        self.fit_transform(X, y)
        return self

    def fit_transform(self, X: pd.DataFrame, y: Any = None) -> pd.DataFrame:
        require(X, self.columns, *self.types)
        self.columns_ = list(self.columns) or names_of(X, *self.types)
        self.origins_: dict[str, list[str]] = {}
        if not self.columns_:
            return X
        self.transformer_ = clone(self.transformer)
        try:
            values = self.transformer_.fit_transform(self._inputs(X), y)
        except ValueError as error:
            raise Refusal(f"This step cannot be fitted: {error}") from error
        taken = [name for name in X.columns if name not in self.columns_]
        for made in self.transformer_.get_feature_names_out():
            source = max((name for name in self.columns_ if made.startswith(name)), key=len, default=None)
            self.origins_[unused(str(made), [*taken, *self.origins_])] = [source] if source else self.columns_
        return self._joined(X, values)

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        return self._joined(X, self.transformer_.transform(self._inputs(X))) if self.columns_ else X

    def _inputs(self, X: pd.DataFrame) -> pd.DataFrame:
        if self.types == ["number"]:
            return X[self.columns_].astype(float).replace([np.inf, -np.inf], np.nan)
        return X[self.columns_].astype("string").fillna("(missing)").astype(object)

    def _joined(self, X: pd.DataFrame, values: np.ndarray) -> pd.DataFrame:
        made = pd.DataFrame(values, index=X.index, columns=list(self.origins_))
        return pd.concat([X.drop(columns=self.columns_), made], axis=1)
