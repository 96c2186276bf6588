"""An open field with edges. With cells, it measures as `micro.ground` does."""

import math

from searoom.codegen.portable import Part, floor
from searoom.micro.export.library.view import length

SLANT_EXTRA = math.sqrt(2) - 1
"What a diagonal step costs beyond a straight one."


class Field(Part):
    def __init__(self) -> None:
        self._left = -math.inf
        self._top = -math.inf
        self._right = math.inf
        self._bottom = math.inf
        self._cell_size = 0.0

    def set_field(
        self, left: float, top: float, right: float, bottom: float, cell_size: float
    ) -> None:
        """Gives the field edges, which units keep within. With a cell size above 0, room and the \
way home are measured on a grid, as searoom's own games do. With 0 they are straight lines."""
        shorter = min(right - left, bottom - top)
        if not (0 < right - left < math.inf and 0 < bottom - top < math.inf):
            raise ValueError("A field's edges should be finite, with left < right, top < bottom.")
        if not 0 <= cell_size <= shorter:
            raise ValueError("A field's cell size should be from 0 to its shorter side.")
        self._left = left
        self._top = top
        self._right = right
        self._bottom = bottom
        self._cell_size = cell_size

    def _is_on_field(self, x: float, y: float) -> bool:
        rim = 0.001 * self._cell_size
        return self._left <= x <= self._right - rim and self._top <= y <= self._bottom - rim

    def _room_at(self, x: float, y: float) -> float:
        if self._cell_size > 0:
            x = self._left + (self._cell_of(x, self._left, self._right) + 0.5) * self._cell_size
            y = self._top + (self._cell_of(y, self._top, self._bottom) + 0.5) * self._cell_size
        return min(min(x - self._left, self._right - x), min(y - self._top, self._bottom - y))

    def _cell_of(self, x: float, low: float, high: float) -> float:
        return floor(self._in_cells(x, low, high))

    def _in_cells(self, x: float, low: float, high: float) -> float:
        return min(max(x - low, 0.0) / self._cell_size, (high - low) / self._cell_size - 0.001)

    def _way(self, x: float, y: float, to_x: float, to_y: float) -> float:
        """On a grid, go straight to the best of the cells around, and on by eight directions."""
        if self._cell_size == 0:
            return length(to_x - x, to_y - y)
        x = self._in_cells(x, self._left, self._right)
        y = self._in_cells(y, self._top, self._bottom)
        columns = self._cell_of(to_x, self._left, self._right) - floor(x)
        rows = self._cell_of(to_y, self._top, self._bottom) - floor(y)
        "From the point to its cell's centre, with both axes turned toward the end."
        ahead_x = (floor(x) + 0.5 - x) * (-1.0 if columns < 0 else 1.0)
        ahead_y = (floor(y) + 0.5 - y) * (-1.0 if rows < 0 else 1.0)
        least = math.inf
        for down in range(1 if rows == 0 else 2):
            for across in range(1 if columns == 0 else 2):
                wide = abs(columns) - across
                high = abs(rows) - down
                rest = wide + SLANT_EXTRA * high if wide > high else high + SLANT_EXTRA * wide
                least = min(least, rest + length(ahead_x + across, ahead_y + down))
        return least * self._cell_size
