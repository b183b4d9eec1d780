"""Which rows validate in which fold. Exported scripts use these same functions."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from workbench.core.lazy import np, pd
from workbench.core.schema import level_of

UNDATED, SEALED, TRAINING_ONLY = -3, -2, -1
MOST_VALIDATED = 400_000  # More rows than this would change no score in its third digit.


def rows_and_folds(
    table: pd.DataFrame,
    target: str,
    classes: list[str],
    columns: list[str],
    by: str,
    distinct_by: list[str],
    fold: np.ndarray | None = None,
    **splitting: Any,
) -> tuple[pd.DataFrame, np.ndarray, np.ndarray]:
    """The columns that models may use, the target and the folds, for the rows that have a target."""
    y = encode_target(table[target], classes)
    used = has_target(y)
    if distinct_by:
        used &= ~table[distinct_by].duplicated().to_numpy()
    if not used.all():
        table, y = table[used], y[used]
    return table[columns], y, assign_folds(y, table[by] if by else None, **splitting) if fold is None else fold


def encode_target(column: pd.Series, classes: list[str]) -> np.ndarray:
    """Numbers for a regression, and otherwise each row's place in `classes`. A row with no target gets NaN or -1."""
    if not classes:
        values = column.to_numpy(dtype=float, na_value=np.nan)
        return np.where(np.isfinite(values), values, np.nan)
    codes, values = pd.factorize(column)
    places = {name: place for place, name in enumerate(classes)}
    return np.array([places.get(level_of(value), -1) for value in values.tolist()] + [-1])[codes]


def has_target(y: np.ndarray) -> np.ndarray:
    return ~np.isnan(y) if y.dtype.kind == "f" else y >= 0


def assign_folds(
    y: np.ndarray, by: pd.Series | None, method: str, folds: int, share: float, sealed: float, seed: int
) -> np.ndarray:
    """For each row, the fold in which it validates, or else SEALED, TRAINING_ONLY or UNDATED."""
    from sklearn.model_selection import GroupKFold, KFold, StratifiedKFold

    rows, fold = np.arange(len(y)), np.full(len(y), TRAINING_ONLY, dtype="int8")
    strata = y if y.dtype.kind != "f" and method in ("stratified", "stratified_unshuffled", "holdout") else None
    keys: Any = rows if by is None else pd.factorize(by, sort=True, use_na_sentinel=False)[0]
    if method in ("time", "holdout_ordered"):
        # Equal times share a position, so that they stay on one side of every cut.
        dated = np.ones(len(y), bool) if by is None else by.notna().to_numpy()
        position = np.searchsorted(np.sort(keys), keys) / (dated.sum() * (1 - sealed))
        blocks = position * (folds + 1) if method == "time" else position >= 1 - share - 1e-9
        return np.select([~dated, position >= 1], [UNDATED, SEALED], blocks.astype(int) - 1).astype("int8")
    if sealed:
        units = keys if method == "group" else rows
        chosen = drawn(units.max() + 1, sealed, None if method == "group" else strata, seed)
        fold[chosen[units]] = SEALED
        rows = rows[fold != SEALED]
    if method == "holdout":
        fold[rows[drawn(len(rows), share, None if strata is None else strata[rows], seed)]] = 0
        return fold
    shuffled = {} if method.endswith("unshuffled") else {"shuffle": True, "random_state": seed}
    splitter = GroupKFold if method == "group" else KFold if strata is None else StratifiedKFold
    groups = keys[rows] if method == "group" else None
    for number, (_, validation) in enumerate(splitter(folds, **shuffled).split(rows, y[rows], groups)):
        fold[rows[validation]] = number
    return fold


def drawn(rows: int, share: float, strata: np.ndarray | None, seed: int) -> np.ndarray:
    """A random share of the rows, or of each class, which never takes a class's last row."""
    order, chosen = np.random.default_rng(seed).permutation(rows), np.zeros(rows, dtype=bool)
    for part in [order] if strata is None else [order[strata[order] == code] for code in np.unique(strata)]:
        chosen[part[: min(round(len(part) * share), len(part) - 1)]] = True
    return chosen


def splits(fold: np.ndarray, forward: bool) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The positions of each fold's training and validation rows. Going `forward`, only earlier folds train."""
    numbers = np.flatnonzero(np.bincount(fold[fold >= 0]))
    for number in numbers:
        training = (fold > SEALED) & (fold < number if forward else fold != number)
        validation = np.flatnonzero(fold == number)
        if len(validation) > (most := MOST_VALIDATED // len(numbers)):
            validation = np.sort(np.random.default_rng(0).choice(validation, most, replace=False))
        yield np.flatnonzero(training), validation
