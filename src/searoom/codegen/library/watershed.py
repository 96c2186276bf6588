"""Split open cells into basins, one round each widest place. See `spatial.kernels.watershed`."""

import math

from searoom.codegen.library.clearances import WallDistances
from searoom.codegen.library.filters import Filters
from searoom.codegen.library.terrain import Terrain
from searoom.codegen.portable import Given, floats, ints
from searoom.spatial.kernels.lattice import FOUR, OFF_GRID
from searoom.spatial.kernels.watershed import SIDE_BONUS

NO_PIECE = -1
"In place of a cell's key or label."


class Watershed(WallDistances, Filters, Terrain):
    def __init__(self) -> None:
        self._widths = floats(self._cell_count)
        self._piece_keys = ints(self._cell_count)
        self._piece_labels = ints(self._cell_count)
        "Each cell's basin, and in the end its region."
        self._piece_count = 0
        self._piece_size = 0

    def _side_count(self) -> int:
        return 4 if self.MODEL <= FOUR else 6

    def _find_basins(self) -> None:
        self._mark_walls_of_rooms()
        self._measure_clearance(self._spare, "straight" if self.MODEL <= FOUR else "steps")
        for cell in range(self._cell_count):
            self._widths[cell] = self._width_at(self._spare, cell)
        self._climb_to_peaks()
        for cell in range(self._cell_count):
            if not self._is_open(cell):
                self._piece_keys[cell] = NO_PIECE
        self._label_pieces()

    def _mark_walls_of_rooms(self) -> None:
        """Makes the spare map 0 on them, and infinity on pillars and open cells."""
        for cell in range(self._cell_count):
            is_open = self._is_open(cell)
            self._spare[cell] = math.inf if is_open else 0.0
            self._widths[cell] = 0.0 if is_open else 1.0
            self._piece_keys[cell] = NO_PIECE if is_open else 0
            self._piece_labels[cell] = NO_PIECE
        for cell in range(self._cell_count):
            if self._begins_piece(cell):
                self._flood_piece(cell, 0, 8 if self.MODEL <= FOUR else 6)
                if self._is_pillar(self._piece_size):
                    for index in range(self._piece_size):
                        self._spare[self._queue[index]] = math.inf

    def _is_pillar(self, size: int) -> bool:
        """Says whether the queued wall stands free, and is one cell or a clump of up to four."""
        if size > 4:
            return False
        for index in range(size):
            cell = self._queue[index]
            if size > 1 and self._width_at(self._widths, cell) < 2:
                return False
            for side in range(self._side_count()):
                if self._beside(cell, side) == OFF_GRID:
                    return False
        return True

    def _label_pieces(self) -> None:
        """Numbers the pieces, which are joined cells of equal key, in reading order."""
        for cell in range(self._cell_count):
            self._piece_labels[cell] = NO_PIECE
        self._piece_count = 0
        for cell in range(self._cell_count):
            if self._begins_piece(cell):
                self._flood_piece(cell, self._piece_count, self._side_count())
                self._piece_count += 1

    def _begins_piece(self, cell: int) -> bool:
        return self._piece_keys[cell] != NO_PIECE and self._piece_labels[cell] == NO_PIECE

    def _flood_piece(self, first: int, piece: int, steps: int) -> None:
        """Leaves its cells in the queue, and notes their count."""
        keys = self._piece_keys
        labels = self._piece_labels
        labels[first] = piece
        self._queue[0] = first
        size = 1
        done = 0
        while done < size:
            for step in range(steps):
                near = self._beside(self._queue[done], step)
                if near != OFF_GRID and labels[near] == NO_PIECE and keys[near] == keys[first]:
                    labels[near] = piece
                    self._queue[size] = near
                    size += 1
            done += 1
        self._piece_size = size

    def _value_beside(self, values: Given, cell: int, step: int) -> float:
        near = self._beside(cell, step)
        return 0.0 if near == OFF_GRID else values[near]

    def _width_at(self, clearances: Given, cell: int) -> float:
        """The width of the widest space centred on a cell, or on one of its corners.
        Corners do not count in a gap, where those as clear as the cell form two runs.
        """
        sides = self._side_count()
        own = clearances[cell]
        centred = 2 * own - 1 if own >= 2 else own
        width = centred
        open_sides = 0
        ring = 0
        for side in range(sides):
            first = min(own, self._value_beside(clearances, cell, side))
            least = min(first, self._value_beside(clearances, cell, (side + 1) % sides))
            if self.MODEL <= FOUR:
                least = min(least, self._value_beside(clearances, cell, side + 4))
            width = max(width, 2 * least)
            open_sides += int(first > 0)
            ring = 2 * ring + int((least if self.MODEL <= FOUR else first) == own)
        starts = ring - (ring & (ring << 1 | ring >> (sides - 1)))
        is_gap = starts & (starts - 1) != 0
        "The bonus decides nothing but that a corridor's junction is a peak."
        if is_gap:
            return centred + SIDE_BONUS if open_sides == 3 else centred
        return width + open_sides * SIDE_BONUS

    def _climb_to_peaks(self) -> None:
        """Makes each cell's key the peak that it climbs to. A flat top is one peak."""
        links = self._piece_keys
        count = 0
        for cell in range(self._cell_count):
            links[cell] = self._steepest_way_up(cell) if self._widths[cell] > 0 else NO_PIECE
            if links[cell] != NO_PIECE:
                self._queue[count] = cell
                count += 1
        self._cross_level_ground(count)
        for cell in range(self._cell_count):
            if self._widths[cell] > 0 and links[cell] == NO_PIECE:
                links[cell] = cell
                self._queue[0] = cell
                self._cross_level_ground(1)
        for cell in range(self._cell_count):
            if links[cell] != NO_PIECE:
                self._shorten_links(cell)

    def _shorten_links(self, cell: int) -> None:
        """Makes each link on the way up from a cell lead straight to the peak."""
        links = self._piece_keys
        peak = cell
        while links[peak] != peak:
            peak = links[peak]
        while cell != peak:
            onward = links[cell]
            links[cell] = peak
            cell = onward

    def _steepest_way_up(self, cell: int) -> int:
        best = NO_PIECE
        steepest = 0.0
        for step in range(8 if self.MODEL <= FOUR else 6):
            slope = self._value_beside(self._widths, cell, step) - self._widths[cell]
            if self.MODEL <= FOUR and step >= 4 and slope > steepest:
                "A diagonal step, which cuts no blocked corner."
                one = self._value_beside(self._widths, cell, step - 4)
                other = self._value_beside(self._widths, cell, (step - 3) % 4)
                slope = slope * math.sqrt(0.5) if one > 0 and other > 0 else 0.0
            if slope > steepest:
                best = self._beside(cell, step)
                steepest = slope
        return best

    def _cross_level_ground(self, count: int) -> None:
        """Spreads the queued cells' links, breadth first, to unlinked cells of their width."""
        links = self._piece_keys
        widths = self._widths
        done = 0
        while done < count:
            cell = self._queue[done]
            done += 1
            for side in range(self._side_count()):
                near = self._beside(cell, side)
                if near != OFF_GRID and links[near] == NO_PIECE and widths[near] == widths[cell]:
                    links[near] = links[cell]
                    self._queue[count] = near
                    count += 1
