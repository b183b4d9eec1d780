"""The profile of a whole table."""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from workbench.core.lazy import np, pd
from workbench.core.parallel import cores
from workbench.core.profile.associations import Associations, among
from workbench.core.profile.columns import ColumnProfile, describe

MOST_PAIRS = 1000
THREADED_ROWS = 20_000  # With fewer, the time goes to Python, which threads cannot share.


@dataclass
class TableProfile:
    rows: int
    memory: int  # Bytes.
    columns: list[ColumnProfile]
    repeats: np.ndarray  # The numbers of the rows that equal an earlier row.
    associations: Associations

    @cached_property
    def by_name(self) -> dict[str, ColumnProfile]:
        return {column.name: column for column in self.columns}

    def as_json(self) -> dict[str, Any]:
        pairs = self.associations.strongest(MOST_PAIRS)
        return {
            "rows": self.rows,
            "memory_bytes": self.memory,
            "duplicate_rows": len(self.repeats),
            "columns": [column.as_json() for column in self.columns],
            "association_rows": self.associations.left.rows,
            "associations": [{"columns": [p.first, p.second], "measure": p.measure, "value": p.value} for p in pairs],
        }


def profile_of(frame: pd.DataFrame) -> TableProfile:
    columns = [column for _, column in frame.items()]
    with ThreadPoolExecutor(cores() if len(frame) >= THREADED_ROWS else 1) as pool:
        described = list(pool.map(describe, columns))
        repeats = pool.submit(repeated_rows, frame, described)
        associations = among(frame)
    memory = sum(int(column.memory_usage(index=False, deep=True)) for column in columns)
    return TableProfile(len(frame), memory, described, repeats.result(), associations)


def repeated_rows(frame: pd.DataFrame, described: list[ColumnProfile]) -> np.ndarray:
    """A hash of the most varied columns rules out nearly every row, and the rest are compared in full."""
    keys, combinations = np.zeros(len(frame), np.uint64), 1
    usable = sorted((column for column in described if not column.error), key=lambda column: -column.distinct)
    for column in usable[:24]:
        keys = (keys ^ _bits(frame[column.name])) * np.uint64(0x9E3779B97F4A7C15)
        keys ^= keys >> np.uint64(29)
        combinations *= max(column.distinct, 1)
        if combinations > len(frame) ** 2 * 100:
            break
    ordered = np.sort(keys)
    shared = ordered[1:][ordered[1:] == ordered[:-1]]
    if not len(shared) or not usable:
        return np.empty(0, int)
    suspects = frame[pd.Series(keys).isin(shared).to_numpy()]
    suspects = suspects.astype({name: "string" for name, dtype in suspects.dtypes.items() if dtype == np.dtype(object)})
    return suspects.index[suspects.duplicated().to_numpy()].to_numpy()


def _bits(column: pd.Series) -> np.ndarray:
    """Equal values get equal bits, which -0.0 and the many kinds of NaN would not have by themselves."""
    if column.dtype.kind in "iuf":
        return (column.to_numpy(float, na_value=np.pi) + 0.0).view(np.uint64)
    if column.dtype.kind == "M":
        return column.to_numpy().view(np.uint64)
    return pd.factorize(column.astype("string") if column.dtype == object else column)[0].astype(np.uint64)
