"""How a scenario becomes the rules that the simulator reads."""

import math

import numpy as np
from numpy.typing import NDArray

from searoom.games.flag.fleets import FULL_CIRCLE, Member, Placed
from searoom.games.flag.footprints import Footprints
from searoom.games.flag.ground import new_cells, voyages_to
from searoom.games.flag.scenario import Scenario, Setting
from searoom.games.flag.state import ATTACKERS, DEFENDERS, NOWHERE, Boat, Flag, Rules
from searoom.games.sea.chart import Chart, node_under
from searoom.games.sea.hulls import TICKS_PER_SECOND, bearing, fit_hull
from searoom.games.sea.layout import Point
from searoom.games.sea.weapons import NOBODY, arc_limit
from searoom.jit import Records, new_records


def new_rules(setting: Setting) -> Rules:
    scenario, chart = setting
    attackers, goal = scenario.attackers, scenario.goal
    footprints, legs = Footprints(max(chart.width, chart.height)), list[Point]()
    starts = _starts(scenario, footprints, legs)
    ordered = [n for n, boat in enumerate(starts) if boat.last_leg >= boat.first_leg]
    sailors = max([scenario.mover_count, *(number + 1 for number in ordered)])
    voyages = voyages_to(scenario.flag_points if scenario.is_level else [], chart)
    return Rules(
        *(chart, new_cells(setting), starts, _flags(scenario, chart, voyages)),
        footprints=footprints.stacked(),
        legs=np.array(legs, np.float64).reshape(-1, 2),
        voyages=voyages,
        attackers=attackers.count,
        first_guard=min(ordered, default=sailors),
        sailors=sailors,
        first_taker=scenario.takers.start,
        takers_end=scenario.takers.stop,
        flags_wanted=len(scenario.flag_points) if goal.take == "all" else 1,
        leader=NOBODY if attackers.leader is None else attackers.leader - 1,
        ticks=scenario.ticks,
        stealth_ticks=round((goal.stealth_seconds or 0) * TICKS_PER_SECOND),
        station_column=scenario.station_columns.start if scenario.is_level else 0,
        **scenario.paths.model_dump(),
    )


def _starts(scenario: Scenario, footprints: Footprints, legs: list[Point]) -> Records[Boat]:
    starts, attackers = new_records(Boat, scenario.boat_count), scenario.attackers
    x, y = (math.fsum(axis) / len(axis) for axis in zip(*attackers.places, strict=True))
    drift_speed = math.inf if attackers.drift_speed is None else attackers.drift_speed
    members = [*scenario.members(ATTACKERS), *scenario.members(DEFENDERS)]
    for number, (boat, member) in enumerate(zip(starts, members, strict=True)):
        placed, has_map = member.placed, number < scenario.mover_count and not member.is_guard
        if number < attackers.count:
            flag = min(scenario.flag_points, key=lambda point: _distance(placed.at, point))
            _launch(boat, ATTACKERS, member, flag)
            boat.drift_speed = drift_speed / TICKS_PER_SECOND
        else:
            toward = placed.patrol[_first_leg(placed)] if placed.patrol else (x, y)
            _launch(boat, DEFENDERS, member, toward)
        boat.keeps_map, boat.is_guard = has_map, member.is_guard
        if not (has_map or placed.patrol or placed.chase):
            boat.top_speed = 0.0
        _give_orders(boat, placed, legs)
        boat.turns = (has_map or placed.has_orders) and member.can.arc < FULL_CIRCLE
        heading = None if boat.turns else (float(boat.heading_x), float(boat.heading_y))
        boat.footprint = boat.first_footprint = footprints.add(member.can, heading)
        boat.radius = footprints.radius(member.can)
    return starts


def _launch(boat: Boat, side: int, member: Member, toward: Point) -> None:
    placed, can = member.placed, member.can
    boat.x, boat.y = placed.at
    boat.heading_x, boat.heading_y = (
        _direction(placed.at, toward) if placed.facing is None else bearing(placed.facing)
    )
    fit_hull(boat, can.speed, can.acceleration, can.turn_rate)
    boat.side, boat.afloat, boat.on_land = side, True, can.on_land
    boat.health, boat.reach, boat.min_reach = can.health, can.range, can.min_range
    boat.damage, boat.splash = can.damage / TICKS_PER_SECOND, can.splash
    boat.arc_limit = arc_limit(can.arc)
    boat.target = boat.objective = NOBODY
    boat.destination = boat.lowest = boat.station = NOWHERE


def _distance(start: Point, end: Point) -> float:
    across, down = end[0] - start[0], end[1] - start[1]
    return math.sqrt(across * across + down * down)


def _direction(start: Point, end: Point) -> Point:
    distance = _distance(start, end)
    return ((end[0] - start[0]) / distance, (end[1] - start[1]) / distance) if distance else (1, 0)


def _first_leg(placed: Placed) -> int:
    """A boat that starts on a point of its patrol sets out for the next."""
    patrol = placed.patrol
    return (patrol.index(placed.at) + 1) % len(patrol) if placed.at in patrol else 0


def _give_orders(boat: Boat, placed: Placed, legs: list[Point]) -> None:
    boat.first_leg, boat.is_patrol = len(legs), bool(placed.patrol)
    boat.leg = len(legs) + _first_leg(placed)
    if placed.has_orders:
        legs += placed.patrol or _looks(boat, placed.sweep)
    boat.last_leg = len(legs) - 1
    boat.chase, boat.leash = placed.chase, placed.leash or placed.chase
    boat.look_x, boat.look_y = boat.heading_x, boat.heading_y
    boat.must_plan = boat.is_patrol


def _looks(boat: Boat, sweep: float) -> list[Point]:
    """Return the directions that a post turns to in turn. None is half a circle from the last."""
    turns = [90, 180, 270, 0] if sweep == FULL_CIRCLE else [sweep / 2, 0, -sweep / 2, 0]
    x, y = float(boat.heading_x), float(boat.heading_y)
    return [(-up * x - right * y, right * x - up * y) for right, up in map(bearing, turns)]


def _flags(scenario: Scenario, chart: Chart, voyages: NDArray[np.float32]) -> Records[Flag]:
    flags, places = new_records(Flag, len(scenario.flag_points)), scenario.attackers.places
    for flag, point in zip(flags, scenario.flag_points, strict=True):
        flag.x, flag.y = point
        flag.node, flag.captor = node_under(point, chart), NOBODY
    starts = [node_under(places[boat], chart) for boat in scenario.takers]
    for flag, distances in zip(flags, voyages, strict=False):
        flag.voyage = flag.voyage_left = max(float(distances[starts].min()), 1.0)
    return flags
