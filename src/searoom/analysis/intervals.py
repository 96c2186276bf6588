"""How far a measurement can be trusted."""

import math
import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

_Z = statistics.NormalDist().inv_cdf(0.975)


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

    @classmethod
    def of(cls, wins: float, games: int) -> Self:
        # SciPy has this formula, but importing its statistics would double every command's start.
        centre = wins + _Z**2 / 2
        spread = _Z * math.sqrt(wins * (games - wins) / games + _Z**2 / 4)
        low = (centre - spread) / (games + _Z**2) if wins else 0.0
        high = (centre + spread) / (games + _Z**2) if wins < games else 1.0
        return cls(wins, games, wins / games, low, high)

    @classmethod
    def pooled(cls, rates: Iterable[Self]) -> Self:
        wins, games = zip(*((rate.wins, rate.games) for rate in rates), strict=True)
        return cls.of(sum(wins), sum(games))

    @property
    def interval(self) -> str:
        return f"{self.low:.1%} to {self.high:.1%}"


@dataclass(frozen=True)
class MeanScore:
    """A mean over two or more games, with its 95% Student interval."""

    games: int
    mean: float
    low: float
    high: float

    @classmethod
    def of(cls, scores: Sequence[float]) -> Self:
        from scipy.special import stdtrit

        count, mean = len(scores), statistics.fmean(scores)
        spread = float(stdtrit(count - 1, 0.975)) * statistics.stdev(scores) / math.sqrt(count)
        return cls(count, mean, mean - spread, mean + spread)

    @property
    def interval(self) -> str:
        return f"{self.low:.4g} to {self.high:.4g}"

    def __str__(self) -> str:
        return f"{self.mean:.4g} (95% interval {self.interval}, {self.games:,} games)"
