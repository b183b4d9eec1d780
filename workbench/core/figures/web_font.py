"""The Korean font for a web page, which may be opened on a computer that has none."""

import io

from workbench.core.figures.style import FONTS


def web_font(letters: set[str]) -> bytes:
    """As WOFF, with only these letters."""
    from fontTools import subset

    options = subset.Options(flavor="woff", hinting=False, layout_features=[], ignore_missing_unicodes=True)
    options.drop_tables += ["GSUB", "GPOS", "TSI0", "TSI1", "TSI2", "TSI3", "TSI5"]
    buffer, subsetter = io.BytesIO(), subset.Subsetter(options)
    subsetter.populate(text="".join(letters))
    with subset.load_font(FONTS / "NanumGothic.ttf", options, dontLoadGlyphNames=True) as font:
        subsetter.subset(font)
        subset.save_font(font, buffer, options)
    return buffer.getvalue()
