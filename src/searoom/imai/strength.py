"""The ratio of strength (the strategy paper, II.B): who wins if two forces fight it out."""

import math

from searoom.arena.catalogue import Capability
from searoom.imai.state import Force
from searoom.jit import Records, kernel, large_kernel
from searoom.jit.bits import lowest_bit, unsigned

OVERWHELMING = 1e6
# What a cell more of range is worth: the longer guns fire first, and more of them bear at once.
RANGE_EDGE = 0.05


@large_kernel
def ratio_of_strength(
    own: Force, enemy: Force, kinds: Records[Capability], outranging: float
) -> float:
    """Return how many times stronger `own` is. Above 1 it should win; twice the units give about 2.

    This is Lanchester's square law: the root of the ratio of the times that each side needs to
    destroy the other, from each kind's health, and its guns' damage against each kind's armour.
    """
    own_time, own_range = time_to_destroy(own, enemy, kinds)
    enemy_time, enemy_range = time_to_destroy(enemy, own, kinds)
    if own_time == 0:
        return OVERWHELMING
    if own_time == math.inf or enemy_time == 0:
        return 0.0
    edge = (1 + RANGE_EDGE * own_range) / (1 + RANGE_EDGE * enemy_range)
    if outranging > 0 and own_range > 0 and enemy_range > 0:
        gain = 1 + outranging * (1 - min(own_range, enemy_range) / max(own_range, enemy_range))
        edge *= gain if own_range > enemy_range else 1 / gain
    return min(math.sqrt(enemy_time / own_time) * edge, OVERWHELMING)


@kernel
def time_to_destroy(
    attacker: Force, defender: Force, kinds: Records[Capability]
) -> tuple[float, float]:
    """Return the seconds that it takes, and the attacker's mean range."""
    guns = reach = seconds = 0.0
    present = targets = 0
    for kind in range(len(kinds)):
        guns += attacker.guns[kind]
        reach += attacker.guns[kind] * kinds[kind].range
        present |= int(attacker.guns[kind] != 0) << kind
        targets |= int(defender.health[kind] > 0) << kind
    while targets:
        target = unsigned(lowest_bit(targets))
        damage = 0.0
        shooters = present
        targets &= targets - 1
        while shooters:
            kind = lowest_bit(shooters)
            shooters &= shooters - 1
            damage += attacker.guns[unsigned(kind)] * kinds[unsigned(kind)].damage[target]
        seconds += defender.health[target] / damage if damage > 0 else math.inf
    # One ship fires at full strength until it sinks; a crowd averages half.
    firing = (guns + 1) / (2 * guns) if guns > 1 else 1.0
    return seconds / firing, reach / guns if guns else 0.0


@kernel
def copy_force(target: Force, source: Force, share: float, kinds: int) -> None:
    for kind in range(kinds):
        target.guns[kind] = share * source.guns[kind]
        target.health[kind] = share * source.health[kind]


@kernel
def join(force: Force, kind: int, guns: float, health: float) -> None:
    force.guns[kind] += guns
    force.health[kind] += health
