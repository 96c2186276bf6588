"""Capture the flag, as an arena game."""

import dataclasses
import functools
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from searoom.arena.game import Game, GameInfo
from searoom.arena.match import Outcomes, PlayerFactory, play
from searoom.arena.replay import Replay
from searoom.arena.replay.recorder import ReplayStyle
from searoom.errors import InputError
from searoom.evolution.map_elites import Descriptor
from searoom.evolution.method import Floats
from searoom.games.flag import methods, tactic
from searoom.games.flag.family import WeightsFamily
from searoom.games.flag.fitness import Rewards, margin_fitness, paper_fitness
from searoom.games.flag.fleets import SIDES, Defence
from searoom.games.flag.generator import generate
from searoom.games.flag.level_generator import generate_level
from searoom.games.flag.match import ADVANCE, FlagMatch
from searoom.games.flag.pilots import FlagMicro
from searoom.games.flag.placements import FlagPlacements
from searoom.games.flag.reach import Reach
from searoom.games.flag.reading import read_scenario
from searoom.games.flag.recorder import Recorder
from searoom.games.flag.replay import build_replay
from searoom.games.flag.rules import RULES_VERSION, LevelResult, level_mark, outcomes_of
from searoom.games.flag.scenario import MAX_SECONDS, Scenario, Setting
from searoom.games.flag.setup import new_rules
from searoom.games.flag.state import ATTACKERS, new_battle
from searoom.games.flag.tiled.level import table_for
from searoom.games.sea.per_thread import PerThread
from searoom.jit import new_records

if TYPE_CHECKING:
    from searoom.reports.gallery import Gallery

# Boat-ticks and map cells that take about a millisecond.
MILLISECOND_OF_WORK = 200_000


class FlagGame(Game):
    info = GameInfo(
        "flag",
        scenario_folder=Path(__file__).with_name("scenarios"),
        generated_names={
            "flag/generated-N": "The random defence of the seed N.",
            "flag/generated-level-N": "The random level of the seed N: walls, guards and a goal.",
        },
        families=[WeightsFamily, FlagMicro],
        hand_coded=("rush", "skirt", "hunt"),
        baselines=("convoy",),
        sides=SIDES,
        score_name="The paper's fitness",
        replay_style=ReplayStyle("sea"),
        rules_version=RULES_VERSION,
        default_games=300_000,
        fresh_games=1000,
        default_jitter=1.0,
        has_chance=False,
        needs_processes=False,
    )
    scenario: Scenario

    def __init__(self, setting: Setting) -> None:
        self.scenario = setting.scenario
        self.rules = new_rules(setting)
        shape = self.scenario.mover_count, self.scenario.column_count
        self._new_battle = functools.partial(new_battle, self.rules, *shape)
        self._battle = PerThread(self._new_battle)

    @classmethod
    def load(cls, table: Mapping[str, Any], source: Path) -> Self:
        return cls(read_scenario(table, source))

    @classmethod
    def generated(cls, name: str) -> Mapping[str, Any] | None:
        found = re.fullmatch(r"generated-(level-)?(\d{1,18})", name)
        return (generate_level if found[1] else generate)(int(found[2])) if found else None

    @classmethod
    def from_tiled(cls, path: Path) -> Mapping[str, Any]:
        return table_for(path)

    @property
    def seats(self) -> int:
        return 2 if self.scenario.defenders.moves else 1

    @property
    def game_milliseconds(self) -> float:
        sailing = self.scenario.boat_count * self.rules.ticks
        mapping = self.scenario.mover_count * len(self.rules.chart.waters)
        return (sailing + mapping) / MILLISECOND_OF_WORK

    @functools.cached_property
    def reach(self) -> Reach:
        return Reach(Setting(self.scenario, self.rules.chart))

    def why_unwinnable(self, jitter: float) -> str | None:
        return self.reach.why_too_far(jitter)

    def _why_no_way(self, jitter: float) -> str | None:
        """Turning is left out of the proof, so time may be the cause where that finds none."""
        if cause := self.why_unwinnable(jitter):
            return cause
        if self.rules.flags_wanted > 1 and len(self.scenario.takers) > 1:
            return None  # Boats that share out the flags may be far quicker than rush.
        changes = {"defenders": Defence(), "time_limit": MAX_SECONDS}
        unopposed = FlagGame(Setting(self.scenario.model_copy(update=changes), self.rules.chart))
        rush = unopposed.builtin_player("rush", ATTACKERS)
        (outcome,) = unopposed.play([rush], np.zeros(1, np.uint64), 0.0)
        if outcome["winner"] != ATTACKERS:
            return (
                f"Even with no defenders, rush does not reach the flag in {MAX_SECONDS} s. "
                "Raise the attackers' turn_rate or speed."
            )
        if outcome["seconds"] > self.scenario.time_limit:
            return (
                f"Even with no defenders, rush takes {outcome['seconds']:g} s to reach the flag. "
                f"Raise the time_limit of {self.scenario.time_limit:g} s."
            )
        return None

    def document(self) -> dict[str, Any]:
        return self.scenario.without_unused_rules(super().document())

    @property
    def descriptors(self) -> Mapping[str, Descriptor]:
        return methods.descriptors(self.scenario)

    def gallery(self) -> "Gallery":
        from searoom.games.flag.gallery import LeakGallery  # Reports are slow to import.

        return LeakGallery(self.descriptors, self._why_no_way)

    def placements(self) -> FlagPlacements:
        return FlagPlacements(Setting(self.scenario, self.rules.chart), type(self))

    def fitness(self, outcomes: Outcomes, seat: int) -> Floats:
        return margin_fitness(self.scenario, seat, outcomes)

    def score(self, outcomes: Outcomes, seat: int) -> Floats:
        rewards = Rewards(**self.scenario.paper.model_dump())
        return paper_fitness(self.scenario, rewards, seat, outcomes)

    def start(self, seed: int, jitter: float) -> FlagMatch:
        return FlagMatch(self._new_battle(), self.scenario, seed, jitter)

    def _start_reusing_memory(self, seed: int, jitter: float) -> FlagMatch:
        return FlagMatch(self._battle.memory, self.scenario, seed, jitter)

    def play(
        self, factories: Sequence[PlayerFactory], seeds: NDArray[np.uint64], jitter: float
    ) -> Outcomes:
        if standing := tactic.standing_orders(factories):
            weights = np.concatenate(standing)[None]
            return self.play_tactics(weights, np.zeros(len(seeds), np.int64), seeds, jitter)
        return super().play(factories, seeds, jitter)

    def record(self, factories: Sequence[PlayerFactory], seed: int, jitter: float) -> Replay:
        match = self.start(seed, jitter)
        recorder = Recorder(match.battle)
        play(match, factories, recorder.watch)
        replay = build_replay(recorder, self.scenario, [factory.label for factory in factories])
        if replay.winner == ATTACKERS or not self.why_unwinnable(jitter):
            return replay
        is_for_any_boat = self.rules.flags_wanted == 1 and self.scenario.goal.escort is None
        cause = "lets no boat reach the flag" if is_for_any_boat else "is too short for the goal"
        return dataclasses.replace(replay, result=f"{replay.result}; the time limit {cause}")

    def play_tactics(
        self,
        tactics: NDArray[np.int8],
        chosen: NDArray[np.int64],
        seeds: NDArray[np.uint64],
        jitter: float,
    ) -> Outcomes:
        """A tactic is a standing order, so a batch of whole games is one compiled call."""
        battle, results = self._battle.memory, new_records(LevelResult, len(seeds))
        if tactics.shape[1:] != battle.weights.shape:
            raise InputError(f"Tactics must be {battle.weights.shape}, not {tactics.shape[1:]}.")
        # The kernel takes its arguments' types on trust.
        orders = np.array(tactics, np.int8, order="C"), np.array(chosen, np.int64)
        starts, level = (np.array(seeds, np.uint64), float(jitter)), level_mark(self.rules)
        ADVANCE[level](battle, *orders, starts, self.rules.ticks, results, level)
        return outcomes_of(results, self.rules)
