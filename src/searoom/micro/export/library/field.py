"""An open field with edges. With cells, it measures as `micro.ground` does."""

import math

from searoom.codegen.portable import Part
from searoom.micro.export.library.view import length

SLANT_EXTRA = math.sqrt(2) - 1
"What a diagonal step costs beyond a straight one."
RIM = 0.001
"In cells. The right and bottom edges themselves belong to no cell."


class Field(Part):
    def __init__(self) -> None:
        self._left = -math.inf
        self._top = -math.inf
        self._right = math.inf
        self._bottom = math.inf
        self._cell_size = 0.0
        self._columns = 0.0
        "A little less, so that it lies in the last cell."
        self._rows = 0.0

    def set_field(
        self, left: float, top: float, right: float, bottom: float, cell_size: float
    ) -> None:
        """Gives the field edges, which units keep within. With a cell size above 0, room and the \
way home are measured on a grid, as searoom's own games do. With 0 they are straight lines."""
        shorter = min(right - left, bottom - top)
        if not (0 < right - left < math.inf and 0 < bottom - top < math.inf):
            raise ValueError("A field's edges should be finite, with left < right, top < bottom.")
        if cell_size != 0 and not 1e-9 * max(right - left, bottom - top) <= cell_size <= shorter:
            raise ValueError("A cell size should be 0, or give each side 1 to a billion cells.")
        self._left = left
        self._top = top
        self._right = right
        self._bottom = bottom
        self._cell_size = cell_size
        if cell_size > 0:
            self._columns = (right - left) / cell_size - RIM
            self._rows = (bottom - top) / cell_size - RIM

    def _is_on_field(self, x: float, y: float) -> bool:
        rim = RIM * self._cell_size
        return self._left <= x <= self._right - rim and self._top <= y <= self._bottom - rim

    def _room_at(self, x: float, y: float) -> float:
        if self._cell_size > 0:
            x = self._left + (int(self._cells_across(x)) + 0.5) * self._cell_size
            y = self._top + (int(self._cells_down(y)) + 0.5) * self._cell_size
        return min(min(x - self._left, self._right - x), min(y - self._top, self._bottom - y))

    def _cells_across(self, x: float) -> float:
        """In cells from the left edge, and within the field."""
        cells = (x - self._left) / self._cell_size
        return 0.0 if cells < 0 else cells if cells < self._columns else self._columns

    def _cells_down(self, y: float) -> float:
        cells = (y - self._top) / self._cell_size
        return 0.0 if cells < 0 else cells if cells < self._rows else self._rows

    def _walk_to_cell(self, x: float, y: float, column: int, row: int) -> float:
        """Goes straight to the best of the cells around, and on from there by eight directions."""
        x = self._cells_across(x)
        y = self._cells_down(y)
        own_column = int(x)
        own_row = int(y)
        "From the point to its own cell's centre, with both axes turned toward the end."
        ahead_x = x - own_column - 0.5 if column < own_column else own_column + 0.5 - x
        ahead_y = y - own_row - 0.5 if row < own_row else own_row + 0.5 - y
        wide = own_column - column if column < own_column else column - own_column
        high = own_row - row if row < own_row else row - own_row
        if wide > high:
            return self._cell_size * walk_ahead(wide, high, ahead_x, ahead_y)
        return self._cell_size * walk_ahead(high, wide, ahead_y, ahead_x)


def walk_ahead(longer: int, shorter: int, ahead: float, aside: float) -> float:
    """No other cell around is better than the one ahead, or the one ahead and aside."""
    rest = longer + SLANT_EXTRA * shorter
    if longer == 0:
        return length(ahead, aside)
    straight = rest - 1 + length(ahead + 1, aside) if longer > shorter else math.inf
    if shorter == 0:
        return straight
    return min(straight, rest - 1 - SLANT_EXTRA + length(ahead + 1, aside + 1))
