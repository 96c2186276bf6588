"""What stands between one side's agents and the match loop.

Controls know a game only through Views, so a policy meets the same ones in an environment and in
a tournament.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, TypeVar

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from searoom._files import plain_name
from searoom.arena.game import Game, GameInfo
from searoom.arena.match import Match, Orders
from searoom.arena.view import View
from searoom.envs.picture import Pen
from searoom.envs.planes import PlanesLike
from searoom.errors import InputError, suggestion

Observation = dict[str, NDArray[Any]]
Chosen = TypeVar("Chosen")


class Controls(ABC):
    has_agent_per_unit: ClassVar[bool] = False  # or else one agent commands the side
    unit_word: ClassVar[str] = "unit"
    agents: list[str]
    action_names: list[str]  # of each choice, or of each weight

    @abstractmethod
    def __init__(self, sample: View, side: str, actions: str | None, planes: PlanesLike) -> None:
        """`sample` is a first view, which fixes the spaces."""

    @abstractmethod
    def observation_space(self) -> spaces.Dict:
        """Return a new space, as each agent's is seeded apart."""

    @abstractmethod
    def action_space(self) -> spaces.Space[Any]: ...

    @abstractmethod
    def observe(self, view: View) -> list[Observation]:
        """Return new arrays for each agent."""

    @abstractmethod
    def orders(self, actions: Sequence[Any]) -> Orders:
        """Check each agent's answer to the last observation, and return what they come to."""

    @abstractmethod
    def state(self, game: Game, match: Match) -> NDArray[np.float32]:
        """Describe a match that has no fog, alike for both sides. This must change nothing."""

    @staticmethod
    @abstractmethod
    def draw(pen: Pen, view: View) -> None: ...

    @staticmethod
    def lead(game: Game, match: Match) -> float:
        """Return how far the first seat is ahead, from −1 to 1."""
        return float(match.outcome["lead"][0])


def check_has_environment(info: GameInfo) -> None:
    if info.why_no_environment:
        raise InputError(f"{info.name} has no environment here. {info.why_no_environment}")


def unit_box(*shape: int) -> spaces.Box:
    return spaces.Box(-1, 1, shape, np.float32)


def true_or_false(name: str, given: Any) -> bool:
    if not isinstance(given, bool):
        raise InputError(f"{name}: should be True or False, not {given!r:.40}.")
    return given


def one_of(name: str, given: Any, choices: Mapping[str, Chosen]) -> Chosen:
    plain = plain_name(given)
    if not isinstance(plain, str) or plain not in choices:
        raise InputError(f"{name}: {given!r:.40} is unknown. {suggestion(str(given), choices)}")
    return choices[plain]
