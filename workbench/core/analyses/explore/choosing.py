"""Which columns a view opens on."""

from collections.abc import Sequence
from functools import lru_cache

from workbench.core.names import looks_like_id
from workbench.core.schema import Column, Schema

FEW_VALUES = 12  # A number column with no more, such as a month or a grade, is charted as labels.


def is_measure(column: Column, rows: int) -> bool:
    return column.type == "number" and column.distinct > min(FEW_VALUES, rows / 2)


@lru_cache(4)  # The window asks several times for each view, and there may be thousands.
def measures(schema: Schema) -> Sequence[str]:
    """The number columns, those most worth a chart first."""

    def dullness(c: Column) -> tuple[bool, ...]:
        counter = c.unique and c.span is not None and c.span[2] - c.span[0] == schema.rows - 1
        return c.distinct < 2, counter or looks_like_id(c.name), not is_measure(c, schema.rows)

    return [c.name for c in sorted((c for c in schema.columns if c.type == "number"), key=dullness)]


@lru_cache(4)
def quantities(schema: Schema) -> Sequence[str]:
    """Number and date columns, those most worth a chart first."""
    return sorted([*measures(schema), *schema.names("date")], key=lambda name: schema.by_name[name].distinct < 2)


@lru_cache(4)
def labels(schema: Schema) -> Sequence[str]:
    """All columns, those that best divide the rows into groups first."""
    order = sorted(schema.columns, key=lambda c: (c.distinct < 2, c.distinct > 60, c.type in ("number", "date")))
    return [column.name for column in order]


def chosen(now: str, ranked: Sequence[str], *taken: str) -> str:
    """The present choice while it is possible, and otherwise the best that is free."""
    return now if now in ranked else next((name for name in ranked if name not in taken), next(iter(ranked), ""))
