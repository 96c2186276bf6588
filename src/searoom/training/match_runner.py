"""Where a method's matches are played: on which scenarios, and by whose processors."""

import functools
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from searoom.arena.family import Documents, PlayerFamily, Rivals
from searoom.arena.game import Game
from searoom.arena.match import Outcomes
from searoom.arena.user_player import LoadedPlayer
from searoom.errors import InputError
from searoom.evolution.method import Matches, Method
from searoom.runs.processes import Processes
from searoom.runs.progress import Listener
from searoom.runs.store import RunStore
from searoom.runs.workers import Threads, Workers, cut_up, worker_count
from searoom.training.early_stopping import EarlyStopper
from searoom.training.players import PlayerSpec
from searoom.training.rechecking import Recheck
from searoom.training.trainer import Task, Trainer, Watcher

# Quicker games are told to the method a batch at a time, since each telling costs several of them.
QUICK_MILLISECONDS = 1


@dataclass(frozen=True)
class MatchRunner:
    """A match's seed picks its scenario, so those who share a seed share that too."""

    games: Sequence[Game]
    rivals: Sequence[Rivals]  # for each scenario
    jitter: float
    origins: Documents = field(default_factory=dict)  # the players that the search began at
    family: str | None = None  # of the genomes; by default the game's first

    @classmethod
    def of(
        cls,
        games: Sequence[Game],
        rivals: Sequence[PlayerSpec],
        jitter: float,
        origins: Documents,
        family: str | None = None,
    ) -> "MatchRunner":
        seated = [
            [[rival.seated(game, seat) for rival in rivals] for seat in range(game.seats)]
            for game in games
        ]
        return cls(games, seated, jitter, origins, family)

    def _family(self, scenario: int) -> PlayerFamily[Any]:
        return self.games[scenario].family_named(self.family).starting_from(self.origins)

    def play(self, matches: Matches) -> Outcomes:
        if len(self.games) == 1:
            return self._family(0).play(matches, self.rivals[0], self.jitter)
        maps = matches.seeds % np.uint64(len(self.games))
        parts = [
            self._family(n).play(matches.only(maps == n), self.rivals[n], self.jitter)
            for n in np.unique(maps).tolist()
        ]
        return np.concatenate(parts)[maps.argsort(kind="stable").argsort()]

    def start(self, workers: Workers, matches: Matches) -> list[Task]:
        least = workers.least_job(len(matches) + matches.beside)
        parts = (matches.part(*ends) for ends in cut_up(len(matches), workers.count, least))
        tasks = [(one, workers.submit(functools.partial(self.play, one)).result) for one in parts]
        if len(tasks) < 2 or self.games[0].game_milliseconds >= QUICK_MILLISECONDS:
            return tasks
        return [(matches, functools.partial(joined, tasks))]

    def train(
        self,
        method: Method,
        workers: Workers,
        store: RunStore,
        tell: Listener,
        watcher: Watcher | None = None,
        stopper: EarlyStopper | None = None,
    ) -> None:
        """Play what `method` asks for, until the stored budget is spent."""
        describe, recheck = self._family(0).document, self._recheck(workers, store)
        start = functools.partial(self.start, workers)
        trainer = Trainer(method, store, describe, watcher, recheck, stopper=stopper)
        trainer.train(start, lambda: workers.count * workers.least_job(1), tell)

    def _recheck(self, workers: Workers, store: RunStore) -> Recheck | None:
        """Return the check on the user's game, or on their own opponents, if there are any."""
        metadata = store.metadata()
        names = {~n: rival.name for n, rival in enumerate(metadata.rivals) if rival.is_code}
        game = self.games[0]
        if not (names or game.is_users()):
            return None

        def play(games: Sequence[Matches]) -> Outcomes:
            return joined([task for game in games for task in self.start(workers, game)])

        def meets_code(matches: Matches) -> NDArray[np.bool_]:
            seats = np.column_stack([places for _, places in matches.lineups])
            return np.asarray(np.isin(seats, [*names]).any(axis=1))

        suspects = [f"the game {game.info.name}"] if game.is_users() else []
        suspects += [f"the opponent {' or '.join(names.values())}"] if names else []
        return Recheck(
            play,
            functools.partial(game.fitness, seat=0),
            f"{store.folder}: {' or '.join(suspects)}",
            uses_code=None if game.is_users() else meets_code,
            was_seeded=metadata.seeds_players,
        )


def joined(tasks: Sequence[Task]) -> Outcomes:
    """Wait for all. NumPy is slow to find a common record type, so it is given one."""
    parts = [wait() for _, wait in tasks]
    return np.concatenate(parts, dtype=parts[0].dtype)


def open_workers(
    workers: int | None, scheduler: str | None, game: Game, players: Iterable[PlayerSpec] = ()
) -> Workers:
    sources = [player.source for player in players if player.source is not None]
    has_users = bool(sources)
    if scheduler is not None and game.info.needs_processes:
        # Such games are slow, and a wrong guess at their cost would make jobs far too long.
        return open_cluster(workers, scheduler, math.inf, has_users=True)
    if scheduler is not None:
        return open_cluster(workers, scheduler, game.game_milliseconds, has_users)
    count = worker_count(workers)
    can_travel = all(isinstance(source, LoadedPlayer) for source in sources)
    if game.info.needs_processes and count > 1 and can_travel:
        return Processes(count, type(game))
    # Users' players need not be safe on several threads.
    return Threads(1 if has_users else count, game.game_milliseconds, game.batch_size)


def open_cluster(
    workers: int | None, scheduler: str, game_milliseconds: float, has_users: bool
) -> Workers:
    from searoom.runs.cluster import Cluster

    if workers is not None:
        raise InputError("workers: a scheduler brings its own. Give one or the other.")
    return Cluster(scheduler, game_milliseconds, has_users_code=has_users)
