"""One column's statistics, exact over all its rows. One sort gives nearly all of them."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from workbench.core import spread
from workbench.core.frames import ColumnType, type_of
from workbench.core.lazy import np, pa, pc, pd
from workbench.core.schema import BARS, level_of, literal_of

TOP = 10
FEWEST_ROWS = {"std": 2, "skew": 3, "kurtosis": 4}
MOST_SPELLINGS_COMPARED = 200_000
QUANTILES = {"min": 0, "p5": 0.05, "p25": 0.25, "median": 0.5, "p75": 0.75, "p95": 0.95, "max": 1}


@dataclass
class ColumnProfile:
    name: str
    type: ColumnType
    count: int  # Of the values that are not missing.
    missing: int
    distinct: int = 0
    figures: dict[str, Any] = field(default_factory=dict)  # By their names in JSON. Infinities are in none of them.
    top: list[tuple[str, int]] = field(default_factory=list)
    bars: tuple[int, ...] = ()
    whole: bool = False  # Every number is an integer.
    far_off: int = 0  # See spread.bulk.
    far_values: tuple[str, ...] = ()  # The far-off values themselves, where they are only a few.
    spellings: dict[str, str] = field(default_factory=dict)  # Labels, to the commoner ones that they nearly are.
    error: str = ""

    @property
    def share_missing(self) -> float:
        return self.missing / max(self.missing + self.count, 1)

    def as_json(self) -> dict[str, Any]:
        common = {"name": self.name, "kind": self.type, "count": self.count, "missing": self.missing}
        top = [{"value": value, "count": amount} for value, amount in self.top]
        return {**common, "distinct": self.distinct, **self.figures, "most_frequent": top}


def describe(column: pd.Series) -> ColumnProfile:
    missing = int(np.count_nonzero(column.array.isna()))
    found = ColumnProfile(column.name, type_of(column), len(column) - missing, missing)
    try:
        {"number": _numbers, "date": _dates}.get(found.type, _labels)(column, found)
    except (ArithmeticError, TypeError, ValueError, NotImplementedError) as error:  # It must not stop the others.
        found.error = str(error)
    return found


def date_text(microseconds: float) -> str:
    text = str(np.datetime64(int(microseconds), "us")).replace("T", " ")
    return text.removesuffix(".000000").removesuffix(" 00:00:00")


def in_order(column: pd.Series) -> np.ndarray:
    """A number or date column without its gaps. Integers stay integers, and dates are microseconds from 1970."""
    if column.dtype.kind == "M":
        ordered = np.sort(column.to_numpy("datetime64[us]").view("int64"))
        return ordered[np.searchsorted(ordered, np.iinfo("int64").min, "right") :]
    ordered = np.sort(column.to_numpy() if isinstance(column.dtype, np.dtype) else np.asarray(column.dropna()))
    return ordered[: np.searchsorted(ordered, np.nan)] if ordered.dtype.kind == "f" else ordered


def commonest(counts: np.ndarray, most: int) -> np.ndarray:
    """The places of the greatest counts, the earlier first among equals."""
    floor = np.sort(counts)[-most] if len(counts) > most else 0  # Partitioning is slow where most counts are equal.
    places = np.concatenate([np.flatnonzero(counts > floor), np.flatnonzero(counts == floor)[: most if floor else 0]])
    return places[np.argsort(-counts[places], kind="stable")][:most]


def label_counts(column: pd.Series) -> tuple[pa.Array, np.ndarray]:
    """Each label that occurs, and how often."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        labels = pa.array(column.cat.categories.astype(str), pa.large_string())
        counts = np.bincount(column.cat.codes.to_numpy() + np.intp(1), minlength=len(labels) + 1)[1:]
        return labels.filter(counts > 0), counts[counts > 0]
    tally = pc.value_counts(pa.array(column.astype("string") if column.dtype == object else column).drop_null())
    labels = tally.field("values")
    labels = pc.if_else(labels, "True", "False") if pa.types.is_boolean(labels.type) else labels
    return labels, tally.field("counts").to_numpy()


def _numbers(column: pd.Series, found: ColumnProfile) -> None:
    ordered = in_order(column)
    values, counts = spread.tally(ordered)
    found.distinct = len(values)
    found.top = [(level_of(values[at].item()), int(counts[at])) for at in commonest(counts, TOP)]
    finite = spread.within(ordered.astype(float, copy=False), -np.finfo(float).max, np.finfo(float).max)
    found.figures = dict.fromkeys(("mean", "std", *QUANTILES, "skew", "kurtosis"), math.nan)
    found.figures |= {"zeros": len(spread.within(finite, 0, 0)), "infinite": len(ordered) - len(finite), "outliers": 0}
    if len(finite):
        found.figures |= _moments(finite) | dict(
            zip(QUANTILES, spread.quantiles(finite, [*QUANTILES.values()]), strict=True)
        )
        found.figures["outliers"] = len(finite) - len(spread.within(finite, *spread.fences(finite)))
        found.whole = bool((values == np.floor(values)).all())
        _shape(finite, found, literal_of)


def _moments(ordered: np.ndarray) -> dict[str, float]:
    """With the corrections for sample size that pandas makes. Kurtosis is 0 for a normal distribution."""
    n = len(ordered)
    if ordered[0] == ordered[-1]:
        return {"mean": float(ordered[0])} | {name: 0.0 for name, least in FEWEST_ROWS.items() if n >= least}
    unit = math.ldexp(1, math.frexp(max(-ordered[0], ordered[-1]))[1] - 1)  # So that no power overflows.
    apart = ordered / unit
    mean = float(apart.mean())
    apart -= mean
    squares = apart * apart
    m2, m3, m4 = float(squares.mean()), *(float(np.einsum("i,i", squares, by)) / n for by in (apart, squares))
    moments = {"mean": mean * unit, "std": math.sqrt(m2 * n / (n - 1)) * unit}
    if n > 2:
        moments["skew"] = m3 / m2**1.5 * math.sqrt(n * (n - 1)) / (n - 2)
    if n > 3:
        moments["kurtosis"] = ((n + 1) * (m4 / m2**2 - 3) + 6) * (n - 1) / ((n - 2) * (n - 3))
    return moments


def _dates(column: pd.Series, found: ColumnProfile) -> None:
    ordered = in_order(column)
    values, counts = spread.tally(ordered)
    found.distinct = len(values)
    found.top = [(date_text(values[at]), int(counts[at])) for at in commonest(counts, TOP)]
    if len(ordered):
        found.figures = {name: date_text(ordered[int(at * (len(ordered) - 1))]) for name, at in QUANTILES.items()}
        _shape(ordered, found, date_text)


def _shape(ordered: np.ndarray, found: ColumnProfile, write: Callable[[Any], str]) -> None:
    floats = ordered.astype(float, copy=False)
    usual = spread.bulk(floats)
    start = int(np.searchsorted(floats, usual[0]))
    far = np.unique(np.concatenate([ordered[:start], ordered[start + len(usual) :]]))
    found.bars, found.far_off = spread.small_histogram(floats, BARS), len(ordered) - len(usual)
    found.far_values = tuple(map(write, far)) if len(far) <= TOP else ()


def _labels(column: pd.Series, found: ColumnProfile) -> None:
    labels, counts = label_counts(column)
    order = commonest(counts, BARS)
    found.distinct, found.bars = len(counts), tuple(counts[order].tolist())
    found.top = [(labels[int(at)].as_py(), int(counts[at])) for at in order[:TOP]]
    if len(counts) and found.type != "boolean":
        lengths = pc.utf8_length(labels).to_numpy()
        found.figures = {
            "min_length": int(lengths.min()),
            "mean_length": float((lengths * counts).sum() / counts.sum()),
            "max_length": int(lengths.max()),
        }
        if len(counts) <= MOST_SPELLINGS_COMPARED:
            found.spellings = _spellings(labels, counts)


def _spellings(labels: pa.Array, counts: np.ndarray) -> dict[str, str]:
    lower = pc.utf8_lower(pc.utf8_normalize(labels, "NFKD"))  # Full-width letters become plain ones.
    plain = pc.dictionary_encode(pc.replace_substring_regex(lower, r"[\s\p{Z}]+|(\pL)\.$", r"\1"))
    kinds = plain.indices.to_numpy()
    shared = np.flatnonzero(np.bincount(kinds)[kinds] > 1)
    shared = shared[np.argsort(-counts[shared], kind="stable")]
    usual: dict[int, str] = {}
    texts = zip(kinds[shared].tolist(), labels.take(shared).to_pylist(), strict=True)
    return {text: usual[kind] for kind, text in texts if usual.setdefault(kind, text) != text}
