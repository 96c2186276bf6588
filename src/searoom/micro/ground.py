"""What `micro` knows of a terrain: what is in sight, the room, and the way to a goal."""

import functools
import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from searoom.jit import kernel, large_kernel
from searoom.micro.situation import Floats
from searoom.spatial.clearances import clearance
from searoom.spatial.kernels.sight import in_sight, node_at
from searoom.spatial.paths import distance_field

# Of all the distance fields that are kept for one terrain.
MAX_KEPT_CELLS = 2**21


class Grid(NamedTuple):
    """Flat maps with a blocked border, in rows of `width`."""

    is_open: NDArray[np.bool_]
    room: Floats
    width: int


class Ground:
    """One terrain's maps. Players on several threads share them."""

    def __init__(self, terrain: NDArray[np.bool_]) -> None:
        self._terrain = terrain
        # Clearance runs to the middle of a blocked cell, and room to its edge.
        room = np.maximum(clearance(terrain) - 0.5, 0)
        self.grid = Grid(np.pad(terrain, 1).ravel(), np.pad(room, 1).ravel(), terrain.shape[1] + 2)
        self.field = functools.lru_cache(max(MAX_KEPT_CELLS // terrain.size, 4))(self._field)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy of a player shares them too."""
        return ground_of, (self._terrain,)

    def node_at(self, x: float, y: float) -> int:
        rows, columns = self._terrain.shape
        column, row = np.nan_to_num(np.floor([x + 0.5, y + 0.5])).clip(0, [columns - 1, rows - 1])
        return int((row + 1) * self.grid.width + column + 1)

    def _field(self, *nodes: int) -> Floats:
        """Return the walking distance to the nearest of some nodes, laid out as the grid is."""
        cells = np.column_stack(np.divmod(nodes, self.grid.width)) - 1
        costs = distance_field(self._terrain, cells).cost
        return np.pad(costs, 1, constant_values=math.inf).ravel()


def ground_of(terrain: NDArray[np.bool_]) -> Ground:
    return _ground(terrain.astype(bool).tobytes(), terrain.shape)


@functools.lru_cache(8)
def _ground(cells: bytes, shape: tuple[int, ...]) -> Ground:
    return Ground(np.frombuffer(cells, bool).reshape(shape).copy())


@kernel
def on_grid(grid: Grid, x: float, y: float) -> tuple[float, float]:
    """Return the nearest point that is within the border."""
    right, bottom = grid.width - 2.501, len(grid.is_open) // grid.width - 2.501
    return min(x, right) if x > -0.5 else -0.5, min(y, bottom) if y > -0.5 else -0.5


@kernel
def node_under(grid: Grid, x: float, y: float) -> int:
    x, y = on_grid(grid, x, y)
    return node_at(x, y, grid.width)


@kernel
def can_walk(grid: Grid, x: float, y: float, to_x: float, to_y: float) -> bool:
    """Say whether a straight line ends on the grid, and enters no blocked cell."""
    (x, y), (end_x, end_y) = on_grid(grid, x, y), on_grid(grid, to_x, to_y)
    if end_x != to_x or end_y != to_y or not grid.is_open[node_at(to_x, to_y, grid.width)]:
        return False
    return in_sight(grid.is_open, grid.width, x, y, to_x, to_y)


@kernel
def can_see(grid: Grid, x: float, y: float, to_x: float, to_y: float) -> bool:
    """What stands on a blocked cell, as a building may, is never hidden."""
    to_x, to_y = on_grid(grid, to_x, to_y)
    return not grid.is_open[node_at(to_x, to_y, grid.width)] or can_walk(grid, x, y, to_x, to_y)


@large_kernel
def walking_distance(grid: Grid, field: Floats, x: float, y: float) -> float:
    """Go straight to the best of the cells around, so that a step within a cell counts too."""
    x, y = on_grid(grid, x, y)
    node, least = node_at(x, y, grid.width), math.inf
    column, row = node % grid.width - 1, node // grid.width - 1
    for down in range(-1, 2):
        for across in range(-1, 2):
            if grid.is_open[node + across] and grid.is_open[node + down * grid.width]:
                step = length(column + across - x, row + down - y)
                least = min(least, field[node + down * grid.width + across] + step)
    return least


@kernel
def length(right: float, down: float) -> float:
    return math.sqrt(right * right + down * down)
