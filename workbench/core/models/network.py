"""A neural network."""

from workbench.core.calls import Call, call
from workbench.core.models.base import WRAPPERS, Model, Setting, Span, log_target_option, repeated
from workbench.core.spec import option


class Network(Model):
    """Layers of weighted sums that learn smooth curves, and how columns act together."""

    kind = "network"
    label = "Neural network"
    group = "Flexible"
    family = "distance"
    cells = 2e6
    ranges = {
        "units": Span(16, 160, log=True),
        "layers": Span(1, 3),
        "alpha": Span(1e-4, 3, log=True),
        "learning_rate_init": Span(0.001, 0.02, log=True),
    }
    units: int = option(48, "Units in a layer", low=1, high=2000)
    layers: int = option(2, "Layers", low=1, high=8)
    alpha: float | None = option(
        None, "Penalty", "Higher values hold the weights closer to zero.", blank="Automatic", low=0
    )
    max_iter: int | None = option(None, "Passes over the rows", blank="Automatic", low=1, high=10_000)
    learning_rate_init: float = option(0.005, "Learning rate", low=1e-6, high=1, rare=True)
    log_target: bool = log_target_option()

    def estimator(self, setting: Setting) -> Call:
        rows = self.training_rows(setting)
        batch = min(max(rows // 16, 32), 256)
        network = call(
            "sklearn.neural_network:" + setting.pick("MLPClassifier", "MLPRegressor"),
            hidden_layer_sizes=(self.units,) * self.layers,
            alpha=round(batch * (12 if setting.classes == 2 else 4) / rows, 6) if self.alpha is None else self.alpha,
            batch_size=batch,
            learning_rate_init=self.learning_rate_init,
            max_iter=self.max_iter or max(3, round((200 + rows / 50) * batch / rows)),
            random_state=setting.seed,
        )
        return repeated(call(f"{WRAPPERS}:Neutral", network, log=self.log_target), min(setting.effort, 2e5 / rows))
