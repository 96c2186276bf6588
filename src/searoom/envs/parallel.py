"""PettingZoo's parallel API on the one match loop: a step is one decision of every player."""

import os
from collections.abc import Mapping
from typing import Any, cast

import numpy as np
from gymnasium import spaces
from gymnasium.utils import EzPickle
from numpy.typing import NDArray
from pettingzoo import ParallelEnv

from searoom._files import plain_name
from searoom._numbers import real_number, whole_number
from searoom.arena.fog import without_fog
from searoom.arena.game import Game, check_playable
from searoom.arena.match import Match, PlayerFactory, blaming, take_turn, wins
from searoom.arena.registry import ScenarioLike, game_class, installed_games, open_scenario
from searoom.envs.adapters import controls_class
from searoom.envs.commands import CommandControls
from searoom.envs.controls import (
    Observation,
    check_has_environment,
    one_of,
    true_or_false,
    unit_box,
)
from searoom.envs.picture import Pen
from searoom.envs.planes import PlanesLike
from searoom.errors import InputError, suggestion
from searoom.training.arguments import checked_jitter
from searoom.training.players import PlayerLike, find_player

SEEDS = 2**64
MODES = {"rgb_array": "rgb_array"}
METADATA = {"render_modes": list(MODES), "render_fps": 10}

Infos = dict[str, dict[str, Any]]
Step = tuple[dict[str, Any], dict[str, float], dict[str, bool], dict[str, bool], Infos]


class GameEnv(ParallelEnv, EzPickle):  # type: ignore[misc]
    """A scenario as a PettingZoo environment. docs/how-to/rl.md gives the spaces and the rewards.

    With an `opponent`, the agents play `side` (by default the first) and it plays the other.
    """

    def __init__(
        self,
        scenario: ScenarioLike,
        *,
        opponent: PlayerLike | None = None,
        side: str | None = None,
        actions: str | None = None,
        planes: PlanesLike = False,
        flat: bool = False,
        shaping: float = 0.0,
        jitter: float | None = None,
        render_mode: str | None = None,
    ) -> None:
        # A copy is made anew from these: a match's arrays are views that pickling would part.
        EzPickle.__init__(
            self,
            scenario,
            opponent=opponent,
            side=side,
            actions=actions,
            planes=planes,
            flat=flat,
            shaping=shaping,
            jitter=jitter,
            render_mode=render_mode,
        )
        self.game = game = _open(scenario)
        self.metadata = {**METADATA, "name": f"searoom_{game.info.name}_v{game.info.rules_version}"}
        self.render_mode = (
            None if render_mode is None else one_of("render_mode", render_mode, MODES)
        )
        self._is_flat = true_or_false("flat", flat)
        self._shaping = real_number("shaping", shaping, 0)
        self._jitter = game.info.default_jitter if jitter is None else checked_jitter(jitter)
        check_playable([game], self._jitter)
        seats, self._opponents = _seating(game, opponent, side)
        self.sides = [game.info.sides[seat] for seat in seats]
        sample = game.start(0, 0.0)
        self._kind = controls_class(sample.observe(0), game.info)
        self.controls = {
            s: self._kind(sample.observe(s), game.info.sides[s], actions, planes) for s in seats
        }
        for seat, controls in self.controls.items():
            controls.observe(sample.observe(seat))  # a fault in the planes shows here
        owners = {agent: c for c in self.controls.values() for agent in c.agents}
        self.possible_agents, self.agents = list(owners), list[str]()
        self._layouts = {agent: c.observation_space() for agent, c in owners.items()}
        self.observation_spaces = {
            agent: spaces.flatten_space(space) if flat else space
            for agent, space in self._layouts.items()
        }
        self.state_space = unit_box(len(self._state_of(sample)))
        self._has_fog = bool((catalogue := sample.observe(0).catalogue) and catalogue.has_fog)
        self.action_spaces = {agent: c.action_space() for agent, c in owners.items()}
        self.action_names = list(self.controls[seats[0]].action_names)
        self._random = np.random.default_rng()
        self._match: Match | None = None

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[self._known(agent)]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[self._known(agent)]

    def reset(
        self, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[dict[str, Any], Infos]:
        """`options` may give a `game_seed`. PettingZoo requires that other keys be ignored."""
        if seed is not None:
            self._random = np.random.default_rng(whole_number("seed", seed, 0, SEEDS - 1))
        given = (options or {}).get("game_seed")
        number = next_game_seed(self._random) if given is None else given
        game_seed = whole_number("game_seed", number, 0, SEEDS - 1)
        with self.game.guarded(game_seed):
            self._match = match = self.game.start(game_seed, self._jitter)
        self._steps = 0
        self._players = {s: blaming(e, match, e.make) for s, e in self._opponents.items()}
        self.agents = self.possible_agents.copy()
        infos: Infos = {agent: {"game_seed": game_seed} for agent in self.agents}
        seen = self._observe(match, infos)
        self._potentials = (
            self._shaped(match) if self._shaping else dict.fromkeys(self.controls, 0.0)
        )
        return seen, infos

    def step(self, actions: Mapping[str, Any]) -> Step:
        match, agents = self._match, self.agents
        if match is None or not agents:
            raise InputError("No game is under way. Call reset() first.")
        if not isinstance(actions, Mapping) or actions.keys() != self.action_spaces.keys():
            raise self._wrong_agents(actions)
        # All are checked before any is given, so that a refused step changes nothing.
        orders = {s: c.orders([actions[a] for a in c.agents]) for s, c in self.controls.items()}
        for seat, player in self._players.items():
            take_turn(match, self._opponents[seat], player, seat, match.observe(seat))
        for seat, given in orders.items():
            if given is not None:
                match.give(seat, given)
        self._steps += 1
        with self.game.guarded(match.seed, self._steps):
            match.advance(match.decision_ticks)
        over = match.over
        infos: Infos = {agent: {} for agent in agents}
        if over:
            self.agents, outcome = [], _outcome(match)
            infos = {agent: {"outcome": outcome.copy()} for agent in agents}
        return (
            self._observe(match, infos),
            self._rewards(match, over),
            dict.fromkeys(agents, over),
            # The time limit is a rule that decides the game, and agents see the clock.
            dict.fromkeys(agents, False),
            infos,
        )

    def state(self) -> NDArray[np.float32]:
        """Return the whole game, with no fog. It is for a centralised critic, not for a policy."""
        if self._match is None:
            raise InputError("There is no state yet. Call reset() first.")
        return self._state_of(self._match)

    def render(self) -> NDArray[np.uint8]:
        if self.render_mode is None:
            raise InputError('To render, make the environment with render_mode="rgb_array".')
        if self._match is None:
            raise InputError("There is nothing to render yet. Call reset() first.")
        view = without_fog(self._match).observe(0)
        pen = Pen(view.terrain, self.game.info.replay_style.scenery)
        self._kind.draw(pen, view)
        return pen.frame()

    def _state_of(self, match: Match) -> NDArray[np.float32]:
        return next(iter(self.controls.values())).state(self.game, without_fog(match))

    def _observe(self, match: Match, infos: Infos) -> dict[str, Any]:
        """A flat observation's mask is added to `infos`, where PettingZoo then looks for it."""
        seen: dict[str, Observation] = {}
        for seat, controls in self.controls.items():
            seen.update(zip(controls.agents, controls.observe(match.observe(seat)), strict=True))
        if not self._is_flat:
            return seen
        for agent, parts in seen.items():
            if "action_mask" in parts:
                infos[agent]["action_mask"] = parts["action_mask"]
        return {agent: spaces.flatten(self._layouts[agent], parts) for agent, parts in seen.items()}

    def _rewards(self, match: Match, over: bool) -> dict[str, float]:
        """Shaping is a potential that ends at 0, so it adds the same to every way of playing."""
        if not (over or self._shaping):
            return dict.fromkeys(self.possible_agents, 0.0)
        before = self._potentials
        now = self._potentials = _paid(match) if over else self._shaped(match)
        return {a: now[s] - before[s] for s, c in self.controls.items() for a in c.agents}

    def _shaped(self, match: Match) -> dict[int, float]:
        """Return each seat's potential. Under fog, the lead would tell how the enemy is doing."""
        if self._has_fog:
            sides = cast(dict[int, CommandControls], self.controls)
            return {seat: self._shaping * side.holdings() for seat, side in sides.items()}
        lead = self._shaping * self._kind.lead(self.game, match)
        return {0: lead, 1: -lead}

    def _known(self, agent: str) -> str:
        if agent not in self.action_spaces:
            hint = suggestion(str(agent), self.possible_agents)
            raise InputError(f"{agent!r:.40} is not an agent here. {hint}")
        return agent

    def _wrong_agents(self, actions: Any) -> InputError:
        if not isinstance(actions, Mapping):
            return InputError(f"actions: should be a dictionary by agent, not {actions!r:.40}.")
        missing = sorted(set(self.agents) - set(map(self._known, actions)))
        return InputError(
            f"actions: has none for {', '.join(missing)}. Even an agent that is out needs one."
        )


parallel_env = GameEnv
"""Make a PettingZoo parallel environment. The arguments are those of `GameEnv`."""


def next_game_seed(random: np.random.Generator) -> int:
    """It goes into `infos`, which Gymnasium's vectors hold as signed integers."""
    return int(random.integers(2**63))


def _open(scenario: ScenarioLike) -> Game:
    """A game is refused before it is loaded, which may ask for an engine that would go unused."""
    if isinstance(scenario, str) and not os.path.isfile(scenario):
        kind = plain_name(scenario).partition("/")[0]
        if kind in installed_games():
            check_has_environment(game_class(kind).info)
    game = open_scenario(scenario)
    check_has_environment(game.info)
    return game


def _seating(
    game: Game, opponent: PlayerLike | None, side: str | None
) -> tuple[list[int], dict[int, PlayerFactory]]:
    """Return the agents' seats, and the fixed player by its seat."""
    seats = {name.lower(): seat for seat, name in enumerate(game.info.sides)}
    seat = 0 if side is None else one_of("side", side, seats)
    if game.seats == 1 and (seat or opponent is not None):
        raise InputError(
            f'The {game.info.sides[1]} of "{game.name}" do not move, so nobody can play them. '
            "Leave out `opponent` and `side`, or take a scenario in which both sides move."
        )
    if opponent is not None:
        return [seat], {1 - seat: find_player(game, opponent).seated(game, 1 - seat)}
    if side is not None and game.seats > 1:
        raise InputError("side: needs an `opponent` to play the other side.")
    return list(range(game.seats)), {}


def _paid(match: Match) -> dict[int, float]:
    return {seat: float(2 * wins(match.outcome, seat)[0] - 1) for seat in (0, 1)}


def _outcome(match: Match) -> dict[str, Any]:
    outcome = match.outcome
    return {name: outcome[name][0].tolist() for name in outcome.dtype.names or ()}
