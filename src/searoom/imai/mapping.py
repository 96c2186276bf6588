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
from searoom.jit.bits import single_bit, unsigned
from searoom.spatial.kernels.arithmetic import fill
from searoom.spatial.kernels.filters import copy_line, extremes
from searoom.spatial.kernels.instructions import STAMP
from searoom.spatial.kernels.interpreter import run_one
from searoom.spatial.kernels.peaks import find_peaks_among
from searoom.spatial.kernels.supports import (
    count_bits,
    list_marked,
    mark_support,
    note_members,
    run_on_support,
)

STRENGTH, VALUE, BUILD_REACH = map(ATTRIBUTES.index, ("strength", "value", "build_reach"))
WOUNDS, REMEMBERED = map(ATTRIBUTES.index, ("wounds", "remembered"))
ATTRIBUTE_COUNT, ROLE_COUNT = len(ATTRIBUTES), len(ROLES)
LEAST_PEAK = 1e-9
# Where one peak is wanted, cells below this share of the highest are passed over.
NEAR_TOP = 0.999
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
    note_members(workspace.support, scene, count)
    return count


@kernel
def prepare_scene(imai: ImaiState, workspace: TreeWorkspace, entities: Records[Entity]) -> int:
    """Like `read_entities`, but only once for all the phases of a call."""
    status = imai.status[0]
    if status.in_scene == NONE:
        status.in_scene = read_entities(imai, workspace, entities)
    return status.in_scene


@large_kernel
def draw_fixed_maps(workspace: TreeWorkspace) -> None:
    """They are the scene's last inputs."""
    programs, inputs = len(workspace.bounds) - 1, workspace.scene.inputs
    for program in range(workspace.trees, programs):
        evaluate(workspace, program, 0)
        drawn = workspace.slots[workspace.instructions[workspace.bounds[program + 1] - 1].target]
        for row in range(len(drawn)):
            copy_line(inputs[len(inputs) - programs + program, row], drawn[row])


@kernel
def evaluate(workspace: TreeWorkspace, tree: int, count: int) -> None:
    """Leave a tree's map in slot 0."""
    for index in range(workspace.bounds[tree], workspace.bounds[tree + 1]):
        run_one(workspace.instructions[index], workspace.scene, count, workspace.slots)


@large_kernel
def list_positive(
    workspace: TreeWorkspace, tree: int, count: int, share: float
) -> tuple[int, bool]:
    """List the cells where a tree is above 0, by rows, in the support's `cells` and `values`.

    Those not above a `share` of the highest are left out.
    Return how many there are, and whether no value overflowed.
    """
    first, stop = workspace.bounds[tree], workspace.bounds[tree + 1]
    program, roles = workspace.instructions[first:stop], workspace.roles[first:stop]
    scene, support, whole = workspace.scene, workspace.support, workspace.slots[0]
    listed = list_gated(workspace, tree, count)
    if listed == NONE:
        evaluate(workspace, tree, count)
    elif listed:
        run_on_support(program, roles, scene, count, workspace.slots, support)
    values = whole.reshape(whole.size) if listed == NONE else support.values[:listed]
    floor = max(share * min(extremes(values)[1], HUGE), 0.0) if share and len(values) else 0.0
    kept, is_in_range = 0, True
    for place in range(len(values)):
        value = values[place]
        if not -HUGE <= value <= floor:
            is_in_range &= abs(value) <= HUGE
            support.cells[unsigned(kept)] = place if listed == NONE else support.cells[place]
            support.values[unsigned(kept)] = value
            kept += value > 0
    return kept, is_in_range


@kernel
def list_gated(workspace: TreeWorkspace, tree: int, count: int) -> int:
    """List the cells where a tree's gates meet. Return how many, or NONE for the whole grid."""
    support, common, (_, rows, columns) = workspace.support, workspace.common, workspace.slots.shape
    for row in range(rows):
        common[row] = -1
    listed = rows * columns
    for gate in workspace.gates:
        if gate[0] == tree and listed:
            first, stop, marks, listed = gate[1], gate[2], support.marks, 0
            program, roles = workspace.instructions[first:stop], workspace.roles[first:stop]
            if len(program) == 1 and program[0].operation != STAMP:
                marks = workspace.masks[program[0].source]
            else:
                mark_support(program, roles, workspace.scene, count, support)
            for row in range(rows):
                common[row] = support.marks[row] = common[row] & marks[row]
                listed += count_bits(common[row])
    return list_marked(support, columns) if listed <= DENSE * rows * columns else NONE


@kernel
def draw_mask(workspace: TreeWorkspace, mask: int, cells: NDArray[np.int64]) -> None:
    """Make an input 1 at these cells, and 0 elsewhere."""
    values, marks = workspace.scene.inputs[mask], workspace.masks[mask]
    fill(values.reshape(values.size), 0.0)
    for row in range(len(marks)):
        marks[row] = 0
    for cell in cells:
        row, column = row_and_column(cell, values.shape[1])
        values[unsigned(row), unsigned(column)] = 1.0
        marks[unsigned(row)] |= single_bit(column)


@kernel
def zone(
    imai: ImaiState, workspace: TreeWorkspace, tree: int, count: int, spacing: float, most: int
) -> int:
    """Leave a tree's peaks in the zoning, and return how many there are."""
    # Where one is wanted the top is tried first, but it may be a rough plateau and no peak.
    for share in (NEAR_TOP if most == 1 else 0.0, 0.0):
        listed = list_checked(imai, workspace, tree, count, share)
        peaks = zone_listed(imai, workspace, listed, spacing, most) if listed else 0
        if peaks or listed == 0 or share == 0:
            break
    return peaks


@kernel
def list_checked(
    imai: ImaiState, workspace: TreeWorkspace, tree: int, count: int, share: float
) -> int:
    """Like `list_positive`, but a tree that overflows is noted, and has no cells."""
    listed, is_in_range = list_positive(workspace, tree, count, share)
    imai.status[0].overflowed |= int(not is_in_range) << tree
    return listed if is_in_range else 0


@large_kernel
def zone_listed(
    imai: ImaiState, workspace: TreeWorkspace, listed: int, spacing: float, most: int
) -> int:
    status, zoning, size = imai.status[0], workspace.zoning, workspace.scene.cell_size
    home_row = (status.home_y - status.origin_y) / size + 1
    home_column = (status.home_x - status.origin_x) / size + 1
    home, placing = (home_row, home_column), (status.origin_x, status.origin_y, size)
    cells, values = workspace.support.cells[:listed], workspace.support.values[:listed]
    return find_peaks_among(zoning, cells, values, LEAST_PEAK, spacing / size, most, home, placing)


@kernel
def centre_of_cell(imai: ImaiState, cell: int) -> tuple[float, float]:
    status, (row, column) = imai.status[0], row_and_column(cell, imai.layers.shape[2])
    return status.origin_x + column * status.cell_size, status.origin_y + row * status.cell_size


@kernel
def row_and_column(cell: int, columns: int) -> tuple[int, int]:
    row = np.int64(np.uint32(cell) // np.uint32(columns))  # a signed division is slower
    return int(row), int(cell - row * columns)


@kernel
def distance_between(x: float, y: float, to_x: float, to_y: float) -> float:
    return math.sqrt((to_x - x) * (to_x - x) + (to_y - y) * (to_y - y))


@kernel
def cells_within(centre: float, reach: float, cell_size: float, count: int) -> tuple[int, int]:
    """Return the range of a map's rows or columns. `centre` is measured from the first."""
    first, last = math.ceil((centre - reach) / cell_size), math.floor((centre + reach) / cell_size)
    return max(first, 0), min(last + 1, count)
