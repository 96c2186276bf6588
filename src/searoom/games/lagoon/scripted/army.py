"""Where the scripted player's army goes."""

import numpy as np

from searoom.games.lagoon.scripted.turn import NEARBY, TOGETHER, Turn
from searoom.games.lagoon.scripted.waters import Floats

# The strength that it needs, to that of the guns near a place: to attack there, to attack a base,
# which will have more ships than it has seen, and to stay.
ODDS, BASE_ODDS, STAYING_ODDS = 1.5, 2.2, 1.0
# A target is chosen by its worth ÷ (its distance by sea + this).
FAR = 12.0
POINT, CLAIMED_POINT, BUILDING, BOOM, BASE, FLEET, DEFENCE = 1.0, 0.15, 0.5, 0.3, 1.0, 1.0, 4.0
# The enemy's ships are worth turning for if they have this share of its strength.
RAID = 0.15


def send_army(turn: Turn) -> None:
    """The main body retreats or goes for its best target. The other ships make for it."""
    if not turn.unsent.any():
        return
    leader = turn.leader if turn.unsent[turn.leader] else turn.middle_of(turn.unsent)
    body = turn.unsent & (turn.distances[leader] < TOGETHER)
    strength = turn.strength[body].sum()
    force = strength + turn.strength_near(turn.own & ~body, TOGETHER)
    is_outgunned = force[leader] < STAYING_ODDS * turn.danger[leader]
    if is_outgunned and turn.distances[leader, turn.base] > TOGETHER:
        meeting = turn.places[turn.base]
        turn.send(body.nonzero()[0], meeting, fighting=False)
    else:
        meeting = turn.places[leader]
        turn.send(body.nonzero()[0], _goal(turn, leader, _worths(turn, leader, strength), force))
    turn.send(turn.unsent.nonzero()[0], meeting)


def _goal(turn: Turn, leader: int, worths: Floats, force: Floats) -> Floats:
    """`force` is what it would have at each thing, with the guns that are there already."""
    is_base = turn.kinds.is_vital[turn.kind]
    odds = np.where(turn.own, ~is_base, np.where(is_base, BASE_ODDS, ODDS))
    targets = ((worths > 0) & (odds * turn.danger < force)).nonzero()[0]
    if len(targets):
        voyages, fixed = turn.distances[leader, targets], ~turn.is_ship[targets]
        here = turn.places[[leader]]
        voyages[fixed] = turn.waters.voyages(turn.places[targets[fixed]], here)[:, 0]
        target = int(targets[(worths[targets] / (voyages + FAR)).argmax()])
        return np.asarray(
            turn.places[turn.nearest(turn.guns, target) if turn.own[target] else target]
        )
    if not (turn.enemy & is_base).any():
        return turn.memory.next_to_search(turn.view, turn.places[leader])
    safe = turn.own & turn.is_point & (turn.danger < force)
    return np.asarray(turn.places[turn.nearest(safe, leader) if safe.any() else turn.base])


def _worths(turn: Turn, leader: int, strength: float) -> Floats:
    is_base, is_boom = turn.kinds.is_vital[turn.kind], turn.kinds.is_boom[turn.kind]
    worths = np.zeros(len(turn.kind))
    worths[turn.is_point & ~turn.own] = CLAIMED_POINT
    worths[turn.unclaimed] = POINT
    worths[turn.enemy & turn.is_building] = BUILDING
    worths[turn.enemy & is_boom] = BOOM
    worths[turn.enemy & is_base] = BASE
    ships = turn.guns & turn.is_ship
    if ships.any():
        is_raided = turn.strength_near(ships, TOGETHER) > RAID * strength
        is_at_home = is_base | ~(is_boom | (turn.things["range"] > 0))
        is_at_hand = ~turn.things["hidden"] & (turn.distances[leader] < NEARBY)
        worths[is_raided & turn.own & turn.is_point] = POINT
        worths[is_raided & turn.ready & is_at_home] = DEFENCE
        worths[is_raided & ships & is_at_hand] = FLEET
    return worths
