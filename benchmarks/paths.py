"""`find_path` beside pyastar2d and tcod. Each gets the grid ready-made, in the type that it likes.

Set MOVINGAI_DIR to include the Moving AI maps.
"""

import os
from pathlib import Path

import numpy as np
import pyastar2d
import tcod.path
from scipy import ndimage
from timing import microseconds

from searoom.spatial import find_path, read_terrain

Job = tuple[np.ndarray, tuple[int, int], tuple[int, int]]


def compare(name: str, jobs: list[Job], rounds: int) -> float:
    singles = {id(cost): cost.astype(np.float32) for cost, _, _ in jobs}
    walled = {key: np.where(np.isinf(cost), np.float32(0), cost) for key, cost in singles.items()}
    finders = {key: tcod.path.AStar(cost, diagonal=2**0.5) for key, cost in walled.items()}
    rivals = {
        "searoom": lambda: [find_path(*job) for job in jobs],
        "pyastar2d": lambda: [pyastar2d.astar_path(singles[id(c)], a, b, True) for c, a, b in jobs],
        "tcod": lambda: [finders[id(cost)].get_path(*start, *goal) for cost, start, goal in jobs],
    }
    ours, *peers = (np.median(times) / len(jobs) for times in microseconds(rivals, rounds).values())
    ratios = " | ".join(f"{peer / ours:.1f}×" for peer in peers)
    print(f"| {name} | {ours:,.0f} µs | {ratios} |", flush=True)
    return float(peers[0] / ours)


def smooth_costs(side: int, seed: int) -> np.ndarray:
    noise = ndimage.gaussian_filter(np.random.default_rng(seed).random((side, side)), side / 16)
    return 1 + 100 * (noise - noise.min()) / np.ptp(noise)


def across(cost: np.ndarray) -> Job:
    return cost, (0, 0), (len(cost) - 1, len(cost) - 1)


def moving_ai_jobs(scenario: Path) -> list[Job]:
    cost = np.where(read_terrain(scenario.with_suffix("")), 1.0, np.inf)
    rows = [line.split()[-5:-1] for line in scenario.read_text().splitlines()[1:] if line.strip()]
    return [(cost, (int(y), int(x)), (int(to_y), int(to_x))) for x, y, to_x, to_y in rows]


def main() -> list[float]:
    """Return how many times as long pyastar2d takes on the smooth grids."""
    print("| Grid | `find_path` | pyastar2d takes | tcod takes |")
    smooth = [
        compare(
            f"Smooth costs 1–101, {side}²", [across(smooth_costs(side, n)) for n in range(10)], 9
        )
        for side in (64, 256)
    ]
    near = [(smooth_costs(256, n), (120, 120), (123, 126)) for n in range(10)]
    compare("Smooth, 256², six cells apart", near, 9)
    compare("Open and uniform, 256²", [(np.ones((256, 256)), (9, 3), (170, 250))], 21)
    compare(
        "Costs 1 to 10¹², 256²",
        [across(10 ** np.random.default_rng(0).uniform(0, 12, (256, 256)))],
        5,
    )
    if "MOVINGAI_DIR" in os.environ:
        for file in sorted(Path(os.environ["MOVINGAI_DIR"]).glob("*.map.scen")):
            compare(file.name.removesuffix(".map.scen"), moving_ai_jobs(file), 3)
    return smooth
