"""A drawn chart as the window gets it: pixels, the geometry of its axes, and regions to hover over and click."""

from __future__ import annotations

import math
from dataclasses import dataclass

from workbench.core.figures.canvas import Range, Zoom

Rectangle = tuple[float, float, float, float]  # Left, bottom, width and height, as shares of the picture.


@dataclass(frozen=True)
class Look:
    width: int = 760
    height: int = 440
    scale: float = 1.0  # Device pixels to a pixel.
    dark: bool = False
    zooms: tuple[Zoom, ...] = ()
    layout: tuple[Rectangle, ...] = ()  # Reused while the hand moves: it halves the time, and the axes stay put.


@dataclass(frozen=True)
class Axis:
    limits: Range
    log: bool

    def at(self, share: float) -> float:
        low, high = self.limits
        if self.log:
            return math.exp(min(700, math.log(low) + share * (math.log(high) - math.log(low))))
        return low + share * (high - low)

    def share(self, value: float) -> float:
        low, high, at = (math.log(v) if self.log else v for v in (*self.limits, value))
        return (at - low) / (high - low)


@dataclass(frozen=True)
class Panel:
    """One axes."""

    place: Rectangle
    x: Axis
    y: Axis
    zoomable: bool
    selectable: bool
    handle: tuple[str, str] | None
    leader: int  # The panel whose zoom it shares, which is usually itself.


@dataclass(frozen=True)
class Region:
    panel: int
    x: Range
    y: Range
    tip: str
    leads: bool


@dataclass(frozen=True)
class Picture:
    width: int
    height: int
    scale: float
    rgba: bytes
    panels: tuple[Panel, ...]
    regions: tuple[Region, ...]
