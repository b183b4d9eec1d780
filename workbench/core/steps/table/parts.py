"""What the steps' functions share. Each keeps to the one shape of a table, and copies no column that it leaves."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from workbench.core.lazy import np, pd

TEXT = "string[pyarrow]"


def with_columns(table: pd.DataFrame, made: dict[str, Any], after: str | None = None) -> pd.DataFrame:
    """Replace columns where they stand, and put new ones after a column or at the end."""
    parts = dict(table.items())
    names = list(parts)
    at = len(names) if after is None else names.index(after) + 1
    names[at:at] = [name for name in made if name not in parts]
    parts |= made
    return pd.DataFrame({name: parts[name] for name in names}, index=table.index, copy=False)


def only_columns(table: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    return pd.DataFrame({name: table[name] for name in names}, index=table.index, copy=False)


def as_floats(column: pd.Series) -> np.ndarray:
    return (
        column.to_numpy(dtype=float) if isinstance(column.dtype, np.dtype) else column.to_numpy(float, na_value=np.nan)
    )


def as_text(column: pd.Series) -> pd.Series:
    """Values as they are read: 1.0 is "1", and a date at midnight has no time."""
    if isinstance(column.dtype, pd.StringDtype):
        return column.astype(TEXT)
    codes, values = pd.factorize(column)
    labels = pd.Series(values).astype(str).astype(TEXT)
    if column.dtype.kind == "f":
        labels = labels.str.replace(r"\.0$", "", regex=True)
    elif column.dtype.kind == "M":
        labels = labels.str.replace(r"\.0+$", "", regex=True).str.replace(" 00:00:00$", "", regex=True)
    return pd.Series(labels.array.take(codes, allow_fill=True), index=column.index, name=column.name)


def as_category(column: pd.Series) -> pd.Series:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column
    codes, values = pd.factorize(column, sort=True)
    return from_labels(codes, as_text(pd.Series(values)), column)


def from_labels(codes: np.ndarray, labels: pd.Series, like: pd.Series, ordered: bool = False) -> pd.Series:
    """A category column. Labels that are alike merge, and a missing label or a code of -1 is a gap."""
    merged, levels = pd.factorize(labels)
    values = pd.Categorical.from_codes(np.append(merged, -1)[codes], pd.Index(levels, dtype=object), ordered)
    return pd.Series(values, index=like.index, name=like.name)


def reworded(column: pd.Series, change: Callable[[pd.Series], pd.Series]) -> pd.Series:
    """Change a text column's values, or a category column's few labels."""
    if not isinstance(column.dtype, pd.CategoricalDtype):
        return change(column.astype(TEXT))
    labels = change(pd.Series(column.cat.categories, dtype=TEXT))
    return from_labels(column.cat.codes.to_numpy(), labels, column, column.cat.ordered)


def in_label_order(column: pd.Series) -> pd.Series:
    """A category column that sorts by its labels, unless it has an order of its own, as bins do."""
    if not isinstance(column.dtype, pd.CategoricalDtype) or column.cat.ordered:
        return column
    labels = column.cat.categories
    numbers = pd.to_numeric(labels, errors="coerce")
    return column.cat.reorder_categories(labels[(labels if numbers.hasnans else numbers).argsort()])


def group_codes(table: pd.DataFrame, by: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """Each row's group, numbered in the order of the keys with gaps last, and the place of one row of each group."""
    codes, size = np.zeros(len(table), dtype=int), 1
    for name in by:
        column = in_label_order(table[name])
        own, values = (
            (column.array.codes, column.cat.categories)
            if column.dtype == "category"
            else pd.factorize(column, sort=True)
        )
        codes, size = (
            codes * (len(values) + 1) + np.where(own < 0, len(values), own.astype(int)),
            size * (len(values) + 1),
        )
        if size > len(table):
            codes, used = pd.factorize(codes, sort=True)
            size = len(used)
    members = np.full(size, -1)
    members[codes] = np.arange(len(codes))
    return (np.cumsum(members >= 0) - 1)[codes], members[members >= 0]


def stacked(parts: list[pd.Series]) -> pd.Series:
    """Columns end to end. Where their types differ, the result holds their words."""
    if all(part.dtype == parts[0].dtype for part in parts):
        return pd.concat(parts, ignore_index=True)
    known = [part for part in parts if part.count()] or parts[:1]
    if len(known) < len(parts):  # A column of nothing but gaps takes the type of the others.
        gaps = known[0].iloc[:0].reset_index(drop=True)
        parts = [part if part.count() else gaps.reindex(range(len(part))) for part in parts]
    kinds = {part.dtype.kind for part in parts}
    if kinds <= set("iuf") or kinds in ({"M"}, {"b"}):
        return pd.concat(parts, ignore_index=True)
    if any(isinstance(part.dtype, pd.StringDtype) for part in parts):
        return pd.concat([as_text(part) for part in parts], ignore_index=True)
    categories = [as_category(part).cat.as_unordered() for part in parts]
    return pd.Series(
        pd.api.types.union_categoricals([c.cat.set_categories(c.cat.categories.astype(object)) for c in categories])
    )
