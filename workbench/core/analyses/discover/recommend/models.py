"""The recommenders. They give Surprise's answers, from whole-array arithmetic. Scripts get this file's functions."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Any

from workbench.core.analyses.discover.recommend.ratings import Ratings, read_ratings
from workbench.core.lazy import np, pd

BLOCK_CELLS = 4_000_000
Tell = Callable[[int, int], object]


@dataclass(frozen=True)
class Factors:
    """An estimate is the mean plus the product of two rows: the factors, then (bias, 1) or (1, bias)."""

    mean: float
    of_users: np.ndarray
    of_items: np.ndarray

    def grid(self, users: np.ndarray) -> np.ndarray:
        return self.of_users[users] @ self.of_items.T + self.mean

    def pairs(self, users: np.ndarray, items: np.ndarray) -> np.ndarray:
        """-1 is someone or something unknown, who has no bias and no factors."""
        estimates, size = np.empty(len(users)), BLOCK_CELLS // self.of_users.shape[1]
        for part in (slice(start, start + size) for start in range(0, len(users), size)):
            left, right = self.of_users[users[part]], self.of_items[items[part]]
            left[users[part] < 0, :-1] = right[items[part] < 0, :-2] = right[items[part] < 0, -1] = 0
            estimates[part] = np.vecdot(left, right) + self.mean
        return estimates


def fit_baseline(ratings: Ratings) -> Factors:
    """The mean, plus how generous the user is and how liked the item, both drawn towards 0 where ratings are few."""
    user, item, mean = ratings.user, ratings.item, float(ratings.value.mean())
    user_bias, rest = np.zeros(len(ratings.users)), ratings.value - mean
    for _ in range(10):
        item_bias = np.bincount(item, rest - user_bias[user]) / (10 + ratings.popularity)
        user_bias = np.bincount(user, rest - item_bias[item]) / (15 + np.bincount(user))
    return Factors(mean, np.c_[user_bias, np.ones_like(user_bias)], np.c_[np.ones_like(item_bias), item_bias])


def fit_svd(ratings: Ratings, factors: int, epochs: int, seed: int, tell: Tell | None = None) -> Factors:
    """Funk's stochastic gradient descent, one rating at a time, user by user."""
    rate, shrink, users = 0.005, 0.02, len(ratings.users)
    span, mean = ratings.scale[1] - ratings.scale[0], float(ratings.value.mean())
    unit = span / 4 if span > 10 else 1.0  # The rate suits stars. On a scale of 100 it would diverge.
    rows = np.zeros((users + len(ratings.items), factors + 2))
    rows[:, :factors] = np.random.RandomState(seed).normal(0, 0.1, (len(rows), factors))
    rows[:users, -1] = rows[users:, -2] = 1
    ends, targets = np.column_stack([ratings.user, ratings.item + users]), (ratings.value - mean) / unit
    learners = cache(lambda size: _wave_learner(rows, size, rate, shrink))
    waves = [(learners(len(wave)), ends[wave], targets[wave]) for wave in _waves(ratings)]
    for epoch in range(epochs):
        if tell:
            tell(epoch, epochs)
        for learn, places, wanted in waves:
            learn(places, wanted)
    rows[:users, :-1] *= unit
    rows[users:, -1] *= unit
    return Factors(mean, rows[:users], rows[users:])


def _wave_learner(rows: np.ndarray, size: int, rate: float, shrink: float) -> Callable[[np.ndarray, np.ndarray], None]:
    """Learns from `size` ratings. Waves are many and small, so every array and view is made once, beforehand."""
    width = rows.shape[1]
    old, new = np.empty((2, size, 2, width))
    mix, errors = np.full((size, 2, 2), 1 - rate * shrink), np.empty(size)
    users, items, across = old[:, 0], old[:, 1], mix.reshape(size, 4)[:, 1:3].T
    ones = new.reshape(size, -1)[:, width - 1 :: width - 1]
    whole_rows, whole_new = (part.view(f"V{width * rows.itemsize}") for part in (rows, new))  # A row is one copy.

    def learn(places: np.ndarray, wanted: np.ndarray) -> None:
        rows.take(places, 0, old, "clip")
        np.subtract(wanted, np.vecdot(users, items, errors), errors)
        across[...] = np.multiply(errors, rate, errors)
        np.matmul(mix, old, new)  # Each row shrinks a little, and moves along the other by the error.
        ones.fill(1)
        whole_rows.put(places, whole_new)

    return learn


def _waves(ratings: Ratings) -> list[np.ndarray]:
    """Ratings that share neither user nor item can be learned at once, and the result is that of taking turns."""
    order = np.argsort(ratings.user, kind="stable")
    latest, wave = np.zeros(len(ratings.items), int), np.empty(len(order), int)
    for own in np.split(order, np.cumsum(np.bincount(ratings.user))[:-1]):
        items, turns = ratings.item[own], np.arange(len(own))
        wave[own] = latest[items] = np.maximum.accumulate(latest[items] - turns) + turns + 1
    return np.split(np.argsort(wave, kind="stable"), np.cumsum(np.bincount(wave))[1:-1])


class Neighbours:
    """The weighted mean of the k most similar users' ratings of an item, or of a user's k most similar items.

    Those who are compared are called peers, and what they have in common, topics.
    """

    def __init__(self, ratings: Ratings, of_users: bool, k: int, similarity: str) -> None:
        self.of_users, self.k, self.similarity, self.mean = of_users, k, similarity, float(ratings.value.mean())
        peer, topic = (ratings.user, ratings.item) if of_users else (ratings.item, ratings.user)
        order = np.argsort(topic, kind="stable")
        self.raters, self.values = peer[order], ratings.value[order]
        self.starts = np.append(0, np.cumsum(np.bincount(topic)))
        self.rated = ratings.by_user if of_users else ratings.by_user.T.tocsr()

    def grid(self, users: np.ndarray) -> np.ndarray:
        peers, topics = self.rated.shape
        if self.of_users:
            return self._table(users, np.arange(topics))
        return self._table(np.arange(peers), users).T

    def pairs(self, users: np.ndarray, items: np.ndarray) -> np.ndarray:
        peer, topic = (users, items) if self.of_users else (items, users)
        estimates, known = np.full(len(peer), self.mean), (peer >= 0) & (topic >= 0)
        for block, similar in self._blocks(np.unique(peer[known]), slice(None)):
            asked = np.flatnonzero(known & (peer >= block[0]) & (peer <= block[-1]))
            asked = asked[np.argsort(topic[asked], kind="stable")]
            for same in np.split(asked, np.flatnonzero(np.diff(topic[asked])) + 1):
                span = slice(*self.starts[topic[same[0]] :][:2])
                weights = similar[np.searchsorted(block, peer[same])[:, None], self.raters[span]]
                estimates[same] = self._average(weights, self.values[span])
        return estimates

    def _table(self, peers: np.ndarray, topics: np.ndarray) -> np.ndarray:
        spans = [slice(self.starts[topic], self.starts[topic + 1]) for topic in topics]
        needed = np.unique(np.concatenate([self.raters[span] for span in spans]))
        places, parts = np.searchsorted(needed, self.raters), []
        for _, similar in self._blocks(peers, needed):
            parts.append(
                np.column_stack([self._average(similar.take(places[s], axis=1), self.values[s]) for s in spans])
            )
        return np.vstack(parts)

    def _average(self, weights: np.ndarray, values: np.ndarray) -> np.ndarray:
        if len(values) == 1:  # The commonest case by far.
            return np.where(weights[:, 0] > 0, values[0], self.mean)
        if len(values) > self.k:  # Of those tied for the last place, the first to have rated are taken.
            last = np.partition(weights, -self.k, axis=1)[:, -self.k, None]
            above, tied = weights > last, weights == last
            room = self.k - np.count_nonzero(above, axis=1, keepdims=True)
            weights = weights * (above | (tied & (tied.cumsum(axis=1, dtype="int32") <= room)))
        total = weights.sum(axis=1)
        return np.divide(weights @ values, total, out=np.full(len(total), self.mean), where=total > 0)

    def _blocks(self, peers: np.ndarray, others: Any) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """A few peers at a time, and how like each of the others they are, over the topics that both rated."""
        theirs = _powers(self.rated[others])
        compared, topics = theirs[0].shape
        size = max(1, BLOCK_CELLS // max(8 * compared, topics))  # Read many times over, so it should stay in cache.
        for start, stop in pairwise([*range(0, len(peers), size), len(peers)]):
            own = [part.T.toarray("C") for part in _powers(self.rated[peers[start:stop]])]
            with np.errstate(all="ignore"):
                similar = _similarity(self.similarity, lambda a, b, own=own: theirs[b] @ own[a])
            yield peers[start:stop], np.ascontiguousarray(np.where(similar > 0, similar, 0).T)


def _powers(matrix: Any) -> list[Any]:
    return [type(matrix)((matrix.data**power, matrix.indices, matrix.indptr), matrix.shape) for power in range(3)]


def _similarity(kind: str, total: Callable[..., np.ndarray]) -> np.ndarray:
    """`total(a, b)` sums one's rating to the power a times the other's to the power b."""
    products, own, theirs = total(1, 1), total(2, 0), total(0, 2)
    if kind == "cosine":
        return products / np.sqrt(own * theirs)
    shared = total(0, 0)
    if kind == "msd":
        return 1 / ((own + theirs - 2 * products) / shared + 1)
    own_sum, their_sum = total(1, 0), total(0, 1)
    own_spread, their_spread = shared * own - own_sum**2, shared * theirs - their_sum**2
    varied = (own_spread > 1e-10 * own) & (their_spread > 1e-10 * theirs)
    return np.where(varied, (shared * products - own_sum * their_sum) / np.sqrt(own_spread * their_spread), 0)


def fit_recommender(ratings: Ratings, method: str, tell: Tell | None = None, **settings: Any) -> Factors | Neighbours:
    if method == "svd":
        return fit_svd(ratings, tell=tell, **settings)
    return fit_baseline(ratings) if method == "baseline" else Neighbours(ratings, method == "users", **settings)


def top_items(
    ratings: Ratings, model: Factors | Neighbours, users: np.ndarray, most: int, fewest: int, tell: Tell | None = None
) -> pd.DataFrame:
    """Each user's best unseen items, of those with `fewest` ratings or more. Of equals, the more popular is first."""
    parts, items = [], len(ratings.items)
    most, size = min(most, items), max(1, 2 * BLOCK_CELLS // items)
    for start in range(0, len(users), size):
        if tell:
            tell(start, len(users))
        block = users[start : start + size]
        estimates, seen = model.grid(block), ratings.by_user[block].tocoo()
        estimates[seen.row, seen.col] = estimates[:, ratings.popularity < fewest] = -np.inf
        floor = np.partition(estimates, -most, axis=1)[:, -most, None] - 1e-9
        row, item = np.nonzero(estimates >= np.maximum(floor, np.finfo(float).min))
        order = np.lexsort((-ratings.popularity[item], -estimates[row, item].round(9), row))
        row, item = row[order], item[order]
        rank = np.arange(len(row)) - np.searchsorted(row, row) + 1
        found = {"user": block[row], "rank": rank, "item": item, "rating": estimates[row, item].clip(*ratings.scale)}
        parts.append(pd.DataFrame(found)[rank <= most])
    return pd.concat(parts, ignore_index=True)


def assign_rating_folds(ratings: Ratings, folds: int, seed: int) -> np.ndarray:
    return np.random.default_rng(seed).permutation(len(ratings.value)) % folds


def fold_errors(ratings: Ratings, held: np.ndarray, **method: Any) -> np.ndarray:
    """The errors on the held ratings, of a model that never saw them."""
    rest = ratings.part(~held)
    users, items = rest.users.get_indexer(ratings.user[held]), rest.items.get_indexer(ratings.item[held])
    return fit_recommender(rest, **method).pairs(users, items).clip(*ratings.scale) - ratings.value[held]


def predicted_column(table: pd.DataFrame, user: str, item: str, rating: str, **method: Any) -> pd.DataFrame:
    """For every row, rated or not."""
    ratings = read_ratings(table, user, item, rating)
    users, items = ratings.users.get_indexer(table[user]), ratings.items.get_indexer(table[item])
    return pd.DataFrame({"predicted": fit_recommender(ratings, **method).pairs(users, items).clip(*ratings.scale)})


def held_out_column(
    table: pd.DataFrame, user: str, item: str, rating: str, folds: int, fold_seed: int, **method: Any
) -> pd.DataFrame:
    """For every rated row, from the fold's model that did not see the rating."""
    ratings = read_ratings(table, user, item, rating)
    fold, predicted = assign_rating_folds(ratings, folds, fold_seed), ratings.value.copy()
    for held in (fold == number for number in np.unique(fold)):
        predicted[held] += fold_errors(ratings, held, **method)
    return pd.DataFrame({"predicted": predicted}, ratings.positions)
