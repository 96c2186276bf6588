"""Each boat's influence map (the tactics paper, III.B).

An enemy adds v − d·v/r out to its firing range r; a friend or the flag adds v to its one cell.
Maps are updated in place when an entity changes cell or sinks, never rebuilt during a game.
"""

import numpy as np
from numpy.typing import NDArray

from searoom._kernel import kernel, large_kernel
from searoom.games.flag.state import NOWHERE, UNIT, Battle, Boat
from searoom.sea.weapons import NOBODY
from searoom.spatial._bits import unsigned
from searoom.spatial._sight import centre_of, node_at

# Added to cells that a boat cannot sail to. It is far above any sum of influences.
UNREACHABLE = 1 << 30
# Nodes whose least value is found in one vectorised sweep.
SWEEP = 64


@kernel
def flag_node(battle: Battle) -> int:
    return node_at(battle.rules.flag_x, battle.rules.flag_y, battle.rules.chart.stride)


@kernel
def draw_maps(battle: Battle) -> None:
    """Build every map from nothing."""
    waters, flag = battle.rules.chart.waters, len(battle.boats)
    for mover in range(len(battle.maps)):
        values, own_water = battle.maps[mover], waters[battle.boats[mover].node]
        for node in range(len(values)):
            values[node] = 0 if waters[node] == own_water else UNREACHABLE
        values[flag_node(battle)] += int(battle.weights[mover, flag]) * UNIT
        battle.boats[mover].stale = True
    for entity in range(len(battle.boats)):
        if battle.boats[entity].afloat:
            stamp(battle, entity, 1)


@kernel
def stamp(battle: Battle, entity: int, sign: int) -> None:
    """Add a boat's influence at its node to every map, or with `sign` −1 take it away."""
    source, chart = battle.boats[entity], battle.rules.chart
    for mover in range(len(battle.maps)):
        boat, weight = battle.boats[mover], sign * int(battle.weights[mover, entity])
        if weight == 0 or not boat.afloat:
            continue
        values = battle.maps[mover]
        if boat.side == source.side:
            values[source.node] += weight * UNIT
            boat.stale |= source.node == boat.lowest or values[source.node] <= boat.lowest_value
        else:
            footprint = battle.rules.footprints[source.side]
            add_footprint(values, chart.stride, footprint, source.node, weight)
            boat.stale = True


@large_kernel
def add_footprint(
    values: NDArray[np.int32], stride: int, footprint: NDArray[np.int32], node: int, weight: int
) -> None:
    size = len(footprint)
    top, left = node // stride - size // 2, node % stride - size // 2
    for down in range(max(0, -top), min(size, len(values) // stride - top)):
        row_start = (top + down) * stride + left
        for across in range(max(0, -left), min(size, stride - left)):
            share = footprint[unsigned(down), unsigned(across)]
            values[unsigned(row_start + across)] += weight * share


@large_kernel
def find_lowest(boat: Boat, start: Boat, values: NDArray[np.int32], stride: int) -> None:
    """Set the boat's lowest node, if any is negative.

    Of equally low cells it takes the nearest to its destination, so a tie never makes it waver.
    """
    boat.lowest, boat.lowest_value, boat.stale = NOWHERE, -1, False
    least = np.int32(0)
    for node in range(len(values)):
        least = min(least, values[node])
    if least == 0:
        return
    boat.lowest_value = int(least)
    x, y = centre_of(boat.node if boat.destination == NOWHERE else boat.destination, stride)
    best = np.inf
    for first in range(0, len(values), SWEEP):
        if holds(values, min(first, max(len(values) - SWEEP, 0)), least):
            for node in range(first, min(first + SWEEP, len(values))):
                if values[unsigned(node)] == least:
                    rank = remoteness(node, x, y, start, stride)
                    if rank < best:
                        boat.lowest, best = node, rank


@kernel
def holds(values: NDArray[np.int32], first: int, wanted: np.int32) -> bool:
    """Say whether the sweep from `first` may hold `wanted`, which is the least of all."""
    if len(values) < SWEEP:
        return True
    least = np.int32(0)
    for offset in range(SWEEP):
        least = min(least, values[unsigned(first + offset)])
    return bool(least == wanted)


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
    """Return the entity that lowers `node` most on a boat's map; of equals, the first listed."""
    strongest, least = NOBODY, 0
    for entity in range(len(battle.boats) + 1):
        part = int(battle.weights[mover, entity]) * share_at(battle, mover, entity, node)
        if part < least:
            strongest, least = entity, part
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
