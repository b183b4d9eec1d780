"""Models that learn next to nothing, or only remember."""

from typing import Literal

from workbench.core.calls import Call, call
from workbench.core.models.base import Model, Setting, Span
from workbench.core.spec import option


class Baseline(Model):
    """Ignores every column and answers with the average or the commonest class. Any useful model beats it."""

    kind = "baseline"
    label = "Baseline"
    group = "Simple"
    family = "none"

    def most_rows(self, setting: Setting) -> None:
        return None

    def estimator(self, setting: Setting) -> Call:
        return call(setting.pick("sklearn.dummy:DummyClassifier", "sklearn.dummy:DummyRegressor"))


class NaiveBayes(Model):
    """Weighs the evidence of each column on its own, as if no two were related."""

    kind = "naive_bayes"
    label = "Naive Bayes"
    group = "Simple"
    tasks = ("classification",)
    ranges = {"var_smoothing": Span(1e-9, 1, log=True)}
    var_smoothing: float = option(0.01, "Smoothing", "Keeps a column that hardly varies from deciding.", low=1e-12)

    def estimator(self, setting: Setting) -> Call:
        return call("sklearn.naive_bayes:GaussianNB", var_smoothing=self.var_smoothing)


class Neighbours(Model):
    """Answers as the most similar training rows did."""

    kind = "knn"
    label = "Nearest neighbours"
    group = "Simple"
    family = "distance"
    scales = False
    cells = 4000
    ranges = {"n_neighbors": Span(1, 60, log=True), "weights": ("uniform", "distance")}
    n_neighbors: int = option(5, "Neighbours", "How many similar rows have a say.", low=1, high=1000)
    weights: Literal["uniform", "distance"] = option(
        "uniform", "Their say", offer={"uniform": "Equal", "distance": "Greater for nearer rows"}
    )

    def row_cost(self, setting: Setting) -> float:
        return 1

    def estimator(self, setting: Setting) -> Call:
        name = setting.pick("KNeighborsClassifier", "KNeighborsRegressor")
        search = {"algorithm": "brute"} if setting.width > 6 else {}  # A search tree pays only in few dimensions.
        return call(f"sklearn.neighbors:{name}", n_neighbors=self.n_neighbors, weights=self.weights, **search)
