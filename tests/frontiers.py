"""Stage games with fog, research, booms, abilities and forward building.

The numbers are the tests' own, so that balancing `lagoon/frontier` changes none of these games.
"""

import copy
import functools

import numpy as np

from searoom.arena.fog import FoggedMatch
from searoom.arena.registry import open_scenario
from searoom.games.lagoon.catalogue import with_changes
from searoom.games.lagoon.match import LagoonMatch
from searoom.games.lagoon.state import SIDE_SLOTS, new_war

from fleets import lagoon, tell

# Two seas, and one channel of 5 cells between them. Its middle is at (29.5, 10).
STRAIT = ["." * 28 + ("...." if 8 <= row <= 12 else "####") + "." * 28 for row in range(21)]
BASES = [(3, 10), (56, 10)]
_HULL = {"cost": {"oil": 100}, "build_time": 5, "built_by": "shipyard", "radius": 0.5, "speed": 2}
_SHIP = _HULL | {"health": 1000, "armour": "light", "sight": 5}
_BUILDING = {"cost": {"oil": 60}, "build_time": 4, "built_by": "headquarters", "radius": 0.5}
_WORKS = _BUILDING | {"health": 500, "armour": "structure"}
_RESEARCH = {"cost": {"oil": 100}, "build_time": 10, "built_by": "laboratory"}
_ABILITY = {"used_by": "flagship", "cooldown": 20, "range": 10, "radius": 3, "duration": 4}
RULES = {
    "start": {"stock": {"oil": 2000, "power": 2000}, "ships": ["scout", "scout", "flagship"]},
    "point": {"sight": 4},
    "forward": {"slowdown": 2, "stall": 3},
    "weapons": {"mortar": {"range": 8, "damage": 10, "reload": 0.5}},
    "ships": {
        "scout": {"sight": 12, "build_reach": 5},
        "cruiser": {"requires": "hulls"},
        "gunboat": _SHIP | {"weapon": "mortar"},  # it never misses, and outranges its sight
        "barge": _SHIP | {"build_reach": 5},
        "flagship": _SHIP | {"limit": 1},
    },
    "buildings": {
        "headquarters": {"sight": 10},
        "laboratory": _WORKS | {"limit": 2},
        "boom": _WORKS | {"span": 8, "limit": 8},
    },
    "research": {
        "hulls": _RESEARCH,
        "gunnery": _RESEARCH | {"improves": ["gunboat", "frigate"], "damage_factor": 1.5},
        "plating": _RESEARCH | {"improves": "barge", "armour_factor": 2, "requires": "gunnery"},
    },
    "abilities": {
        "barrage": _ABILITY | {"damage": 25},
        "smoke": _ABILITY | {"hides": True},
        "repair": _ABILITY | {"repair": 10, "cost": {"power": 30}},
    },
}


def frontier(changes=None, **keys):
    table = {"fog": True, "size": None, "land": STRAIT, "bases": BASES, "rule": "conquest", **keys}
    return lagoon(**table, changes=with_changes(copy.deepcopy(RULES), changes or {}))


@functools.cache
def strait():
    return frontier(points=[(20, 3), (39, 17)])


def on_frontiers_map(changes=None, **keys):
    scenario = open_scenario("lagoon/frontier").scenario
    places = {"land": scenario.land, "bases": scenario.bases, "points": scenario.points}
    return frontier(changes, **places, **keys)


def staged(blue=(), red=(), game=None):
    """Begin a game in which each side has its base, and these things as (name, x, y)."""
    game, rows = game or strait(), []
    fleets = [
        [("headquarters", *game.scenario.bases[n]), *own] for n, own in enumerate((blue, red))
    ]
    for seat, fleet in enumerate(fleets):
        rows += [(seat, game.catalogue.names.index(name), x, y) for name, x, y in fleet]
    rows += [row for row in game.opening.pieces.tolist() if row[0] < 0]
    opening = game.opening._replace(pieces=np.array(rows, float))
    match = LagoonMatch(new_war(game.rules, opening), opening, game.catalogue, 0, 0)
    for seat, fleet in enumerate(fleets):
        for number, (_, *point) in enumerate(fleet):
            thing = piece(match, seat, number)
            if thing.is_ship:
                thing.x, thing.y = thing.post_x, thing.post_y = thing.aim_x, thing.aim_y = point
                thing.heading_x, thing.heading_y = 1 - 2 * seat, 0
    match.advance(0)
    return FoggedMatch(match)


def piece(match, seat, number=1):
    """The base is number 0, and what was staged follows. So it is in the side's own view."""
    return getattr(match, "whole", match).war.pieces[seat * SIDE_SLOTS + number]


def places(view, name, side):
    things = view.entities
    return np.flatnonzero((things["kind"] == view.kinds.index(name)) & (things["side"] == side))


def sees(match, seat, name):
    return len(places(match.observe(seat), name, 1 - seat)) > 0


def obeys(match, seat, action, *arguments):
    """Give one order at once, and say whether it was carried out."""
    before = match.outcome["refused_orders"][0, seat]
    getattr(tell(match, seat), action)(*arguments)
    match.advance(0)
    return match.outcome["refused_orders"][0, seat] == before


def wait(match, seconds):
    match.advance(round(10 * seconds))
