"""Quicker stamps and distances, the same to the bit, for sources that stand on cells' centres.

Such sources share one stamp but for its weight, and their squared distances are whole numbers.
Each kernel here takes two or more.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from searoom.jit import kernel
from searoom.jit.bits import lower, unsigned
from searoom.spatial.kernels.arithmetic import fill
from searoom.spatial.kernels.stamps import add_stamps, reach_of

Floats = NDArray[np.float64]
Squares = NDArray[np.uint16]  # a map, with STRIP more columns that nothing reads

# A source's window reaches this many times the sources' mean spacing, which few cells are beyond.
SPACINGS = 1.5
MAX_REACH = 64
# A cell beyond all windows costs a step for each source. So many steps a cell are worth taking.
MAX_STEPS = 2
# A window is made of strips so wide. A loop of fixed length is far quicker to start.
STRIP = 48
UNKNOWN = 2**16 - 1
_SQUARES = (np.arange(-MAX_REACH, MAX_REACH + STRIP) ** 2).astype(np.uint16)


class Sources(NamedTuple):
    """Memory for the entities that one leaf reads. Points and radii are in cells."""

    entities: NDArray[np.int64]
    points: Floats
    weights: Floats
    radii: Floats
    envelope: Floats  # spare, with 3 for each


def new_sources(room: int) -> Sources:
    floats = np.empty((room, 2)), np.empty(room), np.empty(room), np.empty((room, 3))
    return Sources(np.empty(room, np.int64), *floats)


def new_squares(rows: int, columns: int) -> Squares:
    return np.empty((rows, columns + STRIP), np.uint16)


@kernel
def are_centred(values: Floats, points: Floats) -> bool:
    for source in range(len(points)):
        for axis in range(2):
            place = points[source, axis]
            if place != int(place) or place < 0 or place >= values.shape[1 - axis]:
                return False
    return True


@kernel
def copy_stamps(
    values: Floats, sources: Sources, count: int, falloff: int, cell_size: float, spare: Floats
) -> bool:
    """Do as `add_stamps` does, for one radius. Return False if the stamp overfills `spare`."""
    reach = int(min(reach_of(sources.radii[0], falloff), float(len(spare))))
    side = 2 * reach + 1
    # A few cells more, which get nothing, are quicker than a vector loop's leftovers.
    width = (side + 3) & -4
    if (side + 1) * width > len(spare):
        return False
    cells, middle, weight = spare[: side * width], sources.envelope[:1], sources.envelope[1]
    middle[0, 0], middle[0, 1], weight[0] = reach, reach, 1.0
    fill(cells, 0.0)
    stamp = cells.reshape(side, width)
    add_stamps(stamp, middle, weight, sources.radii, falloff, cell_size, spare[len(cells) :])
    for source in range(count):
        left, top = int(sources.points[source, 0]) - reach, int(sources.points[source, 1]) - reach
        add_copy(values, stamp, left, top, sources.weights[source])
    return True


@kernel
def add_copy(values: Floats, stamp: Floats, left: int, top: int, weight: float) -> None:
    first = max(-left, 0)
    for row in range(max(-top, 0), min(len(stamp), len(values) - top)):
        for index in range(min(stamp.shape[1], values.shape[1] - left) - first):
            share = stamp[unsigned(row), unsigned(first + index)]
            values[unsigned(top + row), unsigned(left + first + index)] += weight * share


@kernel
def tabulate(table: Floats, points: Floats, cell_size: float, squares: Squares) -> int:
    """Make `table[squares]` what `fill_distances` gives. Return its length, or 0 if cells are far.

    Few squares differ, so the value of each is worked out once. `table` is as large as the map.
    """
    reach = (int(SPACINGS * math.sqrt(len(table) / len(points))) + 8) & -8
    if reach > MAX_REACH:
        return 0
    square_windows(squares, points, reach)
    greatest = square_the_rest(squares, points, reach)
    if greatest >= min(UNKNOWN, len(table)):
        return 0
    for square in range(greatest + 1):
        table[square] = math.sqrt(square) * cell_size
    return greatest + 1


@kernel
def add_looked_up(values: Floats, table: Floats, squares: Squares) -> None:
    for row in range(len(values)):
        for column in range(values.shape[1]):
            values[row, column] += table[squares[row, column]]


@kernel
def square_windows(squares: Squares, points: Floats, reach: int) -> None:
    """Give each cell within `reach` of a source its least squared distance, and others more."""
    rows, columns = len(squares), squares.shape[1] - STRIP
    for row in range(rows):
        for column in range(columns):
            squares[row, column] = UNKNOWN
    for source in range(len(points)):
        x, y = int(points[source, 0]), int(points[source, 1])
        for left in range(max(x - reach, 0), min(x + reach, columns), STRIP):
            for row in range(max(y - reach + 1, 0), min(y + reach, rows)):
                down = np.uint16((row - y) * (row - y))
                for index in range(STRIP):
                    cell = unsigned(row), unsigned(left + index)
                    square = np.uint16(_SQUARES[unsigned(MAX_REACH + left - x + index)] + down)
                    squares[cell] = square if square < squares[cell] else squares[cell]


@kernel
def square_the_rest(squares: Squares, points: Floats, reach: int) -> int:
    """Mend the cells that are beyond `reach`, if few. Return the greatest square, or UNKNOWN."""
    columns = squares.shape[1] - STRIP
    steps, greatest = MAX_STEPS * len(squares) * columns, np.int64(0)
    for row in range(len(squares)):
        line, worst = squares[row], np.uint16(0)
        for column in range(columns):
            worst = line[column] if line[column] > worst else worst
        if worst <= reach * reach:
            greatest = max(greatest, np.int64(worst))
            continue
        for column in range(columns):
            if line[column] > reach * reach:
                steps -= len(points)
                if steps < 0:
                    return UNKNOWN
                line[column] = least_square(column, row, points)
            greatest = max(greatest, np.int64(line[column]))
    return int(greatest)


@kernel
def least_square(x: int, y: int, points: Floats) -> int:
    least = float(UNKNOWN)
    for source in range(len(points)):
        across, down = points[source, 0] - x, points[source, 1] - y
        least = lower(least, across * across + down * down)
    return int(least)
