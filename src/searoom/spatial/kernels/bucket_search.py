"""A* for grids whose costs vary from cell to cell: a wide bucket of nodes at a time.

Some nodes are then expanded twice. But none waits on the one before it, and each loop is long and
has few branches, which more than pays for that. The path is as cheap as `find_route`'s.
"""

import numpy as np
from numpy.typing import NDArray

from searoom.jit import kernel, large_kernel
from searoom.jit.bits import lower, unsigned
from searoom.spatial.kernels.queue import END, is_filled, pop, push
from searoom.spatial.kernels.search import (
    DIAGONAL,
    SLACK,
    SQRT2,
    WAITING,
    Aim,
    PathSearch,
    cheaper_steps,
    key_of,
    next_bucket,
    requeue,
    room_in,
    set_out,
    trace_back,
)

OFFERS = 1024
# A bucket is this share of a usual step's cost, and so many cheapest steps at the most: in a wider
# one, cheap cells would be expanded over and over.
WIDTH, WIDEST = 1 / 3, 8.0

Numbers = NDArray[np.int64]


@large_kernel
def find_route_in_waves(
    search: PathSearch,
    ends: tuple[int, int],
    costs: tuple[float, float],
    offers: Numbers,
    route: NDArray[np.int32],
) -> int:
    """Do as `find_route` does, given `ways` in units of cost, and the cheapest and a usual cost."""
    (start, goal), (cheapest, usual) = ends, costs
    width = min(max(WIDTH * usual, cheapest), WIDEST * cheapest)
    aim = Aim(1.0, SLACK * cheapest, 1.0 / width, False)
    current, used = set_out(search, start, goal, aim), 1
    while True:
        bucket, current = next_bucket(search, goal, aim, current)
        if bucket == END:
            return trace_back(search, start, goal, route)
        room = min(room_in(search, used), len(offers))
        if room < 8:
            used = requeue(search, aim, current)
            continue
        count = make_offers(search, bucket, aim, offers[:room])
        for node in offers[: take_offers(search, offers[:count])]:
            push(search.queue, used, node, key_of(search, node, aim), current)
            used += 1


@kernel
def make_offers(search: PathSearch, bucket: int, aim: Aim, offers: Numbers) -> int:
    """List the steps from a bucket's nodes that improve on where they lead, as 8 × node + step."""
    count = 0
    while is_filled(search.queue, bucket) and count + 8 <= len(offers):
        _, node = pop(search.queue, bucket)
        if search.marks[unsigned(node)] & WAITING:
            search.marks[unsigned(node)] ^= WAITING
            better = cheaper_steps(search, node, search.spent[unsigned(node)] + aim.slack, False)
            for step in range(8):
                offers[unsigned(count)] = 8 * node + step
                count += better >> step & 1
    return count


@kernel
def take_offers(search: PathSearch, offers: Numbers) -> int:
    """Take those that still improve, and list the nodes that they lead to in their place."""
    taken = 0
    for index in range(len(offers)):
        node, step = offers[index] >> 3, offers[index] & 7
        there = unsigned(node + search.steps[unsigned(step)])
        length = SQRT2 if DIAGONAL >> step & 1 else 1.0
        total = search.spent[unsigned(node)] + length * search.cost[there]
        is_better = np.int64(total < search.spent[there])
        search.spent[there] = lower(search.spent[there], total)
        search.marks[there] ^= (search.marks[there] ^ (WAITING | step)) & -is_better
        offers[unsigned(taken)] = there
        taken += int(is_better)
    return taken
