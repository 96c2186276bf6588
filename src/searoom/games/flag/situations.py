"""Fill `micro`'s `Situation` from a view of the flag game, and turn its choices into waypoints.

Guns fire by themselves, so to choose to fire is to stop and fight. Moves are turns from a heading.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from searoom.arena.view import Entity
from searoom.games.flag.profiles import Profile
from searoom.games.sea.chart import is_clear_from_land
from searoom.jit import Records, kernel, large_kernel
from searoom.micro.deciding import Indices
from searoom.micro.fighters import keep_nearest, place_move, place_of
from searoom.micro.ground import Grid, can_see, can_walk, length, node_under
from searoom.micro.situation import NOBODY, Choice, Floats, Move, Situation
from searoom.micro.weapons import is_blind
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
# The others keep this many cells ahead of an escorted boat, so that guns meet them first.
SCREEN_CELLS = 4


class Pilot:
    """What is kept of one boat."""

    place: int  # in the view's entities
    quiet: int  # decisions since it last saw a foe
    goal_x: float
    goal_y: float


class Voyage(NamedTuple):
    """What stays the same until a flag is taken."""

    profiles: Records[Profile]  # by boat
    escorted: int  # or NOBODY
    home: tuple[float, float]
    grid: Grid
    onward: Indices  # [squadron, node]: the next node on its route to a flag
    squadrons: Indices  # by boat, or NOBODY for a guard or a foe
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
        asker, stride = situation.askers[count], voyage.profiles[pilot.place].stride
        asker.stride, asker.quiet = stride, pilot.quiet
        pace = me.speed * situation.look_ahead / stride
        asker.last_x, asker.last_y = pace * me.heading_x, pace * me.heading_y
        asker.first, voyage.places[stop] = stop, pilot.place
        stop = add_nearest(voyage, entities, pilot.place, stop + 1, me.side)
        stop = add_nearest(voyage, entities, pilot.place, stop, 1 - me.side)
        asker.stop = stop
        describe_units(voyage, entities, situation, count)
        find_goal(voyage, entities, pilot)
        list_moves(voyage, me, pilot, situation.moves[count * MOVE_COUNT :])
        count += 1
    return count


@large_kernel
def add_nearest(
    voyage: Voyage, entities: Records[Entity], own_place: int, first: int, side: int
) -> int:
    """Put one side's nearest in `voyage.places` from `first` on, and return where they end.

    Only those of its own squadron count as friends, or they would hold each other back.
    """
    me, places, count = entities[own_place], voyage.places[first:], 0
    beyond, squadron = SIGHT * voyage.profiles[own_place].stride, voyage.squadrons[own_place]
    for place, other in enumerate(entities[: len(voyage.profiles)]):
        if other.side == side and other.alive and place != own_place:
            distance = length(other.x - me.x, other.y - me.y)
            is_near = distance <= max(me.range, other.range) + beyond
            counts = voyage.squadrons[place] == squadron if side == me.side else is_near
            if counts and sees(voyage.grid, me, other, voyage.profiles[place].on_land):
                count = keep_nearest(places, voyage.distances, count, place, distance)
    return first + count


@kernel
def sees(grid: Grid, me: Entity, other: Entity, is_tower: bool) -> bool:
    if is_tower:
        return is_clear_from_land(grid.is_open, grid.width, other.x, other.y, me.x, me.y)
    return can_see(grid, me.x, me.y, other.x, other.y)


@kernel
def describe_units(
    voyage: Voyage, entities: Records[Entity], situation: Situation, number: int
) -> None:
    """To be seen for a share of the stealth clock is as bad as to lose that share of health."""
    asker = situation.askers[number]
    places = voyage.places[asker.first : asker.stop]
    me, own, own_unit = (
        entities[places[0]],
        voyage.profiles[places[0]],
        situation.units[asker.first],
    )
    for index, place in enumerate(places):
        unit, boat = situation.units[asker.first + index], entities[place]
        ahead = LEAD * situation.look_ahead * boat.speed if index else 0.0
        unit.x, unit.y = boat.x + ahead * boat.heading_x, boat.y + ahead * boat.heading_y
        unit.is_foe = boat.side != me.side
        profile = voyage.profiles[place]
        unit.health, unit.full_health = boat.health, profile.health
        unit.damage = profile.damage + profile.sighting * own.health
        unit.hit, unit.range, unit.cooldown = unit.damage * situation.look_ahead, boat.range, 0.0
        unit.min_range, unit.splash = profile.min_range, profile.splash
        unit.arc_limit = profile.arc_limit
        unit.heading_x, unit.heading_y = boat.heading_x, boat.heading_y
        right, down = boat.x - me.x, boat.y - me.y
        distance = length(right, down)
        is_near = unit.is_foe and own.fights and distance <= me.range
        unit.can_be_hit = is_near and not is_blind(own_unit, right, down, distance)
        unit.target = place_of(entities, places, boat.target)


@kernel
def find_goal(voyage: Voyage, entities: Records[Entity], pilot: Pilot) -> None:
    me, stride = entities[pilot.place], voyage.profiles[pilot.place].stride
    if voyage.escorted != NOBODY and voyage.escorted != pilot.place:
        x, y = down_the_route(voyage, entities, voyage.escorted, SCREEN_CELLS)
        is_near = length(x - me.x, y - me.y) <= 2 * SCREEN_CELLS
        if is_near and can_walk(voyage.grid, me.x, me.y, x, y):
            pilot.goal_x, pilot.goal_y = x, y
            return
    cells = max(GOAL_CELLS, int(GOAL_STRIDES * stride))
    x, y = down_the_route(voyage, entities, pilot.place, cells)
    # Every move would overshoot a goal that is nearer than a stride, and the boat would stop short.
    stretch = max(stride / max(length(x - me.x, y - me.y), 1e-9), 1.0)
    pilot.goal_x, pilot.goal_y = me.x + stretch * (x - me.x), me.y + stretch * (y - me.y)


@large_kernel
def down_the_route(
    voyage: Voyage, entities: Records[Entity], place: int, cells: int
) -> tuple[float, float]:
    """Return the point so many cells on from a boat, as far as land does not hide it."""
    grid, boat, onward = voyage.grid, entities[place], voyage.onward[voyage.squadrons[place]]
    node, x, y = node_under(grid, boat.x, boat.y), boat.x, boat.y
    for step in range(cells):
        node = onward[node]
        next_x, next_y = centre_of(node, grid.width)
        for flag in entities[len(voyage.profiles) :]:
            if flag.alive and node == node_under(grid, flag.x, flag.y):
                next_x, next_y = flag.x, flag.y
        if step and not can_walk(grid, boat.x, boat.y, next_x, next_y):
            break
        x, y = next_x, next_y
    return x, y


@kernel
def list_moves(voyage: Voyage, me: Entity, pilot: Pilot, moves: Records[Move]) -> None:
    stride = voyage.profiles[pilot.place].stride
    for index in range(MOVE_COUNT):
        right = me.heading_x * AHEAD[index] - me.heading_y * ASIDE[index]
        down = me.heading_y * AHEAD[index] + me.heading_x * ASIDE[index]
        place_move(voyage.grid, me, stride * right, stride * down, moves[index])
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
