"""Which columns go together."""

from __future__ import annotations

from typing import Any, Literal, Self

from workbench.core.analyses.base import Analysis, Finding, rows_used
from workbench.core.analyses.explore.choosing import chosen
from workbench.core.analyses.explore.fitting import chart_for
from workbench.core.analyses.subject import Subject
from workbench.core.figures import shapes
from workbench.core.figures.canvas import Canvas, Lead
from workbench.core.frames import names_of, require, sample
from workbench.core.lazy import np, pd
from workbench.core.profile import associations
from workbench.core.profile.associations import MEASURES, Associations, Pair
from workbench.core.scope import Scope, columns
from workbench.core.spec import option
from workbench.core.words import count, listing, shorten, unused

MOST_MAPPED, MOST_BARS, MOST_LISTED = 30, 15, 500
MOST_RERANKED = 600_000  # Rows times pairs. With gaps, every pair has ranks of its own.
NOTHING = "There is nothing to compare: that takes two columns that vary, and a few rows."


def all_pairs(subject: Subject) -> Associations:
    return subject.remember("associations", lambda: associations.among(subject.frame))


def opens(subject: Subject, *names: str) -> Lead:
    return Lead(change=chart_for(subject.workspace.schema(subject.table), list(dict.fromkeys(names))))


def basis(subject: Subject, found: Associations, offered: list[str]) -> str:
    used = {*found.left.names, *found.right.names}
    left_out = [shorten(name) for name in offered if name not in used]
    said = rows_used(found.left.rows, len(subject.frame), sampled=True)
    return f"{said} Not measured: {listing(left_out, 4)}." if left_out else said


def _said(pair: Pair) -> str:
    return f"{MEASURES[pair.measure]} {pair.value:.2f}"


class Correlations(Analysis):
    """How closely each pair of columns goes together. Click a cell for that pair's chart."""

    kind = "correlations"
    label = "Correlations"
    group = "Relations"
    in_report = True
    measure: Literal["all", "pearson", "spearman"] = option(
        "all",
        "Measure",
        "For all types: Pearson's r for two numbers, Cramér's V for two columns of labels, and the correlation ratio"
        " for one of each. Spearman's compares ranks, so curves and outliers trouble it less.",
        offer={"all": "For all column types", "pearson": "Pearson", "spearman": "Spearman"},
    )
    columns: tuple[str, ...] = option((), "Columns", offer=columns(), blank="All")

    def fill(self, scope: Scope) -> Self:
        return self.but(columns=tuple(name for name in self.columns if name in scope.schema.by_name))

    def compute(self, subject: Subject) -> Finding:
        frame = subject.frame
        require(frame, self.columns)
        offered = list(self.columns or frame.columns)
        if self.measure != "all":
            numbers = set(names_of(frame, "number"))
            offered = [name for name in offered if name in numbers]
        found = all_pairs(subject) if offered == list(frame.columns) else associations.among(frame[offered])
        if not (pairs := found.strongest(MOST_MAPPED**2)):
            return Finding(NOTHING)
        places = {name: place for place, name in enumerate(found.left.names)}
        closest = list(dict.fromkeys(name for pair in pairs for name in (pair.first, pair.second)))[:MOST_MAPPED]
        names = [name for name in offered if name in closest]
        picked = [places[name] for name in names]
        values, said = found.values[np.ix_(picked, picked)], basis(subject, found, offered)
        measures = [[found.measure(y, x) for x in picked] for y in picked]
        if self.measure == "spearman":
            values, rows = _spearman(frame[names])
            measures, said = [["spearman"] * len(names)] * len(names), rows_used(rows, len(frame), sampled=True)
        y, x = divmod(int(np.triu(np.nan_to_num(np.abs(values)) + 1, 1).argmax()), len(names))
        summary = f"The closest pair is {names[y]} and {names[x]} ({MEASURES[measures[y][x]]} {values[y, x]:.2f})."
        if len(names) < len(places):
            summary += f" Of {count(len(places), 'column')}, the {len(names)} in the closest pairs are shown."
        table = pd.DataFrame(values, columns=names)
        table.insert(0, unused("Column", names), names)
        leads = [[opens(subject, names[x], names[y]) for x in range(y)] for y in range(len(names))]
        return Finding(summary, said, (names, values, measures, leads), {"Matrix": table})

    def draw(self, chart: tuple[Any, ...], canvas: Canvas) -> None:
        names, values, measures, leads = chart

        def part(y: int, x: int) -> shapes.Part:
            strength = f"{MEASURES[measures[y + 1][x]]} {values[y + 1, x]:.3f}"
            return f"{names[x]} and {names[y + 1]}\n{strength}", leads[y + 1][x]

        triangle(canvas, names, values, part, MEASURES.get(self.measure, ""))


def triangle(canvas: Canvas, names: list[str], values: np.ndarray, part: Any, scale: str) -> None:
    """Each pair once. The first name has no line of its own, so `part` is asked of line y for name y + 1."""
    lower = np.where(np.tri(len(names), k=-1, dtype=bool), values, np.nan)[1:, :-1]
    shapes.heatmap(canvas, canvas.axes(), lower, names[1:], names[:-1], part, (-1, 1), scale=scale)


def _spearman(frame: pd.DataFrame) -> tuple[np.ndarray, int]:
    some = associations.sample_for(frame).astype(float)
    some = some.where(np.isfinite(some))
    gapped = int(some.isna().any().sum())
    some = sample(some, max(MOST_RERANKED // max(gapped * some.shape[1], 1), 3000))
    return some.corr("spearman", min_periods=associations.FEWEST_PAIRS).to_numpy(), len(some)


class Ranking(Analysis):
    """Pairs as bars, the strongest first."""

    group = "Relations"

    def ranked(
        self, subject: Subject, found: Associations, summary: str, labels: list[str], pairs: list[Pair]
    ) -> Finding:
        listed = [(p.first, p.second, p.value, MEASURES[p.measure], p.rows) for p in pairs]
        leads = [opens(subject, pair.second, pair.first) for pair in pairs[:MOST_BARS]]
        return Finding(
            summary,
            basis(subject, found, list(subject.frame.columns)),
            (labels[:MOST_BARS], pairs[:MOST_BARS], leads),
            {"Ranking": pd.DataFrame(listed, columns=["Column", "With", "Strength", "Measure", "Rows"])},
            {"Ranking": lambda row: opens(subject, pairs[row].second, pairs[row].first)},
        )

    def draw(self, chart: tuple[list[str], list[Pair], list[Lead]], canvas: Canvas) -> None:
        labels, pairs, leads = chart
        order, used = list(MEASURES), list(dict.fromkeys(pair.measure for pair in pairs))
        shade = {measure: canvas.colours.nth(max(order.index(measure) - 1, 0)) for measure in used}

        def part(row: int, _: int) -> shapes.Part:
            return f"{pairs[row].first} and {pairs[row].second}\n{_said(pairs[row])}", leads[row]

        axes, colours = canvas.axes("Strength (0 is none, and 1 or −1 is perfect)"), [shade[p.measure] for p in pairs]
        shapes.bars(canvas, axes, labels, [pair.value for pair in pairs], part, colours, "{:.2f}".format)
        canvas.legend([MEASURES[measure] for measure in used], list(shade.values()))


class StrongestPairs(Ranking):
    """The pairs of columns that go together most closely. Click one for its chart."""

    kind = "strongest_pairs"
    label = "Strongest pairs"

    def compute(self, subject: Subject) -> Finding:
        found = all_pairs(subject)
        if not (pairs := found.strongest(MOST_LISTED)):
            return Finding(NOTHING)
        summary = f"The closest pair is {pairs[0].first} and {pairs[0].second} ({_said(pairs[0])})."
        return self.ranked(
            subject, found, summary, [f"{shorten(p.first, 18)} · {shorten(p.second, 18)}" for p in pairs], pairs
        )


class WithTarget(Ranking):
    """What goes with one column, each other column taken alone. Click a bar for its chart."""

    kind = "with_target"
    label = "With the target"
    column: str = option("", "Target", offer=columns())

    def fill(self, scope: Scope) -> Self:
        names = [*scope.schema.informative()[::-1], *scope.schema.names()]
        return self.but(column=chosen(self.column or scope.target or "", names))

    def compute(self, subject: Subject) -> Finding:
        require(subject.frame, [self.column])
        found = associations.with_column(subject.frame, subject.frame[self.column])
        if not (pairs := found.strongest(MOST_LISTED)):
            return Finding(
                NOTHING
                if found.left.names
                else f"“{self.column}” never varies or hardly repeats, so nothing can be said to go with it."
            )
        summary = f"{pairs[0].second} goes most closely with {self.column} ({_said(pairs[0])})."
        return self.ranked(subject, found, summary, [pair.second for pair in pairs], pairs)
