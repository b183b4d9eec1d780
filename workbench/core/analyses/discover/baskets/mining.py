"""Baskets become a sparse matrix, and the matrix rules. Scripts get this file's functions."""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from workbench.core.errors import Refusal
from workbench.core.lazy import np, pd
from workbench.core.schema import level_of

ABSENT = frozenset(["", "0", "false", "f", "no", "n", "none", "-", "?", "아니오", "아니요", "무"])
PRESENT = frozenset(["1", "true", "t", "yes", "y", "o", "x", "예", "네", "유"])
MOST_ITEMSETS = 100_000
MOST_RULES = 300_000
MOST_BASKET_BITS = 4_000_000_000
MOST_ITEM_PAIRS = 30_000_000


class TooManyRules(Refusal):
    def __init__(self) -> None:
        super().__init__("At this support the rules would explode in number. Raise it, or allow fewer items in a rule.")


@dataclass(frozen=True)
class Baskets:
    holds: Any  # Sparse, by column: a row for each basket, and 1 where it holds the item.
    items: list[str]
    of_row: np.ndarray  # Each table row's basket, or -1.

    def having(self, items: Any) -> np.ndarray:
        return self.holds[:, list(items)].sum(axis=1) == len(items)


def read_baskets(table: pd.DataFrame, form: str, columns: list[str], separator: str = "") -> Baskets:
    """In the long form, `columns` is the basket and the item. In every other form a row is a basket."""
    from scipy import sparse

    of_row = pd.factorize(table[columns[0]])[0] if form == "long" else np.arange(len(table))
    known: dict[str, int] = {}
    blocks = []
    for name in columns[1:] if form == "long" else columns:
        codes, values = pd.factorize(table[name])
        named = _items_in([level_of(value).strip() for value in values], name, form, separator)
        pairs = [
            (code, known.setdefault(item, len(known))) for code, items in enumerate(named) for item in items if item
        ]
        codes_of, items_of = np.array(pairs, int).reshape(-1, 2).T
        meanings = sparse.csr_array((np.ones(len(pairs)), (codes_of, items_of)), (len(values), len(known)))
        rows = np.flatnonzero((codes >= 0) & (of_row >= 0))
        found = meanings[codes[rows]].tocoo()
        blocks.append([of_row[rows[found.row]], found.col])
    if not known or not (cells := np.hstack(blocks)).size:
        raise Refusal("No basket holds an item. Check how the baskets are laid out, and their columns.")
    holds = sparse.csc_array((np.ones(cells.shape[1], "int32"), tuple(cells)), (of_row.max() + 1, len(known)))
    holds.data[:] = 1  # An item that is listed twice counts once.
    items = sorted(known)
    return Baskets(holds[:, [known[item] for item in items]], items, of_row)


def _items_in(cells: list[str], name: str, form: str, separator: str) -> list[list[str]]:
    """The items that each distinct cell stands for."""
    if form == "wide":
        absent = ABSENT | {"x"} if "o" in map(str.lower, cells) else ABSENT  # Beside O, an X means no.
        return [[] if cell.lower() in absent or cell.startswith("-") else [name] for cell in cells]
    if form == "text":
        separator = separator or likely_separator(cells[:2000])
        return [[item.strip(" \t\"'") for item in cell.strip("[]{}").split(separator)] for cell in cells]
    return [[f"{name} = {cell}" if form == "values" else cell] for cell in cells]


def likely_separator(cells: list[str]) -> str:
    """A comma, the commonest, may also be part of a name, so the others go first."""
    shares = {mark: sum(mark in cell for cell in cells) for mark in ("\n", "\t", "|", ";", ",", "、", "/")}
    return (
        next(mark for mark, share in shares.items() if share >= max(shares.values()) / 2)
        if any(shares.values())
        else " "
    )


def frequent_itemsets(holds: Any, fewest: int, longest: int) -> dict[tuple[int, ...], int]:
    """How many baskets hold each set, for the sets in at least `fewest`. It is Eclat, and stops before it explodes."""
    from scipy import sparse

    counts = np.diff(holds.indptr)
    common = np.flatnonzero(counts >= fewest)
    holds, baskets = holds[:, common], holds.shape[0]
    pairs = min(len(common) ** 2, (holds.sum(axis=1).astype(float) ** 2).sum())
    if len(common) * baskets > MOST_BASKET_BITS or pairs > MOST_ITEM_PAIRS:
        raise TooManyRules
    bits = np.zeros((len(common), -(-baskets // 64)), "uint64")
    for place in range(len(common)):
        flags = np.zeros(bits.shape[1] * 64, bool)
        flags[holds.indices[holds.indptr[place] : holds.indptr[place + 1]]] = True
        bits[place] = np.packbits(flags).view("uint64")
    found: dict[tuple[int, ...], int] = {(int(item),): int(counts[item]) for item in common}

    def extend(itemset: tuple[int, ...], within: np.ndarray, others: np.ndarray) -> None:
        sizes = np.bitwise_count(bits[others] & within).sum(axis=1)
        others, sizes = others[sizes >= fewest], sizes[sizes >= fewest]
        for place, (other, size) in enumerate(zip(others.tolist(), sizes.tolist(), strict=True)):
            larger = (*itemset, int(common[other]))
            found[larger] = size
            if len(found) > MOST_ITEMSETS:
                raise TooManyRules
            if len(larger) < longest and place + 1 < len(others):
                extend(larger, within & bits[other], others[place + 1 :])

    together = sparse.triu(holds.T @ holds, 1, "csr")
    for place, item in enumerate(common.tolist()):
        span = slice(*together.indptr[place : place + 2])
        extend((item,), bits[place], np.sort(together.indices[span][together.data[span] >= fewest]))
    return found


def find_rules(baskets: Baskets, support: float, confidence: float, longest: int, one_right: bool) -> pd.DataFrame:
    """The strongest lift first. `left` and `right` hold the items' places."""
    total = baskets.holds.shape[0]
    counts, rules = frequent_itemsets(baskets.holds, max(1, math.ceil(support * total - 1e-9)), longest), []
    if not one_right and sum(2 ** len(itemset) for itemset in counts) > 10 * MOST_RULES:
        raise TooManyRules
    for itemset, both in counts.items():
        for size in range(1, min(2, len(itemset)) if one_right else len(itemset)):
            for right in combinations(itemset, size):
                left = tuple(item for item in itemset if item not in right)
                if (sure := both / counts[left]) >= confidence:
                    rules.append((left, right, both / total, sure, sure * total / counts[right], both))
        if len(rules) > MOST_RULES:
            raise TooManyRules
    table = pd.DataFrame(rules, columns=["left", "right", "Support", "Confidence", "Lift", "Baskets"])
    return table.sort_values(["Lift", "Confidence"], ascending=False, kind="stable", ignore_index=True)


def suggestion_column(table: pd.DataFrame, reading: dict[str, Any], **thresholds: Any) -> pd.DataFrame:
    """For each basket, what the rule of highest lift would add to it."""
    baskets = read_baskets(table, **reading)
    rules = find_rules(baskets, **thresholds)
    suggested = np.full(baskets.holds.shape[0] + 1, None)  # The last is for rows that are in no basket.
    waiting = np.ones(baskets.holds.shape[0], bool)
    for left, right in rules[rules["Lift"] > 1].head(2000)[["left", "right"]].itertuples(index=False):
        fits = np.flatnonzero(waiting & baskets.having(left) & ~baskets.having(right))
        suggested[fits], waiting[fits] = ", ".join(baskets.items[item] for item in right), False
    return pd.DataFrame({"suggested": pd.Categorical(suggested[baskets.of_row])})
