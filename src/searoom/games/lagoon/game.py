"""Lagoon behind the contract that every game keeps."""

import functools
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from searoom._files import read_json
from searoom.arena.game import Rivals, Training
from searoom.arena.match import Outcomes, PlayerFactory, play, wins
from searoom.arena.rts_replay import RtsReplay
from searoom.arena.seating import PerThread, play_each, play_in_turn
from searoom.evolution.method import Floats, Genomes, Matches, Measures
from searoom.evolution.problem import Problem
from searoom.games.lagoon.catalogue import players_catalogue
from searoom.games.lagoon.fitness import haste, margin
from searoom.games.lagoon.match import LagoonMatch
from searoom.games.lagoon.recorder import Recorder
from searoom.games.lagoon.rules import RULES_VERSION
from searoom.games.lagoon.scenario import Setting, read_scenario
from searoom.games.lagoon.scripted import Scripted
from searoom.games.lagoon.state import new_opening, new_rules, new_war
from searoom.imai.genome import GENES
from searoom.imai.methods import ImaiMethods, PaperGenes, formulas, read_imai
from searoom.imai.player import Imai

PRESETS = Path(__file__).with_name("players")
METHODS = ImaiMethods(GENES)


class LagoonGame:
    kind: ClassVar[str] = "lagoon"
    rules_version: ClassVar[int] = RULES_VERSION
    scenario_folder: ClassVar[Path] = Path(__file__).with_name("scenarios")
    generated_names: ClassVar[Mapping[str, str]] = {
        "lagoon/generated-N": "The random map of the seed N."
    }
    players: ClassVar[Mapping[str, str]] = {
        "rusher": "An IMAI that masses cheap boats and goes for the enemy's base early.",
        "defender": "An IMAI that expands, digs in, builds big ships, and attacks late.",
        "balanced": "An IMAI that keeps capturing, and presses every advantage.",
        "scripted": "A rule-based player that shares no code with the IMAI.",
        "admiral": "The best IMAI that co-evolution has found.",
        "cadet": "The admiral's ancestor, after a twentieth of its training.",
        "random": "An IMAI with a random genome, new in each game.",
    }
    hand_coded: ClassVar[tuple[str, ...]] = ("rusher", "defender", "balanced", "scripted")
    baselines: ClassVar[tuple[str, ...]] = ()
    methods: ClassVar[Mapping[str, str]] = {
        "default": "Co-evolves against a hall of fame, for a lead on the board.",
        "paper": "The steady-state genetic algorithm of Miles, Quiroz, Leigh and Louis.",
        "random": "Random genomes, judged as by the default.",
    }
    sides: ClassVar[tuple[str, str]] = ("Blue", "Red")
    default_games: ClassVar[int] = 20_000
    fresh_games: ClassVar[int] = 200
    default_jitter: ClassVar[float] = 1.0
    needs_processes: ClassVar[bool] = False
    has_chance: ClassVar[bool] = True
    measures: ClassVar[tuple[str, ...]] = (
        "total_income",
        "points_held",
        "army_value",
        "refused_orders",
    )
    score_name: ClassVar[str] = "Total income"
    seats = 2
    game_milliseconds = 30.0

    def __init__(self, setting: Setting) -> None:
        self.scenario = setting.scenario
        self.rules, self.opening = new_rules(setting), new_opening(setting)
        self.catalogue = players_catalogue(setting.catalogue, setting.specs)
        self._war = PerThread(functools.partial(new_war, self.rules, self.opening))

    @classmethod
    def load(cls, table: Mapping[str, Any], source: Path) -> Self:
        return cls(read_scenario(table, source))

    @classmethod
    def generated(cls, name: str) -> Mapping[str, Any] | None:
        found = re.fullmatch(r"generated-(\d{1,18})", name)
        return {"game": "lagoon", "generate": {"seed": int(found[1])}} if found else None

    @property
    def name(self) -> str:
        return self.scenario.name

    def document(self) -> dict[str, Any]:
        """Without a `paper` table that says nothing, so it equals what earlier runs stored."""
        unsaid = {"paper"} if self.scenario.paper == PaperGenes() else None
        return self.scenario.model_dump(mode="json", exclude=unsaid)

    def shared_terms(self) -> Mapping[str, Any]:
        scenario = self.scenario
        return {
            "rule": scenario.rule,
            "time_limit": scenario.time_limit,
            "kinds": self.catalogue.names,
        }

    def builtin_player(self, name: str, seat: int) -> PlayerFactory:
        if name == "scripted":
            return PlayerFactory(name, Scripted)
        if name == "random":
            return PlayerFactory(name, Imai)
        return self.read_player(read_json(PRESETS / f"{name}.json"), name, seat)

    def read_player(self, document: Mapping[str, Any], name: str, seat: int) -> PlayerFactory:
        return read_imai(document, name)

    def player_document(self, genome: Genomes, side: int) -> dict[str, Any]:
        return METHODS.as_imai(genome).document()

    def describe(self, document: Mapping[str, Any]) -> dict[str, str]:
        return formulas(document)

    def problem(self, seed: int, rivals: int) -> Problem:
        terms = self.scenario.time_limit, self.scenario.rule == "income"
        measures = [
            Measures(
                functools.partial(margin, *terms, seat),
                functools.partial(wins, seat=seat),
                functools.partial(haste, *terms, seat),
            )
            for seat in range(self.seats)
        ]
        return Problem([METHODS.space], measures, seed, rivals)

    def training(self, method: str, settings: Mapping[str, Any], problem: Problem) -> Training:
        return METHODS.prepare(method, settings, problem, self.scenario.paper.model_dump())

    def play_matches(self, matches: Matches, rivals: Rivals, jitter: float) -> Outcomes:
        return play_in_turn(self, matches, METHODS.factory_of, rivals, jitter)

    def niches(self) -> None:
        return None

    def score(self, outcomes: Outcomes, seat: int) -> Floats:
        return np.asarray(outcomes["total_income"][:, seat])

    def unit_mix(self, outcomes: Outcomes, seat: int) -> dict[str, Floats]:
        return self.catalogue.value_of_units(outcomes["made"][:, seat])

    def start(self, seed: int, jitter: float) -> LagoonMatch:
        """Begin a game, which ends this thread's last."""
        return LagoonMatch(self._war.memory, self.opening, self.catalogue, seed, jitter)

    def play(
        self, factories: Sequence[PlayerFactory], seeds: NDArray[np.uint64], jitter: float
    ) -> Outcomes:
        return play_each(self.start, factories, seeds, jitter)

    def record(self, factories: Sequence[PlayerFactory], seed: int, jitter: float) -> RtsReplay:
        match = self.start(seed, jitter)
        recorder = Recorder(match, self.catalogue)
        play(match, factories, recorder.watch)
        return recorder.replay(self.scenario, self.sides, [factory.label for factory in factories])
