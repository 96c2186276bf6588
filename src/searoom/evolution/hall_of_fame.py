"""The hall of fame, after Rosin and Belew, "New Methods for Competitive Coevolution"."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from searoom.evolution.method import Floats
from searoom.evolution.problem import Opponent

MAX_MEMBERS = 200
# The share of draws that ignore threat, in case a member that used to lose has been forgotten.
REVIEW = 0.2
# What a generation leaves of every threat: those who train move on, and a member does not.
AGEING = 0.985
# How much of a member's threat its latest games decide.
RECENCY = 0.5


class HallOfFame:
    """One side's past champions, and how much of a threat each is to those who train now."""

    def __init__(self, rivals: Iterable[int] = ()) -> None:
        self.members: list[Opponent] = list(rivals)
        self._rivals = len(self.members)
        self._threats = [1.0] * self._rivals

    def induct(self, newcomer: Opponent) -> None:
        if any(np.array_equal(newcomer, member) for member in self.members[self._rivals :]):
            return
        if len(self.members) - self._rivals == MAX_MEMBERS:
            tamest = self._rivals + int(np.argmin(self._threats[self._rivals :]))
            del self.members[tamest], self._threats[tamest]
        self.members.append(newcomer)
        self._threats.append(1.0)

    def odds(self, focus: int) -> Floats:
        """Return each member's chance of being drawn, mostly by its threat to the power `focus`."""
        odds = np.array([math.prod([max(threat, 0.01)] * focus) for threat in self._threats])
        return np.asarray((1 - REVIEW) * odds / math.fsum(odds) + REVIEW / len(odds))

    def draw(self, random: np.random.Generator, count: int, focus: int) -> NDArray[np.int64]:
        return spread_draws(random, self.odds(focus), count)

    def at(self, places: Sequence[int] | NDArray[np.int64]) -> list[Opponent]:
        return [self.members[place] for place in places]

    def note(self, opponents: Sequence[Opponent], wins: Iterable[float]) -> None:
        """Take the share of games that challengers won against each. Some may not be members."""
        self._threats = [AGEING * threat for threat in self._threats]
        places = {id(member): place for place, member in enumerate(self.members)}
        for opponent, share in zip(opponents, wins, strict=True):
            if (place := places.get(id(opponent))) is not None:
                self._threats[place] += RECENCY * (1 - float(share) - self._threats[place])


def spread_draws(random: np.random.Generator, odds: Floats, count: int) -> NDArray[np.int64]:
    """Pick places by their odds, evenly spread over those odds."""
    bounds = odds.cumsum()
    marks = (np.arange(count) + random.random()) / count * bounds[-1]
    return random.permutation(bounds.searchsorted(marks).clip(0, len(bounds) - 1))
