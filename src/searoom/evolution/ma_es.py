"""`ma-es`, for named genes: an evolution strategy that learns which genes move together.

It is the matrix adaptation strategy of Beyer and Sendhoff ("Simplify Your Covariance Matrix
Adaptation Evolution Strategy"), on the unit cube, restarted with twice the population when it
stalls. A generation shares its seeds, and the centre averages over the best half, so noise cancels.
No decomposition, `exp` or BLAS is used, as their last bits differ between machines.
"""

import functools
import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from searoom._files import Document, Integer, Number
from searoom._seeds import game_seeds, generator
from searoom.evolution.method import Champion, Floats, Generation, Genomes, Outcomes
from searoom.evolution.operators import best_first
from searoom.evolution.scripts import Provisional, Script, Steps, Trial, finished

LARGEST_STEP = 0.6
# A search begins with this many populations' worth of uniformly random candidates.
SURVEY = 3
PLAY_OFF_EVERY = 6
# Play-offs in a row without progress, after which the search starts afresh.
PATIENCE = 8
MAX_POPULATION = 1024
# The cube reaches this far past a gene's ends, so that a best value at an end is easy to hit.
MARGIN = 0.05


class MaEsSettings(Document):
    population: Integer = Field(default=16, ge=4, le=MAX_POPULATION)
    starts: Integer = Field(default=1, ge=1, le=1000)  # seeds that a generation shares
    step: Number = Field(default=0.25, ge=1e-6, le=0.5)  # of each gene's range, at the start
    play_off: Integer = Field(default=12, ge=1, le=10_000)  # seeds that decide the champion


class SearchDistribution:
    """A normal distribution: centre + step × shape · z, where z is standard normal."""

    def __init__(self, centre: Floats, step: float, population: int) -> None:
        size = len(centre)
        self.centre, self.step, self.shape = centre, step, np.eye(size)
        self._drift = np.zeros(size)
        ranks = np.arange(population // 2, 0, -1)
        self._weights = ranks / ranks.sum()
        self._parents = int(ranks.sum()) ** 2 / int((ranks * ranks).sum())  # their effective number
        self._drift_rate = (self._parents + 2) / (self._parents + size + 5)
        self._drift_share = 2 / ((size + 1.3) * (size + 1.3) + self._parents)
        rank_share = 2 * (self._parents - 2 + 1 / self._parents) / ((size + 2) ** 2 + self._parents)
        self._rank_share = min(1 - self._drift_share, rank_share)

    @classmethod
    def round(cls, point: Floats, step: float, population: int) -> Self:
        """Begin at a point of the unit cube."""
        return cls((point + MARGIN) / (1 + 2 * MARGIN), step, population)

    def offsets(self, normals: Floats) -> Floats:
        return np.array([_weighted(normal, self.shape.T) for normal in normals])

    def update(self, normals: Floats, offsets: Floats, genomes: Genomes, fitness: Floats) -> None:
        if fitness.min() < fitness.max():
            self._learn(normals, offsets, best_first(fitness))
        elif (genomes != genomes[0]).any():
            self._widen(1.2)  # flat ground says nothing but "look farther"

    def _learn(self, normals: Floats, offsets: Floats, order: NDArray[np.int64]) -> None:
        """Move toward the better half of a generation, and stretch along the way that they lie."""
        best, rate = order[: len(self._weights)], self._drift_rate
        self.centre = self.centre + self.step * _weighted(self._weights, offsets[best])
        push = math.sqrt(self._parents * rate * (2 - rate)) * _weighted(
            self._weights, normals[best]
        )
        self._drift = (1 - rate) * self._drift + push
        change = self._drift_share * np.outer(_weighted(self._drift, self.shape.T), self._drift)
        for weight, place in zip(self._weights, best, strict=True):
            change += self._rank_share * weight * np.outer(offsets[place], normals[place])
        self.shape = (1 - (self._drift_share + self._rank_share) / 2) * self.shape + change / 2
        length = math.fsum(self._drift * self._drift) / len(self._drift)
        self._widen(1 + rate / 2 * min(length - 1, 2))

    def _widen(self, factor: float) -> None:
        self.step = min(self.step * factor, LARGEST_STEP / np.abs(self.shape).max())

    def deviations(self) -> Floats:
        return np.asarray(self.step * np.sqrt((self.shape * self.shape).sum(axis=1)))

    def is_spent(self, levels: NDArray[np.int64]) -> bool:
        """Once it is narrower than a level on every gene, all candidates are the same."""
        return not (self.step * np.abs(self.shape).max(axis=1) * levels).max() > 0.25


def folded(points: Floats) -> Floats:
    """Fold a cloud's points back, as a mirror would, into the unit cube and its margin."""
    return np.asarray((1 + 2 * MARGIN) * (1 - np.abs(points % 2 - 1)) - MARGIN)


def _weighted(weights: Floats, rows: Floats) -> Floats:
    """A cumulative sum adds in one fixed order on every machine."""
    return np.asarray((weights[:, None] * rows).cumsum(axis=0)[-1])


class MaEs:
    """Genomes are one level for each gene, from 0 to 2**bits − 1. Outcomes have a `score`."""

    def __init__(
        self, bits: Sequence[int], first: Genomes, settings: MaEsSettings, seed: int
    ) -> None:
        """`first` is the genome to beat: the user's defaults."""
        self._levels, self._settings, self._seed = 2 ** np.array(bits, np.int64), settings, seed
        self._champion = first  # of the play-offs
        # What a run that ends now hands over: for an exact function, the best ever seen; or else
        # the cloud's centre, if that won the last play-off; or else the champion.
        self._record: tuple[float, Genomes] = -math.inf, first
        self._is_exact, self._is_climbing, self._name = True, False, first
        self._seeds_used = 0
        self._streams: Iterator[np.random.Generator] = (
            generator(seed, "breeding", number) for number in itertools.count()
        )

    def script(self) -> Script:
        population = self._settings.population
        while True:
            yield from self._search(population)
            population = min(2 * population, MAX_POPULATION)

    def random_script(self) -> Script:
        """Random search with the same play-offs, to compare against."""
        while True:
            yield from self._survey(self._settings.population * 2)

    def _search(self, population: int) -> Script:
        self._is_climbing = False
        start = yield from self._survey(population)
        distribution = SearchDistribution.round(
            (start + 0.5) / self._levels, self._settings.step, population
        )
        anchor, stalls = start, 0
        while stalls < PATIENCE and not distribution.is_spent(self._levels):
            for _ in range(PLAY_OFF_EVERY):
                best = yield from self._generation(distribution, population)
            centre = self._genomes(distribution.centre)
            winner = yield from self._play_off([anchor, centre, best])
            self._is_climbing = np.array_equal(self._champion, centre)
            stalls, anchor = stalls + 1 if np.array_equal(winner, anchor) else 0, winner

    def _survey(self, population: int) -> Steps[Genomes]:
        """Return the best of some uniformly random genomes. The first survey includes `first`."""
        genomes = next(self._streams).integers(
            self._levels, size=(SURVEY * population, len(self._levels))
        )
        is_first = self._seeds_used == 0
        if is_first:
            genomes[0] = self._champion
        order = best_first((yield from self._judge(genomes)))
        rivals = [*genomes[order[:2]], *([self._champion] if is_first else [])]
        return (yield from self._play_off(rivals))

    def _generation(self, distribution: SearchDistribution, population: int) -> Steps[Genomes]:
        normals = next(self._streams).standard_normal((population, len(self._levels)))
        offsets = distribution.offsets(normals)
        genomes = self._genomes(distribution.centre + distribution.step * offsets)
        fitness = yield from self._judge(genomes)
        distribution.update(normals, offsets, genomes, fitness)
        if self._is_climbing:
            self._name = self._genomes(distribution.centre)
        best: Genomes = genomes[fitness.argmax()]
        return best

    def _judge(self, genomes: Genomes) -> Steps[Floats]:
        fitness: Floats = (yield from self._play(genomes, self._settings.starts)).mean(axis=1)
        yield Generation(genomes[fitness.argmax()], fitness.max(), fitness.mean())
        return fitness

    def _play_off(self, rivals: list[Genomes]) -> Steps[Genomes]:
        """Set rivals against the champion on fresh seeds, and return the best of the rivals."""
        field = list({g.tobytes(): g for g in [self._champion, *rivals]}.values())
        scores = yield from self._play(np.array(field), self._settings.play_off)
        leads = scores - scores[0]
        # A rival must lead by a standard error, or luck would often unseat a better champion.
        doubt = leads.std(axis=1) / math.sqrt(max(leads.shape[1] - 1, 1))
        self._name = self._champion = field[(leads.mean(axis=1) - doubt).argmax()]
        means = {g.tobytes(): mean for g, mean in zip(field, scores.mean(axis=1), strict=True)}
        return max(rivals, key=lambda genome: means[genome.tobytes()])

    def _play(self, genomes: Genomes, starts: int) -> Steps[Floats]:
        """Return scores as [genome, seed]."""
        seeds = game_seeds(self._seed, "training", self._seeds_used, starts)
        self._seeds_used += starts
        yield Champion(self._record[1] if self._is_exact else self._name)
        yield Provisional(functools.partial(self._best_if_exact, genomes, starts))
        scores: Floats = (yield Trial(genomes, seeds))["score"]
        again = scores[(genomes == self._record[1]).all(axis=1), 0]
        self._is_exact &= bool((scores == scores[:, :1]).all())
        self._is_exact &= self._record[0] == -math.inf or bool((again == self._record[0]).all())
        self._record = self._new_record(genomes, scores)
        return scores

    def _best_if_exact(self, genomes: Genomes, starts: int, early: Outcomes) -> Genomes | None:
        scores = finished(early["score"], starts)
        if not (self._is_exact and len(scores)):
            return None
        return (
            self._new_record(genomes, scores)[1] if (scores == scores[:, :1]).all() else self._name
        )

    def _new_record(self, genomes: Genomes, scores: Floats) -> tuple[float, Genomes]:
        best = scores[:, 0].argmax()
        return (
            (scores[best, 0], genomes[best]) if scores[best, 0] > self._record[0] else self._record
        )

    def _genomes(self, points: Floats) -> Genomes:
        levels = np.floor(folded(points) * self._levels)
        return np.asarray(levels.clip(0, self._levels - 1), np.int64)
