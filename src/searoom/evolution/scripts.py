"""A method written as a generator, so that it reads as the plain loop that it is."""

import contextlib
import dataclasses
from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from searoom.errors import InputError
from searoom.evolution.method import (
    Champion,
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


@dataclass(frozen=True)
class Provisional:
    """How to choose a side's champion if the run ends midway through the next games.

    `choose` gets the outcomes of the first of them, and must change nothing: the run may go on.
    """

    choose: Callable[[Outcomes], Genomes | None]
    side: int = 0


Step = Trial | Matches | Provisional | News
Result = TypeVar("Result")
# Yields Matches and gets their outcomes, or a Trial and gets them as [genome, seed].
# Yielding anything else reports it.
Steps = Generator[Step, Outcomes, Result]
Script = Steps[None]
# Takes outcomes, their seeds, and whether they are all that the script asked for at once.
# Returns what the script is told in their place.
Prepare = Callable[[Outcomes, NDArray[np.uint64], bool], Outcomes]


def finished(early: NDArray[Any], games_each: int) -> NDArray[Any]:
    """Take the first results of a table, and return its whole rows as [genome, game]."""
    return early[: len(early) - len(early) % games_each].reshape(-1, games_each)


class ScriptedMethod:
    """Makes a Method of a script."""

    def __init__(
        self, script: Script, fitness: PerMatch, sides: int = 1, prepare: Prepare | None = None
    ) -> None:
        """`fitness` picks a champion for a run that ends before the script has named one."""
        self._script, self._fitness, self._sides = script, fitness, sides
        self._prepare = prepare
        self._named: dict[int, Genomes] = {}
        self._first = 0
        self._outcomes: Outcomes | None = None
        self._early_news: list[News] = []
        self._run_to_next_games(next(script), self._early_news)

    @property
    def unasked(self) -> int:
        """The games that it could give now. There are none once its script has returned."""
        return len(self._matches) - self._asked

    @property
    def champions(self) -> list[Genomes]:
        return [self._champion(side) for side in range(self._sides)]

    def _champion(self, side: int) -> Genomes:
        known = int(self._told.argmin())
        if side in self._provisional and self._outcomes is not None and known:
            chosen = self._provisional[side].choose(self._first_outcomes(known))
            if chosen is not None:
                return chosen
        return self._named[side] if side in self._named else self._stand_in(side)

    def _stand_in(self, side: int) -> Genomes:
        """Return the best so far of a trial, or else the first genome to play."""
        genomes, best = self._matches.lineups[side].genomes, 0
        if self._outcomes is not None and len(self._shape) == 2:
            rows = finished(self._first_outcomes(int(self._told.argmin())), self._shape[1])
            best = int(self._fitness(rows).mean(axis=1).argmax()) if len(rows) else 0
        return np.asarray(genomes[best])

    def _first_outcomes(self, count: int) -> Outcomes:
        assert self._outcomes is not None
        outcomes, seeds = self._outcomes[:count], self._matches.seeds[:count]
        is_whole = count == len(self._matches)
        return self._prepare(outcomes, seeds, is_whole) if self._prepare else outcomes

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
        news, self._early_news = self._early_news, []
        outcomes = self._first_outcomes(len(self._matches)).reshape(self._shape)
        with contextlib.suppress(StopIteration):
            self._run_to_next_games(self._script.send(outcomes), news)
        return news

    def _check_awaited(self, places: NDArray[np.int64], outcomes: Outcomes) -> None:
        if len(places) != len(outcomes):
            raise InputError(f"Got {len(outcomes)} outcomes for {len(places)} ids.")
        unasked = (places < 0) | (places >= self._asked)
        if unasked.any() or self._told[places].any():
            raise InputError("An id was told twice, or was never asked for.")

    def _run_to_next_games(self, step: Step, news: list[News]) -> None:
        self._provisional: dict[int, Provisional] = {}
        while not isinstance(step, Trial | Matches):
            if isinstance(step, Provisional):
                self._provisional[step.side] = step
            else:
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
