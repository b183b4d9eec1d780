"""Everything about one column."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, Self

from workbench.core import spread
from workbench.core.analyses.base import Analysis, Finding, rows_used
from workbench.core.analyses.explore.bars import Counts
from workbench.core.analyses.explore.choosing import chosen, is_measure
from workbench.core.analyses.explore.distribution import Distribution
from workbench.core.analyses.explore.missing import missing_in
from workbench.core.analyses.subject import Subject
from workbench.core.figures.canvas import Canvas, Lead
from workbench.core.frames import require
from workbench.core.lazy import np, pd
from workbench.core.profile.columns import ColumnProfile, describe, in_order
from workbench.core.scope import Scope, columns
from workbench.core.spec import option
from workbench.core.steps.table.filter import Condition
from workbench.core.words import count, number

FIGURES = {
    "mean": "Mean",
    "std": "Deviation",
    "min": "Least",
    "p5": "5%",
    "p25": "25%",
    "median": "Median",
    "p75": "75%",
    "p95": "95%",
    "max": "Greatest",
    "skew": "Skew",
    "kurtosis": "Kurtosis",
    "zeros": "Zeros",
    "infinite": "Infinities",
    "outliers": "Outliers",
    "min_length": "Shortest",
    "mean_length": "Mean length",
    "max_length": "Longest",
}
EXTREMES = 10


class OneColumn(Analysis):
    """A column's chart and its statistics, exact over all rows."""

    kind = "one_column"
    label = "One column"
    group = "Overview"
    column: str = option("", "Column", offer=columns())

    def fill(self, scope: Scope) -> Self:
        return self.but(column=chosen(self.column, [*scope.schema.informative(), *scope.schema.names()]))

    def compute(self, subject: Subject) -> Finding:
        frame = subject.frame
        require(frame, [self.column])
        profile, total = subject.remembered("profile"), len(frame)
        found = profile.by_name[self.column] if profile else describe(frame[self.column])
        if not found.count:
            return Finding(
                f"“{self.column}” is blank in every row, so there is nothing to draw.", rows_used(total, total)
            )
        figures = {"Type": found.type, "Values": found.count, "Missing": found.missing, "Distinct": found.distinct}
        figures |= {FIGURES[name]: value for name, value in found.figures.items()}
        written = {name: value if isinstance(value, str) else number(value, 6) for name, value in figures.items()}
        top = pd.DataFrame(found.top, columns=["Value", "Rows"]).assign(**{"%": lambda rows: 100 * rows.Rows / total})
        tables = {"Statistics": pd.DataFrame(written.items(), columns=["Statistic", "Value"]), "Most frequent": top}
        leads = {
            "Statistics": lambda row: self._behind(list(figures)[row], found, frame[self.column]),
            "Most frequent": lambda row: self._equal(found, found.top[row][0]),
        }
        if along := found.type in ("number", "date"):
            ordered = frame[self.column].dropna()
            ends = ordered.nlargest(EXTREMES).index.append(ordered.nsmallest(EXTREMES).index[::-1]).unique()
            tables["Extremes"] = frame.loc[ends, [self.column, *frame.columns.drop(self.column)]]
        measured = (
            along
            and bool(found.bars)
            and (
                found.type == "date" or is_measure(subject.workspace.schema(subject.table).by_name[self.column], total)
            )
        )
        chart = Distribution(column=self.column) if measured else Counts(column=self.column)
        drawn = chart.compute(subject)
        shown = (chart, drawn.chart, written)
        summary = f"{drawn.summary} It has {count(found.distinct, 'distinct value')}."
        # The table of labels that never repeat is the analyst's own rows.
        raw = frozenset({"Extremes"} | ({"Most frequent"} if found.distinct == found.count and not along else set()))
        return replace(
            drawn, summary=summary, basis=rows_used(total, total), chart=shown, tables=tables, leads=leads, raw=raw
        )

    def _equal(self, found: ColumnProfile, value: str) -> Lead:
        test: dict[str, Any] = (
            {"test": "in", "values": (value,)} if found.type == "boolean" else {"test": "eq", "value": value}
        )
        return Lead(where=(Condition(column=self.column, **test),))

    def _behind(self, statistic: str, found: ColumnProfile, column: pd.Series) -> Lead:
        if statistic == "Missing":
            return missing_in(self.column)
        if statistic == "Infinities":
            return Lead(where=(Condition(column=self.column, test="in", values=("inf", "-inf")),))
        if statistic == "Outliers" and found.figures["outliers"]:
            ordered = in_order(column)
            low, high = spread.fences(ordered[np.isfinite(ordered)])
            outside = np.isfinite(column) & ((column < low) | (column > high))
            return Lead(
                lambda: column.index[outside], title=f"{self.column} is outside {number(low)} to {number(high)}"
            )
        if statistic == "Outliers":
            return Lead(list, title="no outliers")
        exact = {"Zeros": 0, "Least": found.figures.get("min"), "Greatest": found.figures.get("max")}
        if statistic in exact:
            return self._equal(found, str(exact[statistic]))
        return Lead(where=(Condition(column=self.column, test="present"),))

    def draw(self, chart: tuple[Analysis, Any, dict[str, str]], canvas: Canvas) -> None:
        from matplotlib.patches import Rectangle

        drawing, plot, written = chart
        drawing.draw(plot, canvas)
        # A legend with no keys is the one artist that the layout makes room for beside the axes.
        texts = [*written, *written.values()]
        blank: dict[str, Any] = {
            "handlelength": 0,
            "handletextpad": 0,
            "frameon": False,
            "ncols": 2,
            "columnspacing": 1,
        }
        keys = [Rectangle((0, 0), 0, 0, visible=False)] * len(texts)
        legend = canvas.figure.legend(
            keys, [text or "–" for text in texts], loc="outside right center", labelspacing=0.42, **blank
        )
        for text in legend.get_texts()[: len(written)]:
            text.set_color(canvas.colours.faint)
