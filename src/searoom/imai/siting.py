"""Place walls, guns and producers by their trees, and aim abilities by theirs."""

import numpy as np
from numpy.typing import NDArray

from searoom.arena.catalogue import ABILITY, BUILDING, MAX_RESOURCES
from searoom.arena.orders import USE
from searoom.arena.view import Entity
from searoom.imai.mapping import (
    centre_of_cell,
    draw_mask,
    list_checked,
    list_positive,
    prepare_scene,
    zone,
)
from searoom.imai.state import (
    BUILD,
    BUILDABLE,
    CONCEAL,
    FORT,
    NONE,
    REPAIR,
    STRIKE,
    WALL,
    YARD,
    ImaiState,
    TreeWorkspace,
)
from searoom.jit import Records, kernel, large_kernel


@large_kernel
def site_buildings(
    imai: ImaiState,
    workspace: TreeWorkspace,
    entities: Records[Entity],
    stock: NDArray[np.float64],
    is_whole_turn: bool,
) -> None:
    """Units carry their reach with them, so this is done in the call that gives the orders."""
    for state in imai.states:
        state.site_height = 0.0
    if not has_idle_builder(imai, entities):
        return
    status, count = imai.status[0], prepare_scene(imai, workspace, entities)
    if is_whole_turn and status.has_usual_build_tree:
        cells = workspace.build_cells[: status.build_points]
    else:
        cells = workspace.support.cells[: list_positive(workspace, BUILD, count, 0.0)[0]]
    draw_mask(workspace, BUILDABLE, cells)
    for tree in (WALL, FORT, YARD):
        is_used = workspace.bounds[tree] < workspace.bounds[tree + 1]
        is_used &= tree != YARD or can_afford_yard(imai, stock)
        if is_used and zone(imai, workspace, tree, count, 0.0, 1):
            best = workspace.zoning.zones[0]
            for state in imai.states:
                if state.tree == tree:
                    state.site_x, state.site_y, state.site_height = best.x, best.y, best.raw_benefit


@kernel
def can_afford_yard(imai: ImaiState, stock: NDArray[np.float64]) -> bool:
    """A yard's site adds nothing to its benefit, so it matters only once one can be bought."""
    for kind in range(len(imai.kinds)):
        is_affordable = imai.states[kind].tree == YARD
        for resource in range(len(stock)):
            is_affordable &= imai.kinds[kind].cost[resource] <= max(stock[resource], 0.0)
        if is_affordable:
            return True
    return False


@kernel
def has_idle_builder(imai: ImaiState, entities: Records[Entity]) -> bool:
    makers = idle = 0
    for kind in imai.kinds:
        makers |= kind.built_by if kind.role == BUILDING else 0
    for entity in entities:
        if entity.alive and entity.side == imai.status[0].seat:
            is_foundation = imai.kinds[entity.kind].role == BUILDING and entity.progress < 1
            idle += -1 if is_foundation else makers >> entity.kind & 1
    return idle > 0


@large_kernel
def use_abilities(imai: ImaiState, workspace: TreeWorkspace, entities: Records[Entity]) -> int:
    """Use each ability that is ready where its tree is highest, if that is above 0.

    Return how many orders there now are.
    """
    for kind in range(len(imai.kinds)):
        tree = imai.states[kind].tree
        if tree in (STRIKE, CONCEAL, REPAIR) and is_ready(imai, kind):
            count = prepare_scene(imai, workspace, entities)
            listed = list_checked(imai, workspace, tree, count, 0.0)
            aim(imai, workspace, listed, entities, kind)
    return imai.status[0].orders


@kernel
def is_ready(imai: ImaiState, ability: int) -> bool:
    kind, standing = imai.kinds[ability], 0
    for other in range(len(imai.kinds)):
        standing |= int(imai.states[other].standing > 0) << other
    ready = kind.role == ABILITY and imai.cooldowns[ability] <= 0
    for resource in range(MAX_RESOURCES):
        ready &= kind.cost[resource] <= max(imai.status[0].stock[resource], 0.0)
    return ready and kind.built_by & standing != 0 and kind.requires & ~standing == 0


@kernel
def aim(
    imai: ImaiState, workspace: TreeWorkspace, listed: int, entities: Records[Entity], kind: int
) -> None:
    """Of equal cells take the nearest, so that no corner of the map is favoured."""
    status, reach = imai.status[0], imai.kinds[kind].range
    order, support = imai.orders[status.orders], workspace.support
    highest = nearest = 0.0
    for place in range(len(entities)):
        caster = entities[place]
        is_own = caster.alive and caster.side == status.seat and caster.progress >= 1
        if not (is_own and imai.kinds[kind].built_by >> caster.kind & 1):
            continue
        for index in range(listed):
            x, y = centre_of_cell(imai, support.cells[index])
            squared = (x - caster.x) * (x - caster.x) + (y - caster.y) * (y - caster.y)
            value = support.values[index]
            is_better = value > highest or (value == highest and squared < nearest)
            if is_better and squared <= reach * reach:
                order.unit, order.x, order.y = place, x, y
                highest, nearest = value, squared
    order.action, order.group, order.kind, order.target = USE, NONE, kind, 0
    status.orders += highest > 0
    for resource in range(MAX_RESOURCES):
        status.stock[resource] -= imai.kinds[kind].cost[resource] * (highest > 0)
