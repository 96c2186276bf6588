"""What a runner needs to compare an export with its test vectors."""

import math

from searoom.codegen.portable import Part

TOLERANCE = 1e-9
"Of a value's size, or of 1 if that is more."
ENDLESS = 1e300
"Stands for infinity in the vectors."


class Check(Part):
    def __init__(self) -> None:
        self._is_right = True

    def _expect(self, actual: float, expected: float) -> None:
        if not abs(actual - expected) <= TOLERANCE * max(abs(expected), 1.0):
            self._is_right = False


def unlimited(number: float) -> float:
    return number * math.inf if abs(number) > 0.5 * ENDLESS else number
