"""The report as one HTML file that loads nothing and runs nothing."""

import base64
import re
from pathlib import Path

from workbench.core.figures.web_font import web_font
from workbench.core.files import RESOURCES
from workbench.export.report.charts import as_svg
from workbench.export.report.document import Document, Medium

HANGUL = re.compile("[\u3130-\u318f\uac00-\ud7a3]")


MEDIUM = Medium(as_svg)


def write(document: Document, path: Path) -> None:
    import jinja2

    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(RESOURCES / "templates"), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    pages.filters |= {"base64": lambda data: base64.b64encode(data).decode(), "kind": lambda it: type(it).__name__}
    template = pages.get_template("report.html")
    page = template.render(document=document)
    if letters := set(HANGUL.findall(page)):  # The reader's machine may have no Korean font.
        page = template.render(document=document, font=web_font(letters))
    path.write_text(page, "utf-8")
