"""Which flag each of `micro`'s boats makes for, when all must be taken."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from searoom.spatial.paths import distance_field

Cell = tuple[int, int]


class Tour(NamedTuple):
    length: float
    first: int  # a flag
    rest: float  # the length that is left once that is taken


class Tours:
    """Lengths are by water. `flags` are the numbers of those that are left."""

    def __init__(self, is_water: NDArray[np.bool_], cells: Sequence[Cell]) -> None:
        self._is_water, self._cells = is_water, cells

    @functools.cached_property
    def _distances(self) -> NDArray[np.float64]:
        """[flag, row, column]"""
        return np.array([distance_field(self._is_water, cell).cost for cell in self._cells])

    @functools.cached_property
    def _between(self) -> list[list[float]]:
        return [self._distances[:, row, column].tolist() for row, column in self._cells]

    def shortest(self, start: Cell, flags: Sequence[int]) -> Tour:
        """Try each flag as the first, and from there always go on to the nearest."""
        to_first = self._distances[:, start[0], start[1]].tolist()
        rests = {flag: self._rest(flag, flags) for flag in flags}
        return min(Tour(to_first[flag] + rest, flag, rest) for flag, rest in rests.items())

    def shared_out(self, starts: Sequence[Cell], flags: Sequence[int]) -> list[int]:
        """Return a flag for each boat: as many to each as can be, and the least sailing in all."""
        from scipy.optimize import linear_sum_assignment

        berths = np.resize(flags, max(len(starts), len(flags)))
        rows, columns = np.transpose(starts)
        # A boat may be walled off from a flag, and the solver refuses an infinite cost.
        costs = np.minimum(self._distances[:, rows, columns][berths].T, self._is_water.size * 2)
        return list(berths[linear_sum_assignment(costs)[1]].tolist())

    def _rest(self, flag: int, flags: Sequence[int]) -> float:
        left, length = [other for other in flags if other != flag], 0.0
        while left:
            distances = self._between[flag]
            flag = min(left, key=distances.__getitem__)
            length += distances[flag]
            left.remove(flag)
        return length
