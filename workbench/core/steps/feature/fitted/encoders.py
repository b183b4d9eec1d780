"""From categories and text to numbers. Categories are known by their labels, so any table's codes will do."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from workbench.core.steps.feature.fitted.base import GAP_LABEL, OTHER_LABEL, Made, OnColumns, label_counts, label_places
from workbench.core.steps.table.parts import as_text

ENCODED_CLASSES = 10


@dataclass(eq=False, repr=False)
class OneHotCoder(OnColumns):
    most: int = 30
    drop_first: bool = False

    def learn(self, X: pd.DataFrame, y: Any) -> Iterator[Made]:
        self.levels_, self.merged_ = [], []
        for name in self.columns_:
            counts = label_counts(X[name])
            kept = counts.index.isin(counts.nlargest(self.most - 1).index) | (len(counts) <= self.most)
            self.levels_.append(list(counts.index[kept]))
            self.merged_.append(int((~kept).sum()))
            labels = [*self.levels_[-1], *([OTHER_LABEL] if self.merged_[-1] else [])]
            yield from ((f"{name} = {label}", [name]) for label in labels[self.drop_first :])

    def make(self, X: pd.DataFrame) -> Iterator[np.ndarray]:
        for name, levels, merged in zip(self.columns_, self.levels_, self.merged_, strict=True):
            places = label_places(X[name], levels)
            wanted = [*range(len(levels)), *([-1] if merged else [])]
            yield from ((places == place).view("int8") for place in wanted[self.drop_first :])


@dataclass(eq=False, repr=False)
class OrdinalCoder(OnColumns):
    order: tuple[str, ...] = ()

    def learn(self, X: pd.DataFrame, y: Any) -> list[Made]:
        self.levels_ = []
        for name in self.columns_:
            ranked = isinstance(X[name].dtype, pd.CategoricalDtype) and X[name].cat.ordered
            seen = X[name].cat.categories if ranked else label_counts(X[name].dropna()).index
            self.levels_.append(list(dict.fromkeys([*self.order, *seen])))
        return self.in_place()

    def make(self, X: pd.DataFrame) -> Iterator[np.ndarray]:
        for name, levels in zip(self.columns_, self.levels_, strict=True):
            places = label_places(X[name], levels)
            yield np.where(X[name].isna(), np.nan, places) if X[name].hasnans else places


@dataclass(eq=False, repr=False)
class FrequencyCoder(OnColumns):
    def learn(self, X: pd.DataFrame, y: Any) -> list[Made]:
        counts = [label_counts(X[name]) for name in self.columns_]
        self.levels_ = [list(tally.index) for tally in counts]
        self.values_ = [np.append(tally / len(X), 0.0)[None] for tally in counts]
        return self.in_place()

    def make(self, X: pd.DataFrame) -> Iterator[np.ndarray]:
        """`values_` has a row for each column made, whose last entry is for a label that was never seen."""
        for name, levels, values in zip(self.columns_, self.levels_, self.values_, strict=True):
            yield from values[:, label_places(X[name], levels)]


def shrunk_means(places: np.ndarray, targets: np.ndarray, size: int, smoothing: float) -> np.ndarray:
    """Each label's mean of each target, as if it had `smoothing` more rows at the overall mean."""
    rows, overall = np.bincount(places, minlength=size + 1), targets.mean(axis=1, keepdims=True)
    sums = np.array([np.bincount(places, target, size + 1) for target in targets - overall])
    return overall + sums / np.maximum(rows + smoothing, 1e-9)


@dataclass(eq=False, repr=False)
class TargetCoder(FrequencyCoder):
    classes: int = 0
    smoothing: float = 10.0
    seed: int = 0

    def learn(self, X: pd.DataFrame, y: Any) -> list[Made]:
        commonest: Any = np.argsort(-np.bincount(y), kind="stable")[:ENCODED_CLASSES] if self.classes > 2 else []
        self.classes_ = sorted(map(int, commonest))
        self.levels_ = [list(label_counts(X[name]).index) for name in self.columns_]
        self.values_ = [
            shrunk_means(label_places(X[name], levels), self._targets(y), len(levels), self.smoothing)
            for name, levels in zip(self.columns_, self.levels_, strict=True)
        ]
        suffixes = [f" (class {code + 1})" for code in self.classes_] or [""]
        return [(name + suffix, [name]) for name in self.columns_ for suffix in suffixes]

    def _targets(self, y: Any) -> np.ndarray:
        return (np.array(self.classes_)[:, None] == y if self.classes_ else np.asarray(y)[None]).astype(float)

    def make_for_training(self, X: pd.DataFrame, y: Any) -> Iterator[np.ndarray]:
        """No row may see its own target, so each fifth is encoded by the rest. Copies of a row stay together."""
        rows, originals = pd.factorize(X.index)
        fifths, targets = (np.random.default_rng(self.seed).permutation(len(originals)) % 5)[rows], self._targets(y)
        for name, levels in zip(self.columns_, self.levels_, strict=True):
            places, made = label_places(X[name], levels), np.zeros_like(targets)
            for held in (fifths == fifth for fifth in range(5)):
                if not held.all():
                    means = shrunk_means(places[~held], targets[:, ~held], len(levels), self.smoothing)
                    made[:, held] = means[:, places[held]]
            yield from made


@dataclass(eq=False, repr=False)
class RareMerger(OnColumns):
    share: float = 0.01
    most: int = 50

    def learn(self, X: pd.DataFrame, y: Any) -> list[Made]:
        self.levels_ = []
        for name in self.columns_:
            counts = label_counts(X[name]).drop([GAP_LABEL, OTHER_LABEL], errors="ignore")
            kept = (counts >= self.share * len(X)) & counts.index.isin(counts.nlargest(self.most).index)
            self.levels_.append(list(counts.index[kept]))
        return self.in_place()

    def make(self, X: pd.DataFrame) -> Iterator[pd.Categorical]:
        for name, levels in zip(self.columns_, self.levels_, strict=True):
            codes = np.where(X[name].isna(), -1, label_places(X[name], levels) % (len(levels) + 1))
            yield pd.Categorical.from_codes(codes, pd.Index([*levels, OTHER_LABEL], dtype=object))


@dataclass(eq=False, repr=False)
class WordWeigher(OnColumns):
    most: int = 100
    unit: str = "words"

    def learn(self, X: pd.DataFrame, y: Any) -> Iterator[Made]:
        from sklearn.feature_extraction.text import TfidfVectorizer

        units: dict[str, Any] = {
            "words": {"token_pattern": r"\w+"},  # A word of one letter counts, as it must in Korean.
            "pairs": {"token_pattern": r"\w+", "ngram_range": (1, 2)},
            "letters": {"analyzer": "char_wb", "ngram_range": (2, 3)},
        }
        self.weighers_ = []
        for name in self.columns_:
            with suppress(ValueError):  # It holds no word at all.
                weigher = TfidfVectorizer(max_features=self.most, **units[self.unit]).fit(as_text(X[name]).fillna(""))
                self.weighers_.append((name, weigher))
                yield from ((f"{name} has “{word}”", [name]) for word in weigher.get_feature_names_out())

    def make(self, X: pd.DataFrame) -> Iterator[np.ndarray]:
        for name, weigher in self.weighers_:
            yield from weigher.transform(as_text(X[name]).fillna("")).toarray(order="F").T
