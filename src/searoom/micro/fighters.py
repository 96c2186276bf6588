"""Fill a `Situation` from an arena game's entities, and turn the choices into orders."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from searoom.arena.catalogue import BUILDING, UNIT, Capability
from searoom.arena.orders import ATTACK, MOVE, STOP, Order
from searoom.arena.view import NEUTRAL, Entity
from searoom.jit import Records, kernel, large_kernel
from searoom.micro.deciding import Indices
from searoom.micro.ground import Grid, can_see, can_walk, length, node_under, walking_distance
from searoom.micro.situation import MAX_SEEN, NOBODY, Choice, Floats, Move, Situation, Unit

_SLANT = math.sqrt(0.5)
RIGHT = (0.0, 1.0, _SLANT, 0.0, -_SLANT, -1.0, -_SLANT, 0.0, _SLANT)
DOWN = (0.0, 0.0, _SLANT, 1.0, _SLANT, 0.0, -_SLANT, -1.0, -_SLANT)
MOVE_COUNT = len(RIGHT)
# A move that would meet a wall is cut short, to the first of these shares that does not.
SHARES_OF_STRIDE = (1.0, 0.5, 0.25)
# The most friends in a view, and the most foes.
MAX_OF_SIDE = MAX_SEEN // 4
# A unit sees this many times the game's longest range, and a stride more.
SIGHT = 1.5
# An order to attack closes in, so a foe can be hit from this many strides beyond the range.
CLOSING = 1.0


class Fighter:
    """A unit that `micro` commands."""

    id: int
    place: int  # in the view's entities
    target: int  # the id of what it was last told to attack, or NOBODY
    last_x: float  # the direction of its last move
    last_y: float
    quiet: int  # decisions since it last saw a foe
    goal_x: float  # where it stands, if it has no goal
    goal_y: float
    detour: int  # the goal's node if a wall is in the way, or NOBODY


class Arena(NamedTuple):
    """What stays the same from turn to turn."""

    kinds: Records[Capability]
    firepower: Floats  # by kind: its most damage against any
    longest_range: float
    seat: int
    has_strategy: bool
    grid: Grid
    to_home: Floats  # the walking distance from each node
    places: Indices  # which of the entities each of the situation's units is
    distances: Floats  # memory, for sorting one side of a view


@large_kernel
def find_fighters(
    arena: Arena,
    entities: Records[Entity],
    look_ahead: float,
    earlier: Records[Fighter],
    fighters: Records[Fighter],
) -> int:
    """List the units to command, with what they did last. Return how many there are."""
    count = 0
    for place, me in enumerate(entities):
        kind = arena.kinds[me.kind]
        is_free = me.side == arena.seat and kind.role == UNIT and me.making == NOBODY
        if not (is_free and is_piece(arena, me) and is_armed(arena, me)):
            continue
        if arena.has_strategy and not has_foe_near(arena, entities, me, kind.speed * look_ahead):
            continue
        fighter = fighters[count]
        fighter.id, fighter.place, fighter.target = me.id, place, me.target
        fighter.last_x, fighter.last_y, fighter.quiet = 0.0, 0.0, 0
        for last in earlier:
            if last.id == me.id:
                fighter.target, fighter.quiet = last.target, last.quiet
                fighter.last_x, fighter.last_y = last.last_x, last.last_y
        goal = me if arena.has_strategy else entities[nearest_prey(arena, entities, place)]
        fighter.goal_x, fighter.goal_y = goal.x, goal.y
        count += 1
    return count


@kernel
def is_piece(arena: Arena, one: Entity) -> bool:
    is_alive = one.alive and one.health > 0
    return is_alive and one.side != NEUTRAL and arena.kinds[one.kind].role <= BUILDING


@kernel
def is_armed(arena: Arena, one: Entity) -> bool:
    return bool(arena.firepower[one.kind] > 0 and one.progress >= 1)


@kernel
def takes_part(arena: Arena, one: Entity) -> bool:
    return arena.kinds[one.kind].role == UNIT or is_armed(arena, one)


@kernel
def has_foe_near(arena: Arena, entities: Records[Entity], me: Entity, stride: float) -> bool:
    """Say whether a foe is in sight, and a stride or less from the longer of their ranges."""
    for other in entities:
        if other.side != me.side and is_piece(arena, other) and takes_part(arena, other):
            reach = max(arena.kinds[me.kind].range, arena.kinds[other.kind].range) + stride
            is_near = length(other.x - me.x, other.y - me.y) <= reach
            if is_near and can_see(arena.grid, me.x, me.y, other.x, other.y):
                return True
    return False


@kernel
def nearest_prey(arena: Arena, entities: Records[Entity], own_place: int) -> int:
    """Return the nearest foe that a unit can hurt, or else the unit itself."""
    me, nearest, least = entities[own_place], own_place, math.inf
    for place, other in enumerate(entities):
        if other.side != me.side and is_piece(arena, other):
            distance = length(other.x - me.x, other.y - me.y)
            if distance < least and arena.kinds[me.kind].damage[other.kind] > 0:
                nearest, least = place, distance
    return nearest


@large_kernel
def fill_situation(
    arena: Arena, entities: Records[Entity], fighters: Records[Fighter], situation: Situation
) -> None:
    """Make each fighter an asker. Distances to goals are straight, until `measure_detour`."""
    stop = 0
    for number, fighter in enumerate(fighters):
        asker, me = situation.askers[number], entities[fighter.place]
        asker.stride = arena.kinds[me.kind].speed * situation.look_ahead
        asker.last_x, asker.last_y, asker.quiet = fighter.last_x, fighter.last_y, fighter.quiet
        asker.first, arena.places[stop] = stop, fighter.place
        reach = SIGHT * arena.longest_range + asker.stride
        foes = add_nearest(arena, entities, fighter.place, reach, stop + 1, (False, False))
        stop = add_nearest(arena, entities, fighter.place, reach, foes, (True, False))
        if stop == foes:
            stop = add_nearest(arena, entities, fighter.place, reach, foes, (True, True))
        asker.stop = stop
        describe_units(arena, entities, fighter, situation, number, foes)
        list_moves(arena, me, fighter, situation, number)


@large_kernel
def add_nearest(
    arena: Arena,
    entities: Records[Entity],
    own_place: int,
    reach: float,
    first: int,
    wanted: tuple[bool, bool],
) -> int:
    """Put one side's nearest in `arena.places` from `first` on, and return where they end.

    `wanted` says whether to take foes or friends, and whether unarmed buildings count.
    """
    me, places, distances, count = entities[own_place], arena.places[first:], arena.distances, 0
    are_foes, takes_all = wanted
    for place, other in enumerate(entities):
        if place == own_place or (other.side != me.side) != are_foes:
            continue
        distance = length(other.x - me.x, other.y - me.y)
        if not distance <= reach or (count == MAX_OF_SIDE and distance >= distances[count - 1]):
            continue
        counts = is_piece(arena, other) and (takes_all or takes_part(arena, other))
        if counts and can_see(arena.grid, me.x, me.y, other.x, other.y):
            count = keep_nearest(places, distances, count, place, distance)
    return first + count


@kernel
def keep_nearest(
    places: Indices, distances: Floats, count: int, place: int, distance: float
) -> int:
    """Sort one more in among `count`, as far as `distances` has room. Return the new count."""
    if count == len(distances) and distance >= distances[count - 1]:
        return count
    index = last = min(count, len(distances) - 1)
    while index and distances[index - 1] > distance:
        places[index], distances[index] = places[index - 1], distances[index - 1]
        index -= 1
    places[index], distances[index] = place, distance
    return last + 1


@large_kernel
def describe_units(
    arena: Arena,
    entities: Records[Entity],
    fighter: Fighter,
    situation: Situation,
    number: int,
    first_foe: int,
) -> None:
    """A foe's damage is that to the asker, and a friend's is its mean to the foes in view."""
    asker, me = situation.askers[number], entities[fighter.place]
    places, foes = arena.places[asker.first : asker.stop], arena.places[first_foe : asker.stop]
    own_kind = arena.kinds[me.kind]
    for index, place in enumerate(places):
        unit, one = situation.units[asker.first + index], entities[place]
        kind = arena.kinds[one.kind]
        unit.x, unit.y, unit.is_foe = one.x, one.y, one.side != me.side
        unit.health, unit.full_health = one.health, max(kind.health, one.health)
        damage = kind.damage[me.kind] if unit.is_foe else mean_damage(arena, entities, one, foes)
        unit.damage = damage * is_armed(arena, one)
        unit.hit, unit.range, unit.cooldown = unit.damage * situation.look_ahead, kind.range, 0.0
        reach = own_kind.range + kind.radius + CLOSING * asker.stride
        is_prey = unit.is_foe and own_kind.damage[one.kind] > 0
        # An order to attack also turns the unit, so its own arc is no bar.
        distance = length(one.x - me.x, one.y - me.y)
        unit.can_be_hit = is_prey and own_kind.min_range <= distance <= reach
        describe_weapon(kind, one, unit)
        unit.target = place_of(entities, places, one.target if index else fighter.target)


@kernel
def describe_weapon(kind: Capability, one: Entity, unit: Unit) -> None:
    """What faces no way fires all round."""
    unit.min_range, unit.splash, unit.arc_limit = kind.min_range, kind.splash, 0.0
    if kind.arc_limit and (one.heading_x or one.heading_y):
        scale = 1 / max(length(one.heading_x, one.heading_y), 1e-100)
        unit.heading_x, unit.heading_y = scale * one.heading_x, scale * one.heading_y
        unit.arc_limit = kind.arc_limit


@kernel
def mean_damage(arena: Arena, entities: Records[Entity], one: Entity, foes: Indices) -> float:
    total = 0.0
    for foe in foes:
        total += arena.kinds[one.kind].damage[entities[foe].kind]
    return total / len(foes) if len(foes) else float(arena.firepower[one.kind])


@kernel
def place_of(entities: Records[Entity], places: Indices, wanted_id: int) -> int:
    if wanted_id != NOBODY:
        for index, place in enumerate(places):
            if entities[place].id == wanted_id:
                return index
    return NOBODY


@large_kernel
def list_moves(
    arena: Arena, me: Entity, fighter: Fighter, situation: Situation, number: int
) -> None:
    stride, goal_x, goal_y = situation.askers[number].stride, fighter.goal_x, fighter.goal_y
    grid = arena.grid
    for index in range(MOVE_COUNT):
        move = situation.moves[number * MOVE_COUNT + index]
        place_move(grid, me, stride * RIGHT[index], stride * DOWN[index], move)
        describe_move(arena, me, fighter, move)
    is_straight = can_see(grid, me.x, me.y, goal_x, goal_y)
    fighter.detour = NOBODY if is_straight else node_under(grid, goal_x, goal_y)


@kernel
def place_move(grid: Grid, me: Entity, right: float, down: float, move: Move) -> None:
    move.x, move.y = me.x, me.y
    for share in SHARES_OF_STRIDE:
        x, y = me.x + share * right, me.y + share * down
        if can_walk(grid, me.x, me.y, x, y):
            move.x, move.y = x, y
            return


@kernel
def describe_move(arena: Arena, me: Entity, fighter: Fighter, move: Move) -> None:
    grid, has_goal = arena.grid, fighter.goal_x != me.x or fighter.goal_y != me.y
    move.room = grid.room[node_under(grid, move.x, move.y)]
    move.to_goal = length(fighter.goal_x - move.x, fighter.goal_y - move.y) * has_goal
    to_home = walking_distance(grid, arena.to_home, move.x, move.y)
    move.to_home = to_home if to_home < math.inf else 0.0


@large_kernel
def describe_places(
    arena: Arena, me: Entity, fighter: Fighter, places: Records[Move], is_open: NDArray[np.bool_]
) -> None:
    """Describe the cells of a fighter's map as its moves are. It may walk straight to the open."""
    for index, place in enumerate(places):
        is_open[index] = can_walk(arena.grid, me.x, me.y, place.x, place.y)
        describe_move(arena, me, fighter, place)


@large_kernel
def measure_walks(grid: Grid, field: Floats, moves: Records[Move]) -> None:
    for move in moves:
        move.to_goal = walking_distance(grid, field, move.x, move.y)


@large_kernel
def measure_detour(grid: Grid, field: Floats, situation: Situation, number: int) -> bool:
    """Give an asker's moves their walking distances, if there is a way from them all. Say if so."""
    moves = situation.moves[number * MOVE_COUNT : (number + 1) * MOVE_COUNT]
    for move in moves:
        if walking_distance(grid, field, move.x, move.y) == math.inf:
            return False
    measure_walks(grid, field, moves)
    return True


@large_kernel
def list_foes(arena: Arena, entities: Records[Entity], nodes: Indices) -> int:
    """Write the node under each foe, and return how many there are."""
    count = 0
    for one in entities:
        if one.side != arena.seat and is_piece(arena, one):
            nodes[count] = node_under(arena.grid, one.x, one.y)
            count += 1
    return count


@large_kernel
def write_orders(
    arena: Arena,
    entities: Records[Entity],
    fighters: Records[Fighter],
    situation: Situation,
    choices: Records[Choice],
    orders: Records[Order],
) -> None:
    """Write each fighter's order but for its group, and note what it did."""
    for number, fighter in enumerate(fighters):
        choice, order = choices[number], orders[number]
        move = situation.moves[number * MOVE_COUNT + choice.move]
        order.action = ATTACK if choice.fires else MOVE if choice.move else STOP
        order.unit, order.x, order.y = fighter.place, move.x, move.y
        fighter.target, fighter.quiet = NOBODY, (fighter.quiet + 1) * (choice.target == NOBODY)
        fighter.last_x, fighter.last_y = RIGHT[choice.move], DOWN[choice.move]
        if choice.fires:
            order.target = arena.places[situation.askers[number].first + choice.shot]
            fighter.target = entities[order.target].id
