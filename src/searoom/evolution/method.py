"""What a search method is: it asks for matches, and is told their outcomes by id.

A method is a pure function of its seed and of the outcomes that it is told. It never learns the
budget, so a run can be extended, and it needs no saved state: telling a new one the stored outcomes
brings it to where the old one stood.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

Genomes = NDArray[Any]
# A record array, one record a match. Its fields are the game's own.
Outcomes = NDArray[Any]
Floats = NDArray[np.float64]
PerMatch = Callable[[Outcomes], Floats]


class Lineup(NamedTuple):
    """Who takes one seat in each match: `genomes[place]`, or for a place of ~n the nth rival."""

    genomes: Genomes
    places: NDArray[np.int64]

    def part(self, chosen: slice | NDArray[Any]) -> "Lineup":
        """Keep only the genomes that play, as a part may travel to another machine."""
        places = self.places[chosen].copy()
        is_genome = places >= 0
        (used,) = np.bincount(places[is_genome]).nonzero()
        places[is_genome] = used.searchsorted(places[is_genome])
        return Lineup(self.genomes[used], places)


@dataclass(frozen=True)
class Matches:
    """Games to play. Match n has the id `first + n`."""

    lineups: tuple[Lineup, ...]  # by seat
    seeds: NDArray[np.uint64]
    first: int = 0
    beside: int = 0  # other games of the method's that can be played at the same time

    def __len__(self) -> int:
        return len(self.seeds)

    @property
    def ids(self) -> NDArray[np.int64]:
        return np.arange(self.first, self.first + len(self))

    def part(self, start: int, stop: int) -> "Matches":
        return self.only(slice(start, stop), self.first + start)

    def only(self, chosen: slice | NDArray[Any], first: int = 0) -> "Matches":
        lineups = tuple(lineup.part(chosen) for lineup in self.lineups)
        return Matches(lineups, self.seeds[chosen], first)


@dataclass(frozen=True)
class Generation:
    """How one generation did, in the games that it was judged on."""

    best: Genomes  # one genome
    best_fitness: float
    mean_fitness: float
    best_wins: float | None = None  # a share of games; None where there are only scores
    mean_wins: float | None = None
    side: int = 0
    # Who meets the hand-coded opponents. The method is never told how that went.
    sample: Sequence[Genomes] = ()


class Benchmark(NamedTuple):
    """How a generation's sample did against one hand-coded opponent. The figures are means."""

    generation: int
    games: int  # of training, by then
    side: int
    opponent: str
    played: int
    wins: float
    score: float
    mix: dict[str, float]  # the value of the units that it made, by kind


@dataclass(frozen=True)
class Champion:
    """The genome that a method would hand over for a side if the run ended now."""

    genome: Genomes
    side: int = 0


News = Generation | Champion


@dataclass(frozen=True)
class Measures:
    """How a method reads outcomes for one seat. Fitness stands in for winning, so both are kept."""

    fitness: PerMatch
    wins: PerMatch  # a draw is ½
    # A fitness that favours a style of play which the other tends to pass by.
    specialty: PerMatch | None = None
    # The size of the units that it made, from 0 for the smallest kind to 1 for the biggest.
    mix: PerMatch | None = None

    def read(self, outcomes: Outcomes) -> "Scores":
        fitness = self.fitness(outcomes)
        specialty = self.specialty(outcomes) if self.specialty else fitness
        mix = self.mix(outcomes) if self.mix else np.zeros_like(fitness)
        return Scores(fitness, self.wins(outcomes), specialty, mix)


class Scores(NamedTuple):
    """Each is [genome, game]."""

    fitness: Floats
    wins: Floats
    specialty: Floats
    mix: Floats


class Method(Protocol):
    def ask(self, limit: int) -> Matches:
        """Return up to `limit` new matches; none if it must be told some outcomes first."""

    def tell(self, ids: NDArray[np.int64], outcomes: Outcomes) -> Sequence[News]:
        """Take outcomes, in any order and any amounts. Return what has come of them."""

    @property
    def champions(self) -> Sequence[Genomes]:
        """One for each side that has genes of its own."""
