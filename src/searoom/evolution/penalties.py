"""What a method is told of a game that failed, which is stored with the score NaN.

A fixed low score would swamp the differences between candidates, and with them every estimate of
slope and noise. So a failed game counts as just worse than all the games that it is compared with.
"""

import math

import numpy as np
from numpy.typing import NDArray

from searoom.evolution.method import Floats, Outcomes

# A failed game between two has the score 0, and costs both seats its `penalty`, which is above 0.
TOLD = np.dtype([("score", np.float64), ("penalty", np.float64)])


class Penalties:
    """Depends only on whole generations, so the order in which games end changes nothing."""

    def __init__(self, players: int) -> None:
        self._players = players
        # The scores and seeds of the latest generations that had any score, and that had unequal.
        self._scored = self._varied = np.array([0.0, 1.0]), np.zeros(2, np.uint64)

    def __call__(self, outcomes: Outcomes, seeds: NDArray[np.uint64], is_whole: bool) -> Outcomes:
        told = np.zeros(len(outcomes), TOLD)
        scores = told["score"] = outcomes["score"]
        failed = np.isnan(scores)
        known = scores[~failed], seeds[~failed]
        scored = known if len(known[0]) else self._scored
        varied = known if len(known[0]) and np.ptp(known[0]) else self._varied
        if is_whole:
            self._scored, self._varied = scored, varied
        if not failed.any():
            return told
        margin = told["penalty"][failed] = _usual_difference(*varied)
        if self._players == 2:
            told["score"][failed] = 0
            told["penalty"][failed] += np.abs(scored[0]).max()
        else:
            lowest = {seed: min(group) for seed, group in _by_seed(*known).items()}
            floor = scored[0].min()
            worst = np.array([lowest.get(seed, floor) for seed in seeds[failed].tolist()])
            told["score"][failed] = worst - margin
        return told


def _by_seed(scores: Floats, seeds: NDArray[np.uint64]) -> dict[int, list[float]]:
    groups: dict[int, list[float]] = {}
    for seed, score in zip(seeds.tolist(), scores.tolist(), strict=True):
        groups.setdefault(seed, []).append(score)
    return groups


def _usual_difference(scores: Floats, seeds: NDArray[np.uint64]) -> float:
    """Return the root mean square difference of two scores: on one seed, if any such differ."""
    groups = list(_by_seed(scores, seeds).values())
    if all(min(group) == max(group) for group in groups):
        groups = [scores.tolist()]
    means = [math.fsum(group) / len(group) for group in groups]
    errors = [score - mean for group, mean in zip(groups, means, strict=True) for score in group]
    return math.sqrt(2 * math.fsum(one * one for one in errors) / (len(scores) - len(groups)))
