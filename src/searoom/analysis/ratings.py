"""Rank players from the table of their scores against each other."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from searoom._seeds import generator

Floats = NDArray[np.float64]

ELO_PER_NAT = 400 / math.log(10)
RESAMPLES = 400


@dataclass(frozen=True)
class Rating:
    """In Elo points above the field's mean, with a 95% bootstrap interval."""

    elo: float
    low: float
    high: float


def ratings(scores: Floats, games: int, seed: int) -> list[Rating]:
    """Fit Bradley and Terry's model to `scores[i, j]`, each from `games` games.

    Every pair is given one more game, a draw, so that a clean sweep has a finite rating.
    """
    shares = (scores * games + 0.5) / (games + 1)
    above = np.triu(
        generator(seed, "bootstrap").binomial(games, shares, (RESAMPLES, *shares.shape)), 1
    )
    resampled = above + np.tril(games - above.swapaxes(1, 2), -1) + np.eye(len(shares)) * games / 2
    elo = _fit(shares[None])[0]
    low, high = np.quantile(_fit((resampled + 0.5) / (games + 1)), (0.025, 0.975), axis=0)
    return list(
        map(Rating, elo.tolist(), np.minimum(low, elo).tolist(), np.maximum(high, elo).tolist())
    )


def _fit(tables: Floats) -> Floats:
    """Newton's method on several tables at once. The likelihood is concave."""
    count = tables.shape[-1]
    skill = np.zeros(tables.shape[:-1])
    for _ in range(100):
        expected = 1 / (1 + np.exp(skill[:, None, :] - skill[:, :, None]))
        spread = expected * (1 - expected)
        # The 1/count pins the mean, which the likelihood leaves free.
        curvature = np.eye(count) * spread.sum(axis=2)[..., None] - spread + 1 / count
        step = np.linalg.solve(curvature, (tables - expected).sum(axis=2)[..., None])[..., 0]
        skill += step / np.maximum(np.abs(step).max(axis=1, keepdims=True), 1)
        if np.abs(step).max() < 1e-9:
            break
    return ELO_PER_NAT * skill


def nash_mixture(scores: Floats) -> Floats:
    """Return odds for picking a player, such that no player scores over ½ against the pick.

    Of all such mixtures it is one whose largest share is least, so equal players share alike.
    """
    from scipy.optimize import linprog

    count = len(scores)
    # The unknowns are each player's share, and then a bound on the shares.
    limits = np.block([[scores - 0.5, np.zeros((count, 1))], [np.eye(count), -np.ones((count, 1))]])
    total = [[1.0] * count + [0.0]]
    shares = linprog([0.0] * count + [1.0], limits, np.zeros(2 * count), total, [1.0]).x
    assert shares is not None  # a symmetric game always has such a mixture
    return np.asarray(shares[:count].clip(0) + 0.0)
