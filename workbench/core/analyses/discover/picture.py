"""Segmenting a picture: k-means on its colours."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from workbench.core.analyses.base import Analysis, Finding
from workbench.core.analyses.discover.adding import AddResult, Result
from workbench.core.analyses.discover.clusters.fitting import centres_of, find_clusters
from workbench.core.analyses.subject import Subject
from workbench.core.errors import Refusal
from workbench.core.figures.canvas import Canvas
from workbench.core.files import replacing
from workbench.core.frames import require, sampled_places
from workbench.core.intake.pixels import CHANNELS, LONGEST_SIDE, PLACE, read_picture
from workbench.core.intake.source import ImportOptions, OpenFile
from workbench.core.lazy import np, pd
from workbench.core.notes import Action
from workbench.core.outputs import Output
from workbench.core.spec import Spec, option
from workbench.core.table import Table
from workbench.core.words import count

if TYPE_CHECKING:
    from workbench.core.workspace import Workspace

FITTED_PIXELS = 10_000
FARTHEST_PLACE = 4000


class Segmenting(Spec):
    k: int = option(5, "Number of colours", low=2, high=32, editor="slider")


class SegmentPicture(Analysis, Segmenting):
    """A picture redrawn in a few colours, which k-means finds among its pixels."""

    kind = "segment_picture"
    label = "Segment a picture"
    group = "Clusters"
    path: str = option("", "Picture file", "In place of a picture that is open as this table.", editor="file")

    def caption(self) -> str:
        return f"{Path(self.path).name or 'The picture'} in {self.k} colours"

    def compute(self, subject: Subject) -> Finding:
        if self.path:
            key = (self.kind, self.path, Path(self.path).stat().st_mtime_ns)
            pixels = subject.remember(key, lambda: read_picture(self.path, LONGEST_SIDE))
            palette = palette_of(pixels.reshape(-1, 3), self.k)
            redrawn, rows = palette[codes := nearest_colours(pixels, palette)], codes.size
            opening = OpenFile(path=self.path, options=ImportOptions(layout="pixels"))
            adding = Action(text="Open it as a table", change=opening)
        else:
            colours = colours_in(subject.frame)
            palette = palette_of(colours, self.k)
            codes, rows = nearest_colours(colours, palette), len(colours)
            pixels, redrawn = _painted(subject.frame, colours), _painted(subject.frame, palette[codes])
            adding = AddSegments.offer(self, subject.frame, ["Colour"])
        table = pd.DataFrame(palette, columns=["Red", "Green", "Blue"])
        table.insert(0, "Colour", colour_names(palette))
        table["Share (%)"] = np.bincount(codes.ravel(), minlength=len(palette)) / rows * 100
        fitted = min(rows, FITTED_PIXELS)
        stem = f"{Path(self.path or subject.table.name).stem} in {self.k} colours"
        saving = SavePicture(path=self.path, table=None if self.path else subject.table, k=self.k, stem=stem)
        return Finding(
            f"Every pixel takes the nearest of {count(len(palette), 'colour')}.",
            f"The colours come from {'all' if fitted == rows else 'a random'} {count(fitted, 'pixel')}.",
            (pixels, redrawn),
            {"Colours": table},
            actions=[Action(text="Save the picture…", change=saving), adding],
        )

    def draw(self, chart: tuple[np.ndarray, np.ndarray], canvas: Canvas) -> None:
        for axes, pixels, title in zip(canvas.figure.subplots(1, 2), chart, ("Original", "Redrawn"), strict=True):
            axes.imshow(pixels)
            axes.set_title(title)
            axes.set_axis_off()


class AddSegments(AddResult, Segmenting):
    """Add the colour that each pixel is redrawn in."""

    kind = "add_picture_segments"
    label = "Add a picture's segments"

    def reads(self) -> tuple[str, ...]:
        return CHANNELS

    def source(self) -> str:
        return f"k-means on the pixels ({count(self.k, 'colour')})"

    def result(self, frame: pd.DataFrame) -> Result:
        require(frame, CHANNELS, "number")
        return segment_column, {"k": self.k}


class SavePicture(Output):
    kind = "save_segmented_picture"
    label = "Save the picture"
    formats = "PNG picture (*.png)"
    path: str
    table: Table | None = None  # In place of the path.
    k: int

    def write(self, workspace: Workspace, path: Path) -> None:
        from PIL import Image

        if self.table:
            frame = workspace.frame(self.table)
            palette = palette_of(colours := colours_in(frame), self.k)
            redrawn = _painted(frame, palette[nearest_colours(colours, palette)])
        else:
            palette = palette_of(read_picture(self.path, LONGEST_SIDE).reshape(-1, 3), self.k)
            redrawn = palette[nearest_colours(read_picture(self.path), palette)]
        with replacing(path) as draft:
            Image.fromarray(redrawn).save(draft, "PNG")


def _within(table: pd.DataFrame, names: tuple[str, ...], most: int) -> np.ndarray:
    if not all(name in table.columns and table[name].dtype.kind in "iuf" for name in names):
        raise Refusal("Choose a picture: open it with File › Open, or pick its file at the right.")
    values = table[list(names)].to_numpy(float, na_value=np.nan)
    if not len(values) or not ((values >= 0) & (values <= most)).all():
        raise Refusal(f"A picture's {', '.join(names)} run from 0 to {most:,}, with no gaps. Undo what changed them.")
    return values


def colours_in(table: pd.DataFrame) -> np.ndarray:
    return _within(table, CHANNELS, 255).astype("uint8")


def _painted(table: pd.DataFrame, colours: np.ndarray) -> np.ndarray:
    """White where a step has dropped the pixel's row."""
    x, y = _within(table, PLACE, FARTHEST_PLACE).astype(int).T
    picture = np.full((y.max() + 1, x.max() + 1, 3), 255, "uint8")
    picture[y, x] = colours
    return picture


def palette_of(colours: np.ndarray, k: int) -> np.ndarray:
    colours = colours[sampled_places(len(colours), FITTED_PIXELS)].astype(float)
    codes = find_clusters(colours, "kmeans", k=min(k, len(colours)), starts=3).codes
    return centres_of(colours, codes)[0].round().astype("uint8")


def nearest_colours(pixels: np.ndarray, palette: np.ndarray) -> np.ndarray:
    from scipy.cluster.vq import vq

    return vq(pixels.reshape(-1, 3).astype("float32"), palette.astype("float32"))[0].reshape(pixels.shape[:-1])


def colour_names(palette: np.ndarray) -> list[str]:
    return [f"#{bytes(colour).hex()}" for colour in palette]


def segment_column(table: pd.DataFrame, k: int) -> pd.DataFrame:
    colours = colours_in(table)
    palette = np.unique(palette_of(colours, k), axis=0)
    return pd.DataFrame({"colour": pd.Categorical.from_codes(nearest_colours(colours, palette), colour_names(palette))})
