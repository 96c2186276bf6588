"""The flag game behind the contract that every game keeps."""

import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from searoom._kernel import columns, new_records
from searoom.arena.match import Entrant, Outcomes, play
from searoom.arena.replay import Replay
from searoom.errors import InputError
from searoom.evolution.method import Genomes, Matches
from searoom.games.contract import Training
from searoom.games.flag import methods, tactic
from searoom.games.flag.match import FlagMatch
from searoom.games.flag.recorder import Recorder
from searoom.games.flag.replay import build_replay
from searoom.games.flag.rules import RULES_VERSION, Result, play_games
from searoom.games.flag.scenario import Setting, read_scenario
from searoom.games.flag.state import ATTACKERS, Battle, new_battle, new_rules

# Boat-ticks and map cells that take about a millisecond.
MILLISECOND_OF_WORK = 200_000


class FlagGame:
    kind: ClassVar[str] = "flag"
    rules_version: ClassVar[int] = RULES_VERSION
    scenario_folder: ClassVar[Path] = Path(__file__).with_name("scenarios")
    players: ClassVar[Mapping[str, str]] = {
        "rush": "All boats go straight at the flag.",
        "skirt": "All boats go for the flag, avoiding every enemy.",
    }
    methods: ClassVar[Mapping[str, str]] = methods.DESCRIPTIONS
    sides: ClassVar[tuple[str, str]] = tactic.SIDES
    default_games: ClassVar[int] = 300_000
    default_jitter: ClassVar[float] = 1.0
    has_chance: ClassVar[bool] = False
    measures: ClassVar[tuple[str, ...]] = ()

    def __init__(self, setting: Setting) -> None:
        self.scenario = setting.scenario
        self.rules = new_rules(setting)
        self._per_thread = threading.local()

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
    def task_games(self) -> int:
        sailing = self.scenario.boat_count * self.rules.ticks
        mapping = self.scenario.mover_count * len(self.rules.chart.waters)
        return max(1, MILLISECOND_OF_WORK // (sailing + mapping))

    def document(self) -> dict[str, Any]:
        return self.scenario.model_dump(mode="json")

    def builtin_player(self, name: str, seat: int) -> Entrant:
        player = tactic.BUILTIN[name](self.scenario, seat)
        return Entrant(name, lambda: player)

    def read_player(self, document: Mapping[str, Any], name: str, seat: int) -> Entrant:
        player = tactic.read_tactic(document, name, self.scenario, seat)
        return Entrant(name, lambda: player)

    def player_document(self, genome: Genomes) -> dict[str, Any]:
        return tactic.tactic_document(genome, self.scenario, ATTACKERS)

    def training(self, method: str, settings: Mapping[str, Any], seed: int) -> Training:
        if self.scenario.defenders.moves:
            raise InputError(
                f'"{self.name}": defenders.moves: evolve needs defenders that hold still. '
                "Remove `moves`, or give `searoom match` a player for each side."
            )
        search, chosen = methods.prepare(method, settings, self.scenario, seed)

        def play_matches(matches: Matches) -> Outcomes:
            return self._play_tactics(
                matches.genomes, matches.entrants, matches.seeds, chosen.jitter
            )

        jitter = chosen.jitter or self.default_jitter
        return Training(search, chosen.model_dump(), play_matches, jitter)

    def play(
        self, entrants: Sequence[Entrant], seeds: NDArray[np.uint64], jitter: float
    ) -> Outcomes:
        players = [entrant.make() for entrant in entrants if not entrant.is_users]
        standing = [player.weights for player in players if isinstance(player, tactic.Tactic)]
        if len(standing) == len(entrants):
            weights = np.concatenate(standing)[None]
            return self._play_tactics(weights, np.zeros(len(seeds), np.int64), seeds, jitter)
        outcomes = []
        for seed in seeds.tolist():
            match = FlagMatch(self._battle(), seed, jitter)
            play(match, entrants)
            outcomes.append(match.outcome)
        return np.concatenate(outcomes)

    def record(self, entrants: Sequence[Entrant], seed: int, jitter: float) -> Replay:
        match = FlagMatch(self._battle(), seed, jitter)
        recorder = Recorder(match.battle)
        play(match, entrants, recorder.watch)
        return build_replay(recorder, self.scenario, [entrant.label for entrant in entrants])

    def _play_tactics(
        self,
        tactics: NDArray[np.int8],
        entrants: NDArray[np.int64],
        seeds: NDArray[np.uint64],
        jitter: float,
    ) -> Outcomes:
        """A tactic is a standing order, so a batch of whole games is one compiled call."""
        battle, results = self._battle(), new_records(Result, len(seeds))
        if tactics.shape[1:] != battle.weights.shape:
            raise InputError(f"Tactics must be {battle.weights.shape}, not {tactics.shape[1:]}.")
        play_games(battle, tactics, entrants, seeds, float(jitter), results)
        return columns(results)

    def _battle(self) -> Battle:
        if not hasattr(self._per_thread, "battle"):
            self._per_thread.battle = new_battle(self.rules, self.scenario.mover_count)
        battle: Battle = self._per_thread.battle
        return battle
