"""Pieces come and go, and the lists of those in play follow."""

import math

from searoom.arena.catalogue import RESEARCH, UNIT
from searoom.arena.view import NEUTRAL
from searoom.games.lagoon.nearby import sort_into_bands
from searoom.games.lagoon.state import BOOMS, LIVE, SHIPS, SIDE_SLOTS, LagoonState, Piece
from searoom.games.sea.jitter import uniform
from searoom.games.sea.pilot import is_water, nearest_water
from searoom.jit import kernel, large_kernel

# How far from its builder a new ship waits, toward the middle of the map.
MUSTER = 3.5


@large_kernel
def add_piece(war: LagoonState, side: int, kind: int, x: float, y: float) -> int:
    """Put a finished piece in the first free slot, which the side's limits guarantee."""
    slot = (2 if side == NEUTRAL else side) * SIDE_SLOTS
    while war.pieces[slot].alive:
        slot += 1
    war.pieces[slot] = war.rules.models[kind]
    piece, chart = war.pieces[slot], war.rules.chart
    piece.side, piece.x, piece.y, piece.born = side, x, y, war.status[0].tick
    piece.heading_x, piece.heading_y = direction(
        (chart.width - 1) / 2 - x, (chart.height - 1) / 2 - y
    )
    muster_x, muster_y = x + MUSTER * piece.heading_x, y + MUSTER * piece.heading_y
    piece.post_x, piece.post_y = nearest_water(chart, muster_x, muster_y)
    piece.aim_x, piece.aim_y, piece.stops = x, y, True
    piece.id = 3 * slot + 2
    if side != NEUTRAL:
        piece.id = 3 * war.sides[side].serial + side
        war.sides[side].serial += 1
        for research in range(war.rules.first_ability):
            if war.rules.specs[research].role == RESEARCH and war.sides[side].standing[research]:
                improve(war, piece, research)
    war.status[0].changed = True
    return slot


@kernel
def improve(war: LagoonState, piece: Piece, research: int) -> None:
    spec = war.rules.specs[research]
    if spec.improves >> piece.kind & 1:
        piece.firepower *= spec.damage_factor
        piece.exposure /= spec.armour_factor


@large_kernel
def launch(war: LagoonState, builder: Piece, kind: int) -> None:
    """Put a ship on the water at its builder, bound for a spot near the builder's rally point."""
    ship = war.pieces[add_piece(war, builder.side, kind, builder.x, builder.y)]
    seed, draw = war.status[0].seed, 2**60 + 2 * ship.id
    # In the builder's own frame, so that both corners launch alike.
    ahead, aside = 1.5 * uniform(seed, draw), 1.5 * uniform(seed, draw + 1)
    across = ahead * ship.heading_x - aside * ship.heading_y
    down = ahead * ship.heading_y + aside * ship.heading_x
    ship.post_x, ship.post_y = builder.post_x, builder.post_y
    if is_water(war.rules.chart, ship.post_x + across, ship.post_y + down):
        ship.post_x, ship.post_y = ship.post_x + across, ship.post_y + down
    war.sides[builder.side].standing[kind] += 1


@kernel
def remove_piece(war: LagoonState, piece: Piece) -> None:
    """What it had been paid to make is lost with it."""
    side = war.sides[piece.side]
    piece.alive, piece.health, war.status[0].changed = False, 0.0, True
    side.owned[piece.kind] -= 1
    side.standing[piece.kind] -= int(piece.progress >= 1)
    side.ships -= int(piece.is_ship)
    side.buildings -= int(not piece.is_ship)
    for index in range(piece.queued):
        side.owned[piece.queue[index]] -= 1
        side.ships -= war.rules.specs[piece.queue[index]].role == UNIT


@large_kernel
def renew_lists(war: LagoonState) -> None:
    status = war.status[0]
    status.live, status.ships, status.booms, status.changed = 0, 0, 0, False
    for seat in range(2):
        war.sides[seat].first = status.live
        # Slots fill from the start, so none past the number of pieces ever made is in use.
        list_slots(war, seat * SIDE_SLOTS, min(war.sides[seat].serial, SIDE_SLOTS))
        war.sides[seat].stop = status.live
    list_slots(war, 2 * SIDE_SLOTS, len(war.pieces) - 2 * SIDE_SLOTS)
    status.peak_ships = max(status.peak_ships, status.ships)
    sort_into_bands(war)


@kernel
def list_slots(war: LagoonState, first: int, count: int) -> None:
    status = war.status[0]
    for slot in range(first, first + count):
        if war.pieces[slot].alive:
            war.lists[LIVE, status.live] = slot
            status.live += 1
            if war.pieces[slot].is_ship:
                war.lists[SHIPS, status.ships] = slot
                status.ships += 1
            elif war.pieces[slot].half_span > 0:
                war.lists[BOOMS, status.booms] = slot
                status.booms += 1


@kernel
def direction(across: float, down: float) -> tuple[float, float]:
    length = math.sqrt(across * across + down * down)
    return (across / length, down / length) if length > 1e-9 else (1.0, 0.0)
