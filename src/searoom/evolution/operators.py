"""The classic operators of a genetic algorithm. Each works on a whole population at once."""

import numpy as np
from numpy.typing import NDArray

from searoom.evolution.method import Genomes
from searoom.genes import GeneTable


def best_first(fitness: NDArray[np.float64]) -> NDArray[np.int64]:
    """Return places from the fittest down. The sort is stable, so machines agree on ties."""
    return np.argsort(-fitness, kind="stable")


def rank_selection(
    random: np.random.Generator, fitness: NDArray[np.float64], count: int
) -> NDArray[np.int64]:
    """Pick `count` places, each with odds in proportion to its rank. Equals share their ranks."""
    ordered = np.sort(fitness)
    double_ranks = ordered.searchsorted(fitness) + ordered.searchsorted(fitness, "right") + 1
    bounds = double_ranks.cumsum()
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
