"""Booms. A finished one stops the enemy's ships from shore to shore, and lets its own through."""

from searoom.games.lagoon.nearby import indices_near, words_for
from searoom.games.lagoon.state import BOOMS, LIVE, PULSE_TICKS, WORD, LagoonState, Piece
from searoom.jit import kernel, large_kernel
from searoom.jit.bits import higher, lowest_bit, unsigned

# The water that a ship keeps from a boom, and how far a boom's ends run into the shore.
GAP, OVERLAP = 0.8, 0.5
# More than a ship sails and drifts in a pulse.
PULSE_REACH = 1.1 * PULSE_TICKS
# Added to the farthest that a ship can go, to cover rounding.
MARGIN = 0.01


@large_kernel
def find_ships_near_booms(war: LagoonState) -> None:
    """Only these are tested at each tick until the next pulse."""
    for slot in war.lists[LIVE, : war.sides[1].stop]:
        war.pieces[slot].is_near_boom = False
    for slot in war.lists[BOOMS, : war.status[0].booms]:
        if war.pieces[slot].progress >= 1:
            find_ships_near(war, war.pieces[slot])


@kernel
def find_ships_near(war: LagoonState, boom: Piece) -> None:
    reach, enemies = boom.half_span + GAP + PULSE_REACH, war.sides[1 - boom.side]
    for word in range(enemies.first // WORD, words_for(enemies.stop)):
        indices = indices_near(war, word, (enemies.first, enemies.stop), (boom.x, boom.y), reach)
        while indices:
            ship = war.pieces[unsigned(war.lists[LIVE, word * WORD + lowest_bit(indices)])]
            indices &= indices - 1
            ship.is_near_boom |= can_meet(boom, ship)


@kernel
def can_meet(boom: Piece, ship: Piece) -> bool:
    """Say whether a ship can sail and drift as far as a boom within a pulse."""
    pace = higher(ship.speed, ship.top_speed) + abs(ship.push_x) + abs(ship.push_y)
    reach = PULSE_TICKS * pace + MARGIN
    along, aside = offset_from(boom, ship.x, ship.y)
    return (abs(along) <= boom.half_span + OVERLAP + reach) & (abs(aside) <= GAP + reach)


@kernel
def offset_from(boom: Piece, x: float, y: float) -> tuple[float, float]:
    """Return how far a point lies along a boom from its middle, and how far to one side."""
    along = (x - boom.x) * boom.heading_x + (y - boom.y) * boom.heading_y
    return along, (x - boom.x) * boom.heading_y - (y - boom.y) * boom.heading_x


@large_kernel
def stop_at_booms(war: LagoonState, ship: Piece, from_x: float, from_y: float) -> None:
    """Undo this tick's move if it took the ship onto or over an enemy's boom."""
    for slot in war.lists[BOOMS, : war.status[0].booms]:
        boom = war.pieces[slot]
        if boom.side != ship.side and boom.progress >= 1 and is_barred(boom, ship, from_x, from_y):
            ship.x, ship.y, ship.speed = from_x, from_y, 0.0


@kernel
def is_barred(boom: Piece, ship: Piece, from_x: float, from_y: float) -> bool:
    along, after = offset_from(boom, ship.x, ship.y)
    _, before = offset_from(boom, from_x, from_y)
    is_closing = (before * after < 0) | (abs(after) < min(GAP, abs(before)))
    return is_closing & (abs(along) <= boom.half_span + OVERLAP)
