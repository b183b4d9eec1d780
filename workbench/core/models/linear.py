"""Models that add up a weight for each column."""

from collections.abc import Mapping
from typing import Any

from workbench.core.calls import Call, call
from workbench.core.models.base import WRAPPERS, Family, Model, Setting, Span, log_target_option
from workbench.core.spec import option
from workbench.core.steps.base import Task

LOGISTIC = "sklearn.linear_model:LogisticRegression"
WIDE = 600  # Past this many columns, taking their matrix apart costs more than all else.


def _solving_cost(setting: Setting) -> float:
    """How much more a cell costs an exact least-squares fit of a wide table."""
    return max(1, setting.width / WIDE) if setting.task == "regression" else 1


class Linear(Model):
    """Adds up one weight for each column. Quick, and easy to read."""

    kind = "linear"
    label = "Linear or logistic regression"
    group = "Linear"
    labels = {"classification": "Logistic regression", "regression": "Linear regression"}
    ranges = {"C": Span(0.001, 100, log=True)}
    C: float = option(1.0, "Freedom", "For classes: lower values hold the weights closer to zero.", low=1e-6)

    def ranges_for(self, task: Task) -> Mapping[str, Any]:
        return self.ranges if task == "classification" else {}

    def row_cost(self, setting: Setting) -> float:
        return super().row_cost(setting) * _solving_cost(setting)

    def estimator(self, setting: Setting) -> Call:
        return setting.pick(call(LOGISTIC, C=self.C, max_iter=300), call("sklearn.linear_model:LinearRegression"))


class Ridge(Model):
    """A linear model whose weights are held small, which steadies it where columns are many or alike."""

    kind = "ridge"
    label = "Ridge"
    group = "Linear"
    ranges = {"alpha": Span(0.001, 1000, log=True)}
    alpha: float | None = option(
        None, "Penalty", "Higher values hold the weights closer to zero.", blank="By cross-validation", low=1e-9
    )
    tame: bool = option(False, "Tame long tails", "Draws a column's far values in, so that none decides.", rare=True)
    log_target: bool = log_target_option()

    def prepared_as(self) -> Family:
        return "distance" if self.tame else "linear"

    def row_cost(self, setting: Setting) -> float:
        searching = 6 if setting.classes and self.alpha is None else 1  # It is fitted many times over.
        return super().row_cost(setting) * _solving_cost(setting) * searching

    def mix(self) -> dict[str, Any]:
        """What logistic regression needs to take this penalty."""
        return {"max_iter": 300}

    def regressor(self, setting: Setting) -> Call:
        if self.alpha is not None:
            return call("sklearn.linear_model:Ridge", alpha=self.alpha)
        return call("sklearn.linear_model:RidgeCV", alphas=[0.01, 0.1, 1.0, 3.0, 10.0, 30.0, 100.0, 300.0, 1e3, 1e4])

    def estimator(self, setting: Setting) -> Call:
        if setting.task == "regression":
            plain = self.regressor(setting)
            return call(f"{WRAPPERS}:Neutral", plain, log=True) if self.log_target else plain
        if self.alpha is not None:
            return call(LOGISTIC, C=1 / self.alpha, **self.mix())
        return call(f"{WRAPPERS}:BestPenalty", call(LOGISTIC, **self.mix()), setting.seed)


class Lasso(Ridge):
    """A linear model that sets the weights of columns it does not need to zero."""

    kind = "lasso"
    label = "Lasso"

    def share(self) -> float:
        return 1.0

    def row_cost(self, setting: Setting) -> float:
        return super().row_cost(setting) * (4 if setting.classes else 1)  # Its solver for classes is a slow one.

    def mix(self) -> dict[str, Any]:
        return {"l1_ratio": self.share(), "solver": "saga", "tol": 0.003, "random_state": 0}

    def regressor(self, setting: Setting) -> Call:
        if self.alpha is not None:
            return call("sklearn.linear_model:ElasticNet", alpha=self.alpha, l1_ratio=self.share())
        folds = call("sklearn.model_selection:KFold", min(3, setting.rows), shuffle=True, random_state=setting.seed)
        search = call("sklearn.linear_model:ElasticNetCV", l1_ratio=self.share(), alphas=10, cv=folds, tol=0.001)
        return search if self.share() == 1 or self.log_target else call(f"{WRAPPERS}:Neutral", search)


class ElasticNet(Lasso):
    """A linear model between ridge and lasso: it holds weights small, and drops some."""

    kind = "elastic_net"
    label = "Elastic net"
    ranges = {**Ridge.ranges, "l1_ratio": Span(0.05, 0.95)}
    l1_ratio: float = option(0.5, "Share of lasso", "1 is lasso, and near 0 is ridge.", low=0.01, high=1)

    def share(self) -> float:
        return self.l1_ratio


class Discriminant(Model):
    """Takes each class for a bell-shaped cloud of rows, and asks which cloud a row is likeliest to be from."""

    kind = "discriminant"
    label = "Discriminant analysis"
    group = "Linear"
    tasks = ("classification",)
    ranges = {"shrinkage": Span(0.001, 0.9, log=True)}
    quadratic: bool = option(False, "Curved boundaries", "Each class has its own shape. It needs more rows.")
    shrinkage: float = option(0.05, "Shrinkage", "Higher values trust correlations less.", low=0, high=1)

    def estimator(self, setting: Setting) -> Call:
        module = "sklearn.discriminant_analysis"
        if self.quadratic:
            return call(f"{module}:QuadraticDiscriminantAnalysis", solver="eigen", shrinkage=self.shrinkage)
        if setting.width > WIDE:
            return call("workbench.core.models.wide:WideDiscriminant", self.shrinkage)
        return call(f"{module}:LinearDiscriminantAnalysis", solver="lsqr", shrinkage=self.shrinkage)
