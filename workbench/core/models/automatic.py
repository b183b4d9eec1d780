"""Automatic preparation: whatever the feature steps left becomes numbers that suit the model's family."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from workbench.core.errors import Refusal

FEW_LEVELS = 24
WORDS = 100
LARGEST = 1e30  # Trees hold their numbers in 32 bits.


class Numbers:
    """Gaps and infinities become the median, with a flag. Only linear and distance models get a common scale."""

    def fit_transform(self, values: np.ndarray, family: str, scale: bool) -> list[np.ndarray]:
        tidy = _is_tidy(values)
        known = values if tidy else values[np.isfinite(values)]
        self.flag = 0 < len(known) < len(values)
        self.suffixes = ["", " is missing"] if self.flag else [""]
        squash = family == "distance" and scale
        step = 1 if self.flag or squash or len(known) < 1e5 else len(known) // 10_000
        self.fill = _median(known[::step]) if len(known) else 0.0
        self.centre, self.spread, self.knee = 0.0, 1.0, 0.0
        if family == "trees" or not scale or ((known == 0) | (known == 1)).all():
            return [values] if tidy else self.transform(values)
        known = known if tidy else known.clip(-LARGEST, LARGEST)
        if squash:  # A long tail would otherwise decide every distance.
            self.knee = float(np.abs(known - self.fill).mean()) * 2
            known = self._squashed(known)
        self.centre = float(known.mean())
        centred = known - self.centre
        self.spread = math.sqrt((centred * centred).mean()) or 1.0
        return [centred / self.spread] if tidy else self.transform(values)

    def transform(self, values: np.ndarray) -> list[np.ndarray]:
        filled = values
        if not _is_tidy(values):
            filled = np.where(np.isfinite(values), values, self.fill).clip(-LARGEST, LARGEST)
        filled = self._squashed(filled)
        scaled = filled if (self.centre, self.spread) == (0, 1) else (filled - self.centre) / self.spread
        return [scaled, ~np.isfinite(values)] if self.flag else [scaled]

    def _squashed(self, values: np.ndarray) -> np.ndarray:
        return np.arcsinh((values - self.fill) / self.knee) if self.knee else values


def _is_tidy(values: np.ndarray) -> bool:
    """Whether there is nothing to fill or clip, as in most columns."""
    return bool(np.abs(values).max(initial=0) <= LARGEST)


def _median(values: np.ndarray) -> float:
    """Several times as quick as NumPy's, which counts on a table of thousands of columns."""
    ordered = np.sort(values)
    return float(ordered[(len(values) - 1) // 2] / 2 + ordered[len(values) // 2] / 2)


class Categories:
    """Few levels become one column each, or for trees their rank by target. Many become the target's mean."""

    def fit_transform(self, column: pd.Series, targets: np.ndarray, family: str, seed: int) -> list[np.ndarray]:
        codes, levels = labelled(column)
        counts = np.bincount(codes, minlength=len(levels))
        seen = sorted(np.flatnonzero(counts).tolist(), key=levels.__getitem__)
        self.levels = [levels[code] for code in seen]
        renumbered = np.zeros(len(levels), dtype=int)
        renumbered[seen] = np.arange(len(seen))
        codes, counts = renumbered[codes], counts[seen]
        many, self.suffixes = len(seen) > FEW_LEVELS, []
        self.table = np.zeros((0, len(seen) + 1))  # A row for each column made; the last entry is for unseen levels.
        self.hot: list[int] = []
        if targets.shape[1] and (many or family == "trees"):
            self.table = target_means(codes, targets, len(seen), smoothing=10)
            if not many:
                self.table = self.table.argsort(axis=1, kind="stable").argsort(axis=1).astype(float)
            self.suffixes = [f" (by target {n + 1})" if targets.shape[1] > 1 else "" for n in range(len(self.table))]
        if family != "trees" or not targets.shape[1]:
            commonest = np.argsort(-counts, kind="stable")[: FEW_LEVELS if len(seen) != 2 else 1]
            self.hot = sorted(int(code) for code in commonest if counts[code] > 1 or not many)
            self.suffixes += [f" = {self.levels[code]}" for code in self.hot]
        made = self._encoded(codes)
        if many and targets.shape[1]:  # A row must not see its own target, so each part is encoded by the others.
            part = np.random.default_rng(seed).integers(5, size=len(codes))
            for held in (part == number for number in range(5)):
                means = target_means(codes[~held], targets[~held], len(seen), smoothing=10)
                for values, mean in zip(made, means, strict=False):
                    values[held] = mean[codes[held]]
        return made

    def transform(self, column: pd.Series) -> list[np.ndarray]:
        codes, levels = labelled(column)
        known = {level: code for code, level in enumerate(self.levels)}
        return self._encoded(np.array([known.get(level, -1) for level in levels])[codes])

    def _encoded(self, codes: np.ndarray) -> list[np.ndarray]:
        return [row[codes] for row in self.table] + [codes == code for code in self.hot]


class Words:
    """Free text becomes the TF-IDF weights of its commonest words."""

    def fit_transform(self, column: pd.Series) -> list[np.ndarray]:
        from sklearn.feature_extraction.text import TfidfVectorizer

        self.words = TfidfVectorizer(max_features=WORDS, token_pattern=r"\S*\w\S*", sublinear_tf=True)
        weights = self.words.fit_transform(column.astype("string").fillna(""))
        self.suffixes = [f" has “{word}”" for word in self.words.get_feature_names_out()]
        return list(weights.toarray().T)

    def transform(self, column: pd.Series) -> list[np.ndarray]:
        return list(self.words.transform(column.astype("string").fillna("")).toarray().T)


def labelled(column: pd.Series) -> tuple[np.ndarray, list[str]]:
    """Codes and their labels, with a gap as a level of its own."""
    values = column.array if isinstance(column.dtype, pd.CategoricalDtype) else pd.Categorical(column)
    if len(values.categories) > len(values):  # A sample keeps the labels of the whole table.
        values = values.remove_unused_categories()
    levels = [*map(str, values.categories.tolist()), "(missing)"]
    return np.where(values.codes < 0, len(levels) - 1, values.codes.astype(int)), levels


def target_means(codes: np.ndarray, targets: np.ndarray, levels: int, smoothing: float) -> np.ndarray:
    """Each level's mean of the centred targets, drawn towards zero where it has few rows."""
    counts = np.bincount(codes, minlength=levels + 1) + smoothing
    return np.array([np.bincount(codes, target, levels + 1) / counts for target in targets.T])


def is_prose(column: pd.Series) -> bool:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return False
    some = column.iloc[:: max(1, len(column) // 500)].dropna().astype("string")
    return len(some) > 0 and some.str.count(r"\w\S*\s+\S").mean() >= 1 and some.nunique() > FEW_LEVELS


def numeric_parts(column: pd.Series) -> Iterator[tuple[str, np.ndarray]]:
    if column.dtype.kind != "M":
        plain = isinstance(column.dtype, np.dtype)
        yield "", np.asarray(column.values, dtype=float) if plain else column.to_numpy(dtype=float, na_value=np.nan)
        return
    times = column.to_numpy("datetime64[s]")
    days = np.where(np.isnat(times), np.nan, times.astype("int64") / 86400)
    yield " (days)", days
    yield " (month)", np.where(np.isnat(times), np.nan, times.astype("datetime64[M]").astype("int64") % 12 + 1)
    yield " (weekday)", (np.floor(days) + 3) % 7
    yield " (hour)", np.round(days % 1 * 24, 3)


class Automatic(BaseEstimator):
    """`family` is "linear", "distance" or "trees"; "as is" changes nothing, and "none" looks at no column.

    Once fitted, `names_` names the matrix's columns, and `origins_` gives the column that each came from.
    """

    def __init__(self, family: str, classes: int = 0, seed: int = 0) -> None:
        self.family = family
        self.classes = classes
        self.seed = seed

    def fit_transform(self, X: pd.DataFrame, y: Any = None, scaled: Collection[str] = ()) -> np.ndarray:
        self.columns_: list[str] = [] if self.family == "none" else list(X.columns)
        self.parts_: dict[str, dict[str, Any]] = {name: {} for name in self.columns_}
        if self.family == "as is":
            self.names_, self.origins_ = list(self.columns_), list(self.columns_)
            return self.transform(X)
        targets, made = self._targets(y, len(X)), []
        for name, parts in self.parts_.items():
            column = X[name]
            if column.dtype.kind in "biufM":
                for part, values in numeric_parts(column):
                    if not part or np.nanmax(values, initial=-np.inf) > np.nanmin(values, initial=np.inf):
                        parts[part] = Numbers()
                        made += parts[part].fit_transform(values, self.family, scale=name not in scaled)
            elif is_prose(column):
                parts[""] = Words()
                made += parts[""].fit_transform(column)
            else:
                parts[""] = Categories()
                made += parts[""].fit_transform(column, targets, self.family, self.seed)
        named = [(n, p + s) for n, parts in self.parts_.items() for p, coder in parts.items() for s in coder.suffixes]
        self.names_, self.origins_ = [name + suffix for name, suffix in named], [name for name, _ in named]
        return self._matrix(made, len(X))

    def transform(self, X: pd.DataFrame) -> np.ndarray:
        if self.family == "as is":
            if unready := [name for name in self.columns_ if X[name].dtype.kind not in "biuf"]:
                raise Refusal(f"“{unready[0]}” is not a number. Encode it, or switch automatic preparation on.")
            return X[self.columns_].to_numpy(dtype=float, na_value=np.nan)
        made = []
        for name, parts in self.parts_.items():
            if any(isinstance(coder, Numbers) for coder in parts.values()):
                made += [v for p, values in numeric_parts(X[name]) if p in parts for v in parts[p].transform(values)]
            elif parts:
                made += parts[""].transform(X[name])
        return self._matrix(made, len(X))

    def _targets(self, y: Any, rows: int) -> np.ndarray:
        """The target as standardised columns: one, or one for each of the commonest classes."""
        if y is None:
            return np.zeros((rows, 0))
        y = np.asarray(y)
        targets = y[:, None].astype(float)
        if self.classes:  # Ordered by size and first appearance, so that their spelling changes nothing.
            codes, first, sizes = np.unique(y, return_index=True, return_counts=True)
            commonest = codes[np.lexsort((first, -sizes))][: 4 if self.classes > 2 else 1]
            targets = (y[:, None] == commonest).astype(float)
        spread = targets.std(axis=0)
        return (targets - targets.mean(axis=0)) / np.where(spread > 0, spread, 1)

    def _matrix(self, made: list[np.ndarray], rows: int) -> np.ndarray:
        matrix = np.zeros((rows, max(len(made), 1)), dtype=float if self.family == "linear" else "float32", order="F")
        for number, values in enumerate(made):
            matrix[:, number] = values
        return matrix
