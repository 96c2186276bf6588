"""The loop of a run: ask, play, tell, store."""

import collections
import contextlib
import hashlib
import math
import time
import zlib
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Protocol

import numpy as np

from searoom.errors import ClusterError, InputError
from searoom.evolution.method import Champion, Generation, Genomes, Matches, Method, Outcomes
from searoom.reports.candidates import CandidateLog
from searoom.runs.progress import Listener, Progress
from searoom.runs.shell import command_line
from searoom.runs.store import Batch, RunStore
from searoom.runs.workers import Pace
from searoom.training.champions import champions_document
from searoom.training.early_stopping import EarlyStopper
from searoom.training.rechecking import Recheck

COMMIT_SECONDS = 0.5

# Consecutive matches, and a call that waits for their outcomes.
Task = tuple[Matches, Callable[[], Outcomes]]
# Turns a side's genome into the JSON that is stored for it.
Describe = Callable[[Genomes, int], Any]


class OutdatedRunError(InputError):
    """A run cannot go on, as its method or its game is no longer the one that began it."""


class Watcher(Protocol):
    """Measures generations on the side, and adds what it finds to the store."""

    def note(self, number: int, games: int, generation: Generation) -> None: ...

    def save(self, *, wait: bool) -> None: ...

    @property
    def news(self) -> str: ...


class Trainer:
    """Drives a method, and keeps the store in step with it."""

    def __init__(
        self,
        method: Method,
        store: RunStore,
        describe: Describe,
        watcher: Watcher | None = None,
        recheck: Recheck | None = None,
        log: CandidateLog | None = None,
        stopper: EarlyStopper | None = None,
    ) -> None:
        self.games = 0
        self._latest: Generation | None = None
        self._method, self._store, self._describe, self._watcher = method, store, describe, watcher
        self._recheck, self._log, self._stopper = recheck, log, stopper
        self._generations = 0
        self._crowned: dict[int, bytes] = {}
        self._answers, self._questions = hashlib.sha256(), hashlib.sha256()
        self._unsaved: list[Outcomes] = []
        self._committed_at = time.monotonic()
        self._deadline: float | None = None

    def catch_up(self, batches: Iterable[Batch] | None = None) -> None:
        """Tell the method every stored outcome, which brings it to where the run stopped."""
        for batch in self._store.batches() if batches is None else batches:
            end = batch.first_game + len(batch.outcomes)
            while self.games < end:
                matches = self._method.ask(end - self.games)
                start = self.games - batch.first_game
                outcomes = batch.outcomes[start : start + len(matches)]
                if self._recheck:
                    self._recheck.note(matches, outcomes)
                self._tell(matches, outcomes, is_new=False)
            if self._questions.digest() != batch.questions:
                raise OutdatedRunError(
                    f"{self._store.folder}: cannot go on, because with this searoom and NumPy the "
                    "method makes other choices than it did. Its champion and report still open. "
                    "Resume it with the versions that began it, or start a new run."
                )

    def train(
        self,
        start: Callable[[Matches], Iterable[Task]],
        least_batch: Callable[[], int],
        tell: Listener,
    ) -> None:
        """Catch up, then play until the stored budget is spent. Outcomes count in order."""
        self.catch_up()
        if self._recheck:
            self._recheck.verify()
        self._store.commit()
        self._committed_at = time.monotonic()
        metadata, pace, asked = self._store.metadata(), Pace(least_batch), self.games
        budget, seconds = metadata.budget, metadata.seconds_left
        self._deadline = None if seconds is None else time.monotonic() + seconds
        tell(Progress(self.games, budget, self._best_so_far(), self._seconds_left()))
        queue: collections.deque[Task] = collections.deque()
        stopper = self._stopper
        while self.games < budget and not (stopper and stopper.stops_at(self.games)):
            limit = min(budget, stopper.next_look(self.games)) if stopper else budget
            # A second batch waits behind the first, so that no worker idles between them.
            while asked < limit and asked - self.games <= pace.games:
                matches = self._method.ask(min(pace.games, limit - asked))
                if not len(matches):
                    break
                queue += start(matches)
                asked += len(matches)
            matches, wait = queue.popleft()
            self.record(matches, wait())
            if self.is_commit_due:
                self.commit()
                tell(Progress(self.games, budget, self._best_so_far(), self._seconds_left()))
            pace.played(len(matches))
            if self._seconds_left() == 0:
                budget = asked  # the games that have begun still count
        self.commit(is_last=True)

    def _seconds_left(self) -> float | None:
        return None if self._deadline is None else max(self._deadline - time.monotonic(), 0)

    def record(self, matches: Matches, outcomes: Outcomes) -> None:
        """Take the outcomes of the next matches in order."""
        self._tell(matches, outcomes, is_new=True)
        self._unsaved.append(outcomes)

    @property
    def is_commit_due(self) -> bool:
        return time.monotonic() - self._committed_at > COMMIT_SECONDS

    def _best_so_far(self) -> str:
        if self._watcher and self._watcher.news:
            return self._watcher.news
        if self._latest is None:
            return ""
        if self._latest.best_wins is None or math.isnan(self._latest.best_wins):
            return f"best scores {self._latest.best_fitness:.4g}"
        if self._watcher and self._latest.mean_wins is not None:
            # In a game for two a candidate may play one game, and then the best has always won.
            return f"candidates win {self._latest.mean_wins:.0%} in training"
        return f"best wins {self._latest.best_wins:.0%}"

    def _tell(self, matches: Matches, outcomes: Outcomes, *, is_new: bool) -> None:
        news = self._method.tell(matches.ids, outcomes)
        self.games += len(matches)
        self._questions.update(_fingerprints(matches))
        self._answers.update(outcomes.tobytes())
        if self._log:
            self._log.note(matches, outcomes)
        for item in news:
            if isinstance(item, Champion):
                self._crown(item, is_new=is_new)
                continue
            if is_new:
                self._store.add_generation(self._generations, self.games, item)
            if self._watcher:
                self._watcher.note(self._generations, self.games, item)
            self._generations, self._latest = self._generations + 1, item

    def _crown(self, champion: Champion, *, is_new: bool) -> None:
        genome, side = champion.genome, champion.side
        if is_new and self._crowned.get(side) != genome.tobytes():
            self._store.add_champion(side, self.games, self._describe(genome, side))
        self._crowned[side] = genome.tobytes()

    def commit(self, *, is_last: bool = False) -> None:
        if self._watcher:
            self._watcher.save(wait=is_last)
        if self._deadline is not None and is_last:
            self._store.update(budget=self.games, seconds_left=None)
        elif self._deadline is not None:
            self._store.update(seconds_left=self._seconds_left())
        if self._unsaved:
            outcomes, self._unsaved = np.concatenate(self._unsaved), []
            first = self.games - len(outcomes)
            self._store.add_batch(Batch(first, self._questions.digest(), outcomes))
            champion = champions_document(self._method, self._describe)
            digest = self._answers.hexdigest()
            # A verdict belongs to the champion that it was measured on.
            self._store.update(games=self.games, digest=digest, champion=champion, verdict=None)
        self._store.commit()
        self._committed_at = time.monotonic()


def _fingerprints(matches: Matches) -> bytes:
    """One row a game, so that their hash is the same however the games were batched."""
    rows = matches.seeds.copy()
    for seat, (genomes, places) in enumerate(matches.lineups):
        sums = np.array([0, *(zlib.crc32(genome.tobytes()) for genome in genomes)], np.uint64)
        rows ^= (sums[(places + 1).clip(0)] ^ (-places).clip(0).astype(np.uint64)) << 32 * seat
    return rows.tobytes()


@contextlib.contextmanager
def resumable(store: RunStore, *more_words: str) -> Iterator[None]:
    """Say how to go on when Ctrl-C or the loss of a cluster stops a run."""
    advice = f"Go on with: {command_line('resume', store.folder, *more_words)}"
    try:
        yield
    except KeyboardInterrupt as stop:
        stop.add_note(advice)
        raise
    except ClusterError as error:
        raise type(error)(f"{error} {advice}") from None
