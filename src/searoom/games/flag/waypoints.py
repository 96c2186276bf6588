"""Orders that steer each boat for a point, in place of the weights of its map."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from searoom.games.flag.state import Boat
from searoom.jit import Records, kernel


@dataclass(frozen=True)
class Waypoints:
    """A boat sails straight for its point at full speed, or brakes if that is where it is."""

    points: NDArray[np.float64]  # [boat of either side, (x, y)]


@kernel
def take_waypoints(boats: Records[Boat], side: int, points: NDArray[np.float64]) -> None:
    """Give each boat a route of one leg. With the flag as its objective, it never brakes early."""
    for number, boat in enumerate(boats):
        if boat.side == side and not boat.adrift:
            x, y = points[number, 0], points[number, 1]
            boat.is_steered, boat.objective = True, len(boats)
            boat.waypoint, boat.route_length = 1, 0 if x == boat.x and y == boat.y else 2
            boat.waypoint_x = boat.destination_x = x
            boat.waypoint_y = boat.destination_y = y
