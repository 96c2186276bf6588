"""What can be seen from where. Blocked cells stop sight, and so does a diagonal gap between two."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from searoom._numbers import real_number
from searoom.errors import InputError
from searoom.jit import pinned
from searoom.spatial import _checks
from searoom.spatial._checks import Cell, Map
from searoom.spatial._scratch import Reusable
from searoom.spatial.grid import GridLike, as_grid
from searoom.spatial.kernels import shadowcasting
from searoom.spatial.kernels.shadowcasting import new_sight_memory, new_stack, read_only
from searoom.spatial.movement import MovesOrGrid, Wrap, lattice_of

_mark_seen = pinned(shadowcasting.mark_seen)
_memory = Reusable(new_sight_memory)

_NO_LIST = np.empty((0, 2), np.int32)
_NO_FACING = "arc: a cone needs a `facing`, in degrees clockwise from up."


def field_of_view(
    terrain: ArrayLike,
    cell: Cell,
    radius: float,
    *,
    facing: float | None = None,
    arc: float = 360,
    moves: MovesOrGrid = 8,
    wrap: Wrap = False,
) -> NDArray[np.bool_]:
    """Return a map that is True for the cells seen from `cell`, with the walls that bound them.

    Of two open cells, each sees the other or neither does. A viewer sees its own cell, and sees out
    of it even if it is blocked. `radius` is in cells, and may be 0 or inf. A cone is `arc` degrees
    wide in all, round `facing`, which is in degrees clockwise from up. Cells on an edge count.
    """
    is_open = np.ascontiguousarray(_checks.open_cells("terrain", terrain))
    lattice = lattice_of(is_open.shape, moves, wrap)
    cell = _checks.one_cell("cell", cell, is_open.shape)
    radius = real_number("radius", radius, 0, math.inf)
    arc = real_number("arc", arc, 0, 360)
    if facing is None and arc < 360:
        raise InputError(_NO_FACING)
    facing = 0.0 if facing is None else real_number("facing", facing)
    seen, stack = np.zeros(is_open.shape, bool), new_stack(lattice.rows, lattice.columns)
    _mark_seen(lattice, is_open, cell, radius, facing, arc, seen, _NO_LIST, stack)
    return seen


def line_of_sight(
    terrain: ArrayLike,
    cells: ArrayLike,
    others: ArrayLike,
    *,
    moves: MovesOrGrid = 8,
    wrap: Wrap = False,
) -> Any:
    """Say whether two cells see each other; or return n booleans, for one and n, or for n pairs.

    Between open cells it agrees with `field_of_view`. The two ends never block their own line.
    """
    is_open = read_only(_checks.open_cells("terrain", terrain))
    lattice = lattice_of(is_open.shape, moves, wrap)
    if _is_plain_cell(cells) and _is_plain_cell(others):
        cell = _checks.one_cell("cells", cells, is_open.shape)
        other = _checks.one_cell("others", others, is_open.shape)
        return bool(shadowcasting.sees(lattice, is_open, cell, other))
    starts = _checks.many_cells("cells", cells, is_open.shape)
    ends = _checks.many_cells("others", others, is_open.shape)
    is_one_pair = starts.ndim == ends.ndim == 1
    starts, ends = starts.reshape(-1, 2), ends.reshape(-1, 2)
    if len(starts) != len(ends) and 1 not in (len(starts), len(ends)):
        raise InputError(f"There are {len(starts)} cells but {len(ends)} others.")
    answers = np.empty(len(ends) if len(starts) == 1 else len(starts), bool)
    shadowcasting.fill_lines(lattice, is_open, starts, ends, answers)
    return bool(answers[0]) if is_one_pair else answers


def seen_by(
    grid: GridLike,
    points: ArrayLike,
    radius: ArrayLike,
    terrain: ArrayLike | None,
    weight: ArrayLike = 1.0,
    *,
    facing: ArrayLike | None = None,
    arc: ArrayLike = 360,
) -> Map:
    """Return how many viewers see each cell: the sum of their fields of view, each times `weight`.

    A viewer looks from the centre of the cell under its point, and sees nothing from off the grid.
    `radius` is in the grid's units. It, `weight`, `facing` and `arc` are one number or one each.
    With `terrain=None` there are no walls.
    """
    grid = as_grid(grid)
    cells = grid.cells_under(grid.in_cells(_checks.pairs("points", points).reshape(-1, 2)))
    radii = grid.radii_in_cells("radius", radius, len(cells))
    weights = _checks.finite("weight", _checks.one_or_each("weight", weight, len(cells)))
    viewers = np.column_stack([radii, *_cones(facing, arc, len(cells)), weights])
    walls = np.ones(grid.shape, bool) if terrain is None else terrain
    is_open = read_only(np.ascontiguousarray(_checks.open_cells("terrain", walls, grid.shape)))
    values = np.zeros(grid.shape)
    shadowcasting.add_views(grid.lattice, is_open, cells, viewers, _memory.kept[grid.shape], values)
    return values


def _is_plain_cell(cell: object) -> bool:
    """Such a cell can be checked without NumPy, which takes far longer than following a line."""
    return type(cell) is tuple and len(cell) == 2 and type(cell[0]) is type(cell[1]) is int


def _cones(facing: ArrayLike | None, arc: ArrayLike, count: int) -> tuple[Map, Map]:
    arcs = _checks.one_or_each("arc", arc, count)
    _checks.refuse_entry("arc", arcs, ~((arcs >= 0) & (arcs <= 360)), "it should be from 0 to 360")
    if facing is None and (arcs < 360).any():
        raise InputError(_NO_FACING)
    facings = _checks.one_or_each("facing", 0 if facing is None else facing, count)
    return _checks.finite("facing", facings), arcs
