"""Reads a formula into a tree of plain data. Only what is listed here can be written, and nothing is run as code.

A tree is ("column", name), ("value", constant), or an operator or function with its operands.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any

from workbench.core.errors import Refusal

Tree = tuple[Any, ...]
LONGEST, DEEPEST = 5000, 60
TOKEN = re.compile(
    r"""\s*(?:(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?(?!\w))|(?P<word>\w+)
    |\[(?P<column>(?:[^\]]|\]\])*)\]|(?P<text>"(?:[^"]|"")*"|'(?:[^']|'')*'|“[^”]*”)
    |(?P<sign><=|>=|<>|!=|==|\*\*|[-+*/^%&=<>(),×÷−≤≥≠]))""",
    re.VERBOSE,
)
SPELLINGS = {"==": "=", "<>": "!=", "≠": "!=", "**": "^", "×": "*", "÷": "/", "−": "-", "≤": "<=", "≥": ">="}
COMPARISONS = ("=", "!=", "<", "<=", ">", ">=")
BINDING = {"or": 1, "and": 2, **dict.fromkeys(COMPARISONS, 4), "&": 5, "+": 6, "-": 6, "*": 7, "/": 7, "%": 7, "^": 9}
CONSTANTS = {"true": True, "false": False, "missing": None, "pi": 3.141592653589793}
# By group, each function as it is written, which also says how many operands it takes. "?" marks an optional one.
FUNCTIONS = {
    "Choices and gaps": "if(test, then, otherwise); ismissing(value); fill(value, instead); oneof(value, choice, …)",
    "Numbers": "abs(number); round(number, digits?); floor(number); ceil(number); sqrt(number); log(number); "
    "log10(number); log2(number); log1p(number); exp(number); sin(number); cos(number); tan(number); sign(number); "
    "min(number, number, …); max(number, number, …); number(text)",
    "Text": "length(text); lower(text); upper(text); trim(text); left(text, letters); right(text, letters); "
    "mid(text, from, letters); replace(text, old, new); contains(text, part); startswith(text, part); "
    "endswith(text, part); text(value)",
    "Dates": "date(text); year(date); quarter(date); month(date); week(date); day(date); weekday(date); hour(date); "
    "minute(date); days(from, to)",
}
SIGNATURES = {form.split("(")[0]: form for forms in FUNCTIONS.values() for form in forms.split("; ")}


def parse_formula(text: str) -> Tree:
    if not text.strip():
        raise Refusal("Type a formula, such as [price] / [area].")
    if len(text) > LONGEST:
        raise Refusal(f"A formula holds at most {LONGEST:,} letters. Split it over several steps.")
    parser = Parser(text)
    tree = parser.expression()
    if parser.tokens:
        raise Refusal(
            f"“{parser.tokens[-1][1]}” is not expected there. Put [ ] around a name that has spaces or signs."
        )
    return tree


def columns_in(tree: Tree) -> Iterator[str]:
    if tree[0] == "column":
        yield tree[1]
    elif tree[0] != "value":
        for operand in tree[1:]:
            yield from columns_in(operand)


def reference(name: str) -> str:
    """How a column is written in a formula."""
    return f"[{name.replace(']', ']]')}]"


def _tokens(text: str) -> Iterator[tuple[str, str]]:
    at, text = 0, text.rstrip()
    while at < len(text):
        if not (found := TOKEN.match(text, at)):
            letter = text[at:].lstrip()[0]
            if letter in "[\"'“":
                raise Refusal(f"The formula opens a {letter} and never closes it.")
            raise Refusal(f"“{letter}” has no meaning in a formula. Put [ ] around a name that has spaces or signs.")
        kind = found.lastgroup or ""
        if kind == "sign" or (kind == "word" and found[kind].lower() in ("and", "or", "not")):
            yield "sign", SPELLINGS.get(found[kind], found[kind].lower())
        else:
            yield kind, found[kind]
        at = found.end()


class Parser:
    def __init__(self, text: str) -> None:
        self.tokens = list(_tokens(text))[::-1]

    def expression(self, binding: int = 0, depth: int = 0) -> Tree:
        """An operand, and all the operators after it that bind more tightly than `binding`."""
        tree = self._operand(depth)
        while self.tokens and self.tokens[-1][0] == "sign" and BINDING.get(self.tokens[-1][1], 0) > binding:
            sign, depth = self.tokens.pop()[1], depth + 1
            tree = (sign, tree, self.expression(BINDING[sign] - (sign == "^"), depth))
            if sign in COMPARISONS and any(self._takes(other) for other in COMPARISONS):
                raise Refusal("Write two comparisons with “and” between them, such as 1 < x and x < 5.")
        return tree

    def _takes(self, sign: str) -> bool:
        return self.tokens[-1:] == [("sign", sign)] and bool(self.tokens.pop())

    def _close(self) -> None:
        if not self._takes(")"):
            found = f"“{self.tokens[-1][1]}”" if self.tokens else "the end of the formula"
            raise Refusal(f"A “)” is missing before {found}.")

    def _operand(self, depth: int) -> Tree:
        if depth > DEEPEST:
            raise Refusal("The formula has too many parts. Split it over several steps.")
        if not self.tokens:
            raise Refusal("The formula ends too soon.")
        kind, text = self.tokens.pop()
        if kind == "number":
            return "value", int(text) if text.isdigit() and len(text) < 19 else float(text)
        if kind == "text":
            return "value", text[1:-1].replace(text[0] * 2, text[0])
        if kind == "column":
            return "column", text.replace("]]", "]")
        if kind == "word":
            if self._takes("("):
                return self._function(text.lower(), depth + 1)
            return ("value", CONSTANTS[text.lower()]) if text.lower() in CONSTANTS else ("column", text)
        if text == "(":
            tree = self.expression(0, depth + 1)
            self._close()
            return tree
        if text == "not":
            return "not", self.expression(3, depth + 1)
        if text in ("-", "+"):
            return text, ("value", 0), self.expression(8, depth + 1)
        raise Refusal(f"A value or a column is missing before “{text}”.")

    def _function(self, name: str, depth: int) -> Tree:
        if name not in SIGNATURES:
            close = get_close_matches(name, SIGNATURES, 1)
            raise Refusal(
                f"There is no function “{name}”." + (f" Do you mean {SIGNATURES[close[0]]}?" if close else "")
            )
        operands = [self.expression(0, depth)]
        while self._takes(","):
            operands.append(self.expression(0, depth))
        self._close()
        form = SIGNATURES[name]
        most = form.count(",") + 1
        if len(operands) < most - form.count("?") - form.count("…") or (len(operands) > most and "…" not in form):
            raise Refusal(f"Write it as {form.replace('?', '')}.")
        return name, *operands
