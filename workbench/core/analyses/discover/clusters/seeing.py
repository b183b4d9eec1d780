"""The cluster plot."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from workbench.core.analyses.base import Finding
from workbench.core.analyses.discover.clusters.choosing import HowMany, NeighbourDistances
from workbench.core.analyses.discover.clusters.clustering import (
    SILHOUETTE_ROWS,
    ClusterView,
    Found,
    mean_silhouette,
    method_settings,
    verdict,
)
from workbench.core.analyses.discover.matrix import plain_numbers
from workbench.core.analyses.discover.plane import Cloud, group_colour, mark_point
from workbench.core.analyses.discover.sharing import recast
from workbench.core.analyses.subject import Subject
from workbench.core.figures.canvas import Canvas
from workbench.core.frames import require
from workbench.core.lazy import np, pd
from workbench.core.notes import Action, Note
from workbench.core.scope import columns
from workbench.core.spec import option
from workbench.core.words import count, number

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_CENTRES = 30


@dataclass(frozen=True)
class Plot:
    cloud: Cloud
    found: Found
    centres: np.ndarray  # On the plane.
    boundaries: bool


class Clusters(ClusterView):
    """Groups of rows that are alike. Click a centre to see its rows."""

    kind = "clusters"
    label = "Clusters"
    x: str = option("", "Across", "Choose both to see two columns.", offer=columns("number"), blank="A projection")
    y: str = option("", "Up", offer=columns("number"), blank="Chosen for you", when=lambda values, _: bool(values["x"]))
    boundaries: bool = option(True, "Shade the boundaries", rare=True, when={"method": "kmeans"})

    def compute(self, subject: Subject) -> Finding:
        found = self.found(subject)
        points, titles = found.bundle["points"], found.bundle["titles"]
        if self.x:
            y = self.y or next((name for name in self.chosen(subject) if name != self.x), self.x)
            require(subject.frame, titles := [self.x, y])
            members = self.members(subject, found)
            points = np.column_stack([plain_numbers(subject.frame[name])[members] for name in titles])
        cloud = Cloud(points, titles, found.rows, found.codes, found.labels or [""], "Noise")
        shaded = self.boundaries and self.method == "kmeans" and list(titles) == found.bundle["titles"]
        plot = Plot(cloud, found, _centres(points, found), shaded)
        basis = found.bundle["said"] + cloud.remark
        if shaded and found.bundle["centres"].shape[1] > 2:
            basis += " The shading is where the boundaries cross this plane."
        silhouette = mean_silhouette(found.bundle["silhouettes"])
        tables = {"Clusters": found.table(), "Quality": self._quality(found, silhouette)}
        actions = [self.adding(subject)]
        if self.method != "hdbscan":
            text, kind = (
                ("Choose the radius", NeighbourDistances) if self.method == "dbscan" else ("How many?", HowMany)
            )
            actions.append(Action(text=text, change=recast(self, kind)))
        summary = self._summary(found, silhouette)
        return Finding(
            summary, basis, plot, tables, {"Clusters": found.lead}, notes=self._notes(found), actions=actions
        )

    def _summary(self, found: Found, silhouette: float) -> str:
        head = f"{count(len(found.labels), 'cluster')} by {self.method_name}"
        head += f" with radius {number(found.bundle['radius'])}" if found.bundle["radius"] else ""
        head += f", and {count(found.noise, 'row')} of noise." if found.noise else "."
        head += "" if np.isnan(silhouette) else f" They are {verdict(silhouette)} (silhouette {silhouette:.2f})."
        lines = zip(found.labels, found.sizes, found.bundle["traits"], strict=True)
        said = [f"{name}, {count(size, 'row')}: {'; '.join(traits[:2])}." for name, size, traits in lines]
        return "\n".join([head, *(said if 1 < len(said) <= 4 else [])])

    def _quality(self, found: Found, silhouette: float) -> pd.DataFrame:
        sampled = f" (a random {SILHOUETTE_ROWS:,} rows)" if len(found.rows) > SILHOUETTE_ROWS else ""
        lines = [
            ("Inertia", found.bundle["inertia"], "The sum of squared distances from the centres. Lower is tighter."),
            (f"Silhouette{sampled}", silhouette, "From -1 to 1. Higher is better separated."),
        ]
        return pd.DataFrame(
            [(name, number(value, 6), meaning) for name, value, meaning in lines],
            columns=["Measure", "Value", "Meaning"],
        )

    def _notes(self, found: Found) -> list[Note]:
        clusters, by_radius = len(found.labels), self.method == "dbscan"
        asked = method_settings(dict(self)).get("k")
        if clusters == 0:
            remedy = "Use a larger radius or fewer neighbours." if by_radius else "Allow smaller clusters."
            message = f"Every row is noise: no region is dense enough. {remedy}"
        elif asked and clusters < asked:
            message = f"There are too few different rows for {asked} clusters, so {clusters} came out."
        elif clusters == 1 and not asked:
            remedy = "A smaller radius may split it." if by_radius else "Another method may split it."
            message = f"There is only one cluster. {remedy}"
        else:
            return []
        mend = Action(text="Use the suggested radius", change=self.but(radius=None))
        return [Note(topic="clusters", message=message, actions=(mend,) if by_radius and self.radius else ())]

    def draw(self, chart: Plot, canvas: Canvas) -> None:
        axes, found = chart.cloud.draw(canvas), chart.found
        if chart.boundaries:
            shade_boundaries(canvas, axes, found.bundle["centres"], found.bundle["basis"], found.bundle["offset"])
        for code, centre in enumerate(chart.centres):
            if np.isfinite(centre).all():
                draw_centre(canvas, axes, centre, code)
                tip = f"{found.labels[code]}: {count(found.sizes[code], 'row')}"
                mark_point(canvas, axes, centre, tip, found.lead(code))


def _centres(points: np.ndarray, found: Found) -> np.ndarray:
    known = np.isfinite(points).all(axis=1)
    shifted, length = np.where(known, found.codes + 1, 0), len(found.labels) + 1
    sizes = np.bincount(shifted, minlength=length)
    sums = np.column_stack([np.bincount(shifted, values, length) for values in points.T])
    return (sums / np.where(sizes, sizes, np.nan)[:, None])[1 : MOST_CENTRES + 1]


def draw_centre(canvas: Canvas, axes: Axes, centre: np.ndarray, code: int) -> None:
    edge = {"boxstyle": "circle,pad=0.25", "fc": canvas.colours.paper, "ec": group_colour(canvas, code), "lw": 2}
    axes.text(centre[0], centre[1], str(code + 1), ha="center", va="center", fontweight="bold", bbox=edge, clip_on=True)


def shade_boundaries(canvas: Canvas, axes: Axes, centres: np.ndarray, basis: np.ndarray, offset: np.ndarray) -> None:
    """Tint each spot of the plane by its nearest centre."""
    from matplotlib.colors import to_rgba_array

    xs, ys = canvas.zoom(axes) or (axes.get_xlim(), axes.get_ylim())
    grid = np.stack(np.meshgrid(np.linspace(*xs, 360), np.linspace(*ys, 240)), axis=-1)
    nearest = (grid @ (basis @ centres.T) + centres @ offset - (centres**2).sum(axis=1) / 2).argmax(axis=-1)
    tints = to_rgba_array([group_colour(canvas, code) for code in range(len(centres))], alpha=0.1)
    axes.imshow((tints * 255).astype("uint8")[nearest], extent=(*xs, *ys), origin="lower", aspect="auto", zorder=0)
