"""Numbers that are made from dates and from other things that come round again."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from workbench.core.calls import Call, call
from workbench.core.errors import Refusal
from workbench.core.lazy import np, pd
from workbench.core.scope import Scope, columns
from workbench.core.spec import Values, option
from workbench.core.steps.table.parts import as_floats, with_columns
from workbench.core.steps.table.shapes import OneColumnStep
from workbench.core.words import listing, unused

if TYPE_CHECKING:
    from workbench.core.workspace import Workspace

Part = Literal[
    "year", "quarter", "month", "week", "day", "weekday", "weekend", "day of year", "hour", "minute", "date", "seconds"
]
PARTS = {
    "year": "Year",
    "quarter": "Quarter",
    "month": "Month",
    "week": "Week of the year (ISO)",
    "day": "Day of the month",
    "weekday": "Weekday (Monday is 0)",
    "weekend": "Is a weekend",
    "day of year": "Day of the year",
    "hour": "Hour",
    "minute": "Minute",
    "date": "The date without its time",
    "seconds": "Seconds since 1970",
}


class DateParts(OneColumnStep):
    """Add columns for the parts of a date, such as its month or its weekday."""

    kind = "date_parts"
    label = "Date parts"
    group = "New columns"
    types = ("date",)
    column: str = option("", "Column", offer=columns(*types))
    parts: tuple[Part, ...] = option(("year", "month", "weekday"), "Parts", offer=PARTS)

    def caption(self) -> str:
        return f"Add the {listing(self.parts)} of {self.column}" if self.parts and self.column else self.label

    def call(self, frame: pd.DataFrame, workspace: Workspace) -> Call:
        self.chosen(frame)
        if not self.parts:
            raise Refusal("Choose the parts to add.")
        names = {part: unused(f"{self.column} {part}", frame.columns) for part in self.parts}
        return call(add_date_parts, self.column, names)


def date_part(dates: pd.Series, part: str) -> pd.Series:
    if part == "date":
        return dates.dt.normalize()
    if part == "weekend":
        return (dates.dt.weekday >= 5).astype("boolean").mask(dates.isna())
    if part == "seconds":
        return (dates - pd.Timestamp(0).as_unit("s")).dt.total_seconds()
    values = dates.dt.isocalendar().week if part == "week" else getattr(dates.dt, part.replace(" ", "_"))
    return values.astype(float if values.hasnans else "int64")


def add_date_parts(table: pd.DataFrame, name: str, names: dict[str, str]) -> pd.DataFrame:
    return with_columns(table, {new: date_part(table[name], part) for part, new in names.items()}, after=name)


def _is_date(values: Values, scope: Scope) -> bool:
    return values["column"] in scope.schema.names("date")


class Cycle(OneColumnStep):
    """Add the sine and cosine of something that comes round, so that a model sees 23:00 as close to 01:00."""

    kind = "cycle"
    label = "Sine and cosine"
    group = "New columns"
    types = ("number", "date")
    column: str = option("", "Column", offer=columns(*types))
    period: float = option(
        24.0,
        "Comes round after",
        "24 for hours, 7 for weekdays, 12 for months, 360 for degrees.",
        when=lambda values, scope: not _is_date(values, scope),
        low=1e-9,
    )
    span: Literal["day", "week", "year"] = option(
        "year", "Comes round each", offer={"day": "Day", "week": "Week", "year": "Year"}, when=_is_date
    )

    def caption(self) -> str:
        return f"Add the sine and cosine of {self.column}"

    def call(self, frame: pd.DataFrame, workspace: Workspace) -> Call:
        dated = self.chosen(frame).dtype.kind == "M"
        stem = f"{self.column} {self.span}" if dated else self.column
        names = [unused(f"{stem} {wave}", frame.columns) for wave in ("sin", "cos")]
        return call(add_cycle, self.column, self.span if dated else self.period, names)


def add_cycle(table: pd.DataFrame, name: str, period: float | str, names: list[str]) -> pd.DataFrame:
    column = table[name]
    if isinstance(period, str):
        turns = as_floats(date_part(column, "seconds")) / 86400 % 1
        if period == "week":
            turns = (turns + as_floats(column.dt.weekday)) / 7
        elif period == "year":
            turns = (turns + as_floats(column.dt.day_of_year) - 1) / (365 + as_floats(column.dt.is_leap_year))
    else:
        turns = as_floats(column) / period
    with np.errstate(invalid="ignore"):
        waves = np.sin(2 * np.pi * turns), np.cos(2 * np.pi * turns)
    return with_columns(table, dict(zip(names, waves, strict=True)), after=name)
