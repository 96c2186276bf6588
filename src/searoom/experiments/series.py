"""Play the same players on many seeds, and count."""

import dataclasses
import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from searoom._seeds import game_seeds
from searoom.analysis.intervals import WinRate
from searoom.arena.match import DRAW, Entrant, Outcomes
from searoom.arena.replay import Replay
from searoom.arena.rts_replay import RtsReplay
from searoom.games.contract import Game
from searoom.runs.workers import Pace, Workers


@dataclass(frozen=True)
class Series:
    """Games numbered from 0. Their seeds are a stream of their own, never used in training."""

    game: Game
    entrants: Sequence[Entrant]
    seed: int
    jitter: float

    def play(self, first: int, count: int) -> Outcomes:
        seeds = game_seeds(self.seed, "match", first, count)
        return self.game.play(self.entrants, seeds, self.jitter)


class Tally:
    """What a series of games came to."""

    def __init__(self, measures: Iterable[str]) -> None:
        self.games = 0
        # In thousandths, so that the sums do not depend on how games were batched.
        self._totals = {name: np.zeros(2, np.int64) for name in measures}
        self.ends = {0: 0, 1: 0, DRAW: 0}  # by winner
        self._first_with_end: dict[int, int] = {}
        self._milliseconds = 0
        self._hash = hashlib.sha256()

    def add(self, outcomes: Outcomes) -> None:
        for end in self.ends:
            places = np.flatnonzero(outcomes["winner"] == end)
            self.ends[end] += len(places)
            if len(places):
                self._first_with_end.setdefault(end, self.games + int(places[0]))
        self.games += len(outcomes)
        self._milliseconds += int(np.rint(outcomes["seconds"] * 1000).sum())
        self._hash.update(outcomes.tobytes())
        for name, total in self._totals.items():
            total += np.rint(outcomes[name] * 1000).astype(np.int64).sum(axis=0)

    @property
    def means(self) -> dict[str, list[float]]:
        return {name: (total / 1000 / self.games).tolist() for name, total in self._totals.items()}

    @property
    def game_seconds(self) -> float:
        return self._milliseconds / 1000

    @property
    def digest(self) -> str:
        return self._hash.hexdigest()

    @property
    def win_rate(self) -> WinRate:
        return WinRate.of(self.ends[0], self.games)

    @property
    def typical_game(self) -> int:
        """The first game with the most common end: a replay should not flatter."""
        return self._first_with_end[max(self.ends, key=lambda end: self.ends[end])]


def play_series(
    series: Series, games: int, workers: Workers, on_batch: Callable[[Tally], None] | None = None
) -> Tally:
    tally, pace = Tally(series.game.measures), Pace(workers.least_batch)
    while tally.games < games:
        count = min(pace.games, games - tally.games)
        tally.add(workers.play(count, lambda a, b: series.play(tally.games + a, b - a)))
        pace.played(count)
        if on_batch:
            on_batch(tally)
    return tally


def typical_replay(series: Series, tally: Tally) -> Replay | RtsReplay:
    number = tally.typical_game
    seed = int(game_seeds(series.seed, "match", number, 1)[0])
    replay = series.game.record(series.entrants, seed, series.jitter)
    starts = f"moved by up to {series.jitter:g} cell{'' if series.jitter == 1 else 's'}"
    caption = (
        f"Game {number + 1:,} of {tally.games:,}, with starts "
        f"{starts if series.jitter else 'as written'} (seed {series.seed}). "
        f"{series.game.sides[0].capitalize()} won {tally.ends[0]:,}."
    )
    return dataclasses.replace(replay, caption=caption)
