"""Numbers over time, summed up by day, month, year or any other period."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from workbench.core.analyses.base import Finding, rows_used
from workbench.core.analyses.explore.bars import STATISTICS, Statistic, summed_up
from workbench.core.analyses.explore.chart import MOST_COLOURS, Chart, Plot, measured_of, split_of
from workbench.core.analyses.explore.choosing import chosen, measures
from workbench.core.analyses.explore.groups import Cell, Split
from workbench.core.analyses.explore.options import colour_option, facet_option, far_off_option
from workbench.core.analyses.explore.scales import DAY, Measured, Scale, days
from workbench.core.analyses.subject import Subject
from workbench.core.errors import Refusal
from workbench.core.figures.canvas import Canvas, Lead
from workbench.core.frames import require
from workbench.core.lazy import np, pd
from workbench.core.scope import Scope, columns
from workbench.core.spec import Values, option
from workbench.core.words import listing, number

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Period = Literal["auto", "each", "hour", "day", "week", "month", "quarter", "year"]
LENGTHS = {"hour": 1 / 24, "day": 1, "week": 7, "month": 30.4, "quarter": 91.3, "year": 365.25}  # In days.
PERIODS = {"auto": "A fitting period", "each": "Each moment", **{name: name.title() for name in LENGTHS}}
TIME_NAME = re.compile(r"year|month|date|time|period|week|day|hour|연도|년|월|날짜|일자|시점", re.IGNORECASE)
FITTING_POINTS, MOST_POINTS, MOST_MARKED = 500, 200_000, 600


def _has_dates(values: Values, scope: Scope) -> bool:
    return values["time"] in scope.schema.names("date")


@dataclass(frozen=True)
class Lines:
    time: Measured
    period: str
    starts: np.ndarray  # Of the periods that have rows.
    ends: np.ndarray
    values: np.ndarray  # By column, panel, colour and period.
    rows: np.ndarray  # By panel, colour and period.
    thin: np.ndarray  # Shaped like the values; see _thin.

    def text(self, at: int) -> str:
        text = self.time.scale.text(self.starts[at])
        if self.period == "quarter":
            return f"{text[:4]} Q{(int(text[5:7]) + 2) // 3}"
        return text[: {"year": 4, "month": 7}.get(self.period)]

    def lead(self, split: Split, cell: Cell, at: int) -> Lead:
        ends = self.time.scale.between(self.starts[at], self.ends[at], closed=self.period == "each")
        return Lead(where=(*split.where(cell), *ends))


class OverTime(Chart):
    """A number for each day, month or year. Click a period, or drag across several, for their rows."""

    kind = "line_over_time"
    label = "Line over time"
    needs = ("number", "date")
    time: str = option("", "Time", offer=columns("date", "number"))
    values: tuple[str, ...] = option((), "Values", offer=columns("number", "boolean"), blank="The number of rows")
    period: Period = option("auto", "For each", offer=PERIODS, when=_has_dates)
    statistic: Statistic = option("mean", "Summary", offer=STATISTICS, when=lambda values, _: bool(values["values"]))
    colour: str = colour_option()
    facet: str = facet_option()
    log_y: bool = option(False, "Log axis")
    far_off: bool = far_off_option()

    def choices(self, scope: Scope) -> dict[str, Any]:
        schema, numbers = scope.schema, measures(scope.schema)
        times = [*schema.names("date"), *sorted(numbers, key=lambda name: not TIME_NAME.search(name))]
        time = chosen(self.time, sorted(times, key=lambda name: schema.by_name[name].distinct < 2))
        kept = tuple(name for name in self.values if name in schema.names("number", "boolean"))
        return {
            "time": time,
            "values": kept
            if self.time
            else tuple(name for name in numbers if name != time and schema.by_name[name].distinct)[:1],
        }

    def compute(self, subject: Subject) -> Finding:
        frame, names = subject.frame, self.values[:MOST_COLOURS]
        require(frame, names, "number", "boolean")
        if self.colour and len(names) > 1:
            raise Refusal(
                "Colours can tell apart several values or the groups of a column, not both. Use panels for the groups."
            )
        time, split = measured_of(subject, self.time, far_off=self.far_off), split_of(subject, self.facet, self.colour)
        period = _fitting_period(time) if self.period == "auto" or not time.scale.dates else self.period
        starts, ends, places = _periods(time, period)
        shape = (*split.shape, len(starts))
        if math.prod(shape) > MOST_POINTS:
            raise Refusal(f"That is more than {MOST_POINTS:,} points. Choose a longer period, or the Scatter chart.")
        codes = split.codes[time.kept].astype(int) * len(starts) + places
        rows = np.bincount(codes, minlength=math.prod(shape))
        found = [
            summed_up(frame[name].to_numpy(float, na_value=np.nan)[time.kept], codes, len(rows), self.statistic)
            for name in names
        ]
        values = np.array([figures for figures, _ in found] or [np.where(rows > 0, rows, np.nan)]).reshape(-1, *shape)
        if np.isnan(values).all():
            raise Refusal(f"No row has a value in both “{self.time}” and {listing(names)}.")
        counted = np.array([used for _, used in found]).reshape(-1, *shape)
        thin = _thin(counted) if names and period != "each" else np.zeros(values.shape, bool)
        lines = Lines(time, period, starts, ends, values, rows.reshape(shape), thin)
        titles = [f"{STATISTICS[self.statistic]} of {name}" for name in names]
        what = titles[0] if len(names) == 1 else STATISTICS[self.statistic] if names else "Rows"
        filled = np.argwhere(lines.rows > 0).tolist()
        texts = [lines.text(at) for at in range(len(starts))]
        figures = {self.time: [texts[at] for *_, at in filled]} | dict(
            zip(titles, values[:, lines.rows > 0], strict=False)
        )
        more = f" Only the first {MOST_COLOURS} columns are drawn." if len(self.values) > MOST_COLOURS else ""
        return Finding(
            _sentence(lines, what if len(names) < 2 else "It") + more + time.remark,
            rows_used(len(time.ordered), len(frame)),
            Plot(
                split,
                self.time,
                what + (f", by {period}" if period != "each" else ""),
                lines,
                names if len(names) > 1 else (),
            ),
            {"Values": split.table([(*cell,) for *cell, _ in filled], figures | {"Rows": rows[rows > 0]})},
            {"Values": lambda row: lines.lead(split, tuple(filled[row][:2]), filled[row][2])},
            actions=self.showing_far_off(time),
        )

    def paint(self, plot: Plot, canvas: Canvas, axes: Axes, panel: int) -> None:
        lines: Lines = plot.numbers
        split, scale, starts = plot.split, lines.time.scale, lines.starts
        scale.fit(axes, "x", scale.limits(starts[0], starts[-1], 0.02))
        shown = lines.values[lines.values > 0 if self.log_y else np.isfinite(lines.values)]
        if len(shown):
            up = Scale("", log=self.log_y)
            up.fit(axes, "y", up.limits(shown.min() if self.values or self.log_y else 0, shown.max(), 0.06))
        axes.grid()
        series = lines.values[:, panel].reshape(-1, len(starts))
        colours = split.by[1].colours(canvas.colours) if self.colour else map(canvas.colours.nth, range(len(series)))
        for heights, thin, colour in zip(series, lines.thin[:, panel].reshape(series.shape), colours, strict=True):
            axes.plot(starts[thin], heights[thin], "o", color=colour, mfc="none", ms=4.5)
            x, y = _broken(starts, np.where(thin, np.nan, heights), 1.6 if LENGTHS.get(lines.period, 0) > 1 else 4.5)
            gaps = np.isnan(np.pad(y, 1, constant_values=np.nan))
            dotted = None if len(starts) <= 60 else (gaps[:-2] & gaps[2:]).tolist()
            axes.plot(x, y, "o-", color=colour, markevery=dotted, ms=3.6, mew=0, lw=1.8 if len(starts) <= 300 else 1)
        canvas.on_box(axes, lambda xs, _: self._dragged(lines, split, panel, xs))
        (low, high), _ = canvas.zoom(axes) or (axes.get_xlim(), None)
        visible = np.flatnonzero((starts >= low) & (starts <= high) & lines.rows[panel].any(axis=0))
        edges = np.concatenate([[-math.inf], (starts[1:] + starts[:-1]) / 2, [math.inf]])
        names = split.by[1].labels if self.colour else self.values or ("Rows",)
        for at in visible.tolist() if len(visible) * split.shape[0] <= MOST_MARKED else ():
            said = (f"{name}: {number(y)}" for name, y in zip(names, series[:, at], strict=False) if not math.isnan(y))
            tip = split.tip((panel,), lines.text(at), *said)
            canvas.mark(axes, (edges[at], edges[at + 1]), (-math.inf, math.inf), tip, lines.lead(split, (panel,), at))

    @staticmethod
    def _dragged(lines: Lines, split: Split, panel: int, ends: tuple[float, float]) -> Lead:
        """The whole periods whose points the box holds."""
        held, scale = np.flatnonzero((lines.starts >= ends[0]) & (lines.starts <= ends[1])), lines.time.scale
        where = scale.between(lines.starts[held[0]], lines.ends[held[-1]], lines.period == "each") if len(held) else ()
        return Lead(where=(*split.where((panel,)), *(where or scale.dragged(ends))))


def _fitting_period(time: Measured) -> str:
    ordered = time.ordered
    if np.count_nonzero(np.diff(ordered)) < FITTING_POINTS * (1 if time.scale.dates else 4):
        return "each"
    if not time.scale.dates:
        return "interval"
    span = ordered[-1] - ordered[0]
    return next((name for name, length in LENGTHS.items() if span / length <= FITTING_POINTS), "year")


def _periods(time: Measured, period: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Where each period that has rows starts and ends, and each row's period. Weeks start on Monday."""
    if period == "interval":
        edges = time.scale.edges(time.ordered, FITTING_POINTS)
        return edges[:-1], edges[1:], np.searchsorted(edges[:-1], time.values[time.kept], "right") - 1
    codes, moments = pd.factorize(time.values[time.kept])
    starts = ends = moments
    if period != "each":
        unit, size, offset = {
            "hour": ("h", 1, 0),
            "day": ("D", 1, 0),
            "week": ("D", 7, 3),
            "month": ("M", 1, 0),
            "quarter": ("M", 3, 0),
            "year": ("Y", 1, 0),
        }[period]
        exact = (np.round(moments * (DAY / 1000)).astype("int64")).astype("datetime64[ms]")
        units = (exact.astype(f"datetime64[{unit}]").astype("int64") + offset) // size * size - offset
        starts, ends = (days(edge.astype(f"datetime64[{unit}]")) for edge in (units, units + size))
    starts, first, places = np.unique(starts, return_index=True, return_inverse=True)
    return starts, ends[first], places[codes]


def _broken(x: np.ndarray, y: np.ndarray, reach: float) -> tuple[np.ndarray, np.ndarray]:
    """The line, broken where it would span over `reach` usual steps. That lets days step over a weekend."""
    x, y = x[~np.isnan(y)], y[~np.isnan(y)]
    steps = np.diff(x)
    long = (
        np.flatnonzero(steps > max(reach * np.median(steps), (x[-1] - x[0]) / 200)) + 1
        if len(steps)
        else steps.astype(int)
    )
    return np.insert(x, long, np.nan), np.insert(y, long, np.nan)


def _thin(rows: np.ndarray) -> np.ndarray:
    """Which periods have under half their line's usual rows. The mean of a winter is not that of its year."""
    thin = np.zeros(rows.shape, bool)
    for line in np.ndindex(rows.shape[:-1]):
        if rows[line].any():
            thin[line] = (rows[line] > 0) & (rows[line] < np.median(rows[line][rows[line] > 0]) / 2)
            thin[line] &= thin[line].sum() <= 0.2 * np.count_nonzero(rows[line])  # Where many are, it is no exception.
    return thin


def _sentence(lines: Lines, what: str) -> str:
    values = np.where(lines.thin, np.nan, lines.values)
    ends = (np.unravel_index(find(values), values.shape) for find in (np.nanargmin, np.nanargmax))
    low, high = (f"{number(values[place])} ({lines.text(int(place[-1]))})" for place in ends)
    thin = listing(map(lines.text, np.flatnonzero(lines.thin.any(axis=(0, 1, 2))).tolist()), 4)
    return f"{what} runs from {low} to {high}." + (
        f" Rings mark {lines.period}s with under half the usual rows: {thin}." if thin else ""
    )
