"""What a search method is: it asks for matches, and is told their outcomes by id.

A method is a pure function of its seed and of the outcomes that it is told. It never learns the
budget, so a run can be extended, and it needs no saved state: telling a new one the stored outcomes
brings it to where the old one stood.
"""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from searoom.errors import InputError

Genomes = NDArray[Any]
# A record array, one record a match. Its fields are the game's own.
Outcomes = NDArray[Any]
PerMatch = Callable[[Outcomes], NDArray[np.float64]]


@dataclass(frozen=True)
class Matches:
    """Games to play. Match n has the id `first + n` and is played by `genomes[entrants[n]]`."""

    first: int
    genomes: Genomes
    entrants: NDArray[np.int64]
    seeds: NDArray[np.uint64]

    def __len__(self) -> int:
        return len(self.seeds)

    @property
    def ids(self) -> NDArray[np.int64]:
        return np.arange(self.first, self.first + len(self))

    def part(self, start: int, stop: int) -> "Matches":
        entrants, seeds = self.entrants[start:stop], self.seeds[start:stop]
        return Matches(self.first + start, self.genomes, entrants, seeds)


@dataclass(frozen=True)
class Generation:
    """How one generation did, in the games that it was judged on."""

    best: Genomes  # one genome
    best_fitness: float
    mean_fitness: float
    best_wins: float | None = None  # a share of games; None where there are only scores
    mean_wins: float | None = None


@dataclass(frozen=True)
class Measures:
    """How a method reads outcomes. Fitness stands in for winning, so both are kept."""

    fitness: PerMatch
    wins: PerMatch


class Method(Protocol):
    def ask(self, limit: int) -> Matches:
        """Return up to `limit` new matches; none if it must be told some outcomes first."""

    def tell(self, ids: NDArray[np.int64], outcomes: Outcomes) -> Sequence[Generation]:
        """Take outcomes, in any order and any amounts. Return the generations that they end."""

    @property
    def champion(self) -> Genomes:
        """The genome that it would hand over if the run ended now."""


@dataclass(frozen=True)
class Trial:
    """A request to play every genome on every seed."""

    genomes: Genomes
    seeds: NDArray[np.uint64]


@dataclass(frozen=True)
class Champion:
    genome: Genomes


# Yields a Trial and gets its outcomes as [genome, seed]. Yielding anything else reports it.
Script = Generator[Trial | Generation | Champion, Outcomes, None]


class Scripted:
    """Makes a Method of a generator, so that a method reads as the plain loop that it is."""

    def __init__(self, script: Script, fitness: PerMatch) -> None:
        """`fitness` picks a champion for a run that ends before the script has named one."""
        self._script, self._fitness = script, fitness
        self._champion: Genomes | None = None
        self._first = 0
        self._outcomes: Outcomes | None = None
        self._run_to_next_trial(next(script))

    @property
    def champion(self) -> Genomes:
        if self._champion is not None:
            return self._champion
        genomes = self._matches.genomes
        finished = self._told.reshape(len(genomes), -1).all(axis=1)
        best = 0
        if self._outcomes is not None and finished.any():
            fitness = self._fitness(self._outcomes.reshape(len(genomes), -1)[finished])
            best = np.flatnonzero(finished)[fitness.mean(axis=1).argmax()]
        return np.asarray(genomes[best])

    def ask(self, limit: int) -> Matches:
        matches = self._matches.part(self._asked, self._asked + limit)
        self._asked += len(matches)
        return matches

    def tell(self, ids: NDArray[np.int64], outcomes: Outcomes) -> list[Generation]:
        places = np.asarray(ids) - self._first
        self._check_awaited(places, outcomes)
        if self._outcomes is None:
            self._outcomes = np.empty(len(self._matches), outcomes.dtype)
        self._outcomes[places] = outcomes
        self._told[places] = True
        if not self._told.all():
            return []
        self._first += len(self._matches)
        by_genome = self._outcomes.reshape(len(self._matches.genomes), -1)
        return self._run_to_next_trial(self._script.send(by_genome))

    def _check_awaited(self, places: NDArray[np.int64], outcomes: Outcomes) -> None:
        if len(places) != len(outcomes):
            raise InputError(f"Got {len(outcomes)} outcomes for {len(places)} ids.")
        unasked = (places < 0) | (places >= self._asked)
        if unasked.any() or self._told[places].any():
            raise InputError("An id was told twice, or was never asked for.")

    def _run_to_next_trial(self, step: Trial | Generation | Champion) -> list[Generation]:
        ended = []
        while not isinstance(step, Trial):
            if isinstance(step, Generation):
                ended.append(step)
            else:
                self._champion = step.genome
            step = next(self._script)
        entrants, turns = np.divmod(np.arange(len(step.genomes) * len(step.seeds)), len(step.seeds))
        self._matches = Matches(self._first, step.genomes, entrants, step.seeds[turns])
        self._asked = 0
        self._told = np.zeros(len(entrants), bool)
        self._outcomes = None
        return ended
