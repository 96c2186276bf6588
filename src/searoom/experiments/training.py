"""The loop of a run: ask, play, tell, store."""

import contextlib
import hashlib
import shlex
import time
import zlib
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from searoom.errors import InputError
from searoom.evolution.method import Generation, Genomes, Matches, Method, Outcomes
from searoom.experiments.progress import Listener, Progress
from searoom.runs.store import Batch, RunStore
from searoom.runs.workers import Pace

COMMIT_SECONDS = 0.5


class Trainer:
    """Drives a method, and keeps the store in step with it."""

    def __init__(self, method: Method, store: RunStore, describe: Callable[[Genomes], Any]) -> None:
        """`describe` turns a genome into the JSON that is stored as the champion."""
        self.games = 0
        self._latest: Generation | None = None
        self._method, self._store, self._describe = method, store, describe
        self._generations = 0
        self._answers, self._questions = hashlib.sha256(), hashlib.sha256()
        self._unsaved: list[Outcomes] = []
        self._committed_at = time.monotonic()

    def catch_up(self) -> None:
        """Tell the method every stored outcome, which brings it to where the run stopped."""
        for batch in self._store.batches():
            end = batch.first_game + len(batch.outcomes)
            while self.games < end:
                matches = self._method.ask(end - self.games)
                start = self.games - batch.first_game
                self._tell(matches, batch.outcomes[start : start + len(matches)])
            if self._questions.digest() != batch.questions:
                raise InputError(
                    f"{self._store.folder}: cannot go on, because with this searoom and NumPy the "
                    "method makes other choices than it did. Its champion and report still open. "
                    "Resume it with the versions that began it, or start a new run."
                )

    def train(self, play: Callable[[Matches], Outcomes], least_batch: int, tell: Listener) -> None:
        """Catch up, then play until the stored budget is spent."""
        self.catch_up()
        self._store.commit()
        self._committed_at = time.monotonic()
        budget, pace = self._store.facts()["budget"], Pace(least_batch)
        tell(Progress(self.games, budget, self._best_so_far()))
        while self.games < budget:
            matches = self._method.ask(min(pace.games, budget - self.games))
            if self.record(matches, play(matches)):
                tell(Progress(self.games, budget, self._best_so_far()))
            pace.played(len(matches))
        self.commit()

    def record(self, matches: Matches, outcomes: Outcomes) -> bool:
        """Take the outcomes of the next matches in order. Say whether it was time to commit."""
        self._unsaved.append(outcomes)
        for number, generation in self._tell(matches, outcomes):
            self._store.add_generation(number, self.games, generation)
        is_due = time.monotonic() - self._committed_at > COMMIT_SECONDS
        if is_due:
            self.commit()
        return is_due

    def _best_so_far(self) -> str:
        if self._latest is None:
            return ""
        if self._latest.best_wins is None:
            return f"best scores {self._latest.best_fitness:.4g}"
        return f"best wins {self._latest.best_wins:.0%}"

    def _tell(self, matches: Matches, outcomes: Outcomes) -> list[tuple[int, Generation]]:
        ended = self._method.tell(matches.ids, outcomes)
        self.games += len(matches)
        # One row a game, so that both hashes are the same however the games were batched.
        genomes = np.array([zlib.crc32(g.tobytes()) for g in matches.genomes], np.uint64)
        self._questions.update((genomes[matches.entrants] ^ matches.seeds).tobytes())
        self._answers.update(outcomes.tobytes())
        numbered = list(enumerate(ended, start=self._generations))
        self._generations += len(ended)
        self._latest = ended[-1] if ended else self._latest
        return numbered

    def commit(self) -> None:
        if not self._unsaved:
            return
        outcomes = np.concatenate(self._unsaved)
        self._unsaved = []
        self._store.add_batch(Batch(self.games - len(outcomes), self._questions.digest(), outcomes))
        champion = self._describe(self._method.champion)
        facts = {"games": self.games, "digest": self._answers.hexdigest(), "champion": champion}
        # A verdict belongs to the champion that it was measured on.
        self._store.set_facts({**facts, "verdict": None})
        self._store.commit()
        self._committed_at = time.monotonic()


@contextlib.contextmanager
def resumable(store: RunStore) -> Iterator[None]:
    """Say how to go on when Ctrl-C stops a run."""
    try:
        yield
    except KeyboardInterrupt as stop:
        stop.add_note(f"Go on with: searoom resume {shlex.quote(str(store.folder))}")
        raise
