"""Rate players from the table of their scores against each other.

    a's score against b = 1 / (1 + 10^((rating of b − rating of a) / 400))

Where upsets are rare, an interval reaches farther on the side away from the field's mean.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from searoom.reports.intervals import Floats, Z, deviations, student

ELO_PER_NAT = 400 / math.log(10)
# A player that has won or lost every game may still be this many games from its true share.
UNSEEN_RESULTS = 3
# An interval reaches this many times farther than halving the added draws moves the rating. For
# two players, that is about where the exact binomial bound lies.
REACH = 8


@dataclass(frozen=True)
class Rating:
    """In Elo points above the field's mean, with a 95% interval."""

    elo: float
    low: float
    high: float


class StartEffects(NamedTuple):
    """All pairs play the same starts, so a start that suits a player lifts all its scores."""

    covariance: Floats  # of the sums of the players' scores
    blocks: int  # that it was estimated from

    @classmethod
    def unmeasured(cls, players: int) -> Self:
        return cls(np.zeros((players, players)), 1)

    @classmethod
    def of_points(cls, points: Floats, games: Floats) -> Self:
        """`points` is by player and block, against all the others. `games` is a pair's by block."""
        if len(games) < 2:
            return cls.unmeasured(len(points))
        spread = deviations(points, games) / games.sum()
        return cls(spread @ spread.T, len(games))

    @classmethod
    def of_wins(cls, wins: Floats, games: Floats) -> Self:
        """The same for a game for one, in which a win is half a point more against everyone."""
        of_rates, blocks = cls.of_points(wins, games)
        of_rates += np.eye(len(wins)) * UNSEEN_RESULTS / games.sum() ** 2
        to_scores = (len(wins) * np.eye(len(wins)) - 1) / 2
        return cls(to_scores @ of_rates @ to_scores, blocks)


def ratings(scores: Floats, games: ArrayLike, starts: StartEffects) -> list[Rating]:
    """Fit Bradley and Terry's model to `scores[i, j]`, each from `games[i, j]` independent games.

    The interval is the wider of the model's own and the one that the spread over starts gives.
    """
    counts = np.broadcast_to(games, scores.shape).astype(np.float64)
    skill = _fit(scores, counts)
    variances = _variances(skill)
    # How each skill moves with each player's sum of scores.
    slopes = _inverse(variances)
    by_model = Z * _errors(slopes, _laplacian(variances / counts))
    # The most that sharing starts can do is to make all pairs' errors add up.
    by_pair = np.abs(slopes[:, :, None] - slopes[:, None, :]) * np.sqrt(variances / counts)
    by_starts = Z * by_pair.sum(axis=(1, 2)) / 2
    if starts.blocks > 1:
        measured = student(starts.blocks - 1) * _errors(slopes, starts.covariance)
        by_starts = np.minimum(by_starts, measured)
    margins = np.maximum(by_model, by_starts)
    # Where upsets are rare, a rating may well be farther out than it seems, and hardly farther in.
    outward = REACH * (_fit(scores, 2 * counts) - skill)
    low, high = skill - margins + outward.clip(max=0), skill + margins + outward.clip(min=0)
    figures = ELO_PER_NAT * np.array([skill, low, high])
    return list(map(Rating, *figures.tolist()))


def _fit(scores: Floats, games: Floats) -> Floats:
    """Firth's fit, by Newton's method: each pair gets the share of a draw that is its leverage.

    That keeps a clean sweep finite. A whole draw for every pair would squeeze a wide field.
    """
    skill = np.zeros(len(scores))
    for _ in range(200):
        expected, variances = _expected(skill), _variances(skill)
        slopes = _inverse(variances)
        own = np.diag(slopes)
        draws = variances * (own[:, None] + own - 2 * slopes) / games
        surplus = (scores - expected + draws * (0.5 - expected)).sum(axis=1)
        step = _inverse(variances * (1 + draws)) @ surplus
        # No gap between neighbours changes by more than 1, or a step could overshoot.
        skill += step / np.abs(np.diff(step[skill.argsort()])).max(initial=1)
        if np.abs(step).max() < 1e-7:
            break
    return np.asarray(skill - skill.mean())


def _expected(skill: Floats) -> Floats:
    return np.asarray((1 + np.tanh((skill[:, None] - skill) / 2)) / 2)


def _variances(skill: Floats) -> Floats:
    expected = _expected(skill)
    return expected * (1 - expected)


def _laplacian(weights: Floats) -> Floats:
    return np.asarray(np.diag(weights.sum(axis=1)) - weights)


def _inverse(weights: Floats) -> Floats:
    """Invert the likelihood's curvature. The 1/count pins the mean, which it leaves free."""
    pin = 1 / len(weights)
    return np.asarray(np.linalg.inv(_laplacian(weights) + pin) - pin)


def _errors(slopes: Floats, covariance: Floats) -> Floats:
    return np.asarray(np.sqrt(np.diag(slopes @ covariance @ slopes).clip(0)))
