"""Random search, as a breeder."""

import numpy as np

from searoom.evolution.method import Floats, Genomes
from searoom.evolution.problem import Space


class RandomSearch:
    """Random search: every generation is drawn afresh."""

    def __init__(self, space: Space, random: np.random.Generator, population: int = 32) -> None:
        self._space, self._random, self._population = space, random, population

    def ask(self) -> Genomes:
        self._genomes = self._space.sample(self._random, self._population)
        return self._genomes

    def tell(self, fitness: Floats) -> None:
        self._best: Genomes = self._genomes[fitness.argmax()]

    def best(self) -> Genomes:
        return self._best
