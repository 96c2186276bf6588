"""Time and memory at the usual size and at ten times it, beside the growth that each job needs.

Usage: strain.py [WORD]   (only the cases whose names hold WORD)
"""

import gc
import itertools
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy import ndimage

import searoom
from searoom import spatial
from searoom.arena.registry import load_scenario
from searoom.viewer import render_replay

Job = Callable[[], object]
QUIET: dict[str, Any] = {"workers": 1, "progress": False}


class Case(NamedTuple):
    name: str
    needs: str  # how the time must grow, and why
    memory: int  # how many times the memory may grow
    prepare: Callable[[int, Path], Job]  # given 1 or 10, and a folder
    is_quick: bool = True


def spread(count: int, left: float, top: float, width: float, height: float) -> list[list[float]]:
    points = np.random.default_rng(0).random((count, 2))
    return list((points * [width, height] + [left, top]).tolist())


def flag_game(boats: int, stretch: float) -> tuple[Any, list[Any]]:
    """Nobody sinks, so a game lasts as long at any size."""
    fleet = {"health": 1e6, "speed": 1.2 * stretch, "acceleration": 0.4 * stretch}
    table = {
        "game": "flag",
        "size": [round(32 * stretch)] * 2,
        "flag": [29 * stretch, 2 * stretch],
        "attackers": fleet | {"at": spread(5 * boats, *np.multiply([6, 26, 16, 4], stretch))},
        "defenders": fleet | {"at": spread(13 * boats, *np.multiply([0, 7, 30, 7], stretch))},
    }
    game = load_scenario(table, Path("strain"))
    return game, [game.builtin_player("skirt", 0)]


def lagoon_game(ships: int, stretch: float) -> tuple[Any, list[Any]]:
    classes = ["scout", "assault", "frigate", "cruiser", "destroyer"]
    changes = {
        "start": {"ships": classes * 4 * ships},
        "ships": {name: {"health": 1e6} for name in classes},
        "buildings": {"headquarters": {"health": 1e6}, "shipyard": {"limit": 0}},
    }
    size = [round(64 * stretch)] * 2
    table = {"game": "lagoon", "size": size, "generate": {"seed": 1}, "time_limit": 200}
    game = load_scenario(table | {"changes": changes}, Path("strain"))
    return game, [game.builtin_player("balanced", seat) for seat in range(2)]


def playing(make: Callable[[], tuple[Any, list[Any]]], games: int) -> Job:
    def job() -> object:
        game, factories = make()
        return game.play(factories, np.arange(games, dtype=np.uint64), 1)

    return job


def recording(game: Any, factories: list[Any]) -> Job:
    return lambda: render_replay(game.record(factories, 0, 1))


def evolving(folder: Path, scenario: str, games: int, **settings: int) -> Job:
    runs = (folder / str(number) for number in itertools.count())
    return lambda: searoom.evolve(scenario, games=games, out=next(runs), settings=settings, **QUIET)


def tuning(folder: Path, games: int) -> Job:
    genes = [searoom.Gene(f"gene {number}", 0, 1) for number in range(10)]
    runs = (folder / str(number) for number in itertools.count())

    def score(parameters: dict[str, Any], seed: int) -> float:
        return float(sum(parameters.values()) + seed % 7)

    return lambda: searoom.tune(genes, score, games=games, out=next(runs), **QUIET)


def path_across(side: int) -> Job:
    """The same hills at any size."""
    hills = ndimage.gaussian_filter(np.random.default_rng(0).random((128, 128)), 8)
    noise = ndimage.zoom(hills, side / 128, order=1)
    cost = 1 + 100 * (noise - noise.min()) / np.ptp(noise)
    return lambda: [spatial.find_path(cost, (0, 0), (side - 1, side - 1)) for _ in range(20)]


def zoning(side: int, units: int) -> Job:
    sides = np.resize(["us", "them"], units)
    entities = spatial.Entities(spread(units, 0, 0, side - 1, side - 1), side=sides)
    tree = spatial.Influence("us", radius=8).smooth() - 0.1 * spatial.Distance("them")
    world = spatial.World((side, side), entities)
    return lambda: [spatial.find_objectives(tree.evaluate(world), 8) for _ in range(20)]


CASES = [
    Case(
        "Flag games: 18 boats",
        "×100: each boat weighs every other",
        10,
        lambda n, _: playing(lambda: flag_game(n, 1), 100),
    ),
    Case(
        "Flag games: 1,024 cells",
        "×10: a search covers the sea",
        10,
        lambda n, _: playing(lambda: flag_game(1, n**0.5), 100),
    ),
    Case("A flag replay: 18 boats", "×10", 10, lambda n, _: recording(*flag_game(n, 1)), False),
    Case(
        "Lagoon games: 40 ships",
        "×100 in one fight: each ship picks among all in range",
        10,
        lambda n, _: playing(lambda: lagoon_game(n, 1), 2),
    ),
    Case(
        "Lagoon games: 4,096 cells",
        "×10: a search covers the sea",
        10,
        lambda n, _: playing(lambda: lagoon_game(1, n**0.5), 2),
    ),
    Case("A Lagoon replay: 40 ships", "×10", 10, lambda n, _: recording(*lagoon_game(n, 1)), False),
    Case(
        "A flag run of 30,000 games: a population of 48",
        "×1",
        10,
        lambda n, folder: evolving(folder, "flag/two-rows", 30_000, population=48 * n),
        False,
    ),
    Case(
        "A flag run: 30,000 games",
        "×10",
        2,
        lambda n, folder: evolving(folder, "flag/two-rows", 30_000 * n),
        False,
    ),
    Case(
        "A Lagoon lineage of 2,000 games: a population of 24",
        "×1",
        10,
        # Games enough for the larger population to breed twice.
        lambda n, folder: evolving(
            folder, "lagoon/classic", 2000, population=24 * n, lineages=1, specialists=0
        ),
        False,
    ),
    Case(
        "A Lagoon run: 100 games",
        "×10",
        2,
        lambda n, folder: evolving(folder, "lagoon/classic", 100 * n),
        False,
    ),
    # Its report has a row for each candidate, up to the limit in `reports/candidates.py`.
    Case("`tune`: 1,000 games", "×10", 10, lambda n, folder: tuning(folder, 1000 * n)),
    Case("`find_path`: 16,384 cells", "×10", 10, lambda n, _: path_across(round(128 * n**0.5))),
    Case("A tree, zoned: 16,384 cells", "×10", 10, lambda n, _: zoning(round(128 * n**0.5), 200)),
    Case("A tree, zoned: 200 units", "×10", 10, lambda n, _: zoning(128, 200 * n)),
]


def megabytes(job: Job) -> float:
    """Return the most that a job holds at once. Kernels allocate nothing, so all of it is seen."""
    tracemalloc.start()
    try:
        # On a new thread, which has none of the memory that threads keep between calls.
        with ThreadPoolExecutor(1) as pool:
            pool.submit(job).result()
        return tracemalloc.get_traced_memory()[1] / 2**20
    finally:
        tracemalloc.stop()


def seconds(job: Job) -> float:
    """Return the least of ten runs, or of as many as begin within two seconds."""
    costs: list[float] = []
    while sum(costs) < 2 and len(costs) < 10:
        gc.collect()
        began = time.process_time()
        job()
        costs.append(time.process_time() - began)
    return min(costs)


def show(case: Case, folder: Path) -> None:
    usual, large = (case.prepare(factor, folder / str(factor)) for factor in (1, 10))
    usual()
    (cost, more_cost), (held, more_held) = (
        map(seconds, (usual, large)),
        map(megabytes, (usual, large)),
    )
    print(
        f"| {case.name} | {cost:.3g} s | ×{more_cost / cost:.1f} | {case.needs} "
        f"| {held:.2g} MB | ×{more_held / held:.1f} |",
        flush=True,
    )


if __name__ == "__main__":
    print("| Job, and what grows tenfold | CPU time | Grows | May grow | Memory | Grows |")
    for chosen in CASES:
        if "".join(sys.argv[1:]) in chosen.name:
            with tempfile.TemporaryDirectory() as scratch:
                show(chosen, Path(scratch))
