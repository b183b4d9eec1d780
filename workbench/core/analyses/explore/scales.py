"""A number or date column along an axis. Dates are days from 1970, as matplotlib counts them."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from workbench.core import spread
from workbench.core.errors import Refusal
from workbench.core.figures.canvas import Range
from workbench.core.frames import require, type_of
from workbench.core.lazy import np, pd
from workbench.core.profile.columns import date_text
from workbench.core.schema import literal_of
from workbench.core.steps.table.filter import Condition
from workbench.core.words import count, number

if TYPE_CHECKING:
    from matplotlib.axes import Axes

DAY = 86_400_000_000  # Microseconds.
CALENDAR = (-719_162.0, 2_932_896.99999)  # The years 1 to 9999.
LARGEST = 1e300  # Beyond this, the length of an axis would itself be infinite.
STEPS = (1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10)
CLOCK_STEPS = (1, 5, 15, 60, 300, 900, 1800, 3600, 10_800, 21_600, 43_200)  # Seconds.


def days(moments: np.ndarray) -> np.ndarray:
    return (moments.astype("datetime64[us]", copy=False) - np.datetime64(0, "us")) / np.timedelta64(DAY, "us")


@dataclass(frozen=True)
class Scale:
    name: str
    dates: bool = False
    log: bool = False

    @classmethod
    def of(cls, frame: pd.DataFrame, name: str, log: bool = False) -> Scale:
        require(frame, [name], "number", "date")
        dates = type_of(frame[name]) == "date"
        return cls(name, dates, log and not dates)

    def read(self, frame: pd.DataFrame) -> np.ndarray:
        column = frame[self.name]
        return days(column.to_numpy()) if self.dates else column.to_numpy(float, na_value=np.nan)

    def flat(self, values: Any) -> Any:
        """Values in the units in which the axis is even."""
        return np.log10(values) if self.log else values

    def unflat(self, places: Any) -> Any:
        return 10.0**places if self.log else places

    def text(self, value: float) -> str:
        if self.dates:
            return date_text(round(value * 86_400) * 1_000_000)
        return str(int(value)) if 1000 <= value < 10_000 and value == int(value) else number(value)

    def literal(self, value: float) -> str:
        """As a condition spells it."""
        if self.dates:
            return date_text(round(min(max(value, CALENDAR[0]), CALENDAR[1]) * 86_400_000) * 1000)
        return literal_of(value)

    def rounded(self, value: float, span: float) -> float:
        """To the digits that matter within a span."""
        if self.dates:
            return float(round(value)) if span > 60 else round(value * 86_400) / 86_400
        size = min(span, abs(value)) or abs(value) or 1
        return round(float(value), 2 - math.floor(math.log10(min(size, LARGEST))))

    def between(self, low: float | None, high: float | None, closed: bool = False) -> tuple[Condition, ...]:
        ends: tuple[tuple[Any, float | None], ...] = (("ge", low), ("le" if closed else "lt", high))
        return tuple(Condition(column=self.name, test=t, value=self.literal(v)) for t, v in ends if v is not None)

    def dragged(self, ends: Range) -> tuple[Condition, ...]:
        low, high = (self.rounded(end, ends[1] - ends[0]) for end in ends)
        return self.between(low, high, closed=True)

    def limits(self, low: float, high: float, margin: float = 0.04) -> Range:
        low, high = self.flat(low), self.flat(high)
        spare = (high - low) * margin if high > low else 0.5 if self.dates else max(abs(low) * 0.05, 0.5)
        spare = max(spare, abs(low) * 1e-13)
        return self.unflat(low - spare), self.unflat(high + spare)

    def fit(self, axes: Axes, direction: Literal["x", "y"], limits: Range, ticks: int = 8) -> None:
        from matplotlib.dates import AutoDateLocator, ConciseDateFormatter

        axes.set(**({f"{direction}scale": "log"} if self.log else {}), **{f"{direction}lim": limits})
        if self.dates:
            axis = axes.xaxis if direction == "x" else axes.yaxis
            axis.set_major_locator(locator := AutoDateLocator(minticks=2, maxticks=max(ticks, 6)))
            axis.set_major_formatter(ConciseDateFormatter(locator))

    def edges(self, ordered: np.ndarray, bars: int) -> np.ndarray:
        """Round edges for about this many bars. Whole numbers and months are never split."""
        low, high = float(ordered[0]), float(ordered[-1])
        wanted = (high - low) / bars
        if low == high:
            return np.array(self.limits(low, high))
        if self.log:
            inner = [float(f"{edge:.4g}") for edge in np.geomspace(low, high, bars + 1)[1:-1]]
            return np.unique(np.clip([low, *inner, high], low, high))
        whole = not (ordered[:: max(len(ordered) // 2000, 1)] % 1).any()
        if self.dates and wanted >= 20:
            months = next((m for m in (1, 2, 3, 6) if m * 38 >= wanted), 12 * max(round(wanted / 365), 1))
            first, last = (np.array([low, high]) * DAY).astype("datetime64[us]").astype("datetime64[M]").astype(int)
            return days(np.arange(first - first % months, last + months + 1, months).astype("datetime64[M]")).clip(
                max=max(CALENDAR[1], high)
            )
        if self.dates and wanted < 0.5 and not whole:
            step = next(seconds for seconds in CLOCK_STEPS if seconds >= wanted * 86_400)
            return np.arange(low * 86_400 // step, high * 86_400 // step + 2) * step / 86_400
        power = 10.0 ** math.floor(math.log10(wanted))
        size = min((s * power for s in STEPS), key=lambda size: abs(size - wanted))
        size = max(round(size), 1) if whole or self.dates else size
        edges = np.round(np.arange(low // size, high // size + 2) * size, 1 - math.floor(math.log10(size)))
        edges = edges - 0.5 if size == 1 and whole and not self.dates and high % 1 == 0 else edges
        edges[0], edges[-1] = min(edges[0], low), max(edges[-1], high)
        return np.unique(edges)


@dataclass(frozen=True)
class Measured:
    """A column's values, which of them an axis can show, and why not the others."""

    scale: Scale
    values: np.ndarray
    kept: np.ndarray
    ordered: np.ndarray  # The kept values.
    far_off: np.ndarray  # The positions of the far-off values that were set aside.
    remark: str

    @classmethod
    def of(cls, frame: pd.DataFrame, name: str, log: bool, far_off: bool) -> Measured:
        scale = Scale.of(frame, name, log)
        values = scale.read(frame)
        everything = np.sort(values)
        finite = spread.within(everything, -LARGEST, LARGEST)
        usable = finite[np.searchsorted(finite, 0, "right") :] if scale.log else finite
        if not len(usable):
            raise Refusal(f"“{name}” has no values {'above zero for a log axis' if len(finite) else 'to draw'}.")
        shown = usable if far_off or scale.log else spread.bulk(usable)
        kept = (values >= shown[0]) & (values <= shown[-1])
        far = np.flatnonzero(~kept & (np.abs(values) <= LARGEST)) if len(shown) < len(usable) else np.empty(0, int)
        reasons = (
            (int(np.searchsorted(everything, np.inf, "right")) - len(finite), "infinite value", ""),
            (len(finite) - len(usable), "value", " of zero or less"),
            (len(far), "far-off value", f" (reaching {scale.text(usable[0 if shown[-1] == usable[-1] else -1])})"),
        )
        said = " and ".join(count(amount, noun) + more for amount, noun, more in reasons if amount)
        return cls(scale, values, kept, shown, far, f" Off the axis of {name}: {said}." if said else "")

    @property
    def limits(self) -> Range:
        return self.scale.limits(self.ordered[0], self.ordered[-1])
