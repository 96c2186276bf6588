"""What the scripted player knows of enemies that are out of sight."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from searoom.arena.catalogue import BUILDING, UNIT
from searoom.arena.view import View
from searoom.games.lagoon.scripted.waters import Floats, Mask, Waters, distances
from searoom.jit import columns

SHIP_SECONDS = 30.0
# The share of the tally of the enemy's fleet that is kept from one turn to the next.
TALLY_KEPT = 0.97
SEARCH_SPACING = 6
GUESSED = -1  # the id of the base that it expects


class Memory:
    """An enemy stays where it was last seen until that place is seen empty, or a ship's time is up.

    The enemy's base is expected opposite its own.
    """

    def __init__(self, view: View, waters: Waters) -> None:
        assert view.catalogue is not None
        self._kinds, self._waters = columns(view.catalogue.kinds), waters
        self._has_fog = view.catalogue.has_fog
        things = view.entities
        bases = things[(things["side"] == view.seat) & self._kinds["vital"][things["kind"]]][:1]
        height, width = view.terrain.shape
        bases["x"], bases["y"] = width - 1 - bases["x"], height - 1 - bases["y"]
        bases["id"], bases["side"] = GUESSED, 1 - view.seat
        self._enemies = bases[waters.are_water(places_of(bases))]
        self._seen_at = np.zeros(len(self._enemies))
        self._unsearched = np.empty((0, 2))
        self.fleet = np.zeros(len(self._kinds))  # the most of each kind lately known at once

    def recall(self, view: View) -> NDArray[Any]:
        """Take in a view. Return its entities, followed by the remembered ones, as `hidden`."""
        things = view.entities
        if not self._has_fog:
            return things
        roles = self._kinds["role"]
        seen = things[(things["side"] == 1 - view.seat) & (roles[things["kind"]] <= BUILDING)]
        ids = set(seen["id"].tolist())
        if self._kinds["vital"][seen["kind"]].any():
            ids.add(GUESSED)
        kept = np.array([id_ not in ids for id_ in self._enemies["id"].tolist()], bool)
        kept &= (roles[self._enemies["kind"]] != UNIT) | (view.time - self._seen_at < SHIP_SECONDS)
        kept[kept] = ~self._are_watched(view, places_of(self._enemies[kept]))
        unseen = self._enemies[kept]
        unseen["hidden"] = True
        self._enemies = _joined(seen, unseen)
        self._seen_at = np.concatenate([np.full(len(seen), view.time), self._seen_at[kept]])
        known = np.bincount(self._enemies["kind"], minlength=len(roles))
        self.fleet = np.maximum(known, TALLY_KEPT * self.fleet)
        return _joined(things, unseen)

    def next_to_search(self, view: View, start: Floats) -> Floats:
        """Return the nearest place that it has not looked at since its search began."""
        self._unsearched = self._unsearched[~self._are_watched(view, self._unsearched)]
        if not len(self._unsearched):
            self._unsearched = self._waters.lattice(SEARCH_SPACING)
        if not len(self._unsearched):
            return start
        return np.asarray(self._unsearched[distances(self._unsearched, start[None]).argmin()])

    def _are_watched(self, view: View, places: Floats) -> Mask:
        things = view.entities
        own = things[things["side"] == view.seat]
        watchers = places_of(own)
        margins = self._kinds["sight"][own["kind"]] - distances(places, watchers)
        watched = np.zeros(len(places), bool)
        for place, watcher in np.argwhere(margins > 0).tolist():
            watched[place] = watched[place] or self._waters.is_clear(
                watchers[watcher], places[place]
            )
        smoke = things[self._kinds["hides"][things["kind"]]]
        if len(smoke):
            radii = self._kinds["radius"][smoke["kind"]]
            watched &= (distances(places, places_of(smoke)) > radii).all(axis=1)
        return watched


def places_of(things: NDArray[Any]) -> Floats:
    places = np.empty((len(things), 2))
    places[:, 0], places[:, 1] = things["x"], things["y"]
    return places


def _joined(first: NDArray[Any], second: NDArray[Any]) -> NDArray[Any]:
    """`np.concatenate` is many times slower on records."""
    return np.frombuffer(first.tobytes() + second.tobytes(), first.dtype)
