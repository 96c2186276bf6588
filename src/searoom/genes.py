"""Genes: what a method may vary, and within what range."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class GeneTable:
    """A team's genome: a row of whole numbers for each member, from `low` to `high` inclusive."""

    rows: int
    columns: int
    low: int
    high: int

    def draw(self, random: np.random.Generator, *shape: int) -> NDArray[np.int8]:
        """Return uniformly random gene values."""
        return random.integers(self.low, self.high, shape, dtype=np.int8, endpoint=True)

    def sample(self, random: np.random.Generator, count: int) -> NDArray[np.int8]:
        """Return `count` uniformly random genomes."""
        return self.draw(random, count, self.rows, self.columns)

    def clip(self, values: NDArray[np.integer]) -> NDArray[np.int8]:
        return np.asarray(np.minimum(np.maximum(values, self.low), self.high), np.int8)
