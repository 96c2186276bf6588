"""Objective chaining (the strategy paper, II.C).

Only spatial objectives have a benefit of their own. It flows to the units that would serve them,
from those to the buildings that they need, and from all of these to gathering resources.
"""

import math

from searoom.arena.catalogue import BUILDING, MAX_RESOURCES, RESEARCH, UNIT
from searoom.imai.allocator import travel_cost
from searoom.imai.mapping import distance_between
from searoom.imai.objectives import enough, is_harvest, matching, strength_against
from searoom.imai.resources import is_bought
from searoom.imai.state import (
    CAPTURE,
    DEFEND,
    FIRST_KIND,
    FIRST_RESOURCE,
    FORT,
    MOVE,
    NONE,
    PASSED_OVER,
    SCOUT,
    SPARE,
    YARD,
    ImaiState,
)
from searoom.imai.strength import clear_force, join
from searoom.jit import kernel, large_kernel
from searoom.jit.bits import lowest_bit

# The seconds over which a building must earn its price, and over which savings count as income.
HORIZON, SPENDING = 120.0, 30.0
# Even an objective that has enough keeps this share of its pull: units will be lost.
SATED = 0.05
# Less resistance than this many average units is none to speak of.
UNCONTESTED = 0.5


@large_kernel
def chain_objectives(imai: ImaiState) -> None:
    for source in range(imai.flows.shape[0]):
        for target in range(imai.flows.shape[1]):
            imai.flows[source, target] = 0.0
    for kind, state in enumerate(imai.states):
        state.benefit, state.fate, state.place_x = 0.0, PASSED_OVER, math.inf
        state.gain_task = NONE
        if imai.kinds[kind].role == UNIT:
            state.taste = taste(imai, kind)
    for number in range(imai.status[0].objectives):
        if not is_harvest(imai, imai.objectives[number]):
            want_forces(imai, number)
    best = best_buy(imai)
    want_producers(imai, best)
    want_upgrades(imai, best)
    want_works(imai, best)
    want_resources(imai, best)
    for _ in range(3):
        for kind in range(len(imai.kinds)):
            if imai.kinds[kind].role in (BUILDING, RESEARCH):
                want_prerequisite(imai, kind)


@kernel
def want_prerequisite(imai: ImaiState, kind: int) -> None:
    """The two must be bought together, so the first takes its price's share of the benefit."""
    needed = first_missing(imai, kind)
    if needed != NONE and seconds_to_afford(imai, kind) <= 2 * imai.genes[0].patience:
        share = imai.kinds[needed].value / (imai.kinds[needed].value + imai.kinds[kind].value)
        raise_to(imai, FIRST_KIND + kind, needed, share * imai.states[kind].benefit)


@kernel
def want_forces(imai: ImaiState, number: int) -> None:
    imai.objectives[number].resisting_value = resisting_value(imai, number)
    for kind in range(len(imai.kinds)):
        if imai.kinds[kind].role == UNIT:
            want_unit(imai, number, kind)
        elif imai.kinds[kind].role == BUILDING and imai.states[kind].is_armed:
            want_defence(imai, number, kind)


@kernel
def want_unit(imai: ImaiState, number: int, kind: int) -> None:
    status, objective = imai.status[0], imai.objectives[number]
    length = distance_between(status.home_x, status.home_y, objective.x, objective.y)
    fit = matching(imai, objective, kind)
    if fit > 0 and objective.task == CAPTURE and objective.value == 0:
        is_free = objective.resisting_value < UNCONTESTED * status.unit_value
        fit = max(fit, is_free * imai.genes[0].scouting)
    flow = fit / travel_cost(imai, kind, length) * imai.states[kind].taste
    flow *= use_behind_walls(imai, kind)
    if flow > 0:
        if objective.task != CAPTURE:
            flow *= (
                need_to_scout(imai, kind) if objective.task == SCOUT else imai.states[kind].answer
            )
        flow *= benefit_of_one_more(imai, number, kind)
        imai.flows[number, FIRST_KIND + kind] = flow
        imai.states[kind].benefit += flow


@kernel
def need_to_scout(imai: ImaiState, kind: int) -> float:
    """There is always more to see, so without a limit a keen player would buy nothing else."""
    return float(imai.genes[0].spotters * (imai.states[kind].owned < imai.genes[0].scouts))


@kernel
def taste(imai: ImaiState, kind: int) -> float:
    if imai.kinds[kind].gathers:
        return imai.genes[0].militia
    if imai.states[kind].casts:
        return imai.genes[0].heroism
    variety = imai.genes[0].variety
    if variety == 0:
        return 1.0
    army = 1e-9
    for other in range(len(imai.kinds)):
        is_soldier = imai.kinds[other].role == UNIT and not imai.kinds[other].gathers
        army += is_soldier * imai.states[other].owned * imai.kinds[other].value
    return 1 / (1 + variety * imai.states[kind].owned * imai.kinds[kind].value / army)


@kernel
def use_behind_walls(imai: ImaiState, kind: int) -> float:
    """While nobody can walk between the two sides, only the longest guns are of much use."""
    if not imai.status[0].is_secluded:
        return 1.0
    for other in imai.kinds:
        if other.role == UNIT and other.range > imai.kinds[kind].range:
            return 1 - imai.genes[0].seclusion
    return 1.0


@kernel
def want_defence(imai: ImaiState, number: int, kind: int) -> None:
    """An armed building serves one place, so it takes the best benefit and not the sum."""
    objective, state = imai.objectives[number], imai.states[kind]
    distance = distance_between(objective.x, objective.y, objective.build_x, objective.build_y)
    if objective.task == DEFEND and distance < imai.kinds[kind].range:
        flow = imai.genes[0].fortify * benefit_of_one_more(imai, number, kind)
        if flow > state.benefit:
            state.place_x, state.place_y = objective.build_x, objective.build_y
        raise_to(imai, number, kind, flow)


@kernel
def benefit_of_one_more(imai: ImaiState, number: int, kind: int) -> float:
    objective, state, most = imai.objectives[number], imai.states[kind], enough(imai, number)
    if not (objective.is_ordinary and state.gain_task == objective.task):
        state.gain = min(gain_from_one(imai, number, kind), most)
        state.gain_task = objective.task if objective.is_ordinary else NONE
    has_force = objective.value > 0 or objective.task == DEFEND
    unmet = max(1 - objective.ratio / most, SATED) if has_force and objective.task != MOVE else 1.0
    return objective.raw_benefit * state.gain * unmet


@kernel
def gain_from_one(imai: ImaiState, number: int, kind: int) -> float:
    """Judge a kind in the numbers that the fight would take, and return one unit's share."""
    trial = imai.forces[SPARE + 1]
    count = max(1.0, imai.objectives[number].resisting_value / imai.kinds[kind].value)
    clear_force(trial)
    join(trial, kind, count, count * imai.kinds[kind].health)
    return strength_against(imai, number, trial) / count


@kernel
def resisting_value(imai: ImaiState, number: int) -> float:
    total = 0.0
    for kind in range(len(imai.kinds)):
        total += imai.forces[number].guns[kind] * imai.kinds[kind].value
    return total


@kernel
def raise_to(imai: ImaiState, source: int, kind: int, benefit: float) -> None:
    imai.flows[source, FIRST_KIND + kind] = benefit
    imai.states[kind].benefit = max(imai.states[kind].benefit, benefit)


@kernel
def merit(imai: ImaiState, kind: int) -> float:
    """Benefit over cost."""
    return imai.states[kind].benefit / imai.kinds[kind].value


@kernel
def best_buy(imai: ImaiState) -> float:
    """Return the merit of the best unit that can be trained now: what money is worth."""
    best = 0.0
    for kind in range(len(imai.kinds)):
        if imai.kinds[kind].role == UNIT and imai.states[kind].is_available:
            best = max(best, merit(imai, kind))
    return best


@kernel
def buying_standard(imai: ImaiState) -> float:
    """Return the least merit that is worth money. A player that is pressed takes anything."""
    if imai.status[0].is_pressed:
        return 0.0
    genes, best = imai.genes[0], best_buy(imai)
    if genes.foresight > 0:
        for kind in range(len(imai.kinds)):
            if imai.kinds[kind].role == UNIT and first_missing(imai, kind) == NONE:
                best = max(best, genes.foresight * merit(imai, kind))
    return genes.standards * best


@kernel
def want_producers(imai: ImaiState, best: float) -> None:
    """A building is worth what it adds to the money that will be spent through it."""
    turnover, capacity = turnover_of(imai), spending_capacity(imai)
    horizon = min(HORIZON, imai.status[0].time_left)
    for kind in range(len(imai.kinds)):
        if imai.kinds[kind].role != UNIT:
            continue
        needed = first_missing(imai, kind)
        if needed != NONE:
            # With nothing to train yet, no taste for technology may hold the first yard back.
            gain = merit(imai, kind) * (imai.genes[0].technology if best > 0 else 4.0) - best
            raise_to(imai, FIRST_KIND + kind, needed, max(gain, 0.0) * turnover * horizon)
        elif imai.states[kind].is_available:
            idle = max(affordable_rate(imai, kind) - capacity, 0.0)
            flow = imai.genes[0].industry * merit(imai, kind) * idle * horizon
            raise_to(imai, FIRST_KIND + kind, cheapest_among(imai, imai.kinds[kind].built_by), flow)


@kernel
def want_upgrades(imai: ImaiState, best: float) -> None:
    """An upgrade is worth the strength that it adds to the army, and to the army to come."""
    for number in range(len(imai.kinds)):
        research = imai.kinds[number]
        if research.improves == 0 or imai.states[number].owned:
            continue
        army, improved = 1e-9, 0.0
        for kind in range(len(imai.kinds)):
            value = imai.states[kind].owned * imai.kinds[kind].value * imai.states[kind].is_armed
            army += value * (imai.kinds[kind].role == UNIT)
            improved += value * (research.improves >> kind & 1)
        seconds = min(HORIZON, imai.status[0].time_left - research.build_time)
        gain = math.sqrt(research.damage_factor * research.armour_factor) - 1
        gain *= improved + min(improved / army, 1.0) * turnover_of(imai) * seconds
        state = imai.states[number]
        state.benefit += imai.genes[0].research * max(gain, 0.0) * best * (seconds > 0)


@kernel
def want_works(imai: ImaiState, best: float) -> None:
    """Where its tree stands at 1, a wall or a gun is as good a buy as the best unit."""
    for number in range(len(imai.kinds)):
        state = imai.states[number]
        if state.site_height > 0:
            state.place_x, state.place_y = state.site_x, state.site_y
            if state.tree != YARD:
                taste = imai.genes[0].fortify if state.tree == FORT else 1.0
                state.benefit += taste * state.site_height * best * imai.kinds[number].value


@kernel
def turnover_of(imai: ImaiState) -> float:
    """Return the money that there is to spend each second."""
    status, turnover = imai.status[0], 0.0
    for resource in range(MAX_RESOURCES):
        turnover += status.income[resource] + status.stock[resource] / HORIZON
    return turnover


@kernel
def spending_capacity(imai: ImaiState) -> float:
    """Return the value that the player's producers can turn into units each second."""
    total = 0.0
    for producer in imai.states:
        total += producer.owned * producer.output
    return total


@kernel
def affordable_rate(imai: ImaiState, kind: int) -> float:
    """Return the value of a kind that the scarcest of its resources pays for each second."""
    status, rate = imai.status[0], math.inf
    for resource in range(MAX_RESOURCES):
        if imai.kinds[kind].cost[resource] > 0:
            supply = status.income[resource] + status.stock[resource] / SPENDING
            rate = min(rate, supply / imai.kinds[kind].cost[resource])
    return rate * imai.kinds[kind].value


@kernel
def seconds_to_afford(imai: ImaiState, kind: int) -> float:
    status, wait = imai.status[0], 0.0
    for resource in range(MAX_RESOURCES):
        cost = imai.kinds[kind].cost[resource]
        if cost > 0 and cost > status.stock[resource]:
            wait = max(wait, (cost - status.stock[resource]) / (status.income[resource] + 1e-9))
    return wait


@kernel
def want_resources(imai: ImaiState, best: float) -> None:
    """A resource's priority is what money is worth, times how nearly it is the bottleneck."""
    status, genes = imai.status[0], imai.genes[0]
    tightest = 0.0
    for resource in range(MAX_RESOURCES):
        demand = 0.0
        for number in range(len(imai.kinds)):
            kind, state = imai.kinds[number], imai.states[number]
            if state.is_available and state.benefit > 0:
                flow = state.benefit * kind.cost[resource] / kind.value
                imai.flows[FIRST_KIND + number, FIRST_RESOURCE + resource] = flow
                demand += flow * merit(imai, number) / kind.value * merit(imai, number)
        supply = status.income[resource] + status.stock[resource] / (2 * SPENDING)
        status.priority[resource] = demand / (supply + 1e-9)
        tightest = max(tightest, status.priority[resource])
    for resource in range(MAX_RESOURCES):
        scarcity = status.priority[resource] / tightest if tightest > 0 else 0.0
        worth = worth_of(imai, resource, best)
        status.priority[resource] = worth * (scarcity * scarcity + genes.thrift)
        for number in range(len(imai.kinds)):
            kind, state = imai.kinds[number], imai.states[number]
            flow = genes.economy * status.priority[resource] * kind.income[resource]
            flow *= min(HORIZON, max(status.time_left - kind.build_time, 0.0))
            if kind.role <= BUILDING and state.owned < kind.limit:
                imai.flows[FIRST_RESOURCE + resource, FIRST_KIND + number] = flow
                state.benefit += flow


@kernel
def worth_of(imai: ImaiState, resource: int, best: float) -> float:
    """With nothing to train, a resource that never comes in is worth what is waiting for it."""
    status, worth = imai.status[0], best
    if best == 0 and status.income[resource] == 0:
        for kind in range(len(imai.kinds)):
            is_short = imai.kinds[kind].cost[resource] > status.stock[resource]
            if imai.states[kind].is_available and is_short:
                worth = max(worth, merit(imai, kind))
    return worth


@large_kernel
def first_missing(imai: ImaiState, kind: int) -> int:
    """Return a kind that must be begun before this one can be made, or NONE."""
    owned = imai.status[0].owned
    needs = imai.kinds[kind]
    if not is_bought(imai, kind) or imai.states[kind].owned >= needs.limit:
        return NONE
    missing = needs.requires & ~owned if needs.built_by & owned else needs.built_by
    return cheapest_among(imai, missing)


@kernel
def cheapest_among(imai: ImaiState, kinds: int) -> int:
    cheapest = NONE
    while kinds:
        kind = lowest_bit(kinds)
        kinds &= kinds - 1
        if cheapest == NONE or imai.kinds[kind].value < imai.kinds[cheapest].value:
            cheapest = kind
    return cheapest
