"""From a map to a course (the tactics paper, III.C): plan with A*, and follow the waypoints."""

import math

import numpy as np
from numpy.typing import NDArray

from searoom.games.flag.footprints import UNIT
from searoom.games.flag.influence import (
    UNREACHABLE,
    entity_count,
    find_lowest,
    strongest_pull,
    widened,
)
from searoom.games.flag.state import NOWHERE, STATION, Boat, FlagState
from searoom.games.sea.chart import Chart, is_clear
from searoom.games.sea.hulls import brake, can_stop_within, squared_distance, steer
from searoom.games.sea.weapons import NOBODY
from searoom.jit import kernel, large_kernel
from searoom.jit.bits import higher, unsigned
from searoom.spatial.kernels.search import find_route, walk_straight
from searoom.spatial.kernels.sight import centre_of

# However much a cell attracts: A* takes only costs above 0.
LEAST_COST = 1.0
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
    boat = battle.boats[mover]
    route = battle.routes[mover]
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
    values, ends = battle.maps[mover], (boat.node, boat.destination)
    floor, cheapest = cheapest_cell(boat, battle.rules.open_water, battle.rules.attraction)
    boat.route_length = walk_straight(values, stride, ends, floor, UNREACHABLE // 2, route)
    if boat.route_length == 0 and not share_route(battle, mover):
        boat.searched_at = battle.status[0].tick
        price_cells(values, floor, cheapest, battle.search.cost)
        boat.route_length = find_route(battle.search, *ends, cheapest, route)
        if battle.rules.attraction:
            straighten(values, stride, route, boat.route_length)
    # The first node is where the boat is, so a route of one is already sailed.
    boat.waypoint = 1
    boat.waypoint_x, boat.waypoint_y = centre_of(route[min(1, boat.route_length - 1)], stride)


@kernel
def share_route(battle: FlagState, mover: int) -> bool:
    """Copy the route of a boat that has just made the same search, as in a fleet that sets off."""
    boat = battle.boats[mover]
    for number in range(mover):
        other = battle.boats[number]
        is_alike = (
            (other.searched_at == battle.status[0].tick)
            & (other.node == boat.node)
            & (other.destination == boat.destination)
            & (other.floor == boat.floor)
            & (other.lowest_value == boat.lowest_value)
        )
        if is_alike and are_equal(battle.maps[number], battle.maps[mover]):
            boat.route_length = other.route_length
            for place in range(other.route_length):
                battle.routes[mover, place] = battle.routes[number, place]
            return True
    return False


@kernel
def are_equal(values: NDArray[np.int32], others: NDArray[np.int32]) -> bool:
    differs = False
    for node in range(len(values)):
        differs |= values[node] != others[node]
    return not differs


@kernel
def cheapest_cell(boat: Boat, open_water: float, attraction: bool) -> tuple[float, float]:
    """Return the value below which no cell gets cheaper, and what such a cell costs."""
    if not attraction:
        return float(boat.floor), open_water
    floor = higher(float(boat.lowest_value), (LEAST_COST - open_water) * UNIT)
    return floor, open_water + floor * (1.0 / UNIT)


@large_kernel
def straighten(
    values: NDArray[np.int32], stride: int, route: NDArray[np.int32], length: int
) -> None:
    """Redraw each stretch over open water as a straight line, where that costs the same.

    Of the many equally cheap paths on a grid, A* takes one with a corner far off the line.
    """
    first, spare = 0, route[length:]
    for last in range(length):
        if values[route[last]] != 0:
            first = last
        elif (last == length - 1 or values[route[last + 1]] != 0) and last - first < len(spare):
            ends = widened(route[first]), widened(route[last])
            for step in range(walk_straight(values, stride, ends, 0.0, UNREACHABLE // 2, spare)):
                route[first + step] = spare[step]


@large_kernel
def price_cells(
    values: NDArray[np.int32], floor: float, cheapest: float, cost: NDArray[np.float64]
) -> None:
    for node in range(len(cost)):
        price = cheapest + (higher(float(values[node]), floor) - floor) * (1.0 / UNIT)
        cost[node] = price if price < UNREACHABLE // 2 // UNIT else math.inf


@kernel
def follow_route(boat: Boat, route: NDArray[np.int32], chart: Chart) -> None:
    """Set heading and speed for this tick. A boat brakes at the end, unless it sails through.

    One that is adrift (IV.D) brakes for none: it sails the rest of its route, and then drifts.
    """
    if boat.waypoint >= boat.route_length:
        slow_down(boat)
        return
    pass_waypoints(boat, route, chart)
    left = squared_distance(boat, boat.destination_x, boat.destination_y)
    arrival = max(ARRIVAL_RADIUS, boat.speed)
    if boat.waypoint == boat.route_length - 1 and left <= arrival * arrival:
        boat.waypoint += 1
        slow_down(boat)
        return
    has_room = boat.adrift or boat.sails_through or can_stop_within(boat, left)
    steer(boat, boat.waypoint_x - boat.x, boat.waypoint_y - boat.y, has_room)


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
