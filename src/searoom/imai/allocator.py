"""Phase 3, the greedy allocator (the strategy paper, II.D), for unit groups.

Benefit = raw benefit × matching × ratio of strength, and an objective is feasible when the ratio
passes its threshold. The pair of objective and groups with the best benefit over cost is taken,
again and again.
"""

from searoom.arena.orders import ATTACK_MOVE, GATHER
from searoom.arena.orders import MOVE as JUST_MOVE
from searoom.arena.view import Entity
from searoom.imai.mapping import distance_between
from searoom.imai.objectives import capped_ratio, enough, is_harvest, matching
from searoom.imai.resources import SAME_PLACE
from searoom.imai.routes import length_of_way
from searoom.imai.state import (
    ATTACK,
    MEMORY,
    MOVE,
    NONE,
    OWN,
    SCOUT,
    SPARE,
    Group,
    ImaiState,
    Objective,
)
from searoom.imai.strength import copy_force, join, list_guns
from searoom.jit import Records, kernel, large_kernel
from searoom.jit.bits import higher, unsigned

HALF_MINUTE = 30.0
# The share of its threshold that is enough for an objective to keep the units that it has.
HOLDING_ON = 0.75


@large_kernel
def free_groups(imai: ImaiState) -> None:
    status = imai.status[0]
    for number in range(status.groups):
        imai.groups[number].objective, imai.groups[number].bids = NONE, 0
    for number in range(status.objectives):
        objective = imai.objectives[number]
        objective.benefit = objective.matching = objective.value = 0.0
        objective.ratio = capped_ratio(imai, number, imai.forces[OWN + number])


@large_kernel
def allocate_groups(imai: ImaiState) -> None:
    status = imai.status[0]
    for number in range(status.objectives):
        objective = imai.objectives[number]
        for group in imai.groups[: status.groups]:
            fit = 0.0 if is_barred(group, number) else suitability(imai, objective, group.kind)
            group.burdens[number] = burden(imai, group, objective)
            group.merits[number] = fit / group.burdens[number]
        objective.bid = make_bid(imai, number)
    best = best_bidder(imai)
    while best != NONE:
        if not status.stale_bids >> best & 1:
            award(imai, best)
        imai.objectives[best].bid = make_bid(imai, best)
        best = best_bidder(imai)
    joined = 0
    for group in imai.groups[: status.groups]:
        if group.objective == NONE:
            joined |= place_spare_group(imai, group)
    for number in range(status.objectives):
        if joined >> number & 1:
            appraise(imai, number)


@large_kernel
def weigh_dangers(imai: ImaiState, entities: Records[Entity]) -> None:
    """Mark the groups that should fall back. An objective's resistance says nothing of the way."""
    status, genes = imai.status[0], imai.genes[0]
    can_retreat = genes.retreat != 0 or status.has_fog
    guns = imai.guns[: list_guns(imai, entities, True) if can_retreat else 0]
    for group in imai.groups[: status.groups]:
        is_scout = group.last_task == SCOUT
        retreat = genes.shyness if is_scout else genes.retreat
        radius = imai.kinds[group.kind].sight if is_scout else genes.retreat_radius
        group.is_outgunned = False
        if retreat == 0:
            continue
        balance = 0.0
        for gun in guns:
            across, down = gun.x - group.x, gun.y - group.y
            worth = gun.worth * (1.0 if gun.side == status.seat else -retreat)
            balance += worth * (across * across + down * down < radius * radius)
        group.is_outgunned = balance < 0


@kernel
def is_barred(group: Group, objective: int) -> bool:
    return group.barred >> objective & 1 == 1


@kernel
def is_raid(imai: ImaiState, objective: Objective, kind: int) -> bool:
    return objective.is_unguarded and imai.states[kind].is_raider


@kernel
def suitability(imai: ImaiState, objective: Objective, kind: int) -> float:
    """Return the matching of a unit in hand. It may raid, though none is bought for that."""
    fit = matching(imai, objective, kind)
    return max(fit, imai.genes[0].raiding) if fit and is_raid(imai, objective, kind) else fit


@kernel
def best_bidder(imai: ImaiState) -> int:
    best, highest = NONE, 0.0
    for number in range(imai.status[0].objectives):
        if imai.objectives[number].bid > highest:
            best, highest = number, imai.objectives[number].bid
    return best


@large_kernel
def make_bid(imai: ImaiState, number: int) -> float:
    """Mark the fewest free groups that make an objective feasible, or stronger if it is so already.

    Return the benefit that they add over what they cost, or 0 if there are none.
    """
    status, genes = imai.status[0], imai.genes[0]
    objective, trial = imai.objectives[number], imai.forces[SPARE + 1]
    status.stale_bids &= ~(1 << number)
    is_sated = objective.value > 0 and objective.ratio >= enough(imai, number)
    if is_sated or objective.task == MOVE or is_harvest(imai, objective):
        return 0.0
    copy_force(trial, imai.forces[OWN + number], 1.0)
    lateness = 1 - status.time_left / status.time_limit if genes.daring > 0 else 0.0
    needed = genes.threshold[objective.task] * (1 - genes.daring * lateness * lateness)
    suited, value = objective.matching, objective.value
    cost = 0.0
    offer_groups(imai, number)
    chosen = best_offer(imai)
    if chosen != NONE and is_loyal(imai, imai.groups[chosen], objective):
        needed *= HOLDING_ON
    if chosen != NONE and is_raid(imai, objective, imai.groups[chosen].kind):
        needed = 0.0
    while chosen != NONE:
        group = imai.groups[chosen]
        group.bids, group.offer = group.bids | 1 << number, 0.0
        worth = group.count * imai.kinds[group.kind].value
        join(trial, group.kind, group.count, group.health)
        suited += worth * suitability(imai, objective, group.kind)
        value += worth
        cost += worth * group.burdens[number]
        ratio = capped_ratio(imai, number, trial)
        if ratio >= needed or objective.value > 0:
            gain = objective.raw_benefit * suited / value * ratio - objective.benefit
            return float(gain / cost)
        chosen = best_offer(imai)
    return 0.0


@kernel
def offer_groups(imai: ImaiState, objective: int) -> None:
    for group in imai.groups[: imai.status[0].groups]:
        is_free = (group.objective == NONE) & (not group.is_outgunned)
        group.offer = group.merits[unsigned(objective)] if is_free else 0.0
        group.bids &= ~(1 << objective)


@kernel
def best_offer(imai: ImaiState) -> int:
    best, highest = NONE, 0.0
    for number in range(imai.status[0].groups):
        offer = imai.groups[number].offer
        best, highest = number if offer > highest else best, higher(offer, highest)
    return best


@kernel
def burden(imai: ImaiState, group: Group, objective: Objective) -> float:
    """A group's cost over its value: more if it is far, and less if it is already on the job."""
    distance = length_of_way(imai, group.x, group.y, objective.x, objective.y)
    voyage = travel_cost(imai, group.kind, distance)
    return voyage / (1.0 + imai.genes[0].loyalty) if is_loyal(imai, group, objective) else voyage


@kernel
def travel_cost(imai: ImaiState, kind: int, length: float) -> float:
    return 1.0 + imai.genes[0].travel * length / (imai.kinds[kind].speed * HALF_MINUTE)


@kernel
def is_loyal(imai: ImaiState, group: Group, objective: Objective) -> bool:
    across, down = group.last_x - objective.x, group.last_y - objective.y
    near = 2 * SAME_PLACE * imai.status[0].scale
    return group.last_task == objective.task and across * across + down * down < near * near


@kernel
def award(imai: ImaiState, number: int) -> None:
    for index in range(imai.status[0].groups):
        if imai.groups[index].bids >> number & 1:
            assign(imai, imai.groups[index], number)
    if len(imai.voyages) and imai.objectives[number].task != SCOUT:
        for group in imai.groups[: imai.status[0].groups]:
            if group.bids >> number & 1 and not imai.states[group.kind].is_raider:
                bring_neighbours(imai, group, number)
    appraise(imai, number)


@kernel
def bring_neighbours(imai: ImaiState, sent: Group, number: int) -> None:
    """The allocator sends just enough. Under fog, a fleet that splits up is caught in parts."""
    radius = imai.genes[0].cohesion * imai.status[0].scale
    for group in imai.groups[: imai.status[0].groups]:
        is_free = group.objective == NONE and group.merits[number] > 0 and not group.is_outgunned
        is_near = distance_between(group.x, group.y, sent.x, sent.y) < radius
        if is_free and is_near and not imai.states[group.kind].is_raider:
            assign(imai, group, number)


@kernel
def assign(imai: ImaiState, group: Group, number: int) -> None:
    """Call `appraise` once the objective has all its new groups."""
    objective, force = imai.objectives[number], imai.forces[OWN + number]
    worth = group.count * imai.kinds[group.kind].value
    group.objective = number
    imai.status[0].stale_bids |= group.bids
    join(force, group.kind, group.count, group.health)
    objective.value += worth
    objective.matching += worth * suitability(imai, objective, group.kind)


@kernel
def appraise(imai: ImaiState, number: int) -> None:
    objective = imai.objectives[number]
    objective.ratio = capped_ratio(imai, number, imai.forces[OWN + number])
    objective.benefit = (
        objective.raw_benefit * objective.matching / objective.value * objective.ratio
    )


@kernel
def place_spare_group(imai: ImaiState, group: Group) -> int:
    """What no objective needs adds its weight to a real fight, or else goes where units gather.

    Return a bit for the objective that it joins, if any.
    """
    best, highest = NONE, 0.0
    for number in range(imai.status[0].objectives):
        objective = imai.objectives[number]
        is_fight = (
            objective.value > 0 and objective.task != SCOUT and not is_harvest(imai, objective)
        )
        can_join = not (group.is_outgunned or is_barred(group, number))
        if objective.task == MOVE or (is_fight and can_join):
            merit = objective.raw_benefit * suitability(imai, objective, group.kind)
            merit *= 1.0 if objective.task in (ATTACK, MOVE) else imai.genes[0].massing
            merit /= group.burdens[number]
            if merit > highest:
                best, highest = number, merit
    if best == NONE:
        return 0
    assign(imai, group, best)
    return 1 << best


@large_kernel
def order_groups(imai: ImaiState, entities: Records[Entity]) -> None:
    """Give one order to all the units of each objective whose units or place have changed."""
    same_place = SAME_PLACE * imai.status[0].scale
    for number in range(imai.status[0].objectives):
        imai.objectives[number].changed = False
    for entity in entities:
        number = objective_of(imai, entity)
        if number != NONE:
            told, objective = imai.memory[entity.id % MEMORY], imai.objectives[number]
            has_moved = distance_between(told.x, told.y, objective.x, objective.y) > same_place
            objective.changed |= told.task != objective.task or has_moved
            objective.changed |= told.action != action_for(imai, objective)
    for number in range(imai.status[0].objectives):
        if imai.objectives[number].changed:
            for index in range(len(entities)):
                if objective_of(imai, entities[index]) == number:
                    send(imai, entities, index, number)


@kernel
def action_for(imai: ImaiState, objective: Objective) -> int:
    """A small party that stopped to fight would spend minutes on any wall that it passed."""
    is_small = objective.value < imai.genes[0].haste * imai.status[0].unit_value
    is_hasty = len(imai.voyages) > 0 and objective.is_unguarded and is_small
    return JUST_MOVE if objective.task >= MOVE or is_hasty else ATTACK_MOVE


@kernel
def objective_of(imai: ImaiState, entity: Entity) -> int:
    if not (entity.alive and entity.side == imai.status[0].seat):
        return NONE
    told = imai.memory[entity.id % MEMORY]
    is_grouped = told.id == entity.id and entity.making == NONE
    return imai.groups[told.group].objective if is_grouped else NONE


@kernel
def send(imai: ImaiState, entities: Records[Entity], index: int, number: int) -> None:
    status, objective = imai.status[0], imai.objectives[number]
    told, order = imai.memory[entities[index].id % MEMORY], imai.orders[status.orders]
    told.task, told.x, told.y = objective.task, objective.x, objective.y
    order.action = told.action = action_for(imai, objective)
    order.unit, order.group, order.kind, order.target = index, number, 0, 0
    order.x, order.y = objective.x, objective.y
    status.orders += 1
    if is_harvest(imai, objective):
        for target in range(len(entities)):
            if entities[target].id == objective.target_id:
                order.action, order.target = GATHER, target
