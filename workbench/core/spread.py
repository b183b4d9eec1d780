"""Reading figures off numbers that are already in order, at no further cost."""

from __future__ import annotations

import math
from collections.abc import Sequence

from workbench.core.lazy import np


def quantiles(ordered: np.ndarray, shares: Sequence[float]) -> list[float]:
    """Interpolated linearly, as pandas does by default."""
    found = []
    for share in shares:
        below, part = divmod(share * (len(ordered) - 1), 1)
        low, high = float(ordered[int(below)]), float(ordered[int(below) + (part > 0)])
        half = high / 2 - low / 2  # The whole distance may overflow.
        found.append(low + half * (2 * part) if part < 0.5 else high - half * (2 - 2 * part))
    return found


def within(ordered: np.ndarray, low: float, high: float) -> np.ndarray:
    return ordered[ordered.searchsorted(low) : ordered.searchsorted(high, "right")]


def fences(ordered: np.ndarray) -> tuple[float, float]:
    """Tukey's: a value is an outlier where it is more than 1.5 times the interquartile range outside the quartiles."""
    low, high = quantiles(ordered, (0.25, 0.75))
    return low - 1.5 * (high - low), high + 1.5 * (high - low)


def bulk(ordered: np.ndarray) -> np.ndarray:
    """Without the far-off values, such as 1e15 or the year 9999, beside which all others would fall in one bar."""
    if len(ordered) >= 5:
        for share, reach in ((0.01, 30), (0.25, 300)):
            skipped = math.ceil(share * (len(ordered) - 1))
            low, high = float(ordered[skipped]), float(ordered[-1 - skipped])
            if high > low:
                ordered = within(ordered, low - reach * (high - low), high + reach * (high - low))
    return ordered


def tally(ordered: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct values, and how often each occurs."""
    changes = np.ones(len(ordered) + 1, bool)
    changes[1:-1] = ordered[1:] != ordered[:-1]
    edges = changes.nonzero()[0]
    return ordered[edges[:-1]], edges[1:] - edges[:-1]


def counts_between(ordered: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """A histogram. Each bar holds its lower edge, and the last holds both."""
    places = ordered.searchsorted(edges)
    places[-1] = ordered.searchsorted(edges[-1], "right")
    return places[1:] - places[:-1]


def small_histogram(ordered: np.ndarray, bars: int) -> tuple[int, ...]:
    """A bar for each value where there are few."""
    usual = bulk(ordered)
    some = usual[:: max(len(usual) // 500, 1)]
    if np.count_nonzero(some[1:] != some[:-1]) < bars and len(counts := tally(usual)[1]) <= bars:
        return tuple(counts.tolist())
    low, high = float(usual[0]), float(usual[-1])
    if 0 < high - low < 20 * bars and not (some != np.floor(some)).any():
        step = math.ceil((high - low + 1) / bars)  # Whole numbers would otherwise fall unevenly, like a comb.
        return tuple(counts_between(usual, np.arange(low, high + step + 0.5, step) - 0.5).tolist())
    shares = np.arange(bars + 1) / bars
    return tuple(counts_between(usual, np.maximum.accumulate(low * (1 - shares) + high * shares)).tolist())
