"""Orders that steer each boat for a point, in place of the weights of its map."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from searoom.games.flag.guards import sail_straight
from searoom.games.flag.state import Boat
from searoom.jit import Records, kernel


@dataclass(frozen=True)
class Waypoints:
    """A boat sails straight for its point at full speed, or brakes if that is where it is."""

    points: NDArray[np.float64]  # [boat of either side, (x, y)]


@kernel
def take_waypoints(boats: Records[Boat], side: int, points: NDArray[np.float64]) -> None:
    """Give each boat a route of one leg, for whose end it does not brake."""
    for number, boat in enumerate(boats):
        if boat.side == side and not (boat.adrift or boat.is_guard):
            boat.is_steered, boat.objective = True, len(boats)
            sail_straight(boat, points[number, 0], points[number, 1], True)
