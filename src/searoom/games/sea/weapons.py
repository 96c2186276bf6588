"""Automatic fire at the closest enemy in range and arc. All damage of a tick lands at once."""

import math
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from searoom.games.sea.chart import Chart, is_clear, is_clear_from_land
from searoom.games.sea.hulls import Hull, bearing, squared_distance
from searoom.jit import Records, kernel, large_kernel
from searoom.jit.bits import higher, lower, unsigned

NOBODY = -1
# Ticks for which one list of contacts stays complete.
CONTACT_TICKS = 10
# Damage is summed in floats, so a boat that should be at exactly 0 may keep a crumb.
LEAST_HEALTH = 1e-9


class Warship(Hull):
    """A hull with a gun."""

    health: float
    damage: float  # per tick
    reach: float
    target_squared: float  # the squared distance to the target
    target: int
    side: int
    min_reach: float
    arc_limit: float  # see the function
    splash: float  # the enemies within this of its target are hit too
    afloat: bool
    on_land: bool


Ship = TypeVar("Ship", bound=Warship)


class Extent(NamedTuple):
    """The box round a side's ships, and the most that any can do. One test of it rules all out."""

    left: float
    right: float
    top: float
    bottom: float
    reach: float
    top_speed: float


def arc_limit(degrees: float) -> float:
    """Return 1 + c × |c|, where c is the cosine of half the arc. So 0 is the whole circle."""
    cosine = -bearing(degrees / 2)[1]
    return 1 + cosine * abs(cosine)


@kernel
def is_in_arc(ship: Warship, other: Hull, squared: float) -> bool:
    """`squared` is their squared distance. Comparing squares spares a root."""
    if ship.arc_limit == 0.0:
        return True
    ahead = (other.x - ship.x) * ship.heading_x + (other.y - ship.y) * ship.heading_y
    return ahead * abs(ahead) >= (ship.arc_limit - 1.0) * squared


@kernel
def list_contacts(ships: Records[Ship], split: int, contacts: NDArray[np.uint16]) -> int:
    """List the pairs, one from each side of `split`, that may be in range within CONTACT_TICKS.

    Return the entries used. Aiming then tests these few pairs each tick, instead of all.
    """
    fleet, used = extent_of(ships, split), 0
    for other in range(split, len(ships)):
        enemy = ships[unsigned(other)]
        across = enemy.x - lower(higher(enemy.x, fleet.left), fleet.right)
        down = enemy.y - lower(higher(enemy.y, fleet.top), fleet.bottom)
        near = contact_range(fleet.reach, fleet.top_speed, enemy)
        if across * across + down * down > near * near or not enemy.afloat:
            continue
        for one in range(split):
            ship = ships[one]
            near = contact_range(ship.reach, ship.top_speed, enemy)
            if squared_distance(ship, enemy.x, enemy.y) <= near * near and ship.afloat:
                contacts[unsigned(used)], contacts[unsigned(used + 1)] = one, other
                used += 2
    return used


@kernel
def extent_of(ships: Records[Ship], count: int) -> Extent:
    left = top = math.inf
    right = bottom = reach = top_speed = -1.0
    for number in range(count):
        ship = ships[number]
        if ship.afloat:
            left, right = lower(left, ship.x), higher(right, ship.x)
            top, bottom = lower(top, ship.y), higher(bottom, ship.y)
            reach, top_speed = higher(reach, ship.reach), higher(top_speed, ship.top_speed)
    return Extent(left, right, top, bottom, reach, top_speed)


@kernel
def contact_range(reach: float, top_speed: float, enemy: Warship) -> float:
    return higher(reach, enemy.reach) + CONTACT_TICKS * (top_speed + enemy.top_speed)


@kernel
def drop_targets(ships: Records[Ship]) -> None:
    for ship in ships:
        ship.target = NOBODY
        ship.target_squared = ship.reach * ship.reach


@kernel
def aim_at_closest(
    ships: Records[Ship], contacts: NDArray[np.uint16], used: int, chart: Chart
) -> bool:
    """Give each ship the closest enemy in range and in sight; of equals, the first listed.

    Say whether any has one. Call `drop_targets` first.
    """
    any_aims = False
    # Backward, so that `<=` both includes the edge of the range and leaves the first of equals.
    for entry in range(used - 2, -1, -2):
        one, other = contacts[unsigned(entry)], contacts[unsigned(entry + 1)]
        ship, enemy = ships[one], ships[other]
        squared = squared_distance(ship, enemy.x, enemy.y)
        wanted = squared <= ship.target_squared or squared <= enemy.target_squared
        if wanted and ship.afloat and enemy.afloat:
            aims, is_aimed_at = would_aim(ship, enemy, squared), would_aim(enemy, ship, squared)
            if (aims or is_aimed_at) and sees(chart, ship, enemy):
                any_aims = True
                if aims:
                    ship.target, ship.target_squared = other, squared
                if is_aimed_at:
                    enemy.target, enemy.target_squared = one, squared
    return any_aims


@kernel
def would_aim(ship: Warship, enemy: Warship, squared: float) -> bool:
    is_in_range = ship.min_reach * ship.min_reach <= squared <= ship.target_squared
    return is_in_range and is_in_arc(ship, enemy, squared)


@kernel
def sees(chart: Chart, ship: Warship, enemy: Warship) -> bool:
    """Only the enemy may be on land."""
    if enemy.on_land:
        return is_clear_from_land(chart.is_water, chart.stride, enemy.x, enemy.y, ship.x, ship.y)
    return is_clear(chart, ship.x, ship.y, enemy.x, enemy.y)


@kernel
def apply_damage(ships: Records[Ship]) -> bool:
    """Land every shot, and say whether any ship is now out of health."""
    any_lost = False
    for ship in ships:
        if ship.target != NOBODY:
            victim = ships[unsigned(ship.target)]
            victim.health -= ship.damage
            any_lost |= victim.health < LEAST_HEALTH
            if ship.splash:
                any_lost |= apply_splash(ships, ship)
    return any_lost


@large_kernel
def apply_splash(ships: Records[Ship], ship: Warship) -> bool:
    victim, any_lost = ships[ship.target], False
    for number, other in enumerate(ships):
        is_beside = squared_distance(other, victim.x, victim.y) <= ship.splash * ship.splash
        if is_beside and other.afloat and other.side == victim.side and number != ship.target:
            other.health -= ship.damage
            any_lost |= other.health < LEAST_HEALTH
    return any_lost
