"""Under fog: remember what was seen, fade it, and note which places have been in sight."""

import numpy as np
from numpy.typing import NDArray

from searoom.arena.catalogue import BUILDING, DEPOSIT, UNIT
from searoom.arena.fog import is_landmark, is_seen
from searoom.arena.view import NEUTRAL, Entity
from searoom.imai.mapping import cells_within, distance_between
from searoom.imai.state import (
    IN_SIGHT,
    LAST_SEEN,
    MAP_SIDE,
    NONE,
    OUTLOOKS,
    UNSEEN,
    FogMemory,
    ImaiState,
    Outlook,
)
from searoom.jit import Records, kernel, large_kernel
from searoom.jit.bits import higher, lower, lowest_bit, single_bit, unsigned
from searoom.spatial.kernels.sight import blocked_in_box, in_sight, node_at

# The id of the enemy's base, for as long as it is only expected.
EXPECTED = -2
# The seconds after which a place counts as wholly unseen.
STALE = 60.0
# The share of its health below which a unit that vanishes is taken to have sunk.
SINKING = 0.7
SHORT = 0.99


@large_kernel
def recall(
    imai: ImaiState,
    fog: FogMemory,
    entities: Records[Entity],
    time: float,
    known: Records[Entity],
) -> int:
    """Write the view's entities into `known`, and then those remembered. Return how many."""
    status, own = imai.status[0], 0
    has_smoke = False
    for place in range(len(entities)):
        known[place] = entities[place]
        entity = known[place]
        has_smoke |= imai.kinds[entity.kind].hides
        if entity.alive and entity.side == status.seat:
            fog.watchers[own] = place
            own += 1
        if entity.alive and is_landmark(imai.kinds[entity.kind]):
            recall_landmark(imai, fog, entity, time)
        elif (
            entity.alive and entity.side != status.seat and imai.kinds[entity.kind].role <= BUILDING
        ):
            note(imai, fog, entity, time)
    count, kept = len(entities), 0
    for number in range(status.sightings):
        sighting = fog.sightings[number]
        is_missing = fog.seen_at[number] < time and not is_landmark(imai.kinds[sighting.kind])
        if is_missing and count < len(known):
            known[count] = sighting
            is_in_sight = is_seen(
                known[: count + 1], imai.kinds, fog.is_open, fog.watchers[:own], count, has_smoke
            )
            if not is_still_there(imai, fog, number, time, is_in_sight):
                continue
            known[count] = sighting
            fade(imai, known[count], time - fog.seen_at[number])
            count += 1
        fog.sightings[kept], fog.seen_at[kept] = sighting, fog.seen_at[number]
        kept += 1
    status.sightings, status.recalled_at = kept, time
    return count


@kernel
def sighting_of(imai: ImaiState, fog: FogMemory, entity: Entity) -> int:
    is_base = imai.kinds[entity.kind].vital
    for number in range(imai.status[0].sightings):
        if fog.sightings[number].id == entity.id:
            return number
    is_expected = imai.status[0].sightings > 0 and fog.sightings[0].id == EXPECTED
    return 0 if is_base and is_expected else NONE


@kernel
def note(imai: ImaiState, fog: FogMemory, entity: Entity, time: float) -> None:
    number, status = sighting_of(imai, fog, entity), imai.status[0]
    if number == NONE and status.sightings < len(fog.sightings):
        number = status.sightings
        status.sightings += 1
    if number != NONE:
        fog.sightings[number], fog.seen_at[number] = entity, time


@kernel
def recall_landmark(imai: ImaiState, fog: FogMemory, site: Entity, time: float) -> None:
    """A site in the fog is the enemy's if it was anyone's, or is long unseen on the far side."""
    if not site.hidden:
        note(imai, fog, site, time)
        return
    status, number = imai.status[0], sighting_of(imai, fog, site)
    age = time - (0.0 if number == NONE else fog.seen_at[number])
    from_home = distance_between(site.x, site.y, status.home_x, status.home_y)
    is_far = distance_between(site.x, site.y, status.enemy_x, status.enemy_y) < from_home
    is_taken = imai.kinds[site.kind].role != DEPOSIT and is_far and age > STALE
    if number != NONE:
        site.health = fog.sightings[number].health
        is_taken |= fog.sightings[number].side != NEUTRAL
    if is_taken:
        site.side = 1 - status.seat


@kernel
def is_still_there(
    imai: ImaiState, fog: FogMemory, number: int, time: float, is_in_sight: bool
) -> bool:
    """A unit that is not where it was has sunk if it was hurt, and else is making for its home."""
    status, sighting = imai.status[0], fog.sightings[number]
    kind = imai.kinds[sighting.kind]
    if kind.role != UNIT:
        return not is_in_sight
    was_just_seen = fog.seen_at[number] == status.recalled_at
    if is_in_sight and was_just_seen and sighting.health < SINKING * kind.health:
        return False
    if is_in_sight:
        way = distance_between(sighting.x, sighting.y, status.enemy_x, status.enemy_y)
        share = min(kind.speed * (time - status.recalled_at) / (way + 1e-9), 1.0)
        sighting.x += share * (status.enemy_x - sighting.x)
        sighting.y += share * (status.enemy_y - sighting.y)
    return bool(time - fog.seen_at[number] < imai.genes[0].memory)


@kernel
def fade(imai: ImaiState, remembered: Entity, age: float) -> None:
    """A unit counts for less as time passes. A building stays as it was."""
    remembered.hidden = True
    if imai.kinds[remembered.kind].role == UNIT:
        remembered.health *= 1 - age / imai.genes[0].memory


@large_kernel
def survey_sight(
    imai: ImaiState, fog: FogMemory, entities: Records[Entity], time: float, cell_size: float
) -> None:
    """Bring the maps of what is in sight, and of what has gone unseen, up to date."""
    in_view = fog.in_view
    for row in range(len(in_view)):
        in_view[row] = 0
    # Those that have not moved go first, as the others then have less to trace.
    for is_moving in (False, True):
        for entity in entities:
            sight = imai.kinds[unsigned(entity.kind)].sight
            if entity.alive & (entity.side == imai.status[0].seat) & (sight != 0):
                outlook = fog.outlooks[entity.id & (OUTLOOKS - 1)]
                is_same = outlook.x == entity.x and outlook.y == entity.y and outlook.sight == sight
                if is_same and not is_moving:
                    look_again(imai, fog, outlook, cell_size)
                elif is_moving:
                    outlook.x, outlook.y, outlook.sight = entity.x, entity.y, sight
                    outlook.is_traced &= is_same
                    if not outlook.is_traced:
                        look_round(imai, fog, outlook, cell_size, in_view)
    age_layers(imai.layers, in_view, time)


@kernel
def age_layers(layers: NDArray[np.float64], in_view: NDArray[np.int64], time: float) -> None:
    for row in range(layers.shape[1]):
        cells = in_view[row]
        while cells:
            layers[LAST_SEEN, row, unsigned(lowest_bit(cells))] = time
            cells &= cells - 1
    flat = layers.reshape(len(layers), layers.size // len(layers))
    for cell in range(flat.shape[1]):
        age = time - flat[LAST_SEEN, cell]
        flat[IN_SIGHT, cell], flat[UNSEEN, cell] = 1.0 if age == 0 else 0.0, lower(age / STALE, 1.0)


@kernel
def look_again(imai: ImaiState, fog: FogMemory, outlook: Outlook, cell_size: float) -> None:
    """The land never changes, so a watcher that stays where it is has its lines traced once."""
    if not outlook.is_traced:
        for row in range(MAP_SIDE):
            outlook.cells[row] = 0
        look_round(imai, fog, outlook, cell_size, outlook.cells[:])
        outlook.is_traced = True
    for row in range(MAP_SIDE):
        fog.in_view[row] |= outlook.cells[row]


@large_kernel
def look_round(
    imai: ImaiState, fog: FogMemory, watcher: Outlook, cell_size: float, seen: NDArray[np.int64]
) -> None:
    """Set the bit of each cell in sight that `seen` lacks."""
    status, sight, (_, rows, columns) = imai.status[0], watcher.sight, imai.layers.shape
    top, bottom = cells_within(watcher.y - status.origin_y, sight, cell_size, rows)
    left, right = cells_within(watcher.x - status.origin_x, sight, cell_size, columns)
    for row in range(top, bottom if left < right else top):
        down = status.origin_y + row * cell_size - watcher.y
        unseen = (single_bit(right) - single_bit(left)) & ~seen[row]
        while unseen:
            column = lowest_bit(unseen)
            unseen &= unseen - 1
            across = status.origin_x + column * cell_size - watcher.x
            if across * across + down * down <= sight * sight:
                # A cell's centre may lie on a corner, so stop short of it, on the watcher's side.
                x, y = watcher.x + SHORT * across, watcher.y + SHORT * down
                seen[row] |= int(is_clear(fog, watcher.x, watcher.y, x, y)) << column


@kernel
def is_clear(fog: FogMemory, x: float, y: float, to_x: float, to_y: float) -> bool:
    height, stride = fog.is_open.shape
    is_short = (higher(x, to_x) <= stride - 3) & (higher(y, to_y) <= height - 3)
    if is_short & (lower(lower(x, y), lower(to_x, to_y)) >= 0):
        last = node_at(to_x, to_y, stride)
        if not fog.cells[unsigned(last)]:  # a line is stopped by the cell that it ends in
            return last == node_at(x, y, stride)
        if blocked_in_box(fog.blocked_before, stride, x, y, to_x, to_y) == 0:
            return True
    return in_sight(fog.cells, stride, x, y, to_x, to_y)
