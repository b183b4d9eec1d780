"""Trees grown one after another, each mending the errors of those before."""

from workbench.core.calls import Call, call
from workbench.core.models.base import Model, Setting
from workbench.core.spec import option


class LightGBM(Model):
    """Fast gradient boosting: often the most accurate single model for a table."""

    kind = "lightgbm"
    label = "LightGBM"
    family = "trees"
    learning_rate: float = option(0.1, "Learning rate", "How far each tree moves the answer.", low=0.001, high=1)

    def estimator(self, setting: Setting) -> Call:
        name = setting.pick("LGBMClassifier", "LGBMRegressor")
        return call(f"lightgbm:{name}", learning_rate=self.learning_rate, n_jobs=1, verbose=-1)
