"""Who rated what, as numbers. Scripts get this file's functions."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from workbench.core.analyses.discover.matrix import plain_numbers
from workbench.core.errors import Refusal
from workbench.core.lazy import np, pd
from workbench.core.schema import level_of


@dataclass(frozen=True)
class Ratings:
    """Users and items are numbered from 0, in the order in which they first appear."""

    user: np.ndarray
    item: np.ndarray
    value: np.ndarray
    users: pd.Index
    items: pd.Index
    scale: tuple[float, float]
    repeats: int = 0
    positions: np.ndarray | None = None  # Of their rows in the table.

    @cached_property
    def by_user(self) -> Any:
        from scipy import sparse

        return sparse.csr_array((self.value, (self.user, self.item)), (len(self.users), len(self.items)))

    @cached_property
    def popularity(self) -> np.ndarray:
        return np.bincount(self.item)

    def part(self, kept: np.ndarray) -> Ratings:
        """Some of the ratings. Its `users` and `items` hold their numbers here."""
        (user, users), (item, items) = pd.factorize(self.user[kept]), pd.factorize(self.item[kept])
        return Ratings(user, item, self.value[kept], pd.Index(users), pd.Index(items), self.scale)


def read_ratings(table: pd.DataFrame, user: str, item: str, rating: str) -> Ratings:
    """Rows with a gap are left out. Where a user rated an item again, the last row counts."""
    value = plain_numbers(table[rating])
    pairs = table[[user, item]].reset_index(drop=True)
    pairs = pairs[pairs.notna().all(axis=1).to_numpy() & ~np.isnan(value)]
    latest = pairs.drop_duplicates(keep="last")
    (user_codes, users), (item_codes, items) = pd.factorize(latest[user]), pd.factorize(latest[item])
    if len(users) < 2 or len(items) < 2:
        raise Refusal("Recommending needs ratings from at least two users, of at least two items.")
    value = value[latest.index]
    scale = (float(value.min()), float(value.max()))
    users, items = pd.Index(users.tolist()), pd.Index(items.tolist())
    return Ratings(
        user_codes, item_codes, value, users, items, scale, len(pairs) - len(latest), latest.index.to_numpy()
    )


def correlations(matrix: Any, row: int) -> np.ndarray:
    """Pearson's r of one row of a sparse matrix with every row, where a gap counts as 0."""
    width, sums = matrix.shape[1], matrix.sum(axis=1)
    spreads = np.sqrt(np.maximum(matrix.multiply(matrix).sum(axis=1) - sums**2 / width, 0))
    products = matrix @ matrix[[row]].toarray()[0] - sums * sums[row] / width
    return np.divide(products, spreads * spreads[row], out=np.zeros(len(sums)), where=spreads * spreads[row] > 0)


def likeness_column(table: pd.DataFrame, user: str, item: str, rating: str, of: str, like: str) -> pd.DataFrame:
    """How each row's user correlates with the user `like`. With `of` as "items", the same for its item."""
    ratings = read_ratings(table, user, item, rating)
    name, known = (user, ratings.users) if of == "users" else (item, ratings.items)
    if like not in (labels := [level_of(label) for label in known]):
        raise Refusal(f"“{name}” has no ratings for “{like}”. Choose another.")
    alike = correlations(ratings.by_user if of == "users" else ratings.by_user.T.tocsr(), labels.index(like))
    return pd.DataFrame({"likeness": np.append(alike, np.nan)[known.get_indexer(table[name])]})
