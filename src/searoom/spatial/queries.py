"""Ask a map about one place."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from searoom._numbers import real_number
from searoom.spatial import _checks
from searoom.spatial._checks import Cell
from searoom.spatial.grid import Grid, grid_of


def value_at(
    values: ArrayLike, points: ArrayLike, grid: Grid | None = None, *, clip: bool = False
) -> Any:
    """Return the value of the cell under a point (x, y), or an array of them for n points."""
    array = _checks.any_map("values", values)
    cells = grid_of(array, grid).cell_of(points, clip=clip)
    if isinstance(cells, tuple):
        return float(array[cells])
    return array[cells[:, 0], cells[:, 1]].astype(np.float64)


def best_cell(
    values: ArrayLike,
    cell: Cell,
    radius: float,
    *,
    lowest: bool = False,
    terrain: ArrayLike | None = None,
) -> Cell | None:
    """Return the highest (or `lowest`) open cell within `radius` cells of `cell`, or None.

    Of equals it returns the nearest, so a unit on flat ground stays where it is.
    """
    array = _checks.any_map("values", values)
    centre = _checks.one_cell("cell", cell, None)
    cells = _cells_near(centre, real_number("radius", radius, 0, math.inf), array.shape)
    if terrain is not None:
        is_open = _checks.open_cells("terrain", terrain, (array.shape[0], array.shape[1]))
        cells = cells[is_open[cells[:, 0], cells[:, 1]]]
    if len(cells) == 0:
        return None
    near = array[cells[:, 0], cells[:, 1]]
    if np.isnan(near).any():
        _checks.refuse_cell("values", array, np.isnan(array), "it should be a number")
    return _nearest(cells[near == (near.min() if lowest else near.max())], centre, array.shape)


def nearest_open(terrain: ArrayLike, cell: Cell) -> Cell | None:
    """Return the open cell nearest to `cell`, which may be off the grid; None if none is open."""
    is_open = _checks.open_cells("terrain", terrain)
    centre, radius = _checks.one_cell("cell", cell, None), 2.0
    if not is_open.any():
        return None
    while True:
        cells = _cells_near(centre, radius, is_open.shape)
        cells = cells[is_open[cells[:, 0], cells[:, 1]]]
        if len(cells):
            return _nearest(cells, centre, is_open.shape)
        radius *= 2


def _cells_near(centre: Cell, radius: float, shape: tuple[int, ...]) -> NDArray[np.int64]:
    reach = int(min(radius, 2**32))
    rows, columns = (
        np.arange(max(middle - reach, 0), min(middle + reach + 1, length))
        for middle, length in zip(centre, shape, strict=True)
    )
    squared = (rows[:, None] - centre[0]) ** 2 + (columns - centre[1]) ** 2
    down, across = np.nonzero(np.sqrt(squared) <= radius)
    return np.stack([rows[down], columns[across]], axis=1)


def _nearest(cells: NDArray[np.int64], centre: Cell, shape: tuple[int, ...]) -> Cell:
    """Break ties toward the middle of the map, then clockwise, which favours no corner."""
    offsets, inward = cells - centre, np.subtract(shape, 1) - 2 * np.array(centre)
    squared = (offsets * offsets).sum(axis=1)
    tied = squared == squared.min()
    keys = offsets[tied] @ (-inward[1], inward[0]), -offsets[tied] @ inward
    row, column = cells[tied][np.lexsort(keys)[0]].tolist()
    return row, column
