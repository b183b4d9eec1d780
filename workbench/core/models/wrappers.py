"""Estimators around estimators: each adds one thing that a library's model lacks."""

from __future__ import annotations

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.linear_model import LogisticRegression

from workbench.core.evaluation.scoring.folds import drawn
from workbench.core.models.learner import fit_model, model_answers


class Neutral(BaseEstimator):
    """Makes a model blind to the target's units, or to how its classes are spelled.

    A number is standardised, after taking its logarithm if `log` is set. Classes are numbered as they first appear.
    """

    def __init__(self, model: Any, log: bool = False) -> None:
        self.model = model
        self.log = log

    def fit(self, X: np.ndarray, y: np.ndarray, sample_weight: np.ndarray | None = None) -> Self:
        if y.dtype.kind != "f":
            self.classes_ = y[np.sort(np.unique(y, return_index=True)[1])]
            codes = np.zeros(y.max() + 1, dtype=int)
            codes[self.classes_] = np.arange(len(self.classes_))
            self.model_ = fit_model(self.model, X, codes[y], sample_weight)
            return self
        # Zeros have no logarithm, so everything is first moved up by a little.
        self.shift_ = None if not self.log or y.min() < 0 or not y.any() else 0.0 if y.min() > 0 else y.mean() / 20
        values = y if self.shift_ is None else np.log(y + self.shift_)
        self.centre_, self.spread_, self.limits_ = values.mean(), values.std() or 1.0, (values.min(), values.max())
        self.model_ = fit_model(self.model, X, (values - self.centre_) / self.spread_, sample_weight)
        self.lift_ = 1.0
        if self.shift_ is not None:  # The mean of logarithms falls short of the mean.
            some = slice(None, None, len(y) // 1000 + 1)
            self.lift_ = (y[some] + self.shift_).mean() / (self.predict(X[some]) + self.shift_).mean()
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        values = self.model_.predict(X).astype(float) * self.spread_ + self.centre_
        return values if self.shift_ is None else np.exp(values.clip(*self.limits_)) * self.lift_ - self.shift_

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return self.model_.predict_proba(X)


class Repeated(BaseEstimator):
    """The mean of `times` fits, each with other random draws."""

    def __init__(self, model: Any, times: int) -> None:
        self.model = model
        self.times = times

    def fit(self, X: np.ndarray, y: np.ndarray, sample_weight: np.ndarray | None = None) -> Self:
        seeds = {name: seed for name, seed in self.model.get_params().items() if name.endswith("random_state")}
        self.models_ = []
        for turn in range(self.times):
            model = clone(self.model).set_params(**{name: (seed + turn) % 2**31 for name, seed in seeds.items()})
            self.models_.append(fit_model(model, X, y, sample_weight))
        self.model_ = self.models_[0]
        self.classes_ = getattr(self.model_, "classes_", None)
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        return np.mean([model.predict(X) for model in self.models_], axis=0)

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return np.mean([model.predict_proba(X) for model in self.models_], axis=0)


class Calibrated(BaseEstimator):
    """Gives probabilities to a classifier that has only margins, from the margins of rows that it had not seen."""

    def __init__(self, model: Any, random_state: int = 0) -> None:
        self.model = model
        self.random_state = random_state

    def fit(self, X: np.ndarray, y: np.ndarray, sample_weight: np.ndarray | None = None) -> Self:
        self.model_ = fit_model(self.model, X, y, sample_weight)
        held, judge = held_out(y, 0.4, self.random_state), self.model_
        if len(np.unique(y[held])) == len(self.model_.classes_):
            judge = fit_model(self.model, X[~held], y[~held], None if sample_weight is None else sample_weight[~held])
        else:  # A class is too small to be on both sides.
            held[:] = True
        margins = judge.decision_function(X[held]).reshape(held.sum(), -1)
        weights = None if sample_weight is None else sample_weight[held]
        self.link_ = LogisticRegression(C=10).fit(margins, y[held], sample_weight=weights)
        self.classes_ = self.link_.classes_
        return self

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return self.link_.predict_proba(self.model_.decision_function(X).reshape(len(X), -1))


class BestPenalty(BaseEstimator):
    """A logistic regression whose penalty is chosen by three-fold cross-validation, however small a class is."""

    def __init__(self, model: Any, random_state: int = 0) -> None:
        self.model = model
        self.random_state = random_state

    def fit(self, X: np.ndarray, y: np.ndarray, sample_weight: np.ndarray | None = None) -> Self:
        part = np.random.default_rng(self.random_state).permutation(len(y)) % min(3, len(y))

        def loss(model: Any) -> float:
            total = 0.0
            for held in (part == number for number in np.unique(part)):
                weights = None if sample_weight is None else sample_weight[~held]
                answers = model_answers(fit_model(model, X[~held], y[~held], weights), X[held], y.max() + 1)
                total -= np.log(answers[np.arange(held.sum()), y[held]].clip(1e-6)).sum()
            return total

        best, least = self.model, np.inf
        for model in (clone(self.model).set_params(C=C) for C in (0.01, 0.1, 1.0, 10.0)):
            if (lost := loss(model)) > least * 1.05:  # Freer ones would be worse still, and take longest to fit.
                break
            if lost < least:
                best, least = model, lost
        self.model_ = fit_model(best, X, y, sample_weight)
        self.classes_ = self.model_.classes_
        return self

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return self.model_.predict_proba(X)


class Boosted(BaseEstimator):
    """LightGBM. With `patience`, it holds some of its own training rows out, and stops when they no longer gain."""

    def __init__(self, settings: dict[str, Any], rounds: int, patience: int = 0, random_state: int = 0) -> None:
        self.settings = settings
        self.rounds = rounds
        self.patience = patience
        self.random_state = random_state

    def fit(self, X: np.ndarray, y: np.ndarray, sample_weight: np.ndarray | None = None) -> Self:
        import lightgbm

        settings = {"seed": self.random_state, "num_threads": 1, "force_row_wise": True, "verbose": -1, **self.settings}
        if y.dtype.kind != "f":
            self.classes_, y = np.unique(y, return_inverse=True)
            many = {"objective": "multiclass", "num_class": len(self.classes_)}
            settings |= many if len(self.classes_) > 2 else {"objective": "binary"}
        held = held_out(y, min(0.125, 20_000 / len(y)) if self.patience else 0, self.random_state)

        def rows(chosen: np.ndarray, **more: Any) -> Any:
            weights = None if sample_weight is None else sample_weight[chosen]
            return lightgbm.Dataset(X[chosen], y[chosen], weight=weights, params=settings, **more)

        training = rows(~held)
        booster, best, least = lightgbm.Booster(settings, training), self.rounds, np.inf
        if held.any():
            booster.add_valid(rows(held, reference=training), "held")
        for done in range(1, self.rounds + 1):
            if booster.update():
                break
            if held.any() and (done % 4 == 0 or done == 1):
                if (loss := booster.eval_valid()[0][2]) < least - 1e-4:
                    best, least = done, loss
                elif done - best >= self.patience:
                    break
        self.booster_ = lightgbm.Booster(model_str=booster.model_to_string(num_iteration=best))
        return self

    @property
    def feature_importances_(self) -> np.ndarray:
        gains = self.booster_.feature_importance("gain")
        return gains / (gains.sum() or 1)

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.booster_.predict(X, num_threads=1)

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        answers = self.predict(X)
        return answers if answers.ndim == 2 else np.column_stack([1 - answers, answers])


def held_out(y: np.ndarray, share: float, seed: int) -> np.ndarray:
    return drawn(len(y), share, None if y.dtype.kind == "f" else y, seed)
