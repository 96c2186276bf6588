"""The ratio of strength (the strategy paper, II.B): who wins if two forces fight it out."""

import math

from searoom.arena.catalogue import UNIT, Capability
from searoom.arena.view import Entity
from searoom.imai.state import Force, ImaiState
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
    if own_time == 0:
        return OVERWHELMING
    if own_time == math.inf:
        return 0.0
    enemy_time, enemy_range = time_to_destroy(enemy, own, kinds)
    if enemy_time == 0:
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
    shooters, targets = attacker.kinds, defender.kinds
    while shooters:
        kind = unsigned(lowest_bit(shooters))
        shooters &= shooters - 1
        guns += attacker.guns[kind]
        reach += attacker.guns[kind] * kinds[kind].range
    while targets:
        target = unsigned(lowest_bit(targets))
        targets &= targets - 1
        if defender.health[target] > 0:
            damage = damage_to(attacker, target, kinds)
            seconds += defender.health[target] / damage if damage > 0 else math.inf
    # One ship fires at full strength until it sinks; a crowd averages half.
    firing = (guns + 1) / (2 * guns) if guns > 1 else 1.0
    return seconds / firing, reach / guns if guns else 0.0


@kernel
def damage_to(attacker: Force, target: int, kinds: Records[Capability]) -> float:
    damage, shooters = 0.0, attacker.kinds
    while shooters:
        kind = unsigned(lowest_bit(shooters))
        shooters &= shooters - 1
        damage += attacker.guns[kind] * kinds[kind].damage[target]
    return damage


@kernel
def clear_force(force: Force) -> None:
    while force.kinds:
        kind = unsigned(lowest_bit(force.kinds))
        force.kinds &= force.kinds - 1
        force.guns[kind] = force.health[kind] = 0.0


@kernel
def copy_force(target: Force, source: Force, share: float) -> None:
    either, target.kinds = target.kinds | source.kinds, source.kinds
    while either:
        kind = unsigned(lowest_bit(either))
        either &= either - 1
        target.guns[kind] = share * source.guns[kind]
        target.health[kind] = share * source.health[kind]


@kernel
def join(force: Force, kind: int, guns: float, health: float) -> None:
    force.guns[unsigned(kind)] += guns
    force.health[unsigned(kind)] += health
    force.kinds |= 1 << kind


@large_kernel
def list_guns(imai: ImaiState, entities: Records[Entity], with_own_units: bool) -> int:
    """Fill `imai.guns`, and return how many there are."""
    count, seat = 0, imai.status[0].seat
    for entity in entities:
        kind, gun = imai.kinds[unsigned(entity.kind)], imai.guns[unsigned(count)]
        gun.x, gun.y, gun.kind, gun.side = entity.x, entity.y, entity.kind, entity.side
        gun.health, gun.worth = entity.health, kind.value * entity.health / kind.health
        is_wanted = with_own_units | (entity.side != seat) | (kind.role != UNIT)
        count += entity.alive & imai.states[unsigned(entity.kind)].is_armed & is_wanted
    return count
