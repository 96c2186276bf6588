"""Find the sources that matter near a place. This follows `spatial.kernels.points`."""

import math

from searoom.codegen.library.entities import NOBODY, Entities
from searoom.codegen.portable import Word, label
from searoom.spatial.kernels.instructions import ANYONE, FRIEND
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
        self._nearby_count = 0
        is_anyone = relation == ANYONE
        if not is_anyone and self.entities[asker].is_neutral:
            return
        side = label(None, 0) if is_anyone else self.entities[asker].side
        wants_friends = relation == FRIEND
        skipped = asker if skip_self else NOBODY
        sources = self._sources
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
                source = sources[index]
                right = source.x - x
                if (direction * right + lap if self.WRAPS_X else abs(right)) > limit:
                    break
                reach = limit if measure == "distance" else (source.reach + slack) * LEEWAY
                if (
                    self._is_within(right, source.y - y, reach)
                    and source.entity != skipped
                    and (
                        is_anyone
                        or (not source.has_no_team and (source.team == side) == wants_friends)
                    )
                ):
                    if measure == "distance":
                        limit = min(
                            limit, (self._distance(right, source.y - y) + 2 * slack) * LEEWAY
                        )
                    self._nearby[found] = index
                    found += 1
                index += direction
                unseen -= 1
        self._nearby_count = found

    def _is_within(self, right: float, down: float, reach: float) -> bool:
        if self.IS_PLAIN:
            return right * right + down * down <= reach * reach
        return self._distance(right, down) <= reach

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
        if self._nearby_count == 0:
            return self._no_distance() * self._cell_size
        least = math.inf
        for rank in range(self._nearby_count):
            source = self._sources[self._nearby[rank]]
            right = source.x - x
            down = source.y - y
            apart = right * right + down * down if self.IS_PLAIN else self._distance(right, down)
            least = apart if apart < least else least
        return (math.sqrt(least) if self.IS_PLAIN else least) * self._cell_size
