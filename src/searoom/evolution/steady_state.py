"""The strategy paper's co-evolution (section V): a queue-based, steady-state genetic algorithm.

Outcomes count in the order of their matches, and match n + `window` is made when match n counts.
So any number of workers up to `window` is kept busy, and all give the same run.
"""

import collections
import functools
import itertools
from collections.abc import Callable
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from searoom._files import Document, Integer, Number
from searoom._seeds import generator
from searoom.errors import InputError
from searoom.evolution.method import (
    Champion,
    Floats,
    Generation,
    Genomes,
    Lineup,
    Matches,
    News,
    Outcomes,
)
from searoom.evolution.operators import flip_bits, near, one_point_crossover, roulette_selection
from searoom.evolution.problem import Problem

# The paper takes stock after this many evaluations.
GENERATION = 25
# A newcomer is safe until it has met this many.
PROBATION = 4


class SteadyStateSettings(Document):
    """The first three and `benchmarked` are the paper's."""

    population: Integer = Field(default=25, ge=3, le=1000)
    crossover: Number = Field(default=0.75, ge=0, le=1)
    flips: Number = Field(default=2.0, ge=0, le=1000)
    benchmarked: Integer = Field(default=5, ge=0, le=1000)
    replace_every: Integer = Field(default=5, ge=1, le=10**6)
    window: Integer = Field(default=8, ge=1, le=4096)

    @model_validator(mode="after")
    def _check_window(self) -> Self:
        """A match is wasted if either player is replaced while it waits: a third, at this limit."""
        if self.window > max(self.population * self.replace_every / 3, 8):
            raise ValueError(
                "window: should be at most population × replace_every / 3, or most players would "
                "be replaced before their matches were played. Raise the population"
            )
        return self


class Fixture(NamedTuple):
    places: NDArray[np.int64]  # in the population, by seat
    births: list[int]  # of those who held the places then
    genomes: Genomes
    seed: np.uint64


def shared_fitness(beat: NDArray[np.bool_]) -> Floats:
    """Take [winner, loser]. A win is worth 1 / the number of players who beat that opponent."""
    return np.asarray((beat / np.maximum(beat.sum(axis=0), 1)).cumsum(axis=1)[:, -1])


class SteadyState:
    """Its players are bit strings, which `decode` turns into the problem's genomes."""

    def __init__(
        self,
        problem: Problem,
        bits: int,
        decode: Callable[[Genomes], Genomes],
        settings: SteadyStateSettings,
        start: Genomes | None = None,
    ) -> None:
        """`start` is a bit string to begin from."""
        self._problem, self._decode, self._settings = problem, decode, settings
        self._random, size = problem.random(), settings.population
        if start is None:
            self._strings: Genomes = self._random.integers(2, size=(size, bits), dtype=np.uint8)
        else:
            flip = functools.partial(flip_bits, self._random, flips=settings.flips)
            self._strings = near(start, size, flip)
        self._genomes = np.array([decode(string) for string in self._strings])
        self._births = np.zeros(size, np.int64)  # how many outcomes had counted by then
        self._booked, self._played, self._beat = np.zeros((3, size, size), bool)
        self._counted = self._asked = 0
        self._waiting: dict[int, list[bool]] = {}  # who won, by id, until earlier matches are told
        self._queue = collections.deque(self._book() for _ in range(settings.window))
        self.champions = [self._genomes[0].copy()]

    def ask(self, limit: int) -> Matches:
        """A generation's end is also a batch's, so that a run knows the game at which it came."""
        start = self._asked - self._counted
        stop = start + min(limit, GENERATION - self._asked % GENERATION)
        fixtures = list(itertools.islice(self._queue, start, stop))
        genomes = np.array([fixture.genomes for fixture in fixtures], self._genomes.dtype)
        by_seat = genomes.reshape(-1, 2, *self._genomes.shape[1:]).swapaxes(0, 1)
        lineups = tuple(Lineup(seated, np.arange(len(fixtures))) for seated in by_seat)
        seeds = np.array([fixture.seed for fixture in fixtures], np.uint64)
        self._asked += len(fixtures)
        return Matches(lineups, seeds, self._asked - len(fixtures))

    def tell(self, ids: NDArray[np.int64], outcomes: Outcomes) -> list[News]:
        if any(n in self._waiting or not self._counted <= n < self._asked for n in ids.tolist()):
            raise InputError("An id was told twice, or was never asked for.")
        won = np.column_stack([measures.wins(outcomes) == 1 for measures in self._problem.measures])
        self._waiting.update(zip(ids.tolist(), won.tolist(), strict=True))
        news: list[News] = []
        while self._counted in self._waiting:
            self._count(self._queue.popleft(), self._waiting.pop(self._counted))
            self._counted += 1
            if self._counted % GENERATION == 0:
                news += self._take_stock()
            if self._counted % self._settings.replace_every == 0:
                self._replace_the_poorest()
            self._queue.append(self._book())
        return news

    def _book(self) -> Fixture:
        """Match the player with the fewest opponents against one that it has not met."""
        first = self._least(self._booked.sum(axis=1))
        met = self._booked[first].astype(float)
        met[first] = np.inf
        places = self._random.permutation([first, self._least(met)])
        self._booked[places, places[::-1]] = True
        seed = self._problem.fresh_seeds(1)[0]
        return Fixture(places, self._births[places].tolist(), self._genomes[places], seed)

    def _least(self, values: NDArray[np.number]) -> int:
        return int(self._random.choice(np.flatnonzero(values == values.min())))

    def _count(self, fixture: Fixture, won: list[bool]) -> None:
        places = fixture.places
        if self._births[places].tolist() == fixture.births:
            self._played[places, places[::-1]] = True
            self._beat[places, places[::-1]] = won

    def _replace_the_poorest(self) -> None:
        random, fitness, met = self._random, shared_fitness(self._beat), self._played.sum(axis=1)
        is_proven = met >= min(PROBATION, len(met) - 1)
        if not is_proven.any():
            return
        poorest = self._least(np.where(is_proven, fitness, np.inf))
        mother, father = self._strings[roulette_selection(random, fitness, 2), None]
        child = one_point_crossover(random, mother, father, self._settings.crossover)
        self._strings[poorest] = flip_bits(random, child, self._settings.flips)[0]
        self._genomes[poorest] = self._decode(self._strings[poorest])
        self._births[poorest] = self._counted
        for table in (self._booked, self._played, self._beat):
            table[poorest] = table[:, poorest] = False

    def _take_stock(self) -> list[News]:
        fitness = shared_fitness(self._beat)
        wins = self._beat.sum(axis=1) / np.maximum(self._played.sum(axis=1), 1)
        best = int(fitness.argmax())
        self.champions = [self._genomes[best].copy()]
        # A stream of its own, so that how many are benchmarked changes nothing else.
        order = generator(self._problem.seed, "benchmark", self._counted).permutation(len(fitness))
        sample = list(self._genomes[order[: self._settings.benchmarked]])
        summary = fitness[best], fitness.mean(), wins[best], wins.mean()
        return [Generation(self.champions[0], *summary, sample=sample), Champion(self.champions[0])]
