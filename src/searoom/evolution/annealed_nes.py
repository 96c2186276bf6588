"""A separable NES for a league: it holds no survey, and its steps shrink as it goes."""

import math

import numpy as np

from searoom.evolution.method import Floats
from searoom.evolution.nes import Gradient
from searoom.evolution.problem import Space


class AnnealedGradient(Gradient):
    """Its pace is PACE / √(1 + candidates told / YOUTH).

    Its best is a mean of its centres that favours the later ones (polynomial-decay averaging, after
    Shamir and Zhang, 2013). The luck of single games then cancels, however long the run is.
    """

    PACE, WIDTH_PACE = 1.3, 0.3
    WIDTHS, MARGIN = (0.05, 0.24), 0.03
    NEAR_START = 0.14
    YOUTH = 12_000
    RECENCY = 7  # the mean is mostly of the last 1 / RECENCY of the search

    def __init__(
        self,
        space: Space,
        random: np.random.Generator,
        population: int = 64,
        *,
        start: Floats | None = None,
    ) -> None:
        is_fresh = start is None and space.start is None
        start = 0.4 + 0.2 * random.random(space.size) if start is None else start
        super().__init__(space, random, population, start=start)
        self._widths[:] = self.WIDTHS[1] if is_fresh else self.NEAR_START
        # A start is taken to be the fruit of a search, which the first games must not undo.
        self._told = 0 if is_fresh else self.YOUTH

    def _rates(self) -> tuple[float, float]:
        self._told += 2 * self._pairs
        pace = self.PACE / math.sqrt(1 + self._told / self.YOUTH)
        return pace, min(self.RECENCY * 2 * self._pairs / self._told, 1)


class FineGradient(AnnealedGradient):
    """For a good start. Its candidates stay near, and more of them reach the ends of a gene."""

    PACE, NEAR_START, MARGIN = 2.0, 0.08, 0.1


class BriefGradient(AnnealedGradient):
    """For a search that has only a dozen generations."""

    PACE, YOUTH = 3.0, 600


class BriefFineGradient(BriefGradient, FineGradient):
    """The pace of the first, with the reach of the second."""
