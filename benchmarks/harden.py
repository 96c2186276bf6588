"""What a fresh default `evolve` wins against a level's boats: at random, round the flag, hardened.

Each figure is of a full default search, so a level takes some 5 minutes on two cores.
Usage: harden.py [SEED [SCENARIO...]]
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import searoom
from searoom.arena.registry import open_scenario
from searoom.commands.evolve import full_budget
from searoom.games.flag.placements import FlagPlacements, Placement, Post
from searoom.reports.hardening import FRESH, OWN

LEVELS = sorted(map(str, Path(__file__).with_name("layouts").glob("hardening/*.toml")))
RANDOM_PLACEMENTS = 3
# Boats that are packed look out toward the attackers, which is their default, or in at their flag.
HEADINGS = "At random", "Packed, facing the attackers", "Packed, facing the flag", "As drawn"


def packed(placements: FlagPlacements, flags: list, faces_flag: bool) -> Placement:
    """Share the boats among the flags, each on the nearest free cell that it may have."""
    posts = list(placements.start)
    for index in range(len(posts)):
        flag = flags[index % len(flags)]
        placements.move(posts, index, flag)
        across, down = np.subtract(flag, posts[index].at)
        inward = float(np.degrees(np.arctan2(across, -down)))
        turns = faces_flag and placements.boats[index].turns
        posts[index] = Post(posts[index].at, inward if turns else None)
    return tuple(posts)


def fresh_wins(placements: FlagPlacements, placement: Placement, seed: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        game = placements.game(placement)
        run = searoom.evolve(game, games=full_budget(game), seed=seed, out=folder, progress=False)
    return run.verdict.champion.rate


def row(scenario: str, seed: int) -> list[str]:
    game, random = open_scenario(scenario), np.random.default_rng(seed)
    placements, flags = game.placements(), game.scenario.flag_points
    scattered = [placements.scattered(random) for _ in range(RANDOM_PLACEMENTS)]
    packs = [packed(placements, flags, faces_flag) for faces_flag in (False, True)]
    wins = {one: f"{fresh_wins(placements, one, seed):.1%}" for one in {*scattered, *packs}}
    with tempfile.TemporaryDirectory() as folder:
        began, spent = time.monotonic(), time.process_time()
        result = searoom.harden(scenario, seed=seed, out=folder, progress=False)
        seconds, spent = time.monotonic() - began, time.process_time() - spent
    after = result.after
    rates = result.before.win_rates[FRESH], after.win_rates[FRESH], after.win_rates[OWN]
    built_in = next(name for name in after.win_rates if name in game.info.built_in_players)
    return [
        *(game.name, ", ".join(map(wins.get, scattered)), *map(wins.get, packs)),
        *(f"{rate.rate:.1%}" for rate in rates),
        f"{after.win_rates[built_in].rate:.1%} ({built_in})",
        f"{after.win_rate.rate:.1%} ({after.attacker})",
        f"{seconds:.0f} ({spent:.0f} of CPU)",
    ]


def main(seed: str = "0", *scenarios: str) -> None:
    hardened = "Hardened", "The search's own tactic", "The best built-in", "The best of all"
    print(f"| Level | {' | '.join([*HEADINGS, *hardened])} | Seconds |")
    for scenario in scenarios or LEVELS:
        print(f"| {' | '.join(row(scenario, int(seed)))} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
