"""What is being tuned, and how: the part that `tune` and `Tuner` share."""

import itertools
from collections.abc import Iterable, Mapping
from typing import Any, Protocol, Self

import numpy as np

from searoom._files import plain_name
from searoom.errors import InputError, suggestion
from searoom.evolution.method import Genomes, Matches, Scripted
from searoom.evolution.strategy import Strategy, StrategySettings
from searoom.experiments.arguments import checked_seed
from searoom.experiments.scoring import Candidate, users_seed
from searoom.genes import (
    AnyGene,
    Choice,
    Gene,
    decode,
    distinct_genes,
    genes_document,
    level_of,
    read_genes,
)
from searoom.runs.processes import check_not_fetching

METHODS = {"default": Strategy.script, "random": Strategy.random_script}


class HasGenes(Protocol):
    @property
    def genes(self) -> Iterable[AnyGene]: ...


Genes = AnyGene | HasGenes | Iterable[AnyGene | HasGenes]


class Study:
    def __init__(self, genes: Genes, method: str, settings: Mapping[str, Any], seed: int) -> None:
        check_not_fetching()
        self.genes, self.seed = _gathered(genes), checked_seed(seed)
        self._method_name = plain_name(method)
        if self._method_name not in METHODS:
            raise InputError(f'method: "{method}" is unknown. {suggestion(str(method), METHODS)}')
        self._settings = StrategySettings.checked(settings, "settings")
        first = np.array([_first_level(gene) for gene in self.genes], np.int64)
        self._first = first
        self.untuned = self.parameters(first)
        strategy = Strategy([gene.bits for gene in self.genes], first, self._settings, self.seed)
        self.method = Scripted(METHODS[self._method_name](strategy), lambda told: told["score"])

    @classmethod
    def from_facts(cls, facts: Mapping[str, Any]) -> Self:
        return cls(read_genes(facts["genes"]), facts["method"], facts["settings"], facts["seed"])

    def facts(self, title: str, budget: int) -> dict[str, Any]:
        return {
            "kind": "tune",
            "title": title,
            "genes": genes_document(self.genes),
            "method": self._method_name,
            "settings": self._settings.model_dump(),
            "seed": self.seed,
            "budget": budget,
            "games": 0,
            "champion": self.parameters(self.method.champion),
            "verdict": None,
        }

    def parameters(self, genome: Genomes) -> dict[str, Any]:
        """The level nearest to a gene's default stands for it exactly, so it can always be kept."""
        at_first = itertools.compress(self.genes, genome == self._first)
        defaults = {gene.name: gene.default for gene in at_first if gene.default is not None}
        return decode(self.genes, genome) | defaults

    def candidates(self, matches: Matches) -> list[Candidate]:
        games = zip(matches.ids.tolist(), matches.entrants, matches.seeds.tolist(), strict=True)
        return [
            Candidate(
                number, self.parameters(matches.genomes[entrant]), users_seed(seed, fresh=False)
            )
            for number, entrant, seed in games
        ]


def _gathered(given: Any) -> tuple[AnyGene, ...]:
    found: list[AnyGene] = []
    for item in given if isinstance(given, Iterable) else [given]:
        if not isinstance(item, Gene | Choice) and not hasattr(item, "genes"):
            raise InputError(
                f"genes: should be a tree, or a list of genes and trees, but holds {item!r:.40}. "
                'A gene is such as Gene("speed", 0, 5).'
            )
        found += getattr(item, "genes", [item])
    if not found:
        raise InputError('genes: there are none to tune. A gene is such as Gene("speed", 0, 5).')
    return distinct_genes(found)


def _first_level(gene: AnyGene) -> int:
    """Return the level of a gene's default, or else its middle one."""
    return 1 << gene.bits - 1 if gene.default is None else level_of(gene, gene.default)
