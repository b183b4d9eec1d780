"""Models that learn next to nothing, or only remember."""

from workbench.core.calls import Call, call
from workbench.core.models.base import Model, Setting
from workbench.core.spec import option


class Baseline(Model):
    """Ignores every column and answers with the average or the commonest class. Any useful model beats it."""

    kind = "baseline"
    label = "Baseline"
    family = "none"

    def estimator(self, setting: Setting) -> Call:
        return call(setting.pick("sklearn.dummy:DummyClassifier", "sklearn.dummy:DummyRegressor"))


class Neighbours(Model):
    """Answers as the most similar training rows did."""

    kind = "knn"
    label = "Nearest neighbours"
    family = "distance"
    n_neighbors: int = option(5, "Neighbours", "How many similar rows have a say.", low=1, high=1000)

    def estimator(self, setting: Setting) -> Call:
        name = setting.pick("KNeighborsClassifier", "KNeighborsRegressor")
        return call(f"sklearn.neighbors:{name}", n_neighbors=self.n_neighbors)
