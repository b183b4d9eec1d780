"""Trees grown one after another, each mending the errors of those before."""

from workbench.core.calls import Call, call
from workbench.core.models.base import WRAPPERS, Model, Setting, Span, log_target_option, repeated
from workbench.core.spec import option

RATE_HELP = "How far each tree moves the answer."
LEAVES_HELP = "More leaves let more columns act together."


class GradientBoosting(Model):
    """The gradient boosting of scikit-learn: small trees, each mending the errors of those before."""

    kind = "gradient_boosting"
    label = "Gradient boosting"
    group = "Trees"
    family = "trees"
    cells = 2e6
    ranges = {"learning_rate": Span(0.02, 0.3, log=True), "max_leaf_nodes": Span(4, 64, log=True)}
    learning_rate: float = option(0.1, "Learning rate", RATE_HELP, low=0.001, high=1)
    max_iter: int = option(100, "Trees", low=1, high=10_000)
    max_leaf_nodes: int = option(15, "Leaves in a tree", LEAVES_HELP, low=2, high=1024)

    def estimator(self, setting: Setting) -> Call:
        return call(
            "sklearn.ensemble:HistGradientBoosting" + setting.pick("Classifier", "Regressor"),
            learning_rate=self.learning_rate,
            max_iter=self.max_iter,
            max_leaf_nodes=self.max_leaf_nodes,
            min_samples_leaf=_leaf(setting),
            early_stopping=False,
            random_state=setting.seed,
        )


class LightGBM(Model):
    """Fast gradient boosting: often the most accurate single model for a table."""

    kind = "lightgbm"
    label = "LightGBM"
    group = "Trees"
    family = "trees"
    cells = 5e6
    ranges = {
        "learning_rate": Span(0.03, 0.2, log=True),
        "num_leaves": Span(3, 128, log=True),
        "min_child_samples": Span(2, 100, log=True),
        "colsample_bytree": Span(0.25, 1),
        "reg_lambda": Span(0.01, 30, log=True),
        "subsample": Span(0.6, 1),
        "extra_trees": (False, True),
    }
    learning_rate: float = option(0.1, "Learning rate", RATE_HELP, low=0.001, high=1)
    n_estimators: int | None = option(
        None,
        "Trees",
        "Left blank, it adds trees until some training rows that it holds out no longer gain.",
        blank="Until it stops gaining",
        low=1,
        high=20_000,
    )
    num_leaves: int | None = option(None, "Leaves in a tree", LEAVES_HELP, blank="Automatic", low=2, high=4096)
    min_child_samples: int | None = option(None, "Fewest rows in a leaf", blank="Automatic", low=1)
    colsample_bytree: float = option(0.7, "Share of columns", "How many each question sees.", low=0.01, high=1)
    reg_lambda: float | None = option(
        None, "Penalty", "Holds each leaf's answer closer to zero.", blank="Automatic", low=0, rare=True
    )
    extra_trees: bool = option(False, "Ask at random points", "Smooths the answers.", rare=True)
    subsample: float = option(1.0, "Share of rows", "How many each tree sees.", low=0.05, high=1, rare=True)
    log_target: bool = log_target_option()

    def row_cost(self, setting: Setting) -> float:
        return super().row_cost(setting) * max(1, setting.classes - 1)

    def estimator(self, setting: Setting) -> Call:
        rows = self.training_rows(setting)
        settings = {
            "learning_rate": self.learning_rate,
            "num_leaves": self.num_leaves or min(max(round(rows**0.5 / 3), 6), 48),
            "min_data_in_leaf": self.min_child_samples or _leaf(setting),
            "feature_fraction_bynode": min(self.colsample_bytree, 1.0) if setting.columns > 3 else 1.0,
            "feature_fraction": round(min(1.0, (30 / setting.columns) ** 0.5), 4),
            "lambda_l2": (1.0 if setting.classes == 2 else 0.01) if self.reg_lambda is None else self.reg_lambda,
            "extra_trees": self.extra_trees,
            **({"bagging_fraction": self.subsample, "bagging_freq": 1} if self.subsample < 1 else {}),
            "max_bin": 63 if rows < 5000 else 255,
            "min_data_in_bin": 1 if rows < 200 else 3,
        }
        stops = self.n_estimators is None and rows >= 200  # Fewer rows have none to spare.
        work = rows * self.row_cost(setting) / 2e6 + max(1, setting.classes - 1) / 3
        rounds = self.n_estimators or (round(min(max(200 / work, 100), 300) * setting.effort) if stops else 80)
        boosted = call(f"{WRAPPERS}:Boosted", settings, rounds, 16 if stops else 0, setting.seed)
        neutral = call(f"{WRAPPERS}:Neutral", boosted, log=self.log_target)
        return repeated(neutral, min(setting.effort * 1.25, 3e5 / rows) if stops else 1)


def _leaf(setting: Setting) -> int:
    return min(max(setting.rows // 40, 2), 10 if setting.classes > 2 else 20)
