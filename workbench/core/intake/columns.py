"""The type of a column, decided by all of its cells."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.calls import Call, build, call
from workbench.core.frames import ColumnType
from workbench.core.intake import values
from workbench.core.intake.dates import date_parts, date_values, dates_from, iso_date_values, serial_date_values
from workbench.core.intake.looks import MISSING, UNIT
from workbench.core.intake.source import Reading, Wanted

PROBE = 200
CODE = r"^[-+]?0[\dxX][\da-fA-F]*$|^[-+]?\d{16,}$|^\+\d{8}|^0\d+[ .]\d+[ .]"
EITHER_MARK = r"^[-+]?(?:\d+|[1-9]\d{0,2}[.,]\d{3})$"
DATED_NAME = re.compile(
    r"date|datum|fecha|ymd|birth|(?:\b|_)(?:dt|day|dob|created|updated|joined)\b|_(?:at|on)$|날짜|일자|일시|일$|日",
    re.IGNORECASE,
)
MACHINE_MISSING = r"^(?:NaN|nan|NULL|#N/A|\\N)$"  # No one's answer, even in a column that holds nothing else.
NOT_A_LABEL = (
    r"\d{8}|\d{3}[-./ ]\d+[-./ ]\d|\d[-./ ]\d+[-./ ]\d{3}"  # A long code, a phone number or a date.
    r"|^\S?[\d,]+[.,]\d+\S?$"  # An amount, in a column that a stray word kept from being numbers.
    r"|\w@\w\S*\.|://|^www\.|[\pL\d]{25}"  # An address, a hash, or a sentence in a script with no spaces.
)
WORD, SENTENCE_WORDS = r"\pL\pL[^ ]*|\p{Hangul}[^ ]*", 4.5
STORED_TYPES: dict[pa.DataType, ColumnType] = {pa.bool_(): "boolean", pa.timestamp("us"): "date"}
FEW_LEVELS = 20
STRAY_SHARE = 0.1


@dataclass(frozen=True)
class Typed:
    """`fits` are the decimal marks or date orders that read every cell, the one in `reading` first."""

    reading: Reading
    values: pa.ChunkedArray
    fits: tuple[str, ...] = ()
    rewritten: pa.ChunkedArray | None = None  # Which cells are not written as their values are.
    nearly: Wanted | None = None  # The type that it would have but for its `strays`.
    strays: list[str] = field(default_factory=list)


def conversion(reading: Reading) -> Call:
    """The function that makes a column's values, to be called with its cells."""
    if reading.type == "number":
        given = {"decimal": reading.decimal.strip("."), "unit": reading.unit}
        sentinel = {} if reading.sentinel is None else {"sentinel": reading.sentinel}
        return call(values.number_values, **{name: value for name, value in given.items() if value}, **sentinel)
    if reading.type == "date" and reading.order in ("iso", "serial"):
        return call(iso_date_values if reading.order == "iso" else serial_date_values)
    if reading.type == "date":
        return call(date_values, **{name: value for name in ("order", "zone") if (value := getattr(reading, name))})
    if reading.type == "boolean":
        return call(values.boolean_values)
    if reading.verbatim:
        return call(values.sorted_levels if reading.type == "category" else values.written_values)
    function = values.category_values if reading.type == "category" else values.text_values
    return call(function) if reading.shielded else call(function, shielded=False)


def present(cells: pa.Array) -> pa.Array:
    """Without the words for a missing value, which may have a currency sign, as accountants write them."""
    bare = pc.utf8_trim(pc.utf8_lower(cells), values.CELL_PADDING + "$£€¥₩")
    return pc.if_else(pc.is_in(bare, pa.array(MISSING, cells.type)), None, cells)


def convert(cells: pa.ChunkedArray, reading: Reading) -> Typed:
    distinct, places = values.each_distinct(cells)
    return _for_all_rows(reading, distinct, build(conversion(reading), distinct), places)


def type_column(cells: pa.ChunkedArray, name: str, wanted: Wanted | None = None) -> Typed:
    """A `wanted` type is read as well as it can be, and cells that do not fit it become missing."""
    if cells.type != pa.string():
        return Typed(Reading(type=STORED_TYPES.get(cells.type, "number"), verbatim=True), cells)
    if wanted in ("text", "category", "boolean", "verbatim"):
        return convert(cells, Reading(type="text", verbatim=True) if wanted == "verbatim" else Reading(type=wanted))
    if cells.null_count == len(cells) and wanted != "date":
        return Typed(Reading(type="number"), cells.cast(pa.float64()))
    if typed := _plain(cells, wanted):
        return _dated_by_name(cells, typed, name) if typed.reading.type == "number" and not wanted else typed
    distinct, places = values.each_distinct(cells)
    given = present(distinct)
    nearly: Typed | None = None
    for kind, attempt in (("number", _numbers), ("date", _dates)):
        if wanted in (kind, None) and (found := attempt(given, forced=bool(wanted))):
            reading, read, fits = found
            unread = pc.and_(given.is_valid(), read.is_null())
            strays = distinct.filter(unread)[:20].to_pylist()
            if wanted or not strays:
                return replace(_for_all_rows(reading, distinct, read, places), fits=fits, strays=strays)
            rows, good = _count(unread.take(places)), _count(read.is_valid().take(places))
            if (good > 2 and rows <= max(1, STRAY_SHARE * (rows + good))) or (fits == ("mixed",)):
                nearly = Typed(reading, cells, nearly=reading.type, strays=strays)
    typed = _words(distinct, given, places)
    return replace(typed, nearly=nearly.nearly, strays=nearly.strays) if nearly else typed


def stored_text(cells: pa.ChunkedArray) -> Typed:
    """Text from a file that has types of its own: it stays as it is."""
    distinct, places = values.each_distinct(cells)
    if _are_labels(distinct):
        return Typed(Reading(type="category", verbatim=True), values.sorted_levels(distinct).take(places))
    return Typed(Reading(type="text", verbatim=True), cells)


def _count(mask: pa.Array) -> int:
    return pc.sum(mask).as_py() or 0


def _any(cells: pa.Array, pattern: str) -> bool:
    return bool(len(cells) and pc.any(pc.match_substring_regex(cells, pattern)).as_py())


def _all(cells: pa.Array, pattern: str) -> bool:
    return all(pc.all(pc.match_substring_regex(some, pattern), min_count=0).as_py() for some in (cells[:PROBE], cells))


def _for_all_rows(reading: Reading, distinct: pa.Array, read: pa.Array, places: pa.ChunkedArray) -> Typed:
    """From the different cells and their values to the whole column."""
    if reading.type in ("text", "category"):
        changed = pc.not_equal(distinct, read.cast(distinct.type))
    else:
        plain = r"^ *(?:-?\d*\.?\d*(?:[eE][-+]?\d+)?|(?i:true|false))$"
        if reading.type == "date" or reading.decimal == ",":
            plain = r"^\d{4}-\d\d-\d\d(?:[T ][\d:.]+)?$" if reading.type == "date" else r"^-?\d+$"
        changed = pc.invert(pc.match_substring_regex(distinct, plain))
    return Typed(reading, read.take(places), rewritten=changed.take(places) if pc.any(changed).as_py() else None)


def _plain(cells: pa.ChunkedArray, wanted: Wanted | None) -> Typed | None:
    """Most columns are numbers or ISO dates that Arrow reads as they stand, many times faster than a pattern can."""
    probe = [cell for cell in cells[:PROBE].to_pylist() if cell]
    words = {cell for cell in probe if cell[-1] not in "123456789" and cell.strip().lower() in MISSING}
    first = next((cell for cell in probe if cell not in words), "0")
    if words or first != first.strip():
        cells = values.blanking(pc.utf8_trim(cells, " "), list({word.strip() for word in words}))
    if cells.null_count == len(cells):
        return None
    with suppress(pa.ArrowInvalid):
        if re.match(r"\d{4}-\d\d-\d\d", first) and wanted != "number":
            read = _cast(cells, pa.timestamp("us"))
            return Typed(Reading(type="date", order="" if words else "iso"), read)
        if wanted != "date" and not re.match(r"\+\d{8}", first):
            return _plain_numbers(cells, [cell.strip(" ") for cell in probe if cell not in words])
    return None


def _cast(cells: pa.ChunkedArray, to: pa.DataType) -> pa.ChunkedArray:
    cells[:PROBE].cast(to)  # Failing is slow, so it should happen early.
    return cells.cast(to)


def _plain_numbers(cells: pa.ChunkedArray, probe: list[str]) -> Typed | None:
    seen = "".join(probe)
    comma = "," in seen
    text = pc.replace_substring(cells, ",", ".") if comma else cells
    try:
        numbers = _cast(text, pa.float64() if comma or "." in seen else pa.int64())
    except pa.ArrowInvalid:
        if comma or "." in seen:
            raise
        numbers = _cast(text, pa.float64())
    low, high = (end or 0 for end in pc.min_max(numbers).as_py().values())
    if not max(-low, high) < 1e15 or _has_leading_zeros(text):
        return None
    if numbers.type == pa.int64():
        return Typed(Reading(type="number"), numbers)
    if pc.any(pc.is_nan(numbers)).as_py() or (comma and pc.any(pc.match_substring(cells, ".")).as_py()):
        return None
    if all(re.match(EITHER_MARK, cell) for cell in probe):  # Or whole, with plus signs.
        return None
    mark = "," if comma else "."
    rewritten = pc.match_substring(cells, ",") if comma else None
    return Typed(Reading(type="number", decimal=mark), numbers, (mark,), rewritten)


def _has_leading_zeros(cells: pa.ChunkedArray) -> bool:
    """Looks at the first two bytes of each cell, which is all that it takes."""
    for chunk in cells.chunks if cells.num_chunks * 5000 < len(cells) else [cells.combine_chunks()]:
        _, offsets, data = chunk.buffers()
        ends = np.frombuffer(offsets, np.int32, len(chunk) + 1, chunk.offset * 4)
        letters = np.frombuffer(data or b" ", np.uint8)
        zeros = np.flatnonzero(letters.take(ends[:-1], mode="clip") == ord("0"))
        starts = ends[zeros]
        if (letters[starts[ends[zeros + 1] - starts > 1] + 1] != ord(".")).any():
            return True
    return False


def _numbers(cells: pa.Array, forced: bool) -> tuple[Reading, pa.Array, tuple[str, ...]] | None:
    given = cells.drop_null()
    probe = given[:PROBE].to_pylist()
    if not forced and sum(1 for cell in probe if re.search(r"\d", cell)) <= len(probe) * 0.4:
        return None
    unit = _unit(values.narrowed(given if _any(given, r"[^-+\d.,() ]") else given[:0]))
    bare = values.bare_numbers(given, unit)
    if not forced and _any(bare, CODE):
        return None
    read = {mark: _count(pc.match_substring_regex(bare, values.number_pattern(mark))) for mark in ".,"}
    if not forced and not max(read.values()):
        return None
    fits = tuple(mark for mark in read if read[mark] == max(read.values())) if _any(bare, "[.,]") else ()
    if len(fits) > 1 and not _all(bare, r"^[^.,]*$|[1-9]\d{0,2}[.,]\d{3}$") and read["."] == len(bare):
        fits = fits[:1]
    reading = Reading(type="number", decimal=fits[0] if fits else "", unit=unit)
    return reading, build(conversion(reading), cells), fits


def _unit(cells: pa.Array) -> str:
    """The commonest sign beside a number. Cells with another are then strays."""
    marked = cells.filter(pc.match_substring_regex(cells, rf"^[-+(]? *(?:{UNIT}) *[-(]?[\d.]|[\d)] *(?:{UNIT})\)?$"))
    found = Counter(match[0] for cell in marked[:PROBE].to_pylist() if (match := re.search(UNIT, cell)))
    return max(found, key=found.__getitem__, default="")


def _dates(cells: pa.Array, forced: bool) -> tuple[Reading, pa.Array, tuple[str, ...]] | None:
    probe = cells.drop_null()[:PROBE]
    if forced and len(probe) and _all(probe, r"^\d{5}(?:[.,]\d+)?$"):
        return Reading(type="date", order="serial"), serial_date_values(cells), ()
    if not forced and not (_any(probe, r"\d\d") and _any_date(probe)):
        return None
    parts = date_parts(cells)
    zones = np.unique(parts["zone"][parts["zoned"]])
    zone = int(zones[0]) if len(zones) == 1 else 0
    years = parts["a"][parts["c digits"] == 0]
    if not forced and len(cells) == len(years) > 2 and ((years + 1) % 100 == parts["b"]).all():
        return None  # Financial years, such as 2007-08.
    readings = {order: dates_from(parts, order, zone) for order in ("", *_likely_orders(probe))}
    fewest = min(read.null_count for read in readings.values())
    fitting = {order: read for order, read in readings.items() if read.null_count == fewest}
    if "" in fitting and all(read.equals(fitting[""]) for read in fitting.values()):
        return Reading(type="date", zone=zone), fitting[""], ()
    if "" in fitting:  # Only a month's name lies between the numbers, and the day comes first there.
        fitting = {"dmy": fitting[""], **{order: read for order, read in fitting.items() if order == "ymd"}}
    order = next(iter(fitting))
    unread = np.logical_and.reduce([read.is_null().to_numpy(False) for read in readings.values()])
    mixed = not forced and fewest > cells.null_count == unread.sum()
    return Reading(type="date", order=order, zone=zone), fitting[order], ("mixed",) if mixed else tuple(fitting)


def _any_date(probe: pa.Array) -> bool:
    """Versions such as 1.2.10, scores such as 10 11 12, and codes of digits alone are not dates."""
    if _all(probe, r"^\d\d?([. ]\d\d?){2}$") and not _all(probe, r"^\d\d\.\d\d\.\d\d$"):
        return False
    if _all(probe, r"^ *[\d.]+ *$") and not _any(probe, r"\..*\."):
        return False
    parts = date_parts(probe)
    return any(dates_from(parts, order, 0).null_count < len(probe) for order in ("dmy", "mdy", "ymd"))


def _likely_orders(probe: pa.Array) -> tuple[str, ...]:
    """Points stand between day-first and year-first dates only, and 24. 1. 2. is the Korean way."""
    if _any(probe, r"^\d\d(?:년|年|\. ?\d\d?\. ?\d\d?\.(?: |$))"):
        return ("ymd",)
    if _any(probe, r"^\d\d?\. ?\d\d?\."):
        return ("dmy", "ymd", "mdy")
    return ("mdy", "dmy", "ymd")


def _dated_by_name(cells: pa.ChunkedArray, typed: Typed, name: str) -> Typed:
    """20240131 is a number unless the column's name says that it is a date."""
    if DATED_NAME.search(name) and typed.values.type == pa.int64():
        low, high = pc.min_max(typed.values).as_py().values()
        if low > 1800_00_00 and (high <= 9999_12_31 or 1800_00_00_000000 < low <= high < 1e14):
            dated = convert(cells, Reading(type="date"))
            return dated if dated.values.null_count == typed.values.null_count else typed
        if low > 20_000 and high < 60_000:
            return replace(typed, nearly="date")
    return typed


def _words(distinct: pa.Array, given: pa.Array, places: pa.ChunkedArray) -> Typed:
    words = given.drop_null()
    if 0 < len(words) < FEW_LEVELS and {word.strip().lower() for word in words.to_pylist()} <= {"true", "false"}:
        return _for_all_rows(Reading(type="boolean"), distinct, values.boolean_values(distinct), places)
    text = values.text_values(distinct)
    if text.null_count == len(text) or (len(words) == 0 and _all(text.drop_null(), MACHINE_MISSING)):
        return Typed(Reading(type="number"), pa.chunked_array([pa.nulls(len(places), pa.float64())]))
    if _are_labels(text.drop_null()):
        return _for_all_rows(Reading(type="category"), distinct, values.sorted_levels(text), places)
    return _for_all_rows(Reading(type="text"), distinct, text, places)


def _are_labels(levels: pa.Array) -> bool:
    """By their look alone. How often they repeat would make the type depend on the number of rows."""
    some = levels.take(np.arange(0, len(levels), len(levels) // (PROBE * 5) + 1))
    sentences = (pc.mean(pc.count_substring_regex(some, WORD)).as_py() or 0) >= SENTENCE_WORDS
    return not sentences and _count(pc.match_substring_regex(some, NOT_A_LABEL)) * 2 <= len(some)
