"""Run a tree on what the player sees, and zone its map."""

import math

from searoom._numbers import HUGE
from searoom.arena.catalogue import ROLES, SITE, UNIT
from searoom.arena.view import NEUTRAL, Entity
from searoom.imai.state import NONE, ImaiState, TreeWorkspace
from searoom.imai.trees import ATTRIBUTES
from searoom.jit import Records, kernel, large_kernel
from searoom.jit.bits import unsigned
from searoom.spatial.kernels.filters import copy_line
from searoom.spatial.kernels.interpreter import run
from searoom.spatial.kernels.peaks import find_peaks

STRENGTH, VALUE, BUILD_REACH = map(ATTRIBUTES.index, ("strength", "value", "build_reach"))
WOUNDS, REMEMBERED = map(ATTRIBUTES.index, ("wounds", "remembered"))
ATTRIBUTE_COUNT, ROLE_COUNT = len(ATTRIBUTES), len(ROLES)


@large_kernel
def read_entities(imai: ImaiState, workspace: TreeWorkspace, entities: Records[Entity]) -> int:
    """Put the living in the scene, with their categories and attributes. Return how many."""
    status, scene = imai.status[0], workspace.scene
    count = 0
    for entity in entities:
        if entity.alive:
            kind = imai.kinds[unsigned(entity.kind)]
            side = 2 if entity.side == NEUTRAL else int(entity.side != status.seat)
            scene.categories[count] = side * ROLE_COUNT + kind.role
            scene.points[count, 0] = (entity.x - status.origin_x) / scene.cell_size
            scene.points[count, 1] = (entity.y - status.origin_y) / scene.cell_size
            for row in range(ATTRIBUTE_COUNT):
                scene.attributes[row, count] = workspace.attributes[unsigned(entity.kind), row]
            scene.attributes[STRENGTH, count] *= entity.health / kind.health
            scene.attributes[VALUE, count] *= entity.health / kind.health
            scene.attributes[BUILD_REACH, count] *= entity.progress >= 1 or kind.role >= SITE
            if status.builds_forward and kind.role == UNIT:
                scene.attributes[BUILD_REACH, count] *= imai.genes[0].reach
            scene.attributes[WOUNDS, count] -= scene.attributes[VALUE, count]
            scene.attributes[REMEMBERED, count] = entity.hidden
            count += 1
    copy_layers(imai, workspace)
    return count


@kernel
def copy_layers(imai: ImaiState, workspace: TreeWorkspace) -> None:
    for layer in range(len(workspace.layer_inputs)):
        target = workspace.layer_inputs[layer]
        if target != NONE:
            for row in range(imai.layers.shape[1]):
                copy_line(workspace.scene.inputs[target, row], imai.layers[layer, row])


@kernel
def evaluate(workspace: TreeWorkspace, tree: int, count: int) -> None:
    """Leave a tree's map in slot 0."""
    program = workspace.instructions[workspace.bounds[tree] : workspace.bounds[tree + 1]]
    run(program, workspace.scene, count, workspace.slots)


@large_kernel
def zone(
    imai: ImaiState, workspace: TreeWorkspace, tree: int, count: int, spacing: float, most: int
) -> int:
    """Leave a tree's map in slot 0 and its peaks in the zoning. Return how many there are."""
    status, zoning = imai.status[0], workspace.zoning
    evaluate(workspace, tree, count)
    in_range = 0
    for row in range(workspace.slots.shape[1]):
        line, first = workspace.slots[0, row], (row + 1) * zoning.stride + 1
        for column in range(len(line)):
            zoning.values[unsigned(first + column)] = line[column]
            in_range += abs(line[column]) <= HUGE
    status.overflowed |= int(in_range < workspace.slots[0].size) << tree
    size = workspace.scene.cell_size
    home_row = (status.home_y - status.origin_y) / size + 1
    home_column = (status.home_x - status.origin_x) / size + 1
    placing = status.origin_x, status.origin_y, size
    return max(find_peaks(zoning, 1e-9, spacing / size, most, (home_row, home_column), placing), 0)


@kernel
def distance_between(x: float, y: float, to_x: float, to_y: float) -> float:
    return math.sqrt((to_x - x) * (to_x - x) + (to_y - y) * (to_y - y))


@kernel
def cells_within(centre: float, reach: float, cell_size: float, count: int) -> tuple[int, int]:
    """Return the range of a map's rows or columns. `centre` is measured from the first."""
    first, last = math.ceil((centre - reach) / cell_size), math.floor((centre + reach) / cell_size)
    return max(first, 0), min(last + 1, count)
