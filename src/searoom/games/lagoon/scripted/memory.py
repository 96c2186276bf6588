"""What the scripted player knows of enemies that are out of sight."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from searoom.arena.catalogue import BUILDING
from searoom.arena.view import View
from searoom.games.lagoon.scripted.kinds import Kinds
from searoom.games.lagoon.scripted.waters import Floats, Mask, Waters, distances

SHIP_SECONDS = 30.0
# The share of the tally of the enemy's fleet that is kept from one turn to the next.
TALLY_KEPT = 0.96
SEARCH_SPACING = 6
EXPECTED_BASE = -1  # its id


class Memory:
    """An enemy stays where it was last seen until that place is seen empty, or a ship's time is up.

    The enemy's base is expected opposite its own.
    """

    def __init__(self, view: View, kinds: Kinds, waters: Waters) -> None:
        self._kinds, self._waters = kinds, waters
        things, (height, width) = view.entities, view.terrain.shape
        base = things[(things["side"] == view.seat) & kinds.is_vital[things["kind"]]][:1]
        base["x"], base["y"] = width - 1 - base["x"], height - 1 - base["y"]
        base["id"], base["side"] = EXPECTED_BASE, 1 - view.seat
        self._enemies = base.compress(waters.are_water(places_of(base)))
        self._seen_at = np.zeros(len(self._enemies))
        self._unsearched = np.empty((0, 2))
        self.fleet = np.zeros(kinds.count)  # the most ships of each kind lately known at once

    def recall(self, view: View) -> NDArray[Any]:
        """Take in a view. Return its entities, followed by the remembered ones, as `hidden`."""
        things, kinds = view.entities, self._kinds
        is_solid = kinds.role[things["kind"]] <= BUILDING
        seen = things.compress((things["side"] == 1 - view.seat) & is_solid)
        if kinds.has_fog:
            kept = self._are_kept(view, seen)
            unseen = self._enemies.compress(kept)
            unseen["hidden"] = True
            self._seen_at = np.concatenate([np.full(len(seen), view.time), self._seen_at[kept]])
            things, seen = _joined(things, unseen), _joined(seen, unseen)
        self._enemies = seen
        known = np.bincount(seen["kind"], minlength=kinds.count) * kinds.is_ship
        self.fleet = np.maximum(known, TALLY_KEPT * self.fleet)
        return things

    def next_to_search(self, view: View, start: Floats) -> Floats:
        """Return the nearest place that it has not looked at since its search began."""
        self._unsearched = self._unsearched[~self._are_watched(view, self._unsearched)]
        if not len(self._unsearched):
            self._unsearched = self._waters.lattice(SEARCH_SPACING)
        if not len(self._unsearched):
            return start
        return np.asarray(self._unsearched[distances(self._unsearched, start[None]).argmin()])

    def _are_kept(self, view: View, seen: NDArray[Any]) -> Mask:
        ids = set(seen["id"].tolist())
        if self._kinds.is_vital[seen["kind"]].any():
            ids.add(EXPECTED_BASE)
        kept = np.array([id_ not in ids for id_ in self._enemies["id"].tolist()], bool)
        is_fresh = view.time - self._seen_at < SHIP_SECONDS
        kept &= is_fresh | self._kinds.is_building[self._enemies["kind"]]
        kept[kept] = ~self._are_watched(view, places_of(self._enemies)[kept])
        return kept

    def _are_watched(self, view: View, places: Floats) -> Mask:
        things, table = view.entities, self._kinds.table
        others, kind = places_of(things), things["kind"]
        ranges = distances(places, others)
        is_in_sight = ranges < table["sight"][kind] * (things["side"] == view.seat)
        watched = [False] * len(places)
        for place, watcher in zip(*is_in_sight.nonzero(), strict=True):
            watched[place] = watched[place] or self._waters.is_clear(others[watcher], places[place])
        is_in_smoke = (ranges < (table["radius"] * table["hides"])[kind]).any(axis=1)
        return np.asarray(np.array(watched, bool) & ~is_in_smoke)


def places_of(things: NDArray[Any]) -> Floats:
    places = np.empty((len(things), 2))
    places[:, 0], places[:, 1] = things["x"], things["y"]
    return places


def _joined(first: NDArray[Any], second: NDArray[Any]) -> NDArray[Any]:
    """`np.concatenate` is many times slower on records."""
    return np.frombuffer(first.tobytes() + second.tobytes(), first.dtype)
