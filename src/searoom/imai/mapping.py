"""Run a tree on what the player sees, and zone its map."""

import math

import numpy as np
from numpy.typing import NDArray

from searoom._numbers import HUGE
from searoom.arena.catalogue import ROLES, SITE, UNIT
from searoom.arena.view import NEUTRAL, Entity
from searoom.imai.state import NONE, ImaiState, TreeWorkspace
from searoom.imai.trees import ATTRIBUTES
from searoom.jit import Records, kernel, large_kernel
from searoom.jit.bits import unsigned
from searoom.spatial.kernels.arithmetic import fill
from searoom.spatial.kernels.interpreter import run
from searoom.spatial.kernels.peaks import Zoning, mark_candidate, mark_candidates, rank_candidates
from searoom.spatial.kernels.supports import Support, list_support, run_on_support

STRENGTH, VALUE, BUILD_REACH = map(ATTRIBUTES.index, ("strength", "value", "build_reach"))
WOUNDS, REMEMBERED = map(ATTRIBUTES.index, ("wounds", "remembered"))
ATTRIBUTE_COUNT, ROLE_COUNT = len(ATTRIBUTES), len(ROLES)
LEAST_PEAK = 1e-9
# The share of the grid beyond which a list of cells saves nothing.
DENSE = 0.4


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
    return count


@kernel
def evaluate(workspace: TreeWorkspace, tree: int, count: int) -> None:
    """Leave a tree's map in slot 0."""
    program = workspace.instructions[workspace.bounds[tree] : workspace.bounds[tree + 1]]
    run(program, workspace.scene, count, workspace.slots)


@large_kernel
def evaluate_positive(workspace: TreeWorkspace, tree: int, count: int) -> int:
    """Like `evaluate`, but what is below 0 may be left as 0.

    Return how many cells its support lists, or NONE if all were evaluated.
    """
    first, stop = workspace.bounds[tree], workspace.bounds[tree + 1]
    program, roles = workspace.instructions[first:stop], workspace.roles[first:stop]
    scene, support, values = workspace.scene, workspace.support, workspace.slots[0]
    listed = list_support(program, roles, scene, count, support)
    if not 0 <= listed <= DENSE * values.size:
        evaluate(workspace, tree, count)
        return NONE
    if listed:
        run_on_support(program, roles, scene, count, workspace.slots, support)
    cells = values.reshape(values.size)
    fill(cells, 0.0)
    for place in range(listed):
        cells[unsigned(support.cells[place])] = support.values[place]
    return listed


@large_kernel
def zone(
    imai: ImaiState, workspace: TreeWorkspace, tree: int, count: int, spacing: float, most: int
) -> int:
    """Leave a tree's map in slot 0 and its peaks in the zoning. Return how many there are."""
    status, zoning = imai.status[0], workspace.zoning
    listed = evaluate_positive(workspace, tree, count)
    if listed == NONE:
        is_in_range = mark_on_grid(zoning, workspace.slots[0])
    else:
        is_in_range = mark_on_support(zoning, workspace.support, listed)
    status.overflowed |= int(not is_in_range) << tree
    if not is_in_range:
        return 0
    size = workspace.scene.cell_size
    home_row = (status.home_y - status.origin_y) / size + 1
    home_column = (status.home_x - status.origin_x) / size + 1
    placing = status.origin_x, status.origin_y, size
    return rank_candidates(zoning, spacing / size, most, (home_row, home_column), placing)


@kernel
def mark_on_grid(zoning: Zoning, values: NDArray[np.float64]) -> bool:
    """Take in a map and mark the cells that may be peaks. Say whether no value overflowed."""
    in_range = 0
    for row in range(len(values)):
        line, first = values[row], (row + 1) * zoning.stride + 1
        for column in range(len(line)):
            zoning.values[unsigned(first + column)] = line[column]
            in_range += abs(line[column]) <= HUGE
    return mark_candidates(zoning, LEAST_PEAK) and in_range == values.size


@kernel
def mark_on_support(zoning: Zoning, support: Support, listed: int) -> bool:
    """Likewise. What is not listed counts as blocked."""
    fill(zoning.values, -math.inf)
    for word in range(len(zoning.words)):
        zoning.words[word] = 0
    in_range = 0
    for place in range(listed):
        zoning.values[unsigned(node_of(zoning, support, place))] = support.values[place]
        in_range += abs(support.values[place]) <= HUGE
    for place in range(listed):
        mark_candidate(zoning, node_of(zoning, support, place), LEAST_PEAK)
    return in_range == listed


@kernel
def node_of(zoning: Zoning, support: Support, place: int) -> int:
    return int(support.cells[place]) + 2 * int(support.places[1, place]) + zoning.stride + 1


@kernel
def distance_between(x: float, y: float, to_x: float, to_y: float) -> float:
    return math.sqrt((to_x - x) * (to_x - x) + (to_y - y) * (to_y - y))


@kernel
def cells_within(centre: float, reach: float, cell_size: float, count: int) -> tuple[int, int]:
    """Return the range of a map's rows or columns. `centre` is measured from the first."""
    first, last = math.ceil((centre - reach) / cell_size), math.floor((centre + reach) / cell_size)
    return max(first, 0), min(last + 1, count)
