"""Three methods of your own, for `--method methods:NAME` from this folder or `method=` in Python.

Each works for every game and for `searoom.tune`. Run this file to try them on `flag/line`.
"""

import functools
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

import searoom
from searoom.evolution import Champion, Generation, Genetic, Problem, Space, search


def scramble(random: np.random.Generator, genomes: NDArray[Any]) -> NDArray[Any]:
    """An operator: each gene has one chance in ten of coming from another genome."""
    return np.where(random.random(genomes.shape) < 0.1, random.permutation(genomes), genomes)


def scrambling(problem: Problem, **settings: Any) -> Iterator[Any]:
    return search(problem, functools.partial(Genetic, mutation=scramble), **settings)


class Cma:
    """A breeder: Nikolaus Hansen's CMA-ES, from `pip install cma`, on the unit cube."""

    def __init__(self, space: Space, random: np.random.Generator) -> None:
        import cma

        # Its chance must come from the run's stream, or the run could not be resumed.
        options = {"randn": lambda *shape: random.standard_normal(shape), "seed": np.nan}
        options |= {"bounds": [0, 1], "popsize": 24, "verbose": -9}
        self.space, self.cma = space, cma.CMAEvolutionStrategy([0.5] * space.size, 0.25, options)

    def ask(self) -> NDArray[Any]:
        self.points = self.cma.ask()
        return self.space.from_unit(self.points)

    def tell(self, fitness: NDArray[np.float64]) -> None:
        self.cma.tell(self.points, (-fitness).tolist())  # it minimises

    def best(self) -> NDArray[Any]:
        return self.space.from_unit(self.cma.result.xfavorite)


def cma_es(problem: Problem, **settings: Any) -> Iterator[Any]:
    return search(problem, Cma, **settings)


def king_of_the_hill(problem: Problem, challengers: int = 15, games: int = 4) -> Iterator[Any]:
    """A whole method: each side's king and its mutants play, and the best is the next king."""
    random = problem.random()
    kings = [space.sample(random, 1)[0] for space in problem.spaces]
    while True:
        for side, space in enumerate(problem.spaces):
            fresh = space.sample(random, challengers)
            mutants = np.where(random.random(fresh.shape) < 0.1, fresh, kings[side])
            field = np.array([kings[side], *mutants])
            if problem.seats == 1:
                scores = yield from problem.play(field, games)
            else:
                opponents = [kings[problem.other_side(side)]] * games
                scores = yield from problem.meet(field, opponents, side)
            fitness = scores.fitness.mean(axis=1)
            kings[side] = field[fitness.argmax()]
            yield Generation(kings[side], fitness.max(), fitness.mean(), side=side)
            yield Champion(kings[side], side)


if __name__ == "__main__":
    for method in (scrambling, cma_es, king_of_the_hill):
        result = searoom.evolve("flag/line", method=method, games=3000)
        print(f"{method.__name__} wins {result.verdict.champion.rate:.0%}")
