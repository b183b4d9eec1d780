"""The fonts of the report's pages: how wide text is in them, and where its lines break."""

from __future__ import annotations

import re
import unicodedata
from functools import cache
from typing import Any

from workbench.core.figures.style import font_families

FAMILY = "NanumGothic"
RAISED = re.compile("([²³])")  # The font's own are too small to read, as in R², so they are set as raised digits.


def families() -> list[str]:
    return list(dict.fromkeys([FAMILY, *font_families()]))


def width(text: str, size: float, bold: bool = False) -> float:
    return size * sum(_advance(letter, bold) for letter in text)


def wrap(text: str, room: float, size: float, bold: bool = False) -> list[str]:
    """Break at spaces, and inside a word only where it is longer than a line."""
    text = " ".join(re.sub(r"[\x00-\x1f\x7f]", " ", unicodedata.normalize("NFC", text)).split())
    lines, line, used = [], "", 0.0
    for letter in text:
        if line and letter != " " and used + width(letter, size, bold) > room + 0.01:
            full, _, line = line.rpartition(" ") if " " in line else (line, "", "")
            lines.append(full)
            used = width(line, size, bold)
        line, used = line + letter, used + width(letter, size, bold)
    return [*lines, line]


@cache
def _advance(letter: str, bold: bool) -> float:
    """A letter's width as a share of the font's size, in the first font that has it."""
    from matplotlib.ft2font import LoadFlags

    for family in families():
        font = _font(family, bold)
        if font.get_char_index(ord(letter)):
            font.set_size(100, 72)
            return font.load_char(ord(letter), LoadFlags.NO_HINTING).linearHoriAdvance / 65536 / 100
    return 1.15  # The box that stands for a letter which no font has.


@cache
def _font(family: str, bold: bool) -> Any:
    from matplotlib.font_manager import FontProperties, findfont
    from matplotlib.ft2font import FT2Font

    return FT2Font(str(findfont(FontProperties(family=[family], weight="bold" if bold else "normal"))))
