"""Maps of the straight distance to the nearest source. See `spatial.kernels.nearest`."""

import math

from searoom.codegen.library.entities import NOBODY
from searoom.codegen.library.lattice import fill
from searoom.codegen.library.nearby import Nearby
from searoom.codegen.library.stamps import within
from searoom.codegen.portable import Floats, Record, ceil, records, resized
from searoom.spatial.kernels.instructions import ANYONE
from searoom.spatial.kernels.nearest import crossing
from searoom.spatial.kernels.points import LEEWAY


class _Parabola(Record):
    """A source's squared distance along one row, from where it begins to be the least."""

    x: float
    height: float
    start: float


class Distances(Nearby):
    def __init__(self) -> None:
        self._envelope = records(_Parabola, 0)
        self._envelope_room = 0

    def _measure_distances(self, values: Floats) -> None:
        if self._source_count == 0:
            fill(values, self._cell_count, self._no_distance() * self._cell_size)
        elif self.IS_PLAIN:
            self._measure_by_rows(values)
        else:
            for row in range(self._rows):
                for column in range(self._columns):
                    x = self._centre_x(row, column)
                    y = self._centre_y(row, column)
                    self._gather(x, y, 0.0, NOBODY, ANYONE, False, "distance")
                    values[row * self._columns + column] = self._nearest(x, y)

    def _measure_by_rows(self, values: Floats) -> None:
        """After Felzenszwalb and Huttenlocher, "Distance Transforms of Sampled Functions"."""
        if self._envelope_room < self._entity_room:
            self._envelope_room = self._entity_room
            self._envelope = resized(self._envelope, self._envelope_room)
        reach = math.inf
        size = self._cell_size
        for row in range(self._rows):
            line = row * self._columns
            stop = self._columns
            farthest = 0.0
            pieces = self._trace_envelope(row, reach)
            for index in range(pieces - 1, -1, -1):
                x = self._envelope[index].x
                height = self._envelope[index].height
                first = within(ceil(self._envelope[index].start), stop)
                for column in range(first, stop):
                    values[line + column] = (column - x) * (column - x) + height
                if first < stop:
                    farthest = max(farthest, max(values[line + first], values[line + stop - 1]))
                stop = first
            "No cell of the next row is more than a step farther than this row's worst."
            reach = (math.sqrt(farthest) + 1.0) * LEEWAY
            for cell in range(line, line + self._columns):
                values[cell] = math.sqrt(values[cell]) * size

    def _trace_envelope(self, row: int, reach: float) -> int:
        pieces = 0
        for index in range(self._source_count):
            source = self._sources[index]
            if abs(source.y - row) > reach:
                continue
            height = (source.y - row) * (source.y - row)
            start = -math.inf
            while pieces > 0:
                last = self._envelope[pieces - 1]
                start = crossing(last.x, last.height, source.x, height)
                if start > last.start:
                    break
                pieces -= 1
                start = -math.inf
            if start < math.inf:
                piece = self._envelope[pieces]
                piece.x = source.x
                piece.height = height
                piece.start = start
                pieces += 1
        return pieces
