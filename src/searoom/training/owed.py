"""The candidates that a `Tuner` has handed out, and which of them to hand out again."""

import collections
import itertools
import time
from dataclasses import dataclass

from searoom.errors import UserCodeError
from searoom.training.scoring import Candidate

# The slowest of so many recent games sets how long a game may take; before any, these seconds do.
RECENT_GAMES, FIRST_SECONDS = 100, 10.0
MAX_COPIES = 10


@dataclass
class _Handout:
    candidate: Candidate
    since: float
    copies: int = 1


class OwedScores:
    """A game that crashes never gives its score, and the search cannot go on without it."""

    def __init__(self) -> None:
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

    def overdue(self) -> Candidate | None:
        """Return a copy of the last one owed, or of one that is slower than all recent games.

        The wait doubles with each copy, so that a loop which polls makes few of them.
        """
        now, slowest = time.monotonic(), max(self._seconds, default=FIRST_SECONDS)
        for handout in self._owed.values():
            is_last = len(self._owed) == handout.copies == 1
            if is_last or now - handout.since > slowest * 2 ** (handout.copies - 1):
                if handout.copies == MAX_COPIES:
                    raise UserCodeError(
                        f"No score came in {MAX_COPIES} tries for {handout.candidate}. If that "
                        f"game always fails, tell candidate {handout.candidate.id} a low score."
                    )
                handout.copies += 1
                copy = handout.candidate._replace(id=next(self._copy_ids))
                self._originals[copy.id] = handout.candidate
                return copy
        return None
