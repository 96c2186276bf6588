"""One moment of a game that has a catalogue, as a side's agent sees it and can act on it."""

import dataclasses
import functools
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from searoom.arena.catalogue import ABILITY, BUILDING, RESEARCH, SITE, UNIT, Catalogue
from searoom.arena.view import NEUTRAL, View
from searoom.jit import columns
from searoom.spatial.sight import seen_by

Mask = NDArray[np.bool_]
Floats = NDArray[np.float64]

NEARBY = 8.0  # cells, at a catalogue's scale of 1


class _Rules(NamedTuple):
    """By kind; and the first two also by the kind that makes it, or that it needs."""

    can_make: Mask
    requires: Mask
    max_queued: Floats  # it is ordered only from a builder that has fewer
    is_research: Mask
    is_ability: Mask


@functools.lru_cache(16)
def _rules_of(catalogue: Catalogue) -> _Rules:
    kinds = columns(catalogue.kinds)
    roles, bits = kinds["role"], np.arange(len(kinds))
    is_trained = (roles == UNIT) | (roles == RESEARCH)
    max_queued = np.where(is_trained, catalogue.max_queued, np.inf)
    # A view shows only the head of a queue. Further back, what is unique would be bought twice.
    max_queued[kinds["unqueued"] | (is_trained & (kinds["limit"] == 1))] = 1
    can_make, requires = (kinds[key][:, None] >> bits & 1 == 1 for key in ("built_by", "requires"))
    return _Rules(can_make, requires, max_queued, roles == RESEARCH, roles == ABILITY)


class Survey:
    """The second seat's map is turned half round, so that both look alike on a mirrored one."""

    def __init__(self, view: View) -> None:
        assert view.catalogue is not None
        self.catalogue, self.kinds = view.catalogue, columns(view.catalogue.kinds)
        self.view = view = _as_agent_sees(view)
        self.stock, self.nearby = np.asarray(view.stock), NEARBY * self.catalogue.scale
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
        by_kind = np.zeros(len(self.kinds))
        self.researched = by_kind > 0 if view.researched is None else view.researched
        self.cooldowns = by_kind if view.cooldowns is None else view.cooldowns.clip(0)

    def on_map(self, point: NDArray[Any]) -> NDArray[Any]:
        """Return a point as the game has it."""
        return self.opposite(point) if self.view.seat else point

    def opposite(self, point: NDArray[Any]) -> NDArray[Any]:
        return np.asarray(np.subtract(self.view.terrain.shape[::-1], 1) - point)

    def count(self, among: Mask, weights: NDArray[Any] | None = None) -> NDArray[Any]:
        """Count by kind, or sum `weights`."""
        return np.bincount(
            self.kind[among], None if weights is None else weights[among], len(self.kinds)
        )

    def nearest(self, among: Mask, point: NDArray[Any]) -> int:
        return int(np.where(among, squared_distances(point, self.at), np.inf).argmin())

    @functools.cached_property
    def in_sight(self) -> Mask:
        """The cells in the side's sight, as the land allows it. Smoke is not counted."""
        terrain, sight = self.view.terrain, self.kinds["sight"][self.kind]
        watchers = self.own & (sight > 0)
        return seen_by(terrain.shape, self.at[watchers], sight[watchers], terrain) > 0

    @functools.cached_property
    def being_made(self) -> NDArray[np.int64]:
        """By kind, how many of the side's queues it heads."""
        making = self.entities["making"]
        making = making[self.own & (self.entities["queued"] > 0) & (making >= 0)]
        return np.bincount(making, minlength=len(self.kinds))

    @functools.cached_property
    def builders(self) -> Mask:
        """By kind and entity, who could begin to make one now, or use it, given a place."""
        rules, ready = _rules_of(self.catalogue), self.own & self.is_finished
        has_room = self.entities["queued"] < rules.max_queued[:, None]
        able = rules.can_make.take(self.kind, axis=1) & ready & has_room
        return np.asarray(self._allowed_kinds(rules, ready)[:, None] & able)

    def _allowed_kinds(self, rules: _Rules, ready: Mask) -> Mask:
        standing = (self.count(ready) > 0) | self.researched
        owned = self.count(self.own) * ~rules.is_ability + self.being_made + self.researched
        allowed = ~(rules.requires @ ~standing) & (owned < self.kinds["limit"])
        allowed &= (self.kinds["cost"][:, : len(self.stock)] <= self.stock).all(axis=1)
        units = (self.is_unit + self.entities["queued"]) @ self.own
        if units - self.being_made @ rules.is_research >= self.catalogue.max_units:
            allowed &= self.kinds["role"] != UNIT
        if np.count_nonzero(self.own & (self.role == BUILDING)) >= self.catalogue.max_buildings:
            allowed &= self.kinds["role"] != BUILDING
        return np.asarray(allowed & (self.cooldowns == 0))


def squared_distances(points: NDArray[Any], others: NDArray[Any]) -> Floats:
    """Return them from one (x, y) to each of the others, or a row of these for each of several."""
    across, down = (others[:, axis] - points[..., axis, None] for axis in (0, 1))
    return np.asarray(across**2 + down**2)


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
