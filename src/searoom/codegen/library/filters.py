"""What needs a whole map: smoothing, normalising, and inputs."""

import math

from searoom.codegen.library.lattice import Lattice, clamped, wrapped
from searoom.codegen.portable import Floats, Given, Word, floats
from searoom.spatial.kernels.lattice import EIGHT, FOUR, ODD_Q


class Filters(Lattice):
    def __init__(self) -> None:
        self._spare = floats(self._cell_count)

    def _smooth(self, values: Floats, radius: int, passes: int) -> None:
        """Takes the mean over the cells within some steps. Edge cells are repeated outward."""
        if radius <= 0:
            return
        for _repeat in range(passes):
            if self.IS_PLAIN:
                for row in range(self._rows):
                    self._sum_across(values, row * self._columns, radius)
                for row in range(self._rows):
                    self._mean_down(values, row, radius)
            else:
                for cell in range(self._cell_count):
                    self._spare[cell] = values[cell]
                for row in range(self._rows):
                    for column in range(self._columns):
                        values[row * self._columns + column] = self._mean_round(row, column, radius)

    def _sum_across(self, values: Floats, start: int, radius: int) -> None:
        """Adding opposite cells in pairs keeps flat ground flat, and mirror images exact."""
        sums = self._spare
        last = start + self._columns - 1
        for cell in range(start, last + 1):
            sums[cell] = values[cell]
        for step in range(1, radius + 1):
            first = min(start + step, last + 1)
            stop = max(last + 1 - step, first)
            for cell in range(start, first):
                sums[cell] += values[start] + values[min(cell + step, last)]
            for cell in range(first, stop):
                sums[cell] += values[cell - step] + values[cell + step]
            for cell in range(stop, last + 1):
                sums[cell] += values[cell - step] + values[last]

    def _mean_down(self, values: Floats, row: int, radius: int) -> None:
        sums = self._spare
        columns = self._columns
        start = row * columns
        for step in range(1, radius + 1):
            above = max(row - step, 0) * columns
            below = min(row + step, self._rows - 1) * columns
            held = sums if step == 1 else values
            factor = 1.0 / ((2 * radius + 1) * (2 * radius + 1)) if step == radius else 1.0
            for column in range(columns):
                pair = sums[above + column] + sums[below + column]
                values[start + column] = (held[start + column] + pair) * factor

    def _mean_round(self, row: int, column: int, radius: int) -> float:
        """The cells are a stack of runs, which narrow away from the middle."""
        total = 0.0
        count = 0
        for away in range(-radius, radius + 1):
            width = 2 * radius + 1
            if self.MODEL != EIGHT:
                width -= 2 * abs(away) if self.MODEL == FOUR else abs(away)
            if self.MODEL >= ODD_Q:
                is_shifted = self._centre_y(0, column) > self._centre_y(0, column + away)
                first = row + int(is_shifted) - width // 2
            elif self.MODEL > FOUR:
                is_shifted = self._centre_x(row, 0) > self._centre_x(row + away, 0)
                first = column + int(is_shifted) - width // 2
            else:
                first = column - width // 2
            for along in range(first, first + width):
                if self.MODEL >= ODD_Q:
                    total += self._spare[self._nearest_cell(along, column + away)]
                else:
                    total += self._spare[self._nearest_cell(row + away, along)]
            count += width
        return total / count

    def _nearest_cell(self, row: int, column: int) -> int:
        row = wrapped(row, self._rows) if self.WRAPS_Y else clamped(row, self._rows)
        column = wrapped(column, self._columns) if self.WRAPS_X else clamped(column, self._columns)
        return row * self._columns + column

    def _copy_input(self, values: Floats, given: Given) -> None:
        self._need_map(given)
        for cell in range(self._cell_count):
            values[cell] = given[cell]

    def _limit(self, values: Floats, count: int, given: Given, infinity: float, by: Word) -> None:
        """Puts a finite number in place of an input's infinities."""
        for index in range(count):
            if not abs(values[index]) < math.inf:
                if abs(values[index]) != math.inf:
                    raise ValueError("An input should hold a number for each cell.")
                if by == "default" and infinity == 0:
                    infinity = self._beyond_all(given)
                values[index] = infinity if values[index] > 0 else -infinity

    def _beyond_all(self, given: Given) -> float:
        beyond = self._no_distance() * self._cell_size
        for cell in range(self._cell_count):
            if abs(given[cell]) < math.inf:
                beyond = max(beyond, 2 * abs(given[cell]))
        return beyond


def normalise(values: Floats, first: int, stop: int) -> None:
    """Stretches values to run from 0 to 1. If all are equal, they become 0."""
    least = values[first]
    most = values[first]
    for index in range(first, stop):
        least = min(least, values[index])
        most = max(most, values[index])
    span = most - least if most > least else 1.0
    for index in range(first, stop):
        values[index] = (values[index] - least) / span
