"""Show an IMAI one staged view, and read what it decides."""

import numpy as np

from searoom.arena.catalogue import BUILDING, DEPOSIT, UNIT, Capability, Catalogue
from searoom.arena.view import Entity, View
from searoom.imai import Genome, Imai
from searoom.jit import columns, new_records

NAMES = ("worker", "soldier", "hall", "barracks", "mine", "archer")
WORKER, SOLDIER, HALL, BARRACKS, MINE, ARCHER = range(6)
# One scout will do for a capture.
BOLD = {"capture.caution": 0, "capture.size": 0}


def turn(view, player=None, **genes):
    """Run one whole loop on one view. Return the orders and the reasons."""
    player = player or Imai(Genome(genes))
    *early, given = (player.act(view) for _ in range(3))
    assert early == [None, None]
    return [] if given is None else given.table(), player.explain()


def goal(decision, label):
    return next(goal for goal in decision.goals if goal.label == label)


def tile_game(hall_at=(3, 3), *, more=(), stock=20.0, time=0, archers=False, reach=6, **catalogue):
    """A game with no ships, oil or points: workers harvest and build, and a hall trains them.

    Each of `more` is a kind, a side, x, y, and perhaps a dictionary of other fields.
    """
    kinds = new_records(Capability, 6)
    for kind, role, cost, maker, damage in (
        (WORKER, UNIT, 1, HALL, 1),
        (SOLDIER, UNIT, 2, BARRACKS, 8),
        (ARCHER, UNIT, 2, BARRACKS, 8),
        (HALL, BUILDING, 10, WORKER, 0),
        (BARRACKS, BUILDING, 5, WORKER, 0),
    ):
        row = kinds[kind]
        row.role, row.value, row.built_by, row.limit, row.build_time = role, cost, 1 << maker, 99, 5
        row.cost[0], row.damage[[WORKER, SOLDIER, HALL, BARRACKS, ARCHER]] = cost, damage
        row.health, row.range, row.speed = 3 * cost, 3 if kind == ARCHER else 1, role == UNIT
    kinds[WORKER].gathers, kinds[HALL].vital, kinds[HALL].build_reach = True, True, reach
    kinds[WORKER].carries, kinds[HALL].stores = 1, True
    kinds[MINE].role, kinds[MINE].health, kinds[MINE].income[0] = DEPOSIT, 50, 0.2
    names, kinds = NAMES[: 5 + archers], kinds[: 5 + archers]
    rows = [
        *((HALL, 0, *hall_at), (WORKER, 0, 2, 2), (WORKER, 0, 4, 4), (MINE, -1, 0, 0)),
        *((HALL, 1, 12, 12), (WORKER, 1, 13, 13), (MINE, -1, 15, 15)),
        *more,
    ]
    things = columns(new_records(Entity, len(rows)))
    things[["kind", "side", "x", "y"]] = [row[:4] for row in rows]
    things["id"] = range(len(rows))
    things["alive"], things["progress"], things["making"] = True, 1, -1
    things["health"] = columns(kinds)["health"][things["kind"]]
    for thing, row in zip(things, rows, strict=True):
        for field, value in dict(*row[4:]).items():
            thing[field] = value
    things.flags.writeable = columns(kinds).flags.writeable = False
    catalogue = Catalogue(names, ("gold",), kinds, **catalogue)
    return View(
        0, time, 300, np.ones((16, 16), bool), names, things, 0, catalogue, np.array([stock])
    )
