"""`micro` as a family of players: its genomes, and the method that evolves them."""

import functools
import itertools
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import numpy as np
from pydantic import Field

from searoom._files import Integer, Number
from searoom.arena.family import PlayerFamily, PlayWatched, Training
from searoom.arena.game import Game
from searoom.arena.match import Player, PlayerFactory
from searoom.evolution.breeders import Breeder
from searoom.evolution.coevolution import Search, SearchSettings
from searoom.evolution.method import Floats, Genomes
from searoom.evolution.nes import Gradient
from searoom.evolution.problem import Problem, Space
from searoom.evolution.random_search import RandomSearch
from searoom.evolution.scripts import ScriptedMethod
from searoom.evolution.settings import checked_settings, refuse_start
from searoom.micro.layout import one_term_a_line
from searoom.micro.openings import FOCUS, OPENINGS
from searoom.micro.player import Micro
from searoom.micro.pruning import Sample, simpler_tactics
from searoom.micro.tactics import Tactics
from searoom.micro.trees import GENES

# A genome holds each gene in hundredths, so that 0 is exact and files have short numbers.
LEVELS = 100
_NAMES = [gene.name for gene in GENES]
SPACE = Space(*(np.array([round(LEVELS * g.extremes[end]) for g in GENES]) for end in (0, 1)))


class Settings(SearchSettings):
    jitter: Number = Field(default=0.0, ge=0, le=256)
    population: Integer = Field(default=64, ge=8, le=1000, multiple_of=2)
    lineages: Integer = Field(default=len(OPENINGS), ge=1, le=64)
    survivors: Integer = Field(default=1, ge=1, le=64)
    games_each: Integer = Field(default=1, ge=1, le=1000)
    season: Integer = Field(default=10, ge=1, le=10_000)
    play_off: Integer = Field(default=48, ge=2, le=10_000)


class NarrowGradient(Gradient):
    """A hundred weights are all changed at once, so each must change little."""

    PACE, WIDTH_PACE = 1.2, 0.05
    WIDTHS = (0.02, 0.05)
    NEAR_START = 0.032
    SETTLING = 0.12


# Against an opponent, games are slow and one says little, so a single lineage gets them all.
FOR_TWO_SEATS = {"lineages": 1, "population": 16, "games_each": 4, "season": 10, "focus": 1}


class MicroFamily(PlayerFamily[Game]):
    """`micro`, for any game in which units fight. A subclass may change these attributes."""

    name, is_brief = "micro", True
    presets: ClassVar[Mapping[str, str]] = {
        "focus": "Each unit goes for the weakest foe that it sees, and fires whenever it can.",
        "recruit": "Units share out their shots, and back away from shorter ranges. Set by hand.",
    }
    by_scenario: ClassVar[Sequence[str]] = ()  # the presets whose genes differ by scenario
    methods: ClassVar[Mapping[str, str]] = {
        "default": "Evolves micro's weights from several openings, and keeps the best.",
        "random": "Random weights, judged as by the default.",
    }
    # The built-in player that buys things and sends units about. In a game with an economy, the
    # default is the first of the game's first family.
    strategy: ClassVar[str | None] = None
    openings: ClassVar[Sequence[Tactics]] = tuple(OPENINGS.values())  # the lineages start at these

    @property
    def settings(self) -> Mapping[str, Any]:
        """Defaults for the methods, in place of those of `Settings`."""
        return FOR_TWO_SEATS if self.game.seats == 2 else {}

    def player(self, tactics: Tactics) -> Player:
        return Micro(tactics, self._strategy.make() if self._strategy else None)

    @functools.cached_property
    def _strategy(self) -> PlayerFactory | None:
        game, first = self.game, self.game.family
        has_economy = game.catalogue is not None and bool(game.catalogue.resources)
        names = first.presets if has_economy and not isinstance(first, MicroFamily) else ()
        name = self.strategy or next(iter(names), None)
        return game.builtin_player(name, 0) if name else None

    def spaces(self) -> Sequence[Space]:
        return [SPACE]

    def training(self, method: str, settings: Mapping[str, Any], problem: Problem) -> Training:
        chosen = checked_settings(dict.fromkeys(self.methods, Settings), method, settings)
        defaults: dict[str, Any] = {"games_each": 2} if problem.start else {}
        defaults |= {"jitter": self.game.info.default_jitter, **self.settings}
        defaults |= {"lineages": 1} if problem.start else {}
        unset = defaults.keys() - chosen.model_fields_set
        chosen = chosen.model_copy(update={key: defaults[key] for key in unset})
        refuse_start(method, problem)
        starts = itertools.cycle(SPACE.to_unit(_genome(one)) for one in self.openings)

        def new_breeder(space: Space, random: np.random.Generator) -> Breeder:
            if method == "random":
                return RandomSearch(space, random, chosen.population)
            return NarrowGradient(space, random, chosen.population, start=next(starts))

        script = Search(problem, [new_breeder] * len(problem.spaces), chosen).script()
        search = ScriptedMethod(script, problem.measures[0].fitness)
        return Training(search, chosen.model_dump(), chosen.jitter)

    def start_point(self, space: Space) -> Floats:
        return space.to_unit(_genome(OPENINGS["kite"]))

    def factory(self, genome: Genomes) -> PlayerFactory:
        return self.factory_of("a candidate", tactics_of(genome))

    def factory_of(self, name: str, tactics: Tactics) -> PlayerFactory:
        return PlayerFactory(name, functools.partial(self.player, tactics))

    def preset(self, name: str, seat: int) -> PlayerFactory:
        return self.factory_of(name, FOCUS if name == "focus" else OPENINGS["kite"])

    def read(self, document: Mapping[str, Any], name: str, seat: int) -> PlayerFactory:
        return self.factory_of(name, Tactics.from_document(document, name))

    def document(self, genome: Genomes, side: int) -> dict[str, Any]:
        return tactics_of(genome).document()

    def genome(self, document: Mapping[str, Any], name: str, side: int) -> Genomes:
        return _genome(Tactics.from_document(document, name))

    def document_of(self, player: Player, side: int) -> dict[str, Any] | None:
        tactics = getattr(player, "tactics", None)
        return tactics.document() if isinstance(tactics, Tactics) else None

    def describe(self, document: Mapping[str, Any]) -> dict[str, str]:
        trees = Tactics.from_document(document, "the champion").trees
        return {name: one_term_a_line(str(tree)) for name, tree in trees.items()}

    def simpler(self, document: Mapping[str, Any], play: PlayWatched) -> list[dict[str, Any]]:
        """A subclass's player takes part by calling its `on_decision`, as `Micro` does."""
        whole, sample = Tactics.from_document(document, "the champion"), Sample()
        play(lambda player: setattr(player, "on_decision", sample.add))
        return [tactics.document() for tactics in simpler_tactics(whole, sample)]


def tactics_of(genome: Genomes) -> Tactics:
    return _tactics(genome.astype(np.int64).tobytes())


@functools.lru_cache(512)
def _tactics(genome: bytes) -> Tactics:
    values = (np.frombuffer(genome, np.int64) / LEVELS).tolist()
    return Tactics(dict(zip(_NAMES, values, strict=True)))


def _genome(tactics: Tactics) -> Genomes:
    return SPACE.clip([LEVELS * tactics.genes[gene.name] for gene in GENES])
