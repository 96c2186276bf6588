"""The flag game behind the contract that every game keeps."""

import dataclasses
import functools
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from searoom.arena.game import Rivals, Training
from searoom.arena.match import Outcomes, PlayerFactory, play
from searoom.arena.replay import Replay
from searoom.arena.seating import PerThread, play_each, play_in_turn
from searoom.errors import InputError
from searoom.evolution.map_elites import Niches
from searoom.evolution.method import Floats, Genomes, Lineup, Matches
from searoom.evolution.problem import Problem
from searoom.games.flag import methods, tactic
from searoom.games.flag.convoy import convoy_maker
from searoom.games.flag.fitness import Rewards, paper_fitness
from searoom.games.flag.match import FlagMatch
from searoom.games.flag.reach import Reach
from searoom.games.flag.recorder import Recorder
from searoom.games.flag.replay import build_replay
from searoom.games.flag.rules import RULES_VERSION, Result, advance
from searoom.games.flag.scenario import MAX_SECONDS, Defence, Paths, Setting, read_scenario
from searoom.games.flag.state import ATTACKERS, new_battle, new_rules
from searoom.jit import columns, new_records

# Boat-ticks and map cells that take about a millisecond.
MILLISECOND_OF_WORK = 200_000


class FlagGame:
    kind: ClassVar[str] = "flag"
    rules_version: ClassVar[int] = RULES_VERSION
    scenario_folder: ClassVar[Path] = Path(__file__).with_name("scenarios")
    generated_names: ClassVar[Mapping[str, str]] = {}
    players: ClassVar[Mapping[str, str]] = {
        "rush": "All boats go straight at the flag.",
        "skirt": "All boats go for the flag, avoiding every enemy.",
        "hunt": "All boats go for the enemy, and then the flag.",
        "convoy": "All boats gather, then go for the flag together. Defenders guard it, as rush.",
    }
    hand_coded: ClassVar[tuple[str, ...]] = ("rush", "skirt", "hunt")
    baselines: ClassVar[tuple[str, ...]] = ("convoy",)
    methods: ClassVar[Mapping[str, str]] = methods.DESCRIPTIONS
    sides: ClassVar[tuple[str, str]] = tactic.SIDES
    default_games: ClassVar[int] = 300_000
    fresh_games: ClassVar[int] = 1000
    default_jitter: ClassVar[float] = 1.0
    needs_processes: ClassVar[bool] = False
    has_chance: ClassVar[bool] = False
    measures: ClassVar[tuple[str, ...]] = ()
    score_name: ClassVar[str] = "The paper's fitness"

    def __init__(self, setting: Setting) -> None:
        self.scenario = setting.scenario
        self.rules = new_rules(setting)
        shape = self.scenario.mover_count, self.scenario.column_count
        self._battle = PerThread(functools.partial(new_battle, self.rules, *shape))

    @classmethod
    def load(cls, table: Mapping[str, Any], source: Path) -> Self:
        return cls(read_scenario(table, source))

    @classmethod
    def generated(cls, name: str) -> None:
        return None

    @property
    def name(self) -> str:
        return self.scenario.name

    @property
    def seats(self) -> int:
        return 2 if self.scenario.defenders.moves else 1

    @property
    def game_milliseconds(self) -> float:
        sailing = self.scenario.boat_count * self.rules.ticks
        mapping = self.scenario.mover_count * len(self.rules.chart.waters)
        return (sailing + mapping) / MILLISECOND_OF_WORK

    @functools.cached_property
    def _reach(self) -> Reach:
        return Reach(Setting(self.scenario, self.rules.chart))

    def why_unwinnable(self, jitter: float) -> str | None:
        return self._reach.why_too_far(jitter)

    def _why_no_way(self, jitter: float) -> str | None:
        """Turning is left out of the proof, so time may be the cause where that finds none."""
        if cause := self.why_unwinnable(jitter):
            return cause
        changes = {"defenders": Defence(at=[]), "time_limit": MAX_SECONDS}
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
        """Rules that are switched off are left out, so that equal scenarios stay equal in runs."""
        table = self.scenario.model_dump(mode="json")
        if self.scenario.paths == Paths():
            del table["paths"]
        if self.scenario.attackers.drift_speed is None:
            del table["attackers"]["drift_speed"]
        return table

    def shared_terms(self) -> Mapping[str, Any]:
        # Fitness is scaled by the voyage, the boats and the time, so it compares on no other.
        return {"layout": self.document()}

    def builtin_player(self, name: str, seat: int) -> PlayerFactory:
        if name == "convoy" and seat == ATTACKERS:
            return PlayerFactory(name, convoy_maker(self.scenario, self._reach.voyages))
        # Defenders do best to gather on the flag itself, which is what `rush` has them do.
        player = tactic.BUILTIN["rush" if name == "convoy" else name](self.scenario, seat)
        return PlayerFactory(name, lambda: player)

    def read_player(self, document: Mapping[str, Any], name: str, seat: int) -> PlayerFactory:
        player = tactic.read_tactic(document, name, self.scenario, seat)
        return PlayerFactory(name, lambda: player)

    def player_document(self, genome: Genomes, side: int) -> dict[str, Any]:
        return tactic.tactic_document(genome, self.scenario, side)

    def describe(self, document: Mapping[str, Any]) -> dict[str, str]:
        return {}  # weights say little, so a tactic's plan is read from a game

    def problem(self, seed: int, rivals: int) -> Problem:
        return methods.new_problem(self.scenario, seed, rivals)

    def training(self, method: str, settings: Mapping[str, Any], problem: Problem) -> Training:
        return methods.prepare(method, settings, self.scenario, problem)

    def niches(self) -> Niches:
        return Niches(
            methods.variation(self.scenario), methods.traits(self.scenario), self._why_no_way
        )

    def score(self, outcomes: Outcomes, seat: int) -> Floats:
        rewards = Rewards(**self.scenario.paper.model_dump())
        return paper_fitness(self.scenario, rewards, seat, outcomes)

    def unit_mix(self, outcomes: Outcomes, seat: int) -> dict[str, Floats]:
        return {}

    def play_matches(self, matches: Matches, rivals: Rivals, jitter: float) -> Outcomes:
        lineups = (
            Lineup(tactic.with_group_maps(genomes, self.scenario, seat), places)
            for seat, (genomes, places) in enumerate(matches.lineups)
        )
        matches = dataclasses.replace(matches, lineups=tuple(lineups))
        if self.seats == 1:
            return self._play_tactics(*matches.lineups[0], matches.seeds, jitter)
        standing = [_standing_orders(factories) for factories in rivals]
        if any(orders is None for orders in standing):
            return play_in_turn(self, matches, _factory_of, rivals, jitter)
        # Backward and last, where a rival's negative place finds it.
        sides = [
            np.array([*genomes, *(orders or [])[::-1]])[places]
            for (genomes, places), orders in zip(matches.lineups, standing, strict=True)
        ]
        tactics = np.concatenate(sides, axis=1)
        return self._play_tactics(tactics, np.arange(len(tactics)), matches.seeds, jitter)

    def start(self, seed: int, jitter: float) -> FlagMatch:
        """Begin a game, which ends this thread's last."""
        return FlagMatch(self._battle.memory, self.scenario, seed, jitter)

    def play(
        self, factories: Sequence[PlayerFactory], seeds: NDArray[np.uint64], jitter: float
    ) -> Outcomes:
        if standing := _standing_orders(factories):
            weights = np.concatenate(standing)[None]
            return self._play_tactics(weights, np.zeros(len(seeds), np.int64), seeds, jitter)
        return play_each(self.start, factories, seeds, jitter)

    def record(self, factories: Sequence[PlayerFactory], seed: int, jitter: float) -> Replay:
        match = self.start(seed, jitter)
        recorder = Recorder(match.battle)
        play(match, factories, recorder.watch)
        replay = build_replay(recorder, self.scenario, [factory.label for factory in factories])
        if replay.winner == ATTACKERS or not self.why_unwinnable(jitter):
            return replay
        result = f"{replay.result}; the time limit lets no boat reach the flag"
        return dataclasses.replace(replay, result=result)

    def _play_tactics(
        self,
        tactics: NDArray[np.int8],
        factories: NDArray[np.int64],
        seeds: NDArray[np.uint64],
        jitter: float,
    ) -> Outcomes:
        """A tactic is a standing order, so a batch of whole games is one compiled call."""
        battle, results = self._battle.memory, new_records(Result, len(seeds))
        if tactics.shape[1:] != battle.weights.shape:
            raise InputError(f"Tactics must be {battle.weights.shape}, not {tactics.shape[1:]}.")
        advance(battle, tactics, factories, (seeds, float(jitter)), self.rules.ticks, results)
        return columns(results)


def _standing_orders(factories: Sequence[PlayerFactory]) -> list[NDArray[np.int8]] | None:
    """Return each one's weights, if all are tactics."""
    players = [factory.make() for factory in factories if not factory.is_users]
    standing = [player.weights for player in players if isinstance(player, tactic.Tactic)]
    return standing if len(standing) == len(factories) else None


def _factory_of(genome: Genomes) -> PlayerFactory:
    return PlayerFactory("a candidate", functools.partial(tactic.Tactic, genome))
