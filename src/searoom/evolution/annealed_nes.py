"""A separable NES for many small generations, whose steps shrink as it goes."""

import math

import numpy as np

from searoom.evolution.method import Floats
from searoom.evolution.nes import Gradient
from searoom.evolution.problem import Space


class AnnealedGradient(Gradient):
    """With an age of `told` candidates, over `YOUTH`:

        widest = 0.25 / √(1 + age)

    Its best is a mean of its centres that favours the later ones (polynomial-decay averaging, after
    Shamir and Zhang, 2013). The luck of single games then cancels, however long the run is.
    """

    YOUTH = 8000
    FIRST_WIDTH, LEAST_WIDTH = 0.25, 0.04
    RECENCY = 6  # the mean is mostly of the last 1 / RECENCY of the run
    PACE, WIDTH_PACE = 0.6, 0.1
    # A search that is given a start is not young: wide steps would lose what that start knew.
    AGE_AT_START = 3.0

    def __init__(
        self,
        space: Space,
        random: np.random.Generator,
        population: int = 64,
        *,
        start: Floats | None = None,
    ) -> None:
        self._first_age = 0.0 if start is None and space.start is None else self.AGE_AT_START
        start = 0.4 + 0.2 * random.random(space.size) if start is None else start
        super().__init__(space, random, population, start=start)
        self._told = 0
        self._widths = np.full(space.size, self._widest)

    @property
    def _widest(self) -> float:
        return self.FIRST_WIDTH / math.sqrt(1 + self._first_age + self._told / self.YOUTH)

    def tell(self, fitness: Floats) -> None:
        self._told += len(fitness)
        super().tell(fitness)

    def _limits(self) -> tuple[float, tuple[float, float], float]:
        known = self._told + self._first_age * self.YOUTH / self.RECENCY
        settling = min(self.RECENCY * 2 * self._pairs / known, 1)
        return self._widest / 2, (min(self.LEAST_WIDTH, self._widest), self._widest), settling


class BriefGradient(AnnealedGradient):
    """For a search that has only a dozen generations."""

    YOUTH, PACE, AGE_AT_START = 1500, 2.5, 1.5
