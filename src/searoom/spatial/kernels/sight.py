"""Line of sight over a flat grid with a blocked border, laid out as in `_search`."""

import math

import numpy as np
from numpy.typing import NDArray

from searoom.jit import kernel, large_kernel
from searoom.jit.bits import higher, lower, unsigned


@kernel
def node_at(x: float, y: float, stride: int) -> int:
    """Return the node under a point on the grid or on its border."""
    return int(y + 1.5) * stride + int(x + 1.5)


@kernel
def centre_of(node: int, stride: int) -> tuple[float, float]:
    row = int(np.uint32(node) // np.uint32(stride))  # a signed division is slower
    return float(node - row * stride - 1), float(row - 1)


def count_blocked(is_open: NDArray[np.bool_]) -> NDArray[np.int32]:
    """Take a grid with its border. Return the blocked cells above and to the left of each node."""
    counts = np.zeros(is_open.shape, np.int32)
    counts[2:, 2:] = (~is_open[1:-1, 1:-1]).cumsum(0).cumsum(1)
    return counts.ravel()


@kernel
def blocked_in_box(
    counts: NDArray[np.int32], stride: int, x: float, y: float, to_x: float, to_y: float
) -> int:
    """Take `count_blocked`'s table and two points on the grid. With none, a line needs no trace."""
    left, right = int(lower(x, to_x) + 1.5), int(higher(x, to_x) + 1.5) + 1
    top, bottom = int(lower(y, to_y) + 1.5) * stride, (int(higher(y, to_y) + 1.5) + 1) * stride
    wide = counts[unsigned(bottom + right)] - counts[unsigned(top + right)]
    return int(wide - counts[unsigned(bottom + left)] + counts[unsigned(top + left)])


@large_kernel
def in_sight(
    is_open: NDArray[np.bool_], stride: int, x: float, y: float, to_x: float, to_y: float
) -> bool:
    """Say whether the line between two points on open cells touches no blocked cell."""
    node, last = node_at(x, y, stride), node_at(to_x, to_y, stride)
    centre_x, centre_y = centre_of(node, stride)
    last_x, last_y = centre_of(last, stride)
    across, down = 1 if to_x > x else -1, stride if to_y > y else -stride
    run, rise = abs(to_x - x), abs(to_y - y)
    # How far along each axis the next cell edge lies.
    edge_x = 0.5 + (centre_x - x if to_x > x else x - centre_x)
    edge_y = 0.5 + (centre_y - y if to_y > y else y - centre_y)
    end_x, end_y = edge_x + abs(last_x - centre_x) - 0.5, edge_y + abs(last_y - centre_y) - 0.5
    while node != last:
        time_x = edge_x * rise if edge_x < end_x else math.inf
        time_y = edge_y * run if edge_y < end_y else math.inf
        if time_x == time_y and not (is_open[node + across] and is_open[node + down]):
            return False
        if time_x <= time_y:
            node, edge_x = node + across, edge_x + 1.0
        if time_y <= time_x:
            node, edge_y = node + down, edge_y + 1.0
        if not is_open[node]:
            return False
    return True
