"""How a game of Lagoon begins, runs and ends (the strategy paper, IV and V.B)."""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from searoom.arena.catalogue import MAX_KINDS, MAX_RESOURCES, RESEARCH, UNIT
from searoom.arena.match import DRAW
from searoom.arena.orders import Order
from searoom.arena.view import NEUTRAL, Entity
from searoom.games.lagoon.abilities import work_effects
from searoom.games.lagoon.behaviours import choose_courses, keep_clear
from searoom.games.lagoon.booms import find_ships_near_booms
from searoom.games.lagoon.building import raise_buildings
from searoom.games.lagoon.combat import exchange_fire
from searoom.games.lagoon.commands import obey
from searoom.games.lagoon.economy import contest_points, earn_and_work
from searoom.games.lagoon.nearby import sort_into_bands
from searoom.games.lagoon.roster import add_piece, launch, renew_lists
from searoom.games.lagoon.sailing import sail_ships
from searoom.games.lagoon.sight import forget_sightings
from searoom.games.lagoon.squads import manage_squads
from searoom.games.lagoon.state import (
    LIVE,
    NOBODY,
    PULSE_TICKS,
    UNDECIDED,
    Effect,
    LagoonState,
    Opening,
    Side,
)
from searoom.games.sea.hulls import TICKS_PER_SECOND
from searoom.games.sea.jitter import jitter_start
from searoom.jit import Records, kernel, large_kernel

# Raised whenever the same scenario, orders and seed would give another game.
RULES_VERSION = 1

# Counted as each side's own, so that one ship against none is no landslide.
TOKEN_POINTS, TOKEN_ARMY = 1.0, 500.0
STOCKTAKING_TICKS = 150
# The share of the time allowed that counts as the opening.
OPENING = 0.4

BySeat = Annotated[NDArray[np.float64], (np.float64, (2,))]


class Result:
    """A game's outcome."""

    winner: int
    seconds: float
    total_income: BySeat  # of all resources, however it was spent
    points_held: BySeat
    army_value: BySeat  # the price of the ships afloat, times their share of health
    army_built: BySeat  # the price of all the ships that it made
    lead: float  # the first seat's on the board, from −1 to 1
    past_lead: float  # its mean over the time allowed, counting 0 after the end
    early_lead: float  # its mean over the opening, likewise
    destroyed: BySeat  # 1 for a side that lost its last vital building
    refused_orders: BySeat
    peak_ships: int  # of both sides together
    made: Annotated[NDArray[np.int32], (np.int32, (2, MAX_KINDS))]  # by seat and kind


@large_kernel
def begin(war: LagoonState, opening: Opening, jitter: float, results: Records[Result]) -> int:
    """Set up a game in zeroed records that hold only its seed. Return as `advance` does."""
    war.status[0].winner = UNDECIDED
    base = NOBODY
    for row in opening.pieces:
        seat, kind = int(row[0]), int(row[1])
        is_ship = war.rules.specs[kind].role == UNIT
        if is_ship:
            launch(war, war.pieces[base], kind)
        else:
            base = add_piece(war, seat, kind, row[2], row[3])
        if seat != NEUTRAL:
            side = war.sides[seat]
            side.owned[kind] += 1
            side.ships += is_ship
            if not is_ship:
                jitter_start(war.pieces[base], seat, war.status[0].seed, jitter, war.rules.chart)
                side.standing[kind] += 1
                side.buildings += 1
    for seat in range(2):
        for resource in range(MAX_RESOURCES):
            war.sides[seat].stock[resource] = opening.stock[resource]
    renew_lists(war)
    write_outcome(war, results[0])
    return show(war)


@large_kernel
def advance(
    war: LagoonState,
    first: Records[Order],
    second: Records[Order],
    ticks: int,
    results: Records[Result],
) -> int:
    """Obey both seats, and play for `ticks` or to the end. Return how many things are in view."""
    play_on(war, first, second, ticks, results[0])
    write_outcome(war, results[0])
    return show(war)


@large_kernel
def play_on(
    war: LagoonState, first: Records[Order], second: Records[Order], ticks: int, result: Result
) -> None:
    """Leaves `result` out of date."""
    status = war.status[0]
    for seat in range(2):
        obey(war, seat, second if seat else first)
    if status.changed:
        renew_lists(war)
    end = min(status.tick + ticks, war.rules.ticks)
    while status.tick < end and status.winner == UNDECIDED:
        stretch = min(end - status.tick, PULSE_TICKS - status.tick % PULSE_TICKS)
        sail_ships(war, stretch)
        status.tick += stretch
        if status.tick % PULSE_TICKS == 0:
            pulse(war)
        if status.tick % STOCKTAKING_TICKS == 0:
            write_outcome(war, result)
            status.lead_so_far += STOCKTAKING_TICKS * result.lead
            if status.tick <= OPENING * war.rules.ticks:
                status.early_lead = status.lead_so_far
        if is_over(war):
            status.winner = judge(war, result)


@kernel
def pulse(war: LagoonState) -> None:
    """Every step reads what the one before left for both sides, so no side acts first."""
    sort_into_bands(war)
    work_effects(war)
    exchange_fire(war)
    if war.status[0].changed:
        renew_lists(war)
    contest_points(war)
    earn_and_work(war)
    for seat in range(2):
        raise_buildings(war, seat)
    if war.status[0].changed:
        renew_lists(war)
    if war.rules.has_fog:
        forget_sightings(war)
    manage_squads(war)
    choose_courses(war)
    keep_clear(war)
    if war.status[0].booms:
        find_ships_near_booms(war)


@kernel
def is_over(war: LagoonState) -> bool:
    over = war.status[0].tick == war.rules.ticks
    for seat in range(2):
        over |= is_destroyed(war, seat)
    return over


@kernel
def is_destroyed(war: LagoonState, seat: int) -> bool:
    vital = 0
    for kind in range(len(war.rules.specs)):
        vital += war.rules.specs[kind].vital * war.sides[seat].standing[kind]
    return vital == 0


@kernel
def judge(war: LagoonState, result: Result) -> int:
    write_outcome(war, result)
    lead = result.destroyed[1] - result.destroyed[0]
    if lead == 0 and not war.rules.by_conquest:
        lead = result.total_income[0] - result.total_income[1]
    if lead == 0 and war.rules.by_conquest:
        lead = result.points_held[0] - result.points_held[1]
        lead = lead if lead else result.army_value[0] - result.army_value[1]
    return DRAW if lead == 0 else int(lead < 0)


@large_kernel
def write_outcome(war: LagoonState, result: Result) -> None:
    status, specs = war.status[0], war.rules.specs
    result.winner, result.peak_ships = status.winner, status.peak_ships
    result.seconds = status.tick / TICKS_PER_SECOND
    for seat in range(2):
        side = war.sides[seat]
        result.total_income[seat] = result.army_value[seat] = result.army_built[seat] = 0.0
        for resource in range(MAX_RESOURCES):
            result.total_income[seat] += side.earned[resource]
        for index in range(side.first, side.stop):
            piece = war.pieces[war.lists[LIVE, index]]
            spec = specs[piece.kind]
            result.army_value[seat] += piece.is_ship * spec.value * piece.health / spec.health
        for kind in range(len(specs)):
            result.made[seat, kind] = side.made[kind]
            result.army_built[seat] += (
                (specs[kind].role == UNIT) * side.made[kind] * specs[kind].value
            )
        result.points_held[seat] = side.standing[len(specs) - 1]
        result.destroyed[seat], result.refused_orders[seat] = is_destroyed(war, seat), side.refused
    points = lead_in(result.points_held, TOKEN_POINTS)
    armies = lead_in(result.army_value, TOKEN_ARMY)
    result.lead, result.past_lead = (points + armies) / 2, status.lead_so_far / war.rules.ticks
    result.early_lead = status.early_lead / (OPENING * war.rules.ticks)


@kernel
def lead_in(amounts: BySeat, token: float) -> float:
    return float((amounts[0] - amounts[1]) / (amounts[0] + amounts[1] + 2 * token))


@large_kernel
def show(war: LagoonState) -> int:
    """Write all that there is to see, and return how much that is."""
    for index in range(war.status[0].live):
        piece, seen = war.pieces[war.lists[LIVE, index]], war.seen[index]
        seen.id, seen.kind, seen.side, seen.alive = piece.id, piece.kind, piece.side, True
        seen.x, seen.y, seen.health, seen.progress = piece.x, piece.y, piece.health, piece.progress
        seen.heading_x, seen.heading_y = piece.heading_x, piece.heading_y
        seen.speed, seen.range = piece.speed * TICKS_PER_SECOND, war.rules.specs[piece.kind].range
        seen.queued, seen.making = piece.queued, piece.queue[0] if piece.queued else NOBODY
        seen.busy = piece.squad != NOBODY and not war.squads[piece.squad].arrived
    count = war.status[0].live
    for effect in war.effects:
        if effect.alive:
            show_effect(war, effect, war.seen[count])
            count += 1
    for side in war.sides:
        show_side(war, side)
    return count


@kernel
def show_side(war: LagoonState, side: Side) -> None:
    for kind in range(len(war.rules.specs)):
        side.cooldowns[kind] = max(side.ready_at[kind] - war.status[0].tick, 0) / TICKS_PER_SECOND
        side.researched[kind] = war.rules.specs[kind].role == RESEARCH and side.standing[kind] != 0


@kernel
def show_effect(war: LagoonState, effect: Effect, seen: Entity) -> None:
    """Its `progress` is the share of its time that is left."""
    ticks = war.rules.specs[effect.kind].duration * TICKS_PER_SECOND
    seen.id, seen.kind, seen.side, seen.alive = effect.id, effect.kind, effect.side, True
    seen.x, seen.y, seen.health = effect.x, effect.y, 1.0
    seen.progress = max(effect.until - war.status[0].tick, 0.0) / ticks
    seen.heading_x, seen.heading_y, seen.speed, seen.range = 1.0, 0.0, 0.0, 0.0
    seen.queued, seen.making, seen.busy = 0, NOBODY, False
