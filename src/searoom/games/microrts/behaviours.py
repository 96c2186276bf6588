"""Carry out standing orders, one of the engine's actions at a time."""

import math

from searoom.arena.orders import ATTACK, ATTACK_MOVE, BUILD, GATHER, MOVE, TRAIN
from searoom.games.microrts.skirmish import appeal_of, taste_for
from searoom.games.microrts.state import (
    BOARD,
    FREE,
    HARVEST,
    MAKE,
    NOBODY,
    STEP,
    STRIKE,
    UNLOAD,
    WAIT,
    Piece,
    World,
    beside,
    is_free,
)
from searoom.games.microrts.walking import (
    CELL,
    DEPOSITS,
    FAR,
    STORES,
    Distances,
    distances_near,
    distances_to,
    first_direction,
    stands_still,
    step_down,
    steps_between,
)
from searoom.jit import kernel, large_kernel

# A chase may be this many steps longer than the straight way.
CHASE_DETOUR = 3

# An action, and the cell that it is aimed at.
Intent = tuple[int, int]


@large_kernel
def intend(world: World, piece: Piece) -> Intent:
    """Return what the order calls for, were there no danger."""
    if piece.order == TRAIN:
        return train(world, piece)
    if piece.order == BUILD:
        return build(world, piece)
    if piece.order == GATHER:
        return gather(world, piece)
    if not world.specs[piece.kind].move_cycles:
        return WAIT, piece.cell
    store, victim = neighbour(world, piece, STORES), best_victim(world, piece)
    if victim != NOBODY:
        return STRIKE, victim
    if piece.cargo and store != NOBODY:
        return UNLOAD, store
    return travel(world, piece)


@kernel
def travel(world: World, piece: Piece) -> Intent:
    genes = world.controls[piece.side]
    enemy = quarry(world, piece) if piece.order in (ATTACK, ATTACK_MOVE) else NOBODY
    if enemy != NOBODY:
        most = FAR if piece.order == ATTACK else genes.chase_radius + CHASE_DETOUR
        distances = distances_near(world, world.pieces[enemy].cell, most)
        if world.fields[distances, piece.cell] < FAR:
            return walk(world, piece, distances)
    if piece.order in (MOVE, ATTACK_MOVE):
        distances = distances_to(world, CELL, piece.goal)
        step = walk(world, piece, distances)
        is_there = world.fields[distances, piece.cell] <= genes.arrival_radius
        if step[0] == STEP and not (is_there and is_in_the_way(world, piece, step[1])):
            return step
    return make_way(world, piece)


@kernel
def walk(world: World, piece: Piece, distances: Distances) -> Intent:
    cell = step_down(world, piece, distances)
    return (STEP, cell) if cell != NOBODY and is_free(world, cell) else (WAIT, piece.cell)


@kernel
def neighbour(world: World, piece: Piece, sort: int) -> int:
    """Return the cell of a deposit or an own store beside a piece."""
    for direction in range(4):
        cell = beside(world, piece.cell, direction)
        held = world.grids[BOARD, cell]
        if held >= 0:
            spec = world.specs[world.pieces[held].kind]
            is_own = world.pieces[held].side == piece.side
            if spec.is_deposit if sort == DEPOSITS else spec.stores and is_own:
                return cell
    return NOBODY


@kernel
def gather(world: World, piece: Piece) -> Intent:
    sort = STORES if piece.cargo else DEPOSITS
    cell = neighbour(world, piece, sort)
    if cell != NOBODY:
        return UNLOAD if piece.cargo else HARVEST, cell
    return walk(world, piece, distances_to(world, sort, piece.side if piece.cargo else piece.goal))


@kernel
def can_pay(world: World, piece: Piece) -> bool:
    return bool(world.status[0].stock[piece.side] >= world.specs[piece.subject].cost)


@kernel
def build(world: World, piece: Piece) -> Intent:
    distances = distances_to(world, CELL, piece.goal)
    if stands_still(world, piece.goal) or world.fields[distances, piece.cell] == FAR:
        piece.order = FREE
    elif world.fields[distances, piece.cell] > 1:
        return walk(world, piece, distances)
    elif is_free(world, piece.goal) and can_pay(world, piece):
        return MAKE, piece.goal
    return make_way(world, piece) if piece.cell == piece.goal else (WAIT, piece.cell)


@kernel
def train(world: World, piece: Piece) -> Intent:
    """A unit comes out on the side where it is likely to be wanted."""
    crew = 0
    best, least = NOBODY, FAR
    for index in range(world.status[0].pieces):
        crew += world.pieces[index].side == piece.side and world.pieces[index].order == GATHER
    wanted = NOBODY if world.specs[piece.subject].load and crew < 1 else 1 - piece.side
    first = first_direction(world, piece)
    for turn in range(4):
        cell = beside(world, piece.cell, (first + turn) & 3)
        steps = steps_to_side(world, cell, wanted) if is_free(world, cell) else FAR
        if steps < least:
            best, least = cell, steps
    return (MAKE, best) if best != NOBODY and can_pay(world, piece) else (WAIT, piece.cell)


@kernel
def steps_to_side(world: World, cell: int, side: int) -> int:
    stride, least = world.status[0].stride, FAR - 1
    for index in range(world.status[0].pieces):
        other = world.pieces[index]
        if other.side == side:
            least = min(least, steps_between(other, cell % stride - 1, cell // stride - 1))
    return least


@large_kernel
def best_victim(world: World, piece: Piece) -> int:
    """Return the cell of the enemy best worth a blow that would land and is needed."""
    status, spec = world.status[0], world.specs[piece.kind]
    best, highest = NOBODY, -math.inf
    for index in range(status.pieces):
        other = world.pieces[index]
        across, down = other.x - piece.x, other.y - piece.y
        if other.side != 1 - piece.side or across * across + down * down > spec.range * spec.range:
            continue
        is_beside_the_point = piece.order == ATTACK and other.id != piece.subject
        if other.action == STEP and other.ends <= status.time + spec.attack_cycles:
            continue
        if is_beside_the_point and not world.specs[other.kind].damage:
            continue
        health = other.health - damage_coming(world, other)
        if health > 0:
            appeal = appeal_of(world, spec.damage, other.kind, health)
            appeal += taste_for(world, piece.side, spec.damage, other.kind, health, across, down)
            appeal += 100 * (piece.order == ATTACK and other.id == piece.subject)
            best, highest = (other.cell, appeal) if appeal > highest else (best, highest)
    return best


@kernel
def damage_coming(world: World, victim: Piece) -> int:
    total = 0
    for index in range(world.status[0].pieces):
        other = world.pieces[index]
        if other.action == STRIKE and other.toward == victim.cell:
            total += world.specs[other.kind].damage
    return total


@kernel
def quarry(world: World, piece: Piece) -> int:
    """Return the index of the enemy that was named; or of the nearest, and rather an armed one."""
    genes = world.controls[piece.side]
    best, least = NOBODY, FAR
    for index in range(world.status[0].pieces):
        other = world.pieces[index]
        steps = steps_between(other, piece.x, piece.y)
        if piece.order == ATTACK:
            best = index if other.id == piece.subject else best
        elif other.side == 1 - piece.side and steps <= genes.chase_radius:
            steps += genes.unarmed_distance * (world.specs[other.kind].damage == 0)
            best, least = (index, steps) if steps < least else (best, least)
    return best


@kernel
def make_way(world: World, piece: Piece) -> Intent:
    """A piece with nothing to do keeps clear of buildings, deposits and sites for building."""
    best, first = NOBODY, first_direction(world, piece)
    if not is_in_the_way(world, piece, piece.cell):
        return WAIT, piece.cell
    for turn in range(4):
        cell = beside(world, piece.cell, (first + turn) & 3)
        if is_free(world, cell) and (best == NOBODY or not is_in_the_way(world, piece, cell)):
            best = cell
    return (WAIT, piece.cell) if best == NOBODY else (STEP, best)


@large_kernel
def is_in_the_way(world: World, piece: Piece, cell: int) -> bool:
    for direction in range(4):
        other = beside(world, cell, direction)
        if world.grids[BOARD, other] >= 0 and stands_still(world, other):
            return True
    for index in range(world.status[0].pieces):
        builder = world.pieces[index]
        if builder.side == piece.side and builder.order == BUILD and builder.goal == cell:
            return True
    return False
