"""Smooth and normalise a map in place."""

import numpy as np
from numpy.typing import NDArray

from searoom.jit import kernel, large_kernel
from searoom.jit.bits import higher, lower, unsigned

Floats = NDArray[np.float64]


@large_kernel
def blur(values: Floats, radius: int, passes: int, spare: Floats) -> None:
    """Take the mean over a square of side 2 × radius + 1, with the edge cells repeated outward.

    A running sum would be quicker for a wide square, but it leaves residue on flat ground, where
    the zoner would then find peaks. Adding opposite cells in pairs keeps mirror images exact.
    """
    for _ in range(passes if radius else 0):
        for row in range(len(values)):
            sum_across(spare[row], values[row], radius)
        for row in range(len(values)):
            mean_down(values[row], spare, row, radius)


@kernel
def mean_down(line: Floats, sums: Floats, row: int, radius: int) -> None:
    last, own, scale = len(sums) - 1, sums[row], 1.0 / ((2 * radius + 1) * (2 * radius + 1))
    for step in range(1, radius + 1):
        above, below = sums[max(row - step, 0)], sums[min(row + step, last)]
        factor = scale if step == radius else 1.0
        if step == 1:
            for column in range(len(line)):
                line[column] = (own[column] + (above[column] + below[column])) * factor
        else:
            for column in range(len(line)):
                line[column] = (line[column] + (above[column] + below[column])) * factor


@kernel
def copy_line(target: Floats, source: Floats) -> None:
    for place in range(len(target)):
        target[place] = source[place]


@kernel
def sum_across(total: Floats, line: Floats, radius: int) -> None:
    last = len(line) - 1
    for place in range(1, last):
        total[place] = line[place] + (line[unsigned(place - 1)] + line[place + 1])
    total[0] = line[0] + (line[0] + line[min(1, last)])
    total[last] = line[last] + (line[max(last - 1, 0)] + line[last])
    for step in range(2, radius + 1):
        first = min(step, last + 1)
        stop = max(last + 1 - step, first)
        for place in range(first):
            total[place] += line[0] + line[min(place + step, last)]
        for place in range(first, stop):
            total[unsigned(place)] += line[unsigned(place - step)] + line[unsigned(place + step)]
        for place in range(stop, last + 1):
            total[place] += line[place - step] + line[last]


@large_kernel
def rescale(values: Floats) -> None:
    """Stretch a flat map to run from 0 to 1. A constant one becomes 0."""
    least, most = extremes(values)
    span = most - least if most > least else 1.0
    for place in range(len(values)):
        values[place] = (values[place] - least) / span


@kernel
def extremes(values: Floats) -> tuple[float, float]:
    least = most = values[0]
    for place in range(len(values)):
        least, most = lower(least, values[place]), higher(most, values[place])
    return least, most
