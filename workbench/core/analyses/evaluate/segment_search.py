"""The search for groups of rows, told by one or two conditions, whose error is clearly above the rest's."""

from __future__ import annotations

import math
from collections.abc import Iterator

from workbench.core import progress
from workbench.core.analyses.evaluate.probing import by_association
from workbench.core.differences import measures
from workbench.core.frames import type_of
from workbench.core.lazy import np, pd
from workbench.core.steps.table.filter import Condition, meets

MOST_SEGMENTS, MOST_COLUMNS, MOST_LEVELS, BEAM = 5, 50, 15, 80
FEWEST_ROWS, LEAST_SHARE, MOST_SHARE = 20, 0.005, 0.6
CLEARLY = 1.25  # Times the error of the rest.
FALSE_ALARMS = 0.01  # The chance that errors which depend on no column yield a segment.
CUTS = (0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.98)
Segment = tuple[Condition, ...]


def holds(segment: Segment, X: pd.DataFrame) -> np.ndarray:
    literals = (condition.literal(X) for condition in segment)
    return np.all([meets(X[name], test, value) for name, test, value in literals], axis=0)


def weak_segments(X: pd.DataFrame, errors: np.ndarray) -> list[Segment]:
    """The clearest first. Each is found among the rows that those before it leave, so none repeats another.

    `errors` are sizes, or booleans. Each segment's test is corrected for every pair of conditions there is.
    """
    names = by_association(X, np.arange(len(X)), pd.Series(errors).rank().to_numpy())
    conditions = [condition for name in names[:MOST_COLUMNS] for condition in _conditions(X[name])]
    if not conditions:
        return []
    masks = np.array([holds((condition,), X) for condition in conditions])
    choices = len(conditions) * max(1, len(names) / MOST_COLUMNS)
    fewest = max(FEWEST_ROWS, LEAST_SHARE * len(X))
    found: list[Segment] = []
    left = np.ones(len(X), dtype=bool)
    while len(found) < MOST_SEGMENTS and left.sum() >= 2 * fewest:
        progress.report("Searching for weak segments", len(found), MOST_SEGMENTS)
        chosen = _clearest(masks.compress(left, axis=1), errors[left], fewest, choices)
        if not chosen:
            break
        inside = masks[chosen].all(axis=0)
        if not inside.all() and errors[inside].mean() >= CLEARLY * errors[~inside].mean():
            found.append(tuple(conditions[place] for place in chosen))
        left &= ~inside
    return found


def _clearest(masks: np.ndarray, errors: np.ndarray, fewest: float, choices: float) -> list[int]:
    """The places of one or two conditions, or none. Ranks are tested, so that a few huge errors prove nothing."""
    rows, ranks = len(errors), pd.Series(errors).rank().to_numpy()
    if not ranks.std():
        return []
    ranks = ((ranks - ranks.mean()) / ranks.std()).astype("float32")
    members = masks.astype("float32")

    def evidence(sizes: np.ndarray, sums: np.ndarray) -> np.ndarray:
        """In standard deviations above what a random group of that size would have."""
        z = sums / np.sqrt(np.maximum(sizes * (rows - sizes) / (rows - 1), 1))
        return np.where(sizes >= fewest, z, 0)

    sizes = members.sum(axis=1)
    alone = evidence(sizes, members @ ranks)
    beam = np.argsort(-alone)[:BEAM]
    pair_sizes = members[beam] @ members.T
    paired = evidence(pair_sizes, (members[beam] * ranks) @ members.T)
    alone, paired = alone * (sizes <= MOST_SHARE * rows), paired * (pair_sizes <= MOST_SHARE * rows)
    first, second = divmod(int(paired.argmax()), len(masks))
    options = [([int(alone.argmax())], float(alone.max()), choices)]
    # Among so many, some second condition always adds a little. It has to add more than the luckiest would.
    if paired.max() ** 2 > max(alone.max(), 0) ** 2 + 2 * math.log(choices):
        options.insert(0, ([int(beam[first]), second], float(paired.max()), choices**2 / 2))
    for places, z, tries in options:
        inside = np.logical_and.reduce(masks[places])
        clear = z > 0 and errors[inside].mean() >= CLEARLY * errors[~inside].mean()
        if clear and _chance(inside, errors, z) * tries < FALSE_ALARMS / 2:
            return places
    return []


def _chance(inside: np.ndarray, errors: np.ndarray, z: float) -> float:
    """Where many errors are the same, a few rows can reach a high z by luck, so those are counted exactly."""
    from scipy.stats import hypergeom, norm

    above = errors > errors.min()
    exact = hypergeom.sf(above[inside].sum() - 1, len(errors), above.sum(), inside.sum())
    return float(exact if errors.dtype == bool else max(norm.sf(z), exact if above.mean() < 0.5 else 0))


def _conditions(column: pd.Series) -> Iterator[Condition]:
    name, kind = str(column.name), type_of(column)
    if 0 < column.count() < len(column):
        yield from (Condition(column=name, test=test) for test in ("missing", "present"))
    if kind in ("category", "boolean"):
        tally = column.value_counts()
        for level in map(str, tally[tally >= FEWEST_ROWS].index[:MOST_LEVELS]):
            yield Condition(column=name, test="in", values=(level,))
            if (tally > 0).sum() > 2:
                yield Condition(column=name, test="not_in", values=(level,))
    elif kind != "text" and len(values := measures(column)):
        cuts = np.unique(np.quantile(values, CUTS, method="lower"))
        written = (
            [str(np.datetime64(int(cut), "s").astype("datetime64[D]")) for cut in cuts]
            if kind == "date"
            else _rounded(cuts)
        )
        for value in dict.fromkeys(written):
            yield from (Condition(column=name, test=test, value=value) for test in ("le", "gt"))


def _rounded(cuts: np.ndarray) -> list[str]:
    """With as few digits as tell the cuts apart, and three at least."""
    digits = next((d for d in range(3, 17) if len({f"{cut:.{d}g}" for cut in cuts}) == len(cuts)), 17)
    return [np.format_float_positional(cut, digits, fractional=False, trim="-") for cut in cuts]
