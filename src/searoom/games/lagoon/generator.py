"""Seeded maps that look the same from both bases."""

import itertools
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from searoom._files import Document, Integer, Number
from searoom._seeds import generator
from searoom.errors import InputError
from searoom.games.lagoon.basins import BASIN_GAP, basins
from searoom.spatial.maps import smooth
from searoom.spatial.terrain import terrain_to_rows

LEAST_SIDE = 40
# Open water round a base, for building; and the least gap between points, or a point and a base.
HARBOUR, POINT_GAP = 9, 8
ATTEMPTS = 50
MARGIN = 5  # between a basin's point and the map's edge

Cells = NDArray[np.int64]


class Recipe(Document):
    seed: Integer = Field(ge=0, le=2**63 - 1)
    pairs: Integer = Field(default=6, ge=0, le=32)  # of points
    land: Number = Field(default=0.2, ge=0, le=0.45)  # its share of the map, before harbours
    channels: bool = False  # basins that are joined by channels, in place of islands


def generate(recipe: Recipe, width: int, height: int) -> dict[str, Any]:
    """Return a scenario's `size`, `land`, `bases` and `points`."""
    if min(width, height) < LEAST_SIDE:
        raise InputError(f"generate: needs a size of at least {LEAST_SIDE} a side.")
    for attempt in range(ATTEMPTS):
        lay_out = _with_channels if recipe.channels else _with_islands
        layout = lay_out(generator(recipe.seed, "map", attempt), recipe, width, height)
        if layout:
            return layout
    raise InputError("generate: found no room for so many points. Ask for fewer, or less land.")


def _with_islands(
    random: np.random.Generator, recipe: Recipe, width: int, height: int
) -> dict[str, Any] | None:
    from scipy import ndimage

    corner, base, places = _frame(random, width, height)
    harbour = _within(places, base, HARBOUR)
    heights = _hills(random, width, height)
    shore = np.sort(heights, axis=None)[
        min(int((1 - recipe.land) * heights.size), heights.size - 1)
    ]
    sea = _sea((heights <= shore) | harbour | harbour[::-1, ::-1], base)
    if sea is None:
        return None
    free = ndimage.binary_erosion(sea, iterations=2)
    free &= ~_within(places, base, POINT_GAP) & ~_within(2 * places, corner, POINT_GAP)
    points = _spread(random, places, free & free[::-1, ::-1], base, (recipe.pairs, POINT_GAP))
    return None if points is None else _layout(sea, base, points)


def _with_channels(
    random: np.random.Generator, recipe: Recipe, width: int, height: int
) -> dict[str, Any] | None:
    corner, base, places = _frame(random, width, height)
    free = ((places >= MARGIN) & (places <= corner - MARGIN)).all(axis=-1)
    free &= ~_within(places, base, BASIN_GAP + 3) & ~_within(2 * places, corner, BASIN_GAP)
    points = _spread(random, places, free & free[::-1, ::-1], base, (recipe.pairs, BASIN_GAP))
    if points is None:
        return None
    centres = np.array([base, *points])
    water = basins(random, places, centres, _hills(random, width, height), recipe.land)
    harbour = _within(places, base, HARBOUR)
    sea = _sea(water | harbour | harbour[::-1, ::-1], base)
    is_joined = sea is not None and sea[centres[:, 1], centres[:, 0]].all()
    return _layout(sea, base, points) if sea is not None and is_joined else None


def _frame(random: np.random.Generator, width: int, height: int) -> tuple[Cells, Cells, Cells]:
    """Return the far corner, the first base, and each cell's (x, y)."""
    base = np.array([random.integers(7, 12), height - 1 - random.integers(7, 12)])
    places = np.indices((height, width), np.int64)[::-1].transpose(1, 2, 0)
    return np.array([width - 1, height - 1]), base, places


def _hills(random: np.random.Generator, width: int, height: int) -> NDArray[np.float64]:
    heights = smooth(random.random((height + 16, width + 16)), 2, 3)[8:-8, 8:-8]
    return heights + heights[::-1, ::-1]


def _sea(is_water: NDArray[np.bool_], base: Cells) -> NDArray[np.bool_] | None:
    """Return the water that the base is on, if the other base is on it too."""
    from scipy import ndimage

    waters, _ = ndimage.label(is_water)
    sea: NDArray[np.bool_] = waters == waters[base[1], base[0]]
    return sea if np.array_equal(sea, sea[::-1, ::-1]) else None


def _layout(sea: NDArray[np.bool_], base: Cells, points: list[Cells]) -> dict[str, Any]:
    height, width = sea.shape
    corner = np.array([width - 1, height - 1])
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
    wanted: tuple[int, int],
) -> list[NDArray[np.int64]] | None:
    """Pick so many points so far apart, and from each other's images. The first is near home."""
    count, gap = wanted
    points: list[NDArray[np.int64]] = []
    while len(points) < count:
        choices = places[free if points else free & _within(places, base, 2 * gap)]
        if len(choices) == 0:
            return None
        points.append(choices[random.integers(len(choices))])
        taken = _within(places, points[-1], gap)
        free = free & ~taken & ~taken[::-1, ::-1]
    return points


def _within(places: NDArray[np.int64], centre: NDArray[np.int64], radius: int) -> NDArray[np.bool_]:
    return np.asarray(((places - centre) ** 2).sum(axis=-1) < radius * radius)
