"""Works out a formula's tree for every row. A gap in gives a gap out, and so does what has no result, such as 1 / 0."""

from __future__ import annotations

import operator
from functools import reduce
from typing import Any

from workbench.core.errors import Refusal
from workbench.core.frames import type_of
from workbench.core.lazy import np, pa, pc, pd
from workbench.core.steps.table.dates import date_part
from workbench.core.steps.table.parts import TEXT, as_category, as_floats, as_text, with_columns
from workbench.core.steps.table.retype import in_type

ARITHMETIC = {"+": "add", "-": "subtract", "*": "multiply", "/": "divide", "%": "mod", "^": "power"}
ARITHMETIC |= {"min": "minimum", "max": "maximum"}
OF_A_NUMBER = ("abs", "floor", "ceil", "sqrt", "log", "log10", "log2", "log1p", "exp", "sin", "cos", "tan", "sign")
OF_A_DATE = ("year", "quarter", "month", "week", "day", "weekday", "hour", "minute")
COMPARED = {"=": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}


def add_formula(table: pd.DataFrame, name: str, tree: Any) -> pd.DataFrame:
    with np.errstate(all="ignore"):
        values = formula_value(table, tree)
    return with_columns(table, {name: as_category(values) if picks_labels(table, tree) else values})


def picks_labels(table: pd.DataFrame, tree: Any) -> bool:
    """Whether the result is always one of some given words or categories."""

    def labels(part: Any) -> bool:
        return part == ("value", None) or picks_labels(table, part)

    if tree[0] in ("if", "fill"):
        return all(map(labels, tree[-2:])) and any(picks_labels(table, part) for part in tree[-2:])
    if tree[0] == "column":
        return type_of(table[tree[1]]) == "category"
    return tree[0] == "value" and isinstance(tree[1], str)


def formula_value(table: pd.DataFrame, tree: Any) -> pd.Series:
    head, *rest = tree
    if head == "column":
        return as_text(table[rest[0]]) if type_of(table[rest[0]]) in ("category", "text") else table[rest[0]]
    if head == "value":
        if isinstance(rest[0], str | bool):
            one = pd.array(rest, dtype=TEXT if isinstance(rest[0], str) else "boolean")
            return pd.Series(one.take(np.zeros(len(table), dtype=int)), index=table.index)
        return pd.Series(np.nan if rest[0] is None else rest[0], index=table.index)
    if head in ("round", "left", "right", "mid", "replace", "contains", "startswith", "endswith"):
        return with_constants(head, formula_value(table, rest[0]), [formula_constant(head, part) for part in rest[1:]])
    if head in COMPARED and ("value", None) in rest:
        raise Refusal("To ask whether a value is missing, write ismissing(value).")
    return combined(head, [formula_value(table, part) for part in rest])


def formula_constant(function: str, tree: Any) -> Any:
    if tree[:2] == ("-", ("value", 0)) and tree[2][0] == "value" and isinstance(tree[2][1], int):
        tree = ("value", -tree[2][1])
    wanted = int if function in ("round", "left", "right", "mid") else str
    if tree[0] != "value" or not isinstance(tree[1], wanted):
        kind = "whole numbers" if wanted is int else "text in quotes"
        raise Refusal(f"After its first value, {function}() needs {kind}.")
    return tree[1]


def needing(wanted: str, use: str, value: pd.Series) -> pd.Series:
    """The operand, if it is of the wanted type. True and false count as 1 and 0, and a gap suits any type."""
    found = type_of(value)
    if found == wanted:
        return value
    if (found, wanted) == ("boolean", "number") or not value.count():
        return in_type(value, wanted)
    remedy = " To join text, use &." if use == "+" and found == "text" else ""
    subject = f"“{value.name}” is" if value.name else "it was given"
    raise Refusal(f"“{use}” needs a {wanted} value there, but {subject} {found}.{remedy}")


def alike(use: str, values: list[pd.Series]) -> list[pd.Series]:
    """Operands in one type. Beside a date, text in quotes is read as a date."""
    types = [type_of(value) for value in values if value.count()] or [type_of(values[0])]
    wanted = "date" if "date" in types else "number" if "number" in types else types[0]
    return as_dates(use, values) if wanted == "date" else [needing(wanted, use, value) for value in values]


def as_dates(use: str, values: list[pd.Series]) -> list[pd.Series]:
    dates = [in_type(value, "date") if type_of(value) == "text" else value for value in values]
    if any(date.count() < value.count() for date, value in zip(dates, values, strict=True)):
        raise Refusal(f'“{use}” needs dates there. Write one as "2024-01-31", or change the column\'s type first.')
    return [needing("date", use, date).astype("datetime64[us]") for date in dates]


def either(test: pd.Series, then: pd.Series, otherwise: pd.Series) -> pd.Series:
    """Arrow does this far more quickly than pandas, above all for text."""
    if type_of(then) == "number":
        then, otherwise = then.astype(float), otherwise.astype(float)
    chosen = pc.if_else(*(pa.array(part, from_pandas=True) for part in (test, then, otherwise)))
    if then.dtype.kind in "fM":
        return pd.Series(chosen.to_numpy(zero_copy_only=False), index=test.index)
    return pd.Series(
        pd.array(chosen, dtype=TEXT) if type_of(then) == "text" else pd.BooleanDtype().__from_arrow__(chosen),
        index=test.index,
    )


def calculated(function: str, use: str, values: list[pd.Series]) -> pd.Series:
    operands = [as_floats(needing("number", use, value)) for value in values]
    result = getattr(np, function)(*operands) if len(operands) < 3 else reduce(getattr(np, function), operands)
    result[np.isinf(result)] = np.nan
    if function == "power":  # To NumPy, a gap to the power of 0 is 1.
        result[np.isnan(operands[0]) | np.isnan(operands[1])] = np.nan
    return pd.Series(result, index=values[0].index)


def combined(head: str, values: list[pd.Series]) -> pd.Series:
    first, dated = values[0], [type_of(value) == "date" for value in values]
    if head == "days" or (head == "-" and dated[0] and type_of(values[1]) != "number"):
        earlier, later = as_dates(head, values if head == "days" else values[::-1])
        return (later - earlier).dt.total_seconds().rename(None) / 86_400
    if head in ("+", "-") and dated[0]:
        days = needing("number", head, values[1])
        shift = pd.to_timedelta(days.where(days.abs() < 100_000), unit="D").astype("timedelta64[us]")
        return first.astype("datetime64[us]") + (shift if head == "+" else -shift)
    if head in ARITHMETIC or head in OF_A_NUMBER:
        return calculated(ARITHMETIC.get(head, head), head, values)
    if head in COMPARED:
        left, right = alike(head, values)
        return getattr(operator, COMPARED[head])(left, right).astype("boolean").mask(left.isna() | right.isna())
    if head == "oneof":
        return reduce(operator.or_, [combined("=", [first, value]) for value in values[1:]])
    if head in ("and", "or", "not"):
        truths = [needing("boolean", head, value).astype("boolean") for value in values]
        return ~truths[0] if head == "not" else getattr(operator, f"{head}_")(*truths)
    if head == "if":
        return either(needing("boolean", head, first), *alike(head, values[1:]))
    if head == "fill":
        return either(first.notna(), *alike(head, values))
    if head == "ismissing":
        return first.isna().astype("boolean")
    if head in OF_A_DATE:
        return date_part(needing("date", head, first), head)
    if head in ("number", "date", "text"):
        return in_type(first, head)
    if head == "&":
        return as_text(first) + as_text(values[1])
    words = as_text(first).str
    return words.len().astype(float) if head == "length" else getattr(words, "strip" if head == "trim" else head)()


def with_constants(head: str, value: pd.Series, given: list[Any]) -> pd.Series:
    if head == "round":  # Halves go away from zero, as in a spreadsheet.
        numbers, scale = as_floats(needing("number", head, value)), 10.0 ** np.clip(given[0] if given else 0, -300, 300)
        scaled = np.abs(numbers) * scale
        rounded = np.sign(numbers) * np.floor(np.nextafter(scaled, np.inf) + 0.5) / scale
        return pd.Series(np.where(scaled < 2**50, rounded, numbers), index=value.index)
    words = as_text(value).str
    if head == "replace":
        if not given[0]:
            raise Refusal("replace() needs some text to look for.")
        return words.replace(*given, regex=False)
    if head in ("contains", "startswith", "endswith"):
        found = words.contains(given[0], regex=False) if head == "contains" else getattr(words, head)(given[0])
        return found.astype("boolean")
    if min(given) < 1:
        raise Refusal(f"{head}() counts letters from 1.")
    if head == "mid":
        return words.slice(given[0] - 1, given[0] - 1 + given[1])
    return words.slice(0, given[0]) if head == "left" else words.slice(-given[0])
