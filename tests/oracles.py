"""Slow, obvious versions of what the kernels compute."""

import itertools
import math

import numpy as np
from scipy import sparse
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
