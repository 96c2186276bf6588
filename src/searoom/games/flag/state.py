"""The state of a flag game, and how a scenario becomes one."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from searoom.games.flag.ground import Cell, new_cells
from searoom.games.flag.scenario import Fleet, Setting
from searoom.games.sea.chart import Chart
from searoom.games.sea.hulls import TICKS_PER_SECOND, fit_hull
from searoom.games.sea.layout import Point
from searoom.games.sea.weapons import NOBODY, Warship
from searoom.jit import Records, new_records
from searoom.jit.simd import LANES
from searoom.spatial.kernels.search import PathSearch, new_search

ATTACKERS, DEFENDERS = 0, 1
UNDECIDED = -1
NOWHERE = -1
CAPTURE_RADIUS = 1.0
# Maps hold whole numbers of 1/UNIT, so adding and removing a boat's influence leaves no residue.
UNIT = 1024
# A map's least value is kept for each block of this many nodes, so a change rescans one block.
BLOCK = LANES
# A boat's reach from the shore is its gene, without the sign, in steps of this many to a cell.
REACH_STEPS = 5
# Beyond the flag's column. They also number the objectives that are no entity.
SHORE, AREA = 1, 2


class Boat(Warship):
    """A warship and its plan. Nodes are cells, numbered as the path search numbers them."""

    side: int
    node: int
    destination: int  # the node that its route leads to, or NOWHERE
    objective: int  # the entity that draws it there, or NOBODY
    lowest: int  # the lowest node of its map, or NOWHERE if none is negative
    lowest_value: int
    route_length: int
    waypoint: int  # a place in the route; route_length once it has arrived
    waypoint_x: float
    waypoint_y: float
    destination_x: float
    destination_y: float
    plans: int  # how many routes it has made
    drift_speed: float  # the most that it keeps when it is adrift and its route has ended
    floor: int  # the least that the shore and the areas put on its map, or else 0
    crossing: int  # the node at which it crossed the defence's line; until then, its own
    stale: bool  # its map has changed in a way that may move the lowest node
    must_plan: bool
    adrift: bool  # its leader has sunk
    is_steered: bool  # its player gives it waypoints, so it does not plan


class Status:
    """The progress of a game."""

    tick: int
    winner: int
    captor: int  # the boat that took the flag
    foremost: int  # the attacker that has been nearest to the flag
    contacts: int  # entries in use
    nearest: float  # the least squared distance that an attacker has had to the flag


class Rules(NamedTuple):
    """What never changes in a scenario. Threads share it."""

    chart: Chart
    cells: Records[Cell]  # by node
    starts: Records[Boat]
    footprints: NDArray[np.int32]  # by side, a square of UNIT × (1 − d/r)
    attackers: int
    leader: int  # or NOBODY
    ticks: int
    flag_x: float
    flag_y: float
    open_water: float
    attraction: bool
    replan_distance: float


class FlagState(NamedTuple):
    """One game. Entities are numbered: attackers, then defenders, then the flag."""

    rules: Rules
    boats: Records[Boat]
    status: Records[Status]  # one record
    weights: NDArray[np.int8]  # [moving boat, column]: the genes
    maps: NDArray[np.int32]  # [moving boat, node], padded to whole blocks
    lows: NDArray[np.int32]  # [moving boat, block], padded likewise
    routes: NDArray[np.int32]  # [moving boat, place]
    contacts: NDArray[np.uint16]
    search: PathSearch


def new_rules(setting: Setting) -> Rules:
    scenario, chart = setting
    attackers, defenders = scenario.attackers, scenario.defenders
    starts = new_records(Boat, scenario.boat_count)
    centre_x, centre_y = (math.fsum(axis) / len(axis) for axis in zip(*attackers.at, strict=True))
    drift_speed = math.inf if attackers.drift_speed is None else attackers.drift_speed
    for number, point in enumerate(attackers.at):
        _launch(starts[number], ATTACKERS, attackers, point, scenario.flag)
        starts[number].drift_speed = drift_speed / TICKS_PER_SECOND
    for number, point in enumerate(defenders.at, start=len(attackers.at)):
        _launch(starts[number], DEFENDERS, defenders, point, (centre_x, centre_y))
        if not defenders.moves:
            starts[number].top_speed = 0.0
    radius = min(int(max(attackers.range, defenders.range)), max(chart.width, chart.height))
    footprints = np.stack([_footprint(fleet.range, radius) for fleet in (attackers, defenders)])
    ticks = round(scenario.time_limit * TICKS_PER_SECOND)
    leader = NOBODY if attackers.leader is None else attackers.leader - 1
    return Rules(
        *(chart, new_cells(setting), starts, footprints, len(attackers.at), leader, ticks),
        *scenario.flag,
        **scenario.paths.model_dump(),
    )


def _launch(boat: Boat, side: int, fleet: Fleet, point: Point, facing: Point) -> None:
    boat.x, boat.y = point
    across, down = facing[0] - point[0], facing[1] - point[1]
    distance = math.sqrt(across * across + down * down)
    boat.heading_x, boat.heading_y = (across / distance, down / distance) if distance else (1, 0)
    fit_hull(boat, fleet.speed, fleet.acceleration, fleet.turn_rate)
    boat.side, boat.afloat = side, True
    boat.health, boat.reach = fleet.health, fleet.range
    boat.damage = fleet.damage / TICKS_PER_SECOND
    boat.target = boat.objective = NOBODY
    boat.destination = boat.lowest = NOWHERE


def _footprint(reach: float, radius: int) -> NDArray[np.int32]:
    offsets = np.arange(-radius, radius + 1)
    distance = np.sqrt(offsets[:, None] ** 2 + offsets**2)
    # Any reach up to 1 marks the boat's own cell alone, so 0 need not be divided by.
    share = np.maximum(1 - distance / max(reach, 1.0), 0)
    footprint: NDArray[np.int32] = np.rint(UNIT * share).astype(np.int32)
    return footprint


def new_battle(rules: Rules, movers: int, columns: int) -> FlagState:
    """Return memory for one game at a time. `begin` fills it."""
    chart, boats = rules.chart, len(rules.starts)
    blocks = -(-len(chart.waters) // BLOCK)
    return FlagState(
        rules,
        new_records(Boat, boats),
        new_records(Status, 1),
        np.zeros((movers, columns), np.int8),
        np.zeros((movers, blocks * BLOCK), np.int32),
        np.empty((movers, -(-blocks // BLOCK) * BLOCK), np.int32),
        np.empty((movers, chart.width * chart.height), np.int32),
        np.empty(2 * rules.attackers * (boats - rules.attackers), np.uint16),
        new_search(chart.height, chart.width),
    )
