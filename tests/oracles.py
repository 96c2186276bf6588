"""Slow, obvious versions of what the kernels compute."""

import itertools
import math

import numpy as np
from scipy import ndimage, sparse
from scipy.sparse import csgraph


def step_cost(cost, one, other):
    (row, column), (to_row, to_column) = one, other
    assert max(abs(row - to_row), abs(column - to_column)) == 1
    if math.inf in (cost[row, column], cost[row, to_column], cost[to_row, column]):
        return math.inf
    return cost[to_row, to_column] * math.hypot(row - to_row, column - to_column)


def path_cost(cost, cells):
    return sum(step_cost(cost, one, other) for one, other in itertools.pairwise(cells.tolist()))


def grid_graph(cost):
    height, width = cost.shape
    graph = sparse.lil_array((cost.size, cost.size))
    for row, column, down, right in itertools.product(
        range(height), range(width), (-1, 0, 1), (-1, 0, 1)
    ):
        to = (row + down, column + right)
        if (down or right) and 0 <= to[0] < height and 0 <= to[1] < width:
            price = step_cost(cost, (row, column), to)
            if price < math.inf:
                graph[row * width + column, to[0] * width + to[1]] = price
    return graph.tocsr()


def dijkstra(cost, start):
    """Return the cost from `start` to every cell."""
    first = np.ravel_multi_index(start, cost.shape)
    return csgraph.dijkstra(grid_graph(cost), indices=first).reshape(cost.shape)


def touches_blocked(is_open, one, other):
    """Clip the segment between two (x, y) points against each blocked cell's square."""
    for centre in np.argwhere(~is_open)[:, ::-1].tolist():
        enters, leaves = 0.0, 1.0
        for start, end, middle in zip(one, other, centre, strict=True):
            if start == end:
                leaves = leaves if abs(start - middle) <= 0.5 else -1
            else:
                near, far = sorted((middle + side - start) / (end - start) for side in (-0.5, 0.5))
                enters, leaves = max(enters, near), min(leaves, far)
        if enters <= leaves:
            return True
    return False


def centres(grid):
    rows, columns = np.indices(grid.shape)
    return grid.origin[0] + columns * grid.cell_size, grid.origin[1] + rows * grid.cell_size


def stamped(grid, points, radii, weights, falloff):
    (x, y), values = centres(grid), np.zeros(grid.shape)
    for (source_x, source_y), radius, weight in zip(
        points,
        np.broadcast_to(radii, len(points)),
        np.broadcast_to(weights, len(points)),
        strict=True,
    ):
        distance = np.hypot(x - source_x, y - source_y)
        share = {
            "constant": 1,
            "linear": 1 - distance / radius,
            "quadratic": 1 - (distance / radius) ** 2,
            "inverse": 1 / (1 + distance),
        }[falloff]
        values += weight * share * (distance <= radius)
    return values


def nearest(grid, points):
    x, y = centres(grid)
    return np.min([np.hypot(x - at_x, y - at_y) for at_x, at_y in points], axis=0)


def smoothed(values, radius, passes):
    for _ in range(passes):
        values = ndimage.uniform_filter(values, 2 * radius + 1, mode="nearest")
    return values


def plateaus_that_are_peaks(values):
    """Return each regional maximum as a set of cells."""
    peaks, touching = [], np.ones((3, 3), bool)
    for level in np.unique(values[values > -np.inf]):
        labels, count = ndimage.label(values == level, touching)
        for plateau in (labels == number + 1 for number in range(count)):
            if values[ndimage.binary_dilation(plateau, touching)].max() == level:
                peaks.append(set(map(tuple, np.argwhere(plateau).tolist())))
    return peaks


def awkward_copies(array):
    """Yield the same whole numbers in every kind of array that users bring."""
    frozen = array.astype(float)
    frozen.flags.writeable = False
    yield from (frozen, array.astype(np.float32), array.astype(">f8"), array.tolist())
    yield np.ascontiguousarray(array.T, float).T
    yield array.astype(float).repeat(2, axis=1)[:, ::2]
    yield np.ascontiguousarray(array[::-1], float)[::-1]
    if np.isfinite(array).all():
        yield from (array.astype(np.int64), array.astype(np.uint8))
