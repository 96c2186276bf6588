"""Before a run goes on, play some of its games again, to see that the user's code is the same.

Code may be random, and a run that is wrongly refused can never go on. So only a difference that
chance would hardly ever give counts as a change.
"""

import sys
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from searoom.errors import InputError
from searoom.evolution.method import Floats, Matches, Outcomes, PerMatch

SAMPLE = 32
# Random code hides a change in its noise, so it replays up to a fifth of the run, to this limit.
LARGE_SAMPLE, RUN_PER_REPLAY = 400, 5
# Once a game differs: how often each is played in all, and the fewest plays of the whole sample.
REPEATS, LEAST_PLAYS = 3, 24
# Fewer may be rare accidents, such as time-outs, in code that is otherwise exact.
LEAST_CHANGED = 3
SIGNIFICANCE, PERMUTATIONS = 1e-4, 50_000
# If nothing has changed, these nearly always settle it.
FIRST_PERMUTATIONS = 500
# Another processor may round otherwise.
TOLERANCE = 1e-9
GOLDEN_RATIO = (5**0.5 - 1) / 2


class _Game(NamedTuple):
    rank: float
    match: Matches
    score: float


class Recheck:
    """Draws a sample from the stored games as they are told, and then plays it."""

    def __init__(
        self,
        play: Callable[[Sequence[Matches]], Outcomes],
        fitness: PerMatch,
        culprit: str,
        *,
        uses_code: Callable[[Matches], NDArray[np.bool_]] | None = None,
        was_seeded: bool = True,
    ) -> None:
        """`was_seeded` is false if code that is exact now may have been random in stored games."""
        self._play, self._fitness, self._culprit = play, fitness, culprit
        self._uses_code, self._was_seeded = uses_code, was_seeded
        self._sample: list[_Game] = []
        self._games = 0

    def note(self, matches: Matches, outcomes: Outcomes) -> None:
        """Keep the games of lowest rank. Multiples of the golden ratio spread those evenly."""
        self._games += len(matches)
        ranks = matches.ids * GOLDEN_RATIO % 1
        is_wanted = ranks < (self._sample[-1].rank if len(self._sample) == LARGE_SAMPLE else 1)
        is_wanted &= ~np.isnan(self._fitness(outcomes))  # a failed game may hang again
        if self._uses_code:
            is_wanted &= self._uses_code(matches)
        for place in sorted(np.flatnonzero(is_wanted).tolist(), key=ranks.__getitem__)[
            :LARGE_SAMPLE
        ]:
            score = float(self._fitness(outcomes[place : place + 1])[0])
            self._sample.append(_Game(ranks[place], matches.part(place, place + 1), score))
        self._sample = sorted(self._sample, key=lambda game: game.rank)[:LARGE_SAMPLE]

    def verify(self) -> None:
        if not self._sample:
            return
        evidence = self._evidence(self._sample[:SAMPLE], self._was_seeded)
        more = self._sample[SAMPLE : self._games // RUN_PER_REPLAY]
        if evidence is _RANDOM and more:
            evidence = self._evidence(more, was_seeded=False)
        if evidence and evidence.is_proof:
            raise InputError(
                f"{self._culprit} scores differently than when this run's games were played: "
                f"{evidence.text}. The run would mix the two, so it cannot go on. "
                "Undo the change, or start a new run."
            )
        if evidence and evidence is not _RANDOM:
            print(f"{self._culprit}: {evidence.text}, perhaps by chance.", file=sys.stderr)

    def _evidence(self, games: Sequence[_Game], was_seeded: bool) -> "Evidence | None":
        stored, matches = np.array([game.score for game in games]), [game.match for game in games]

        def replay() -> Floats:
            """A game that fails now says nothing of how games are scored."""
            scores = self._fitness(self._play(matches))
            return np.where(np.isnan(scores), stored, scores)

        return scores_differently(stored, replay, was_seeded=was_seeded)


class Evidence(NamedTuple):
    text: str
    is_proof: bool


_RANDOM = Evidence("it gives other scores each time", is_proof=False)


def scores_differently(
    stored: Floats, replay: Callable[[], Floats], *, was_seeded: bool = True
) -> Evidence | None:
    """Compare stored scores with those that `replay` gives for the same games."""
    first = replay()
    differs = ~_same(stored, first)
    if not differs.any():
        return None
    repeats = max(REPEATS, LEAST_PLAYS // len(stored)) if was_seeded else 1
    table = np.column_stack([stored, first, *(replay() for _ in range(repeats - 1))])
    worst = np.abs(stored - first).argmax()
    text = (
        f"{differs.sum()} of {len(stored)} stored games came out otherwise when played again, "
        f"one as {first[worst]:.10g} in place of {stored[worst]:.10g}"
    )
    if was_seeded and _same(table[:, 1:], first[:, None]).all():
        return Evidence(text, differs.sum() >= min(LEAST_CHANGED, len(stored)))
    oddness = np.abs(table[:, :, None] - table[:, None, :]).sum(axis=2)
    # Ranks bear heavy tails, and sizes show a new scale where most scores tie.
    measures = table, np.abs(table), _ranks(table), _ranks(np.abs(table)), _ranks(oddness)
    is_changed = any(map(_first_column_stands_out, measures))
    return Evidence(text, is_proof=True) if is_changed else _RANDOM


def _same(first: Floats, second: Floats) -> NDArray[np.bool_]:
    return np.isclose(first, second, rtol=TOLERANCE, atol=0)


def _ranks(table: Floats) -> Floats:
    return np.asarray(np.sign(table[:, :, None] - table[:, None, :]).sum(axis=2))


def _first_column_stands_out(table: Floats) -> bool:
    """A permutation test: if nothing has changed, any entry of a row could be its first."""
    centred, random = table - table.mean(axis=1, keepdims=True), np.random.default_rng(0)
    as_extreme = 0
    for count in FIRST_PERMUTATIONS, PERMUTATIONS - FIRST_PERMUTATIONS:
        sums = sum(random.choice(row, count) for row in centred)
        as_extreme += int(np.count_nonzero(np.abs(sums) >= abs(sum(centred[:, 0]))))
        if as_extreme / PERMUTATIONS >= SIGNIFICANCE:
            return False
    return True
