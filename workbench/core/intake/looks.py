"""What a single cell looks like. These guide the search for the table in a file; types are decided elsewhere."""

import re
from functools import lru_cache
from typing import Literal

from workbench.core.intake.dates import MONTH_NAME, OTHER_MONTH_NAMES

Look = Literal["blank", "number", "date", "word"]

# These mean a missing value only where they stand among numbers or dates.
MISSING = (
    *("", "?", "-", "--", "---", "–", "—", ".", "..", "...", "…", "*", "\\n", "0000-00-00", "0000-00-00 00:00:00"),
    *("na", "n/a", "n.a.", "n.a", "<na>", "nan", "nat", "null", "(null)", "none", "nil", "missing", "unknown"),
    *("#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!", "결측", "없음", "해당없음", "미상"),
)
CURRENCIES = (
    "US$",
    "R$",
    "$",
    "£",
    "€",
    "¥",
    "₩",
    "₹",
    "원",
    "円",
    "USD",
    "EUR",
    "GBP",
    "KRW",
    "JPY",
    "CHF",
    "kr",
    "zł",
)
UNITS = (
    *CURRENCIES,
    *("%", "kg", "mg", "g", "lbs", "lb", "km/h", "km", "cm", "mm", "ml", "kWh", "°C", "℃", "°F", "㎡", "m²"),
    *("만원", "천원", "명", "개", "건"),
)
UNIT = "|".join(map(re.escape, sorted(UNITS, key=len, reverse=True)))
_NUMBER = re.compile(
    rf"[-+−(]? ?(?:{UNIT})? ?[-(]?(?:\d+(?:[.,' \xa0\u202f]\d{{3}})*(?:[.,]\d*)?|[.,]\d+|[iI]nf)"
    rf"(?:[eE][-+]?\d+)? ?(?:{UNIT})?[)-]?"
)
_MONTH = f"(?:{MONTH_NAME}|{'|'.join(OTHER_MONTH_NAMES)})"
_DATE = re.compile(
    rf"(?:\d{{1,4}}[-/.년年] ?\d\d?[-/.월月] ?\d{{1,4}}[.일日]?|\d{{8}}(?=t)"
    rf"|\d\d?\.?(?:[- ]| de )?{_MONTH}\.?(?:[- ]| de )?\d{{2,4}}"
    rf"|{_MONTH}\.? (?:\d\d?,? )?\d{{4}}|\d{{4}}[-/]\d\d|\d{{4}}년 ?\d\d?월)(?:[t ,]+(?:오[전후] )?\d[\d:.+\- apmz]*)?",
    re.IGNORECASE,
)


@lru_cache(4096)
def look(cell: str) -> Look:
    cell = cell.strip()
    if len(cell) > 60:
        return "word"
    if cell.lower() in MISSING:
        return "blank"
    return "number" if _NUMBER.fullmatch(cell) else "date" if _DATE.fullmatch(cell) else "word"


def filled(row: list[str]) -> int:
    return sum(map(bool, map(str.strip, row)))


def extent(row: list[str]) -> int:
    """The row's width without the empty cells at its end."""
    width = len(row)
    while width and not row[width - 1].strip():
        width -= 1
    return width
