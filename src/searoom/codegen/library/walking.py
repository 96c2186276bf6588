"""Walks round walls, by Dijkstra's search. See `spatial.kernels.dijkstra` for the rules."""

import math

from searoom.codegen.library.lattice import fill
from searoom.codegen.library.stamps import Stamps
from searoom.codegen.library.terrain import Terrain
from searoom.codegen.portable import Floats, Given, Word, floats, ints
from searoom.spatial.kernels.dijkstra import SQRT2
from searoom.spatial.kernels.lattice import EIGHT, OFF_GRID
from searoom.spatial.kernels.stamps import EDGE


class Walks(Terrain):
    def __init__(self) -> None:
        self._walked = floats(self._cell_count)
        "The cost of the best known walk to each cell."
        self._reached = ints(self._cell_count)
        self._reached_count = 0
        self._heap = ints(self._cell_count)
        self._heap_size = 0
        self._heap_place = ints(self._cell_count)
        self._walk_costs = floats(self._cell_count)
        fill(self._walked, self._cell_count, math.inf)

    def _begin_walk(self) -> None:
        for index in range(self._reached_count):
            self._walked[self._reached[index]] = math.inf
        self._reached_count = 0

    def _offer(self, cell: int, walked: float) -> None:
        """Notes a way to a cell, if it is the best so far."""
        if walked >= self._walked[cell]:
            return
        place = self._heap_place[cell]
        if self._walked[cell] == math.inf:
            place = self._heap_size
            self._heap_size += 1
        self._walked[cell] = walked
        while place > 0 and self._walked[self._heap[(place - 1) >> 1]] > walked:
            self._put_in_heap(self._heap[(place - 1) >> 1], place)
            place = (place - 1) >> 1
        self._put_in_heap(cell, place)

    def _put_in_heap(self, cell: int, place: int) -> None:
        self._heap[place] = cell
        self._heap_place[cell] = place

    def _take_cheapest(self) -> int:
        cheapest = self._heap[0]
        self._heap_size -= 1
        last = self._heap[self._heap_size]
        place = 0
        while 2 * place + 1 < self._heap_size:
            child = 2 * place + 1
            least = self._walked[self._heap[child]]
            if child + 1 < self._heap_size and self._walked[self._heap[child + 1]] < least:
                child += 1
            if self._walked[self._heap[child]] >= self._walked[last]:
                break
            self._put_in_heap(self._heap[child], place)
            place = child
        self._put_in_heap(last, place)
        return cheapest

    def _walk(self, costs: Given, most: float, way: Word) -> None:
        """Finds the cells within a cost of those offered. A step costs the cell that it enters."""
        while self._heap_size > 0:
            cell = self._take_cheapest()
            self._reached[self._reached_count] = cell
            self._reached_count += 1
            row = cell // self._columns
            column = cell % self._columns
            for step in range(self.STEP_COUNT):
                there = self._neighbour(row, column, step)
                if there == OFF_GRID or costs[there] == math.inf:
                    continue
                cost = costs[there if way == "outward" else cell]
                if self.MODEL == EIGHT and step >= 4:
                    "A diagonal step, which cuts no blocked corner."
                    beside = costs[row * self._columns + there % self._columns]
                    if max(beside, costs[there - there % self._columns + column]) == math.inf:
                        continue
                    cost *= SQRT2
                if self._walked[cell] + cost <= most:
                    self._offer(there, self._walked[cell] + cost)


class WalksOfSources(Walks, Stamps):
    def _stamp_walking(self, values: Floats, shape: Word) -> None:
        fill(values, self._cell_count, 0.0)
        for index in range(self._source_count):
            source = self._sources[index]
            start = self._cell_under(source.x, source.y)
            if start == OFF_GRID:
                continue
            self._begin_walk()
            self._offer(start, 0.0)
            self._walk(self._costs, source.radius * EDGE, "outward")
            for rank in range(self._reached_count):
                cell = self._reached[rank]
                values[cell] += self._influence(source, self._walked[cell], shape)

    def _measure_walks(self, values: Floats) -> None:
        """A source on a blocked cell is reached from beside it."""
        cheapest = math.inf
        for cell in range(self._cell_count):
            self._walk_costs[cell] = self._costs[cell]
            cheapest = min(cheapest, self._costs[cell])
        self._begin_walk()
        for index in range(self._source_count):
            goal = self._cell_under(self._sources[index].x, self._sources[index].y)
            if goal != OFF_GRID:
                if not self._is_open(goal):
                    self._walk_costs[goal] = cheapest if cheapest < math.inf else 1.0
                self._offer(goal, 0.0)
        self._walk(self._walk_costs, math.inf, "inward")
        farthest = self._no_distance()
        for rank in range(self._reached_count):
            farthest = max(farthest, self._walked[self._reached[rank]])
        for cell in range(self._cell_count):
            values[cell] = min(self._walked[cell], farthest) * self._cell_size
