"""Each boat's influence map (the tactics paper, III.B).

An enemy adds v − d·v/r out to its firing range r; a friend or the flag adds v to its one cell.
Under those lie the shore and the group's areas (section V), which never change in a game.
Maps are updated in place when an entity changes cell or sinks, never rebuilt during a game.
"""

import numpy as np
from numpy.typing import NDArray

from searoom._kernel import kernel, large_kernel
from searoom.games.flag.state import AREA, BLOCK, NOWHERE, REACH_STEPS, SHORE, UNIT, Battle, Boat
from searoom.sea.weapons import NOBODY
from searoom.spatial._bits import lowest_bit, unsigned
from searoom.spatial._sight import centre_of, node_at

Map = NDArray[np.int32]

# Added to cells that a boat cannot sail to. It is far above any sum of influences.
UNREACHABLE = 1 << 30
# In place of a block's least value, once the block has changed.
UNKNOWN = -(1 << 31)


@kernel
def flag_node(battle: Battle) -> int:
    return node_at(battle.rules.flag_x, battle.rules.flag_y, battle.rules.chart.stride)


@kernel
def draw_maps(battle: Battle) -> None:
    """Build every map from nothing."""
    waters, flag = battle.rules.chart.waters, len(battle.boats)
    for mover in range(len(battle.maps)):
        values, lows = battle.maps[mover], battle.lows[mover]
        own_water = waters[battle.boats[mover].node]
        for node in range(len(waters)):
            values[node] = 0 if waters[node] == own_water else UNREACHABLE
        for block in range(len(lows)):
            lows[block] = 0
        if battle.weights.shape[1] > flag + 1:
            lay_ground(battle, mover)
        add_mark(values, lows, flag_node(battle), int(battle.weights[mover, flag]))
        battle.boats[mover].stale = True
    for entity in range(len(battle.boats)):
        if battle.boats[entity].afloat:
            stamp(battle, entity, 1)


@large_kernel
def lay_ground(battle: Battle, mover: int) -> None:
    values, floor = battle.maps[mover], 0
    for node in range(len(battle.rules.cells)):
        if values[node] == 0:
            values[node] = shore_part(battle, mover, node) + area_part(battle, mover, node)
            floor = min(floor, int(values[node]))
    battle.boats[mover].floor = floor
    for block in range(battle.lows.shape[1]):
        battle.lows[mover, block] = UNKNOWN


@kernel
def shore_part(battle: Battle, mover: int, node: int) -> int:
    """The shore fades as an enemy does, from the cells beside land out to the boat's reach."""
    if not battle.rules.chart.has_land:
        return 0
    column, gap = len(battle.boats) + SHORE, REACH_STEPS * battle.rules.cells[node].shore_gap
    reach = abs(int(battle.weights[mover, column + 1]))
    return int(battle.weights[mover, column]) * int(UNIT * (1 - gap / reach)) if gap < reach else 0


@kernel
def area_part(battle: Battle, mover: int, node: int) -> int:
    column = battle.rules.cells[node].area_column
    return UNIT * int(battle.weights[mover, column]) if column else 0


@kernel
def stamp(battle: Battle, entity: int, sign: int) -> None:
    """Add a boat's influence at its node to every map, or with `sign` −1 take it away."""
    source, chart = battle.boats[entity], battle.rules.chart
    for mover in range(len(battle.maps)):
        boat, weight = battle.boats[mover], sign * int(battle.weights[mover, entity])
        if weight == 0 or not boat.afloat:
            continue
        values, lows = battle.maps[mover], battle.lows[mover]
        if boat.side == source.side:
            add_mark(values, lows, source.node, weight)
            boat.stale |= source.node == boat.lowest or values[source.node] <= boat.lowest_value
        else:
            footprint = battle.rules.footprints[source.side]
            add_footprint(
                values, lows, (chart.height + 2, chart.stride), footprint, source.node, weight
            )
            boat.stale = True


@kernel
def add_mark(values: Map, lows: Map, node: int, weight: int) -> None:
    values[unsigned(node)] += weight * UNIT
    lows[unsigned(node // BLOCK)] = UNKNOWN


@large_kernel
def add_footprint(
    values: Map, lows: Map, shape: tuple[int, int], footprint: Map, node: int, weight: int
) -> None:
    size, (rows, stride) = len(footprint), shape
    top, left = node // stride - size // 2, node % stride - size // 2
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
    least, first, last = least_blocks(values, lows)
    boat.lowest, boat.lowest_value, boat.stale = NOWHERE, min(least, -1), False
    if least == 0:
        return
    x, y = centre_of(boat.node if boat.destination == NOWHERE else boat.destination, stride)
    best = np.inf
    for block in range(first, last + 1):
        places = places_of(values, block, least) if lows[unsigned(block)] == least else 0
        while places:
            node = block * BLOCK + lowest_bit(places)
            places &= places - 1
            rank = remoteness(node, x, y, start, stride)
            if rank < best:
                boat.lowest, best = node, rank


@kernel
def least_blocks(values: Map, lows: Map) -> tuple[int, int, int]:
    """Return the least value if it is negative, or else 0; and the first and last block with it."""
    least, first, last = 0, 0, 0
    for block in range(len(lows)):
        if lows[block] < 0:
            if lows[block] == UNKNOWN:
                lows[block] = least_in_block(values, block)
            first = block if lows[block] < least else first
            last = block if lows[block] <= least else last
            least = min(least, int(lows[block]))
    return least, first, last


@kernel
def least_in_block(values: Map, block: int) -> np.int32:
    least = np.int32(0)
    for offset in range(BLOCK):
        least = min(least, values[unsigned(block * BLOCK + offset)])
    return least


@kernel
def places_of(values: Map, block: int, wanted: int) -> int:
    """Return a bit for each node of a block that holds `wanted`."""
    places = 0
    for offset in range(BLOCK):
        places |= int(values[unsigned(block * BLOCK + offset)] == wanted) << offset
    return places


@kernel
def remoteness(node: int, x: float, y: float, start: Boat, stride: int) -> float:
    """Rank by distance; then ahead of the boat's first heading, then to its starboard."""
    node_x, node_y = centre_of(node, stride)
    across, down = node_x - x, node_y - y
    ahead = across * start.heading_x + down * start.heading_y
    starboard = down * start.heading_x - across * start.heading_y
    return across * across + down * down - ahead * 2.0**-12 - starboard * 2.0**-24


@kernel
def strongest_pull(battle: Battle, mover: int, node: int) -> int:
    """Return the entity that lowers `node` most on a boat's map; of equals, the first listed.

    The ground is broad, so it is the objective only where no entity picks the cell.
    """
    strongest, least = NOBODY, 0
    for entity in range(len(battle.boats) + 1):
        part = int(battle.weights[mover, entity]) * share_at(battle, mover, entity, node)
        if part < least:
            strongest, least = entity, part
    shore, area = shore_part(battle, mover, node), area_part(battle, mover, node)
    if strongest == NOBODY and min(shore, area) < 0:
        return len(battle.boats) + (SHORE if shore <= area else AREA)
    return strongest


@kernel
def share_at(battle: Battle, mover: int, entity: int, node: int) -> int:
    """Return how much of an entity's weight falls on `node`, in 1/UNIT."""
    if entity == len(battle.boats):
        return UNIT * int(node == flag_node(battle))
    source, stride = battle.boats[entity], battle.rules.chart.stride
    if not source.afloat:
        return 0
    if source.side == battle.boats[mover].side:
        return UNIT * int(node == source.node)
    radius = battle.rules.footprints.shape[1] // 2
    down, across = node // stride - source.node // stride, node % stride - source.node % stride
    if max(abs(down), abs(across)) > radius:
        return 0
    return int(battle.rules.footprints[source.side, radius + down, radius + across])
