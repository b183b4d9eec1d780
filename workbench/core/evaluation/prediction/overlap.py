"""Which rows of another file are the table's own. The final model has seen those, the sealed ones too."""

from __future__ import annotations

from workbench.core.evaluation.problem import Problem
from workbench.core.lazy import np, pd


def trained_on(problem: Problem, rows: pd.DataFrame, y: np.ndarray) -> np.ndarray:
    """Marks the copies of training rows, unless columns with few values make that many alike by chance."""
    old, new = _fingerprints(problem.X, problem.y), _fingerprints(rows[problem.X.columns], y)
    copies, chance = new.isin(old).to_numpy(), old.duplicated(keep=False).mean()
    return copies & (copies.mean() >= min(2 * chance, (1 + chance) / 2))


def _fingerprints(X: pd.DataFrame, y: np.ndarray) -> pd.Series:
    def alike(column: pd.Series) -> pd.Series:
        """Gaps in one of two files must not make equal values differ in type."""
        if column.dtype.kind in "biuf":
            return pd.Series(np.nan_to_num(column.to_numpy(float, na_value=np.nan), nan=np.inf))
        return (column.dt.as_unit("us") if column.dtype.kind == "M" else column).reset_index(drop=True)

    columns = [pd.Series(y), *(column for _, column in X.items())]
    return pd.util.hash_pandas_object(pd.DataFrame(dict(enumerate(map(alike, columns))), copy=False), index=False)
