"""Seeded maps that look the same from both bases."""

import itertools
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from searoom._files import Document, Integer, Number
from searoom._seeds import generator
from searoom.errors import InputError
from searoom.spatial.maps import smooth
from searoom.spatial.terrain import terrain_to_rows

LEAST_SIDE = 40
# Open water round a base, for building; and the least gap between points, or a point and a base.
HARBOUR, POINT_GAP = 9, 8
ATTEMPTS = 50


class Recipe(Document):
    seed: Integer = Field(ge=0, le=2**63 - 1)
    pairs: Integer = Field(default=6, ge=0, le=32)  # of points
    land: Number = Field(default=0.2, ge=0, le=0.45)  # its share of the map, before harbours


def generate(recipe: Recipe, width: int, height: int) -> dict[str, Any]:
    """Return a scenario's `size`, `land`, `bases` and `points`."""
    if min(width, height) < LEAST_SIDE:
        raise InputError(f"generate: needs a size of at least {LEAST_SIDE} a side.")
    for attempt in range(ATTEMPTS):
        layout = _attempt(generator(recipe.seed, "map", attempt), recipe, width, height)
        if layout:
            return layout
    raise InputError("generate: found no room for so many points. Ask for fewer, or less land.")


def _attempt(
    random: np.random.Generator, recipe: Recipe, width: int, height: int
) -> dict[str, Any] | None:
    from scipy import ndimage

    corner = np.array([width - 1, height - 1])
    base = np.array([random.integers(7, 12), height - 1 - random.integers(7, 12)])
    places = np.indices((height, width), np.int64)[::-1].transpose(1, 2, 0)
    harbour = _within(places, base, HARBOUR)
    heights = smooth(random.random((height + 16, width + 16)), 2, 3)[8:-8, 8:-8]
    heights = heights + heights[::-1, ::-1]
    shore = np.sort(heights, axis=None)[
        min(int((1 - recipe.land) * heights.size), heights.size - 1)
    ]
    waters, _ = ndimage.label((heights <= shore) | harbour | harbour[::-1, ::-1])
    sea = waters == waters[base[1], base[0]]
    if not np.array_equal(sea, sea[::-1, ::-1]):
        return None
    free = ndimage.binary_erosion(sea, iterations=2)
    free &= ~_within(places, base, POINT_GAP) & ~_within(2 * places, corner, POINT_GAP)
    points = _spread(random, places, free & free[::-1, ::-1], base, recipe.pairs)
    if points is None:
        return None
    pairs = [(place.tolist(), (corner - place).tolist()) for place in [base, *points]]
    return {
        "size": (width, height),
        "land": "\n".join(terrain_to_rows(sea)),
        "bases": list(map(tuple, pairs[0])),
        "points": list(map(tuple, itertools.chain(*pairs[1:]))),
    }


def _spread(
    random: np.random.Generator,
    places: NDArray[np.int64],
    free: NDArray[np.bool_],
    base: NDArray[np.int64],
    count: int,
) -> list[NDArray[np.int64]] | None:
    """Pick points that keep clear of each other's images too. The first is near home."""
    points: list[NDArray[np.int64]] = []
    while len(points) < count:
        choices = places[free if points else free & _within(places, base, 2 * POINT_GAP)]
        if len(choices) == 0:
            return None
        points.append(choices[random.integers(len(choices))])
        taken = _within(places, points[-1], POINT_GAP)
        free = free & ~taken & ~taken[::-1, ::-1]
    return points


def _within(places: NDArray[np.int64], centre: NDArray[np.int64], radius: int) -> NDArray[np.bool_]:
    return np.asarray(((places - centre) ** 2).sum(axis=-1) < radius * radius)
