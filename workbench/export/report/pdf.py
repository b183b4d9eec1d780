"""The report as a PDF. Matplotlib writes the text as well as the charts, which so stay vectors and share its fonts."""

from __future__ import annotations

import logging
from pathlib import Path
from typing import Any

from workbench import __version__
from workbench.core.figures.style import LIGHT, styled
from workbench.export.report.charts import as_figure
from workbench.export.report.document import Document, Medium
from workbench.export.report.lettering import families
from workbench.export.report.pages import HEIGHT, WIDTH, Box, Mark, Text, paginate

POINTS = 72  # To an inch.
IMAGE_DPI = 200  # For the parts of a chart that are pictures, such as a heat map's cells.


MEDIUM = Medium(as_figure)


def write(document: Document, path: Path) -> None:
    from matplotlib.backends.backend_pdf import PdfFile

    logging.getLogger("fontTools.subset").setLevel(logging.ERROR)  # It remarks on every table that it leaves out.
    with styled(LIGHT), path.open("wb") as stream:
        file = PdfFile(stream, metadata={"Title": document.title, "Creator": f"Workbench {__version__}"})
        for sheet in paginate(document).sheets:
            file.newPage(WIDTH / POINTS, HEIGHT / POINTS)
            _letter(file, sheet)
            for mark in sheet:
                if isinstance(mark, Box) and mark.picture:
                    _chart(file, mark)
        file.finalize()
        file.close()


def _letter(file: Any, marks: list[Mark]) -> None:
    from matplotlib.backends.backend_pdf import RendererPdf
    from matplotlib.colors import to_rgb
    from matplotlib.font_manager import FontProperties
    from matplotlib.path import Path as Outline
    from matplotlib.transforms import Affine2D

    renderer: Any = RendererPdf(file, IMAGE_DPI, HEIGHT / POINTS, WIDTH / POINTS)
    pen, fonts = renderer.new_gc(), families()
    pen.set_linewidth(0)
    for mark in marks:
        if isinstance(mark, Text):
            font = FontProperties(family=fonts, size=mark.size, weight="bold" if mark.bold else "normal")
            pen.set_foreground(mark.colour)
            renderer.draw_text(pen, mark.x, HEIGHT - mark.y, mark.text, font, 0)
        elif mark.colour:
            place = Affine2D().scale(mark.width, -mark.height).translate(mark.x, HEIGHT - mark.y)
            renderer.draw_path(pen, Outline.unit_rectangle(), place, to_rgb(mark.colour))
    renderer.finalize()


def _chart(file: Any, box: Box) -> None:
    from matplotlib.backends.backend_mixed import MixedModeRenderer
    from matplotlib.backends.backend_pdf import Op, RendererPdf

    figure = box.picture
    figure.dpi = POINTS
    width, height = figure.get_size_inches()
    scale = box.width / (width * POINTS)
    file.output(Op.gsave, scale, 0, 0, scale, box.x, HEIGHT - box.y - box.height, Op.concat_matrix)
    file.output(0, 0, width * POINTS, height * POINTS, Op.rectangle, Op.clip, Op.endpath)
    file.output(0, 0, 0, Op.setrgb_stroke, 0, 0, 0, Op.setrgb_nonstroke, 1, Op.setlinewidth)  # As a new page has them.
    renderer: Any = MixedModeRenderer(figure, width, height, IMAGE_DPI, RendererPdf(file, IMAGE_DPI, height, width))
    figure.draw(renderer)
    renderer.finalize()
    file.output(Op.grestore)
