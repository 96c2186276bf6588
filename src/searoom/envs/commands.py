"""The controls of any game that has a catalogue: one agent for a side, and one command a step."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from searoom._numbers import whole_number
from searoom.arena.catalogue import ABILITY, DEPOSIT, ROLES, SITE
from searoom.arena.game import Game
from searoom.arena.match import Match
from searoom.arena.orders import Orders
from searoom.arena.view import View
from searoom.envs.actions import Abilities, Construction, Movements, Purchases
from searoom.envs.controls import Controls, Observation, one_of, unit_box
from searoom.envs.features import Features
from searoom.envs.picture import draw_by_role
from searoom.envs.places import Places, place_names
from searoom.envs.planes import PlanesLike, chosen_trees, draw_planes
from searoom.envs.survey import Survey
from searoom.spatial.tree.leaves import Influence, Input, Terrain
from searoom.spatial.tree.nodes import Tree

IN_SIGHT = "in sight"


class CommandControls(Controls):
    """The first action waits. Those of each `ActionSet` follow."""

    site_word: ClassVar[str] = "site"
    draw = staticmethod(draw_by_role)

    def __init__(self, sample: View, side: str, actions: str | None, planes: PlanesLike) -> None:
        one_of("actions", "commands" if actions is None else actions, {"commands": None})
        self.agents = [side.lower()]
        self._survey = survey = Survey(sample)
        catalogue, self._site_count = survey.catalogue, int((survey.role == SITE).sum())
        self._places, self._features = Places(survey, self._site_count), Features(catalogue)
        places = place_names(catalogue, self.site_word, self._site_count)
        every_set = (
            Purchases(catalogue),
            Movements(catalogue, places, self.unit_word),
            Construction(catalogue, places),
            Abilities(catalogue),
        )
        self._sets = [one for one in every_set if one.names]
        self._actions = [(one, index) for one in self._sets for index in range(len(one.names))]
        self.action_names = ["wait", *(name for one in self._sets for name in one.names)]
        self._trees = chosen_trees(planes, self._standard_planes())

    def _standard_planes(self) -> list[Tree]:
        survey, scale, sides = self._survey, 1 / self._features.large_stock, ("own", "enemy")
        far, near = survey.nearby, survey.nearby / 2
        trees = [Terrain()] + [
            Influence(side, role, radius=radius, weight="value") * scale
            for role, radius in (("unit", far), ("building", near))
            for side in sides
        ]
        trees += [Influence(side, "site", radius=near) for side in (*sides, "neutral")]
        if DEPOSIT in survey.kinds["role"]:
            trees.append(Influence(kind="deposit", radius=near, weight="health"))
        if ABILITY in survey.kinds["role"]:
            circle: dict[str, Any] = {"radius": 1, "radius_by": "radius", "falloff": "constant"}
            trees += [Influence(side, "ability", **circle) for side in sides]
        return [*trees, Input(IN_SIGHT)] if survey.catalogue.has_fog else trees

    def observation_space(self) -> spaces.Dict:
        parts: dict[str, spaces.Space[Any]] = {
            "observation": unit_box(len(self._features.vector(self._survey, self._places))),
            "action_mask": spaces.MultiBinary(len(self.action_names)),
        }
        if self._trees:
            parts["planes"] = unit_box(len(self._trees), *self._survey.view.terrain.shape)
        return spaces.Dict(parts)

    def action_space(self) -> spaces.Space[Any]:
        return spaces.Discrete(len(self.action_names))

    def observe(self, view: View) -> list[Observation]:
        self._survey = survey = Survey(view)
        self._places = places = Places(survey, self._site_count)
        self._mask = np.concatenate([[True], *(one.mask(survey, places) for one in self._sets)])
        seen: Observation = {"observation": self._features.vector(survey, places)}
        seen["action_mask"] = self._mask.astype(np.int8)
        if self._trees:
            seen["planes"] = self._planes(survey)
        return [seen]

    def _planes(self, survey: Survey) -> NDArray[np.float32]:
        inputs = {IN_SIGHT: 1.0 * survey.in_sight} if survey.catalogue.has_fog else {}
        roles, radii = np.take(ROLES, survey.role), survey.kinds["radius"][survey.kind]
        attributes = {"value": survey.value, "health": survey.health, "radius": radii}
        return draw_planes(self._trees, survey.view, roles, inputs, **attributes)

    def orders(self, actions: Sequence[Any]) -> Orders | None:
        action = whole_number(self.agents[0], actions[0], 0, len(self.action_names) - 1)
        if action == 0 or not self._mask[action]:
            return None
        action_set, index = self._actions[action - 1]
        return action_set.orders(self._survey, self._places, index)

    def holdings(self) -> float:
        """Return how well the side is doing, going only by its own part of the last view."""
        return self._features.holdings(self._survey)

    def state(self, game: Game, match: Match) -> NDArray[np.float32]:
        """Each side's vector, and then the first's lead in all and in each measure."""
        surveys = [Survey(match.observe(seat)) for seat in range(game.seats)]
        vectors = [self._features.vector(one, Places(one, self._site_count)) for one in surveys]
        outcome = match.outcome[0]
        measures = [1.0 * outcome[n] for n in game.info.measures if n in outcome.dtype.names]
        pairs = [values for values in measures if values.shape == (2,)]
        leads = [(first - second) / (abs(first) + abs(second) or 1) for first, second in pairs]
        return np.concatenate([*vectors, [self.lead(game, match), *leads]], dtype=np.float32)
