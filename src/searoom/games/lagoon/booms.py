"""Booms. A finished one stops the enemy's ships from shore to shore, and lets its own through."""

from searoom.games.lagoon.state import BOOMS, LIVE, PULSE_TICKS, LagoonState, Piece
from searoom.games.sea.hulls import squared_distance
from searoom.jit import kernel, large_kernel

# The water that a ship keeps from a boom, and how far a boom's ends run into the shore.
GAP, OVERLAP = 0.8, 0.5
# More than a ship sails and drifts in a pulse.
PULSE_REACH = 1.1 * PULSE_TICKS


@large_kernel
def find_ships_near_booms(war: LagoonState) -> None:
    """Only these are tested at each tick until the next pulse."""
    for slot in war.lists[LIVE, : war.sides[1].stop]:
        war.pieces[slot].is_near_boom = False
    for slot in war.lists[BOOMS, : war.status[0].booms]:
        boom = war.pieces[slot]
        reach, enemies = boom.half_span + GAP + PULSE_REACH, war.sides[1 - boom.side]
        for other in war.lists[LIVE, enemies.first : enemies.stop]:
            ship = war.pieces[other]
            ship.is_near_boom |= squared_distance(ship, boom.x, boom.y) < reach * reach


@large_kernel
def stop_at_booms(war: LagoonState, ship: Piece, from_x: float, from_y: float) -> None:
    """Undo this tick's move if it took the ship onto or over an enemy's boom."""
    for slot in war.lists[BOOMS, : war.status[0].booms]:
        boom = war.pieces[slot]
        if boom.side != ship.side and boom.progress >= 1 and is_barred(boom, ship, from_x, from_y):
            ship.x, ship.y, ship.speed = from_x, from_y, 0.0


@kernel
def is_barred(boom: Piece, ship: Piece, from_x: float, from_y: float) -> bool:
    along = (ship.x - boom.x) * boom.heading_x + (ship.y - boom.y) * boom.heading_y
    before = (from_x - boom.x) * boom.heading_y - (from_y - boom.y) * boom.heading_x
    after = (ship.x - boom.x) * boom.heading_y - (ship.y - boom.y) * boom.heading_x
    is_closing = before * after < 0 or abs(after) < min(GAP, abs(before))
    return is_closing and abs(along) <= boom.half_span + OVERLAP
