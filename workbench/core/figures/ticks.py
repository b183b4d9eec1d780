"""Tick labels that an analyst can read. Importing this loads matplotlib."""

from typing import Any

from matplotlib.dates import DateLocator
from matplotlib.ticker import LogFormatterMathtext, LogLocator, NullFormatter, NullLocator, ScalarFormatter

CALENDAR = (-719_000.0, 2_932_896.9)  # Days from 1970 to the years 1 and 9999, beyond which a date cannot be written.


class Thousands(ScalarFormatter):
    """Groups the digits of large numbers, and leaves years alone."""

    def __call__(self, value: float, position: int | None = None) -> str:
        text = super().__call__(value, position)
        low, high = self.axis.get_view_interval() if self.axis else (0, 0)
        digits = text.removeprefix("−")
        if digits.isdigit() and max(abs(low), abs(high)) >= 10_000:
            return text.replace(digits, f"{int(digits):,}")
        return text


def tidy(axis: Any) -> None:
    formatter = axis.get_major_formatter()
    if type(formatter) is ScalarFormatter:
        axis.set_major_formatter(Thousands())
    elif isinstance(formatter, LogFormatterMathtext):  # It writes mathematics, which is switched off.
        _plain_log(axis)
    elif isinstance(axis.get_major_locator(), DateLocator):
        low, high = sorted(axis.get_view_interval())
        if low < CALENDAR[0] or high > CALENDAR[1]:
            span = min(high - low, CALENDAR[1] - CALENDAR[0])
            low = min(max(low, CALENDAR[0]), CALENDAR[1] - span)
            axis.axes.set(**{f"{axis.axis_name}lim": (low, low + span)})


def _plain_log(axis: Any) -> None:
    low, high = sorted(axis.get_view_interval())
    if high < low * 500:
        axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axis.set_major_formatter(lambda value, _: f"{value:,.0f}" if 1000 <= value < 1e9 else f"{value:g}")
    axis.set_minor_locator(NullLocator())
    axis.set_minor_formatter(NullFormatter())
