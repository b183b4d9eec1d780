"""What may flatter the scores, where the data cannot settle it. Each comes with the rerun that would tell."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from workbench.core.evaluation.audit.formulas import formula
from workbench.core.evaluation.audit.leaks import NEARLY_UNIQUE, Evidence, combined, following_target
from workbench.core.evaluation.experiment import Experiment
from workbench.core.evaluation.problem import Problem
from workbench.core.frames import names_of, type_of
from workbench.core.lazy import np, pd
from workbench.core.names import looks_like_id
from workbench.core.notes import Action, Note
from workbench.core.words import quoted

FEWEST_ROWS, FEWEST_PAIRS = 30, 15
BINS = 48
NEARLY_ALL, MOST, ALONE = 0.02, 0.1, 3  # Of the baseline's error; and how far a column must stand above the next.
SHUFFLED = ("stratified", "plain", "holdout")
TIME_NAME = re.compile(r"(?i)(^|[\W_])(year|date|time|timestamp|week|period|day)$|^(연도|년도|년|일자|날짜|일시)$")


def suspects(evidence: Evidence, problem: Problem, experiment: Experiment) -> Iterator[Note]:
    def note(topic: str, message: str, columns: list[str], button: str, difference: str, **change: Any) -> Note:
        rerun = experiment.but(**change, difference=difference)
        return Note(topic=topic, message=message, columns=tuple(columns), actions=(Action(text=button, change=rerun),))

    few = len(evidence.y) < FEWEST_ROWS
    names = [name for name in (following_target if few else _giveaways)(evidence) if name not in experiment.keep]
    if 0 < len(names) < evidence.some.shape[1]:
        gives, it = ("gives", "it") if len(names) == 1 else ("give", "them")
        message = (
            f"{quoted(names)} nearly {gives} “{evidence.name}” away. "
            f"If you would not know {it} before the outcome, the scores are too good."
        )
        without = {"ignore": (*experiment.ignore, *names)}
        yield note("leakage", message, names, f"Rerun without {it}", f"Without {quoted(names)}", **without)
    if few:
        return
    if share := 0 if experiment.drop_repeats else _repeated(problem):
        message = f"{share:.0%} of the validation rows have an exact copy among the training rows, which may flatter."
        yield note("repeated_rows", message, [], "Rerun without copies", "Without the copies", drop_repeats=True)
    if problem.plan.split not in SHUFFLED:
        return
    if name := _entity(evidence, copies=bool(share)):
        message = f"Rows with the same “{name}” are on both sides of the split. New ones may be harder to predict."
        grouped = {"split": "group", "by": name}
        yield note("entities", message, [name], "Rerun, split by it", f"Split by “{name}”", **grouped)
    if name := _clock(evidence):
        message = (
            f"The rows run in order of “{name}”, and were shuffled, so models saw the future of what they predict."
        )
        yield note("time_order", message, [name], "Rerun in time order", "In time order", split="time", by=name)


def _error_alone(evidence: Evidence, name: str) -> float:
    """The error of looking the target up by one column, as a share of the baseline's. Each half predicts the other."""
    codes, y = evidence.codes[name], evidence.y
    if type_of(evidence.some[name]) in ("number", "date") and codes.max() > (bins := min(BINS, len(y) // 10)):
        below = np.cumsum(counts := np.bincount(codes)) - counts
        codes = np.where(codes > 0, below[codes] * bins // len(y) + 1, 0)
    size, half = codes.max() + 1, np.random.default_rng(0).random(len(y)) < 0.5
    if y.dtype.kind == "f":
        y = evidence.target / evidence.target.std() if y.std() in (0, np.inf) else y / y.std()
    wrong = 0.0
    for seen in (half, ~half):
        if y.dtype.kind == "f":
            sums = np.bincount(codes[seen], y[seen] - y.mean(), size)
            means = sums / np.maximum(np.bincount(codes[seen], minlength=size), 1) + y.mean()
            wrong += ((y - means[codes])[~seen] ** 2).sum()
        else:
            shares = np.bincount(y) / len(y)
            votes = np.bincount(codes[seen] * len(shares) + y[seen], minlength=size * len(shares)).reshape(size, -1)
            wrong += (y != (votes + shares).argmax(axis=1)[codes])[~seen].sum()
    return wrong / max(len(y) * y.var() if y.dtype.kind == "f" else len(y) - np.bincount(y).max(), 1e-12)


def _error_in_order(evidence: Evidence, name: str) -> float:
    """The same for a number, by its order. Bins are too coarse for a near copy, a rare class or many classes."""
    codes, y = evidence.codes[name], evidence.y
    if y.dtype.kind != "f":
        differences = _neighbours(codes, y)[0]
        # Where few values repeat a lot, this would find entities.
        return differences.mean() if codes.max() > len(y) / 2 and len(y) - np.bincount(y).max() >= 8 else 1.0
    values = evidence.some[name].to_numpy(float, na_value=np.nan)
    if (known := np.isfinite(values)).sum() < max(FEWEST_ROWS, len(y) / 2):
        return 1.0
    with np.errstate(all="ignore"):  # Ranks are not thrown by a few wild values.
        pairs = (values[known], y[known]), (codes[known], evidence.target[known])
        return 1 - max(np.nan_to_num(np.corrcoef(*pair)[0, 1]) ** 2 for pair in pairs)


def _neighbours(codes: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Along a column's order: how far each row's target is from the next one's, where 1 is as far as any two rows'
    are, and whether the two have the same value in the column."""
    shuffled = np.random.default_rng(0).permutation(len(y))
    order = shuffled[np.argsort(codes[shuffled], kind="stable")]
    if y.dtype.kind == "f":
        differences = np.diff(y[order]) ** 2 / (2 * y.var() or 1)
    else:
        differences = (np.diff(y[order]) != 0) / (1 - ((np.bincount(y) / len(y)) ** 2).sum() or 1)
    return differences, (np.diff(codes[order]) == 0) & (codes[order][1:] > 0)


def _giveaways(evidence: Evidence) -> list[str]:
    errors = {name: _error_alone(evidence, name) for name in evidence.some.columns}
    for name in names_of(evidence.some, "number"):
        errors[name] = min(errors[name], _error_in_order(evidence, name))
    order = sorted(errors, key=errors.__getitem__)
    names = [name for name in order if errors[name] <= NEARLY_ALL]
    if len(order) > 1 and errors[order[0]] <= min(MOST, errors[order[1]] / ALONE):
        names.append(order[0])
    names += [
        name for name in following_target(evidence) if np.bincount(evidence.codes[name]).max() <= len(evidence.y) - 10
    ]
    if not names and evidence.amounts is not None:
        found = formula(evidence.some, evidence.amounts)
        names = found.names if (found.exact or found.unexplained < 0.001) and len(found.names) <= 5 else []
    return list(dict.fromkeys(names))


def _repeated(problem: Problem) -> float:
    """The share of rows with a copy in another fold, if that is more than columns with few values would explain."""
    rows = problem.unsealed
    for name in problem.X.columns:  # Narrowing down column by column soon leaves few rows to look at.
        if len(rows) > 1000 and problem.X[name].dtype.kind in "fiM":
            rows = rows[problem.X[name].take(rows).duplicated(keep=False).to_numpy()]
            if len(rows) < len(problem.unsealed) * 0.02:
                return 0.0
    rows = rows[:200_000]
    codes = [pd.factorize(column)[0] + 1 for _, column in problem.X.take(rows).items()]
    codes.append(pd.factorize(problem.y[rows])[0])

    def crossing(parts: list[np.ndarray]) -> float:
        kind, fold = combined(*parts), problem.fold[rows] + 1
        here = combined(kind, fold)
        return ((np.bincount(kind)[kind] > np.bincount(here)[here]) & (fold > 0)).sum()

    validated = min(int((problem.fold >= 0).sum()), 200_000)
    if (found := crossing(codes)) < max(0.02 * validated, 4):
        return 0.0
    rng = np.random.default_rng(0)
    return found / validated if crossing([rng.permutation(part) for part in codes]) < found / 5 else 0.0


def _entity(evidence: Evidence, copies: bool) -> str | None:
    """A column of many repeating values, within each of which the target is much alike.

    Less likeness will do under an ID's name. Any other number must also say nothing through its order, as an amount
    would, and then it is a key or a fingerprint. Where whole rows are `copies`, every number looks like one.
    """
    y = evidence.target.astype(float) if evidence.y.dtype.kind == "f" else evidence.y
    found = []
    for name, codes in evidence.columns():
        named = looks_like_id(name)
        if not (10 if named else 20) <= codes.max() <= np.count_nonzero(codes) - FEWEST_PAIRS:
            continue
        differences, same = _neighbours(codes, y)
        within, chance = differences[same].mean(), (differences.var() / same.sum()) ** 0.5
        if within > min(0.95 if named else 0.3, 1 - (3 if named else 4) * chance):
            continue
        kind = type_of(evidence.some[name])
        unordered = kind == "number" and not copies and differences[~same].mean() > max(0.7, 3 * within)
        whole = evidence.X[name]
        if (named or unordered or kind in ("category", "text")) and whole.nunique() < NEARLY_UNIQUE * whole.count():
            found.append((not named, kind == "number", within, name))
    return min(found)[-1] if found else None


def _clock(evidence: Evidence) -> str | None:
    for name, codes in evidence.columns():
        kind, steps = type_of(evidence.some[name]), np.sign(np.diff(codes[codes > 0]))
        timely = (kind == "date" or (kind == "number" and TIME_NAME.search(name))) and codes.max() >= 8
        # Not every step need go one way: a file may hold several series, one after another.
        if timely and max((steps > 0).sum(), (steps < 0).sum()) >= 0.85 * np.count_nonzero(steps):
            return name
    return None
