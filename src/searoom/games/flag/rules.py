"""The rules of capture the flag (the tactics paper, III.A): how a game begins, runs and ends."""

import math

import numpy as np
from numpy.typing import NDArray

from searoom.games.flag.influence import draw_maps, stamp
from searoom.games.flag.navigation import follow_route, needs_plan, plan, recover_from_shore
from searoom.games.flag.state import (
    ATTACKERS,
    CAPTURE_RADIUS,
    DEFENDERS,
    NOWHERE,
    UNDECIDED,
    Boat,
    FlagState,
)
from searoom.games.sea.chart import Chart, is_clear
from searoom.games.sea.hulls import TICKS_PER_SECOND, sail, squared_distance
from searoom.games.sea.jitter import jitter_start
from searoom.games.sea.weapons import (
    CONTACT_TICKS,
    LEAST_HEALTH,
    NOBODY,
    aim_at_closest,
    apply_damage,
    list_contacts,
)
from searoom.jit import Records, kernel, large_kernel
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


@large_kernel
def advance(
    battle: FlagState,
    tactics: NDArray[np.int8],
    chosen: NDArray[np.int64],
    starts: tuple[NDArray[np.uint64], float],
    ticks: int,
    results: Records[Result],
) -> None:
    """Play game n under the weights `tactics[chosen[n]]`, for `ticks` or to its end.

    `starts` is the games' seeds and their jitter. With no seed, the game in `battle` goes on.
    """
    status, (seeds, jitter) = battle.status[0], starts
    for game in range(len(results)):
        if len(seeds):
            begin(battle, seeds[game], jitter)
        if adopt(battle, tactics[chosen[game]]) or status.tick == 0:
            draw_maps(battle)
        last_tick = status.tick + ticks
        while status.tick < last_tick and status.winner == UNDECIDED:
            # All decide, then all move, then all fire lands at once, so that no side acts first.
            for mover in range(len(battle.maps)):
                if needs_plan(battle, mover):
                    plan(battle, mover)
            move_all(battle)
            exchange_fire(battle)
            status.tick += 1
            judge(battle)
        write_outcome(battle, results[game])


@kernel
def begin(battle: FlagState, seed: np.uint64, jitter: float) -> None:
    chart, status = battle.rules.chart, battle.status[0]
    for number in range(len(battle.boats)):
        battle.boats[number] = battle.rules.starts[number]
        boat = battle.boats[number]
        jitter_start(boat, number, seed, jitter, chart)
        boat.node = boat.crossing = node_at(boat.x, boat.y, chart.stride)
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
                battle.boats[mover].must_plan = changed = True
    return changed


@kernel
def move_all(battle: FlagState) -> None:
    """In two rounds, so that the processor steers one boat while it waits on another's root."""
    for mover in range(len(battle.maps)):
        boat = battle.boats[mover]
        if boat.afloat:
            follow_route(boat, battle.routes[mover], battle.rules.chart, len(battle.boats))
    for mover in range(len(battle.maps)):
        boat = battle.boats[mover]
        if boat.afloat and not sail_within_cell(boat, battle.rules.chart):
            cross_over(battle, mover)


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
    renew = status.tick % CONTACT_TICKS == 0
    if renew:
        status.contacts = list_contacts(battle.boats, battle.rules.attackers, battle.contacts)
    if renew or status.contacts:
        aim_at_closest(battle.boats, battle.contacts, status.contacts, battle.rules.chart)
        if apply_damage(battle.boats):
            for entity in range(len(battle.boats)):
                if battle.boats[entity].afloat and battle.boats[entity].health < LEAST_HEALTH:
                    sink(battle, entity)


@kernel
def sink(battle: FlagState, entity: int) -> None:
    wreck = battle.boats[entity]
    wreck.afloat, wreck.health, wreck.speed = False, 0.0, 0.0
    stamp(battle, entity, wreck.node, NOWHERE)
    for mover in range(len(battle.maps)):
        battle.boats[mover].must_plan |= battle.boats[mover].objective == entity
    if entity == battle.rules.leader:
        for number in range(battle.rules.attackers):
            battle.boats[number].adrift = True


@kernel
def judge(battle: FlagState) -> None:
    """Attackers win by reaching the flag afloat; defenders by sinking or outlasting them all."""
    rules, status = battle.rules, battle.status[0]
    any_afloat = False
    for number in range(rules.attackers):
        boat = battle.boats[number]
        if boat.afloat:
            any_afloat = True
            squared = squared_distance(boat, rules.flag_x, rules.flag_y)
            if squared < status.nearest:
                status.nearest, status.foremost = squared, number
            near = squared <= CAPTURE_RADIUS * CAPTURE_RADIUS
            if near and is_clear(rules.chart, boat.x, boat.y, rules.flag_x, rules.flag_y):
                status.winner, status.captor, status.foremost = ATTACKERS, number, number
                return
    if not any_afloat or status.tick == rules.ticks:
        status.winner = DEFENDERS


@kernel
def write_outcome(battle: FlagState, result: Result) -> None:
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
