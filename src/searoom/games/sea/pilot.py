"""Find the way round land, a stretch at a time."""

import math
import weakref
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from searoom.games.sea.chart import Chart, is_clear
from searoom.games.sea.hulls import Hull
from searoom.jit import kernel, large_kernel
from searoom.spatial.kernels.queue import END
from searoom.spatial.kernels.search import PathSearch, find_route, new_search
from searoom.spatial.kernels.sight import centre_of, node_at

# A cell beside land costs this much, so that routes leave sea room.
SHORE_COST = 2.5
# 8 MB and 1 MB. A game on a map of 64 × 64 asks for some hundreds of new ways.
LARGE_LOG, SMALL_LOG = 2**19, 2**16
# Each thread has a log for each map, so only this many at a time are large. Size changes no route.
MOST_LARGE_LOGS = 32
# The first steps of a way that are logged, at four bits each.
LONGEST_STRETCH = 12

_large_logs = weakref.WeakValueDictionary[int, NDArray[np.int64]]()


class Pilot(NamedTuple):
    """The land never changes, so a way that was found once is as good in any later game."""

    search: PathSearch
    route: NDArray[np.int32]
    log: NDArray[np.int64]  # rows of the ends of a way, and its first steps; the newer stays
    is_symmetric: bool  # the chart is the same after a half turn, and so is every way


def sailing_costs(chart: Chart) -> NDArray[np.float64]:
    from scipy import ndimage

    is_water = chart.is_water.reshape(-1, chart.stride)
    offshore = ndimage.binary_erosion(is_water, np.ones((3, 3), bool))
    return np.where(offshore, 1.0, np.where(is_water, SHORE_COST, math.inf)).ravel()


def new_pilot(chart: Chart) -> Pilot:
    search = new_search(chart.height, chart.width)._replace(cost=sailing_costs(chart))
    route = np.empty(chart.width * chart.height, np.int32)
    log = _new_log() if chart.has_land else np.zeros((1, 2), np.int64)
    return Pilot(search, route, log, np.array_equal(search.cost, search.cost[::-1]))


def _new_log() -> NDArray[np.int64]:
    if len(_large_logs) >= MOST_LARGE_LOGS:
        return np.zeros((SMALL_LOG, 2), np.int64)
    log = np.zeros((LARGE_LOG, 2), np.int64)
    _large_logs[id(log)] = log
    return log


@kernel
def is_water(chart: Chart, x: float, y: float) -> bool:
    inside = -0.5 < x < chart.width - 0.5 and -0.5 < y < chart.height - 0.5
    return inside and bool(chart.is_water[node_at(x, y, chart.stride)])


@large_kernel
def next_stretch(
    chart: Chart,
    pilot: Pilot,
    start: tuple[float, float],
    goal: tuple[float, float],
    longest: int,
) -> tuple[float, float]:
    """Return the farthest point in sight among the first `longest` cells of the way to `goal`."""
    first, last = node_at(*start, chart.stride), node_at(*goal, chart.stride)
    count, route = begin_route(pilot, first, last), pilot.route
    if count < 2:
        return goal
    for index in range(min(count - 1, longest), 1, -1):
        x, y = centre_of(route[index], chart.stride)
        if is_clear(chart, start[0], start[1], x, y):
            return x, y
    return centre_of(route[1], chart.stride)


@kernel
def begin_route(pilot: Pilot, first: int, last: int) -> int:
    """Write a route's nodes as far as the longest stretch, and return their count."""
    stride, route, corner = pilot.search.stride, pilot.route, len(pilot.search.cost) - 1
    # A way and its image after a half turn share an entry.
    turn = -1 if pilot.is_symmetric and 2 * first > corner else 1
    start, goal = (first, last) if turn > 0 else (corner - first, corner - last)
    entry = pilot.log[(start * 40503 + goal) & (len(pilot.log) - 1)]
    steps = int(entry[1])
    if entry[0] != start << 32 | goal:
        count, is_same_turned = search_for_route(pilot, first, last)
        steps = 0
        for index in range(min(count - 1, LONGEST_STRETCH), 0, -1):
            shift = turn * (int(route[index]) - int(route[index - 1])) + stride + 1
            steps = steps << 4 | (shift // stride * 3 + shift % stride + 1)
        if is_same_turned or not pilot.is_symmetric:
            entry[0], entry[1] = start << 32 | goal, steps
    route[0], count = first, 1
    while steps:
        down, across = divmod((steps & 15) - 1, 3)
        route[count] = route[count - 1] + turn * ((down - 1) * stride + across - 1)
        count, steps = count + 1, steps >> 4
    return count


@kernel
def search_for_route(pilot: Pilot, first: int, last: int) -> tuple[int, bool]:
    """Return the count of its nodes, and whether the search favoured no corner of the map.

    One does only if it fills its queue to the last eight entries, and rebuilds it by rows.
    """
    entries = pilot.search.queue.entries
    entries[-2 * 8] = END
    count = find_route(pilot.search, first, last, 1.0, pilot.route)
    return count, bool(entries[-2 * 8] == END)


@large_kernel
def nearest_water(chart: Chart, x: float, y: float) -> tuple[float, float]:
    """Return a point as it is if it is on water; else the nearest, and of equals the inner one."""
    x, y = min(max(x, 0.0), chart.width - 1.0), min(max(y, 0.0), chart.height - 1.0)
    if is_water(chart, x, y):
        return x, y
    best, best_x, best_y, reach = math.inf, x, y, 1
    while best > reach * reach and reach < 2 * (chart.width + chart.height):
        reach *= 2
        for row in range(max(int(y) - reach, 0), min(int(y) + reach + 2, chart.height)):
            for column in range(max(int(x) - reach, 0), min(int(x) + reach + 2, chart.width)):
                out = (2 * column + 1 - chart.width) ** 2 + (2 * row + 1 - chart.height) ** 2
                squared = (column - x) * (column - x) + (row - y) * (row - y) + out * 1e-9
                if squared < best and chart.is_water[(row + 1) * chart.stride + column + 1]:
                    best, best_x, best_y = squared, float(column), float(row)
    return best_x, best_y


@kernel
def drift(hull: Hull, across: float, down: float, chart: Chart) -> None:
    """Shift a hull sideways by under a cell, unless land is in the way."""
    if chart.is_water[node_at(hull.x + across, hull.y, chart.stride)]:
        hull.x += across
    if chart.is_water[node_at(hull.x, hull.y + down, chart.stride)]:
        hull.y += down
