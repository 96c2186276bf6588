"""Each boat's influence map (the tactics paper, III.B).

An enemy adds v − d·v/r out to its firing range r; a friend or a flag adds v to its one cell.
Under those lie the shore and the group's areas (section V), which never change in a game.
Maps are updated in place when an entity changes cell or sinks, never rebuilt during a game.
"""

import numpy as np
from numpy.typing import NDArray

from searoom.games.flag.footprints import UNIT, direction_of
from searoom.games.flag.state import AREA, BLOCK, NOWHERE, REACH_STEPS, SHORE, Boat, FlagState
from searoom.games.sea.weapons import NOBODY
from searoom.jit import kernel, large_kernel
from searoom.jit.bits import lowest_bit, unsigned
from searoom.jit.simd import lanes_holding, least_in_block
from searoom.spatial.kernels.sight import centre_of

Map = NDArray[np.int32]

# Added to cells that a boat cannot sail to. It is far above any sum of influences.
UNREACHABLE = 1 << 30
# In place of a block's least value, once the block has changed.
UNKNOWN = -(1 << 31)


@kernel
def widened(number: int) -> int:
    """Numba's `int` keeps a number's width, and a kernel is compiled anew for each width."""
    return int(np.int64(number))


@kernel
def entity_count(battle: FlagState) -> int:
    return len(battle.boats) + len(battle.flags)


@large_kernel
def draw_map(battle: FlagState, mover: int) -> None:
    """Build a boat's map anew. When weights have changed, build the maps in order."""
    is_copy = resembles_previous(battle, mover)
    if is_copy:
        copy_previous_map(battle, mover)
    else:
        draw_ground(battle, mover)
    for entity in range(entity_count(battle)):
        drawn = widened(battle.weights[mover - 1, entity]) if is_copy else 0
        if battle.weights[mover, entity] != drawn:
            add_entity(battle, mover, entity, widened(battle.weights[mover, entity]) - drawn)
    battle.boats[mover].stale = True


@kernel
def add_entity(battle: FlagState, mover: int, entity: int, weight: int) -> None:
    if entity >= len(battle.boats):
        flag = battle.flags[entity - len(battle.boats)]
        if flag.captor == NOBODY:
            add_mark(battle.maps[mover], battle.lows[mover], flag.node, weight)
    elif battle.boats[entity].afloat:
        add_influence(battle, mover, battle.boats[entity], battle.boats[entity].node, weight)


@kernel
def resembles_previous(battle: FlagState, mover: int) -> bool:
    """Say whether a map is quicker made from the one before, by the weights that differ."""
    if mover == 0 or not battle.boats[mover - 1].keeps_map:
        return False
    boat, previous, waters = battle.boats[mover], battle.boats[mover - 1], battle.rules.chart.waters
    if boat.side != previous.side or waters[boat.node] != waters[previous.node]:
        return False
    saved = 0
    for column in range(battle.rules.station_column or battle.weights.shape[1]):
        weight = battle.weights[mover, column]
        differs = weight != battle.weights[mover - 1, column]
        if differs and column >= entity_count(battle):
            return False
        saved += int(weight != 0) - int(differs)
    return saved > 0


@kernel
def copy_previous_map(battle: FlagState, mover: int) -> None:
    for layer in (battle.maps, battle.lows):
        row, previous = layer[mover], layer[mover - 1]
        for place in range(len(row)):
            row[place] = previous[place]
    battle.boats[mover].floor = battle.boats[mover - 1].floor


@kernel
def draw_ground(battle: FlagState, mover: int) -> None:
    boat, waters = battle.boats[mover], battle.rules.chart.waters
    values, lows, own_water = battle.maps[mover], battle.lows[mover], waters[boat.node]
    for node in range(len(waters)):
        values[node] = 0 if waters[node] == own_water else UNREACHABLE
    for block in range(len(lows)):
        lows[block] = 0
    boat.floor = 0
    if minds_ground(battle, mover):
        lay_ground(battle, mover)


@kernel
def minds_ground(battle: FlagState, mover: int) -> bool:
    first_area, rules = entity_count(battle), battle.rules
    if rules.chart.has_land:
        if battle.weights[mover, first_area] and battle.weights[mover, first_area + 1]:
            return True
        first_area += 2
    areas = 0
    for column in range(first_area, rules.station_column or battle.weights.shape[1]):
        areas |= battle.weights[mover, column]
    return areas != 0


@large_kernel
def lay_ground(battle: FlagState, mover: int) -> None:
    values, floor = battle.maps[mover], 0
    for node in range(len(battle.rules.cells)):
        if values[node] == 0:
            values[node] = shore_part(battle, mover, node) + area_part(battle, mover, node)
            floor = min(floor, int(values[node]))
    battle.boats[mover].floor = floor
    for block in range(len(values) // BLOCK):
        battle.lows[mover, block] = UNKNOWN


@kernel
def shore_part(battle: FlagState, mover: int, node: int) -> int:
    """The shore fades as an enemy does, from the cells beside land out to the boat's reach."""
    if not battle.rules.chart.has_land:
        return 0
    column = entity_count(battle)
    steps = REACH_STEPS * battle.rules.cells[node].shore_distance
    reach = abs(int(battle.weights[mover, column + 1]))
    weight = int(battle.weights[mover, column])
    return weight * int(UNIT * (1 - steps / reach)) if steps < reach else 0


@kernel
def area_part(battle: FlagState, mover: int, node: int) -> int:
    column = battle.rules.cells[node].area_column
    return UNIT * int(battle.weights[mover, column]) if column else 0


@kernel
def stamp(battle: FlagState, entity: int, before: int, after: int) -> None:
    """Move a boat's influence on every map from one node to another. Either may be NOWHERE."""
    source = battle.boats[unsigned(entity)]
    for mover in range(len(battle.maps)):
        weight = np.int64(battle.weights[mover, unsigned(entity)])
        if weight == 0 or not battle.boats[mover].keeps_map:
            continue
        for node, change in ((np.int64(before), -weight), (np.int64(after), weight)):
            if node != NOWHERE:
                add_influence(battle, mover, source, int(node), int(change))


@kernel
def add_influence(battle: FlagState, mover: int, source: Boat, node: int, weight: int) -> None:
    boat, chart = battle.boats[mover], battle.rules.chart
    values, lows = battle.maps[mover], battle.lows[mover]
    if boat.side == source.side:
        value = add_mark(values, lows, node, weight)
        # No cell that is only as low can draw a boat from its destination.
        keeps_ties = (boat.lowest == boat.destination) & (boat.lowest != NOWHERE)
        boat.stale |= (node == boat.lowest) | (value + keeps_ties <= boat.lowest_value)
    else:
        shape = chart.height + 2, chart.stride, source.radius
        add_footprint(values, lows, shape, battle.rules.footprints[source.footprint], node, weight)
        boat.stale = True


@kernel
def turn_footprint(battle: FlagState, entity: int) -> None:
    boat = battle.boats[entity]
    turned = boat.first_footprint + direction_of(boat)
    if turned != boat.footprint:
        for before, after in ((boat.node, NOWHERE), (NOWHERE, boat.node)):
            stamp(battle, entity, before, after)
            boat.footprint = turned


@kernel
def add_mark(values: Map, lows: Map, node: int, weight: int) -> int:
    """Return the node's new value."""
    block, before = unsigned(node // BLOCK), int(values[unsigned(node)])
    values[unsigned(node)] = after = before + weight * UNIT
    has_risen = (before == lows[block]) & (before < 0) & (weight > 0)
    lows[block] = UNKNOWN if has_risen else min(lows[block], after)
    return after


@large_kernel
def add_footprint(
    values: Map, lows: Map, shape: tuple[int, int, int], footprint: Map, node: int, weight: int
) -> None:
    """`shape` is the map's rows and stride, and the footprint's radius."""
    rows, stride, radius = shape
    size, top, left = 2 * radius + 1, node // stride - radius, node % stride - radius
    first, stop = max(0, -left), min(size, stride - left)
    for down in range(max(0, -top), min(size, rows - top)):
        row_start = (top + down) * stride + left
        for across in range(first, stop):
            share = footprint[unsigned(down), unsigned(across)]
            values[unsigned(row_start + across)] += weight * share
        for block in range((row_start + first) // BLOCK, (row_start + stop - 1) // BLOCK + 1):
            lows[unsigned(block)] = UNKNOWN


@large_kernel
def find_lowest(boat: Boat, start: Boat, values: Map, lows: Map, stride: int) -> None:
    """Set the boat's lowest node, if any is negative.

    Of equally low cells it takes the nearest to its destination, so a tie never makes it waver.
    """
    least = least_of_map(values, lows)
    boat.lowest, boat.lowest_value, boat.stale = NOWHERE, min(least, -1), False
    if least == 0:
        return
    near = boat.node if boat.destination == NOWHERE else boat.destination
    for group in range(len(lows) // BLOCK):
        blocks = lanes_holding(lows, group, least)
        while blocks:
            block = group * BLOCK + lowest_bit(blocks)
            blocks &= blocks - 1
            lanes = lanes_holding(values, block, least)
            while lanes:
                node = block * BLOCK + lowest_bit(lanes)
                lanes &= lanes - 1
                if boat.lowest == NOWHERE or is_nearer(node, boat.lowest, near, start, stride):
                    boat.lowest = node


@kernel
def least_of_map(values: Map, lows: Map) -> int:
    """Return the least value if it is negative, or else 0."""
    least = 0
    for group in range(len(lows) // BLOCK):
        low = least_in_block(lows, group)
        if low == UNKNOWN:
            blocks = lanes_holding(lows, group, UNKNOWN)
            while blocks:
                block = group * BLOCK + lowest_bit(blocks)
                blocks &= blocks - 1
                lows[unsigned(block)] = min(least_in_block(values, block), 0)
            low = least_in_block(lows, group)
        least = min(least, low)
    return least


@large_kernel
def is_nearer(node: int, other: int, near: int, start: Boat, stride: int) -> bool:
    x, y = centre_of(near, stride)
    return remoteness(node, x, y, start, stride) < remoteness(other, x, y, start, stride)


@kernel
def remoteness(node: int, x: float, y: float, start: Boat, stride: int) -> float:
    """Rank by distance; then ahead of the boat's first heading, then to its starboard."""
    node_x, node_y = centre_of(node, stride)
    across, down = node_x - x, node_y - y
    ahead = across * start.heading_x + down * start.heading_y
    starboard = down * start.heading_x - across * start.heading_y
    return across * across + down * down - ahead / 4096 - starboard / (4096 * 4096)


@kernel
def strongest_pull(battle: FlagState, mover: int, node: int) -> int:
    """Return the entity that lowers `node` most on a boat's map; of equals, the first listed.

    The ground is broad, so it is the objective only where no entity picks the cell.
    """
    strongest, least = NOBODY, 0
    for entity in range(entity_count(battle)):
        weight = int(battle.weights[mover, entity])
        part = weight * share_at(battle, mover, entity, node) if weight < 0 else 0
        if part < least:
            strongest, least = entity, part
    shore, area = shore_part(battle, mover, node), area_part(battle, mover, node)
    if strongest == NOBODY and min(shore, area) < 0:
        return entity_count(battle) + (SHORE if shore <= area else AREA)
    return strongest


@kernel
def share_at(battle: FlagState, mover: int, entity: int, node: int) -> int:
    """Return how much of an entity's weight falls on `node`, in 1/UNIT."""
    if entity >= len(battle.boats):
        flag = battle.flags[entity - len(battle.boats)]
        return UNIT * int(node == flag.node and flag.captor == NOBODY)
    source, stride = battle.boats[entity], battle.rules.chart.stride
    if not source.afloat:
        return 0
    if source.side == battle.boats[mover].side:
        return UNIT * int(node == source.node)
    radius = source.radius
    down, across = node // stride - source.node // stride, node % stride - source.node % stride
    if max(abs(down), abs(across)) > radius:
        return 0
    return int(battle.rules.footprints[source.footprint, radius + down, radius + across])
