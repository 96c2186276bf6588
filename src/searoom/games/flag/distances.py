"""A lower bound on the distance by water between points, at any angle.

The shortest way round square cells bends only at their corners, so the search is over corners. A
way in 32 directions is longer than one at any angle by at most 1 / cos(half the widest angle
between two of them), which is 1.3%, and that much is taken off.
"""

import itertools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from searoom.games.sea.layout import Point

LONGEST_MOVE = 3
# As (down, across). Each is also taken backward.
MOVES = [
    move
    for move in itertools.product(range(-LONGEST_MOVE, LONGEST_MOVE + 1), repeat=2)
    if move > (0, 0) and math.gcd(*move) == 1
]
STRETCH = 1 / math.cos(math.atan(1 / LONGEST_MOVE) / 2)


def least_distances(
    is_water: NDArray[np.bool_], starts: Sequence[Point], goals: Sequence[Point], step: float
) -> NDArray[np.float64]:
    """Return `[goal, start]`: a distance that no boat can better in steps of up to `step` cells."""
    # The rules let one step cut across a corner of land, which saves at most this.
    saving = (math.sqrt(2) - 1) * step
    graph, stride = _corner_graph(is_water, saving), is_water.shape[1] + 1
    # A corner may also be cut within the first cell, within the last, and on the way between.
    return np.array([_distances_to(goal, starts, graph, stride) for goal in goals]) - 3 * saving


def _distances_to(
    goal: Point, starts: Sequence[Point], graph: Any, stride: int
) -> NDArray[np.float64]:
    from scipy.sparse.csgraph import dijkstra

    from_goal = dijkstra(graph, directed=False, indices=_corners(goal, stride), min_only=True)
    between_cells = np.array([from_goal[_corners(start, stride)].min() for start in starts])
    within_cells = np.array([_to_edge(start) + _to_edge(goal) for start in starts])
    is_apart = [_corners(start, stride) != _corners(goal, stride) for start in starts]
    return np.asarray(between_cells + within_cells * is_apart)


def _corners(point: Point, stride: int) -> list[int]:
    first = int(point[1] + 0.5) * stride + int(point[0] + 0.5)
    return [first, first + 1, first + stride, first + stride + 1]


def _to_edge(point: Point) -> float:
    return min(0.5 - abs(value - int(value + 0.5)) for value in point)


def _corner_graph(is_water: NDArray[np.bool_], saving: float) -> Any:
    """Join the corners that see each other. Corner (row, column) is at that cell's top left."""
    from scipy.sparse import csr_array

    water = _Shifted(is_water, is_water.shape)
    round_corner = [water.by(down, across) for down in (-1, 0) for across in (-1, 0)]
    wet_cells = np.sum(round_corner, axis=0)
    # No boat passes between two cells of land that touch at a corner.
    is_pinched = (wet_cells == 2) & (round_corner[0] == round_corner[3])
    passable = _Shifted(~is_pinched, is_water.shape)
    is_open = np.stack(
        [passable.by(0, 0) & passable.by(*move) & _is_clear(water, *move) for move in MOVES], -1
    )
    tails, moves = np.nonzero(is_open.reshape(-1, len(MOVES)))
    heads = tails + np.dot(MOVES, [wet_cells.shape[1], 1])[moves]
    saved = np.where(wet_cells == 3, saving / 2, 0).ravel()
    lengths = (np.linalg.norm(MOVES, axis=1) / STRETCH)[moves] - saved[tails] - saved[heads]
    ends = tails.astype(np.int32), heads.astype(np.int32)
    return csr_array((lengths, ends), shape=(saved.size, saved.size))


class _Shifted:
    """A grid as every corner of a sea of `shape` sees it. Beyond its edge all is False."""

    def __init__(self, grid: NDArray[np.bool_], shape: tuple[int, ...]) -> None:
        self._padded, self._rows, self._columns = np.pad(grid, LONGEST_MOVE + 1), *shape

    def by(self, down: int, across: int) -> NDArray[np.bool_]:
        shifted = self._padded[LONGEST_MOVE + 1 + down :, LONGEST_MOVE + 1 + across :]
        return shifted[: self._rows + 1, : self._columns + 1]


def _is_clear(water: _Shifted, down: int, across: int) -> NDArray[np.bool_]:
    """A move along an edge needs water on one side, and any other in each cell that it crosses."""
    if down == 0 or across == 0:
        return water.by(0, 0) | water.by(-across, -down)
    pieces = abs(down * across)
    shares = [(piece + 0.5) / pieces for piece in range(pieces)]
    cells = {(math.floor(share * down), math.floor(share * across)) for share in shares}
    return np.asarray(np.all([water.by(*cell) for cell in cells], axis=0))
