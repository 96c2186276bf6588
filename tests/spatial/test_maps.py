import numpy as np
import pytest

from searoom import spatial
from searoom.errors import InputError
from searoom.spatial import Grid, stamp

from oracles import awkward_copies, dijkstra, nearest, smoothed, stamped
from support import run_python

GRID = Grid((37, 91), cell_size=2.5, origin=(-30, 12))


def scattered(seed, count=30):
    """Points on the grid and well off it."""
    return np.random.default_rng(seed).uniform((-60, -10), (230, 130), (count, 2))


def test_importing_it_loads_no_game_web_or_plotting_module():
    loaded = run_python("import sys, searoom.spatial; print(*sys.modules)").stdout.split()
    own = {name.split(".")[1] for name in loaded if name.startswith("searoom.")}
    assert {name for name in own if name[0] != "_"} == {"errors", "genes", "jit", "spatial"}
    assert not {"matplotlib", "PIL", "jinja2", "starlette", "rich", "typer"} & set(loaded)


def test_points_and_cells_convert_both_ways():
    grid = Grid.covering(100, 45, 10, corner=(-50, 0))
    assert (grid.shape, grid.cell_of((-50, 44)), grid.cell_of((49.9, 0))) == (
        (5, 10),
        (4, 0),
        (0, 9),
    )
    assert grid.point_of((4, 0)).tolist() == [-45, 45]
    cells = np.argwhere(np.ones(GRID.shape))
    assert np.array_equal(GRID.cell_of(GRID.point_of(cells) + 1.2), cells)


def test_a_point_off_the_grid_is_an_error_unless_clipped():
    values = np.arange(6).reshape(2, 3)
    assert spatial.value_at(values, (2.4, 0.6)) == 5
    assert spatial.value_at(values, [(-9, 1), (1e99, 0)], clip=True).tolist() == [3, 2]
    with pytest.raises(InputError, match=r"\(-1, 0\) is off the grid"):
        spatial.value_at(values, [(0, 0), (-1, 0)])


@pytest.mark.parametrize("falloff", ["constant", "linear", "quadratic", "inverse"])
@pytest.mark.parametrize("widest", [3, 40, 1e4])
def test_stamps_follow_their_formula_and_are_clipped(falloff, widest):
    random, points = np.random.default_rng(1), scattered(1)
    radii, weights = random.uniform(0.1, widest, 30), random.normal(size=30)
    expected = stamped(GRID, points, radii, weights, falloff)
    assert np.allclose(stamp(GRID, points, radii, weights, falloff), expected, atol=1e-12)


def test_radius_zero_marks_one_cell_and_an_infinite_one_all():
    marked = stamp((3, 4), [(2.3, 0.8), (-1, 0), (1e90, 1)], 0, 7)
    assert (marked[1, 2], marked.sum()) == (7, 7)
    assert (stamp((3, 4), (50, 50), np.inf) == 1).all()


def test_a_cell_exactly_on_the_radius_counts_in_any_units():
    for size in (1, 0.1, 0.7, 3):
        grid = Grid((11, 11), size)
        assert spatial.count_within(grid, grid.point_of((5, 5)), 5 * size).sum() == 81
        assert stamp(grid, grid.point_of((5, 5)), 5 * size).min() == 0


def test_stamping_onto_a_map_adds_in_place_and_no_points_add_nothing():
    values = np.ones((5, 8))[:, ::2]
    assert stamp((5, 4), (1, 2), 2, onto=values) is values
    assert np.array_equal(values, 1 + stamp((5, 4), (1, 2), 2) + stamp((5, 4), [], 2))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([(1, 1), (np.nan, 1)], 2), r"points\[1\] is \[nan, 1.0\]"),
        (([(1, 1, 1)], 2), "n × 2"),
        (([(1, 1)], -1), r"radius\[0\] is -1"),
        (([(1, 1)], np.nan), r"radius\[0\] is nan"),
        (([(1, 1)], 2, [1, 2]), "weight: should be one number or 1"),
        (([(1, 1)], 2, 1, "linaer"), 'Did you mean "linear"'),
    ],
)
def test_a_bad_source_is_named(arguments, message):
    with pytest.raises(InputError, match=message):
        stamp((4, 4), *arguments)


def test_an_oversized_grid_is_refused():
    with pytest.raises(InputError, match="over the limit"):
        stamp((10**5, 10**5), (0, 0), 1)


@pytest.mark.parametrize("count", [1, 2, 300])
@pytest.mark.parametrize("snapped", [False, True])
def test_straight_distances_are_exact(count, snapped):
    points = scattered(count, count)
    points = points.round(-1) if snapped else points  # many then share an x, or a whole point
    assert np.allclose(spatial.distance_to_nearest(GRID, points), nearest(GRID, points), atol=1e-9)
    assert (spatial.distance_to_nearest(GRID, []) == np.inf).all()


def test_distances_go_round_walls_and_reach_a_source_that_stands_in_one():
    terrain = spatial.terrain_from_rows([".#..#.", ".#..#.", "....##"])
    walked = spatial.distance_to_nearest(Grid((3, 6), 2), (0, 0), terrain)
    assert np.allclose(walked, 2 * dijkstra(np.where(terrain, 1, np.inf), (0, 0)))
    assert spatial.distance_to_nearest((3, 6), (4, 0), terrain)[0, 3:].tolist() == [1, 0, 1]


@pytest.mark.parametrize("shape", [(37, 91), (1, 1), (2, 7), (5, 1)])
@pytest.mark.parametrize(("radius", "passes"), [(0, 1), (1, 1), (3, 2), (40, 1)])
def test_smoothing_is_a_box_filter(shape, radius, passes):
    values = np.random.default_rng(0).normal(size=shape)
    assert np.allclose(spatial.smooth(values, radius, passes), smoothed(values, radius, passes))


def test_smoothing_leaves_flat_ground_exactly_flat():
    values = stamp((30, 60), (9.3, 14.6), 6, 1e6)
    assert not spatial.smooth(values, 2, 3)[:, 25:].any()


def test_normalising_spans_0_to_1_and_a_constant_map_becomes_0():
    assert spatial.normalise([[-2, 6, 0]]).tolist() == [[0, 1, 0.25]]
    assert spatial.normalise(np.full((2, 2), 7)).tolist() == [[0, 0], [0, 0]]
    with pytest.raises(InputError, match=r"cell \(0, 1\) is inf"):
        spatial.normalise([[0, np.inf]])


def test_memory_fades_unless_something_stronger_is_seen():
    assert spatial.decay([[8, -8, 8, 0]], 0.5, [[0, 0, -5, 1]]).tolist() == [[4, -4, -5, 1]]
    assert spatial.decay([[8]], 0.25).tolist() == [[2]]


@pytest.mark.parametrize(
    "function",
    [
        spatial.smooth,
        spatial.normalise,
        lambda values: spatial.decay(values, 0.5, values),
        lambda values: spatial.best_cell(values, (20, 50), 9),
        lambda values: [objective.cell for objective in spatial.find_objectives(values, 4)],
    ],
)
def test_any_kind_of_array_gives_the_same_answer_and_is_left_alone(function):
    values = np.random.default_rng(0).integers(0, 200, (37, 91)).astype(float)
    for copy in awkward_copies(values):
        assert np.array_equal(function(copy), function(values))
        assert np.array_equal(copy, values)


def test_the_best_cell_is_open_within_the_radius_and_nearest_of_equals():
    values = np.array([[9, 0, 5, 0, 0, 5, 7], [0, 0, 0, -1, 0, 0, 0]])
    assert spatial.best_cell(values, (0, 3), 2) == (0, 2)
    assert spatial.best_cell(values, (0, 3), np.inf) == (0, 0)
    assert spatial.best_cell(values, (0, 3), 3, terrain=values != 9) == (0, 6)
    assert spatial.best_cell(values, (0, 3), 1, lowest=True) == (1, 3)
    assert spatial.best_cell(values * 0, (1, 4), 5) == (1, 4)
    assert spatial.best_cell(values, (9, 9), 2) is None


def test_the_nearest_open_cell_is_nearest_and_favours_no_corner():
    random = np.random.default_rng(0)
    for _ in range(200):
        terrain, cell = random.random((12, 16)) < 0.08, random.integers(-5, 20, 2)
        found = spatial.nearest_open(terrain, cell)
        assert terrain[found]
        assert np.hypot(*(found - cell)) == pytest.approx(
            np.hypot(*(np.argwhere(terrain) - cell).T).min()
        )
        turned = spatial.nearest_open(terrain[::-1, ::-1], (11, 15) - cell)
        assert turned == (11 - found[0], 15 - found[1])
    assert spatial.nearest_open(np.zeros((3, 3), bool), (1, 1)) is None


def test_terrain_of_zeros_and_ones_is_refused_as_ambiguous():
    with pytest.raises(InputError, match="give booleans"):
        spatial.nearest_open([[0, 1]], (0, 0))
