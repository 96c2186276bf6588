"""Cheapest paths over a grid of costs.

`cost` is a 2-D array of positive numbers, with `inf` where a cell is blocked; or of booleans, where
True is open and costs 1. A step costs the entered cell times 1 or √2, and cuts no blocked corner.
"""

import math
import struct
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from searoom._numbers import HUGE
from searoom.errors import InputError
from searoom.spatial import _checks, _routes
from searoom.spatial._bits import float_bits
from searoom.spatial._checks import Cell, Map
from searoom.spatial._scratch import reusable
from searoom.spatial._search import Search, fill_field, new_search

_LEAST_BITS, _MOST_BITS = float_bits(1 / HUGE), float_bits(HUGE)


@dataclass(frozen=True, eq=False)
class Path:
    cells: NDArray[np.int64]  # n × 2, (row, column), both ends included
    cost: float


def find_path(cost: ArrayLike, start: Cell, goal: Cell) -> Path | None:
    """Return a cheapest path; None if there is none, or an end is blocked (see `nearest_open`)."""
    (search, inside, route), cheapest = _load(cost)
    first = _node(_checks.one_cell("start", start, inside.shape), search)
    last = _node(_checks.one_cell("goal", goal, inside.shape), search)
    count = _routes.route_between(search, first, last, cheapest, route)
    if count == 0:
        return None
    cells = np.empty((count, 2), np.int64)
    return Path(cells, _routes.read_route(search.cost, search.stride, route, cells))


@dataclass(frozen=True, eq=False)
class DistanceField:
    """The way to the nearest goal from every cell at once."""

    cost: Map  # of the cheapest path from each cell; inf where there is none
    _onward: NDArray[np.int8] = field(repr=False)

    def step_from(self, cells: ArrayLike) -> Any:
        """Return the next cell, or n × 2 for n cells. At a goal, or with no way, a cell stays."""
        here = _checks.many_cells("cells", cells, self.cost.shape)
        there = here + self._onward[here[..., 0], here[..., 1]]
        return tuple(there.tolist()) if there.ndim == 1 else there

    def path_from(self, cell: Cell) -> Path | None:
        start = _checks.one_cell("cell", cell, self.cost.shape)
        if self.cost[start] == math.inf:
            return None
        count = _routes.follow_field(self._onward, *start, np.empty((0, 2), np.int64))
        cells = np.empty((count, 2), np.int64)
        _routes.follow_field(self._onward, *start, cells)
        return Path(cells, float(self.cost[start]))


def distance_field(cost: ArrayLike, goals: ArrayLike) -> DistanceField:
    """Search once for all who head to one cell, or to the nearest open one of n × 2."""
    (search, inside, _), cheapest = _load(cost)
    cells = _checks.many_cells("goals", goals, inside.shape).reshape(-1, 2)
    fill_field(search, (cells[:, 0] + 1) * search.stride + cells[:, 1] + 1, cheapest)
    onward = np.empty((*inside.shape, 2), np.int8)
    _routes.read_field(search, onward)
    return DistanceField(search.spent.reshape(-1, search.stride)[1:-1, 1:-1].copy(), onward)


def waypoints(cost: ArrayLike, path: Path | ArrayLike) -> NDArray[np.int64]:
    """Thin a path to the cells where it must turn, keeping both ends.

    The line between two waypoints touches no blocked cell and costs no more than the stretch that
    it replaces, so a path that went round a threat still does.
    """
    (search, inside, _), _ = _load(cost)
    if path is None:
        raise InputError("path: is None, which is what `find_path` returns when there is no way.")
    given = path.cells if isinstance(path, Path) else path
    cells = _checks.many_cells("path", given, inside.shape).reshape(-1, 2)
    kept = np.zeros(len(cells), bool)
    kept[:1] = kept[-1:] = True
    _routes.mark_turns(search.cost, search.stride, cells, kept)
    return cells[kept]


class _Memory(NamedTuple):
    search: Search
    inside: Map  # the search's costs, without their border
    route: NDArray[np.int32]


@reusable
def _memory(rows: int, columns: int) -> _Memory:
    search = new_search(rows, columns)
    search.cost.fill(math.inf)
    inside = search.cost.reshape(-1, search.stride)[1:-1, 1:-1]
    return _Memory(search, inside, np.empty(rows * columns, np.int32))


def _load(cost: ArrayLike) -> tuple[_Memory, float]:
    """Copy any kind of array into the search, check it, and return its least cost too."""
    given = _checks.numbers("cost", cost, masked=math.inf)
    _checks.check_shape("cost", given.shape)
    memory = _memory(*given.shape)
    inside = memory.inside
    inside[...] = np.where(given, 1.0, math.inf) if given.dtype == bool else given
    least, most = _routes.cost_range(memory.search.cost)
    if least < _LEAST_BITS or most > _MOST_BITS:
        wrong = ~((inside >= 1 / HUGE) & ((inside <= HUGE) | (inside == math.inf)))
        rule = f"costs should be positive (from {1 / HUGE:g} to {HUGE:g}), or inf where blocked"
        _checks.refuse_cell("cost", inside, wrong, rule)
    return memory, min(struct.unpack("d", struct.pack("q", least))[0], HUGE)


def _node(cell: Cell, search: Search) -> int:
    return (cell[0] + 1) * search.stride + cell[1] + 1
