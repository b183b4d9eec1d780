"""One colour-blind-safe look, light and dark."""

from __future__ import annotations

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Any

from workbench.core.files import RESOURCES

FONTS = RESOURCES / "fonts"
# Installed fonts for the scripts that the bundled ones lack.
OTHER_SCRIPTS = ("Noto Sans CJK JP", "Yu Gothic", "Microsoft YaHei", "Hiragino Sans", "PingFang SC", "Arial Unicode MS")


@dataclass(frozen=True)
class Colours:
    paper: str
    ink: str
    faint: str  # Secondary text, reference lines and noise.
    grid: str
    series: tuple[str, ...]
    sequential: str  # Names of colour maps.
    diverging: str

    def nth(self, index: int) -> str:
        return self.series[index % len(self.series)]

    def shades(self, count: int) -> list[Any]:
        """Colours for groups that have an order."""
        from matplotlib import colormaps

        low, high = (0.25, 1.0) if self is DARK else (0.0, 0.85)
        return [colormaps["viridis"](low + (high - low) * step / max(count - 1, 1)) for step in range(count)]


_SERIES = ("#E69F00", "#009E73", "#CC79A7", "#D55E00")  # After Okabe and Ito.
_MORE = ("#8C6BB1", "#B5A642", "#8D6E63", "#7F8C9A")
LIGHT = Colours("#ffffff", "#1f2933", "#7b8794", "#e8ebef", ("#0072B2", *_SERIES, "#56B4E9", *_MORE), "Blues", "RdBu_r")
DARK = Colours(
    "#1c2128", "#e1e6ec", "#8b96a3", "#30373f", ("#56B4E9", *_SERIES, "#3A7CC4", *_MORE), "cividis", "berlin"
)


@cache
def font_families() -> list[str]:
    from matplotlib.font_manager import fontManager

    logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)
    for path in sorted(FONTS.glob("*.ttf")):
        fontManager.addfont(path)
    installed = {font.name for font in fontManager.ttflist}
    return ["DejaVu Sans", "NanumGothic", *(name for name in OTHER_SCRIPTS if name in installed)]


@contextmanager
def styled(colours: Colours) -> Iterator[None]:
    import matplotlib
    from cycler import cycler

    def all_of(value: Any, *names: str) -> dict[str, Any]:
        return dict.fromkeys(names, value)

    settings: Any = {
        "font.family": font_families(),
        "text.parse_math": False,  # Labels are the analyst's text, where $ is a dollar.
        "axes.prop_cycle": cycler(color=colours.series),
        "axes.axisbelow": True,
        "axes.formatter.limits": (-5, 9),
        "axes.titlelocation": "left",
        "axes.titlesize": 10,
        "axes.titley": 1.0,  # Or every draw measures all the tick labels again, to keep clear of them.
        "figure.titlesize": 11,
        "figure.labelsize": 9,
        "font.size": 9,
        "grid.color": colours.grid,
        "image.cmap": colours.sequential,
        "legend.edgecolor": colours.grid,
        "legend.facecolor": colours.paper,
        "lines.linewidth": 1.8,
        "pdf.fonttype": 42,
        "ps.fonttype": 42,  # The PDF writer reads this too, or else cuts a font down anew for every 256 letters.
        "svg.hashsalt": "workbench",
        **all_of(False, "axes.spines.top", "axes.spines.right", "axes.formatter.useoffset"),
        **all_of(colours.paper, "figure.facecolor", "axes.facecolor", "savefig.facecolor", "patch.edgecolor"),
        **all_of(colours.ink, "text.color", "axes.labelcolor", "xtick.labelcolor", "ytick.labelcolor"),
        **all_of(colours.faint, "axes.edgecolor", "xtick.color", "ytick.color"),
    }
    with matplotlib.rc_context(settings), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield
