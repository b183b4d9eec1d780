"""Dividing rows by a column, for colours, panels, bars and boxes. Each group can be said as conditions."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

from workbench.core import spread
from workbench.core.analyses.explore.scales import Scale
from workbench.core.figures.style import Colours
from workbench.core.frames import require, sample, type_of
from workbench.core.lazy import np, pd
from workbench.core.profile.columns import commonest
from workbench.core.schema import level_of
from workbench.core.steps.table.filter import Condition

Where = tuple[Condition, ...]
Cell = tuple[int, ...]
MISSING = "(missing)"


@dataclass(frozen=True)
class Groups:
    name: str
    codes: np.ndarray  # Each row's group.
    labels: tuple[str, ...]
    where: tuple[Where, ...]
    ranges: bool = False  # They are ranges of a number or a date.
    ordered: bool = False  # Their order means something.

    def __len__(self) -> int:
        return len(self.labels)

    @cached_property
    def leftovers(self) -> list[int]:
        """The groups that are no one label: the rare ones together, and the gaps."""
        return [at for at, where in enumerate(self.where) if where and where[0].test in ("not_in", "missing")]

    def any_of(self, places: list[int]) -> Where:
        """The rows of some neighbouring groups, as nearly as conditions that must all hold can say them."""
        named = [at for at in places if at not in self.leftovers]
        if len(places) == 1:
            return self.where[places[0]]
        if not named or len(places) == len(self):
            return ()
        if self.where[named[0]][0].test != "in":
            low = [c.but(test="ge") for c in self.where[named[0]] if c.test in ("ge", "eq")]
            return (*low, *(c.but(test="le") if c.test == "eq" else c for c in self.where[named[-1]] if c.test != "ge"))
        if len(named) == len(places):
            return (Condition(column=self.name, test="in", values=tuple(self.labels[at] for at in named)),)
        others = (label for at, label in enumerate(self.labels) if at not in (*places, *self.leftovers))
        present = (
            ()
            if self.labels[-1] != MISSING or len(self) - 1 in places
            else (Condition(column=self.name, test="present"),)
        )
        return (Condition(column=self.name, test="not_in", values=tuple(others)), *present)

    def colours(self, colours: Colours) -> list[Any]:
        gaps = self.where[-1] == (Condition(column=self.name, test="missing"),)
        real = len(self) - gaps
        return [*(colours.shades(real) if self.ranges else map(colours.nth, range(real))), *[colours.faint] * gaps]


def groups_of(frame: pd.DataFrame, name: str, most: int, largest: str = "") -> Groups:
    """At most `most` groups, and one for gaps. With no name, every row is in one group.

    Labels come commonest first, unless they have an order of their own or go by the sum of the column `largest`.
    """
    if not name:
        return Groups("", np.zeros(len(frame), np.int16), ("",), ((),))
    require(frame, [name])
    column, ranges = frame[name], False
    ordered = type_of(column) in ("number", "date") or bool(getattr(column.dtype, "ordered", False))
    if type_of(column) in ("number", "date"):
        codes, named, ranges = _by_value(frame, name, most)
    else:
        codes, named = _by_label(column, most, frame[largest] if largest else None)
    named.append((MISSING, (Condition(column=name, test="missing"),)))
    codes = np.where(codes < 0, len(named) - 1, codes)
    used = np.bincount(codes, minlength=len(named)) > 0
    labels, where = zip(*(group for group, kept in zip(named, used, strict=True) if kept), strict=True)
    return Groups(name, (np.cumsum(used, dtype=np.int16) - 1)[codes], labels, where, ranges, ordered)


def _by_label(column: pd.Series, most: int, weights: pd.Series | None) -> tuple[np.ndarray, list[tuple[str, Where]]]:
    if categories := type_of(column) == "category":
        codes, labels = column.cat.codes.to_numpy().astype(np.intp), column.cat.categories
    else:
        codes, labels = pd.factorize(column)
    counts = np.bincount(codes + 1, minlength=len(labels) + 1)[1:]
    distinct = int((counts > 0).sum())
    if weights is not None:
        sizes = np.abs(np.nan_to_num(weights.to_numpy(float, na_value=0), posinf=0, neginf=0))
        worth = np.bincount(codes + 1, sizes, len(labels) + 1)[1:] + counts * np.finfo(float).tiny
    top = commonest(counts if weights is None else worth, most if distinct <= most else most - 1)
    top = np.sort(top) if categories and column.cat.ordered else top
    texts = tuple(str(labels[place]) for place in top)
    named: list[tuple[str, Where]] = [(t, (Condition(column=column.name, test="in", values=(t,)),)) for t in texts]
    rest = (Condition(column=column.name, test="not_in", values=texts), Condition(column=column.name, test="present"))
    places = np.append(np.full(len(labels), len(top)), -1)
    places[top] = np.arange(len(top))
    return places[codes], [*named, (f"({distinct - len(top):,} others)", rest)]


def _by_value(frame: pd.DataFrame, name: str, most: int) -> tuple[np.ndarray, list[tuple[str, Where]], bool]:
    """A group for each value where they are few, and otherwise ranges of about equal size."""
    scale = Scale.of(frame, name)
    values = scale.read(frame)
    some = np.sort(scale.read(sample(frame[[name]], 20_000)))
    few = len(np.unique(some)) <= most + 1
    distinct = np.sort(pd.unique(values[~np.isnan(values)])) if few else some
    if few and len(distinct) <= most:
        texts = [scale.literal(value) if scale.dates else level_of(float(value)) for value in distinct]
        named: list[tuple[str, Where]] = [(text, (Condition(column=name, test="eq", value=text),)) for text in texts]
        return np.where(np.isnan(values), -1, np.searchsorted(distinct, values)), named, False
    usable = some[np.isfinite(some)]
    usable = usable if len(usable) else distinct[np.isfinite(distinct)]
    shares = np.linspace(0, 1, min(max(most // 2, 4), 10) + 1)[1:-1]
    cuts = sorted({scale.rounded(cut, usable[-1] - usable[0]) for cut in spread.quantiles(usable, shares.tolist())})
    if cuts[0] <= usable[0] < usable[-1]:  # Most rows hold the least value, which then has a group to itself.
        cuts = sorted({*cuts[1:], float(usable[np.searchsorted(usable, usable[0], "right")])})
    named = [(f"under {scale.text(cuts[0])}", scale.between(None, cuts[0]))]
    named += [(f"{scale.text(low)} to {scale.text(high)}", scale.between(low, high)) for low, high in pairwise(cuts)]
    named += [(f"{scale.text(cuts[-1])} and over", scale.between(cuts[-1], None))]
    codes = np.zeros(len(values), np.int16)
    for cut in cuts:
        codes += values >= cut
    return np.where(np.isnan(values), -1, codes), named, True


@dataclass(frozen=True)
class Split:
    """Rows divided by several columns at once. A cell is a group of each: panel, colour, then any others."""

    by: tuple[Groups, ...]

    @property
    def shape(self) -> Cell:
        return tuple(map(len, self.by))

    @cached_property
    def codes(self) -> np.ndarray:
        codes = np.zeros(len(self.by[0].codes), np.int16)
        for groups in self.by:
            codes = codes * np.int16(len(groups)) + groups.codes
        return codes

    def counts(self) -> np.ndarray:
        return np.bincount(self.codes, minlength=int(np.prod(self.shape))).reshape(self.shape)

    def divide(self, kept: np.ndarray, *arrays: np.ndarray) -> Iterator[tuple[Cell, list[np.ndarray]]]:
        """Each cell that holds any of the kept rows, with its part of each array."""
        codes, *parts = (array if kept.all() else array[kept] for array in (self.codes, *arrays))
        sizes = np.bincount(codes, minlength=int(np.prod(self.shape)))
        if len(sizes) > 1:
            order = np.argsort(codes, kind="stable")
            parts = [part[order] for part in parts]
        for cell, size, end in zip(np.ndindex(self.shape), sizes, np.cumsum(sizes), strict=True):
            if size:
                yield cell, [part[end - size : end] for part in parts]

    def where(self, cell: Cell) -> Where:
        """The cell may name only its first few groups."""
        return tuple(condition for groups, at in zip(self.by, cell, strict=False) for condition in groups.where[at])

    def names(self, cell: Cell) -> dict[str, str]:
        return {groups.name: groups.labels[at] for groups, at in zip(self.by, cell, strict=False) if groups.name}

    def tip(self, cell: Cell, *lines: str) -> str:
        return "\n".join([*(f"{name}: {label}" for name, label in self.names(cell).items()), *lines])

    def table(self, cells: list[Cell], figures: dict[str, Any]) -> pd.DataFrame:
        """A row for each cell: its groups, then the figures. A group's column gives way to a figure of its name."""
        by = self.by[: len(cells[0])] if cells else self.by
        named = {g.name: [g.labels[cell[n]] for cell in cells] for n, g in enumerate(by) if g.name}
        return pd.DataFrame({f"{name} (column)" if name in figures else name: v for name, v in named.items()} | figures)
