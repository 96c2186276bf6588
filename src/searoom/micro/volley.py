"""Share out one round of shots so that foes die and no shot is wasted.

Each unit works the whole plan out from what it sees, and keeps only its own part. Friends that see
the same foes make the same plan, so they agree without talking.
"""

import math

from searoom.jit import Records, kernel, large_kernel
from searoom.jit.bits import lower, lowest_bit, single_bit, unsigned
from searoom.micro.pairs import Pairs
from searoom.micro.situation import NOBODY, Unit

# Of foes that cannot be killed this round, one that would be left weak goes first.
WORTH_OF_DAMAGE = 0.7


@large_kernel
def planned_target(view: Records[Unit], pairs: Pairs) -> int:
    """Return the foe that the plan gives to `view[0]`, or NOBODY. It uses up `pairs.shooters`."""
    own_options, free = pairs.options[0], -1  # a bit for each friend that has no foe yet
    while own_options:
        foe = next_victim(view, pairs, free)
        if foe == NOBODY:
            break
        shooters, health = pairs.shooters[foe], view[foe].health
        while health > 0 and shooters & free:
            shooter = next_shooter(pairs, foe, shooters & free)
            if shooter == 0:
                return foe
            free, health = free ^ single_bit(shooter), health - view[shooter].hit
        pairs.shooters[foe] = 0
        own_options -= shooters & 1
    return NOBODY


@kernel
def next_victim(view: Records[Unit], pairs: Pairs, free: int) -> int:
    """Return the weakest foe that the shooters left can kill; of equals, the nearest to one."""
    victim, best = NOBODY, (True, math.inf, math.inf)
    for foe in pairs.foes:
        damage, nearest, shooters = 0.0, math.inf, pairs.shooters[unsigned(foe)] & free
        while shooters:
            friend = lowest_bit(shooters)
            shooters ^= single_bit(friend)
            damage += view[unsigned(friend)].hit
            nearest = lower(nearest, pairs.gaps[unsigned(friend), unsigned(foe)])
        if damage > 0:
            health = view[unsigned(foe)].health
            rank = damage < health, health - WORTH_OF_DAMAGE * min(damage, health), nearest
            if rank < best:
                victim, best = foe, rank
    return victim


@kernel
def next_shooter(pairs: Pairs, foe: int, shooters: int) -> int:
    """Return the friend with the fewest other foes to choose from; of equals, the nearest."""
    shooter, best = NOBODY, (len(pairs.options), math.inf)
    while shooters:
        friend = lowest_bit(shooters)
        shooters ^= single_bit(friend)
        rank = pairs.options[friend], pairs.gaps[friend, foe]
        if rank < best:
            shooter, best = friend, rank
    return shooter
