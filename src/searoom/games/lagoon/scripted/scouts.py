"""What the scripted player's scouts do. Any that these rules leave out join the army."""

import math

import numpy as np

from searoom.games.lagoon.scripted.turn import Turn
from searoom.games.lagoon.scripted.waters import Floats, Indices

# A scout avoids guns of more than this times its side's strength there.
DARING = 1.2
# It runs when it is this near to their range. Friends count if they are this near to it.
WARY, SUPPORT = 7.5, 6.0
# The army has a spotter if this many of its ships shoot this much farther than they see.
LONG_GUNS, UNSEEN_RANGE = 3, 1.0
BEHIND = 3.0  # the leader, in a fight
# A thing is on the way if calling there would add less than this to the voyage.
DETOUR = 4.0


def needs_spotter(turn: Turn) -> bool:
    table = turn.kinds.table
    is_long = turn.kinds.is_ship & (table["range"] >= table["sight"] + UNSEEN_RANGE)
    return bool(turn.kinds.has_fog and turn.owned[is_long].sum() >= LONG_GUNS)


def spot_for_army(turn: Turn) -> None:
    """The nearest scout sails with the army, but stays out of its fights."""
    scouts, leader = _scouts(turn), turn.leader
    if not (len(scouts) and needs_spotter(turn)):
        return
    spotter, place = int(scouts[turn.distances[leader, scouts].argmin()]), turn.places[leader]
    if turn.danger[leader]:
        away = place - turn.places[turn.nearest(turn.guns, leader)]
        place = place + BEHIND * away / max(math.sqrt((away * away).sum()), 1e-9)
        turn.send([spotter], place, fighting=False)
    elif turn.distances[leader, spotter] > SUPPORT:
        turn.send([spotter], place, fighting=False)
    else:
        turn.warships[spotter] = True  # so that it is sent with them


def flee(turn: Turn) -> None:
    scouts, guns = _scouts(turn), turn.guns & ~turn.things["hidden"]
    if len(scouts) and guns.any():
        ranges = turn.distances[scouts]
        threats = (guns * turn.strength * (ranges < turn.things["range"] + WARY)).sum(axis=1)
        friends = (turn.own * turn.strength * (ranges < SUPPORT)).sum(axis=1)
        for scout in scouts[threats > DARING * friends].tolist():
            turn.send([scout], turn.places[turn.base], fighting=False)


def take_points(turn: Turn) -> None:
    """Pair scouts with the points that they can reach safely, the shortest voyages first."""
    scouts = _scouts(turn)
    if not len(scouts):
        return
    points = (turn.unclaimed & (turn.danger <= DARING * turn.strength[scouts].max())).nonzero()[0]
    if not len(points):
        return
    voyages = _open_voyages(turn, points, scouts)
    while voyages.min() < math.inf:
        point, scout = divmod(int(voyages.argmin()), len(scouts))
        turn.send([int(scouts[scout])], turn.places[points[point]])
        turn.unclaimed[points[point]] = False
        voyages[point] = voyages[:, scout] = math.inf


def _open_voyages(turn: Turn, points: Indices, scouts: Indices) -> Floats:
    """Return distances by sea, or infinity where an enemy's boom or turret is on the way."""
    voyages = turn.waters.voyages(turn.places[points], turn.places[scouts])
    barriers = turn.enemy & turn.is_building & (turn.guns | turn.kinds.is_boom[turn.kind])
    if barriers.any():
        ends = turn.places[np.concatenate([points, scouts])]
        legs = turn.waters.voyages(turn.places[barriers], ends)
        by_barrier = (legs[:, : len(points), None] + legs[:, None, len(points) :]).min(axis=0)
        voyages[by_barrier < voyages + DETOUR] = math.inf
    return voyages


def _scouts(turn: Turn) -> Indices:
    return np.flatnonzero(turn.unsent & ~turn.warships)
