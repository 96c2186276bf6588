"""The way that `micro` is sent to the flag: round as many guns as the time limit allows."""

import functools
import math

import numpy as np
from numpy.typing import NDArray

from searoom.games.flag.scenario import Scenario
from searoom.spatial.maps import stamp
from searoom.spatial.paths import DistanceField, distance_field
from searoom.spatial.terrain import terrain_from_rows

# What each foe that has a cell in range adds to its cost of 1. They are tried in this order.
CAUTIONS = (2.0, 0.8, 0.3, 0.0)
# The time that must be left over, to gather and to get under way.
SPARE_SECONDS = 8.0
# A boat turns wide, so a cell costs more by how far it is short of this much room.
SEA_ROOM = 2.0


class SafeRoutes:
    """One side's routes. Threads share it."""

    def __init__(self, scenario: Scenario, side: int) -> None:
        assert scenario.size is not None
        self._scenario, self._side = scenario, side
        is_water = (
            terrain_from_rows(scenario.land)
            if scenario.land
            else np.ones(scenario.size[::-1], bool)
        )
        self._cost = np.where(is_water, 1.0, math.inf)
        if not is_water.all():
            from scipy import ndimage

            self._cost += np.maximum(SEA_ROOM + 0.5 - ndimage.distance_transform_edt(is_water), 0)
        # The candidates of a generation share their starts.
        self._onward = functools.lru_cache(max(2**20 // is_water.size, 4))(self._find_onward)

    def onward(self, friends: NDArray[np.float64], foes: NDArray[np.float64]) -> NDArray[np.int64]:
        """Return each node's next on its way, given the boats' points. The flag's is itself."""
        central = friends[np.square(friends - friends.mean(axis=0)).sum(axis=1).argmin()]
        return self._onward(_cell(*central), foes.tobytes())

    def _find_onward(self, start: tuple[int, int], foes: bytes) -> NDArray[np.int64]:
        posts, flag = np.frombuffer(foes).reshape(-1, 2), _cell(*self._scenario.flag)
        reach, is_water = self._scenario.fleet(1 - self._side).range, self._cost < math.inf
        guns = stamp(is_water.shape, posts, reach, 1, "constant", terrain=is_water, spread="sight")
        for caution in CAUTIONS:
            field = distance_field(self._cost + caution * guns, flag)
            if self._is_in_time(field, start):
                break
        rows, columns = guns.shape
        steps = field.step_from(np.indices(guns.shape).reshape(2, -1).T) + 1
        return np.pad((steps[:, 0] * (columns + 2) + steps[:, 1]).reshape(rows, -1), 1).ravel()

    def _is_in_time(self, field: DistanceField, start: tuple[int, int]) -> bool:
        path = field.path_from(start)
        legs = np.zeros((0, 2)) if path is None else np.diff(path.cells, axis=0)
        seconds = (
            math.fsum(np.sqrt((legs * legs).sum(axis=1))) / self._scenario.fleet(self._side).speed
        )
        return seconds + SPARE_SECONDS <= self._scenario.time_limit


def _cell(x: float, y: float) -> tuple[int, int]:
    return int(y + 0.5), int(x + 0.5)
