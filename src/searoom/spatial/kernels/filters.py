"""Smooth and normalise a map in place."""

import numpy as np
from numpy.typing import NDArray

from searoom.jit import kernel, large_kernel
from searoom.jit.bits import higher, highest_bit, lower, single_bit, unsigned

Floats = NDArray[np.float64]


@large_kernel
def blur(values: Floats, radius: int, passes: int, spare: Floats) -> None:
    """Take the mean over a square of side 2 × radius + 1, with the edge cells repeated outward.

    A running sum would be quicker for a wide square, but it leaves residue on flat ground, where
    the zoner would then find peaks. Adding opposite cells in pairs keeps mirror images exact.
    """
    if radius == 0:
        return
    # Only one square's rows are needed at once, so row n's sums go in `spare[n & mask]`.
    mask = single_bit(highest_bit(radius) + 2) - 1
    for _ in range(passes):
        for row in range(len(values) + radius):
            if row < len(values):
                sum_across(spare[unsigned(row & mask)], values[row], radius)
            if row >= radius:
                mean_down(values[unsigned(row - radius)], spare, mask, row - radius, radius)


@kernel
def sum_across(total: Floats, line: Floats, radius: int) -> None:
    last, wide = len(line) - 1, min(radius, 2)
    # The first two steps take one pass. Each further step takes its own.
    for index in range(wide, last + 1 - wide):
        near = line[unsigned(index)] + pair_at(line, index, 1)
        total[unsigned(index)] = near + pair_at(line, index, 2) if radius > 1 else near
    for edge in range(2 * wide):
        index = min(edge, last) if edge < wide else max(last + wide - edge, 0)
        near = line[index] + edge_pair_at(line, index, 1)
        total[index] = near + edge_pair_at(line, index, 2) if radius > 1 else near
    for step in range(3, radius + 1):
        first = min(step, last + 1)
        stop = max(last + 1 - step, first)
        for index in range(first, stop):
            total[unsigned(index)] += pair_at(line, index, step)
        for edge in range(first + last + 1 - stop):
            index = edge if edge < first else edge - first + stop
            total[unsigned(index)] += edge_pair_at(line, index, step)


@kernel
def pair_at(line: Floats, index: int, step: int) -> float:
    return float(line[unsigned(index - step)] + line[unsigned(index + step)])


@kernel
def edge_pair_at(line: Floats, index: int, step: int) -> float:
    last = len(line) - 1
    return float(line[unsigned(max(index - step, 0))] + line[unsigned(min(index + step, last))])


@kernel
def mean_down(line: Floats, sums: Floats, mask: int, row: int, radius: int) -> None:
    scale, last = 1.0 / ((2 * radius + 1) * (2 * radius + 1)), len(sums) - 1
    own = unsigned(row & mask)
    over, under = unsigned(max(row - 1, 0) & mask), unsigned(min(row + 1, last) & mask)
    for step in range(min(radius, 2), radius + 1):
        above, below = unsigned(max(row - step, 0) & mask), unsigned(min(row + step, last) & mask)
        factor = scale if step == radius else 1.0
        if step <= 2:
            for column in range(len(line)):
                total = sums[own, column] + (sums[over, column] + sums[under, column])
                if step == 2:
                    total += sums[above, column] + sums[below, column]
                line[column] = total * factor
        else:
            for column in range(len(line)):
                line[column] = (line[column] + (sums[above, column] + sums[below, column])) * factor


@kernel
def copy_line(target: Floats, source: Floats) -> None:
    for index in range(len(target)):
        target[index] = source[index]


@large_kernel
def rescale(values: Floats) -> None:
    """Stretch a flat map to run from 0 to 1. A constant one becomes 0."""
    least, most = extremes(values)
    span = most - least if most > least else 1.0
    for index in range(len(values)):
        values[index] = (values[index] - least) / span


@kernel
def extremes(values: Floats) -> tuple[float, float]:
    """Four parts, which may overlap, are read side by side: one would wait on its own results."""
    least = most = values[0]
    quarter = (len(values) + 3) // 4
    last = len(values) - quarter
    for index in range(quarter):
        first, second = values[index], values[unsigned(last // 3 + index)]
        third, fourth = values[unsigned(2 * last // 3 + index)], values[unsigned(last + index)]
        least = lower(least, lower(lower(first, second), lower(third, fourth)))
        most = higher(most, higher(higher(first, second), higher(third, fourth)))
    return least, most
