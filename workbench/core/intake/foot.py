"""Totals and notes below a table."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.intake.cells import Cells
from workbench.core.intake.looks import UNIT, filled, look
from workbench.core.intake.values import number_values

LAST_ROWS = 30
JUDGED_COLUMNS = 30
_WORDS = (
    "(?:grand |sub)?totals?|sum|summe|gesamt|insgesamt|totale|totaal|suma|итого"
    "|합 ?계|총 ?계|총 ?합계?|소 ?계|合計|合计|総計|总计"
)
TOTAL = re.compile(rf"\W*(?:{_WORDS}|계|計|전체)\W*", re.IGNORECASE)
_WITH_TOTAL = re.compile(rf"(?:{_WORDS})\b.*|.*\b(?:{_WORDS})\W*", re.IGNORECASE)
_AVERAGE = re.compile(r"(?:average|mean|평균|平均)\W*", re.IGNORECASE)
_NOTE = re.compile(r"(?:sources?|notes?|자료|출처|주|단위)\s*\d?\s*[:)]|[※*©]|# |```|\(\d+ rows?\b", re.IGNORECASE)


@dataclass(frozen=True)
class Foot:
    reasons: tuple[str, ...] = ()  # One for each row, in the file's order.
    doubtful: bool = False  # The last row that stays may be a total too.


def find_foot(cells: Cells, sums: bool = True) -> Foot:
    """`sums` is false where rows were left out above, so that only a label can tell."""
    cells = Cells(cells.columns[:JUDGED_COLUMNS], cells.numbers)
    tail, numbers = cells[-LAST_ROWS * 2 :].rows(), cells.numbers[-LAST_ROWS * 2 :]
    end = len(tail)
    while end > 1 and len(tail) - end < LAST_ROWS and _is_remark(tail, end - 1):
        end -= 1
    # Lines of one cell are notes from the first that is set apart or marked as one. Above it they are short rows.
    marked = (at for at in range(end, len(tail)) if _starts_notes(tail, at, sums and numbers[at] > numbers[at - 1] + 1))
    notes = next(marked, len(tail))
    reasons: list[str] = []
    verdict: bool | None = False
    while end > 1 and len(reasons) < 3:
        verdict = _is_total(cells[: len(cells) - len(tail) + end], sums)
        if not verdict:
            break
        reasons.append("Totals")
        end -= 1
    remarks = len(tail) - end - len(reasons) if reasons else len(tail) - notes
    return Foot((*reasons, *["Note"] * remarks), verdict is None and not reasons and notes == end)


def _is_remark(tail: list[list[str]], at: int) -> bool:
    row = tail[at]
    text = next((cell for cell in row if cell.strip()), "")
    if text.startswith("```"):
        return True
    fuller = max(map(filled, tail))
    return (filled(row) == 1 < fuller or (filled(row) == 2 < fuller - 1 and bool(_NOTE.match(text)))) and (
        look(text) == "word"
    )


def _starts_notes(tail: list[list[str]], at: int, set_apart: bool) -> bool:
    place, text = next((place, cell.strip()) for place, cell in enumerate(tail[at]) if cell.strip())
    above = [look(row[place]) for row in tail[:at]]
    misfit = "word" not in above and above.count("blank") < len(above)
    return bool(_NOTE.match(text)) or ((misfit or set_apart) and " " in text)


def _is_total(cells: Cells, sums: bool) -> bool | None:
    """Whether the last row totals the others; None where that is possible but not shown."""
    above, (row,) = cells[:-1], cells[-1:].rows()
    near = above[-20:].rows()
    looks = [look(cell) for cell in row]
    label = next((place for place, found in enumerate(looks) if found == "word"), None)
    text = "" if label is None else row[label].strip()
    if label is not None and pc.any(pc.equal(above.columns[label], row[label])).as_py():
        return False  # It is a value like the others.
    full = [all(look(other[place]) != "blank" for other in near) for place in range(len(row))]
    words = [place for place, found in enumerate(looks) if found in ("word", "date") and place != label]
    hollow = any(found == "blank" and usual for found, usual in zip(looks, full, strict=True))
    misfit = label is not None and all(look(other[label]) != "word" for other in near)
    named = bool(TOTAL.fullmatch(text))
    if named and (misfit or hollow or not sums):
        return "number" in looks
    labelled = named or bool(_WITH_TOTAL.fullmatch(text) or _AVERAGE.fullmatch(text))
    if not (labelled or (sums and (label is not None or hollow or len(above) > 3))):
        return False
    tally = _tally(above, row, labelled)
    if _AVERAGE.fullmatch(text):
        return tally.means > tally.columns / 2 or (tally.means > 0 and hollow)
    if named:
        return True if tally.sums or tally.maxima else None if tally.columns else False
    if labelled and not words and len(above) > 2 and (tally.sums or tally.maxima > max(1, tally.columns / 2)):
        return True
    if not tally.sums or tally.maxima > tally.sums / 2 or len(above) < 2:
        return False
    # Small numbers add up by chance, so the evidence is counted in digits.
    evidence = tally.digits + (misfit or hollow) + (len(above) > 4) - 3 * (len(above) == 2) - len(words)
    if evidence >= 3 and (label is not None or hollow):
        return True
    return None if len(above) > 2 and tally.sums == tally.columns and (label is not None or evidence > 5) else False


@dataclass
class _Tally:
    """What the numbers of a row are to the columns above them."""

    columns: int = 0
    sums: int = 0
    digits: int = 0  # Of the sums.
    maxima: int = 0  # Not a sum, yet larger than any above.
    means: int = 0


def _tally(above: Cells, row: list[str], labelled: bool) -> _Tally:
    tally = _Tally()
    for column, cell in zip(above.columns, row, strict=True):
        if look(cell) != "number" or not (labelled or len(column) < 50 or _towers(column, cell)):
            continue
        numbers = _numbers(pa.concat_arrays([*column.chunks, pa.array([cell], column.type)]), cell)
        value, values = numbers[-1], numbers[:-1][np.isfinite(numbers[:-1])]
        if not np.isfinite(value) or not values.any():
            continue
        step = 10.0 ** -len(decimals[1]) if (decimals := re.search(r"[.,](\d{1,2}|\d{4,})\D*$", cell)) else 1
        rounding = min(step * len(values) ** 0.5, abs(value) / 500) if (values % 1).any() else 0
        tally.columns += 1
        if value and np.count_nonzero(values) > 1 and abs(values.sum() - value) <= rounding + abs(value) / 1e9:
            tally.sums += 1
            tally.digits += len(re.sub(r"\D", "", cell).lstrip("0"))
        else:
            tally.maxima += bool(value > values.max())
            tally.means += any(abs(some.mean() - value) <= step for some in (values, values[:-1]) if len(some))
    return tally


def _numbers(cells: pa.Array, last: str) -> np.ndarray:
    unit = found[0] if (found := re.search(UNIT, last)) else ""
    marks = ".," if pc.any(pc.match_substring(cells, ",")).as_py() else "."
    readings = (number_values(cells, decimal, unit) for decimal in marks)
    return min(readings, key=lambda read: read.null_count).cast(pa.float64(), safe=False).to_numpy(False)


def _towers(column: pa.ChunkedArray, cell: str) -> bool:
    """The total of a long column is written longer than most of its cells, which spares adding up the others."""

    def whole_digits(text: str) -> int:
        return len(re.sub(r"\D", "", re.sub(r"[.,]\d*\D*$", "", text)))

    near = sorted(whole_digits(text) for text in column[-50:].to_pylist() if text)
    return not near or whole_digits(cell) > near[len(near) * 9 // 10]
