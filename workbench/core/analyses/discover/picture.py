"""Segmenting a picture: k-means on its colours."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

from workbench.core.analyses.base import Analysis, Finding
from workbench.core.analyses.discover.clusters.fitting import centres_of, find_clusters
from workbench.core.analyses.subject import Subject
from workbench.core.errors import Refusal
from workbench.core.figures.canvas import Canvas
from workbench.core.files import replacing
from workbench.core.frames import sampled_places
from workbench.core.lazy import np, pd
from workbench.core.notes import Action
from workbench.core.outputs import Output
from workbench.core.spec import option
from workbench.core.words import count

if TYPE_CHECKING:
    from workbench.core.workspace import Workspace

FORMATS = ("PNG", "JPEG", "BMP", "GIF", "TIFF", "WEBP")
SHOWN_SIDE = 640
FITTED_PIXELS = 10_000


class SegmentPicture(Analysis):
    """A picture redrawn in a few colours, which k-means finds among its pixels."""

    kind = "segment_picture"
    label = "Segment a picture"
    group = "Clusters"
    path: str = option("", "Picture", "A PNG, JPEG, BMP, GIF, TIFF or WebP file.", editor="file")
    k: int = option(5, "Number of colours", low=2, high=32, editor="slider")

    def caption(self) -> str:
        return f"{Path(self.path).name} in {self.k} colours" if self.path else self.label

    def compute(self, subject: Subject) -> Finding:
        if not self.path:
            raise Refusal("Choose a picture file, at the right.")
        key = (self.kind, self.path, Path(self.path).stat().st_mtime_ns)
        pixels = subject.remember(key, lambda: _read(self.path, SHOWN_SIDE))
        palette = _palette(pixels, self.k)
        codes = _nearest(pixels, palette)
        table = pd.DataFrame(palette, columns=["Red", "Green", "Blue"])
        table.insert(0, "Colour", [f"#{bytes(colour).hex()}" for colour in palette])
        table["Share (%)"] = np.bincount(codes.ravel(), minlength=len(palette)) / codes.size * 100
        fitted = min(codes.size, FITTED_PIXELS)
        basis = f"The colours come from {'all' if fitted == codes.size else 'a random'} {count(fitted, 'pixel')}."
        saving = SavePicture(path=self.path, k=self.k, stem=f"{Path(self.path).stem} in {self.k} colours")
        return Finding(
            f"Every pixel takes the nearest of {count(len(palette), 'colour')}.",
            basis,
            (pixels, palette[codes]),
            {"Colours": table},
            actions=[Action(text="Save the picture…", change=saving)],
        )

    def draw(self, chart: tuple[np.ndarray, np.ndarray], canvas: Canvas) -> None:
        for axes, pixels, title in zip(canvas.figure.subplots(1, 2), chart, ("Original", "Redrawn"), strict=True):
            axes.imshow(pixels)
            axes.set_title(title)
            axes.set_axis_off()


class SavePicture(Output):
    kind = "save_segmented_picture"
    label = "Save the picture"
    formats = "PNG picture (*.png)"
    path: str
    k: int

    def write(self, workspace: Workspace, path: Path) -> None:
        from PIL import Image

        palette = _palette(_read(self.path, SHOWN_SIDE), self.k)
        with replacing(path) as draft:
            Image.fromarray(palette[_nearest(_read(self.path), palette)]).save(draft, "PNG")


def _read(path: str, side: int | None = None) -> np.ndarray:
    """Upright, on white where it is transparent."""
    from PIL import Image, ImageOps

    with Path(path).open("rb") as file:
        try:
            image: Any = Image.open(file, formats=FORMATS)
            if image.mode.startswith("I;16"):  # Converting would clip these to white.
                image = Image.fromarray((np.asarray(image) >> 8).astype("uint8"))
            if side:
                image.thumbnail((side, side))
            image = ImageOps.exif_transpose(image).convert("RGBA")
        except Image.DecompressionBombError:
            raise Refusal(f"“{Path(path).name}” has too many pixels. Save a smaller copy.") from None
        except (OSError, SyntaxError):
            raise Refusal(f"“{Path(path).name}” cannot be read as a picture. Choose a PNG or JPEG file.") from None
    return np.asarray(Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB"))


def _palette(pixels: np.ndarray, k: int) -> np.ndarray:
    colours = pixels.reshape(-1, 3)
    colours = colours[sampled_places(len(colours), FITTED_PIXELS)].astype(float)
    codes = find_clusters(colours, "kmeans", k=min(k, len(colours)), starts=3).codes
    return centres_of(colours, codes)[0].round().astype("uint8")


def _nearest(pixels: np.ndarray, palette: np.ndarray) -> np.ndarray:
    from scipy.cluster.vq import vq

    return vq(pixels.reshape(-1, 3).astype("float32"), palette.astype("float32"))[0].reshape(pixels.shape[:2])
