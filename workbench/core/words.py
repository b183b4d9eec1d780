"""Numbers and lists as they stand in sentences."""

import math
from collections.abc import Iterable


def count(amount: int, noun: str, plural: str = "") -> str:
    return f"{amount:,} {noun if amount == 1 else plural or noun + 's'}"


def number(value: float | None, digits: int = 4) -> str:
    """About `digits` significant digits, never rounding away whole units. A gap is blank."""
    if value is None or math.isnan(value):
        return ""
    size = abs(value)
    if size >= 1e15 or 0 < size < 1e-4:
        return f"{value:.{digits}g}"
    decimals = max(0, digits - 1 - math.floor(math.log10(size))) if size else 0
    text = f"{value:,.{decimals}f}"
    return text.rstrip("0").rstrip(".") if decimals else text


def listing(items: Iterable[object], most: int = 5) -> str:
    names = [str(item) for item in items]
    if len(names) > most:
        names[most - 1 :] = [f"{len(names) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def quoted(items: Iterable[object], most: int = 5) -> str:
    return listing((f"“{item}”" for item in items), most)


def shorten(text: object, width: int = 24) -> str:
    line = " ".join(str(text).split())
    return line if len(line) <= width else line[: width - 1] + "…"


def unused(name: str, taken: Iterable[str]) -> str:
    """The name itself, or with the first suffix that is free."""
    used, candidate, suffix = set(taken), name, 1
    while candidate in used:
        suffix += 1
        candidate = f"{name} ({suffix})"
    return candidate
