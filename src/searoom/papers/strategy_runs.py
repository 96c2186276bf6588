"""One run of the strategy paper's experiment, and what is read from its games."""

import dataclasses
import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import TypeAdapter, ValidationError

from searoom._files import read_json, write_json
from searoom.arena.game import Game
from searoom.arena.match import DRAW, Outcomes
from searoom.commands.evolve import Experiment
from searoom.errors import InputError
from searoom.evolution.method import Benchmark, Generation
from searoom.runs.workers import Promise, Workers
from searoom.training.benchmarking import Benchmarker
from searoom.training.champions import champions_document
from searoom.training.match_runner import joined
from searoom.training.methods import MethodSpec
from searoom.training.players import PlayerSpec
from searoom.training.series import Series, outcomes_of

OPPONENTS = ("rusher", "defender", "balanced")
# The most games that are played between two reports of progress.
BATCH = 48


class Endings(NamedTuple):
    """How one player's games ended."""

    games: int
    full_length: int
    wins: int
    draws: int
    wins_from_behind: int  # on income, while trailing in points and army

    @classmethod
    def of(cls, outcomes: Outcomes, seats: NDArray[np.int64]) -> Self:
        is_full, winners = ~outcomes["destroyed"].any(axis=1), outcomes["winner"]
        has_won, is_behind = winners == seats, (1 - 2 * seats) * outcomes["lead"] < 0
        counted = is_full, has_won, winners == DRAW, is_full & has_won & is_behind
        return cls(len(seats), *(int(games.sum()) for games in counted))

    @classmethod
    def total(cls, several: Sequence[Self]) -> Self:
        return cls(*map(sum, zip(*several, strict=True)))

    @property
    def points(self) -> float:
        return self.wins + self.draws / 2


def meet(
    game: Game, players: Sequence[PlayerSpec], games: int, seed: int, pool: Workers
) -> Endings:
    """Play fresh games in both seats, and count them for the first player."""
    series = Series.of([game], players, [0, 1], (games, seed, game.info.default_jitter))
    return Endings.of(outcomes_of(series, pool), series.seats(0, games))


@dataclass(frozen=True)
class Run:
    seed: int
    champion: dict[str, Any]
    benchmarks: list[Benchmark]  # against each of OPPONENTS in turn; only `paper` has them
    endings: dict[str, Endings]  # the champion's, by opponent
    self_play: Endings  # of the last fifth of the training games, counted for each one's winner


@dataclass(frozen=True)
class Job:
    """The same run as `searoom evolve` makes, less the games and pages that no claim reads."""

    name: str
    game: Game
    method: str
    settings: dict[str, Any]
    seed: int
    games: int
    fresh_games: int

    def finish(self, folder: Path, pool: Workers, tell: Callable[[int], None]) -> Run:
        """Read the run from `folder`, making it first if need be. `tell` hears the games played."""
        path = folder / f"{self.name}-{self.seed}-{self.games}.json"
        if not path.exists():
            write_json(path, dataclasses.asdict(self._run(pool, tell)))
        return read_run(path)

    def _run(self, pool: Workers, tell: Callable[[int], None]) -> Run:
        game, method_spec = self.game, MethodSpec.find(self.method, self.game.info.methods)
        experiment = Experiment([game], method_spec, self.settings, self.seed, [])
        outcomes, benchmarks = self._train(experiment, pool, tell)
        champion = champions_document(experiment.training.method, game.family.document)
        player, terms = PlayerSpec("champion", champion), (self.fresh_games, self.seed, pool)
        endings = {
            name: meet(game, [player, PlayerSpec(name)], *terms) for name in game.info.hand_coded
        }
        late = outcomes[len(outcomes) * 4 // 5 :]
        self_play = Endings.of(late, (late["winner"] == 1).astype(np.int64))
        return Run(self.seed, champion, benchmarks, endings, self_play)

    def _train(
        self, experiment: Experiment, pool: Workers, tell: Callable[[int], None]
    ) -> tuple[Outcomes, list[Benchmark]]:
        method, played, outcomes = experiment.training.method, 0, []
        benchmarker = Benchmarker([self.game], OPPONENTS, self.seed, {})
        pending: list[Promise[list[Benchmark]]] = []
        while played < self.games:
            matches = method.ask(min(BATCH, self.games - played))
            outcomes.append(joined(experiment.runner.start(pool, matches)))
            played += len(matches)
            for item in method.tell(matches.ids, outcomes[-1]):
                if isinstance(item, Generation) and self.method == "paper":
                    terms = len(pending), played, item, len(pending) % 2
                    pending.append(pool.submit(functools.partial(benchmarker.play, *terms)))
            tell(played)
        return np.concatenate(outcomes), [row for rows in pending for row in rows.result()]


def read_run(path: Path) -> Run:
    try:
        return TypeAdapter(Run).validate_python(read_json(path))
    except (InputError, ValidationError):
        raise InputError(f"{path}: is damaged. Delete it, to have it run anew.") from None
