"""Run a drawing function, and turn the figure into a picture or a file."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from workbench.core.figures.canvas import Canvas, Range
from workbench.core.figures.picture import Axis, Look, Panel, Picture, Region
from workbench.core.figures.style import DARK, LIGHT, styled

DPI = 96
Draw = Callable[[Canvas], None]


@contextmanager
def drawn(draw: Draw, look: Look) -> Iterator[Canvas]:
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure

    from workbench.core.figures.ticks import tidy

    colours = DARK if look.dark else LIGHT
    with styled(colours):
        figure = Figure(figsize=(look.width / DPI, look.height / DPI), dpi=DPI * look.scale, layout="constrained")
        FigureCanvasAgg(figure)
        canvas = Canvas(figure, colours, look.zooms)
        draw(canvas)
        for number, x, y in look.zooms:
            if number < len(figure.axes):
                figure.axes[number].set(xlim=x, ylim=y)
        for axes in figure.axes:
            tidy(axes.xaxis)
            tidy(axes.yaxis)
        if len(look.layout) == len(figure.axes):
            figure.set_layout_engine("none")
            for axes, place in zip(figure.axes, look.layout, strict=True):
                axes.set_position(place)
        yield canvas


def picture(draw: Draw, look: Look) -> tuple[Picture, Canvas]:
    with drawn(draw, look) as canvas:
        agg: Any = canvas.figure.canvas
        agg.draw()
        pixels = agg.buffer_rgba()
        all_axes = canvas.figure.axes
        panels = tuple(_panel(axes, canvas) for axes in all_axes)
        regions = tuple(
            Region(
                all_axes.index(mark.axes), _floats(sorted(mark.x)), _floats(sorted(mark.y)), mark.tip, bool(mark.lead)
            )
            for mark in canvas.marks
        )
        return Picture(pixels.shape[1], pixels.shape[0], look.scale, bytes(pixels), panels, regions), canvas


def encoded(draw: Draw, look: Look, form: str) -> bytes:
    """The chart as a PNG, SVG or PDF file."""
    buffer = io.BytesIO()
    with drawn(draw, look) as canvas:
        canvas.figure.savefig(buffer, format=form, dpi=DPI * look.scale)
    return buffer.getvalue()


def _floats(pair: Any) -> Range:
    return float(pair[0]), float(pair[1])


def _panel(axes: Any, canvas: Canvas) -> Panel:
    left, bottom, width, height = map(float, axes.get_position().bounds)
    x = Axis(_floats(axes.get_xlim()), axes.get_xscale() == "log")
    y = Axis(_floats(axes.get_ylim()), axes.get_yscale() == "log")
    zoomable = axes.get_navigate() and axes.axison
    place = (left, bottom, width, height)
    return Panel(place, x, y, zoomable, axes in canvas.boxes, canvas.handles.get(axes), canvas.leader(axes))
