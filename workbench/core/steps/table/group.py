"""One row for each group, or for each step of time."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Literal, Self

from workbench.core.calls import Call, call
from workbench.core.errors import Refusal
from workbench.core.frames import require, type_of
from workbench.core.lazy import np, pd
from workbench.core.scope import Scope, columns
from workbench.core.spec import Spec, Values, option
from workbench.core.steps.base import TableStep
from workbench.core.steps.table.parts import as_floats, group_codes, only_columns
from workbench.core.steps.table.shapes import OneColumnStep, require_room, suited
from workbench.core.words import count, listing, unused

if TYPE_CHECKING:
    from workbench.core.workspace import Workspace

Summary = Literal["mean", "sum", "median", "min", "max", "std", "count", "nunique", "first", "last"]
ANY_TYPE = {"count": "Count", "nunique": "Different values", "first": "First", "last": "Last"}
EXTREMES = {"min": "Minimum", "max": "Maximum"}
SUMMARIES = {"mean": "Mean", "sum": "Sum", "median": "Median", **EXTREMES, "std": "Standard deviation", **ANY_TYPE}
SUITED = {"number": SUMMARIES, "boolean": SUMMARIES, "date": EXTREMES | ANY_TYPE}
SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": 86_400, "week": 604_800}
MONTHS = {"month": 1, "quarter": 3, "year": 12}


def _summaries(values: Values, scope: Scope) -> dict[str, str]:
    column = scope.schema.by_name.get(values["column"])
    return SUITED.get(column.type, ANY_TYPE) if column else SUMMARIES


class Measure(Spec):
    kind = "measure"
    label = "Summary"
    column: str = option("", "Of", offer=columns())
    function: Summary = option("mean", "Take the", offer=_summaries)

    @classmethod
    def suggest(cls, scope: Scope) -> Self:
        return cls(column=suited(scope, None, ("number",)) or "")

    def caption(self) -> str:
        return f"{self.column} {SUMMARIES[self.function].lower()}"

    def check(self, frame: pd.DataFrame) -> None:
        require(frame, [self.column])
        if self.function not in SUITED.get(column_type := type_of(frame[self.column]), ANY_TYPE):
            raise Refusal(
                f"“{self.column}” is a {column_type} column, which has no {SUMMARIES[self.function].lower()}."
            )


def _named(measures: tuple[Measure, ...], frame: pd.DataFrame, keys: list[str]) -> dict[str, tuple[str, str]]:
    """The columns to make, each with what it summarises and how. The first counts the rows."""
    made = {unused("rows", keys): (keys[0], "size")}
    for measure in dict.fromkeys(measures):
        measure.check(frame)
        made[unused(measure.caption(), [*keys, *made])] = (measure.column, measure.function)
    return made


class Aggregate(TableStep):
    """Make one row for each group, with its number of rows and the summaries that you add. Gaps form a group."""

    kind = "aggregate"
    label = "Group and aggregate"
    charted = False
    group = "Reshape"
    on_new_rows = "reshapes"
    by: tuple[str, ...] = option((), "Group by", offer=columns())
    measures: tuple[Measure, ...] = option((), "Summaries")

    @classmethod
    def suggest(cls, scope: Scope, column: str | None = None) -> Self | None:
        if column and scope.schema.by_name[column].unique:
            return None
        name = column or next(iter(scope.schema.groupings()), "") or suited(scope, None, ())
        return cls(by=(name,) if name else ())

    def reads(self) -> tuple[str, ...]:
        return (*self.by, *(measure.column for measure in self.measures))

    def caption(self) -> str:
        return f"Group by {listing(self.by)}" if self.by else self.label

    def call(self, frame: pd.DataFrame, workspace: Workspace) -> Call:
        require(frame, self.by or [None])
        return call(aggregate, list(self.by), _named(self.measures, frame, list(self.by)))


def summarised(column: pd.Series, keys: Any, function: str) -> pd.Series:
    if column.dtype.kind == "b" and function not in ("first", "last"):
        column = pd.Series(as_floats(column), index=column.index)
    groups = column.groupby(keys, observed=False)
    values = groups.sum(min_count=1) if function == "sum" else getattr(groups, function)()  # No values have no sum.
    return values.astype("int64") if function in ("size", "count", "nunique") else values


def aggregate(table: pd.DataFrame, by: list[str], made: dict[str, tuple[str, str]]) -> pd.DataFrame:
    codes, first = group_codes(table, by)
    groups = pd.Categorical.from_codes(codes, pd.RangeIndex(len(first)))
    parts = {name: table[name].take(first) for name in by}
    parts |= {new: summarised(table[name], groups, function) for new, (name, function) in made.items()}
    return pd.DataFrame({name: part.reset_index(drop=True) for name, part in parts.items()})


class TimeSteps(OneColumnStep):
    """Make one row for each step of time, with its number of rows and any summaries. Empty steps count 0."""

    kind = "time_steps"
    label = "Count in time steps"
    group = "Reshape"
    on_new_rows = "reshapes"
    types = ("date",)
    column: str = option("", "Date column", offer=columns(*types))
    every: int = option(1, "Every", low=1, high=100_000)
    unit: Literal["second", "minute", "hour", "day", "week", "month", "quarter", "year"] = option(
        "day", "Unit", "Weeks start on Monday.", offer={unit: f"{unit.title()}s" for unit in (*SECONDS, *MONTHS)}
    )
    by: tuple[str, ...] = option((), "For each", offer=columns(), blank="The whole table")
    measures: tuple[Measure, ...] = option((), "Summaries")

    def reads(self) -> tuple[str, ...]:
        return (self.column, *self.by, *(measure.column for measure in self.measures))

    def caption(self) -> str:
        length = self.unit if self.every == 1 else count(self.every, self.unit)
        return f"{'Summarise' if self.measures else 'Count'} every {length} of {self.column}"

    def call(self, frame: pd.DataFrame, workspace: Workspace) -> Call:
        dates, by = self.chosen(frame), [name for name in self.by if name != self.column]
        require(frame, by)
        if not dates.count():
            raise Refusal(f"“{self.column}” holds no dates.")
        made, monthly = _named(self.measures, frame, [self.column, *by]), self.unit in MONTHS
        length = self.every * (MONTHS | SECONDS)[self.unit]
        seconds = dates.max().timestamp() - dates.min().timestamp()
        steps = seconds / length / (30 * 86_400 if monthly else 1) + 1
        groups = len(group_codes(frame, by)[1]) if by else 1
        cause = f"“{self.column}” runs from {dates.min():%Y-%m-%d} to {dates.max():%Y-%m-%d}. Choose longer steps."
        require_room(steps * groups, 2 * (len(made) + len(by) + 1), cause)
        return call(in_time_steps, self.column, length, "M" if monthly else "s", by, made)

    def remarks(self, before: pd.DataFrame, after: pd.DataFrame, workspace: Workspace) -> Iterator[str]:
        if empty := int((after.iloc[:, 1 + len(set(self.by) - {self.column})] == 0).sum()):
            yield f"The count is 0 in {count(empty, 'row')}."
        if undated := int(before[self.column].isna().sum()):
            yield f"Dropped {count(undated, 'row')} with no date."


def in_time_steps(
    table: pd.DataFrame, name: str, length: int, unit: str, by: list[str], made: dict[str, tuple[str, str]]
) -> pd.DataFrame:
    """Steps of `length` seconds ("s") start at a midnight, weeks on a Monday, and months ("M") from a January."""
    table = table[table[name].notna()] if table[name].hasnans else table
    times = table[name].to_numpy().astype(f"datetime64[{unit}]").astype("int64")
    origin = times.min() - times.min() % (12 if unit == "M" else 86_400)
    if unit == "s" and length % 604_800 == 0:
        origin -= (origin // 86_400 + 3) % 7 * 86_400
    origin += (times.min() - origin) // length * length
    steps = (times - origin) // length
    groups, first = group_codes(table, by)
    keys = only_columns(table, by).take(first)
    every = np.arange((steps.max() + 1) * len(keys))
    result = keys.take(every % len(keys)).reset_index(drop=True)
    starts = (origin + every // len(keys) * length).astype(f"datetime64[{unit}]")
    result.insert(0, name, starts.astype("datetime64[us]"))
    for new, (column, function) in made.items():
        values = summarised(table[column], steps * len(keys) + groups, function)
        counted = function in ("size", "count", "nunique", "sum")
        result[new] = values.reindex(every, fill_value=0) if counted else values.reindex(every)
    return result
