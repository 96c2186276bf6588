"""Whether one opening of `lagoon/frontier` beats all others.

A champion plays the first two minutes with some genes forced, and the rest of the game as itself.
Usage: openings.py CHAMPION.json...
"""

import functools
import itertools
import json
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from searoom.arena.match import DRAW, PlayerFactory
from searoom.arena.orders import Orders
from searoom.arena.registry import open_scenario
from searoom.arena.view import View
from searoom.imai import Genome, Imai

SECONDS, GAMES = 120, 40  # the games are for each champion and pair of openings
TASKS = ("attack", "defend", "capture")
SHIPS_ONLY = {"fortify": 0, "wall.zeal": 0, "research": 0, "economy": 0.3}
OPENINGS: dict[str, dict[str, float]] = {
    "Frigates": SHIPS_ONLY,
    "Swarm": SHIPS_ONLY
    | {f"{task}.size": 0 for task in TASKS}
    | {f"{task}.fussiness": 1 for task in TASKS}
    | {"answering": 0},
    "Turrets": SHIPS_ONLY | {"fortify": 4, "fort.sites": 2, "fort.front": 2, "reach": 1},
    "Booms": SHIPS_ONLY | {"wall.zeal": 4, "wall.front": 2, "reach": 1},
    "Research": SHIPS_ONLY | {"research": 6},
    "Economy": SHIPS_ONLY | {"economy": 6, "thrift": 1},
}


class Opener:
    """The second player takes over with no memory, as it does after every opening."""

    def __init__(self, champion: Genome, opening: str) -> None:
        self._early = Imai(Genome(champion.values | OPENINGS[opening], champion.own_trees))
        self._late = Imai(champion)

    def act(self, view: View) -> Orders | None:
        return (self._early if view.time < SECONDS else self._late).act(view)


def score(file: str, pair: tuple[str, str]) -> float:
    """Return the first opening's, with half of the games in each seat."""
    champion = Genome.from_document(json.loads(Path(file).read_text(encoding="utf-8")), file)
    players = [PlayerFactory(name, functools.partial(Opener, champion, name)) for name in pair]
    game, seeds = open_scenario("lagoon/frontier"), np.arange(GAMES, dtype=np.uint64) + 1000
    total = 0.0
    for seat in range(2):
        winners = game.play(players[:: 1 - 2 * seat], seeds[seat::2], 1.0)["winner"]
        total += (winners == seat).sum() + (winners == DRAW).sum() / 2
    return total / GAMES


if __name__ == "__main__":
    pairs, table = list(itertools.combinations(OPENINGS, 2)), {}
    with ProcessPoolExecutor() as pool:
        rows = [pool.map(score, itertools.repeat(file), pairs) for file in sys.argv[1:]]
        for pair, mean in zip(pairs, np.mean(list(map(list, rows)), axis=0), strict=True):
            table[pair], table[pair[::-1]] = f"{mean:.0%}", f"{1 - mean:.0%}"
    print("| Against | " + " | ".join(OPENINGS) + " |")
    for name in OPENINGS:
        print(f"| {name} | " + " | ".join(table.get((name, one), "") for one in OPENINGS) + " |")
