"""The way that `micro` is sent to the flag: round as many guns as the time limit allows."""

import functools
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from searoom.games.flag.scenario import Scenario
from searoom.spatial.maps import stamp
from searoom.spatial.paths import DistanceField, distance_field
from searoom.spatial.terrain import terrain_from_rows

# What each foe that has a cell in range adds to its cost of 1. They are tried in this order.
CAUTIONS = (2.0, 0.8, 0.3, 0.0)
# The time that must be left over at the flag, beside what the fleet needs to gather.
SPARE_SECONDS = 6.0
# A boat turns wide, so a cell costs more by how far it is short of this much room.
SEA_ROOM = 2.0
# Of all the routes that are kept, since the candidates of a generation share their starts.
MAX_KEPT_CELLS = 2**16

Points = NDArray[np.float64]


class SafeRoutes:
    """One side's routes. Threads share it."""

    def __init__(self, scenario: Scenario, side: int) -> None:
        assert scenario.size is not None
        self._scenario, self._side = scenario, side
        self._cost = np.ones(scenario.size[::-1])
        if scenario.land:
            from scipy import ndimage

            is_water = terrain_from_rows(scenario.land)
            self._cost += np.maximum(SEA_ROOM + 0.5 - ndimage.distance_transform_edt(is_water), 0)
            self._cost[~is_water] = math.inf
        self._onward = functools.lru_cache(MAX_KEPT_CELLS // self._cost.size + 1)(self._find_onward)

    def __reduce__(self) -> tuple[Any, ...]:
        """Leave the kept routes behind when it is sent to a worker."""
        return type(self), (self._scenario, self._side)

    def onward(self, friends: Points, foes: Points) -> NDArray[np.int64]:
        """Return each node's next on its way, given the boats' starts. The flag's is itself."""
        offsets = friends - friends.mean(axis=0)
        distances = np.sqrt((offsets * offsets).sum(axis=1))
        seconds = self._scenario.time_limit - SPARE_SECONDS
        longest = seconds * self._scenario.fleet(self._side).speed - distances.max()
        return self._onward(_cell(*friends[distances.argmin()]), longest, foes.tobytes())

    def _find_onward(
        self, start: tuple[int, int], longest: float, foes: bytes
    ) -> NDArray[np.int64]:
        posts, is_water = np.frombuffer(foes).reshape(-1, 2), self._cost < math.inf
        # A boat may be anywhere in its cell.
        reach, shape = self._scenario.fleet(1 - self._side).range + 0.5, is_water.shape
        guns = stamp(shape, posts, reach, 1, "constant", terrain=is_water, spread="sight")
        for caution in CAUTIONS:
            field = distance_field(
                self._cost + caution * guns, _cell(*self._scenario.flag_points[0])
            )
            if _length(field, start) <= longest:
                break
        rows, columns = (field.step_from(np.indices(shape).reshape(2, -1).T) + 1).T
        return np.pad((rows * (shape[1] + 2) + columns).reshape(shape), 1).ravel()


def _length(field: DistanceField, start: tuple[int, int]) -> float:
    """A defender may be walled off from the flag, and then has nowhere to sail."""
    path = field.path_from(start)
    legs = np.zeros((0, 2)) if path is None else np.diff(path.cells, axis=0)
    return math.fsum(np.sqrt((legs * legs).sum(axis=1)))


def _cell(x: float, y: float) -> tuple[int, int]:
    return int(y + 0.5), int(x + 0.5)
