"""`convoy`: gather on the boat nearest to the flag, wait until all have stopped, then rush.

Boats that set out from one place at rest stay together, so they meet each gun with all their fire.
Avoiding the guns as well won fewer games.
"""

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from searoom.arena.match import Player
from searoom.arena.view import View
from searoom.games.flag.fleets import Capabilities, Fleet
from searoom.games.flag.scenario import Scenario
from searoom.games.flag.tactic import MAX_WEIGHT
from searoom.games.sea.layout import Point

# For starts moved by jitter, for routes that keep to the grid, and for orders given once a second.
SPARE_SECONDS = 2.0
SPARE_SHARE = 0.1


@dataclass
class Convoy:
    """The attackers' player, for one game."""

    gather: NDArray[np.int8]
    rush: NDArray[np.int8]
    leave_by: float  # the time after which stragglers would cost it the game
    has_left: bool = False

    def act(self, view: View) -> NDArray[np.int8] | None:
        if self.has_left:
            return None
        if view.time < self.leave_by:
            if view.time == 0:
                return self.gather
            if np.count_nonzero(view.entities["speed"][: len(self.gather)]):
                return None
        self.has_left = True
        return self.rush


def convoy_maker(scenario: Scenario, voyages: NDArray[np.float64]) -> Callable[[], Player]:
    """`voyages` is each attacker's distance by water from its start to the nearest flag."""
    foremost = _foremost(scenario.attackers, voyages)
    gather, rush = np.zeros((2, len(voyages), scenario.entity_count), np.int8)
    gather[:, foremost] = rush[:, scenario.flag_columns] = -MAX_WEIGHT
    gather[foremost] = 0
    cells = float(voyages[foremost]) + _tour(scenario, scenario.attackers.places[foremost])
    slowest = max(_seconds_to_sail(cells, boat.can) for boat in scenario.members(0))
    latest = scenario.time_limit - slowest
    return functools.partial(Convoy, gather, rush, latest if len(voyages) > 1 else 0.0)


def _tour(scenario: Scenario, start: Point) -> float:
    """Return the way on from the first flag, always to the nearest, if all must be taken."""
    left, stops = list(scenario.flag_points), [start]
    while left and scenario.goal.take == "all":
        stops.append(left.pop(int(np.square(np.subtract(left, stops[-1])).sum(axis=1).argmin())))
    return math.fsum(np.sqrt(np.square(np.diff(stops, axis=0)[1:]).sum(axis=1)))


def _foremost(fleet: Fleet, voyages: NDArray[np.float64]) -> int:
    """Of the boats within a cell of being nearest to the flag, return the most central."""
    off_centre = np.square(fleet.places - np.mean(fleet.places, axis=0)).sum(axis=1)
    return int(np.where(voyages <= voyages.min() + 1, off_centre, np.inf).argmin())


def _seconds_to_sail(cells: float, can: Capabilities) -> float:
    """Allow for turning about and for getting up to speed."""
    getting_under_way = 180 / can.turn_rate + can.speed / can.acceleration / 2
    return getting_under_way + (1 + SPARE_SHARE) * cells / can.speed + SPARE_SECONDS
