"""A player's score against microRTS's bots, map by map, in both seats.

Usage: microrts_ladder.py (trained | unseen | stock | searching) [PLAYER]
The searching bots think by the clock, so run that ladder on a quiet machine.
"""

import sys
from pathlib import Path

import numpy as np

from searoom.arena.registry import load_scenario
from searoom.games.microrts.bots import SCRIPTED
from searoom.reports.intervals import WinRate
from searoom.training.match_runner import open_workers
from searoom.training.players import find_player
from searoom.training.series import Series, play_series, pooled_score

TRAINED = ["basesWorkers8x8A", "basesWorkers16x16", "basesWorkers24x24A", "BWDistantResources32x32"]
UNSEEN = ["complexBasesWorkers12x12", "TwoBasesBarracks16x16", "DoubleGame24x24", "chambers32x32"]
STRONG = ("CRush_V2", "Coac", "Mayari")
SEARCHING = ("Droplet", "GuidedRojoA3N", "Izanagi", "MixedBot", "Tiamat")
# The maps, who carries out orders, and the games on each map against each bot.
LADDERS = {
    "trained": (TRAINED, "ours", dict.fromkeys(SCRIPTED, 10) | dict.fromkeys(STRONG, 40)),
    "unseen": (UNSEEN, "ours", dict.fromkeys(SCRIPTED + STRONG, 6)),
    "stock": (TRAINED, "stock", dict.fromkeys(SCRIPTED + STRONG, 2)),
    "searching": (TRAINED, "ours", dict.fromkeys(SEARCHING, 2)),
}
# No run was judged on this seed.
SEED = 1000


def main(ladder: str, player: str = "microrts/admiral") -> None:
    names, orders, games = LADDERS[ladder]
    tables = [{"game": "microrts", "map": name, "orders": orders} for name in names]
    maps, scripted = [load_scenario(table, Path("ladder")) for table in tables], []
    print("| Bot |", " | ".join(names), "| All |")
    with open_workers(None, None, maps[0]) as pool:
        for bot, count in games.items():
            pair = [find_player(maps[0], name) for name in (player, bot)]
            several = [Series.of([game], pair, [0, 1], (count, SEED, 0.0)) for game in maps]
            played = play_series(several, pool, lambda *_: None)
            whole = pooled_score(played)
            scripted += [whole] * (bot in SCRIPTED)
            errors = count * np.sum([stats.means["bot_errors"] for stats in played])
            cells = " | ".join(f"{stats.score.rate:.0%}" for stats in played)
            note = f" {errors:.0f} exceptions" if errors else ""
            print(f"| {bot} | {cells} | {whole.rate:.1%} ({whole.interval}) |{note}", flush=True)
    if scripted:
        whole = WinRate.pooled(scripted)
        print(f"The eight scripted bots: {whole.rate:.1%} ({whole.interval})")


if __name__ == "__main__":
    main(*sys.argv[1:])
