"""One small run of the tactics paper's experiments, and what is read from its games."""

import dataclasses
import functools
import hashlib
import json
import statistics
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from searoom._files import read_json, write_json
from searoom.arena.game import Game
from searoom.arena.match import Outcomes, wins
from searoom.arena.replay import Replay
from searoom.commands.evolve import Experiment
from searoom.errors import InputError
from searoom.evolution.method import Generation
from searoom.games.flag.tracks import plans_of
from searoom.training.champions import champions_document
from searoom.training.methods import MethodSpec
from searoom.training.players import PlayerSpec
from searoom.training.series import Series, replay_of

# The paper finds a good tactic for scenario 1 by this generation.
EARLY = 4
# A duel's fittest are watched at every so many generations.
WATCH_EVERY = 5
CURVES = ("best_fitness", "mean_fitness", "best_wins", "mean_wins")
ENDING = ("attackers_left", "defenders_left", "nearest", "leader_sunk")


@dataclass(frozen=True)
class Run:
    """All is from the starts as written."""

    scenario: str
    method: str
    seed: int
    games: int
    champion: dict[str, Any]
    curves: dict[str, list[float]]  # the attackers', by generation; only the paper's are compared
    wins: bool = False
    tactics: list[str] = field(default_factory=list)
    ending: dict[str, float] = field(default_factory=dict)  # ENDING, of the champion's game
    wins_alone: bool = False  # one of the champion's boats can, with the rest at home
    early_wins: bool = False  # of the fittest in generation EARLY
    early_losses: int = 0
    defences: list[list[str]] = field(default_factory=list)  # a duel's, in the watched generations


@dataclass(frozen=True)
class Job:
    """The same run as `searoom evolve` makes, less its store and pages, which would cost more."""

    game: Game
    scenario: str
    method: str
    settings: Mapping[str, Any]
    seed: int
    games: int
    folder: Path

    @functools.cached_property
    def path(self) -> Path:
        terms = json.dumps([self.game.document(), self.settings, self.games], sort_keys=True)
        digest = hashlib.sha256(terms.encode()).hexdigest()[:12]
        return self.folder / f"{self.scenario}-{self.method}-{self.seed}-{digest}.json"

    def __call__(self) -> Run:
        path = self.path
        if not path.exists():
            write_json(path, dataclasses.asdict(self._run()))
        try:
            return Run(**read_json(path))
        except (InputError, TypeError):
            raise InputError(f"{path}: is damaged. Delete it, to have it run anew.") from None

    def _run(self) -> Run:
        champion, generations = self._evolve()
        attackers = [one for one in generations if one.side == 0]
        curves = {name: [float(getattr(one, name)) for one in attackers] for name in CURVES}
        terms = self.scenario, self.method, self.seed, self.games, champion, curves
        if self.game.seats == 2:
            return Run(*terms, defences=self._defences(generations))
        early = (
            self.game.family.document(attackers[: EARLY + 1][-1].best, 0) if attackers else champion
        )
        outcome, early_outcome = as_written(self.game, champion), as_written(self.game, early)
        return Run(
            *terms,
            wins=bool(wins(outcome)[0]),
            tactics=list(plans_of(watched(self.game, champion)).named),
            ending={name: outcome[name][0].item() for name in ENDING},
            wins_alone=any(wins(as_written(self.game, one))[0] for one in _boats_alone(champion)),
            early_wins=bool(wins(early_outcome)[0]),
            early_losses=len(early["boats"]) - int(early_outcome["attackers_left"][0]),
        )

    def _evolve(self) -> tuple[dict[str, Any], list[Generation]]:
        method_spec = MethodSpec.find(self.method, self.game.info.methods)
        experiment = Experiment([self.game], method_spec, self.settings, self.seed, [])
        method, played, generations = experiment.training.method, 0, list[Generation]()
        while played < self.games:
            matches = method.ask(self.games - played)
            news = method.tell(matches.ids, experiment.runner.play(matches))
            generations += [item for item in news if isinstance(item, Generation)]
            played += len(matches)
        return champions_document(method, self.game.family.document), generations

    def _defences(self, generations: list[Generation]) -> list[list[str]]:
        """Name what a generation's fittest defenders do against its fittest attackers."""
        pairs = list(zip(generations[::2], generations[1::2], strict=False))
        defences = []
        for pair in pairs[WATCH_EVERY::WATCH_EVERY] if self.method == "paper" else ():
            players = [self.game.family.document(one.best, one.side) for one in pair]
            tactics = plans_of(watched(self.game, *players)).tactics
            defences.append([tactic.name for tactic in tactics if tactic.side == 1])
        return defences


def fresh_wins(game: Game, games: int, attackers: PlayerSpec, seed: int) -> float:
    """In a duel, that is the mean against the hand-coded defenders."""
    defences = [[PlayerSpec(name)] for name in game.info.hand_coded] if game.seats == 2 else [[]]
    terms = games, seed, game.info.default_jitter
    series = [Series.of([game], [attackers, *defence], [0], terms) for defence in defences]
    return statistics.fmean(wins(one.play(0, games)).mean() for one in series)


def _boats_alone(champion: dict[str, Any]) -> list[dict[str, Any]]:
    """A boat that nothing draws stays home."""
    boats = champion["boats"]
    idle = {key: [0] * len(boats[0][key]) for key in ("attackers", "defenders")} | {"flag": 0}
    return [
        champion | {"boats": [boat if place == alone else idle for place, boat in enumerate(boats)]}
        for alone in range(len(boats))
    ]


def _one_game(game: Game, documents: tuple[dict[str, Any], ...]) -> Series:
    return Series.of([game], [PlayerSpec("evolved", one) for one in documents], [0], (1, 0, 0.0))


def as_written(game: Game, *documents: dict[str, Any]) -> Outcomes:
    return _one_game(game, documents).play(0, 1)


def watched(game: Game, *documents: dict[str, Any]) -> Replay:
    replay = replay_of(_one_game(game, documents), 0)
    assert isinstance(replay, Replay)
    return replay
