"""Which rows the grid shows, and in what order. Looking this way changes nothing in the table."""

from __future__ import annotations

import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Literal

from workbench.core.frames import type_of
from workbench.core.lazy import np, pa, pc, pd
from workbench.core.parallel import cores
from workbench.core.steps.table.filter import Condition, meets

Part = Literal["all", "head", "tail", "sample"]
PART_ROWS = 20
# A search with any other letter need not turn these columns into text.
LETTERS = {"number": re.compile(r"[-+.\de]+|-?inf"), "date": re.compile(r"[-\d :.]+")}


@dataclass(frozen=True)
class Browse:
    search: str = ""
    conditions: tuple[Condition, ...] = ()
    sort: str = ""
    descending: bool = False
    part: Part = "all"
    seed: int = 0
    rows: int = PART_ROWS  # In a part.

    @property
    def everything(self) -> bool:
        """Whether this is the table as it is."""
        return not (self.search or self.conditions or self.sort) and self.part == "all"

    def positions(self, frame: pd.DataFrame) -> np.ndarray:
        kept = np.ones(len(frame), bool)
        for name, test, value in (condition.literal(frame) for condition in self.conditions):
            kept &= meets(frame[name], test, value)
        if wanted := self.search.strip().lower():
            with ThreadPoolExecutor(cores()) as pool:
                found = pool.map(lambda column: _holds(column, wanted), [column for _, column in frame.items()])
                anywhere = np.zeros(len(frame), bool)
                for here in found:
                    anywhere |= here
            kept &= anywhere
        positions = np.flatnonzero(kept)
        if self.part == "sample" and len(positions) > self.rows:
            positions = np.sort(np.random.default_rng(self.seed).choice(positions, self.rows, replace=False))
        if self.sort:
            positions = positions[_order(frame[self.sort].take(positions), self.descending)]
        return {"head": positions[: self.rows], "tail": positions[-self.rows :]}.get(self.part, positions)


def _holds(column: pd.Series, wanted: str) -> np.ndarray | bool:
    """Whether each cell, written as the grid writes it, contains the text."""
    column_type = type_of(column)
    if column_type in LETTERS and not LETTERS[column_type].fullmatch(wanted):
        return False
    codes, values = pd.factorize(column)
    if column_type == "category":
        values = values.astype(str)
    texts = pc.cast(pa.array(values), pa.large_string())
    if column_type == "date":
        texts = pc.replace_substring_regex(texts, r"( 00:00:00)?(\.0+)?$", "")
    elif column.dtype.kind == "f":  # Arrow gives large numbers an exponent sooner than the grid does.
        large = (np.abs(values) >= 1e10) & (np.abs(values) < 1e15)
        texts = pc.replace_with_mask(texts, large, pa.array([f"{v:.15g}" for v in values[large]], texts.type))
    return np.append(np.asarray(pc.match_substring(texts, wanted, ignore_case=True), bool), False)[codes]


def _order(column: pd.Series, descending: bool) -> np.ndarray:
    """Equal values keep their order, and gaps come last either way."""
    if type_of(column) == "category":
        column = column if column.cat.ordered else column.cat.reorder_categories(column.cat.categories.sort_values())
        column = column.cat.codes.where(column.notna())
    way = "descending" if descending else "ascending"
    return pc.sort_indices(pa.table({"key": pa.array(column, from_pandas=True)}), [("key", way)]).to_numpy()
