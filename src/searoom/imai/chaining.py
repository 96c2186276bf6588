"""Objective chaining (the strategy paper, II.C).

Only spatial objectives have a benefit of their own. It flows to the units that would serve them,
from those to the buildings that they need, and from all of these to gathering resources.
"""

import math

from searoom._kernel import kernel, large_kernel
from searoom.arena.catalogue import BUILDING, MAX_RESOURCES, UNIT
from searoom.imai.allocator import travel_cost
from searoom.imai.objectives import enough, is_harvest, matching, strength_against
from searoom.imai.sight import distance
from searoom.imai.state import (
    CAPTURE,
    DEFEND,
    FIRST_KIND,
    FIRST_RESOURCE,
    MOVE,
    NONE,
    PASSED_OVER,
    SPARE,
    Mind,
)
from searoom.imai.strength import copy_force, join

# The seconds over which a building must earn its price, and over which savings count as income.
HORIZON, SPENDING = 120.0, 30.0
# Even an objective that has enough keeps this share of its pull: units will be lost.
SATED = 0.05
# Less resistance than this many average units is none to speak of.
UNCONTESTED = 0.5


@large_kernel
def chain_objectives(mind: Mind) -> None:
    for source in range(mind.flows.shape[0]):
        for target in range(mind.flows.shape[1]):
            mind.flows[source, target] = 0.0
    for state in mind.states:
        state.benefit, state.fate, state.place_x = 0.0, PASSED_OVER, math.inf
    for number in range(mind.status[0].objectives):
        if not is_harvest(mind, mind.objectives[number]):
            want_forces(mind, number)
    best = best_buy(mind)
    want_producers(mind, best)
    want_resources(mind, best)
    for _ in range(3):
        for kind in range(len(mind.kinds)):
            if mind.kinds[kind].role == BUILDING:
                want_prerequisite(mind, kind)


@kernel
def want_prerequisite(mind: Mind, kind: int) -> None:
    """The two must be bought together, so the first takes its price's share of the benefit."""
    needed = first_missing(mind, kind)
    if needed != NONE and seconds_to_afford(mind, kind) <= 2 * mind.status[0].patience:
        share = mind.kinds[needed].value / (mind.kinds[needed].value + mind.kinds[kind].value)
        raise_to(mind, FIRST_KIND + kind, needed, share * mind.states[kind].benefit)


@kernel
def want_forces(mind: Mind, number: int) -> None:
    for kind in range(len(mind.kinds)):
        if mind.kinds[kind].role == UNIT:
            want_unit(mind, number, kind)
        elif mind.kinds[kind].role == BUILDING and mind.states[kind].is_armed:
            want_defence(mind, number, kind)


@kernel
def want_unit(mind: Mind, number: int, kind: int) -> None:
    status, objective = mind.status[0], mind.objectives[number]
    length = distance(status.home_x, status.home_y, objective.x, objective.y)
    fit = matching(mind, objective, kind)
    if fit > 0 and objective.task == CAPTURE and objective.value == 0:
        is_free = resisting_value(mind, number) < UNCONTESTED * status.unit_value
        fit = max(fit, is_free * status.scouting)
    flow = fit / travel_cost(mind, kind, length) * taste(mind, kind)
    if flow > 0:
        flow *= benefit_of_one_more(mind, number, kind)
        mind.flows[number, FIRST_KIND + kind] = flow
        mind.states[kind].benefit += flow


@kernel
def taste(mind: Mind, kind: int) -> float:
    status, army = mind.status[0], 1e-9
    if mind.kinds[kind].gathers:
        return status.militia
    for other in range(len(mind.kinds) if status.variety > 0 else 0):
        is_soldier = mind.kinds[other].role == UNIT and not mind.kinds[other].gathers
        army += is_soldier * mind.states[other].owned * mind.kinds[other].value
    return 1 / (1 + status.variety * mind.states[kind].owned * mind.kinds[kind].value / army)


@kernel
def want_defence(mind: Mind, number: int, kind: int) -> None:
    """An armed building serves one place, so it takes the best benefit and not the sum."""
    objective, state = mind.objectives[number], mind.states[kind]
    gap = distance(objective.x, objective.y, objective.build_x, objective.build_y)
    if objective.task == DEFEND and gap < mind.kinds[kind].range:
        flow = mind.status[0].fortify * benefit_of_one_more(mind, number, kind)
        if flow > state.benefit:
            state.place_x, state.place_y = objective.build_x, objective.build_y
        raise_to(mind, number, kind, flow)


@large_kernel
def benefit_of_one_more(mind: Mind, number: int, kind: int) -> float:
    """Judge a kind in the numbers that the fight would take, and return one unit's share."""
    objective, trial = mind.objectives[number], mind.forces[SPARE + 1]
    count = max(1.0, resisting_value(mind, number) / mind.kinds[kind].value)
    most = enough(mind, number)
    copy_force(trial, trial, 0.0, len(mind.kinds))
    join(trial, kind, count, count * mind.kinds[kind].health)
    gain = min(strength_against(mind, number, trial) / count, most)
    has_force = objective.value > 0 or objective.task == DEFEND
    unmet = max(1 - objective.ratio / most, SATED) if has_force and objective.task != MOVE else 1.0
    return objective.raw_benefit * gain * unmet


@kernel
def resisting_value(mind: Mind, number: int) -> float:
    total = 0.0
    for kind in range(len(mind.kinds)):
        total += mind.forces[number].guns[kind] * mind.kinds[kind].value
    return total


@kernel
def raise_to(mind: Mind, source: int, kind: int, benefit: float) -> None:
    mind.flows[source, FIRST_KIND + kind] = benefit
    mind.states[kind].benefit = max(mind.states[kind].benefit, benefit)


@kernel
def merit(mind: Mind, kind: int) -> float:
    """Benefit over cost."""
    return mind.states[kind].benefit / mind.kinds[kind].value


@kernel
def best_buy(mind: Mind) -> float:
    """Return the merit of the best unit that can be trained now: what money is worth."""
    best = 0.0
    for kind in range(len(mind.kinds)):
        if mind.kinds[kind].role == UNIT and mind.states[kind].is_available:
            best = max(best, merit(mind, kind))
    return best


@kernel
def buying_standard(mind: Mind) -> float:
    """Return the least merit that is worth money. A player that is pressed takes anything."""
    status, best = mind.status[0], best_buy(mind)
    for kind in range(len(mind.kinds) if status.foresight > 0 else 0):
        if mind.kinds[kind].role == UNIT and first_missing(mind, kind) == NONE:
            best = max(best, status.foresight * merit(mind, kind))
    return 0.0 if status.is_pressed else status.standards * best


@kernel
def want_producers(mind: Mind, best: float) -> None:
    """A building is worth what it adds to the money that will be spent through it."""
    status, turnover, capacity = mind.status[0], 0.0, spending_capacity(mind)
    horizon = min(HORIZON, status.time_left)
    for resource in range(MAX_RESOURCES):
        turnover += status.income[resource] + status.stock[resource] / HORIZON
    for kind in range(len(mind.kinds)):
        if mind.kinds[kind].role != UNIT:
            continue
        needed = first_missing(mind, kind)
        if needed != NONE:
            # With nothing to train yet, no taste for technology may hold the first yard back.
            gain = merit(mind, kind) * (status.technology if best > 0 else 4.0) - best
            raise_to(mind, FIRST_KIND + kind, needed, max(gain, 0.0) * turnover * horizon)
        elif mind.states[kind].is_available:
            idle = max(affordable_rate(mind, kind) - capacity, 0.0)
            flow = status.industry * merit(mind, kind) * idle * horizon
            raise_to(mind, FIRST_KIND + kind, cheapest_among(mind, mind.kinds[kind].built_by), flow)


@kernel
def spending_capacity(mind: Mind) -> float:
    """Return the value that the player's producers can turn into units each second."""
    total = 0.0
    for producer in range(len(mind.kinds)):
        fastest = 0.0
        for kind in mind.kinds:
            if kind.role == UNIT and kind.built_by >> producer & 1:
                fastest = max(fastest, kind.value / kind.build_time)
        total += mind.states[producer].owned * fastest
    return total


@kernel
def affordable_rate(mind: Mind, kind: int) -> float:
    """Return the value of a kind that the scarcest of its resources pays for each second."""
    status, rate = mind.status[0], math.inf
    for resource in range(MAX_RESOURCES):
        if mind.kinds[kind].cost[resource] > 0:
            supply = status.income[resource] + status.stock[resource] / SPENDING
            rate = min(rate, supply / mind.kinds[kind].cost[resource])
    return rate * mind.kinds[kind].value


@kernel
def seconds_to_afford(mind: Mind, kind: int) -> float:
    status, wait = mind.status[0], 0.0
    for resource in range(MAX_RESOURCES):
        cost = mind.kinds[kind].cost[resource]
        if cost > 0 and cost > status.stock[resource]:
            wait = max(wait, (cost - status.stock[resource]) / (status.income[resource] + 1e-9))
    return wait


@kernel
def want_resources(mind: Mind, best: float) -> None:
    """A resource's priority is what money is worth, times how nearly it is the bottleneck."""
    status, tightest = mind.status[0], 0.0
    for resource in range(MAX_RESOURCES):
        demand = 0.0
        for kind in range(len(mind.kinds)):
            if mind.states[kind].is_available and mind.states[kind].benefit > 0:
                flow = (
                    mind.states[kind].benefit
                    * mind.kinds[kind].cost[resource]
                    / mind.kinds[kind].value
                )
                mind.flows[FIRST_KIND + kind, FIRST_RESOURCE + resource] = flow
                demand += flow * merit(mind, kind) / mind.kinds[kind].value * merit(mind, kind)
        supply = status.income[resource] + status.stock[resource] / (2 * SPENDING)
        status.priority[resource] = demand / (supply + 1e-9)
        tightest = max(tightest, status.priority[resource])
    for resource in range(MAX_RESOURCES):
        scarcity = status.priority[resource] / tightest if tightest > 0 else 0.0
        status.priority[resource] = worth_of(mind, resource, best) * (
            scarcity * scarcity + status.thrift
        )
        for kind in range(len(mind.kinds)):
            flow = status.economy * status.priority[resource] * mind.kinds[kind].income[resource]
            flow *= min(HORIZON, max(status.time_left - mind.kinds[kind].build_time, 0.0))
            if (
                mind.kinds[kind].role <= BUILDING
                and mind.states[kind].owned < mind.kinds[kind].limit
            ):
                mind.flows[FIRST_RESOURCE + resource, FIRST_KIND + kind] = flow
                mind.states[kind].benefit += flow


@kernel
def worth_of(mind: Mind, resource: int, best: float) -> float:
    """With nothing to train, a resource that never comes in is worth what is waiting for it."""
    status, worth = mind.status[0], best
    if best == 0 and status.income[resource] == 0:
        for kind in range(len(mind.kinds)):
            is_short = mind.kinds[kind].cost[resource] > status.stock[resource]
            if mind.states[kind].is_available and is_short:
                worth = max(worth, merit(mind, kind))
    return worth


@large_kernel
def first_missing(mind: Mind, kind: int) -> int:
    """Return a kind that must be begun before this one can be made, or NONE."""
    owned = 0
    for other in range(len(mind.kinds)):
        owned |= int(mind.states[other].owned > 0) << other
    needs = mind.kinds[kind]
    if needs.role > BUILDING or mind.states[kind].owned >= needs.limit:
        return NONE
    return cheapest_among(
        mind, needs.requires & ~owned if needs.built_by & owned else needs.built_by
    )


@kernel
def cheapest_among(mind: Mind, kinds: int) -> int:
    cheapest = NONE
    for kind in range(len(mind.kinds)):
        is_cheaper = cheapest == NONE or mind.kinds[kind].value < mind.kinds[cheapest].value
        if kinds >> kind & 1 and is_cheaper:
            cheapest = kind
    return cheapest
