"""Smooth and normalise a map in place."""

import numpy as np
from numpy.typing import NDArray

from searoom._kernel import kernel, large_kernel
from searoom.spatial._bits import unsigned

Floats = NDArray[np.float64]


@large_kernel
def blur(values: Floats, radius: int, passes: int, spare: Floats) -> None:
    """Take the mean over a square of side 2 × radius + 1, with the edge cells repeated outward.

    A running sum would be quicker for a wide square, but it leaves residue on flat ground, where
    the zoner would then find peaks. Adding opposite cells in pairs keeps mirror images exact.
    """
    rows, columns = values.shape
    scale = 1.0 / ((2 * radius + 1) * (2 * radius + 1))
    for _ in range(passes):
        for row in range(rows):
            sum_across(spare[row], values[row], radius)
        for row in range(rows):
            line = values[row]
            copy_line(line, spare[row])
            for step in range(1, radius + 1):
                above, below = spare[max(row - step, 0)], spare[min(row + step, rows - 1)]
                for column in range(columns):
                    line[column] += above[column] + below[column]
            for column in range(columns):
                line[column] *= scale


@kernel
def copy_line(target: Floats, source: Floats) -> None:
    for place in range(len(target)):
        target[place] = source[place]


@kernel
def sum_across(total: Floats, line: Floats, radius: int) -> None:
    length = len(line)
    copy_line(total, line)
    for step in range(1, radius + 1):
        first = min(step, length)
        stop = max(length - step, first)
        for place in range(first):
            total[place] += line[0] + line[min(place + step, length - 1)]
        for place in range(first, stop):
            total[unsigned(place)] += line[unsigned(place - step)] + line[unsigned(place + step)]
        for place in range(stop, length):
            total[place] += line[place - step] + line[length - 1]


@large_kernel
def rescale(values: Floats) -> None:
    """Stretch a flat map to run from 0 to 1. A constant one becomes 0."""
    least, most = extremes(values)
    span = most - least if most > least else 1.0
    for place in range(len(values)):
        values[place] = (values[place] - least) / span


@kernel
def extremes(values: Floats) -> tuple[float, float]:
    """Work from both ends at once: each comparison waits for the one before it."""
    least = most = other_least = other_most = values[0]
    for place in range((len(values) + 1) // 2):
        one, other = values[place], values[unsigned(len(values) - 1 - place)]
        least, most = min(least, one), max(most, one)
        other_least, other_most = min(other_least, other), max(other_most, other)
    return min(least, other_least), max(most, other_most)
