"""What the file cannot settle, each with the button that reads it the other way."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.intake.columns import Typed
from workbench.core.intake.opening import Opened
from workbench.core.intake.source import (
    ENCODINGS,
    ORDERS,
    Decisions,
    ImportOptions,
    OpenFile,
    encoding_name,
)
from workbench.core.intake.text import OFFERED
from workbench.core.notes import Action, Note
from workbench.core.schema import literal_of
from workbench.core.words import count, listing, quoted, shorten


class Doubts:
    def __init__(self, options: ImportOptions) -> None:
        self.options = options
        self.notes: list[Note] = []

    def add(self, topic: str, message: str, others: Mapping[str, dict[str, Any]], columns: Sequence[str] = ()) -> None:
        actions = tuple(Action(text=text, change=self.options.but(**changes)) for text, changes in others.items())
        self.notes.append(Note(topic=topic, message=message, columns=tuple(columns), actions=actions))

    def of_file(self, opened: Opened, decided: Decisions) -> None:
        if sampling := decided.sampling:
            message = f"This is a uniform sample of {sampling.rows:,} of the file's {sampling.of:,} rows."
            self.add("sample", f"{message} Counts and totals are those of the sample.", {})
        if opened.text.words and not self.options.encoding:
            name = encoding_name(decided.encoding)
            message = f"The encoding is a guess: {name}, which gives {quoted(opened.text.words)}."
            others = {ENCODINGS[other]: {"encoding": other} for other in OFFERED if other != decided.encoding}
            self.add("encoding", f"{message} If those look wrong, choose another.", others)
        if opened.header.doubtful:
            first = shorten(", ".join(cell.strip() for cell in opened.head[opened.header.start]), 50)
            if opened.header.rows > 1:
                message = f"Row {opened.header.start + 2} was joined to the names of the columns, but could be data."
                self.add("header", message, {"Read it as data": {"header_rows": 1}})
            elif opened.header.rows:
                message = f"The first row, “{first}”, was read as the names of the columns, but could be data."
                self.add("header", message, {"Read it as data": {"header_row": 0}})
            else:
                message = f"The first row, “{first}”, looks like the rest, so it was read as data and not as names."
                self.add("header", message, {"Use it as names": {"header_row": opened.header.start + 1}})
        if opened.header.over_data:
            above = shorten(", ".join(next(filter(any, reversed(opened.head[: opened.header.start])))), 50)
            message = f"Skipped {count(opened.header.start, 'row')} above the table, though “{above}” could be data."
            self.add("titles", message, {"Start at row 1": {"header_row": 1, "long_rows": "keep"}})
        if skipped := sum(map(len, opened.long_rows)):
            rows = listing((f"{number:,}" for long in opened.long_rows for number in long.numbers[:6]), 6)
            message = f"Skipped {count(skipped, 'row')} with too many cells: {rows}."
            self.add("long_rows", message, {"Add columns for them": {"long_rows": "keep"}})
        if len(decided.sheets) > 1 and not self.options.sheet:
            rest = [sheet for sheet in decided.sheets if sheet != decided.sheet]
            opens = {
                sheet: OpenFile(path=str(opened.path.resolve()), options=ImportOptions(sheet=sheet)) for sheet in rest
            }
            actions = tuple(Action(text=f"Open “{shorten(sheet)}”", change=opens[sheet]) for sheet in rest[:4])
            message = f"“{decided.sheet}” was read. The file also holds {quoted(rest)}."
            self.notes.append(Note(topic="sheets", message=message, actions=actions))

    def of_total(self, row: list[str], foot_rows: int) -> None:
        message = f"The last row, “{shorten(', '.join(row), 50)}”, may be a total of the others. It was kept."
        self.add("totals", message, {"Skip it": {"footer_rows": foot_rows + 1}})

    def of_readings(self, doubted: Mapping[str, tuple[Typed, str]]) -> None:
        """`doubted` holds, by name, the columns that can be read in another way, each with one of its cells."""
        groups = defaultdict(list)
        for name, (typed, _) in doubted.items():
            groups[typed.reading.order or typed.reading.decimal, frozenset(typed.fits)].append(name)
        for (chosen, fits), names in groups.items():
            cell = doubted[names[0]][1].strip()
            start = (
                f"In {quoted(names)}, “{cell}” can be read in more than one way, and nothing else in the file tells."
            )
            if chosen in ORDERS:
                others = {ORDERS[order]: {"date_order": order} for order in ORDERS if order in fits - {chosen}}
                self.add("date_order", f"{start} It was read {ORDERS[chosen].lower()} (--date-order).", others, names)
            else:
                other = ".,".replace(chosen, "")
                now, then = _as_read(cell, chosen), _as_read(cell, other)
                self.add(
                    "decimal",
                    f"{start} It was read as {now} (--decimal).",
                    {f"Read it as {then}": {"decimal": other}},
                    names,
                )

    def of_columns(self, columns: Mapping[str, Typed], delimiter: str) -> None:
        commas = [name for name, typed in columns.items() if typed.fits == (",",) and name not in self.options.types]
        if commas and delimiter == "," and not self.options.decimal and any(t.fits == (".",) for t in columns.values()):
            message = f"{quoted(commas)} was read with a decimal comma, though other columns have a decimal point."
            as_words = {"types": {**self.options.types, **dict.fromkeys(commas, "category")}}
            self.add("lists", f"{message} Its cells may be lists, such as 1,3.", {"Read as text": as_words}, commas)
        sentinels = defaultdict(list)
        for name, typed in columns.items():
            if typed.nearly:
                self._of_strays(name, typed)
            elif typed.reading.type == "number" and name not in self.options.sentinels:
                for value in _sentinels(typed.values):
                    sentinels[value].append(name)
        for value, names in sentinels.items():
            cells = sum(pc.sum(pc.equal(columns[name].values, value)).as_py() for name in names)
            written = literal_of(value)
            message = f"{written} stands apart from the other numbers of {quoted(names)}, in {count(cells, 'cell')}."
            blanked = {"sentinels": {**self.options.sentinels, **dict.fromkeys(names, value)}}
            self.add("sentinel", f"{message} It may mean a missing value.", {f"Blank {written}": blanked}, names)

    def _of_strays(self, name: str, typed: Typed) -> None:
        kind, retyped = f"{typed.nearly}s", {"types": {**self.options.types, name: typed.nearly}}
        if typed.strays:
            strays = quoted(map(shorten, typed.strays[:3]))
            message = f"“{name}” was kept as text: it holds {kind}, but also {strays}, which cannot be read like them."
            self.add("stray_cells", message, {f"Read as {kind}, and blank the rest": retyped}, [name])
        else:
            message = f"“{name}” was read as numbers, but they may be a spreadsheet's serial numbers for dates."
            self.add("serial_dates", message, {"Read as dates": retyped}, [name])


def _as_read(cell: str, decimal: str) -> str:
    return literal_of(float(re.sub(f"[^0-9{decimal}]", "", cell).replace(decimal, ".")))


def _sentinels(numbers: pa.ChunkedArray) -> Iterator[float]:
    """A round extreme, such as -999, that lies far from the other numbers or is the only one below zero."""
    for end in set(pc.min_max(numbers).as_py().values()) - {None}:
        nines = re.fullmatch(r"-9{2,}(\.9+)?|9{3,}(\.9+)?", f"{end:.15g}")
        if nines or re.fullmatch(r"-[1-9]0{2,}|-7{3,}|-8{3,}|-32768", f"{end:.15g}"):
            rest = numbers.filter(pc.not_equal(numbers, end))
            low, high = pc.min_max(rest).as_py().values()
            times = len(numbers) - numbers.null_count - len(rest)
            if len(rest) > 2 and (nines or times > 2):
                gap = low - end if end < 0 else end - high
                if gap > high - low or end < 0 <= low:
                    yield end
