"""The objective zoner (the strategy paper, III.B): from a map to a short list of places."""

import functools
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from searoom._numbers import HUGE, one_point, real_number, whole_number
from searoom.jit import columns, pinned
from searoom.spatial import _checks
from searoom.spatial._checks import MAX_CELLS, Cell
from searoom.spatial._scratch import reusable
from searoom.spatial.grid import Grid, grid_of
from searoom.spatial.kernels.peaks import BAD_VALUE, find_peaks, new_zoning

_zoning = reusable(new_zoning)
_find_peaks = pinned(find_peaks)


class Objective(NamedTuple):
    row: int
    column: int
    x: float  # of the cell's centre
    y: float
    raw_benefit: float  # the map's value there

    @property
    def cell(self) -> Cell:
        return self.row, self.column

    @property
    def point(self) -> tuple[float, float]:
        return self.x, self.y


# Several times quicker than the class's own constructor, which is Python code.
_from_tuple = functools.partial(tuple.__new__, Objective)


def find_objectives(
    values: ArrayLike,
    spacing: float = 0.0,
    *,
    above: float = -math.inf,
    most: int | None = None,
    terrain: ArrayLike | None = None,
    grid: Grid | None = None,
    home: tuple[float, float] | None = None,
) -> list[Objective]:
    """Return an objective at each local maximum that is higher than `above`, best first.

    A plateau gets one, on its cell nearest to its middle. An objective closer than `spacing`, in
    the grid's units, to a better one is dropped. Ties go to the place nearer to the point `home`,
    by default the map's centre. Blocked cells of `terrain`, and cells of −inf, are left out.
    """
    array = _checks.any_map("values", values)
    grid = grid_of(array, grid)
    is_open = None if terrain is None else _checks.open_cells("terrain", terrain, grid.shape)
    zoning = _zoning(*grid.shape)
    inside = zoning.values.reshape(-1, zoning.stride)[1:-1, 1:-1]
    inside[...] = array
    if is_open is not None:
        np.copyto(inside, -math.inf, where=~is_open)
    count = _find_peaks(
        zoning,
        real_number("above", above, -math.inf, math.inf),
        real_number("spacing", spacing, 0, math.inf) / grid.cell_size,
        MAX_CELLS if most is None else whole_number("most", most, 0, MAX_CELLS),
        _home_with_border(home, grid),
        (*grid.origin, grid.cell_size),
    )
    if count == BAD_VALUE:
        _checks.refuse_cell("values", inside, ~(inside <= HUGE), f"it should be at most {HUGE:g}")
    zones = columns(zoning.zones)[:count]
    fields = [zones[name].tolist() for name in Objective._fields]
    return list(map(_from_tuple, zip(*fields, strict=True)))


def _home_with_border(home: tuple[float, float] | None, grid: Grid) -> tuple[float, float]:
    if home is None:
        return (grid.shape[0] + 1) / 2, (grid.shape[1] + 1) / 2
    x, y = grid.in_cells(np.array(one_point("home", home))).tolist()
    return y + 1, x + 1
