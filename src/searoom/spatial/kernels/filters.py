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
    if radius == 0:
        return
    for _ in range(passes):
        for row in range(len(values)):
            sum_across(spare[row], values[row], radius)
        for row in range(len(values)):
            mean_down(values[row], spare, row, radius)


@kernel
def mean_down(line: Floats, sums: Floats, row: int, radius: int) -> None:
    last = len(sums) - 1
    own = sums[row]
    scale = 1.0 / ((2 * radius + 1) * (2 * radius + 1))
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
    for index in range(len(target)):
        target[index] = source[index]


@kernel
def sum_across(total: Floats, line: Floats, radius: int) -> None:
    last = len(line) - 1
    for index in range(1, last):
        total[index] = line[index] + (line[unsigned(index - 1)] + line[index + 1])
    total[0] = line[0] + (line[0] + line[min(1, last)])
    total[last] = line[last] + (line[max(last - 1, 0)] + line[last])
    for step in range(2, radius + 1):
        first = min(step, last + 1)
        stop = max(last + 1 - step, first)
        for index in range(first):
            total[index] += line[0] + line[min(index + step, last)]
        for index in range(first, stop):
            total[unsigned(index)] += line[unsigned(index - step)] + line[unsigned(index + step)]
        for index in range(stop, last + 1):
            total[index] += line[index - step] + line[last]


@large_kernel
def rescale(values: Floats) -> None:
    """Stretch a flat map to run from 0 to 1. A constant one becomes 0."""
    least, most = extremes(values)
    span = most - least if most > least else 1.0
    for index in range(len(values)):
        values[index] = (values[index] - least) / span


@kernel
def extremes(values: Floats) -> tuple[float, float]:
    least = most = values[0]
    for index in range(len(values)):
        least, most = lower(least, values[index]), higher(most, values[index])
    return least, most
