"""A family of players: a space of genomes, and how genome, player and file become each other."""

import dataclasses
import functools
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, Protocol, Self, TypeVar, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from searoom.arena.match import Outcomes, Player, PlayerFactory, wins
from searoom.errors import InputError
from searoom.evolution.island_ga import Variation
from searoom.evolution.map_elites import default_variation
from searoom.evolution.method import Floats, Genomes, Matches, Measures, Method
from searoom.evolution.problem import Problem, Space

# [seat][number]: players that a run trains against, beside those that it breeds.
Rivals = Sequence[Sequence[PlayerFactory]]
# Players' files, by side.
Documents = Mapping[int, Mapping[str, Any]]
# Plays a few games of a champion, and first shows each one's player to the function that it gets.
PlayWatched = Callable[[Callable[[Player], None]], None]
UNNAMED = "default"


@dataclass(frozen=True)
class Training:
    """A method made ready for one scenario."""

    method: Method
    settings: dict[str, Any]  # every setting, defaults included
    jitter: float  # of the training games
    # In a game for one: with no budget given, the run ends once its champion surely wins over 99%.
    may_stop_early: bool = False


class Playable(Protocol):
    """What every family needs of its game."""

    @property
    def seats(self) -> int: ...

    def fitness(self, outcomes: Outcomes, seat: int) -> Floats: ...

    def play(
        self, factories: Sequence[PlayerFactory], seeds: NDArray[np.uint64], jitter: float
    ) -> Outcomes: ...


@runtime_checkable
class HasSpecialty(Protocol):
    """A game with a second fitness, for a style of play that its first tends to pass by."""

    def specialty(self, outcomes: Outcomes, seat: int) -> Floats: ...


@runtime_checkable
class HasMix(Protocol):
    """A game that tells how big a side's units were, by which a league keeps styles apart."""

    def mix(self, outcomes: Outcomes, seat: int) -> Floats:
        """Return from 0 for only the smallest kind to 1 for only the biggest."""


@runtime_checkable
class Prunes(Protocol):
    """A family whose champions can be made simpler, and so easier to read."""

    def simpler(self, document: Mapping[str, Any], play: PlayWatched) -> list[dict[str, Any]]:
        """Return files that may play as well, the simplest first."""


@dataclass(frozen=True)
class Part:
    """A leaf of one of a player's trees, or a group of its genes."""

    name: str
    tree: str | None  # None for a group of genes
    about: str  # what doing without it means, if its name does not say
    without: dict[str, Any] | None  # the file of the player that lacks it; None if it is not used


@runtime_checkable
class HasParts(Protocol):
    """A family whose players are explained by playing without each of their parts."""

    def parts(self, document: Mapping[str, Any]) -> list[Part]: ...

    def without(self, document: Mapping[str, Any], leaves: Sequence[Part]) -> dict[str, Any]:
        """Return the file with these removed in order, but for any that can then not be spared."""


AnyGame = TypeVar("AnyGame", bound=Playable)


class PlayerFamily(ABC, Generic[AnyGame]):
    """The players of one kind that can be evolved for one scenario."""

    # In a game with several families, each file but those of the first has this as its "player".
    name: ClassVar[str] = UNNAMED
    is_brief: ClassVar[bool] = False  # what `describe` returns is short enough for a terminal
    presets: ClassVar[Mapping[str, str]] = {}  # built-in players, each with a line about it
    methods: ClassVar[Mapping[str, str]]  # likewise
    start_name: str | None = None  # the trained player that its default method begins at, if any
    default_games: int | None = None  # to evolve a player in, if not the game's

    def __init__(self, game: AnyGame) -> None:
        self.game = game
        self.origins: Documents = {}  # the players that its genomes are variations of

    def starting_from(self, origins: Documents) -> Self:
        """Return the family for a search that begins at these players."""
        if not origins:
            return self
        family = type(self)(self.game)
        family.origins = origins
        return family

    @abstractmethod
    def spaces(self) -> Sequence[Space]:
        """Return one for each side that has genes of its own."""

    @abstractmethod
    def factory(self, genome: Genomes) -> PlayerFactory: ...

    @abstractmethod
    def preset(self, name: str, seat: int) -> PlayerFactory: ...

    @abstractmethod
    def read(self, document: Mapping[str, Any], name: str, seat: int) -> PlayerFactory:
        """Check what a player's file holds."""

    @abstractmethod
    def document(self, genome: Genomes, side: int) -> dict[str, Any]:
        """Return what a player's file holds."""

    @abstractmethod
    def training(self, method: str, settings: Mapping[str, Any], problem: Problem) -> Training: ...

    def describe(self, document: Mapping[str, Any]) -> dict[str, str]:
        """Return what a player's file says in a form that people can read, if it has one."""
        return {}

    def shared_terms(self) -> Mapping[str, Any]:
        """Return what must be equal in a run's scenarios, beyond the game's own `shared_terms`."""
        return {}

    def start_point(self, space: Space) -> Floats | None:
        """Return where in the unit cube a search sets out from, or None for everywhere."""
        return None

    def variation(self) -> Variation:
        """Return how `explore` makes genomes for the first side."""
        space = self.spaces()[0]
        return default_variation(space, self.start_point(space))

    def genome(self, document: Mapping[str, Any], name: str, side: int) -> Genomes:
        """Return the genome to start from, or refuse a file of which `document` would lose part."""
        raise InputError(f"start: a search of {type(self).__name__} cannot begin at a player.")

    def stored_genome(
        self, content: bytes, settings: Mapping[str, Any], side: int
    ) -> Genomes | None:
        """Read a genome of a run with these settings. Return None if it lacks some genes."""
        model = self.spaces()[side].low
        if len(content) < model.nbytes:
            return None
        return np.frombuffer(content, model.dtype).reshape(-1, *model.shape[1:])

    def document_of(self, player: Player, side: int) -> dict[str, Any] | None:
        """Return the file of a preset or an object, or None if it is not of this family."""
        return None

    def side_for(self, document: Mapping[str, Any], name: str) -> int:
        """Return the side that a player's file is made for."""
        return 0

    def problem(self, seed: int, rivals: int) -> Problem:
        seats = range(self.game.seats)
        spaces = list(self.spaces())
        for side, origin in self.origins.items():
            start = self.genome(origin, "the start", side)
            spaces[side] = dataclasses.replace(spaces[side], start=start)
        return Problem(spaces, list(map(self._measures, seats)), seed, rivals)

    def _measures(self, seat: int) -> Measures:
        game: Playable = self.game
        specialty = game.specialty if isinstance(game, HasSpecialty) else None
        readers = game.fitness, wins, specialty, game.mix if isinstance(game, HasMix) else None
        bound: list[Any] = [read and functools.partial(read, seat=seat) for read in readers]
        return Measures(*bound)

    def play(self, matches: Matches, rivals: Rivals, jitter: float) -> Outcomes:
        """Play a method's matches, one by one."""
        seated = [
            [rivals[seat][~at] if at < 0 else self.factory(genomes[at]) for at in places]
            for seat, (genomes, places) in enumerate(matches.lineups)
        ]
        games = zip(matches.seeds[:, None], *seated, strict=True)
        return np.concatenate([self.game.play(pair, seed, jitter) for seed, *pair in games])
