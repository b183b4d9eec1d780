"""The one shape that every table has.

Names are unique strings. The index holds unique row numbers, counted from 0 in the source, which survive filtering
and sorting. A column's type follows from its dtype: number (int or float), category (Categorical of strings),
text (string), date (datetime64 with no zone) or boolean.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal

from workbench.core.errors import Refusal
from workbench.core.lazy import np, pa, pd
from workbench.core.words import quoted

ColumnType = Literal["number", "category", "text", "date", "boolean"]
ROW = "\x00row"  # The Arrow column that holds the index. No file can give a column this name.


def type_of(column: pd.Series) -> ColumnType:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return "category"
    types: dict[str, ColumnType] = {"b": "boolean", "i": "number", "u": "number", "f": "number", "M": "date"}
    return types.get(column.dtype.kind, "text")


def names_of(frame: pd.DataFrame, *types: ColumnType) -> list[str]:
    return [name for name, column in frame.items() if type_of(column) in types]


def require(frame: pd.DataFrame, names: Iterable[str | None], *types: ColumnType) -> None:
    """Refuse unless every name is a column, and of one of the types."""
    names = list(names)
    if not all(names):
        raise Refusal("Choose a column.")
    if absent := [name for name in names if name not in frame.columns]:
        raise Refusal(f"The table has no column {quoted(absent)}. Its columns are {quoted(frame.columns, 12)}.")
    if types and (unfit := [name for name in names if type_of(frame[name]) not in types]):
        raise Refusal(f"This needs a {' or '.join(types)} column, which {quoted(unfit)} is not.")


def sample(frame: pd.DataFrame, most: int, seed: int = 0) -> pd.DataFrame:
    """A uniform sample in the table's own order, or the table itself where it is small enough."""
    return frame if len(frame) <= most else frame.take(sampled_places(len(frame), most, seed))


def sampled_places(rows: int, most: int, seed: int = 0) -> np.ndarray:
    return np.arange(rows) if rows <= most else np.sort(np.random.default_rng(seed).choice(rows, most, replace=False))


def to_frame(table: pa.Table) -> pd.DataFrame:
    text = pd.StringDtype("pyarrow")
    dtypes = {pa.string(): text, pa.large_string(): text, pa.bool_(): pd.BooleanDtype()}
    frame = table.to_pandas(types_mapper=dtypes.get, split_blocks=True, date_as_object=False, ignore_metadata=True)
    if ROW in frame.columns:
        frame.index = pd.Index(frame.pop(ROW).to_numpy())
    return frame


def to_arrow(frame: pd.DataFrame, rows: bool = True) -> pa.Table:
    arrays = [_to_array(column) for _, column in frame.items()]
    table = pa.table(arrays, names=[str(name) for name in frame.columns])
    if not rows:
        return table
    index = pa.array(frame.index.to_numpy("int64"))
    return table.append_column(ROW, index) if arrays else pa.table({ROW: index})


def _to_array(column: pd.Series) -> pa.Array:
    try:
        return pa.array(column, from_pandas=True)
    except (pa.ArrowInvalid, pa.ArrowTypeError):  # A summary may mix words and numbers in one column.
        return pa.array(column.astype("string"), from_pandas=True)
