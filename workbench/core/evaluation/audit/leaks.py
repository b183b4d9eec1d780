"""Columns that no model should see. Each search yields their names, a topic and the reason."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from workbench.core.evaluation.audit.formulas import NEARLY_EVERY, formula
from workbench.core.evaluation.problem import Problem
from workbench.core.frames import type_of
from workbench.core.lazy import np, pd
from workbench.core.names import looks_like_id
from workbench.core.words import quoted

Found = Iterator[tuple[list[str], str, str]]
MOST_CELLS, MOST_ROWS = 1_000_000, 10_000
FEWEST_ROWS = 12  # With fewer, chance makes any of these patterns.
FEWEST_CONVERTED, LONG_SERIES = 6, 200
NEARLY_UNIQUE = 0.9  # Labels that repeat more than this may name entities, which is only suspect.


@dataclass(frozen=True)
class Evidence:
    """A sample of the rows outside the sealed test set."""

    X: pd.DataFrame  # All rows, for questions that do not involve the target.
    some: pd.DataFrame
    y: np.ndarray
    codes: dict[str, np.ndarray]  # Each sampled value's rank among its column's values; 0 is a gap.
    target: np.ndarray  # The same for y.
    name: str
    amounts: np.ndarray | None  # The target as numbers, if it is a number or its classes are, as a count's are.

    @classmethod
    def of(cls, problem: Problem, names: list[str]) -> Evidence:
        rows, most = problem.unsealed, max(1000, min(MOST_ROWS, MOST_CELLS // len(names)))
        if len(rows) > most:
            rows = np.sort(np.random.default_rng(0).choice(rows, most, replace=False))
        some, y = problem.X[names].take(rows), problem.y[rows]
        codes = {name: pd.factorize(column, sort=True)[0] + 1 for name, column in some.items()}
        classes, amounts = problem.plan.classes, None if problem.plan.classes else y
        if len(classes) > 2 and all(label.lstrip("-").isdecimal() for label in classes):
            amounts = np.array(classes, dtype=float)[y]
        return cls(problem.X, some, y, codes, np.unique(y, return_inverse=True)[1] + 1, problem.plan.target, amounts)

    def without(self, names: Collection[str]) -> Evidence:
        if not any(name in self.some.columns for name in names):
            return self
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
    if known < max(len(codes) / 2, 4 if named else FEWEST_ROWS) or codes.max() < NEARLY_UNIQUE * known:
        return False
    if type_of(column) in ("text", "category"):
        return not is_prose(column) and column.nunique() >= NEARLY_UNIQUE * column.count()
    if type_of(column) != "number":
        return False
    values = column.to_numpy(float, na_value=np.nan)
    if not (values == values.round())[~np.isnan(values)].all() or np.isinf(values).any():
        return False
    values = column.dropna().to_numpy()  # Not as floats, which cannot tell long IDs apart.
    distinct = pd.unique(values)
    if len(distinct) < NEARLY_UNIQUE * len(values):
        return False
    years = distinct.min() >= 1700 and distinct.max() <= 2100
    counted = np.ptp(distinct) < len(values) * (1 if len(values) < 40 else 2)
    return named or (counted and not years)


def relabellings(evidence: Evidence) -> Found:
    target, numeric = evidence.target, evidence.y.dtype.kind == "f"
    for name, codes in evidence.columns() if len(target) >= (FEWEST_CONVERTED if numeric else FEWEST_ROWS) else ():
        known = codes > 0
        if known.mean() < 0.5:
            known[:] = True  # Being there or not may itself be the label.
        ours, theirs = codes[known], target[known]
        of_target = np.zeros(target.max() + 1, dtype=int)
        of_target[theirs] = ours
        if (of_target[theirs] != ours).any() or (many := levels(ours)) < 2:
            continue
        if many == levels(theirs) and many <= len(ours) / 2 and len(target) >= FEWEST_ROWS:
            yield [name], "leakage", f"It is “{evidence.name}” under other labels."
        elif numeric and _follows(evidence, name, known):
            yield [name], "leakage", f"It is “{evidence.name}” in other units, or cut into bands."


def _follows(evidence: Evidence, name: str, known: np.ndarray) -> bool:
    """Whether each of its values is one unbroken range of the target, with no natural gap between the ranges."""
    order = np.argsort(evidence.y[known], kind="stable")
    y, codes = evidence.y[known][order], evidence.codes[name][known][order]
    cuts = np.flatnonzero(np.diff(codes))
    if len(cuts) != levels(codes) - 1 or np.bincount(codes).max() > len(codes) - 5:
        return False
    if (kind := type_of(evidence.some[name])) == "date":
        return False
    if len(cuts) >= len(codes) / 4:
        if kind != "number" or abs(np.sign(np.diff(codes)[cuts]).sum()) != len(cuts):
            return False
        # In a short table, two honest series may both rise all the way, as years and population do.
        return len(cuts) >= LONG_SERIES or _converts(evidence.some[name].to_numpy(float)[known][order], y)
    close = np.median(np.diff(y)[cuts]) <= max(0.05 * y.std(), np.median(np.diff(np.unique(y))))
    return len(y) >= FEWEST_ROWS and bool(close)


def _converts(x: np.ndarray, y: np.ndarray) -> bool:
    """Whether one is the other in other units, or its logarithm or root."""
    with np.errstate(all="ignore"):
        pairs = (pair for f in (np.positive, np.log, np.log1p, np.sqrt) for pair in ((f(x), y), (x, f(y))))
        return any(np.corrcoef(*pair)[0, 1] ** 2 > 1 - 1e-5 for pair in pairs)


def following_target(evidence: Evidence) -> list[str]:
    """Columns that have one value for each class."""
    classes = levels(evidence.target)
    if evidence.y.dtype.kind == "f" or len(evidence.y) < 4 * classes:
        return []
    few = ((name, codes) for name, codes in evidence.columns() if codes.min() < codes.max() <= classes)
    return [name for name, codes in few if levels(codes, evidence.target) == classes]


def facets(evidence: Evidence) -> Found:
    """Unlike honestly strong columns, which vary within a class, these only spell the class out."""
    names = following_target(evidence)
    if (
        len(evidence.y) >= FEWEST_ROWS
        and len(names) > 1
        and levels(*(evidence.codes[name] for name in names)) == levels(evidence.target)
    ):
        yield names, "leakage", f"Together, {quoted(names)} spell out “{evidence.name}” exactly."


def parts(evidence: Evidence) -> Found:
    if evidence.amounts is None:
        return
    verbs = {"sum of the known": "add up to", "sum": "add up to", "product": "multiply to"}
    fits = ((formula(evidence.some, evidence.amounts, form), verb) for form, verb in verbs.items())
    found, verb = max(fits, key=lambda fit: fit[0].exact)
    # One column that is mostly the target may be honest, as last month's rent is. It is only suspect.
    if found.names and found.exact >= (NEARLY_EVERY if len(found.names) > 1 else 1):
        whole = f"Together, {quoted(found.names)} {verb}" if len(found.names) > 1 else "It is a multiple of"
        how = "exactly" if found.exact == 1 else f"in {math.floor(found.exact * 100)}% of the rows"
        yield found.names, "leakage", f"{whole} “{evidence.name}” {how}."
