"""Automatic fire at the closest enemy in range. All damage of a tick lands at once."""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from searoom.games.sea.chart import Chart, is_clear
from searoom.games.sea.hulls import Hull, squared_distance
from searoom.jit import Records, kernel
from searoom.jit.bits import unsigned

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
    afloat: bool


Ship = TypeVar("Ship", bound=Warship)


@kernel
def list_contacts(ships: Records[Ship], split: int, contacts: NDArray[np.uint16]) -> int:
    """List the pairs, one from each side of `split`, that may be in range within CONTACT_TICKS.

    Return the entries used. Aiming then tests these few pairs each tick, instead of all.
    """
    used = 0
    for one in range(split):
        ship = ships[one]
        if ship.afloat:
            for other in range(split, len(ships)):
                enemy = ships[unsigned(other)]
                closing = CONTACT_TICKS * (ship.top_speed + enemy.top_speed)
                near = max(ship.reach, enemy.reach) + closing
                if squared_distance(ship, enemy.x, enemy.y) <= near * near and enemy.afloat:
                    contacts[unsigned(used)], contacts[unsigned(used + 1)] = one, other
                    used += 2
    return used


@kernel
def aim_at_closest(
    ships: Records[Ship], contacts: NDArray[np.uint16], used: int, chart: Chart
) -> None:
    """Give each ship the closest enemy in range and in sight; of equals, the first listed."""
    for ship in ships:
        ship.target = NOBODY
        ship.target_squared = ship.reach * ship.reach
    # Backward, so that `<=` both includes the edge of the range and leaves the first of equals.
    for entry in range(used - 2, -1, -2):
        one, other = contacts[unsigned(entry)], contacts[unsigned(entry + 1)]
        ship, enemy = ships[one], ships[other]
        squared = squared_distance(ship, enemy.x, enemy.y)
        wanted = squared <= ship.target_squared or squared <= enemy.target_squared
        alive = ship.afloat and enemy.afloat
        if wanted and alive and is_clear(chart, ship.x, ship.y, enemy.x, enemy.y):
            consider(ship, other, squared)
            consider(enemy, one, squared)


@kernel
def consider(ship: Warship, enemy: int, squared: float) -> None:
    if squared <= ship.target_squared:
        ship.target, ship.target_squared = enemy, squared


@kernel
def apply_damage(ships: Records[Ship]) -> bool:
    """Land every shot, and say whether any ship is now out of health."""
    any_lost = False
    for ship in ships:
        if ship.target != NOBODY:
            victim = ships[unsigned(ship.target)]
            victim.health -= ship.damage
            any_lost |= victim.health < LEAST_HEALTH
    return any_lost
