"""Phase 1, identifying resources (the strategy paper, II.A): unit groups and build points.

Money and builders are counted again when they are allocated, so that no order is out of date.
"""

import math

from searoom.arena.catalogue import BUILDING, MAX_RESOURCES, RESEARCH, SITE, UNIT
from searoom.arena.view import Entity
from searoom.imai.mapping import (
    distance_between,
    draw_fixed_maps,
    list_checked,
    prepare_scene,
    zone_listed,
)
from searoom.imai.state import (
    BUILD,
    MAX_GROUPS,
    MEMORY,
    NONE,
    Fixture,
    ImaiState,
    Recollection,
    TreeWorkspace,
)
from searoom.jit import Records, kernel, large_kernel

GROUP_RADIUS = 6.0
# Objectives of one task that lie closer than this are the same objective.
SAME_PLACE = 4.0


@large_kernel
def identify_resources(
    imai: ImaiState, workspace: TreeWorkspace, entities: Records[Entity]
) -> None:
    status = imai.status[0]
    if not status.has_fixed_maps:  # a game begins with this phase
        draw_fixed_maps(workspace)
        status.has_fixed_maps = True
    take_stock(imai, entities)
    form_groups(imai, entities)
    if not status.builds_by_fixtures or note_fixtures(imai, entities, workspace.fixtures):
        find_build_points(imai, workspace, prepare_scene(imai, workspace, entities))
    status.has_build_point = status.has_best_point


@kernel
def note_fixtures(imai: ImaiState, entities: Records[Entity], noted: Records[Fixture]) -> bool:
    """Say whether any has changed since they were last noted."""
    status, count, differs = imai.status[0], 0, False
    for entity in entities:
        if entity.alive and imai.kinds[entity.kind].role != UNIT:
            old, is_finished = noted[count], entity.progress >= 1
            differs |= (old.kind != entity.kind) | (old.side != entity.side)
            differs |= (old.x != entity.x) | (old.y != entity.y) | (old.is_finished != is_finished)
            old.kind, old.side, old.is_finished = entity.kind, entity.side, is_finished
            old.x, old.y = entity.x, entity.y
            count += 1
    differs |= count != status.fixtures
    status.fixtures = count
    return differs


@kernel
def find_build_points(imai: ImaiState, workspace: TreeWorkspace, count: int) -> None:
    status = imai.status[0]
    status.build_points = listed = list_checked(imai, workspace, BUILD, count, 0.0)
    status.has_best_point = zone_listed(imai, workspace, listed, 0.0, 1) > 0
    status.build_x, status.build_y = workspace.zoning.zones[0].x, workspace.zoning.zones[0].y
    for place in range(listed):
        workspace.build_cells[place] = workspace.support.cells[place]


@large_kernel
def take_stock(imai: ImaiState, entities: Records[Entity]) -> None:
    """Count what the player has of each kind, its income, and what it is able to make."""
    status, standing = imai.status[0], 0
    for state in imai.states:
        state.standing = state.owned = 0
    for resource in range(MAX_RESOURCES):
        status.income[resource] = 0.0
    for entity in entities:
        if entity.alive and entity.side == status.seat:
            kind, state = imai.kinds[entity.kind], imai.states[entity.kind]
            state.owned += 1
            if entity.progress >= 1 or kind.role >= SITE:
                state.standing += 1
                standing |= 1 << entity.kind
            if entity.making != NONE:
                imai.states[entity.making].owned += entity.queued
            # What is still being built counts, or it would be ordered again.
            for resource in range(MAX_RESOURCES):
                status.income[resource] += kind.income[resource]
    note_available(imai, standing)


@kernel
def note_available(imai: ImaiState, standing: int) -> None:
    """`standing` has a bit for each kind of which one is finished."""
    for number in range(len(imai.kinds)):
        if imai.researched[number]:
            imai.states[number].standing = imai.states[number].owned = 1
            standing |= 1 << number
    imai.status[0].owned = 0
    for number in range(len(imai.kinds)):
        kind, state = imai.kinds[number], imai.states[number]
        imai.status[0].owned |= int(state.owned > 0) << number
        is_unlocked = kind.requires & ~standing == 0 and kind.built_by & standing != 0
        state.is_available = is_bought(imai, number) and is_unlocked and state.owned < kind.limit


@kernel
def is_bought(imai: ImaiState, kind: int) -> bool:
    """Say whether this is a kind of thing that the player ever buys."""
    role = imai.kinds[kind].role
    return role <= BUILDING or (role == RESEARCH and imai.genes[0].research > 0)


@kernel
def form_groups(imai: ImaiState, entities: Records[Entity]) -> None:
    """A group is units of one kind that are close together and have the same orders."""
    status = imai.status[0]
    status.groups = 0
    for entity in entities:
        is_free_unit = imai.kinds[entity.kind].role == UNIT and entity.making == NONE
        if entity.alive and entity.side == status.seat and is_free_unit:
            told = imai.memory[entity.id % MEMORY]
            if told.id != entity.id:
                told.id, told.task = entity.id, NONE
            told.group = group_for(imai, entity, told)
            group = imai.groups[told.group]
            group.count += 1
            group.health += entity.health
            group.x += (entity.x - group.x) / group.count
            group.y += (entity.y - group.y) / group.count


@kernel
def group_for(imai: ImaiState, entity: Entity, told: Recollection) -> int:
    status = imai.status[0]
    nearest, least = NONE, math.inf
    # A kind that is scarce stays in small groups, so that it can be in several places.
    size = max(1.0, min(imai.genes[0].group_size, imai.states[entity.kind].standing / 4))
    size = 1.0 if imai.kinds[entity.kind].gathers else size
    radius, same_place = GROUP_RADIUS * status.scale, SAME_PLACE * status.scale
    # The last places are kept for kinds that have no group yet.
    is_full = status.groups >= MAX_GROUPS - len(imai.kinds)
    for number in range(status.groups):
        group = imai.groups[number]
        is_open = (group.count + 1 <= size) & (group.last_task == told.task)
        if (group.kind == entity.kind) & (is_open | is_full):
            distance = distance_between(entity.x, entity.y, group.x, group.y)
            fits = is_open and distance <= radius
            if fits and (
                told.task == NONE
                or distance_between(told.x, told.y, group.last_x, group.last_y) < same_place
            ):
                return number
            if distance < least:
                nearest, least = number, distance
    if nearest != NONE and is_full:
        return nearest
    group = imai.groups[status.groups]
    group.kind = entity.kind
    group.count, group.health = 0, 0.0
    group.x, group.y = entity.x, entity.y
    group.last_task, group.last_x, group.last_y = told.task, told.x, told.y
    status.groups += 1
    return status.groups - 1
