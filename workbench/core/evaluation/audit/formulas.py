"""Finds the columns that a target was computed from, though they are rounded, have gaps or hold a few typos."""

from __future__ import annotations

from typing import NamedTuple

from workbench.core.frames import names_of
from workbench.core.lazy import np, pd

FEWEST_ROWS, FEWEST_TRIMMED, MOST_COLUMNS = 12, 50, 150
NEARLY_EVERY = 0.9  # A formula that is exact in this share of the rows is how the target was made.


class Formula(NamedTuple):
    names: list[str]  # The columns that matter in it.
    unexplained: float = 1  # Its share of the target's variance.
    exact: float = 0  # The share of the rows in which it holds, within rounding.


def formula(some: pd.DataFrame, y: np.ndarray, form: str = "sum") -> Formula:
    """A linear fit. `form` is "sum", "product", or "sum of the known", where a gap counts as nothing."""
    names = np.array(names_of(some, "number", "boolean"), dtype=object)
    if not len(names):
        return Formula([])
    given = some[list(names)].to_numpy(float, na_value=np.nan)
    if form == "sum of the known":
        if not np.isnan(given).any():
            return Formula([])
        given = np.where(np.isnan(given), 0, given)
    with np.errstate(all="ignore"):
        X, slack = given, np.full(len(y), _unit(y))
        if form == "product":
            X, y, slack = np.log(X), np.log(y), slack / y
        rows, columns = _filled_part(X, y)
        X, y, slack = X[rows][:, columns], y[rows], slack[rows]
        if not len(columns) or not 0 < y.std() < np.inf:
            return Formula([])
        spread = np.nan_to_num(X.std(axis=0))
        X = np.nan_to_num((X - X.mean(axis=0)) / spread, posinf=0, neginf=0)
        likeliest = np.sort(np.argsort(-np.abs((y - y.mean()) @ X))[: min(len(y) // 3, MOST_COLUMNS)])
        X, columns, spread = X[:, likeliest], columns[likeliest], spread[likeliest]

        def fit(kept: np.ndarray) -> tuple[Formula, np.ndarray]:
            centre, mean = X[kept].mean(axis=0), y[kept].mean()
            weights = np.linalg.lstsq(X[kept] - centre, y[kept] - mean, rcond=1e-9)[0]
            errors = y - mean - (X - centre) @ weights
            size, noise = y[kept].std(), errors[kept].std()
            matter = np.abs(weights) * X[kept].std(axis=0) > max(noise, size * 1e-7)
            unexplained, allowed = (noise / size) ** 2, size * 1e-6
            plain = form != "product" and np.allclose(np.abs(weights / spread)[matter], 1, atol=0.02)
            if plain and matter.sum() > 1 and unexplained < 0.01:  # Parts may be rounded more than their total is.
                allowed += sum(max(_unit(given[rows, at]), slack[0]) for at in columns[matter]) / 2 + slack * 1.5
            elif unexplained < 1e-5:
                allowed += slack * (1 + matter.sum()) / 2 + slack.mean()
            exact = (np.abs(errors) <= allowed).mean() if size else 0
            return Formula(names[columns[matter]].tolist(), float(unexplained), float(exact)), np.abs(errors)

        whole, errors = fit(np.ones(len(y), dtype=bool))
        if whole.exact == 1 or len(y) < FEWEST_TRIMMED:
            return whole if whole.exact == 1 else whole._replace(exact=0)
        low, high = np.quantile(X, (1 - NEARLY_EVERY, NEARLY_EVERY), axis=0)
        wild = ((np.abs(X - (low + high) / 2) > 3 * (high - low)) & (high > low)).any(axis=1)
        if 0 < wild.mean() < 0.5:  # A wild value draws the fit to itself, and so would not stand out.
            errors = fit(~wild)[1]
        for _ in range(3):  # Fit again without the worst rows, which may be typos.
            kept = errors <= np.quantile(errors, NEARLY_EVERY)
            trimmed, errors = fit(kept)
        # A target that is mostly one value, such as zero, would be exact on those rows alone.
        varied = np.unique(y[kept], return_counts=True)[1].max() <= 0.7 * kept.sum()
    return trimmed if varied and trimmed.exact >= NEARLY_EVERY else whole._replace(exact=0)


def _unit(values: np.ndarray) -> float:
    """What the values were rounded to, or zero."""
    return next((10.0**-n for n in range(7) if np.allclose(values, values.round(n), rtol=1e-13, atol=0)), 0.0)


def _filled_part(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Rows and columns with no gap. Columns with gaps are taken while rows enough remain."""
    known, rows, columns = np.isfinite(X), np.isfinite(y), []
    for at in np.argsort(-known.sum(axis=0), kind="stable"):
        if (rows & known[:, at]).sum() >= max(FEWEST_ROWS, len(y) / 4):
            rows &= known[:, at]
            columns.append(at)
    return rows, np.array(columns, dtype=int)
