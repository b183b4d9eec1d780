"""Why values may be missing: which columns are missing together, and what a column's gaps go with."""

from __future__ import annotations

import math
from typing import Any, Self

from workbench.core.analyses.base import Analysis, Finding, rows_used
from workbench.core.analyses.explore.choosing import chosen
from workbench.core.analyses.explore.groups import groups_of
from workbench.core.analyses.explore.missing import NO_GAPS, Gaps, missing_in
from workbench.core.analyses.explore.relations import MOST_BARS, MOST_LISTED, basis
from workbench.core.analyses.subject import Subject
from workbench.core.figures import shapes
from workbench.core.figures.canvas import Canvas, Lead
from workbench.core.frames import require
from workbench.core.lazy import np, pd
from workbench.core.profile import associations
from workbench.core.profile.columns import commonest
from workbench.core.profile.doubts import percent
from workbench.core.scope import Scope, columns
from workbench.core.spec import Values, option
from workbench.core.steps.table.filter import Condition
from workbench.core.words import count, listing, number, shorten

MOST_PATTERNS, DRAWN_PATTERNS, DRAWN_COLUMNS = 100, 14, 30
CHANCE = 0.01  # Shared among all the columns that are tried.


class GapPatterns(Analysis):
    """The sets of columns that are most often missing together. Click one for its rows."""

    kind = "gap_patterns"
    label = "Patterns of gaps"
    group = "Gaps"

    def compute(self, subject: Subject) -> Finding:
        gaps, total = Gaps.of(subject), len(subject.frame)
        if not (names := gaps.ranked):
            return Finding(NO_GAPS, rows_used(total, total))
        marks = gaps.marks(names)
        codes = np.zeros(marks.shape[1], np.int64)
        for start in range(0, len(names), 32):  # A row's pattern so far, then 32 more columns as bits.
            for line in marks[start : start + 32]:
                codes = codes * 2 + line
            codes = pd.factorize(codes)[0]
        sizes = np.bincount(codes)
        top = commonest(sizes, MOST_PATTERNS)
        example = np.empty(len(sizes), int)
        example[codes] = np.arange(len(codes))
        patterns = marks[:, example[top]].T
        lacking = [listing((name for name, gap in zip(names, pattern, strict=True) if gap), 6) for pattern in patterns]

        def lead(row: int) -> Lead:
            tests = zip(names, patterns[row], strict=True)
            where = tuple(Condition(column=name, test="missing" if gap else "present") for name, gap in tests)
            return Lead(
                lambda: gaps.rows[gaps.incomplete[codes == top[row]]], where, title=f"lacking only {lacking[row]}"
            )

        complete = total - len(gaps.incomplete)
        return Finding(
            f"{count(complete, 'row is', 'rows are')} complete ({percent(complete / total)}). The rest have"
            f" {count(len(sizes), 'pattern')} of gaps. The commonest lacks {lacking[0]}.",
            rows_used(total, total),
            (names[:DRAWN_COLUMNS], patterns[:DRAWN_PATTERNS, :DRAWN_COLUMNS], sizes[top], lacking, lead),
            {"Patterns": pd.DataFrame({"Rows": sizes[top], "%": 100 * sizes[top] / total, "Missing": lacking})},
            {"Patterns": lead},
        )

    def draw(self, chart: tuple[Any, ...], canvas: Canvas) -> None:
        names, patterns, sizes, lacking, lead = chart
        room = min(0.62, 0.1 + 0.05 * len(names))
        dots, bars = canvas.figure.subplots(1, 2, sharey=True, width_ratios=(room, 1 - room))
        parts = [(f"{count(sizes[row], 'row')} lacking {lacking[row]}", lead(row)) for row in range(len(patterns))]
        shapes.bars(canvas, bars, [""] * len(patterns), sizes[: len(patterns)], lambda row, _: parts[row])
        bars.set_xlabel("Rows")
        bars.locator_params(axis="x", integer=True, nbins=4)
        size = min(11, canvas.size[0] * room / len(names) * 0.7)
        for cells, colour in ((~patterns, canvas.colours.grid), (patterns, canvas.colours.nth(4))):
            dots.plot(*np.nonzero(cells)[::-1], "o", ms=size, mew=0, color=colour)
        dots.set(xlim=(-0.6, len(names) - 0.4), navigate=False)
        dots.set_title("Missing in", size=9)
        dots.spines[:].set_visible(False)
        dots.tick_params(length=0)
        shapes.label_columns(canvas, dots, names, room * 0.9)
        for row, part in enumerate(parts):
            canvas.mark(dots, (-math.inf, math.inf), (row - 0.5, row + 0.5), *part)


def _with_gaps(_values: Values, scope: Scope) -> dict[str, str]:
    gapped = (column for column in scope.schema.columns if 0 < column.missing < scope.schema.rows)
    return {column.name: column.name for column in sorted(gapped, key=lambda column: -column.missing)}


class GapRelations(Analysis):
    """Whether a column's gaps go with other columns. If they do, dropping those rows skews the rest."""

    kind = "gap_relations"
    label = "What gaps go with"
    group = "Gaps"
    column: str = option("", "Gaps in", offer=_with_gaps)
    by: str = option("", "Against", offer=columns(), blank="Every other column")

    def fill(self, scope: Scope) -> Self:
        column = chosen(self.column, list(_with_gaps({}, scope)))
        return self.but(column=column, by=self.by if self.by in scope.schema.by_name else "")

    def compute(self, subject: Subject) -> Finding:
        if not self.column:
            return Finding("No column has both gaps and values, so there is nothing to draw.")
        require(subject.frame, [self.column])
        absent = subject.frame[self.column].isna()
        return self._by_group(subject, absent.to_numpy()) if self.by else self._ranked(subject, absent)

    def _by_group(self, subject: Subject, absent: np.ndarray) -> Finding:
        groups = groups_of(subject.frame, self.by, 20)
        rows, gaps = np.bincount(groups.codes), np.bincount(groups.codes[absent], minlength=len(groups))
        shares = 100 * gaps / rows
        leads = [Lead(where=(*where, *missing_in(self.column).where)) for where in groups.where]
        parts = [(f"{groups.labels[n]}: {gaps[n]:,} of {count(rows[n], 'row')}", lead) for n, lead in enumerate(leads)]
        low, high = (
            f"{number(shares[at], 3)}% ({shorten(groups.labels[at])})" for at in (shares.argmin(), shares.argmax())
        )
        return Finding(
            f"By {self.by}, the share of {self.column} that is missing runs from {low} to {high}.",
            rows_used(len(absent), len(absent)),
            (f"% missing in {shorten(self.column, 50)}", groups.labels, shares, parts, [True] * len(groups)),
            {"Groups": pd.DataFrame({"Group": groups.labels, "Rows": rows, "Missing": gaps, "Missing %": shares})},
            {"Groups": leads.__getitem__},
        )

    def _ranked(self, subject: Subject, absent: pd.Series) -> Finding:
        from scipy.special import chdtrc

        found = associations.with_column(subject.frame, absent)
        if not (pairs := found.strongest(MOST_LISTED)):
            return Finding(f"There are too few gaps in “{self.column}”, or too few other columns, to tell.")
        # By chance alone, rows times the squared measure follows chi-squared.
        freedom = [found.right.labels[p.second].max() - 1 if p.second in found.right.labels else 1 for p in pairs]
        real = chdtrc(freedom, [pair.rows * pair.value**2 for pair in pairs]) < CHANCE / len(found.right.names)
        names, values = [pair.second for pair in pairs], [pair.value for pair in pairs]
        leads = [Lead(change=self.but(by=name)) for name in names]
        linked = listing((name for name, beyond in zip(names, real, strict=True) if beyond), 4)
        said = f"go with {linked}, so they do not fall at random" if linked else "go with no other column beyond chance"
        parts = [(f"{name}: {value:.2f}", lead) for name, value, lead in zip(names, values, leads, strict=True)]
        return Finding(
            f"The gaps in {self.column} {said}.",
            basis(subject, found, [name for name in subject.frame.columns if name != self.column]),
            ("Strength, from 0 to 1 (grey may be chance)", names[:MOST_BARS], values[:MOST_BARS], parts, real),
            {
                "Ranking": pd.DataFrame(
                    {"Column": names, "Strength": values, "Beyond chance": np.where(real, "yes", "no")}
                )
            },
            {"Ranking": leads.__getitem__},
        )

    def draw(self, chart: tuple[Any, ...], canvas: Canvas) -> None:
        title, labels, values, parts, real = chart
        colours = [canvas.colours.nth(0) if beyond else canvas.colours.faint for beyond in real[: len(labels)]]
        write = "{:.1f}%".format if self.by else "{:.2f}".format
        shapes.bars(
            canvas, canvas.axes(title, shorten(self.by, 50)), labels, values, lambda row, _: parts[row], colours, write
        )
