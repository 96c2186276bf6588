"""What the sources see. See `spatial.kernels.shadowcasting` for the rules."""

import math

from searoom.codegen.library.entities import TINY, _Source
from searoom.codegen.library.lattice import fill
from searoom.codegen.library.stamps import Stamps
from searoom.codegen.library.terrain import Terrain
from searoom.codegen.portable import Floats, Record, Word, floor, ints, records
from searoom.spatial.grid import HEX_PITCH
from searoom.spatial.kernels.lattice import (
    EIGHT,
    FOUR,
    HEX_ALONG,
    HEX_LINE,
    ODD_Q,
    OFF_GRID,
    SQUARE_DOWN,
    SQUARE_RIGHT,
)
from searoom.spatial.kernels.shadowcasting import CONE_EDGE
from searoom.spatial.kernels.stamps import EDGE

DEGREE = math.pi / 180


class _Beam(Record):
    """Rays that cross the cells from first to last, at some depth in a sector.
    Their slopes run from low / low_of to high / high_of.
    """

    depth: int
    first: int
    last: int
    low: int
    low_of: int
    high: int
    high_of: int


class Sight(Stamps, Terrain):
    def __init__(self) -> None:
        self._last_viewer = ints(self._cell_count)
        "Sectors share their edges, and a wrapped view meets itself, so a cell may come twice."
        self._beams = records(_Beam, self._rows + self._columns + 4)
        "No more wait to be followed than there are depths."
        self._beam_count = 0
        self._eye_row = 0
        self._eye_column = 0
        self._forward_down = 0
        "With the next three, a sector's steps forward and aside. On hexes they are axial."
        self._forward_right = 0
        self._aside_down = 0
        self._aside_right = 0
        self._facing_x = 0.0
        self._facing_y = 0.0
        self._cone_cosine = 0.0
        "Of half the arc."
        self._cone_sine = 0.0

    def _count_seen(self, values: Floats, view: Word) -> None:
        self._begin_views(values)
        for index in range(self._source_count):
            source = self._sources[index]
            if self._place_eye(source):
                self._add_view(values, source, source.radius, view)

    def _stamp_sight(self, values: Floats, shape: Word) -> None:
        self._begin_views(values)
        for index in range(self._source_count):
            source = self._sources[index]
            if source.radius < TINY:
                self._mark_own_cell(values, source)
            elif self._place_eye(source):
                "The view is from the cell's centre, but the radius is from the source."
                off_centre = self._distance_from(source, self._eye_row, self._eye_column)
                self._add_view(values, source, source.radius + off_centre, shape)

    def _begin_views(self, values: Floats) -> None:
        count = self._cell_count
        fill(values, count, 0.0)
        for cell in range(count):
            self._last_viewer[cell] = -1

    def _place_eye(self, source: _Source) -> bool:
        """Says whether the source has anything to add."""
        cell = self._cell_under(source.x, source.y)
        if cell == OFF_GRID or source.weight == 0:
            return False
        self._eye_row = cell // self._columns
        self._eye_column = cell % self._columns
        return True

    def _distance_from(self, source: _Source, row: int, column: int) -> float:
        right = self._centre_x(row, column) - source.x
        return self._distance(right, self._centre_y(row, column) - source.y)

    def _add_view(self, values: Floats, source: _Source, radius: float, view: Word) -> None:
        """Symmetric shadowcasting, after Albert Ford, one sector at a time."""
        reach = min(radius * EDGE, self._rows + self._columns)
        self._add_seen(values, source, self._locate(0, 0), view)
        if view == "cone":
            self._facing_x = math.sin(source.facing % 360.0 * DEGREE)
            self._facing_y = -math.cos(source.facing % 360.0 * DEGREE)
            self._cone_cosine = math.cos(source.arc / 2 * DEGREE)
            self._cone_sine = math.sin(source.arc / 2 * DEGREE)
        for sector in range(4 if self.MODEL <= FOUR else 6):
            self._turn_to(sector)
            if view == "cone" and self._misses_sector(source.arc):
                continue
            self._push_beam(0, 0, 0, -1 if self.MODEL <= FOUR else 0, 1, 1, 1)
            while self._beam_count > 0:
                self._beam_count -= 1
                self._follow_beam(values, source, reach, view)

    def _turn_to(self, sector: int) -> None:
        turned = (sector + 1) % 4 if self.MODEL <= FOUR else (sector + 2) % 6
        self._forward_down = SQUARE_DOWN[sector] if self.MODEL <= FOUR else HEX_LINE[sector]
        self._forward_right = SQUARE_RIGHT[sector] if self.MODEL <= FOUR else HEX_ALONG[sector]
        self._aside_down = SQUARE_DOWN[turned] if self.MODEL <= FOUR else HEX_LINE[turned]
        self._aside_right = SQUARE_RIGHT[turned] if self.MODEL <= FOUR else HEX_ALONG[turned]

    def _misses_sector(self, arc: float) -> bool:
        """A cone that is a quarter turn wider holds the middle of each sector that it touches."""
        half = min(arc + 91.0, 360.0) / 2 * DEGREE
        self._step_from_eye(2, 0 if self.MODEL <= FOUR else 1)
        return not self._is_in_cone(2, math.cos(half), math.sin(half))

    def _push_beam(
        self, depth: int, first: int, last: int, low: int, low_of: int, high: int, high_of: int
    ) -> None:
        """Notes a beam one depth further on, where each end has moved by a cell at most."""
        beam = self._beams[self._beam_count]
        self._beam_count += 1
        left = 2 * (depth + 1) * low
        right = 2 * (depth + 1) * high
        first += int((2 * first + 1) * low_of <= left) - int((2 * first - 1) * low_of > left)
        last += int((2 * last + 1) * high_of < right) - int((2 * last - 1) * high_of >= right)
        beam.depth = depth + 1
        beam.first = first
        beam.last = last
        beam.low = low
        beam.low_of = low_of
        beam.high = high
        beam.high_of = high_of

    def _follow_beam(self, values: Floats, source: _Source, reach: float, view: Word) -> None:
        """Adds to the cells that the last beam crosses, and pushes the parts of it that pass."""
        beam = self._beams[self._beam_count]
        depth = beam.depth
        widest = self._widest_side(depth, reach)
        first = max(beam.first, -widest)
        last = min(beam.last, widest)
        if first > last:
            return
        low = beam.low
        low_of = beam.low_of
        high = beam.high
        high_of = beam.high_of
        "Only at its ends can a beam meet a diagonal gap, or miss a cell's centre."
        clear_from = first + int(self.MODEL <= FOUR and self._is_behind_gap(depth, first))
        clear_to = last - int(self.MODEL <= FOUR and self._is_behind_gap(depth, last))
        seen_from = max(clear_from, first + int(first * low_of < low * depth))
        seen_to = min(clear_to, last - int(last * high_of > high * depth))
        run = first
        for side in range(first, last + 1):
            cell = self._locate(depth, side)
            is_open = cell != OFF_GRID and self._is_open(cell)
            if (seen_from <= side <= seen_to if is_open else cell != OFF_GRID) and (
                view != "cone" or self._is_in_cone(depth, self._cone_cosine, self._cone_sine)
            ):
                self._add_seen(values, source, cell, view)
            if not is_open or side < clear_from or side > clear_to:
                if run < side:
                    self._push_beam(depth, run, side - 1, low, low_of, 2 * side - 1, 2 * depth)
                run = side + 1
                low = 2 * side + 1
                low_of = 2 * depth
        if run <= last:
            self._push_beam(depth, run, last, low, low_of, high, high_of)

    def _add_seen(self, values: Floats, source: _Source, cell: int, view: Word) -> None:
        """Adds once to the cell that was last located."""
        if self._last_viewer[cell] == source.entity:
            return
        self._last_viewer[cell] = source.entity
        if view in ("round", "cone"):
            values[cell] += source.weight
        else:
            length = self._distance_from(source, self._found_row, self._found_column)
            values[cell] += self._influence(source, length, view)

    def _widest_side(self, depth: int, reach: float) -> int:
        """How far aside a cell at this depth may be, or -1 if the depth is out of reach."""
        if depth > reach:
            return -1
        if self.MODEL == EIGHT:
            square = float(depth) * depth
            if reach * reach >= 2 * square:
                return depth
            return int(math.sqrt(floor(reach * reach) - square))
        return int(reach) - depth if self.MODEL == FOUR else depth

    def _step_from_eye(self, depth: int, side: int) -> None:
        """Finds a cell of the sector, as if the grid had no end."""
        down = depth * self._forward_down + side * self._aside_down
        right = depth * self._forward_right + side * self._aside_right
        if self.MODEL <= FOUR:
            self._found_row = self._eye_row + down
            self._found_column = self._eye_column + right
        else:
            line = self._eye_column if self.MODEL >= ODD_Q else self._eye_row
            along = (self._eye_row if self.MODEL >= ODD_Q else self._eye_column) - self._slant(line)
            self._find_axial(line + down, along + right)

    def _right_of_eye(self) -> float:
        eye = self._centre_x(self._eye_row, self._eye_column)
        return self._centre_x(self._found_row, self._found_column) - eye

    def _below_eye(self) -> float:
        eye = self._centre_y(self._eye_row, self._eye_column)
        return self._centre_y(self._found_row, self._found_column) - eye

    def _locate(self, depth: int, side: int) -> int:
        """Returns a cell of the sector, or OFF_GRID."""
        self._step_from_eye(depth, side)
        if (self.WRAPS_X and 2 * abs(self._right_of_eye()) > self._columns) or (
            self.WRAPS_Y and 2 * abs(self._below_eye()) > self._rows
        ):
            "Sight ends half way round the map."
            return OFF_GRID
        return self._cell_index(self._found_row, self._found_column)

    def _stops_sight(self, depth: int, side: int) -> bool:
        cell = self._locate(depth, side)
        return cell == OFF_GRID or not self._is_open(cell)

    def _is_behind_gap(self, depth: int, side: int) -> bool:
        """Says whether both squares that touch this one on the viewer's side are blocked."""
        inner = side - 1 if side > 0 else side + 1
        return side != 0 and self._stops_sight(depth - 1, side) and self._stops_sight(depth, inner)

    def _is_in_cone(self, depth: int, cosine: float, sine: float) -> bool:
        """Tests the cell that was last located."""
        x = self._right_of_eye()
        y = self._below_eye()
        if self.MODEL >= ODD_Q:
            x *= HEX_PITCH
        elif self.MODEL > FOUR:
            y *= HEX_PITCH
        ahead = x * self._facing_x + y * self._facing_y
        aside = abs(x * self._facing_y - y * self._facing_x)
        "This is the sine of the angle beyond the edge, which is also 0 right behind a thin cone."
        beyond = aside * cosine - ahead * sine
        return beyond <= CONE_EDGE * depth and (ahead > 0 or cosine < 0.5)
