"""The steps that add a recommender's results to the table of ratings."""

from __future__ import annotations

from typing import Literal

from workbench.core.analyses.discover.adding import AddResult, Result
from workbench.core.analyses.discover.recommend.methods import METHODS, Method
from workbench.core.analyses.discover.recommend.models import held_out_column, predicted_column
from workbench.core.analyses.discover.recommend.ratings import likeness_column
from workbench.core.frames import require
from workbench.core.lazy import pd
from workbench.core.scope import columns
from workbench.core.spec import Spec, option


class RatingColumns(Spec):
    user: str = option("", "User column", offer=columns())
    item: str = option("", "Item column", offer=columns())
    rating: str = option("", "Rating column", offer=columns("number"))

    def reads(self) -> tuple[str, ...]:
        return self.user, self.item, self.rating

    def roles(self, frame: pd.DataFrame) -> dict[str, str]:
        require(frame, [self.user, self.item])
        require(frame, [self.rating], "number")
        return {"user": self.user, "item": self.item, "rating": self.rating}


class AddPredicted(Method, RatingColumns, AddResult):
    """Add the predicted rating of each row's item by its user. Where the row has a rating, the model has seen it."""

    kind = "add_predicted_rating"
    label = "Add predicted ratings"

    def source(self) -> str:
        return f"{METHODS[self.method]} on {self.rating}"

    def result(self, frame: pd.DataFrame) -> Result:
        return predicted_column, {**self.roles(frame), **self.recipe()}


class AddHeldOut(Method, RatingColumns, AddResult):
    """Add each rating as it is predicted by a model that has not seen it."""

    kind = "add_held_out_rating"
    label = "Add cross-validated ratings"
    folds: int = option(5, "Folds", low=2, high=20)

    def source(self) -> str:
        return f"{METHODS[self.method]} on {self.rating}, in {self.folds} folds"

    def result(self, frame: pd.DataFrame) -> Result:
        return held_out_column, {**self.roles(frame), "folds": self.folds, "fold_seed": self.seed, **self.recipe()}


class AddLikeness(RatingColumns, AddResult):
    """Add how closely each row's user, or its item, correlates with one that you name."""

    kind = "add_rating_likeness"
    label = "Add likeness"
    of: Literal["users", "items"] = option("users", "Compare", offer={"users": "Users", "items": "Items"})
    like: str = option("", "With", "As its column has it.")

    def source(self) -> str:
        return f"the correlation of {self.of} on {self.rating}"

    def result(self, frame: pd.DataFrame) -> Result:
        return likeness_column, {**self.roles(frame), "of": self.of, "like": self.like}
