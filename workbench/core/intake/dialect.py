"""Which delimiter a text uses, and whether its lines are baskets."""

import csv
import re
from collections import Counter
from contextlib import suppress

from workbench.core.intake.looks import extent, filled, look
from workbench.core.intake.rows import split_lines

DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*\s*', re.IGNORECASE)
_UNSPLIT = re.compile(r'[;\t|]|,\S|^"|"$|\d {2,}[-\d]')  # Signs that a cell is really several.


def rows_of(lines: list[str], delimiter: str, quote: str) -> list[list[str]]:
    rows: list[list[str]] = []
    with suppress(csv.Error):  # Reading the whole file reports it, with its line.
        rows.extend(split_lines(lines, delimiter, quote))
    return rows


def find_quote(lines: list[str]) -> str:
    """Some databases write a quote inside a cell as \\" and not as "". A path that ends a cell looks much the same."""
    text = "".join(lines)
    return "backslash" if re.search(r'\\"[^",;|\t\r\n]', text) and not re.search(r'\\""[^,;|\t\r\n]', text) else '"'


def with_whole_titles(rows: list[list[str]], lines: list[str]) -> list[list[str]]:
    """A title such as "Sales, 2024" is one cell, though it splits as the rows of a narrow table do."""
    for place, line in enumerate(lines[:10]):
        below = next((at for at in range(place + 1, len(rows)) if filled(rows[at])), 0)
        if '"' in line or not below or '"' in lines[below]:
            break
        if ", " in line and ", " not in lines[below] and all(look(cell) == "word" for cell in rows[below]):
            if below > place + 1 or any(look(cell) in ("number", "date") for cell in rows[-1]):
                rows[place] = [line.strip()]
        elif filled(rows[place]) > 1:
            break
    return rows


def find_delimiter(lines: list[str], quote: str) -> str:
    if declared := DECLARATION.fullmatch(lines[0]):
        return declared[1]
    lines = [line for line in lines if not line.startswith("#")] or lines
    text = "".join(lines)

    def split(delimiter: str) -> list[list[str]]:
        return [row for row in rows_of(lines, delimiter, quote) if any(row) or len(row) > 1]

    if _one_column(split("none")):
        return "none"
    splits = {mark: split(mark) for mark in "\t;|," if mark in text}
    scores = {mark: _score(rows) for mark, rows in splits.items()}
    if "\t\t" in text and _evenness(splits["\t"]) < 1 and _collapses(splits["\t"], split("tabs")):
        scores["tabs"] = _score(split("tabs")) + 0.01
    if max(scores.values(), default=0) < 0.95:
        for run in ("::", "spaces", "gaps") if "::" in text else ("spaces", "gaps"):
            if _aligned(rows := split(run), run):
                scores[run] = _score(rows) - 0.02
    best = max(scores, key=scores.__getitem__, default="none")
    if best in splits and scores[best] < 0.3:  # Either the rows are ragged, or the mark is part of a sentence.
        cells = [cell for row in splits[best] for cell in row]
        header = splits[best] and len(splits[best][0]) > 1
        prose = text.count(f"{best} ") > (len(cells) - len(splits[best])) / 2
        return best if header or (not prose and are_baskets(splits[best])) else "none"
    return best


def _one_column(rows: list[list[str]]) -> bool:
    """A name over numbers such as 1,5 or dates such as Jan 2, 2024, which a delimiter would cut in two."""
    if rows and all(look(row[0]) == "date" and "," not in row[0] for row in rows):
        return True
    if len(rows) < 2 or re.search(r"[,;\t|]|\S\s+\d", rows[0][0]):
        return False
    if " " in rows[0][0].strip() and all(re.fullmatch(r"\d+ \d+", row[0]) for row in rows[1:]):
        return False
    return all(look(row[0]) != "word" for row in rows[1:])


def _body(rows: list[list[str]]) -> list[list[str]]:
    """Without the lines of one cell at either end, which may be titles and notes."""
    wide = [place for place, row in enumerate(rows) if len(row) > 1]
    return rows[wide[0] : wide[-1] + 1] if wide else []


def _evenness(rows: list[list[str]]) -> float:
    widths = Counter(len(row) for row in _body(rows))
    return max((times for width, times in widths.items() if width > 1), default=0) / max(widths.total(), 1)


def _score(rows: list[list[str]]) -> float:
    """High where most lines split, into equally many cells that need no more splitting."""
    body = _body(rows)
    if not body:
        return 0
    cells = [cell for row in body[:3] + body[3:][-40:] for cell in row[:40]]
    whole = sum(1 for cell in cells if not _UNSPLIT.search(cell.strip()) or look(cell) != "word") / len(cells)
    wide = sum(1 for row in rows if len(row) > 1)
    ends_wide = len(body) > 1 and len(rows[-1]) > 1 and _evenness(rows) == 1
    reach = max(wide / len(rows), 0.6 if ends_wide and len(body[0]) > 2 else 0)
    return (0.5 + _evenness(rows) / 2) * (0.5 + whole / 2) * min(1, reach * 1.25) ** 2


def _collapses(plain: list[list[str]], collapsed: list[list[str]]) -> bool:
    return _evenness(collapsed) > max(_evenness(plain), 0.98)


def _aligned(rows: list[list[str]], run: str) -> bool:
    """Spaces also stand between words, so they count only where every line agrees and there are numbers."""
    if not rows or _evenness(rows[len(rows) // 4 :]) < 0.95 or len(rows[-1]) < 2:
        return False
    width = Counter(map(len, rows)).most_common(1)[0][0]
    even = [row for row in rows if len(row) == width]
    numbers = sum(all(look(row[place]) != "word" for row in even[1:][-30:]) for place in range(min(width, 40)))
    if len(rows[0]) != width:
        return numbers >= 2 and len(even) > len(rows) / 2
    return len(even) > 1 and (numbers > 0 or run != "spaces")


def are_baskets(rows: list[list[str]]) -> bool:
    """Lines of many lengths, with no gaps and no header, whose items turn up in any place."""
    lengths = Counter(filter(None, map(extent, rows)))
    if lengths.total() < 3 or max(lengths.values()) > 0.75 * lengths.total():
        return False
    baskets = [[cell.strip() for cell in row[: extent(row)]] for row in rows if filled(row)]
    if sum(1 for basket in baskets if "" in basket or len(set(basket)) < len(basket)) > len(baskets) / 10:
        return False
    firsts, later = {basket[0] for basket in baskets}, [item for basket in baskets for item in basket[1:]]
    if sum(1 for item in later if item in firsts) < 0.25 * len(later):
        return False
    known = {item for basket in baskets[1:] for item in basket}
    if all(look(item) != "word" for item in known):
        return not any(look(item) == "word" or "." in item for item in baskets[0]) and len(lengths) > 3
    return any(item in known for item in baskets[0]) or 1 < len(baskets[0]) < max(lengths) - 1
