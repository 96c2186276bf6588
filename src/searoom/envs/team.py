"""A side's agents as one: their spaces and observations stacked, and one action dealt out."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector.utils import batch_space

from searoom.envs.controls import Controls
from searoom.errors import InputError


class Team:
    """Units' agents are stacked, even if there is only one. A side's one agent is left as it is."""

    def __init__(self, controls: Controls) -> None:
        self._agents, self._is_stacked = controls.agents, controls.has_agent_per_unit
        self._unit_word = controls.unit_word

    def space(self, one: spaces.Space[Any]) -> spaces.Space[Any]:
        return batch_space(one, len(self._agents)) if self._is_stacked else one

    def joined(self, each: Sequence[Any]) -> Any:
        """Take the agents' observations or masks."""
        if not self._is_stacked:
            return each[0]
        if not isinstance(each[0], dict):
            return np.array(each)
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
                f"action: should hold one for each of {len(self._agents)} {self._unit_word}s, "
                f"not {action!r:.60}."
            )
        return each
