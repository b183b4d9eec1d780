"""How the columns of a new table differ from those of an old one."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from workbench.core.frames import sample, type_of
from workbench.core.lazy import np, pd
from workbench.core.words import count, number, quoted

SAMPLE_ROWS, SAMPLE_CELLS = 20_000, 4_000_000
NOTABLE = 0.1  # The least share of rows that must have moved. With rows enough, any shift at all would pass a test.
FALSE_ALARMS = 0.01  # The chance that two draws from the same data are said to differ anywhere.
MOST_LEVELS = 12
Topic = Literal["gone", "new", "type", "categories", "gaps", "distribution"]
TOPICS: dict[Topic, str] = {
    "gone": "Column is gone",
    "type": "Type",
    "new": "New column",
    "categories": "New categories",
    "gaps": "Missing values",
    "distribution": "Distribution",
}


@dataclass(frozen=True)
class Difference:
    column: str
    topic: Topic
    size: float  # From 0 to 1: the share of rows that it amounts to.
    sentence: str


def differences(old: pd.DataFrame, new: pd.DataFrame) -> list[Difference]:
    """What changed, the gravest first. A shift that chance could explain, or that is slight, is left out."""
    found = [Difference(name, "gone", 1, f"“{name}” is gone.") for name in old.columns if name not in new.columns]
    found += [Difference(name, "new", 0, f"“{name}” is new.") for name in new.columns if name not in old.columns]
    shared = [name for name in old.columns if name in new.columns] if len(old) and len(new) else []
    most = max(1000, min(SAMPLE_ROWS, SAMPLE_CELLS // max(len(shared), 1)))
    some_old, some_new = sample(old, most), sample(new, most)
    for name in shared:
        was, now = type_of(old[name]), type_of(new[name])
        if was != now and {was, now} != {"category", "text"} and old[name].count() and new[name].count():
            found.append(Difference(name, "type", 1, f"“{name}” was a {was} column, and is now a {now} column."))
            continue
        if was == "category":
            found += _new_categories(old[name], new[name])
        found += _shifts(some_old[name], some_new[name], FALSE_ALARMS / (2 * len(shared)))
    return sorted(found, key=lambda difference: (difference.topic not in ("gone", "type"), -difference.size))


def differences_table(found: list[Difference]) -> pd.DataFrame:
    rows = [(each.column, TOPICS[each.topic], float(each.size), each.sentence) for each in found]
    return pd.DataFrame(rows, columns=["Column", "Difference", "Size", "What changed"])


def level_counts(old: pd.Series, new: pd.Series) -> pd.DataFrame:
    """The rows of each value, as "old" and "new", for the values that are commonest on either side."""
    sides = {"old": old.value_counts(), "new": new.value_counts()}
    counts = pd.DataFrame({side: tally.set_axis(tally.index.astype(str)) for side, tally in sides.items()}).fillna(0)
    weight = (counts / counts.sum().clip(lower=1)).sum(axis=1)
    return counts.loc[weight[weight > 0].nlargest(MOST_LEVELS).index]


def measures(column: pd.Series) -> np.ndarray:
    """The finite values of a number column, or the dates of a date column as seconds."""
    known = column.dropna()
    values = known.to_numpy("datetime64[s]").astype(float) if type_of(column) == "date" else known.to_numpy(float)
    return values[np.isfinite(values)]


def _new_categories(old: pd.Series, new: pd.Series) -> Iterator[Difference]:
    tally = new.value_counts()
    unseen = tally[(tally > 0) & ~tally.index.isin(old.dropna().unique().tolist())]
    if rows := int(unseen.sum()):
        values = "a new value" if len(unseen) == 1 else "new values"
        sentence = f"“{old.name}” has {values} in {count(rows, 'row')}: {quoted(unseen.index, 4)}."
        yield Difference(str(old.name), "categories", rows / len(new), sentence)


def _shifts(old: pd.Series, new: pd.Series, level: float) -> Iterator[Difference]:
    name, gaps = str(old.name), np.array([old.isna().sum(), new.isna().sum()])
    was, now = gaps / (len(old), len(new))
    if abs(now - was) >= NOTABLE and _chance(gaps[:1], gaps[1:], len(old), len(new)) < level:
        yield Difference(name, "gaps", abs(now - was), f"“{name}” is missing in {now:.0%} of rows, against {was:.0%}.")
    if was < 1 and now < 1 and type_of(old) != "text":
        shift = _measured_shift if type_of(old) in ("number", "date") else _level_shift
        yield from (Difference(name, "distribution", size, f"“{name}” {how}") for size, how in shift(old, new, level))


def _measured_shift(old: pd.Series, new: pd.Series, level: float) -> Iterator[tuple[float, str]]:
    """By the Kolmogorov-Smirnov distance: the widest gap between the two cumulative distributions."""
    from scipy.stats import ks_2samp

    before, after = measures(old), measures(new)
    if min(len(before), len(after)) < 2:
        return
    test = ks_2samp(before, after, method="asymp")
    if test.statistic >= NOTABLE and test.pvalue < level:
        was, now = (np.quantile(values, (0.1, 0.5, 0.9)) for values in (before, after))
        dated = type_of(old) == "date"
        then, since = ([str(np.datetime64(int(v), "s"))[:10] if dated else number(v) for v in q] for q in (was, now))
        how = "is spread differently"
        if (now >= was).all() != (now <= was).all():
            how = f"is {(('lower', 'higher'), ('earlier', 'later'))[dated][bool((now >= was).all())]}"
        span = f"most values lie from {since[0]} to {since[2]}, against {then[0]} to {then[2]}"
        yield float(test.statistic), f"{how}: its median is {since[1]}, against {then[1]}, and {span}."


def _level_shift(old: pd.Series, new: pd.Series, level: float) -> Iterator[tuple[float, str]]:
    """By the total variation distance: the share of rows that would have to change their value."""
    counts, rows = level_counts(old, new), (int(old.count()), int(new.count()))
    shares = counts / rows
    moved = shares["new"] - shares["old"]
    size = float(moved.abs().sum() + abs(moved.sum())) / 2  # The rarer values count as one.
    if size >= NOTABLE and _chance(counts["old"].to_numpy(int), counts["new"].to_numpy(int), *rows) < level:
        value = moved.abs().idxmax()
        was, now = shares.loc[value]
        yield size, f"has another mix: “{value}” is {now:.0%} of rows, against {was:.0%}."


def _chance(old: np.ndarray, new: np.ndarray, old_rows: int, new_rows: int) -> float:
    """Fisher's exact test of each pair of counts, corrected for their number. It holds for a handful of rows too."""
    from scipy.stats import hypergeom

    draw = (old_rows + new_rows, old + new, new_rows)
    return float(2 * len(old) * np.minimum(hypergeom.cdf(new, *draw), hypergeom.sf(new - 1, *draw)).min())
