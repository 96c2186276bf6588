"""The methods that evolve an IMAI, and how their genomes become players."""

import dataclasses
import functools
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from searoom._files import AnyCase, Document, Integer, Number
from searoom.arena.game import Training
from searoom.arena.match import PlayerFactory
from searoom.evolution.breeders import Breeder
from searoom.evolution.coevolution import Search, SearchSettings
from searoom.evolution.method import Genomes
from searoom.evolution.nes import Gradient
from searoom.evolution.problem import Problem, Space
from searoom.evolution.random_search import RandomSearch
from searoom.evolution.scripts import ScriptedMethod
from searoom.evolution.settings import checked_settings, refuse_rivals
from searoom.evolution.steady_state import SteadyState, SteadyStateSettings
from searoom.evolution.tree_gp import Grammar, TreeGp, codes_of
from searoom.genes import Gene, decode, level_of, levels_from_bits
from searoom.imai import grammar
from searoom.imai.genome import SPATIAL_GENES, Genome
from searoom.imai.player import Imai
from searoom.imai.state import TASKS
from searoom.imai.tree_files import MAX_NODES
from searoom.imai.trees import TREES

MAX_JITTER = 256
# Other genes that start at 0 are weights, for which 0.1 against 0.2 says as much as 1 against 2.
SCALES = (
    *("size", "fussiness", "depth", "loyalty", "standards", "retreat"),
    *("haul", "outranging", "foresight", "warning", "sally", "daring"),
)
FIRST_CODES = [grammar.code_of(TREES[task]) for task in TASKS]


class Jittered(Document):
    jitter: Number = Field(default=1.0, ge=0, le=MAX_JITTER)


class RandomSettings(Jittered, SearchSettings):
    population: Integer = Field(default=24, ge=8, le=1000, multiple_of=2)
    lineages: Integer = Field(default=4, ge=1, le=64)
    specialists: Integer = Field(default=2, ge=0, le=64)
    season: Integer = Field(default=30, ge=1, le=10_000)
    play_off: Integer = Field(default=64, ge=2, le=10_000)


class DefaultSettings(RandomSettings):
    trees: bool = False
    tree_size: Integer = Field(default=24, ge=max(map(len, FIRST_CODES)), le=MAX_NODES)


class PaperGenes(Document):
    """Which genes the paper's algorithm evolves. A scenario may choose the default."""

    genes: Annotated[Literal["all", "spatial"], AnyCase] = "all"


class PaperSettings(PaperGenes, Jittered, SteadyStateSettings):
    """The paper's algorithm, on starts that move."""


_SETTINGS: dict[str, type[Jittered]] = {
    "default": DefaultSettings,
    "random": RandomSettings,
    "paper": PaperSettings,
}


class ImaiMethods:
    """For one game, which chooses the genes, and may give a start and defaults of its own."""

    def __init__(
        self,
        genes: Sequence[Gene],
        start: Genome | None = None,
        defaults: Mapping[str, Any] | None = None,
    ) -> None:
        self._genes, self._start, self._defaults = genes, start, defaults or {}
        is_fine = np.array([gene.low == 0 and not gene.name.endswith(SCALES) for gene in genes])
        self.space = dataclasses.replace(Space.of_genes(genes), is_fine=is_fine)
        # A genome plays several games, and its trees are lowered once.
        self._factory = functools.lru_cache(512)(self._new_factory)

    def prepare(
        self,
        method: str,
        settings: Mapping[str, Any],
        problem: Problem,
        scenario_defaults: Mapping[str, Any] | None = None,
    ) -> Training:
        chosen = checked_settings(_SETTINGS, method, settings)
        unset = type(chosen).model_fields.keys() - chosen.model_fields_set
        defaults = {**self._defaults, **(scenario_defaults or {})}
        chosen = chosen.model_copy(update={k: v for k, v in defaults.items() if k in unset})
        if isinstance(chosen, PaperSettings):
            refuse_rivals(method, problem)
            return Training(self._steady_state(problem, chosen), chosen.model_dump(), chosen.jitter)
        assert isinstance(chosen, RandomSettings)
        script = Search(problem, [functools.partial(self._breeder, chosen)], chosen).script()
        search = ScriptedMethod(script, problem.measures[0].fitness)
        return Training(search, chosen.model_dump(), chosen.jitter)

    def _steady_state(self, problem: Problem, settings: PaperSettings) -> SteadyState:
        """The bit string holds the genes that evolve. The rest keep their starting values."""
        evolved = [g for g in self._genes if settings.genes == "all" or g in SPATIAL_GENES]
        places, start = list(map(self._genes.index, evolved)), (self._start or Genome()).values
        fixed = np.array([level_of(gene, start[gene.name]) for gene in self._genes], np.int64)

        def levels(bits: Genomes) -> Genomes:
            genome = fixed.copy()
            genome[places] = levels_from_bits(evolved, bits)
            return genome

        return SteadyState(problem, sum(gene.bits for gene in evolved), levels, settings)

    def _breeder(
        self, settings: RandomSettings, space: Space, random: np.random.Generator
    ) -> Breeder:
        if not isinstance(settings, DefaultSettings):
            return RandomSearch(space, random, settings.population)
        numbers = Gradient(space, random, settings.population, start=self._start_point())
        if not settings.trees:
            return numbers
        return TreeGp(numbers, Grammar(grammar.ARITIES, settings.tree_size), FIRST_CODES, random)

    def _start_point(self) -> Genomes | None:
        if self._start is None:
            return None
        values = self._start.values
        shares = np.array([(values[g.name] - g.low) / (g.high - g.low) for g in self._genes])
        return np.where(self.space.is_fine, np.sqrt(shares), shares)

    def as_imai(self, genome: Genomes) -> Genome:
        """Take a level for each gene, and then perhaps a row of symbols for each task's tree."""
        levels, rows = genome[: len(self._genes)], genome[len(self._genes) :]
        codes = codes_of(rows.reshape(len(TASKS), -1)) if len(rows) else FIRST_CODES
        changed = zip(TASKS, codes, FIRST_CODES, strict=True)
        trees = {task: grammar.tree_of(code) for task, code, first in changed if code != first}
        return Genome(decode(self._genes, levels), trees)

    def factory_of(self, genome: Genomes) -> PlayerFactory:
        return self._factory(genome.tobytes())

    def _new_factory(self, genome: bytes) -> PlayerFactory:
        player = self.as_imai(np.frombuffer(genome, self.space.low.dtype))
        return PlayerFactory("a candidate", functools.partial(Imai, player))


def read_imai(document: Mapping[str, Any], name: str) -> PlayerFactory:
    return PlayerFactory(name, functools.partial(Imai, Genome.from_document(document, name)))


def formulas(document: Mapping[str, Any]) -> dict[str, str]:
    trees = Genome.from_document(document, "the champion").trees
    return {task: str(trees[task]) for task in TASKS}
