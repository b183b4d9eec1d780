"""What the charts share: their options, their choice of columns, and panels with a legend."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Self

from workbench.core.analyses.base import Analysis
from workbench.core.analyses.explore.groups import Split, groups_of
from workbench.core.analyses.explore.scales import Measured
from workbench.core.analyses.subject import Subject
from workbench.core.figures.canvas import Canvas
from workbench.core.notes import Action
from workbench.core.profile.doubts import ID_NAME
from workbench.core.schema import Column, Schema
from workbench.core.scope import Scope, columns
from workbench.core.spec import option
from workbench.core.words import shorten

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_PANELS, MOST_COLOURS = 8, 10
FEW_VALUES = 12  # A number column with no more, such as a month or a grade, is charted as labels.


def colour_option() -> Any:
    return option("", "Colour by", offer=columns(), blank="Nothing")


def facet_option() -> Any:
    return option("", "A panel for each", offer=columns(), blank="Nothing")


def far_off_option() -> Any:
    help = "Values so far from the rest that all others would be squeezed together are otherwise set aside."
    return option(False, "Include far-off values", help, rare=True)


def is_measure(column: Column, rows: int) -> bool:
    return column.type == "number" and column.distinct > min(FEW_VALUES, rows / 2)


def measures(schema: Schema) -> list[str]:
    """The number columns, those most worth a chart first."""

    def dullness(c: Column) -> tuple[bool, ...]:
        counter = c.unique and c.span is not None and c.span[2] - c.span[0] == schema.rows - 1
        return c.distinct < 2, counter or bool(ID_NAME.search(c.name)), not is_measure(c, schema.rows)

    return [c.name for c in sorted((c for c in schema.columns if c.type == "number"), key=dullness)]


def quantities(schema: Schema) -> list[str]:
    """Number and date columns, those most worth a chart first."""
    return sorted([*measures(schema), *schema.names("date")], key=lambda name: schema.by_name[name].distinct < 2)


def labels(schema: Schema) -> list[str]:
    """All columns, those that best divide the rows into groups first."""
    order = sorted(schema.columns, key=lambda c: (c.distinct < 2, c.distinct > 60, c.type in ("number", "date")))
    return [column.name for column in order]


def chosen(now: str, ranked: Sequence[str], *taken: str) -> str:
    """The present choice while it is possible, and otherwise the best that is free."""
    return now if now in ranked else next((name for name in ranked if name not in taken), next(iter(ranked), ""))


@dataclass(frozen=True)
class Plot:
    split: Split
    x: str  # Titles of the axes.
    y: str
    numbers: Any
    series: tuple[str, ...] = ()  # For a legend that names something other than the groups of a column.


class Chart(Analysis):
    group = "Charts"
    optional: ClassVar[tuple[str, ...]] = ("colour", "facet")  # Fields that name a column, or nothing.
    x_title: str = option("", "Title of the x axis", rare=True, blank="Automatic")
    y_title: str = option("", "Title of the y axis", rare=True, blank="Automatic")

    def fill(self, scope: Scope) -> Self:
        gone = {name: "" for name in self.optional if getattr(self, name) not in scope.schema.by_name}
        return self.but(**gone | self.choices(scope))

    def choices(self, scope: Scope) -> dict[str, Any]:
        """The columns that it cannot do without."""
        raise NotImplementedError

    def paint(self, plot: Plot, canvas: Canvas, axes: Axes, panel: int) -> None:
        raise NotImplementedError

    def draw(self, chart: Plot, canvas: Canvas) -> None:
        facets, colours = chart.split.by[:2]
        across = len(facets) if len(facets) <= 3 else 2 if len(facets) == 4 else 3
        grid = canvas.figure.add_gridspec(math.ceil(len(facets) / across), across)
        panels: list[Axes] = []
        for panel, label in enumerate(facets.labels):
            first = panels[0] if panels else None
            axes = canvas.figure.add_subplot(grid[panel], sharex=first, sharey=first)
            panels.append(axes)
            if facets.name:
                axes.set_title(f"{shorten(facets.name, 14)}: {shorten(label, 22)}", size=9, color=canvas.colours.faint)
                axes.tick_params(labelleft=panel % across == 0, labelbottom=panel + across >= len(facets))
                axes.locator_params(axis="x", nbins=4)
        for panel, axes in enumerate(panels):
            self.paint(chart, canvas, axes, panel)
        x, y = self.x_title or shorten(chart.x, 70), self.y_title or shorten(chart.y, 50)
        if len(panels) == 1:
            panels[0].set(xlabel=x, ylabel=y)
        else:
            canvas.figure.supxlabel(x)
            canvas.figure.supylabel(y)
        if chart.series:
            canvas.legend(chart.series, [canvas.colours.nth(place) for place in range(len(chart.series))])
        elif colours.name:
            canvas.legend(colours.labels, colours.colours(canvas.colours), colours.name)

    def showing_far_off(self, *measured: Measured) -> list[Action]:
        set_aside = any(len(one.far_off) for one in measured)
        return [Action(text="Include the far-off values", change=self.but(far_off=True))] if set_aside else []


def split_of(subject: Subject, facet: str, colour: str, *others: tuple[Any, ...]) -> Split:
    wanted = ((facet, MOST_PANELS), (colour, MOST_COLOURS), *others)
    return subject.remember(("split", wanted), lambda: Split(tuple(groups_of(subject.frame, *one) for one in wanted)))


def measured_of(subject: Subject, name: str, log: bool = False, far_off: bool = False) -> Measured:
    return subject.remember(("measured", name, log, far_off), lambda: Measured.of(subject.frame, name, log, far_off))
