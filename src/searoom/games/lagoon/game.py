"""Lagoon, as an arena game."""

import dataclasses
import functools
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np

from searoom._files import read_json
from searoom.arena.catalogue import Catalogue
from searoom.arena.fog import FoggedMatch
from searoom.arena.game import Game, GameInfo
from searoom.arena.match import DRAW, Outcomes
from searoom.arena.replay.recorder import ReplayStyle, clock_time
from searoom.evolution.method import Floats
from searoom.evolution.problem import Space
from searoom.games.lagoon.fitness import haste, margin, size_of_ships
from searoom.games.lagoon.match import LagoonMatch
from searoom.games.lagoon.rules import RULES_VERSION
from searoom.games.lagoon.scenario import Scenario, Setting, read_scenario
from searoom.games.lagoon.scripted.player import Scripted
from searoom.games.lagoon.specs import players_catalogue
from searoom.games.lagoon.state import LagoonState, new_opening, new_rules, new_war
from searoom.games.sea.per_thread import PerThread
from searoom.imai.family import ImaiFamily
from searoom.imai.genome import FLEET_GENES, GENES, PERIOD, Genome
from searoom.imai.settings import PaperGenes
from searoom.micro.family import MicroFamily

CHARTS = {"total_income": "Total income", "army_value": "Army value", "points_held": "Points held"}
# By rule. Where income wins, lineages that only meet themselves grow greedy unless they must hurry.
TEMPOS = {"income": 0.6, "conquest": 0.1}
FRONTIER_GAMES = 12_000


class LagoonImai(ImaiFamily):
    presets: ClassVar[Mapping[str, str]] = {
        "rusher": "An IMAI that masses cheap boats and goes for the enemy's base early.",
        "defender": "An IMAI that expands, digs in, builds big ships, and attacks late.",
        "balanced": "An IMAI that keeps capturing, and presses every advantage.",
        "admiral": "The best IMAI that co-evolution has found.",
        "commodore": "An evolved IMAI for frontier, where searches with its features start.",
        "cadet": "An evolved IMAI, after only 1,000 games of training.",
        "random": ImaiFamily.presets["random"],
    }
    methods: ClassVar[Mapping[str, str]] = {
        **ImaiFamily.methods,
        "default": "Co-evolves in a league with exploiters, for a lead on the board.",
    }
    preset_folder = Path(__file__).with_name("players")
    genes = GENES
    added_genes = (*FLEET_GENES, PERIOD)

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        # Fog and the rest double the genes. From nothing, a run would be too short for them all.
        self.start_name = "commodore" if self.features else None
        self.start = _commodore() if self.features else None
        self.default_games = FRONTIER_GAMES if self.features else None

    def spaces(self) -> Sequence[Space]:
        """Deciding oftener always wins, so `period` stays the start's, or that of `scripted`."""
        (space,), usual = super().spaces(), 2 if self.features else 3
        period = self._origin.values["period"] if self._origin else usual
        is_held = np.array([gene is PERIOD for gene in self.layout.genes])
        low, high = (np.where(is_held, period, end) for end in (space.low, space.high))
        return [dataclasses.replace(space, low=low, high=high)]

    def default_settings(self) -> dict[str, Any]:
        return dict(self.game.scenario.paper.model_dump())

    def league_settings(self) -> dict[str, Any]:
        return {
            "population": 64,
            "games_each": 1,
            "lineages": 1,
            "specialists": 0,
            "survivors": 1,
            "exploiters": 3,
            "season": 12,
            "play_off": 48,
            "youth": 4,
            "tempo": TEMPOS[self.game.scenario.rule],
        }


@functools.cache
def _commodore() -> Genome:
    return Genome.from_document(read_json(LagoonImai.preset_folder / "commodore.json"), "commodore")


class LagoonMicro(MicroFamily):
    # Verdicts include this player, so they show what `micro` adds to it.
    strategy = "balanced"


class LagoonGame(Game):
    info = GameInfo(
        "lagoon",
        scenario_folder=Path(__file__).with_name("scenarios"),
        generated_names={
            "lagoon/generated-N": "The random map of the seed N.",
            "lagoon/frontier-N": "Frontier's rules, on the random basins of the seed N.",
        },
        families=[LagoonImai, LagoonMicro],
        players={"scripted": Scripted},
        hand_coded=("rusher", "defender", "balanced", "scripted"),
        measures=("total_income", "points_held", "army_value", "refused_orders"),
        score_name="Total income",
        replay_style=ReplayStyle("sea", charts=CHARTS),
        rules_version=RULES_VERSION,
        default_games=20_000,
        default_jitter=1.0,
        needs_processes=False,
    )
    scenario: Scenario
    catalogue: Catalogue
    game_milliseconds = 20.0

    def __init__(self, setting: Setting) -> None:
        self.scenario = setting.scenario
        self.rules, self.opening = new_rules(setting), new_opening(setting)
        self.catalogue = players_catalogue(setting.catalogue, setting.specs, self.scenario.fog)
        self._new_war = functools.partial(new_war, self.rules, self.opening)
        self._war = PerThread(self._new_war)

    @classmethod
    def load(cls, table: Mapping[str, Any], source: Path) -> Self:
        return cls(read_scenario(table, source))

    @classmethod
    def generated(cls, name: str) -> Mapping[str, Any] | None:
        found = re.fullmatch(r"(generated|frontier)-(\d{1,18})", name)
        if found is None:
            return None
        if found[1] == "generated":
            return {"game": "lagoon", "generate": {"seed": int(found[2])}}
        recipe = {"seed": int(found[2]), "pairs": 5, "land": 0.3, "channels": True}
        rules = {"rule": "conquest", "fog": True, "catalogue": "lagoon/frontier"}
        return {"game": "lagoon", **rules, "generate": recipe}

    def document(self) -> dict[str, Any]:
        """Without keys that say nothing, so it equals what earlier runs stored."""
        says = {"paper": self.scenario.paper != PaperGenes(), "fog": self.scenario.fog}
        unsaid = {key for key, is_said in says.items() if not is_said}
        return self.scenario.model_dump(mode="json", exclude=unsaid)

    def shared_terms(self) -> Mapping[str, Any]:
        scenario = self.scenario
        return {
            "rule": scenario.rule,
            "time_limit": scenario.time_limit,
            "fog": scenario.fog,
            "kinds": self.catalogue.names,
        }

    def fitness(self, outcomes: Outcomes, seat: int) -> Floats:
        return margin(self.scenario.time_limit, self.scenario.rule == "income", seat, outcomes)

    def specialty(self, outcomes: Outcomes, seat: int) -> Floats:
        return haste(self.scenario.time_limit, self.scenario.rule == "income", seat, outcomes)

    def mix(self, outcomes: Outcomes, seat: int) -> Floats:
        return size_of_ships(self.catalogue, outcomes["made"][..., seat, :])

    def score(self, outcomes: Outcomes, seat: int) -> Floats:
        return np.asarray(outcomes["total_income"][:, seat])

    def start(self, seed: int, jitter: float) -> LagoonMatch | FoggedMatch:
        return self._begin(self._new_war(), seed, jitter)

    def _start_reusing_memory(self, seed: int, jitter: float) -> LagoonMatch | FoggedMatch:
        return self._begin(self._war.memory, seed, jitter)

    def _begin(self, war: LagoonState, seed: int, jitter: float) -> LagoonMatch | FoggedMatch:
        match = LagoonMatch(war, self.opening, self.catalogue, seed, jitter)
        return FoggedMatch(match) if self.scenario.fog else match

    def describe_result(self, outcome: Any) -> str:
        winner, sides = int(outcome["winner"]), self.info.sides
        if winner == DRAW:
            return super().describe_result(outcome)
        if outcome["destroyed"][1 - winner] and not outcome["destroyed"][winner]:
            time = clock_time(outcome["seconds"])
            return f"{sides[winner]} destroys {sides[1 - winner]} at {time}"
        measure = "total_income" if self.scenario.rule == "income" else "points_held"
        measure = "army_value" if outcome[measure][0] == outcome[measure][1] else measure
        won, lost = outcome[measure][[winner, 1 - winner]]
        return f"{sides[winner]} wins on {CHARTS[measure].lower()}, {won:,.0f} to {lost:,.0f}"
