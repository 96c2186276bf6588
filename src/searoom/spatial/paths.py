"""Cheapest paths over a grid of costs.

`cost` is a 2-D array of positive numbers, with `inf` where a cell is blocked; or of booleans, where
True is open and costs 1. A step costs the entered cell times 1 or √2, and cuts no blocked corner.
"""

import math
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from searoom._numbers import HUGE
from searoom.errors import InputError
from searoom.jit import pinned
from searoom.spatial import _checks, _routes
from searoom.spatial._checks import Cell, Map
from searoom.spatial._scratch import reusable
from searoom.spatial.kernels.bucket_search import OFFERS
from searoom.spatial.kernels.search import PathSearch, fill_field, new_search

_path_between = pinned(_routes.path_between)


@dataclass(frozen=True, eq=False)
class Path:
    cells: NDArray[np.int64]  # n × 2, (row, column), both ends included
    cost: float


def find_path(cost: ArrayLike, start: Cell, goal: Cell) -> Path | None:
    """Return a cheapest path; None if there is none, or an end is blocked (see `nearest_open`)."""
    search, inside, offers, route, cells = _load(cost)
    row, column = _checks.one_cell("start", start, inside.shape)
    to_row, to_column = _checks.one_cell("goal", goal, inside.shape)
    first, last = (
        (row + 1) * search.stride + column + 1,
        (to_row + 1) * search.stride + to_column + 1,
    )
    count, total = _path_between(search, first, last, offers, route, cells)
    if total == _routes.BAD_COST:
        _refuse_costs(inside)
    return Path(cells[:count].copy(), total) if count else None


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
    search, inside, *_ = _load(cost)
    cheapest = _checked_least(search, inside)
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
    search, inside, *_ = _load(cost)
    _checked_least(search, inside)
    if path is None:
        raise InputError("path: is None, which is what `find_path` returns when there is no way.")
    given = path.cells if isinstance(path, Path) else path
    cells = _checks.many_cells("path", given, inside.shape).reshape(-1, 2)
    kept = np.zeros(len(cells), bool)
    kept[:1] = kept[-1:] = True
    _routes.mark_turns(search.cost, search.stride, cells, kept)
    return cells[kept]


class _Memory(NamedTuple):
    search: PathSearch
    inside: Map  # the search's costs, without their border
    offers: NDArray[np.int64]
    route: NDArray[np.int32]
    cells: NDArray[np.int64]


@reusable
def _memory(rows: int, columns: int) -> _Memory:
    search = new_search(rows, columns)
    search.cost.fill(math.inf)
    inside = search.cost.reshape(-1, search.stride)[1:-1, 1:-1]
    route, cells = np.empty(rows * columns, np.int32), np.empty((rows * columns, 2), np.int64)
    return _Memory(search, inside, np.empty(OFFERS, np.int64), route, cells)


def _load(cost: ArrayLike) -> _Memory:
    """Copy any kind of array into the search."""
    given = _checks.numbers("cost", cost, masked=math.inf)
    _checks.check_shape("cost", given.shape)
    memory = _memory(*given.shape)
    memory.inside[...] = np.where(given, 1.0, math.inf) if given.dtype.kind == "b" else given
    return memory


def _checked_least(search: PathSearch, inside: Map) -> float:
    cheapest = _routes.least_cost(search)
    if cheapest == _routes.BAD_COST:
        _refuse_costs(inside)
    return cheapest


def _refuse_costs(inside: Map) -> None:
    wrong = ~((inside >= 1 / HUGE) & ((inside <= HUGE) | (inside == math.inf)))
    rule = f"costs should be positive (from {1 / HUGE:g} to {HUGE:g}), or inf where blocked"
    _checks.refuse_cell("cost", inside, wrong, rule)
