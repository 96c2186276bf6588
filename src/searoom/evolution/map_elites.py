"""MAP-Elites (Mouret and Clune) for a noisy game: the best genome for each way of playing.

A lucky child must not displace a sound elite. So children race for their niches as they do on
islands, every elite keeps playing fresh starts, and a score counts for less the fewer games it has.
"""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from searoom._numbers import whole_number
from searoom.errors import InputError, UserCodeError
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
from searoom.evolution.operators import best_first, nudge, uniform_crossover
from searoom.evolution.problem import Problem, Space
from searoom.evolution.scripts import Script, Steps, Trial

# Generations double in size between these, so that a short search has elites too.
FIRST_CHILDREN, CHILDREN = 24, 384
# The share of a generation that are founders, and not children of elites.
NEWCOMERS = 0.15
# A score is the mean fitness, less this over the square root of the games.
DOUBT = 0.5
# An elite plays 2 more games in each generation until it has this many.
WELL_KNOWN = 128
# The widest standard deviation of a default founder's genes, as a share of their ranges.
FOUNDERS_SPREAD = 0.3
MAX_BINS = 1000


@dataclass(frozen=True)
class Descriptor:
    """Something that tells ways of playing apart, in equal bins from `low` to `high`.

    `read` takes the outcomes of some games, and returns a number for each.
    """

    read: PerMatch
    low: float
    high: float
    bins: int

    def __post_init__(self) -> None:
        whole_number("a descriptor's bins", self.bins, 1, MAX_BINS)
        if not -np.inf < self.low < self.high < np.inf:
            raise InputError(
                f"A descriptor needs a low below its high, not {self.low} and {self.high}."
            )

    def bin_of(self, values: Floats) -> NDArray[np.int64]:
        # The small term keeps a value that lies on a border from being rounded below it.
        bins = (self.bins * (values - self.low) + 1e-6) / (self.high - self.low)
        return bins.clip(0, self.bins - 1).astype(np.int64)


def describe(descriptors: Mapping[str, Descriptor], outcomes: Outcomes) -> Floats:
    """Return each descriptor's values, in the shape of `outcomes`."""
    games = outcomes.ravel()
    rows = [_values(name, descriptor, games) for name, descriptor in descriptors.items()]
    return np.reshape(rows, (len(rows), *outcomes.shape))


def _values(name: str, descriptor: Descriptor, games: Outcomes) -> Floats:
    try:
        values = np.asarray(descriptor.read(games), float)
    except Exception as error:
        raise UserCodeError(f'The descriptor "{name}" raised {error!r}.') from error
    if values.shape != games.shape or not np.isfinite(values).all():
        raise InputError(
            f'The descriptor "{name}" must return one finite number for each game. '
            "Of a measure, take the first seat's, as in outcomes[NAME][:, 0]."
        )
    return values


def default_variation(space: Space, start: Floats | None) -> Variation:
    """Scatter founders round `start`, a point of the unit cube, or else over the whole space."""

    def founders(random: np.random.Generator, count: int) -> Genomes:
        if start is None:
            return space.sample(random, count)
        spreads = random.uniform(0, FOUNDERS_SPREAD, (count, 1))
        return space.from_unit(start + spreads * random.standard_normal((count, space.size)))

    def children(random: np.random.Generator, mothers: Genomes, fathers: Genomes) -> Genomes:
        spans = space.high.astype(float) - space.low
        return space.clip(nudge(random, uniform_crossover(random, mothers, fathers), spans))

    return Variation(founders, children)


@dataclass(frozen=True)
class Elites:
    """Each array has an entry for each genome."""

    genomes: Genomes
    behaviours: Floats  # a value for each descriptor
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

    def __init__(
        self, problem: Problem, variation: Variation, descriptors: Mapping[str, Descriptor]
    ) -> None:
        self._variation, self._descriptors = variation, descriptors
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
        self.wins_seen += int((self._measures.wins(outcomes) == 1).sum())
        return outcomes

    def _described(self, genomes: Genomes, outcomes: Outcomes) -> Elites:
        """A behaviour is the medians of its wins, or of all its games if it has none."""
        fitness, wins = self._measures.fitness(outcomes), self._measures.wins(outcomes)
        counts = wins == wins.max(axis=1, keepdims=True)
        values = describe(self._descriptors, outcomes)
        ordered = np.sort(np.where(counts, values, np.inf), axis=2)
        behaviours = ordered[:, np.arange(len(genomes)), counts.sum(axis=1) // 2].T
        games = np.full(len(genomes), float(outcomes.shape[1]))
        return Elites(genomes, behaviours, games, fitness.sum(axis=1), wins.sum(axis=1))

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
        descriptors = self._descriptors.values()
        bins = list(map(Descriptor.bin_of, descriptors, field.behaviours.T))
        return np.asarray(np.ravel_multi_index(bins, [one.bins for one in descriptors]))
