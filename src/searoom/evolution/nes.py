"""A separable natural evolution strategy (NES), as a breeder."""

import collections

import numpy as np

from searoom.evolution.method import Floats, Genomes
from searoom.evolution.operators import centred_ranks
from searoom.evolution.problem import Space


class Gradient:
    """A normal distribution on the unit cube that follows the natural gradient uphill.

    See Schaul, Glasmachers and Schmidhuber, "High Dimensions and Heavy Tails for Natural Evolution
    Strategies". Every game moves the centre a little and none decides alone, which suits games that
    are dear and noisy. Neighbouring candidates mirror each other, so their luck with the other
    genes cancels.

    For each gene, with sums over the n candidates:

        candidate = mean + width × z              z is standard normal, in pairs z and −z
        utility   = 4/n × ((rank − ½) / n − ½)    the fittest has rank n

        mean  += 1.5 × width × Σ utility × z
        width ×= 1 + 0.2 × Σ utility × (z² − 1)   kept between 0.05 and 0.22
        best  += 0.2 × (mean − best)              what best() returns

    The first generation is three times as large and uniformly random. The search starts between its
    fittest and the middle of the cube.
    """

    # The first generation is this many times larger, and spread over the whole cube.
    SURVEY = 3
    PACE, WIDTH_PACE = 1.5, 0.2
    WIDTHS = (0.05, 0.22)
    NEAR_START = 0.1
    # The centre may leave the cube by this much, or half the samples would miss a gene's end.
    MARGIN = 0.1
    # The share of the way to the centre that the running mean moves in a generation.
    SETTLING = 0.2

    def __init__(
        self,
        space: Space,
        random: np.random.Generator,
        population: int = 24,
        *,
        start: Floats | None = None,
    ) -> None:
        """`start` is a point of the cube to search round, in place of a survey.

        The space's own start comes before it.
        """
        start = start if space.start is None else space.to_unit(space.start)
        self._space, self._random, self._pairs = space, random, population // 2
        self._widths = np.full(space.size, self.WIDTHS[1] if start is None else self.NEAR_START)
        self._survey: Floats | None = None
        self._asked = collections.deque[Floats]()  # the normals of generations not yet told
        if start is None:
            self._survey = random.random((self.SURVEY * population, space.size))
        else:
            self._centre = self._settled = start

    def ask(self) -> Genomes:
        if self._survey is not None:
            return self._space.from_unit(self._survey)
        normals = self._random.standard_normal((self._pairs, 1, self._space.size))
        self._asked.append((normals * [[1.0], [-1.0]]).reshape(-1, self._space.size))
        return self._space.from_unit(self._centre + self._widths * self._asked[-1])

    def tell(self, fitness: Floats) -> None:
        if self._survey is None:
            self._learn(4 * centred_ranks(fitness)[:, None] / len(fitness))
        else:
            # Most of the best one's genes are luck, so the search starts nearer the middle.
            self._centre = 0.2 + 0.6 * self._survey[fitness.argmax()]
            self._settled, self._survey = self._centre, None

    def _learn(self, pull: Floats) -> None:
        normals, (pace, settling) = self._asked.popleft(), self._rates()
        # A cumulative sum adds in one fixed order on every machine.
        slope = (pull * normals).cumsum(axis=0)[-1]
        stretch = (pull * (normals * normals - 1)).cumsum(axis=0)[-1]
        moved = self._centre + pace * self._widths * slope
        self._centre = moved.clip(-self.MARGIN, 1 + self.MARGIN)
        self._widths = (self._widths * (1 + self.WIDTH_PACE * stretch)).clip(*self.WIDTHS)
        self._settled = self._settled + settling * (self._centre - self._settled)

    def _rates(self) -> tuple[float, float]:
        """Return the pace and the settling for the generation that is being told."""
        return self.PACE, self.SETTLING

    def best(self) -> Genomes:
        return self._space.from_unit(self._settled)
