"""What the charts share: their options, their choice of columns, and panels with a legend."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Self

from workbench.core.analyses.base import Analysis
from workbench.core.analyses.explore.groups import Split, groups_of
from workbench.core.analyses.explore.scales import Measured
from workbench.core.analyses.subject import Subject
from workbench.core.figures.canvas import Canvas
from workbench.core.frames import ColumnType
from workbench.core.notes import Action
from workbench.core.scope import Scope
from workbench.core.spec import option
from workbench.core.words import shorten

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_PANELS, MOST_COLOURS = 8, 10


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
    needs: ClassVar[tuple[ColumnType, ...]] = ()  # It suits a table with a column of any of these types.
    x_title: str = option("", "Title of the x axis", rare=True, blank="Automatic")
    y_title: str = option("", "Title of the y axis", rare=True, blank="Automatic")

    @classmethod
    def suits(cls, scope: Scope) -> bool:
        return bool(scope.schema.names(*cls.needs))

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
        down, across = panel_grid(len(facets))
        grid = canvas.figure.add_gridspec(down, across)
        panels: list[Axes] = []
        for panel, label in enumerate(facets.labels):
            first = panels[0] if panels else None
            axes = canvas.figure.add_subplot(grid[panel], sharex=first, sharey=first)
            panels.append(axes)
            if facets.name:
                title = (":\n" if across > 2 else ": ").join([shorten(facets.name, 14), shorten(label, 22)])
                axes.set_title(title, size=9, color=canvas.colours.faint)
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


def panel_grid(panels: int) -> tuple[int, int]:
    """How many go down, and how many across."""
    across = panels if panels <= 3 else 2 if panels == 4 else 3
    return math.ceil(panels / across), across


def split_of(subject: Subject, facet: str, colour: str, *others: tuple[Any, ...]) -> Split:
    wanted = ((facet, MOST_PANELS), (colour, MOST_COLOURS), *others)
    return subject.remember(("split", wanted), lambda: Split(tuple(groups_of(subject.frame, *one) for one in wanted)))


def measured_of(subject: Subject, name: str, log: bool = False, far_off: bool = False) -> Measured:
    return subject.remember(("measured", name, log, far_off), lambda: Measured.of(subject.frame, name, log, far_off))
