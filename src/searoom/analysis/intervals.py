"""How far a measured share can be trusted."""

import math
from dataclasses import dataclass
from statistics import NormalDist
from typing import Self

_Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class WinRate:
    """A share of games won, with its 95% Wilson interval."""

    wins: int
    games: int
    rate: float
    low: float
    high: float

    @classmethod
    def of(cls, wins: int, games: int) -> Self:
        # SciPy has this formula, but importing its statistics would double every command's start.
        centre = wins + _Z**2 / 2
        spread = _Z * math.sqrt(wins * (games - wins) / games + _Z**2 / 4)
        low = (centre - spread) / (games + _Z**2) if wins else 0.0
        high = (centre + spread) / (games + _Z**2) if wins < games else 1.0
        return cls(wins, games, wins / games, low, high)

    @property
    def interval(self) -> str:
        return f"{self.low:.1%} to {self.high:.1%}"
