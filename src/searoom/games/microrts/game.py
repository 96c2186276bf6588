"""microRTS behind the contract that every game keeps."""

import functools
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from searoom._files import read_json
from searoom.arena.game import Rivals, Training
from searoom.arena.match import DRAW, Outcomes, PlayerFactory, play, wins
from searoom.arena.rts_replay import RtsReplay
from searoom.arena.seating import play_each, play_in_turn
from searoom.errors import InputError
from searoom.evolution.method import Floats, Genomes, Matches, Measures
from searoom.evolution.problem import Problem
from searoom.games.microrts.bots import BOTS, Bot
from searoom.games.microrts.catalogue import catalogue
from searoom.games.microrts.engine import ONE_GAME
from searoom.games.microrts.match import MicroMatch
from searoom.games.microrts.recorder import Recorder
from searoom.games.microrts.scenario import Scenario, read_scenario
from searoom.imai.genome import ALL_GENES, Genome
from searoom.imai.methods import ImaiMethods, formulas, read_imai
from searoom.spatial.terrain import terrain_from_rows

# Raised whenever the same scenario, players and seed would give another game.
RULES_VERSION = 1
PRESETS = Path(__file__).with_name("players")
# Games are dear, so one lineage sets out from a player that was made by hand.
METHODS = ImaiMethods(
    ALL_GENES,
    Genome.from_document(read_json(PRESETS / "recruit.json"), "recruit"),
    {"lineages": 1, "survivors": 1, "specialists": 0, "population": 16, "games_each": 6}
    | {"season": 15, "play_off": 48, "focus": 1, "jitter": 0.0},
)
DRAWN, LEAD_WEIGHT, TRADE_WEIGHT, TOKEN_LOSS = -0.3, 0.3, 0.5, 5.0


class MicroGame:
    kind: ClassVar[str] = "microrts"
    rules_version: ClassVar[int] = RULES_VERSION
    scenario_folder: ClassVar[Path] = Path(__file__).with_name("scenarios")  # none is shipped
    generated_names: ClassVar[Mapping[str, str]] = {
        "microrts/NAME": "One of microRTS's maps, such as microrts/basesWorkers16x16."
    }
    players: ClassVar[Mapping[str, str]] = {
        "microrts/admiral": "The best IMAI that evolution has found.",
        "microrts/recruit": "An IMAI that was set by hand, from which evolution starts.",
        **{f"microrts/{name}": about for name, (_, about) in BOTS.items()},
    }
    hand_coded: ClassVar[tuple[str, ...]] = tuple(
        f"microrts/{name}" for name in ("WorkerRush", "LightRush", "Coac", "Mayari")
    )
    baselines: ClassVar[tuple[str, ...]] = ()
    methods: ClassVar[Mapping[str, str]] = {
        "default": "Evolves from the recruit, by self-play and against any bots that are named.",
        "paper": "The steady-state genetic algorithm of Miles, Quiroz, Leigh and Louis.",
        "random": "Random genomes, judged as by the default.",
    }
    sides: ClassVar[tuple[str, str]] = ("Blue", "Red")
    default_games: ClassVar[int] = 4000
    fresh_games: ClassVar[int] = 24
    default_jitter: ClassVar[float] = 0.0
    needs_processes: ClassVar[bool] = True
    has_chance: ClassVar[bool] = True
    measures: ClassVar[tuple[str, ...]] = (
        *("harvested", "army_value", "lost_value"),
        *("refused_orders", "bot_errors"),
    )
    score_name: ClassVar[str] = "Value destroyed, less value lost"
    seats = 2
    game_milliseconds = 200.0

    def __init__(self, scenario: Scenario) -> None:
        assert scenario.land is not None
        self.scenario, self._is_open = scenario, terrain_from_rows(scenario.land)
        self._is_open.flags.writeable = False
        self.catalogue = catalogue()  # which finds out now whether the engine starts

    @classmethod
    def load(cls, table: Mapping[str, Any], source: Path) -> Self:
        return cls(read_scenario(table, source))

    @classmethod
    def generated(cls, name: str) -> Mapping[str, Any]:
        return {"game": "microrts", "map": name}

    @property
    def name(self) -> str:
        return self.scenario.name

    def document(self) -> dict[str, Any]:
        return self.scenario.model_dump(mode="json")

    def shared_terms(self) -> Mapping[str, Any]:
        return {}

    def builtin_player(self, name: str, seat: int) -> PlayerFactory:
        short = name.removeprefix("microrts/")
        if short in BOTS:
            return PlayerFactory(name, functools.partial(Bot, BOTS[short][0]))
        return read_imai(read_json(PRESETS / f"{short}.json"), name)

    def read_player(self, document: Mapping[str, Any], name: str, seat: int) -> PlayerFactory:
        return read_imai(document, name)

    def player_document(self, genome: Genomes, side: int) -> dict[str, Any]:
        return METHODS.as_imai(genome).document()

    def describe(self, document: Mapping[str, Any]) -> dict[str, str]:
        return formulas(document)

    def problem(self, seed: int, rivals: int) -> Problem:
        measures = [
            Measures(functools.partial(margin, seat), functools.partial(wins, seat=seat))
            for seat in range(self.seats)
        ]
        return Problem([METHODS.space], measures, seed, rivals)

    def training(self, method: str, settings: Mapping[str, Any], problem: Problem) -> Training:
        training = METHODS.prepare(method, settings, problem)
        _refuse_jitter(training.jitter)
        return training

    def play_matches(self, matches: Matches, rivals: Rivals, jitter: float) -> Outcomes:
        return play_in_turn(self, matches, METHODS.factory_of, rivals, jitter)

    def niches(self) -> None:
        return None

    def score(self, outcomes: Outcomes, seat: int) -> Floats:
        return np.asarray(outcomes["lost_value"][:, 1 - seat] - outcomes["lost_value"][:, seat])

    def unit_mix(self, outcomes: Outcomes, seat: int) -> dict[str, Floats]:
        return self.catalogue.value_of_units(outcomes["made"][:, seat])

    def play(
        self, factories: Sequence[PlayerFactory], seeds: NDArray[np.uint64], jitter: float
    ) -> Outcomes:
        with ONE_GAME:
            return play_each(self._start, factories, seeds, jitter)

    def _start(self, seed: int, jitter: float) -> MicroMatch:
        _refuse_jitter(jitter)
        return MicroMatch(self.scenario, self._is_open, seed)

    def record(self, factories: Sequence[PlayerFactory], seed: int, jitter: float) -> RtsReplay:
        with ONE_GAME:
            match = MicroMatch(self.scenario, self._is_open, seed)
            recorder = Recorder(match)
            play(match, factories, recorder.watch)
        return recorder.replay(self.scenario, self.sides, [factory.label for factory in factories])


def margin(seat: int, outcomes: Outcomes) -> Floats:
    """The result, plus the lead all through the game, plus how well units were traded."""
    end = np.where(outcomes["winner"] == DRAW, DRAWN, 2 * wins(outcomes, seat) - 1)
    lost = outcomes["lost_value"]
    trade = (lost[..., 1 - seat] - lost[..., seat]) / (lost.sum(axis=-1) + TOKEN_LOSS)
    lead = (1 - 2 * seat) * outcomes["past_lead"]
    return np.asarray(end + LEAD_WEIGHT * lead + TRADE_WEIGHT * trade)


def _refuse_jitter(jitter: float) -> None:
    if jitter:
        raise InputError("jitter: microRTS's maps are played as they are. Leave it at 0.")
