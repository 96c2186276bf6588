"""The rules of capture the flag (the tactics paper, III.A): how a game begins, runs and ends."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from searoom.games.flag.footprints import direction_of
from searoom.games.flag.goals import judge, note_progress, note_sightings, progress
from searoom.games.flag.guards import obey_orders, turn_guards
from searoom.games.flag.influence import draw_map, stamp, turn_footprint
from searoom.games.flag.navigation import follow_route, needs_plan, plan, recover_from_shore
from searoom.games.flag.routes import search_routes
from searoom.games.flag.scenario import STATIONS
from searoom.games.flag.state import (
    ATTACKERS,
    LOOK_TICKS,
    NOWHERE,
    UNDECIDED,
    Boat,
    FlagState,
    Rules,
)
from searoom.games.flag.stations import keep_stations
from searoom.games.sea.chart import Chart
from searoom.games.sea.hulls import TICKS_PER_SECOND, sail
from searoom.games.sea.jitter import jitter_start
from searoom.games.sea.weapons import (
    CONTACT_TICKS,
    LEAST_HEALTH,
    NOBODY,
    aim_at_closest,
    apply_damage,
    drop_targets,
    list_contacts,
)
from searoom.jit import Records, columns, kernel, large_kernel, record_dtype
from searoom.spatial.kernels.sight import centre_of, node_at

# Raised whenever the same scenario, players and seed would give another game.
RULES_VERSION = 1


class Result:
    """A flag game's outcome."""

    winner: int
    seconds: float
    attackers_left: int
    defenders_left: int
    attacker_health: float  # summed over the side
    defender_health: float
    nearest: float  # how close an attacker came to the flag, in cells
    crossing_x: float  # where that attacker crossed the line, or NOWHERE
    crossing_y: float
    leader_sunk: int


class LevelResult(Result):
    """The outcome of a level."""

    flags_taken: int
    seen_seconds: float  # counted only where stealth is the goal
    taker_health: float  # summed over the boats that can take a flag
    progress: float  # the share of the way by water that they covered


def outcomes_of(results: Records[LevelResult], rules: Rules) -> NDArray[Any]:
    """Leave out a level's fields, if the scenario is no level."""
    if rules.station_column:
        return columns(results)
    plain = record_dtype(Result)
    return np.ndarray(len(results), plain, columns(results), 0, columns(results).strides).copy()


def level_mark(rules: Rules) -> bool | None:
    """Return None if the scenario is no level: Numba then compiles none of a level's rules."""
    return True if rules.station_column else None


@large_kernel
def advance(
    battle: FlagState,
    tactics: NDArray[np.int8],
    chosen: NDArray[np.int64],
    starts: tuple[NDArray[np.uint64], float],
    ticks: int,
    results: Records[LevelResult],
    level: bool | None,
) -> None:
    """Play game n under the weights `tactics[chosen[n]]`, for `ticks` or to its end.

    `starts` is the games' seeds and their jitter. With no seed, the game in `battle` goes on.
    `level` is what `level_mark` returns.
    """
    status, (seeds, jitter) = battle.status[0], starts
    for game in range(len(results)):
        if len(seeds):
            begin(battle, seeds[game], jitter)
        if adopt(battle, tactics[chosen[game]]) or status.tick == 0:
            for mover in range(len(battle.maps)):
                draw_map(battle, mover)
        last_tick = status.tick + ticks
        while status.tick < last_tick and status.winner == UNDECIDED:
            # All decide, then all move, then all fire lands at once, so that no side acts first.
            if level is not None and status.tick % LOOK_TICKS == 0:
                look_about(battle)
            plan_all(battle)
            # In two rounds, so that the processor steers one boat while it waits on another's root.
            steer_all(battle)
            if level is not None:
                turn_guards(battle)
            sail_all(battle)
            exchange_fire(battle)
            status.tick += 1
            judge(battle)
        write_outcome(battle, results[game])
        if level is not None:
            write_level_outcome(battle, results[game])


@kernel
def begin(battle: FlagState, seed: np.uint64, jitter: float) -> None:
    chart, status = battle.rules.chart, battle.status[0]
    for number in range(len(battle.boats)):
        battle.boats[number] = battle.rules.starts[number]
        boat = battle.boats[number]
        if not boat.on_land:
            jitter_start(boat, number, seed, jitter, chart)
        boat.node = boat.crossing = node_at(boat.x, boat.y, chart.stride)
        boat.post_x, boat.post_y = boat.x, boat.y
        if boat.turns:
            boat.footprint += direction_of(boat)
    for index in range(len(battle.flags)):
        battle.flags[index] = battle.rules.flags[index]
    status.flags_wanted, status.seen_ticks = battle.rules.flags_wanted, 0
    status.searches = 0
    status.tick, status.winner, status.captor = 0, UNDECIDED, NOBODY
    status.nearest, status.foremost = math.inf, 0


@kernel
def adopt(battle: FlagState, weights: NDArray[np.int8]) -> bool:
    """Take new orders, and say whether they differ. A boat whose weights changed plans again."""
    changed = False
    for mover in range(len(weights)):
        for entity in range(weights.shape[1]):
            if battle.weights[mover, entity] != weights[mover, entity]:
                battle.weights[mover, entity] = weights[mover, entity]
                battle.boats[mover].must_plan |= not battle.boats[mover].is_guard
                changed = True
    return changed


@large_kernel
def look_about(battle: FlagState) -> None:
    """Take the decisions that only a level has."""
    for number in range(battle.rules.sailors):
        if battle.boats[number].turns and battle.boats[number].afloat:
            turn_footprint(battle, number)
    for number in range(battle.rules.sailors):
        boat = battle.boats[number]
        if boat.afloat and boat.is_guard:
            obey_orders(battle, number)
        elif boat.afloat and number < len(battle.maps) and boat.stage < STATIONS:
            keep_stations(battle, number)
    note_progress(battle)


@kernel
def plan_all(battle: FlagState) -> None:
    any_needs_search = False
    for mover in range(len(battle.maps)):
        if needs_plan(battle, mover):
            plan(battle, mover)
            any_needs_search |= battle.boats[mover].needs_search
    if any_needs_search:
        search_routes(battle)


@kernel
def steer_all(battle: FlagState) -> None:
    for number in range(battle.rules.sailors):
        boat = battle.boats[number]
        if boat.afloat:
            follow_route(boat, battle.routes[number], battle.rules.chart)


@kernel
def sail_all(battle: FlagState) -> None:
    for number in range(battle.rules.sailors):
        boat = battle.boats[number]
        if boat.afloat and not sail_within_cell(boat, battle.rules.chart):
            cross_over(battle, number)


@kernel
def sail_within_cell(boat: Boat, chart: Chart) -> bool:
    """Sail a tick, if that meets no other cell, and so no shore."""
    x, y = boat.x + boat.speed * boat.heading_x, boat.y + boat.speed * boat.heading_y
    if node_at(x, y, chart.stride) != boat.node:
        return False
    boat.x, boat.y = x, y
    return True


@kernel
def cross_over(battle: FlagState, mover: int) -> None:
    boat, chart = battle.boats[mover], battle.rules.chart
    if not sail(boat, chart):
        recover_from_shore(boat, chart)
    node = node_at(boat.x, boat.y, chart.stride)
    if node != boat.node:
        stamp(battle, mover, boat.node, node)
        boat.node = node
        if not battle.rules.cells[boat.crossing].behind_line:
            boat.crossing = node


@kernel
def exchange_fire(battle: FlagState) -> None:
    status = battle.status[0]
    if status.any_aims or status.tick == 0:
        drop_targets(battle.boats)
    if status.tick % CONTACT_TICKS == 0:
        status.contacts = list_contacts(battle.boats, battle.rules.attackers, battle.contacts)
    chart = battle.rules.chart
    status.any_aims = aim_at_closest(battle.boats, battle.contacts, status.contacts, chart)
    if status.any_aims:
        if battle.rules.stealth_ticks:
            note_sightings(battle)
        if apply_damage(battle.boats):
            for entity in range(len(battle.boats)):
                if battle.boats[entity].afloat and battle.boats[entity].health < LEAST_HEALTH:
                    sink(battle, entity)


@kernel
def sink(battle: FlagState, entity: int) -> None:
    wreck = battle.boats[entity]
    wreck.afloat, wreck.health, wreck.speed = False, 0.0, 0.0
    wreck.keeps_map = False
    stamp(battle, entity, wreck.node, NOWHERE)
    for mover in range(len(battle.maps)):
        battle.boats[mover].must_plan |= battle.boats[mover].objective == entity
    if entity == battle.rules.leader:
        for number in range(battle.rules.attackers):
            battle.boats[number].adrift = True


@kernel
def write_outcome(battle: FlagState, result: LevelResult) -> None:
    status = battle.status[0]
    result.winner = status.winner
    result.seconds = status.tick / TICKS_PER_SECOND
    result.nearest = math.sqrt(status.nearest)
    foremost = battle.boats[status.foremost]
    result.crossing_x, result.crossing_y = centre_of(foremost.crossing, battle.rules.chart.stride)
    if status.captor == NOBODY and not battle.rules.cells[foremost.crossing].behind_line:
        result.crossing_x = result.crossing_y = NOWHERE
    result.leader_sunk = int(foremost.adrift)
    result.attackers_left = result.defenders_left = 0
    result.attacker_health = result.defender_health = 0.0
    for boat in battle.boats:
        if boat.side == ATTACKERS:
            result.attackers_left += boat.afloat
            result.attacker_health += boat.health
        else:
            result.defenders_left += boat.afloat
            result.defender_health += boat.health


@kernel
def write_level_outcome(battle: FlagState, result: LevelResult) -> None:
    rules, status = battle.rules, battle.status[0]
    result.flags_taken = rules.flags_wanted - status.flags_wanted
    result.seen_seconds = status.seen_ticks / TICKS_PER_SECOND
    result.progress, result.taker_health = progress(battle), 0.0
    for number in range(rules.first_taker, rules.takers_end):
        result.taker_health += battle.boats[number].health
