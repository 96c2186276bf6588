"""Checks on the numbers that callers pass."""

import math
import operator
from numbers import Real
from typing import Any

from searoom.errors import InputError

# Sums and products of a few such numbers cannot overflow.
HUGE = 1e100


def whole_number(name: str, value: Any, least: int, most: int) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        if not (isinstance(value, float) and value.is_integer()):
            raise InputError(f"{name}: should be a whole number, not {value!r:.40}.") from None
        number = int(value)
    if not least <= number <= most:
        raise InputError(f"{name}: should be from {least} to {most:,}, not {number}.")
    return number


def real_number(name: str, value: Any, least: float = -HUGE, most: float = HUGE) -> float:
    if isinstance(value, bool) or not isinstance(value, (float, int, Real)):
        raise InputError(f"{name}: should be a number, not {value!r:.40}.")
    number = value if isinstance(value, int) else float(value)  # a huge int has no float
    if not least <= number <= most or (isinstance(number, int) and abs(number) > HUGE):
        wanted = f"{least:g} or more" if most == math.inf else f"from {least:g} to {most:g}"
        raise InputError(f"{name}: should be {wanted}, not {value!s:.40}.")
    return float(number)


def one_point(name: str, point: Any) -> tuple[float, float]:
    try:
        x, y = point
    except (TypeError, ValueError):
        raise InputError(f"{name}: should be a point, (x, y), not {point!r:.40}.") from None
    return real_number(name, x), real_number(name, y)
