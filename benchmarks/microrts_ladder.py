"""A player's score against microRTS's bots, map by map, in both seats.

Usage: microrts_ladder.py (open | other | stock | searching) [PLAYER [WORKERS]]
The searching bots think by the clock, so run that ladder on a quiet machine.
"""

import sys
from pathlib import Path

import numpy as np

from searoom.arena.registry import load_scenario
from searoom.reports.intervals import WinRate
from searoom.training.match_runner import open_workers
from searoom.training.players import find_player
from searoom.training.series import Series, play_series, pooled_score

# The open maps of the 2023 competition.
OPEN = [
    *("basesWorkers8x8A", "FourBasesWorkers8x8", "NoWhereToRun9x8", "basesWorkers16x16A"),
    *("TwoBasesBarracks16x16", "DoubleGame24x24", "BWDistantResources32x32", "(4)BloodBath.scmB"),
]
OTHER = ["complexBasesWorkers12x12", "basesWorkers16x16", "basesWorkers24x24A", "chambers32x32"]
SPARRING = ("Mayari", "WorkerRush", "LightRush")  # the bots that the admiral trained on
BOTS = (*SPARRING, "Coac", "CRush_V2", "HeavyRush", "RangedRush", "EconomyRush")
SEARCHING = ("Droplet", "GuidedRojoA3N", "Izanagi", "MixedBot", "Tiamat")
# The maps, who carries out orders, and the games on each map against each bot.
LADDERS = {
    "open": (OPEN, "ours", dict.fromkeys(BOTS, 10) | {"Mayari": 20}),
    "other": (OTHER, "ours", {"Mayari": 10, "Coac": 10}),
    "stock": (OTHER, "stock", {"Mayari": 4, "Coac": 4}),
    "searching": (OPEN[:1], "ours", dict.fromkeys(SEARCHING, 2)),
}
# No run was judged on this seed.
SEED = 2000


def main(ladder: str, player: str = "microrts/admiral", workers: str = "") -> None:
    names, orders, games = LADDERS[ladder]
    tables = [{"game": "microrts", "map": name, "orders": orders} for name in names]
    maps, held_out = [load_scenario(table, Path("ladder")) for table in tables], []
    print("| Bot |", " | ".join(names), "| All |")
    with open_workers(int(workers) if workers else None, None, maps[0]) as pool:
        for bot, count in games.items():
            pair = [find_player(maps[0], name) for name in (player, bot)]
            several = [Series.of([game], pair, [0, 1], (count, SEED, 0.0)) for game in maps]
            played = play_series(several, pool, lambda *_: None)
            whole = pooled_score(played)
            held_out += [whole] * (bot not in SPARRING)
            errors = count * np.sum([stats.means["bot_errors"] for stats in played])
            cells = " | ".join(f"{stats.score.rate:.0%}" for stats in played)
            note = f" {errors:.0f} exceptions" if errors else ""
            print(f"| {bot} | {cells} | {whole.rate:.1%} ({whole.interval}) |{note}", flush=True)
    whole = WinRate.pooled(held_out)
    print(f"The held-out bots: {whole.rate:.1%} ({whole.interval})")


if __name__ == "__main__":
    main(*sys.argv[1:])
