"""Whether any attacker could reach the flag in time, were there no defenders."""

import math

import numpy as np
from numpy.typing import NDArray

from searoom.games.flag.distances import least_distances
from searoom.games.flag.scenario import MAX_SECONDS, Fleet, Setting
from searoom.games.flag.state import CAPTURE_RADIUS
from searoom.games.sea.chart import water_grid
from searoom.games.sea.hulls import TICKS_PER_SECOND

# Cells, for the rounding in a game's thousands of steps.
TOLERANCE = 1e-6


class Reach:
    """The bound leaves out turning, which only slows a boat: no winnable game is called lost."""

    def __init__(self, setting: Setting) -> None:
        self._scenario, chart = setting
        fleet, flag = self._scenario.attackers, self._scenario.flag
        self._offsets = np.abs(np.subtract(fleet.at, flag))
        self._round_land = np.zeros(len(fleet.at))
        if chart.has_land:
            step = fleet.speed / TICKS_PER_SECOND
            self._round_land = least_distances(water_grid(chart), fleet.at, flag, step)

    @property
    def voyages(self) -> NDArray[np.float64]:
        """Each attacker's distance by water to the flag, from its start as written."""
        return np.asarray(np.maximum(np.sqrt((self._offsets**2).sum(axis=1)), self._round_land))

    def why_too_far(self, jitter: float) -> str | None:
        """Return the cause and what to change, if no boat can arrive from any start."""
        straight = np.linalg.norm(np.maximum(self._offsets - jitter, 0), axis=1)
        voyages = np.maximum(straight, self._round_land - jitter * math.sqrt(2)) - CAPTURE_RADIUS
        boat, fleet = int(voyages.argmin()), self._scenario.attackers
        ticks = round(self._scenario.time_limit * TICKS_PER_SECOND)
        sailed = _farthest_by_tick(fleet)
        needed = int(sailed.searchsorted(voyages[boat] - TOLERANCE)) + 1
        if needed <= ticks:
            return None
        way = " round the land" if voyages[boat] > straight[boat] else ""
        return (
            f"No boat can reach the flag in time. The nearest, boat {boat + 1}, must sail at least "
            f"{_rounded_down(voyages[boat])} cells{way}, and at speed {fleet.speed:g} and "
            f"acceleration {fleet.acceleration:g} it covers {_rounded_down(sailed[ticks - 1])} in "
            f"the time_limit of {self._scenario.time_limit:g} s. {_remedy(needed)}"
        )


def _farthest_by_tick(fleet: Fleet) -> NDArray[np.float64]:
    """Return the cells that a boat has sailed from rest after each tick of the longest game."""
    seconds = np.arange(1, MAX_SECONDS * TICKS_PER_SECOND + 1) / TICKS_PER_SECOND
    speeds = np.minimum(fleet.acceleration * seconds, fleet.speed)
    return np.asarray(speeds.cumsum() / TICKS_PER_SECOND)


def _rounded_down(cells: float) -> str:
    return f"{math.floor(round(10 * cells, 6)) / 10:g}"


def _remedy(ticks: int) -> str:
    others = "the attackers' speed or acceleration, or move the flag nearer"
    if ticks > MAX_SECONDS * TICKS_PER_SECOND:
        return f"Even the longest, {MAX_SECONDS} s, is too short. Raise {others}."
    return f"Raise time_limit well above {ticks / TICKS_PER_SECOND:g}, raise {others}."
