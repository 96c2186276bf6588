"""One moment of Lagoon, as a side's agent sees it and can act on it."""

import dataclasses
from typing import Any

import numpy as np
from numpy.typing import NDArray

from searoom.arena.catalogue import BUILDING, SITE, UNIT
from searoom.arena.view import View
from searoom.games.lagoon.catalogue import MAX_BUILDINGS, MAX_SHIPS
from searoom.games.lagoon.state import QUEUE
from searoom.jit import columns
from searoom.spatial.maps import count_within

Mask = NDArray[np.bool_]

# The places that move. The points follow them.
PLACES = ("home", "enemy base", "nearest enemy")
# Left between buildings, so that ships can pass.
LANE = 0.5


class Survey:
    """Red's sea is turned half round, so that on a mirrored map both seats look alike."""

    def __init__(self, view: View) -> None:
        self.view = view = _turned(view) if view.seat else view
        assert view.catalogue is not None
        self.kinds, self.stock = columns(view.catalogue.kinds), np.asarray(view.stock)
        self.things = things = view.entities
        self.kind, self.at = things["kind"], np.column_stack([things["x"], things["y"]])
        self.role = self.kinds["role"][self.kind]
        self.own, self.enemy = things["side"] == view.seat, things["side"] == 1 - view.seat
        self.is_ship, self.is_finished = self.role == UNIT, things["progress"] >= 1
        self.health = things["health"] / self.kinds["health"][self.kind]
        self.value = self.kinds["value"][self.kind] * self.health
        self.idle = self.own & self.is_ship & ~things["busy"]
        self.places = self._places()
        self._plots: NDArray[np.int64] | None = None

    def on_chart(self, point: NDArray[Any]) -> NDArray[Any]:
        """Return a point as the game has it."""
        return np.subtract(self.view.terrain.shape[::-1], 1) - point if self.view.seat else point

    def count(self, among: Mask, weights: NDArray[Any] | None = None) -> NDArray[Any]:
        """Count by kind, or sum `weights`."""
        return np.bincount(
            self.kind[among], None if weights is None else weights[among], len(self.kinds)
        )

    def nearest(self, among: Mask, point: NDArray[Any]) -> int:
        return int(np.where(among, ((self.at - point) ** 2).sum(axis=1), np.inf).argmin())

    def builders(self) -> Mask:
        """Return, by kind and entity, who could begin to make one now."""
        kinds, ready, queued = self.kinds, self.own & self.is_finished, self.things["queued"]
        standing = np.bitwise_or.reduce(1 << self.kind[ready], initial=0)
        making = self.things["making"][self.own & (queued > 0)]
        owned = self.count(self.own) + np.bincount(making, minlength=len(kinds))
        allowed = (kinds["requires"] & ~standing == 0) & (owned < kinds["limit"])
        allowed &= (kinds["cost"][:, : len(self.stock)] <= self.stock).all(axis=1)
        is_ship = kinds["role"] == UNIT
        allowed[is_ship] &= (self.is_ship + queued)[self.own].sum() < MAX_SHIPS
        if allowed[~is_ship].any():
            has_room = (self.own & (self.role == BUILDING)).sum() < MAX_BUILDINGS
            allowed[~is_ship] &= has_room and len(self._free_plots()) > 0
        able = (kinds["built_by"][:, None] >> self.kind & 1 == 1) & ready
        return np.asarray(allowed[:, None] & able & (~is_ship[:, None] | (queued < QUEUE)))

    def plot_for(self, kind: int) -> NDArray[np.int64]:
        """A gun goes as near to the enemy's base as it can, and all else as near to home."""
        is_gun = self.kinds["damage"][kind].any() and not self.kinds["vital"][kind]
        plots, goal = self._free_plots(), self.at[self.places[int(is_gun)]]
        return np.asarray(plots[((plots - goal) ** 2).sum(axis=1).argmin()])

    def _free_plots(self) -> NDArray[np.int64]:
        """Return the cells, as (x, y), where even the widest building may stand."""
        if self._plots is None:
            kinds, terrain, fixed = self.kinds, self.view.terrain, ~self.is_ship
            reach, size = kinds["build_reach"][self.kind], (len(terrain), terrain.shape[1])
            anchors = self.own & fixed & (self.is_finished | (self.role == SITE)) & (reach > 0)
            room = kinds["radius"][kinds["role"] == BUILDING].max() + LANE
            # A hair inside the reach, since the game rounds in its own way.
            near = count_within(size, self.at[anchors], reach[anchors] * (1 - 1e-9))
            taken = count_within(size, self.at[fixed], kinds["radius"][self.kind[fixed]] + room)
            self._plots = np.argwhere(terrain & (near > 0) & (taken == 0))[:, ::-1]
        return self._plots

    def _places(self) -> NDArray[np.int64]:
        """Return the entity at each place. A base is a side's oldest vital building."""
        is_vital = self.kinds["vital"][self.kind]
        home, base = (
            int(np.where(side & is_vital, self.things["id"], np.inf).argmin())
            for side in (self.own, self.enemy)
        )
        points = np.flatnonzero(self.role == SITE)
        # Rounded, or the turn's last bit could order a row of points differently for Red.
        points = points[np.lexsort(self.at[points].round(6).T)]
        return np.array([home, base, self.nearest(self.enemy, self.at[home]), *points])


def _turned(view: View) -> View:
    entities, (height, width) = view.entities.copy(), view.terrain.shape
    entities["x"], entities["y"] = width - 1 - entities["x"], height - 1 - entities["y"]
    return dataclasses.replace(view, entities=entities, terrain=view.terrain[::-1, ::-1])
