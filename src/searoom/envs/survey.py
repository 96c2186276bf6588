"""One moment of a game that has a catalogue, as a side's agent sees it and can act on it."""

import dataclasses
from typing import Any

import numpy as np
from numpy.typing import NDArray

from searoom.arena.catalogue import BUILDING, DEPOSIT, SITE, UNIT
from searoom.arena.view import NEUTRAL, View
from searoom.jit import columns
from searoom.spatial.maps import count_within

Mask = NDArray[np.bool_]

# The places that every game has. The nearest deposit of each kind follows them, and then the sites.
PLACES = ("home", "enemy base", "nearest enemy")
ABSENT = -1
# Left between buildings, so that units can pass.
LANE = 0.5


class Survey:
    """The second seat's map is turned half round, so that both look alike on a mirrored one."""

    def __init__(self, view: View, site_count: int) -> None:
        assert view.catalogue is not None
        self.catalogue, self.kinds = view.catalogue, columns(view.catalogue.kinds)
        self.view = view = _as_agent_sees(view)
        self.stock = np.asarray(view.stock)
        self.entities = entities = view.entities
        self.kind, self.at = entities["kind"], np.array([entities["x"], entities["y"]]).T
        self.role = self.kinds["role"][self.kind]
        self.own, self.enemy = entities["side"] == view.seat, entities["side"] == 1 - view.seat
        self.is_unit = self.role == UNIT
        self.is_finished = (entities["progress"] >= 1) | (self.role == SITE)
        full_health = np.maximum(self.kinds["health"], 1e-9)[self.kind]
        self.health = entities["health"] / np.maximum(full_health, entities["health"])
        self.value = self.kinds["value"][self.kind] * self.health
        self.idle = self.own & self.is_unit & ~entities["busy"]
        self.places = self._places(site_count)
        self._plots: NDArray[np.int64] | None = None

    def on_map(self, point: NDArray[Any]) -> NDArray[Any]:
        """Return a point as the game has it."""
        return np.subtract(self.view.terrain.shape[::-1], 1) - point if self.view.seat else point

    def count(self, among: Mask, weights: NDArray[Any] | None = None) -> NDArray[Any]:
        """Count by kind, or sum `weights`."""
        return np.bincount(
            self.kind[among], None if weights is None else weights[among], len(self.kinds)
        )

    def squared_distances(self, point: NDArray[Any]) -> NDArray[np.float64]:
        """`point` is an x and a y, or a column of each."""
        return np.asarray((self.at[:, 0] - point[0]) ** 2 + (self.at[:, 1] - point[1]) ** 2)

    def nearest(self, among: Mask, point: NDArray[Any]) -> int:
        return int(np.where(among, self.squared_distances(point), np.inf).argmin())

    def builders(self) -> Mask:
        """Return, by kind and entity, who could begin to make one now."""
        kinds, ready, queued = self.kinds, self.own & self.is_finished, self.entities["queued"]
        standing = np.bitwise_or.reduce(1 << self.kind[ready], initial=0)
        making = self.entities["making"]
        making = making[self.own & (queued > 0) & (making >= 0)]
        owned = self.count(self.own) + np.bincount(making, minlength=len(kinds))
        allowed = (kinds["requires"] & ~standing == 0) & (owned < kinds["limit"])
        allowed &= (kinds["cost"][:, : len(self.stock)] <= self.stock).all(axis=1)
        is_unit = kinds["role"] == UNIT
        allowed[is_unit] &= (self.is_unit + queued)[self.own].sum() < self.catalogue.max_units
        if allowed[~is_unit].any():
            has_room = (self.own & (self.role == BUILDING)).sum() < self.catalogue.max_buildings
            allowed[~is_unit] &= has_room and len(self._free_plots()) > 0
        able = (kinds["built_by"][:, None] >> self.kind & 1 == 1) & ready
        max_queued = np.where(is_unit, self.catalogue.max_queued, np.inf)
        max_queued[kinds["unqueued"]] = 1
        return np.asarray(allowed[:, None] & able & (queued < max_queued[:, None]))

    def plot_for(self, kind: int) -> NDArray[np.int64]:
        """A gun goes as near to the enemy's base as it can, and all else as near to home."""
        is_gun = self.kinds["damage"][kind].any() and not self.kinds["vital"][kind]
        plots, goal = self._free_plots(), self.at[self.places[int(is_gun)]]
        return np.asarray(plots[((plots - goal) ** 2).sum(axis=1).argmin()])

    def _free_plots(self) -> NDArray[np.int64]:
        """Return the cells, as (x, y), where even the widest building may stand."""
        if self._plots is None:
            kinds, terrain, fixed = self.kinds, self.view.terrain, ~self.is_unit
            size = len(terrain), terrain.shape[1]
            reach = np.minimum(kinds["build_reach"][self.kind], sum(size))
            anchors = self.own & self.is_finished & (reach > 0)
            room = kinds["radius"][kinds["role"] == BUILDING].max(initial=0) + LANE
            # A hair inside the reach, since the game rounds in its own way.
            near = count_within(size, self.at[anchors], reach[anchors] * (1 - 1e-9))
            taken = count_within(size, self.at[fixed], kinds["radius"][self.kind[fixed]] + room)
            self._plots = np.argwhere(terrain & (near > 0) & (taken == 0))[:, ::-1]
        return self._plots

    def _places(self, site_count: int) -> NDArray[np.int64]:
        """Return the entity at each place. A deposit or a site may be ABSENT."""
        home, base = self._base_of(self.own), self._base_of(self.enemy)
        enemy = self.nearest(self.enemy, self.at[home])
        alive, deposit_kinds = self.entities["alive"], np.flatnonzero(self.kinds["role"] == DEPOSIT)
        by_kind = (alive & (self.kind == kind) for kind in deposit_kinds)
        deposits = [self.nearest(one, self.at[home]) if one.any() else ABSENT for one in by_kind]
        sites = np.flatnonzero(self.role == SITE)
        # Rounded, or the turn's last bit could order a row of sites differently in each seat.
        sites = sites[np.lexsort(self.at[sites].round(6).T)][:site_count].tolist()
        return np.array(
            [home, base, enemy, *deposits, *sites, *[ABSENT] * (site_count - len(sites))]
        )

    def _base_of(self, side: Mask) -> int:
        """Return its oldest vital thing; or where no kind is vital, its oldest building or unit."""
        if self.kinds["vital"].any():
            side = side & self.kinds["vital"][self.kind]
        elif (buildings := side & (self.role == BUILDING)).any():
            side = buildings
        return int(np.where(side, self.entities["id"], np.inf).argmin())


def _as_agent_sees(view: View) -> View:
    """Keep every entity's place, as orders name it. The dead count as nobody's."""
    entities, terrain = view.entities, view.terrain
    if not len(entities):  # a place must be somewhere
        entities = np.zeros(1, entities.dtype)
    if not entities["alive"].all():
        entities = entities.copy()
        entities["side"][~entities["alive"]] = NEUTRAL
    if view.seat:
        entities, (height, width), terrain = entities.copy(), terrain.shape, terrain[::-1, ::-1]
        entities["x"], entities["y"] = width - 1 - entities["x"], height - 1 - entities["y"]
    if entities is view.entities:
        return view
    return dataclasses.replace(view, entities=entities, terrain=terrain)
