"""What the branches do to one value."""

import math

from searoom.codegen.portable import Part, Word
from searoom.spatial.kernels.arithmetic import ramp as ramp
from searoom.spatial.kernels.stamps import EDGE


def quotient(dividend: float, divisor: float) -> float:
    return 0.0 if divisor == 0 else dividend / divisor


def power(value: float, exponent: float) -> float:
    if value == 0:
        return 1.0 if exponent == 0 else 0.0  # as dividing by 0 gives 0
    size = math.pow(abs(value), exponent)
    return size if value > 0 or exponent % 2 == 0 else -size


def logistic(value: float, middle: float, steepness: float) -> float:
    return 1.0 / (1.0 + math.exp(min(-steepness * (value - middle), 700.0)))


def falloff(length: float, radius: float, cell_size: float, shape: Word) -> float:
    """What a source of weight 1 adds at a length from it. The radius is above 0."""
    if shape == "linear":
        return 1.0 - length / radius if length * EDGE <= radius else 0.0
    if shape == "quadratic":
        return 1.0 - (length / radius) * (length / radius) if length * EDGE <= radius else 0.0
    if shape == "inverse":
        return 1.0 / (1.0 + length * cell_size) if length <= radius * EDGE else 0.0
    return 1.0 if length <= radius * EDGE else 0.0


class Curves(Part):
    """A curve whose points are genes may have them in any order."""

    def __init__(self) -> None:
        self._left_x = 0.0
        self._left_y = 0.0
        self._right_x = 0.0
        self._right_y = 0.0

    def _begin_curve(self) -> None:
        self._left_x = -math.inf
        self._right_x = math.inf

    def _add_point(self, value: float, x: float, y: float) -> None:
        """Keeps the nearest point of a curve on each side of a value."""
        if self._left_x <= x <= value:
            self._left_x = x
            self._left_y = y
        elif value < x < self._right_x:
            self._right_x = x
            self._right_y = y

    def _on_curve(self, value: float) -> float:
        if self._left_x == -math.inf:
            return self._right_y
        if self._right_x == math.inf:
            return self._left_y
        rise = self._right_y - self._left_y
        return self._left_y + rise * ramp(value, self._left_x, self._right_x)
