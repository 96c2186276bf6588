"""Seeded moves of a boat's start, the same on every machine and with every NumPy."""

import numpy as np

from searoom.games.sea.chart import Chart, is_clear
from searoom.games.sea.hulls import Hull
from searoom.jit import kernel
from searoom.spatial.kernels.sight import node_at

TRIES = 8


@kernel
def jitter_start(hull: Hull, number: int, seed: np.uint64, cells: float, chart: Chart) -> None:
    """Move a start by up to `cells` on each axis, but not off the map, or onto or over land."""
    for attempt in range(TRIES):
        draw = 2 * (number * TRIES + attempt)
        x = min(max(hull.x + cells * uniform(seed, draw), 0.0), chart.width - 1.0)
        y = min(max(hull.y + cells * uniform(seed, draw + 1), 0.0), chart.height - 1.0)
        if chart.is_water[node_at(x, y, chart.stride)] and is_clear(chart, hull.x, hull.y, x, y):
            hull.x, hull.y = x, y
            return


@kernel
def uniform(seed: np.uint64, draw: int) -> float:
    """Return draw number `draw` of a seed's SplitMix64 stream, scaled to [−1, 1)."""
    bits = seed + np.uint64(draw + 1) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    bits ^= bits >> np.uint64(31)
    return float(bits >> np.uint64(11)) * 2.0**-52 - 1.0
