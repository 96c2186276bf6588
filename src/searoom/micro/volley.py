"""Share out one round of shots so that foes die and no shot is wasted.

Each unit works the whole plan out from what it sees, and keeps only its own part. Friends that see
the same foes make the same plan, so they agree without talking.
"""

import math

import numpy as np
from numpy.typing import NDArray

from searoom.jit import Records, kernel, large_kernel
from searoom.micro.situation import NOBODY, Floats, Unit
from searoom.micro.weapons import covers

Counts = NDArray[np.int64]

# Of foes that cannot be killed this round, one that would be left weak goes first.
WORTH_OF_DAMAGE = 0.7


@large_kernel
def planned_target(view: Records[Unit], gaps: Floats, look_ahead: float, options: Counts) -> int:
    """Return the foe that the plan gives to `view[0]`, or NOBODY.

    `gaps[friend, foe]` is their distance. `options` is memory: how many foes each friend can still
    choose from, and for a foe, 1 until its turn has come.
    """
    for place, unit in enumerate(view):
        options[place] = unit.is_foe
        if not unit.is_foe and unit.cooldown <= look_ahead:
            for foe in range(len(view)):
                options[place] += view[foe].is_foe and covers(unit, view[foe], gaps[place, foe])
    while options[0]:
        foe = next_victim(view, gaps, options)
        if foe == NOBODY:
            break
        options[foe], health = 0, view[foe].health
        while health > 0:
            shooter = next_shooter(view, gaps, options, foe)
            if shooter == 0:
                return foe
            if shooter == NOBODY:
                break
            options[shooter], health = 0, health - view[shooter].hit
    return NOBODY


@kernel
def can_shoot(view: Records[Unit], gaps: Floats, options: Counts, friend: int, foe: int) -> bool:
    unit = view[friend]
    return options[friend] > 0 and not unit.is_foe and covers(unit, view[foe], gaps[friend, foe])


@kernel
def next_victim(view: Records[Unit], gaps: Floats, options: Counts) -> int:
    """Return the weakest foe that the shooters left can kill; of equals, the nearest to one."""
    victim, best = NOBODY, (True, math.inf, math.inf)
    for foe, unit in enumerate(view):
        if unit.is_foe and options[foe]:
            damage, nearest = 0.0, math.inf
            for friend in range(len(view)):
                if can_shoot(view, gaps, options, friend, foe):
                    damage, nearest = damage + view[friend].hit, min(nearest, gaps[friend, foe])
            left = unit.health - WORTH_OF_DAMAGE * min(damage, unit.health)
            rank = damage < unit.health, left, nearest
            if damage > 0 and rank < best:
                victim, best = foe, rank
    return victim


@kernel
def next_shooter(view: Records[Unit], gaps: Floats, options: Counts, foe: int) -> int:
    """Return the friend with the fewest other foes to choose from; of equals, the nearest."""
    shooter, best = NOBODY, (len(view), math.inf)
    for friend in range(len(view)):
        if can_shoot(view, gaps, options, friend, foe):
            rank = options[friend], gaps[friend, foe]
            if rank < best:
                shooter, best = friend, rank
    return shooter
