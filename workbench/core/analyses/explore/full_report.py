"""The ydata-profiling report, made private, safe to open and able to draw Korean."""

from __future__ import annotations

import base64
import html
import os
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from workbench.core import progress
from workbench.core.errors import Refusal
from workbench.core.figures.style import FONTS, font_families
from workbench.core.figures.web_font import web_font
from workbench.core.files import replacing
from workbench.core.frames import names_of, type_of
from workbench.core.lazy import np, pd
from workbench.core.outputs import Output
from workbench.core.table import Table

if TYPE_CHECKING:
    from workbench.core.workspace import Workspace

MOST_COLUMNS = 200
MOST_CORRELATED, MOST_INTERACTING = 60, 15  # These parts of the report grow with the square of the columns.
# The library writes some of the analyst's text into its page as it is. So it is given that text with private-use
# characters in place of HTML's own, and they become entities once the page is made.
STAND_INS = {letter: chr(0x10FF00 + ord(letter)) for letter in '<>&"'}
DISGUISE = str.maketrans(STAND_INS)
REVEAL = str.maketrans({stand_in: letter for letter, stand_in in STAND_INS.items()})
ESCAPE = str.maketrans({stand_in: html.escape(letter) for letter, stand_in in STAND_INS.items()})
POLICY = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:; font-src data:"


class FullReport(Output):
    """The ydata-profiling report of a table."""

    kind = "full_report"
    label = "Writing the full report"
    formats = "Web page (*.html)"
    disposable = True
    table: Table

    @classmethod
    def of(cls, table: Table) -> Self:
        return cls(table=table, stem=f"{Path(table.name).stem} profile")

    def write(self, workspace: Workspace, path: Path) -> None:
        frame = workspace.whole_frame(self.table)
        if path.suffix.lower() not in (".html", ".htm"):
            raise Refusal(f"The full report is a web page, and cannot be “{path.name}”. End its name with .html.")
        if frame.empty:
            raise Refusal("The table has no rows or no columns, so there is nothing to report.")
        with replacing(path) as draft:
            progress.report("Writing the full report")
            draft.write_text(_page(frame, self.table.name), "utf-8")


def _page(frame: pd.DataFrame, title: str) -> str:
    os.environ["YDATA_PROFILING_NO_ANALYTICS"] = "1"  # Or it tells its makers about the table.
    if frame.shape[1] > MOST_COLUMNS:
        title, frame = f"{title}: the first {MOST_COLUMNS} of {frame.shape[1]:,} columns", frame.iloc[:, :MOST_COLUMNS]
    off: dict[str, Any] = {}
    if len(names_of(frame, "number")) > MOST_INTERACTING:
        off |= {"interactions": None}
    if frame.shape[1] > MOST_CORRELATED:
        off |= {"correlations": None, "missing_diagrams": None}
    plain = pd.DataFrame({name.translate(DISGUISE): _plain(column) for name, column in frame.items()})
    with _tamed():
        from data_profiling import ProfileReport

        font = {"font_path": str(FONTS / "NanumGothic.ttf")}
        page = ProfileReport(plain, title=title.translate(DISGUISE), progress_bar=False, plot=font, **off).to_html()
    policy = f'<meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="{POLICY}">'
    page = re.sub(r"<meta charset=[^>]*>", policy, page.translate(ESCAPE), count=1)
    return page.replace("</style>", f"{_korean_style(page)}</style>", 1)


def _korean_style(page: str) -> str:
    if not (letters := set(re.findall("[ㄱ-ㆎ가-힣]", page))):
        return ""
    font = base64.b64encode(web_font(letters)).decode()
    face = f'@font-face {{ font-family: "NanumGothic"; src: url(data:font/woff;base64,{font}) }}'
    return face + ':root { --bs-body-font-family: "NanumGothic", var(--bs-font-sans-serif) !important }'


def _plain(column: pd.Series) -> pd.Series:
    """In the plain NumPy types that the library knows. Dates that they cannot hold become text."""
    column_type = type_of(column)
    if column_type == "number":
        return column if isinstance(column.dtype, np.dtype) else column.astype(float)
    if column_type == "date" and column.dropna().dt.year.between(1800, 2090).all():
        return column.astype("datetime64[ns]")
    if column_type == "boolean":
        return column if column.hasnans else column.astype(bool)
    codes, labels = pd.factorize(column)
    texts = pd.Categorical.from_codes(codes, [str(label).translate(DISGUISE) for label in labels])
    return pd.Series(texts, column.index, "category" if column_type == "category" else object)


@contextmanager
def _tamed() -> Iterator[None]:
    """Keep the library quiet, and have its charts show the analyst's text as it is, in fonts that have its letters."""
    from unittest.mock import patch

    import matplotlib
    import seaborn
    from matplotlib.text import Text

    set_text = Text.set_text
    with (
        matplotlib.rc_context({"text.parse_math": False}),
        patch.object(seaborn, "set_style", partial(seaborn.set_style, rc={"font.family": font_families()})),
        patch.object(
            Text, "set_text", lambda self, text: set_text(self, "" if text is None else str(text).translate(REVEAL))
        ),
        warnings.catch_warnings(action="ignore"),
        Path(os.devnull).open("w", encoding="utf-8") as nowhere,
        redirect_stdout(nowhere),
        redirect_stderr(nowhere),
    ):
        yield
