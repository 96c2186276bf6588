"""`convoy`: gather on the boat nearest to the flag, wait until all have stopped, then rush.

Boats that set out from one place at rest stay together, so they meet each gun with all their fire.
Avoiding the guns as well won fewer games.
"""

import functools
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from searoom.arena.match import Player
from searoom.arena.view import View
from searoom.games.flag.scenario import Fleet, Scenario
from searoom.games.flag.tactic import MAX_WEIGHT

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
    """`voyages` is each attacker's distance by water from its start to the flag."""
    foremost = _foremost(scenario.attackers, voyages)
    gather, rush = np.zeros((2, len(voyages), scenario.boat_count + 1), np.int8)
    gather[:, foremost] = rush[:, scenario.boat_count] = -MAX_WEIGHT
    gather[foremost] = 0
    latest = scenario.time_limit - _seconds_to_sail(float(voyages[foremost]), scenario.attackers)
    return functools.partial(Convoy, gather, rush, latest if len(voyages) > 1 else 0.0)


def _foremost(fleet: Fleet, voyages: NDArray[np.float64]) -> int:
    """Of the boats within a cell of being nearest to the flag, return the most central."""
    off_centre = np.square(fleet.at - np.mean(fleet.at, axis=0)).sum(axis=1)
    return int(np.where(voyages <= voyages.min() + 1, off_centre, np.inf).argmin())


def _seconds_to_sail(cells: float, fleet: Fleet) -> float:
    """Allow for turning about and for getting up to speed."""
    getting_under_way = 180 / fleet.turn_rate + fleet.speed / fleet.acceleration / 2
    return getting_under_way + (1 + SPARE_SHARE) * cells / fleet.speed + SPARE_SECONDS
