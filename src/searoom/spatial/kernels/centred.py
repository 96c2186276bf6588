"""Quicker stamps and distances, the same to the bit, for sources that stand on cells' centres.

Such sources share one stamp but for its weight, and their squared distances are whole numbers.
Each kernel here reads the scene's first `count` sources, of which there are two or more.
"""

import math

import numpy as np
from numpy.typing import NDArray

from searoom.jit import kernel
from searoom.jit.bits import lower, unsigned
from searoom.spatial.kernels.arithmetic import fill_map
from searoom.spatial.kernels.filters import rescale
from searoom.spatial.kernels.instructions import NONE, Instruction
from searoom.spatial.kernels.interpreter import Scene
from searoom.spatial.kernels.stamps import add_stamps, reach_of

Floats = NDArray[np.float64]
Squares = NDArray[np.uint16]

# A source's window reaches this many times the sources' mean spacing, which few cells are beyond.
SPACINGS = 1.5
MAX_REACH = 64
# A cell beyond all windows costs a step for each source. So many steps a cell are worth taking.
MAX_STEPS = 2
UNKNOWN = 2**16 - 1
_SQUARES = (np.arange(-2 * MAX_REACH, 2 * MAX_REACH) ** 2).astype(np.uint16)


@kernel
def are_centred(values: Floats, scene: Scene, count: int) -> bool:
    for source in range(count):
        for axis in range(2):
            place = scene.sources[source, axis]
            if place != int(place) or place < 0 or place >= values.shape[1 - axis]:
                return False
    return True


@kernel
def copy_stamps(values: Floats, scene: Scene, count: int, leaf: Instruction, spare: Floats) -> bool:
    """Fill a map with copies of one stamp. Return False if radii differ or the stamp is too big."""
    reach = int(min(reach_of(scene.radii[0], leaf.option), float(len(values))))
    side = 2 * reach + 1
    # A few cells more, which get nothing, are quicker than a vector loop's leftovers.
    width = (side + 3) & -4
    if leaf.radius_by != NONE or side >= len(values) or width > values.shape[1]:
        return False
    middle, weight, stamp = scene.envelope[:1], scene.envelope[1], spare[:side]
    middle[0, 0], middle[0, 1], weight[0] = reach, reach, 1.0
    fill_map(values, 0.0)
    fill_map(stamp, 0.0)
    add_stamps(stamp, middle, weight, scene.radii, leaf.option, scene.cell_size, spare[side])
    for source in range(count):
        left, top = int(scene.sources[source, 0]) - reach, int(scene.sources[source, 1]) - reach
        add_copy(values, stamp, left, top, width, scene.weights[source])
    return True


@kernel
def add_copy(values: Floats, stamp: Floats, left: int, top: int, width: int, weight: float) -> None:
    first = max(-left, 0)
    for row in range(max(-top, 0), min(len(stamp), len(values) - top)):
        for index in range(min(width, values.shape[1] - left) - first):
            share = stamp[unsigned(row), unsigned(first + index)]
            values[unsigned(top + row), unsigned(left + first + index)] += weight * share


@kernel
def look_up_distances(
    values: Floats, scene: Scene, count: int, is_rescaled: bool, squares: Squares, spare: Floats
) -> bool:
    """Do as `fill_distances` does, and perhaps `rescale`. Return False if cells are too far.

    Few squares differ, so the value of each is worked out once, in a table.
    """
    # The width of a window is then a whole number of vectors.
    reach = (int(SPACINGS * math.sqrt(values.size / count)) + 8) & -8
    if reach > MAX_REACH:
        return False
    square_windows(squares, scene, count, reach)
    greatest = square_the_rest(squares, scene, count, reach)
    if greatest >= min(UNKNOWN, spare.size):
        return False
    table = spare.reshape(spare.size)[: greatest + 1]
    for square in range(len(table)):
        table[square] = math.sqrt(square) * scene.cell_size
    if is_rescaled:
        rescale(table)
    for row in range(len(values)):
        for column in range(values.shape[1]):
            values[row, column] = table[squares[row, column]]
    return True


@kernel
def square_windows(squares: Squares, scene: Scene, count: int, reach: int) -> None:
    """Give each cell within `reach` of a source its least squared distance, and others more."""
    rows, columns = squares.shape
    for row in range(rows):
        for column in range(columns):
            squares[row, column] = UNKNOWN
    width = min(2 * reach, columns)
    for source in range(count):
        x, y = int(scene.sources[source, 0]), int(scene.sources[source, 1])
        left = min(max(x - reach, 0), columns - width)
        for row in range(max(y - reach + 1, 0), min(y + reach, rows)):
            down = np.uint16((row - y) * (row - y))
            for index in range(width):
                cell = unsigned(row), unsigned(left + index)
                square = np.uint16(_SQUARES[unsigned(2 * MAX_REACH + left - x + index)] + down)
                squares[cell] = square if square < squares[cell] else squares[cell]


@kernel
def square_the_rest(squares: Squares, scene: Scene, count: int, reach: int) -> int:
    """Mend the cells that are beyond `reach`, if few. Return the greatest square, or UNKNOWN."""
    steps, greatest = MAX_STEPS * squares.size, np.int64(0)
    for row in range(len(squares)):
        line, worst = squares[row], np.uint16(0)
        for column in range(len(line)):
            worst = line[column] if line[column] > worst else worst
        if worst <= reach * reach:
            greatest = max(greatest, np.int64(worst))
            continue
        for column in range(len(line)):
            if line[column] > reach * reach:
                steps -= count
                if steps < 0:
                    return UNKNOWN
                line[column] = least_square(column, row, scene, count)
            greatest = max(greatest, np.int64(line[column]))
    return int(greatest)


@kernel
def least_square(x: int, y: int, scene: Scene, count: int) -> int:
    least = float(UNKNOWN)
    for source in range(count):
        across, down = scene.sources[source, 0] - x, scene.sources[source, 1] - y
        least = lower(least, across * across + down * down)
    return int(least)
