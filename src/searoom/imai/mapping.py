"""Run a tree on what the player sees, and zone its map."""

import math

from searoom._numbers import HUGE
from searoom.arena.catalogue import ROLES, SITE
from searoom.arena.view import NEUTRAL, Entity
from searoom.imai.state import ImaiState, TreeWorkspace
from searoom.imai.trees import ATTRIBUTES
from searoom.jit import Records, kernel, large_kernel
from searoom.jit.bits import unsigned
from searoom.spatial.kernels.interpreter import run
from searoom.spatial.kernels.peaks import find_peaks

STRENGTH, VALUE, BUILD_REACH = map(ATTRIBUTES.index, ("strength", "value", "build_reach"))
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
            count += 1
    return count


@large_kernel
def zone(
    imai: ImaiState, workspace: TreeWorkspace, tree: int, count: int, spacing: float, most: int
) -> int:
    """Leave a tree's map in slot 0 and its peaks in the zoning. Return how many there are."""
    status, zoning = imai.status[0], workspace.zoning
    program = workspace.instructions[workspace.bounds[tree] : workspace.bounds[tree + 1]]
    run(program, workspace.scene, count, workspace.slots)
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
