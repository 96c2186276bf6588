"""An economy in which units fetch resources from deposits: who goes where, and what it lacks.

The strategy paper's resource-gathering objectives (II.C) end in buildings and captured points. Here
they also end in crews. A deposit's objective stands for the whole field of deposits round it.
"""

import math

from searoom._kernel import Records, kernel, large_kernel
from searoom.arena.catalogue import BUILDING, DEPOSIT, MAX_RESOURCES, UNIT
from searoom.arena.view import Entity
from searoom.imai.allocator import assign, burden
from searoom.imai.chaining import HORIZON, merit, spending_capacity
from searoom.imai.objectives import is_harvest
from searoom.imai.sight import distance
from searoom.imai.state import FIRST_KIND, FIRST_RESOURCE, NONE, Mind, Objective

FIELD_RADIUS = 10.0
# A gatherer is worth training only for a field that holds this many times its price.
PAYBACK = 3.0


@large_kernel
def staff_deposits(mind: Mind, entities: Records[Entity]) -> None:
    """Send gatherers to the best fields until income keeps the producers busy."""
    status, gatherer = mind.status[0], cheapest_gatherer(mind)
    status.shortfall = 0.0
    if gatherer == NONE:
        return
    survey_fields(mind, entities, gatherer)
    supply = status.siege_supply if status.is_pressed else status.supply
    wanted = supply * spending_capacity(mind)
    for resource in range(MAX_RESOURCES):
        wanted -= status.stock[resource] / HORIZON
    lacking, least = wanted, 0.0
    hired = mind.states[gatherer].owned - mind.states[gatherer].standing
    number = best_field(mind, least)
    while lacking > 0 and number != NONE:
        field = mind.objectives[number]
        field.room, lacking = field.room - 1, lacking - field.rate
        least, group = max(least, status.haul * field.rate), nearest_gatherer(mind, field)
        if group != NONE:
            assign(mind, mind.groups[group], number)
            status.income[resource_of(mind, field)] += field.rate
        elif hired > 0:
            hired -= 1
        elif field.left > PAYBACK * mind.kinds[gatherer].value:
            status.shortfall += field.rate / max(wanted, field.rate)
        number = best_field(mind, least)


@kernel
def cheapest_gatherer(mind: Mind) -> int:
    best = NONE
    for kind in range(len(mind.kinds)):
        is_cheaper = best == NONE or mind.kinds[kind].value < mind.kinds[best].value
        if mind.kinds[kind].gathers and is_cheaper:
            best = kind
    return best


@kernel
def resource_of(mind: Mind, field: Objective) -> int:
    for resource in range(MAX_RESOURCES):
        if mind.kinds[field.target_kind].income[resource] > 0:
            return resource
    return 0


@kernel
def survey_fields(mind: Mind, entities: Records[Entity], gatherer: int) -> None:
    """Set what each field has left, how many can work it, and what each of them brings in."""
    status = mind.status[0]
    for number in range(status.objectives):
        field = mind.objectives[number]
        field.room = field.left = field.rate = 0.0
    for entity in entities:
        is_deposit = entity.alive and mind.kinds[entity.kind].role == DEPOSIT
        number = field_of(mind, entity) if is_deposit else NONE
        if number != NONE:
            field = mind.objectives[number]
            field.room, field.left = field.room + status.crowding, field.left + entity.health
    for number in range(status.objectives):
        field = mind.objectives[number]
        if is_harvest(mind, field):
            field.rate = harvest_rate(mind, field, gatherer, gap_to_store(mind, entities, field))
            # The longer the haul, the more of a crew is away at any time.
            if field.rate > 0:
                field.room *= harvest_rate(mind, field, gatherer, 0.0) / field.rate
            field.room = min(field.room, field.left)


@kernel
def field_of(mind: Mind, deposit: Entity) -> int:
    nearest, least = NONE, FIELD_RADIUS * mind.status[0].scale
    for number in range(mind.status[0].objectives):
        field = mind.objectives[number]
        gap = distance(deposit.x, deposit.y, field.x, field.y)
        if gap < least and is_harvest(mind, field):
            nearest, least = number, gap
    return nearest


@kernel
def gap_to_store(mind: Mind, entities: Records[Entity], field: Objective) -> float:
    least = math.inf
    for entity in entities:
        if entity.alive and entity.side == mind.status[0].seat and mind.kinds[entity.kind].stores:
            least = min(least, distance(entity.x, entity.y, field.x, field.y))
    return least


@kernel
def harvest_rate(mind: Mind, field: Objective, gatherer: int, gap: float) -> float:
    """Return what one gatherer brings in each second, with its walk to a store and back."""
    kind, income = mind.kinds[gatherer], mind.kinds[field.target_kind].income
    seconds = 1 / income[resource_of(mind, field)]
    if kind.carries > 0:
        seconds += 2 * max(gap - 2 * kind.range, kind.range) / (kind.speed * kind.carries)
    return float(1 / seconds)


@kernel
def best_field(mind: Mind, least_rate: float) -> int:
    best, highest = NONE, 0.0
    for number in range(mind.status[0].objectives):
        field = mind.objectives[number]
        if field.room > 0 and field.rate >= least_rate and field.rate > highest:
            best, highest = number, field.rate
    return best


@kernel
def nearest_gatherer(mind: Mind, field: Objective) -> int:
    best, least = NONE, math.inf
    for number in range(mind.status[0].groups):
        group = mind.groups[number]
        if group.objective == NONE and mind.kinds[group.kind].gathers:
            cost = burden(mind, group, field)
            if cost < least:
                best, least = number, cost
    return best


@large_kernel
def want_economy(mind: Mind) -> None:
    """All that is wanted waits on income, so gatherers and stores share in the best one's merit."""
    status, gatherer, top = mind.status[0], cheapest_gatherer(mind), 0.0
    if gatherer == NONE:
        return
    for kind in range(len(mind.kinds)):
        if mind.states[kind].is_available:
            top = max(top, merit(mind, kind))
    share_merit(mind, gatherer, top * status.economy * status.shortfall)
    for kind in range(len(mind.kinds)):
        state = mind.states[kind]
        is_store = mind.kinds[kind].stores and mind.kinds[kind].role == BUILDING
        if is_store and state.owned == state.standing:
            share_merit(mind, kind, top * status.expansion * site_store(mind, kind, gatherer))


@kernel
def share_merit(mind: Mind, kind: int, amount: float) -> None:
    mind.flows[FIRST_RESOURCE, FIRST_KIND + kind] += amount * mind.kinds[kind].value
    mind.states[kind].benefit += amount * mind.kinds[kind].value


@kernel
def site_store(mind: Mind, kind: int, gatherer: int) -> float:
    """Place a store by the field with the longest haul. Return the share of a trip saved."""
    best, state = 0.0, mind.states[kind]
    for number in range(mind.status[0].objectives):
        field = mind.objectives[number]
        is_worked = field.value > 0 or state.standing == 0
        if is_worked and is_harvest(mind, field) and field.left > PAYBACK * mind.kinds[kind].value:
            gap = distance(field.x, field.y, field.build_x, field.build_y)
            saving = 1 - field.rate / max(harvest_rate(mind, field, gatherer, gap), 1e-9)
            if saving > max(best, 0.5):
                best, state.place_x, state.place_y = saving, field.build_x, field.build_y
    return best


@large_kernel
def weigh_pressure(mind: Mind, entities: Records[Entity]) -> None:
    """A player is pressed if more could reach its home within `warning` than it dares to face."""
    status, threat, guard = mind.status[0], 0.0, 0.0
    for place in range(len(entities) if status.warning > 0 else 0):
        entity = entities[place]
        kind = mind.kinds[entity.kind]
        if entity.alive and entity.side == status.seat:
            guard += kind.value * (kind.role == UNIT and mind.states[entity.kind].is_armed)
        elif entity.alive and entity.side == 1 - status.seat:
            threat += threat_from(mind, entity)
    status.is_pressed = threat > status.nerve * guard


@kernel
def threat_from(mind: Mind, enemy: Entity) -> float:
    """Return a unit's value by how soon it could come, or what a producer could send in time."""
    status, most = mind.status[0], 0.0
    gap = distance(enemy.x, enemy.y, status.home_x, status.home_y)
    for number in range(len(mind.kinds)):
        kind = mind.kinds[number]
        if kind.role == UNIT and mind.states[number].is_armed:
            to_spare = status.warning - gap / kind.speed
            if number == enemy.kind:
                most = max(most, kind.value * to_spare / status.warning)
            elif kind.built_by >> enemy.kind & 1:
                most = max(most, kind.value * to_spare / kind.build_time)
    return most
