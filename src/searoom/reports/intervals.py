"""How far a measurement can be trusted.

The tests simulate each kind of interval, and require it to hold the true value 92 times in 100.
Over several opponents, games count as fewer if a player wins the same starts against them all. A
lead of one mean over another has the margin √(a² + b²), where a and b are their own margins.
"""

import math
import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

Z = statistics.NormalDist().inv_cdf(0.975)
# The most that a win rate's interval may miss on one side, whatever the true rate.
_MOST_MISSED = 0.04
# Losses, draws and wins on the usual scales, and their means over two seats.
_RESULTS = frozenset((-1.0, -0.5, 0.0, 0.5, 1.0))
# A score that occurs this often at one end of a sample is taken for the end of the scale.
_TIES_AT_A_LIMIT = 3
# A run that scores this near to 0 or 1 has simply failed or succeeded.
_NEAR_A_LIMIT = 0.1


@dataclass(frozen=True)
class WinRate:
    """A share of games won, with its 95% Wilson interval.

    Where a draw counts ½, the interval errs on the wide side.
    """

    wins: float
    games: int
    rate: float
    low: float
    high: float
    independent_games: float  # what the interval rests on: fewer than `games` if those repeat

    @classmethod
    def of(cls, wins: float, games: int, independent_games: float | None = None) -> Self:
        count = games if independent_games is None else independent_games
        low = _least_rate(wins * count / games, count)
        high = 1 - _least_rate((games - wins) * count / games, count)
        return cls(wins, games, wins / games, low, high, count)

    @classmethod
    def pooled(cls, rates: Iterable[Self], design_effect: float = 1) -> Self:
        """`design_effect` is how many times the variance exceeds that of independent rates."""
        parts = list(rates)
        games = sum(part.games for part in parts)
        # Kish's effective sample size.
        count = games**2 / sum(part.games**2 / part.independent_games for part in parts)
        return cls.of(sum(part.wins for part in parts), games, max(count / design_effect, 1))

    def on_same_starts_as(self, other: Self) -> Self:
        """Score a point for each start that only this one wins, and ½ where both end alike.

        A player that repeats one game adds no noise, so the games of one that varies all count.
        """
        independent = max(self.independent_games, other.independent_games)
        return self.of((self.games + self.wins - other.wins) / 2, self.games, independent)

    @property
    def has_repeats(self) -> bool:
        return round(self.independent_games) < self.games

    @property
    def interval(self) -> str:
        return f"{self.low:.1%} to {self.high:.1%}"


def _least_rate(wins: float, games: float) -> float:
    """Wilson's bound, or an exact one where his is too high, as it is with few wins."""
    # Importing SciPy's statistics would double every command's start.
    from scipy.special import betaincinv

    if not wins:
        return 0.0
    losses = max(games - wins, 0)
    spread = Z * math.sqrt(wins * losses / games + Z**2 / 4)
    wilson = (wins + Z**2 / 2 - spread) / (games + Z**2)
    return min(wilson, float(betaincinv(wins, losses + 1, _MOST_MISSED)))


def deviations(points: Floats, games: Floats) -> Floats:
    """Return how far the points of each block of games lie from their expectation.

    The blocks are on the last axis, and there must be two. The squares sum to an estimate of the
    variance of all the points.
    """
    expected = points.sum(axis=-1, keepdims=True) * games / games.sum()
    return np.asarray((points - expected) * math.sqrt(len(games) / (len(games) - 1)))


def design_effect(points: Floats, games: Floats) -> float:
    """Return how much sharing their starts adds to the variance of several series' points.

    `points` is by series and block, and `games` by block. At worst, the start decides every
    series' game alike. Two such starts are imagined, as a rare one may not have come up.
    """
    series = len(points)
    if len(games) < 2:
        return series
    share = points.sum() / (series * games.sum())
    measured = (deviations(points.sum(axis=0), games) ** 2).sum()
    independent = series * games.sum() * share * (1 - share)
    return float(np.clip((measured + 2 * series**2) / (independent + 2 * series), 1, series))


@dataclass(frozen=True)
class MeanScore:
    """A mean of two or more scores, with its 95% interval.

    Student's interval is too narrow for wins and losses, rare events and long tails. So each end
    is the farther of his and Gaffke's, which allows for one more score at that end of the scale.
    """

    games: int
    mean: float
    low: float
    high: float

    @classmethod
    def of(cls, scores: Sequence[float], others: Iterable[float] = ()) -> Self:
        """`others` are scores on the same scale. They show what a loss is if all these are wins."""
        values = np.array(scores, np.float64)
        if scale := _scale_of_results(set(values.tolist()), set(others)):
            return cls._within(values, scale, scale)
        (least, floor), (most, ceiling) = -np.array(_upper_end(-values)), _upper_end(values)
        return cls._within(values, (least, most), (floor, ceiling))

    @classmethod
    def of_shares(cls, shares: Sequence[float]) -> Self:
        """The mean of runs' win rates. If each run is all or nothing, the next may be either."""
        values = np.array(shares, np.float64)
        if not np.ptp(values) or (np.minimum(values, 1 - values) <= _NEAR_A_LIMIT).all():
            return cls._within(values, (0, 1), (0, 1))
        ends = max(-_upper_end(-values)[0], 0), min(_upper_end(values)[0], 1)
        return cls._within(values, ends, (0, 1))

    @classmethod
    def of_leads(cls, shares: Floats, others: Floats) -> Self:
        """The mean lead of one player's shares of the points over another's, seed by seed.

        On one more seed, the first may score as it usually does and the other anything.
        """
        leads, usual = shares - others, float(shares.mean())
        ends = min(usual - 1, float(leads.min())), max(usual, float(leads.max()))
        return cls._within(leads, ends, (-1, 1))

    @classmethod
    def _within(
        cls, values: Floats, ends: tuple[float, float], limits: tuple[float, float]
    ) -> Self:
        """`ends` are the extreme scores to allow for, and no mean lies beyond `limits`."""
        count, mean = len(values), statistics.fmean(values.tolist())
        spread = student(count - 1) * float(values.std(ddof=1)) / math.sqrt(count)
        if ends == limits:
            spread = 0  # on a known scale, Gaffke's needs no help
        low = max(min(mean - spread, -_gaffke(-values, -ends[0])), limits[0])
        high = min(max(mean + spread, _gaffke(values, ends[1])), limits[1])
        return cls(count, mean, min(float(low), mean), max(float(high), mean))

    @property
    def interval(self) -> str:
        return f"{self.low:.4g} to {self.high:.4g}"

    def __str__(self) -> str:
        return f"{self.mean:.4g} (95% interval {self.interval}, {self.games:,} games)"


def student(degrees_of_freedom: int) -> float:
    """Return the standard errors on either side of a 95% interval."""
    from scipy.special import stdtrit

    return float(stdtrit(degrees_of_freedom, 0.975))


def _scale_of_results(scores: set[float], others: set[float]) -> tuple[float, float] | None:
    """Return the scores of a loss and a win, if these look like the results of games.

    One whole number every time may be a run of wins. Any other constant is an exact function's.
    """
    known = scores | others
    if known <= _RESULTS:
        return -1 if min(known) < 0 else 0, 1
    if len(scores) == 1 and min(scores).is_integer():
        known |= {0} if len(known) == 1 else set()
        return min(known), max(known)
    return None


def _upper_end(values: Floats) -> tuple[float, float]:
    """Return how high a score may well be, and the limit of the scale."""
    most = float(values.max())
    if (values == most).sum() >= _TIES_AT_A_LIMIT:
        return most, most
    above, below = most - float(values.mean()), float(values.mean() - values.min())
    if below <= 0:
        return most, math.inf
    # The longer the upper tail is beside the lower, and the smaller the sample, the more of that
    # tail it has missed. The constants are set by the simulations in the tests.
    missed = above / below - 1 + min(5 / len(values), 0.6)
    return most + above * min(max(missed, 0), 2), math.inf


def _gaffke(values: Floats, most: float) -> float:
    """Return the 97.5th percentile of a mean of `values` and `most` with uniformly random weights.

    It is read from the beta distribution with the same moments. For wins and losses that is exact,
    and is Clopper and Pearson's bound.
    """
    from scipy.special import betaincinv

    least = float(values.min())
    if most <= least:
        return most
    shares = (np.append(values, most) - least) / (most - least)
    mean = shares.mean()
    size = mean * (1 - mean) / shares.var() * (len(shares) + 1) - 1
    return least + (most - least) * float(betaincinv(mean * size, (1 - mean) * size, 0.975))
