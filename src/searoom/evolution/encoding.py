"""Genomes as points of a unit cube on which slopes mean something."""

from collections.abc import Sequence

import numpy as np

from searoom.evolution.method import Floats, Genomes
from searoom.genes import AnyGene, Choice, level_of

# A longer list of options is taken to be in order, as a number's values are.
MOST_UNORDERED = 8
# A width of this share of the step between two values keeps both in play.
LEAST_WIDTH = 0.45
# The coordinates of the chosen option and of the others, and a width that bridges them.
CHOSEN, OTHERS, OPTION_WIDTH = 0.6, 0.4, 0.15


class Encoding:
    """A gene has one coordinate. A choice has one for each option, of which the greatest counts."""

    def __init__(self, genes: Sequence[AnyGene]) -> None:
        self._levels = 2 ** np.array([gene.bits for gene in genes], np.int64)
        self._options = {
            place: np.array([level_of(gene, option) for option in gene.options])
            for place, gene in enumerate(genes)
            if isinstance(gene, Choice) and 2 < gene.value_count <= MOST_UNORDERED
        }
        self._counts = [len(self._options.get(place, [0])) for place in range(len(genes))]
        self._starts = np.cumsum([0, *self._counts[:-1]])
        steps = np.array([gene.widest_share for gene in genes])
        self.least_widths = self.spread(LEAST_WIDTH * steps)

    def spread(self, widths: Floats) -> Floats:
        """Take a width for each gene, and return one for each coordinate."""
        return np.where(np.greater(self._counts, 1), OPTION_WIDTH, widths).repeat(self._counts)

    def point(self, genome: Genomes) -> Floats:
        point: Floats = ((genome + 0.5) / self._levels).repeat(self._counts)
        for place, options in self._options.items():
            start, chosen = self._starts[place], genome[place] * len(options) // self._levels[place]
            point[start : start + len(options)] = OTHERS
            point[start + chosen] = CHOSEN
        return point

    def genomes(self, points: Floats) -> Genomes:
        levels = np.floor(points[..., self._starts] * self._levels).clip(0, self._levels - 1)
        for place, options in self._options.items():
            start = self._starts[place]
            levels[..., place] = options[points[..., start : start + len(options)].argmax(axis=-1)]
        return np.asarray(levels, np.int64)
