"""Ask a map about one place."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from searoom._numbers import real_number
from searoom.jit import large_kernel
from searoom.spatial import _checks, _walks
from searoom.spatial._checks import Cell, Map
from searoom.spatial.grid import Grid, grid_of
from searoom.spatial.kernels import lattice as models
from searoom.spatial.kernels.lattice import Lattice
from searoom.spatial.movement import MovesOrGrid, Wrap, is_plain, lattice_of


def value_at(
    values: ArrayLike, points: ArrayLike, grid: Grid | None = None, *, clip: bool = False
) -> Any:
    """Return the value of the cell under a point (x, y), or an array of them for n points."""
    array = _checks.any_map("values", values)
    cells = grid_of(array.shape, grid).cell_of(points, clip=clip)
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
    walk: bool = False,
    moves: MovesOrGrid = 8,
    wrap: Wrap = False,
) -> Cell | None:
    """Return the highest (or `lowest`) open cell within `radius` cells of `cell`, or None.

    With `walk`, `radius` is what a walk there may cost, by the terrain's costs, and `cell` counts
    even if it is blocked. Of equals it returns the nearest, so a unit on flat ground stays put.
    """
    array = _checks.any_map("values", values)
    lattice = lattice_of(array.shape, moves, wrap)
    centre = _checks.one_cell("cell", cell, array.shape if walk else None)
    radius = real_number("radius", radius, 0, math.inf)
    if walk:
        cells, costs = _cells_in_reach(lattice, centre, radius, terrain)
    else:
        cells = _cells_near(lattice, centre, radius)
        if terrain is not None:
            is_open = _checks.open_cells("terrain", terrain, (lattice.rows, lattice.columns))
            cells = cells[is_open[cells[:, 0], cells[:, 1]]]
    if len(cells) == 0:
        return None
    near = array[cells[:, 0], cells[:, 1]]
    if np.isnan(near).any():
        _checks.refuse_cell("values", array, np.isnan(array), "it should be a number")
    is_best = near == (near.min() if lowest else near.max())
    if walk:
        is_best &= costs <= costs[is_best][0] * _walks.ROUNDING
    return _nearest(lattice, cells[is_best], centre)


def nearest_open(
    terrain: ArrayLike, cell: Cell, *, moves: MovesOrGrid = 8, wrap: Wrap = False
) -> Cell | None:
    """Return the open cell nearest to `cell`, which may be off the grid; None if none is open."""
    is_open = _checks.open_cells("terrain", terrain)
    lattice = lattice_of(is_open.shape, moves, wrap)
    centre, radius = _checks.one_cell("cell", cell, None), 2.0
    if not is_open.any():
        return None
    while True:
        cells = _cells_near(lattice, centre, radius)
        cells = cells[is_open[cells[:, 0], cells[:, 1]]]
        if len(cells):
            return _nearest(lattice, cells, centre)
        radius *= 2


def _cells_in_reach(
    lattice: Lattice, centre: Cell, budget: float, terrain: ArrayLike | None
) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    shape = lattice.rows, lattice.columns
    cost = np.ones(shape) if terrain is None else _walks.checked_costs("terrain", terrain)[0]
    _checks.check_same_shape("terrain", cost, shape)
    search = _walks.borrowed_search(cost.size)
    return _walks.cells_within(search, lattice, cost, centre, budget * _walks.ROUNDING)[:2]


def _cells_near(lattice: Lattice, centre: Cell, radius: float) -> NDArray[np.int64]:
    reach = int(min(radius, 2**32))
    rows = _lines_near(centre[0], reach, lattice.rows, lattice.wraps_y)
    columns = _lines_near(centre[1], reach, lattice.columns, lattice.wraps_x)
    if is_plain(lattice):
        lengths = np.sqrt((rows[:, None] - centre[0]) ** 2 + (columns - centre[1]) ** 2)
    else:
        window = np.stack(np.meshgrid(rows, columns, indexing="ij"), axis=-1)
        lengths = _measure(lattice, window.reshape(-1, 2), centre)[1].reshape(window.shape[:2])
    down, across = np.nonzero(lengths <= radius)
    return np.stack([rows[down], columns[across]], axis=1)


def _lines_near(middle: int, reach: int, count: int, wraps: bool) -> NDArray[np.int64]:
    if wraps:
        return (middle - reach + np.arange(min(2 * reach + 1, count))) % count
    return np.arange(max(middle - reach, 0), min(middle + reach + 1, count))


def _measure(
    lattice: Lattice, cells: NDArray[np.int64], centre: Cell
) -> tuple[NDArray[Any], NDArray[Any]]:
    """Return each cell's (down, right) from the centre, and its distance."""
    offsets, lengths = np.empty(cells.shape), np.empty(len(cells))
    _fill_offsets(lattice, cells, centre, offsets, lengths)
    return offsets, lengths


@large_kernel
def _fill_offsets(
    lattice: Lattice, cells: NDArray[np.int64], origin: Cell, offsets: Map, lengths: Map
) -> None:
    from_x, from_y = models.centre(lattice, origin[0], origin[1])
    for index in range(len(cells)):
        x, y = models.centre(lattice, cells[index, 0], cells[index, 1])
        right, down = x - from_x, y - from_y
        if lattice.wraps_x:
            right -= lattice.columns * np.rint(right / lattice.columns)
        if lattice.wraps_y:
            down -= lattice.rows * np.rint(down / lattice.rows)
        offsets[index, 0], offsets[index, 1] = down, right
        lengths[index] = models.distance(lattice, right, down)


def _nearest(lattice: Lattice, cells: NDArray[np.int64], centre: Cell) -> Cell:
    """Break ties toward the middle of the map, then clockwise, which favours no corner."""
    inward = np.subtract(lattice[:2], 1) - 2 * np.array(centre)
    if is_plain(lattice):
        # Whole numbers stay exact however far off the grid the centre is.
        offsets = cells - centre
        lengths = (offsets * offsets).sum(axis=1)
    else:
        offsets, lengths = _measure(lattice, cells, centre)
    tied = lengths == lengths.min()
    keys = offsets[tied] @ (-inward[1], inward[0]), -offsets[tied] @ inward
    row, column = cells[tied][np.lexsort(keys)[0]].tolist()
    return row, column
