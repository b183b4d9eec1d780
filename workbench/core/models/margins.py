"""Support vector machines."""

from typing import Any, Literal

from workbench.core.calls import Call, call
from workbench.core.models.base import WRAPPERS, Model, Setting, Span, log_target_option
from workbench.core.spec import option


class LinearSVM(Model):
    """Draws the straight boundary that leaves the widest margin."""

    kind = "linear_svm"
    label = "Linear SVM"
    group = "Linear"
    cells = 1e6
    ranges = {"C": Span(0.001, 30, log=True)}
    C: float = option(1.0, "Freedom", "Higher values follow the training rows more closely.", low=1e-6)
    log_target: bool = log_target_option()

    def machines(self, setting: Setting) -> tuple[Call, Call]:
        """The classifier and the regressor."""
        shared: dict[str, Any] = {"C": self.C, "dual": False, "tol": 0.001}
        regressor = call("sklearn.svm:LinearSVR", loss="squared_epsilon_insensitive", epsilon=0.1, **shared)
        return call("sklearn.svm:LinearSVC", **shared), regressor

    def estimator(self, setting: Setting) -> Call:
        classifier, regressor = self.machines(setting)
        calibrated = call(f"{WRAPPERS}:Calibrated", classifier, setting.seed)
        return setting.pick(calibrated, call(f"{WRAPPERS}:Neutral", regressor, log=self.log_target))


class KernelSVM(LinearSVM):
    """Draws a smooth, curved boundary from the rows nearest to it. Strong on small tables, and slow on large ones."""

    kind = "kernel_svm"
    label = "Kernel SVM"
    group = "Flexible"
    family = "distance"
    scales = False
    cells = 2000
    ranges = {"C": Span(0.1, 100, log=True), "gamma": Span(0.001, 0.5, log=True)}
    kernel: Literal["rbf", "poly"] = option("rbf", "Shape", offer={"rbf": "Radial", "poly": "Polynomial"})
    gamma: float | None = option(
        None, "Locality", "Higher values let each row shape only its close surroundings.", blank="Automatic", low=1e-9
    )

    def row_cost(self, setting: Setting) -> float:
        return max(1, setting.width / 100)

    def machines(self, setting: Setting) -> tuple[Call, Call]:
        # Unscaled columns can keep the solver going for hours.
        shared = {"C": self.C, "kernel": self.kernel, "gamma": self.gamma or "scale", "max_iter": 1_000_000}
        return call("sklearn.svm:SVC", **shared), call("sklearn.svm:SVR", epsilon=0.2, **shared)
