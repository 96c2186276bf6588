"""The games that an environment can hold. Each host has a game's memory to itself."""

import os
from collections.abc import Callable
from typing import Any, Protocol

import numpy as np

from searoom._files import PathLike, plain_name
from searoom.arena.game import Game
from searoom.arena.match import Match
from searoom.arena.registry import open_scenario
from searoom.arena.view import View
from searoom.envs.controls import Controls
from searoom.envs.flag import FlagControls
from searoom.envs.lagoon import LagoonControls
from searoom.envs.planes import PlanesLike
from searoom.errors import InputError
from searoom.games.flag.game import FlagGame
from searoom.games.flag.match import FlagMatch
from searoom.games.flag.state import ATTACKERS, new_battle
from searoom.games.lagoon.game import LagoonGame
from searoom.games.lagoon.match import LagoonMatch
from searoom.games.lagoon.state import new_war


class Host(Protocol):
    @property
    def game(self) -> Game: ...

    def start(self, seed: int, jitter: float) -> Match:
        """Begin a game, which ends this host's last."""

    def lead(self, match: Match) -> float:
        """Return how far the first seat is ahead, from −1 to 1."""


class FlagHost:
    def __init__(self, game: FlagGame) -> None:
        self.game, scenario = game, game.scenario
        self._battle = new_battle(game.rules, scenario.mover_count, scenario.column_count)

    def start(self, seed: int, jitter: float) -> Match:
        return FlagMatch(self._battle, self.game.scenario, seed, jitter)

    def lead(self, match: Match) -> float:
        """Half is the lead in shares of health, and half the nearest attacker's closeness."""
        view, scenario = match.observe(ATTACKERS), self.game.scenario
        boats, (x, y) = view.entities[:-1], scenario.flag
        own, theirs = (
            boats["health"][boats["side"] == seat].sum() / (fleet.health * len(fleet.at) or 1)
            for seat, fleet in enumerate((scenario.attackers, scenario.defenders))
        )
        gaps = ((boats["x"] - x) ** 2 + (boats["y"] - y) ** 2) / np.square(view.terrain.shape).sum()
        gap = np.sqrt(gaps.min(initial=1, where=boats["alive"] & (boats["side"] == ATTACKERS)))
        return float(own - theirs + 1 - 2 * gap) / 2


class LagoonHost:
    def __init__(self, game: LagoonGame) -> None:
        self.game, self._war = game, new_war(game.rules, game.opening)

    def start(self, seed: int, jitter: float) -> Match:
        return LagoonMatch(self._war, self.game.opening, self.game.catalogue, seed, jitter)

    def lead(self, match: Match) -> float:
        return float(match.outcome["lead"][0])


HOSTS: dict[str, Callable[[Any], Host]] = {"flag": FlagHost, "lagoon": LagoonHost}
NOT_HOSTED = (
    "only the flag game and Lagoon have environments. microRTS has its own, in MicroRTS-Py."
)


def open_host(scenario: PathLike) -> Host:
    if not isinstance(scenario, str | os.PathLike):
        raise InputError(f"scenario: should be a name or a .toml file, not {scenario!r:.40}.")
    # Known by its name, since opening it would ask for Java first.
    is_microrts = plain_name(os.fspath(scenario)).startswith("microrts/")
    game = None if is_microrts and not os.path.isfile(scenario) else open_scenario(scenario)
    if game is None or game.info.name not in HOSTS:
        raise InputError(f"{scenario}: {NOT_HOSTED}")
    return HOSTS[game.info.name](game)


def controls_for(first_view: View, actions: str | None, planes: PlanesLike) -> Controls:
    if "worker" in first_view.kinds and "barracks" in first_view.kinds:
        raise InputError(f"policy: {NOT_HOSTED}")
    kind = FlagControls if first_view.catalogue is None else LagoonControls
    return kind(first_view, actions, planes)
