"""The objective zoner (the strategy paper, III.B): from a map to a short list of places."""

import functools
import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from searoom._numbers import HUGE, one_point, real_number, whole_number
from searoom.jit import columns, pinned
from searoom.spatial import _checks
from searoom.spatial._checks import MAX_CELLS, Cell, Map
from searoom.spatial._scratch import reusable
from searoom.spatial.grid import Grid, grid_of
from searoom.spatial.kernels.lattice_peaks import Place, find_lattice_peaks, new_lattice_zoning
from searoom.spatial.kernels.peaks import BAD_VALUE, find_peaks, new_zoning
from searoom.spatial.movement import is_hex, is_plain

_Mask = NDArray[np.bool_] | None
_Rules = tuple[float, float, int]  # `above`, `spacing` in cells, and `most`

_zoning = reusable(new_zoning)
_lattice_zoning = reusable(new_lattice_zoning)
_find_peaks = pinned(find_peaks)


class Objective(NamedTuple):
    """A peak of a map, whose value there is its `raw_benefit`."""

    row: int
    column: int
    x: float  # of the cell's centre
    y: float
    raw_benefit: float  # the map's value there

    @property
    def cell(self) -> Cell:
        """Its (row, column)."""
        return self.row, self.column

    @property
    def point(self) -> tuple[float, float]:
        """The (x, y) of its cell's centre."""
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
    Neighbours and distances are those of the grid's movement model.
    """
    array = _checks.any_map("values", values)
    grid = grid_of(array, grid)
    is_open = None if terrain is None else _checks.open_cells("terrain", terrain, grid.shape)
    rules = (
        real_number("above", above, -math.inf, math.inf),
        real_number("spacing", spacing, 0, math.inf) / grid.cell_size,
        MAX_CELLS if most is None else whole_number("most", most, 0, MAX_CELLS),
    )
    zone = _zone_plain if is_plain(grid.lattice) else _zone_lattice
    fields = zone(array, is_open, grid, rules, _home_in_cells(home, grid))
    return list(map(_from_tuple, zip(*(field.tolist() for field in fields), strict=True)))


def _zone_plain(
    array: NDArray[Any], is_open: _Mask, grid: Grid, rules: _Rules, home: Place
) -> list[NDArray[Any]]:
    """Return an array for each field of `Objective`."""
    zoning = _zoning(*grid.shape)
    inside = zoning.values.reshape(-1, zoning.stride)[1:-1, 1:-1]
    _load(inside, array, is_open)
    count = _find_peaks(zoning, *rules, (home[1] + 1, home[0] + 1), (*grid.origin, grid.cell_size))
    if count == BAD_VALUE:
        _check_values(inside)
    zones = columns(zoning.zones)[:count]
    return [zones[name] for name in Objective._fields]


def _zone_lattice(
    array: NDArray[Any], is_open: _Mask, grid: Grid, rules: _Rules, home: Place
) -> list[NDArray[Any]]:
    zoning = _lattice_zoning(*grid.shape)
    _load(zoning.values, array, is_open)
    _check_values(zoning.values)
    cells = zoning.cells[: find_lattice_peaks(zoning, grid.lattice, *rules, home)]
    return [*cells.T, *grid.point_of(cells).T, zoning.values[cells[:, 0], cells[:, 1]]]


def _load(target: Map, array: NDArray[Any], is_open: _Mask) -> None:
    target[...] = array
    if is_open is not None:
        np.copyto(target, -math.inf, where=~is_open)


def _check_values(values: Map) -> None:
    _checks.refuse_cell("values", values, ~(values <= HUGE), f"it should be at most {HUGE:g}")


def _home_in_cells(home: Place | None, grid: Grid) -> Place:
    if home is not None:
        x, y = grid.in_cells(np.array(one_point("home", home))).tolist()
        return x, y
    x, y = grid.shape[1] - 1, grid.shape[0] - 1
    if is_hex(grid.lattice):
        x, y = grid.in_cells(grid.point_of((y, x))).tolist()
    return x / 2, y / 2
