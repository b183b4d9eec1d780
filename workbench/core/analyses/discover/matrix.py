"""Columns become one matrix of numbers, on which distances mean something. Scripts get this file's functions."""

from __future__ import annotations

from dataclasses import dataclass

from workbench.core.errors import Refusal
from workbench.core.lazy import np, pd

MATRIX_LEVELS = 20
MATRIX_CELLS = 250_000_000


@dataclass(frozen=True)
class Prepared:
    matrix: np.ndarray  # Centred.
    positions: np.ndarray  # Of its rows in the table.
    names: list[str]
    origins: list[str]  # The table's column that each of the matrix's came from.
    centre: np.ndarray
    spread: np.ndarray
    filled: int


def plain_numbers(column: pd.Series) -> np.ndarray:
    """Dates count in days. Gaps and infinities are NaN."""
    if column.dtype.kind == "M":
        column = (column - pd.Timestamp(0)) / pd.Timedelta(days=1)
    values = column.to_numpy(dtype=float, na_value=np.nan)
    return np.where(np.isinf(values), np.nan, values) if np.isinf(values).any() else values


def is_measured(column: pd.Series) -> bool:
    return column.dtype.kind in "biufM"


def prepared_matrix(table: pd.DataFrame, columns: list[str], scale: bool = True, fill_gaps: bool = True) -> Prepared:
    """Gaps become the median, and categories a column of 0 and 1 for each level. A row with no values is left out."""
    numbers = {name: plain_numbers(table[name]) for name in columns if is_measured(table[name])}
    gaps = np.array([np.isnan(numbers[name]) if name in numbers else table[name].isna() for name in columns])
    usable = ~(gaps.all(axis=0) if fill_gaps else gaps.any(axis=0))
    if usable.sum() < 2:
        raise Refusal("Fewer than two rows have values in these columns. Choose other columns, or fill the gaps.")
    kept = slice(None) if usable.all() else usable
    labels = {name: table[name][kept].astype("string") for name in columns if name not in numbers}
    parts = [(name, level) for name in columns for level in ([None] if name in numbers else _commonest(labels[name]))]
    rows = int(usable.sum())
    if rows * len(parts) > MATRIX_CELLS:
        raise Refusal(f"{rows:,} rows by {len(parts):,} columns are too many. Choose fewer columns, or take a sample.")
    matrix = np.empty((rows, len(parts)), "float32" if scale and rows > 200_000 else float, order="F")
    centre, spread = np.zeros(len(parts)), np.ones(len(parts))
    for place, (name, level) in enumerate(parts):
        values = numbers[name][kept] if level is None else (labels[name] == level).to_numpy(float, na_value=0)
        if (missing := np.isnan(values)).any():
            values = np.where(missing, 0 if missing.all() else np.median(values[~missing]), values)
        constant = values.min() == values.max()
        centre[place] = values[0] if constant else values.mean()
        values = values - centre[place]
        if scale and level is None and not constant:
            spread[place] = np.sqrt(np.einsum("i,i", values, values) / rows)
        np.divide(values, spread[place], out=matrix[:, place], casting="same_kind")
    if not np.isfinite(spread).all():
        raise Refusal("These columns hold numbers too large to measure distances with. Take their logarithm first.")
    if not any(column.any() for column in matrix.T):
        raise Refusal("Every row is the same in these columns. Choose columns that vary.")
    names = [name if level is None else f"{name} = {level}" for name, level in parts]
    origins, filled = [name for name, _ in parts], int(gaps[:, kept].sum())
    return Prepared(matrix, np.flatnonzero(usable), names, origins, centre, spread, filled)


def _commonest(labels: pd.Series) -> list[str]:
    return labels.value_counts().sort_index().nlargest(MATRIX_LEVELS).index.tolist()


def principal_axes(matrix: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The directions of greatest variance, a row for each, and the variance along them."""
    from sklearn.decomposition import PCA

    found = PCA(min(count, *matrix.shape), random_state=0).fit(matrix)
    return found.components_, found.explained_variance_
