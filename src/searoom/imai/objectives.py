"""Phase 2, creating spatial objectives (the strategy paper, II.B and III)."""

import math

import numpy as np
from numpy.typing import NDArray

from searoom.arena.catalogue import ABILITY, BUILDING, DEPOSIT, SITE, UNIT
from searoom.arena.view import NEUTRAL, Entity
from searoom.imai.mapping import centre_of_cell, distance_between, prepare_scene, zone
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
    Gun,
    ImaiState,
    Objective,
    TreeWorkspace,
)
from searoom.imai.strength import clear_force, copy_force, join, list_guns, ratio_of_strength
from searoom.jit import Records, kernel, large_kernel
from searoom.jit.bits import higher, lower, unsigned

# By task: the least distance between objectives.
SPACING = (10.0, 10.0, 4.0, 10.0, 10.0)
# An objective is moved onto a fitting entity that is within this distance of its peak.
SNAP = 5.0


@large_kernel
def create_objectives(imai: ImaiState, workspace: TreeWorkspace, entities: Records[Entity]) -> None:
    status = imai.status[0]
    status.objectives = 0
    count = prepare_scene(imai, workspace, entities)
    guns = imai.guns[: list_guns(imai, entities, False)]
    muster_enemy(imai, guns, imai.forces[SPARE])
    if status.has_fog:
        suspect_more(imai, entities)
    for task in range((SCOUT if status.has_fog else MOVE) + 1):
        peaks = zone(imai, workspace, task, count, SPACING[task] * status.scale, MOST[task])
        if peaks == 0:
            continue
        fitting = list_fitting(imai, task, entities, workspace.fitting)
        expect_anywhere(imai, task, imai.forces[SPARE + 1])
        for peak in range(peaks):
            found, objective = workspace.zoning.zones[peak], imai.objectives[status.objectives]
            objective.task, objective.raw_benefit = task, found.raw_benefit
            objective.x, objective.y = found.x, found.y
            snap(imai, objective, entities, workspace.fitting[:fitting])
            if task != CAPTURE or objective.target_id != NONE:
                expect_resistance(imai, status.objectives, imai.forces[SPARE + 1], guns)
                find_build_point(imai, workspace, objective)
                sally(imai, objective, guns)
                status.objectives += 1


@kernel
def list_fitting(
    imai: ImaiState, task: int, entities: Records[Entity], places: NDArray[np.int64]
) -> int:
    count = 0
    for place in range(len(entities)):
        places[unsigned(count)] = place
        count += entities[place].alive and is_fitting(imai, task, entities[place])
    return count


@kernel
def snap(
    imai: ImaiState, objective: Objective, entities: Records[Entity], fitting: NDArray[np.int64]
) -> None:
    """The maps are coarse, and a site must be reached exactly."""
    objective.target_id = objective.target_kind = NONE
    x, y, least = objective.x, objective.y, SNAP * imai.status[0].scale
    nearest = NONE
    for place in fitting:
        distance = distance_between(x, y, entities[unsigned(place)].x, entities[unsigned(place)].y)
        nearest, least = (place, distance) if distance < least else (nearest, least)
    if nearest != NONE:
        entity = entities[nearest]
        objective.x, objective.y = entity.x, entity.y
        objective.target_id, objective.target_kind = entity.id, entity.kind


@kernel
def sally(imai: ImaiState, objective: Objective, guns: Records[Gun]) -> None:
    """Defenders that stand on what they defend get in its way, and are struck first."""
    status, genes = imai.status[0], imai.genes[0]
    if objective.task != DEFEND or genes.sally == 0:
        return
    across, down, least = 0.0, 0.0, 2 * genes.resistance_radius
    for gun in guns:
        distance = distance_between(gun.x, gun.y, objective.x, objective.y)
        if distance < least and gun.side == 1 - status.seat:
            across, down, least = gun.x - objective.x, gun.y - objective.y, distance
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
def muster_enemy(imai: ImaiState, guns: Records[Gun], army: Force) -> None:
    """Sum up the enemy's armed units."""
    clear_force(army)
    for gun in guns:
        if gun.side == 1 - imai.status[0].seat and imai.kinds[gun.kind].role == UNIT:
            join(army, gun.kind, 1.0, gun.health)


@kernel
def suspect_more(imai: ImaiState, entities: Records[Entity]) -> None:
    """Under fog the enemy is expected to have about what the player has, though less is known."""
    army, unseen, lacking = imai.forces[SPARE], imai.forces[SPARE + 1], 0.0
    for entity in entities:
        kind = imai.kinds[entity.kind]
        if entity.alive and kind.role == UNIT and entity.side != NEUTRAL:
            share = imai.genes[0].suspicion if entity.side == imai.status[0].seat else -1.0
            lacking += share * kind.value * entity.health / kind.health
    clear_force(unseen)
    add_unseen(imai, unseen, max(lacking, 0.0))
    for number in range(len(imai.kinds)):
        if unseen.kinds >> number & 1:
            join(army, number, unseen.guns[number], unseen.health[number])


@kernel
def expect_anywhere(imai: ImaiState, task: int, force: Force) -> None:
    """Any objective of a task is to meet a share of the enemy's units, and some that are unseen."""
    genes = imai.genes[0]
    copy_force(force, imai.forces[SPARE], genes.reinforcements[task])
    if task != SCOUT:
        add_unseen(imai, force, genes.caution[task] * imai.status[0].unit_value)


@kernel
def expect_resistance(imai: ImaiState, number: int, anywhere: Force, guns: Records[Gun]) -> None:
    """Add the guns near the place to those that are expected anywhere."""
    status, genes = imai.status[0], imai.genes[0]
    objective = imai.objectives[number]
    resistance, own = imai.forces[number], imai.forces[OWN + number]
    share = genes.reinforcements[objective.task]
    copy_force(resistance, anywhere, 1.0)
    clear_force(own)
    objective.is_unguarded, objective.is_ordinary = objective.task == CAPTURE, True
    if objective.task == SCOUT:  # it does not go to fight
        return
    nearest, farthest = math.inf, max(genes.resistance_radius, genes.raid_radius)
    for gun in guns:
        kind = imai.kinds[unsigned(gun.kind)]
        across, down, reach = gun.x - objective.x, gun.y - objective.y, higher(farthest, kind.range)
        if across * across + down * down > 1.001 * reach * reach:  # no way is shorter than a line
            continue
        distance = length_of_way(imai, gun.x, gun.y, objective.x, objective.y)
        if gun.side != status.seat:
            nearest = lower(nearest, distance)
            if distance <= genes.resistance_radius:
                part = 1.0 - share if kind.role == UNIT else 1.0
                join(resistance, gun.kind, part, part * gun.health)
        elif kind.role == BUILDING and distance <= kind.range:
            join(own, gun.kind, 1.0, kind.health)
    objective.is_unguarded &= nearest > genes.raid_radius
    objective.is_ordinary = nearest > genes.resistance_radius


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
    least = math.inf
    # Of equally near cells, the one on the side away from home.
    toward_x = objective.x + 0.03 * (objective.x - status.home_x)
    toward_y = objective.y + 0.03 * (objective.y - status.home_y)
    for cell in workspace.build_cells[: status.build_points]:
        x, y = centre_of_cell(imai, cell)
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
