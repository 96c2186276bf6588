"""The built-in levels: the rules, the default method over five seeds, `explore`, and their speed.

Usage: levels.py [LEVEL...]. The levels and the method were developed on seeds 0 and 1.
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from level_rules import MANNERS, prowl

import searoom
from searoom._files import read_json
from searoom._seeds import game_seeds
from searoom.arena.game import Game
from searoom.arena.match import PlayerFactory
from searoom.arena.registry import open_scenario
from searoom.commands.evolve import full_budget

LEVELS = ["fortress", "mortars", "watchdogs", "escort", "night-watch", "beacons"]
SEEDS = range(101, 106)
RULES = ("rush", "skirt", "convoy")
PEER = "flag/two-rows"
FRESH = game_seeds(1000, "levels", 0, 1000)


def wins(game: Game, player: PlayerFactory, games: int = len(FRESH)) -> float:
    return float(np.mean(game.play([player], FRESH[:games], 1.0)["winner"] == 0))


def champions(scenario: str, folder: Path) -> tuple[list[PlayerFactory], float]:
    """Return each seed's, and the seconds of the longest run."""
    game, players, longest = open_scenario(scenario), [], 0.0
    for seed in SEEDS:
        began = time.perf_counter()
        out = folder / f"{scenario}-{seed}"
        run = searoom.evolve(scenario, games=full_budget(game), seed=seed, out=out, progress=False)
        longest = max(longest, time.perf_counter() - began)
        players.append(game.family.read(read_json(run.run / "champion.json"), "champion", 0))
    return players, longest


def speed(game: Game, players: list[PlayerFactory]) -> float:
    """Return simulated seconds for each second of CPU, over all of the players' games."""
    began = time.process_time()
    seconds = sum(game.play([one], FRESH, 1.0)["seconds"].sum() for one in players)
    return seconds / (time.process_time() - began)


def row(name: str, folder: Path, peers: list[PlayerFactory]) -> list[str]:
    game, peer = open_scenario(f"flag/{name}"), open_scenario(PEER)
    rules = [wins(game, game.builtin_player(rule, 0)) for rule in RULES]
    best = max(wins(game, prowl(game, manner), 300) for manner in MANNERS)
    players, seconds = champions(f"flag/{name}", folder)
    rates = [wins(game, player) for player in players]
    ways = searoom.explore(f"flag/{name}", seed=SEEDS[0], out=folder / name, progress=False).tactics
    ratio = statistics.median(speed(game, players) / speed(peer, peers) for _ in range(5))
    return [
        *(f"{rate:.0%}" for rate in (*rules, best)),
        f"{statistics.median(rates):.1%} ({min(rates):.1%} to {max(rates):.1%})",
        f"{seconds:.0f} s",
        f"{len(ways)} (from {min((way.win_rate for way in ways), default=0):.0%})",
        f"{ratio:.2f}×",
    ]


def main(*names: str) -> None:
    heads = [*(f"`{rule}`" for rule in RULES), "Best new rule", "Default", "Longest run", "Ways"]
    print(f"| Level | {' | '.join(heads)} | Speed |")
    with tempfile.TemporaryDirectory() as scratch:
        peers, _ = champions(PEER, Path(scratch))
        for name in names or LEVELS:
            print(f"| `{name}` | {' | '.join(row(name, Path(scratch), peers))} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
