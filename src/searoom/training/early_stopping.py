"""End a run once its champion surely wins over 99% of its games.

The run is looked at after every `LOOK_EVERY` games. A champion that is new since the last look
plays `TEST_GAMES` of its own, which neither training, another look nor the verdict shares. They
are outside the budget and the digest, and the method is not told of them.

A champion that wins just 99% passes with a chance of 0.075%. That makes under 5% for all the
looks of 300,000 games together.
"""

import functools
from collections.abc import Sequence

import numpy as np

from searoom._seeds import game_seeds
from searoom.arena.game import Game
from searoom.arena.match import Outcomes
from searoom.runs.metadata import Json
from searoom.runs.store import RunStore
from searoom.runs.workers import Workers, cut_up, in_order
from searoom.training.players import PlayerSpec
from searoom.training.series import Series

LOOK_EVERY = 5000
TEST_GAMES, MOST_LOSSES = 2000, 7
# Most champions fail long before the end, so the losses are counted this often.
STAGE_GAMES = 200


class EarlyStopper:
    """For a game with one player. It keeps no state, so a resumed run stops at the same point."""

    def __init__(
        self, games: Sequence[Game], store: RunStore, jitter: float, workers: Workers
    ) -> None:
        self._games, self._store, self._jitter, self._workers = games, store, jitter, workers
        metadata = store.metadata()
        self._seed, self._budget = metadata.seed, metadata.budget

    def next_look(self, played: int) -> int:
        return (played // LOOK_EVERY + 1) * LOOK_EVERY

    def stops_at(self, played: int) -> bool:
        """Say whether the run ends here. If so, store that as its budget."""
        if played % LOOK_EVERY:
            return False
        earlier, champion = (self._store.champion_after(0, played - n) for n in (LOOK_EVERY, 0))
        if champion == earlier or (losses := self._losses(champion, played)) > MOST_LOSSES:
            return False
        test = {"budget": self._budget, "games": TEST_GAMES, "wins": TEST_GAMES - losses}
        self._store.update(budget=played, early_stop=test)
        return True

    def _losses(self, champion: Json, played: int) -> int:
        """Count the games that it does not win, until they are too many."""
        seed = int(game_seeds(self._seed, "early stopping", played, 1)[0])
        terms = TEST_GAMES, seed, self._jitter
        series, losses = Series.of(self._games, [PlayerSpec("champion", champion)], [0], terms), 0
        for first in range(0, TEST_GAMES, STAGE_GAMES):
            outcomes = self._play(series, first, min(STAGE_GAMES, TEST_GAMES - first))
            losses += int(np.sum(outcomes["winner"] != 0))
            if losses > MOST_LOSSES:
                break
        return losses

    def _play(self, series: Series, first: int, count: int) -> Outcomes:
        parts = cut_up(count, self._workers.count, self._workers.least_job(count))
        jobs = (functools.partial(series.play, first + start, first + end) for start, end in parts)
        return np.concatenate(list(in_order(self._workers, jobs)))
