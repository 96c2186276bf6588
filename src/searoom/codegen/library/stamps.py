"""Maps of the sources' straight influence."""

import math

from searoom.codegen.library.entities import TINY, Entities, _Source
from searoom.codegen.library.lattice import fill, wrapped
from searoom.codegen.library.responses import falloff
from searoom.codegen.portable import Floats, Word, ceil, floor
from searoom.spatial.kernels.lattice import OFF_GRID
from searoom.spatial.kernels.stamps import EDGE


class Stamps(Entities):
    def __init__(self) -> None:
        self._top = 0
        "With the next three, the window of cells near a place."
        self._bottom = 0
        self._left = 0
        self._right = 0

    def _stamp(self, values: Floats, shape: Word, outline: Word) -> None:
        fill(values, self._cell_count, 0.0)
        for index in range(self._source_count):
            source = self._sources[index]
            if source.radius < TINY:
                self._mark_own_cell(values, source)
            elif self.IS_PLAIN and outline == "disc":
                self._add_disc(values, source, shape)
            else:
                self._add_ring(values, source, shape)

    def _mark_own_cell(self, values: Floats, source: _Source) -> None:
        cell = self._cell_under(source.x, source.y)
        if cell != OFF_GRID and source.inner == 0:
            values[cell] += source.weight

    def _add_disc(self, values: Floats, source: _Source, shape: Word) -> None:
        """The inner loop reads only local names, so that a compiler can vectorise it."""
        x = source.x
        weight = source.weight
        reach = source.radius / EDGE if shape in ("linear", "quadratic") else source.radius * EDGE
        scale = self._cell_size if shape == "inverse" else 1.0 / source.radius
        self._find_window(x, source.y, reach)
        left = self._left
        right = self._right
        for row in range(self._top, self._bottom):
            start = row * self._columns
            down = (row - source.y) * (row - source.y)
            for column in range(left, right):
                square = (column - x) * (column - x) + down
                if shape == "linear":
                    part = weight * (1.0 - math.sqrt(square) * scale)
                elif shape == "quadratic":
                    part = weight * (1.0 - square * (scale * scale))
                elif shape == "inverse":
                    part = weight * (1.0 / (1.0 + math.sqrt(square) * scale))
                else:
                    part = weight
                values[start + column] += part if square <= reach * reach else 0.0

    def _add_ring(self, values: Floats, source: _Source, shape: Word) -> None:
        """A hex's centre may be half a cell from its row or column."""
        self._find_window(source.x, source.y, source.radius * EDGE + 0.5)
        for down in range(self._top, self._bottom):
            for across in range(self._left, self._right):
                right = self._centre_x(down, across) - source.x
                length = self._distance(right, self._centre_y(down, across) - source.y)
                values[self._cell_index(down, across)] += self._influence(source, length, shape)

    def _influence(self, source: _Source, length: float, shape: Word) -> float:
        if length * EDGE < source.inner:
            return 0.0
        if source.radius < TINY:
            return source.weight if length == 0 else 0.0
        return source.weight * falloff(length, source.radius, self._cell_size, shape)

    def _find_window(self, x: float, y: float, reach: float) -> None:
        """Holds each cell within reach once. Where the map wraps, it may run past the edge."""
        if self.WRAPS_Y:
            self._top = wrapped_start(y, reach, self._rows)
            self._bottom = self._top + wrapped_width(y, reach, self._rows)
        else:
            self._top = within(ceil(y - reach), self._rows)
            self._bottom = within(floor(y + reach) + 1.0, self._rows)
        if self.WRAPS_X:
            self._left = wrapped_start(x, reach, self._columns)
            self._right = self._left + wrapped_width(x, reach, self._columns)
        else:
            self._left = within(ceil(x - reach), self._columns)
            self._right = within(floor(x + reach) + 1.0, self._columns)


def within(index: float, length: int) -> int:
    return int(min(max(index, 0.0), length))


def wrapped_start(middle: float, reach: float, length: int) -> int:
    return 0 if 2 * reach + 1 >= length else wrapped(int(ceil(middle - reach) % length), length)


def wrapped_width(middle: float, reach: float, length: int) -> int:
    if 2 * reach + 1 >= length:
        return length
    return int(floor(middle + reach) - ceil(middle - reach)) + 1
