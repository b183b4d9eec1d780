"""Cells of text become values. What cannot be read is null. Exported scripts carry these functions."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

CELL_PADDING = " \t\r\n\0\xa0\u3000\u200b\ufeff"
NARROW_SIGNS = str.maketrans("０１２３４５６７８９．，－＋％：／￦￥−–\u2009\u202f’", "0123456789.,-+%:/₩¥--  '")
FORMULA_START = r"'*[=+\-@\t\r]"  # What a spreadsheet would run, behind any apostrophes of the text's own.


def empty_rows(columns: Sequence[pa.ChunkedArray], rows: int) -> np.ndarray:
    """Which rows hold nothing but spaces."""
    empty = np.ones(rows, bool)
    for column in columns:
        if not empty.any():
            break
        empty &= pc.equal(pc.utf8_trim(column, CELL_PADDING + "\x1a"), "").fill_null(True).to_numpy(False)
    return empty


def each_distinct(cells: pa.ChunkedArray) -> tuple[pa.Array, pa.ChunkedArray]:
    """The different cells, and each row's place among them: most columns have far fewer of these than rows."""
    chunks = (cells.cast(pa.large_string()) if cells.nbytes > 2**30 else cells).dictionary_encode().chunks
    distinct = chunks[-1].dictionary if chunks else pa.array([], pa.string())
    return distinct, pa.chunked_array([chunk.indices for chunk in chunks], pa.int32())


def blanking(cells: pa.Array, words: Sequence[str]) -> pa.Array:
    listed = pc.is_in(pc.utf8_trim(cells, CELL_PADDING), pa.array(words, cells.type))
    return pc.if_else(listed, None, cells)


def rewriting(cells: pa.Array, pattern: str, rewrite: Callable[[str], str]) -> pa.Array:
    """Pass the few cells that match a pattern through a function."""
    found = pc.match_substring_regex(cells, pattern).fill_null(False)
    if not pc.any(found).as_py():
        return cells
    return pc.replace_with_mask(cells, found, pa.array(map(rewrite, cells.filter(found).to_pylist()), cells.type))


def tidied(cells: pa.Array) -> pa.Array:
    """Without padding, with ordinary spaces, and with accents and Hangul composed, which macOS leaves apart."""
    cells = pc.utf8_trim(cells, CELL_PADDING)
    if pc.all(pc.string_is_ascii(cells), min_count=0).as_py():
        return cells
    apart = "[\xa0\u0300-\u036f\u1160-\u11ff\u3099\u309a]"
    return rewriting(cells, apart, lambda cell: unicodedata.normalize("NFC", cell).replace("\xa0", " "))


def narrowed(cells: pa.Array) -> pa.Array:
    signs = "".join(map(chr, NARROW_SIGNS))
    return rewriting(tidied(cells), f"[{signs}]", lambda cell: cell.translate(NARROW_SIGNS))


def text_values(cells: pa.Array, shielded: bool = True) -> pa.Array:
    """Drops what shields a cell of a CSV from a spreadsheet: the apostrophe of '=1+1, and the wrapping of ="007"."""
    text = blanking(tidied(cells), ["", "?"])
    if not shielded:
        return text
    return rewriting(text, f"""^'{FORMULA_START}|^="\\d+"$""", lambda cell: cell[1:] if cell[0] == "'" else cell[2:-1])


def written_values(cells: pa.Array) -> pa.Array:
    """Spaces after a delimiter are not part of a cell."""
    text = pc.utf8_ltrim(cells, " ")
    return pc.if_else(pc.equal(text, ""), None, text)


def sorted_levels(text: pa.Array) -> pa.DictionaryArray:
    coded = text.dictionary_encode()
    order = pc.sort_indices(coded.dictionary).to_numpy()
    ranks = np.empty(len(order), "int32")
    ranks[order] = np.arange(len(order))
    return pa.DictionaryArray.from_arrays(pc.take(ranks, coded.indices), coded.dictionary.take(order))


def category_values(cells: pa.Array, shielded: bool = True) -> pa.DictionaryArray:
    return sorted_levels(text_values(cells, shielded))


def boolean_values(cells: pa.Array) -> pa.Array:
    words = pa.array(["false", "true", "no", "yes", "n", "y", "f", "t", "0", "1"], cells.type)
    return pc.bit_wise_and(pc.index_in(pc.utf8_lower(tidied(cells)), words), 1).cast(pa.bool_())


def number_pattern(decimal: str) -> str:
    group = "[., ']".replace(decimal, "")
    whole = rf"\d+|[1-9]\d{{0,2}}(?:{group}\d{{3}})+|[1-9]\d?(?:{group}\d\d)+{group}\d{{3}}"
    return rf"(?i)^[-+]?(?:(?:(?:{whole})(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:e[-+]?\d+)?|inf|infinity)$"


def bare_numbers(cells: pa.Array, unit: str) -> pa.Array:
    """Without the unit, and with a minus in front for (5) and 5-."""
    text = narrowed(cells)
    if unit:
        sign = re.sub(r"([$.])", r"\\\1", unit)
        text = pc.replace_substring_regex(text, rf"^([-+(]?) *{sign} *| *{sign}(\)?)$", r"\1\2")
    return rewriting(text, r"^\(.+\)$|\d-$|^- ", lambda cell: "-" + re.sub(r"^\((.+)\)$|-$|^-", r"\1", cell).strip())


def without_sentinel(numbers: pa.Array, sentinel: float | None) -> pa.Array:
    if sentinel is None:
        return numbers
    return pc.if_else(pc.equal(numbers.cast(pa.float64(), safe=False), sentinel), None, numbers)


def number_values(cells: pa.Array, decimal: str = ".", unit: str = "", sentinel: float | None = None) -> pa.Array:
    text = bare_numbers(cells, unit)
    text = pc.if_else(pc.match_substring_regex(text, number_pattern(decimal)), text, None)
    for mark in "., '".replace(decimal, ""):
        text = pc.replace_substring(text, mark, "")
    text = pc.utf8_ltrim(pc.replace_substring(text, decimal, "."), "+")
    numbers = text.cast(pa.float64())
    if numbers.null_count < len(numbers) and pc.all(pc.utf8_is_digit(pc.utf8_ltrim(text, "-"))).as_py():
        with suppress(pa.ArrowInvalid):  # Too large for whole numbers.
            numbers = text.cast(pa.int64())
    return without_sentinel(numbers, sentinel)
