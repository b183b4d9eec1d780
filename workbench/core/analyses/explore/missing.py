"""Where the gaps are: a matrix, bars, a heatmap and a dendrogram, after missingno."""

from __future__ import annotations

import math
import warnings
from dataclasses import dataclass
from typing import Any, Literal

from workbench.core.analyses.base import Analysis, Finding, rows_used
from workbench.core.analyses.explore.relations import triangle
from workbench.core.analyses.subject import Subject
from workbench.core.figures import shapes
from workbench.core.figures.canvas import Canvas, Lead, Range
from workbench.core.lazy import np, pd
from workbench.core.profile.doubts import percent
from workbench.core.spec import option
from workbench.core.steps.table.filter import Condition
from workbench.core.words import count, shorten

MOST_COLUMNS = {"matrix": 50, "bar": 30, "heatmap": 25, "dendrogram": 30}
MOST_CLUSTERED = 20_000
NO_GAPS = "No value is missing, so there is nothing to draw."


@dataclass(frozen=True)
class Gaps:
    rows: np.ndarray  # The table's row numbers.
    places: dict[str, np.ndarray]  # For every column, the positions of its gaps.
    incomplete: np.ndarray  # The positions of the rows that have any.

    @classmethod
    def of(cls, subject: Subject) -> Gaps:
        def find() -> Gaps:
            places = {name: np.flatnonzero(column.isna()).astype(np.int32) for name, column in subject.frame.items()}
            any_gap = np.zeros(len(subject.frame), bool)
            for positions in places.values():
                any_gap[positions] = True
            return cls(subject.frame.index.to_numpy(), places, np.flatnonzero(any_gap))

        return subject.remember("gaps", find)

    @property
    def ranked(self) -> list[str]:
        """The columns that have gaps, those with the most first."""
        return sorted((name for name, at in self.places.items() if len(at)), key=lambda name: -len(self.places[name]))

    def marks(self, names: list[str]) -> np.ndarray:
        """For each of the columns, whether each incomplete row has a gap in it."""
        marks, row = np.zeros((len(names), len(self.incomplete)), bool), np.zeros(len(self.rows), int)
        row[self.incomplete] = np.arange(len(self.incomplete))
        for line, name in zip(marks, names, strict=True):
            line[row[self.places[name]]] = True
        return marks

    def part(self, name: str) -> shapes.Part:
        gaps = len(self.places[name])
        said = f"missing in {count(gaps, 'row')} ({percent(gaps / len(self.rows))})" if gaps else "no gaps"
        return f"{name}: {said}", missing_in(name) if gaps else None


def missing_in(*names: str) -> Lead:
    return Lead(where=tuple(Condition(column=name, test="missing") for name in names))


class MissingValues(Analysis):
    """Where the gaps are. Click a column for the rows that lack it."""

    kind = "missing_values"
    label = "Missing values"
    group = "Gaps"
    in_report = True
    style: Literal["matrix", "bar", "heatmap", "dendrogram"] = option(
        "matrix",
        "Show as",
        offer={
            "matrix": "Matrix: row by row",
            "bar": "Bars: how many",
            "heatmap": "Heatmap: missing together",
            "dendrogram": "Dendrogram: alike in gaps",
        },
    )

    def compute(self, subject: Subject) -> Finding:
        gaps, total = Gaps.of(subject), len(subject.frame)
        if not (ranked := gaps.ranked):
            return Finding(NO_GAPS, rows_used(total, total))
        sizes = np.array([len(gaps.places[name]) for name in ranked])
        summary = (
            f"{count(sizes.sum(), 'value is', 'values are')} missing, in {count(len(ranked), 'column')}"
            f" and {count(len(gaps.incomplete), 'row')} ({percent(len(gaps.incomplete) / total)})."
        )
        found = Finding(summary, rows_used(total, total), leads={"Gaps": lambda row: missing_in(ranked[row])})
        found.tables["Gaps"] = pd.DataFrame({"Column": ranked, "Missing": sizes, "Missing %": 100 * sizes / total})
        most = MOST_COLUMNS[self.style]
        partly = [name for name in ranked if len(gaps.places[name]) < total]
        fit = {"matrix": list(gaps.places) if len(gaps.places) <= most else ranked, "heatmap": partly}.get(
            self.style, ranked
        )
        names = fit[:most]
        if len(names) < len(fit) or (self.style == "matrix" and len(names) < len(gaps.places)):
            found.summary += f" The {count(len(names), 'column')} with the most gaps are drawn."
        if self.style in ("heatmap", "dendrogram") and len(names) < 2:
            found.summary += f" A {self.style} compares the gaps of two columns or more, so there is none to draw."
        elif self.style == "heatmap":
            found.chart = (gaps, names, together(gaps, names))
            found.summary += " At 1, two columns are always missing together; at −1, one is whenever the other is not."
        elif self.style == "dendrogram":
            step = math.ceil(len(gaps.incomplete) / MOST_CLUSTERED)  # Rows with no gap add to no distance.
            found.chart = (gaps, names, gaps.marks(names)[:, ::step])
            found.summary += " Columns that join near 0 are missing in the same rows."
            found.basis = found.basis if step == 1 else f"From 1 in {step:,} of the rows that have gaps."
        else:
            wanted = set(names)
            found.chart = (gaps, names if self.style == "bar" else [name for name in gaps.places if name in wanted])
        return found

    def draw(self, chart: tuple[Any, ...], canvas: Canvas) -> None:
        drawings: dict[str, Any] = {"matrix": _matrix, "bar": _bars, "heatmap": _heatmap, "dendrogram": _dendrogram}
        drawings[self.style](canvas, *chart)


def together(gaps: Gaps, names: list[str]) -> np.ndarray:
    """The correlation of being missing, for each pair of columns."""
    bits = np.packbits(gaps.marks(names), axis=1)
    both = np.array([np.bitwise_count(bits & line).sum(axis=1) for line in bits]) / len(gaps.rows)
    share = np.diag(both)
    deviation = np.sqrt(share * (1 - share))
    return ((both - np.outer(share, share)) / np.outer(deviation, deviation)).clip(-1, 1)


def _matrix(canvas: Canvas, gaps: Gaps, names: list[str]) -> None:
    """Drawn in bands of rows, because a picture with more rows than pixels would lose single gaps."""
    from matplotlib.colors import to_rgb

    axes, total, colours = canvas.axes(y="Row"), len(gaps.rows), canvas.colours
    _, (bottom, top) = canvas.zoom(axes) or (None, (total + 0.5, 0.5))
    first = int(np.clip(top - 0.5, 0, total - 1))
    last = int(np.clip(math.ceil(bottom - 0.5), first + 1, total))
    edges = np.linspace(first, last, min(last - first, int(canvas.size[1] * 0.6)) + 1).round().astype(np.int32)
    shares = (
        np.array([np.diff(np.searchsorted(gaps.places[name], edges)) for name in names]).T / np.diff(edges)[:, None]
    )
    least = 0.7 - 0.45 * (shares > 0).mean(axis=0)  # A rare gap stands out, and common ones shade by their share.
    blank = np.where(shares > 0, least + (1 - least) * shares, 0)[..., None]
    pixels = ((1 - blank) * to_rgb(colours.nth(0)) + blank * to_rgb(colours.paper)).clip(0, 1)
    axes.imshow(pixels, extent=(-0.5, len(names) - 0.5, last + 0.5, first + 0.5), aspect="auto", interpolation="none")
    axes.vlines(np.arange(1, len(names)) - 0.5, 0, total + 1, color=colours.paper, lw=1.5)
    shapes.label_columns(canvas, axes, names, 0.85)
    axes.spines[:].set_visible(False)
    ticks = np.unique(np.linspace(first + 1, last, 6).round().astype(int))
    axes.set_yticks(ticks, [f"{gaps.rows[tick - 1] + 1:,}" for tick in ticks], fontsize=9)
    axes.set(xlim=(-0.5, len(names) - 0.5), ylim=(total + 0.5, 0.5))
    for place, name in enumerate(names):
        canvas.mark(axes, (place - 0.5, place + 0.5), (0, total + 1), *gaps.part(name))

    def dragged(xs: Range, ys: Range) -> Lead:
        held = [gaps.places[name] for place, name in enumerate(names) if xs[0] - 0.5 <= place <= xs[1] + 0.5]
        places = np.unique(np.concatenate([gaps.incomplete[:0], *held]))
        return Lead(
            rows=lambda: gaps.rows[places[(places + 1.5 >= ys[0]) & (places + 0.5 <= ys[1])]],
            title="with gaps in the box",
        )

    canvas.on_box(axes, dragged)


def _bars(canvas: Canvas, gaps: Gaps, names: list[str]) -> None:
    axes, sizes = canvas.axes(f"Rows missing, of {len(gaps.rows):,}"), [len(gaps.places[name]) for name in names]
    shapes.bars(
        canvas,
        axes,
        names,
        sizes,
        lambda row, _: gaps.part(names[row]),
        write=lambda size: f"{size:,.0f} ({size / len(gaps.rows):.1%})",
    )
    axes.set_xlim(0, max(sizes) * 1.3)
    axes.locator_params(axis="x", integer=True)


def _heatmap(canvas: Canvas, gaps: Gaps, names: list[str], values: np.ndarray) -> None:
    def part(y: int, x: int) -> shapes.Part:
        return f"{names[x]} and {names[y + 1]}: {values[y + 1, x]:.2f}", missing_in(names[x], names[y + 1])

    triangle(canvas, names, values, part, "Correlation of being missing")


def _dendrogram(canvas: Canvas, gaps: Gaps, names: list[str], marks: np.ndarray) -> None:
    import missingno

    axes = canvas.axes("Distance: the square root of the rows in which their gaps differ")
    with warnings.catch_warnings(action="ignore"):  # Columns that are all alike give the axis no length.
        missingno.dendrogram(pd.DataFrame(np.where(marks.T, np.nan, 0)), ax=axes, orientation="right", fontsize=9)
    leaves = [names[int(label.get_text())] for label in axes.get_yticklabels()]
    axes.set_yticks(axes.get_yticks(), [shorten(name, 26) for name in leaves], fontsize=9 if len(names) < 22 else 7)
    reach = 1 if (marks == marks[0]).all() else axes.get_xlim()[1]
    axes.set(navigate=False, xlim=(-0.01 * reach, reach))
    axes.tick_params(axis="x", labelsize=9)
    axes.grid(axis="x")
    for links in axes.collections:
        links.set_color(canvas.colours.nth(0))
    for place, name in enumerate(leaves):
        canvas.mark(axes, (-math.inf, math.inf), (10 * place, 10 * place + 10), *gaps.part(name))
