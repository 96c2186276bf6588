"""Read terrain. Each reader returns a boolean array, `[row, column]`, True where a cell is open."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from searoom._files import read_text
from searoom.errors import InputError
from searoom.spatial._checks import check_terrain_size
from searoom.spatial.images import is_image, read_image
from searoom.spatial.water import find_water

_MOVING_AI_HEADER = re.compile(
    r"\s*type\s+\w+\s+height\s+(\d{1,9})\s+width\s+(\d{1,9})\s+map[ \t]*\n", re.IGNORECASE
)


def read_terrain(path: str | os.PathLike[str], water: str | None = None) -> NDArray[np.bool_]:
    """Read an image (one pixel a cell), a Moving AI `.map`, or text rows.

    `water` is the colour of an image's open cells, such as "#aad3df" or "transparent". Without it,
    dark is blocked and white is open, and an image that leaves doubt is refused.
    """
    path = Path(path)
    if is_image(path):
        return find_water(read_image(path), water)
    if water is not None:
        raise InputError(f"{path}: `water` is for images, and this is none. Leave it out.")
    if path.suffix.lower() == ".map":
        return _read_moving_ai(path)
    return _parse_rows(read_text(path), ".", "#", f"{path}: ")


def terrain_from_rows(rows: str | Sequence[str]) -> NDArray[np.bool_]:
    """Read rows of "." (open) and "#" (blocked), as one string or as a list of them."""
    if not isinstance(rows, Iterable) or not all(isinstance(row, str) for row in rows):
        raise InputError('rows: should be strings, such as ["..#", "..."].')
    return _parse_rows(rows if isinstance(rows, str) else "\n".join(rows), ".", "#", "")


def terrain_to_rows(is_open: NDArray[np.bool_]) -> list[str]:
    """Return the rows that `terrain_from_rows` reads."""
    letters = np.where(is_open, np.uint8(ord(".")), np.uint8(ord("#")))
    return [row.tobytes().decode() for row in letters]


def _parse_rows(text: str, passable: str, blocked: str, source: str) -> NDArray[np.bool_]:
    rows = [row for line in text.splitlines() if (row := line.strip())]
    if not rows:
        raise InputError(f"{source}there are no rows of terrain.")
    check_terrain_size(len(rows[0]), len(rows), source)
    stranger = re.compile(f"[^{re.escape(passable + blocked)}]")
    for number, row in enumerate(rows, start=1):
        if found := stranger.search(row):
            raise InputError(
                f"{source}row {number} has {found[0]!r} at position {found.start() + 1}. "
                f'Use "{passable}" for open cells and "{blocked}" for blocked ones.'
            )
        if len(row) != len(rows[0]):
            raise InputError(
                f"{source}row {number} has {len(row)} cells, but row 1 has {len(rows[0])}. "
                "Make all rows the same length."
            )
    letters = np.frombuffer("".join(rows).encode(), np.uint8).reshape(len(rows), -1)
    return np.isin(letters, list(passable.encode()))


def _read_moving_ai(path: Path) -> NDArray[np.bool_]:
    text = read_text(path)
    header = _MOVING_AI_HEADER.match(text)
    if header is None:
        raise InputError(f"{path}: a .map begins with four lines: type, height, width and map.")
    is_open = _parse_rows(text[header.end() :], ".GS", "@OTW", f"{path}: ")
    if is_open.shape != (int(header[1]), int(header[2])):
        raise InputError(
            f"{path}: the header says height {header[1]} and width {header[2]}, but there are "
            f"{is_open.shape[0]} rows of {is_open.shape[1]}. Was the file cut short?"
        )
    return is_open
