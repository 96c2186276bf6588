"""A genetic algorithm (GA), as a breeder."""

import functools

import numpy as np

from searoom.evolution.breeders import Crossover, Founders, Mutation
from searoom.evolution.method import Floats, Genomes
from searoom.evolution.operators import best_first, near, nudge, uniform_crossover
from searoom.evolution.problem import Space


class Genetic:
    """A genetic algorithm that takes its operators. The best quarter survive and breed.

    Each generation is made like this:

        parents         = the fittest quarter of the generation
        child           = mutation(crossover(the fitter of two random parents, a random parent))
        next generation = the parents, and children to fill it
    """

    def __init__(
        self,
        space: Space,
        random: np.random.Generator,
        population: int = 32,
        *,
        founders: Founders | None = None,
        crossover: Crossover = uniform_crossover,
        mutation: Mutation | None = None,
    ) -> None:
        self._space, self._random, self._crossover = space, random, crossover
        self._mutation = mutation or functools.partial(nudge, span=1.0 + space.high - space.low)
        if space.start is None:
            self._genomes = space.clip((founders or space.sample)(random, population))
        else:
            mutate = functools.partial(self._mutation, random)
            self._genomes = space.clip(near(space.start, population, mutate))

    def ask(self) -> Genomes:
        return self._genomes

    def tell(self, fitness: Floats) -> None:
        random, size = self._random, len(self._genomes)
        parents = self._genomes[best_first(fitness)[: max(size // 4, 1)]]
        mothers, fathers, others = random.integers(len(parents), size=(3, size - len(parents)))
        children = self._crossover(random, parents[np.minimum(mothers, others)], parents[fathers])
        children = self._space.clip(self._mutation(random, children))
        self._genomes = np.concatenate([parents, children])

    def best(self) -> Genomes:
        return np.asarray(self._genomes[0])
