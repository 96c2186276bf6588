"""Run a tree on what the player sees, and zone its map."""

import math

from searoom._numbers import HUGE
from searoom.arena.catalogue import SITE
from searoom.arena.view import NEUTRAL, Entity
from searoom.imai.state import NONE, ImaiState, TreeWorkspace
from searoom.jit import Records, kernel, large_kernel
from searoom.jit.bits import unsigned
from searoom.spatial.kernels.interpreter import Scene, run
from searoom.spatial.kernels.peaks import find_peaks

# Strength and value fall with health; the attributes after them do not.
CONDITIONAL = 2


@large_kernel
def read_entities(
    imai: ImaiState, workspace: TreeWorkspace, entities: Records[Entity], trees: int
) -> None:
    """Fill the scene's points, and the leaves' weights and radii. `trees` has a bit for each."""
    status, scene = imai.status[0], workspace.scene
    for place in range(len(entities)):
        scene.points[place, 0] = (entities[place].x - status.origin_x) / scene.cell_size
        scene.points[place, 1] = (entities[place].y - status.origin_y) / scene.cell_size
    for row in range(len(workspace.selections)):
        leaf = workspace.selections[row]
        for place in range(len(entities) if leaf.trees & trees else 0):
            entity, weight = entities[place], 0.0
            kind, attributes = (
                imai.kinds[unsigned(entity.kind)],
                workspace.attributes[unsigned(entity.kind)],
            )
            side = 2 if entity.side == NEUTRAL else int(entity.side != status.seat)
            if entity.alive & leaf.sides >> side & leaf.roles >> kind.role & 1:
                weight = 1.0 if leaf.weight == NONE else attributes[leaf.weight]
                weight *= entity.health / kind.health if 0 <= leaf.weight < CONDITIONAL else 1.0
                scale = 1.0 if leaf.radius_by == NONE else attributes[leaf.radius_by]
                # The last attribute is the reach for building, which a foundation lacks.
                is_ready = entity.progress >= 1 or kind.role >= SITE
                weight *= is_ready or leaf.weight != len(attributes) - 1
                scene.radii[row, place] = leaf.radius * scale
            scene.weights[row, place] = weight


@large_kernel
def zone(
    imai: ImaiState, workspace: TreeWorkspace, tree: int, count: int, spacing: float, most: int
) -> int:
    """Leave a tree's map in slot 0 and its peaks in the zoning. Return how many there are."""
    status, whole, zoning = imai.status[0], workspace.scene, workspace.zoning
    scene = Scene(
        whole.points[:count],
        whole.weights,
        whole.radii,
        whole.inputs,
        whole.cell_size,
        whole.sources,
        whole.envelope,
    )
    run(
        workspace.instructions[workspace.bounds[tree] : workspace.bounds[tree + 1]],
        scene,
        workspace.slots,
    )
    in_range = 0
    for row in range(workspace.slots.shape[1]):
        line, first = workspace.slots[0, row], (row + 1) * zoning.stride + 1
        for column in range(len(line)):
            zoning.values[unsigned(first + column)] = line[column]
            in_range += abs(line[column]) <= HUGE
    status.overflowed |= int(in_range < workspace.slots[0].size) << tree
    size = whole.cell_size
    home = (
        (status.home_y - status.origin_y) / size + 1,
        (status.home_x - status.origin_x) / size + 1,
    )
    placing = status.origin_x, status.origin_y, size
    return max(find_peaks(zoning, 1e-9, spacing / size, most, home, placing), 0)


@kernel
def distance(x: float, y: float, to_x: float, to_y: float) -> float:
    return math.sqrt((to_x - x) * (to_x - x) + (to_y - y) * (to_y - y))
