"""Play the same players on many seeds, and count."""

import dataclasses
import functools
import hashlib
import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from searoom._seeds import game_seeds
from searoom.analysis.intervals import WinRate
from searoom.arena.match import DRAW, Entrant, Outcomes
from searoom.arena.replay import Replay
from searoom.arena.rts_replay import RtsReplay
from searoom.experiments.players import Contender
from searoom.games.contract import Game
from searoom.runs.workers import Workers, cut_up, in_order

# The longest that one job should take, so that progress keeps coming.
JOB_MILLISECONDS = 250


class Table(NamedTuple):
    """A scenario with its players seated."""

    game: Game
    entrants: Sequence[Entrant]
    seat: int  # of the player whose results are counted


@dataclass(frozen=True)
class Series:
    """Games that go round the tables. Their seeds are a stream that training never uses."""

    tables: Sequence[Table]
    games: int
    seed: int
    jitter: float

    @classmethod
    def of(
        cls,
        scenarios: Sequence[Game],
        players: Sequence[Contender],
        seats: Sequence[int],
        terms: tuple[int, int, float],
    ) -> Self:
        """The first player takes each of `seats` in turn, on each scenario in turn."""
        tables = []
        for game, seat in itertools.product(scenarios, seats):
            seated = enumerate(players[:: -1 if seat else 1])
            tables.append(Table(game, [player.seated(game, at) for at, player in seated], seat))
        return cls(tables, *terms)

    def play(self, start: int, stop: int) -> Outcomes:
        seeds, count = game_seeds(self.seed, "match", start, stop - start), len(self.tables)
        parts = []
        for offset in range(min(count, len(seeds))):
            game, entrants, _ = self.tables[(start + offset) % count]
            parts.append(game.play(entrants, seeds[offset::count].copy(), self.jitter))
        by_table = (np.arange(len(seeds)) % count).argsort(kind="stable")
        return np.concatenate(parts)[by_table.argsort()]

    def seats(self, start: int, stop: int) -> NDArray[np.int64]:
        return np.array([table.seat for table in self.tables])[
            np.arange(start, stop) % len(self.tables)
        ]


class Tally:
    """What a series came to. An end is 0 if the counted player won, 1 if it lost, or DRAW."""

    def __init__(self, series: Series) -> None:
        self.series, self.games = series, 0
        # In thousandths, so that the sums do not depend on how games were batched.
        self._totals = {name: np.zeros(2, np.int64) for name in series.tables[0].game.measures}
        self.ends = {0: 0, 1: 0, DRAW: 0}
        self.first_with_end: dict[int, int] = {}
        self._milliseconds = 0
        self._hash = hashlib.sha256()

    def add(self, outcomes: Outcomes) -> None:
        seats = self.series.seats(self.games, self.games + len(outcomes))
        ends = np.where(outcomes["winner"] == DRAW, DRAW, outcomes["winner"] != seats)
        for end in self.ends:
            places = np.flatnonzero(ends == end)
            self.ends[end] += len(places)
            if len(places):
                self.first_with_end.setdefault(end, self.games + int(places[0]))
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
    def score(self) -> WinRate:
        """The share of the points, a draw being ½."""
        return WinRate.of(self.ends[0] + self.ends[DRAW] / 2, self.games)

    @property
    def typical_game(self) -> int:
        """The first game with the most common end: a replay should not flatter."""
        return self.first_with_end[max(self.ends, key=lambda end: self.ends[end])]


def _jobs(
    several: Sequence[Series], workers: Workers
) -> Iterator[Callable[[], tuple[int, Outcomes]]]:
    for place, series in enumerate(several):
        most = int(JOB_MILLISECONDS / series.tables[0].game.game_milliseconds)
        least = workers.least_job(series.games)
        for start, stop in cut_up(series.games, max(workers.count, 2), least, most):
            yield functools.partial(_play, place, series, start, stop)


def _play(place: int, series: Series, start: int, stop: int) -> tuple[int, Outcomes]:
    return place, series.play(start, stop)


def tallies(
    several: Sequence[Series], workers: Workers, on_batch: Callable[[int, int, Tally], None]
) -> list[Tally]:
    """`on_batch` is told the games played, the games in all, and the tally that has grown."""
    counts, played, total = list(map(Tally, several)), 0, sum(one.games for one in several)
    for place, outcomes in in_order(workers, _jobs(several, workers)):
        counts[place].add(outcomes)
        played += len(outcomes)
        on_batch(played, total, counts[place])
    return counts


def outcomes_of(series: Series, workers: Workers) -> Outcomes:
    return np.concatenate([part for _, part in in_order(workers, _jobs([series], workers))])


def replay_of(series: Series, number: int) -> Replay | RtsReplay:
    game, entrants, _ = series.tables[number % len(series.tables)]
    return game.record(entrants, int(game_seeds(series.seed, "match", number, 1)[0]), series.jitter)


def typical_replay(tally: Tally) -> Replay | RtsReplay:
    series, number = tally.series, tally.typical_game
    game, entrants, seat = series.tables[number % len(series.tables)]
    starts = f"moved by up to {series.jitter:g} cell{'' if series.jitter == 1 else 's'}"
    keeps_seat = all(table.seat == seat for table in series.tables)
    counted = game.sides[seat] if keeps_seat else f"the {entrants[seat].label}"
    caption = (
        f"Game {number + 1:,} of {tally.games:,}, with starts "
        f"{starts if series.jitter else 'as written'} (seed {series.seed}). "
        f"{counted.capitalize()} won {tally.ends[0]:,}."
    )
    return dataclasses.replace(replay_of(series, number), caption=caption)
