"""Tell a seat's scouting from its other orders."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from searoom.arena.catalogue import Catalogue
from searoom.arena.orders import MOVE
from searoom.arena.replay.decisions import Explains
from searoom.arena.view import View
from searoom.jit import columns
from searoom.reports.fights import LEAST_ATTACKERS, distances

Point = tuple[float, float]


class Trip(NamedTuple):
    kind: int
    seconds: float
    goal: Point


class Scouting:
    """A scout is sent outward to a place that is out of sight, and not to fight or to gather."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._sight = columns(catalogue.kinds)["sight"]
        self._home: NDArray[Any] | None = None
        self._trips: list[Trip] = []
        self._last_trips: dict[int, Point] = {}  # their goals, by the scout's id
        self._goals: dict[int, Point] = {}  # of the moves that stand, by the unit's id
        self._gathering_places: set[Point] = set()

    def note_view(self, view: View) -> None:
        """Home is where the first thing that it owned stood."""
        if self._home is None and len(own := _own(view)):
            self._home = own[:1]

    def note_orders(self, view: View, orders: NDArray[Any], player: object) -> None:
        for number in view.entities["id"][orders["unit"]].tolist():
            self._goals.pop(number, None)
        moves = orders[orders["action"] == MOVE]
        if not len(moves) or self._home is None:
            return
        own, units = _own(view), view.entities[moves["unit"]]
        goals = moves[["x", "y"]].tolist()
        self._goals.update(zip(units["id"].tolist(), goals, strict=True))
        self._note_gatherings(own)
        is_unseen = (distances(moves, own) > self._sight[own["kind"]]).all(axis=1)
        is_outward = (distances(moves, self._home) > distances(units, self._home)).ravel()
        for place in np.flatnonzero(is_unseen & is_outward).tolist():
            (number, kind), goal = units[["id", "kind"]][place].item(), goals[place]
            last = self._last_trips.get(number)
            is_new = last is None or math.dist(goal, last) > self._sight[kind]
            if is_new and goal not in self._gathering_places and _may_be_scouting(player, goal):
                self._trips.append(Trip(kind, view.time, goal))
                self._last_trips[number] = goal

    def _note_gatherings(self, own: NDArray[Any]) -> None:
        goals = [self._goals[number] for number in own["id"].tolist() if number in self._goals]
        self._gathering_places |= {it for it in set(goals) if goals.count(it) >= LEAST_ATTACKERS}

    def trips(self) -> list[Trip]:
        """The first units to reach a gathering place went there alone, too."""
        return [trip for trip in self._trips if trip.goal not in self._gathering_places]


def _own(view: View) -> NDArray[Any]:
    return view.entities.compress(view.entities["alive"] & (view.entities["side"] == view.seat))


def _may_be_scouting(player: object, goal: Point) -> bool:
    """A player that explains its decisions is taken at its word."""
    if not (isinstance(player, Explains) and player.has_just_decided):
        return True
    objectives = [it for it in player.explain(maps=False).goals if it.chosen and it.point]
    nearest = min(objectives, key=lambda it: math.dist(it.point or goal, goal), default=None)
    return nearest is None or nearest.task == "scout"
