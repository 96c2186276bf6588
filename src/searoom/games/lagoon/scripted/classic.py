"""The rules for a game with none of the frontier's features. Published results depend on them."""

import numpy as np

from searoom.arena.catalogue import BUILDING, SITE, UNIT
from searoom.games.lagoon.scripted.buildings import free_plots, yard_kinds
from searoom.games.lagoon.scripted.turn import NEARBY, Turn
from searoom.games.lagoon.scripted.waters import Floats
from searoom.games.lagoon.scripted.yards import best_buy, ships_made_at

SCOUTS = 3
# The value of an army, to that of the guns near a target, at which it attacks.
ODDS = 1.4


def build(turn: Turn) -> None:
    kind = _wanted_building(turn)
    if kind is None:
        return
    if not turn.pay(kind):
        turn.stock -= turn.cost(kind)
    elif len(plots := free_plots(turn, kind, turn.places[turn.base])):
        turn.orders.build(int(turn.makers(kind).argmax()), kind, plots[0])


def _wanted_building(turn: Turn) -> int | None:
    if (turn.own & (turn.role == BUILDING) & ~turn.ready).any():
        return None
    kinds, minutes = turn.kinds, turn.view.time / 60
    buildings = np.flatnonzero(turn.possible & (kinds["role"] == BUILDING) & ~kinds["vital"])
    buildings = buildings[np.argsort(kinds["value"][buildings], kind="stable")].tolist()
    yards = yard_kinds(turn, buildings)
    unearned = ~kinds["income"][turn.kind[turn.own]].any(axis=0)
    wishes = [(kind, 1.0) for kind in buildings if kinds["income"][kind][unearned].any()]
    wishes += [(kind, 1.0) for kind in yards[:1]]
    wishes += [(kind, 0.5 + minutes) for kind in buildings if kinds["income"][kind].any()]
    wishes += [(kind, minutes / 3.5) for kind in yards[1:]][: int(minutes > 3)]
    wishes += [(kind, 99) for kind in yards[:1] if turn.stock[0] > 2.5 * kinds["value"][kind]]
    return next((kind for kind, count in wishes if turn.owned[kind] + 1 <= max(count, 0.99)), None)


def train(turn: Turn) -> None:
    """Train a scout if one is lacking, or else the best buy against the enemy's fleet."""
    foes = np.bincount(turn.kind[turn.guns], minlength=len(turn.kinds))
    for yard in np.flatnonzero(turn.ready & (turn.things["queued"] < 2))[::-1].tolist():
        choices = ships_made_at(turn, yard)
        if choices[turn.scout] and turn.owned[turn.scout] < SCOUTS:
            turn.owned[turn.scout] += 1
            ship: int | None = turn.scout
        else:
            ship = best_buy(turn, choices, foes)
        if ship is not None and turn.pay(ship):
            turn.orders.train(yard, ship)


def send_scouts(turn: Turn) -> None:
    is_safe = (turn.distances[:, turn.guns] >= NEARBY).all(axis=1)
    free = (turn.role == SITE) & ~turn.own & is_safe
    for scout in np.flatnonzero(turn.unsent & (turn.kind == turn.scout))[:SCOUTS].tolist():
        if free.any():
            point = turn.nearest(free, turn.places[scout])
            turn.send([scout], turn.places[point])
            free[point] = False


def send_army(turn: Turn) -> None:
    if turn.unsent.any():
        turn.send(np.flatnonzero(turn.unsent), turn.places[_army_goal(turn)])


def _army_goal(turn: Turn) -> int:
    values = _values(turn)
    danger = ((turn.distances[:, turn.guns] < NEARBY) * values[turn.guns]).sum(axis=1)
    strength, centre = values[turn.unsent].sum(), np.median(turn.places[turn.unsent], axis=0)
    raided = turn.own & (turn.role == BUILDING) & (danger > 0.2 * strength)
    if raided.any():
        return turn.nearest(turn.guns, turn.places[turn.nearest(raided, centre)])
    targets = ~turn.own & (turn.role != UNIT) & (ODDS * danger < strength)
    if targets.any():
        return turn.nearest(targets, centre)
    safe = turn.own & (turn.role != UNIT) & (danger < strength)
    return turn.nearest(safe, centre) if safe.any() else turn.base


def _values(turn: Turn) -> Floats:
    worth = turn.kinds["value"][turn.kind] * turn.things["health"]
    return np.asarray(worth / turn.kinds["health"][turn.kind])
