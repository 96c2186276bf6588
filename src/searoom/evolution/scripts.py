"""A method written as a generator, so that it reads as the plain loop that it is."""

import dataclasses
from collections.abc import Generator
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from searoom.errors import InputError
from searoom.evolution.method import (
    Champion,
    Generation,
    Genomes,
    Lineup,
    Matches,
    News,
    Outcomes,
    PerMatch,
)


@dataclass(frozen=True)
class Trial:
    """A request to play every genome on every seed, in a game that has one player."""

    genomes: Genomes
    seeds: NDArray[np.uint64]

    def matches(self) -> Matches:
        places, turns = np.divmod(np.arange(len(self.genomes) * len(self.seeds)), len(self.seeds))
        return Matches((Lineup(self.genomes, places),), self.seeds[turns])


Step = Trial | Matches | News
Result = TypeVar("Result")
# Yields Matches and gets their outcomes, or a Trial and gets them as [genome, seed].
# Yielding anything else reports it.
Steps = Generator[Step, Outcomes, Result]
Script = Steps[None]


class Scripted:
    """Makes a Method of a script."""

    def __init__(self, script: Script, fitness: PerMatch, sides: int = 1) -> None:
        """`fitness` picks a champion for a run that ends before the script has named one."""
        self._script, self._fitness, self._sides = script, fitness, sides
        self._named: dict[int, Genomes] = {}
        self._first = 0
        self._outcomes: Outcomes | None = None
        self._early_news = self._run_to_next_games(next(script))

    @property
    def champions(self) -> list[Genomes]:
        return [
            self._named[side] if side in self._named else self._stand_in(side)
            for side in range(self._sides)
        ]

    def _stand_in(self, side: int) -> Genomes:
        """Return the best so far of a trial, or else the first genome to play."""
        genomes, best = self._matches.lineups[side].genomes, 0
        if self._outcomes is not None and len(self._shape) == 2:
            finished = self._told.reshape(self._shape).all(axis=1)
            if finished.any():
                fitness = self._fitness(self._outcomes.reshape(self._shape)[finished])
                best = np.flatnonzero(finished)[fitness.mean(axis=1).argmax()]
        return np.asarray(genomes[best])

    def ask(self, limit: int) -> Matches:
        matches = self._matches.part(self._asked, self._asked + limit)
        self._asked += len(matches)
        return matches

    def tell(self, ids: NDArray[np.int64], outcomes: Outcomes) -> list[News]:
        places = np.asarray(ids) - self._first
        self._check_awaited(places, outcomes)
        if self._outcomes is None:
            self._outcomes = np.empty(len(self._matches), outcomes.dtype)
        self._outcomes[places] = outcomes
        self._told[places] = True
        if not self._told.all():
            return []
        self._first += len(self._matches)
        early, self._early_news = self._early_news, []
        step = self._script.send(self._outcomes.reshape(self._shape))
        return early + self._run_to_next_games(step)

    def _check_awaited(self, places: NDArray[np.int64], outcomes: Outcomes) -> None:
        if len(places) != len(outcomes):
            raise InputError(f"Got {len(outcomes)} outcomes for {len(places)} ids.")
        unasked = (places < 0) | (places >= self._asked)
        if unasked.any() or self._told[places].any():
            raise InputError("An id was told twice, or was never asked for.")

    def _run_to_next_games(self, step: Step) -> list[News]:
        news: list[News] = []
        while isinstance(step, Generation | Champion):
            news.append(step)
            if isinstance(step, Champion):
                self._named[step.side] = step.genome
            step = next(self._script)
        self._shape: tuple[int, ...] = (-1,)
        if isinstance(step, Trial):
            self._shape, step = (len(step.genomes), len(step.seeds)), step.matches()
        self._matches = dataclasses.replace(step, first=self._first)
        self._asked = 0
        self._told = np.zeros(len(step), bool)
        self._outcomes = None
        return news
