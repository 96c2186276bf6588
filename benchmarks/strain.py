"""Time and memory at the usual size and at ten times it, beside the growth that each job needs.

Usage: strain.py [WORD...]   (only the cases whose names hold one of the words)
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
from searoom.arena.registry import load_scenario, open_scenario
from searoom.viewer import render_replay

Job = Callable[[], object]
QUIET: dict[str, Any] = {"workers": 1, "progress": False}

PROGRAM = """
import json, sys
for request in map(json.loads, sys.stdin):
    score = sum(request["parameters"].values()) + request["seed"] % 7
    print(json.dumps({"id": request["id"], "score": score}), flush=True)
"""


class Case(NamedTuple):
    name: str
    needs: str  # how the time must grow, and why
    memory: int  # how many times the memory may grow
    prepare: Callable[[int, Path], Job]  # given 1 or 10, and a folder
    is_quick: bool = True


def spread(count: int, left: float, top: float, width: float, height: float) -> list[list[float]]:
    points = np.random.default_rng(0).random((count, 2))
    return list((points * [width, height] + [left, top]).tolist())


def flag_game(boats: int, stretch: float, player: str = "skirt") -> tuple[Any, list[Any]]:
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
    return game, [game.builtin_player(player, 0)]


def level_game(boats: int) -> tuple[Any, list[Any]]:
    """Every defender has splash and an arc, patrols and gives chase."""
    posts = spread(13 * boats, 0, 7, 24, 7)
    guards = [{"at": [x, y], "patrol": [[x, y], [x + 6, y]], "chase": 5} for x, y in posts]
    table = {
        "game": "flag",
        "size": [32, 32],
        "flags": [[29, 2], [2, 2]],
        "goal": {"take": "all"},
        "attackers": {"health": 1e6, "at": spread(5 * boats, 6, 26, 16, 4)},
        "defenders": {"health": 1e6, "splash": 1.5, "arc": 120, "boats": guards},
    }
    game = load_scenario(table, Path("strain"))
    return game, [game.builtin_player("skirt", 0)]


def lagoon_game(ships: int, stretch: float, **keys: Any) -> tuple[Any, list[Any]]:
    classes = ["scout", "assault", "frigate", "cruiser", "destroyer"]
    changes = {
        "start": {"ships": classes * 4 * ships},
        "ships": {name: {"health": 1e6} for name in classes},
        "buildings": {"headquarters": {"health": 1e6}, "shipyard": {"limit": 0}},
    }
    size = [round(64 * stretch)] * 2
    table = {"game": "lagoon", "size": size, "generate": {"seed": 1}, "time_limit": 200}
    game = load_scenario(table | {"changes": changes, **keys}, Path("strain"))
    return game, [game.builtin_player("balanced", seat) for seat in range(2)]


def frontier_game(ships: int, stretch: float) -> tuple[Any, list[Any]]:
    return lagoon_game(ships, stretch, fog=True, catalogue="lagoon/frontier")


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


def tuning_a_program(folder: Path, games: int, gene_count: int) -> Job:
    """Only our side of the protocol is timed."""
    genes = [searoom.Gene(f"gene {number}", 0, 1) for number in range(gene_count)]
    runs = (folder / str(number) for number in itertools.count())
    program = searoom.Program([sys.executable, "-S", "-c", PROGRAM])
    return lambda: searoom.tune(genes, program, games=games, out=next(runs), **QUIET)


def hardening(folder: Path, games: int) -> Job:
    runs = (folder / str(number) for number in itertools.count())
    return lambda: searoom.harden("flag/line", games=games, out=next(runs), **QUIET)


def exporting(folder: Path, leaves: int) -> Job:
    tree = spatial.Sum(
        tuple(spatial.Influence(kind=f"kind {n}", radius=n + 1) for n in range(leaves)),
        tuple(searoom.Gene(f"weight {n}", 0, 1) for n in range(leaves)),
    )
    return lambda: searoom.export(tree, "c", out=folder)


def reading_tiled(folder: Path, side: int, objects: int) -> Job:
    """All but two of its objects are scenery."""
    folder.mkdir(exist_ok=True)
    things = '<object type="attacker" x="8" y="8"/><object type="flag" x="24" y="8"/>'
    things += "".join(f'<object id="{n + 3}" name="tree {n}" x="{n}"/>' for n in range(objects))
    size, tiles = f'width="{side}" height="{side}"', "0," * (side * side - 1) + "1"
    (folder / "level.tmx").write_text(
        f'<map orientation="orthogonal" {size} tilewidth="16" tileheight="16">'
        f'<tileset firstgid="1"/><layer name="Land" {size}><data encoding="csv">{tiles}</data>'
        f"</layer><objectgroup>{things}</objectgroup></map>"
    )
    return lambda: open_scenario(folder / "level.tmx")


def hills(side: int) -> Any:
    """Return costs from 1 to 101, with the same hills at any size."""
    heights = ndimage.gaussian_filter(np.random.default_rng(0).random((128, 128)), 8)
    noise = ndimage.zoom(heights, side / 128, order=1)
    return 1 + 100 * (noise - noise.min()) / np.ptp(noise)


def rooms(side: int) -> Any:
    """Return terrain with a room in each 16 × 16 cells, and a door in each wall."""
    room = np.pad(np.ones((15, 15), bool), (0, 1))
    room[7, :] = room[:, 7] = True
    return np.tile(room, (side // 16 + 1,) * 2)[:side, :side].copy()


def short_moves(side: int) -> Job:
    finder = spatial.Pathfinder(rooms(side))
    return lambda: [
        (finder.find_path((2, 2), (20, 20)), finder.reachable((2, 2), 6)) for _ in range(200)
    ]


def watching(side: int, viewers: int) -> Job:
    terrain, points = rooms(side), np.array(spread(viewers, 0, 0, side - 1, side - 1))
    return lambda: [spatial.seen_by(terrain.shape, points, 12, terrain) for _ in range(20)]


def finding_regions(side: int) -> Job:
    terrain = rooms(side)
    return lambda: spatial.find_regions(terrain)


def querying(units: int) -> Job:
    """Each unit scores nine moves. The field grows with the units, so each has as many near."""
    side = 10 * units**0.5
    entities = spatial.Entities(spread(units, 0, 0, side, side), side=np.arange(units) % 2)
    tree = -spatial.Influence(relation="foe", radius=8) - 0.1 * spatial.Distance(relation="foe")
    moves, askers = entities.points[:, None] + spread(9, -1, -1, 2, 2), np.arange(units)
    world = spatial.World(None, entities)
    return lambda: [tree.evaluate_at(world, moves, asker=askers) for _ in range(20)]


def path_across(side: int) -> Job:
    cost = hills(side)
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
    Case(
        "Levels: 18 boats, with 13 guards",
        "×100: each boat weighs every other",
        10,
        lambda n, _: playing(lambda: level_game(n), 50),
        False,
    ),
    Case(
        "Frontier under fog: 40 ships",
        "×100 in one fight",
        10,
        lambda n, _: playing(lambda: frontier_game(n, 1), 1),
        False,
    ),
    Case(
        "Frontier under fog: 4,096 cells",
        "×10: a search covers the sea",
        10,
        lambda n, _: playing(lambda: frontier_game(1, n**0.5), 1),
        False,
    ),
    Case(
        "`micro` in the flag game: 18 boats",
        "×100: each boat finds its nearest",
        10,
        lambda n, _: playing(lambda: flag_game(n, 1, "recruit"), 4),
        False,
    ),
    Case(
        "Queries by each unit: 100 units",
        "×10",
        10,
        lambda n, _: querying(100 * n),
    ),
    Case(
        "A `Pathfinder`'s short searches: 16,384 cells",
        "×1",
        2,
        lambda n, _: short_moves(round(128 * n**0.5)),
    ),
    Case(
        "`seen_by`: 16,384 cells",
        "×10: it returns a map",
        10,
        lambda n, _: watching(round(128 * n**0.5), 50),
    ),
    Case("`seen_by`: 50 viewers", "×10", 10, lambda n, _: watching(128, 50 * n)),
    # The small map is more edge, so the large one has over 11 times its doors.
    Case(
        "`find_regions`: 16,384 cells", "×10", 12, lambda n, _: finding_regions(round(128 * n**0.5))
    ),
    Case(
        "Reading a Tiled level: 16,384 cells",
        "×10",
        10,
        lambda n, folder: reading_tiled(folder, round(128 * n**0.5), 0),
        False,
    ),
    Case(
        "Reading a Tiled level: 500 objects",
        "×10",
        10,
        lambda n, folder: reading_tiled(folder, 32, 500 * n),
        False,
    ),
    Case(
        "`export`: 20 leaves and genes",
        "×10",
        10,
        lambda n, folder: exporting(folder, 20 * n),
        False,
    ),
    Case(
        "Tuning a program: 500 games",
        "×10",
        10,
        lambda n, folder: tuning_a_program(folder, 500 * n, 10),
        False,
    ),
    Case(
        "Tuning a program: 10 genes",
        "×10",
        10,
        lambda n, folder: tuning_a_program(folder, 500, 10 * n),
        False,
    ),
    Case("`harden`: 3,000 games", "×10", 10, lambda n, folder: hardening(folder, 3000 * n), False),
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
        if any(word in chosen.name for word in sys.argv[1:] or [""]):
            with tempfile.TemporaryDirectory() as scratch:
                show(chosen, Path(scratch))
