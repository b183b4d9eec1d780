"""Where the table starts among a file's first rows, and what its columns are called."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, replace
from itertools import islice, pairwise
from statistics import median_low

from workbench.core.intake.dialect import DECLARATION
from workbench.core.intake.looks import Look, extent, filled, look
from workbench.core.intake.values import CELL_PADDING, FORMULA_START
from workbench.core.words import unused

Row = list[str]
JUDGED_COLUMNS = 80
JUDGED_ROWS = 60  # Of the full rows.
_COMMENT = re.compile(r"\s*(#|//|```)")
_RULE = re.compile(r"[-=:+ ]*[-=]{3}[-=:+ ]*")


@dataclass(frozen=True)
class Header:
    start: int  # How many rows stand above it.
    rows: int  # Zero where the data has no names.
    doubtful: bool = False
    over_data: bool = False  # A row above it looks like data.


class _Judge:
    """Tells names from data by the columns that hold numbers or dates further down."""

    def __init__(self, rows: list[Row]) -> None:
        self.rows = rows = [list(map(str.strip, row[:JUDGED_COLUMNS])) for row in rows]
        used = [row for row in rows if any(row)]
        used = [row for row in used if not _COMMENT.match(row[0])] or used
        self.margin = min(next(place for place, cell in enumerate(row) if cell) for row in used)
        late = [width for width in map(extent, used[len(used) // 2 :]) if width > self.margin + 1]
        self.width = median_low(late) if late else max(map(extent, used))
        self.body = list(islice(filter(self.wide, used), JUDGED_ROWS)) or used[:JUDGED_ROWS]
        self.typed: dict[int, Look] = {}
        for place in range(self.width):
            looks = [found for cell in self.column(place) if (found := look(cell)) != "blank"]
            starts = (at for at in range(len(looks)) if "word" not in looks[at : at + 2])
            looks = looks[next(starts, len(looks)) :] or looks[1:]
            if looks and looks.count("word") <= 0.3 * len(looks):
                self.typed[place] = Counter(found for found in looks[::-1] if found != "word").most_common(1)[0][0]

    def column(self, place: int, without: Row | None = None) -> list[str]:
        return [row[place] for row in self.body if place < len(row) and row[place] and row is not without]

    def wide(self, row: Row) -> bool:
        span = self.width - self.margin
        return extent(row) - self.margin > 0.7 * span and filled(row) >= min(2, span)

    def names(self, row: Row) -> bool:
        """Whether the row has labels where the others have numbers or dates."""
        cells = {place: row[place] for place in self.typed if place < len(row) and look(row[place]) != "blank"}
        alike = {place: cell for place, cell in cells.items() if look(cell) == self.typed[place]}
        if not cells:
            return False
        return len(alike) <= len(cells) / 2 or self.years(row, alike) or self._counts_up(row, list(alike.values()))

    def has_values(self, row: Row) -> bool:
        return any(look(cell) == self.typed.get(place) for place, cell in enumerate(row))

    def years(self, row: Row, cells: dict[int, str]) -> bool:
        years = {place: cell for place, cell in cells.items() if _is_year(cell)}
        if not years or len(years) < len(cells):
            return False
        below = [cell for place in years for cell in self.column(place, row)]
        near = sum(1 for cell in below if re.fullmatch(r"[12]\d{3}", cell))
        ordered = list(years.values()) in (sorted(years.values()), sorted(years.values(), reverse=True))
        return ordered and near < len(below) * (0.2 if len(years) == 1 else 0.9)

    def _counts_up(self, row: Row, cells: list[str]) -> bool:
        """Names such as 0, 1, 2 or 400, 410, 420."""

        def steady(cells: list[str]) -> bool:
            whole = all(cell.isdecimal() for cell in cells)
            steps = {int(b) - int(a) for a, b in pairwise(cells)} if whole else set()
            return len(steps) == 1 and min(steps) > 0

        labelled = cells[:2] == ["1", "2"] and look(row[0]) == "word"
        enough = len(cells) >= 5 or (len(cells) >= 3 and (labelled or cells[:2] == ["0", "1"]))
        others = [other for other in self.body if other is not row][:3]
        typed = [[other[place] for place in self.typed if place < len(other)] for other in others]
        return enough and steady(cells) and not any(map(steady, typed))

    def recurs(self, row: Row) -> bool:
        """Whether the row's words are also found below it, as data is and names are not."""
        words = [(place, cell) for place, cell in enumerate(row) if cell and place not in self.typed]
        others = [other for other in self.body if other != row or not self.typed]
        found = sum(any(other is not row and other[at : at + 1] == [cell] for other in others) for at, cell in words)
        return found > 0 and found >= len(words) / 2

    def is_coded(self, row: Row) -> bool:
        """Whether a cell has the very shape of every cell below it, as AC has over AD and AE."""

        def shape(cell: str) -> str:
            return re.sub(r"\d", "9", re.sub("[A-Z]", "A", cell))

        shapes = ({shape(cell) for cell in self.column(place)} for place in range(extent(row)) if row[place] != "ID")
        return len(self.body) >= 8 and any(len(found) == 1 and re.search("AA|9", min(found)) for found in shapes)


def _is_year(cell: str) -> bool:
    return bool(re.fullmatch(r"(19|20)\d\d", cell))


def _complete(row: Row, judge: _Judge) -> bool:
    names = row[judge.margin : judge.width]
    return len(names) == judge.width - judge.margin and all(names[1:]) and len(set(names)) == len(names)


def find_header(rows: list[Row], start: int | None = None) -> Header:
    """`start` is where the analyst says that the names are."""
    judge = _Judge(rows)
    if start is not None:
        return Header(start, _depth(judge, start))
    header = _header(judge)
    above = next(filter(any, reversed(judge.rows[: header.start])), [])
    if above and not any(judge.rows[header.start - 1]) and not (judge.wide(above) and look(above[0]) != "word"):
        return header
    labelled = not above or _COMMENT.match(above[0]) or any(cell.endswith(":") for cell in above)
    return replace(header, over_data=not labelled and filled(above) > 1 and judge.has_values(above))


def _header(judge: _Judge) -> Header:
    rows, top = judge.rows, _top(judge)
    row = rows[top]
    if judge.typed and not judge.names(row):
        above = next((at for at in range(top - 1, -1, -1) if any(rows[at])), None)
        if above is not None and _sparse_names(rows[above], row, judge):
            return Header(above, 1)
        named = all(look(cell) == "word" for cell in row if cell) and not judge.recurs(row) and _complete(row, judge)
        if not (named and not any(place < len(row) and row[place] for place in judge.typed)):
            return Header(top, 0)
    if not judge.typed and (judge.recurs(row) or judge.is_coded(row)):
        return Header(top, 0, doubtful=not judge.recurs(row) or len(judge.body) < 20)
    depth = _depth(judge, top)
    if depth > 2 and _complete(rows[top + depth - 1], judge):  # The rows above only describe the columns.
        return Header(top + depth - 1, 1)
    if top and depth == 1 and _groups(rows[top - 1], row, judge):
        return Header(top - 1, 2)
    if depth > 1:
        return Header(top, depth, doubtful=_complete(row, judge) and not _unlabelled(rows[top + 1], row, judge))
    numbers = [cell for cell in row if look(cell) == "number"]
    few = len(numbers) == 1 or (1 < len(numbers) < 5 and numbers[0] == "1")
    return Header(top, 1, doubtful=few and len(numbers) == len(judge.typed))


def _top(judge: _Judge) -> int:
    """The first row that is part of the table."""
    rows = judge.rows
    used = [at for at, row in enumerate(rows) if any(row)]
    commented = sum(1 for at in used[-20:] if _COMMENT.match(rows[at][0])) < len(used[-20:]) - 1

    def preamble(at: int, below: Row) -> bool:
        row = rows[at]
        if at == 0 and DECLARATION.fullmatch(",".join(row)):
            return True
        if commented and _COMMENT.match(row[0]) and row[0] != "#":
            return not judge.wide(row) or bool(_COMMENT.match(below[0])) or judge.names(below)
        if row[judge.margin :][:1] and row[judge.margin].endswith(":") and filled(row) <= 2 and judge.names(below):
            return True
        if judge.wide(row):
            return False
        # A short row of data at the top of a file with no header is not a title.
        values = all(look(cell) == judge.typed.get(place, "word") for place, cell in enumerate(row) if cell)
        return not (values and filled(row) > 1 and not any(map(judge.names, judge.body[:3])) and judge.typed)

    top = next((at for at, below in pairwise(used) if not preamble(at, rows[below])), used[-1])
    if top == used[-1] and not judge.typed:  # A header would leave no rows, so this is a long row.
        return next((at for at in used if filled(rows[at]) > 1), top)
    # Details of the export can be as wide as a narrow table. A blank row and then names set them apart.
    for place, at in enumerate(used[:15]):
        if at > top and not any(rows[at - 1]) and judge.names(rows[at]) and _complete(rows[at], judge):
            above = [rows[other] for other in used[:place] if other >= top]
            if rows[at] != rows[top] and sum(1 for row in above if judge.wide(row) and not judge.names(row)) < 3:
                return at if filled(rows[top]) <= max(2, filled(rows[at]) - 1) else top
    return top


def _sparse_names(row: Row, below: Row, judge: _Judge) -> bool:
    """A header that leaves columns unnamed, as the one over a saved index does."""
    if _COMMENT.match(row[0]) or DECLARATION.fullmatch(",".join(row)) or row[0].endswith(":"):
        return False
    if filled(row) == 1:
        return not row[0] and extent(row) == extent(below) <= judge.margin + 2
    return judge.names(row) or all(look(cell) == "word" for cell in row if cell)


def _depth(judge: _Judge, top: int) -> int:
    """A further row of names must not be mistaken for a row of data with a word among its numbers."""
    rows, depth = judge.rows, 1
    while depth < 5 and top + depth + 1 < len(rows):
        above, row = rows[top + depth - 1], rows[top + depth]
        if any(row) and all(_RULE.fullmatch(cell) for cell in row if cell) and extent(row) == extent(above):
            return depth + 1
        if set(row) - {""} == {"-"} and judge.width > 1:  # A row of units, where no column has one.
            return depth + 1
        if not judge.names(row):
            break
        typed = [row[place] for place in judge.typed if place < len(row) and look(row[place]) != "blank"]
        unlabelled = _unlabelled(row, above, judge)
        bracketed = all(cell[0] in "([" for cell in typed)
        labels = not any(look(cell) == "number" for cell in typed)
        units = labels and not any(re.search(r"(?<![a-zA-Z^])\d", cell) for cell in typed)
        if _complete(above, judge):
            evident = len(typed) > 1 or bracketed or filled(row) < filled(above)
            if not (units and evident and (unlabelled or (len(typed) > 2 and not judge.recurs(row)))):
                break
        elif judge.recurs(row) and not unlabelled:
            break
        depth += 1
    return depth


def _unlabelled(row: Row, above: Row, judge: _Judge) -> bool:
    """Whether the columns of words hold nothing that could be a value, as in a row of units."""
    words = [(cell, over) for at, (cell, over) in enumerate(zip(row, above, strict=False)) if at not in judge.typed]
    return all(cell in ("", "-", over) or cell[0] in "([" or _RULE.fullmatch(cell) for cell, over in words)


def _groups(above: Row, row: Row, judge: _Judge) -> bool:
    """Whether the row above holds names of groups, each over several columns."""
    places = [place for place, cell in enumerate(above) if cell]
    if not places or _COMMENT.match(above[0]) or places[-1] >= extent(row) or any(c.endswith(":") for c in above):
        return False
    if len(places) == 1:
        return places[0] > judge.margin and not _complete(row, judge)
    return places != list(range(judge.margin, judge.margin + len(places)))


def names_in(header: list[Row], width: int) -> list[str]:
    """One name for each column, or "" where it has none. A group's name reaches over the gaps to its right."""
    header = [[_name(cell) for cell in row[:width]] + [""] * (width - len(row)) for row in header]
    header = header[:1] + [row for row in header[1:] if not all(_RULE.fullmatch(cell) for cell in row if cell)]
    for upper, lower in reversed(list(pairwise(header))):
        for place in range(1, width):
            if not upper[place] and lower[place] and lower[place - 1]:
                upper[place] = upper[place - 1]
    parts = (
        [row[place] for row in header if row[place] and (row is header[0] or row[place] != "-")]
        for place in range(width)
    )
    return [" ".join(dict.fromkeys(found)) for found in parts]


def _name(cell: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", cell).replace("\0", "").strip(CELL_PADDING).split())
    return name[1:] if re.match(f"'{FORMULA_START}", name) else name


def unique(names: list[str], stem: str = "column") -> list[str]:
    taken = set(names)
    result: dict[str, None] = {}
    for place, name in enumerate(names, start=1):
        if not name or name in result:
            name = name or f"{stem} {place}"
            name = unused(name, taken) if name in taken else name
            taken.add(name)
        result[name] = None
    return list(result)
