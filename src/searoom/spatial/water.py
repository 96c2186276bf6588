"""Decide which of an image's pixels are water, or refuse where that is not certain."""

import numpy as np
from numpy.typing import NDArray

from searoom.errors import InputError
from searoom.spatial._palette import (
    EDGE_NOISE,
    Colour,
    Colours,
    Palette,
    colour_name,
    distance,
    flat_cells,
    parse_colour,
)
from searoom.spatial.images import Picture

Mask = NDArray[np.bool_]

# A tint is the spread of a colour's channels: up to the first it is grey, and past the second it
# is a colour even in one pixel.
_GREY_TINT, _COLOUR_TINT = 24, 64
# A colour with this much more blue than red looks like sea.
_SEA_BLUE = 40
_LEAST_WHITE, _LEAST_LIGHT = 245, 128
_BLANK_RANGE = 4
# A faint mark of fewer pixels is taken for noise.
_LEAST_MARK = 4
_SOFT_EDGE = 4  # pixels
_COLOURS_SHOWN = 6
_LUMA = np.array([0.299, 0.587, 0.114, 0], np.float32)
_BRIGHTNESS_FIRST = np.eye(4, dtype=np.float32) + 16 * np.outer(_LUMA, _LUMA)


class UncertainWaterError(InputError):
    """Its parts let a scenario's reader give the advice in a scenario's own words."""

    finding: str
    likely_water: str


def find_water(picture: Picture, water: str | None) -> Mask:
    if water is not None:
        return _water_of_colour(picture, parse_colour(water))
    on_white, grey = _on_white(picture)
    if not _is_dark_on_light(picture, on_white, grey):
        raise _uncertain(picture, Palette(picture), "it is not certain which colour is water")
    return grey >= _LEAST_LIGHT


def _on_white(picture: Picture) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """Return it as it looks on white paper, in colour and in grey."""
    from PIL import Image

    image = Image.fromarray(picture.pixels)
    flat = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")
    return np.asarray(flat), np.asarray(flat.convert("L"))


def _is_dark_on_light(
    picture: Picture, on_white: NDArray[np.uint8], grey: NDArray[np.uint8]
) -> bool:
    """Blue sea is dark and yellow sand is light, so going by brightness could swap them."""
    tint = np.ptp(on_white, axis=2)
    is_light = grey >= _LEAST_LIGHT
    if tint.max() > _COLOUR_TINT:
        return False
    if is_light.all() or not is_light.any():
        return bool(tint.max() <= _GREY_TINT) and _is_blank(picture, grey)
    paper, ink = (np.median(on_white[part], axis=0) for part in (is_light, ~is_light))
    if picture.is_lossy and ink.mean() > _LEAST_LIGHT - EDGE_NOISE / 2:
        return False  # noise would make holes in it
    if paper.min() >= _LEAST_WHITE:
        are_plain = ink[2] - ink[0] <= _SEA_BLUE
    else:
        are_plain = max(np.ptp(paper), np.ptp(ink)) <= _GREY_TINT
    return bool(are_plain) and not _has_third_shade(on_white, grey, paper)


def _is_blank(picture: Picture, grey: NDArray[np.uint8]) -> bool:
    """Say whether nothing is drawn. White on transparent is a drawing, and so is 1 on 0."""
    allowed = _BLANK_RANGE if grey.min() >= _LEAST_LIGHT else 0
    return bool(max(np.ptp(grey), np.ptp(picture.pixels[..., 3])) <= allowed)


def _has_third_shade(on_white: NDArray[np.uint8], grey: NDArray[np.uint8], paper: Colour) -> bool:
    """Look for something light that is neither the paper nor the soft edge of something dark."""
    is_dark = grey < _LEAST_LIGHT
    off_paper = np.abs(on_white - paper.astype(np.int16)).max(axis=2)
    is_doubtful = ~is_dark & (off_paper > _GREY_TINT)
    if not is_doubtful.any():
        return False
    fills_an_area = (is_doubtful & flat_cells(grey)).any()
    return bool(fills_an_area or _marks_apart(off_paper > EDGE_NOISE, is_dark).any())


def _water_of_colour(picture: Picture, wanted: Colour) -> Mask:
    """All else is land. A blend of water and land goes to the one that it has more of."""
    palette = Palette(picture)
    water = _as_drawn(picture, palette, wanted)
    from_water = distance(palette.shades, water)
    lands = [fill for fill in palette.fills if distance(fill, water) > palette.tolerance]
    is_water = from_water <= EDGE_NOISE
    is_nearer_land = np.zeros_like(is_water)
    for land in lands or [palette.farthest_from(water)]:
        share, error = _as_blend(palette.shades, water, land)
        is_water |= error <= (2 * EDGE_NOISE if picture.is_lossy else EDGE_NOISE)
        is_nearer_land |= share > 0.5
    is_land = (is_nearer_land | ~is_water)[palette.indices]
    return ~(is_land | _marks_apart((from_water > EDGE_NOISE)[palette.indices], is_land))


def _as_drawn(picture: Picture, palette: Palette, wanted: Colour) -> Colour:
    """Return the image's colour that is meant, since a colour picker may be a little off."""
    nearest = min(palette.colours, key=lambda colour: float(distance(colour, wanted)))
    if distance(nearest, wanted) <= palette.tolerance:
        return nearest
    if distance(palette.shades, wanted).min() > 0:
        raise _uncertain(picture, palette, f"nothing in it is {colour_name(wanted)}")
    return wanted


def _as_blend(shades: Colours, water: Colour, land: Colour) -> tuple[Colours, Colours]:
    """Return the share of land in each shade's nearest blend, and how far it is from that blend."""
    # JPEG keeps brightness for each pixel, but smears hue over its neighbours.
    weights = _BRIGHTNESS_FIRST @ (land - water)
    share = (shades - water) @ weights / max(float((land - water) @ weights), 1e-6)
    return share, distance(shades, water + share.clip(0, 1)[:, None] * (land - water))


def _marks_apart(is_marked: Mask, is_land: Mask) -> Mask:
    """Return the marks that cannot be land's soft edge, as they touch none or reach far from it."""
    from scipy import ndimage

    is_faint = is_marked & ~is_land
    if not is_faint.any():
        return is_faint
    labels, count = ndimage.label(is_faint, np.ones((3, 3)))

    def pixels_in(area: Mask) -> NDArray[np.intp]:
        return np.bincount(labels[is_faint & area], minlength=count + 1)

    touches = pixels_in(ndimage.maximum_filter(is_land, 3)) > 0
    reaches_out = pixels_in(~ndimage.maximum_filter(is_land, 2 * _SOFT_EDGE + 1)) > 0
    is_apart = (pixels_in(is_faint) >= _LEAST_MARK) & (reaches_out | ~touches)
    return np.asarray(is_apart[labels])


def _uncertain(picture: Picture, palette: Palette, cause: str) -> UncertainWaterError:
    found = sorted(zip(palette.shares(), palette.colours, strict=True), key=lambda pair: -pair[0])
    shown = found[:_COLOURS_SHOWN]
    listed = ", ".join(f"{colour_name(colour)} ({share:.0%})" for share, colour in shown)
    finding = f"{picture.path}: {cause}. Its main colours are {listed}."
    likely = colour_name(max((colour for _, colour in shown), key=_likeness_to_water))
    error = UncertainWaterError(f'{finding} Name the water\'s, as in water="{likely}".')
    error.finding, error.likely_water = finding, likely
    return error


def _likeness_to_water(colour: Colour) -> tuple[bool, bool]:
    """Blue comes first, then transparent. Among equals, `max` takes the commonest."""
    red, green, blue, alpha = colour.tolist()
    return blue - red > _GREY_TINT and blue > green - _GREY_TINT, alpha == 0
