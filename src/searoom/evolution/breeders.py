"""A breeder proposes genomes and learns from their fitness. Others judge them."""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from searoom.evolution.method import Floats, Genomes
from searoom.evolution.problem import Space

Founders = Callable[[np.random.Generator, int], Genomes]
Crossover = Callable[[np.random.Generator, Genomes, Genomes], Genomes]  # of mothers and fathers
Mutation = Callable[[np.random.Generator, Genomes], Genomes]


class Breeder(Protocol):
    """An ask-and-tell optimiser, which `search` turns into a method."""

    def ask(self) -> Genomes:
        """Return a generation."""

    def tell(self, fitness: Floats) -> None:
        """Take that generation's fitness. It compares with no other generation's."""

    def best(self) -> Genomes:
        """Return the genome that it has most faith in."""


NewBreeder = Callable[[Space, np.random.Generator], Breeder]
