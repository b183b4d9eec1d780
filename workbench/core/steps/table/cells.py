"""Typed values, and the step that puts one in a cell."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from datetime import datetime
from typing import TYPE_CHECKING, Any

from workbench.core.calls import Call, call
from workbench.core.errors import Refusal
from workbench.core.frames import require, type_of
from workbench.core.lazy import np, pd
from workbench.core.readings import same_rows
from workbench.core.scope import columns
from workbench.core.spec import option
from workbench.core.steps.base import TableStep
from workbench.core.steps.table.parts import with_columns
from workbench.core.steps.table.shapes import blanked
from workbench.core.words import shorten

if TYPE_CHECKING:
    from workbench.core.workspace import Workspace

TRUTHS = {
    **dict.fromkeys(("true", "t", "yes", "y", "1", "예", "네", "참", "o"), True),
    **dict.fromkeys(("false", "f", "no", "n", "0", "아니오", "아니요", "거짓", "x"), False),
}
EXAMPLES = {"number": "a number such as 12.5", "date": "a date such as 2024-01-31", "boolean": "True or False"}


def parse_cell(text: str, column_type: str, name: str) -> Any:
    """What was typed, as plain data of the column's type; a date is ISO text. Nothing typed is None, a gap."""
    if column_type in ("text", "category"):
        return text or None
    if not (typed := text.strip()):
        return None
    try:
        return {"number": _number, "date": _date, "boolean": lambda word: TRUTHS[word.lower()]}[column_type](typed)
    except (ValueError, KeyError):
        raise Refusal(f"“{name}” needs {EXAMPLES[column_type]}, not “{text}”.") from None


def _number(text: str) -> float:
    if re.fullmatch(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", text):
        text = text.replace(",", "")
    if re.fullmatch(r"[-+]?\d{1,18}", text):
        return int(text)  # A long code would lose its last digits as a float.
    if math.isnan(value := float(text)):
        raise ValueError(text)
    return value


def _date(text: str) -> str:
    if day := re.match(r"(\d{4})[-./년] *(\d\d?)[-./월] *(\d\d?)[.일]?", text):
        text = f"{day[1]}-{day[2]:0>2}-{day[3]:0>2}" + re.sub(r" (\d):", r" 0\1:", text[day.end() :])
    return datetime.fromisoformat(text).replace(tzinfo=None).isoformat()


class EditCell(TableStep):
    """Change one cell. The edit belongs to this file, and is skipped if another takes its place."""

    kind = "edit_cell"
    label = "Edit a cell"
    charted = False
    group = "Values"
    on_new_rows = "skip"
    source: str = ""  # The id of the source that it was made in.
    row: int = option(0, "Row", "As numbered at the left of the grid.", low=0, editor="row_number")
    column: str = option("", "Column", offer=columns())
    value: str = option("", "Value", blank="A gap")

    def caption(self) -> str:
        return f"Set {self.column} in row {self.row + 1:,} to {shorten(self.value) or 'a gap'}"

    def misfit(self, source_id: str) -> str:
        stale = self.source and not same_rows(self.source, source_id)
        return "Skipped: this edit was made before the file was swapped, or its rows changed." if stale else ""

    def call(self, frame: pd.DataFrame, workspace: Workspace) -> Call:
        require(frame, [self.column])
        if self.row not in frame.index:
            raise Refusal(f"The table has no row {self.row + 1:,} at this step. Move the edit up, or remove it.")
        value = parse_cell(self.value, type_of(frame[self.column]), self.column)
        return call(set_cell, self.row, self.column, value)

    def remarks(self, before: pd.DataFrame, after: pd.DataFrame, workspace: Workspace) -> Iterator[str]:
        return blanked(before[self.column], after[self.column])


def set_cell(table: pd.DataFrame, row: int, name: str, value: Any) -> pd.DataFrame:
    return with_columns(table, {name: put_value(table[name], table.index == row, value)})


def put_value(column: pd.Series, where: np.ndarray, value: Any) -> pd.Series:
    """The column with a value, or for None a gap, in some rows. Its type stays."""
    if column.dtype.kind in "iuf":
        whole = column.dtype.kind != "f" and isinstance(value, int)
        column = column.astype("int64" if whole else float)
    elif column.dtype.kind == "M" and value is not None:
        column, value = column.astype("datetime64[us]"), pd.Timestamp(value)
    elif column.dtype.kind == "b":
        column = column.astype("boolean")
    elif isinstance(column.dtype, pd.CategoricalDtype) and value is not None and value not in column.cat.categories:
        column = column.cat.add_categories([value])
    return column.mask(where) if value is None else column.mask(where, value)
