"""Each cell's distance to the nearest wall. See `spatial.kernels.clearance`."""

import math

from searoom.codegen.library.distances import _Parabola
from searoom.codegen.library.lattice import Lattice, wrapped
from searoom.codegen.library.terrain import Terrain
from searoom.codegen.portable import Floats, Word, floats, ints, records
from searoom.spatial.kernels.lattice import EIGHT, OFF_GRID
from searoom.spatial.kernels.nearest import crossing


class WallDistances(Lattice):
    def __init__(self) -> None:
        self._queue = ints(self._cell_count)
        self._parabolas = records(_Parabola, 2 * self._columns + 2)

    def _beside(self, cell: int, step: int) -> int:
        return self._neighbour(cell // self._columns, cell % self._columns, step)

    def _measure_clearance(self, values: Floats, metric: Word) -> None:
        """The values come as 0 on walls, and infinity elsewhere. An edge counts as a wall."""
        if metric == "straight":
            self._clear_columns(values)
            for row in range(self._rows):
                self._clear_row(values, row * self._columns)
        else:
            self._count_steps_from_walls(values)
        if self.WRAPS_X and self.WRAPS_Y:
            "There may be no wall at all."
            for cell in range(self._cell_count):
                if values[cell] == math.inf:
                    values[cell] = max(self._rows, self._columns)

    def _count_steps_from_walls(self, values: Floats) -> None:
        count = 0
        for cell in range(self._cell_count):
            for step in range(self.STEP_COUNT):
                near = self._beside(cell, step)
                if values[cell] == math.inf and (near == OFF_GRID or values[near] == 0):
                    values[cell] = 1.0
                    self._queue[count] = cell
                    count += 1
        done = 0
        while done < count:
            cell = self._queue[done]
            done += 1
            for step in range(self.STEP_COUNT):
                near = self._beside(cell, step)
                if near != OFF_GRID and values[near] == math.inf:
                    values[near] = values[cell] + 1.0
                    self._queue[count] = near
                    count += 1

    def _clear_columns(self, values: Floats) -> None:
        """Finds the nearest wall in each cell's column, by sweeping down and then up."""
        count = self._cell_count
        columns = self._columns
        if self.WRAPS_Y:
            for turn in range(2 * count):
                cell = turn % count
                values[cell] = min(values[cell], values[(cell + count - columns) % count] + 1.0)
            for turn in range(2 * count - 1, -1, -1):
                cell = turn % count
                values[cell] = min(values[cell], values[(cell + columns) % count] + 1.0)
        else:
            for cell in range(count):
                above = values[cell - columns] if cell >= columns else 0.0
                values[cell] = min(values[cell], above + 1.0)
            for cell in range(count - 1, -1, -1):
                below = values[cell + columns] if cell + columns < count else 0.0
                values[cell] = min(values[cell], below + 1.0)

    def _clear_row(self, values: Floats, line: int) -> None:
        """After Felzenszwalb and Huttenlocher, "Distance Transforms of Sampled Functions"."""
        columns = self._columns
        margin = columns // 2 if self.WRAPS_X else 1
        pieces = 0
        for x in range(-margin, columns + margin):
            if self.WRAPS_X:
                down = values[line + wrapped(x, columns)]
            else:
                down = values[line + x] if 0 <= x < columns else 0.0
            if down < math.inf:
                pieces = self._add_parabola(pieces, x, down * down)
        if pieces == 0:
            return
        for column in range(columns - 1, -1, -1):
            while self._parabolas[pieces - 1].start > column:
                pieces -= 1
            lowest = self._parabolas[pieces - 1]
            right = column - lowest.x
            values[line + column] = math.sqrt(right * right + lowest.height)

    def _add_parabola(self, pieces: int, x: float, height: float) -> int:
        """Returns how many pieces the lower envelope now has."""
        start = -math.inf
        while pieces > 0:
            last = self._parabolas[pieces - 1]
            start = crossing(last.x, last.height, x, height)
            if start > last.start:
                break
            pieces -= 1
        piece = self._parabolas[pieces]
        piece.x = x
        piece.height = height
        piece.start = start
        return pieces + 1


class Clearances(WallDistances, Terrain):
    def __init__(self) -> None:
        self._clearances = floats(self._cell_count)
        self._clearances_version = 0

    def _copy_clearance(self, values: Floats) -> None:
        if self._clearances_version != self._terrain_version:
            self._clearances_version = self._terrain_version
            for cell in range(self._cell_count):
                self._clearances[cell] = math.inf if self._is_open(cell) else 0.0
            self._measure_clearance(
                self._clearances, "straight" if self.MODEL == EIGHT else "steps"
            )
        for cell in range(self._cell_count):
            values[cell] = self._clearances[cell] * self._cell_size
