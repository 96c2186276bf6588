"""The IMAI as a family of players: the methods that evolve it, and its genomes."""

import dataclasses
import functools
import json
import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal

import numpy as np
from pydantic import BeforeValidator, Field

from searoom._files import AnyCase, Document, Integer, Number, plain_name, read_json
from searoom.arena.family import Part, PlayerFamily, Training
from searoom.arena.game import Game
from searoom.arena.match import Player, PlayerFactory
from searoom.errors import InputError, index_of
from searoom.evolution.breeders import Breeder
from searoom.evolution.coevolution import Search
from searoom.evolution.interleaving import Interleaved
from searoom.evolution.league import League, LeagueSettings
from searoom.evolution.method import Genomes, Method
from searoom.evolution.nes import Gradient
from searoom.evolution.problem import Problem, Space
from searoom.evolution.random_search import RandomSearch
from searoom.evolution.scripts import ScriptedMethod
from searoom.evolution.settings import checked_settings, refuse_rivals, refuse_start
from searoom.evolution.steady_state import SteadyState, SteadyStateSettings
from searoom.evolution.tree_gp import Code, Grammar, TreeGp, codes_of, rows_of
from searoom.genes import Gene, levels_from_bits, to_bits
from searoom.imai import grammar
from searoom.imai.ablation import parts_of, without_leaves
from searoom.imai.features import FEATURES, features_of, trees_for
from searoom.imai.genome import ALL_GENES, SPATIAL_GENES, Genome
from searoom.imai.layout import Layout
from searoom.imai.player import Imai
from searoom.imai.state import TASKS
from searoom.imai.tree_files import MAX_NODES
from searoom.imai.trees import TREES
from searoom.spatial.tree.simplifying import simplified

MAX_JITTER = 256
# Other genes that start at 0 are weights, for which 0.1 against 0.2 says as much as 1 against 2.
SCALES = (
    *("size", "fussiness", "depth", "loyalty", "standards", "retreat"),
    *("haul", "outranging", "foresight", "warning", "sally", "daring", "seclusion"),
    *("memory", "suspicion", "reach"),
)
LEAST_TREE_SIZE = max(TREES[task].size for task in TASKS)


def _names(given: Any) -> Any:
    """Take a list, or text such as "walls, forward building"."""
    names = given.split(",") if isinstance(given, str) else given
    return (
        [plain_name(name).replace(" ", "_") for name in names] if isinstance(names, list) else names
    )


class Jittered(Document):
    jitter: Number = Field(default=1.0, ge=0, le=MAX_JITTER)


class RandomSettings(Jittered, LeagueSettings):
    population: Integer = Field(default=24, ge=8, le=1000, multiple_of=2)
    lineages: Integer = Field(default=4, ge=1, le=64)
    specialists: Integer = Field(default=2, ge=0, le=64)
    season: Integer = Field(default=30, ge=1, le=10_000)
    play_off: Integer = Field(default=64, ge=2, le=10_000)


class DefaultSettings(RandomSettings):
    trees: bool = False
    tree_size: Integer = Field(default=24, ge=LEAST_TREE_SIZE, le=MAX_NODES)
    without: Annotated[list[str], BeforeValidator(_names)] = Field(default_factory=list)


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
    # More of them, which the method `paper` leaves alone. A game's features add their own too.
    added_genes: ClassVar[Sequence[Gene]] = ()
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

    @functools.cached_property
    def features(self) -> tuple[str, ...]:
        return features_of(self.game.catalogue)

    @functools.cached_property
    def layout(self) -> Layout:
        return _layout(type(self), self.features)

    def spaces(self) -> Sequence[Space]:
        genes = self.layout.genes
        is_fine = np.array([g.low == 0 and not g.name.endswith(SCALES) for g in genes])
        return [dataclasses.replace(Space.of_genes(genes), is_fine=is_fine)]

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
        if isinstance(chosen, DefaultSettings):
            problem.spaces = (self._without(chosen.without, problem.spaces[0]),)
            if problem.start:
                problem.start[0] = problem.spaces[0].clip(problem.start[0])
            if problem.start and chosen.trees:
                rows = rows_of(self._first_codes(chosen.tree_size), chosen.tree_size)
                problem.start[0] = np.concatenate([problem.start[0], rows.ravel()])
        return Training(self._search(problem, chosen), chosen.model_dump(), chosen.jitter)

    def _without(self, features: Sequence[str], space: Space) -> Space:
        """Hold at 0 the genes that switch these features on."""
        if features and not self.features:
            raise InputError(f'without: "{self.game.name}" has nothing that could be left out.')
        named = [self.features[index_of(name, self.features, "without")] for name in features]
        switches = [switch for name in named for switch in FEATURES[name].switches]
        is_free = np.array([gene.name not in switches for gene in self.layout.genes])
        return dataclasses.replace(space, high=space.high * is_free)

    def _search(self, problem: Problem, settings: RandomSettings) -> Method:
        breeder, fitness = functools.partial(self._breeder, settings), problem.measures[0].fitness
        if settings.exploiters:
            return Interleaved(League(problem, breeder, settings).scripts(), fitness)
        return ScriptedMethod(Search(problem, [breeder], settings).script(), fitness)

    def _steady_state(self, problem: Problem, settings: PaperSettings) -> SteadyState:
        """The bit string holds the genes that evolve. The rest keep their starting values."""
        genes = self.layout.genes[: len(self.layout.genes) - len(self.added_genes)]
        evolved = [g for g in genes if settings.genes == "all" or g in SPATIAL_GENES]
        places, start = list(map(genes.index, evolved)), self._origin or self.start or Genome()
        fixed = self.layout.levels_of(start)[: len(genes)]

        def levels(bits: Genomes) -> Genomes:
            genome = fixed.copy()
            genome[places] = levels_from_bits(evolved, bits)
            return genome

        first = to_bits(evolved, self.layout.values_of(start)) if self._origin else None
        return SteadyState(problem, sum(gene.bits for gene in evolved), levels, settings, first)

    def _breeder(
        self, settings: RandomSettings, space: Space, random: np.random.Generator
    ) -> Breeder:
        if not isinstance(settings, DefaultSettings):
            return RandomSearch(space, random, settings.population)
        # A league's generations are large, to keep workers busy, so each may take a longer step.
        pace = Gradient.PACE * (math.sqrt(settings.population / 24) if settings.exploiters else 1)
        begun = space.start if space.start is not None else np.empty(0, np.int64)
        levels, rows = begun[: space.size], begun[space.size :]
        space = dataclasses.replace(space, start=levels if len(levels) else None)
        start = self.start_point(space)
        numbers = Gradient(space, random, settings.population, start=start, pace=pace)
        if not settings.trees:
            return numbers
        size = settings.tree_size
        codes = codes_of(rows.reshape(-1, size)) if len(rows) else self._first_codes(size)
        arities = grammar.ARITIES[: None if self.features else grammar.COMMON_SYMBOLS]
        return TreeGp(numbers, Grammar(arities, size), codes, random)

    def _first_codes(self, tree_size: int) -> list[Code]:
        codes = dict(zip(self.layout.trees, self.layout.first_codes, strict=True))
        if tree_size < (largest := max(map(len, codes.values()))):
            raise InputError(f"tree_size: this game's trees need {largest} or more.")
        for task, tree in self._origin.own_trees.items() if self._origin else ():
            if task not in codes:  # its shape never evolves
                continue
            try:
                codes[task] = grammar.code_of(tree, is_common=not self.features)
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
        values, genes = self.layout.values_of(self.start), self.layout.genes
        shares = np.array([(values[g.name] - g.low) / (g.high - g.low) for g in genes])
        return np.where(space.is_fine, np.sqrt(shares), shares)

    def _read(self, document: Mapping[str, Any], name: str) -> Genome:
        return self.layout.checked(Genome.from_document(document, name), name)

    def factory(self, genome: Genomes) -> PlayerFactory:
        return _candidate(self.layout, genome.tobytes(), self._origin)

    def genome(self, document: Mapping[str, Any], name: str, side: int) -> Genomes:
        return self.layout.levels_of(self._read(document, name))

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
        return self.layout.player(genome, self._origin).document()

    def describe(self, document: Mapping[str, Any]) -> dict[str, str]:
        trees = Genome.from_document(document, "the champion").trees
        return {task: str(simplified(trees[task])) for task in self.layout.trees}

    def parts(self, document: Mapping[str, Any]) -> list[Part]:
        return parts_of(self._read(document, "the champion"), self.layout, self.features)

    def without(self, document: Mapping[str, Any], leaves: Sequence[Part]) -> dict[str, Any]:
        named = [(str(leaf.tree), leaf.name) for leaf in leaves]
        return without_leaves(self._read(document, "the champion"), named).document()


@functools.cache
def _layout(family: type[ImaiFamily], features: tuple[str, ...]) -> Layout:
    genes = [*family.genes, *(gene for name in features for gene in FEATURES[name].genes)]
    trees = [name for name in trees_for(features) if name != "build"]
    return Layout((*dict.fromkeys(genes), *family.added_genes), trees)


@functools.lru_cache(512)
def _candidate(layout: Layout, genome: bytes, origin: Genome | None) -> PlayerFactory:
    """A genome plays several games, and its trees are lowered once."""
    player = layout.player(np.frombuffer(genome, np.int64), origin)
    return PlayerFactory("a candidate", functools.partial(Imai, player))


@functools.lru_cache(8)
def _read_origin(text: str) -> Genome:
    """Every job of a run gets the same object, and so shares what is cached for it."""
    return Genome.from_document(json.loads(text), "the start")
