"""Play the same players on many seeds, and count."""

import functools
import hashlib
import itertools
import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.lib.recfunctions import structured_to_unstructured
from numpy.typing import NDArray

from searoom._seeds import game_seeds
from searoom.arena.game import Game
from searoom.arena.match import DRAW, Outcomes, PlayerFactory, steps_in
from searoom.arena.replay import Replay
from searoom.reports.intervals import Floats, WinRate, design_effect
from searoom.runs.progress import Listener, Progress
from searoom.runs.workers import MAX_BATCH, Workers, cut_up, in_order
from searoom.training.players import PlayerSpec

# The longest that one job should take, so that progress keeps coming.
JOB_MILLISECONDS = 250
# Until some are timed, games are taken to be this many times slower than their game says.
CAUTION = 100
# Results are summed in at most this many blocks of starts, so that memory does not grow.
BLOCKS = 128
ENDS = 0, 1, DRAW
# What a win, a loss and a draw each count for.
WINS, POINTS, GAMES = (1, 0, 0), (1, 0, 0.5), (1, 1, 1)
_ALL = slice(None)
# Words to show beside the progress, which may depend on the stats that have just grown.
Note = str | Callable[["MatchStats"], str]


class Pairing(NamedTuple):
    """A scenario with its players seated."""

    game: Game
    factories: Sequence[PlayerFactory]
    seat: int  # of the player whose results are counted


@dataclass(frozen=True)
class Series:
    """Games that go round the pairings. Their seeds are a stream that training never uses."""

    pairings: Sequence[Pairing]
    games: int
    seed: int
    jitter: float

    @classmethod
    def of(
        cls,
        scenarios: Sequence[Game],
        players: Sequence[PlayerSpec],
        seats: Sequence[int],
        terms: tuple[int, int, float],
    ) -> Self:
        """The first player takes each of `seats` in turn, on each scenario in turn."""
        pairings = []
        for game, seat in itertools.product(scenarios, seats):
            seated = enumerate(players[:: -1 if seat else 1])
            pairings.append(Pairing(game, [player.seated(game, at) for at, player in seated], seat))
        return cls(pairings, *terms)

    def play(self, start: int, stop: int) -> Outcomes:
        seeds, count = game_seeds(self.seed, "match", start, stop - start), len(self.pairings)
        parts = []
        for offset in range(min(count, len(seeds))):
            game, factories, _ = self.pairings[(start + offset) % count]
            parts.append(game.play(factories, seeds[offset::count].copy(), self.jitter))
        by_pairing = (np.arange(len(seeds)) % count).argsort(kind="stable")
        return np.concatenate(parts)[by_pairing.argsort()]

    def seats(self, start: int, stop: int) -> NDArray[np.int64]:
        return np.array([pairing.seat for pairing in self.pairings])[
            np.arange(start, stop) % len(self.pairings)
        ]


class Counted(NamedTuple):
    """One game of a series."""

    number: int
    winner: int  # a seat, or DRAW
    seconds: float


class MatchStats:
    """What a series came to. An end is 0 if the counted player won, 1 if it lost, or DRAW."""

    def __init__(self, series: Series) -> None:
        self.series, self.games, self.steps = series, 0, 0
        # In thousandths, so that the sums do not depend on how games were batched.
        self._totals = {
            name: np.zeros(2, np.int64) for name in series.pairings[0].game.info.measures
        }
        # By pairing, block and end. A block holds whole rounds, each of one game at every pairing.
        blocks = min(math.ceil(series.games / len(series.pairings)), BLOCKS)
        self._counts = np.zeros((len(series.pairings), blocks, len(ENDS)), np.int32)
        self._first_outcomes: dict[int, bytes] = {}  # by pairing
        self._differs = np.full(len(series.pairings), series.jitter > 0)
        self._first_games: dict[int, Counted] = {}  # by end
        self._milliseconds = 0
        self._hash = hashlib.sha256()

    def add(self, outcomes: Outcomes) -> None:
        numbers = np.arange(self.games, self.games + len(outcomes))
        rounds, pairings = np.divmod(numbers, len(self.series.pairings))
        seats = self.series.seats(self.games, self.games + len(outcomes))
        ends = np.where(outcomes["winner"] == DRAW, DRAW, outcomes["winner"] != seats)
        np.add.at(self._counts, (pairings, rounds % BLOCKS, ends), 1)
        for end, place in zip(*np.unique(ends, return_index=True), strict=True):
            self._first_games.setdefault(int(end), counted(numbers[place], outcomes[place]))
        for pairing in np.unique(pairings[~self._differs[pairings]]).tolist():
            self._look_for_difference(pairing, outcomes[pairings == pairing])
        self.games += len(outcomes)
        self.steps += steps_in(outcomes) or 0
        self._milliseconds += int(np.rint(outcomes["seconds"] * 1000).sum())
        self._hash.update(outcomes.tobytes())
        for name, total in self._totals.items():
            total += np.rint(outcomes[name] * 1000).astype(np.int64).sum(axis=0)

    def _look_for_difference(self, pairing: int, outcomes: Outcomes) -> None:
        """Only the games can tell whether the players have chance of their own."""
        values = structured_to_unstructured(outcomes, np.dtype(np.float64))
        first = self._first_outcomes.setdefault(pairing, values[0].tobytes())
        self._differs[pairing] = values.tobytes() != first * len(values)

    @property
    def games_differ(self) -> bool:
        return bool(self._differs.any())

    @property
    def ends(self) -> dict[int, int]:
        return {end: int(self._counts[..., end].sum()) for end in ENDS}

    def by_block(self, worth: Sequence[float], pairings: slice = _ALL) -> Floats:
        """Sum what each game is worth, given by end. Series of one seed share a block's starts."""
        return np.asarray(self._counts[pairings].sum(axis=0) @ worth, np.float64)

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
        return self.rate(WINS)

    @property
    def score(self) -> WinRate:
        """The share of the points, a draw being ½."""
        return self.rate(POINTS)

    def rate(self, worth: Sequence[float], pairings: slice = _ALL) -> WinRate:
        """A pairing whose games were all the same game counts as one game's evidence."""
        by_pairing = self._counts[pairings].sum(axis=1)
        counts = zip((by_pairing @ worth).tolist(), by_pairing.sum(axis=1).tolist(), strict=True)
        return WinRate.pooled(
            WinRate.of(wins, games, games if differs else 1)
            for (wins, games), differs in zip(counts, self._differs[pairings], strict=True)
            if games
        )

    @property
    def typical(self) -> Counted:
        """The first game with the most common end: a replay should not flatter."""
        return self._first_games[max(ENDS, key=self.ends.__getitem__)]


def counted(number: int, outcome: Any) -> Counted:
    return Counted(int(number), int(outcome["winner"]), float(outcome["seconds"]))


def pooled_score(several: Iterable[MatchStats], pairings: slice = _ALL) -> WinRate:
    """Pool series of one seed and length, which share their starts and so their luck."""
    counts = list(several)
    points = np.array([stats.by_block(POINTS, pairings) for stats in counts])
    effect = design_effect(points, counts[0].by_block(GAMES, pairings))
    if not any(stats.games_differ for stats in counts):
        effect = len(counts)
    return WinRate.pooled((stats.rate(POINTS, pairings) for stats in counts), effect)


def _played(several: Sequence[Series], workers: Workers) -> Iterator[tuple[int, Outcomes]]:
    """Yield outcomes in order, with their series' index. Each job's time sizes the next ones."""
    milliseconds = 0.0

    def jobs() -> Iterator[Callable[[], tuple[int, Outcomes, float]]]:
        for index, series in enumerate(several):
            guess, start = CAUTION * series.pairings[0].game.game_milliseconds, 0
            least = workers.least_job(series.games)
            while start < series.games:
                most = min(int(JOB_MILLISECONDS / (milliseconds or guess)), MAX_BATCH)
                _, size = next(cut_up(series.games - start, max(workers.count, 2), least, most))
                yield functools.partial(_play, index, series, start, start + size)
                start += size

    for index, outcomes, seconds in in_order(workers, jobs()):
        milliseconds = 1000 * seconds / len(outcomes)
        yield index, outcomes


def _play(index: int, series: Series, start: int, stop: int) -> tuple[int, Outcomes, float]:
    began = time.perf_counter()
    return index, series.play(start, stop), time.perf_counter() - began


def play_series(
    several: Sequence[Series], workers: Workers, tell: Listener, note: Note = ""
) -> list[MatchStats]:
    counts, played, total = list(map(MatchStats, several)), 0, sum(one.games for one in several)
    for place, outcomes in _played(several, workers):
        counts[place].add(outcomes)
        played += len(outcomes)
        tell(Progress(played, total, note(counts[place]) if callable(note) else note))
    return counts


def outcomes_of(series: Series, workers: Workers) -> Outcomes:
    return outcomes_by_series([series], workers, lambda _: None, "")[0]


def outcomes_by_series(
    several: Sequence[Series], workers: Workers, tell: Listener, note: str
) -> list[Outcomes]:
    parts: list[list[Outcomes]] = [[] for _ in several]
    played, total = 0, sum(one.games for one in several)
    for place, outcomes in _played(several, workers):
        parts[place].append(outcomes)
        played += len(outcomes)
        tell(Progress(played, total, note))
    return [np.concatenate(part) for part in parts]


def replay_of(series: Series, number: int) -> Replay:
    game, factories, _ = series.pairings[number % len(series.pairings)]
    return game.record(
        factories, int(game_seeds(series.seed, "match", number, 1)[0]), series.jitter
    )
