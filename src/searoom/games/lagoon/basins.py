"""Land that parts the sea into basins, one round each base and point, joined by channels."""

import itertools

import numpy as np
from numpy.typing import NDArray

BASIN_GAP = 12  # the least distance between points
HALF_CHANNEL = 2.3
# A base's basin is wider by this much, and the hills bend the shores by about this much.
HOME_ROOM, BENDING = 4.0, 14.0
# The chance of a channel between neighbouring basins. The next is for a wide opening in its place.
JOINED, OPEN = 0.8, 0.15

Cells = NDArray[np.int64]
Floats = NDArray[np.float64]


def basins(
    random: np.random.Generator, places: Cells, centres: Cells, hills: Floats, land: float
) -> NDArray[np.bool_]:
    """Return the water. `centres` are one base and then half the points; their images are added."""
    centres = np.concatenate([centres, places[-1, -1] - centres])
    distances = np.array([_lengths(places - centre) for centre in centres])
    distances[[0, len(centres) // 2]] -= HOME_ROOM
    nearest, second = np.sort(distances, axis=0)[:2]
    depths = second - nearest - BENDING * hills
    water: NDArray[np.bool_] = depths >= np.sort(depths, axis=None)[int(land * depths.size)]
    for first, last in _neighbours(centres):
        luck = random.random()
        if luck < JOINED or first == 0:
            width = HALF_CHANNEL * (2.5 if luck < OPEN and first else 1)
            water |= _distances_from_line(places, centres[first], centres[last]) <= width
    return water | water[::-1, ::-1]


def _neighbours(centres: Cells) -> list[tuple[int, int]]:
    """Return the pairs with no centre between them (the Gabriel graph), but not their images."""
    pairs, half = [], len(centres) // 2
    for first, last in itertools.combinations(range(len(centres)), 2):
        image = sorted(((first + half) % len(centres), (last + half) % len(centres)))
        is_between = ((centres - centres[first]) * (centres - centres[last])).sum(axis=1) < 0
        if [first, last] <= image and not is_between.any():
            pairs.append((first, last))
    return pairs


def _lengths(offsets: NDArray[np.number]) -> Floats:
    return np.asarray(np.sqrt((offsets * offsets).sum(axis=-1)))


def _distances_from_line(places: Cells, start: Cells, end: Cells) -> Floats:
    way = end - start
    shares = (((places - start) * way).sum(axis=-1) / (way * way).sum()).clip(0, 1)
    return _lengths(places - start - shares[..., None] * way)
