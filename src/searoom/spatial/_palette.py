"""The colours that an image was drawn in, apart from its noise and its blended edges.

A colour is red, green, blue and alpha from 0 to 255, with the first three multiplied by alpha, so
that all that is transparent is one colour. Two colours are as far apart as their farthest channel.
"""

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from searoom.errors import InputError
from searoom.spatial.images import Picture

Colour = NDArray[np.float32]
Colours = NDArray[np.float32]  # n × 4

# Compression and resampling move a pixel beside an edge by up to this much.
EDGE_NOISE = 48
# Shades this near are one colour, in a lossless image and in a lossy one.
_TOLERANCE, _LOSSY_TOLERANCE = 10, 24
_FLAT_RANGE = 4
_MAX_COLOURS = 16


class Palette:
    """`shades` are an image's distinct colours, and `indices` gives each pixel's among them."""

    def __init__(self, picture: Picture) -> None:
        self.tolerance = _LOSSY_TOLERANCE if picture.is_lossy else _TOLERANCE
        pixels = picture.pixels.copy()
        pixels[..., :3] = (pixels[..., :3] * pixels[..., 3:].astype(np.uint16) + 127) // 255
        packed = pixels.view(np.uint32)[..., 0]
        distinct, self._counts = np.unique(packed, return_counts=True)
        self.shades: Colours = distinct.view(np.uint8).reshape(-1, 4).astype(np.float32)
        self.indices = np.searchsorted(distinct, packed)
        is_flat = np.logical_and.reduce([flat_cells(pixels[..., channel]) for channel in range(4)])
        flat_counts = np.bincount(self.indices[is_flat], minlength=len(distinct))
        # Those that fill an area, which the blends along an edge do not.
        self.fills = self._commonest(flat_counts, self.tolerance)
        if picture.is_lossy:
            self.fills = self._without_smears(self.fills, flat_counts)

    @functools.cached_property
    def colours(self) -> list[Colour]:
        """The fills, and then the colours of lines, specks and rough areas."""
        counts = np.where(nearest_distance(self.shades, self.fills) > EDGE_NOISE, self._counts, 0)
        found = self.fills + self._commonest(counts, EDGE_NOISE)
        if len(found) == 1 and len(self.shades) > 1:
            found.append(self.farthest_from(found[0]))
        return found

    def farthest_from(self, colour: Colour) -> Colour:
        return np.asarray(self.shades[distance(self.shades, colour).argmax()])

    def shares(self) -> NDArray[np.float64]:
        """Return for each of `colours` the share of the pixels that are nearest to it."""
        nearest = np.argmin([distance(self.shades, colour) for colour in self.colours], axis=0)
        return np.asarray(np.bincount(nearest, self._counts, len(self.colours)) / self.indices.size)

    def _without_smears(self, fills: list[Colour], counts: NDArray[np.intp]) -> list[Colour]:
        """Compression leaves small patches in a shade near to that of the area round them."""
        areas = np.array([counts[distance(self.shades, f) <= _TOLERANCE].sum() for f in fills])
        return [
            fill
            for fill, area in zip(fills, areas, strict=True)
            if not any((distance(np.array(fills), fill) <= EDGE_NOISE) & (areas > 8 * area))
        ]

    def _commonest(self, counts: NDArray[np.intp], apart: int) -> list[Colour]:
        found: list[Colour] = []
        while counts.any() and len(found) < _MAX_COLOURS:
            found.append(self.shades[counts.argmax()])
            counts = np.where(distance(self.shades, found[-1]) > apart, counts, 0)
        return found


def flat_cells(channel: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """Mark the pixels that have much the same value as all their neighbours."""
    from scipy import ndimage

    spread = ndimage.maximum_filter(channel, 3) - ndimage.minimum_filter(channel, 3)
    return np.asarray(spread <= _FLAT_RANGE)


def distance(shades: Colours, colour: Colour) -> NDArray[np.float32]:
    return np.asarray(np.abs(shades - colour).max(axis=-1))


def nearest_distance(shades: Colours, colours: list[Colour]) -> NDArray[np.float32]:
    distances = (distance(shades, colour) for colour in colours)
    return functools.reduce(np.minimum, distances, np.full(len(shades), np.inf, np.float32))


def parse_colour(name: Any) -> Colour:
    from PIL import ImageColor

    text = name.strip().lower() if isinstance(name, str) else ""
    try:
        *rgb, alpha = np.array(ImageColor.getcolor(text.replace("transparent", "#0000"), "RGBA"))
    except ValueError:
        raise InputError(
            f'water: should be a colour such as "#aad3df", or "transparent", not {name!r:.40}.'
        ) from None
    return np.array([*np.round(np.array(rgb) * alpha / 255), alpha], np.float32)


def colour_name(colour: Colour) -> str:
    """Return what `parse_colour` reads."""
    alpha = int(colour[3])
    if alpha == 0:
        return "transparent"
    channels = [*(round(255 * float(value) / alpha) for value in colour[:3]), alpha]
    return "#" + bytes(channels[:3] if alpha == 255 else channels).hex()
