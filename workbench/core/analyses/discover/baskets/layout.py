"""How a table holds its baskets, and a guess at that from its schema."""

from __future__ import annotations

import re
from collections import Counter
from typing import Any, Literal, Self

from workbench.core.analyses.discover.baskets.mining import ABSENT, PRESENT, likely_separator
from workbench.core.errors import Refusal
from workbench.core.frames import require
from workbench.core.lazy import pd
from workbench.core.names import looks_like_id
from workbench.core.schema import Column, Schema
from workbench.core.scope import columns
from workbench.core.spec import Spec, option

FORMS = {
    "lines": "A row of item names",
    "long": "A row for each item bought",
    "wide": "A column for each item",
    "text": "A list in one column",
    "values": "Each column's value is an item",
}
BASKET = re.compile(
    r"basket|order|invoice|transaction|receipt|bill(?!ing)|cart|ticket|^tid$|주문|거래|영수증|장바구니", re.I
)
BUYER = re.compile(r"customer|member|user|client|고객|회원", re.I)
ITEM = re.compile(r"item|product|article|description|sku|goods|movie|상품|품목|제품|메뉴", re.I)
LABELS: Any = ("category", "text")


class Layout(Spec):
    form: Literal["", "lines", "long", "wide", "text", "values"] = option("", "Baskets are laid out as", offer=FORMS)
    basket: str = option("", "Basket column", "Such as an order number.", offer=columns(), when={"form": "long"})
    item: str = option("", "Item column", offer=columns(*LABELS, "number"), when={"form": "long"})
    column: str = option("", "Column of lists", offer=columns(*LABELS), when={"form": "text"})
    separator: str = option("", "Separator", blank="Detect", when={"form": "text"}, rare=True)
    columns: tuple[str, ...] = option(
        (), "Columns", offer=columns(), blank="Chosen for you", when={"form": ("lines", "wide", "values")}
    )

    def guessed(self, schema: Schema) -> Self:
        form, guesses = self.form or _form(schema), {}
        if form == "long":
            guesses = dict(zip(("basket", "item"), _long_pair(schema), strict=True))
        elif form == "text":
            guesses = {"column": _list_column(schema) or next(iter(schema.names(*LABELS)), "")}
        unset = {name: guess for name, guess in guesses.items() if getattr(self, name) not in schema.by_name}
        return self.but(form=form, **unset)

    def item_columns(self, schema: Schema) -> list[str]:
        finders = {"lines": _slots, "wide": _flags, "values": _few_valued}
        return list(self.columns) or (finders[self.form](schema) if self.form in finders else [])

    def reading(self, frame: pd.DataFrame, names: list[str]) -> dict[str, Any]:
        names = {"long": [self.basket, self.item], "text": [self.column]}.get(self.form, names)
        if not self.form or not names or not all(names):
            raise Refusal("Choose how the baskets are laid out, and the columns that hold their items.")
        require(frame, names)
        return {"form": self.form, "columns": names, "separator": self.separator if self.form == "text" else ""}


def _form(schema: Schema) -> str:
    flags, slots = _flags(schema), _slots(schema)
    if len(flags) >= max(2, 0.6 * len(schema.columns)):
        return "wide"
    if len(slots) >= max(2, 0.5 * len(schema.columns)) and _hold_items([schema.by_name[name] for name in slots]):
        return "lines"
    if _list_column(schema):
        return "text"
    basket, item = _long_pair(schema)
    named = (BASKET.search(basket) or BUYER.search(basket)) and ITEM.search(item)
    many = basket and item and schema.by_name[basket].distinct >= min(20, schema.rows / 10)
    return "long" if many and (named or len(schema.columns) <= 3) else "values"


def _hold_items(slots: list[Column]) -> bool:
    """Baskets differ in size, so later columns have more gaps. Answers on one scale share their words too."""
    return slots[-1].missing > slots[0].missing or all(ITEM.search(column.name) for column in slots)


def _is_flag(column: Column) -> bool:
    """Yes or no in any spelling, or a quantity that is often none."""
    if column.type == "number" and column.levels and all(level.isdigit() for level in column.levels):
        return (
            "0" in column.levels[:3]
            or set(column.levels) <= {"0", "1"}
            or (column.missing > 0 and column.distinct < 20)
        )
    return bool(column.levels) and {level.lower() for level in column.levels} <= ABSENT | PRESENT


def _flags(schema: Schema) -> list[str]:
    return [c.name for c in schema.columns if _is_flag(c) and not (c.unique and not c.missing and c.distinct > 2)]


def _slots(schema: Schema) -> list[str]:
    """Columns that draw on one stock of names, or are numbered as such."""
    if len(numbered := [name for name in schema.names() if re.fullmatch(r"item[ _]?\d+", name, re.I)]) > 1:
        return numbered
    stocks = {c.name: c.levels for c in schema.columns[:300] if c.type in LABELS and c.levels and not _is_flag(c)}
    homes = Counter(level for stock in stocks.values() for level in stock)
    return [name for name, stock in stocks.items() if sum(homes[level] > 1 for level in stock) >= len(stock) / 3]


def _few_valued(schema: Schema) -> list[str]:
    return [name for name in schema.informative("category", "boolean") if schema.by_name[name].distinct <= 50]


def _list_column(schema: Schema) -> str:
    """The column whose cells split into parts that recur the most."""
    scores = {"": 1.3}
    for name in schema.names(*LABELS)[:50]:
        cells = schema.by_name[name].levels
        separator = likely_separator(list(cells))
        parts = [part.strip() for cell in cells for part in cell.split(separator)]
        if (
            separator not in " /"
            and len({cell.count(separator) for cell in cells}) > 1
            and len(parts) > 1.3 * len(cells)
        ):
            scores[name] = len(parts) / len(set(parts))
    return max(scores, key=scores.__getitem__)


def _long_pair(schema: Schema) -> tuple[str, str]:
    repeating = [column for column in schema.columns if not column.unique and column.distinct > 1]

    def basket_rank(column: Column) -> tuple[bool, ...]:
        hints = (bool(test(column.name)) for test in (BASKET.search, BUYER.search, looks_like_id))
        return column.type != "date", not ITEM.search(column.name), *hints

    basket = max(repeating, key=lambda column: (basket_rank(column), column.distinct), default=None)
    rest = [column for column in repeating if column is not basket and column.type in (*LABELS, "number")]
    item = max(rest, key=lambda c: (bool(ITEM.search(c.name)), c.type in LABELS, c.distinct), default=None)
    return basket.name if basket else "", item.name if item else ""
