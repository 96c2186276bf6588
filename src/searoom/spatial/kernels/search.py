"""Exact A* over a grid of costs.

A step costs the entered cell times 1 or √2, and cuts no blocked corner. The grid is flat and has a
blocked border, so a *node* is (row + 1) * stride + column + 1 and no neighbour needs a bounds test.
Ties are broken relative to the direction of the goal, so no corner of the map is favoured.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from searoom.jit import kernel, large_kernel
from searoom.jit.bits import float_bits, higher, lower, lowest_bit, unsigned
from searoom.spatial.kernels.queue import (
    END,
    LEVEL_SIZE,
    Queue,
    clear,
    first_bucket,
    is_filled,
    least_key,
    new_queue,
    pop,
    push,
)

SQRT2 = math.sqrt(2.0)
# Buckets to the cheapest step. Nodes that share one come out unsorted and may be expanded again.
BUCKETS_PER_STEP = 8.0
# Equal paths summed in another order differ in their last bits; that is no improvement.
SLACK = 1e-9
# Adding this makes a float's bits count whole numbers, and keeps huge values in order.
WHOLE = 2.0**52
WAITING = 8  # set in a node's mark while it awaits expansion, above the step that reached it
# The eight steps as (ahead, aside) of the goal. The last pushed is the first expanded.
AHEAD = (-1, -1, -1, 0, 0, 1, 1, 1)
ASIDE = (-1, 0, 1, -1, 1, -1, 1, 0)
DIAGONAL = 0b01100101


class PathSearch(NamedTuple):
    """Memory for searches on grids of one shape."""

    cost: NDArray[np.float64]
    spent: NDArray[np.float64]  # the cheapest known way to each node
    marks: NDArray[np.uint8]
    steps: NDArray[np.int64]  # for each of the eight: its change of node, row and column
    ways: NDArray[np.float64]  # the least that it takes to the goal's from each column, then row
    queue: Queue
    stride: int


class Aim(NamedTuple):
    """What turns a node's cost so far into its priority."""

    pace: float  # what the estimate charges for a unit of `ways`
    slack: float
    scale: float
    backward: bool  # searching from the goals, so a step costs the cell that it leaves


def new_search(height: int, width: int) -> PathSearch:
    """Return memory for a grid of this shape. The caller fills `cost`, border included."""
    nodes = (height + 2) * (width + 2)
    return PathSearch(
        np.empty(nodes),
        np.empty(nodes),
        np.empty(nodes, np.uint8),
        np.empty(8 * 3, np.int64),
        np.empty(width + height + 4),
        new_queue(2 * nodes),
        width + 2,
    )


@kernel
def find_route(
    search: PathSearch, start: int, goal: int, cheapest: float, route: NDArray[np.int32]
) -> int:
    """Write a cheapest path's nodes into `route` and return their count, or 0 if there is none.

    Both ends are open, and `cheapest` is at most the least cost in the grid. Try `walk_straight`
    first: it is far quicker where it succeeds.
    """
    search_toward(search, start, goal, cheapest)
    return trace_back(search, start, goal, route)


@large_kernel
def search_toward(search: PathSearch, start: int, goal: int, cheapest: float) -> None:
    stride = search.stride
    for column in range(stride):
        search.ways[column] = abs(column - goal % stride)
    for row in range(len(search.ways) - stride):
        search.ways[stride + row] = abs(row - goal // stride)
    aim = Aim(cheapest, SLACK * cheapest, BUCKETS_PER_STEP / cheapest, False)
    flood(search, goal, aim, set_out(search, start, goal, aim), 1)


@kernel
def has_read(search: PathSearch, node: int) -> bool:
    """Return False only if the last search would have gone the same at any cost of this node."""
    if search.spent[unsigned(node)] < math.inf or search.cost[unsigned(node)] == math.inf:
        return True
    # A straight step to an open node always reaches it.
    for step in (0, 2, 5, 6):
        corner = unsigned(node + search.steps[step])
        if search.spent[corner] < math.inf and not search.marks[corner] & WAITING:
            return True
    return False


@kernel
def set_out(search: PathSearch, start: int, goal: int, aim: Aim) -> int:
    """Queue the start alone, and return its key."""
    orient(search, start, goal)
    for node in range(len(search.spent)):
        search.spent[node] = math.inf
    search.spent[start] = 0.0
    search.marks[start] = WAITING
    clear(search.queue)
    key = key_of(search, start, aim)
    push(search.queue, 0, start, key, key)
    return key


@large_kernel
def fill_field(search: PathSearch, goals: NDArray[np.int64], cheapest: float) -> None:
    """Set `spent` to each node's cost to the nearest open goal, and mark the step from there."""
    orient(search, 0, 1)
    for line in range(len(search.ways)):
        search.ways[line] = 0.0
    for node in range(len(search.spent)):
        search.spent[node] = math.inf
    for goal in goals:
        if search.cost[goal] < math.inf:
            search.spent[goal], search.marks[goal] = 0.0, WAITING
    # With no estimate, buckets as wide as the cheapest step never expand a node twice.
    aim, current = Aim(0.0, SLACK * cheapest, 1.0 / cheapest, True), float_bits(WHOLE)
    # Node 0 is on the border, so the flood never reaches it and runs to its end.
    flood(search, 0, aim, current, requeue(search, aim, current))


@kernel
def axes_toward(down: int, right: int) -> tuple[int, int, int, int]:
    """Return the (row, column) of a step along the main axis to a goal, and along the other."""
    # Where the goal leaves a choice, go clockwise: that is the same from every corner.
    if abs(right) > abs(down) or (abs(right) == abs(down) and right * down > 0):
        row, column = 0, 1 if right > 0 else -1
    else:
        row, column = 1 if down > 0 else -1, 0
    side = 1 if down * column - right * row >= 0 else -1
    return row, column, side * column, -side * row


@kernel
def orient(search: PathSearch, start: int, goal: int) -> None:
    """Lay the eight steps out toward the goal."""
    stride = search.stride
    down, right = goal // stride - start // stride, goal % stride - start % stride
    ahead_row, ahead_column, aside_row, aside_column = axes_toward(down, right)
    for step in range(8):
        row = AHEAD[step] * ahead_row + ASIDE[step] * aside_row
        column = AHEAD[step] * ahead_column + ASIDE[step] * aside_column
        search.steps[step] = row * stride + column
        search.steps[8 + step] = row
        search.steps[16 + step] = column


@kernel
def walk_straight(
    values: NDArray[Any],
    stride: int,
    ends: tuple[int, int],
    cheapest: float,
    blocked: float,
    route: NDArray[np.int32],
) -> int:
    """Write the straight line as `find_route` would, if no value on it is above `cheapest`.

    No path beats such a line. Return 0 if there is none, or if it cuts a `blocked` corner.
    """
    node, goal = ends
    down, right = goal // stride - node // stride, goal % stride - node % stride
    ahead_row, ahead_column, aside_row, aside_column = axes_toward(down, right)
    ahead, aside = ahead_row * stride + ahead_column, aside_row * stride + aside_column
    length, drift = max(abs(down), abs(right)), min(abs(down), abs(right))
    route[0], error = node, length
    for taken in range(1, length + 1):
        error += 2 * drift
        if error > 2 * length:
            error -= 2 * length
            if values[node + ahead] >= blocked or values[node + aside] >= blocked:
                return 0
            node += aside
        node += ahead
        if values[node] > cheapest:
            return 0
        route[taken] = node
    return length + 1


@kernel
def estimate(search: PathSearch, spent: float, row: int, column: int, aim: Aim) -> float:
    """Add the octile distance to the goal: a diagonal step crosses a row and a column for √2."""
    down, right = search.ways[unsigned(search.stride + row)], search.ways[unsigned(column)]
    return spent + aim.pace * (higher(down, right) + (SQRT2 - 1.0) * lower(down, right))


@kernel
def key_of(search: PathSearch, node: int, aim: Aim) -> int:
    row = int(np.uint32(node) // np.uint32(search.stride))
    total = estimate(search, search.spent[unsigned(node)], row, node - row * search.stride, aim)
    return float_bits(total * aim.scale + WHOLE)


@kernel
def flood(search: PathSearch, goal: int, aim: Aim, current: int, used: int) -> None:
    """Expand waiting nodes, best first, until none can lead to a cheaper way to the goal."""
    while True:
        bucket, current = next_bucket(search, goal, aim, current)
        if bucket == END:
            return
        if room_in(search, used) < 8:
            used = requeue(search, aim, current)
        else:
            used = drain(search, bucket, goal, aim, current, used)


@kernel
def next_bucket(search: PathSearch, goal: int, aim: Aim, current: int) -> tuple[int, int]:
    """Return the best bucket and its key; or END, if none can lead to a cheaper way."""
    while True:
        bucket = first_bucket(search.queue, current)
        if bucket == END:
            return bucket, current
        current, best = least_key(bucket, current), search.spent[unsigned(goal)]
        if best < math.inf and current > float_bits(best * aim.scale + WHOLE):
            return END, current
        if bucket < LEVEL_SIZE:
            return bucket, current
        spread(search, bucket, aim, current)


@kernel
def room_in(search: PathSearch, used: int) -> int:
    return len(search.queue.entries) // 2 - used


@kernel
def drain(search: PathSearch, bucket: int, goal: int, aim: Aim, current: int, used: int) -> int:
    """Expand a bucket's nodes while the queue has room. Return the entries used."""
    while True:
        _, node = pop(search.queue, bucket)
        if search.marks[unsigned(node)] & WAITING:
            search.marks[unsigned(node)] ^= WAITING
            used = expand(search, node, search.spent[unsigned(goal)], aim, current, used)
        if not is_filled(search.queue, bucket) or room_in(search, used) < 8:
            return used


@kernel
def expand(search: PathSearch, node: int, best: float, aim: Aim, current: int, used: int) -> int:
    """Queue each neighbour that `node` is a cheaper way to. Return the entries used."""
    row = int(np.uint32(node) // np.uint32(search.stride))
    column = node - row * search.stride
    spent = search.spent[unsigned(node)]
    padded = spent + aim.slack
    if best < math.inf and estimate(search, padded, row, column, aim) >= best:
        return used
    better = cheaper_steps(search, node, padded, aim.backward)
    while better:
        step = lowest_bit(better)
        better &= better - 1
        neighbour = node + search.steps[unsigned(step)]
        length = SQRT2 if DIAGONAL >> step & 1 else 1.0
        total = spent + length * search.cost[unsigned(node if aim.backward else neighbour)]
        search.spent[unsigned(neighbour)] = total
        search.marks[unsigned(neighbour)] = WAITING | step
        down, right = search.steps[unsigned(8 + step)], search.steps[unsigned(16 + step)]
        whole = estimate(search, total, row + down, column + right, aim)
        key = float_bits(whole * aim.scale + WHOLE)
        push(search.queue, used, neighbour, key, current)
        used += 1
    return used


@kernel
def cheaper_steps(search: PathSearch, node: int, spent: float, backward: bool) -> int:
    """Return one bit for each step that improves on its node, found without a branch."""
    better = 0
    for step in (1, 3, 4, 7):
        neighbour = unsigned(node + search.steps[step])
        total = spent + price(search, node, neighbour, backward)
        better |= int(total < search.spent[neighbour]) << step
    for step, one, other in ((0, 1, 3), (2, 1, 4), (5, 7, 3), (6, 7, 4)):
        sides = unsigned(node + search.steps[one]), unsigned(node + search.steps[other])
        better |= int(is_diagonal_better(search, node, step, sides, spent, backward)) << step
    return better


@kernel
def is_diagonal_better(
    search: PathSearch, node: int, step: int, sides: tuple[int, int], spent: float, backward: bool
) -> bool:
    neighbour = unsigned(node + search.steps[step])
    cost = price(search, node, neighbour, backward)
    total = spent + SQRT2 * cost
    better = total < search.spent[neighbour]
    for side in sides:
        better &= search.cost[side] < math.inf
        # A side that waits with a cheaper way there would only have the node queued twice.
        better &= backward | (total < search.spent[side] + cost)
    return bool(better)


@kernel
def price(search: PathSearch, node: int, neighbour: int, backward: bool) -> float:
    cost = search.cost[neighbour]
    return float(search.cost[unsigned(node)] if backward and cost < math.inf else cost)


@large_kernel
def spread(search: PathSearch, bucket: int, aim: Aim, current: int) -> None:
    """Move a coarse bucket's nodes to finer ones."""
    while is_filled(search.queue, bucket):
        entry, node = pop(search.queue, bucket)
        if search.marks[node] & WAITING:
            push(search.queue, entry, node, key_of(search, node, aim), current)


@large_kernel
def requeue(search: PathSearch, aim: Aim, current: int) -> int:
    """Rebuild a full queue from the nodes that wait. Return the entries used."""
    clear(search.queue)
    used = 0
    for node in range(len(search.spent)):
        if search.spent[node] < math.inf and search.marks[node] & WAITING:
            push(search.queue, used, node, key_of(search, node, aim), current)
            used += 1
    return used


@kernel
def trace_back(search: PathSearch, start: int, goal: int, route: NDArray[np.int32]) -> int:
    if search.spent[goal] == math.inf:
        return 0
    count, node = 1, goal
    route[0] = goal
    while node != start:
        node -= search.steps[search.marks[node] & 7]
        route[count] = node
        count += 1
    for index in range(count // 2):
        route[index], route[count - 1 - index] = route[count - 1 - index], route[index]
    return count
