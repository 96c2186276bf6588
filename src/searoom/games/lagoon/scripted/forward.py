"""What the scripted player builds away from home: booms in channels, and guns by points."""

import numpy as np

from searoom.games.lagoon.scripted.buildings import repays
from searoom.games.lagoon.scripted.plots import (
    are_free,
    are_in_reach,
    build_near,
    idle_builders,
    lay,
)
from searoom.games.lagoon.scripted.turn import Turn
from searoom.games.lagoon.scripted.waters import Floats, Indices, distances

# A boom is laid no nearer than this to an enemy's gun, since a hit may stall it.
CLEAR = 9.0
# Shares of the way from its own base to the enemy's: between which it closes channels, where it
# wants another base, and from which it fortifies points.
BOOM_SHARES, BASE_SHARE, FORT_SHARE = (0.3, 0.85), 0.33, 0.4
FORT_TIME = 180.0
# A boom or a turret serves the places this near to it.
GUARDED = 6.0


def close_channels(turn: Turn) -> None:
    """Lay a boom in a channel between the bases once it is in reach, as when a ship passes."""
    kinds = turn.kinds
    booms = [kind for kind in kinds.booms if turn.possible[kind]]
    if not booms or not turn.owned[kinds.yards].any() or idle_builders(turn) < 0:
        return
    boom = max(booms, key=kinds.table["span"].__getitem__)
    sites = turn.waters.channels(float(kinds.table["span"][boom]), turn.places[turn.base])
    room = np.where(turn.guns, CLEAR, GUARDED * (turn.own & kinds.is_boom[turn.kind]))
    sites = sites[are_in_reach(turn, sites) & (distances(sites, turn.places) >= room).all(axis=1)]
    if len(sites):
        shares = _shares_of_way(turn, sites)
        is_between = (shares >= BOOM_SHARES[0]) & (shares <= BOOM_SHARES[1])
        shares *= is_between & are_free(turn, boom, sites)
        if shares.any() and turn.pay(boom):
            lay(turn, boom, sites[shares.argmax()])


def found_base(turn: Turn) -> None:
    """Build another base while it can still repay its price, where its gun guards a point too."""
    kinds = turn.kinds
    for kind in kinds.earners:
        is_wanted = kinds.is_vital[kind] and turn.possible[kind] and repays(turn, kind)
        if is_wanted and idle_builders(turn) > 0 and not turn.danger[turn.base]:
            points, shares = _bare_points(turn)
            if len(points):
                build_near(turn, kind, int(points[abs(shares - BASE_SHARE).argmin()]), GUARDED)


def fortify(turn: Turn) -> None:
    """Put a turret by the foremost point that has none."""
    turrets = [kind for kind in turn.kinds.turrets if turn.possible[kind]]
    if turrets and turn.view.time >= FORT_TIME and idle_builders(turn) > 0:
        points, shares = _bare_points(turn)
        if shares.max(initial=0) > FORT_SHARE:
            build_near(turn, turrets[0], int(points[shares.argmax()]), GUARDED)


def _bare_points(turn: Turn) -> tuple[Indices, Floats]:
    """Return the safe points with no gun that it holds or that its army is at, and their shares."""
    is_held = turn.is_point & (turn.own | (turn.distances[turn.leader] < GUARDED))
    forts = turn.own & turn.is_building & (turn.things["range"] > 0)
    is_bare = (turn.distances[forts] > GUARDED).all(axis=0)
    points = (is_held & is_bare & (turn.danger == 0)).nonzero()[0]
    return points, _shares_of_way(turn, turn.places[points])


def _shares_of_way(turn: Turn, places: Floats) -> Floats:
    """Return 0 for a place at its own base, and 1 for one at the enemy's."""
    theirs = turn.enemy & turn.kinds.is_vital[turn.kind]
    if not (theirs.any() and len(places)):
        return np.full(len(places), 0.5)
    bases = turn.places[[turn.base, int(theirs.argmax())]]
    out, onward = turn.waters.voyages(bases, places).clip(1e-9, 1e9)
    return np.asarray(out / (out + onward))
