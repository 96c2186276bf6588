"""A trained policy as a player, for matches, tournaments and evolution to play against."""

from collections.abc import Callable, Mapping
from typing import Any

from gymnasium import spaces

from searoom.arena.game import Game, GameInfo
from searoom.arena.match import Orders
from searoom.arena.view import View
from searoom.envs.adapters import controls_class
from searoom.envs.controls import Controls, check_has_environment, true_or_false
from searoom.envs.planes import PlanesLike
from searoom.envs.team import Team
from searoom.errors import InputError
from searoom.training.players import GameAware

Policy = Callable[[Any], Any]


class PolicyPlayer(GameAware):
    """Shows `policy` what an environment would, and carries out its actions as one would.

    `policy` serves every agent, or is a dictionary of one for each. With `whole_side` it gets the
    observations of `gymnasium_env`. Give the `actions`, `planes` and `flat` of its training.

    `name` is what the standings call it.
    """

    def __init__(
        self,
        policy: Policy | Mapping[str, Policy],
        *,
        name: str = "policy",
        whole_side: bool = False,
        actions: str | None = None,
        planes: PlanesLike = False,
        flat: bool = False,
    ) -> None:
        each = policy.values() if isinstance(policy, Mapping) and not whole_side else [policy]
        if not all(map(callable, each)):
            raise InputError(f"policy: should be a function of an observation, not {policy!r:.40}.")
        self.__name__ = name  # what standings call it
        self._policy: Any = policy
        self._whole_side, self._options = whole_side, (actions, planes)
        self._is_flat = true_or_false("flat", flat)
        self._controls: Controls | None = None
        self._game: Game | None = None

    def set_game(self, game: Game) -> None:
        check_has_environment(game.info)
        self._game = game

    def act(self, view: View) -> Orders:
        if self._controls is None or view.time == 0:
            self._controls = self._new_controls(view)
            self._layout = self._controls.observation_space()
        agents, seen = self._controls.agents, list[Any](self._controls.observe(view))
        if self._is_flat:
            seen = [spaces.flatten(self._layout, parts) for parts in seen]
        if self._whole_side:
            team = Team(self._controls)
            return self._controls.orders(team.actions(self._policy(team.joined(seen))))
        pairs = zip(agents, seen, strict=True)
        return self._controls.orders([self._policy_of(agent)(own) for agent, own in pairs])

    def _new_controls(self, view: View) -> Controls:
        """The spaces follow the environment's sample, or this view if no game has been set."""
        info = self._game.info if self._game else GameInfo("")
        sample = self._game.start(0, 0.0).observe(view.seat) if self._game else view
        return controls_class(sample, info)(sample, info.sides[view.seat], *self._options)

    def _policy_of(self, agent: str) -> Any:
        if not isinstance(self._policy, Mapping):
            return self._policy
        if agent not in self._policy:
            raise InputError(f"policy: has none for {agent}.")
        return self._policy[agent]
