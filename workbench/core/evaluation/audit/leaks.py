"""Columns that no model should see. Each search yields their names, a topic and the reason."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from workbench.core.evaluation.problem import Problem
from workbench.core.frames import names_of, type_of
from workbench.core.lazy import np, pd
from workbench.core.names import looks_like_id
from workbench.core.words import quoted

Found = Iterator[tuple[list[str], str, str]]
MOST_CELLS, MOST_ROWS = 1_000_000, 10_000
FEWEST_ROWS = 12  # With fewer, chance makes any of these patterns.


@dataclass(frozen=True)
class Evidence:
    """A sample of the rows outside the sealed test set."""

    X: pd.DataFrame  # All rows, for questions that do not involve the target.
    some: pd.DataFrame
    y: np.ndarray
    codes: dict[str, np.ndarray]  # Each sampled value's rank among its column's values; 0 is a gap.
    target: np.ndarray  # The same for y.
    name: str

    @classmethod
    def of(cls, problem: Problem, names: list[str]) -> Evidence:
        rows, most = problem.unsealed, max(1000, min(MOST_ROWS, MOST_CELLS // len(names)))
        if len(rows) > most:
            rows = np.sort(np.random.default_rng(0).choice(rows, most, replace=False))
        some, y = problem.X[names].take(rows), problem.y[rows]
        codes = {name: pd.factorize(column, sort=True)[0] + 1 for name, column in some.items()}
        return cls(problem.X, some, y, codes, np.unique(y, return_inverse=True)[1] + 1, problem.plan.target)

    def without(self, names: Collection[str]) -> Evidence:
        return replace(self, some=self.some.drop(columns=list(names), errors="ignore"))

    def columns(self) -> Iterator[tuple[str, np.ndarray]]:
        return ((name, self.codes[name]) for name in self.some.columns)


def levels(*codes: np.ndarray) -> int:
    """How many combinations of values occur."""
    return int(combined(*codes).max(initial=-1)) + 1


def combined(*codes: np.ndarray) -> np.ndarray:
    joint = np.zeros(len(codes[0]), dtype=int)
    for part in codes:
        joint = pd.factorize(joint * (int(part.max(initial=0)) + 1) + part)[0]
    return joint


def constants(evidence: Evidence) -> Found:
    alike = (name for name, codes in evidence.columns() if codes.min() == codes.max())
    if names := [name for name in alike if evidence.X[name].nunique(dropna=False) == 1]:
        yield names, "constant", "The value is the same in every row."


def identifiers(evidence: Evidence) -> Found:
    if names := [name for name, codes in evidence.columns() if _identifies(evidence.X[name], codes)]:
        yield names, "identifier", "An ID tells rows apart, and says nothing about new ones."


def _identifies(column: pd.Series, codes: np.ndarray) -> bool:
    from workbench.core.models.automatic import is_prose

    known, named = np.count_nonzero(codes), looks_like_id(column.name)
    if known < max(len(codes) / 2, 4 if named else FEWEST_ROWS) or codes.max() < 0.95 * known:
        return False
    if type_of(column) in ("text", "category"):
        return not is_prose(column) and column.nunique() >= 0.9 * column.count()
    if type_of(column) != "number":
        return False
    values = column.dropna().to_numpy(float)
    if not np.isfinite(values).all() or (values % 1).any() or len(distinct := pd.unique(values)) < 0.98 * len(values):
        return False
    years = distinct.min() >= 1700 and distinct.max() <= 2100
    counted = np.ptp(distinct) < len(values) * (1 if len(values) < 40 else 2)
    return named or (counted and not years)


def relabellings(evidence: Evidence) -> Found:
    target, numeric = evidence.target, evidence.y.dtype.kind == "f"
    for name, codes in evidence.columns() if len(target) >= FEWEST_ROWS else ():
        known = codes > 0
        if known.mean() < 0.5:
            known[:] = True  # Being there or not may itself be the label.
        ours, theirs = codes[known], target[known]
        if (many := levels(ours)) < 2 or levels(ours, theirs) > levels(theirs):
            continue
        if many == levels(theirs) and many <= len(ours) / 2:
            yield [name], "leakage", f"It is “{evidence.name}” under other labels."
        elif numeric and type_of(evidence.some[name]) != "date" and _follows(evidence, name, known):
            yield [name], "leakage", f"It is “{evidence.name}” in other units, or cut into bands."


def _follows(evidence: Evidence, name: str, known: np.ndarray) -> bool:
    """Whether each of its values is one unbroken range of the target, with no natural gap between the ranges."""
    order = np.argsort(evidence.y[known], kind="stable")
    y, codes = evidence.y[known][order], evidence.codes[name][known][order]
    cuts = np.flatnonzero(np.diff(codes))
    if len(cuts) != levels(codes) - 1 or np.bincount(codes).max() > len(codes) - 5:
        return False
    if len(cuts) >= len(codes) / 4:
        steps = np.sign(np.diff(codes)[cuts])
        return type_of(evidence.some[name]) == "number" and abs(steps.sum()) == len(cuts)
    return bool(np.median(np.diff(y)[cuts]) <= max(0.05 * y.std(), np.median(np.diff(np.unique(y)))))


def following_target(evidence: Evidence) -> list[str]:
    """Columns that have one value for each class."""
    classes = levels(evidence.target)
    if evidence.y.dtype.kind == "f" or len(evidence.y) < max(FEWEST_ROWS, 4 * classes):
        return []
    few = ((name, codes) for name, codes in evidence.columns() if codes.min() < codes.max() <= classes)
    return [name for name, codes in few if levels(codes, evidence.target) == classes]


def facets(evidence: Evidence) -> Found:
    """Unlike honestly strong columns, which vary within a class, these only spell the class out."""
    names = following_target(evidence)
    if len(names) > 1 and levels(*(evidence.codes[name] for name in names)) == levels(evidence.target):
        yield names, "leakage", f"Together, {quoted(names)} spell out “{evidence.name}” exactly."


def parts(evidence: Evidence) -> Found:
    for logarithms, verb in ((False, "add up to"), (True, "multiply to")):
        names, unexplained = formula(evidence, logarithms)
        if names and unexplained == 0:
            whole = f"Together, {quoted(names)} {verb}" if len(names) > 1 else "It is a multiple of"
            yield names, "leakage", f"{whole} “{evidence.name}” exactly."
            return


def formula(evidence: Evidence, logarithms: bool) -> tuple[list[str], float]:
    """The columns that matter in a linear fit of the target, and its unexplained share: 0 within rounding."""
    names = np.array(names_of(evidence.some, "number", "boolean"), dtype=object)
    if evidence.y.dtype.kind != "f" or not len(names):
        return [], 1.0
    X, y = evidence.some[list(names)].to_numpy(float, na_value=np.nan), evidence.y
    unit = next((10.0**-places for places in range(7) if np.allclose(y, y.round(places), rtol=1e-13, atol=0)), 0.0)
    with np.errstate(all="ignore"):
        X, y, slack = (np.log(X), np.log(y), unit / y) if logarithms else (X, y, np.full(len(y), unit))
        X, y, slack = X[np.isfinite(y)], y[np.isfinite(y)], slack[np.isfinite(y)]
        known, rows, usable = np.isfinite(X), np.ones(len(y), dtype=bool), []
        for at in np.argsort(-known.sum(axis=0), kind="stable"):  # Take columns with gaps while rows enough remain.
            if (rows & known[:, at]).sum() >= max(FEWEST_ROWS, len(evidence.y) / 4):
                rows &= known[:, at]
                usable.append(at)
        X, y, slack, names = X[rows][:, usable], y[rows], slack[rows], names[usable]
        if not usable or not 0 < y.std() < np.inf:
            return [], 1.0
        X, y = np.nan_to_num((X - X.mean(axis=0)) / X.std(axis=0), posinf=0, neginf=0), y - y.mean()
        likeliest = np.sort(np.argsort(-np.abs(y @ X))[: min(len(y) // 3, 150)])
        X, names = X[:, likeliest], names[likeliest]
        weights = np.linalg.lstsq(X, y, rcond=1e-9)[0]
        errors = y - X @ weights
    unexplained = errors.var() / y.var()
    matter = np.abs(weights) > max(errors.std(), y.std() * 1e-7)
    rounding = unexplained < 1e-5 and (np.abs(errors) <= slack * (1 + matter.sum()) / 2 + slack.mean()).all()
    return names[matter].tolist(), 0.0 if unexplained < 1e-13 or rounding else float(unexplained)
