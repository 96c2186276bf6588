"""From a map to a short list of places. See `spatial.kernels.peaks` and `lattice_peaks`."""

import math

from searoom._numbers import HUGE
from searoom.codegen.library.lattice import squared, wrapped
from searoom.codegen.library.sorting import comes_before, sort_rows, swap_rows
from searoom.codegen.library.stamps import Stamps
from searoom.codegen.library.terrain import Terrain
from searoom.codegen.portable import Given, Record, Word, floats, floor, ints, records, resized
from searoom.spatial.grid import HEX_PITCH
from searoom.spatial.kernels.lattice import FOUR, ODD_Q, OFF_GRID
from searoom.spatial.kernels.peaks import CROWDED, FLOODED, MAYBE, ROUGHNESS, SLOPE
from searoom.spatial.kernels.stamps import EDGE

NO_LIMIT = 2**31 - 1
PEAK_KEYS = 5
"What ranks a peak: minus its value, its distance from home, how far aside and ahead, its cell."
BACKWARD_FIRST = (2, 3, 6, 7, 0, 5, 1, 4)
"The order of a flood's steps. Cells behind are already known, so they end it soonest."
ALL_ROUND = -1
"In place of the first line of a plateau that goes all the way round."
SHRINKING = 2.0**40
"A length divided by this is exact, and too short to wrap."


class Objective(Record):
    row: int
    column: int
    x: float
    "Of the cell's centre."
    y: float
    raw_benefit: float
    "The map's value there."


class Zoner(Stamps, Terrain):
    def __init__(self) -> None:
        self.objectives = records(Objective, 0)
        "Those that were last found, best first."
        self._objective_room = 0
        self._home_x = self._centre_x(self._rows - 1, self._columns - 1) / 2
        self._home_y = self._centre_y(self._rows - 1, self._columns - 1) / 2
        self._can_zone = False
        self._heights = floats(0)
        "The map, with minus infinity on blocked cells."
        self._highest = floats(0)
        "The highest of three rows in each column, with a margin at both ends."
        self._peak_states = ints(0)
        self._plateau = ints(0)
        self._has_plateau = ints(0)
        "For each row, or for each column."
        self._peaks = floats(0)
        self._peak_count = 0
        self._peak_room = 0

    def set_home(self, x: float, y: float) -> None:
        """Of equal objectives, the one nearer to home wins. At first it is the map's centre."""
        if not abs(x) + abs(y) <= 2e100:
            raise ValueError("Home's x and y should be finite, up to 1e100.")
        self._home_x = self._place_x(x)
        self._home_y = self._place_y(y)
        if self.IS_PLAIN:
            "Round as searoom does, which counts from 1 here, so that ties fall alike."
            self._home_x = self._home_x + 1.0 - 1.0
            self._home_y = self._home_y + 1.0 - 1.0
        if self.WRAPS_X:
            "The way to the map's centre is taken from where home was before it wrapped."
            place = (x - self._origin_x) / self._cell_size
            if self.MODEL >= ODD_Q:
                place /= HEX_PITCH
            self._home_x += self._columns * floor((place - self._home_x) / self._columns + 0.5)

    def find_objectives(
        self, values: Given, spacing: float = 0.0, above: float = -math.inf, most: int = NO_LIMIT
    ) -> int:
        """Lists a map's local maxima that are higher than `above`, and returns their count.
        A plateau gets one, in its middle. One closer than `spacing` to a better one is dropped.
        Blocked cells, and cells of minus infinity, are left out.
        """
        self._need_map(values)
        if not (spacing >= 0 and above <= math.inf and most >= 0):
            raise ValueError("`spacing` and `most` should be 0 or more, and `above` a number.")
        if not self._can_zone:
            self._make_zoning_room()
        self._load_heights(values)
        for row in range(self._rows):
            self._mark_tops(row, above)
        self._list_peaks()
        sort_rows(self._peaks, PEAK_KEYS, 0, self._peak_count)
        self._level_near_ties()
        return self._keep_apart(spacing / self._cell_size, most)

    def _make_zoning_room(self) -> None:
        self._can_zone = True
        self._heights = resized(self._heights, self._cell_count)
        self._peak_states = resized(self._peak_states, self._cell_count)
        self._plateau = resized(self._plateau, self._cell_count)
        if self.IS_PLAIN:
            self._highest = resized(self._highest, self._columns + 2)
            self._highest[0] = -math.inf
            self._highest[self._columns + 1] = -math.inf
        if self.WRAPS_X or self.WRAPS_Y:
            self._has_plateau = resized(self._has_plateau, self._rows + self._columns)
            for line in range(self._rows + self._columns):
                self._has_plateau[line] = 0

    def _load_heights(self, values: Given) -> None:
        valid = 0
        for cell in range(self._cell_count):
            value = values[cell]
            height = value if self._is_open(cell) else -math.inf
            self._heights[cell] = height
            valid += int(height <= HUGE)
        if valid < self._cell_count:
            raise ValueError("A map's values should be numbers, and at most 1e100.")

    def _mark_tops(self, row: int, above: float) -> None:
        """Marks the cells with no higher neighbour. A difference in the last bits is none."""
        heights = self._heights
        columns = self._columns
        start = row * columns
        if self.IS_PLAIN:
            upper = start - columns if row > 0 else start
            lower = start + columns if row + 1 < self._rows else start
            for column in range(columns):
                outer = max(heights[upper + column], heights[lower + column])
                self._highest[column + 1] = max(outer, heights[start + column])
        for column in range(columns):
            height = heights[start + column]
            limit = height + ROUGHNESS * abs(height)
            if self.IS_PLAIN:
                beside = max(self._highest[column], self._highest[column + 2])
                is_top = max(beside, self._highest[column + 1]) <= limit
            else:
                is_top = self._has_none_above(row, column, limit)
            state = MAYBE if is_top else SLOPE
            self._peak_states[start + column] = state if height > above else SLOPE

    def _has_none_above(self, row: int, column: int, limit: float) -> bool:
        for step in range(self.STEP_COUNT):
            near = self._neighbour(row, column, step)
            if near != OFF_GRID and self._heights[near] > limit:
                return False
        return True

    def _list_peaks(self) -> None:
        self._peak_count = 0
        states = self._peak_states
        count = self._cell_count
        for cell in range(count):
            if states[cell] == MAYBE:
                size = self._flood_plateau(cell)
                if size > 0:
                    self._add_peak(size)

    def _flood_plateau(self, first: int) -> int:
        """Lists the level cells joined to one. Returns their count, or 0 if they are a shoulder."""
        states = self._peak_states
        level = self._heights[first]
        leeway = ROUGHNESS * abs(level)
        self._plateau[0] = first
        states[first] = FLOODED
        size = 1
        done = 0
        while done < size:
            row = self._plateau[done] // self._columns
            column = self._plateau[done] % self._columns
            done += 1
            for step in range(self.STEP_COUNT):
                near = self._neighbour(row, column, BACKWARD_FIRST[step] if self.IS_PLAIN else step)
                if near == OFF_GRID or states[near] == FLOODED:
                    continue
                if abs(self._heights[near] - level) > leeway:
                    continue
                if states[near] == SLOPE:
                    for index in range(size):
                        states[self._plateau[index]] = SLOPE
                    return 0
                states[near] = FLOODED
                self._plateau[size] = near
                size += 1
        return size

    def _add_peak(self, size: int) -> None:
        if self._peak_count + 2 > self._peak_room:
            self._peak_room = 2 * self._peak_room + 64
            self._peaks = resized(self._peaks, PEAK_KEYS * self._peak_room)
        cell = self._plateau[0] if size == 1 else self._middle_of_plateau(size)
        inward_x = self._centre_x(self._rows - 1, self._columns - 1) / 2 - self._home_x
        inward_y = self._centre_y(self._rows - 1, self._columns - 1) / 2 - self._home_y
        self._write_keys(self._peak_count, -self._heights[cell], cell, inward_x, inward_y)
        self._peak_count += 1

    def _middle_of_plateau(self, size: int) -> int:
        """Returns the cell nearest to its centre of mass. Two spare peaks rank the cells."""
        if self.WRAPS_Y:
            top = self._first_line(size, self._rows, "row")
        if self.WRAPS_X:
            left = self._first_line(size, self._columns, "column")
        total_x = 0.0
        total_y = 0.0
        for index in range(size):
            total_x += self._unrolled_x(self._plateau[index], left if self.WRAPS_X else 0)
            total_y += self._unrolled_y(self._plateau[index], top if self.WRAPS_Y else 0)
        best = self._peak_count
        self._peaks[PEAK_KEYS * best] = math.inf
        for index in range(size):
            cell = self._plateau[index]
            "Scaled by the size, so that mirror images tie exactly."
            right = self._unrolled_x(cell, left if self.WRAPS_X else 0) * size - total_x
            down = self._unrolled_y(cell, top if self.WRAPS_Y else 0) * size - total_y
            length = self._ranked_length(right / SHRINKING, down / SHRINKING)
            if length > self._peaks[PEAK_KEYS * best]:
                continue
            if self.IS_PLAIN:
                self._write_keys(best + 1, length, cell, -right, -down)
                "Of equals, the first to be flooded wins."
                self._peaks[PEAK_KEYS * (best + 1) + 3] = index
            else:
                self._write_keys(best + 1, length, cell, right, down)
            if comes_before(self._peaks, PEAK_KEYS, best + 1, best):
                swap_rows(self._peaks, PEAK_KEYS, best + 1, best)
        return self._cell_of_peak(best)

    def _first_line(self, size: int, length: int, axis: Word) -> int:
        """Returns where the plateau's unbroken run of lines begins, or ALL_ROUND."""
        first = ALL_ROUND
        for index in range(size):
            self._has_plateau[self._line_of(index, axis)] = 1
        for index in range(size):
            if self._has_plateau[wrapped(self._line_of(index, axis) - 1, length)] == 0:
                first = self._line_of(index, axis)
        for index in range(size):
            self._has_plateau[self._line_of(index, axis)] = 0
        return first

    def _line_of(self, index: int, axis: Word) -> int:
        cell = self._plateau[index]
        return cell // self._columns if axis == "row" else cell % self._columns

    def _unrolled_x(self, cell: int, left: int) -> float:
        column = cell % self._columns
        if self.WRAPS_X and left == ALL_ROUND:
            return 0.0
        if self.WRAPS_X and column < left:
            column += self._columns
        return self._centre_x(cell // self._columns, column)

    def _unrolled_y(self, cell: int, top: int) -> float:
        row = cell // self._columns
        if self.WRAPS_Y and top == ALL_ROUND:
            return 0.0
        if self.WRAPS_Y and row < top:
            row += self._rows
        return self._centre_y(row, cell % self._columns)

    def _ranked_length(self, right: float, down: float) -> float:
        return right * right + down * down if self.IS_PLAIN else self._distance(right, down)

    def _write_keys(
        self, peak: int, first_key: float, cell: int, heading_x: float, heading_y: float
    ) -> None:
        """The keys that break ties stay the same if the map is turned, so they favour no corner."""
        right = self._centre_x(cell // self._columns, cell % self._columns) - self._home_x
        down = self._centre_y(cell // self._columns, cell % self._columns) - self._home_y
        start = PEAK_KEYS * peak
        self._peaks[start] = first_key
        self._peaks[start + 1] = self._ranked_length(right, down)
        if self.WRAPS_X:
            right = signed_way_round(right, self._columns)
        if self.WRAPS_Y:
            down = signed_way_round(down, self._rows)
        self._peaks[start + 2] = down * heading_x - right * heading_y
        self._peaks[start + 3] = 0.0 if self.IS_PLAIN else right * heading_x + down * heading_y
        self._peaks[start + 4] = cell

    def _cell_of_peak(self, peak: int) -> int:
        return int(self._peaks[PEAK_KEYS * peak + 4])

    def _level_near_ties(self) -> None:
        """Mirror images summed in another order differ in their last bits. Home decides them."""
        peaks = self._peaks
        first = 0
        while first < self._peak_count:
            level = peaks[PEAK_KEYS * first]
            leeway = ROUGHNESS * abs(level)
            is_rough = False
            stop = first + 1
            while stop < self._peak_count and peaks[PEAK_KEYS * stop] - level <= leeway:
                is_rough = peaks[PEAK_KEYS * stop] != level
                peaks[PEAK_KEYS * stop] = level
                stop += 1
            if is_rough:
                sort_rows(peaks, PEAK_KEYS, first, stop - first)
            first = stop

    def _keep_apart(self, spacing: float, most: int) -> int:
        kept = 0
        for peak in range(self._peak_count):
            cell = self._cell_of_peak(peak)
            if kept < most and self._peak_states[cell] != CROWDED:
                self._set_objective(kept, cell)
                self._crowd_round(cell // self._columns, cell % self._columns, spacing)
                kept += 1
        return kept

    def _set_objective(self, index: int, cell: int) -> None:
        if index == self._objective_room:
            self._objective_room = 2 * self._objective_room + 16
            self.objectives = resized(self.objectives, self._objective_room)
        objective = self.objectives[index]
        objective.row = cell // self._columns
        objective.column = cell % self._columns
        x = self._centre_x(objective.row, objective.column)
        y = self._centre_y(objective.row, objective.column)
        if self.MODEL >= ODD_Q:
            x *= HEX_PITCH
        elif self.MODEL > FOUR:
            y *= HEX_PITCH
        objective.x = self._origin_x + x * self._cell_size
        objective.y = self._origin_y + y * self._cell_size
        objective.raw_benefit = self._heights[cell]

    def _crowd_round(self, row: int, column: int, spacing: float) -> None:
        x = self._centre_x(row, column)
        y = self._centre_y(row, column)
        self._find_window(x, y, spacing if self.MODEL <= FOUR else spacing + 0.5)
        left = self._left
        right = self._right
        for down in range(self._top, self._bottom):
            if self.IS_PLAIN:
                start = down * self._columns
                room = squared(spacing) - squared(down - y)
                for across in range(left, right):
                    if squared(across - x) < room:
                        self._peak_states[start + across] = CROWDED
            else:
                for across in range(left, right):
                    aside = self._centre_x(down, across) - x
                    if self._distance(aside, self._centre_y(down, across) - y) * EDGE < spacing:
                        self._peak_states[self._cell_index(down, across)] = CROWDED


def signed_way_round(change: float, length: int) -> float:
    """It is 0 if one way round is as long as the other."""
    change -= length * floor(change / length + 0.5)
    return 0.0 if 2 * abs(change) == length else change
