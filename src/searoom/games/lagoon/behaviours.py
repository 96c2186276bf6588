"""The lowest level of control: manoeuvre under fire, keep station, avoid land and other ships."""

import math

from searoom.games.lagoon.nearby import indices_near, words_for
from searoom.games.lagoon.roster import direction
from searoom.games.lagoon.state import LIVE, NOBODY, PULSE_TICKS, SHIPS, WORD, LagoonState, Piece
from searoom.games.sea.chart import is_clear
from searoom.games.sea.hulls import squared_distance
from searoom.games.sea.pilot import LONGEST_STRETCH, is_water, next_stretch
from searoom.jit import kernel
from searoom.jit.bits import lowest_bit, unsigned

# A ship leaves its post for no enemy that is farther than this, plus its range, from the post.
LEASH = 12.0
DETOUR, DETOUR_TICKS = LONGEST_STRETCH, 40
# Water that ships keep between their hulls, and the fastest that they drift apart, per tick.
CLEARANCE, MAX_PUSH = 0.5, 0.2


@kernel
def choose_courses(war: LagoonState) -> None:
    for slot in war.lists[SHIPS, : war.status[0].ships]:
        ship = war.pieces[slot]
        x, y = ship.post_x, ship.post_y
        ship.top_speed, ship.stops = ship.pace, True
        if is_engaged(war, ship):
            x, y = manoeuvre(war, ship, war.pieces[ship.target])
        avoid_land(war, ship, x, y)


@kernel
def is_engaged(war: LagoonState, ship: Piece) -> bool:
    if not ship.fights or ship.target == NOBODY:
        return False
    enemy, leash = war.pieces[ship.target], LEASH + war.rules.specs[ship.kind].range
    # The slot of a target that has just sunk may already hold a new ship, which fog must hide.
    if war.rules.has_fog and enemy.born == war.status[0].tick:
        return False
    return enemy.alive and squared_distance(enemy, ship.post_x, ship.post_y) <= leash * leash


@kernel
def manoeuvre(war: LagoonState, ship: Piece, enemy: Piece) -> tuple[float, float]:
    """Close to range; back away from a shorter gun; otherwise circle, broadside on."""
    reach = war.rules.specs[ship.kind].range + enemy.radius
    their_reach = war.rules.specs[enemy.kind].range + ship.radius
    distance = math.sqrt(squared_distance(ship, enemy.x, enemy.y))
    ship.top_speed, ship.stops = ship.cruise, False
    if distance > 0.9 * reach:
        return enemy.x, enemy.y
    to_x, to_y = direction(enemy.x - ship.x, enemy.y - ship.y)
    turn = 1.0 if to_x * ship.heading_y - to_y * ship.heading_x >= 0 else -1.0
    outranges = their_reach + 0.5 < reach and distance < their_reach + 0.5
    inward = -1.0 if outranges else 2.0 * (distance / reach - 0.75)
    x = ship.x + 2.0 * (inward * to_x - turn * to_y)
    y = ship.y + 2.0 * (inward * to_y + turn * to_x)
    ship.top_speed = ship.cruise * (1.0 if outranges else 0.5)
    chart = war.rules.chart
    if is_water(chart, x, y) and is_clear(chart, ship.x, ship.y, x, y):
        return x, y
    ship.stops = True
    return ship.x, ship.y


@kernel
def avoid_land(war: LagoonState, ship: Piece, x: float, y: float) -> None:
    """Aim at a point if it is in sight, and else at the next stretch of the way round."""
    chart, tick = war.rules.chart, war.status[0].tick
    if is_clear(chart, ship.x, ship.y, x, y):
        ship.aim_x, ship.aim_y, ship.detour_until = x, y, 0
        return
    ship.stops = False
    is_good = tick < ship.detour_until and squared_distance(ship, ship.aim_x, ship.aim_y) > 2.0
    if not (is_good and is_clear(chart, ship.x, ship.y, ship.aim_x, ship.aim_y)):
        way = next_stretch(chart, war.pilot, (ship.x, ship.y), (x, y), DETOUR)
        ship.aim_x, ship.aim_y, ship.detour_until = way[0], way[1], tick + DETOUR_TICKS


@kernel
def keep_clear(war: LagoonState) -> None:
    """Give ships that crowd each other, or a building, a drift apart. The lighter gives way."""
    for place in range(0, list_crowded(war), 2):
        part(war.pieces[war.pairs[unsigned(place)]], war.pieces[war.pairs[unsigned(place + 1)]])


@kernel
def list_crowded(war: LagoonState) -> int:
    """Stop all drift, and list the pairs that are too close. Return the length of the list.

    Listing takes no branch, which would be guessed wrong half of the time.
    """
    count, listed = war.sides[1].stop, 0
    for index in range(count):
        slot = war.lists[LIVE, index]
        piece = war.pieces[unsigned(slot)]
        piece.push_x = piece.push_y = 0.0
        x, y, radius = piece.x, piece.y, piece.radius
        reach = radius + war.rules.widest + CLEARANCE
        for word in range(index // WORD, words_for(count)):
            indices = indices_near(war, word, (index + 1, count), (x, y), reach)
            while indices:
                later = war.lists[LIVE, unsigned(word * WORD + lowest_bit(indices))]
                indices &= indices - 1
                other = war.pieces[unsigned(later)]
                room = radius + other.radius + CLEARANCE
                is_close = squared_distance(other, x, y) < room * room
                war.pairs[unsigned(listed)], war.pairs[unsigned(listed + 1)] = slot, later
                listed += 2 * is_close
    return listed


@kernel
def part(piece: Piece, other: Piece) -> None:
    room = piece.radius + other.radius + CLEARANCE
    overlap = (room - math.sqrt(squared_distance(piece, other.x, other.y))) / PULSE_TICKS
    push_away(piece, other, overlap)
    push_away(other, piece, overlap)


@kernel
def push_away(piece: Piece, other: Piece, overlap: float) -> None:
    if not piece.is_ship:
        return
    share = other.radius / (piece.radius + other.radius) if other.is_ship else 1.0
    # Two on the very same spot part along their headings, the newer going ahead.
    nudge = 1e-6 if piece.id > other.id else -1e-6
    across = piece.x - other.x + nudge * piece.heading_x
    away_x, away_y = direction(across, piece.y - other.y + nudge * piece.heading_y)
    against = min(away_x * piece.heading_x + away_y * piece.heading_y, 0.0)
    if piece.speed > 0 and not other.is_ship:
        # A building turns a ship aside but never holds it back, or two could form a trap.
        away_x, away_y = away_x - against * piece.heading_x, away_y - against * piece.heading_y
    piece.push_x = min(max(piece.push_x + away_x * overlap * share, -MAX_PUSH), MAX_PUSH)
    piece.push_y = min(max(piece.push_y + away_y * overlap * share, -MAX_PUSH), MAX_PUSH)
