"""Values at given points only, for many askers at once."""

from searoom.codegen.library.entities import NOBODY, TINY, _Source
from searoom.codegen.library.filters import Filters, normalise
from searoom.codegen.library.nearby import Nearby
from searoom.codegen.library.responses import falloff
from searoom.codegen.library.terrain import Terrain
from searoom.codegen.portable import Floats, Given, Word, floats, ints, need_whole, resized
from searoom.spatial.kernels.instructions import ITS_TARGET, SELF
from searoom.spatial.kernels.lattice import OFF_GRID
from searoom.spatial.kernels.stamps import EDGE


class Queries(Nearby, Filters, Terrain):
    NEEDS_ASKER: bool

    def __init__(self) -> None:
        self._query_count = 0
        self._query_room = 0
        self._query_x = floats(0)
        self._query_y = floats(0)
        self._askers = ints(0)
        self._targets = ints(0)
        self._stops = ints(0)
        "Where each query's asker's queries end."
        self._spreads = floats(0)
        "How far those lie from their first."
        self._is_sampled = ints(0)

    def clear_queries(self) -> None:
        self._query_count = 0

    def add_query(self, x: float, y: float, asker: int = NOBODY, target: int = NOBODY) -> None:
        """Asks for the value at a point. The asker and its target are entities' indices, or -1.
        Add one asker's queries together.
        """
        need_whole(asker)
        need_whole(target)
        if not abs(x) + abs(y) <= 2e100:
            raise ValueError("A query's x and y should be finite, up to 1e100.")
        if self._query_count == self._query_room:
            self._make_query_room()
        query = self._query_count
        self._query_x[query] = self._place_x(x)
        self._query_y[query] = self._place_y(y)
        self._askers[query] = asker
        self._targets[query] = target
        self._query_count += 1

    def add_target_query(self, asker: int, target: int) -> None:
        """Asks for the value where an entity stands, with that entity as the target."""
        self._check_entity(target, 0)
        self.add_query(self.entities[target].x, self.entities[target].y, asker, target)

    def _make_query_room(self) -> None:
        self._query_room = 2 * self._query_room + 256
        self._query_x = resized(self._query_x, self._query_room)
        self._query_y = resized(self._query_y, self._query_room)
        self._askers = resized(self._askers, self._query_room)
        self._targets = resized(self._targets, self._query_room)
        self._stops = resized(self._stops, self._query_room)
        self._spreads = resized(self._spreads, self._query_room)
        self._is_sampled = resized(self._is_sampled, self._query_room)

    def _group_queries(self) -> None:
        first = 0
        while first < self._query_count:
            self._check_entity(self._askers[first], 0 if self.NEEDS_ASKER else NOBODY)
            stop = first
            spread = 0.0
            while stop < self._query_count and self._askers[stop] == self._askers[first]:
                self._check_entity(self._targets[stop], NOBODY)
                right = self._query_x[stop] - self._query_x[first]
                down = self._query_y[stop] - self._query_y[first]
                spread = max(spread, self._distance(right, down))
                stop += 1
            for query in range(first, stop):
                self._stops[query] = stop
                self._spreads[query] = spread
            first = stop

    def _gather_for(self, first: int, relation: int, skip_self: bool, measure: Word) -> int:
        """Lists the sources for some queries from the first on. Returns where those end."""
        asker = self._askers[first]
        if relation in (SELF, ITS_TARGET):
            entity = asker if relation == SELF else self._targets[first]
            self._gather_one(NOBODY if skip_self and entity == asker else entity)
            return first + 1
        is_compact = self._spreads[first] <= self._widest_reach
        slack = self._spreads[first] if is_compact else 0.0
        x = self._query_x[first]
        self._gather(x, self._query_y[first], slack, asker, relation, skip_self, measure)
        return self._stops[first] if is_compact else first + 1

    def _query_influence(self, values: Floats, relation: int, skip_self: bool, shape: Word) -> None:
        first = 0
        while first < self._query_count:
            stop = self._gather_for(first, relation, skip_self, "influence")
            for query in range(first, stop):
                values[query] = 0.0
            for rank in range(self._nearby_count):
                source = self._sources[self._nearby[rank]]
                if source.radius < TINY:
                    self._add_to_own_cell(values, first, stop, source)
                else:
                    self._add_influence(values, first, stop, source, shape)
            first = stop

    def _add_influence(
        self, values: Floats, first: int, stop: int, source: _Source, shape: Word
    ) -> None:
        """The loop reads only local names, so that a compiler can vectorise it."""
        x = source.x
        y = source.y
        weight = source.weight
        radius = source.radius
        inner = source.inner
        size = self._cell_size
        query_x = self._query_x
        query_y = self._query_y
        for query in range(first, stop):
            length = self._distance(x - query_x[query], y - query_y[query])
            share = falloff(length, radius, size, shape)
            values[query] += weight * share if length * EDGE >= inner else 0.0

    def _add_to_own_cell(self, values: Floats, first: int, stop: int, source: _Source) -> None:
        self._find_cell(source.x, source.y)
        row = self._found_row
        column = self._found_column
        for query in range(first, stop):
            self._find_cell(self._query_x[query], self._query_y[query])
            apart = self._distance(self._found_column - column, self._found_row - row)
            if apart == 0 and source.inner == 0:
                values[query] += source.weight

    def _query_distances(self, values: Floats, relation: int, skip_self: bool) -> None:
        first = 0
        while first < self._query_count:
            stop = self._gather_for(first, relation, skip_self, "distance")
            for query in range(first, stop):
                values[query] = self._nearest(self._query_x[query], self._query_y[query])
            first = stop

    def _query_terrain(self, values: Floats) -> None:
        self._need_grid()
        for query in range(self._query_count):
            cell = self._cell_under(self._query_x[query], self._query_y[query])
            values[query] = float(cell != OFF_GRID and self._is_open(cell))

    def _normalise_queries(self, values: Floats) -> None:
        first = 0
        while first < self._query_count:
            normalise(values, first, self._stops[first])
            first = self._stops[first]

    def _begin_sampling(self) -> None:
        self._need_grid()
        for query in range(self._query_count):
            self._is_sampled[query] = 0

    def _needs_map(self, query: int) -> bool:
        """If no map has yet been read for a query, takes its asker and target for the next."""
        self._asker = self._askers[query]
        self._target = self._targets[query]
        return self._is_sampled[query] == 0

    def _sample(self, values: Floats, given: Given, first: int, whose: Word, aim: Word) -> None:
        """Reads a map under each query that it serves. One off the grid reads the nearest cell."""
        stop = self._stops[first] if whose == "asker" else self._query_count
        for query in range(first, stop):
            asker = self._askers[query]
            if (whose != "side" or self._sees_alike(asker, self._asker)) and (
                aim != "target" or self._targets[query] == self._target
            ):
                self._find_cell(self._query_x[query], self._query_y[query])
                values[query] = given[self._nearest_cell(self._found_row, self._found_column)]
                self._is_sampled[query] = 1

    def _sees_alike(self, asker: int, other: int) -> bool:
        one = self.entities[asker]
        if one.is_neutral or self.entities[other].is_neutral:
            return one.is_neutral and self.entities[other].is_neutral
        return bool(one.side == self.entities[other].side)
