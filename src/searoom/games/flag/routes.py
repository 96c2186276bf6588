"""The cheapest route over a boat's map, by A*.

Boats' maps are mostly alike. So a search prices only the cells that differ from the last one's,
and its route serves every boat whose own search would read the same costs.
"""

import math

import numpy as np
from numpy.typing import NDArray

from searoom.games.flag.footprints import UNIT
from searoom.games.flag.influence import UNREACHABLE, Map, widened
from searoom.games.flag.state import BLOCK, Boat, FlagState
from searoom.jit import kernel, large_kernel
from searoom.jit.bits import higher, lowest_bit, unsigned
from searoom.jit.simd import lanes_differing
from searoom.spatial.kernels.search import has_read, search_toward, trace_back, walk_straight
from searoom.spatial.kernels.sight import centre_of

# However much a cell attracts: A* takes only costs above 0.
LEAST_COST = 1.0

# The value below which no cell gets cheaper, and what such a cell costs.
Pricing = tuple[float, float]


@kernel
def pricing_of(battle: FlagState, boat: Boat) -> Pricing:
    open_water = battle.rules.open_water
    if not battle.rules.attraction:
        return float(boat.floor), open_water
    floor = higher(float(boat.lowest_value), (LEAST_COST - open_water) * UNIT)
    return floor, open_water + floor * (1.0 / UNIT)


@kernel
def price_of(value: int, pricing: Pricing) -> float:
    floor, cheapest = pricing
    price = cheapest + (higher(float(value), floor) - floor) * (1.0 / UNIT)
    return price if price < UNREACHABLE // 2 // UNIT else math.inf


@kernel
def go_straight(battle: FlagState, mover: int) -> None:
    """Take the line to the destination if no route can be cheaper, or else ask for a search."""
    boat, route, stride = battle.boats[mover], battle.routes[mover], battle.rules.chart.stride
    ends, floor = (boat.node, boat.destination), pricing_of(battle, boat)[0]
    length = walk_straight(battle.maps[mover], stride, ends, floor, UNREACHABLE // 2, route)
    boat.needs_search = length == 0
    set_off(boat, route, length, stride)


@kernel
def set_off(boat: Boat, route: NDArray[np.int32], length: int, stride: int) -> None:
    # The first node is where the boat is, so a route of one is already sailed.
    boat.route_length, boat.waypoint = length, 1
    boat.waypoint_x, boat.waypoint_y = centre_of(route[int(length > 1)], stride)


@kernel
def search_routes(battle: FlagState) -> None:
    """Give a route to each boat that has asked for a search."""
    for mover in range(len(battle.maps)):
        boat = battle.boats[mover]
        if not boat.needs_search:
            continue
        pricing = pricing_of(battle, boat)
        price_cells(battle, battle.maps[mover], pricing)
        search_toward(battle.search, boat.node, boat.destination, pricing[1])
        battle.status[0].searches += 1
        for other in range(mover, len(battle.maps)):
            if other == mover or would_search_alike(battle, other, boat, pricing):
                take_route(battle, other)


@kernel
def price_cells(battle: FlagState, values: Map, pricing: Pricing) -> None:
    status, priced, cost = battle.status[0], battle.priced, battle.search.cost
    is_priced_alike = pricing == (status.priced_floor, status.priced_cheapest)
    status.priced_floor, status.priced_cheapest = pricing
    for block in range(len(values) // BLOCK):
        if lanes_differing(values, priced, block) or not is_priced_alike:
            for node in range(block * BLOCK, min((block + 1) * BLOCK, len(cost))):
                priced[unsigned(node)] = value = values[unsigned(node)]
                cost[unsigned(node)] = price_of(value, pricing)


@kernel
def forget_prices(battle: FlagState) -> None:
    """Call this on writing other costs into the search."""
    battle.status[0].priced_cheapest = 0.0


@kernel
def would_search_alike(battle: FlagState, mover: int, searcher: Boat, pricing: Pricing) -> bool:
    """Say whether a boat asks for the search just made, over the same costs where it read any."""
    boat, values, search = battle.boats[mover], battle.maps[mover], battle.search
    has_same_ends = boat.node == searcher.node and boat.destination == searcher.destination
    if not (boat.needs_search and has_same_ends and pricing_of(battle, boat) == pricing):
        return False
    for block in range(len(values) // BLOCK):
        lanes = lanes_differing(values, battle.priced, block)
        while lanes:
            node = block * BLOCK + lowest_bit(lanes)
            lanes &= lanes - 1
            # No route enters its own start, where the boats' weights for each other lie.
            matters = node != boat.node and has_read(search, node)
            if matters and price_of(values[unsigned(node)], pricing) != search.cost[unsigned(node)]:
                return False
    return True


@kernel
def take_route(battle: FlagState, mover: int) -> None:
    boat, route, stride = battle.boats[mover], battle.routes[mover], battle.rules.chart.stride
    length = trace_back(battle.search, boat.node, boat.destination, route)
    if battle.rules.attraction:
        straighten(battle.maps[mover], stride, route, length)
    boat.needs_search = False
    set_off(boat, route, length, stride)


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
