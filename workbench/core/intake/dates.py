"""Cells of text become dates, whatever the locale. What cannot be read is null. Exported scripts carry these."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.intake.values import narrowed, number_values

MONTH_NAMES = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
MONTH_NAME = (
    "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    "|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
)
# German, French, Spanish, Portuguese, Italian and Dutch, where they differ from English.
OTHER_MONTH_NAMES = (
    "januari?|jän(?:ner)?|janv(?:ier)?|ene(?:ro)?|janeiro|gen(?:naio)?",
    "februari?|f[eé]v(?:r|rier|ereiro)?|febrero|febbraio",
    "mär(?:z)?|mrz|mars|mar[zç]o|maart|mrt",
    "avr(?:il)?|abr(?:il)?|aprile",
    "mai|ma[yi]o|mag(?:gio)?|mei",
    "junio?|juin|junho|giu(?:gno)?",
    "julio?|juil(?:let)?|julho|lug(?:lio)?",
    "ao[uû]t|ago(?:sto)?|augustus",
    "septembre|septiembre|set(?:embro|tembre)?",
    "okt(?:ober)?|oct[ou]bre|out(?:ubro)?|ott(?:obre)?",
    "novembr[eo]|noviembre",
    "dez(?:ember|embro)?|d[eé]c(?:embre)?|dic(?:iembre|embre)?",
)
DATE_GAP = r"(?:st|nd|rd|th)?(?:[-/ ]|[.,년월年月] ?)"
DATE_PATTERN = (
    r"^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
    rf"(?P<a>\d{{1,4}}|{MONTH_NAME}){DATE_GAP}(?P<b>\d{{1,4}}|{MONTH_NAME})(?:{DATE_GAP}(?P<c>\d{{1,4}}))?[.일日월月]?"
    r"(?: ?\([월화수목금토일月火水木金土日]\)| [월화수목금토일]요일)?"
    r"(?:(?:t|,? +)(?P<before>오전|오후|am|pm)? ?(?P<hour>\d\d?)(?::|시 ?)(?P<minute>\d\d?)분?"
    r"(?:[: ](?P<second>\d\d?)초?(?:[.,](?P<fraction>\d+))?)? ?(?P<after>am|pm)?"
    r" ?(?P<zone>z|utc|gmt|kst|jst)?(?:(?P<east>[-+])(?P<zone_hour>\d\d?):?(?P<zone_minute>\d\d)?)?)?$"
)
COMPACT_DATES = {
    r"^(\d{4})(\d\d)(\d\d)[t ]?(\d\d)(\d\d)(\d\d)": r"\1-\2-\3 \4:\5:\6",
    r"^(\d{4})(\d\d)(\d\d)($|[t ]\d\d?:)": r"\1-\2-\3\4",
    r"^(\d\d?)([a-z]{3})(\d\d)": r"\1 \2 \3",
}


def date_parts(cells: pa.Array) -> dict[str, np.ndarray]:
    """The numbers in each date: its three fields with their lengths, its time of day, and its zone."""
    text = pc.utf8_lower(narrowed(cells))
    if pc.any(pc.match_substring_regex(text, r"^\d{8}|^\d\d?[a-z]{3}\d")).as_py():
        for compact, spread in COMPACT_DATES.items():
            text = pc.replace_substring_regex(text, compact, spread)
    found = pc.extract_regex(text, DATE_PATTERN)
    if pc.any(pc.match_substring_regex(text.filter(found.is_null()), "|".join(OTHER_MONTH_NAMES))).as_py():
        found = pc.extract_regex(with_english_months(text), DATE_PATTERN)
    fields = {field.name: cell.fill_null("") for field, cell in zip(found.type, found.flatten(), strict=True)}

    def number(field: pa.Array) -> np.ndarray:
        return pc.if_else(pc.utf8_is_digit(field), field, "0").cast(pa.int64()).to_numpy()

    def among(name: str, *words: str) -> np.ndarray:
        return pc.is_in(fields[name], pa.array(words)).to_numpy(False)

    parts = {}
    for name in "abc":
        month = pc.index_in(pc.utf8_slice_codeunits(fields[name], 0, 3), pa.array(MONTH_NAMES)).fill_null(-1).to_numpy()
        parts[name] = np.where(month < 0, number(fields[name]), month + 1)
        parts[f"{name} digits"] = np.where(month < 0, pc.binary_length(fields[name]).to_numpy(), -1)
    hour, minute, second = (number(fields[name]) for name in ("hour", "minute", "second"))
    parts["clock"] = (hour * 3600 + minute * 60 + second <= 86400) & (minute < 60) & (second <= 60)
    hour = np.where((among("before", "오전", "am") | among("after", "am")) & (hour == 12), 0, hour)
    hour = np.where((among("before", "오후", "pm") | among("after", "pm")) & (hour < 12), hour + 12, hour)
    fraction = number(pc.utf8_slice_codeunits(pc.utf8_rpad(fields["fraction"], 6, "0"), 0, 6))
    parts["microseconds"] = (hour * 3600 + minute * 60 + second) * 10**6 + fraction
    offset = (number(fields["zone_hour"]) * 60 + number(fields["zone_minute"])) * np.where(among("east", "-"), -1, 1)
    parts["zone"] = np.where(among("zone", "kst", "jst"), 540, offset)
    parts["zoned"] = ~(among("zone", "") & among("east", ""))
    return parts


def with_english_months(text: pa.Array) -> pa.Array:
    text = pc.replace_substring_regex(text, r"(?:^(1)er| de) ", r"\1 ")
    for name, others in zip(MONTH_NAMES, OTHER_MONTH_NAMES, strict=True):
        text = pc.replace_substring_regex(text, rf"(^|[-/. ])(?:{others})\.?([-/ ])", rf"\1{name}\2")
    return text


def dates_from(parts: dict[str, np.ndarray], order: str, zone: int) -> pa.Array:
    """`order` settles only the dates that neither start with a full year nor name their month."""
    a, b, c, a_digits, b_digits, c_digits = (parts[name + kind] for kind in ("", " digits") for name in "abc")
    monthly = c_digits == 0
    year_first = (a_digits == 4) | ((order == "ymd") & (a_digits == 2) & (c_digits < 3))
    month_first = ~year_first & ((a_digits < 0) | monthly | ((order == "mdy") & (b_digits > 0)))
    year = np.select([year_first, monthly], [a, b], c)
    digits = np.select([year_first, monthly], [a_digits, b_digits], c_digits)
    year = np.where(digits == 2, year + np.where(year < 50, 2000, 1900), year)
    month, day = np.where(month_first, a, b), np.select([monthly, year_first, month_first], [1, c, b], a)
    start = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
    days = start.astype("datetime64[D]") + (day - 1)
    valid = (month >= 1) & (month <= 12) & (days.astype("datetime64[M]") == start) & (year > 0) & parts["clock"]
    valid &= np.where(monthly, (digits == 4) & (year >= 1800) & (year < 2200), (digits == 2) | (digits == 4))
    valid &= year_first | month_first | (b_digits < 0) | (order == "dmy")
    shift = np.where(parts["zoned"], zone - parts["zone"], 0) * 60 * 10**6
    return pa.array(days.astype("datetime64[us]") + parts["microseconds"] + shift, mask=~valid)


def date_values(cells: pa.Array, order: str = "", zone: int = 0) -> pa.Array:
    return dates_from(date_parts(cells), order, zone)


def iso_date_values(cells: pa.Array) -> pa.Array:
    return pc.utf8_trim_whitespace(cells).cast(pa.timestamp("us"))


def serial_date_values(cells: pa.Array) -> pa.Array:
    """A spreadsheet's count of days, in which 1 January 1970 is 25569."""
    days = number_values(cells).cast(pa.float64(), False).to_numpy(False)
    valid = (days > 60) & (days < 2_958_466)
    seconds = np.round((np.where(valid, days, 0) - 25569) * 86400).astype("int64")
    return pa.array(seconds.astype("datetime64[s]").astype("datetime64[us]"), mask=~valid)
