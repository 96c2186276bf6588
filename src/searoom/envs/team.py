"""A side's agents as one: their spaces and observations stacked, and one action dealt out."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector.utils import batch_space

from searoom.envs.controls import Observation
from searoom.envs.lagoon import AGENTS
from searoom.errors import InputError


class Team:
    """Boats are stacked, even if there is only one. Lagoon's one agent is left as it is."""

    def __init__(self, agents: Sequence[str]) -> None:
        self._agents, self._is_stacked = agents, agents[0] not in AGENTS

    def space(self, one: spaces.Space[Any]) -> spaces.Space[Any]:
        return batch_space(one, len(self._agents)) if self._is_stacked else one

    def observation(self, each: Sequence[Observation]) -> Observation:
        if not self._is_stacked:
            return each[0]
        return {key: np.array([seen[key] for seen in each]) for key in each[0]}

    def actions(self, action: Any) -> list[Any]:
        if not self._is_stacked:
            return [action]
        try:
            each = list(action)
        except TypeError:
            each = []
        if len(each) != len(self._agents):
            raise InputError(
                f"action: should hold one for each of {len(self._agents)} boats, "
                f"not {action!r:.60}."
            )
        return each
