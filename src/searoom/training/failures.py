"""The policy for a game that hangs, crashes or is lost: try it again, then record it as failed.

A failed game is stored as NaN, and `resume` does not play it again. The search counts it as worse
than every score of its generation on that seed, by the usual difference between two of them. So one
crash cannot swamp its estimates. Between two players, both lose.

A run stops if failures far outnumber scores; if 10 games fail in a row, and so does one that scored
before; or if over half have failed when the budget ends. Its last failures are then not stored, so
those games are played again on resuming.

If any game failed, the champion plays 16 extra games. If it fails 3 more of them than the untuned
parameters do, an earlier champion takes its place. A `Tuner` cannot make that check.
"""

import sys
import threading
from collections.abc import Callable
from typing import NamedTuple

from searoom._words import count_of, followed_by
from searoom.errors import GameFailedError, UserCodeError
from searoom.runs.folders import PROGRAM_LOG
from searoom.training.scoring import Candidate

TRIES = 2
# A run stops when so many games have failed and none has scored, or so many more than have scored.
FAILED_FROM_START, FAILED_IN_EXCESS = 6, 20
# Of each kind. A log or the final count has the rest.
MAX_NOTICES = 3


class Attempts(NamedTuple):
    score: float | None  # None if every try failed
    cause: str = ""  # of the last try that failed


def with_retry(play: Callable[[Candidate], float], candidate: Candidate) -> Attempts:
    cause = ""
    for _ in range(TRIES):
        try:
            return Attempts(play(candidate), cause)
        except GameFailedError as error:
            cause = str(error) or "The game failed."
    return Attempts(None, cause)


class FailureCount:
    """Announces the failures since a run was opened, and stops it if most games fail."""

    def __init__(self) -> None:
        # Where a log has the parameters, they are left out, since dozens would hide the cause.
        self.are_logged = False
        self.scored = self.failed = self.in_a_row = self._retried = 0
        self.last_scored: Candidate | None = None
        self._last_failure, self._lock = "", threading.Lock()
        self._cause: str | None = None  # of the last game that failed

    def note(self, candidate: Candidate, attempts: Attempts) -> None:
        with self._lock:
            if attempts.score is None:
                self.failed, self.in_a_row = self.failed + 1, self.in_a_row + 1
                logged = f"seed {candidate.seed}, and the parameters in {PROGRAM_LOG}"
                game = logged if self.are_logged else candidate
                self._last_failure = followed_by(attempts.cause, f"That was for {game}.")
                said = self._last_failure if self.failed == 1 else attempts.cause
                if attempts.cause == self._cause:
                    said = "The cause was the same."
                self._cause = attempts.cause
                _announce(self.failed, f"A game failed. {said}")
                return
            self.scored, self.in_a_row, self.last_scored = self.scored + 1, 0, candidate
            if attempts.cause:
                self._retried += 1
                _announce(self._retried, f"A game needed a second try. {attempts.cause}")

    @property
    def are_too_many(self) -> bool:
        return self.failed - self.scored >= (FAILED_IN_EXCESS if self.scored else FAILED_FROM_START)

    def check(self) -> None:
        if self.are_too_many:
            raise self.error()

    def error(self, what: str = "") -> UserCodeError:
        what = what or f"{self.failed:,} of {count_of(self.failed + self.scored, 'game')} failed"
        return UserCodeError(f"{what}, so the run has stopped. {self._last_failure}")


def _announce(number: int, text: str) -> None:
    if number <= MAX_NOTICES:
        notice(followed_by(text, "Further ones are not shown." * (number == MAX_NOTICES)))


def notice(text: str) -> None:
    print(f"searoom: {text}", file=sys.stderr, flush=True)
