"""The IMAI as a family of players: the methods that evolve it, and its genomes."""

import dataclasses
import functools
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from searoom._files import read_json
from searoom.arena.family import Part, PlayerFamily, Training
from searoom.arena.game import Game
from searoom.arena.match import Player, PlayerFactory
from searoom.errors import InputError, index_of
from searoom.evolution.annealed_nes import (
    AnnealedGradient,
    BriefFineGradient,
    BriefGradient,
    FineGradient,
)
from searoom.evolution.breeders import Breeder
from searoom.evolution.coevolution import Search
from searoom.evolution.interleaving import Interleaved
from searoom.evolution.league import Breeders, League
from searoom.evolution.method import Genomes, Method
from searoom.evolution.nes import Gradient
from searoom.evolution.problem import Problem, Space
from searoom.evolution.random_search import RandomSearch
from searoom.evolution.scripts import ScriptedMethod
from searoom.evolution.settings import checked_settings, refuse_rivals, refuse_start
from searoom.evolution.steady_state import SteadyState
from searoom.evolution.tree_gp import Code, Grammar, codes_of, rows_of
from searoom.evolution.tree_trials import FixedTrees, TreeTrials
from searoom.genes import Gene, levels_from_bits, to_bits
from searoom.imai import grammar
from searoom.imai.ablation import parts_of, without_leaves
from searoom.imai.features import FEATURES, features_of, trees_for
from searoom.imai.genome import ALL_GENES, SPATIAL_GENES, Genome
from searoom.imai.layout import Layout
from searoom.imai.player import Imai
from searoom.imai.settings import (
    BY_METHOD,
    DefaultSettings,
    Jittered,
    PaperSettings,
    RandomSettings,
)
from searoom.imai.target_trees import TARGET_TREES
from searoom.spatial.tree.simplifying import simplified

PLACE = "place"  # what `without` calls the trees' sense of where things lie
# Other genes that start at 0 are weights, for which 0.1 against 0.2 says as much as 1 against 2.
SCALES = (
    *("size", "fussiness", "depth", "loyalty", "standards", "retreat"),
    *("haul", "outranging", "foresight", "warning", "sally", "daring", "seclusion"),
    *("memory", "suspicion", "reach", "raiding", "navigation", "berth", "cohesion", "scouts"),
)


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
    start: Genome | None = Genome()  # with none, the search begins everywhere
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

    def league_settings(self) -> dict[str, Any]:
        """Return the defaults that replace those, where the default method plays itself."""
        return {}

    def training(self, method: str, settings: Mapping[str, Any], problem: Problem) -> Training:
        chosen = self._with_defaults(checked_settings(BY_METHOD, method, settings))
        refuse_start(method, problem)
        if isinstance(chosen, PaperSettings):
            refuse_rivals(method, problem)
            return Training(self._steady_state(problem, chosen), chosen.model_dump(), chosen.jitter)
        assert isinstance(chosen, RandomSettings)
        if isinstance(chosen, DefaultSettings):
            chosen.check_league(problem.seats)
            if PLACE in chosen.without and (chosen.trees or problem.start):
                raise InputError(
                    "without: place fixes the trees, so it goes with neither trees=true nor --from."
                )
            problem.spaces = (self._without(chosen.without, problem.spaces[0]),)
            if problem.start:
                problem.start[0] = problem.spaces[0].clip(problem.start[0])
            if problem.start and chosen.trees:
                rows = rows_of(self._first_codes(chosen.tree_size), chosen.tree_size)
                problem.start[0] = np.concatenate([problem.start[0], rows.ravel()])
        return Training(self._search(problem, chosen), chosen.model_dump(), chosen.jitter)

    def _with_defaults(self, given: Jittered) -> Jittered:
        unset = type(given).model_fields.keys() - given.model_fields_set

        def filled(defaults: Mapping[str, Any]) -> Jittered:
            return given.model_copy(update={key: defaults[key] for key in unset & defaults.keys()})

        league = filled({**self.default_settings(), **self._league_defaults(given)})
        is_league = isinstance(league, DefaultSettings) and league.is_league
        return league if is_league else filled(self.default_settings())

    def _league_defaults(self, given: Jittered) -> dict[str, Any]:
        """A player that the user starts from is only refined, so that it keeps its style."""
        asked = given.model_dump(exclude_unset=True)
        has_youth = asked.get("youth", asked.get("tempo") or not self._origin)
        return self.league_settings() | ({} if has_youth else {"youth": 0, "tempo": 0.0})

    def _without(self, features: Sequence[str], space: Space) -> Space:
        """Hold at 0 the genes that switch these features on."""
        known = [*self.features, PLACE]
        if absent := [name for name in features if name in FEATURES and name not in known]:
            raise InputError(
                f'without: "{self.game.name}" has no {absent[0].replace("_", " ")} to leave out. '
                f"Choose from: {', '.join(known)}."
            )
        named = [known[index_of(name, known, "without")] for name in features]
        switches = [gene for name in named if name != PLACE for gene in FEATURES[name].switches]
        is_free = np.array([gene.name not in switches for gene in self.layout.genes])
        return dataclasses.replace(space, high=space.high * is_free)

    def _search(self, problem: Problem, settings: RandomSettings) -> Method:
        fitness, breeder = problem.measures[0].fitness, functools.partial(self._breeder, settings)
        if isinstance(settings, DefaultSettings) and settings.is_league:
            young, mature = (
                Breeders(*(functools.partial(breeder, nes) for nes in pair))
                for pair in ((AnnealedGradient, BriefGradient), (FineGradient, BriefFineGradient))
            )
            return Interleaved(League(problem, young, mature, settings).scripts(), fitness)
        search = Search(problem, [functools.partial(breeder, Gradient)], settings)
        return ScriptedMethod(search.script(), fitness)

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
        self,
        settings: RandomSettings,
        nes: type[Gradient],
        space: Space,
        random: np.random.Generator,
    ) -> Breeder:
        if not isinstance(settings, DefaultSettings):
            return RandomSearch(space, random, settings.population)
        begun = space.start if space.start is not None else np.empty(0, np.int64)
        levels, rows = begun[: space.size], begun[space.size :]
        space = dataclasses.replace(space, start=levels if len(levels) else None)
        numbers = nes(space, random, settings.population, start=self.start_point(space))
        size = settings.tree_size
        if PLACE in settings.without:
            targets = [grammar.code_of(TARGET_TREES[name]) for name in self.layout.trees]
            return FixedTrees(numbers, rows_of(targets, size))
        if not settings.trees:
            return numbers
        codes = codes_of(rows.reshape(-1, size)) if len(rows) else self._first_codes(size)
        arities = grammar.ARITIES[: None if self.features else grammar.COMMON_SYMBOLS]
        grafts = grammar.grafts(is_common=not self.features)
        return TreeTrials(numbers, Grammar(arities, size, grafts), codes, random)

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

    def stored_genome(
        self, content: bytes, settings: Mapping[str, Any], side: int
    ) -> Genomes | None:
        """It may stop short of `added_genes`, as it did in play. Trees must still follow them."""
        genome = np.frombuffer(content, np.int64)
        has_trees = settings.get("trees") or PLACE in settings.get("without", ())
        count = len(genome) - (len(self.layout.trees) * settings["tree_size"] if has_trees else 0)
        if count < len(self.layout.genes) - len(self.added_genes):
            return None
        if not has_trees:
            return genome
        return np.insert(genome, count, self.layout.levels_of(self._origin or Genome())[count:])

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
