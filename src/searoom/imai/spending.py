"""The greedy allocator for money, builders and build points, and the whole of phase 3."""

import math

import numpy as np
from numpy.typing import NDArray

from searoom.arena.catalogue import BUILDING, MAX_RESOURCES, RESEARCH, SITE, UNIT
from searoom.arena.orders import BUILD, TRAIN
from searoom.arena.view import Entity
from searoom.imai.allocator import allocate_groups, free_groups, order_groups, weigh_dangers
from searoom.imai.answers import weigh_answers
from searoom.imai.chaining import (
    buying_standard,
    chain_objectives,
    merit,
    seconds_to_afford,
    spending_capacity,
)
from searoom.imai.gathering import staff_deposits, want_economy, weigh_pressure
from searoom.imai.mapping import distance_between
from searoom.imai.resources import take_stock
from searoom.imai.state import (
    MEMORY,
    NO_BUILDER,
    NO_PLACE,
    NONE,
    ORDERED,
    SAVING,
    TOO_DEAR,
    ImaiState,
)
from searoom.jit import Records, kernel, large_kernel

MAX_PURCHASES = 16
# A builder is free below this many seconds of work in hand. More would tie money up.
WORK_IN_HAND = 10.0


@large_kernel
def decide(
    imai: ImaiState, entities: Records[Entity], stock: NDArray[np.float64], time_left: float
) -> int:
    """Allocate everything, and return how many orders that gives."""
    status = imai.status[0]
    status.orders, status.time_left = 0, time_left
    for resource in range(len(stock)):
        status.stock[resource] = stock[resource]
    take_stock(imai, entities)
    weigh_dangers(imai, entities)
    weigh_pressure(imai, entities)
    free_groups(imai)
    staff_deposits(imai, entities)
    allocate_groups(imai)
    if imai.genes[0].answering > 0:
        weigh_answers(imai)
    # After the groups, so that what flows on is what the units in hand cannot earn.
    chain_objectives(imai)
    standard = buying_standard(imai)
    want_economy(imai)
    spend(imai, entities, standard)
    order_groups(imai, entities)
    return status.orders


@kernel
def spend(imai: ImaiState, entities: Records[Entity], standard: float) -> None:
    """Buy by benefit over cost. What is worth waiting for has its price put aside."""
    status, genes = imai.status[0], imai.genes[0]
    saved_for = NONE
    for _ in range(MAX_PURCHASES):
        kind = best_open_objective(imai)
        if kind == NONE or merit(imai, kind) < standard:
            break
        state, wait = imai.states[kind], seconds_to_afford(imai, kind)
        builder = NONE if wait > genes.patience else free_builder(imai, entities, kind)
        obstacle = TOO_DEAR if wait > genes.patience else NO_BUILDER if builder == NONE else 0
        if obstacle == NO_BUILDER and imai.kinds[kind].unqueued:
            keep_for_later(imai, kind)
        if obstacle or (wait == 0 and not has_place(imai, kind)):
            state.fate, state.is_available = state.fate or obstacle or NO_PLACE, False
            continue
        for resource in range(MAX_RESOURCES):
            status.stock[resource] -= imai.kinds[kind].cost[resource]
        if wait > 0:
            state.fate, state.is_available = state.fate or SAVING, False
            saved_for = kind if saved_for == NONE else saved_for
        else:
            place_order(imai, builder, kind)
            # A unit that builds leaves its group, or it would be sent elsewhere too.
            if imai.kinds[entities[builder].kind].role == UNIT:
                imai.memory[entities[builder].id % MEMORY].id = NONE
    status.saving_for = saved_for


@kernel
def keep_for_later(imai: ImaiState, kind: int) -> None:
    """With no queue to pay into, put aside what income will not bring before a builder is free."""
    status, wanted = imai.status[0], imai.kinds[kind]
    for resource in range(MAX_RESOURCES):
        coming = status.income[resource] * wanted.build_time / 2
        status.stock[resource] -= max(wanted.cost[resource] - coming, 0.0)


@kernel
def must_wait(imai: ImaiState, kind: int) -> bool:
    """A player that is pressed builds only with money that its producers cannot use meanwhile."""
    status = imai.status[0]
    wanted = imai.kinds[kind]
    stock = 0.0
    if not status.is_pressed or wanted.role != BUILDING or imai.states[kind].is_armed:
        return False
    for resource in range(MAX_RESOURCES):
        stock += status.stock[resource]
    return stock < wanted.value + spending_capacity(imai) * wanted.build_time


@kernel
def best_open_objective(imai: ImaiState) -> int:
    status, genes = imai.status[0], imai.genes[0]
    best, highest = NONE, 0.0
    for kind in range(len(imai.kinds)):
        if imai.states[kind].is_available and not must_wait(imai, kind):
            bid = merit(imai, kind) * (1 + genes.loyalty if kind == status.saving_for else 1.0)
            if bid > highest:
                best, highest = kind, bid
    return best


@large_kernel
def free_builder(imai: ImaiState, entities: Records[Entity], kind: int) -> int:
    """Return the index of the able builder with the least work in hand, or NONE."""
    best, least = NONE, WORK_IN_HAND
    able = foundations = 0
    for index in range(len(entities)):
        entity = entities[index]
        if entity.alive and entity.side == imai.status[0].seat:
            foundations += imai.kinds[entity.kind].role == BUILDING and entity.progress < 1
            # A site's progress says who holds it.
            is_finished = entity.progress >= 1 or imai.kinds[entity.kind].role == SITE
            if is_finished and imai.kinds[kind].built_by >> entity.kind & 1:
                able += 1
                work = work_in_hand(imai, entity, index)
                # A view shows only the first of a queue, so more research would be ordered twice.
                if imai.kinds[kind].role == RESEARCH and work:
                    work = WORK_IN_HAND
                elif imai.kinds[kind].unqueued:
                    work = WORK_IN_HAND if work else remoteness(imai, entity, kind)
                if work < least:
                    best, least = index, work
    return NONE if imai.kinds[kind].role == BUILDING and foundations >= able else best


@kernel
def remoteness(imai: ImaiState, builder: Entity, kind: int) -> float:
    """Rank an idle builder by its way to the site, from 0 to just under 1."""
    status, state = imai.status[0], imai.states[kind]
    has_own = state.place_x < math.inf
    x, y = (state.place_x, state.place_y) if has_own else (status.build_x, status.build_y)
    distance = distance_between(builder.x, builder.y, x, y)
    return distance / (distance + 1)


@kernel
def work_in_hand(imai: ImaiState, builder: Entity, index: int) -> float:
    """What is in the queue is on average half done, so one thing in it still leaves room."""
    work = 0.0 if builder.queued < 2 else WORK_IN_HAND
    if builder.queued == 1:
        work = min(imai.kinds[builder.making].build_time / 2, WORK_IN_HAND - 1)
    for number in range(imai.status[0].orders):
        if imai.orders[number].unit == index:
            work += imai.kinds[imai.orders[number].kind].build_time
    return work


@kernel
def has_place(imai: ImaiState, kind: int) -> bool:
    """A defence has a place of its own; any other building takes the best build point."""
    status, state = imai.status[0], imai.states[kind]
    if imai.kinds[kind].role != BUILDING or state.place_x < math.inf:
        return True
    state.place_x, state.place_y = status.build_x, status.build_y
    has_one, status.has_build_point = status.has_build_point, False
    return has_one


@kernel
def place_order(imai: ImaiState, builder: int, kind: int) -> None:
    status = imai.status[0]
    state = imai.states[kind]
    is_trained = imai.kinds[kind].role != BUILDING
    order = imai.orders[status.orders]
    order.action = TRAIN if is_trained else BUILD
    order.unit, order.group, order.kind, order.target = builder, NONE, kind, 0
    order.x, order.y = (0.0, 0.0) if is_trained else (state.place_x, state.place_y)
    status.orders += 1
    state.fate = ORDERED
    state.owned += 1
    state.is_available = is_trained and state.owned < imai.kinds[kind].limit
