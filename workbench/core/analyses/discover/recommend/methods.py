"""The options of a recommender, and its lists as a file."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from workbench.core import intake, progress
from workbench.core.analyses.discover.recommend.models import (
    Factors,
    Neighbours,
    fit_recommender,
    top_items,
)
from workbench.core.analyses.discover.recommend.sources import Shelf, Sources
from workbench.core.analyses.discover.sharing import computed
from workbench.core.analyses.subject import Subject
from workbench.core.frames import to_arrow
from workbench.core.lazy import np, pd
from workbench.core.outputs import Output
from workbench.core.spec import Spec, option
from workbench.core.store import Bundle
from workbench.core.table import Table
from workbench.core.words import unused

if TYPE_CHECKING:
    from workbench.core.workspace import Workspace

METHODS = {"svd": "SVD", "users": "User k-NN", "items": "Item k-NN", "baseline": "Baseline"}
SIMILARITIES = {"msd": "Mean squared difference", "cosine": "Cosine", "pearson": "Pearson"}
SETTINGS = {"svd": ("factors", "epochs", "seed"), "users": ("k", "similarity"), "items": ("k", "similarity")}
NEAR: dict[str, Any] = {
    "when": lambda values, _: values["method"] in ("users", "items") or "folds" in values,
    "rare": True,
}
FACTORED: dict[str, Any] = {"when": lambda values, _: values["method"] == "svd" or "folds" in values, "rare": True}


class Method(Spec):
    method: Literal["svd", "users", "items", "baseline"] = option("svd", "Method", offer=METHODS)
    k: int = option(40, "Neighbours", low=1, high=1000, **NEAR)
    similarity: Literal["msd", "cosine", "pearson"] = option("msd", "Similarity", offer=SIMILARITIES, **NEAR)
    factors: int = option(100, "Factors", "How many tastes SVD tells apart.", low=1, high=500, **FACTORED)
    epochs: int = option(20, "Passes", "How often SVD goes through the ratings.", low=1, high=200, **FACTORED)
    seed: int = option(0, "Random seed", low=0, high=2**31 - 1, **FACTORED)

    def recipe(self, method: str = "") -> dict[str, Any]:
        method = method or self.method
        return {"method": method, **{name: getattr(self, name) for name in SETTINGS.get(method, ())}}


class Asking(Spec):
    who: str = option("", "For user", "As the user column has it.", blank="The first user")
    most: int = option(10, "How many", low=1, high=1000)


class Recommender(Sources, Method, Asking):
    fewest: int | None = option(
        None,
        "Fewest ratings of an item",
        "k-NN would put first whatever one fan rated.",
        blank="5 for k-NN, else 1",
        low=1,
        rare=True,
    )

    def model(self, shelf: Shelf) -> Factors | Neighbours:
        if self.method != "svd":
            return fit_recommender(shelf.ratings, **self.recipe())

        def fit() -> Bundle:
            return vars(
                fit_recommender(shelf.ratings, tell=partial(progress.report, "Learning tastes"), **self.recipe())
            )

        key = ("recommender", self.user, self.item, self.rating, self.recipe())
        return Factors(**computed(shelf.subject, key, fit, len(shelf.ratings.value) <= 2000))

    def floor(self, shelf: Shelf) -> int:
        """It is lower in a table so small that few items would reach it."""
        usual = 5 if self.method in ("users", "items") else 1
        return self.fewest or min(usual, max(1, int(np.sort(shelf.ratings.popularity)[-500:].mean() / 2)))

    def top(self, shelf: Shelf, users: np.ndarray) -> pd.DataFrame:
        tell = partial(progress.report, "Recommending") if len(users) > 1 else None
        return top_items(shelf.ratings, self.model(shelf), users, self.most, self.floor(shelf), tell)


class ExportTop(Output, Recommender):
    kind = "export_recommendations"
    label = "Export recommendations"
    table: Table

    def write(self, workspace: Workspace, path: Path) -> None:
        shelf = self.shelf(Subject(workspace, self.table))
        top = self.top(shelf, np.arange(len(shelf.ratings.users)))
        lists = shelf.listed(top["item"], {"Predicted rating": top["rating"]})
        lists.insert(0, unused("Rank", lists.columns), top["rank"])
        lists.insert(0, unused(self.user, lists.columns), shelf.user_labels[top["user"]])
        intake.write([to_arrow(lists, rows=False)], path)
