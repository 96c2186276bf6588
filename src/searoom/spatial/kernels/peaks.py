"""Find a map's local maxima. Blocked cells are −inf.

A *node* numbers a cell by rows, in the map with a border one cell wide round it.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from searoom._numbers import HUGE
from searoom.jit import Records, kernel, large_kernel, new_records
from searoom.jit.bits import higher, lower, lowest_bit, unsigned
from searoom.spatial.kernels.sorting import sort_rows

Floats = NDArray[np.float64]

# Values that differ by less than this share of their size are level: a ridge between two cones is
# flat in theory, and rough in its last bits.
ROUGHNESS = 1e-12
BAD_VALUE = -1
SLOPE, MAYBE, FLOODED, CROWDED = range(4)
# The columns of `Zoning.peaks`, in the order that ranks them.
MINUS_VALUE, FROM_HOME, BEARING, NODE = range(4)
# The steps to a cell's neighbours.
_DOWN, _ACROSS = np.array([0, -1, -1, -1, 0, 1, 1, 1]), np.array([-1, 0, -1, 1, 1, -1, 0, 1])


class Zone:
    """An objective, with the same fields in the same order."""

    row: int
    column: int
    x: float
    y: float
    raw_benefit: float


class Zoning(NamedTuple):
    """Memory for zoning maps of one shape."""

    values: Floats  # by node, for a map that is given as a list
    map: Floats  # the same memory by row and column, with the border in two last columns
    states: NDArray[np.uint8]
    words: NDArray[np.int64]  # the same memory as `states`
    plateau: NDArray[np.int32]
    listed: NDArray[np.int32]  # nodes
    peaks: Floats
    zones: Records[Zone]
    stride: int
    highest: Floats  # of three rows, in each column


def new_zoning(rows: int, columns: int) -> Zoning:
    nodes = (rows + 2) * (columns + 2)
    # Cells that touch are both peaks only when roughness splits a plateau; most rows stay unused.
    peaks, zones = np.empty((rows * columns, 4)), new_records(Zone, rows * columns)
    values, words = np.full(nodes, -math.inf), np.zeros(nodes // 8 + 1, np.int64)
    plateau, listed = np.empty(nodes, np.int32), np.empty(nodes, np.int32)
    states, highest = words.view(np.uint8), np.full(columns + 2, -math.inf)
    stride = columns + 2
    as_map = values[stride + 1 : (rows + 1) * stride + 1].reshape(rows, stride)
    return Zoning(values, as_map, states, words, plateau, listed, peaks, zones, stride, highest)


@large_kernel
def find_peaks(
    zoning: Zoning,
    values: Floats,
    above: float,
    spacing: float,
    most: int,
    home: tuple[float, float],
    placing: tuple[float, float, float],
) -> int:
    """Fill `zoning.zones` with a map's best peaks, and return their count, or BAD_VALUE.

    `home` is a (row, column) counted with the border. Of equals, the nearer to it is preferred.
    `placing` is the grid's origin, x and y, and its cell size.
    """
    for row in range(len(values)):
        mark_candidates(zoning, values, row, lower(above, HUGE))
    return rank_candidates(zoning, values, list_candidates(zoning), spacing, most, home, placing)


@kernel
def find_peaks_among(
    zoning: Zoning,
    cells: NDArray[np.int64],
    values: Floats,
    above: float,
    spacing: float,
    most: int,
    home: tuple[float, float],
    placing: tuple[float, float, float],
) -> int:
    """Like `find_peaks`, for a map of which some cells are listed and no other is above `above`.

    A cell is row × columns + column, and they are in order. The zoning's values are all −inf,
    before and after.
    """
    nodes, count = zoning.listed, 0
    for place in range(len(cells)):
        if values[place] > above:
            row = int(np.uint32(cells[place]) // np.uint32(zoning.stride - 2))
            node = cells[place] + 2 * row + zoning.stride + 1
            nodes[unsigned(count)], zoning.values[unsigned(node)] = node, values[place]
            count += 1
    for word in range(len(zoning.words)):
        zoning.words[word] = 0
    for place in range(count):
        mark_candidate(zoning, nodes[place])
    found = rank_candidates(zoning, zoning.map, count, spacing, most, home, placing)
    for place in range(count):
        zoning.values[unsigned(nodes[place])] = -math.inf
    return found


@kernel
def rank_candidates(
    zoning: Zoning,
    values: Floats,
    listed: int,
    spacing: float,
    most: int,
    home: tuple[float, float],
    placing: tuple[float, float, float],
) -> int:
    """Every candidate is among the first `listed` of `zoning.listed`.

    The highest cell is one, and so is any NaN. So only they need be checked for BAD_VALUE.
    """
    count = 0
    for place in range(listed):
        node = int(zoning.listed[place])
        size = flood_plateau(zoning, values, node) if zoning.states[unsigned(node)] == MAYBE else 0
        if size == BAD_VALUE:
            return BAD_VALUE
        if size:
            describe(zoning, values, middle_of(zoning, size, home), home, zoning.peaks[count])
            count += 1
    sort_rows(zoning.peaks, count)
    level_near_ties(zoning.peaks, count)
    return keep_apart(zoning, values, count, spacing, most, placing)


@kernel
def cell_of(zoning: Zoning, node: int) -> tuple[int, int]:
    """Multiplying is quicker than dividing, and the half keeps rounding from changing the row."""
    row = int((node + 0.5) * (1.0 / zoning.stride))
    return row - 1, node - row * zoning.stride - 1


@kernel
def mark_candidates(zoning: Zoning, values: Floats, row: int, above: float) -> None:
    """Mark a row's cells that have no higher neighbour, or are NaN. It vectorises."""
    highest, own = zoning.highest, unsigned(row)
    over, under = unsigned(max(row - 1, 0)), unsigned(min(row + 1, len(values) - 1))
    for column in range(values.shape[1]):
        beside = higher(values[over, column], values[under, column])
        highest[column + 1] = higher(values[own, column], beside)
    first = (row + 1) * zoning.stride + 1
    for column in range(values.shape[1]):
        value = values[own, column]
        is_lower = highest_of_3(highest, column) > value + ROUGHNESS * abs(value)
        zoning.states[unsigned(first + column)] = not (is_lower | (value <= above))


@kernel
def list_candidates(zoning: Zoning) -> int:
    """They are rare, so eight states are tested at once. Each is one bit of its word."""
    count = 0
    for word in range(len(zoning.words)):
        marks = zoning.words[word]
        while marks:
            zoning.listed[unsigned(count)] = 8 * word + (lowest_bit(marks) >> 3)
            marks &= marks - 1
            count += 1
    return count


@kernel
def mark_candidate(zoning: Zoning, node: int) -> None:
    """Do as `mark_candidates` does, for one cell."""
    highest = value = zoning.values[unsigned(node)]
    for down in range(-1, 2):
        highest = higher(highest, highest_of_3(zoning.values, node + down * zoning.stride - 1))
    zoning.states[unsigned(node)] = highest <= value + ROUGHNESS * abs(value)


@kernel
def highest_of_3(values: Floats, first: int) -> float:
    beside = higher(values[unsigned(first)], values[unsigned(first + 2)])
    return higher(beside, values[unsigned(first + 1)])


@kernel
def flood_plateau(zoning: Zoning, values: Floats, first: int) -> int:
    """List the level cells joined to `first`. Return their count, or 0 if they are a shoulder.

    A shoulder is left at the first sign, marked as slope, which tells its other cells at once.
    """
    states, (row, column) = zoning.states, cell_of(zoning, first)
    level = values[unsigned(row), unsigned(column)]
    if not level <= HUGE:
        return BAD_VALUE
    zoning.plateau[0], states[first] = first, FLOODED
    size, done = 1, 0
    while done < size:
        node = int(zoning.plateau[unsigned(done)])
        row, column = cell_of(zoning, node)
        done += 1
        for side in range(len(_DOWN)):
            down, across = _DOWN[side], _ACROSS[side]
            neighbour = unsigned(node + down * zoning.stride + across)
            near = row + down, column + across
            if states[neighbour] == FLOODED or not is_level(values, near, level):
                continue
            if states[neighbour] != MAYBE:
                for index in range(size):
                    states[unsigned(zoning.plateau[index])] = SLOPE
                return 0
            zoning.plateau[unsigned(size)], states[neighbour] = neighbour, FLOODED
            size += 1
    return size


@kernel
def is_level(values: Floats, cell: tuple[int, int], level: float) -> bool:
    """A bad value never is, so that it begins a flood of its own and is found."""
    row, column = cell
    if not (0 <= row < len(values) and 0 <= column < values.shape[1]):
        return False
    value = values[unsigned(row), unsigned(column)]
    return bool(abs(value - level) <= ROUGHNESS * abs(level) and value <= HUGE)


@kernel
def middle_of(zoning: Zoning, size: int, home: tuple[float, float]) -> int:
    """Return the plateau's node nearest to its centre of mass; of equals, to `home`."""
    if size == 1:
        return int(zoning.plateau[0])
    rows, columns = 0, 0
    for index in range(size):
        row, column = cell_of(zoning, int(zoning.plateau[index]))
        rows += row
        columns += column
    middle, best = int(zoning.plateau[0]), (math.inf, 0.0, 0.0)
    for index in range(size):
        node = int(zoning.plateau[index])
        row, column = cell_of(zoning, node)
        # Scaled by the size, so that mirror images tie exactly.
        down, across = float(row * size - rows), float(column * size - columns)
        from_row, from_column = row + 1 - home[0], column + 1 - home[1]
        squared = from_row * from_row + from_column * from_column
        rank = down * down + across * across, squared, down * from_column - across * from_row
        if rank < best:
            middle, best = node, rank
    return middle


@kernel
def describe(
    zoning: Zoning, values: Floats, node: int, home: tuple[float, float], peak: Floats
) -> None:
    row, column = cell_of(zoning, node)
    down, across = row + 1 - home[0], column + 1 - home[1]
    inward_row = (len(values) + 1) / 2 - home[0]
    inward_column = (zoning.stride - 1) / 2 - home[1]
    peak[MINUS_VALUE] = -values[unsigned(row), unsigned(column)]
    peak[FROM_HOME] = down * down + across * across
    peak[BEARING], peak[NODE] = down * inward_column - across * inward_row, node


@kernel
def level_near_ties(peaks: Floats, count: int) -> None:
    """Mirror images summed in another order differ in their last bits; `home` must decide them."""
    first = 0
    for index in range(1, count + 1):
        level = peaks[first, MINUS_VALUE]
        if index < count and peaks[index, MINUS_VALUE] - level <= ROUGHNESS * abs(level):
            peaks[index, MINUS_VALUE] = level
        else:
            if index - first > 1:
                sort_rows(peaks[first:index], index - first)
            first = index


@kernel
def keep_apart(
    zoning: Zoning,
    values: Floats,
    count: int,
    spacing: float,
    most: int,
    placing: tuple[float, float, float],
) -> int:
    """Drop each peak that is closer than `spacing` to a better one that was kept."""
    kept, peaks = 0, zoning.peaks
    for index in range(count):
        node = int(np.int32(peaks[index, NODE]))  # as other nodes are, so `cell_of` compiles once
        if kept < most and zoning.states[node] != CROWDED:
            zone, (x, y, size) = zoning.zones[kept], placing
            zone.row, zone.column = cell_of(zoning, node)
            zone.x, zone.y = x + zone.column * size, y + zone.row * size
            zone.raw_benefit = values[unsigned(zone.row), unsigned(zone.column)]
            kept += 1
            if kept < most and index + 1 < count:
                crowd(zoning, zone.row + 1, zone.column + 1, spacing)
    return kept


@kernel
def crowd(zoning: Zoning, row: int, column: int, spacing: float) -> None:
    rows, columns = len(zoning.map), zoning.stride - 2
    reach, half = int(min(spacing, float(rows))), int(min(spacing, float(columns)))
    for down in range(reach + 1):
        while half >= 0 and half * half >= spacing * spacing - down * down:
            half -= 1
        first, stop = max(column - half, 1), min(column + half, columns) + 1
        # An edge row that is taken again has had as much marked already.
        for side in range(2):
            near_row = min(row + down, rows) if side else max(row - down, 1)
            for near_column in range(first, stop):
                zoning.states[unsigned(near_row * zoning.stride + near_column)] = CROWDED
