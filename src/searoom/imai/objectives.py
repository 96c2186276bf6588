"""Phase 2, creating spatial objectives (the strategy paper, II.B and III)."""

import math

from searoom._kernel import Records, kernel, large_kernel
from searoom.arena.catalogue import BUILDING, DEPOSIT, SITE, UNIT
from searoom.arena.view import Entity
from searoom.imai.sight import distance, read_entities, zone
from searoom.imai.state import (
    ATTACK,
    BUILD,
    CAPTURE,
    DEFEND,
    MOST,
    MOVE,
    NONE,
    OWN,
    SPARE,
    Force,
    Mind,
    Objective,
    Sight,
)
from searoom.imai.strength import copy_force, join, ratio_of_strength

# By task: the least gap between objectives.
SPACING = (10.0, 10.0, 4.0, 10.0)
# An objective is moved onto a fitting entity that is within this distance of its peak.
SNAP = 5.0


@large_kernel
def create_objectives(mind: Mind, sight: Sight, entities: Records[Entity]) -> None:
    status = mind.status[0]
    status.objectives = 0
    read_entities(mind, sight, entities, (1 << BUILD) - 1)
    muster_enemy(mind, entities, mind.forces[SPARE])
    for task in range(MOVE + 1):
        spacing = SPACING[task] * status.scale
        for peak in range(zone(mind, sight, task, len(entities), spacing, MOST[task])):
            found, objective = sight.zoning.zones[peak], mind.objectives[status.objectives]
            objective.task, objective.raw_benefit = task, found.raw_benefit
            objective.x, objective.y = found.x, found.y
            snap(mind, objective, entities)
            if task != CAPTURE or objective.target_id != NONE:
                expect_resistance(mind, status.objectives, entities)
                find_build_point(mind, sight, objective)
                sally(mind, objective, entities)
                status.objectives += 1


@kernel
def snap(mind: Mind, objective: Objective, entities: Records[Entity]) -> None:
    """The maps are coarse, and a site must be reached exactly."""
    objective.target_id = objective.target_kind = NONE
    x, y, least = objective.x, objective.y, SNAP * mind.status[0].scale
    for entity in entities:
        gap = distance(x, y, entity.x, entity.y)
        if gap < least and entity.alive and is_fitting(mind, objective.task, entity):
            objective.x, objective.y, least = entity.x, entity.y, gap
            objective.target_id, objective.target_kind = entity.id, entity.kind


@kernel
def sally(mind: Mind, objective: Objective, entities: Records[Entity]) -> None:
    """Defenders that stand on what they defend get in its way, and are struck first."""
    status = mind.status[0]
    across, down, least = 0.0, 0.0, 2 * status.resistance_radius
    for place in range(len(entities) if objective.task == DEFEND and status.sally > 0 else 0):
        entity = entities[place]
        gap = distance(entity.x, entity.y, objective.x, objective.y)
        is_enemy = entity.alive and entity.side == 1 - status.seat
        if gap < least and is_enemy and mind.states[entity.kind].is_armed:
            across, down, least = entity.x - objective.x, entity.y - objective.y, gap
    objective.x += status.sally * across
    objective.y += status.sally * down


@kernel
def is_harvest(mind: Mind, objective: Objective) -> bool:
    return objective.task == CAPTURE and mind.kinds[objective.target_kind].role == DEPOSIT


@kernel
def is_fitting(mind: Mind, task: int, entity: Entity) -> bool:
    role, is_own = mind.kinds[entity.kind].role, entity.side == mind.status[0].seat
    if task == CAPTURE:
        return role == DEPOSIT or (role == SITE and not is_own)
    if task == ATTACK:
        return role <= BUILDING and not is_own
    return task == DEFEND and role != UNIT and is_own


@kernel
def muster_enemy(mind: Mind, entities: Records[Entity], army: Force) -> None:
    """Sum up the enemy's armed units."""
    copy_force(army, army, 0.0, len(mind.kinds))
    for entity in entities:
        is_unit = entity.alive and mind.kinds[entity.kind].role == UNIT
        if is_unit and entity.side == 1 - mind.status[0].seat and mind.states[entity.kind].is_armed:
            join(army, entity.kind, 1.0, entity.health)


@kernel
def expect_resistance(mind: Mind, number: int, entities: Records[Entity]) -> None:
    """The enemy's guns near the place, a share of its other units, and some that are unseen."""
    status, objective = mind.status[0], mind.objectives[number]
    resistance, own, share = (
        mind.forces[number],
        mind.forces[OWN + number],
        status.reinforcements[objective.task],
    )
    copy_force(resistance, mind.forces[SPARE], share, len(mind.kinds))
    copy_force(own, own, 0.0, len(mind.kinds))
    add_unseen(mind, resistance, status.caution[objective.task] * status.unit_value)
    for entity in entities:
        if entity.alive and mind.states[entity.kind].is_armed:
            kind, gap = (
                mind.kinds[entity.kind],
                distance(entity.x, entity.y, objective.x, objective.y),
            )
            part = 1.0 - share if kind.role == UNIT else 1.0
            if entity.side != status.seat and gap <= status.resistance_radius:
                join(resistance, entity.kind, part, part * entity.health)
            elif entity.side == status.seat and kind.role == BUILDING and gap <= kind.range:
                join(own, entity.kind, 1.0, kind.health)


@kernel
def add_unseen(mind: Mind, force: Force, value: float) -> None:
    """Unseen units are like those that the enemy has, with a little of every kind it could have."""
    army, total = mind.forces[SPARE], 0.0
    for kind in range(len(mind.kinds)):
        total += likely_value(mind, army, kind)
    for kind in range(len(mind.kinds)):
        if likely_value(mind, army, kind) > 0:
            count = value * likely_value(mind, army, kind) / total / mind.kinds[kind].value
            join(force, kind, count, count * mind.kinds[kind].health)


@kernel
def likely_value(mind: Mind, army: Force, kind: int) -> float:
    if not (mind.states[kind].is_armed and mind.kinds[kind].role == UNIT):
        return 0.0
    unit, value = mind.status[0].unit_value, mind.kinds[kind].value
    return float(army.guns[kind] * value + 0.25 * unit * unit / value)


@kernel
def find_build_point(mind: Mind, sight: Sight, objective: Objective) -> None:
    """Find where a building could best stand to help a defence or a harvest."""
    objective.build_x = objective.build_y = math.inf
    if objective.task != DEFEND and not is_harvest(mind, objective):
        return
    status, size, least = mind.status[0], sight.scene.cell_size, math.inf
    # Of equally near cells, the one on the side away from home.
    toward_x = objective.x + 0.03 * (objective.x - status.home_x)
    toward_y = objective.y + 0.03 * (objective.y - status.home_y)
    for row in range(sight.build_map.shape[0]):
        for column in range(sight.build_map.shape[1]):
            if sight.build_map[row, column] > 0:
                x, y = status.origin_x + column * size, status.origin_y + row * size
                gap = distance(x, y, toward_x, toward_y)
                if gap < least:
                    objective.build_x, objective.build_y, least = x, y, gap


@kernel
def matching(mind: Mind, objective: Objective, kind: int) -> float:
    """How well a kind of unit suits an objective, from 0 to 1."""
    able = mind.states[kind].is_armed or objective.task == MOVE
    if objective.task == CAPTURE:
        able = (
            mind.kinds[kind].gathers if is_harvest(mind, objective) else mind.kinds[kind].captures
        )
    return float(mind.states[kind].matching[objective.task]) if able else 0.0


@kernel
def capped_ratio(mind: Mind, number: int, force: Force) -> float:
    """Return a force's ratio of strength to an objective's resistance, up to what is enough."""
    return min(strength_against(mind, number, force), enough(mind, number))


@kernel
def strength_against(mind: Mind, number: int, force: Force) -> float:
    return ratio_of_strength(force, mind.forces[number], mind.kinds, mind.status[0].outranging)


@kernel
def enough(mind: Mind, number: int) -> float:
    status, task = mind.status[0], mind.objectives[number].task
    return float(max(status.threshold[task], 1.0) * status.enough[task])
