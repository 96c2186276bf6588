"""Find a map's local maxima. The map is flat and has a border of −inf, as do blocked cells."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from searoom._numbers import HUGE
from searoom.jit import Records, kernel, large_kernel, new_records
from searoom.jit.bits import higher, unsigned
from searoom.spatial.kernels.sorting import sort_rows

# Values that differ by less than this share of their size are level: a ridge between two cones is
# flat in theory, and rough in its last bits.
ROUGHNESS = 1e-12
BAD_VALUE = -1
SLOPE, MAYBE, FLOODED, CROWDED = range(4)
# The columns of `Zoning.peaks`, in the order that ranks them.
MINUS_VALUE, FROM_HOME, BEARING, NODE = range(4)


class Zone:
    """An objective, with the same fields in the same order."""

    row: int
    column: int
    x: float
    y: float
    raw_benefit: float


class Zoning(NamedTuple):
    """Memory for zoning maps of one shape."""

    values: NDArray[np.float64]
    states: NDArray[np.uint8]
    words: NDArray[np.int64]  # the same memory as `states`
    plateau: NDArray[np.int32]
    listed: NDArray[np.int32]  # nodes
    peaks: NDArray[np.float64]
    zones: Records[Zone]
    stride: int
    highest: NDArray[np.float64]  # of three rows, in each column


def new_zoning(rows: int, columns: int) -> Zoning:
    nodes = (rows + 2) * (columns + 2)
    # Cells that touch are both peaks only when roughness splits a plateau; most rows stay unused.
    peaks, zones = np.empty((rows * columns, 4)), new_records(Zone, rows * columns)
    values, words = np.full(nodes, -math.inf), np.zeros(nodes // 8 + 1, np.int64)
    plateau, listed = np.empty(nodes, np.int32), np.empty(nodes, np.int32)
    states, highest = words.view(np.uint8), np.full(columns + 2, -math.inf)
    return Zoning(values, states, words, plateau, listed, peaks, zones, columns + 2, highest)


@large_kernel
def find_peaks(
    zoning: Zoning,
    values: NDArray[np.float64],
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
    valid = 0
    for row in range(len(values) + 1):
        if row < len(values):
            valid += load_row(zoning.values[(row + 1) * zoning.stride + 1 :], values[row])
        if row:
            mark_candidates(zoning, row, above)
    if valid < values.size:
        return BAD_VALUE
    return rank_candidates(zoning, spacing, most, home, placing)


@kernel
def find_peaks_among(
    zoning: Zoning,
    cells: NDArray[np.int64],
    values: NDArray[np.float64],
    above: float,
    spacing: float,
    most: int,
    home: tuple[float, float],
    placing: tuple[float, float, float],
) -> int:
    """Like `find_peaks`, for a map of which some cells are listed and no other is above `above`.

    A cell is row × columns + column. The zoning's values are all −inf, before and after.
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
    found = rank_candidates(zoning, spacing, most, home, placing)
    for place in range(count):
        zoning.values[unsigned(nodes[place])] = -math.inf
    return found


@kernel
def rank_candidates(
    zoning: Zoning,
    spacing: float,
    most: int,
    home: tuple[float, float],
    placing: tuple[float, float, float],
) -> int:
    count = 0
    # Candidates are rare, so eight states are tested at once.
    for word in range(len(zoning.words)):
        if zoning.words[word] == 0:
            continue
        for node in range(8 * word, 8 * word + 8):
            size = flood_plateau(zoning, node) if zoning.states[node] == MAYBE else 0
            if size:
                describe(zoning, middle_of(zoning, size, home), home, zoning.peaks[count])
                count += 1
    sort_rows(zoning.peaks, count)
    level_near_ties(zoning.peaks, count)
    return keep_apart(zoning, count, spacing, most, placing)


@kernel
def load_row(target: NDArray[np.float64], line: NDArray[np.float64]) -> int:
    """Return how many of its values are valid."""
    valid = 0
    for column in range(len(line)):
        target[column] = line[column]
        valid += line[column] <= HUGE
    return valid


@kernel
def mark_candidates(zoning: Zoning, row: int, above: float) -> None:
    """Mark a row's cells that have no higher neighbour. It vectorises."""
    values, stride, highest = zoning.values, zoning.stride, zoning.highest
    first = row * stride + 1
    for column in range(stride - 2):
        node = first + column
        beside = higher(values[unsigned(node - stride)], values[unsigned(node + stride)])
        highest[column + 1] = higher(values[unsigned(node)], beside)
    for column in range(stride - 2):
        value = values[unsigned(first + column)]
        is_top = highest_of_3(highest, column) <= value + ROUGHNESS * abs(value)
        zoning.states[unsigned(first + column)] = (value > above) & is_top


@kernel
def mark_candidate(zoning: Zoning, node: int) -> None:
    """Do as `mark_candidates` does, for one cell."""
    highest = value = zoning.values[unsigned(node)]
    for down in range(-1, 2):
        highest = higher(highest, highest_of_3(zoning.values, node + down * zoning.stride - 1))
    zoning.states[unsigned(node)] = highest <= value + ROUGHNESS * abs(value)


@kernel
def highest_of_3(values: NDArray[np.float64], first: int) -> float:
    beside = higher(values[unsigned(first)], values[unsigned(first + 2)])
    return higher(beside, values[unsigned(first + 1)])


@kernel
def flood_plateau(zoning: Zoning, first: int) -> int:
    """List the level cells joined to `first`. Return their count, or 0 if they are a shoulder.

    A shoulder is left at the first sign, marked as slope, which tells its other cells at once.
    """
    values, states, stride = zoning.values, zoning.states, zoning.stride
    level, leeway = values[first], ROUGHNESS * abs(values[first])
    zoning.plateau[0], states[first] = first, FLOODED
    size, done = 1, 0
    while done < size:
        node = int(zoning.plateau[unsigned(done)])
        done += 1
        for step in (-1, -stride, -stride - 1, -stride + 1, 1, stride - 1, stride, stride + 1):
            neighbour = unsigned(node + step)
            if abs(values[neighbour] - level) > leeway or states[neighbour] == FLOODED:
                continue
            if states[neighbour] != MAYBE:
                for index in range(size):
                    states[unsigned(zoning.plateau[index])] = SLOPE
                return 0
            zoning.plateau[unsigned(size)], states[neighbour] = neighbour, FLOODED
            size += 1
    return size


@kernel
def middle_of(zoning: Zoning, size: int, home: tuple[float, float]) -> int:
    """Return the plateau's node nearest to its centre of mass; of equals, to `home`."""
    if size == 1:
        return int(zoning.plateau[0])
    rows, columns = 0, 0
    for index in range(size):
        rows += zoning.plateau[index] // zoning.stride
        columns += zoning.plateau[index] % zoning.stride
    middle, best = 0, (math.inf, 0.0, 0.0)
    for index in range(size):
        node = int(zoning.plateau[index])
        row, column = node // zoning.stride, node % zoning.stride
        # Scaled by the size, so that mirror images tie exactly.
        down, across = float(row * size - rows), float(column * size - columns)
        from_row, from_column = row - home[0], column - home[1]
        squared = from_row * from_row + from_column * from_column
        rank = down * down + across * across, squared, down * from_column - across * from_row
        if rank < best:
            middle, best = node, rank
    return middle


@kernel
def describe(
    zoning: Zoning, node: int, home: tuple[float, float], peak: NDArray[np.float64]
) -> None:
    down, across = node // zoning.stride - home[0], node % zoning.stride - home[1]
    inward_row = (len(zoning.values) // zoning.stride - 1) / 2 - home[0]
    inward_column = (zoning.stride - 1) / 2 - home[1]
    peak[MINUS_VALUE], peak[FROM_HOME] = -zoning.values[node], down * down + across * across
    peak[BEARING], peak[NODE] = down * inward_column - across * inward_row, node


@kernel
def level_near_ties(peaks: NDArray[np.float64], count: int) -> None:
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
    zoning: Zoning, count: int, spacing: float, most: int, placing: tuple[float, float, float]
) -> int:
    """Drop each peak that is closer than `spacing` to a better one that was kept."""
    kept, peaks = 0, zoning.peaks
    for index in range(count):
        node = int(peaks[index, NODE])
        if kept < most and zoning.states[node] != CROWDED:
            zone, (x, y, size) = zoning.zones[kept], placing
            zone.row, zone.column = node // zoning.stride - 1, node % zoning.stride - 1
            zone.x, zone.y = x + zone.column * size, y + zone.row * size
            zone.raw_benefit = zoning.values[node]
            kept += 1
            if kept < most and index + 1 < count:
                crowd(zoning, node // zoning.stride, node % zoning.stride, spacing)
    return kept


@kernel
def crowd(zoning: Zoning, row: int, column: int, spacing: float) -> None:
    rows, columns = len(zoning.values) // zoning.stride - 2, zoning.stride - 2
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
