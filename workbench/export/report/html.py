"""The report as one HTML file that loads nothing and runs nothing."""

import base64
import io
import re
from pathlib import Path

from workbench.core.figures.style import FONTS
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
        page = template.render(document=document, font=_subset(FONTS / "NanumGothic.ttf", letters))
    path.write_text(page, "utf-8")


def _subset(path: Path, letters: set[str]) -> bytes:
    from fontTools import subset

    options = subset.Options(flavor="woff", hinting=False, layout_features=[], ignore_missing_unicodes=True)
    options.drop_tables += ["GSUB", "GPOS", "TSI0", "TSI1", "TSI2", "TSI3", "TSI5"]
    buffer, subsetter = io.BytesIO(), subset.Subsetter(options)
    subsetter.populate(text="".join(letters))
    with subset.load_font(path, options, dontLoadGlyphNames=True) as font:
        subsetter.subset(font)
        subset.save_font(font, buffer, options)
    return buffer.getvalue()
