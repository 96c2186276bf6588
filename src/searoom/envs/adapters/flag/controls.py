"""The flag game's controls: an agent for each boat."""

import math
from collections.abc import Sequence
from typing import Any, cast

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from searoom.arena.game import Game
from searoom.arena.match import Match
from searoom.arena.view import Entity, View
from searoom.envs.adapters.flag.actions import ACTIONS
from searoom.envs.adapters.flag.levels import LevelFeatures, fire_map, stealth_left
from searoom.envs.controls import Controls, Observation, one_of, unit_box
from searoom.envs.picture import GOLD, INK, LIVERIES, Pen, centre_of
from searoom.envs.planes import PlanesLike, chosen_trees, draw_planes
from searoom.errors import InputError
from searoom.games.flag.match import KINDS
from searoom.games.flag.state import ATTACKERS
from searoom.games.flag.view import FlagView
from searoom.jit import Records, kernel
from searoom.spatial.tree.leaves import Influence, Input, Terrain

# The numbers that an observation begins with, and those that follow for each entity.
HEAD, PER_ENTITY = 3, 8
PLANES = (
    Terrain(),
    Influence("own", "boat", radius=1, radius_by="range", weight="health"),
    Influence("enemy", "boat", radius=1, radius_by="range", weight="health"),
    Influence(kind="flag", radius=8),
)
LEVEL_PLANES = (PLANES[0], Input("own fire"), Input("enemy fire"), PLANES[3])
LEVEL_ATTRIBUTES = ("damage", "min_range", "splash", "arc")
FLAG = KINDS.index("flag")
PENNANT = np.array([(0, 0), (0, -1.5), (1.1, -1.1), (0, -0.7)])


@kernel
def describe(
    entities: Records[Entity],
    first: int,
    full_health: NDArray[np.float64],
    size: tuple[int, int],
    time_left: float,
    features: NDArray[np.float32],
) -> None:
    """Fill a row of zeros for each boat from `first` on. A sunk entity's numbers stay 0."""
    height, width = size
    for boat in range(len(features)):
        own, row = entities[first + boat], features[boat]
        row[0], row[1], row[2] = (
            time_left,
            (2 * own.x + 1) / width - 1,
            (2 * own.y + 1) / height - 1,
        )
        for number in range(len(entities)):
            other, at = entities[number], HEAD + PER_ENTITY * number
            if other.alive:
                row[at] = number == first + boat
                row[at + 1] = 1 if other.side == own.side else -1
                row[at + 2] = other.health / full_health[number]
                row[at + 3], row[at + 4] = (other.x - own.x) / width, (other.y - own.y) / height
                row[at + 5], row[at + 6] = other.heading_x, other.heading_y
                row[at + 7] = other.speed / (1 + other.speed)


@kernel
def mark_choices(entities: Records[Entity], first: int, masks: NDArray[np.int8]) -> None:
    """A boat may always hold. While afloat it may make for anything else that is."""
    for boat in range(len(masks)):
        masks[boat, 0] = 1
        for number in range(len(entities)):
            is_open = entities[first + boat].alive and entities[number].alive
            is_open &= number != first + boat
            masks[boat, 1 + number] = masks[boat, 1 + len(entities) + number] = is_open


class FlagControls(Controls):
    has_agent_per_unit, unit_word = True, "boat"

    def __init__(self, sample: View, side: str, actions: str | None, planes: PlanesLike) -> None:
        is_boat, health = sample.entities["kind"] != FLAG, sample.entities["health"]
        sides, flags = sample.entities["side"][is_boat], np.count_nonzero(~is_boat)
        names = [
            f"{role}_{number}"
            for seat, role in enumerate(("attacker", "defender"))
            for number in range(np.count_nonzero(sides == seat))
        ]
        is_own = sides == sample.seat
        self.agents = [name for name, own in zip(names, is_own, strict=True) if own]
        kind = one_of("actions", "objectives" if actions is None else actions, ACTIONS)
        names += [f"flag_{number}" for number in range(flags)] if flags > 1 else ["flag"]
        self._actions = kind(names, np.append(~is_own, [False] * flags))
        self.action_names = self._actions.names
        self._first, self._size = int(is_own.argmax()), sample.terrain.shape
        self._full_health = np.where(health > 0, health, 1.0)
        self._level, self._guards = None, np.zeros(0, np.int64)
        if isinstance(sample, FlagView) and sample.briefing.scenario.is_level:
            self._level = LevelFeatures(sample)
            self._guards = np.flatnonzero(sample.capabilities["is_guard"][is_boat][is_own])
        self._length = HEAD + PER_ENTITY * len(health) + (self._level.length if self._level else 0)
        self._trees = chosen_trees(planes, LEVEL_PLANES if self._level else PLANES)

    def observation_space(self) -> spaces.Dict:
        parts: dict[str, spaces.Space[Any]] = {"observation": unit_box(self._length)}
        if self._actions.is_masked:
            parts["action_mask"] = spaces.MultiBinary(len(self.action_names))
        if self._trees:
            parts["planes"] = unit_box(len(self._trees) + 1, *self._size)
        return spaces.Dict(parts)

    def action_space(self) -> spaces.Space[Any]:
        return self._actions.space()

    def observe(self, view: View) -> list[Observation]:
        entities, count = view.entities, len(self.agents)
        if len(entities) != len(self._full_health):
            raise InputError("A player serves one game, and this view is of another.")
        features = self._vectors(view, self._first, count)
        if self._actions.is_masked:
            masks = np.empty((count, len(self.action_names)), np.int8)
            mark_choices(entities, self._first, masks)
            if self._level:
                masks[self._guards, 1:] = 0
            seen = [{"observation": features[n], "action_mask": masks[n]} for n in range(count)]
        else:
            seen = [{"observation": features[n]} for n in range(count)]
        if self._trees:
            self._add_planes(view, seen)
        return seen

    def orders(self, actions: Sequence[Any]) -> NDArray[np.int8]:
        return self._actions.weights(self.agents, actions)

    def state(self, game: Game, match: Match) -> NDArray[np.float32]:
        """The first attacker's vector shows every entity, whether or not that boat is afloat."""
        return self._vectors(match.observe(ATTACKERS), 0, 1).ravel()

    def _vectors(self, view: View, first: int, count: int) -> NDArray[np.float32]:
        features = np.zeros((count, self._length), np.float32)
        time_left = 1 - view.time / view.time_limit
        describe(view.entities, first, self._full_health, self._size, time_left, features)
        if self._level:
            self._level.fill(cast(FlagView, view), features[:, -self._level.length :])
        return features

    @staticmethod
    def draw(pen: Pen, view: View) -> None:
        alive = view.entities["alive"]
        things, capabilities = view.entities[alive], cast(FlagView, view).capabilities[alive]
        boats = [
            (one, can) for one, can in zip(things, capabilities, strict=True) if one["kind"] != FLAG
        ]
        for boat, can in boats:
            pen.reach(boat, can["min_range"], can["arc"])
        for flag in things[things["kind"] == FLAG]:
            pen.polygon(centre_of(flag) + PENNANT, GOLD, INK)
        for boat, can in boats:
            if can["on_land"]:
                pen.box(centre_of(boat) - 0.5, centre_of(boat) + 0.5, *LIVERIES[boat["side"]])
            else:
                pen.unit(boat)

    @staticmethod
    def lead(game: Game, match: Match) -> float:
        """Half is the lead in shares of health, and half the attackers' closeness to the flags.

        The attackers' share is no more than that of an escorted boat, or of the stealth clock.
        """
        view = cast(FlagView, match.observe(ATTACKERS))
        entities, can = view.entities, view.capabilities
        is_boat, is_own = entities["kind"] != FLAG, entities["side"] == ATTACKERS
        own, takers, theirs = (
            entities["health"][chosen].sum() / (math.fsum(can["health"][chosen]) or 1)
            for chosen in (is_own, can["takes_flags"], is_boat & ~is_own)
        )
        return float(min(own, takers, stealth_left(view)) - theirs + 1 - 2 * _way_left(view)) / 2

    def _add_planes(self, view: View, seen: list[Observation]) -> None:
        """The side's planes, and then one that marks the boat's own cell."""
        entities = view.entities
        kinds, health = (
            np.take(view.kinds, entities["kind"]),
            entities["health"] / self._full_health,
        )
        attributes, inputs = {"health": health}, {}
        if self._level:
            level, is_own = cast(FlagView, view), entities["side"] == view.seat
            attributes |= {key: level.capabilities[key] for key in LEVEL_ATTRIBUTES}
            attributes["facing"] = np.degrees(
                np.arctan2(entities["heading_x"], -entities["heading_y"])
            )
            inputs = {
                "own fire": lambda world: fire_map(level, is_own, health),
                "enemy fire": lambda world: fire_map(level, ~is_own, health),
            }
        shared = draw_planes(self._trees, view, kinds, inputs, **attributes)
        for observation, boat in zip(seen, entities[self._first :], strict=False):
            planes = observation["planes"] = np.zeros((len(shared) + 1, *self._size), np.float32)
            planes[:-1] = shared
            planes[-1, int(boat["y"] + 0.5), int(boat["x"] + 0.5)] = boat["alive"]


def _way_left(view: FlagView) -> float:
    """Return a share of the sea's diagonal: to the nearest flag, or the mean if all are needed."""
    entities = view.entities
    flags = entities[entities["kind"] == FLAG]
    takers = entities[view.capabilities["takes_flags"] & entities["alive"]]
    squared = sum((takers[axis][:, None] - flags[axis]) ** 2 for axis in "xy")
    shares = np.sqrt(np.min(squared / np.square(view.terrain.shape).sum(), axis=0, initial=1))
    return float(np.mean(shares * flags["alive"]) if view.goal.take == "all" else shares.min())
