"""What the scripted player builds away from home: booms in channels, and guns at the front."""

import numpy as np

from searoom.arena.catalogue import BUILDING, SITE
from searoom.games.lagoon.scripted.buildings import (
    are_free,
    are_in_reach,
    build_near,
    idle_builders,
    lay,
)
from searoom.games.lagoon.scripted.turn import Turn
from searoom.games.lagoon.scripted.waters import Floats, distances

BOOM_TIME = 20.0
# A foundation is laid no nearer than this to an enemy's gun, since a hit may stall it.
CLEAR = 9.0
# A channel is closed only if it is this share of the way from its own base to the enemy's.
FRONT = (0.25, 0.7)
FORT_TIME = 200.0
FORT_FRONT = 0.35
GUARDED = 6.0


def close_channels(turn: Turn) -> None:
    """Lay a boom in any channel between the bases that is in reach, as when a ship passes."""
    booms = np.flatnonzero(turn.possible & (turn.kinds["span"] > 0))
    if not len(booms) or turn.view.time < BOOM_TIME:
        return
    boom = int(booms[turn.kinds["span"][booms].argmax()])
    sites = turn.waters.channels(float(turn.kinds["span"][boom]))
    sites = sites[are_in_reach(turn, sites)]
    is_closed = turn.own & (turn.kinds["span"][turn.kind] > 0)
    sites = sites[(distances(sites, turn.places[is_closed]) > GUARDED).all(axis=1)]
    if not len(sites) or idle_builders(turn) < 0:
        return
    shares = _shares_of_way(turn, sites)
    is_good = (shares >= FRONT[0]) & (shares <= FRONT[1]) & are_free(turn, boom, sites)
    is_good &= (distances(sites, turn.places[turn.guns]) > CLEAR).all(axis=1)
    if is_good.any() and turn.pay(boom):
        lay(turn, boom, sites[is_good][0])


def fortify(turn: Turn) -> None:
    """Put a gun by a point at the front that it holds, or that its army is taking."""
    kinds = turn.kinds
    guns = turn.possible & (kinds["role"] == BUILDING) & (kinds["range"] > 0) & ~kinds["vital"]
    if turn.view.time < FORT_TIME or not guns.any() or idle_builders(turn) <= 0:
        return
    gun = int(np.where(guns, kinds["value"], np.inf).argmin())
    forts = turn.own & (turn.role == BUILDING) & (turn.things["range"] > 0)
    is_held = turn.own | (turn.distances[turn.leader] < GUARDED)
    is_bare = (turn.distances[:, forts] > GUARDED).all(axis=1)
    points = turn.places[(turn.role == SITE) & is_held & is_bare & (turn.danger == 0)]
    if len(points):
        shares = _shares_of_way(turn, points)
        if shares.max() > FORT_FRONT:
            build_near(turn, gun, points[shares.argmax()], GUARDED)


def _shares_of_way(turn: Turn, places: Floats) -> Floats:
    """Return 0 for a place at its own base, and 1 for one at the enemy's."""
    theirs = turn.enemy & turn.kinds["vital"][turn.kind]
    if not theirs.any():
        return np.full(len(places), 0.5)
    ends = turn.places[[turn.base, int(theirs.argmax())]]
    out, onward = np.minimum(turn.waters.voyages(ends, places), 1e6)
    return np.asarray(out / (out + onward + 1e-9))
