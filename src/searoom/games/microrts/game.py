"""microRTS, as an arena game.

Each worker is a process of its own, because the engine numbers all its units from one counter.

The built-in `recruit` was set by hand. `sapper` adds `seclusion`, and the four control genes for a
way that is shut. `admiral` evolved in about 30 CPU-minutes against Mayari, WorkerRush and
LightRush, on the eight maps of the ladder in docs/figures.md, with:

    --from microrts/sapper --games 2200 --set self_play=false --set games_each=8 --set season=12

A map that is named twice is played twice as often. The first three and DoubleGame24x24 were named
twice, and TwoBasesBarracks16x16 three times.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from searoom._files import read_json
from searoom.arena.game import Game, GameInfo
from searoom.arena.match import DRAW, Outcomes, PlayerFactory, wins
from searoom.arena.replay import Replay
from searoom.arena.replay.recorder import ReplayStyle
from searoom.evolution.method import Floats
from searoom.games.microrts.bots import BOTS, bot_maker
from searoom.games.microrts.catalogue import catalogue
from searoom.games.microrts.control import CONTROL_GENES
from searoom.games.microrts.engine import ONE_GAME
from searoom.games.microrts.jars import load_bot
from searoom.games.microrts.match import MicroRtsMatch
from searoom.games.microrts.scenario import Scenario, read_scenario
from searoom.games.microrts.state import CYCLES_PER_SECOND
from searoom.imai.family import ImaiFamily
from searoom.imai.genome import ALL_GENES, SECLUSION, Genome
from searoom.spatial.terrain import terrain_from_rows

# Raised whenever the same scenario, players and seed would give another game.
RULES_VERSION = 1
PRESETS = Path(__file__).with_name("players")
DRAWN, LEAD_WEIGHT, TRADE_WEIGHT, TOKEN_LOSS = -0.3, 0.3, 0.5, 5.0
CHARTS = {"harvested": "Harvested", "army_value": "Army value", "lost_value": "Value lost"}


class MicroRtsImai(ImaiFamily):
    presets: ClassVar[Mapping[str, str]] = {
        "microrts/admiral": "The best IMAI that evolution has found.",
        "microrts/recruit": "An IMAI that was set by hand, from which evolution starts.",
        "microrts/sapper": "The recruit, with the genes for walls and crowds set by hand.",
    }
    preset_folder = PRESETS
    genes = (*ALL_GENES, SECLUSION, *CONTROL_GENES)
    start = Genome.from_document(read_json(PRESETS / "recruit.json"), "recruit")


class MicroRtsGame(Game):
    info = GameInfo(
        "microrts",
        generated_names={
            "microrts/NAME": "One of microRTS's maps, such as microrts/basesWorkers16x16."
        },
        families=[MicroRtsImai],
        players={f"microrts/{name}": bot_maker(name) for name in BOTS},
        player_loaders={".jar": load_bot},
        hand_coded=tuple(
            f"microrts/{name}" for name in ("WorkerRush", "LightRush", "Coac", "Mayari")
        ),
        measures=("harvested", "army_value", "lost_value", "refused_orders", "bot_errors"),
        score_name="Value destroyed, less value lost",
        replay_style=ReplayStyle(is_tiled=True, charts=CHARTS),
        rules_version=RULES_VERSION,
        default_games=4000,
        fresh_games=24,
        why_no_environment="microRTS has its own, in MicroRTS-Py.",
    )
    scenario: Scenario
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

    def fitness(self, outcomes: Outcomes, seat: int) -> Floats:
        return margin(seat, outcomes)

    def score(self, outcomes: Outcomes, seat: int) -> Floats:
        return np.asarray(outcomes["lost_value"][:, 1 - seat] - outcomes["lost_value"][:, seat])

    def play(
        self, factories: Sequence[PlayerFactory], seeds: NDArray[np.uint64], jitter: float
    ) -> Outcomes:
        with ONE_GAME:
            return super().play(factories, seeds, jitter)

    def start(self, seed: int, jitter: float) -> MicroRtsMatch:
        return MicroRtsMatch(self.scenario, self._is_open, seed)

    def record(self, factories: Sequence[PlayerFactory], seed: int, jitter: float) -> Replay:
        with ONE_GAME:
            return super().record(factories, seed, jitter)

    def describe_result(self, outcome: Any) -> str:
        if outcome["winner"] == DRAW:
            return super().describe_result(outcome)
        cycle = round(outcome["seconds"] * CYCLES_PER_SECOND)
        return f"{self.info.sides[outcome['winner']]} wins in cycle {cycle:,}"


def margin(seat: int, outcomes: Outcomes) -> Floats:
    """The result, plus the lead all through the game, plus how well units were traded."""
    end = np.where(outcomes["winner"] == DRAW, DRAWN, 2 * wins(outcomes, seat) - 1)
    lost = outcomes["lost_value"]
    trade = (lost[..., 1 - seat] - lost[..., seat]) / (lost.sum(axis=-1) + TOKEN_LOSS)
    lead = (1 - 2 * seat) * outcomes["past_lead"]
    return np.asarray(end + LEAD_WEIGHT * lead + TRADE_WEIGHT * trade)
