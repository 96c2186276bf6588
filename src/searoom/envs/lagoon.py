"""Lagoon's controls: one agent for a side, which gives one command a step."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from searoom._numbers import whole_number
from searoom.arena.catalogue import BUILDING, ROLES, SITE, UNIT
from searoom.arena.orders import Orders
from searoom.arena.view import View
from searoom.envs.controls import Observation, one_of, squashed, unit_box
from searoom.envs.lagoon_survey import PLACES, Mask, Survey
from searoom.envs.planes import PlanesLike, chosen_trees, draw_planes
from searoom.spatial.tree.nodes import Influence, Terrain

AGENTS = ("blue", "red")
# Each kind of ship is a group too.
GROUPS = ("one idle ship", "idle ships", "all ships")
ONE_IDLE_SHIP = 0
# What an observation shows as ½: a number of things, and a stock or a price.
SOME, MUCH = 5.0, 500.0
NEARBY = 8.0  # cells
PLANES = (
    Terrain(),
    *(
        Influence(side, role, radius=radius, weight="value") * (1 / MUCH)
        for role, radius in (("unit", NEARBY), ("building", 4))
        for side in ("own", "enemy")
    ),
    *(Influence(side, "site", radius=4) for side in ("own", "enemy", "neutral")),
)


class LagoonControls:
    """Actions are: wait; buy each kind; then send each group to each place."""

    def __init__(self, first_view: View, actions: str | None, planes: PlanesLike) -> None:
        one_of("actions", "commands" if actions is None else actions, {"commands": None})
        self.agents = [AGENTS[first_view.seat]]
        self._survey = survey = Survey(first_view)
        roles, names = survey.kinds["role"], first_view.kinds
        self._wares, self._ships = np.flatnonzero(roles <= BUILDING), np.flatnonzero(roles == UNIT)
        points = (f"point {number}" for number in range(len(survey.places) - len(PLACES)))
        places, groups = [*PLACES, *points], [*GROUPS, *(f"every {names[k]}" for k in self._ships)]
        self.action_names = [
            "wait",
            *(f"buy {names[kind]}" for kind in self._wares),
            *(f"send {group} to {place}" for group in groups for place in places),
        ]
        self._trees = chosen_trees(planes, PLANES)

    def observation_space(self) -> spaces.Dict:
        parts: dict[str, spaces.Space[Any]] = {
            "observation": unit_box(len(self._features())),
            "action_mask": spaces.MultiBinary(len(self.action_names)),
        }
        if self._trees:
            parts["planes"] = unit_box(len(self._trees), *self._survey.view.terrain.shape)
        return spaces.Dict(parts)

    def action_space(self) -> spaces.Space[Any]:
        return spaces.Discrete(len(self.action_names))

    def observe(self, view: View) -> list[Observation]:
        self._survey = survey = Survey(view)
        self._builders, self._groups = survey.builders()[self._wares], self._members()
        can_send = self._groups.any(axis=1).repeat(len(survey.places))
        self._mask = np.concatenate([[True], self._builders.any(axis=1), can_send])
        seen: Observation = {"observation": self._features()}
        seen["action_mask"] = self._mask.astype(np.int8)
        if self._trees:
            roles = np.take(ROLES, survey.role)
            seen["planes"] = draw_planes(
                self._trees, survey.view, roles, value=survey.value, health=survey.health
            )
        return [seen]

    def orders(self, actions: Sequence[Any]) -> Orders | None:
        action = whole_number(self.agents[0], actions[0], 0, len(self.action_names) - 1)
        if action == 0 or not self._mask[action]:
            return None
        if action <= len(self._wares):
            return self._buy(action - 1)
        return self._send(*divmod(action - 1 - len(self._wares), len(self._survey.places)))

    def _buy(self, ware: int) -> Orders:
        survey, kind = self._survey, int(self._wares[ware])
        builder = int(np.where(self._builders[ware], survey.things["queued"], np.inf).argmin())
        if survey.kinds["role"][kind] == UNIT:
            return Orders(survey.view).train(builder, kind)
        return Orders(survey.view).build(builder, kind, survey.on_chart(survey.plot_for(kind)))

    def _send(self, group: int, place: int) -> Orders:
        survey, members = self._survey, self._groups[group]
        goal = survey.at[survey.places[place]]
        if group == ONE_IDLE_SHIP:
            # The nearest would often be the one that is there already.
            away = members & (((survey.at - goal) ** 2).sum(axis=1) > (NEARBY / 2) ** 2)
            ship = survey.nearest(away if away.any() else members, goal)
            return Orders(survey.view).attack_move(ship, survey.on_chart(goal))
        return Orders(survey.view).attack_move(members, survey.on_chart(goal))

    def _members(self) -> Mask:
        """Return, by group and entity, who belongs."""
        survey = self._survey
        by_kind = survey.own & (survey.kind == self._ships[:, None])
        return np.vstack([survey.idle, survey.idle, survey.own & survey.is_ship, by_kind])

    def _features(self) -> NDArray[np.float32]:
        survey, view = self._survey, self._survey.view
        at = (2 * survey.at + 1) / view.terrain.shape[::-1] - 1
        work = survey.idle.sum(), survey.things["queued"][survey.own].sum()
        parts = [
            [1 - view.time / view.time_limit],
            squashed(survey.stock, MUCH),
            squashed(np.array(work), SOME),
            *(_by_kind(survey, side, at) for side in (survey.own, survey.enemy)),
            _by_place(survey, at),
        ]
        return np.concatenate(parts, axis=None, dtype=np.float32)


def _by_kind(survey: Survey, side: Mask, at: NDArray[np.float64]) -> NDArray[np.float64]:
    count = survey.count(side)
    rising = survey.count(side & ~survey.is_finished & (survey.role == BUILDING))
    means = [survey.count(side, v) / np.maximum(count, 1) for v in (survey.health, *at.T)]
    return np.column_stack([squashed(count, SOME), squashed(rising, SOME), *means])


def _by_place(survey: Survey, at: NDArray[np.float64]) -> NDArray[np.float64]:
    places, things = survey.places, survey.things
    owner = 1.0 * survey.own - survey.enemy
    capture = things["progress"] * (1 - 2 * survey.view.seat)
    state = np.where(survey.role == SITE, capture, survey.health)
    is_near = ((survey.at[places, None] - survey.at) ** 2).sum(axis=2) <= NEARBY**2
    guns = is_near * survey.value * ((things["range"] > 0) & (survey.role != SITE))
    forces = [squashed((guns * side).sum(axis=1), MUCH) for side in (survey.own, survey.enemy)]
    return np.column_stack([at[places], owner[places], state[places], *forces])
