"""Gymnasium's API: one agent commands a whole side."""

import dataclasses
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from searoom._numbers import whole_number
from searoom.arena.registry import ScenarioLike
from searoom.envs.parallel import METADATA, SEEDS, GameEnv, Infos, next_game_seed
from searoom.envs.team import Team
from searoom.errors import InputError

ID = "searoom/Side-v0"


class SideEnv(gymnasium.Env[Any, Any]):
    metadata = METADATA

    def __init__(self, scenario: ScenarioLike, **options: Any) -> None:
        self._env = env = GameEnv(scenario, **options)
        if len(env.sides) > 1:
            raise InputError(
                f'"{env.game.name}" has two sides, and one agent plays one. '
                "Name an `opponent`; `searoom list` shows the built-in players."
            )
        (controls,) = env.controls.values()
        self._team, self._speaker = Team(controls), env.possible_agents[0]
        self.observation_space = self._team.space(env.observation_space(self._speaker))
        self.action_space = self._team.space(env.action_space(self._speaker))
        self.render_mode, self.action_names = env.render_mode, env.action_names
        self.state_space = env.state_space

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=None if seed is None else whole_number("seed", seed, 0, SEEDS - 1))
        drawn, given = next_game_seed(self.np_random), (options or {}).get("game_seed")
        seen, infos = self._env.reset(options={"game_seed": drawn if given is None else given})
        return self._team.joined(list(seen.values())), self._info(infos)

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        actions = zip(self._env.possible_agents, self._team.actions(action), strict=True)
        seen, rewards, ended, cut_short, infos = self._env.step(dict(actions))
        observation, agent = self._team.joined(list(seen.values())), self._speaker
        return observation, rewards[agent], ended[agent], cut_short[agent], self._info(infos)

    def state(self) -> NDArray[np.float32]:
        return self._env.state()

    def render(self) -> NDArray[np.uint8] | None:
        return self._env.render()

    def _info(self, infos: Infos) -> dict[str, Any]:
        info = infos[self._speaker]
        if "action_mask" not in info:
            return info
        return info | {"action_mask": self._team.joined([i["action_mask"] for i in infos.values()])}


gymnasium.register(ID, f"{__name__}:SideEnv")


def gymnasium_env(scenario: ScenarioLike, **options: Any) -> SideEnv:
    """Return what `gymnasium.make` would, with no wrappers. The options are `parallel_env`'s."""
    env = SideEnv(scenario, **options)
    env.spec = dataclasses.replace(gymnasium.spec(ID), kwargs={"scenario": scenario, **options})
    return env
