"""The one description of a report that every format prints. It holds only plain values, so the window can keep it."""

from __future__ import annotations

import datetime
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from workbench.core.figures.picture import Look
from workbench.core.figures.render import Draw
from workbench.core.words import count, number, shorten

Cell = str | bool | int | float | datetime.date | None
CHART = Look(740, 360, scale=2)  # Two fit on a page, with their words.
YEARS = range(1800, 2101)


@dataclass(frozen=True)
class Medium:
    """What a format wants of a view."""

    picture: Callable[[Draw], Any] | None
    most_rows: int = 100
    most_columns: int = 24


@dataclass(frozen=True)
class Paragraph:
    text: str
    tone: Literal["plain", "faint", "warning"] = "plain"


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Headline:
    """A few large figures, by label."""

    figures: dict[str, str]


@dataclass(frozen=True)
class Chart:
    picture: Any  # As the medium made it.
    description: str


@dataclass(frozen=True)
class Grid:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    whole: tuple[int, int] | None = None  # The table's size, where this may be only a part of it.
    raw: bool = False  # The analyst's own rows, whose numbers are shown as they were typed.
    scores: bool = False  # Each column shares its decimals, even where that rounds a small number to zero.
    folded: bool = False  # Left out of the pages, and opened with a click in a browser.

    @property
    def cut(self) -> str:
        """Says what is left out."""
        sizes = zip((len(self.rows), len(self.header)), self.whole or (0, 0), ("row", "column"), strict=True)
        parts = [f"{shown:,} of {count(whole, noun)}" for shown, whole, noun in sizes if shown < whole]
        return f"The first {' and '.join(parts)}." if parts else ""

    def columns(self) -> list[list[Cell]]:
        return [[row[place] for row in self.rows] for place in range(len(self.header))]

    def numeric(self) -> list[bool]:
        return [any(map(_is_number, cells)) and str not in map(type, cells) for cells in self.columns()]

    def texts(self) -> list[tuple[str, ...]]:
        return list(zip(*(_texts(cells, self.raw, self.scores) for cells in self.columns()), strict=True))


Block = Paragraph | Bullets | Headline | Chart | Grid


@dataclass(frozen=True)
class Section:
    key: str
    heading: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str
    sections: Sequence[Section]
    left_out: dict[str, str]  # By key: why a section of the outline is not here.


def _is_number(cell: Cell) -> bool:
    return type(cell) in (int, float)


def _texts(cells: list[Any], exact: bool, scores: bool) -> list[str]:
    """Numbers of one size share their decimals, so that a column of scores lines up."""
    numbers = [cell for cell in cells if _is_number(cell) and math.isfinite(cell)]
    sizes = [abs(value) for value in numbers if value] or [1]
    low, high, decimals = min(sizes), max(sizes), None
    if scores and 1e-4 <= high < 1:
        decimals = max(4, 1 - math.floor(math.log10(high)))
    elif 0.01 <= high < 1e15 and (scores or high <= 20 * low or (low >= 1e-4 and high <= 1)):
        needed = max(len(number(size).partition(".")[2]) for size in sizes)
        decimals = min(needed, 4 if high <= 1 else max(0, 3 - math.floor(math.log10(high))))
    exact = exact or (len(set(numbers)) > 2 and all(value in YEARS for value in numbers))

    def text(cell: Any) -> str:
        if isinstance(cell, datetime.datetime):
            return cell.isoformat(" ").removesuffix(" 00:00:00")
        if isinstance(cell, bool):
            return "yes" if cell else "no"
        if not _is_number(cell):
            return "" if cell is None else shorten(cell, 400)
        if math.isinf(cell):
            return "∞" if cell > 0 else "-∞"
        if exact and isinstance(cell, int):
            return str(cell)
        if exact:  # Digits that run on were computed, not typed.
            return typed if len(typed := f"{cell:.15g}") <= 14 else number(cell, 6)
        return number(cell) if decimals is None else f"{cell:z,.{decimals}f}"

    return list(map(text, cells))
