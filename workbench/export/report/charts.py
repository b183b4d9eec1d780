"""A view's chart as each format wants it. Each is drawn once: `savefig` would draw it twice, to lay it out first."""

from __future__ import annotations

import io
from typing import Any

from workbench.core.figures.render import Draw, drawn
from workbench.export.report.document import CHART

MOST_POINTS = 3000


def as_png(draw: Draw) -> bytes:
    buffer = io.BytesIO()
    with drawn(draw, CHART) as canvas:
        agg: Any = canvas.figure.canvas
        agg.print_png(buffer, pil_kwargs={"compress_level": 1})
    return buffer.getvalue()


def as_svg(draw: Draw) -> bytes:
    """Thousands of dots would weigh megabytes as shapes, so they are a picture within the drawing."""
    buffer = io.BytesIO()
    with drawn(draw, CHART) as canvas:
        figure = _laid_out(canvas.figure)
        for axes in figure.axes:
            dotted = [line for line in axes.lines if line.get_marker() != "None"]
            points = [*(line.get_xydata() for line in dotted), *(part.get_offsets() for part in axes.collections)]
            if sum(map(len, points)) > MOST_POINTS:
                for part in (*dotted, *axes.collections):
                    part.set_rasterized(True)
        figure.savefig(buffer, format="svg", dpi=figure.dpi)
    return buffer.getvalue()


def as_figure(draw: Draw) -> Any:
    """Laid out now, so that a chart that cannot be drawn fails before it has a place on a page."""
    with drawn(draw, CHART) as canvas:
        return _laid_out(canvas.figure)


def _laid_out(figure: Any) -> Any:
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    figure.set_layout_engine(None)
    return figure
