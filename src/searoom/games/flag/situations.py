"""Fill `micro`'s `Situation` from a view of the flag game, and turn its choices into waypoints.

Guns fire by themselves, so to choose to fire is to stop and fight. Moves are turns from a heading.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from searoom.arena.view import Entity
from searoom.jit import Records, kernel, large_kernel
from searoom.micro.deciding import Indices
from searoom.micro.fighters import keep_nearest, place_move, place_of
from searoom.micro.ground import Grid, can_see, can_walk, length, node_under
from searoom.micro.situation import NOBODY, Choice, Floats, Move, Situation
from searoom.spatial.kernels.sight import centre_of

# The tangents of half of each turn: 0°, and 14°, 37°, 74° and 127° to either side. Last is 180°.
_HALF_TURNS = (0.0, 1 / 8, -1 / 8, 1 / 3, -1 / 3, 3 / 4, -3 / 4, 2.0, -2.0)
AHEAD = (0.0, *((1 - t * t) / (1 + t * t) for t in _HALF_TURNS), -1.0)
ASIDE = (0.0, *(2 * t / (1 + t * t) for t in _HALF_TURNS), 0.0)
MOVE_COUNT = len(AHEAD)
# Others are seen this share of the look-ahead further on. Or a fleet would hold itself back, since
# every move would lead away from its centre.
LEAD = 2 / 3
# The most friends in a view, and the most foes.
MAX_OF_SIDE = 8
# A boat sees foes out to the longer of their ranges, and so many strides more.
SIGHT = 3.0
# A boat's goal is the farther of these down its route. From farther yet, it would cut the corners.
GOAL_CELLS, GOAL_STRIDES = 3, 1.5


class Pilot:
    """What is kept of one boat."""

    place: int  # in the view's entities
    quiet: int  # decisions since it last saw a foe
    goal_x: float
    goal_y: float


class Voyage(NamedTuple):
    """What stays the same from turn to turn."""

    stride: float
    health: tuple[float, float]  # by side, when whole
    damage: tuple[float, float]
    home: tuple[float, float]
    grid: Grid
    onward: Indices  # each node's next on its route to the flag
    places: Indices  # which of the entities each of the situation's units is
    distances: Floats  # memory, for sorting one side of a view


@large_kernel
def fill_situation(
    voyage: Voyage, entities: Records[Entity], pilots: Records[Pilot], situation: Situation
) -> int:
    """Make an asker of each pilot that is afloat, and return how many there are."""
    count = stop = 0
    for pilot in pilots:
        me = entities[pilot.place]
        if not me.alive:
            continue
        asker, pace = situation.askers[count], me.speed * situation.look_ahead / voyage.stride
        asker.stride, asker.quiet = voyage.stride, pilot.quiet
        asker.last_x, asker.last_y = pace * me.heading_x, pace * me.heading_y
        asker.first, voyage.places[stop] = stop, pilot.place
        stop = add_nearest(voyage, entities, pilot.place, stop + 1, me.side)
        stop = add_nearest(voyage, entities, pilot.place, stop, 1 - me.side)
        asker.stop = stop
        describe_units(voyage, entities, situation, count)
        find_goal(voyage, me, entities[len(entities) - 1], pilot)
        list_moves(voyage, me, pilot, situation.moves[count * MOVE_COUNT :])
        count += 1
    return count


@large_kernel
def add_nearest(
    voyage: Voyage, entities: Records[Entity], own_place: int, first: int, side: int
) -> int:
    """Put one side's nearest in `voyage.places` from `first` on, and return where they end."""
    me, places, count = entities[own_place], voyage.places[first:], 0
    for place, other in enumerate(entities[:-1]):
        if other.side == side and other.alive and place != own_place:
            distance = length(other.x - me.x, other.y - me.y)
            is_near = distance <= max(me.range, other.range) + SIGHT * voyage.stride
            if (is_near or side == me.side) and can_see(voyage.grid, me.x, me.y, other.x, other.y):
                count = keep_nearest(places, voyage.distances, count, place, distance)
    return first + count


@kernel
def describe_units(
    voyage: Voyage, entities: Records[Entity], situation: Situation, number: int
) -> None:
    asker = situation.askers[number]
    places = voyage.places[asker.first : asker.stop]
    me = entities[places[0]]
    for index, place in enumerate(places):
        unit, boat = situation.units[asker.first + index], entities[place]
        ahead = LEAD * situation.look_ahead * boat.speed if index else 0.0
        unit.x, unit.y = boat.x + ahead * boat.heading_x, boat.y + ahead * boat.heading_y
        unit.is_foe = boat.side != me.side
        unit.can_be_hit = unit.is_foe and length(boat.x - me.x, boat.y - me.y) <= me.range
        unit.health, unit.full_health = boat.health, voyage.health[boat.side]
        unit.damage, unit.range, unit.cooldown = voyage.damage[boat.side], boat.range, 0.0
        unit.hit = unit.damage * situation.look_ahead
        unit.target = place_of(entities, places, boat.target)


@kernel
def find_goal(voyage: Voyage, me: Entity, flag: Entity, pilot: Pilot) -> None:
    """Go down the route, as far as land does not hide it."""
    grid, x, y = voyage.grid, me.x, me.y
    node, last = node_under(grid, me.x, me.y), node_under(grid, flag.x, flag.y)
    for step in range(max(GOAL_CELLS, int(GOAL_STRIDES * voyage.stride))):
        node = voyage.onward[node]
        next_x, next_y = (flag.x, flag.y) if node == last else centre_of(node, grid.width)
        if step and not can_walk(grid, me.x, me.y, next_x, next_y):
            break
        x, y = next_x, next_y
    # Every move would overshoot a goal that is nearer than a stride, and the boat would stop short.
    stretch = max(voyage.stride / max(length(x - me.x, y - me.y), 1e-9), 1.0)
    pilot.goal_x, pilot.goal_y = me.x + stretch * (x - me.x), me.y + stretch * (y - me.y)


@kernel
def list_moves(voyage: Voyage, me: Entity, pilot: Pilot, moves: Records[Move]) -> None:
    for index in range(MOVE_COUNT):
        right = me.heading_x * AHEAD[index] - me.heading_y * ASIDE[index]
        down = me.heading_y * AHEAD[index] + me.heading_x * ASIDE[index]
        place_move(voyage.grid, me, voyage.stride * right, voyage.stride * down, moves[index])
        describe_move(voyage, pilot, moves[index])


@kernel
def describe_move(voyage: Voyage, pilot: Pilot, move: Move) -> None:
    move.room = voyage.grid.room[node_under(voyage.grid, move.x, move.y)]
    move.to_goal = length(pilot.goal_x - move.x, pilot.goal_y - move.y)
    move.to_home = length(voyage.home[0] - move.x, voyage.home[1] - move.y)


@large_kernel
def describe_places(
    voyage: Voyage, me: Entity, pilot: Pilot, places: Records[Move], is_open: NDArray[np.bool_]
) -> None:
    """Describe the cells of a boat's map as its moves are. It may sail straight to the open."""
    for index, place in enumerate(places):
        is_open[index] = can_walk(voyage.grid, me.x, me.y, place.x, place.y)
        describe_move(voyage, pilot, place)


@large_kernel
def write_waypoints(
    entities: Records[Entity],
    pilots: Records[Pilot],
    situation: Situation,
    choices: Records[Choice],
    points: Floats,
) -> None:
    number = 0
    for pilot in pilots:
        if entities[pilot.place].alive:
            move = situation.moves[number * MOVE_COUNT + choices[number].move]
            points[pilot.place, 0], points[pilot.place, 1] = move.x, move.y
            pilot.quiet = (pilot.quiet + 1) * (choices[number].target == NOBODY)
            number += 1
