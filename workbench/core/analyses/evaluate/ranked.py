"""One class's probabilities in order, from which the counts at any threshold follow by bisection."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from workbench.core.lazy import np

CURVE_POINTS = 500


@dataclass(frozen=True)
class Ranked:
    hits: np.ndarray  # The probabilities given to rows of the class, rising.
    others: np.ndarray  # Those given to the rest.

    @classmethod
    def of(cls, is_hit: np.ndarray, probabilities: np.ndarray) -> Ranked:
        return cls(np.sort(probabilities[is_hit]), np.sort(probabilities[~is_hit]))

    @property
    def rows(self) -> int:
        return len(self.hits) + len(self.others)

    def called(self, thresholds: Any) -> tuple[Any, Any]:
        """How many rows of the class, and how many others, reach each threshold."""
        found, alarms = (len(side) - np.searchsorted(side, thresholds) for side in (self.hits, self.others))
        return found, alarms

    @cached_property
    def thresholds(self) -> np.ndarray:
        """Falling: every distinct probability or, of many, enough to draw a smooth curve."""
        picked = (
            side[np.linspace(0, len(side) - 1, min(len(side), CURVE_POINTS)).round().astype(int)]
            for side in (self.hits, self.others)
        )
        return np.unique(np.concatenate(list(picked)))[::-1]

    @cached_property
    def roc_auc(self) -> float:
        beaten = sum(np.searchsorted(self.others, self.hits, side).sum() for side in ("left", "right"))
        return float(beaten / 2 / len(self.hits) / len(self.others))

    @cached_property
    def average_precision(self) -> float:
        found, alarms = self.called(self.hits)
        return float((found / (found + alarms)).mean())

    def best_for_f1(self) -> float:
        found, alarms = self.called(self.hits)
        return self._rounded(self.hits[np.argmax(found / (found + alarms + len(self.hits)))])

    def cheapest(self, miss: float, alarm: float) -> float:
        candidates = np.append(self.hits, 1.0)
        found, alarms = self.called(candidates)
        return self._rounded(candidates[np.argmin(alarms * alarm - found * miss)])

    def _rounded(self, threshold: float) -> float:
        """The number with the fewest digits that calls the same rows."""
        below = (side[: np.searchsorted(side, threshold)] for side in (self.hits, self.others))
        floor = max(side[-1] if len(side) else 0.0 for side in below)
        shorter = (round(float(floor + threshold) / 2, digits) for digits in range(1, 16))
        return next((value for value in shorter if floor < value <= threshold), float(threshold))
