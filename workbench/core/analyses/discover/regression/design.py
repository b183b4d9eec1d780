"""Terms become the columns of a design matrix. Terms are data, never a formula. Scripts get this file's functions."""

from __future__ import annotations

import warnings
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from workbench.core.analyses.discover.matrix import is_measured, plain_numbers
from workbench.core.errors import Refusal
from workbench.core.frames import sampled_places
from workbench.core.lazy import np, pd
from workbench.core.schema import level_of

TERM_LEVELS = 100
DESIGN_COLUMNS = 400
DESIGN_CELLS = 20_000_000
BLOCK_ROWS = 10_000
SHAPE_NAMES = {"log": "log({})", "log1p": "log(1 + {})", "sqrt": "√{}", "square": "{}²", "cube": "{}³"}


@dataclass(frozen=True)
class Design:
    X: np.ndarray  # The first column is the intercept.
    y: np.ndarray
    names: list[str]
    positions: np.ndarray
    complete: int  # How many rows have every value. More than `positions` where a sample was taken.
    event: str | None  # The value that a logistic regression gives the chance of.
    references: dict[str, str]
    collinear: dict[str, list[str]]  # What was left out, and what it follows from.


def design_matrix(
    table: pd.DataFrame, outcome: str, terms: list[dict[str, str]], family: str, event: str, fill_gaps: bool
) -> Design:
    """A term has a `column`, a `shape`, a `reference` level, and a column that it is multiplied by: `times`."""
    used = list(dict.fromkeys(name for term in terms for name in (term["column"], term["times"]) if name))
    needed = [outcome] if fill_gaps else [outcome, *used]
    gaps = [np.isnan(plain_numbers(table[n])) if is_measured(table[n]) else table[n].isna().to_numpy() for n in needed]
    complete = np.flatnonzero(~np.any(gaps, axis=0))
    if len(complete) < 3:
        worst = needed[int(np.sum(gaps, axis=1).argmax())]
        cause = f" “{worst}” has the most gaps: leave it out, or fill them." if np.any(gaps) else ""
        raise Refusal(f"Fewer than 3 rows have a value in every column.{cause}")
    as_levels = {term["column"] for term in terms if term["shape"] == "levels"}
    as_levels |= {name for name in used if table[name].dtype.kind not in "iufM"}
    widths = {name: table[name].take(complete).nunique() if name in as_levels else 1 for name in used}
    if crowded := [name for name in used if widths[name] > TERM_LEVELS]:
        raise Refusal(f"“{crowded[0]}” has over {TERM_LEVELS} levels, each a term. Leave it out, or group them.")
    width = 1 + sum(widths[term["column"]] * widths.get(term["times"], 1) for term in terms)
    if width > DESIGN_COLUMNS:
        raise Refusal(f"These terms make about {width:,} coefficients, and the most is {DESIGN_COLUMNS}. Use fewer.")
    positions = complete[sampled_places(len(complete), DESIGN_CELLS // width)]
    rows = table[[outcome, *used]].take(positions)
    wanted = {term["column"]: term["reference"] for term in terms if term["reference"]}
    references = {name: _reference(rows[name], wanted.get(name, "")) for name in used if name in as_levels}
    made = {"Intercept": np.ones(len(rows))}
    for term in terms:
        parts = _term_columns(rows[term["column"]], term["shape"], references)
        if term["times"]:
            others = _term_columns(rows[term["times"]], "plain", references).items()
            parts = {f"{a} × {b}": left * right for a, left in parts.items() for b, right in others}
        made |= {f"{name} (column)" if name == "Intercept" else name: values for name, values in parts.items()}
    X, names = np.array(list(made.values())).T, list(made)
    made.clear()
    if len(rows) <= len(names):
        raise Refusal(f"{len(rows)} rows are too few for {len(names)} coefficients. Use fewer terms.")
    if not max(X.max(), -X.min()) < 1e150:
        raise Refusal("A term holds numbers too large to fit. Take its logarithm instead.")
    collinear = _collinear(X, names)
    kept = [place for place, name in enumerate(names) if name not in collinear]
    y, found = _outcome_values(rows[outcome], family, event)
    X = X[:, kept] if collinear else X
    return Design(X, y, [names[n] for n in kept], positions, len(complete), found, references, collinear)


def _level_codes(column: pd.Series) -> tuple[np.ndarray, list[str]]:
    """Levels in their natural order. A gap is a level of its own."""
    codes, values = pd.factorize(column)
    order = sorted(range(len(values)), key=values.tolist().__getitem__)
    levels = [level_of(values[place]) for place in order] + ["(missing)"] * bool((codes < 0).any())
    return np.append(np.argsort(order), len(order))[codes].astype(int), levels


def _reference(column: pd.Series, wanted: str) -> str:
    levels = _level_codes(column)[1]
    if wanted and wanted not in levels:
        raise Refusal(f"No usable row has “{wanted}” in “{column.name}”. Choose another reference level.")
    return wanted or levels[0]


def _term_columns(column: pd.Series, shape: str, references: dict[str, str]) -> dict[str, np.ndarray]:
    name = str(column.name)
    if name in references:
        codes, levels = _level_codes(column)
        others = ((code, level) for code, level in enumerate(levels) if level != references[name] or len(levels) == 1)
        return {f"{name} = {level}": (codes == code).astype(float) for code, level in others}
    values = plain_numbers(column)
    if (gaps := np.isnan(values)).any():
        values = np.where(gaps, 0 if gaps.all() else np.median(values[~gaps]), values)
    name += " (days)" if column.dtype.kind == "M" else ""
    if shape not in SHAPE_NAMES:
        return {name: values}
    shaped = SHAPE_NAMES[shape].format(name)
    with np.errstate(all="ignore"):
        result = values**3 if shape == "cube" else getattr(np, shape)(values)
    if undefined := int((~np.isfinite(result)).sum()):
        remedy = "Use log(1 + x)" if shape == "log" and values.min() == 0 else "Use another form"
        raise Refusal(f"{shaped} has no value in {undefined:,} of the rows. {remedy}, or filter those rows out.")
    return {shaped: result}


def _outcome_values(column: pd.Series, family: str, event: str) -> tuple[np.ndarray, str | None]:
    distinct, numeric = column.nunique(), column.dtype.kind in "iuf"
    if distinct < 2:
        raise Refusal(f"“{column.name}” has the same value in every usable row. Choose another outcome.")
    if family == "linear" or (not family and numeric and distinct > 2):
        if not is_measured(column):
            raise Refusal(f"A linear regression needs a number as its outcome, which “{column.name}” is not.")
        return plain_numbers(column), None
    if distinct > TERM_LEVELS or (distinct > 2 and not event):
        raise Refusal(
            f"“{column.name}” has {distinct:,} values. Choose the one to give the chance of, or another outcome."
        )
    codes, levels = _level_codes(column)
    if event and event not in levels:
        raise Refusal(f"No usable row has “{event}” in “{column.name}”. Choose another value.")
    return (codes == levels.index(event or levels[-1])).astype(float), event or levels[-1]


def _collinear(X: np.ndarray, names: list[str]) -> dict[str, list[str]]:
    """The columns that earlier ones add up to. The triangle of a QR has the same dependencies, in far fewer rows."""
    varies, centre = np.ptp(X, axis=0) > 0, X.mean(axis=0)
    blocks = (np.where(varies, X[start : start + BLOCK_ROWS] - centre, 0) for start in range(0, len(X), BLOCK_ROWS))
    triangle: Any = np.linalg.qr(np.vstack([np.linalg.qr(block, mode="r") for block in blocks]), mode="r")
    lengths = np.linalg.norm(triangle, axis=0)
    triangle /= np.where(lengths > 0, lengths, 1)
    kept: list[int] = []
    basis, found = triangle[:, :0], {}
    for place in range(1, len(names)):
        rest = triangle[:, place] - basis @ (basis.T @ triangle[:, place])
        rest -= basis @ (basis.T @ rest)  # Twice, for accuracy.
        if (length := np.linalg.norm(rest)) > 1e-7:
            kept.append(place)
            basis = np.column_stack([basis, rest / length])
        else:
            weights = np.linalg.lstsq(triangle[:, kept], triangle[:, place])[0]
            found[names[place]] = [names[n] for n, weight in zip(kept, weights, strict=True) if abs(weight) > 1e-5]
    return found


def fit_design(design: Design, errors: str = "nonrobust") -> tuple[Any, np.ndarray]:
    """The fit on standardised columns, where large units cost no precision, and the matrix that undoes that."""
    from statsmodels.genmod import families, generalized_linear_model
    from statsmodels.regression.linear_model import OLS

    centre, spread = design.X.mean(axis=0), design.X.std(axis=0)
    centre[0], spread[0] = 0, 1
    X, undo = design.X - centre, np.diag(1 / spread)
    X /= spread
    undo[0, 1:] = -centre[1:] / spread[1:]
    with warnings.catch_warnings(action="ignore"):  # Separation is named by the view.
        if design.event is None:
            return OLS(design.y, X, hasconst=True).fit(cov_type=errors), undo
        model = generalized_linear_model.GLM(design.y, X, families.Binomial(), hasconst=True)
        if len(X) > BLOCK_ROWS:  # Newton's method decomposes no long matrix, but cannot follow a separation.
            with suppress(np.linalg.LinAlgError):
                steps = {"method": "newton", "optim_hessian": "eim", "max_start_irls": 0, "maxiter": 12}
                result = model.fit(np.zeros(len(centre)), cov_type=errors, **steps)
                if result.mle_retvals["converged"] and np.isfinite(result.bse).all():
                    return result, undo
        return model.fit(cov_type=errors, maxiter=60), undo


def fitted_columns(table: pd.DataFrame, **settings: Any) -> pd.DataFrame:
    design = design_matrix(table, **settings)
    fitted = fit_design(design)[0].fittedvalues
    return pd.DataFrame({"fitted": fitted, "residual": design.y - fitted}, design.positions)
