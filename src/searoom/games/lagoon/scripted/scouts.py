"""What the scripted player's scouts do. Any that these rules leave out join the army."""

import numpy as np

from searoom.arena.catalogue import SITE
from searoom.games.lagoon.scripted.turn import Turn
from searoom.games.lagoon.scripted.waters import Floats, Indices

# A scout runs from stronger guns when it is this near to their range.
WARY = 4.0
# An army of this many ships has a scout to see for it, this far behind its leader.
SPOTTED_ARMY, BEHIND = 4, 3.0
# A thing is on the way if calling there would add less than this to the voyage.
DETOUR = 4.0


def spot_for_army(turn: Turn) -> None:
    """Ships that shoot farther than they see need a scout, which should stay out of the fight."""
    scouts, catalogue = _scouts(turn), turn.view.catalogue
    if not (len(scouts) and catalogue and catalogue.has_fog and turn.army.sum() >= SPOTTED_ARMY):
        return
    spotter = int(scouts[turn.distances[turn.leader, scouts].argmin()])
    place = turn.places[turn.leader]
    if turn.danger[turn.leader]:
        away = place - turn.places[turn.nearest(turn.guns, place)]
        behind = place + BEHIND * away / max(np.sqrt((away * away).sum()), 1e-9)
        place = behind if turn.waters.are_water(behind[None])[0] else place
        turn.send([spotter], place, fighting=False)
    elif turn.distances[turn.leader, spotter] > 6:
        turn.send([spotter], place, fighting=False)
    else:
        turn.escorts.append(spotter)
        turn.unsent[spotter] = False


def flee(turn: Turn) -> None:
    scouts, guns = _scouts(turn), turn.guns & ~turn.things["hidden"]
    if not (len(scouts) and guns.any()):
        return
    reaches = turn.distances[scouts][:, guns] < turn.things["range"][guns] + WARY
    threats = (reaches * turn.strength[guns]).sum(axis=1)
    friends = turn.strength_near(turn.own, 6.0)[scouts]
    for scout in scouts[threats > 1.2 * friends].tolist():
        turn.send([scout], turn.places[turn.base], fighting=False)


def take_points(turn: Turn) -> None:
    """Pair scouts with the points that they can reach safely, the shortest voyages first."""
    scouts = _scouts(turn)
    if not len(scouts):
        return
    is_safe = turn.danger <= 1.2 * turn.strength[scouts].max()
    points = np.flatnonzero((turn.role == SITE) & ~turn.own & is_safe)
    if not len(points):
        return
    voyages = _open_voyages(turn, points, scouts)
    while np.isfinite(voyages.min()):
        point, scout = divmod(int(voyages.argmin()), len(scouts))
        turn.send([int(scouts[scout])], turn.places[points[point]])
        turn.claimed.append(int(points[point]))
        voyages[point] = voyages[:, scout] = np.inf


def _open_voyages(turn: Turn, points: Indices, scouts: Indices) -> Floats:
    """Return distances by sea, or infinity where an enemy's boom or fort is on the way."""
    voyages = turn.waters.voyages(turn.places[points], turn.places[scouts])
    is_barrier = turn.guns | (turn.enemy & (turn.kinds["span"][turn.kind] > 0))
    barriers = turn.places[is_barrier & (turn.kinds["speed"][turn.kind] == 0)]
    if len(barriers):
        legs = turn.waters.voyages(barriers, turn.places[np.concatenate([points, scouts])])
        by_barrier = (legs[:, : len(points), None] + legs[:, None, len(points) :]).min(axis=0)
        voyages[by_barrier < voyages + DETOUR] = np.inf
    return voyages


def _scouts(turn: Turn) -> Indices:
    return np.flatnonzero(turn.unsent & (turn.kind == turn.scout))
