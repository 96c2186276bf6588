"""From a map to a course (the tactics paper, III.C): choose where to go, and follow waypoints."""

import numpy as np
from numpy.typing import NDArray

from searoom.games.flag.influence import entity_count, find_lowest, strongest_pull
from searoom.games.flag.routes import go_straight
from searoom.games.flag.state import NOWHERE, STATION, Boat, FlagState
from searoom.games.sea.chart import Chart, is_clear
from searoom.games.sea.hulls import brake, can_stop_within, squared_distance, steer
from searoom.games.sea.weapons import NOBODY
from searoom.jit import kernel
from searoom.jit.bits import unsigned
from searoom.spatial.kernels.sight import centre_of

# A boat steers for the first waypoint beyond this distance, which smooths the grid's zigzag.
LOOKAHEAD = 1.5
ARRIVAL_RADIUS = 0.25


@kernel
def needs_plan(battle: FlagState, mover: int) -> bool:
    """Plan again if the objective has sunk or the lowest cell has moved far enough."""
    boat, stride = battle.boats[mover], battle.rules.chart.stride
    if not (boat.stale or boat.must_plan) or not boat.afloat:
        return False
    if boat.adrift or boat.is_steered or boat.is_guard:
        return False
    if boat.stale:
        start = battle.rules.starts[mover]
        find_lowest(boat, start, battle.maps[mover], battle.lows[mover], stride)
    return boat.must_plan or has_moved_far(boat, battle.rules.replan_distance, stride)


@kernel
def has_moved_far(boat: Boat, far: float, stride: int) -> bool:
    if boat.lowest == boat.destination:
        return False
    if boat.lowest == NOWHERE or boat.destination == NOWHERE:
        return True
    x, y = centre_of(boat.lowest, stride)
    across, down = x - boat.destination_x, y - boat.destination_y
    return across * across + down * down > far * far


@kernel
def plan(battle: FlagState, mover: int) -> None:
    """Choose a destination, and take the straight way there or else ask for a search."""
    boat = battle.boats[mover]
    stride = battle.rules.chart.stride
    boat.must_plan = False
    boat.plans += 1
    boat.destination, boat.objective = boat.lowest, NOBODY
    boat.route_length = boat.waypoint = 0
    if boat.is_stationed:
        boat.destination, boat.objective = boat.station, entity_count(battle) + STATION + boat.stage
    if boat.destination == NOWHERE:
        return
    if not boat.is_stationed:
        boat.objective = strongest_pull(battle, mover, boat.destination)
        boat.sails_through = len(battle.boats) <= boat.objective < entity_count(battle)
    boat.destination_x, boat.destination_y = centre_of(boat.destination, stride)
    go_straight(battle, mover)


@kernel
def follow_route(boat: Boat, route: NDArray[np.int32], chart: Chart) -> None:
    """Set heading and speed for this tick. A boat brakes at the end, unless it sails through.

    One that is adrift (IV.D) brakes for none: it sails the rest of its route, and then drifts.
    """
    if boat.waypoint >= boat.route_length:
        slow_down(boat)
        return
    pass_waypoints(boat, route, chart)
    if boat.waypoint == boat.route_length - 1 and has_arrived(boat):
        boat.waypoint += 1
        slow_down(boat)
        return
    has_room = boat.sails_through or boat.adrift or can_stop_within(boat, squared_left(boat))
    steer(boat, boat.waypoint_x - boat.x, boat.waypoint_y - boat.y, has_room)


@kernel
def squared_left(boat: Boat) -> float:
    return squared_distance(boat, boat.destination_x, boat.destination_y)


@kernel
def has_arrived(boat: Boat) -> bool:
    arrival = max(ARRIVAL_RADIUS, boat.speed)
    return squared_left(boat) <= arrival * arrival


@kernel
def slow_down(boat: Boat) -> None:
    """Come to a stop, or if adrift, down to the speed of drifting."""
    least = min(boat.speed, boat.drift_speed) if boat.adrift else 0.0
    brake(boat)
    boat.speed = max(boat.speed, least)


@kernel
def pass_waypoints(boat: Boat, route: NDArray[np.int32], chart: Chart) -> None:
    while boat.waypoint < boat.route_length - 1:
        squared = squared_distance(boat, boat.waypoint_x, boat.waypoint_y)
        if squared > LOOKAHEAD * LOOKAHEAD:
            return
        x, y = centre_of(route[unsigned(boat.waypoint + 1)], chart.stride)
        # From the waypoint's own cell the next is always in reach, whatever rounding says.
        if squared > ARRIVAL_RADIUS**2 and not is_clear(chart, boat.x, boat.y, x, y):
            return
        boat.waypoint += 1
        boat.waypoint_x, boat.waypoint_y = x, y


@kernel
def recover_from_shore(boat: Boat, chart: Chart) -> None:
    """A boat that has swung wide and put land between itself and its waypoint plans again."""
    if boat.waypoint < boat.route_length:
        boat.must_plan |= not is_clear(chart, boat.x, boat.y, boat.waypoint_x, boat.waypoint_y)
