"""Sail on the courses that the last pulse set. Until the next, no ship affects another."""

from searoom.games.lagoon.booms import MARGIN, stop_at_booms
from searoom.games.lagoon.state import (
    COASTING,
    INSHORE,
    OFFSHORE,
    SHIPS,
    STEERING,
    LagoonState,
    Piece,
)
from searoom.games.sea.chart import Chart
from searoom.games.sea.hulls import brake, can_stop_within, sail, squared_distance, steer
from searoom.games.sea.pilot import drift
from searoom.jit import kernel
from searoom.jit.bits import higher, unsigned
from searoom.spatial.kernels.sight import blocked_in_box

ON_STATION = 0.7


@kernel
def sail_ships(war: LagoonState, ticks: int) -> None:
    """Each tick is in rounds, so that the processor steers a ship while it waits on another."""
    steering, coasting, inshore, offshore = list_moving(war, ticks)
    for _ in range(ticks):
        for slot in war.lists[STEERING, :steering]:
            set_helm(war.pieces[unsigned(slot)])
        for slot in war.lists[COASTING, :coasting]:
            set_helm(war.pieces[unsigned(slot)])
        for slot in war.lists[INSHORE, :inshore]:
            move_inshore(war, war.pieces[unsigned(slot)])
        for slot in war.lists[OFFSHORE, :offshore]:
            ship = war.pieces[unsigned(slot)]
            ship.x = ship.x + ship.speed * ship.heading_x + ship.push_x
            ship.y = ship.y + ship.speed * ship.heading_y + ship.push_y


@kernel
def list_moving(war: LagoonState, ticks: int) -> tuple[int, int, int, int]:
    """List the ships that do not lie still, twice over, so that those in a list act alike."""
    steering = coasting = inshore = offshore = 0
    for slot in war.lists[SHIPS, : war.status[0].ships]:
        ship = war.pieces[unsigned(slot)]
        if is_off_station(ship):
            war.lists[STEERING, unsigned(steering)] = slot
            steering += 1
        elif (ship.speed != 0) | (ship.push_x != 0) | (ship.push_y != 0):
            war.lists[COASTING, unsigned(coasting)] = slot
            coasting += 1
        else:
            continue
        if has_sea_room(war.rules.chart, ship, ticks):
            war.lists[OFFSHORE, unsigned(offshore)] = slot
            offshore += 1
        else:
            war.lists[INSHORE, unsigned(inshore)] = slot
            inshore += 1
    return steering, coasting, inshore, offshore


@kernel
def is_off_station(ship: Piece) -> bool:
    near = ON_STATION + ship.radius
    return squared_distance(ship, ship.aim_x, ship.aim_y) > (near * near if ship.stops else 1e-4)


@kernel
def has_sea_room(chart: Chart, ship: Piece, ticks: int) -> bool:
    """Say whether it can meet no land, no edge and no boom in this time."""
    push = higher(abs(ship.push_x), abs(ship.push_y))
    reach = ticks * (higher(ship.speed, ship.top_speed) + push) + MARGIN
    left, top, right, bottom = ship.x - reach, ship.y - reach, ship.x + reach, ship.y + reach
    is_inside = (left > 0) & (top > 0) & (right < chart.width - 1) & (bottom < chart.height - 1)
    if ship.is_near_boom or not is_inside:
        return False
    return blocked_in_box(chart.land_before, chart.stride, left, top, right, bottom) == 0


@kernel
def set_helm(ship: Piece) -> None:
    if is_off_station(ship):
        squared = squared_distance(ship, ship.aim_x, ship.aim_y)
        has_room = (not ship.stops) | can_stop_within(ship, squared)
        steer(ship, ship.aim_x - ship.x, ship.aim_y - ship.y, has_room)
    else:
        brake(ship)


@kernel
def move_inshore(war: LagoonState, ship: Piece) -> None:
    from_x, from_y = ship.x, ship.y
    if ship.speed > 0:
        sail(ship, war.rules.chart)
    if ship.push_x != 0 or ship.push_y != 0:
        drift(ship, ship.push_x, ship.push_y, war.rules.chart)
    if ship.is_near_boom:
        stop_at_booms(war, ship, from_x, from_y)
