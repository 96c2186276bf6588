"""Defenders with orders: they keep a post or a patrol, and chase what they see, on a leash."""

import math

from searoom.games.flag.routes import forget_prices
from searoom.games.flag.state import CHASING, ON_DUTY, RETURNING, Boat, FlagState
from searoom.games.sea.chart import is_clear
from searoom.games.sea.hulls import squared_distance, turn_toward
from searoom.games.sea.pilot import SHORE_COST
from searoom.games.sea.weapons import NOBODY, is_in_arc
from searoom.jit import kernel, large_kernel
from searoom.spatial.kernels.search import find_route
from searoom.spatial.kernels.sight import centre_of, node_at

# A guard has reached a point once it is this near.
NEAR = 0.75


@kernel
def obey_orders(battle: FlagState, number: int) -> None:
    boat = battle.boats[number]
    if boat.chase and boat.duty != RETURNING:
        keep_watch(battle, boat)
    if boat.duty == RETURNING and has_arrived(boat):
        boat.duty, boat.must_plan = ON_DUTY, boat.is_patrol
    elif boat.duty == ON_DUTY and boat.is_patrol and has_arrived(boat):
        next_leg(boat)
        boat.must_plan = True
    if boat.must_plan and boat.duty != CHASING:
        x, y = boat.post_x, boat.post_y
        if boat.duty == ON_DUTY and boat.is_patrol:
            x, y = battle.rules.legs[boat.leg, 0], battle.rules.legs[boat.leg, 1]
        sail_straight(boat, x, y, boat.is_patrol)
        if not is_clear(battle.rules.chart, boat.x, boat.y, x, y):
            sail_round_land(battle, number)


@kernel
def has_arrived(boat: Boat) -> bool:
    is_near = squared_distance(boat, boat.destination_x, boat.destination_y) <= NEAR * NEAR
    return not boat.must_plan and (is_near or boat.waypoint >= boat.route_length)


@kernel
def next_leg(boat: Boat) -> None:
    boat.leg = boat.leg + 1 if boat.leg < boat.last_leg else boat.first_leg


@kernel
def keep_watch(battle: FlagState, boat: Boat) -> None:
    """Begin a chase, go on with it, or give it up."""
    quarry = nearest_seen(battle, boat)
    if boat.duty == ON_DUTY and quarry != NOBODY:
        boat.duty = CHASING
        if boat.is_patrol:
            boat.post_x, boat.post_y = boat.x, boat.y
    if boat.duty != CHASING:
        return
    strayed = squared_distance(boat, boat.post_x, boat.post_y)
    if quarry == NOBODY or strayed >= boat.leash * boat.leash:
        boat.duty, boat.objective, boat.must_plan = RETURNING, NOBODY, True
    else:
        boat.objective = quarry
        close_in(boat, battle.boats[quarry])


@kernel
def nearest_seen(battle: FlagState, boat: Boat) -> int:
    nearest, least = NOBODY, boat.chase * boat.chase
    for number in range(battle.rules.attackers - 1, -1, -1):
        other = battle.boats[number]
        squared = squared_distance(boat, other.x, other.y)
        is_near = boat.min_reach * boat.min_reach <= squared <= least
        is_in_view = is_near and other.afloat and is_in_arc(boat, other, squared)
        if is_in_view and is_clear(battle.rules.chart, boat.x, boat.y, other.x, other.y):
            nearest, least = number, squared
    return nearest


@kernel
def close_in(boat: Boat, quarry: Boat) -> None:
    """Sail at the quarry, and lie facing it once it is in the middle of the gun's range."""
    sail_straight(boat, quarry.x, quarry.y, True)
    boat.look_x, boat.look_y = quarry.x - boat.x, quarry.y - boat.y
    standoff = (boat.reach + boat.min_reach) / 2
    if squared_distance(boat, quarry.x, quarry.y) <= standoff * standoff:
        boat.route_length = 0


@kernel
def sail_straight(boat: Boat, x: float, y: float, sails_through: bool) -> None:
    """Give a boat a route of one leg."""
    boat.waypoint, boat.route_length = 1, 0 if x == boat.x and y == boat.y else 2
    boat.waypoint_x = boat.destination_x = x
    boat.waypoint_y = boat.destination_y = y
    boat.sails_through, boat.must_plan = sails_through, False


@large_kernel
def sail_round_land(battle: FlagState, number: int) -> None:
    boat, chart, route = battle.boats[number], battle.rules.chart, battle.routes[number]
    for node in range(len(chart.is_water)):
        cost = 1.0 if battle.rules.cells[node].shore_distance >= 0.5 else SHORE_COST
        battle.search.cost[node] = cost if chart.is_water[node] else math.inf
    forget_prices(battle)
    goal = node_at(boat.destination_x, boat.destination_y, chart.stride)
    boat.route_length = find_route(battle.search, boat.node, goal, 1.0, route)
    boat.destination_x, boat.destination_y = centre_of(goal, chart.stride)
    boat.waypoint_x, boat.waypoint_y = centre_of(route[min(1, boat.route_length - 1)], chart.stride)


@kernel
def turn_guards(battle: FlagState) -> None:
    """A guard with nowhere to sail turns to its quarry, or to where its post looks next."""
    for number in range(battle.rules.first_guard, battle.rules.sailors):
        boat = battle.boats[number]
        if boat.waypoint < boat.route_length or not boat.afloat:
            continue
        if boat.duty == CHASING:
            if boat.look_x * boat.look_x + boat.look_y * boat.look_y:
                turn_toward(boat, boat.look_x, boat.look_y)
        elif boat.first_leg <= boat.last_leg and not boat.is_patrol:
            x, y = battle.rules.legs[boat.leg, 0], battle.rules.legs[boat.leg, 1]
            if turn_toward(boat, x, y):
                next_leg(boat)
