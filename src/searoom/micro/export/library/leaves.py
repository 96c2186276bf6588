"""The leaves of `micro.trees`, at a place in strides from the asker."""

import math

from searoom.codegen.portable import Word, floor
from searoom.micro import deciding
from searoom.micro.export.library.attributes import Attributes
from searoom.micro.export.library.view import NOBODY, length
from searoom.spatial.kernels import stamps
from searoom.spatial.kernels.arithmetic import ramp as ramp

FAR = deciding.FAR
"The distance to nothing, in strides."
EDGE = stamps.EDGE
"What is on a circle counts as within it, however it was rounded."
TINY = 1e-100
"A unit of a smaller radius counts only in its own square, which is a stride wide."


class Leaves(Attributes):
    def __init__(self) -> None:
        self._best_foe = NOBODY

    def _distance_to_foe(self, x: float, y: float) -> float:
        least = math.inf
        for column in range(self._foe_count):
            foe = self._foes[column]
            right = foe.x - x
            down = foe.y - y
            square = right * right + down * down
            if square < least:
                least = square
        return math.sqrt(least) if self._foe_count > 0 else FAR

    def _distance_to_target(self, x: float, y: float) -> float:
        if self._best_foe == NOBODY:
            return FAR
        return length(self._foes[self._best_foe].x - x, self._foes[self._best_foe].y - y)

    def _distance_to_friends(self, x: float, y: float) -> float:
        return length(x - self._centre_x, y - self._centre_y) if self._friend_count > 1 else 0.0

    def _reaching(self, x: float, y: float, margin: float, weight: Word) -> float:
        """Adds up the foes that could reach a place, were their ranges longer by a margin."""
        total = 0.0
        for column in range(self._foe_count):
            foe = self._foes[column]
            amount = foe.firepower if weight == "firepower" else foe.aims_at_me
            if amount > 0:
                radius = (foe.reach + margin) * EDGE
                right = foe.x - x
                down = foe.y - y
                if radius < TINY:
                    total += amount * in_one_square(foe.x, foe.y, x, y)
                elif right * right + down * down <= radius * radius:
                    total += amount
        return total

    def _friends_within(self, x: float, y: float, radius: float) -> float:
        """Each counts as 1 where it stands, and fades to 0 at the radius."""
        count = 0.0
        if radius < TINY:
            for row in range(1, self._friend_count):
                count += in_one_square(self._friends[row].x, self._friends[row].y, x, y)
            return count
        lengths = 0.0
        limit = radius * radius / EDGE
        for row in range(1, self._friend_count):
            ally = self._friends[row]
            square = (ally.x - x) * (ally.x - x) + (ally.y - y) * (ally.y - y)
            if square <= limit:
                count += 1
                lengths += math.sqrt(square)
        return count - lengths / radius


def in_one_square(x: float, y: float, other_x: float, other_y: float) -> float:
    return float(floor(x + 0.5) == floor(other_x + 0.5) and floor(y + 0.5) == floor(other_y + 0.5))
