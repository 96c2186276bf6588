"""Our picture of a microRTS game. Cells are numbered row by row, with a wall all round."""

from collections.abc import Mapping
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from searoom.arena.catalogue import MAX_KINDS
from searoom.arena.view import Entity, new_entities
from searoom.games.microrts.control import CONTROL_GENES
from searoom.jit import Records, columns, kernel, new_records

CYCLES_PER_SECOND = 10
MAX_PIECES = 1024
MAX_FIGHTERS = 32
FIELDS = 24
NOBODY = -1
# On the board, beside the places of pieces.
EMPTY, WALL = -1, -2
# The engine's actions, and a piece that has none.
WAIT, STEP, HARVEST, UNLOAD, MAKE, STRIKE = range(6)
FREE = -1
NEVER = 1 << 40

BySeat = Annotated[NDArray[np.float64], (np.float64, (2,))]


def word_of(text: str) -> int:
    """Return the number that the reader of the engine's JSON makes of a string."""
    word = 0
    for byte in text.encode():
        word = (31 * word + byte) & 0xFFFFFFFF
    return word


class Spec:
    """One of the engine's unit types. What it cannot do is 0."""

    word: int
    cost: int
    health: int
    damage: int
    range: int
    load: int
    made_by: int
    make_cycles: int
    move_cycles: int
    attack_cycles: int
    harvest_cycles: int
    stores: bool
    is_deposit: bool


class Piece:
    """A unit of the engine's, and its standing order."""

    engine_id: int
    id: int  # ours, which count up from 0
    kind: int
    side: int
    x: int
    y: int
    cell: int
    health: int
    cargo: int
    action: int
    toward: int  # the cell that the action is aimed at
    making: int
    began: int
    ends: int
    facing: int  # the engine's directions: up, right, down, left
    is_advancing: bool  # by its last action
    order: int  # one of `arena.orders`, or FREE
    goal: int  # a cell
    subject: int  # the id to attack, or the kind to make


class Fighter:
    """A piece in a fight that is only imagined."""

    place: int  # of its piece
    side: int
    kind: int
    x: int
    y: int
    cell: int
    health: int
    incoming: int  # damage that is on its way
    action: int
    toward: int
    victim: int
    ends: int
    advances: bool
    worth: float


class Deed:
    """What a piece is to do next."""

    engine_id: int
    action: int
    direction: int
    x: int
    y: int
    making: int


class Control:
    """A seat's genes, as `control.py` describes them."""

    contact: int
    rollout_horizon: int
    rollout_radius: int
    alive_worth: float
    building_worth: float
    gatherer_worth: float
    duty: float
    boldness: float
    lull: int
    threat: float
    threat_margin: float
    target_health: float
    target_firepower: float
    target_distance: float
    target_can_be_killed: float
    chase_radius: int
    unarmed_distance: int
    arrival_radius: int
    look_ahead: int
    detour: int
    hunt_radius: int
    forage_radius: int
    digging: float
    jostling: float


class Status:
    time: int
    limit: int
    pieces: int
    next_id: int
    stride: int
    layout: int  # changes when something that stands still comes or goes
    last_blow: int
    seed: int
    fields_made: int
    searches: int
    stock: BySeat  # less what is being made
    wake: BySeat  # when each side next needs steering


class Result:
    """A game's outcome."""

    winner: int
    seconds: float
    time_share: float
    harvested: BySeat
    army_value: BySeat
    lost_value: BySeat
    lead: float  # the first seat's in the value of all that it has, from −1 to 1
    past_lead: float  # its mean over the time allowed, counting the last to the end
    refused_orders: BySeat
    bot_errors: BySeat  # turns in which the engine's bot threw an exception
    made: Annotated[NDArray[np.int32], (np.int32, (2, MAX_KINDS))]


class Field:
    """The name of a cached table of walking distances."""

    key: int
    layout: int


class World(NamedTuple):
    specs: Records[Spec]
    status: Records[Status]  # one record
    result: Records[Result]  # one record
    controls: Records[Control]  # by seat
    pieces: Records[Piece]
    spare: Records[Piece]
    seen: Records[Entity]
    fighters: Records[Fighter]  # a fight as it stands, and then as it may go
    deeds: Records[Deed]
    field_names: Records[Field]
    fields: NDArray[np.int32]  # the last is for whatever is needed once
    grids: NDArray[np.int32]


# Rows of `grids`. CLAIMS has the place of the piece that is stepping or making there.
GROUND, BOARD, CLAIMS, ROLLOUT_GRID, QUEUE, VISITS, FIRST_STEPS, DEPTHS = range(8)


def new_world(specs: Records[Spec], is_open: NDArray[np.bool_], limit: int, seed: int) -> World:
    ground = np.where(np.pad(is_open, 1), EMPTY, WALL)
    world = World(
        specs,
        new_records(Status, 1),
        new_records(Result, 1),
        new_records(Control, 2),
        new_records(Piece, MAX_PIECES),
        new_records(Piece, MAX_PIECES),
        new_entities(MAX_PIECES),
        new_records(Fighter, 2 * MAX_FIGHTERS),
        new_records(Deed, MAX_PIECES),
        new_records(Field, FIELDS),
        np.empty((FIELDS + 1, ground.size), np.int32),
        np.zeros((DEPTHS + 1, ground.size), np.int32),
    )
    world.grids[GROUND], status = ground.ravel(), world.status[0]
    status.limit, status.stride, status.seed = limit, ground.shape[1], seed >> 33
    columns(world.field_names)["layout"] = -1
    for seat in range(2):
        set_control(world, seat, {})
    return world


def set_control(world: World, seat: int, values: Mapping[str, float]) -> None:
    """Genes that are left out get their defaults. Kernels trust these values."""
    for gene in CONTROL_GENES:
        field = columns(world.controls)[gene.name.replace(" ", "_")]
        field[seat] = values.get(gene.name, gene.default)


@kernel
def beside(world: World, cell: int, direction: int) -> int:
    stride = world.status[0].stride
    return cell + (-stride, 1, stride, -1)[direction]


@kernel
def is_free(world: World, cell: int) -> bool:
    return bool(world.grids[BOARD, cell] == EMPTY and world.grids[CLAIMS, cell] == EMPTY)


@kernel
def cycles_of(world: World, kind: int, action: int, making: int) -> int:
    spec = world.specs[kind]
    if action == MAKE:
        return world.specs[making].make_cycles
    if action == STRIKE:
        return spec.attack_cycles
    return spec.harvest_cycles if action == HARVEST else spec.move_cycles
