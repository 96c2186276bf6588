"""Where cells lie. This follows `spatial.kernels.lattice`, and `Grid` for the units."""

import math

from searoom.codegen.portable import Floats, Given, Part, floor, misfits, need_whole
from searoom.spatial._checks import MAX_CELLS
from searoom.spatial.grid import HEX_PITCH
from searoom.spatial.kernels.lattice import (
    EIGHT,
    FOUR,
    HEX_ALONG,
    HEX_LINE,
    ODD_Q,
    ODD_R,
    OFF_GRID,
    SQUARE_DOWN,
    SQUARE_RIGHT,
)

FAR_OFF = 1e9
"In cells: beyond any grid, yet safe as an integer."
FINEST = 2.0**-32
"Places on hexes are rounded to this, so that a centre lies exactly on its line."


class Lattice(Part):
    MODEL: int
    WRAPS_X: bool
    WRAPS_Y: bool
    IS_PLAIN: bool
    STEP_COUNT: int

    def __init__(
        self,
        rows: int,
        columns: int,
        cell_size: float = 1.0,
        origin_x: float = 0.0,
        origin_y: float = 0.0,
    ) -> None:
        """A map is row after row of cells. The origin is the centre of the first cell.
        To ask only at points, with no map or terrain, give 0 rows and 0 columns.
        """
        need_whole(rows)
        need_whole(columns)
        if rows < 0 or columns < 0 or not float(rows) * columns <= MAX_CELLS:
            raise ValueError("The rows and columns should be 0 or more, up to 4096 x 4096 cells.")
        if not (cell_size > 0 and cell_size + abs(origin_x) + abs(origin_y) < math.inf):
            raise ValueError("The cell size should be above 0, and it and the origin finite.")
        if (self.WRAPS_X or self.WRAPS_Y) and rows * columns == 0:
            raise ValueError("A world that wraps needs its rows and columns.")
        if (self.MODEL >= ODD_Q and self.WRAPS_X and columns % 2 == 1) or (
            self.MODEL >= ODD_R and self.MODEL < ODD_Q and self.WRAPS_Y and rows % 2 == 1
        ):
            raise ValueError("Hexes meet across an edge only if their lines are even in number.")
        self._rows = rows
        self._columns = columns
        self._cell_count = rows * columns
        self._cell_size = cell_size
        self._origin_x = origin_x
        self._origin_y = origin_y
        self._found_row = 0
        self._found_column = 0

    def _need_grid(self) -> None:
        if self._cell_count == 0:
            raise ValueError("This needs a grid, but there are 0 rows or columns.")

    def _need_map(self, values: Given) -> None:
        self._need_grid()
        if misfits(values, self._cell_count):
            raise ValueError("A map should be one flat array, with a number for each cell.")

    def _no_distance(self) -> float:
        """What stands for the distance to nothing, in cells."""
        if self._cell_count == 0:
            return FAR_OFF
        if self.MODEL == EIGHT:
            return math.sqrt(float(self._rows) * self._rows + float(self._columns) * self._columns)
        return self._rows + self._columns

    def _place_x(self, x: float) -> float:
        """A place is a point in cells."""
        place = (x - self._origin_x) / self._cell_size
        if self.MODEL >= ODD_Q:
            place /= HEX_PITCH
        if self.MODEL >= ODD_R:
            place = floor(place / FINEST + 0.5) * FINEST
        if self.WRAPS_X:
            place -= self._columns * floor(place / self._columns)
        return place

    def _place_y(self, y: float) -> float:
        place = (y - self._origin_y) / self._cell_size
        if self.MODEL >= ODD_R and self.MODEL < ODD_Q:
            place /= HEX_PITCH
        if self.MODEL >= ODD_R:
            place = floor(place / FINEST + 0.5) * FINEST
        return place

    def _centre_x(self, row: int, column: int) -> float:
        if self.MODEL >= ODD_R and self.MODEL < ODD_Q:
            return column + (-0.5 if self.MODEL & 1 else 0.5) * (row & 1)
        return column

    def _centre_y(self, row: int, column: int) -> float:
        if self.MODEL >= ODD_Q:
            return row + (-0.5 if self.MODEL & 1 else 0.5) * (column & 1)
        return row

    def _distance(self, right: float, down: float) -> float:
        if self.WRAPS_X:
            right = shorter_way_round(right, self._columns)
        if self.WRAPS_Y:
            down = shorter_way_round(down, self._rows)
        if self.MODEL == EIGHT:
            return math.sqrt(right * right + down * down)
        if self.MODEL == FOUR:
            return abs(right) + abs(down)
        if self.MODEL >= ODD_Q:
            return max(abs(right), abs(down) + abs(right) / 2)
        return max(abs(down), abs(right) + abs(down) / 2)

    def _cell_index(self, row: int, column: int) -> int:
        """Returns OFF_GRID for a cell that is not on the grid."""
        if self.WRAPS_Y:
            row = wrapped(row, self._rows)
        if self.WRAPS_X:
            column = wrapped(column, self._columns)
        if row < 0 or row >= self._rows or column < 0 or column >= self._columns:
            return OFF_GRID
        return row * self._columns + column

    def _cell_under(self, x: float, y: float) -> int:
        self._find_cell(x, y)
        return self._cell_index(self._found_row, self._found_column)

    def _find_cell(self, x: float, y: float) -> None:
        """Finds the cell whose centre is nearest to a place, as if the grid had no end."""
        if self.MODEL <= FOUR:
            self._found_row = whole_below(y + 0.5)
            self._found_column = whole_below(x + 0.5)
            return
        across = x if self.MODEL >= ODD_Q else y
        lengthwise = y if self.MODEL >= ODD_Q else x
        line = whole_below(across)
        first = lengthwise - line / 2
        second = lengthwise - (line + 1) / 2
        along = whole_below(first + 0.5)
        next_along = whole_below(second + 0.5)
        here = squared(first - along) + 0.75 * squared(across - line)
        if here < squared(second - next_along) + 0.75 * squared(line + 1 - across):
            self._find_axial(line, along)
        else:
            self._find_axial(line + 1, next_along)

    def _find_axial(self, line: int, along: int) -> None:
        self._found_row = along + self._slant(line) if self.MODEL >= ODD_Q else line
        self._found_column = line if self.MODEL >= ODD_Q else along + self._slant(line)

    def _slant(self, line: int) -> int:
        """How far a line of hexes begins from where it would in axial coordinates."""
        if self.MODEL & 1:
            return (line + (line & 1)) // 2
        return (line - (line & 1)) // 2

    def _neighbour(self, row: int, column: int, step: int) -> int:
        """Returns the cell that a step leads to, or OFF_GRID."""
        if self.MODEL <= FOUR:
            return self._cell_index(row + SQUARE_DOWN[step], column + SQUARE_RIGHT[step])
        line = column if self.MODEL >= ODD_Q else row
        along = (row if self.MODEL >= ODD_Q else column) - self._slant(line)
        self._find_axial(line + HEX_LINE[step], along + HEX_ALONG[step])
        return self._cell_index(self._found_row, self._found_column)


def fill(values: Floats, count: int, value: float) -> None:
    for index in range(count):
        values[index] = value


def squared(value: float) -> float:
    return value * value


def whole_below(value: float) -> int:
    return int(floor(min(value, FAR_OFF) if value > -FAR_OFF else -FAR_OFF))


def wrapped(index: int, length: int) -> int:
    return (index % length + length) % length


def clamped(index: int, length: int) -> int:
    return min(max(index, 0), length - 1)


def shorter_way_round(change: float, length: int) -> float:
    size = abs(change) - length * floor(abs(change) / length)
    return min(abs(size), abs(length - size))
