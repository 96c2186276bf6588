"""Genetic programming on trees written in prefix order, as numbers of a grammar's symbols."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from searoom.evolution.method import Genomes

# Fills a tree's row after its last symbol.
BLANK = -1
Code = list[int]


@dataclass(frozen=True)
class Grammar:
    arities: Sequence[int]  # by symbol
    most_nodes: int  # in a tree
    # Each is a tree's root and its second child, which scale a whole tree gently by some leaf.
    grafts: Sequence[tuple[int, Code]] = ()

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


def graft(grammar: Grammar, random: np.random.Generator, code: Code) -> Code:
    root, factor = grammar.grafts[int(random.integers(len(grammar.grafts)))]
    return [root, *code, *factor]


def changed(
    grammar: Grammar, random: np.random.Generator, code: Code, donors: Sequence[Code]
) -> Code:
    """Return another tree, one step away and within the size limit."""
    while True:
        luck = random.random()
        if luck < 0.1:
            child = cross(grammar, random, code, donors[int(random.integers(len(donors)))])
        elif luck < 0.45 or not grammar.grafts:
            child = (grow if random.random() < 0.55 else prune)(grammar, random, code)
        else:
            child = graft(grammar, random, code)
        if child != code and len(child) <= grammar.most_nodes:
            return child
