"""Where a map lies in the world."""

import functools
import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from searoom._numbers import one_point, real_number
from searoom.errors import InputError
from searoom.spatial._checks import Cell, check_shape, one_cell, pairs

# Far beyond any grid, yet safe to square and to turn into an integer.
FAR = 2.0**50


@dataclass(frozen=True)
class Grid:
    """`shape` is (rows, columns); `origin` is the point (x, y) at the centre of cell (0, 0)."""

    shape: Cell
    cell_size: float = 1.0
    origin: tuple[float, float] = (0.0, 0.0)

    def __post_init__(self) -> None:
        rows, columns = one_cell("shape", self.shape, None)
        check_shape("grid", (max(rows, 0), max(columns, 0)))
        object.__setattr__(self, "shape", (rows, columns))
        object.__setattr__(self, "cell_size", real_number("cell_size", self.cell_size, 1e-30, 1e30))
        object.__setattr__(self, "origin", one_point("origin", self.origin))

    @classmethod
    def covering(
        cls, width: float, height: float, cell_size: float, corner: tuple[float, float] = (0, 0)
    ) -> "Grid":
        """Return the grid over a rectangle whose top left is `corner`."""
        size, (x, y) = real_number("cell_size", cell_size, 1e-30, 1e30), one_point("corner", corner)
        # Rounding first keeps 1.1 / 0.1, which floats put just above 11, from becoming 12.
        rows = math.ceil(round(real_number("height", height, 0) / size, 9))
        columns = math.ceil(round(real_number("width", width, 0) / size, 9))
        return cls((rows, columns), size, (x + size / 2, y + size / 2))

    def cell_of(self, points: ArrayLike, *, clip: bool = False) -> Any:
        """Return a point's (row, column), or n × 2 cells for n points.

        A point off the grid is an error, unless `clip` asks for the nearest cell.
        """
        given = pairs("points", points)
        cells = np.floor(self.in_cells(given)[..., ::-1] + 0.5).astype(np.int64)
        inside = np.minimum(np.maximum(cells, 0), np.subtract(self.shape, 1))
        if not clip and (cells != inside).any():
            x, y = given.reshape(-1, 2)[(cells != inside).argmax() // 2]
            raise InputError(
                f"The point ({x:g}, {y:g}) is off the grid. Pass clip=True to allow it."
            )
        return tuple(inside.tolist()) if inside.ndim == 1 else inside

    def point_of(self, cells: ArrayLike) -> NDArray[np.float64]:
        """Return the (x, y) at the centre of a cell, or n × 2 points for n cells."""
        return pairs("cells", cells)[..., ::-1] * self.cell_size + self.origin

    def in_cells(self, points: NDArray[np.float64]) -> NDArray[np.float64]:
        """Return checked points as (x, y) in cells, whole at cell centres."""
        if self.cell_size != 1 or self.origin != (0, 0):
            points = (points - self.origin) / self.cell_size
        return np.asarray(np.minimum(np.maximum(points, -FAR), FAR), order="C")


GridLike = Grid | Cell


def as_grid(grid: GridLike) -> Grid:
    return grid if isinstance(grid, Grid) else _plain_grid(one_cell("shape", grid, None))


_plain_grid = functools.lru_cache(64)(Grid)


def grid_of(values: NDArray[Any], grid: Grid | None) -> Grid:
    """Return the grid that a map lies on: by default, one whose cells are 1 wide."""
    placed = as_grid((values.shape[0], values.shape[1]) if grid is None else grid)
    if placed.shape != values.shape:
        raise InputError(f"The map has the shape {values.shape}, but the grid has {placed.shape}.")
    return placed
