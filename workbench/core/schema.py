"""What the window knows of a table: enough for headers and forms, and light enough to need no pandas."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from workbench.core import spread
from workbench.core.frames import ColumnType, sampled_places, type_of
from workbench.core.lazy import np, pd

SAMPLE_CELLS = 400_000
FEWEST_SAMPLED = 500
MOST_LEVELS = 200
BARS = 16


@dataclass(frozen=True)
class Column:
    """`missing` is exact. The rest comes from a sample of a large table, and only guides what is offered."""

    name: str
    type: ColumnType
    missing: int
    distinct: int
    unique: bool  # No value repeats.
    levels: tuple[str, ...]  # The commonest values first; none for numbers and dates with many values.
    bars: tuple[int, ...]  # A small histogram.
    span: tuple[float, float, float] | None = None  # Of numbers: the least, the middle one and the greatest.


@dataclass(frozen=True)
class Schema:
    rows: int = 0
    columns: tuple[Column, ...] = ()

    def __hash__(self) -> int:
        return hash((self.rows, len(self.columns)))

    @cached_property
    def by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    def names(self, *types: ColumnType) -> list[str]:
        if types not in self._names:  # Every form asks many times, and there may be thousands.
            self._names[types] = [column.name for column in self.columns if not types or column.type in types]
        return list(self._names[types])

    @cached_property
    def _names(self) -> dict[tuple[ColumnType, ...], list[str]]:
        return {}

    def informative(self, *types: ColumnType) -> list[str]:
        """Columns worth choosing by default: they vary, and are not a different label on each row."""
        return self._informative.names(*types)

    def groupings(self) -> list[str]:
        """The labels that are shared by several rows, unlike titles or people's names."""
        labels = self.informative("category", "boolean")
        return [name for name in labels if self.by_name[name].distinct * 2 <= self.rows]

    @cached_property
    def _informative(self) -> Schema:
        columns = (c for c in self.columns if c.distinct > 1 and not (c.unique and c.type in ("text", "category")))
        return Schema(self.rows, tuple(columns))


def schema_of(frame: pd.DataFrame) -> Schema:
    most = max(FEWEST_SAMPLED, min(20_000, SAMPLE_CELLS // max(frame.shape[1], 1)))
    places = sampled_places(len(frame), most)
    return Schema(len(frame), tuple(_describe(column, places) for _, column in frame.items()))


def _describe(column: pd.Series, places: np.ndarray) -> Column:
    column_type = type_of(column)
    missing = int(np.count_nonzero(column.array.isna()))
    if column_type in ("number", "date"):
        if column_type == "date":
            values = column.take(places).dropna().to_numpy("datetime64[us]")
        elif isinstance(column.dtype, np.dtype):
            values = column.to_numpy()[places]
        else:
            values = column.take(places).to_numpy(float, na_value=np.nan)
        shape = _remembered_shape if len(places) <= 2 * FEWEST_SAMPLED else _shape
        return Column(column.name, column_type, missing, *shape(values.astype(float).tobytes(), column_type))
    tally = (column if column_type == "category" else column.take(places)).value_counts()
    counts = tally.to_numpy(int)[tally.to_numpy(int) > 0]
    levels = tuple(str(value) for value in tally.index[: min(len(counts), MOST_LEVELS)])
    unique = len(counts) > 1 and int(counts.max()) == 1
    return Column(column.name, column_type, missing, len(counts), unique, levels, tuple(counts[:BARS].tolist()))


def _shape(floats: bytes, column_type: ColumnType) -> tuple[Any, ...]:
    """The fields of a number or date column, from `distinct` on."""
    values, levels, span = np.frombuffer(floats), [], None
    ordered = np.sort(values[np.isfinite(values)])
    distinct, counts = spread.tally(ordered)
    if column_type == "number" and len(ordered):
        span = (float(ordered[0]), float(ordered[(len(ordered) - 1) // 2]), float(ordered[-1]))
    if column_type == "number" and len(distinct) <= MOST_LEVELS:
        levels = [level_of(value) for value in distinct[np.argsort(-counts, kind="stable")].tolist()]
    unique = 1 < len(distinct) == len(ordered)
    return len(distinct), unique, tuple(levels), spread.small_histogram(ordered, BARS), span


_remembered_shape = lru_cache(8192)(_shape)  # A step leaves most of a wide table's columns as they were.


def level_of(value: object) -> str:
    """A value as a label: 1.0 is "1", whether or not gaps made its column one of floats."""
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)


def literal_of(value: float) -> str:
    """A number with every digit that it takes to read it back."""
    return repr(float(value)).removesuffix(".0")
