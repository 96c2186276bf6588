"""The state of a game of Lagoon, and how a scenario becomes one."""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from searoom.arena.catalogue import ABILITY, MAX_KINDS, SITE, UNIT, ByResource
from searoom.arena.view import NEUTRAL, Entity, new_entities
from searoom.games.lagoon.catalogue import MAX_BUILDINGS, MAX_SHIPS, QUEUE
from searoom.games.lagoon.scenario import Setting
from searoom.games.lagoon.specs import Spec, amounts
from searoom.games.sea.chart import Chart
from searoom.games.sea.hulls import TICKS_PER_SECOND, Hull, fit_hull
from searoom.games.sea.pilot import Pilot, new_pilot
from searoom.jit import Records, new_records

NOBODY = -1
UNDECIDED = -2
PULSE_TICKS = 5
# Each side has its own run of slots, and the points follow. So neither side's order of play
# depends on what the other has built.
SIDE_SLOTS = MAX_SHIPS + MAX_BUILDINGS
# For `nearby`: the bands along each axis, and the places in a word, which stays positive.
BANDS, WORD = 32, 62

Counts = Annotated[NDArray[np.int64], (np.int64, (MAX_KINDS,))]


class Piece(Hull):
    """A ship, a building or a resource point. Pieces refer to each other by slot."""

    id: int
    kind: int
    side: int
    born: int  # a tick
    health: float
    harm: float  # damage on its way
    progress: float  # the share built; for a point, the capture, positive for the first seat
    radius: float
    reload: int  # pulses until it can fire
    target: int
    fired_at: int  # in this pulse
    queue: Annotated[NDArray[np.int64], (np.int64, (QUEUE,))]
    queued: int
    work: float  # seconds spent on the first in the queue
    squad: int
    rank: int  # its place in the formation
    post_x: float  # where it belongs; for a builder, where it sends new ships
    post_y: float
    aim_x: float  # where it steers
    aim_y: float
    detour_until: int  # a tick
    push_x: float  # the drift that keeps it clear of others, per tick
    push_y: float
    cruise: float  # its own top speed; `top_speed` is what it is allowed for now
    pace: float
    firepower: float  # factors from research, on the damage that it does and that it takes
    exposure: float
    half_span: float  # of a boom, which lies along its heading
    stalled_until: int  # a tick
    sought_at: int  # one more than the tick for which `is_spotted` holds
    is_spotted: bool
    is_forward: bool  # it was begun in reach of a ship alone
    is_near_boom: bool
    stops: bool  # its aim is where it means to stop
    fights: bool
    is_rising: bool  # a foundation that a builder works on in this pulse
    is_ship: bool
    alive: bool


class Squad:
    """Ships under one order."""

    action: int
    goal_x: float
    goal_y: float
    quarry: int  # a slot, to attack
    quarry_id: int
    step_x: float  # where the formation is heading for now
    step_y: float
    ahead_x: float  # which way the formation faces
    ahead_y: float
    step_until: int
    members: int
    centre_x: float
    centre_y: float
    weight: float
    pace: float  # the slowest member's
    berth: float  # the room between neighbours
    guide: int  # the member nearest to the centre
    guide_squared: float  # its squared distance from the centre
    slack: float  # a member that is farther than this from its post hurries
    posted: int  # how many members were given posts for this step; they can only grow fewer
    needs_posts: bool  # in this pulse
    arrived: bool


class Effect:
    """An ability at work."""

    id: int
    kind: int
    side: int
    x: float
    y: float
    begun: int  # a tick
    until: float
    alive: bool


class Side:
    stock: ByResource
    earned: ByResource
    spent: ByResource
    standing: Counts  # finished, by kind
    owned: Counts  # finished, under way or paid for
    made: Counts  # finished in this game
    ready_at: Counts  # for an ability, a tick
    cooldowns: Annotated[NDArray[np.float64], (np.float64, (MAX_KINDS,))]  # as a view has them
    researched: Annotated[NDArray[np.uint8], (np.uint8, (MAX_KINDS,))]  # Numba has no bools here
    ships: int  # afloat or paid for
    buildings: int
    serial: int
    refused: int  # orders that could not be carried out
    first: int  # its stretch of the live list
    stop: int


class Status:
    seed: Annotated[np.uint64, np.uint64]
    tick: int
    winner: int
    live: int  # entries of the live list
    ships: int  # entries of the list of ships
    booms: int  # likewise
    peak_ships: int
    lead_so_far: float  # the first seat's lead on the board, summed over the ticks
    early_lead: float  # the same, for the opening alone
    changed: bool  # a piece has come or gone since the lists were made


class Rules(NamedTuple):
    """What never changes in a scenario. Threads share it."""

    chart: Chart
    specs: Records[Spec]
    models: Records[Piece]  # a new piece of each kind
    ticks: int
    by_conquest: bool
    bands_per_cell: float
    widest: float  # the greatest radius
    has_fog: bool
    first_ability: int  # a kind; the rest follow, and then the point
    slowdown: float  # of forward building
    stall_ticks: int
    earners: int  # a bit for each kind that has an income


class LagoonState(NamedTuple):
    """One game."""

    rules: Rules
    pieces: Records[Piece]
    squads: Records[Squad]
    sides: Records[Side]
    status: Records[Status]  # one record
    lists: NDArray[np.int64]  # [list, place]: slots. The first three go by side, then points
    seen: Records[Entity]  # the live pieces and then the effects, as players see them
    bands: NDArray[np.int64]  # [word, axis, band]
    pilot: Pilot
    effects: Records[Effect]
    pairs: NDArray[np.uint16]  # of slots, one after the other


LIST_COUNT = 7
# The last four are made anew for each stretch of sailing.
LIVE, SHIPS, BOOMS, STEERING, COASTING, INSHORE, OFFSHORE = range(LIST_COUNT)


class Opening(NamedTuple):
    """What a game begins with."""

    pieces: NDArray[np.float64]  # rows of side, kind, x, y; a side's base comes before its ships
    stock: NDArray[np.float64]


def new_rules(setting: Setting) -> Rules:
    models = new_records(Piece, len(setting.specs))
    for kind, (model, spec) in enumerate(zip(models, setting.specs, strict=True)):
        fit_hull(model, spec.speed, spec.acceleration, spec.turn_rate)
        model.kind, model.health, model.radius, model.progress = kind, spec.health, spec.radius, 1
        model.progress *= spec.role != SITE
        model.cruise = model.pace = model.top_speed
        model.firepower = model.exposure = 1.0
        model.target = model.fired_at = model.squad = NOBODY
        model.is_ship, model.alive, model.fights = spec.role == UNIT, True, True
    ticks = round(setting.scenario.time_limit * TICKS_PER_SECOND)
    chart, by_conquest = setting.chart, setting.scenario.rule == "conquest"
    widest = float(max(spec.radius for spec in setting.specs if spec.role != ABILITY))
    bands_per_cell = BANDS / max(chart.width, chart.height)
    catalogue, specs = setting.catalogue, setting.specs
    return Rules(
        *(chart, specs, models, ticks, by_conquest, bands_per_cell, widest),
        has_fog=setting.scenario.fog,
        first_ability=len(specs) - 1 - len(catalogue.abilities),
        slowdown=float(catalogue.forward.slowdown),
        stall_ticks=round(catalogue.forward.stall * TICKS_PER_SECOND),
        earners=sum(1 << kind for kind, spec in enumerate(specs) if spec.income.any()),
    )


def new_opening(setting: Setting) -> Opening:
    catalogue, rows = setting.catalogue, []
    for side, base in enumerate(setting.scenario.bases):
        names = [catalogue.start.base, *catalogue.start.ships]
        rows += [(side, catalogue.names.index(name), *base) for name in names]
    rows += [(NEUTRAL, len(catalogue.names) - 1, *point) for point in setting.scenario.points]
    return Opening(np.array(rows, float), np.array(amounts(catalogue.start.stock, "", catalogue)))


def new_war(rules: Rules, opening: Opening) -> LagoonState:
    """Return memory for one game at a time. `begin` fills it."""
    chart, slots = rules.chart, 2 * SIDE_SLOTS + int((opening.pieces[:, 0] == NEUTRAL).sum())
    effects = 2 * (len(rules.specs) - 1 - rules.first_ability)
    return LagoonState(
        rules,
        new_records(Piece, slots),
        new_records(Squad, 2 * SIDE_SLOTS),
        new_records(Side, 2),
        new_records(Status, 1),
        np.zeros((LIST_COUNT, slots), np.int64),
        new_entities(slots + effects),
        np.zeros((2 * SIDE_SLOTS // WORD + 1, 2, BANDS + 1), np.int64),
        new_pilot(chart),
        new_records(Effect, effects),
        np.empty((2 * SIDE_SLOTS) ** 2, np.uint16),
    )
