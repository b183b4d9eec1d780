"""What to recommend to a user, who and what is alike, and how well each method predicts."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Self

from workbench.core import progress
from workbench.core.analyses.base import Finding
from workbench.core.analyses.discover.adding import AddResult
from workbench.core.analyses.discover.recommend.columns import AddHeldOut, AddLikeness, AddPredicted
from workbench.core.analyses.discover.recommend.methods import METHODS, ExportTop, Method, Recommender
from workbench.core.analyses.discover.recommend.models import assign_rating_folds, fold_errors
from workbench.core.analyses.discover.recommend.ratings import correlations
from workbench.core.analyses.discover.recommend.sources import Shelf
from workbench.core.analyses.discover.sharing import Sharing, computed, recast
from workbench.core.analyses.subject import Subject
from workbench.core.errors import Refusal
from workbench.core.figures.canvas import Lead
from workbench.core.lazy import np, pd
from workbench.core.notes import Action, Note
from workbench.core.scope import Scope
from workbench.core.spec import Spec, option
from workbench.core.store import Bundle
from workbench.core.words import count, listing, number, shorten, unused

MODELLING = (*Method.model_fields, "fewest")


class RatingsView(Sharing, Recommender):
    group = "Recommendations"
    shared = Recommender

    def fill(self, scope: Scope) -> Self:
        return self.guessed(scope)

    def caption(self) -> str:
        return f"{self.label} (user {self.who})" if self.who and "who" not in self.hidden else self.label

    def to_similar(self, shelf: Shelf, items: Any) -> Callable[[int], Lead]:
        labels = shelf.item_labels[np.asarray(items, int)]
        return lambda row: Lead(change=recast(self, SimilarItems, like=labels[row]))

    def adding(self, step: type[AddResult], shelf: Shelf, into: str, **changes: Any) -> list[Action]:
        """Only the table that has the ratings can take the column."""
        return [] if self.ratings else [step.offer(self, shelf.subject.frame, [into], **changes)]

    def popular(self, shelf: Shelf) -> Finding:
        """For someone who has rated nothing: the items that the most users rated at or above the average."""
        ratings = shelf.ratings
        fans = np.bincount(ratings.item, ratings.value >= ratings.value.mean() - 1e-9).astype(int)
        items = np.argsort(-fans, kind="stable")[: self.most]
        table = shelf.listed(items, {"Liked by": fans[items], **_standing(shelf, items)})
        message = f"User “{self.who}” has no ratings here, so these are popular items, not personal ones."
        notes = [Note(topic="unknown user", message=message), *shelf.notes]
        summary = "The items that the most users rated at or above the average."
        return Finding(
            summary, shelf.basis, None, {"Popular": table}, {"Popular": self.to_similar(shelf, items)}, notes=notes
        )


def _standing(shelf: Shelf, items: Any) -> dict[str, np.ndarray]:
    ratings = shelf.ratings
    means = np.bincount(ratings.item, ratings.value) / ratings.popularity
    return {"Mean rating": means[items].round(2), "Ratings": ratings.popularity[items]}


def _most_alike(matrix: Any, row: int, most: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The other rows by falling correlation, those correlations, and how many ratings each shares with this row."""
    alike = correlations(matrix, row)
    order = np.argsort(-alike, kind="stable")
    order = order[order != row][:most]
    own = matrix[[row]].indices
    return order, alike[order], np.diff(matrix[order][:, own].indptr)


class Recommend(RatingsView):
    """The items that a user has not rated, and would most likely rate highest. Click one to see what is like it."""

    kind = "recommend"
    label = "Recommend to a user"

    def compute(self, subject: Subject) -> Finding:
        shelf = self.shelf(subject)
        ratings, user = shelf.ratings, shelf.find_user(self.who)
        if user is None:
            return self.popular(shelf)
        key = (self.kind, self.user, self.item, self.rating, self.recipe(), user, self.most, self.fewest)
        quick = self.method != "items" or len(ratings.value) <= 20_000
        top = computed(shelf.subject, key, lambda: {"top": self.top(shelf, np.array([user]))}, quick)["top"]
        items, name = top["item"].to_numpy(int), shelf.user_labels[user]
        own = np.flatnonzero(ratings.user == user)
        own = own[np.argsort(-ratings.value[own], kind="stable")]
        tables = {
            "Recommended": shelf.listed(items, {"Predicted rating": top["rating"], **_standing(shelf, items)}),
            "Already rated": shelf.listed(ratings.item[own], {"Rating": ratings.value[own]}),
        }
        leads = {
            "Recommended": self.to_similar(shelf, items),
            "Already rated": self.to_similar(shelf, ratings.item[own]),
        }
        summary = f"For user {name}, who has rated {count(len(own), 'item')}, {METHODS[self.method]} recommends "
        summary += f"{listing(shelf.titles[items], 3)}." if len(items) else "nothing: no item is left to rate."
        floor = self.floor(shelf)
        basis = shelf.basis + (f" Items with fewer than {floor} ratings are passed over." if floor > 1 else "")
        export = recast(self, ExportTop, table=subject.table, stem=f"Top {self.most} for every user")
        actions = [Action(text=f"Export the top {self.most} for every user…", change=export)]
        actions += self.adding(AddPredicted, shelf, "Predicted rating")
        return Finding(summary, basis, None, tables, leads, notes=shelf.notes, actions=actions)


class SimilarUsers(RatingsView):
    """The users whose ratings correlate most with one user's, and what they rated that this user has not."""

    kind = "similar_users"
    label = "Similar users"
    hidden = MODELLING

    def compute(self, subject: Subject) -> Finding:
        shelf = self.shelf(subject)
        ratings, user = shelf.ratings, shelf.find_user(self.who)
        if user is None:
            return self.popular(shelf)
        others, alike, shared = _most_alike(ratings.by_user, user, self.most)
        table = pd.DataFrame(
            {"Correlation": alike, "Items in common": shared, "Ratings": np.bincount(ratings.user)[others]}
        )
        table.insert(0, unused(self.user, table.columns), names := shelf.user_labels[others])
        theirs = np.isin(ratings.user, others[alike > 0]) & ~np.isin(ratings.item, ratings.item[ratings.user == user])
        unseen = pd.Series(ratings.value[theirs]).groupby(ratings.item[theirs]).agg(["sum", "mean", "size"])
        unseen = unseen.sort_values("sum", ascending=False, kind="stable")
        items = shelf.listed(unseen.index, {"Their mean rating": unseen["mean"].round(2), "Rated by": unseen["size"]})
        summary = f"User {names[0]} is most like user {shelf.user_labels[user]} (correlation {alike[0]:.3f})."
        summary += f" The similar users rated {count(len(items), 'item')} that this user has not."
        leads = {
            "Similar users": lambda row: Lead(change=self.but(who=names[row])),
            "Their unseen items": self.to_similar(shelf, unseen.index),
        }
        basis = f"{shelf.basis} Pearson correlation, with an unrated item as 0."
        tables, own = {"Similar users": table, "Their unseen items": items}, shelf.user_labels[user]
        actions = self.adding(AddLikeness, shelf, f"Like user {own}", of="users", like=own)
        return Finding(summary, basis, None, tables, dict(leads), notes=shelf.notes, actions=actions)


class Liking(Spec):
    like: str = option("", "Like", "Part of a title, or an item's own label.", blank="The most rated item")


class SimilarItems(RatingsView, Liking):
    """The items that were rated most like one item, by the same users. Click one to go on from it."""

    kind = "similar_items"
    label = "Similar items"
    hidden = (*MODELLING, "who")

    def compute(self, subject: Subject) -> Finding:
        shelf = self.shelf(subject)
        item = shelf.find_item(self.like)
        others, alike, shared = _most_alike(shelf.ratings.by_user.T.tocsr(), item, self.most)
        table = shelf.listed(others, {"Correlation": alike, "Users in common": shared, **_standing(shelf, others)})
        summary = f"Most like {shelf.titles[item]}: {listing(shelf.titles[others], 3)}."
        basis, leads = (
            f"{shelf.basis} Pearson correlation, with no rating as 0.",
            {"Similar items": self.to_similar(shelf, others)},
        )
        into = f"Like {shorten(shelf.titles[item], 40).replace(',', '')}"
        actions = self.adding(AddLikeness, shelf, into, of="items", like=shelf.item_labels[item])
        return Finding(summary, basis, None, {"Similar items": table}, leads, notes=shelf.notes, actions=actions)


class CompareRecommenders(RatingsView):
    """How far each method's predictions are from ratings that it has not seen. Lower is better."""

    kind = "compare_recommenders"
    label = "Compare methods"
    hidden = ("method", "who", "most", "fewest")
    folds: int = option(5, "Folds", low=2, high=20)

    def compute(self, subject: Subject) -> Finding:
        shelf = self.shelf(subject)
        if len(shelf.ratings.value) < 2 * self.folds:
            raise Refusal(f"{self.folds} folds need at least {2 * self.folds} ratings. Use fewer folds.")
        key = (self.kind, self.user, self.item, self.rating, [self.recipe(method) for method in METHODS], self.folds)
        button = "Compare" if len(shelf.ratings.value) > 20_000 else ""
        scores = shelf.subject.costly(key, lambda: self._score(shelf), button)["scores"]
        methods = scores["Method"].tolist()
        baseline = scores["RMSE"].iloc[methods.index("baseline")]
        summary = f"{METHODS[methods[0]]} predicts best, with an RMSE of {number(scores['RMSE'].iloc[0])}."
        summary += "" if methods[0] == "baseline" else f" The baseline's is {number(baseline)}."
        choices = [recast(self, Recommend, method=method) for method in methods]
        return Finding(
            summary,
            f"{shelf.basis} Means of {self.folds} shuffled folds.",
            tables={"Errors": scores.assign(Method=[METHODS[method] for method in methods])},
            leads={"Errors": lambda row: Lead(change=choices[row])},
            notes=shelf.notes,
            actions=[
                Action(text=f"Recommend with {METHODS[methods[0]]}", change=choices[0]),
                *self.adding(AddHeldOut, shelf, "Cross-validated rating", method=methods[0]),
            ],
        )

    def _score(self, shelf: Shelf) -> Bundle:
        fold, lines = assign_rating_folds(shelf.ratings, self.folds, self.seed), []
        for done, (method, name) in enumerate(METHODS.items()):
            squared, absolute = [], []
            for held in range(self.folds):
                progress.report(f"{name}, fold {held + 1}", done * self.folds + held, len(METHODS) * self.folds)
                errors = fold_errors(shelf.ratings, fold == held, **self.recipe(method))
                squared.append(np.sqrt(np.mean(errors**2)))
                absolute.append(np.abs(errors).mean())
            lines.append((method, np.mean(squared), np.std(squared), np.mean(absolute), np.std(absolute)))
        scores = pd.DataFrame(lines, columns=["Method", "RMSE", "RMSE ±", "MAE", "MAE ±"])
        return {"scores": scores.sort_values("RMSE", ignore_index=True)}
