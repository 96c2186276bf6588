"""A 12-node tree over 200 units on 128 × 128, with zoning, beside NumPy and scipy.ndimage.

Each frame has new units, and is timed from their plain arrays to the list of objectives. Units
stand on cell centres, which lets the peer add ready-made stamps and use a distance transform. The
peer is also the oracle: every frame's map and best objective must agree. Lesser objectives
differ now and then, where peaks tie.
"""

import itertools
import math

import numpy as np
from scipy import ndimage
from timing import microseconds

from searoom.spatial import (
    Distance,
    Entities,
    Influence,
    Objective,
    Terrain,
    World,
    find_objectives,
)

SIDE, UNITS, FRAMES, SPACING = 128, 200, 2000, 8
OPEN = ndimage.gaussian_filter(np.random.default_rng(0).normal(size=(SIDE, SIDE)), 5) < 0.06

FRIENDS = Influence("us", radius=10, weight="health")
THREAT = Influence("them", radius=8, weight="damage", falloff="quadratic")
PRIZES = Influence("them", "worker", radius=6, falloff="constant")
TREE = (
    (FRIENDS - 1.5 * THREAT).smooth(2).normalise()
    + 0.3 * PRIZES.smooth(1)
    - 0.2 * Distance("us").normalise()
) * Terrain()

Units = dict[str, np.ndarray]


def new_units(seed: int) -> Units:
    random = np.random.default_rng(seed)
    return {
        "points": random.integers(SIDE, size=(UNITS, 2)),
        "side": random.choice(["us", "them"], UNITS),
        "kind": random.choice(["worker", "soldier"], UNITS),
        "health": random.uniform(0.2, 1, UNITS),
        "damage": random.uniform(0.2, 1, UNITS),
    }


def ours(units: Units) -> tuple[np.ndarray, list[Objective]]:
    values = TREE.evaluate(World((SIDE, SIDE), Entities(**units), terrain=OPEN))
    return values, find_objectives(values, SPACING, above=0)


def reach(radius: int) -> np.ndarray:
    return np.hypot(*np.ogrid[-radius : radius + 1, -radius : radius + 1]) / radius


LINEAR, QUADRATIC = np.maximum(1 - reach(10), 0), np.maximum(1 - reach(8) ** 2, 0)
CONSTANT = 1.0 * (reach(6) <= 1)


def add_stamps(
    units: Units, chosen: np.ndarray, weights: np.ndarray, stamp: np.ndarray
) -> np.ndarray:
    """Adding windows is several times quicker here than `ndimage.convolve`."""
    size = len(stamp)
    padded = np.zeros((SIDE + size - 1, SIDE + size - 1))
    for (x, y), weight in zip(units["points"][chosen].tolist(), weights[chosen], strict=True):
        padded[y : y + size, x : x + size] += weight * stamp
    return padded[size // 2 : -(size // 2), size // 2 : -(size // 2)]


def normalised(values: np.ndarray) -> np.ndarray:
    return (values - values.min()) / np.ptp(values)


def peer(units: Units) -> tuple[np.ndarray, list[tuple[int, int]]]:
    us = units["side"] == "us"
    control = add_stamps(units, us, units["health"], LINEAR)
    control -= 1.5 * add_stamps(units, ~us, units["damage"], QUADRATIC)
    prizes = add_stamps(units, ~us & (units["kind"] == "worker"), np.ones(UNITS), CONSTANT)
    empty = np.ones((SIDE, SIDE), bool)
    empty[tuple(units["points"][us].T[::-1])] = False
    values = OPEN * (
        normalised(ndimage.uniform_filter(control, 5, mode="nearest"))
        + 0.3 * ndimage.uniform_filter(prizes, 3, mode="nearest")
        - 0.2 * normalised(ndimage.distance_transform_edt(empty))
    )
    return values, zone(values)


def zone(values: np.ndarray) -> list[tuple[int, int]]:
    """A plain zoner, which is spared the work of placing objectives on plateaus."""
    peaks = np.argwhere((values == ndimage.maximum_filter(values, 3)) & (values > 0))
    kept: list[tuple[int, int]] = []
    for row, column in peaks[np.argsort(-values[tuple(peaks.T)])].tolist():
        if all(math.dist((row, column), other) >= SPACING for other in kept):
            kept.append((row, column))
    return kept


def check(units: Units) -> bool:
    """Fail if the maps or the best objectives differ. Say whether all objectives are the same."""
    (values, objectives), (expected, expected_cells) = ours(units), peer(units)
    cells = [objective.cell for objective in objectives]
    np.testing.assert_allclose(values, expected, atol=1e-9)
    np.testing.assert_allclose(values[cells[0]], expected[expected_cells[0]], atol=1e-9)
    return cells == expected_cells


def main() -> float:
    frames = [new_units(seed) for seed in range(200)]
    print(
        f"{TREE.size} nodes; same objectives in {sum(map(check, frames))} of {len(frames)} frames"
    )
    mine, theirs = itertools.cycle(frames), itertools.cycle(frames)
    times = microseconds(
        {"searoom": lambda: ours(next(mine)), "peer": lambda: peer(next(theirs))}, FRAMES
    )
    for name, taken in times.items():
        print(f"{name}  median and 99th percentile: {np.percentile(taken, (50, 99)).round()} µs")
    ratio = float(np.median(times["peer"]) / np.median(times["searoom"]))
    print(f"ratio  {ratio:.1f}×")
    return ratio
