"""An economy in which units fetch resources from deposits: who goes where, and what it lacks.

The strategy paper's resource-gathering objectives (II.C) end in buildings and captured points. Here
they also end in crews. A deposit's objective stands for the whole field of deposits round it.
"""

import math

from searoom.arena.catalogue import BUILDING, DEPOSIT, MAX_RESOURCES, UNIT
from searoom.arena.view import Entity
from searoom.imai.allocator import appraise, assign, burden
from searoom.imai.chaining import HORIZON, merit, spending_capacity
from searoom.imai.mapping import distance_between
from searoom.imai.objectives import is_harvest
from searoom.imai.state import FIRST_KIND, FIRST_RESOURCE, NONE, ImaiState, Objective
from searoom.jit import Records, kernel, large_kernel

FIELD_RADIUS = 10.0
# A gatherer is worth training only for a field that holds this many times its price.
PAYBACK = 3.0


@large_kernel
def staff_deposits(imai: ImaiState, entities: Records[Entity]) -> None:
    """Send gatherers to the best fields until income keeps the producers busy."""
    status, genes = imai.status[0], imai.genes[0]
    gatherer = cheapest_gatherer(imai)
    status.shortfall = 0.0
    if gatherer == NONE:
        return
    survey_fields(imai, entities, gatherer)
    supply = genes.siege_supply if status.is_pressed else genes.supply
    wanted = supply * spending_capacity(imai)
    for resource in range(MAX_RESOURCES):
        wanted -= status.stock[resource] / HORIZON
    lacking, least = wanted, 0.0
    hired = imai.states[gatherer].owned - imai.states[gatherer].standing
    number = best_field(imai, least)
    while lacking > 0 and number != NONE:
        field = imai.objectives[number]
        field.room -= 1
        lacking -= field.rate
        least, group = max(least, genes.haul * field.rate), nearest_gatherer(imai, field)
        if group != NONE:
            assign(imai, imai.groups[group], number)
            appraise(imai, number)
            status.income[resource_of(imai, field)] += field.rate
        elif hired > 0:
            hired -= 1
        elif field.left > PAYBACK * imai.kinds[gatherer].value:
            status.shortfall += field.rate / max(wanted, field.rate)
        number = best_field(imai, least)


@kernel
def cheapest_gatherer(imai: ImaiState) -> int:
    best = NONE
    for kind in range(len(imai.kinds)):
        is_cheaper = best == NONE or imai.kinds[kind].value < imai.kinds[best].value
        if imai.kinds[kind].gathers and is_cheaper:
            best = kind
    return best


@kernel
def resource_of(imai: ImaiState, field: Objective) -> int:
    for resource in range(MAX_RESOURCES):
        if imai.kinds[field.target_kind].income[resource] > 0:
            return resource
    return 0


@kernel
def survey_fields(imai: ImaiState, entities: Records[Entity], gatherer: int) -> None:
    """Set what each field has left, how many can work it, and what each of them brings in."""
    status = imai.status[0]
    for number in range(status.objectives):
        field = imai.objectives[number]
        field.room = field.left = field.rate = 0.0
    for entity in entities:
        is_deposit = entity.alive and imai.kinds[entity.kind].role == DEPOSIT
        number = field_of(imai, entity) if is_deposit else NONE
        if number != NONE:
            field = imai.objectives[number]
            field.room += imai.genes[0].crowding
            field.left += entity.health
    for number in range(status.objectives):
        field = imai.objectives[number]
        if is_harvest(imai, field):
            distance = distance_to_store(imai, entities, field)
            field.rate = harvest_rate(imai, field, gatherer, distance)
            # The longer the haul, the more of a crew is away at any time.
            if field.rate > 0:
                field.room *= harvest_rate(imai, field, gatherer, 0.0) / field.rate
            field.room = min(field.room, field.left)


@kernel
def field_of(imai: ImaiState, deposit: Entity) -> int:
    nearest, least = NONE, FIELD_RADIUS * imai.status[0].scale
    for number in range(imai.status[0].objectives):
        field = imai.objectives[number]
        distance = distance_between(deposit.x, deposit.y, field.x, field.y)
        if distance < least and is_harvest(imai, field):
            nearest, least = number, distance
    return nearest


@kernel
def distance_to_store(imai: ImaiState, entities: Records[Entity], field: Objective) -> float:
    least = math.inf
    for entity in entities:
        if entity.alive and entity.side == imai.status[0].seat and imai.kinds[entity.kind].stores:
            least = min(least, distance_between(entity.x, entity.y, field.x, field.y))
    return least


@kernel
def harvest_rate(imai: ImaiState, field: Objective, gatherer: int, distance: float) -> float:
    """Return what one gatherer brings in each second, with its walk to a store and back."""
    kind, income = imai.kinds[gatherer], imai.kinds[field.target_kind].income
    seconds = 1 / income[resource_of(imai, field)]
    if kind.carries > 0:
        seconds += 2 * max(distance - 2 * kind.range, kind.range) / (kind.speed * kind.carries)
    return float(1 / seconds)


@kernel
def best_field(imai: ImaiState, least_rate: float) -> int:
    best, highest = NONE, 0.0
    for number in range(imai.status[0].objectives):
        field = imai.objectives[number]
        if field.room > 0 and field.rate >= least_rate and field.rate > highest:
            best, highest = number, field.rate
    return best


@kernel
def nearest_gatherer(imai: ImaiState, field: Objective) -> int:
    best, least = NONE, math.inf
    for number in range(imai.status[0].groups):
        group = imai.groups[number]
        if group.objective == NONE and imai.kinds[group.kind].gathers:
            cost = burden(imai, group, field)
            if cost < least:
                best, least = number, cost
    return best


@large_kernel
def want_economy(imai: ImaiState) -> None:
    """All that is wanted waits on income, so gatherers and stores share in the best one's merit."""
    status, genes = imai.status[0], imai.genes[0]
    gatherer = cheapest_gatherer(imai)
    if gatherer == NONE:
        return
    top = 0.0
    for kind in range(len(imai.kinds)):
        if imai.states[kind].is_available:
            top = max(top, merit(imai, kind))
    share_merit(imai, gatherer, top * genes.economy * status.shortfall)
    for kind in range(len(imai.kinds)):
        state = imai.states[kind]
        is_store = imai.kinds[kind].stores and imai.kinds[kind].role == BUILDING
        if is_store and state.owned == state.standing:
            share_merit(imai, kind, top * genes.expansion * site_store(imai, kind, gatherer))


@kernel
def share_merit(imai: ImaiState, kind: int, amount: float) -> None:
    imai.flows[FIRST_RESOURCE, FIRST_KIND + kind] += amount * imai.kinds[kind].value
    imai.states[kind].benefit += amount * imai.kinds[kind].value


@kernel
def site_store(imai: ImaiState, kind: int, gatherer: int) -> float:
    """Place a store by the field with the longest haul. Return the share of a trip saved."""
    best, state = 0.0, imai.states[kind]
    for number in range(imai.status[0].objectives):
        field = imai.objectives[number]
        is_worked = field.value > 0 or state.standing == 0
        if is_worked and is_harvest(imai, field) and field.left > PAYBACK * imai.kinds[kind].value:
            distance = distance_between(field.x, field.y, field.build_x, field.build_y)
            saving = 1 - field.rate / max(harvest_rate(imai, field, gatherer, distance), 1e-9)
            if saving > max(best, 0.5):
                best, state.place_x, state.place_y = saving, field.build_x, field.build_y
    return best


@large_kernel
def weigh_pressure(imai: ImaiState, entities: Records[Entity]) -> None:
    """A player is pressed if more could reach its home within `warning` than it dares to face."""
    status, genes = imai.status[0], imai.genes[0]
    if genes.warning == 0:
        return
    threat = guard = 0.0
    for entity in entities:
        kind = imai.kinds[entity.kind]
        if entity.alive and entity.side == status.seat:
            guard += kind.value * (kind.role == UNIT and imai.states[entity.kind].is_armed)
        elif entity.alive and entity.side == 1 - status.seat:
            threat += threat_from(imai, entity)
    threat *= 1 - genes.seclusion * status.is_secluded
    status.is_pressed = threat > genes.nerve * guard


@kernel
def threat_from(imai: ImaiState, enemy: Entity) -> float:
    """Return a unit's value by how soon it could come, or what a producer could send in time."""
    status, genes = imai.status[0], imai.genes[0]
    most = 0.0
    distance = distance_between(enemy.x, enemy.y, status.home_x, status.home_y)
    for number in range(len(imai.kinds)):
        kind = imai.kinds[number]
        if kind.role == UNIT and imai.states[number].is_armed:
            to_spare = genes.warning - distance / kind.speed
            if number == enemy.kind:
                most = max(most, kind.value * to_spare / genes.warning)
            elif kind.built_by >> enemy.kind & 1:
                most = max(most, kind.value * to_spare / kind.build_time)
    return most
