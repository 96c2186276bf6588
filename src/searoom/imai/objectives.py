"""Phase 2, creating spatial objectives (the strategy paper, II.B and III)."""

import math

from searoom.arena.catalogue import ABILITY, BUILDING, DEPOSIT, SITE, UNIT
from searoom.arena.view import NEUTRAL, Entity
from searoom.imai.mapping import distance_between, read_entities, zone
from searoom.imai.routes import length_of_way
from searoom.imai.state import (
    ATTACK,
    CAPTURE,
    DEFEND,
    MOST,
    MOVE,
    NONE,
    OWN,
    SCOUT,
    SPARE,
    Force,
    ImaiState,
    Objective,
    TreeWorkspace,
)
from searoom.imai.strength import copy_force, join, ratio_of_strength
from searoom.jit import Records, kernel, large_kernel

# By task: the least distance between objectives.
SPACING = (10.0, 10.0, 4.0, 10.0, 10.0)
# An objective is moved onto a fitting entity that is within this distance of its peak.
SNAP = 5.0


@large_kernel
def create_objectives(imai: ImaiState, workspace: TreeWorkspace, entities: Records[Entity]) -> None:
    status = imai.status[0]
    status.objectives = 0
    count = read_entities(imai, workspace, entities)
    muster_enemy(imai, entities, imai.forces[SPARE])
    if status.has_fog:
        suspect_more(imai, entities)
    for task in range((SCOUT if status.has_fog else MOVE) + 1):
        spacing = SPACING[task] * status.scale
        for peak in range(zone(imai, workspace, task, count, spacing, MOST[task])):
            found, objective = workspace.zoning.zones[peak], imai.objectives[status.objectives]
            objective.task, objective.raw_benefit = task, found.raw_benefit
            objective.x, objective.y = found.x, found.y
            snap(imai, objective, entities)
            if task != CAPTURE or objective.target_id != NONE:
                expect_resistance(imai, status.objectives, entities)
                find_build_point(imai, workspace, objective)
                sally(imai, objective, entities)
                status.objectives += 1


@kernel
def snap(imai: ImaiState, objective: Objective, entities: Records[Entity]) -> None:
    """The maps are coarse, and a site must be reached exactly."""
    objective.target_id = objective.target_kind = NONE
    x, y, least = objective.x, objective.y, SNAP * imai.status[0].scale
    for entity in entities:
        distance = distance_between(x, y, entity.x, entity.y)
        if distance < least and entity.alive and is_fitting(imai, objective.task, entity):
            objective.x, objective.y, least = entity.x, entity.y, distance
            objective.target_id, objective.target_kind = entity.id, entity.kind


@kernel
def sally(imai: ImaiState, objective: Objective, entities: Records[Entity]) -> None:
    """Defenders that stand on what they defend get in its way, and are struck first."""
    status, genes = imai.status[0], imai.genes[0]
    if objective.task != DEFEND or genes.sally == 0:
        return
    across, down, least = 0.0, 0.0, 2 * genes.resistance_radius
    for entity in entities:
        distance = distance_between(entity.x, entity.y, objective.x, objective.y)
        is_enemy = entity.alive and entity.side == 1 - status.seat
        if distance < least and is_enemy and imai.states[entity.kind].is_armed:
            across, down, least = entity.x - objective.x, entity.y - objective.y, distance
    objective.x += genes.sally * across
    objective.y += genes.sally * down


@kernel
def is_harvest(imai: ImaiState, objective: Objective) -> bool:
    return objective.task == CAPTURE and imai.kinds[objective.target_kind].role == DEPOSIT


@kernel
def is_fitting(imai: ImaiState, task: int, entity: Entity) -> bool:
    role, is_own = imai.kinds[entity.kind].role, entity.side == imai.status[0].seat
    if task == CAPTURE:
        return role == DEPOSIT or (role == SITE and not is_own)
    if task == ATTACK:
        return role <= BUILDING and not is_own
    return task == DEFEND and role not in (UNIT, ABILITY) and is_own


@kernel
def muster_enemy(imai: ImaiState, entities: Records[Entity], army: Force) -> None:
    """Sum up the enemy's armed units."""
    copy_force(army, army, 0.0, len(imai.kinds))
    for entity in entities:
        is_unit = entity.alive and imai.kinds[entity.kind].role == UNIT
        if is_unit and entity.side == 1 - imai.status[0].seat and imai.states[entity.kind].is_armed:
            join(army, entity.kind, 1.0, entity.health)


@kernel
def suspect_more(imai: ImaiState, entities: Records[Entity]) -> None:
    """Under fog the enemy is expected to have about what the player has, though less is known."""
    army, unseen, lacking = imai.forces[SPARE], imai.forces[SPARE + 1], 0.0
    for entity in entities:
        kind = imai.kinds[entity.kind]
        if entity.alive and kind.role == UNIT and entity.side != NEUTRAL:
            share = imai.genes[0].suspicion if entity.side == imai.status[0].seat else -1.0
            lacking += share * kind.value * entity.health / kind.health
    copy_force(unseen, unseen, 0.0, len(imai.kinds))
    add_unseen(imai, unseen, max(lacking, 0.0))
    for number in range(len(imai.kinds)):
        join(army, number, unseen.guns[number], unseen.health[number])


@kernel
def expect_resistance(imai: ImaiState, number: int, entities: Records[Entity]) -> None:
    """The enemy's guns near the place, a share of its other units, and some that are unseen."""
    status, genes = imai.status[0], imai.genes[0]
    objective = imai.objectives[number]
    resistance, own = imai.forces[number], imai.forces[OWN + number]
    share = genes.reinforcements[objective.task]
    copy_force(resistance, imai.forces[SPARE], share, len(imai.kinds))
    copy_force(own, own, 0.0, len(imai.kinds))
    objective.is_unguarded = objective.task == CAPTURE
    if objective.task == SCOUT:  # it does not go to fight
        return
    add_unseen(imai, resistance, genes.caution[objective.task] * status.unit_value)
    for entity in entities:
        if entity.alive and imai.states[entity.kind].is_armed:
            kind = imai.kinds[entity.kind]
            distance = length_of_way(imai, entity.x, entity.y, objective.x, objective.y)
            part = 1.0 - share if kind.role == UNIT else 1.0
            objective.is_unguarded &= entity.side == status.seat or distance > genes.raid_radius
            if entity.side != status.seat and distance <= genes.resistance_radius:
                join(resistance, entity.kind, part, part * entity.health)
            elif entity.side == status.seat and kind.role == BUILDING and distance <= kind.range:
                join(own, entity.kind, 1.0, kind.health)


@large_kernel
def add_unseen(imai: ImaiState, force: Force, value: float) -> None:
    """Unseen units are like those that the enemy has, with a little of every kind it could have."""
    army, total = imai.forces[SPARE], 0.0
    for kind in range(len(imai.kinds)):
        total += likely_value(imai, army, kind)
    for kind in range(len(imai.kinds)):
        if likely_value(imai, army, kind) > 0:
            count = value * likely_value(imai, army, kind) / total / imai.kinds[kind].value
            join(force, kind, count, count * imai.kinds[kind].health)


@kernel
def likely_value(imai: ImaiState, army: Force, kind: int) -> float:
    if not (imai.states[kind].is_armed and imai.kinds[kind].role == UNIT):
        return 0.0
    unit, value = imai.status[0].unit_value, imai.kinds[kind].value
    return float(army.guns[kind] * value + 0.25 * unit * unit / value)


@kernel
def find_build_point(imai: ImaiState, workspace: TreeWorkspace, objective: Objective) -> None:
    """Find where a building could best stand to help a defence or a harvest."""
    objective.build_x = objective.build_y = math.inf
    is_defence = objective.task == DEFEND and not imai.status[0].builds_forward
    if not (is_defence or is_harvest(imai, objective)):
        return
    status = imai.status[0]
    size = workspace.scene.cell_size
    least = math.inf
    # Of equally near cells, the one on the side away from home.
    toward_x = objective.x + 0.03 * (objective.x - status.home_x)
    toward_y = objective.y + 0.03 * (objective.y - status.home_y)
    for row in range(workspace.build_map.shape[0]):
        for column in range(workspace.build_map.shape[1]):
            if workspace.build_map[row, column] > 0:
                x, y = status.origin_x + column * size, status.origin_y + row * size
                distance = distance_between(x, y, toward_x, toward_y)
                if distance < least:
                    objective.build_x, objective.build_y, least = x, y, distance


@kernel
def matching(imai: ImaiState, objective: Objective, kind: int) -> float:
    """How well a kind of unit suits an objective, from 0 to 1."""
    able = imai.states[kind].is_armed or objective.task >= MOVE
    if objective.task == CAPTURE:
        able = (
            imai.kinds[kind].gathers if is_harvest(imai, objective) else imai.kinds[kind].captures
        )
    return float(imai.states[kind].matching[objective.task]) if able else 0.0


@kernel
def capped_ratio(imai: ImaiState, number: int, force: Force) -> float:
    """Return a force's ratio of strength to an objective's resistance, up to what is enough."""
    return min(strength_against(imai, number, force), enough(imai, number))


@kernel
def strength_against(imai: ImaiState, number: int, force: Force) -> float:
    return ratio_of_strength(force, imai.forces[number], imai.kinds, imai.genes[0].outranging)


@kernel
def enough(imai: ImaiState, number: int) -> float:
    genes, task = imai.genes[0], imai.objectives[number].task
    return float(max(genes.threshold[task], 1.0) * genes.enough[task])
