"""Genetic programming on trees written in prefix order, as numbers of a grammar's symbols."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from searoom.evolution.breeders import Breeder
from searoom.evolution.method import Floats, Genomes

# Fills a tree's row after its last symbol.
BLANK = -1
Code = list[int]


@dataclass(frozen=True)
class Grammar:
    arities: Sequence[int]  # by symbol
    most_nodes: int  # in a tree

    def subtree(self, code: Code, start: int) -> slice:
        stop, owed = start, 1
        while owed:
            owed, stop = owed + self.arities[code[stop]] - 1, stop + 1
        return slice(start, stop)

    def any_subtree(self, random: np.random.Generator, code: Code) -> slice:
        return self.subtree(code, int(random.integers(len(code))))

    def any_symbol(self, random: np.random.Generator, arities: range) -> int:
        return int(random.choice([s for s, arity in enumerate(self.arities) if arity in arities]))


def codes_of(rows: Genomes) -> list[Code]:
    return [[symbol for symbol in row if symbol != BLANK] for row in rows.tolist()]


def rows_of(codes: Sequence[Code], most_nodes: int) -> Genomes:
    return np.array([code + [BLANK] * (most_nodes - len(code)) for code in codes], np.int64)


def cross(grammar: Grammar, random: np.random.Generator, code: Code, donor: Code) -> Code:
    """Put a subtree of the donor's in the place of one."""
    place, gift = grammar.any_subtree(random, code), grammar.any_subtree(random, donor)
    return code[: place.start] + donor[gift] + code[place.stop :]


def grow(grammar: Grammar, random: np.random.Generator, code: Code) -> Code:
    """Put a new branch over a subtree, with a new leaf beside it if it takes two children."""
    place, branch = grammar.any_subtree(random, code), grammar.any_symbol(random, range(1, 3))
    leaves = [grammar.any_symbol(random, range(1)) for _ in range(grammar.arities[branch] - 1)]
    return [*code[: place.start], branch, *code[place], *leaves, *code[place.stop :]]


def prune(grammar: Grammar, random: np.random.Generator, code: Code) -> Code:
    """Put a part of a subtree in its place."""
    place = grammar.any_subtree(random, code)
    kept = code[place][grammar.any_subtree(random, code[place])]
    return code[: place.start] + kept + code[place.stop :]


def varied(
    grammar: Grammar, random: np.random.Generator, mother: list[Code], father: list[Code]
) -> list[Code]:
    """Take each tree from either parent, then change one of them within the size limit."""
    child = [pair[int(random.random() < 0.25)] for pair in zip(mother, father, strict=True)]
    tree, donor = random.integers(len(child), size=2).tolist()
    while True:
        changed = random.choice(3, p=(0.3, 0.45, 0.25))
        if changed == 0:
            code = cross(grammar, random, child[tree], father[donor])
        else:
            code = (grow if changed == 1 else prune)(grammar, random, child[tree])
        if len(code) <= grammar.most_nodes:
            return [*child[:tree], code, *child[tree + 1 :]]


@dataclass
class Challenger:
    shape: list[Code]
    lead: float = 0.0  # over the holder, in standard errors, summed over its generations
    generations: int = 0


class TreeGp:
    """Breeds the shapes of trees, while another breeder finds the numbers in them.

    A genome is that breeder's, followed by a row of symbols for each tree. Half of a generation has
    the holder's shape, and the rest its challengers', each with several neighbouring genomes. Luck
    outweighs most changes of shape, so a challenger stays for as long as it leads, and takes over
    only once its lead is clear. Each new node must add to that lead.
    """

    TRIES = 4
    CLEAR_LEAD = 2.0  # standard errors
    NODE_COST = 0.05

    def __init__(
        self, numbers: Breeder, grammar: Grammar, first: list[Code], random: np.random.Generator
    ) -> None:
        self._numbers, self._grammar, self._random = numbers, grammar, random
        self._holder, self._challengers = first, list[Challenger]()

    def ask(self) -> Genomes:
        numbers, random = self._numbers.ask(), self._random
        room = len(numbers) // (2 * self.TRIES)
        del self._challengers[room:]
        fathers = [self._holder, *(challenger.shape for challenger in self._challengers)]
        while len(self._challengers) < room:
            father = fathers[random.integers(len(fathers))]
            self._challengers.append(
                Challenger(varied(self._grammar, random, self._holder, father))
            )
        rows = np.array(
            [*(self._row(one.shape) for one in self._challengers), self._row(self._holder)]
        )
        self._worn = np.minimum(np.arange(len(numbers)) // self.TRIES, room)
        return np.hstack([numbers, rows[self._worn]])

    def tell(self, fitness: Floats) -> None:
        counts = np.bincount(self._worn)
        means = np.bincount(self._worn, fitness) / counts
        residuals = fitness - means[self._worn]
        self._numbers.tell(residuals)
        variance = math.fsum(residuals * residuals) / (len(fitness) - len(means))
        error = math.sqrt(variance * (1 / self.TRIES + 1 / counts[-1])) or 1e-9
        for challenger, mean in zip(self._challengers, means, strict=False):
            growth = sum(map(len, challenger.shape)) - sum(map(len, self._holder))
            challenger.lead += (mean - means[-1]) / error - self.NODE_COST * growth
            challenger.generations += 1
        leading = (one for one in self._challengers if one.lead > 0)
        self._challengers = sorted(leading, key=lambda one: -one.lead)
        for one in self._challengers:
            if one.generations > 1 and one.lead > self.CLEAR_LEAD * math.sqrt(one.generations):
                self._holder, self._challengers = one.shape, []
                break

    def best(self) -> Genomes:
        return np.concatenate([self._numbers.best(), self._row(self._holder)])

    def _row(self, shape: list[Code]) -> Genomes:
        return rows_of(shape, self._grammar.most_nodes).ravel()
