"""The movement models: where cells lie, which of them touch, and how far apart places are.

Kernels take a place as (x, y) in cells. On square grids that is (column, row). On a hex grid every
other line of cells is shifted by half a cell, and lines are counted as 1 apart, which keeps every
centre exact. No model has a distance that is less than the difference in x, or in y.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from searoom.jit import kernel, large_kernel
from searoom.jit.bits import higher, lower

# The hex layouts, by Amit Patel's names: the odd or even rows (r) or columns (q) are shifted.
EIGHT, FOUR, ODD_R, EVEN_R, ODD_Q, EVEN_Q = range(6)
OFF_GRID = -1
# Steps as (down, right), the four straight ones first.
SQUARE_DOWN, SQUARE_RIGHT = (0, 1, 0, -1, 1, 1, -1, -1), (1, 0, -1, 0, 1, -1, -1, 1)
# Steps in axial coordinates, each a sixth of a turn from the last.
HEX_LINE, HEX_ALONG = (0, 1, 1, 0, -1, -1), (1, 0, -1, -1, 0, 1)
# Far beyond any grid, yet safe to square and to turn into an integer.
FAR = 2.0**50


class Lattice(NamedTuple):
    rows: int
    columns: int
    model: int
    wraps_x: bool
    wraps_y: bool


@kernel
def step_count(lattice: Lattice) -> int:
    return 8 if lattice.model == EIGHT else 4 if lattice.model == FOUR else 6


@kernel
def to_axial(lattice: Lattice, row: int, column: int) -> tuple[int, int]:
    """Return a hex's (line, place along it), in which a step is the same from every hex."""
    line, along = (column, row) if lattice.model >= ODD_Q else (row, column)
    return line, along - ((line + (lattice.model & 1)) >> 1)


@kernel
def from_axial(lattice: Lattice, line: int, along: int) -> tuple[int, int]:
    along += (line + (lattice.model & 1)) >> 1
    return (along, line) if lattice.model >= ODD_Q else (line, along)


@kernel
def on_grid(lattice: Lattice, row: int, column: int) -> tuple[int, int]:
    """Return the cell as it is after wrapping; or OFF_GRID twice."""
    if 0 <= row < lattice.rows and 0 <= column < lattice.columns:
        return row, column
    row = row % lattice.rows if lattice.wraps_y else row
    column = column % lattice.columns if lattice.wraps_x else column
    if 0 <= row < lattice.rows and 0 <= column < lattice.columns:
        return row, column
    return OFF_GRID, OFF_GRID


@kernel
def neighbour(lattice: Lattice, row: int, column: int, step: int) -> tuple[int, int]:
    """Return where one of the `step_count` steps leads; or OFF_GRID twice."""
    if lattice.model <= FOUR:
        return on_grid(lattice, row + SQUARE_DOWN[step], column + SQUARE_RIGHT[step])
    line, along = to_axial(lattice, row, column)
    row, column = from_axial(lattice, line + HEX_LINE[step], along + HEX_ALONG[step])
    return on_grid(lattice, row, column)


@kernel
def centre(lattice: Lattice, row: int, column: int) -> tuple[float, float]:
    """Return a cell's (x, y). That of cell (0, 0) is (0, 0)."""
    shift = -0.5 if lattice.model & 1 else 0.5
    if lattice.model >= ODD_Q:
        return float(column), row + shift * (column & 1)
    if lattice.model >= ODD_R:
        return column + shift * (row & 1), float(row)
    return float(column), float(row)


@kernel
def cell_at(lattice: Lattice, x: float, y: float) -> tuple[int, int]:
    """Return the cell whose centre is nearest, as if the grid had no end. See `on_grid`."""
    if lattice.model <= FOUR:
        return math.floor(y + 0.5), math.floor(x + 0.5)
    across, lengthwise = (x, y) if lattice.model >= ODD_Q else (y, x)
    line = math.floor(across)
    first, second = lengthwise - line / 2, lengthwise - (line + 1) / 2
    along, next_along = math.floor(first + 0.5), math.floor(second + 0.5)
    # The lines are √¾ apart.
    here = (first - along) ** 2 + 0.75 * (across - line) ** 2
    there = (second - next_along) ** 2 + 0.75 * (line + 1 - across) ** 2
    if here < there:
        return from_axial(lattice, line, along)
    return from_axial(lattice, line + 1, next_along)


@kernel
def separation(change: float, length: int, wraps: bool) -> float:
    """Return the size of a change along one axis, the shorter way round if the axis wraps."""
    size = abs(change)
    if wraps:
        size -= length * np.floor(size / length)
        return lower(abs(size), abs(length - size))
    return size


@kernel
def distance(lattice: Lattice, right: float, down: float) -> float:
    """Return the straight distance for 8 moves; for the others, that which counts their steps."""
    right = separation(right, lattice.columns, lattice.wraps_x)
    down = separation(down, lattice.rows, lattice.wraps_y)
    if lattice.model == EIGHT:
        return math.sqrt(right * right + down * down)
    if lattice.model == FOUR:
        return right + down
    if lattice.model >= ODD_Q:
        return higher(right, down + right / 2)
    return higher(down, right + down / 2)


@large_kernel
def fill_cells(lattice: Lattice, points: NDArray[np.float64], cells: NDArray[np.int64]) -> None:
    for index in range(len(points)):
        cells[index, 0], cells[index, 1] = cell_at(lattice, points[index, 0], points[index, 1])


@large_kernel
def fill_lengths(
    lattice: Lattice, changes: NDArray[np.float64], lengths: NDArray[np.float64]
) -> None:
    for index in range(len(changes)):
        lengths[index] = distance(lattice, changes[index, 0], changes[index, 1])
