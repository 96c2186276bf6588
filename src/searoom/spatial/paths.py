"""Cheapest paths over a grid of costs.

`cost` is a 2-D array of positive numbers, with `inf` where a cell is blocked; or of booleans, where
True is open and costs 1. A step costs the entered cell times 1 or √2, and cuts no blocked corner.
Eight moves with no wrapping have kernels of their own, which are quicker over a whole grid.
"""

import math
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from searoom.errors import InputError
from searoom.jit import pinned
from searoom.spatial import _checks, _routes, _walks
from searoom.spatial._checks import Cell, Map
from searoom.spatial._scratch import Reusable
from searoom.spatial.kernels.astar import find_way
from searoom.spatial.kernels.bucket_search import OFFERS
from searoom.spatial.kernels.dijkstra import Search, flood_to
from searoom.spatial.kernels.landmarks import NO_LANDMARKS
from searoom.spatial.kernels.lattice import EIGHT, Lattice
from searoom.spatial.kernels.search import PathSearch, fill_field, new_search
from searoom.spatial.kernels.turns import mark_corners, mark_turns
from searoom.spatial.movement import MovesOrGrid, Wrap, is_plain, lattice_of

_path_between = pinned(_routes.path_between)


@dataclass(frozen=True, eq=False)
class Path:
    """A way over a grid: its `cells`, n × 2 with both ends included, and its `cost`."""

    cells: NDArray[np.int64]  # n × 2, (row, column), both ends included
    cost: float


def find_path(
    cost: ArrayLike, start: Cell, goal: Cell, *, moves: MovesOrGrid = 8, wrap: Wrap = False
) -> Path | None:
    """Return a cheapest path; None if there is none, or an end is blocked (see `nearest_open`)."""
    given = _cost_array(cost)
    lattice = lattice_of(given.shape, moves, wrap)
    if is_plain(lattice):
        return _plain_path(given, start, goal)
    costs, least = _walks.checked_costs("cost", given)
    start = _checks.one_cell("start", start, costs.shape)
    goal = _checks.one_cell("goal", goal, costs.shape)
    if math.inf in (costs[start], costs[goal]):
        return None
    search = _walks.borrowed_search(costs.size)
    ends = start[0] * lattice.columns + start[1], goal[0] * lattice.columns + goal[1]
    cells = np.empty((costs.size, 2), np.int64)
    known, bounds = (least, NO_LANDMARKS), (math.inf, costs.size)
    count = find_way(search, lattice, costs.ravel(), ends, known, bounds, cells)
    return Path(cells[-count:].copy(), float(search.spent[ends[1]])) if count else None


def _plain_path(cost: NDArray[Any], start: Cell, goal: Cell) -> Path | None:
    search, inside, offers, route, cells = _load(cost)
    row, column = _checks.one_cell("start", start, inside.shape)
    to_row, to_column = _checks.one_cell("goal", goal, inside.shape)
    first, last = (
        (row + 1) * search.stride + column + 1,
        (to_row + 1) * search.stride + to_column + 1,
    )
    count, total = _path_between(search, first, last, offers, route, cells)
    if total == _routes.BAD_COST:
        _walks.refuse_costs("cost", inside)
    return Path(cells[:count].copy(), total) if count else None


@dataclass(frozen=True, eq=False)
class DistanceField:
    """The way to the nearest goal from every cell at once."""

    cost: Map  # of the cheapest path from each cell; inf where there is none
    _onward: NDArray[np.int8] = field(repr=False)
    _wraps: bool = field(default=False, repr=False)

    def step_from(self, cells: ArrayLike) -> Any:
        """Return the next cell, or n × 2 for n cells. At a goal, or with no way, a cell stays."""
        here = _checks.many_cells("cells", cells, self.cost.shape)
        there = here + self._onward[here[..., 0], here[..., 1]]
        if self._wraps:
            there %= self.cost.shape
        return tuple(there.tolist()) if there.ndim == 1 else there

    def path_from(self, cell: Cell) -> Path | None:
        """Return the way from `cell` to its nearest goal, or None if there is none."""
        start = _checks.one_cell("cell", cell, self.cost.shape)
        if self.cost[start] == math.inf:
            return None
        count = _routes.follow_field(self._onward, *start, np.empty((0, 2), np.int64))
        cells = np.empty((count, 2), np.int64)
        _routes.follow_field(self._onward, *start, cells)
        return Path(cells, float(self.cost[start]))


def distance_field(
    cost: ArrayLike,
    goals: ArrayLike,
    *,
    moves: MovesOrGrid = 8,
    wrap: Wrap = False,
    most: float = math.inf,
    start_costs: ArrayLike = 0,
) -> DistanceField:
    """Search once for all who head to one cell, or to the nearest open one of n × 2.

    A way also pays its goal's entry in `start_costs`. One that costs over `most` counts as none.
    """
    given = _cost_array(cost)
    return field_over(given, lattice_of(given.shape, moves, wrap), goals, most, start_costs)


def field_over(
    cost: NDArray[Any],
    lattice: Lattice,
    goals: ArrayLike,
    most: float,
    start_costs: ArrayLike,
    search: Search | None = None,
) -> DistanceField:
    """Do the work of `distance_field`. A caller that brings its `search` has checked `cost`."""
    cells = _checks.many_cells("goals", goals, cost.shape).reshape(-1, 2)
    bound = _walks.checked_bound("most", most)
    if is_plain(lattice) and bound == math.inf and type(start_costs) is int and start_costs == 0:
        return _plain_field(cost, cells)
    extras = _checks.one_or_each("start_costs", start_costs, len(cells))
    _checks.finite("start_costs", extras)
    if search is None:
        cost, search = _walks.checked_costs("cost", cost)[0], _walks.borrowed_search(cost.size)
    nodes = cells[:, 0] * lattice.columns + cells[:, 1]
    count = flood_to(search, lattice, cost.ravel(), nodes, extras, bound)
    totals, onward = np.full(cost.shape, math.inf), np.zeros((*cost.shape, 2), np.int8)
    _walks.read_field(search, lattice, count, totals, onward)
    return DistanceField(totals, onward, lattice.wraps_x or lattice.wraps_y)


def _plain_field(cost: NDArray[Any], goals: NDArray[np.int64]) -> DistanceField:
    search, inside, *_ = _load(cost)
    cheapest = _routes.least_cost(search)
    if cheapest == _routes.BAD_COST:
        _walks.refuse_costs("cost", inside)
    fill_field(search, (goals[:, 0] + 1) * search.stride + goals[:, 1] + 1, cheapest)
    onward = np.empty((*inside.shape, 2), np.int8)
    _routes.read_field(search, onward)
    return DistanceField(search.spent.reshape(-1, search.stride)[1:-1, 1:-1].copy(), onward)


def waypoints(
    cost: ArrayLike, path: Path | ArrayLike, *, moves: MovesOrGrid = 8, wrap: Wrap = False
) -> NDArray[np.int64]:
    """Thin a path to the cells where it must turn, keeping both ends.

    The line between two waypoints touches no blocked cell and costs no more than the stretch that
    it replaces, so a path that went round a threat still does. With four moves or hexes, it is one
    step repeated. On a wrapped grid it goes the shorter way round.
    """
    costs, _ = _walks.checked_costs("cost", cost)
    lattice = lattice_of(costs.shape, moves, wrap)
    if path is None:
        raise InputError("path: is None, which is what `find_path` returns when there is no way.")
    given = path.cells if isinstance(path, Path) else path
    cells = np.ascontiguousarray(_checks.many_cells("path", given, costs.shape).reshape(-1, 2))
    kept = np.zeros(len(cells), bool)
    kept[:1] = kept[-1:] = True
    if lattice.model == EIGHT:
        mark_turns(costs, lattice, cells, kept)
    else:
        mark_corners(lattice, cells, kept)
    return cells[kept]


class _Memory(NamedTuple):
    search: PathSearch
    inside: Map  # the search's costs, without their border
    offers: NDArray[np.int64]
    route: NDArray[np.int32]
    cells: NDArray[np.int64]


@Reusable
def _memory(rows: int, columns: int) -> _Memory:
    search = new_search(rows, columns)
    search.cost.fill(math.inf)
    inside = search.cost.reshape(-1, search.stride)[1:-1, 1:-1]
    route, cells = np.empty(rows * columns, np.int32), np.empty((rows * columns, 2), np.int64)
    return _Memory(search, inside, np.empty(OFFERS, np.int64), route, cells)


def _cost_array(cost: ArrayLike) -> NDArray[Any]:
    given = _checks.numbers("cost", cost, masked=math.inf)
    _checks.check_shape("cost", given.shape)
    return given


def _load(given: NDArray[Any]) -> _Memory:
    """Copy any kind of array into the search."""
    memory = _memory.kept[given.shape]
    memory.inside[...] = np.where(given, 1.0, math.inf) if given.dtype.kind == "b" else given
    return memory
