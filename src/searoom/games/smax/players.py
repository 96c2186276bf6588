"""`micro` players for SMAX: a whole team, or one agent in a user's own loop."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from searoom._files import read_json
from searoom.arena.family import Rivals
from searoom.arena.match import Outcomes, PlayerFactory
from searoom.arena.replay.choices import Formulas, UnitChoice
from searoom.arena.view import View
from searoom.errors import InputError
from searoom.evolution.method import Matches
from searoom.games.smax.agents import (
    ACTION,
    ATTACK,
    FEATURES,
    MOVES,
    OWN_TYPE,
    STOP,
    Lanes,
    Team,
    choose_in_lanes,
    enter_lane,
    list_moves,
    new_lanes,
    new_team,
    room_at,
)
from searoom.games.smax.batches import play_batch
from searoom.games.smax.engine import engine
from searoom.games.smax.match import SmaxView
from searoom.jit import Records, large_kernel
from searoom.micro.explanation import Explainer
from searoom.micro.family import MicroFamily, tactics_of
from searoom.micro.situation import Move, Situation
from searoom.micro.tactics import Tactics
from searoom.spatial._checks import finite, numbers

PRESETS = Path(__file__).with_name("players")


class Agents:
    """Some agents of one game, in a row from `first`."""

    on_decision: Callable[[Situation, int], None] | None = None  # as `Micro` has

    def __init__(
        self, tactics: Tactics, map_name: str, first: int = 0, count: int | None = None
    ) -> None:
        self.tactics, self._map_name, self._first, self._count = tactics, map_name, first, count
        self._time, self._alive = 0.0, 0

    @functools.cached_property
    def _memory(self) -> tuple[Team, Lanes]:
        game = engine(self._map_name)
        lanes = new_lanes(1, self._count or game.allies)
        enter_lane(lanes, 0, self.tactics)
        return new_team(game.allies, game.enemies, game.types), lanes

    def act(self, view: View) -> NDArray[np.int32]:
        assert isinstance(view, SmaxView)
        self._time, self._map_name = view.time, view.map_name  # a run's player meets several
        return self.choose(view.observations, view.available)

    def choose(self, observations: ArrayLike, available: ArrayLike) -> NDArray[np.int32]:
        team, lanes = self._memory
        memory = lanes.memories[0]
        features = (team.allies + team.enemies - 1) * FEATURES + OWN_TYPE + len(team.types)
        seen = _table("observation", observations, np.float32, (memory.shape[1], features))
        can = _table(
            "available actions", available, np.uint8, (memory.shape[1], ATTACK + team.enemies)
        )
        if (can[:, :STOP] != can[:, :1]).any():
            raise InputError("available actions: in SMAX, an agent has all four moves or none.")
        self._alive = choose_in_lanes(team, lanes, seen[None], can[None], self._first)
        if self.on_decision:
            self.on_decision(team.situation, self._alive)
        return np.array(memory[ACTION])

    @property
    def has_just_chosen(self) -> bool:
        return self._alive > 0

    def formulas(self) -> Formulas:
        return self._explainer.formulas

    def unit_choices(self) -> list[UnitChoice]:
        team: Any = self._memory[0]
        spare = team.situation._replace(moves=team.situation.moves.copy())
        describe = functools.partial(_describe_places, spare)
        return self._explainer.explain(
            team.situation, self._alive, team.units, self._time, describe
        )

    @functools.cached_property
    def _explainer(self) -> Explainer:
        # searoom's whole points are cells' centres, and SMAX's are their corners.
        return Explainer(self.tactics, len(MOVES), shift=-0.5)


@large_kernel
def _describe_places(
    spare: Situation, number: int, places: Records[Move], is_open: NDArray[np.bool_]
) -> None:
    """A place is the first move of an agent that stands there."""
    for index, place in enumerate(places):
        list_moves(spare, number, place.x, place.y)
        places[index] = spare.moves[number * spare.move_count]
        is_open[index] = room_at(place.x, place.y) >= 0


def _table(name: str, given: ArrayLike, dtype: type, shape: tuple[int, int]) -> NDArray[Any]:
    array = np.atleast_2d(numbers(name, given))
    if array.shape != shape:
        raise InputError(
            f"{name}: should be {shape[1]} numbers for an agent on this map, as JaxMARL's SMAX "
            f"gives by default, not of shape {np.shape(given)}."
        )
    return np.array(finite(name, array), dtype, order="C")


class SmaxFamily(MicroFamily):
    presets: ClassVar[dict[str, str]] = {
        **MicroFamily.presets,
        "veteran": "One evolved player for all maps.",
        "specialist": "The player that was evolved for this map.",
    }
    by_scenario = ("specialist",)

    @property
    def _map_name(self) -> str:
        return cast(str, self.game.scenario.map)

    def player(self, tactics: Tactics) -> Agents:
        return Agents(tactics, self._map_name)

    def preset(self, name: str, seat: int) -> PlayerFactory:
        if name in MicroFamily.presets:
            return super().preset(name, seat)
        path = PRESETS / f"{self._map_name if name == 'specialist' else name}.json"
        if not path.exists():
            raise InputError(f"No specialist was evolved for {self._map_name}. Use veteran.")
        return self.read(read_json(path), name, seat)

    def play(self, matches: Matches, rivals: Rivals, jitter: float) -> Outcomes:
        genomes, places = matches.lineups[0]
        tactics = list(map(tactics_of, genomes))
        return play_batch(engine(self._map_name), [tactics[at] for at in places], matches.seeds)
