"""The way that `micro` is sent to the flags: round as many guns as the time limit allows."""

import functools
import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from searoom.arena.view import View
from searoom.games.flag.dangers import Dangers
from searoom.games.flag.scenario import Scenario
from searoom.games.flag.state import DEFENDERS
from searoom.games.flag.tours import Cell, Tours
from searoom.micro.situation import NOBODY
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

Indices = NDArray[np.int64]


class Course(NamedTuple):
    start: Cell
    flags: tuple[int, ...]  # any of them will do
    longest: float  # that there is time for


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
        split, members = scenario.attackers.count, scenario.members(side)
        self._foes = slice(split) if side else slice(split, scenario.boat_count)
        self._speeds = {
            side * split + number: member.can.speed
            for number, member in enumerate(members)
            if not member.is_guard
        }
        # The boats that `micro` steers, and those of them that the routes are timed for.
        self.steered = np.array(list(self._speeds), np.int64)
        self._leading = self.steered if side else np.array(scenario.takers)
        self._flags = [_cell(*point) for point in scenario.flag_points]
        self._dangers = Dangers(scenario, side, self._cost < math.inf)
        self._tours = Tours(self._cost < math.inf, self._flags)
        self._onward = functools.lru_cache(MAX_KEPT_CELLS // self._cost.size + 1)(self._find_onward)

    def __reduce__(self) -> tuple[Any, ...]:
        """Leave the kept routes behind when it is sent to a worker."""
        return type(self), (self._scenario, self._side)

    def plan(self, view: View, starts: NDArray[Any]) -> tuple[Indices, Indices]:
        """Return `[squadron, node]`, the next node on the way, and each boat's squadron.

        A flag's next node is itself. `starts` are the boats as the game began.
        """
        alive, squadrons = view.entities["alive"], np.full(len(starts), NOBODY)
        squadrons[self.steered] = 0
        foes = starts[self._foes]
        poses = np.column_stack([foes[field] for field in ("x", "y", "heading_x", "heading_y")])
        routes = []
        for number, (boats, course) in enumerate(self._courses(view)):
            squadrons[boats] = number
            routes.append(self._onward(course, poses.tobytes(), alive[self._foes].tobytes()))
        return np.array(routes, np.int64, ndmin=2), squadrons

    def _courses(self, view: View) -> list[tuple[Indices, Course]]:
        """The fleet keeps together, unless it needs all the flags and has no time for a tour."""
        entities = view.entities
        boats = self._leading[entities["alive"][self._leading]]
        flags = tuple(np.flatnonzero(entities["alive"][self._scenario.boat_count :]).tolist())
        if not len(boats):
            return []
        whole = self._course(view, boats, flags)
        if self._side == DEFENDERS or self._scenario.goal.take == "any" or len(flags) == 1:
            return [(boats, whole)]
        tour = self._tours.shortest(whole.start, flags)
        if tour.length <= whole.longest or len(boats) == 1:
            return [(boats, Course(whole.start, (tour.first,), whole.longest - tour.rest))]
        cells = [_cell(x, y) for x, y in entities[["x", "y"]][boats].tolist()]
        shares = np.array(self._tours.shared_out(cells, flags))
        by_flag = {flag: boats[shares == flag] for flag in sorted(set(shares.tolist()))}
        return [(own, self._course(view, own, (flag,))) for flag, own in by_flag.items()]

    def _course(self, view: View, boats: Indices, flags: tuple[int, ...]) -> Course:
        """Boats that keep together sail at the pace of the slowest."""
        points = np.column_stack([view.entities["x"][boats], view.entities["y"][boats]])
        offsets = points - points.mean(axis=0)
        distances = np.sqrt((offsets * offsets).sum(axis=1))
        seconds = self._scenario.time_limit - view.time - SPARE_SECONDS
        longest = seconds * min(map(self._speeds.__getitem__, boats.tolist())) - distances.max()
        return Course(_cell(*points[distances.argmin()]), flags, longest)

    def _find_onward(self, course: Course, poses: bytes, afloat: bytes) -> Indices:
        guns = self._dangers.cover(np.frombuffer(poses).reshape(-1, 4), np.frombuffer(afloat, bool))
        goals, shape = [self._flags[flag] for flag in course.flags], guns.shape
        for caution in CAUTIONS:
            field = distance_field(self._cost + caution * guns, goals)
            if _length(field, course.start) <= course.longest:
                break
        rows, columns = (field.step_from(np.indices(shape).reshape(2, -1).T) + 1).T
        return np.pad((rows * (shape[1] + 2) + columns).reshape(shape), 1).ravel()


def _length(field: DistanceField, start: Cell) -> float:
    """A defender may be walled off from the flag, and then has nowhere to sail."""
    path = field.path_from(start)
    legs = np.zeros((0, 2)) if path is None else np.diff(path.cells, axis=0)
    return math.fsum(np.sqrt((legs * legs).sum(axis=1)))


def _cell(x: float, y: float) -> Cell:
    return int(y + 0.5), int(x + 0.5)
