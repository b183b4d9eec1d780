"""What an analysis draws on, and how it says where a click or a dragged box leads."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from workbench.core.figures.style import Colours
from workbench.core.spec import Spec
from workbench.core.steps.table.filter import Condition

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Range = tuple[float, float]
Zoom = tuple[int, Range, Range]  # An axes' number, and its x and y limits.


@dataclass(frozen=True)
class Lead:
    """Where a part of a chart, or a row of a table, leads: to rows, or to a change such as another view."""

    rows: Callable[[], Any] | None = None  # Finds the row numbers, only once they are asked for.
    where: tuple[Condition, ...] = ()  # The same rows as conditions, which can also become a filter.
    change: Spec | None = None


@dataclass(frozen=True)
class Mark:
    axes: Axes
    x: Range
    y: Range
    tip: str
    lead: Lead | None


@dataclass
class Canvas:
    figure: Figure
    colours: Colours
    zooms: tuple[Zoom, ...] = ()
    marks: list[Mark] = field(default_factory=list)
    boxes: dict[Axes, Callable[[Range, Range], Lead]] = field(default_factory=dict)
    handles: dict[Axes, tuple[Literal["x", "y"], str]] = field(default_factory=dict)

    def axes(self, x: str = "", y: str = "", grid: Literal["x", "y", "both"] | None = None) -> Axes:
        """The one axes of a simple chart."""
        axes = self.figure.add_subplot(xlabel=x, ylabel=y)
        if grid:
            axes.grid(axis=grid)
        return axes

    def zoom(self, axes: Axes) -> tuple[Range, Range] | None:
        """The limits that the analyst has zoomed to, for a chart that sharpens."""
        number = self.figure.axes.index(axes)
        return next(((x, y) for zoomed, x, y in self.zooms if zoomed == number), None)

    def mark(self, axes: Axes, x: Range, y: Range, tip: str, lead: Lead | None = None) -> None:
        """A rectangle, in data units, that has a tooltip and may be clicked."""
        self.marks.append(Mark(axes, x, y, tip, lead))

    def on_box(self, axes: Axes, lead: Callable[[Range, Range], Lead]) -> None:
        """Say where a dragged box leads, given its x and y ranges."""
        self.boxes[axes] = lead

    def points(self, axes: Axes, x: Any, y: Any, rows: Any) -> None:
        """Let a dragged box lead to the rows whose points it holds."""

        def inside(xs: Range, ys: Range) -> Lead:
            return Lead(rows=lambda: rows[(x >= xs[0]) & (x <= xs[1]) & (y >= ys[0]) & (y <= ys[1])])

        self.on_box(axes, inside)

    def handle(self, axes: Axes, direction: Literal["x", "y"], option: str) -> None:
        """Let dragging in the axes set one of the analysis's options to the position."""
        self.handles[axes] = (direction, option)
