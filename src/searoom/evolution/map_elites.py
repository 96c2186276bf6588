"""MAP-Elites (Mouret and Clune) for a noisy game: the best genome for each way of playing.

A lucky child must not displace a sound elite. So children race for their niches as they do in a
league, every elite keeps playing fresh starts, and a score counts for less the fewer games it has.
"""

import dataclasses
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from searoom.evolution.island_ga import BREEDING_RACE, Variation
from searoom.evolution.method import (
    Champion,
    Floats,
    Generation,
    Genomes,
    Lineup,
    Matches,
    Outcomes,
    PerMatch,
)
from searoom.evolution.operators import best_first
from searoom.evolution.problem import Problem
from searoom.evolution.scripts import Script, Steps, Trial

# Generations double in size between these, so that a short search has elites too.
FIRST_CHILDREN, CHILDREN = 24, 384
# The share of a generation that are founders, and not children of elites.
NEWCOMERS = 0.15
# A score is the mean fitness, less this over the square root of the games.
DOUBT = 0.5
# An elite plays 2 more games in each generation until it has this many.
WELL_KNOWN = 128


class Descriptor(NamedTuple):
    """Something that tells ways of playing apart, in equal bins from `low` to `high`."""

    read: PerMatch
    low: float
    high: float
    bins: int

    def bin_of(self, values: Floats) -> NDArray[np.int64]:
        # The small term keeps a value that lies on a border from being rounded below it.
        bins = (self.bins * (values - self.low) + 1e-6) / (self.high - self.low)
        return bins.clip(0, self.bins - 1).astype(np.int64)


class Niches(NamedTuple):
    """What a game lends to the search."""

    variation: Variation
    traits: Mapping[str, Descriptor]
    # Given the jitter: what, other than the defence, keeps the search from finding a way.
    why_no_way: Callable[[float], str | None]


@dataclass(frozen=True)
class Elites:
    """Each array has an entry for each genome."""

    genomes: Genomes
    traits: Floats
    games: Floats
    fitness: Floats  # summed, as are the wins
    wins: Floats

    @property
    def scores(self) -> Floats:
        return np.asarray(self.fitness / self.games - DOUBT / np.sqrt(self.games))

    def only(self, chosen: NDArray[np.int64]) -> Self:
        return type(self)(*(values[chosen] for values in vars(self).values()))

    def joined(self, other: Self) -> Self:
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        return type(self)(*map(np.concatenate, pairs))


class MapElites:
    """It searches for the first seat. In a game for two, the problem's rival has the other."""

    def __init__(self, problem: Problem, niches: Niches) -> None:
        self._variation, self._traits = niches.variation, list(niches.traits.values())
        self._problem, self._measures, self._random = problem, problem.measures[0], problem.random()
        self.elites: Elites | None = None
        self.wins_seen = 0

    def script(self) -> Script:
        size = FIRST_CHILDREN
        while True:
            challengers = yield from self._race(self._children(size))
            size = min(2 * size, CHILDREN)
            if self.elites is None:
                field = challengers
            else:
                field = (yield from self._retried(self.elites)).joined(challengers)
            self.elites = elites = self._placed(field)
            best = int(elites.scores.argmax())
            fitness, wins = elites.fitness / elites.games, elites.wins / elites.games
            yield Generation(
                elites.genomes[best], fitness[best], fitness.mean(), wins[best], wins.mean()
            )
            yield Champion(elites.genomes[best])

    def _children(self, size: int) -> Genomes:
        random, founders, breed = self._random, self._variation.founders, self._variation.children
        if self.elites is None:
            return np.asarray(founders(random, size))
        newcomers, ranked = int(NEWCOMERS * size), best_first(self.elites.scores)
        places = random.integers(len(ranked), size=(3, size - newcomers))
        mothers, fathers = self.elites.genomes[ranked[[places[:2].min(axis=0), places[2]]]]
        return np.concatenate([founders(random, newcomers), breed(random, mothers, fathers)])

    def _race(self, genomes: Genomes) -> Steps[Elites]:
        """Those go on who look most like improving on the holder of their niche."""
        played: list[Outcomes] = []
        order, size = np.arange(len(genomes)), len(genomes)
        for share, starts in BREEDING_RACE:
            runners = order[: int(share * size)]
            genomes, played = genomes[runners], [outcomes[runners] for outcomes in played]
            played.append((yield from self._play(genomes, starts)))
            field = self._described(genomes, np.concatenate(played, axis=1))
            order = best_first(field.scores - self._holders_scores(field))
        return field

    def _play(self, genomes: Genomes, starts: int) -> Steps[Outcomes]:
        matches = Trial(genomes, self._problem.fresh_seeds(starts)).matches()
        rival = Lineup(genomes[:0], np.full(len(matches), ~0))
        lineups = (*matches.lineups, rival)[: self._problem.seats]
        outcomes = (yield Matches(lineups, matches.seeds)).reshape(len(genomes), starts)
        self.wins_seen += int(self._measures.wins(outcomes).sum())
        return outcomes

    def _described(self, genomes: Genomes, outcomes: Outcomes) -> Elites:
        """A genome's traits are the medians of its wins, or of all its games if it has none."""
        fitness, wins = self._measures.fitness(outcomes), self._measures.wins(outcomes)
        counts = wins == wins.max(axis=1, keepdims=True)
        values = np.array([trait.read(outcomes) for trait in self._traits], float)
        ordered = np.sort(np.where(counts, values, np.inf), axis=2)
        traits = ordered[:, np.arange(len(genomes)), counts.sum(axis=1) // 2].T
        games = np.full(len(genomes), float(outcomes.shape[1]))
        return Elites(genomes, traits, games, fitness.sum(axis=1), wins.sum(axis=1))

    def _retried(self, elites: Elites) -> Steps[Elites]:
        places = np.flatnonzero(elites.games < WELL_KNOWN)
        if not len(places):
            return elites
        outcomes = yield from self._play(elites.genomes[places], 2)
        sums = {name: getattr(elites, name).copy() for name in ("games", "fitness", "wins")}
        sums["games"][places] += outcomes.shape[1]
        sums["fitness"][places] += self._measures.fitness(outcomes).sum(axis=1)
        sums["wins"][places] += self._measures.wins(outcomes).sum(axis=1)
        return dataclasses.replace(elites, **sums)

    def _placed(self, field: Elites) -> Elites:
        """Return the best of each niche; of equals, the first."""
        ranked = best_first(field.scores)
        _, firsts = np.unique(self._niches(field)[ranked], return_index=True)
        return field.only(np.sort(ranked[firsts]))

    def _holders_scores(self, field: Elites) -> Floats:
        """Return the score to beat in each one's niche, which is 0 while it is empty."""
        elites = self.elites
        held = dict(zip(self._niches(elites), elites.scores, strict=True)) if elites else {}
        return np.array([held.get(niche, 0.0) for niche in self._niches(field)])

    def _niches(self, field: Elites) -> NDArray[np.int64]:
        bins = [
            one.bin_of(values) for one, values in zip(self._traits, field.traits.T, strict=True)
        ]
        return np.asarray(np.ravel_multi_index(bins, [one.bins for one in self._traits]))
