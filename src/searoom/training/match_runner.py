"""Where a method's matches are played: on which scenarios, and by whose processors."""

import functools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from searoom.arena.family import Rivals
from searoom.arena.game import Game
from searoom.arena.match import Outcomes
from searoom.errors import InputError
from searoom.evolution.method import Matches, Method
from searoom.runs.progress import Listener
from searoom.runs.store import RunStore
from searoom.runs.workers import Threads, Workers, cut_up, worker_count
from searoom.training.players import PlayerSpec
from searoom.training.rechecking import Recheck
from searoom.training.trainer import Task, Trainer, Watcher


@dataclass(frozen=True)
class MatchRunner:
    """A match's seed picks its scenario, so those who share a seed share that too."""

    games: Sequence[Game]
    rivals: Sequence[Rivals]  # for each scenario
    jitter: float

    @classmethod
    def of(
        cls, games: Sequence[Game], rivals: Sequence[PlayerSpec], jitter: float
    ) -> "MatchRunner":
        seated = [
            [[rival.seated(game, seat) for rival in rivals] for seat in range(game.seats)]
            for game in games
        ]
        return cls(games, seated, jitter)

    def play(self, matches: Matches) -> Outcomes:
        if len(self.games) == 1:
            return self.games[0].family.play(matches, self.rivals[0], self.jitter)
        maps = matches.seeds % np.uint64(len(self.games))
        parts = [
            self.games[n].family.play(matches.only(maps == n), self.rivals[n], self.jitter)
            for n in np.unique(maps).tolist()
        ]
        return np.concatenate(parts)[maps.argsort(kind="stable").argsort()]

    def start(self, workers: Workers, matches: Matches) -> Iterator[Task]:
        for start, stop in cut_up(len(matches), workers.count, workers.least_job(len(matches))):
            part = matches.part(start, stop)
            yield part, workers.submit(functools.partial(self.play, part)).result

    def train(
        self,
        method: Method,
        workers: Workers,
        store: RunStore,
        tell: Listener,
        watcher: Watcher | None = None,
    ) -> None:
        """Play what `method` asks for, until the stored budget is spent."""
        describe, recheck = self.games[0].family.document, self._recheck(workers, store)
        start = functools.partial(self.start, workers)
        trainer = Trainer(method, store, describe, watcher, recheck)
        trainer.train(start, lambda: workers.count * workers.least_job(1), tell)

    def _recheck(self, workers: Workers, store: RunStore) -> Recheck | None:
        """Return the check on a run's Python opponents, if it has any."""
        metadata = store.metadata()
        names = {~n: rival.name for n, rival in enumerate(metadata.rivals) if rival.is_code}
        if not names:
            return None

        def play(games: Sequence[Matches]) -> Outcomes:
            tasks = [task for game in games for task in self.start(workers, game)]
            return np.concatenate([wait() for _, wait in tasks])

        def meets_code(matches: Matches) -> NDArray[np.bool_]:
            seats = np.column_stack([places for _, places in matches.lineups])
            return np.asarray(np.isin(seats, [*names]).any(axis=1))

        culprit = f"{store.folder}: the opponent {' or '.join(names.values())}"
        fitness = functools.partial(self.games[0].fitness, seat=0)
        return Recheck(
            play, fitness, culprit, uses_code=meets_code, was_seeded=metadata.seeds_players
        )


def open_workers(
    workers: int | None, scheduler: str | None, game: Game, players: Iterable[PlayerSpec] = ()
) -> Workers:
    has_users = any(player.source is not None for player in players)
    if scheduler is not None:
        return open_cluster(workers, scheduler, game.game_milliseconds, has_users)
    count = worker_count(workers)
    if game.info.needs_processes and count > 1 and not has_users:
        from searoom.runs.processes import ProcessWorkers

        return ProcessWorkers(count)
    # Users' players need not be safe on several threads.
    return Threads(1 if has_users else count, game.game_milliseconds)


def open_cluster(
    workers: int | None, scheduler: str, game_milliseconds: float, has_users: bool
) -> Workers:
    from searoom.runs.cluster import Cluster

    if workers is not None:
        raise InputError("workers: a scheduler brings its own. Give one or the other.")
    return Cluster(scheduler, game_milliseconds, has_users_code=has_users)
