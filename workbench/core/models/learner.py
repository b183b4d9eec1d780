"""The estimators that take a table's own columns: preparation and model as one, and a weighted blend of such."""

from __future__ import annotations

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone
from sklearn.dummy import DummyClassifier
from sklearn.utils import ClassifierTags, RegressorTags
from sklearn.utils.validation import has_fit_parameter


class Preparation(BaseEstimator):
    """Feature steps, from frame to frame, and then `finish`, which makes the matrix of numbers.

    A step has fit_transform and transform; or it acts on training rows only, through fit_resample(X, y) or
    weights(y). A fitted step may have `origins_`, each column that it made with those it came from, and `scales`.
    """

    def __init__(self, steps: list[Any], finish: Any, most_rows: int | None = None, seed: int = 0) -> None:
        self.steps = steps
        self.finish = finish
        self.most_rows = most_rows
        self.seed = seed

    def fit_resample(self, X: pd.DataFrame, y: Any) -> tuple[np.ndarray, Any, np.ndarray | None]:
        """Learn from training rows, and return the matrix, the target and the row weights to fit a model on."""
        if self.most_rows and len(X) > self.most_rows:
            chosen = sampled(y, self.most_rows, self.seed)
            X, y = X.take(chosen), y[chosen]
        self.steps_, weigher = [], None
        origins = {name: [name] for name in X.columns}
        scaled: set[str] = set()
        for step in map(clone, self.steps):
            if hasattr(step, "weights"):
                weigher = step
            elif hasattr(step, "fit_resample"):
                X, y = step.fit_resample(X, y)
            else:
                X = step.fit_transform(X, y)
                made = getattr(step, "origins_", {})
                origins |= {new: sorted({o for old in olds for o in origins[old]}) for new, olds in made.items()}
                scaled |= set(made) if getattr(step, "scales", False) else set()
                self.steps_.append(step)
        self.finish_ = clone(self.finish)
        matrix = self.finish_.fit_transform(X, y, scaled=scaled)
        self.names_: list[str] = self.finish_.names_
        self.origins_: list[list[str]] = [origins.get(name, [name]) for name in self.finish_.origins_]
        return matrix, y, weigher.weights(y) if weigher else None

    def transform(self, X: pd.DataFrame) -> np.ndarray:
        for step in self.steps_:
            X = step.transform(X)
        return self.finish_.transform(X)


def sampled(y: np.ndarray, most: int, seed: int) -> np.ndarray:
    """The positions of a random sample in which no class is absent. A smaller sample lies inside a larger one."""
    order = np.random.default_rng(seed).permutation(len(y))
    if y.dtype.kind == "f" or len(absent := np.setdiff1d(np.flatnonzero(np.bincount(y)), y[order[:most]])) == 0:
        return np.sort(order[:most])
    return np.union1d(order[:most], [np.argmax(y == code) for code in absent])


def fit_model(model: Any, matrix: np.ndarray, y: np.ndarray, weights: np.ndarray | None) -> Any:
    if y.dtype.kind != "f" and y.min() == y.max():  # A fold may train on one class only, which most models refuse.
        return DummyClassifier().fit(matrix, y)
    model = clone(model)
    if getattr(model, "n_neighbors", 0) > len(y):
        model.set_params(n_neighbors=len(y))
    if weights is None:
        return model.fit(matrix, y)
    if has_fit_parameter(model, "sample_weight"):
        return model.fit(matrix, y, sample_weight=weights)
    drawn = np.random.default_rng(0).choice(len(y), len(y), p=weights / weights.sum())  # The same effect, by chance.
    return model.fit(matrix[drawn], y[drawn])


def plain(model: Any) -> Any:
    """The library's own fitted estimator, inside whatever wraps it."""
    return plain(model.model_) if hasattr(model, "model_") else model


def model_answers(model: Any, matrix: Any, classes: int) -> np.ndarray:
    """Predicted values, or a probability for every class, those absent from training too."""
    if not classes:
        return np.asarray(model.predict(matrix), dtype=float)
    probabilities = np.zeros((len(matrix), classes))
    probabilities[:, np.asarray(model.classes_, dtype=int)] = model.predict_proba(matrix)[:, : len(model.classes_)]
    return probabilities / probabilities.sum(axis=1, keepdims=True)  # Some models answer in 32 bits.


class Predictor(BaseEstimator):
    """A classifier of the codes 0 to `classes` - 1 or, where `classes` is zero, a regressor."""

    classes: int

    def answers(self, X: pd.DataFrame) -> np.ndarray:
        raise NotImplementedError

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        return self.answers(X).argmax(axis=1) if self.classes else self.answers(X)

    def predict_proba(self, X: pd.DataFrame) -> np.ndarray:
        return self.answers(X)

    @property
    def classes_(self) -> np.ndarray:
        return np.arange(self.classes)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        if self.classes:
            tags.estimator_type, tags.classifier_tags = "classifier", ClassifierTags()
        else:
            tags.estimator_type, tags.regressor_tags = "regressor", RegressorTags()
        return tags


class Learner(Predictor):
    """A model with its preparation, so that all that learns is fitted on the same training rows."""

    def __init__(self, preparation: Preparation, model: Any, classes: int = 0) -> None:
        self.preparation = preparation
        self.model = model
        self.classes = classes

    def fit(self, X: pd.DataFrame, y: np.ndarray) -> Self:
        self.preparation_ = clone(self.preparation)
        self.model_ = fit_model(self.model, *self.preparation_.fit_resample(X, np.asarray(y)))
        return self

    def answers(self, X: pd.DataFrame) -> np.ndarray:
        return model_answers(self.model_, self.preparation_.transform(X), self.classes)


class Average(Predictor):
    """The weighted mean of several models' answers. The weights sum to 1.

    With `reach`, each member's answer is held within so much of the heaviest member's.
    """

    reach: list[float] | None = None  # A saved model may have none.

    def __init__(
        self, members: list[Predictor], weights: list[float], classes: int = 0, reach: list[float] | None = None
    ) -> None:
        self.members = members
        self.weights = weights
        self.classes = classes
        self.reach = reach

    def fit(self, X: pd.DataFrame, y: np.ndarray) -> Self:
        self.members_ = [clone(member).fit(X, y) for member in self.members]
        return self

    def of_fitted(self) -> Self:
        """Take the members as they are, where they were fitted apart."""
        self.members_, self.members = self.members, [clone(member) for member in self.members]
        return self

    def answers(self, X: pd.DataFrame) -> np.ndarray:
        answers = [member.answers(X) for member in self.members_]
        if self.reach:
            lead = answers[np.argmax(self.weights)]
            answers = [answer.clip(lead - far, lead + far) for answer, far in zip(answers, self.reach, strict=True)]
        return weighted_mean(answers, self.weights)


class Stack(Predictor):
    """Several models, and a `judge` that learns from their answers for training rows that they had not seen."""

    def __init__(self, members: list[Predictor], judge: Any, classes: int = 0, seed: int = 0) -> None:
        self.members = members
        self.judge = judge
        self.classes = classes
        self.seed = seed

    def fit(self, X: pd.DataFrame, y: np.ndarray) -> Self:
        part = np.random.default_rng(self.seed).permutation(len(y)) % min(3, len(y))
        unseen = np.zeros((len(y), len(self.members) * max(self.classes, 1)))
        for held in (part == number for number in np.unique(part)):
            unseen[held] = np.column_stack([clone(m).fit(X[~held], y[~held]).answers(X[held]) for m in self.members])
        self.judge_ = fit_model(self.judge, unseen, y, None)
        self.members_ = [clone(member).fit(X, y) for member in self.members]
        return self

    def answers(self, X: pd.DataFrame) -> np.ndarray:
        return model_answers(self.judge_, np.column_stack([m.answers(X) for m in self.members_]), self.classes)


def weighted_mean(answers: list[np.ndarray], weights: Any) -> np.ndarray:
    total = np.zeros_like(answers[0])
    for answer, weight in zip(answers, weights, strict=True):
        total += answer * weight
    return total
