"""What the rest of searoom needs of a game. Nothing above `games` knows more than this."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Protocol, Self, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from searoom.arena.match import Outcomes, PlayerFactory
from searoom.arena.replay import Replay
from searoom.arena.rts_replay import RtsReplay
from searoom.errors import InputError
from searoom.evolution.map_elites import Niches
from searoom.evolution.method import Floats, Genomes, Matches, Method
from searoom.evolution.problem import Problem

# [seat][number]: players that a run trains against, beside those that it breeds.
Rivals = Sequence[Sequence[PlayerFactory]]


@dataclass(frozen=True)
class Training:
    """A method made ready for one scenario."""

    method: Method
    settings: dict[str, Any]  # every setting, defaults included
    jitter: float  # of the training games


class Game(Protocol):
    """A game's rules, bound to one scenario."""

    kind: ClassVar[str]
    rules_version: ClassVar[int]
    scenario_folder: ClassVar[Path]
    generated_names: ClassVar[Mapping[str, str]]  # of scenarios with no file, each with a line
    players: ClassVar[Mapping[str, str]]  # built-in names, each with a line about it
    hand_coded: ClassVar[tuple[str, ...]]  # those of them that evolved players are measured by
    baselines: ClassVar[tuple[str, ...]]  # more of them, for the first side of a verdict alone
    methods: ClassVar[Mapping[str, str]]
    sides: ClassVar[tuple[str, str]]
    default_games: ClassVar[int]
    fresh_games: ClassVar[int]  # the most that a champion is judged on, for each figure
    default_jitter: ClassVar[float]
    needs_processes: ClassVar[bool]  # a process can play only one game at a time
    has_chance: ClassVar[bool]  # games differ by seed even with no jitter
    measures: ClassVar[tuple[str, ...]]  # outcome fields that have a value for each seat
    score_name: ClassVar[str]

    @classmethod
    def load(cls, table: Mapping[str, Any], source: Path) -> Self:
        """Check a scenario. Files that it names are found beside `source`."""

    @classmethod
    def generated(cls, name: str) -> Mapping[str, Any] | None:
        """Return the scenario of a built-in name that has no file, if `name` is one."""

    @property
    def name(self) -> str: ...

    @property
    def seats(self) -> int:
        """How many of the sides take a player."""

    @property
    def game_milliseconds(self) -> float:
        """Roughly what a game costs, for sizing jobs."""

    def document(self) -> dict[str, Any]:
        """Return the scenario as JSON that refers to no other file."""

    def shared_terms(self) -> Mapping[str, Any]:
        """Return, by name, what must be equal in scenarios that one run trains on."""

    def builtin_player(self, name: str, seat: int) -> PlayerFactory: ...

    def read_player(self, document: Mapping[str, Any], name: str, seat: int) -> PlayerFactory: ...

    def player_document(self, genome: Genomes, side: int) -> dict[str, Any]: ...

    def describe(self, document: Mapping[str, Any]) -> dict[str, str]:
        """Return what a player's file says in a form that people can read, if it has one."""

    def problem(self, seed: int, rivals: int) -> Problem:
        """Return the genes and the default method's fitness."""

    def training(self, method: str, settings: Mapping[str, Any], problem: Problem) -> Training: ...

    def niches(self) -> Niches | None:
        """Return what `explore` searches, if the game has a defence to get through."""

    def play(
        self, factories: Sequence[PlayerFactory], seeds: NDArray[np.uint64], jitter: float
    ) -> Outcomes:
        """Play one game for each seed."""

    def play_matches(self, matches: Matches, rivals: Rivals, jitter: float) -> Outcomes: ...

    def score(self, outcomes: Outcomes, seat: int) -> Floats:
        """Return the paper's measure of how well each game was played."""

    def unit_mix(self, outcomes: Outcomes, seat: int) -> dict[str, Floats]:
        """Return the value that each game's player made of each kind of unit."""

    def record(
        self, factories: Sequence[PlayerFactory], seed: int, jitter: float
    ) -> Replay | RtsReplay: ...


@runtime_checkable
class MayBeUnwinnable(Protocol):
    """A game that can prove of some scenarios that the first side never wins them."""

    def why_unwinnable(self, jitter: float) -> str | None:
        """Return the cause and what to change, or None if there is no such proof."""


def why_unwinnable(game: Game, jitter: float) -> str | None:
    return game.why_unwinnable(jitter) if isinstance(game, MayBeUnwinnable) else None


def check_winnable(games: Sequence[Game], jitter: float) -> None:
    """Call this before new work begins. What was stored of such a scenario must still open."""
    for game in games:
        if cause := why_unwinnable(game, jitter):
            raise InputError(f'"{game.name}" cannot be won. {cause}')
