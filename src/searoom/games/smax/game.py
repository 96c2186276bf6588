"""SMAX, as an arena game."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import field_validator

from searoom._files import PathLike, plain_name
from searoom._numbers import whole_number
from searoom.arena import game
from searoom.arena.game import Game, GameInfo
from searoom.arena.match import Match, Outcomes, PlayerFactory
from searoom.arena.replay import Kind
from searoom.arena.replay.recorder import Recorder, ReplayStyle
from searoom.errors import InputError, suggestion
from searoom.evolution.method import Floats
from searoom.games.smax.batches import play_batch
from searoom.games.smax.engine import MAPS, engine, lane_count
from searoom.games.smax.match import ALLIES, ENEMIES, SmaxMatch
from searoom.games.smax.players import Agents, SmaxFamily
from searoom.jit import columns
from searoom.micro.tactics import Tactics

RULES_VERSION = 1
KILL_WEIGHT, WIN_BONUS = 0.5, 0.3


class Scenario(game.Scenario):
    map: str

    @field_validator("map")
    @classmethod
    def _check_map(cls, name: str) -> str:
        if plain_name(name) not in MAPS:
            raise ValueError(f'"{name}" is not a map of SMAX. {suggestion(name, MAPS)}'.rstrip("."))
        return str(plain_name(name))


class SmaxGame(Game):
    info = GameInfo(
        "smax",
        scenario=Scenario,
        generated_names={
            f"smax/{name}": f"{allies} allies against {enemies} enemies."
            for name, (allies, enemies) in MAPS.items()
        },
        families=[SmaxFamily],
        hand_coded=("focus", "recruit"),
        sides=("Allies", "Enemies"),
        measures=("health", "units_left"),
        replay_style=ReplayStyle(charts={"health": "Share of health", "units_left": "Units"}),
        rules_version=RULES_VERSION,
        default_games=20_000,
        fresh_games=500,
        needs_processes=False,
        why_no_environment="SMAX has its own, in JaxMARL.",
    )
    scenario: Scenario
    seats = 1

    @classmethod
    def generated(cls, name: str) -> Mapping[str, Any]:
        return {"game": "smax", "map": name}

    @property
    def game_milliseconds(self) -> float:
        return sum(MAPS[self.scenario.map]) ** 2 / 100

    @property
    def batch_size(self) -> int:
        return 4 * lane_count(self.scenario.map)

    def start(self, seed: int, jitter: float) -> SmaxMatch:
        return SmaxMatch(engine(self.scenario.map), seed)

    def play(
        self, factories: Sequence[PlayerFactory], seeds: NDArray[np.uint64], jitter: float
    ) -> Outcomes:
        if not factories[0].is_users and isinstance(player := factories[0].make(), Agents):
            return play_batch(engine(self.scenario.map), [player.tactics] * len(seeds), seeds)
        return super().play(factories, seeds, jitter)

    def fitness(self, outcomes: Outcomes, seat: int) -> Floats:
        """The shares of the enemies' health and of their units destroyed, and more for a win."""
        health, left = outcomes["health"], outcomes["units_left"][..., ENEMIES]
        killed = 1 - left / MAPS[self.scenario.map][ENEMIES]
        prize = (outcomes["winner"] == ALLIES) * (WIN_BONUS + health[..., ALLIES])
        return np.asarray(1 - health[..., ENEMIES] + KILL_WEIGHT * killed + prize)

    def recorder(self, match: Match) -> Recorder:
        smax, info = engine(self.scenario.map), self.info
        sizes = columns(smax.types)[["radius", "range", "health"]].tolist()
        kinds = [
            Kind(name, "unit", radius, reach, health, to_scale=True)
            for name, (radius, reach, health) in zip(smax.kinds, sizes, strict=True)
        ]
        return Recorder(
            match, self.name, info.sides, info.replay_style, self.describe_result, kinds
        )

    def describe_result(self, outcome: Any) -> str:
        allies, enemies = outcome["units_left"]
        if outcome["winner"] == ALLIES:
            return f"The allies win in {outcome['steps']} steps, with {allies} left"
        cause = "time runs out" if allies else "all die"
        return f"The allies lose: {cause}, with {enemies} of the enemies left"


def agent_policy(
    player: PathLike | Tactics, map_name: str, agent: int
) -> Callable[[ArrayLike, ArrayLike], int]:
    """Return a function from one agent's observation and available actions to its action.

    `player` is a built-in name, a player's file, a run's folder or `Tactics`. The function
    remembers its last action and when it last saw a foe, so make a new one for each episode.
    """
    smax = _game_on(map_name)
    number = whole_number("agent", agent, 0, MAPS[smax.scenario.map][ALLIES] - 1)
    agents = Agents(load_tactics(player, map_name), smax.scenario.map, number, 1)
    return lambda observation, available: int(agents.choose(observation, available)[0])


def _game_on(map_name: str) -> SmaxGame:
    return SmaxGame.load({"map": plain_name(map_name).removeprefix("smax/")}, Path("map_name"))


def load_tactics(player: PathLike | Tactics, map_name: str) -> Tactics:
    """Return the genes of any player that `agent_policy` takes. This needs no JaxMARL."""
    smax = _game_on(map_name)
    if isinstance(player, Tactics):
        return player
    if not isinstance(player, str | os.PathLike):
        raise InputError(f"player: should be a name, a path or Tactics, not {player!r:.40}.")
    names = smax.info.built_in_players
    if isinstance(player, str) and (name := plain_name(player).removeprefix("smax/")) in names:
        agents = smax.builtin_player(name, ALLIES).make()
        assert isinstance(agents, Agents)
        return agents.tactics
    if not Path(player).exists():
        hint = suggestion(os.fspath(player), names)
        raise InputError(f'player: "{player}" is no built-in player, file or run. {hint}')
    return Tactics.load(player)
