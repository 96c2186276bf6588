"""Whether any attacker could reach the flag in time, were there no defenders."""

import math

import numpy as np
from numpy.typing import NDArray

from searoom.games.flag.distances import least_distances
from searoom.games.flag.fleets import Capabilities
from searoom.games.flag.scenario import MAX_SECONDS, Setting
from searoom.games.flag.state import ATTACKERS, CAPTURE_RADIUS
from searoom.games.sea.chart import water_grid
from searoom.games.sea.hulls import TICKS_PER_SECOND

# Cells, for the rounding in a game's thousands of steps.
TOLERANCE = 1e-6


class Reach:
    """The bound leaves out turning, which only slows a boat: no winnable game is called lost."""

    def __init__(self, setting: Setting) -> None:
        self._scenario, chart = setting
        self._boats = [member.can for member in self._scenario.members(ATTACKERS)]
        starts, flags = self._scenario.attackers.places, self._scenario.flag_points
        self._offsets = np.abs(np.subtract(starts, np.array(flags)[:, None]))  # [flag, boat, axis]
        self._round_land = np.zeros(self._offsets.shape[:2])
        step = max(boat.speed for boat in self._boats) / TICKS_PER_SECOND
        if chart.has_land:
            self._round_land = least_distances(water_grid(chart), starts, flags, step)

    @property
    def voyages(self) -> NDArray[np.float64]:
        """Each attacker's distance by water to its nearest flag, from its start as written."""
        straight = np.sqrt((self._offsets**2).sum(axis=2))
        return np.asarray(np.maximum(straight, self._round_land).min(axis=0))

    def why_too_far(self, jitter: float) -> str | None:
        """Return the cause and what to change, if a flag that is needed is beyond every boat."""
        scenario, takers = self._scenario, self._scenario.takers
        straight = np.linalg.norm(np.maximum(self._offsets - jitter, 0), axis=2)
        voyages = np.maximum(straight, self._round_land - jitter * math.sqrt(2)) - CAPTURE_RADIUS
        sailed = {can: _farthest_by_tick(can) for can in set(self._boats)}
        soonest = [
            min(
                (int(sailed[self._boats[n]].searchsorted(row[n] - TOLERANCE)) + 1, row[n], n, flag)
                for n in takers
            )
            for flag, row in enumerate(voyages)
        ]
        needed, cells, boat, flag = (max if scenario.goal.take == "all" else min)(soonest)
        ticks, can = scenario.ticks, self._boats[boat]
        if needed <= ticks:
            return None
        way = " round the land" if cells > straight[flag, boat] else ""
        goal = scenario.entity_names()[scenario.boat_count + flag]
        who = "No boat can" if scenario.goal.escort is None else "The escorted boat cannot"
        which = "The nearest," if scenario.goal.escort is None else "It,"
        return (
            f"{who} reach {goal} in time. {which} boat {boat + 1}, must sail at least "
            f"{_rounded_down(cells)} cells{way}, and at speed {can.speed:g} and acceleration "
            f"{can.acceleration:g} it covers {_rounded_down(sailed[can][ticks - 1])} in "
            f"the time_limit of {scenario.time_limit:g} s. {_remedy(needed)}"
        )


def _farthest_by_tick(can: Capabilities) -> NDArray[np.float64]:
    """Return the cells that a boat has sailed from rest after each tick of the longest game."""
    seconds = np.arange(1, MAX_SECONDS * TICKS_PER_SECOND + 1) / TICKS_PER_SECOND
    speeds = np.minimum(can.acceleration * seconds, can.speed)
    return np.asarray(speeds.cumsum() / TICKS_PER_SECOND)


def _rounded_down(cells: float) -> str:
    return f"{math.floor(round(10 * cells, 6)) / 10:g}"


def _remedy(ticks: int) -> str:
    others = "the attackers' speed or acceleration, or move the flag nearer"
    if ticks > MAX_SECONDS * TICKS_PER_SECOND:
        return f"Even the longest, {MAX_SECONDS} s, is too short. Raise {others}."
    return f"Raise time_limit well above {ticks / TICKS_PER_SECOND:g}, raise {others}."
