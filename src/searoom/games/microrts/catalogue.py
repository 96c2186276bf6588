"""The engine's unit types, as our compiled code and as a general player see them."""

import functools

from searoom.arena.catalogue import BUILDING, DEPOSIT, UNIT, Capability, Catalogue
from searoom.games.microrts.engine import unit_types
from searoom.games.microrts.state import CYCLES_PER_SECOND, Spec, word_of
from searoom.jit import Records, columns, new_records

# Its guns reach 1 to 3 cells.
SCALE = 1 / 3
# A full deposit, by the usual maps. A deposit's health is what is left in it.
FULL_DEPOSIT = 25
# The cells round a kind that a new building should leave free, less its own.
RADII = {UNIT: 0.4, BUILDING: 0.9, DEPOSIT: 1.6}
ANYWHERE = 1000.0


@functools.cache
def specs() -> Records[Spec]:
    types = list(unit_types().getUnitTypes())
    table = new_records(Spec, len(types))
    for spec, kind in zip(table, types, strict=True):
        spec.word, spec.cost, spec.health = word_of(str(kind.name)), kind.cost, kind.hp
        spec.damage, spec.range = kind.canAttack * kind.minDamage, kind.canAttack * kind.attackRange
        spec.make_cycles, spec.move_cycles = kind.produceTime, kind.canMove * kind.moveTime
        spec.attack_cycles, spec.harvest_cycles = kind.attackTime, kind.harvestTime
        spec.load, spec.stores = kind.canHarvest * kind.harvestAmount, kind.isStockpile
        spec.is_deposit, spec.made_by = kind.isResource, sum(1 << k.ID for k in kind.producedBy)
    return table


@functools.cache
def catalogue() -> Catalogue:
    table = specs()
    kinds = new_records(Capability, len(table))
    for kind, spec in zip(kinds, table, strict=True):
        _describe(kind, spec, table)
    columns(kinds).flags.writeable = False
    names = tuple(str(kind.name).lower() for kind in unit_types().getUnitTypes())
    return Catalogue(names, ("resources",), kinds, SCALE, is_hurried=True)


def _describe(kind: Capability, spec: Spec, table: Records[Spec]) -> None:
    kind.role = DEPOSIT if spec.is_deposit else UNIT if spec.move_cycles else BUILDING
    kind.radius, kind.value = RADII[kind.role], spec.cost
    if spec.is_deposit:
        gatherer = next(other for other in table if other.load)
        # Unloading takes as long as a step.
        cycles = gatherer.harvest_cycles + gatherer.move_cycles
        kind.health, kind.income[0] = FULL_DEPOSIT, gatherer.load * CYCLES_PER_SECOND / cycles
        return
    kind.cost[0], kind.build_time = spec.cost, spec.make_cycles / CYCLES_PER_SECOND
    kind.built_by, kind.limit, kind.unqueued = spec.made_by, 200, True
    kind.health, kind.range = spec.health, spec.range
    kind.speed = CYCLES_PER_SECOND / spec.move_cycles if spec.move_cycles else 0
    kind.gathers, kind.carries = bool(spec.load), spec.load
    kind.stores = kind.vital = spec.stores
    kind.build_reach = ANYWHERE * bool(spec.stores or spec.load)
    for number, target in enumerate(table):
        # Damage beyond a target's health is wasted.
        kind.damage[number] = (
            min(spec.damage, target.health) * CYCLES_PER_SECOND / spec.attack_cycles
        )
