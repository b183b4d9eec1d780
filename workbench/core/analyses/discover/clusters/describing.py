"""What sets each cluster apart, in words and in the columns' own units."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from workbench.core.analyses.discover.matrix import plain_numbers
from workbench.core.analyses.discover.plane import commonest_codes
from workbench.core.frames import type_of
from workbench.core.lazy import np, pd
from workbench.core.store import Bundle
from workbench.core.words import number

NOTABLE = 0.35  # Standard deviations.
TRAITS = 3
MOST_FEATURES = 40


@dataclass(frozen=True)
class Feature:
    name: str
    means: np.ndarray  # One for each cluster.
    overall: float
    spread: float
    show: Callable[[float], str]
    share: bool = False
    amount: bool = False  # Never negative, so that "twice" means something.

    @property
    def gaps(self) -> np.ndarray:
        return np.nan_to_num((self.means - self.overall) / (self.spread or 1))

    def trait(self, code: int) -> str:
        mean = self.means[code]
        figures = f"({self.show(mean)} against {self.show(self.overall)})"
        if self.share:
            often = "mostly" if mean > max(0.6, self.overall) else "more often" if mean > self.overall else "less often"
            return f"{often} {self.name} {figures}"
        ratio = mean / self.overall if self.amount and self.overall else 1
        if ratio >= 1.85 or 0.45 <= ratio <= 0.55:
            times = "half" if ratio < 1 else "twice" if ratio < 2.2 else f"{number(ratio, 2)} times"
            return f"{self.name} about {times} the average {figures}"
        lower, higher = ("earlier", "later") if self.show is _day else ("lower", "higher")
        return f"{higher if mean > self.overall else lower} {self.name} {figures}"


def describe(frame: pd.DataFrame, codes: np.ndarray) -> Bundle:
    """Each cluster's traits, and the features that differ most between clusters."""
    shifted, clusters = codes.astype(np.intp) + 1, int(codes.max()) + 1
    sizes = np.bincount(shifted)
    features = [feature for _, column in frame.items() for feature in _features(column, shifted, sizes)]
    gaps = np.array([feature.gaps for feature in features]).reshape(len(features), clusters)
    traits = []
    for code in range(clusters):
        strongest = np.argsort(-np.abs(gaps[:, code]), kind="stable")[:TRAITS]
        said = [features[n].trait(code) for n in strongest if abs(gaps[n, code]) >= NOTABLE]
        traits.append(said or ["close to the average"])
    telling = np.argsort(-(gaps**2 @ sizes[1:]), kind="stable")[:MOST_FEATURES]
    return {
        "traits": traits,
        "features": [features[n].name for n in telling],
        "gaps": gaps[telling],
        "means": [[*map(features[n].show, [*features[n].means, features[n].overall])] for n in telling],
    }


def _features(column: pd.Series, shifted: np.ndarray, sizes: np.ndarray) -> Iterator[Feature]:
    name, column_type = str(column.name), type_of(column)
    if column_type in ("number", "date"):
        values = plain_numbers(column)
        if (missing := np.isnan(values)).any():
            values, shifted = values[~missing], shifted[~missing]
            sizes = np.bincount(shifted, minlength=len(sizes))
        if len(values):
            sums = np.bincount(shifted, values, len(sizes))
            means = sums / np.where(sizes, sizes, np.nan)
            if values.min() == 0 and values.max() == 1 and not (values % 1).any():
                yield _share(f"{name} = 1", means[1:], values.mean())
                return
            spread = values[:: 1 + len(values) // 100_000].std()  # It only ranks the traits.
            show, amount = (_day, False) if column_type == "date" else (_amount, bool(values.min() >= 0))
            yield Feature(name, means[1:], sums.sum() / len(values), spread, show, amount=amount)
        return
    codes, levels = commonest_codes(column, 20)
    for code, level in enumerate(levels):
        if level != "False" or column_type != "boolean":
            counts = np.bincount(shifted[codes == code], minlength=len(sizes))
            yield _share(f"{name} = {level}", counts[1:] / sizes[1:], counts.sum() / len(codes))


def _share(name: str, shares: np.ndarray, overall: float) -> Feature:
    spread = max((overall * (1 - overall)) ** 0.5, 0.2)  # Or a handful of rows of a rare level would stand out.
    return Feature(name, shares, overall, spread, "{:.0%}".format, share=True)


def _amount(value: float) -> str:
    return number(value, 3)


def _day(days: float) -> str:
    return "" if np.isnan(days) else str(np.datetime64(round(days), "D"))
