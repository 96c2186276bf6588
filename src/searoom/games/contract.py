"""What the rest of searoom needs of a game. Nothing above `games` knows more than this."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from searoom.arena.match import Entrant, Outcomes
from searoom.arena.replay import Replay
from searoom.arena.rts_replay import RtsReplay
from searoom.evolution.method import Genomes, Matches, Method


@dataclass(frozen=True)
class Training:
    """A method made ready for one scenario."""

    method: Method
    settings: dict[str, Any]  # every setting, defaults included
    play: Callable[[Matches], Outcomes]
    jitter: float  # for judging the champion


class Game(Protocol):
    """A game's rules, bound to one scenario."""

    kind: ClassVar[str]
    rules_version: ClassVar[int]
    scenario_folder: ClassVar[Path]
    players: ClassVar[Mapping[str, str]]  # built-in names, each with a line about it
    methods: ClassVar[Mapping[str, str]]
    sides: ClassVar[tuple[str, str]]
    default_games: ClassVar[int]
    default_jitter: ClassVar[float]
    has_chance: ClassVar[bool]  # games differ by seed even with no jitter
    measures: ClassVar[tuple[str, ...]]  # outcome fields that have a value for each seat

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
    def task_games(self) -> int:
        """About how many games take a millisecond, and at least 1."""

    def document(self) -> dict[str, Any]:
        """Return the scenario as JSON that refers to no other file."""

    def builtin_player(self, name: str, seat: int) -> Entrant: ...

    def read_player(self, document: Mapping[str, Any], name: str, seat: int) -> Entrant: ...

    def player_document(self, genome: Genomes) -> dict[str, Any]: ...

    def training(self, method: str, settings: Mapping[str, Any], seed: int) -> Training: ...

    def play(
        self, entrants: Sequence[Entrant], seeds: NDArray[np.uint64], jitter: float
    ) -> Outcomes:
        """Play one game for each seed."""

    def record(
        self, entrants: Sequence[Entrant], seed: int, jitter: float
    ) -> Replay | RtsReplay: ...
