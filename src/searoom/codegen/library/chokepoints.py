"""The cells that close each gap between two regions. See `spatial.regions`."""

import math

from searoom.codegen.library.regions import Regions
from searoom.codegen.library.walking import Walks
from searoom.codegen.portable import Floats, floats, floor
from searoom.spatial.kernels.lattice import OFF_GRID

LOW_SIDE = 0
"A border is cut along the region with the lower label (0), along the other (1), or as below."
NARROWER_SIDE = 2
"The cut by the narrower cell of each pair."
WIDTH_PARTS = 2.0**20
"Widths are added in whole parts and the rest, so that their order cannot break a tie."


class Chokepoints(Regions, Walks):
    def __init__(self) -> None:
        self._to_chokepoints = floats(self._cell_count)
        self._chokepoints_version = 0

    def _near_chokepoints(self, values: Floats, radius: float) -> None:
        if self._chokepoints_version != self._terrain_version:
            self._chokepoints_version = self._terrain_version
            self._walk_from_chokepoints()
        for cell in range(self._cell_count):
            length = self._to_chokepoints[cell]
            values[cell] = 1.0 - length / radius if length < radius else float(length == 0)

    def _walk_from_chokepoints(self) -> None:
        """A cell's key now has a bit for each side that is part of a known border."""
        self._find_regions()
        for cell in range(self._cell_count):
            self._piece_keys[cell] = 0
            self._walk_costs[cell] = 1.0 if self._is_open(cell) else math.inf
        self._begin_walk()
        for cell in range(self._cell_count):
            for side in range(self._side_count()):
                is_known = self._piece_keys[cell] >> side & 1 == 1
                if not is_known and self._leads_to_higher_label(cell, side):
                    self._cut_border(cell, self._piece_labels[self._beside(cell, side)])
        self._walk(self._walk_costs, math.inf, "outward")
        for cell in range(self._cell_count):
            self._to_chokepoints[cell] = self._walked[cell] * self._cell_size

    def _cut_border(self, first: int, high: int) -> None:
        """Offers the cut of fewest cells, and of those the narrowest, to the walk."""
        low = self._piece_labels[first]
        size = self._trace_border(first, low, high)
        best = LOW_SIDE
        fewest = size + 1
        narrowest = 0.0
        for cut in range(LOW_SIDE, NARROWER_SIDE + 1):
            count = 0
            whole = 0.0
            rest = 0.0
            for index in range(size):
                if self._is_in_cut(self._queue[index], low, high, cut):
                    parts = self._widths[self._queue[index]] * WIDTH_PARTS
                    count += 1
                    whole += floor(parts)
                    rest += parts - floor(parts)
            if count < fewest or (count == fewest and whole + rest < narrowest):
                best = cut
                fewest = count
                narrowest = whole + rest
        for index in range(size):
            if self._is_in_cut(self._queue[index], low, high, best):
                self._offer(self._queue[index], 0.0)

    def _trace_border(self, first: int, low: int, high: int) -> int:
        """Queues the cells on both sides of an unbroken border, and returns their count."""
        size = self._queue_if_on_border(first, low, high, 0)
        done = 0
        while done < size:
            for side in range(self._side_count()):
                near = self._beside(self._queue[done], side)
                if near != OFF_GRID and self._piece_labels[near] in (low, high):
                    size = self._queue_if_on_border(near, low, high, size)
            done += 1
        return size

    def _queue_if_on_border(self, cell: int, low: int, high: int, size: int) -> int:
        facing = 0
        for side in range(self._side_count()):
            if self._is_across(cell, self._beside(cell, side), low, high):
                facing += 1 << side
        if facing == 0 or self._piece_keys[cell] & facing != 0:
            return size
        self._piece_keys[cell] += facing
        self._queue[size] = cell
        return size + 1

    def _is_across(self, cell: int, near: int, low: int, high: int) -> bool:
        beyond = high if self._piece_labels[cell] == low else low
        return near != OFF_GRID and self._piece_labels[near] == beyond

    def _is_in_cut(self, cell: int, low: int, high: int, cut: int) -> bool:
        is_low = self._piece_labels[cell] == low
        if cut != NARROWER_SIDE:
            return is_low == (cut == LOW_SIDE)
        for side in range(self._side_count()):
            near = self._beside(cell, side)
            if self._is_across(cell, near, low, high):
                wider_by = self._widths[near] - self._widths[cell]
                if wider_by > 0 or (wider_by == 0 and is_low):
                    return True
        return False
