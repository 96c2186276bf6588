"""Where a wall can close a channel. Games and players go by this one rule."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from searoom._numbers import one_point, real_number
from searoom.arena.view import open_cells
from searoom.jit import kernel, large_kernel
from searoom.spatial.kernels.sight import node_at

STEP = 0.5
# A point on the edge between cells touches both, so that all four corners of a map are alike.
TOUCH = 0.01
DIAGONAL = math.sqrt(0.5)
DIRECTIONS = ((1.0, 0.0), (0.0, 1.0), (DIAGONAL, DIAGONAL), (DIAGONAL, -DIAGONAL))

# Its length, its middle, and its direction.
Crossing = tuple[float, float, float, float, float]
Point = tuple[float, float]


def wall_ends(
    terrain: Sequence[str] | ArrayLike, point: Point, span: float
) -> tuple[Point, Point] | None:
    """Return where a wall through a point meets each shore, or None if it would exceed `span`."""
    is_open, (x, y) = np.pad(open_cells(terrain), 1), one_point("point", point)
    span, (rows, stride) = real_number("span", span, 0), is_open.shape
    if not (-0.5 < x < stride - 2.5 and -0.5 < y < rows - 2.5):
        return None
    length, x, y, across, down = shortest_crossing(is_open.ravel(), stride, x, y, span)
    if length > span:
        return None
    across, down = across * length / 2, down * length / 2
    return (x - across, y - down), (x + across, y + down)


@large_kernel
def shortest_crossing(
    is_open: NDArray[np.bool_], stride: int, x: float, y: float, span: float
) -> Crossing:
    """Return the shortest line through a point from shore to shore, if one is `span` or less.

    It lies along an axis or a diagonal. With none, its length is infinite. The grid is flat, has a
    blocked border, and holds the point.
    """
    best = math.inf, x, y, 1.0, 0.0
    if touches_shore(is_open, stride, x, y):
        return best
    for across, down in DIRECTIONS:
        ahead = distance_to_shore(is_open, stride, (x, y), (across, down), span)
        behind = distance_to_shore(is_open, stride, (x, y), (-across, -down), span - ahead)
        if ahead + behind <= span and ahead + behind < best[0]:
            shift = (ahead - behind) / 2
            middle_x, middle_y = x + shift * across, y + shift * down
            # A diagonal can clip a corner between two steps. A wall there could never be seen.
            if not touches_shore(is_open, stride, middle_x, middle_y):
                best = ahead + behind, middle_x, middle_y, across, down
    return best


def is_neck(is_open: NDArray[np.bool_], point: tuple[float, float], span: float) -> bool:
    """A creek is narrow too. A channel has open water beyond it, both ways."""
    cells, stride = is_open.ravel(), is_open.shape[1]
    _, x, y, across, down = shortest_crossing(cells, stride, *point, span)
    ways = (down, -across), (-down, across)
    return all(distance_to_shore(cells, stride, (x, y), way, span / 2) > span for way in ways)


@kernel
def distance_to_shore(
    is_open: NDArray[np.bool_],
    stride: int,
    point: tuple[float, float],
    way: tuple[float, float],
    most: float,
) -> float:
    distance = STEP
    while distance <= most:
        x, y = point[0] + distance * way[0], point[1] + distance * way[1]
        if touches_shore(is_open, stride, x, y):
            return distance
        distance += STEP
    return math.inf


@kernel
def touches_shore(is_open: NDArray[np.bool_], stride: int, x: float, y: float) -> bool:
    touches = False
    for across in (-TOUCH, TOUCH):
        for down in (-TOUCH, TOUCH):
            touches |= not is_open[node_at(x + across, y + down, stride)]
    return touches
