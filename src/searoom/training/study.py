"""What is being tuned, and how: the part that `tune` and `Tuner` share."""

import dataclasses
import functools
import hashlib
import itertools
from collections.abc import Iterable, Mapping
from typing import Any, Protocol, Self

import numpy as np
from pydantic import Field

from searoom._files import Integer
from searoom.errors import InputError
from searoom.evolution.adaptive import Adaptive
from searoom.evolution.coevolution import Search, SearchSettings
from searoom.evolution.ma_es import MaEs, MaEsSettings
from searoom.evolution.method import Genomes, Matches, Measures
from searoom.evolution.nes import Gradient
from searoom.evolution.penalties import Penalties
from searoom.evolution.problem import Problem, Space
from searoom.evolution.random_search import RandomSearch
from searoom.evolution.scripts import Script, ScriptedMethod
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
from searoom.reports.candidates import CandidateLog
from searoom.runs.metadata import RunMetadata, StoredStart
from searoom.runs.processes import check_not_fetching
from searoom.training.arguments import checked_seed
from searoom.training.methods import MethodSpec, plain_settings
from searoom.training.scoring import Candidate, users_seed

METHODS = ("default", "ma-es", "coevolution", "random")
# By the number of players. The default takes no settings, so giving it any selects this method.
WITH_SETTINGS = {1: "ma-es", 2: "coevolution"}
PLAYERS = {1: "one player", 2: "two players"}
ALONE = Measures(lambda told: told["score"], lambda told: np.full(told.shape, np.nan))
# A score is the first seat's lead.
SEATS = (
    Measures(
        lambda told: told["score"] - told["penalty"],
        lambda told: (1 + np.sign(told["score"] - told["penalty"])) / 2,
    ),
    Measures(
        lambda told: -told["score"] - told["penalty"],
        lambda told: (1 - np.sign(told["score"] + told["penalty"])) / 2,
    ),
)


class ContestSettings(SearchSettings):
    population: Integer = Field(default=16, ge=4, le=1024, multiple_of=2)


class HasGenes(Protocol):
    @property
    def genes(self) -> Iterable[AnyGene]: ...


Genes = AnyGene | HasGenes | Iterable[AnyGene | HasGenes]


class Study:
    def __init__(
        self,
        genes: Genes,
        players: int,
        method_spec: MethodSpec,
        settings: Mapping[str, Any],
        seed: int,
        start: StoredStart | None = None,
    ) -> None:
        """With a `start`, even methods that ignore the genes' defaults begin at them."""
        check_not_fetching()
        self.genes, self.seed, self.players = gathered(genes), checked_seed(seed), players
        self._first = np.array([_first_level(gene) for gene in self.genes], np.int64)
        self.untuned, self._method_spec = self.parameters(self._first), method_spec
        self.log = CandidateLog(self.genes, players)
        measures = SEATS if players == 2 else [ALONE]
        self._start, space = start, Space.of_genes(self.genes)
        space = dataclasses.replace(space, start=self._first) if start else space
        problem, penalties = Problem([space], measures, self.seed), Penalties(players)
        if method_spec.function is None:
            script, self._settings = self._built_in(problem, settings)
            self.method = ScriptedMethod(script, measures[0].fitness, prepare=penalties)
        else:
            self._settings = plain_settings(settings)
            self.method = method_spec.start(problem, self._settings, penalties)

    def _built_in(self, problem: Problem, settings: Mapping[str, Any]) -> tuple[Script, Any]:
        name, with_settings = self._method_spec.name, WITH_SETTINGS[self.players]
        if name == "default" and not settings:
            return Adaptive(problem, self._first, self.genes).script(), {}
        if name not in ("default", "random", with_settings):
            raise InputError(
                f'method: "{name}" is not for a game of {PLAYERS[self.players]}. '
                f'Use "default" or "{with_settings}".'
            )
        if self.players == 2:
            chosen = ContestSettings.checked(settings, "settings")
            new = RandomSearch if name == "random" else Gradient
            breeder = functools.partial(new, population=chosen.population)
            return Search(problem, [breeder], chosen).script(), chosen.model_dump()
        alone = MaEsSettings.checked(settings, "settings")
        strategy = MaEs([gene.bits for gene in self.genes], self._first, alone, self.seed)
        script = strategy.random_script() if name == "random" else strategy.script()
        return script, alone.model_dump()

    @classmethod
    def from_metadata(cls, metadata: RunMetadata, method_spec: MethodSpec) -> Self:
        genes = read_genes(metadata.genes)
        settings, seed = metadata.settings, metadata.seed
        return cls(genes, metadata.players, method_spec, settings, seed, metadata.start)

    def metadata(self, title: str, budget: int, **more: Any) -> RunMetadata:
        more |= {"start": self._start} if self._start else {}
        return RunMetadata(
            kind="tune",
            title=title,
            genes=genes_document(self.genes),
            players=self.players,
            method=self._method_spec.name,
            settings=self._settings,
            seed=self.seed,
            budget=budget,
            games=0,
            digest=hashlib.sha256().hexdigest(),
            champion=self.parameters(self.method.champions[0]),
            verdict=None,
            **more,
        )

    def parameters(self, genome: Genomes, side: int = 0) -> dict[str, Any]:
        """The level nearest to a gene's default stands for it exactly, so it can always be kept."""
        at_first = itertools.compress(self.genes, genome == self._first)
        defaults = {gene.name: gene.default for gene in at_first if gene.default is not None}
        return decode(self.genes, genome) | defaults

    def candidates(self, matches: Matches) -> list[Candidate]:
        seated = [
            [self.parameters(one) for one in genomes[places]] for genomes, places in matches.lineups
        ]
        games = zip(matches.ids.tolist(), matches.seeds.tolist(), *seated, strict=True)
        return [
            Candidate(number, first, users_seed(seed, fresh=False), *second)
            for number, seed, first, *second in games
        ]


def gathered(given: Any) -> tuple[AnyGene, ...]:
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
