"""Conformal prediction intervals, from the errors that a regression made on its validation rows."""

from __future__ import annotations

import math
from dataclasses import dataclass

from workbench.core.lazy import np

USUAL_COVERAGE = 0.9
MOST_BANDS, BAND_ERRORS = 8, 30  # Each band of predictions has rows enough for this many to fall outside.


@dataclass(frozen=True)
class Intervals:
    """Each band of predictions has a width of its own, so that large values do not borrow the small ones' certainty."""

    edges: np.ndarray
    reach: np.ndarray  # NaN where there are too few rows to promise the coverage.

    @classmethod
    def of(cls, predicted: np.ndarray, truth: np.ndarray, coverage: float) -> Intervals:
        fewest = BAND_ERRORS / (1 - coverage)
        bands = int(min(MOST_BANDS, max(1, len(truth) // fewest)))
        edges = np.unique(np.quantile(predicted, np.linspace(0, 1, bands + 1)[1:-1]))
        while len(edges):  # A model with few distinct answers can leave a band almost empty.
            sizes = np.bincount(np.searchsorted(edges, predicted), minlength=len(edges) + 1)
            if sizes.min() >= fewest / 2:
                break
            edges = np.delete(edges, min(int(sizes.argmin()), len(edges) - 1))
        band, errors = np.searchsorted(edges, predicted), np.abs(truth - predicted)
        return cls(edges, np.array([_reach(errors[band == number], coverage) for number in range(len(edges) + 1)]))

    def around(self, predicted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        reach = self.reach[np.searchsorted(self.edges, predicted)]
        return predicted - reach, predicted + reach


def _reach(errors: np.ndarray, coverage: float) -> float:
    rank = math.ceil((len(errors) + 1) * coverage - 1e-9)
    return float(np.partition(errors, rank - 1)[rank - 1]) if rank <= len(errors) else math.nan
