"""How long the way to an objective is, and whether guns or walls bar it.

The paper's IMAI weighs only what lies at an objective, and measures in straight lines.
"""

from searoom.arena.catalogue import UNIT
from searoom.arena.view import Entity
from searoom.imai.mapping import distance_between
from searoom.imai.state import MOVE, Group, ImaiState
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
    for group in imai.groups[: status.groups]:
        group.barred = 0
    if len(imai.voyages) == 0:
        return
    count = list_obstacles(imai, entities)
    for group in imai.groups[: status.groups]:
        worth, damage = escort_of(imai, group, entities)
        for number in range(status.objectives):
            if imai.objectives[number].task != MOVE:
                guns, walls = on_the_way(imai, group, number, count)
                is_barred = imai.genes[0].wariness * guns > worth
                is_barred |= imai.genes[0].impatience * walls > SIEGE_SECONDS * damage
                group.barred |= int(is_barred) << number


@kernel
def list_obstacles(imai: ImaiState, entities: Records[Entity]) -> int:
    """List the enemy's guns and walls, seen or remembered. Return how many there are."""
    count = 0
    for entity in entities:
        kind, is_armed = imai.kinds[entity.kind], imai.states[entity.kind].is_armed
        if entity.alive and entity.side == 1 - imai.status[0].seat and (is_armed or kind.span > 0):
            obstacle = imai.obstacles[count]
            obstacle.cell = cell_at(imai, entity.x, entity.y)
            obstacle.guns = is_armed * kind.value * entity.health / kind.health
            obstacle.wall = (kind.span > 0) * entity.health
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
def on_the_way(imai: ImaiState, group: Group, number: int, count: int) -> tuple[float, float]:
    """Return the worth of the guns, and the health of the walls, between a group and an objective.

    A thing is on the way if going by it is hardly longer. Guns at the objective are its resistance.
    """
    objective, genes, scale = imai.objectives[number], imai.genes[0], imai.status[0].scale
    start = cell_at(imai, group.x, group.y)
    outward, onward = imai.voyages[start], imai.voyages[cell_at(imai, objective.x, objective.y)]
    guns = walls = 0.0
    for obstacle in imai.obstacles[:count]:
        left = onward[unsigned(obstacle.cell)]
        detour = outward[unsigned(obstacle.cell)] + left - onward[start]
        guns += obstacle.guns * ((detour < genes.berth * scale) & (left > genes.resistance_radius))
        walls += obstacle.wall * (detour < WALL_BERTH * scale)
    return guns, walls
