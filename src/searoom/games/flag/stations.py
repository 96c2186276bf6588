"""Stations: places that a boat sails to and waits at, before it follows its map.

A station is six genes. Any values have a meaning, so every method can search them.
"""

import numpy as np
from numpy.typing import NDArray

from searoom.games.flag.influence import draw_map
from searoom.games.flag.scenario import STATION_GENES, STATIONS
from searoom.games.flag.state import NOWHERE, Boat, FlagState
from searoom.games.sea.hulls import squared_distance
from searoom.jit import kernel

# USE is above 0 for a place, below 0 to wait where the boat is, and 0 for no station.
# X and Y go from edge to edge. UNTIL is a share of the time limit, and CUE is a boat from 1.
# GAP is in half cells: above 0 the cue must be farther, below 0 nearer, and at 0 sunk.
USE, X, Y, UNTIL, CUE, GAP = range(STATION_GENES)
# A gene has this many steps. UNTIL and CUE count up from 0, and go on from the most negative.
STEPS = 100
GAP_STEPS = 2
# A boat is at its station once it is this near.
NEAR = 1.5

Genes = NDArray[np.int8]


@kernel
def counted(gene: int) -> int:
    return int(gene if gene >= 0 else gene + STEPS + 1)


@kernel
def share_of(steps: int, whole: int) -> int:
    """Uncompiled, a gene's product would keep its 8 bits, were it not for `int`."""
    return (int(steps) * whole + STEPS // 2) // STEPS


@kernel
def keep_stations(battle: FlagState, mover: int) -> None:
    """Move a boat on from the stations whose wait is over, and from the last to its map."""
    boat, has_left = battle.boats[mover], False
    while boat.stage < STATIONS:
        genes = battle.weights[mover, battle.rules.station_column + boat.stage * STATION_GENES :]
        if genes[USE]:
            station = station_node(battle, boat, genes)
            if has_left or not boat.is_stationed or station != boat.station:
                set_out(battle, mover, station, True)
            boat.sails_through = may_leave(battle, mover, genes)
            if not (boat.sails_through and is_at_station(boat)):
                return
        boat.stage, has_left = boat.stage + 1, True
    if boat.is_stationed:
        set_out(battle, mover, NOWHERE, False)


@kernel
def station_node(battle: FlagState, boat: Boat, genes: Genes) -> int:
    chart = battle.rules.chart
    x = share_of(genes[X] + STEPS // 2, chart.width - 1)
    y = share_of(genes[Y] + STEPS // 2, chart.height - 1)
    node = battle.rules.cells[(y + 1) * chart.stride + x + 1].nearest_water
    return node if genes[USE] > 0 and chart.waters[node] == chart.waters[boat.node] else NOWHERE


@kernel
def set_out(battle: FlagState, mover: int, station: int, is_stationed: bool) -> None:
    """On the way to a station a boat has no use for its lowest cell, so its map is let go."""
    boat = battle.boats[mover]
    if not boat.keeps_map:
        draw_map(battle, mover)
    boat.station, boat.is_stationed, boat.keeps_map = station, is_stationed, not is_stationed
    boat.must_plan = True


@kernel
def is_at_station(boat: Boat) -> bool:
    if boat.station == NOWHERE:
        return True
    is_near = squared_distance(boat, boat.destination_x, boat.destination_y) <= NEAR * NEAR
    return not boat.must_plan and (is_near or boat.waypoint >= boat.route_length)


@kernel
def may_leave(battle: FlagState, mover: int, genes: Genes) -> bool:
    if battle.status[0].tick < share_of(counted(genes[UNTIL]), battle.rules.ticks):
        return False
    number = (counted(genes[CUE]) - 1) % len(battle.boats)
    cue, gap = battle.boats[number], genes[GAP] / GAP_STEPS
    if genes[CUE] == 0 or number == mover or not cue.afloat:
        return True
    squared = squared_distance(battle.boats[mover], cue.x, cue.y)
    return bool(squared > gap * gap if gap > 0 else squared < gap * gap)
