"""Keeping the rows that meet conditions. Conditions are data, and are never run as code."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, Any, Literal, Self

from workbench.core.calls import Call, call
from workbench.core.errors import Refusal
from workbench.core.frames import require, type_of
from workbench.core.lazy import np, pd
from workbench.core.scope import Scope, columns, levels
from workbench.core.spec import Spec, Values, option
from workbench.core.steps.table.cells import parse_cell
from workbench.core.steps.table.rows import RowsStep
from workbench.core.words import listing

if TYPE_CHECKING:
    from workbench.core.workspace import Workspace

Test = Literal[
    "eq",
    "ne",
    "lt",
    "le",
    "gt",
    "ge",
    "in",
    "not_in",
    "contains",
    "not_contains",
    "starts",
    "ends",
    "missing",
    "present",
]
ORDERED = {"ge": "is at least", "gt": "is above", "le": "is at most", "lt": "is below", "eq": "is", "ne": "is not"}
LISTED = {"in": "is one of", "not_in": "is not one of"}
GAPS = {"missing": "is missing", "present": "is not missing"}
PARTLY = {"contains": "contains", "not_contains": "does not contain", "starts": "starts with", "ends": "ends with"}
WORDED = PARTLY | {"eq": "is", "ne": "is not"}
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
    value: str = option("", "Value", "Write a date as 2024-01-31.", when={"test": (*ORDERED, *PARTLY)})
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
            return self.column, self.test, [parse_cell(value, column_type, self.column) for value in self.values]
        if (value := parse_cell(self.value, column_type, self.column)) is None:
            raise Refusal(f"Type the value to compare “{self.column}” with.")
        whole_day = column_type == "date" and ":" not in self.value
        return self.column, self.test, value[:10] if whole_day else value


class Filter(RowsStep):
    """Keep only the rows that meet the conditions."""

    kind = "filter"
    label = "Filter rows"
    conditions: tuple[Condition, ...] = option((), "Conditions")
    match: Literal["all", "any"] = option("all", "Rows must meet", offer={"all": "All of them", "any": "Any of them"})
    drop: bool = option(False, "Drop those rows instead")

    @classmethod
    def suggest(cls, scope: Scope, column: str | None = None) -> Self | None:
        return cls(conditions=(Condition(column=column or next(iter(scope.schema.names()), "")),))

    def reads(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(condition.column for condition in self.conditions))

    def caption(self) -> str:
        joiner = " and " if self.match == "all" else " or "
        where = joiner.join(condition.caption() for condition in self.conditions)
        return f"{'Drop' if self.drop else 'Keep'} rows where {where}" if where else self.label

    def call(self, frame: pd.DataFrame, workspace: Workspace) -> Call:
        conditions = [condition.literal(frame) for condition in self.conditions]
        return call(keep_rows, conditions, match=self.match, **({"drop": True} if self.drop else {}))


def keep_rows(
    table: pd.DataFrame, conditions: list[tuple[str, str, Any]], match: str = "all", drop: bool = False
) -> pd.DataFrame:
    masks = [meets(table[name], test, value) for name, test, value in conditions]
    return table[(np.all if match == "all" else np.any)(masks, axis=0) != drop] if masks else table


def meets(column: pd.Series, test: str, value: Any) -> np.ndarray:
    """Which rows pass. A gap passes "missing", and the tests that say what a value is not."""
    opposites = {"present": "missing", "not_in": "in", "ne": "eq", "not_contains": "contains"}
    if test in opposites:
        return ~meets(column, opposites[test], value)
    if test == "missing":
        passed = column.isna()
    elif test == "in":
        passed = column.isin(value)
    elif test == "contains":
        passed = column.str.contains(value, case=False, regex=False, na=False)
    elif test in ("starts", "ends"):
        passed = getattr(column.str.lower().astype("string").str, f"{test}with")(value.lower())
    elif column.dtype.kind == "M":  # A date with no time stands for its whole day.
        passed = getattr(operator, test)(column if "T" in value else column.dt.normalize(), pd.Timestamp(value))
    else:
        passed = getattr(operator, test)(column, value)
    return passed.to_numpy(dtype=bool, na_value=False)
