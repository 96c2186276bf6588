"""The exact straight distance from every cell to its nearest source.

Along a row, each source's squared distance is a parabola, and the answer is their lower envelope
(Felzenszwalb and Huttenlocher, "Distance Transforms of Sampled Functions"). A row costs its
cells plus the sources, and sources need not sit on cell centres.
"""

import math

import numpy as np
from numpy.typing import NDArray

from searoom.jit import kernel, large_kernel
from searoom.jit.bits import unsigned
from searoom.spatial.kernels.sorting import sort_rows

Floats = NDArray[np.float64]


@large_kernel
def fill_distances(values: Floats, sources: Floats, cell_size: float, envelope: Floats) -> None:
    """`sources` is one or more (x, y) in cells, and gets sorted. `envelope` has 3 for each."""
    sort_rows(sources, len(sources))
    columns, reach = values.shape[1], math.inf
    for row in range(values.shape[0]):
        line, pieces = values[row], trace_envelope(sources, row, reach, envelope)
        stop, farthest = columns, 0.0
        for piece in range(pieces - 1, -1, -1):
            x, height, start = envelope[piece, 0], envelope[piece, 1], envelope[piece, 2]
            first = int(min(max(np.ceil(start), 0.0), float(stop)))
            for column in range(first, stop):
                line[unsigned(column)] = (column - x) * (column - x) + height
            if first < stop:
                farthest = max(farthest, line[first], line[stop - 1])
            stop = first
        # No cell of the next row is more than a step farther from its source than this row's worst.
        reach = (math.sqrt(farthest) + 1.0) * (1 + 1e-9)
        for column in range(columns):
            line[column] = math.sqrt(line[column]) * cell_size


@kernel
def trace_envelope(sources: Floats, row: int, reach: float, envelope: Floats) -> int:
    """Write each piece as (x, height, where it starts to be lowest), and return their count."""
    near, pieces = 0, 0
    for source in range(len(sources)):
        piece = envelope[unsigned(near)]
        piece[0], piece[1] = sources[source, 0], sources[source, 1] - row
        near += abs(piece[1]) <= reach
    for source in range(near):
        x, down = envelope[source, 0], envelope[source, 1]
        start = -math.inf
        while pieces:
            last = envelope[unsigned(pieces - 1)]
            start = crossing(last[0], last[1], x, down * down)
            if start > last[2]:
                break
            pieces, start = pieces - 1, -math.inf
        if start < math.inf:
            piece = envelope[unsigned(pieces)]
            piece[0], piece[1], piece[2] = x, down * down, start
            pieces += 1
    return pieces


@kernel
def crossing(left: float, left_height: float, right: float, right_height: float) -> float:
    """Return the x from which the right parabola is the lower."""
    if left == right:
        return -math.inf if right_height < left_height else math.inf
    return 0.5 * (left + right + (right_height - left_height) / (right - left))
