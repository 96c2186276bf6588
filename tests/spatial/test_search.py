import math

import numpy as np
import pytest

from searoom.spatial.kernels.search import find_route, has_read, new_search, walk_straight

from oracles import dijkstra, path_cost


def route(cost, start, goal, search=None):
    height, width = cost.shape
    search = search or new_search(height, width)
    search.cost[:] = np.pad(cost, 1, constant_values=np.inf).ravel()
    nodes = np.empty(cost.size, np.int32)
    ends = [(row + 1) * (width + 2) + column + 1 for row, column in (start, goal)]
    count = walk_straight(search.cost, width + 2, tuple(ends), cost.min(), np.inf, nodes)
    count = count or find_route(search, *ends, cost.min(), nodes)
    return np.stack(np.divmod(nodes[:count], width + 2), axis=1) - 1


@pytest.mark.parametrize("orders_of_magnitude", [0, 0.3, 2, 12, 80])
def test_routes_cost_what_dijkstra_says(orders_of_magnitude):
    for seed in range(60):
        random = np.random.default_rng(seed)
        shape = random.integers(1, 30, 2)
        cost = 10 ** (orders_of_magnitude * random.random(shape) - 3)
        cost[random.random(shape) < random.choice([0, 0.1, 0.35])] = np.inf
        start, goal = (tuple(random.integers(shape)) for _ in "ab")
        cost[start] = cost[goal] = 1e-3
        cells, expected = route(cost, start, goal), dijkstra(cost, start)[goal]
        assert (path_cost(cost, cells) if len(cells) else math.inf) == pytest.approx(expected, 1e-9)


def test_a_search_goes_the_same_whatever_the_costs_that_it_has_not_read():
    unread = 0
    for seed in range(60):
        random, search = np.random.default_rng(seed), new_search(12, 12)
        cost = random.choice([1, 1, 1.5, 4, np.inf], (12, 12))
        cost[2, 3], cost[8, 7], cost[5, 5] = 1, 1, 4
        route(cost, (2, 3), (8, 7), search)
        spent, nodes = search.spent.copy(), np.arange(14 * 14).reshape(14, 14)[1:-1, 1:-1]
        is_read = np.array([[has_read(search, node) for node in row] for row in nodes])
        route(np.where(is_read, cost, random.uniform(1, 9, cost.shape)), (2, 3), (8, 7), search)
        assert search.spent.tolist() == spent.tolist()
        unread += np.sum(~is_read)
    assert unread > 60 * 20


def test_a_queue_that_fills_up_is_rebuilt_without_loss():
    cost = 1 + 9 * np.random.default_rng(0).random((30, 30))
    search = new_search(30, 30)
    small = search._replace(queue=search.queue._replace(entries=search.queue.entries[:600]))
    cells = route(cost, (0, 0), (29, 29), small)
    assert path_cost(cost, cells) == pytest.approx(dijkstra(cost, (0, 0))[29, 29])


def test_ties_break_the_same_way_from_every_corner():
    for seed in range(100):
        random = np.random.default_rng(seed)
        cost = np.where(random.random((15, 15)) < 0.2, np.inf, 1.0)
        start, goal = (tuple(random.integers(15, size=2)) for _ in "ab")
        cost[start] = cost[goal] = 1
        turned = route(np.rot90(cost), (14 - start[1], start[0]), (14 - goal[1], goal[0]))
        assert [[14 - c, r] for r, c in route(cost, start, goal).tolist()] == turned.tolist()


def test_open_water_is_crossed_in_a_straight_line():
    cells = route(np.ones((20, 40)), (2, 1), (14, 37))
    assert np.abs(cells[:, 0] - (2 + (cells[:, 1] - 1) / 3)).max() <= 0.5
