"""How strongly columns go together: Pearson's r for two numbers, Cramér's V for two columns of labels, and the
correlation ratio for one of each. Each pair uses the rows where both have a value. Dates count as numbers."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

from workbench.core.frames import sample, type_of
from workbench.core.lazy import np, pd

MEASURES = {
    "pearson": "Pearson's r",
    "spearman": "Spearman's ρ",
    "cramers_v": "Cramér's V",
    "correlation_ratio": "Correlation ratio",
}
MOST_ROWS, FEWEST_ROWS, MOST_CELLS = 50_000, 1000, 1_200_000
MOST_LABEL_COLUMNS = 100
MOST_LEVELS = 50
FEWEST_PAIRS = 3


@dataclass(frozen=True)
class Pair:
    first: str
    second: str
    measure: str
    value: float
    rows: int


@dataclass(frozen=True)
class Coded:
    """Columns as arrays. Labels that hardly repeat would seem to go with everything, and are left out."""

    numbers: dict[str, np.ndarray]  # Centred and scaled, with NaN for gaps and infinities.
    labels: dict[str, np.ndarray]  # Codes from 1, with 0 for gaps.
    rows: int

    @classmethod
    def of(cls, frame: pd.DataFrame) -> Coded:
        numbers: dict[str, np.ndarray] = {}
        labels: dict[str, np.ndarray] = {}
        for name, column in frame.items():
            if type_of(column) in ("number", "date"):
                if (values := _standard(column)) is not None:
                    numbers[name] = values
            elif len(labels) < MOST_LABEL_COLUMNS and (codes := _codes(column)) is not None:
                labels[name] = codes
        return cls(numbers, labels, len(frame))

    @property
    def names(self) -> list[str]:
        return [*self.numbers, *self.labels]

    @cached_property
    def matrices(self) -> tuple[np.ndarray, np.ndarray]:
        """A row for each number column: its values with 0 for gaps, and 1 where it has a value."""
        values = np.array([*self.numbers.values()]).reshape(len(self.numbers), self.rows)
        present = ~np.isnan(values)
        return np.where(present, values, 0), present.astype(float)


@dataclass(frozen=True)
class Associations:
    left: Coded
    right: Coded
    values: np.ndarray  # NaN where a pair has nothing to measure.
    rows: np.ndarray

    def measure(self, row: int, column: int) -> str:
        numbers = (row < len(self.left.numbers)) + (column < len(self.right.numbers))
        return ("cramers_v", "correlation_ratio", "pearson")[numbers]

    def strongest(self, most: int, least_rows: int = FEWEST_PAIRS) -> list[Pair]:
        strength = np.where(np.isnan(self.values) | (self.rows < least_rows), -1, np.abs(self.values))
        if self.left is self.right:
            strength[np.tri(len(strength), dtype=bool)] = -1
        flat, firsts, seconds = strength.ravel(), self.left.names, self.right.names
        floor = max(np.partition(flat, -most)[-most], 0) if len(flat) > most else 0
        places = np.flatnonzero(flat >= floor)
        places = places[np.argsort(-flat[places], kind="stable")][:most]
        cells = (divmod(int(place), len(seconds)) for place in places)
        return [
            Pair(firsts[y], seconds[x], self.measure(y, x), float(self.values[y, x]), int(self.rows[y, x]))
            for y, x in cells
        ]


def sample_for(frame: pd.DataFrame) -> pd.DataFrame:
    return sample(frame, min(MOST_ROWS, max(FEWEST_ROWS, MOST_CELLS // max(frame.shape[1], 1))))


def among(frame: pd.DataFrame) -> Associations:
    coded = Coded.of(sample_for(frame))
    return between(coded, coded)


def with_column(frame: pd.DataFrame, column: pd.Series) -> Associations:
    """One column, which has the frame's rows, against all of the frame's others."""
    some = sample_for(frame)
    one = column.to_frame() if some is frame else sample(column.to_frame(), len(some))
    return between(Coded.of(one), Coded.of(some.drop(columns=column.name)))


def between(left: Coded, right: Coded) -> Associations:
    found = np.full((2, len(left.names), len(right.names)), np.nan)  # The measures, and the rows behind them.
    down, across = len(left.numbers), len(right.numbers)
    with np.errstate(all="ignore"):
        found[:, :down, :across] = _pearson(left, right)
        for y, codes in enumerate(left.labels.values(), down):
            found[:, y, :across] = _ratios(codes, right)
            for x, others in enumerate(right.labels.values(), across):
                found[:, y, x] = found[:, x, y] if left is right and x < y else _cramer(codes, others)
        for x, codes in enumerate(right.labels.values(), across):
            found[:, :down, x] = found[:, x, :down] if left is right else _ratios(codes, left)
    return Associations(left, right, np.where(found[1] >= FEWEST_PAIRS, found[0].clip(-1, 1), np.nan), found[1])


def _standard(column: pd.Series) -> np.ndarray | None:
    if column.dtype.kind == "M":
        values = (column.to_numpy("datetime64[us]") - np.datetime64(0, "us")) / np.timedelta64(1, "s")
    else:
        values = column.to_numpy(float, na_value=np.nan)
    usable = np.isfinite(values)
    finite = values[usable]
    if not len(finite) or finite.min() == finite.max():
        return None
    # The middle of a few values, not their mean: one huge value must not drown the pairs that it is no part of.
    few = np.sort(finite[:: max(len(finite) // 101, 1)])
    centred = np.where(usable, values / 2 - few[len(few) // 2] / 2, np.nan)
    return centred / np.nanmax(np.abs(centred))


def _codes(column: pd.Series) -> np.ndarray | None:
    """Rare labels share a code, because a label with a row or two fits any other column by chance."""
    codes = pd.factorize(column.astype("string") if column.dtype == object else column)[0] + 1
    counts = np.bincount(codes)[1:]
    if len(counts) < 2 or len(counts) > max(counts.sum() / 2, 2):
        return None
    most = min(MOST_LEVELS, max(8, counts.sum() // 10))
    ranks = np.argsort(np.argsort(-counts, kind="stable")) + 1
    return np.append(0, np.minimum(ranks, most))[codes]


def _squared_deviations(squares: np.ndarray, sums: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The sum of squared deviations, or NaN where rounding is all that is left of it."""
    deviations = squares - sums**2 / rows
    return np.where(deviations > squares * 1e-11, deviations, np.nan)


def _pearson(left: Coded, right: Coded) -> tuple[np.ndarray, np.ndarray]:
    (x, has_x), (y, has_y) = left.matrices, right.matrices
    rows, sums_x = _sums_where(has_x, has_y), _sums_where(x, has_y)
    scale_x = np.sqrt(_squared_deviations(_sums_where(x * x, has_y), sums_x, rows))
    if left is right:
        sums_y, scale_y = sums_x.T, scale_x.T
    else:
        sums_y = _sums_where(y, has_x).T
        scale_y = np.sqrt(_squared_deviations(_sums_where(y * y, has_x).T, sums_y, rows))
    return (x @ y.T - sums_x * sums_y / rows) / (scale_x * scale_y), rows


def _sums_where(values: np.ndarray, present: np.ndarray) -> np.ndarray:
    """`values @ present.T`, with nothing multiplied for the columns that have no gaps."""
    gapped = ~present.all(1)
    if gapped.sum() > len(present) / 2:
        return values @ present.T
    sums = np.repeat(values.sum(1)[:, None], len(present), 1)
    sums[:, gapped] = values @ present[gapped].T
    return sums


def _ratios(codes: np.ndarray, coded: Coded) -> tuple[np.ndarray, np.ndarray]:
    """The correlation ratio of one column of labels with every number column."""
    (values, present), levels = coded.matrices, int(codes.max()) + 1
    if len(values) > levels:
        members = (codes[:, None] == np.arange(1, levels)).astype(float)
        sums, sizes = values @ members, present @ members
    else:
        sums, sizes = (
            np.array([np.bincount(codes, weights, levels)[1:] for weights in matrix]).reshape(-1, levels - 1)
            for matrix in (values, present)
        )
    rows, total = sizes.sum(1), sums.sum(1)
    squares = np.einsum("ij,ij,j->i", values, values, (codes > 0).astype(float))
    explained = np.nansum(sums**2 / sizes, axis=1) - total**2 / rows
    ratios = np.sqrt(explained.clip(0) / _squared_deviations(squares, total, rows))
    return np.where((sizes > 0).sum(1) * 2 > np.maximum(rows, 4), np.nan, ratios), rows


def _cramer(first: np.ndarray, second: np.ndarray) -> tuple[float, float]:
    side = MOST_LEVELS + 1
    table = np.bincount(first * side + second, minlength=side * side).reshape(side, side)[1:, 1:]
    table = table[table.any(1)][:, table.any(0)]
    if min(table.shape) < 2:
        return math.nan, table.sum()
    phi_squared = (table**2.0 / np.outer(table.sum(1), table.sum(0))).sum() - 1
    return math.sqrt(max(phi_squared, 0) / (min(table.shape) - 1)), table.sum()
