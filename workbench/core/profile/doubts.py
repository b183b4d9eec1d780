"""What in a profile deserves a warning, the most important first. A warning covers all the columns that share it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from workbench.core.names import looks_like_id
from workbench.core.notes import Note
from workbench.core.profile.associations import MEASURES, Pair
from workbench.core.profile.columns import ColumnProfile
from workbench.core.profile.table import TableProfile
from workbench.core.words import count, number, quoted, shorten

ENOUGH_ROWS = 20  # With fewer, being unique, lopsided or alike means little.
SKEWED, IMBALANCED, ALIKE = 3, 0.9, 0.98
MOST_ALIKE, MOST_ANSWERS = 6, 50
_MONTH = (
    "jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|(nov|dec)(ember)?"
)
PERIOD = re.compile(
    rf"(?<![a-z\d])(fy|y|yr)?(18|19|20)\d\d(\d\d){{0,2}}(?!\d)|\b({_MONTH}|q[1-4])\b|\d(월|시|일|분기)|\d:\d\d|\d/\d+/\d",
    re.IGNORECASE,
)


def doubts(profile: TableProfile) -> list[Note]:
    return list(_doubts(profile))


def _doubts(profile: TableProfile) -> Iterator[Note]:
    def note(topic: str, test: Callable[[ColumnProfile], object], one: str, several: str) -> Iterator[Note]:
        """`one` may speak of its column's figures, by the names in `_details`."""
        if found := [column for column in profile.columns if test(column)]:
            names = tuple(column.name for column in found)
            said = one.format(**_details(found[0])) if len(found) == 1 else several
            yield Note(topic=topic, columns=names, message=f"{quoted(map(shorten, names), 4)} {said}")

    yield from note("unreadable", lambda c: c.error, "could not be described.", "could not be described.")
    yield from (wide := list(_wide(profile)))
    yield from _spellings(profile)
    if len(profile.repeats):
        share = len(profile.repeats) / profile.rows
        repeat = count(len(profile.repeats), "row repeats", "rows repeat")
        yield Note(topic="duplicates", message=f"{repeat} an earlier row exactly ({percent(share)}).")
    yield from note(
        "infinite",
        lambda c: c.figures.get("infinite"),
        "holds {infinite}, which its statistics leave out.",
        "hold infinities, which their statistics leave out.",
    )
    yield from note("empty", lambda c: not c.count, "is blank in every row.", "are blank in every row.")
    yield from note(
        "mostly_missing", lambda c: 0 < c.count < c.missing, "is missing in {missing}.", "are missing in most rows."
    )
    yield from note(
        "constant",
        lambda c: c.distinct == 1 and c.count > 1 and c.count >= c.missing,
        "has only one value.",
        "each have only one value.",
    )
    like_id = "a different value in nearly every row, like an ID."
    yield from note("id_like", _is_id, f"has {like_id}", f"have {like_id}")
    yield from note(
        "repeated_text",
        lambda c: c.type == "text" and 1 < c.distinct <= MOST_ANSWERS and c.count >= max(ENOUGH_ROWS, 2 * c.distinct),
        "is text, but has only {distinct}. As a category, more views can use it.",
        "are text, but have few different values. As categories, more views can use them.",
    )
    yield from _alike(profile, set(wide[0].columns if wide else ()))
    yield from note(
        "far_off",
        lambda c: c.far_off and not _is_id(c),
        "has {far_off} very far from the rest.",
        "have values very far from the rest.",
    )
    yield from note(
        "imbalanced",
        _is_imbalanced,
        "is imbalanced: {top}.",
        "are imbalanced: one value fills nine rows in ten or more.",
    )
    yield from note("skewed", _is_skewed, "is very skewed (skew {skew}).", "are very skewed.")
    yield from note("missing", lambda c: 0 < c.missing <= c.count, "is missing in {missing}.", "have gaps.")


def percent(share: float, digits: int = 3) -> str:
    """Never rounded to none or to all."""
    if 0 < share < 0.001:
        return "<0.1%"
    text = number(100 * share, digits)
    return f">{number(100 - 10 ** (2 - digits))}%" if text == "100" and share < 1 else f"{text}%"


def _details(column: ColumnProfile) -> dict[str, str]:
    label, rows = column.top[0] if column.top else ("", 0)
    return {
        "missing": f"{count(column.missing, 'row')} ({percent(column.share_missing)})",
        "infinite": count(column.figures.get("infinite", 0), "infinity", "infinities"),
        "distinct": count(column.distinct, "different value"),
        "far_off": count(column.far_off, "value"),
        "top": f"{percent(rows / max(column.count, 1))} of its values are “{shorten(label)}”",
        "skew": number(column.figures.get("skew"), 2),
    }


def _is_id(column: ColumnProfile) -> bool:
    if column.count < ENOUGH_ROWS or column.distinct < 0.95 * column.count:
        return False
    if column.type != "number":
        return column.figures.get("mean_length", 99) <= 40  # Longer is prose, and a date has no length.
    low, high = column.figures["min"], column.figures["max"]
    counter = column.distinct == column.count and high - low < 1.1 * column.count and not 1800 <= low <= high <= 2200
    return column.whole and (counter or looks_like_id(column.name))


def _is_imbalanced(column: ColumnProfile) -> bool:
    classes = column.type in ("category", "boolean") or column.distinct == 2
    return (
        classes
        and column.distinct > 1
        and column.count >= ENOUGH_ROWS
        and column.top[0][1] >= IMBALANCED * column.count
    )


def _is_skewed(column: ColumnProfile) -> bool:
    measured = column.type == "number" and column.distinct > 10 and not _is_id(column)
    return measured and abs(column.figures["skew"]) >= SKEWED


def _wide(profile: TableProfile) -> Iterator[Note]:
    periods = [c.name for c in profile.columns if (c.type == "number" or not c.count) and PERIOD.search(c.name)]
    if len(periods) >= max(4, len(profile.columns) / 3):
        ends = f"“{shorten(periods[0])}” to “{shorten(periods[-1])}”"
        message = f"{len(periods):,} columns, {ends}, are periods. As rows, they could be charted over time."
        yield Note(topic="wide", columns=tuple(periods), message=message)


def _spellings(profile: TableProfile) -> Iterator[Note]:
    if found := [column for column in profile.columns if column.spellings]:
        rare, usual = next(iter(found[0].spellings.items()))
        names = tuple(column.name for column in found)
        where, example = quoted(map(shorten, names), 4), f"“{usual[:30]}” and “{rare[:30]}”"
        message = f"In {where}, some labels differ only by case, spaces, width or a full stop, such as {example}."
        yield Note(topic="spelling", columns=names, message=message)


def _alike(profile: TableProfile, periods: set[str]) -> Iterator[Note]:
    """Each column is named once, beside the earliest that it is like. That one year is like the next is no news."""
    order = {name: place for place, name in enumerate(profile.by_name)}
    copies: dict[str, tuple[str, Pair]] = {}
    for pair in profile.associations.strongest(500, ENOUGH_ROWS):
        first, second = sorted((pair.first, pair.second), key=order.__getitem__)
        if _nearly_same(pair, profile) and not {first, second} & copies.keys() and not {first, second} <= periods:
            copies[second] = (first, pair)
    for second, (first, pair) in list(copies.items())[:MOST_ALIKE]:
        evidence = f"{MEASURES[pair.measure]} {pair.value:.3f}"
        message = f"“{shorten(second)}” says nearly the same as “{shorten(first)}” ({evidence})."
        yield Note(topic="alike", columns=(first, second), message=message)
    if rest := tuple(copies)[MOST_ALIKE:]:
        message = f"The same goes for {quoted(map(shorten, rest), 4)}: each is nearly the same as an earlier column."
        yield Note(topic="more_alike", columns=rest, message=message)


def _nearly_same(pair: Pair, profile: TableProfile) -> bool:
    """A town decides its country without being the same thing, and a few rare values can agree by chance."""
    first, second = profile.by_name[pair.first], profile.by_name[pair.second]
    sampled = profile.associations.left.rows
    fewer, more = sorted((first.distinct, second.distinct))
    varied = sampled == profile.rows or all(
        (1 - c.top[0][1] / c.count) * pair.rows >= 10 for c in (first, second) if c.top
    )
    comparable = not (first.far_off and second.far_off) if pair.measure == "pearson" else fewer >= 0.9 * more
    overlap = pair.rows / sampled >= 0.8 * max(first.count, second.count) / profile.rows
    return abs(pair.value) >= ALIKE and comparable and varied and overlap
