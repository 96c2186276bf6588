"""The IMAI as a family of players: the methods that evolve it, and its genomes."""

import dataclasses
import functools
import itertools
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal

import numpy as np
from pydantic import Field

from searoom._files import AnyCase, Document, Integer, Number, read_json
from searoom.arena.family import PlayerFamily, Training
from searoom.arena.game import Game
from searoom.arena.match import Player, PlayerFactory
from searoom.errors import InputError, naming
from searoom.evolution.breeders import Breeder
from searoom.evolution.coevolution import Search, SearchSettings
from searoom.evolution.method import Genomes
from searoom.evolution.nes import Gradient
from searoom.evolution.problem import Problem, Space
from searoom.evolution.random_search import RandomSearch
from searoom.evolution.scripts import ScriptedMethod
from searoom.evolution.settings import checked_settings, refuse_rivals, refuse_start
from searoom.evolution.steady_state import SteadyState, SteadyStateSettings
from searoom.evolution.tree_gp import Code, Grammar, TreeGp, codes_of, rows_of
from searoom.genes import Gene, decode, level_of, levels_from_bits, to_bits
from searoom.imai import grammar
from searoom.imai.genome import ALL_GENES, KNOWN_GENES, SPATIAL_GENES, Genome, checked_values
from searoom.imai.player import Imai
from searoom.imai.state import TASKS
from searoom.imai.tree_files import MAX_NODES
from searoom.imai.trees import TREES

MAX_JITTER = 256
# Other genes that start at 0 are weights, for which 0.1 against 0.2 says as much as 1 against 2.
SCALES = (
    *("size", "fussiness", "depth", "loyalty", "standards", "retreat"),
    *("haul", "outranging", "foresight", "warning", "sally", "daring", "seclusion"),
)
FIRST_CODES = [grammar.code_of(TREES[task]) for task in TASKS]
_KNOWN = {gene.name for gene in KNOWN_GENES}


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


class ImaiFamily(PlayerFamily[Game]):
    """The IMAI, for any game that has a catalogue. A subclass may change these attributes."""

    name = "imai"
    presets: ClassVar[Mapping[str, str]] = {
        "imai": "The IMAI that evolution starts from.",
        "random": "An IMAI with a random genome, new in each game.",
    }
    methods: ClassVar[Mapping[str, str]] = {
        "default": "Evolves the IMAI by self-play, and against any players that are named.",
        "paper": "The steady-state genetic algorithm of Miles, Quiroz, Leigh and Louis.",
        "random": "Random genomes, judged as by the default.",
    }
    preset_folder: ClassVar[Path]  # holds NAME.json for each preset but those two
    # Those that evolve. Any that the IMAI does not know are for the game's own unit control.
    genes: ClassVar[Sequence[Gene]] = ALL_GENES
    start: ClassVar[Genome | None] = Genome()  # with none, the search begins everywhere
    # Where games are slow, one lineage that sets out from `start` makes the most of them.
    settings: ClassVar[Mapping[str, Any]] = {
        "lineages": 1,
        "survivors": 1,
        "specialists": 0,
        "population": 16,
        "games_each": 6,
        "season": 15,
        "play_off": 48,
        "focus": 1,
    }

    def spaces(self) -> Sequence[Space]:
        is_fine = np.array([g.low == 0 and not g.name.endswith(SCALES) for g in self.genes])
        return [dataclasses.replace(Space.of_genes(self.genes), is_fine=is_fine)]

    def default_settings(self) -> dict[str, Any]:
        return {"jitter": self.game.info.default_jitter, **self.settings}

    def training(self, method: str, settings: Mapping[str, Any], problem: Problem) -> Training:
        chosen = checked_settings(_SETTINGS, method, settings)
        unset = type(chosen).model_fields.keys() - chosen.model_fields_set
        defaults = self.default_settings().items()
        chosen = chosen.model_copy(update={key: value for key, value in defaults if key in unset})
        refuse_start(method, problem)
        if isinstance(chosen, PaperSettings):
            refuse_rivals(method, problem)
            return Training(self._steady_state(problem, chosen), chosen.model_dump(), chosen.jitter)
        assert isinstance(chosen, RandomSettings)
        if problem.start and isinstance(chosen, DefaultSettings) and chosen.trees:
            rows = rows_of(self._first_codes(chosen.tree_size), chosen.tree_size)
            problem.start[0] = np.concatenate([problem.start[0], rows.ravel()])
        script = Search(problem, [functools.partial(self._breeder, chosen)], chosen).script()
        search = ScriptedMethod(script, problem.measures[0].fitness)
        return Training(search, chosen.model_dump(), chosen.jitter)

    def _steady_state(self, problem: Problem, settings: PaperSettings) -> SteadyState:
        """The bit string holds the genes that evolve. The rest keep their starting values."""
        evolved = [g for g in self.genes if settings.genes == "all" or g in SPATIAL_GENES]
        places, start = list(map(self.genes.index, evolved)), self._origin or self.start or Genome()
        fixed = _levels(type(self), start)

        def levels(bits: Genomes) -> Genomes:
            genome = fixed.copy()
            genome[places] = levels_from_bits(evolved, bits)
            return genome

        first = to_bits(evolved, self._values_of(start)) if self._origin else None
        return SteadyState(problem, sum(gene.bits for gene in evolved), levels, settings, first)

    def _breeder(
        self, settings: RandomSettings, space: Space, random: np.random.Generator
    ) -> Breeder:
        if not isinstance(settings, DefaultSettings):
            return RandomSearch(space, random, settings.population)
        numbers = Gradient(space, random, settings.population, start=self.start_point(space))
        if not settings.trees:
            return numbers
        codes = self._first_codes(settings.tree_size)
        return TreeGp(numbers, Grammar(grammar.ARITIES, settings.tree_size), codes, random)

    def _first_codes(self, tree_size: int) -> list[Code]:
        codes = dict(zip(TASKS, FIRST_CODES, strict=True))
        for task, tree in self._origin.own_trees.items() if self._origin else ():
            if task not in codes:  # its shape never evolves
                continue
            try:
                codes[task] = grammar.code_of(tree)
            except ValueError:
                raise InputError(
                    f'start: its "{task}" tree has a node that evolution cannot make. Leave out '
                    "trees=true, and it keeps its trees while their numbers evolve."
                ) from None
            if tree.size > tree_size:
                raise InputError(
                    f'tree_size: the start\'s "{task}" tree needs {tree.size} or more.'
                )
        return list(codes.values())

    @functools.cached_property
    def _origin(self) -> Genome | None:
        return _read_origin(json.dumps(self.origins[0])) if self.origins else None

    def start_point(self, space: Space) -> Genomes | None:
        if self.start is None:
            return None
        values = self._values_of(self.start)
        shares = np.array([(values[g.name] - g.low) / (g.high - g.low) for g in self.genes])
        return np.where(space.is_fine, np.sqrt(shares), shares)

    @classmethod
    def _control_of(cls, player: Genome) -> dict[str, float]:
        """A game with no control genes ignores another's."""
        genes = [gene for gene in cls.genes if gene.name not in _KNOWN]
        return checked_values(player.control, genes, "control") if genes else player.control

    @classmethod
    def _values_of(cls, player: Genome) -> dict[str, Any]:
        defaults = {gene.name: gene.default for gene in cls.genes}
        return defaults | cls._control_of(player) | player.values

    @classmethod
    def _read(cls, document: Mapping[str, Any], name: str) -> Genome:
        player = Genome.from_document(document, name)
        with naming(name):
            cls._control_of(player)
        return player

    @classmethod
    def as_imai(cls, genome: Genomes, origin: Genome | None = None) -> Genome:
        """Take a level for each gene, and then perhaps a row of symbols for each task's tree.

        What the genome does not hold comes from `origin`, as do the exact values of its levels.
        """
        levels, rows = genome[: len(cls.genes)], genome[len(cls.genes) :]
        values, trees = decode(cls.genes, levels), origin.own_trees if origin else {}
        if origin:
            moved = itertools.compress(values.items(), levels != _levels(cls, origin))
            values = cls._values_of(origin) | dict(moved)
        if len(rows):
            codes = zip(TASKS, codes_of(rows.reshape(len(TASKS), -1)), FIRST_CODES, strict=True)
            trees = {task: tree for task, tree in trees.items() if task not in TASKS}
            trees |= {task: grammar.tree_of(code) for task, code, first in codes if code != first}
        control = {name: values.pop(name) for name in list(values) if name not in _KNOWN}
        return Genome(values, trees, control)

    def factory(self, genome: Genomes) -> PlayerFactory:
        return _candidate(type(self), genome.tobytes(), self._origin)

    def genome(self, document: Mapping[str, Any], name: str, side: int) -> Genomes:
        return _levels(type(self), self._read(document, name)).copy()

    def document_of(self, player: Player, side: int) -> dict[str, Any] | None:
        """A subclass has code of its own, and an IMAI with no genome is another in each game."""
        return player.genome.document() if type(player) is Imai and player.genome else None

    def preset(self, name: str, seat: int) -> PlayerFactory:
        short = name.rpartition("/")[2]
        if short in ("imai", "random"):
            genome = None if short == "random" else self.start or Genome()
            return PlayerFactory(name, functools.partial(Imai, genome))
        return self.read(read_json(self.preset_folder / f"{short}.json"), name, seat)

    def read(self, document: Mapping[str, Any], name: str, seat: int) -> PlayerFactory:
        return PlayerFactory(name, functools.partial(Imai, self._read(document, name)))

    def document(self, genome: Genomes, side: int) -> dict[str, Any]:
        return self.as_imai(genome, self._origin).document()

    def describe(self, document: Mapping[str, Any]) -> dict[str, str]:
        trees = Genome.from_document(document, "the champion").trees
        return {task: str(trees[task]) for task in TASKS}


@functools.lru_cache(512)
def _candidate(family: type[ImaiFamily], genome: bytes, origin: Genome | None) -> PlayerFactory:
    """A genome plays several games, and its trees are lowered once."""
    player = family.as_imai(np.frombuffer(genome, np.int64), origin)
    return PlayerFactory("a candidate", functools.partial(Imai, player))


@functools.lru_cache(8)
def _read_origin(text: str) -> Genome:
    """Every job of a run gets the same object, and so shares what is cached for it."""
    return Genome.from_document(json.loads(text), "the start")


@functools.lru_cache(8)
def _levels(family: type[ImaiFamily], player: Genome) -> Genomes:
    values = family._values_of(player)
    return np.array([level_of(gene, values[gene.name]) for gene in family.genes], np.int64)
