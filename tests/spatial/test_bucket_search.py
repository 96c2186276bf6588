import math

import numpy as np
import pytest

from searoom.spatial import _routes, distance_field, find_path, paths
from searoom.spatial.kernels.search import new_search

from oracles import dijkstra, path_cost


def uneven(random, shape):
    """Dear rows and columns make the estimate tight, and few levels make many paths tie."""
    levels = 10 ** random.uniform(0, random.choice([0.01, 1, 3, 60]), random.choice([2, 500]))
    cost = random.choice(levels, shape) * random.choice([1, 1, 7], (shape[0], 1))
    cost[random.random(shape) < random.choice([0, 0.1, 0.3])] = np.inf
    if random.random() < 0.3:
        cost[random.integers(shape[0]), random.choice([0, 1]) :] = np.inf
    return cost


def check(cost, start, goal, cells):
    expected = dijkstra(cost, start)[goal]
    assert (path_cost(cost, cells) if len(cells) else math.inf) == pytest.approx(expected, 1e-9)
    assert not len(cells) or cells[[0, -1]].tolist() == [list(start), list(goal)]


@pytest.mark.parametrize("shape", [(1, 1), (1, 9), (2, 2), (3, 3), (9, 2), (3, 40), (14, 17)])
def test_paths_over_uneven_ground_cost_what_dijkstra_says(shape):
    for seed in range(40):
        random = np.random.default_rng(seed)
        cost = uneven(random, shape)
        start, goal = (tuple(random.integers(shape)) for _ in "ab")
        cost[start] = cost[goal] = 2
        path = find_path(cost, start, goal)
        check(cost, start, goal, path.cells if path else [])


@pytest.mark.parametrize(("offers", "entries"), [(8, 2000), (1024, 908), (9, 908)])
def test_no_way_is_lost_when_the_offers_or_the_queue_fill_up(offers, entries):
    """The least queue that is sure to do has room for every cell, and for one node's offers."""
    search = new_search(30, 30)
    search = search._replace(queue=search.queue._replace(entries=np.zeros(2 * entries, np.int32)))
    memory = np.empty(offers, np.int64), np.empty(900, np.int32), np.empty((900, 2), np.int64)
    for seed in range(6):
        cost = uneven(np.random.default_rng(seed), (30, 30))
        cost[0, 0] = cost[-1, -1] = 2
        search.cost[:] = np.pad(cost, 1, constant_values=np.inf).ravel()
        count, _ = _routes.path_between(search, 33, 30 * 32 + 30, *memory)
        check(cost, (0, 0), (29, 29), memory[2][:count])
    assert search.queue.entries[2 * 900], "the least queue was never full"


def test_a_wide_wave_on_a_large_grid_finds_what_a_field_does():
    """Cheap ground behind a dear shore is flooded in buckets of far more nodes than the offers."""
    cost = np.random.default_rng(0).uniform(1, 3, (300, 300))
    cost[-20:, :] = cost[:, -20:] = 400
    expected = distance_field(cost, (299, 299)).cost[140, 140]
    offers = paths._memory.kept[cost.shape].offers
    offers[:] = 0
    path = find_path(cost, (140, 140), (299, 299))
    assert offers[-8], "the offers were never full"
    assert path_cost(cost, path.cells) == pytest.approx(expected, 1e-9)
