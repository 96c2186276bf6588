"""Read an image of any format and depth as the pixels that a viewer would show."""

from __future__ import annotations

import contextlib
import mimetypes
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from searoom.errors import InputError
from searoom.spatial._checks import MAX_CELLS, check_terrain_size

if TYPE_CHECKING:
    from PIL.ImageFile import ImageFile

_LOSSY_FORMATS = ("AVIF", "JPEG", "JPEG2000", "MPO", "WEBP")
# Their further frames are previews or layers of the first.
_STILL_FORMATS = ("MPO", "PSD")
# Pillow brings these PNGs' pixels to 8 bits, but not their transparent colour.
_KEY_SCALES = {"L;2": 85.0, "L;4": 17.0, "RGB;16B": 1 / 256}


class Picture(NamedTuple):
    path: Path
    pixels: NDArray[np.uint8]  # [row, column]: red, green, blue and alpha
    is_lossy: bool


def is_image(path: Path) -> bool:
    """Go by the name, or else by the content."""
    from PIL import Image

    kind = mimetypes.guess_type(f"file{path.suffix}")[0] or ""
    if kind.startswith("image/") or path.suffix.lower() in Image.registered_extensions():
        return True
    with contextlib.suppress(InputError), _opened(path):
        return True
    return False


def image_size(path: Path) -> tuple[int, int]:
    """Return the width and height as stored, without reading the pixels."""
    with _opened(path) as image:
        check_terrain_size(*image.size, f"{path}: ")
        return image.size


def read_image(path: Path) -> Picture:
    from PIL import ImageOps

    with _opened(path) as image:
        check_terrain_size(*image.size, f"{path}: ")
        if getattr(image, "is_animated", False) and image.format not in _STILL_FORMATS:
            raise InputError(f"{path}: has several frames or pages. Save the map's alone.")
        _scale_transparent_colour(image)
        ImageOps.exif_transpose(image, in_place=True)
        if image.mode.startswith(("I", "F")):
            pixels = _deep_grey(np.asarray(image), image.info.get("transparency"))
        else:
            pixels = np.asarray(image.convert("RGBA"))
        return Picture(path, pixels, image.format in _LOSSY_FORMATS)


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[ImageFile]:
    from PIL import Image, UnidentifiedImageError

    Image.init()
    # An EPS file is a program, which Pillow would hand to Ghostscript.
    formats = [name for name in Image.ID if name != "EPS"]
    try:
        with path.open("rb") as file, Image.open(file, formats=formats) as image:
            yield image
    except InputError:
        raise
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise InputError(f"{path}: the image is over the limit of {MAX_CELLS:,} cells.") from None
    except UnidentifiedImageError:
        raise InputError(f"{path}: cannot be read as an image. Save it as a PNG.") from None
    except Exception as error:  # Pillow has no one error for a damaged file
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{path}: cannot be read as an image: {cause}.") from None


def _scale_transparent_colour(image: ImageFile) -> None:
    key = image.info.get("transparency")
    if image.format == "PNG" and key is not None and image.tile[0][3] in _KEY_SCALES:
        scaled = (np.array(key) * _KEY_SCALES[str(image.tile[0][3])]).astype(int).tolist()
        image.info["transparency"] = tuple(scaled) if image.mode == "RGB" else scaled


def _deep_grey(values: NDArray[np.number], transparent: int | None) -> NDArray[np.uint8]:
    """Pillow's `convert` would clip these. Programs write white as 1, 255 or 65535."""
    if not 0 <= values.min() <= values.max() <= 65535:
        raise ValueError("its values are not shades from 0 to 65535")
    white = next(level for level in (1, 255, 65535) if values.max() <= level)
    grey = np.minimum(values * (256 / white), 255).astype(np.uint8)
    alpha = np.where(values == transparent, np.uint8(0), np.uint8(255))
    return np.dstack([grey, grey, grey, alpha])
