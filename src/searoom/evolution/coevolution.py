"""The loop round any breeder: judge each generation fairly, and crown champions by play-offs.

In a game for two it is co-evolution, built not to cycle or forget:

- Opponents come from a hall of fame, so what was once beaten must stay beaten.
- A generation shares its opponents, seats and seeds, so that only its genomes differ.
- Those whom the generations do worst against are drawn most often.
- Several lineages begin apart and are halved season by season, down to two. One alone often
  settles on a poor idea, and meets no other.
"""

import functools
import itertools
import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from pydantic import Field

from searoom._files import Document, Integer
from searoom.errors import InputError
from searoom.evolution.breeders import Breeder, NewBreeder
from searoom.evolution.hall_of_fame import HallOfFame
from searoom.evolution.method import Champion, Floats, Generation, Genomes, Scores
from searoom.evolution.operators import best_first
from searoom.evolution.problem import Choose, Problem
from searoom.evolution.scripts import Script, Steps

# The first members of a hall: this many of each lineage's first generation.
FOUNDERS = 2
# The leading lineage's best from so many points of a season are finalists too.
FINALISTS = 3
# A side that wins this much more of its games than the other breeds only one round in REST, or
# the other would lose every game and have nothing to learn from.
FAR_AHEAD, REST = 0.1, 4


class SearchSettings(Document):
    lineages: Integer = Field(default=1, ge=1, le=64)  # for each side, at first
    survivors: Integer = Field(default=2, ge=1, le=64)  # lineages, when the halving ends
    specialists: Integer = Field(default=0, ge=0, le=64)  # lineages that begin on the specialty
    games_each: Integer = Field(default=2, ge=1, le=1000)  # for a genome, in its generation
    focus: Integer = Field(default=2, ge=0, le=8)  # on the hardest opponents; 0 draws all alike
    induct_every: Integer = Field(default=2, ge=1, le=10_000)  # generations
    season: Integer = Field(default=10, ge=1, le=10_000)  # generations from play-off to play-off
    play_off: Integer = Field(default=12, ge=2, le=10_000)  # games for each finalist
    self_play: bool = True  # if not, the halls hold the run's rivals alone


def search(problem: Problem, new_breeder: NewBreeder, **settings: Any) -> Script:
    """Return a method that runs a `new_breeder(space, random)` for each lineage of each side."""
    chosen = SearchSettings.checked(settings, "settings")
    return Search(problem, [new_breeder] * len(problem.spaces), chosen).script()


def fittest(genomes: Genomes, early: Scores) -> Genomes:
    return np.asarray(genomes[early.fitness.mean(axis=1).argmax()])


def play_off_winner(fitness: Floats, lineages: int) -> tuple[int, list[int]]:
    """Take [finalist, game], the lineages' latest first. Return the winner, and their order.

    The latest has learnt the most, so an earlier one must lead it by a standard error.
    """
    order = best_first(fitness[:lineages].mean(axis=1))
    leads = fitness - fitness[order[0]]
    doubt = leads.std(axis=1) / math.sqrt(leads.shape[1] - 1)
    return int((leads.mean(axis=1) - doubt).argmax()), order.tolist()


def survivors(order: list[int], is_specialist: Sequence[bool], least: int) -> list[int]:
    """Keep the better half. Specialists are halved apart, as they were bred for something else."""
    sorts = [is_specialist[place] for place in order]
    ranks = {place: sorts[:n].count(sorts[n]) for n, place in enumerate(order)}
    count = max((len(order) + 1) // 2, least)
    return sorted(sorted(order, key=ranks.__getitem__)[:count], key=order.index)


def _holds(genomes: Iterable[Genomes], genome: Genomes) -> bool:
    return any(np.array_equal(one, genome) for one in genomes)


class Lineage:
    def __init__(self, breeder: Breeder) -> None:
        self._breeder, self.genomes = breeder, np.asarray(breeder.ask())
        self.bests: list[Genomes] = []  # after each generation of this season
        self.is_best_proven = False

    def learn(self, fitness: Floats) -> None:
        self._breeder.tell(fitness.copy())
        self.bests.append(np.array(self._breeder.best()))
        # A best that was picked from this generation may have been lucky, unless it won before.
        *earlier, best = self.bests
        self.is_best_proven = _holds(earlier, best) or not _holds(self.genomes, best)
        self.genomes = np.asarray(self._breeder.ask())


class Search:
    def __init__(
        self, problem: Problem, new_breeders: Sequence[NewBreeder], settings: SearchSettings
    ) -> None:
        """`new_breeders` has one for each side."""
        if not settings.self_play and not problem.rivals:
            raise InputError("self_play: without it there is no opponent. Name one with --against.")
        self._problem, self._settings = problem, settings
        self._lineages = [
            [Lineage(new(space, problem.random())) for _ in range(settings.lineages)]
            for new, space in zip(new_breeders, problem.spaces, strict=True)
        ]
        self._random, self._sides = problem.random(), range(len(new_breeders))
        self._halls = [HallOfFame(range(problem.rivals)) for _ in self._sides]
        self._wins = [0.0 for _ in self._sides]  # of each side's latest generation
        self._champions: dict[int, Genomes] = {}  # of the last play-off
        # A lineage whose latest won that play-off is still learning, so its latest stands in.
        self._leaders: dict[int, Lineage] = {}

    def script(self) -> Script:
        for side, lineages in enumerate(self._lineages):
            yield Champion(self._problem.start.get(side, lineages[0].genomes[0]), side)
            self._induct(self._holder(side), side)
            self._induct([one for lineage in lineages for one in lineage.genomes[:FOUNDERS]], side)
        games = self._settings.games_each
        while True:
            for number, side in itertools.product(range(self._settings.season), self._sides):
                if number % REST == 0 or not self._is_far_ahead(side):
                    yield from self._generation(side, games)
                if number % self._settings.induct_every == 0:
                    self._induct([lineage.bests[-1] for lineage in self._lineages[side]], side)
            # What a cut saves goes in part to judging those who are left more surely.
            if len(self._lineages[0]) > self._settings.survivors:
                games += math.ceil(self._settings.games_each / 2)
            for side in self._sides:
                yield from self._play_off(side)

    def _holder(self, side: int) -> list[Genomes]:
        """Return who defends the title, if any does: the last winner, or at first the start."""
        holder = self._champions.get(side, self._problem.start.get(side))
        return [] if holder is None else [holder]

    def _is_far_ahead(self, side: int) -> bool:
        return self._wins[side] > self._wins[self._problem.other_side(side)] + FAR_AHEAD

    def _specialists(self, side: int) -> int:
        """Return how many of the first lineages follow the specialty: none after a play-off."""
        return 0 if side in self._champions else self._settings.specialists

    def _induct(self, genomes: Sequence[Genomes], side: int) -> None:
        for genome in genomes if self._settings.self_play else ():
            self._halls[side].induct(genome.copy())

    def _generation(self, side: int, games: int) -> Script:
        lineages = self._lineages[side]
        genomes = np.concatenate([lineage.genomes for lineage in lineages])
        is_first = not lineages[0].bests and not self._holder(side)
        choose = functools.partial(fittest, genomes) if is_first else None
        scores = yield from self._judge(genomes, side, games, choose)
        fitness, wins = scores.fitness.mean(axis=1), scores.wins.mean(axis=1)
        ends = itertools.accumulate((len(lineage.genomes) for lineage in lineages), initial=0)
        parts = list(itertools.starmap(slice, itertools.pairwise(ends)))
        specialists = self._specialists(side)
        for place, (lineage, part) in enumerate(zip(lineages, parts, strict=True)):
            lineage.learn((scores.specialty.mean(axis=1) if place < specialists else fitness)[part])
        best = lineages[np.argmax([fitness[part].mean() for part in parts])].bests[-1]
        top, self._wins[side] = int(fitness.argmax()), wins.mean()
        summary = fitness[top], fitness.mean(), wins[top], wins.mean()
        yield Generation(genomes[top], *summary, side=side, sample=[best])
        if side not in self._champions:  # until the first play-off, the latest stands in
            yield Champion(best, side)
        elif side in self._leaders and self._leaders[side].is_best_proven:
            yield Champion(self._leaders[side].bests[-1], side)

    def _judge(
        self, genomes: Genomes, side: int, games: int, choose: Choose | None = None
    ) -> Steps[Scores]:
        if self._problem.seats == 1:
            return (yield from self._problem.play(genomes, games, choose=choose))
        hall = self._halls[self._problem.other_side(side)]
        drawn = hall.at(hall.draw(self._random, games, self._settings.focus))
        scores = yield from self._problem.meet(genomes, drawn, side, choose=choose)
        hall.note(drawn, scores.wins.mean(axis=0))
        return scores

    def _play_off(self, side: int) -> Script:
        """Keep the better half of the lineages, and crown a champion."""
        lineages, latest = self._lineages[side], [line.bests[-1] for line in self._lineages[side]]
        step = math.ceil(self._settings.season / FINALISTS)
        earlier = lineages[0].bests[::-step][1:] if len(lineages) == 1 else []
        field = np.array([*latest, *earlier, *self._holder(side)])
        self._induct(latest, side)
        fitness = (yield from self._judge(field, side, self._settings.play_off)).fitness
        winner, order = play_off_winner(fitness, len(latest))
        is_specialist = [place < self._specialists(side) for place in range(len(latest))]
        kept = survivors(order, is_specialist, self._settings.survivors)
        self._champions[side] = field[winner]
        self._leaders.pop(side, None)
        if winner in kept:
            self._leaders[side] = lineages[winner]
        self._induct([self._champions[side]], side)
        self._lineages[side] = [lineages[place] for place in kept]
        for lineage in lineages:
            lineage.bests.clear()
        yield Champion(self._champions[side], side)
