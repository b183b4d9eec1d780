"""The profile: every column at a glance, and what in them deserves a warning."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, Self

from workbench.core.analyses.base import Analysis, Finding
from workbench.core.analyses.explore.column import FIGURES, OneColumn
from workbench.core.analyses.explore.fixes import with_fixes
from workbench.core.analyses.explore.full_report import FullReport
from workbench.core.analyses.subject import Subject
from workbench.core.figures import shapes
from workbench.core.figures.canvas import Canvas, Lead
from workbench.core.lazy import np, pd
from workbench.core.notes import Action
from workbench.core.profile.columns import ColumnProfile
from workbench.core.profile.doubts import doubts, percent
from workbench.core.profile.table import TableProfile, profile_of
from workbench.core.scope import Scope
from workbench.core.spec import Values, option
from workbench.core.words import count, number, shorten

CARDS = 20
BY_TYPE = {"Numbers": ("number",), "Labels": ("category", "text"), "Dates": ("date",)}


def profile_in(subject: Subject) -> TableProfile:
    profile = subject.remember("profile", lambda: profile_of(subject.frame))
    subject.remember("associations", lambda: profile.associations)  # The views of relations need not find them again.
    return profile


def _pages(_values: Values, scope: Scope) -> dict[int, str]:
    total = len(scope.schema.columns)
    return {start: f"{start + 1:,} to {min(start + CARDS, total):,}" for start in range(0, total, CARDS)}


def _opens(columns: list[ColumnProfile]) -> Callable[[int], Lead]:
    return lambda row: Lead(change=OneColumn(column=columns[row].name))


class Profile(Analysis):
    """Every column at a glance. Click one for all its statistics."""

    kind = "profile"
    label = "Profile"
    group = "Overview"
    in_report = True
    start: int = option(
        0, "Columns in the chart", offer=_pages, when=lambda _, scope: len(scope.schema.columns) > CARDS
    )

    def fill(self, scope: Scope) -> Self:
        return self if self.start < len(scope.schema.columns) else self.but(start=0)

    def compute(self, subject: Subject) -> Finding:
        profile = profile_in(subject)
        columns, repeats = profile.columns, profile.repeats
        cards = columns[self.start : self.start + CARDS] or columns[:CARDS]
        memory = (
            f"{number(profile.memory / 1e6, 3)} MB"
            if profile.memory >= 1e6
            else f"{number(profile.memory / 1e3, 3)} kB"
        )
        repeated = count(len(repeats), "row repeats", "rows repeat") if len(repeats) else "No row repeats"
        found = Finding(
            f"{count(profile.rows, 'row')} and {count(len(columns), 'column')} take {memory} of memory."
            f" {repeated} an earlier one.",
            "Exact, over all rows."
            + (f" The chart shows {len(cards)} of the columns." if len(cards) < len(columns) else ""),
            cards,
            {"Columns": pd.DataFrame([_overview(column) for column in columns])},
            {"Columns": _opens(columns)},
            notes=[with_fixes(note, profile, subject.target) for note in doubts(profile)],
            actions=[Action(text="Write the full report…", change=FullReport.of(subject.table))],
        )
        for title, types in BY_TYPE.items():
            if some := [column for column in columns if column.type in types and column.figures]:
                rows = [{"Column": c.name, **{FIGURES[name]: value for name, value in c.figures.items()}} for c in some]
                found.tables[title], found.leads[title] = pd.DataFrame(rows), _opens(some)
        if len(repeats):
            found.tables["Repeated rows"], found.raw = subject.frame.loc[repeats[:500]], frozenset({"Repeated rows"})
            found.leads["Repeated rows"] = lambda row: _twins(subject.frame, repeats[row])
        return found

    def draw(self, chart: list[ColumnProfile], canvas: Canvas) -> None:
        """The cards are all on one axes, a unit apart, which draws several times quicker than an axes for each."""
        (width, height), colours = canvas.size, canvas.colours
        across = min(max(math.ceil(math.sqrt(len(chart) * width / height / 1.7)), 3), 6)
        down = max(math.ceil(len(chart) / across), 3)
        axes = canvas.axes()
        axes.set(xlim=(0, across), ylim=(down, 0))
        axes.set_axis_off()
        line, letters = 11.5 * down / height, int(width / across / 5.1)
        for place, column in enumerate(chart):
            y, x = divmod(place, across)
            style: dict[str, Any] = {"va": "baseline", "in_layout": False, "size": 7.5, "color": colours.faint}
            gaps = f" · {percent(column.share_missing, 2)} missing" if column.missing else ""
            name = _cut_to_fit(column.name, int(letters * 0.8))
            axes.text(x + 0.03, y + line, name, **{**style, "size": 9, "weight": "bold", "color": colours.ink})
            axes.text(x + 0.03, y + 1.9 * line, _cut_to_fit(column.type + gaps, letters + 3), **style)
            axes.text(x + 0.03, y + 1 - 0.7 * line, _cut_to_fit(_range(column), letters + 1), **style)
            if column.bars:
                heights, floor = np.array(column.bars) / max(column.bars), y + 1 - 1.5 * line
                step, room = min(0.86 / len(heights), 0.14), max(1 - 3.75 * line, 0.1)
                left = x + 0.03 + step * np.arange(len(heights))
                tops = floor - np.where(heights > 0, np.maximum(heights * room, line / 14), 0)
                colour = colours.nth({"number": 0, "date": 3}.get(column.type, 2))
                shapes.rectangles(axes, left, left + step * 0.88, floor, tops, facecolors=colour, snap=False)
            tip = f"{column.name}\n{count(column.distinct, 'distinct value')}, {column.missing:,} missing"
            canvas.mark(axes, (x, x + 1), (y, y + 1), tip, _opens(chart)(place))


def _cut_to_fit(text: str, letters: int) -> str:
    """A Korean letter is about as wide as two Latin ones."""
    wide = sum(letter > "\u2e7f" for letter in text[:letters]) / max(len(text[:letters]), 1)
    return shorten(text, max(int(letters / (1 + 0.7 * wide)), 4))


def _commonest(column: ColumnProfile) -> str:
    """Nothing where no value repeats: any would do, and it would be somebody's own."""
    return column.top[0][0] if column.top and column.top[0][1] > 1 else ""


def _range(column: ColumnProfile) -> str:
    if column.distinct == 1 and _commonest(column):
        return f"always {_commonest(column)}"
    if column.type == "number" and column.bars:
        return " to ".join(number(column.figures[end], 3) for end in ("min", "max"))
    if column.type == "date" and column.bars:
        return f"{column.figures['min'][:10]} to {column.figures['max'][:10]}"
    return count(column.distinct, "value") + (f": {top}…" if (top := _commonest(column)) else "")


def _overview(column: ColumnProfile) -> dict[str, Any]:
    return {
        "Column": column.name,
        "Type": column.type,
        "Values": column.count,
        "Missing": column.missing,
        "Missing %": round(100 * column.share_missing, 4),
        "Distinct": column.distinct,
        "Most frequent": shorten(_commonest(column), 60),
    }


def _twins(frame: pd.DataFrame, row: int) -> Lead:
    def rows() -> pd.Index:
        same = frame
        for name, value in frame.loc[[row]].items():
            same = same[same[name].isna() if value.isna().all() else same[name].isin(value)]
        return same.index

    return Lead(rows, title=f"the same as row {row + 1:,}")
