"""The candidates that a `Tuner` has handed out, and which of them to hand out again."""

import collections
import itertools
import time
from dataclasses import dataclass

from searoom.training.failures import TRIES
from searoom.training.scoring import Candidate

# The slowest of so many recent games sets how long a game may take; before any, these seconds do.
RECENT_GAMES, FIRST_SECONDS = 100, 10.0
MAX_COPIES = 10


@dataclass
class _Handout:
    candidate: Candidate
    since: float
    copies: int = 1
    failures: int = 0


class OwedScores:
    """A game that crashes never gives its score, and the search cannot go on without it."""

    def __init__(self, timeout: float | None) -> None:
        """With no `timeout` a game may be only slow, so it gets more tries."""
        self._timeout, self.tries = timeout, MAX_COPIES if timeout is None else TRIES
        self._retries: collections.deque[_Handout] = collections.deque()
        self._owed: dict[int, _Handout] = {}
        # A copy has a negative id of its own, so that callers may keep their games by id.
        self._originals: dict[int, Candidate] = {}  # by each id that is out
        self._copy_ids = itertools.count(-1, -1)
        self._seconds: collections.deque[float] = collections.deque(maxlen=RECENT_GAMES)

    def add(self, candidate: Candidate) -> None:
        self._owed[candidate.id] = _Handout(candidate, time.monotonic())
        self._originals[candidate.id] = candidate

    def original(self, number: int) -> Candidate | None:
        return self._originals.get(number)

    def settle(self, number: int) -> bool:
        """Say whether this is the first score of the candidate and its copies."""
        handout = self._owed.pop(self._originals.pop(number).id, None)
        if handout and handout.copies == 1:  # or else it may have been lost, not slow
            self._seconds.append(time.monotonic() - handout.since)
        return handout is not None

    def fail(self, number: int) -> bool:
        """Take a try that failed. Say whether it was the last, or else queue a retry."""
        handout = self._owed.get(self._originals[number].id)
        if handout and handout.failures + 1 < TRIES:
            handout.failures += 1
            del self._originals[number]
            self._retries.append(handout)
            return False
        return self.settle(number)

    def retry(self) -> Candidate | None:
        while self._retries:
            if (handout := self._retries.popleft()).candidate.id in self._owed:
                return self._copy(handout)
        return None

    def give_up(self) -> Candidate | None:
        """Return a candidate whose last try is overdue. It is then owed no more."""
        for number, handout in self._owed.items():
            if handout.copies >= self.tries and self._is_overdue(handout):
                return self._owed.pop(number).candidate
        return None

    def overdue(self) -> Candidate | None:
        for handout in self._owed.values():
            if handout.copies < self.tries and self._is_overdue(handout):
                return self._copy(handout)
        return None

    def _is_overdue(self, handout: _Handout) -> bool:
        """With no timeout, that is the last one owed, or one that is slower than all recent games.

        The wait doubles with each copy, so that a loop which polls makes few of them.
        """
        waited = time.monotonic() - handout.since
        if self._timeout is not None:
            return waited > self._timeout
        is_last = len(self._owed) == handout.copies == 1
        slowest = max(self._seconds, default=FIRST_SECONDS)
        return is_last or waited > slowest * 2.0 ** (handout.copies - 1)

    def _copy(self, handout: _Handout) -> Candidate:
        handout.copies += 1
        if self._timeout is not None:
            handout.since = time.monotonic()
        copy = handout.candidate._replace(id=next(self._copy_ids))
        self._originals[copy.id] = handout.candidate
        return copy
