"""Where a map lies in the world, and how its cells join."""

import functools
import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from searoom._numbers import one_point, real_number
from searoom.errors import InputError
from searoom.spatial._checks import (
    Cell,
    check_shape,
    is_within,
    one_cell,
    one_or_each,
    pairs,
    refuse_entry,
)
from searoom.spatial.kernels.lattice import (
    EVEN_Q,
    EVEN_R,
    FAR,
    ODD_Q,
    Lattice,
    fill_cells,
    fill_lengths,
)
from searoom.spatial.movement import Moves, Wrap, checked_model, is_hex, lattice_of

# The distance between two lines of hexes whose centres are 1 apart.
HEX_PITCH = math.sqrt(0.75)
# Dividing by that leaves a hex's centre a last bit off its line, so places are rounded to this.
_FINEST = 2.0**-32


@dataclass(frozen=True)
class Grid:
    """`shape` is (rows, columns); `origin` is the point (x, y) at the centre of cell (0, 0).

    `cell_size` is the distance between the centres of two cells that share a side.
    """

    shape: Cell
    cell_size: float = 1.0
    origin: tuple[float, float] = (0.0, 0.0)
    moves: Moves = 8
    wrap: Wrap = False
    lattice: Lattice = field(init=False, repr=False, compare=False)
    # The origin's x and y, and the cell size, as kernels take them.
    placing: tuple[float, float, float] = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        rows, columns = one_cell("shape", self.shape, None)
        check_shape("grid", (max(rows, 0), max(columns, 0)))
        object.__setattr__(self, "shape", (rows, columns))
        object.__setattr__(self, "cell_size", real_number("cell_size", self.cell_size, 1e-30, 1e30))
        object.__setattr__(self, "origin", one_point("origin", self.origin))
        moves, wrap = checked_model(self.shape, self.moves, self.wrap)
        object.__setattr__(self, "moves", moves)
        object.__setattr__(self, "wrap", wrap)
        object.__setattr__(self, "lattice", lattice_of(self.shape, self.moves, self.wrap))
        object.__setattr__(self, "placing", (*self.origin, self.cell_size))

    @classmethod
    def covering(
        cls,
        width: float,
        height: float,
        cell_size: float,
        corner: tuple[float, float] = (0, 0),
        *,
        moves: Moves = 8,
        wrap: Wrap = False,
    ) -> "Grid":
        """Return a grid with a cell under every point of a rectangle whose top left is `corner`."""
        size, (x, y) = real_number("cell_size", cell_size, 1e-30, 1e30), one_point("corner", corner)
        model = lattice_of((2, 2), moves, wrap)
        across, down = (size * pitch for pitch in _pitches(model))
        rows = _lines_over("height", height, down, model.wraps_y, is_hex(model))
        columns = _lines_over("width", width, across, model.wraps_x, is_hex(model))
        inset = 0 if is_hex(model) else size / 2
        return cls((rows, columns), size, (x + inset, y + inset), moves, wrap)

    def cell_of(self, points: ArrayLike, *, clip: bool = False) -> Any:
        """Return a point's (row, column), or n × 2 cells for n points.

        A point off the grid is an error, unless `clip` asks for the nearest cell.
        """
        given = pairs("points", points)
        cells = self.cells_under(self.in_cells(given))
        inside = np.minimum(np.maximum(cells, 0), np.subtract(self.shape, 1))
        if not clip and (cells != inside).any():
            x, y = given.reshape(-1, 2)[(cells != inside).argmax() // 2]
            raise InputError(
                f"The point ({x:g}, {y:g}) is off the grid. Pass clip=True to allow it."
            )
        return tuple(inside.tolist()) if inside.ndim == 1 else inside

    def point_of(self, cells: ArrayLike) -> NDArray[np.float64]:
        """Return the (x, y) at the centre of a cell, or n × 2 points for n cells."""
        places = pairs("cells", cells)[..., ::-1]
        if is_hex(self.lattice):
            across = int(self.lattice.model < ODD_Q)
            shift = -0.5 if self.lattice.model in (EVEN_R, EVEN_Q) else 0.5
            places = places.copy()
            places[..., 1 - across] += shift * (places[..., across] % 2)
            places[..., across] *= HEX_PITCH
        return places * self.cell_size + self.origin

    def distance(self, points: ArrayLike, others: ArrayLike) -> Any:
        """Return the distance between two points, or between n and 1 or n, ignoring walls."""
        starts, ends = (self.in_cells(pairs("points", given)) for given in (points, others))
        if starts.shape != ends.shape and 2 not in (starts.size, ends.size):
            raise InputError(f"There are {len(starts)} points but {len(ends)} others.")
        changes = ends - starts
        lengths = np.empty(changes.size // 2)
        fill_lengths(self.lattice, changes.reshape(-1, 2), lengths)
        lengths *= self.cell_size
        return float(lengths[0]) if changes.ndim == 1 else lengths

    def in_cells(self, points: NDArray[np.float64]) -> NDArray[np.float64]:
        """Return checked points as the places that kernels take: see `kernels.lattice`."""
        if self.cell_size != 1 or self.origin != (0, 0):
            points = (points - self.origin) / self.cell_size
        if is_hex(self.lattice):
            points = np.round(points / _pitches(self.lattice) / _FINEST) * _FINEST
        return (points if is_within(points, FAR) else np.clip(points, -FAR, FAR)).copy()

    def radii_in_cells(self, name: str, given: ArrayLike, count: int) -> NDArray[np.float64]:
        """Check one radius or `count`, and return that many."""
        radii = one_or_each(name, given, count)
        refuse_entry(name, radii, ~(radii >= 0), "it should be 0 or more")
        return radii / self.cell_size

    def cells_under(self, places: NDArray[np.float64]) -> NDArray[np.int64]:
        """Return the cells under what `in_cells` returned, wrapped. Some may be off the grid."""
        if is_hex(self.lattice):
            cells = np.empty(places.shape, np.int64)
            fill_cells(self.lattice, places.reshape(-1, 2), cells.reshape(-1, 2))
        else:
            cells = np.floor(places[..., ::-1] + 0.5).astype(np.int64, order="C")
        if self.wrap:
            wraps = self.lattice.wraps_y, self.lattice.wraps_x
            cells = np.where(wraps, cells % self.shape, cells)
        return cells


def _pitches(lattice: Lattice) -> tuple[float, float]:
    """Return the distance between two columns and between two rows, in cells."""
    if not is_hex(lattice):
        return 1, 1
    return (1, HEX_PITCH) if lattice.model < ODD_Q else (HEX_PITCH, 1)


def _lines_over(name: str, length: float, pitch: float, wraps: bool, is_ragged: bool) -> int:
    """Count the lines of cells over a length. A ragged edge takes one more to fill its gaps."""
    # Rounding first keeps 1.1 / 0.1, which floats put just above 11, from becoming 12.
    lines = round(real_number(name, length, 0) / pitch, 9)
    if not wraps:
        return math.ceil(lines) + is_ragged
    if not math.isclose(lines, round(lines), rel_tol=1e-6):
        raise InputError(
            f"{name}: to wrap, it should be a whole number of cells, such as "
            f"{math.ceil(lines) * pitch:.9g}, not {length:g}."
        )
    return round(lines)


GridLike = Grid | Cell


def as_grid(grid: GridLike) -> Grid:
    if type(grid) is tuple and len(grid) == 2 and type(grid[0]) is type(grid[1]) is int:
        return _plain_grid(grid)  # which checks it, the first time
    return grid if isinstance(grid, Grid) else _plain_grid(one_cell("shape", grid, None))


_plain_grid = functools.lru_cache(64)(Grid)


def grid_of(shape: tuple[int, ...], grid: Grid | None) -> Grid:
    """Return the grid that a map lies on: by default, one whose cells are 1 wide."""
    placed = as_grid((shape[0], shape[1]) if grid is None else grid)
    if placed.shape != shape:
        raise InputError(f"The map has the shape {shape}, but the grid has {placed.shape}.")
    return placed
