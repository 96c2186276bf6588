"""Find the sources that matter near a place. This follows `spatial.kernels.points`."""

import math

from searoom.codegen.library.entities import NOBODY, Entities
from searoom.codegen.portable import Word
from searoom.spatial.kernels.points import LEEWAY


class Nearby(Entities):
    def __init__(self) -> None:
        self._nearby_count = 0

    def _gather(
        self,
        x: float,
        y: float,
        slack: float,
        asker: int,
        relation: int,
        skip_self: bool,
        measure: Word,
    ) -> None:
        """Lists the sources that can matter within some slack of a place.
        It scans to the right and then to the left, until x alone is too far.
        """
        count = self._source_count
        start = self._first_from(x)
        limit = (self._widest_reach + slack) * LEEWAY
        unseen = count
        found = 0
        for turn in range(2):
            direction = 1 - 2 * turn
            index = start - turn
            lap = 0.0
            while unseen > 0 if self.WRAPS_X else 0 <= index < count:
                if self.WRAPS_X and (index < 0 or index >= count):
                    index -= direction * count
                    lap = self._columns
                source = self._sources[index]
                ahead = direction * (source.x - x)
                if (ahead + lap if self.WRAPS_X else ahead) > limit:
                    break
                if (self.WRAPS_Y or abs(source.y - y) <= limit) and self._is_related(
                    source.entity, asker, relation, skip_self
                ):
                    length = self._distance(source.x - x, source.y - y)
                    if measure == "distance":
                        limit = min(limit, (length + 2 * slack) * LEEWAY)
                    reach = limit if measure == "distance" else (source.reach + slack) * LEEWAY
                    if length <= reach:
                        self._nearby[found] = index
                        found += 1
                index += direction
                unseen -= 1
        self._nearby_count = found

    def _gather_one(self, entity: int) -> None:
        self._nearby_count = 0
        if entity != NOBODY:
            index = self._source_of[entity]
            if index < self._source_count and self._sources[index].entity == entity:
                self._nearby[0] = index
                self._nearby_count = 1

    def _first_from(self, x: float) -> int:
        low = 0
        high = self._source_count
        while low < high:
            middle = (low + high) >> 1
            if self._sources[middle].x < x:
                low = middle + 1
            else:
                high = middle
        return low

    def _nearest(self, x: float, y: float) -> float:
        """Returns the distance to the nearest of the gathered sources, in the game's units."""
        least = math.inf if self._nearby_count > 0 else self._no_distance()
        for rank in range(self._nearby_count):
            source = self._sources[self._nearby[rank]]
            least = min(least, self._distance(source.x - x, source.y - y))
        return least * self._cell_size
