"""Lays the document out on A4 pages, for the PDF and the preview alike. Lengths are points from the top left."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from workbench.export.report.document import CHART, Block, Bullets, Chart, Document, Grid, Headline, Paragraph, Section
from workbench.export.report.lettering import RAISED, width, wrap

WIDTH, HEIGHT, LEFT, TOP, BOTTOM = 595, 842, 50, 48, 790
ROOM = WIDTH - 2 * LEFT
INK, FAINT, ACCENT, RULE, TINT, WARNING = "#1f2933", "#5f6b78", "#0072b2", "#d9dee4", "#f1f6fa", "#fff5dd"
BODY, SMALL, LEADING, PADDING = 10, 8, 1.5, 5


@dataclass(frozen=True)
class Text:
    x: float
    y: float  # Of the baseline.
    text: str
    size: float
    colour: str = INK
    bold: bool = False


@dataclass(frozen=True)
class Box:
    """A patch of colour, or a chart."""

    x: float
    y: float
    width: float
    height: float
    colour: str = ""
    picture: Any = None


Mark = Text | Box


@dataclass(frozen=True)
class Strip:
    """What no page break may cut."""

    height: float
    marks: Sequence[Mark] = ()
    holds_next: bool = False
    header: Strip | None = None  # Repeated above it at the top of a page.
    key: str = ""  # Of the section that starts here.


@dataclass
class Pages:
    sheets: list[list[Mark]] = field(default_factory=lambda: [[]])
    places: dict[str, tuple[int, float]] = field(default_factory=dict)  # By section: its page, and how far down.
    y: float = TOP

    def put(self, strip: Strip) -> None:
        if strip.key:
            self.places[strip.key] = (len(self.sheets) - 1, self.y)
        if strip.marks or self.y > TOP:
            marks = (part for mark in strip.marks for part in _with_raised_digits(mark))
            self.sheets[-1] += [replace(mark, x=mark.x + LEFT, y=mark.y + self.y) for mark in marks]
            self.y += strip.height


def paginate(document: Document) -> Pages:
    strips = [*_lines(document.title, 22, bold=True), *_lines(document.subtitle, BODY, FAINT)]
    strips += [Strip(12, [Box(0, 8, 48, 2.5, ACCENT)])]
    strips += [strip for section in document.sections for strip in _section(section)]
    pages = Pages()
    for number, strip in enumerate(strips):
        end = number
        while strips[end].holds_next and end + 1 < len(strips):
            end += 1
        held = sum(part.height for part in strips[number : end + 1])
        if pages.y + (held if held < (BOTTOM - TOP) * 0.8 else strip.height) > BOTTOM and any(
            part.marks for part in strips[number : end + 1]
        ):
            pages.sheets.append([])
            pages.y = TOP
            if strip.header:
                pages.put(strip.header)
        pages.put(strip)
    for number, sheet in enumerate(pages.sheets, start=1):
        folio = f"{number} of {len(pages.sheets)}"
        sheet.append(Text(LEFT, HEIGHT - 28, wrap(document.title, ROOM - 60, SMALL)[0], SMALL, FAINT))
        sheet.append(Text(LEFT + ROOM - width(folio, SMALL), HEIGHT - 28, folio, SMALL, FAINT))
    return pages


def _with_raised_digits(mark: Mark) -> Iterator[Mark]:
    if isinstance(mark, Box) or not RAISED.search(mark.text):
        yield mark
        return
    x = mark.x
    for text in filter(None, RAISED.split(mark.text)):
        if RAISED.match(text):
            digit = unicodedata.normalize("NFKC", text)
            yield replace(mark, x=x, y=mark.y - mark.size / 3, text=digit, size=mark.size * 0.68)
        else:
            yield replace(mark, x=x, text=text)
        x += width(text, mark.size, mark.bold)


def _section(section: Section) -> Iterator[Strip]:
    yield Strip(18 if section.heading else 4, holds_next=True, key=section.key)
    if section.heading:
        yield from _holding([*_lines(section.heading, 13, ACCENT, bold=True), Strip(3)])
    blocks = [block for block in section.blocks if not (isinstance(block, Grid) and block.folded)]
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        strips = list(_block(block, section.heading))
        footnoted = isinstance(following, Paragraph) and following.tone == "faint"
        if footnoted or (isinstance(block, Paragraph) and isinstance(following, Chart | Grid | Bullets)):
            last = max((number for number, strip in enumerate(strips) if strip.marks), default=0)
            strips[last:] = _holding(strips[last:])
        yield from strips


def _block(block: Block, heading: str) -> Iterator[Strip]:
    if isinstance(block, Paragraph) and block.tone == "warning":
        lines = [Strip(4), *_lines(block.text, 9, indent=8), Strip(4)]
        # Each band overlaps the next, or a viewer shows hairlines between them.
        yield from _whole([replace(s, marks=[Box(0, 0, ROOM, s.height + 0.6, WARNING), *s.marks]) for s in lines])
    elif isinstance(block, Paragraph):
        yield from _whole(_lines(block.text, SMALL + 0.5, FAINT) if block.tone == "faint" else _lines(block.text, BODY))
    elif isinstance(block, Bullets):
        for item in block.items:
            first, *rest = _lines(item, BODY, indent=14)
            yield from _whole([replace(first, marks=[Box(3, 6, 3, 3, ACCENT), *first.marks]), *rest])
            yield Strip(3)
    elif isinstance(block, Headline):
        yield _headline(block)
    elif isinstance(block, Chart):
        height = ROOM * CHART.height / CHART.width
        yield Strip(height, [Box(0, 0, ROOM, height, picture=block.picture)])
    else:
        yield from _grid(block, heading)
    yield Strip(6)


def _lines(text: str, size: float, colour: str = INK, bold: bool = False, indent: float = 0) -> list[Strip]:
    lines = wrap(text, ROOM - 2 * indent, size, bold)
    return [Strip(size * LEADING, [Text(indent, size * 1.1, line, size, colour, bold)]) for line in lines]


def _holding(strips: Sequence[Strip]) -> list[Strip]:
    return [replace(strip, holds_next=True) for strip in strips]


def _whole(strips: list[Strip]) -> list[Strip]:
    """A short paragraph stays on one page, and a long one leaves no line alone."""
    ends = range(len(strips) - 1) if len(strips) <= 5 else (0, len(strips) - 2)
    return [replace(strip, holds_next=number in ends) for number, strip in enumerate(strips)]


def _headline(block: Headline) -> Strip:
    marks, each = list[Mark](), (ROOM + 8) / len(block.figures)
    for number, (label, figure) in enumerate(block.figures.items()):
        x, size = number * each, min(18, (each - 28) / width(figure, 1, bold=True))
        marks += [Box(x, 2, each - 8, 52, TINT), Text(x + 10, 28, figure, size, bold=True)]
        marks += [Text(x + 10, 43, label, min(SMALL, (each - 24) / width(label, 1)), FAINT)]
    return Strip(58, marks)


def _grid(grid: Grid, heading: str) -> Iterator[Strip]:
    texts, numeric = grid.texts(), grid.numeric()
    if grid.title != heading:
        yield from _holding([Strip(2), *_lines(grid.title, 9, bold=True), Strip(2)])
    for band in _bands(grid.header, texts):
        header = replace(_row(grid.header, band, numeric, head=True), holds_next=True)
        yield header
        yield from _whole([replace(_row(cells, band, numeric), header=header) for cells in texts])
        yield Strip(4)
    if grid.cut:
        yield from _lines(f"{grid.cut} The report's workbook has them all.", SMALL, FAINT)


def _bands(header: Sequence[str], rows: Sequence[Sequence[str]]) -> Iterator[dict[int, float]]:
    """Each column's width. A table too wide for the page is cut into bands, which all start with its first column."""
    least, wanted = [], []
    for place, name in enumerate(header):
        longest = max((width(row[place], SMALL) for row in rows), default=0)
        word = max((width(word, SMALL, bold=True) for word in name.split()), default=0)
        least.append(min(max(longest, word), 100) + 2 * PADDING)
        wanted.append(max(longest, word, min(width(name, SMALL, bold=True), 100)) + 2 * PADDING)
    bands = [[0]]
    for place in range(1, len(header)):
        if sum(least[other] for other in bands[-1]) + least[place] > ROOM:
            bands.append([0])
        bands[-1].append(place)
    for band in bands:
        widths = {place: least[place] for place in band}
        for place in sorted(band, key=lambda place: wanted[place] - least[place]):  # The most modest are served first.
            waiting = sum(widths[other] < wanted[other] for other in band) or 1
            widths[place] = min(wanted[place], widths[place] + (ROOM - sum(widths.values())) / waiting)
        spare = (ROOM - sum(widths.values())) / len(band)
        yield {place: room + min(spare, 60) for place, room in widths.items()}


def _row(cells: Sequence[str], band: dict[int, float], numeric: list[bool], head: bool = False) -> Strip:
    marks, x, depth = list[Mark](), 0.0, 1
    for place, room in band.items():
        lines = wrap(cells[place], room - 2 * PADDING, SMALL, head)
        depth = max(depth, len(lines))
        for number, line in enumerate(filter(None, lines)):
            start = x + room - PADDING - width(line, SMALL, head) if numeric[place] else x + PADDING
            marks.append(Text(start, 11 + number * 11, line, SMALL, INK, head))
        x += room
    height = depth * 11 + 5
    return Strip(height, [Box(0, 0, x, height, TINT) if head else Box(0, height - 0.5, x, 0.5, RULE), *marks])
