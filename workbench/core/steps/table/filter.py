"""Keeping the rows that meet conditions. Conditions are data, and are never run as code."""

from __future__ import annotations

import operator
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Literal, Self

from workbench.core.calls import Call, call
from workbench.core.errors import Refusal
from workbench.core.frames import require, type_of
from workbench.core.lazy import np, pd
from workbench.core.scope import Scope, columns, levels
from workbench.core.spec import Spec, Values, option
from workbench.core.steps.base import TableStep
from workbench.core.words import count, listing

if TYPE_CHECKING:
    from workbench.core.workspace import Workspace

Test = Literal["eq", "ne", "lt", "le", "gt", "ge", "in", "not_in", "contains", "missing", "present"]
ORDERED = {"ge": "is at least", "gt": "is above", "le": "is at most", "lt": "is below", "eq": "is", "ne": "is not"}
LISTED = {"in": "is one of", "not_in": "is not one of"}
GAPS = {"missing": "is missing", "present": "is not missing"}
WORDED = {"contains": "contains", "eq": "is", "ne": "is not"}
TESTS = {
    "number": ORDERED | LISTED | GAPS,
    "date": ORDERED | GAPS,
    "category": LISTED | WORDED | GAPS,
    "text": WORDED | LISTED | GAPS,
    "boolean": LISTED | GAPS,
}


def _suitable_tests(values: Values, scope: Scope) -> dict[str, str]:
    column = scope.schema.by_name.get(values["column"])
    return TESTS[column.type if column else "number"]


class Condition(Spec):
    kind = "condition"
    label = "Condition"
    column: str = option("", "Column", offer=columns())
    test: Test = option("present", "Test", offer=_suitable_tests)
    value: str = option("", "Value", "Write a date as 2024-01-31.", when={"test": (*ORDERED, "contains")})
    values: tuple[str, ...] = option((), "Values", offer=levels("column"), when={"test": tuple(LISTED)})

    def caption(self) -> str:
        operand = listing(self.values) if self.test in LISTED else "" if self.test in GAPS else self.value
        return f"{self.column} {(ORDERED | LISTED | GAPS | WORDED)[self.test]} {operand}".strip()

    def literal(self, frame: pd.DataFrame) -> tuple[str, str, Any]:
        """The condition as plain data, with its value in the column's type."""
        require(frame, [self.column])
        column_type = type_of(frame[self.column])
        if self.test not in TESTS[column_type]:
            raise Refusal(f"“{self.caption()}” does not suit a {column_type} column. Choose another test.")
        if self.test in GAPS:
            return self.column, self.test, None
        if self.test in LISTED:
            return self.column, self.test, [self._parse(value, column_type) for value in self.values]
        return self.column, self.test, self._parse(self.value, column_type)

    def _parse(self, text: str, column_type: str) -> Any:
        try:
            if column_type == "number":
                return float(text)
            if column_type == "date":
                return pd.to_datetime(text or "none", format="ISO8601").tz_localize(None).isoformat()
        except ValueError:
            example = "12.5" if column_type == "number" else "2024-01-31"
            raise Refusal(f"“{self.column}” needs a {column_type} such as {example}, not “{text}”.") from None
        return text == "True" if column_type == "boolean" else text


class Filter(TableStep):
    """Keep only the rows that meet the conditions."""

    kind = "filter"
    label = "Filter rows"
    group = "Rows"
    on_new_rows = "skip"
    conditions: tuple[Condition, ...] = option((), "Conditions")
    match: Literal["all", "any"] = option("all", "Rows must meet", offer={"all": "All of them", "any": "Any of them"})

    @classmethod
    def suggest(cls, scope: Scope, column: str | None = None) -> Self | None:
        return cls(conditions=(Condition(column=column or next(iter(scope.schema.names()), "")),))

    def caption(self) -> str:
        joiner = " and " if self.match == "all" else " or "
        return f"Keep rows where {joiner.join(c.caption() for c in self.conditions)}" if self.conditions else self.label

    def call(self, frame: pd.DataFrame, workspace: Workspace) -> Call:
        return call(keep_rows, [condition.literal(frame) for condition in self.conditions], match=self.match)

    def remarks(self, before: pd.DataFrame, after: pd.DataFrame, workspace: Workspace) -> Iterator[str]:
        yield f"Dropped {count(len(before) - len(after), 'row')}."


def keep_rows(table: pd.DataFrame, conditions: list[tuple[str, str, Any]], match: str = "all") -> pd.DataFrame:
    masks = [meets(table[name], test, value) for name, test, value in conditions]
    return table[(np.all if match == "all" else np.any)(masks, axis=0)] if masks else table


def meets(column: pd.Series, test: str, value: Any) -> np.ndarray:
    """Which rows pass. A gap passes "missing", and the tests that say what a value is not."""
    if test in ("present", "not_in", "ne"):
        return ~meets(column, {"present": "missing", "not_in": "in", "ne": "eq"}[test], value)
    if test == "missing":
        passed = column.isna()
    elif test == "in":
        passed = column.isin(value)
    elif test == "contains":
        passed = column.str.contains(value, case=False, regex=False, na=False)
    else:
        passed = getattr(operator, test)(column, pd.Timestamp(value) if column.dtype.kind == "M" else value)
    return passed.to_numpy(dtype=bool, na_value=False)
