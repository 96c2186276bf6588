"""Where the scripted player's army goes."""

import numpy as np

from searoom.arena.catalogue import BUILDING, SITE, UNIT
from searoom.games.lagoon.scripted.turn import TOGETHER, Turn
from searoom.games.lagoon.scripted.waters import Floats

# Its strength, to that of the guns near a target, at which it attacks; and at which it retreats.
ODDS, RETREAT_ODDS = 1.3, 0.8
# A target is chosen by its worth ÷ (its distance + this).
FAR = 12.0
POINT, CLAIMED_POINT, BUILDING_WORTH, BOOM, BASE, DEFENCE, FLEET = 1.0, 0.3, 0.5, 0.3, 1.0, 4.0, 1.5
# Raiders are worth turning back for if they have this share of its strength.
RAID = 0.25
BASE_ODDS = 2.0


def send_army(turn: Turn) -> None:
    """The main body goes for its best target, and the other ships make for the main body."""
    turn.unsent[turn.escorts] = True
    if not turn.unsent.any():
        return
    leader = turn.leader if turn.unsent[turn.leader] else int(turn.unsent.argmax())
    body = turn.unsent & (turn.distances[leader] < TOGETHER)
    strength = turn.strength[body].sum()
    support = turn.strength_near(turn.own & ~body, 8.0)
    if (
        strength + support[leader] < RETREAT_ODDS * turn.danger[leader]
        and turn.distances[leader, turn.base] > 6
    ):
        goal = meeting = turn.places[turn.base]
        turn.send(np.flatnonzero(body), goal, fighting=False)
    else:
        goal, meeting = _goal(turn, leader, strength, support), turn.places[leader]
        turn.send(np.flatnonzero(body), goal)
    if turn.unsent.any():
        turn.send(np.flatnonzero(turn.unsent), meeting)


def _goal(turn: Turn, leader: int, strength: float, support: Floats) -> Floats:
    here = turn.places[leader]
    worths = _worths(turn, leader, strength)
    is_base = turn.kinds["vital"][turn.kind]
    odds = np.where(turn.own, np.where(is_base, 0, 1.0), np.where(is_base, BASE_ODDS, ODDS))
    targets = np.flatnonzero((worths > 0) & (odds * turn.danger < strength + support))
    if len(targets):
        fixed = turn.role[targets] != UNIT
        voyages = turn.distances[leader, targets]
        voyages[fixed] = turn.waters.voyages(turn.places[targets[fixed]], here[None])[:, 0]
        target = int(targets[(worths[targets] / (voyages + FAR)).argmax()])
        if turn.own[target]:
            target = turn.nearest(turn.guns, turn.places[target])
        return np.asarray(turn.places[target])
    if not (turn.enemy & is_base).any():
        return turn.memory.next_to_search(turn.view, here)
    safe = turn.own & (turn.role == SITE) & (turn.danger < strength)
    return np.asarray(turn.places[turn.nearest(safe, here) if safe.any() else turn.base])


def _worths(turn: Turn, leader: int, strength: float) -> Floats:
    worths = np.zeros(len(turn.kind))
    is_base, is_boom = turn.kinds["vital"][turn.kind], turn.kinds["span"][turn.kind] > 0
    worths[(turn.role == SITE) & ~turn.own] = POINT
    worths[turn.claimed] = CLAIMED_POINT
    worths[turn.enemy & (turn.role == BUILDING)] = BUILDING_WORTH
    worths[turn.enemy & is_boom] = BOOM
    worths[turn.enemy & is_base] = BASE
    ships = turn.guns & (turn.role == UNIT)
    if ships.any():
        is_raided = turn.strength_near(ships, 9.0) > RAID * strength
        worths[turn.own & (turn.role == SITE) & is_raided] = POINT
        worths[turn.ready & ~is_boom & is_raided & (turn.things["range"] == 0)] = DEFENCE
        worths[turn.ready & is_base & is_raided] = DEFENCE
        worths[ships & is_raided & ~turn.things["hidden"] & (turn.distances[leader] < 12)] = FLEET
    return worths
