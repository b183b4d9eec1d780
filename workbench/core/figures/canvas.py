"""What an analysis draws on, and how it says where a click or a dragged box leads."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from workbench.core.figures.style import Colours
from workbench.core.spec import Spec
from workbench.core.steps.table.filter import Condition
from workbench.core.words import shorten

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
    title: str = ""  # What the rows are, where neither a tooltip nor the conditions say it.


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

    @property
    def size(self) -> tuple[float, float]:
        """Width and height in points, which is what fonts are measured in."""
        width, height = self.figure.get_size_inches()
        return width * 72, height * 72

    def legend(self, labels: Sequence[str], colours: Sequence[Any], title: str = "") -> None:
        """Beside the chart, where it hides nothing. Unlike an automatic legend, it keeps labels that start with _."""
        from matplotlib.patches import Patch

        keys, texts = [Patch(facecolor=colour) for colour in colours], [shorten(label, 22) for label in labels]
        look: dict[str, Any] = {"frameon": False, "alignment": "left", "handlelength": 0.9}
        self.figure.legend(keys, texts, title=shorten(title, 20) or None, loc="outside right center", **look)

    def leader(self, axes: Axes) -> int:
        """The number of the first axes that shares both its scales with these. They all zoom together."""
        x, y = axes.get_shared_x_axes(), axes.get_shared_y_axes()
        others = enumerate(self.figure.axes)
        return next(n for n, other in others if other is axes or (x.joined(axes, other) and y.joined(axes, other)))

    def zoom(self, axes: Axes) -> tuple[Range, Range] | None:
        """The limits that the analyst has zoomed to, for a chart that sharpens."""
        number = self.leader(axes)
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
