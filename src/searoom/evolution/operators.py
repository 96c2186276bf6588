"""The classic operators of a genetic algorithm. Each works on a whole population at once."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from searoom.evolution.method import Genomes
from searoom.genes import GeneTable


def best_first(fitness: NDArray[np.float64]) -> NDArray[np.int64]:
    """Return places from the fittest down. The sort is stable, so machines agree on ties."""
    return np.argsort(-fitness, kind="stable")


def centred_ranks(fitness: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return ranks from about −½ to ½. Equals share theirs, so all equal gives all 0."""
    return (_double_ranks(fitness) - 1) / (2 * len(fitness)) - 0.5


def _double_ranks(fitness: NDArray[np.float64]) -> NDArray[np.int64]:
    ordered = np.sort(fitness)
    return ordered.searchsorted(fitness) + ordered.searchsorted(fitness, "right") + 1


def roulette_selection(
    random: np.random.Generator, fitness: NDArray[np.float64], count: int
) -> NDArray[np.int64]:
    """Pick places with odds in proportion to fitness, counted from the least if that is negative.

    If that leaves no odds at all, every place is as likely.
    """
    odds = fitness - min(fitness.min(), 0.0)
    bounds = (odds if odds.any() else odds + 1).cumsum()
    return np.asarray(bounds.searchsorted(random.random(count) * bounds[-1], "right"))


def rank_selection(
    random: np.random.Generator, fitness: NDArray[np.float64], count: int
) -> NDArray[np.int64]:
    """Pick `count` places, each with odds in proportion to its rank. Equals share their ranks."""
    bounds = _double_ranks(fitness).cumsum()
    return bounds.searchsorted(random.integers(bounds[-1], size=count), "right")


def two_point_crossover(
    random: np.random.Generator, mothers: Genomes, fathers: Genomes, rate: float
) -> Genomes:
    """Return two children a pair. At `rate`, a pair swaps the genes between two random cuts."""
    pairs, length = len(mothers), mothers[0].size
    first = random.integers(length, size=(pairs, 1))
    second = (first + random.integers(1, length, size=(pairs, 1))) % length
    place = np.arange(length)
    swapped = ((place < first) != (place < second)) & (random.random((pairs, 1)) < rate)
    swapped = swapped.reshape(mothers.shape)
    daughters, sons = np.where(swapped, fathers, mothers), np.where(swapped, mothers, fathers)
    return np.concatenate([daughters, sons])


def one_point_crossover(
    random: np.random.Generator, mothers: Genomes, fathers: Genomes, rate: float
) -> Genomes:
    """Return one child a pair. At `rate`, it has its father's genes from a random cut onward."""
    pairs, length = mothers.shape
    is_past_cut = np.arange(length) >= random.integers(1, length, size=(pairs, 1))
    return np.where(is_past_cut & (random.random((pairs, 1)) < rate), fathers, mothers)


def uniform_crossover(random: np.random.Generator, mothers: Genomes, fathers: Genomes) -> Genomes:
    return np.where(random.random(mothers.shape) < 0.5, fathers, mothers)


def flip_bits(random: np.random.Generator, strings: Genomes, flips: float) -> Genomes:
    """Flip each bit alike, `flips` to a string on average."""
    return np.asarray(strings ^ (random.random(strings.shape) < flips / strings.shape[1]))


def near(start: Genomes, count: int, vary: Callable[[Genomes], Genomes]) -> Genomes:
    """Return a first generation: `start` itself, and variations of it."""
    return np.concatenate([start[None], vary(start[None].repeat(count - 1, axis=0))])


def nudge(random: np.random.Generator, genomes: Genomes, span: NDArray[np.float64]) -> Genomes:
    """Move about three genes of each genome, by about a sixth of their spans."""
    chosen = random.random(genomes.shape) < 3 / span.size
    return np.asarray(genomes + chosen * span / 6 * random.standard_normal(genomes.shape))


def creep_or_reset(
    random: np.random.Generator, genomes: Genomes, genes: GeneTable, rate: float, large: float
) -> Genomes:
    """Mutate each gene at `rate`: a share `large` take any value, and the rest move by 1."""
    mutated = genomes.copy()
    chosen = random.random(genomes.shape) < rate
    count = int(chosen.sum())
    crept = genes.clip(genomes[chosen] + 2 * random.integers(2, size=count) - 1)
    mutated[chosen] = np.where(random.random(count) < large, genes.draw(random, count), crept)
    return mutated
