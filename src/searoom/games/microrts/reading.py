"""Bring our picture of a game up to date, from the engine's JSON.

It is read thousands of times a game, where `json.loads` and a loop would cost more than the engine.
"""

import numpy as np
from numpy.typing import NDArray

from searoom.arena.orders import BUILD, TRAIN
from searoom.games.microrts.state import (
    BOARD,
    CLAIMS,
    CYCLES_PER_SECOND,
    EMPTY,
    FREE,
    GROUND,
    MAKE,
    MAX_PIECES,
    NOBODY,
    ROLLOUT_GRID,
    STEP,
    STRIKE,
    WAIT,
    Piece,
    World,
    beside,
    cycles_of,
    word_of,
)
from searoom.jit import kernel, large_kernel

PLAYERS, UNITS, ACTIONS, TIME, TYPE, ID, PLAYER, X, Y = map(
    word_of, ("players", "units", "actions", "time", "type", "ID", "player", "x", "y")
)
RESOURCES, HITPOINTS, PARAMETER, UNIT_TYPE = map(
    word_of, ("resources", "hitpoints", "parameter", "unitType")
)
QUOTE, MINUS, ZERO, NINE = b'"-09'
# A lead means little while both sides have less than this.
TOKEN = 2.0

Text = NDArray[np.uint8]


@large_kernel
def read_state(world: World, text: Text) -> None:
    status = world.status[0]
    before = world.status[0].pieces
    was = world.status[0].time
    for index in range(before):
        world.spare[index] = world.pieces[index]
    parse(world, text)
    remember(world, before)
    mark_board(world)
    write_outcome(world, status.time - was)


@kernel
def parse(world: World, text: Text) -> None:
    status, at, section, index = world.status[0], 0, 0, 0
    status.pieces = 0
    while at < len(text):
        if text[at] != QUOTE:
            at += 1
            continue
        key, at = read_word(text, at)
        value, at = read_value(text, at + 1)
        if key in (PLAYERS, UNITS, ACTIONS):
            section = key
        elif section == UNITS:
            note_unit(world, key, value)
        elif section == ACTIONS:
            index = index_of(world, value) if key == ID else index
            if index != NOBODY:
                note_action(world, world.pieces[index], key, value)
        elif section == PLAYERS:
            index = value if key == ID else index
            status.stock[index] = value
        elif key == TIME:
            status.time = value


@kernel
def read_word(text: Text, at: int) -> tuple[int, int]:
    word, at = 0, at + 1
    while text[at] != QUOTE:
        word, at = (31 * word + int(text[at])) & 0xFFFFFFFF, at + 1
    return word, at + 1


@kernel
def read_value(text: Text, at: int) -> tuple[int, int]:
    """Return a string's word or a whole number; or 0 before a list or a table."""
    if text[at] == QUOTE:
        return read_word(text, at)
    sign, value = -1 if text[at] == MINUS else 1, 0
    at += sign < 0
    while ZERO <= text[at] <= NINE:
        value, at = 10 * value + int(text[at]) - ZERO, at + 1
    return sign * value, at


@kernel
def kind_of(world: World, word: int) -> int:
    for kind in range(len(world.specs)):
        if world.specs[kind].word == word:
            return kind
    return 0


@kernel
def index_of(world: World, engine_id: int) -> int:
    for index in range(world.status[0].pieces):
        if world.pieces[index].engine_id == engine_id:
            return index
    return NOBODY


@kernel
def note_unit(world: World, key: int, value: int) -> None:
    """Hit points come last. Units past the limit are not seen."""
    status = world.status[0]
    piece = world.pieces[status.pieces]
    if key == TYPE:
        piece.kind, piece.action, piece.making = kind_of(world, value), FREE, NOBODY
    elif key == ID:
        piece.engine_id = value
    elif key == PLAYER:
        piece.side = value
    elif key == X:
        piece.x = value
    elif key == Y:
        piece.y, piece.cell = value, (value + 1) * status.stride + piece.x + 1
    elif key == RESOURCES:
        piece.cargo = value
    elif key == HITPOINTS:
        piece.health, piece.toward, piece.ends = value, piece.cell, status.time
        status.pieces = min(status.pieces + 1, MAX_PIECES - 1)


@kernel
def note_action(world: World, piece: Piece, key: int, value: int) -> None:
    if key == TIME:
        piece.began = value
    elif key == TYPE:
        piece.action, piece.ends = value, piece.began + cycles_of(world, piece.kind, value, 0)
    elif key == PARAMETER and piece.action == WAIT:
        piece.ends = piece.began + value
    elif key == PARAMETER and 0 <= value < 4:
        piece.toward = beside(world, piece.cell, value)
    elif key == X:
        piece.toward = value + 1
    elif key == Y:
        piece.toward += (value + 1) * world.status[0].stride
    elif key == UNIT_TYPE:
        piece.making = kind_of(world, value)
        piece.ends = piece.began + world.specs[piece.making].make_cycles
        world.status[0].stock[piece.side] -= world.specs[piece.making].cost


@kernel
def remember(world: World, before: int) -> None:
    """The engine keeps its units in the order of their making, so one pass pairs old with new."""
    old = 0
    for index in range(world.status[0].pieces):
        piece = world.pieces[index]
        while old < before and world.spare[old].engine_id != piece.engine_id:
            note_loss(world, world.spare[old])
            old += 1
        if old < before:
            carry_over(world, piece, world.spare[old])
            old += 1
        else:
            note_arrival(world, piece, before > 0)
    for index in range(old, before):
        note_loss(world, world.spare[index])


@kernel
def carry_over(world: World, piece: Piece, old: Piece) -> None:
    piece.id, piece.facing, piece.is_advancing = old.id, old.facing, old.is_advancing
    piece.order, piece.goal, piece.subject = old.order, old.goal, old.subject
    if piece.action != FREE:
        piece.is_advancing = piece.action in (STEP, STRIKE) and piece.cargo == 0
    for direction in range(4):
        if piece.toward == beside(world, piece.cell, direction):
            piece.facing = direction
    if piece.health < old.health:
        world.status[0].last_blow = world.status[0].time


@kernel
def note_arrival(world: World, piece: Piece, is_made: bool) -> None:
    status = world.status[0]
    piece.id, piece.order = status.next_id, FREE
    piece.facing, piece.is_advancing = 1 + 2 * (piece.side == 1), True
    status.next_id += 1
    status.layout += world.specs[piece.kind].move_cycles == 0
    if is_made:
        world.result[0].made[piece.side, piece.kind] += 1


@kernel
def note_loss(world: World, piece: Piece) -> None:
    status, spec = world.status[0], world.specs[piece.kind]
    status.layout += spec.move_cycles == 0
    if piece.side != NOBODY:
        world.result[0].lost_value[piece.side] += spec.cost
        status.last_blow = status.time


@kernel
def mark_board(world: World) -> None:
    grids = world.grids
    for cell in range(grids.shape[1]):
        grids[BOARD, cell] = grids[ROLLOUT_GRID, cell] = grids[GROUND, cell]
        grids[CLAIMS, cell] = EMPTY
    for index in range(world.status[0].pieces):
        piece = world.pieces[index]
        grids[BOARD, piece.cell] = index
        if piece.action in (STEP, MAKE):
            grids[CLAIMS, piece.toward] = index


@kernel
def write_outcome(world: World, elapsed: int) -> None:
    status, result = world.status[0], world.result[0]
    result.past_lead += result.lead * elapsed / status.limit
    result.seconds, result.time_share = status.time / CYCLES_PER_SECOND, status.time / status.limit
    result.army_value[0] = result.army_value[1] = 0.0
    lead = total = 0.0
    for index in range(status.pieces):
        piece, spec = world.pieces[index], world.specs[world.pieces[index].kind]
        if piece.side != NOBODY:
            worth = spec.cost * piece.health / spec.health
            result.army_value[piece.side] += worth * (spec.move_cycles > 0)
            lead, total = lead + (1 - 2 * piece.side) * worth, total + worth
    result.lead = lead / (total + TOKEN)


@large_kernel
def show_entities(world: World, seat: int) -> None:
    """A piece that is stepping is shown on its way. A seat sees only its own unbegun orders."""
    status = world.status[0]
    for index in range(status.pieces):
        piece, entity = world.pieces[index], world.seen[index]
        spec, is_stepping = world.specs[piece.kind], piece.action == STEP
        entity.id, entity.kind, entity.side, entity.alive = piece.id, piece.kind, piece.side, True
        entity.heading_x = (0.0, 1.0, 0.0, -1.0)[piece.facing]
        entity.heading_y = (-1.0, 0.0, 1.0, 0.0)[piece.facing]
        entity.speed = CYCLES_PER_SECOND / spec.move_cycles if is_stepping else 0.0
        way = entity.speed * (status.time - piece.began) / CYCLES_PER_SECOND
        entity.x, entity.y = piece.x + way * entity.heading_x, piece.y + way * entity.heading_y
        entity.health = piece.cargo if spec.is_deposit else piece.health
        entity.range, entity.progress, entity.busy = spec.range, 1.0, piece.action > WAIT
        is_bound = piece.side == seat and piece.order in (TRAIN, BUILD)
        entity.making = piece.subject if is_bound and piece.making == NOBODY else piece.making
        entity.queued = int(is_bound) + int(piece.making != NOBODY)
