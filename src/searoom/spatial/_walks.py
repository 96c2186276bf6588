"""What the public functions do around `kernels.dijkstra`: check costs, and read results out."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from searoom._numbers import HUGE, real_number
from searoom.jit import large_kernel
from searoom.jit.bits import higher, lower
from searoom.spatial import _checks
from searoom.spatial._checks import Cell, Map
from searoom.spatial._scratch import Reusable
from searoom.spatial.kernels.dijkstra import (
    Floats,
    Numbers,
    Search,
    cell_of,
    flood_from,
    new_search,
)
from searoom.spatial.kernels.lattice import Lattice

# Three steps of 0.1 add up to a little over 0.3, yet a budget of 0.3 should pay for them.
ROUNDING = 1 + 1e-12

_searches = Reusable(new_search)


def borrowed_search(cells: int) -> Search:
    return _searches.kept[cells,]


def checked_costs(name: str, cost: ArrayLike) -> tuple[Map, float]:
    """Return costs that a kernel can read, which may be the caller's own array, and the least."""
    given = _checks.numbers(name, cost, masked=math.inf)
    _checks.check_shape(name, given.shape)
    costs = as_costs(given)
    least, greatest = cost_range(costs.ravel())
    if least < 1 / HUGE or greatest > HUGE:
        refuse_costs(name, costs)
    return costs, least


def as_costs(given: NDArray[np.generic]) -> Map:
    return _checks.as_floats(np.where(given, 1.0, math.inf) if given.dtype.kind == "b" else given)


COST_RULE = f"costs should be positive (from {1 / HUGE:g} to {HUGE:g}), or inf where blocked"


def are_bad(costs: Map) -> NDArray[np.bool_]:
    return np.asarray(~((costs >= 1 / HUGE) & ((costs <= HUGE) | (costs == math.inf))))


def refuse_costs(name: str, costs: Map) -> None:
    _checks.refuse_cell(name, costs, are_bad(costs), COST_RULE + _checks.zero_or_one_hint(costs))


def checked_bound(name: str, most: float) -> float:
    return real_number(name, most, 0, math.inf) * ROUNDING


@large_kernel
def cost_range(costs: Floats) -> tuple[float, float]:
    """Return the least cost, in which NaN counts as 0, and the greatest but for inf."""
    least, greatest = math.inf, 0.0
    for index in range(len(costs)):
        cost = costs[index] if costs[index] > 0 else 0.0
        least = lower(least, cost)
        greatest = higher(greatest, cost if cost < math.inf else 0.0)
    return least, greatest


@large_kernel
def update_range(cost: Map, rows: Numbers, ranges: Map) -> tuple[float, float]:
    """Note these rows' `cost_range` among those of all rows, and return that of the grid."""
    for index, row in enumerate(rows):
        if index == 0 or row != rows[index - 1]:
            ranges[0, row], ranges[1, row] = cost_range(cost[row])
    # One loop for both: LLVM's vectoriser aborts on `cost_range` if half of its result is unused.
    least, greatest = math.inf, 0.0
    for row in range(ranges.shape[1]):
        least, greatest = lower(least, ranges[0, row]), higher(greatest, ranges[1, row])
    return least, greatest


def cells_within(
    search: Search, lattice: Lattice, cost: Map, start: Cell, most: float
) -> tuple[Numbers, Floats, Numbers]:
    """Return the cells that `flood_from` finds, their costs, and the index of the one before."""
    count = flood_from(search, lattice, cost.ravel(), start[0] * lattice.columns + start[1], most)
    found = np.empty((count, 2), np.int64), np.empty(count), np.empty(count, np.int64)
    read_found(search, lattice, *found)
    return found


@large_kernel
def read_found(
    search: Search, lattice: Lattice, cells: Numbers, costs: Floats, previous: Numbers
) -> None:
    indices = search.heap.slots  # free until the next search, which resets them
    for index in range(len(cells)):
        node = search.found[index]
        indices[node] = index
        cells[index, 0], cells[index, 1] = cell_of(lattice, node)
        costs[index], previous[index] = search.spent[node], indices[search.previous[node]]


@large_kernel
def read_field(
    search: Search, lattice: Lattice, count: int, totals: Map, onward: NDArray[np.int8]
) -> None:
    """Write each found cell's cost, and its step toward its goal as (down, right)."""
    for node in search.found[:count]:
        row, column = cell_of(lattice, node)
        to_row, to_column = cell_of(lattice, search.previous[node])
        totals[row, column] = search.spent[node]
        for axis, change in enumerate((to_row - row, to_column - column)):
            onward[row, column, axis] = -1 if change > 1 else 1 if change < -1 else change
