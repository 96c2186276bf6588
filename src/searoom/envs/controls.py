"""What stands between one side's agents and the match loop.

Controls know a game only through Views, so a policy meets the same ones in an environment and in
a tournament.
"""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol, TypeVar

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from searoom._files import plain_name
from searoom.arena.match import Orders
from searoom.arena.view import View
from searoom.errors import InputError, suggestion

Observation = dict[str, NDArray[Any]]
Chosen = TypeVar("Chosen")


class Controls(Protocol):
    agents: list[str]
    action_names: list[str]  # of each choice, or of each weight

    def observation_space(self) -> spaces.Dict:
        """Return a new space, as each agent's is seeded apart."""

    def action_space(self) -> spaces.Space[Any]: ...

    def observe(self, view: View) -> list[Observation]:
        """Return new arrays for each agent."""

    def orders(self, actions: Sequence[Any]) -> Orders:
        """Check each agent's answer to the last observation, and return what they come to."""


def unit_box(*shape: int) -> spaces.Box:
    return spaces.Box(-1, 1, shape, np.float32)


def squashed(values: Any, half: float = 1.0) -> Any:
    """Bring any number between −1 and 1, keeping order and sign. `half` becomes ½."""
    return values / (half + abs(values))


def one_of(name: str, given: Any, choices: Mapping[str, Chosen]) -> Chosen:
    plain = plain_name(given)
    if not isinstance(plain, str) or plain not in choices:
        raise InputError(f"{name}: {given!r:.40} is unknown. {suggestion(str(given), choices)}")
    return choices[plain]
