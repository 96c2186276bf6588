"""The tactics paper's genetic algorithm (III.B, IV.A), and random search to set beside it."""

import itertools
import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from searoom._files import Document, Number, Whole
from searoom._seeds import game_seeds, generator
from searoom.evolution.method import Champion, Generation, Genomes, Measures, Script, Trial
from searoom.evolution.operators import (
    best_first,
    creep_or_reset,
    rank_selection,
    two_point_crossover,
)
from searoom.genes import GeneTable

Breed = Callable[[np.random.Generator, Genomes, NDArray[np.float64]], Genomes]


class Population(Document):
    population: Whole = Field(default=10, ge=2, le=10_000)
    starts: Whole = Field(default=1, ge=1, le=1000)  # games that a genome plays in a generation


class Breeding(Population):
    """The defaults are the paper's."""

    crossover: Number = Field(default=0.3, ge=0, le=1)
    mutation: Number = Field(default=0.1, ge=0, le=1)
    large_mutation: Number = Field(default=0.1, ge=0, le=1)
    elitism: Number = Field(default=0.1, ge=0, lt=1)


def genetic_algorithm(
    genes: GeneTable, measures: Measures, settings: Breeding, seed: int
) -> Script:
    """Rank selection, two-point crossover, small and large mutations, and elitism."""
    # Rounding first keeps 0.1 × 30, which floats put just above 3, from becoming 4.
    elites = min(
        math.ceil(round(settings.elitism * settings.population, 9)), settings.population - 1
    )
    wanted = settings.population - elites

    def breed(
        random: np.random.Generator, parents: Genomes, fitness: NDArray[np.float64]
    ) -> Genomes:
        chosen = parents[rank_selection(random, fitness, wanted + wanted % 2)]
        crossed = two_point_crossover(random, chosen[::2], chosen[1::2], settings.crossover)
        children = creep_or_reset(
            random, crossed[:wanted], genes, settings.mutation, settings.large_mutation
        )
        return np.concatenate([parents[best_first(fitness)[:elites]], children])

    return _generations(genes, measures, settings, seed, breed)


def random_search(genes: GeneTable, measures: Measures, settings: Population, seed: int) -> Script:
    """Draw every generation afresh."""
    return _generations(
        genes, measures, settings, seed, lambda random, old, _: genes.sample(random, len(old))
    )


def _generations(
    genes: GeneTable, measures: Measures, settings: Population, seed: int, breed: Breed
) -> Script:
    """Play and replace one population after another. The champion is the fittest ever seen."""
    population = genes.sample(generator(seed, "founders"), settings.population)
    record = -math.inf
    for number in itertools.count():
        seeds = game_seeds(seed, "training", number * settings.starts, settings.starts)
        outcomes = yield Trial(population, seeds)
        fitness = measures.fitness(outcomes).mean(axis=1)
        wins = measures.wins(outcomes).mean(axis=1)
        best = int(fitness.argmax())
        if fitness[best] > record:
            record = fitness[best]
            yield Champion(population[best])
        yield Generation(population[best], fitness[best], fitness.mean(), wins[best], wins.mean())
        population = breed(generator(seed, "breeding", number), population, fitness)
