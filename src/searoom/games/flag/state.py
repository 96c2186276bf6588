"""The state of a flag game."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from searoom.games.flag.ground import Cell
from searoom.games.sea.chart import Chart
from searoom.games.sea.weapons import Warship
from searoom.jit import Records, new_records
from searoom.jit.simd import LANES
from searoom.spatial.kernels.search import PathSearch, new_search

ATTACKERS, DEFENDERS = 0, 1
UNDECIDED = -1
NOWHERE = -1
CAPTURE_RADIUS = 1.0
# A map's least value is kept for each block of this many nodes, so a change rescans one block.
BLOCK = LANES
# A boat's reach from the shore is its gene, without the sign, in steps of this many to a cell.
REACH_STEPS = 5
# The objectives that are no entity, counted on from the number of entities.
SHORE, AREA, STATION = 0, 1, 2
# In a level, guards and waiting boats look about them once in this many ticks.
LOOK_TICKS = 5
# What a guard is doing.
ON_DUTY, CHASING, RETURNING = 0, 1, 2


class Sailor(Warship):
    """A warship and its route. Nodes are cells, numbered as the path search numbers them."""

    node: int
    objective: int  # the entity that draws it there, or NOBODY
    route_length: int
    waypoint: int  # a place in the route; route_length once it has arrived
    waypoint_x: float
    waypoint_y: float
    destination_x: float
    destination_y: float
    drift_speed: float  # the most that it keeps when it is adrift and its route has ended
    must_plan: bool
    sails_through: bool  # it does not brake for its destination
    adrift: bool  # its leader has sunk


class Boat(Sailor):
    """A sailor and its plan, which comes from its map or from its orders."""

    stale: bool  # its map has changed in a way that may move the lowest node
    needs_search: bool  # it has just planned, and its way is not straight
    keeps_map: bool  # it needs its map kept up to date
    is_steered: bool  # its player gives it waypoints, so it does not plan
    is_guard: bool  # it goes by the scenario's orders, so it does not plan
    is_stationed: bool  # it is at a station, or on its way to one
    is_patrol: bool
    turns: bool  # its footprint turns with it
    destination: int  # the node that its route leads to, or NOWHERE
    lowest: int  # the lowest node of its map, or NOWHERE if none is negative
    lowest_value: int
    plans: int  # how many routes it has made
    floor: int  # the least that the shore and the areas put on its map, or else 0
    crossing: int  # the node at which it crossed the defence's line; until then, its own
    footprint: int  # the one that it puts on its enemies' maps
    first_footprint: int
    radius: int  # of its footprint
    stage: int  # how many stations it is done with
    station: int  # a node, or NOWHERE to wait where it is
    duty: int  # ON_DUTY, CHASING or RETURNING
    leg: int  # a row of `Rules.legs`, from first_leg to last_leg
    first_leg: int
    last_leg: int
    chase: float
    leash: float
    post_x: float  # where a chase began, and ends
    post_y: float
    look_x: float  # the direction that it turns to while it lies still
    look_y: float


class Flag:
    x: float
    y: float
    node: int
    captor: int  # or NOBODY
    tick: int  # when it was taken
    voyage: float  # by water, from the nearest boat that can take it, as written
    voyage_left: float  # the least so far
    is_removed: bool  # it is taken, and the game has gone on


class Status:
    """The progress of a game."""

    tick: int
    winner: int
    captor: int  # the boat that won the game
    foremost: int  # the attacker that has been nearest to a flag
    contacts: int  # entries in use
    any_aims: bool  # some boat has a target
    nearest: float  # the least squared distance that it has had, since the last capture
    flags_wanted: int
    seen_ticks: int  # counted only where stealth is the goal
    searches: int  # for routes over maps
    priced_floor: float  # how `FlagState.priced` became the search's costs
    priced_cheapest: float  # or 0, if they come from elsewhere


class Rules(NamedTuple):
    """What never changes in a scenario. Threads share it."""

    chart: Chart
    cells: Records[Cell]  # by node
    starts: Records[Boat]
    flags: Records[Flag]
    footprints: NDArray[np.int32]  # squares of UNIT × (1 − d/r)
    legs: NDArray[np.float64]  # the points of patrols, and the directions that posts look in
    voyages: NDArray[np.float32]  # [flag, node]: the distance by water, in a level
    attackers: int
    first_guard: int  # no boat before it has orders
    sailors: int  # no boat from here on moves or turns
    first_taker: int  # of the boats that can take a flag
    takers_end: int
    flags_wanted: int
    leader: int  # or NOBODY
    ticks: int
    stealth_ticks: int  # or 0
    station_column: int  # the first, of a boat's genes; 0 if the scenario is no level
    open_water: float
    attraction: bool
    replan_distance: float


class FlagState(NamedTuple):
    """One game. Entities are numbered: attackers, then defenders, then flags."""

    rules: Rules
    boats: Records[Boat]
    flags: Records[Flag]
    status: Records[Status]  # one record
    weights: NDArray[np.int8]  # [moving boat, column]: the genes
    maps: NDArray[np.int32]  # [moving boat, node], padded to whole blocks
    lows: NDArray[np.int32]  # [moving boat, block], padded likewise
    routes: NDArray[np.int32]  # [sailor, place]
    contacts: NDArray[np.uint16]
    search: PathSearch
    priced: NDArray[np.int32]  # the map that the search last took its costs from


def new_battle(rules: Rules, movers: int, columns: int) -> FlagState:
    """Return memory for one game at a time. `begin` fills it."""
    chart, boats = rules.chart, len(rules.starts)
    blocks = -(-len(chart.waters) // BLOCK)
    return FlagState(
        rules,
        new_records(Boat, boats),
        new_records(Flag, len(rules.flags)),
        new_records(Status, 1),
        np.zeros((movers, columns), np.int8),
        np.zeros((movers, blocks * BLOCK), np.int32),
        np.empty((movers, -(-blocks // BLOCK) * BLOCK), np.int32),
        np.empty((rules.sailors, chart.width * chart.height), np.int32),
        np.empty(2 * rules.attackers * (boats - rules.attackers), np.uint16),
        new_search(chart.height, chart.width),
        np.zeros(blocks * BLOCK, np.int32),
    )
