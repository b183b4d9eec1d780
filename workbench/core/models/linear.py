"""Models that add up a weight for each column."""

from workbench.core.calls import Call, call
from workbench.core.models.base import Model, Setting
from workbench.core.spec import option


class Linear(Model):
    """Adds up one weight for each column. Quick, and easy to read."""

    kind = "linear"
    label = "Linear or logistic regression"
    labels = {"classification": "Logistic regression", "regression": "Linear regression"}
    C: float = option(1.0, "Freedom", "For classes: lower values hold the weights closer to zero.", low=1e-6)

    def estimator(self, setting: Setting) -> Call:
        logistic = call("sklearn.linear_model:LogisticRegression", C=self.C, max_iter=300)
        return setting.pick(logistic, call("sklearn.linear_model:LinearRegression"))
