"""The objective zoner (the strategy paper, III.B): from a map to a short list of places."""

import functools
import math
import struct
from collections.abc import Callable, Iterator
from itertools import repeat, starmap
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from searoom._numbers import HUGE, one_point, real_number, whole_number
from searoom.jit import columns, pinned
from searoom.spatial import _checks
from searoom.spatial._checks import FLOAT, MAX_CELLS, Cell, Map, as_floats, is_ready
from searoom.spatial._scratch import Reusable
from searoom.spatial.grid import Grid, grid_of
from searoom.spatial.kernels.lattice_peaks import Place, find_lattice_peaks, new_lattice_zoning
from searoom.spatial.kernels.peaks import BAD_VALUE, Zoning, find_peaks, new_zoning
from searoom.spatial.movement import is_hex, is_plain

_Rules = tuple[float, float, int]  # `above`, `spacing` in cells, and `most`
_Zoner = Callable[[Map, Grid, _Rules, Place], Iterator[Any]]

_lattice_zoning = Reusable(new_lattice_zoning)
_find_peaks = pinned(find_peaks)
# The layout of a `Zone`, which this turns into a tuple sooner than NumPy does.
_ZONE = struct.Struct("qqddd")
_PLAIN = int, float, type(None)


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


_OBJECTIVES = repeat(Objective)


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
    array = values if is_ready(values, FLOAT) else as_floats(_checks.any_map("values", values))
    is_usual = (
        grid is None and type(spacing) in _PLAIN and type(above) in _PLAIN and type(most) in _PLAIN
    )
    grid, zone, rules, centre = (_usual_settings if is_usual else _settings)(
        array.shape, grid, above, spacing, most
    )
    if terrain is not None:
        is_open = _checks.open_cells("terrain", terrain, grid.shape)
        array = as_floats(np.where(is_open, array, -math.inf))
    if home is not None:
        x, y = grid.in_cells(np.array(one_point("home", home))).tolist()
        centre = x, y
    fields = zone(array, grid, rules, centre)
    # Several times quicker than the class's own constructor, which is Python code. Unlike `map`,
    # `starmap` makes no new tuple of arguments for each.
    return [*starmap(tuple.__new__, zip(_OBJECTIVES, fields))]  # noqa: B905, RUF058


def _settings(
    shape: Cell, grid: Grid | None, above: float, spacing: float, most: int | None
) -> tuple[Grid, _Zoner, _Rules, Place]:
    """Check them, and return the grid, its zoner, the rules, and the map's centre in cells."""
    _checks.check_shape("values", shape)
    grid = grid_of(shape, grid)
    rules = (
        real_number("above", above, -math.inf, math.inf),
        real_number("spacing", spacing, 0, math.inf) / grid.cell_size,
        MAX_CELLS if most is None else whole_number("most", most, 0, MAX_CELLS),
    )
    x, y = shape[1] - 1, shape[0] - 1
    if is_hex(grid.lattice):
        x, y = grid.in_cells(grid.point_of((y, x))).tolist()
    return grid, _zone_plain if is_plain(grid.lattice) else _zone_lattice, rules, (x / 2, y / 2)


# A game zones with the same settings frame after frame.
_usual_settings = functools.lru_cache(64)(_settings)


@Reusable
def _zoning(*shape: int) -> tuple[Zoning, memoryview]:
    """Return memory for the kernel, and the bytes of its zones."""
    zoning = new_zoning(*shape)
    return zoning, columns(zoning.zones).view(np.uint8).data


def _zone_plain(values: Map, grid: Grid, rules: _Rules, home: Place) -> Iterator[Any]:
    """Return the fields of each `Objective`."""
    zoning, zones = _zoning.kept[grid.shape]
    (above, spacing, most), (x, y) = rules, home
    count = _find_peaks(zoning, values, above, spacing, most, (y + 1, x + 1), grid.placing)
    if count == BAD_VALUE:
        _check_values(values)
    return _ZONE.iter_unpack(zones[: count * _ZONE.size])


def _zone_lattice(values: Map, grid: Grid, rules: _Rules, home: Place) -> Iterator[Any]:
    zoning = _lattice_zoning.kept[grid.shape]
    zoning.values[...] = values
    _check_values(values)
    cells = zoning.cells[: find_lattice_peaks(zoning, grid.lattice, *rules, home)]
    fields = *cells.T, *grid.point_of(cells).T, values[cells[:, 0], cells[:, 1]]
    return zip(*(field.tolist() for field in fields), strict=True)


def _check_values(values: Map) -> None:
    _checks.refuse_cell("values", values, ~(values <= HUGE), f"it should be at most {HUGE:g}")
