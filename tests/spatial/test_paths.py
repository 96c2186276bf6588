import itertools
import math
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy.sparse import csgraph

from searoom.errors import InputError
from searoom.spatial import distance_field, find_path, nearest_open, read_terrain, waypoints

from oracles import awkward_copies, dijkstra, grid_graph, path_cost, touches_blocked
from support import lacking

COSTS = st.sampled_from([1.0, 1.0, math.inf, 0.5, 2.0]) | st.floats(1e-3, 1e9)
GRIDS = arrays(float, array_shapes(min_dims=2, max_dims=2, max_side=14), elements=COSTS)
seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)


def cells_of(cost):
    return st.tuples(*(st.integers(0, side - 1) for side in cost.shape))


def rough(seed, shape=(37, 91), walls=0.15):
    random = np.random.default_rng(seed)
    cost = np.where(random.random(shape) < walls, np.inf, random.integers(1, 9, shape))
    cost[:2, :2] = cost[-2:, -2:] = 1
    return cost


def test_every_moving_ai_row_has_its_published_length():
    if "MOVINGAI_DIR" not in os.environ:
        lacking("Set MOVINGAI_DIR to a folder of Moving AI .map and .map.scen files.")
    errors = []
    for scenario in Path(os.environ["MOVINGAI_DIR"]).glob("*.map.scen"):
        terrain = read_terrain(scenario.with_suffix(""))
        for line in filter(str.strip, scenario.read_text().splitlines()[1:]):
            *_, x, y, to_x, to_y, length = line.split()
            path = find_path(terrain, (int(y), int(x)), (int(to_y), int(to_x)))
            errors.append(abs(path.cost - float(length)))
    assert max(errors) <= 0.006


@seeded
@given(GRIDS, st.data())
def test_a_path_is_a_real_one_and_as_cheap_as_dijkstras(cost, data):
    start, goal = data.draw(cells_of(cost)), data.draw(cells_of(cost))
    path, expected = find_path(cost, start, goal), dijkstra(cost, start)[goal]
    if math.inf in (expected, cost[start]):
        assert path is None
    else:
        assert path.cells[[0, -1]].tolist() == [list(start), list(goal)]
        assert path.cost == pytest.approx(expected, rel=1e-9)
        assert path_cost(cost, path.cells) == pytest.approx(expected, rel=1e-9)


@seeded
@given(GRIDS, st.data())
def test_a_field_holds_every_cells_cheapest_way_to_a_goal(cost, data):
    goals = data.draw(st.lists(cells_of(cost), min_size=1, max_size=3))
    field, expected = distance_field(cost, goals), np.full(cost.size, np.inf)
    for goal in (goal for goal in goals if cost[goal] < math.inf):
        back = csgraph.dijkstra(grid_graph(cost).T, indices=np.ravel_multi_index(goal, cost.shape))
        expected = np.minimum(expected, back)
    assert field.cost.ravel() == pytest.approx(expected, rel=1e-9)
    start = data.draw(cells_of(cost))
    path = field.path_from(start)
    if path is None:
        assert (field.cost[start], field.step_from(start)) == (math.inf, start)
    else:
        assert tuple(path.cells[-1]) in goals
        assert path_cost(cost, path.cells) == pytest.approx(field.cost[start], rel=1e-9)
        assert field.step_from(path.cells).tolist() == [*path.cells[1:].tolist(), [*path.cells[-1]]]


def test_costs_from_a_thousandth_to_a_billion_on_a_large_grid():
    cost = 10 ** np.random.default_rng(0).uniform(-3, 9, (100, 100))
    assert find_path(cost, (0, 0), (99, 99)).cost == pytest.approx(
        dijkstra(cost, (0, 0))[99, 99], rel=1e-12
    )


@pytest.mark.parametrize("walls", [0, 0.15])
def test_any_kind_of_array_gives_the_same_path(walls):
    cost = rough(0, walls=walls)
    expected = find_path(cost, (0, 0), (36, 90))
    for copy in awkward_copies(cost):
        path = find_path(copy, np.array([0, 0]), [36, 90])
        assert (path.cost, path.cells.tolist()) == (expected.cost, expected.cells.tolist())
    assert find_path(cost.T, (0, 0), (90, 36)).cost == pytest.approx(expected.cost)


def test_booleans_are_walkable_or_not_and_masked_cells_are_blocked():
    walkable = np.array([[True, False, True], [True, True, True]])
    for cost in (walkable, np.ma.array(np.ones((2, 3), int), mask=~walkable)):
        assert find_path(cost, (0, 0), (0, 2)).cost == 4


@pytest.mark.parametrize("bad", [0, -0.0, -1, np.nan, -np.nan, -np.inf, 1e300, 1e-300])
def test_a_bad_cost_is_named_by_its_cell(bad):
    cost = np.ones((4, 5))
    cost[3, 1] = bad
    with pytest.raises(InputError, match=r"cell \(3, 1\)"):
        find_path(cost, (0, 0), (0, 1))


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ((4, 0), r"\(4, 0\) is outside"),
        ((0, -1), r"\(0, -1\) is outside"),
        ((0.5, 1), "whole"),
        (3, "a cell"),
    ],
)
def test_a_bad_cell_is_named(cell, message):
    with pytest.raises(InputError, match=f"goal: .*{message}"):
        find_path(np.ones((4, 5)), (0, 0), cell)


def test_start_equals_goal_a_blocked_end_and_a_diagonal_gap():
    cost = np.array([[1, np.inf], [np.inf, 1]])
    here = find_path(cost, (0, 0), (0, 0))
    assert (here.cells.tolist(), here.cost) == ([[0, 0]], 0)
    assert find_path(cost, (0, 0), (1, 1)) is None
    assert find_path(cost, (0, 1), (0, 1)) is None
    cost[1, 1] = np.inf
    assert find_path(cost, (0, 0), (1, 1)) is None
    assert find_path(cost, (0, 0), nearest_open(cost, (1, 1))).cost == 0


def test_a_huge_threat_beside_a_wall_does_not_push_the_path_through_it():
    cost = np.array([[1, 1e90, 1], [1, np.inf, 1]])
    assert find_path(cost, (1, 0), (1, 2)).cells.tolist() == [
        [1, 0],
        [0, 0],
        [0, 1],
        [0, 2],
        [1, 2],
    ]


@pytest.mark.parametrize(
    "cost", [np.broadcast_to(1.0, (10**5, 10**5)), np.ones(5), np.ones((0, 3)), [["a"]]]
)
def test_what_is_no_grid_or_too_large_is_refused(cost):
    with pytest.raises(InputError, match="cost: "):
        find_path(cost, (0, 0), (0, 0))


def test_threads_do_not_share_their_memory():
    def cost_of(seed):
        return distance_field(rough(seed % 5), (0, 0)).cost.tolist()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(cost_of, range(100))) == [cost_of(seed) for seed in range(5)] * 20


@pytest.mark.parametrize("seed", range(10))
def test_waypoints_see_each_other_and_are_few(seed):
    terrain = rough(seed, walls=0.06) < np.inf
    path = find_path(terrain, (0, 0), (36, 90))
    turns = waypoints(terrain, path).tolist()
    assert (turns[0], turns[-1]) == ([0, 0], [36, 90])
    assert len(turns) < len(path.cells) / 4
    assert not any(touches_blocked(terrain, a[::-1], b[::-1]) for a, b in itertools.pairwise(turns))


def test_waypoints_cross_open_ground_in_one_line_but_keep_round_a_threat():
    cost = np.ones((21, 41))
    assert waypoints(cost, find_path(cost, (3, 0), (17, 40))).tolist() == [[3, 0], [17, 40]]
    cost[4:17, 15:26] = 50
    turns = waypoints(cost, find_path(cost, (10, 0), (10, 40)))
    crossed = np.concatenate([np.linspace(a, b, 200) for a, b in itertools.pairwise(turns)])
    assert len(turns) <= 6
    assert cost[tuple(np.rint(crossed).astype(int).T)].mean() < 1.5
