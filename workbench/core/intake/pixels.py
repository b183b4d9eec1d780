"""A picture as a table, with a row for each pixel. Exported scripts carry these functions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from workbench.core.errors import Refusal
from workbench.core.lazy import np, pa

PICTURE_ENDINGS = (".png", ".jpg", ".jpeg", ".bmp", ".gif", ".tif", ".tiff", ".webp")
PICTURE_FORMATS = ("PNG", "JPEG", "BMP", "GIF", "TIFF", "WEBP")
PLACE, CHANNELS = ("x", "y"), ("red", "green", "blue")
LONGEST_SIDE = 640


def read_picture(path: str, side: int | None = None) -> np.ndarray:
    """Upright, on white where it is transparent."""
    from PIL import Image, ImageOps

    with Path(path).open("rb") as file:
        try:
            image: Any = Image.open(file, formats=PICTURE_FORMATS)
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


def pixel_tables(path: str, as_text: Sequence[int] = ()) -> Iterator[pa.Table]:
    pixels = read_picture(path, LONGEST_SIDE)
    y, x = np.indices(pixels.shape[:2])
    columns = (pa.array(plane.ravel(), pa.int64()) for plane in (x, y, *pixels.transpose(2, 0, 1)))
    yield pa.table([c.cast(pa.string()) if at in as_text else c for at, c in enumerate(columns)], [*PLACE, *CHANNELS])
