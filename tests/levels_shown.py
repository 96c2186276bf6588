"""Small levels, played for real, for the tests of what draws them."""

import functools

import numpy as np

from searoom.games.sea.chart import is_clear, is_clear_from_land

from staging import stage

SIZE = WIDTH, HEIGHT = 24, 18
ISLAND = {(x, y) for x in (10, 11, 12) for y in (2, 3, 4)}
ROCKS = {(12, 8), (13, 8), (20, 9), (21, 9), (22, 9)}
LAND = "\n".join(
    "".join("#" if (x, y) in ISLAND | ROCKS else "." for x in range(WIDTH)) for y in range(HEIGHT)
)
TOWER = {"on_land": True, "range": 9, "min_range": 2.5, "arc": 100, "damage": 0, "turn_rate": 30}


def level(*guards, attackers=((1, 16),), **keys):
    types = {"lookout": TOWER} | keys.pop("types", {})
    keys = {"flag": (1, 1), "time_limit": 20, "attack": {"range": 0}} | keys
    return stage(attackers, defence={"boats": guards}, land=LAND, types=types, **keys)


def behind_rocks():
    """No level, but a plain scenario. The rocks hide (12.5, 10.2), and not (15.5, 5.5)."""
    return played(stage([(1, 16)], [(12.5, 7)], flag=(1, 1), land=LAND, time_limit=1))


def played(game, player="rush"):
    return game.record([game.builtin_player(player, 0)], 0, 0)


def covered(game, point, degrees, can):
    """Yield points of the sea, and whether the rules let a boat at `point` fire at each.

    Those near an edge of what it covers are left out, and so is land.
    """
    chart, heading = game.rules.chart, np.radians(degrees - 90)

    def is_covered(x, y):
        right, down = x - point[0], y - point[1]
        off = (np.arctan2(down, right) - heading + np.pi) % (2 * np.pi) - np.pi
        if not can.get("min_range", 0) <= np.hypot(right, down) <= can["range"]:
            return False
        ends = (*map(float, point), x, y)
        if can.get("on_land"):
            sees = is_clear_from_land(chart.is_water, chart.stride, *ends)
        else:
            sees = is_clear(chart, *ends)
        return sees and abs(np.degrees(off)) <= can.get("arc", 360) / 2

    for x, y in np.ndindex(WIDTH - 1, HEIGHT - 1):
        round_it = [(x + 0.4 + u, y + 0.4 + v) for u in (-0.25, 0.25) for v in (-0.25, 0.25)]
        is_ashore = any((x + u, y + v) in ISLAND | ROCKS for u in (0, 1) for v in (0, 1))
        if not is_ashore and len(answers := {is_covered(*near) for near in round_it}) == 1:
            yield (x + 0.4, y + 0.4), answers.pop()


@functools.cache
def raid():
    """Boat 1 is escorted. It waits, and then takes two flags in the west, in view of the lookout.

    Boat 2 sails east, into the mortar's range and past the hound. A patrol rounds the east rocks.
    """
    game = level(
        {"type": "lookout", "at": (11, 3), "facing": 240, "sweep": 60},
        {"type": "mortar", "at": (13, 8), "facing": 180},
        {"at": (17, 13), "facing": 270, "chase": 6, "leash": 4},
        {"at": (21, 5), "patrol": [(21, 5), (21, 13)]},
        attackers=((2, 13), (6, 16)),
        types={"mortar": {"on_land": True, "range": 8, "splash": 2, "damage": 1}},
        flag=(3, 8),
        flags=[(4, 3)],
        goal={"take": "all", "escort": 1, "stealth_seconds": 40},
        time_limit=50,
    )
    row = {"attackers": [0, 0], "defenders": [20, 5, 10, 30]}
    boats = [
        row | {"flag": [-50, -30], "stations": [{"at": [2, 11], "until": 5}]},
        row | {"flag": 0, "stations": [{"at": [12, 15], "until": 50}]},
    ]
    document = {"format": 1, "game": "flag", "side": "attackers", "boats": boats}
    return game.record([game.family.read(document, "raid", 0)], 0, 0)
