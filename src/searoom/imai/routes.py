"""How long the way to an objective is, and whether guns or walls bar it.

The paper's IMAI weighs only what lies at an objective, and measures in straight lines.
"""

import math

import numpy as np
from numpy.typing import NDArray

from searoom.arena.catalogue import UNIT
from searoom.arena.view import Entity
from searoom.imai.mapping import distance_between
from searoom.imai.state import MOVE, Group, ImaiState, Obstacle
from searoom.jit import Records, kernel, large_kernel
from searoom.jit.bits import unsigned

# With `impatience` at 1, a wall bars the way if it would take longer than this to break.
SIEGE_SECONDS = 30.0
# A wall is on the way if going by its middle is longer by less than this.
WALL_BERTH = 3.0


@kernel
def cell_at(imai: ImaiState, x: float, y: float) -> int:
    """Return the number of the coarse cell that holds a place."""
    status, (_, rows, columns) = imai.status[0], imai.layers.shape
    row = min(max(int((y - status.origin_y) / status.cell_size + 0.5), 0), rows - 1)
    column = min(max(int((x - status.origin_x) / status.cell_size + 0.5), 0), columns - 1)
    return unsigned(row * columns + column)


@kernel
def length_of_way(imai: ImaiState, x: float, y: float, to_x: float, to_y: float) -> float:
    """Return the straight distance, plus the gene `navigation`'s share of what land adds."""
    straight = distance_between(x, y, to_x, to_y)
    if len(imai.voyages) == 0:
        return straight
    voyage = imai.voyages[cell_at(imai, to_x, to_y), cell_at(imai, x, y)]
    return float(straight + imai.genes[0].navigation * max(voyage - straight, 0.0))


@large_kernel
def weigh_ways(imai: ImaiState, entities: Records[Entity]) -> None:
    """Mark, for each group, the objectives that it and its friends nearby could not get to."""
    status = imai.status[0]
    guns = imai.obstacles[: list_obstacles(imai, entities, imai.obstacles, False)]
    walls = imai.obstacles[len(guns) :]
    walls = walls[: list_obstacles(imai, entities, walls, True)]
    for group in imai.groups[: status.groups]:
        group.cell, group.barred = cell_at(imai, group.x, group.y), 0
        group.escort, group.wall_damage = escort_of(imai, group, entities)
    for number in range(status.objectives):
        if imai.objectives[number].task != MOVE:
            bar_groups(imai, number, guns, walls)


@kernel
def list_obstacles(
    imai: ImaiState, entities: Records[Entity], obstacles: Records[Obstacle], are_walls: bool
) -> int:
    """List the enemy's guns or its walls, seen or remembered. Return how many there are."""
    count = 0
    for entity in entities:
        kind = imai.kinds[unsigned(entity.kind)]
        is_wanted = kind.span > 0 if are_walls else imai.states[unsigned(entity.kind)].is_armed
        if entity.alive & (entity.side == 1 - imai.status[0].seat) & is_wanted:
            worth = kind.value * entity.health / kind.health
            obstacles[count].cell = cell_at(imai, entity.x, entity.y)
            obstacles[count].weight = entity.health if are_walls else worth
            count += 1
    return count


@kernel
def escort_of(imai: ImaiState, group: Group, entities: Records[Entity]) -> tuple[float, float]:
    """Return the worth of the side's units near a group, and their damage to a wall each second."""
    worth = damage = 0.0
    radius = imai.genes[0].retreat_radius
    for entity in entities:
        kind, across, down = imai.kinds[entity.kind], entity.x - group.x, entity.y - group.y
        is_friend = entity.alive and entity.side == imai.status[0].seat and kind.role == UNIT
        if is_friend and across * across + down * down < radius * radius:
            worth += kind.value * entity.health / kind.health
            damage += imai.states[entity.kind].wall_damage
    return worth, damage


@kernel
def bar_groups(
    imai: ImaiState, number: int, guns: Records[Obstacle], walls: Records[Obstacle]
) -> None:
    """Guns at the objective are its resistance, and so are not on the way."""
    objective, genes, scale = imai.objectives[number], imai.genes[0], imai.status[0].scale
    onward = imai.voyages[cell_at(imai, objective.x, objective.y)]
    for gun in guns:
        left = onward[unsigned(gun.cell)]
        gun.left = left if left > genes.resistance_radius else np.float32(math.inf)
    for wall in walls:
        wall.left = onward[unsigned(wall.cell)]
    for group in imai.groups[: imai.status[0].groups]:
        if imai.states[group.kind].matching[objective.task] == 0:  # it would not go anyway
            continue
        outward, direct = imai.voyages[unsigned(group.cell)], onward[unsigned(group.cell)]
        worth = weight_on_way(guns, outward, direct, genes.berth * scale)
        is_barred = genes.wariness * worth > group.escort
        if not is_barred:
            health = weight_on_way(walls, outward, direct, WALL_BERTH * scale)
            is_barred = genes.impatience * health > SIEGE_SECONDS * group.wall_damage
        group.barred |= int(is_barred) << number


@kernel
def weight_on_way(
    obstacles: Records[Obstacle], outward: NDArray[np.float32], direct: np.float32, berth: float
) -> float:
    """A thing is on the way if going by it is longer by less than `berth`."""
    total = 0.0
    for obstacle in obstacles:
        detour = outward[unsigned(obstacle.cell)] + obstacle.left - direct
        total += obstacle.weight * (1.0 if detour < berth else 0.0)
    return total
