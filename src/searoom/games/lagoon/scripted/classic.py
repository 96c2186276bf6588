"""The rules for a game with none of the frontier's features. Its games must stay as they are."""

import numpy as np

from searoom.games.lagoon.scripted.plots import free_plots, lay
from searoom.games.lagoon.scripted.turn import NEARBY, Turn
from searoom.games.lagoon.scripted.waters import Floats, Indices, Mask, distances

SCOUTS = 3
# The value of an army, to that of the guns near a target, at which it attacks.
ODDS = 1.4


def build(turn: Turn) -> None:
    kind = None if turn.foundations else _wanted_building(turn)
    if kind is None:
        return
    if not turn.pay(kind):
        turn.stock -= turn.kinds.cost[kind]
    elif len(plots := free_plots(turn, kind, turn.base)):
        lay(turn, kind, plots[0])


def _wanted_building(turn: Turn) -> int | None:
    kinds, minutes = turn.kinds, turn.view.time / 60
    possible = turn.possible & ~kinds.is_vital
    yards = [kind for kind in kinds.yards if possible[kind]]
    earners = [kind for kind in kinds.earners if possible[kind]]
    wishes = [(kind, 1.0) for kind in earners if kinds.income[kind][turn.income == 0].any()]
    wishes += [(kind, 1.0) for kind in yards[:1]]
    wishes += [(kind, 0.5 + minutes) for kind in earners]
    wishes += [(kind, minutes / 3.5) for kind in yards[1:]][: int(minutes > 3)]
    wishes += [(kind, 99) for kind in yards[:1] if turn.stock[0] > 2.5 * kinds.value[kind]]
    return next((kind for kind, count in wishes if turn.owned[kind] + 1 <= max(count, 0.99)), None)


def train(turn: Turn) -> None:
    """Train a scout if one is lacking, or else the best buy against the enemy's fleet."""
    kinds = turn.kinds
    foes = np.bincount(turn.kind[turn.guns], minlength=kinds.count)
    yards = turn.ready & kinds.is_yard[turn.kind] & (turn.things["queued"] < 2)
    for yard in np.flatnonzero(yards)[::-1].tolist():
        choices = turn.possible & kinds.is_ship & (kinds.built_by >> turn.kind[yard] & 1 == 1)
        if choices[kinds.scout] and turn.owned[kinds.scout] < SCOUTS:
            turn.owned[kinds.scout] += 1
            ship: int | None = kinds.scout
        else:
            ship = _best_buy(turn, choices, foes)
        if ship is not None and turn.pay(ship):
            turn.orders.train(yard, ship)


def _best_buy(turn: Turn, choices: Mask, foes: Indices) -> int | None:
    is_affordable = (turn.kinds.cost[:, 1:] <= turn.stock[1:]).all(axis=1)
    merits = choices * turn.kinds.merits(foes) * np.where(is_affordable, 1, 0.5)
    return int(merits.argmax()) if merits.any() else None


def send_scouts(turn: Turn) -> None:
    free = turn.unclaimed & (turn.distances[turn.guns] >= NEARBY).all(axis=0)
    for scout in np.flatnonzero(turn.unsent & (turn.kind == turn.kinds.scout))[:SCOUTS].tolist():
        if free.any():
            point = turn.nearest(free, scout)
            turn.send([scout], turn.places[point])
            free[point] = False


def send_army(turn: Turn) -> None:
    if turn.unsent.any():
        turn.send(np.flatnonzero(turn.unsent), turn.places[_army_goal(turn)])


def _army_goal(turn: Turn) -> int:
    values = turn.kinds.value[turn.kind] * turn.things["health"] / turn.kinds.health[turn.kind]
    is_near = distances(turn.places, turn.places[turn.guns]) < NEARBY
    danger = (is_near * values[turn.guns]).sum(axis=1)
    strength, centre = values[turn.unsent].sum(), np.median(turn.places[turn.unsent], axis=0)
    raided = turn.own & turn.is_building & (danger > 0.2 * strength)
    if raided.any():
        return turn.nearest(turn.guns, _nearest_to(turn, raided, centre))
    targets = ~turn.own & ~turn.is_ship & (ODDS * danger < strength)
    if targets.any():
        return _nearest_to(turn, targets, centre)
    safe = turn.own & ~turn.is_ship & (danger < strength)
    return _nearest_to(turn, safe, centre) if safe.any() else turn.base


def _nearest_to(turn: Turn, among: Mask, place: Floats) -> int:
    return int(np.where(among, distances(turn.places, place[None])[:, 0], np.inf).argmin())
