"""The user's terrain."""

import math

from searoom.codegen.library.lattice import Lattice, fill
from searoom.codegen.portable import Floats, floats, need_whole


class Terrain(Lattice):
    def __init__(self) -> None:
        self._costs = floats(self._cell_count)
        self._terrain_version = 1
        "It changes when a cell opens or closes, so that what is worked out from walls can be kept."
        fill(self._costs, self._cell_count, 1.0)

    def set_blocked(self, row: int, column: int, is_blocked: bool) -> None:
        """All cells are open at first."""
        self.set_cost(row, column, math.inf if is_blocked else 1.0)

    def set_cost(self, row: int, column: int, cost: float) -> None:
        """Sets what it costs to walk into a cell: 1 at first, and infinity if it is blocked."""
        need_whole(row)
        need_whole(column)
        if row < 0 or row >= self._rows or column < 0 or column >= self._columns:
            raise ValueError("The cell is not on the grid.")
        if not cost > 0:
            raise ValueError("A cell's cost should be above 0.")
        cell = row * self._columns + column
        if self._is_open(cell) != (cost < math.inf):
            self._terrain_version += 1
        self._costs[cell] = cost

    def _is_open(self, cell: int) -> bool:
        return self._costs[cell] < math.inf

    def _mark_open_cells(self, values: Floats) -> None:
        for cell in range(self._cell_count):
            values[cell] = float(self._is_open(cell))
