"""How a row of whole numbers stands for an IMAI: a level for each gene, then perhaps its trees."""

import functools
import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from searoom.errors import naming
from searoom.evolution.method import Genomes
from searoom.evolution.tree_gp import Code, codes_of
from searoom.genes import Gene, decode, level_of
from searoom.imai import grammar
from searoom.imai.features import ALL_TREES
from searoom.imai.genome import KNOWN_GENES, Genome, checked_values

_KNOWN = {gene.name for gene in KNOWN_GENES}


@dataclass(frozen=True, eq=False)
class Layout:
    """Genes that the IMAI does not know are for a game's own unit control."""

    genes: Sequence[Gene]
    trees: Sequence[str]  # whose shapes may evolve

    @functools.cached_property
    def first_codes(self) -> list[Code]:
        return [grammar.code_of(ALL_TREES[name]) for name in self.trees]

    def control_of(self, player: Genome) -> dict[str, float]:
        """A game with no control genes ignores another's."""
        genes = [gene for gene in self.genes if gene.name not in _KNOWN]
        return checked_values(player.control, genes, "control") if genes else player.control

    def checked(self, player: Genome, name: str) -> Genome:
        with naming(name):
            self.control_of(player)
        return player

    def values_of(self, player: Genome) -> dict[str, Any]:
        defaults = {gene.name: gene.default for gene in self.genes}
        return defaults | self.control_of(player) | player.values

    def levels_of(self, player: Genome) -> Genomes:
        return _levels(self, player).copy()

    def player(self, genome: Genomes, origin: Genome | None = None) -> Genome:
        """What the genome does not hold comes from `origin`, as do the exact values of its levels.

        A genome may stop short of the last genes.
        """
        levels, rows = genome[: len(self.genes)], genome[len(self.genes) :]
        values, trees = (
            decode(self.genes[: len(levels)], levels),
            origin.own_trees if origin else {},
        )
        if origin:
            is_moved = levels != _levels(self, origin)[: len(levels)]
            values = self.values_of(origin) | dict(itertools.compress(values.items(), is_moved))
        if len(rows):
            codes = codes_of(rows.reshape(len(self.trees), -1))
            shapes = zip(self.trees, codes, self.first_codes, strict=True)
            trees = {name: tree for name, tree in trees.items() if name not in self.trees}
            trees |= {name: grammar.tree_of(code) for name, code, first in shapes if code != first}
        control = {name: values.pop(name) for name in list(values) if name not in _KNOWN}
        return Genome(values, trees, control)


@functools.lru_cache(8)
def _levels(layout: Layout, player: Genome) -> Genomes:
    values = layout.values_of(player)
    return np.array([level_of(gene, values[gene.name]) for gene in layout.genes], np.int64)
