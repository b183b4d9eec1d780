"""What the window knows of a table: enough for headers and forms, and light enough to need no pandas."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from workbench.core import spread
from workbench.core.frames import ColumnType, sample, type_of
from workbench.core.lazy import np, pd

SAMPLE_CELLS = 400_000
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

    @cached_property
    def by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    def names(self, *types: ColumnType) -> list[str]:
        return [column.name for column in self.columns if not types or column.type in types]

    def informative(self, *types: ColumnType) -> list[str]:
        """Columns worth choosing by default: they vary, and are not a different label on each row."""
        columns = (self.by_name[name] for name in self.names(*types))
        return [c.name for c in columns if c.distinct > 1 and not (c.unique and c.type in ("text", "category"))]


def schema_of(frame: pd.DataFrame) -> Schema:
    some = sample(frame, max(500, min(20_000, SAMPLE_CELLS // max(frame.shape[1], 1))))
    return Schema(len(frame), tuple(_describe(frame[name], some[name]) for name in frame.columns))


def _describe(column: pd.Series, some: pd.Series) -> Column:
    column_type, levels, span = type_of(column), [], None
    if column_type in ("number", "date"):
        values = some.dropna().to_numpy("float64" if column_type == "number" else "datetime64[us]").astype(float)
        ordered = np.sort(values[np.isfinite(values)])
        distinct, counts = spread.tally(ordered)
        bars = spread.small_histogram(ordered, BARS)
        if column_type == "number" and len(ordered):
            span = (float(ordered[0]), float(ordered[(len(ordered) - 1) // 2]), float(ordered[-1]))
        if column_type == "number" and len(distinct) <= MOST_LEVELS:
            levels = [level_of(value) for value in distinct[np.argsort(-counts, kind="stable")]]
    else:
        tally = (column if column_type == "category" else some).value_counts()
        counts = tally.to_numpy(int)[tally.to_numpy(int) > 0]
        bars, levels = (
            tuple(counts[:BARS].tolist()),
            [str(value) for value in tally.index[: min(len(counts), MOST_LEVELS)]],
        )
    unique = len(counts) > 1 and int(counts.max()) == 1
    missing = int(column.isna().sum())
    return Column(column.name, column_type, missing, len(counts), unique, tuple(levels), bars, span)


def level_of(value: object) -> str:
    """A value as a label: 1.0 is "1", whether or not gaps made its column one of floats."""
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)
