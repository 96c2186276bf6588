"""The quicker ways that a tree takes give the same bits as the toolkit's plain functions."""

import math

import numpy as np
import pytest

from searoom import spatial
from searoom.errors import InputError
from searoom.spatial import Distance, Entities, Grid, Influence, Input, Terrain, World
from searoom.spatial.kernels.whole_grid import USUAL_ROOM


def world_on_centres(seed):
    """Few or many units, spread out or bunched. Sometimes one is off a centre, or off the grid."""
    random = np.random.default_rng(seed)
    rows, columns = random.integers(1, 90, 2).tolist()
    grid, count = Grid((rows, columns), 2, (1, -4)), random.choice([2, 9, 150])
    cells = random.integers(0, (rows, 1 + columns * random.choice([0.2, 0.8, 0.99])), (count, 2))
    points = grid.point_of(cells)
    points[0] += random.choice([0, 0, 0, 0, 0.5, -400])
    health, reach = random.normal(size=count), random.integers(1, 3, count)
    return World(grid, Entities(points, health=health, reach=reach))


@pytest.mark.parametrize("falloff", ["constant", "linear", "quadratic", "inverse"])
def test_influence_of_units_on_centres_is_what_stamp_gives(falloff):
    for seed in range(30):
        world, radius = world_on_centres(seed), (0, 4, 10, 14.6, math.inf)[seed % 5]
        points, given = world.entities.points, world.entities.attributes
        for scale in None, "reach":
            tree = Influence(radius=radius, falloff=falloff, weight="health", radius_by=scale)
            radii = radius * given.get(scale, 1)
            expected = spatial.stamp(world.grid, points, radii, given["health"], falloff)
            assert tree.evaluate(world).tobytes() == expected.tobytes(), seed


def test_distances_to_units_on_centres_are_what_distance_to_nearest_gives():
    for seed in range(80):
        world = world_on_centres(seed)
        expected = spatial.distance_to_nearest(world.grid, world.entities.points)
        assert np.array_equal(Distance().evaluate(world), expected), seed
        normalised = Distance().normalise()
        assert np.array_equal(normalised.evaluate(world), spatial.normalise(expected)), seed
        assert np.array_equal(normalised.explain(world).maps[0], expected), seed


@pytest.mark.parametrize("side", [None, "u", "us", "usurper", "usurpers of all", "é兵"])
@pytest.mark.parametrize("kind", [None, "a", "ab"])
def test_a_label_picks_only_those_with_all_its_letters_and_no_more(side, kind):
    sides, kinds = ["us", "usurper", "é兵", "us", "u"], ["a", "ab", "a", "ab", "b"]
    world = World((1, 5), Entities([(x, 0) for x in range(5)], sides, kinds))
    expected = [side in (None, a) and kind in (None, b) for a, b in zip(sides, kinds, strict=True)]
    assert Influence(side, kind, radius=0).evaluate(world)[0].tolist() == expected


def test_a_last_factor_of_terrain_masks_any_array_and_hides_no_overflow():
    values = np.random.default_rng(0).normal(size=(5, 9))
    is_open = np.asfortranarray(values > -0.5)
    world = World(values.shape, terrain=is_open, inputs={"a": values, "huge": 1e99 * ~is_open})
    assert (Input("a") * Terrain()).evaluate(world).tobytes() == (values * is_open).tobytes()
    with pytest.raises(InputError, match="overflowed"):
        (Input("huge") ** 9 * Terrain()).evaluate(world)
    with pytest.raises(InputError, match="Pass terrain="):
        (Distance() * Terrain()).evaluate(World((2, 2)))


def test_distances_added_to_another_map_are_the_same_and_are_still_explained():
    for seed in range(20):
        world = world_on_centres(seed)
        near, far = Influence(radius=9), Distance().evaluate(world)
        for leaf, values in (Distance(), far), (Distance().normalise(), spatial.normalise(far)):
            tree, expected = near - 0.3 * leaf, near.evaluate(world) - 0.3 * values
            assert np.array_equal(tree.evaluate(world), expected), seed
            assert np.array_equal(tree.explain(world).maps[1], far), seed


def test_more_entities_than_the_usual_memory_holds_are_all_counted():
    count = USUAL_ROOM + 1
    world = World((1, 2), Entities(np.zeros((count, 2)), "us"))
    for side in None, "us":
        assert Influence(side, radius=0).evaluate(world).tolist() == [[count, 0]]


def test_a_tree_of_labels_gives_the_same_from_arrays_that_a_kernel_cannot_take():
    tree = (Influence("us", radius=3, weight="health") - Distance("them")) * Terrain()
    is_open = np.random.default_rng(0).random((5, 9)) < 0.7
    units = Entities([(1, 1), (7, 2), (4, 4)], ["us", "them", "us"], health=[2, 3, 5])
    world = World((5, 9), units, terrain=is_open)
    expected = tree.explain(world).values
    assert np.array_equal(tree.evaluate(world), expected)
    world.terrain = np.asfortranarray(is_open)
    assert np.array_equal(tree.evaluate(world), expected)
    world.terrain, units.points = is_open, units.points.astype(int)
    assert np.array_equal(tree.evaluate(world), expected)


@pytest.mark.parametrize("dtype", ["<U5", ">U5", "<U40"])
def test_labels_match_whole_however_their_strings_are_stored(dtype):
    labels = np.array(["tower", "towers", "é😀", "tow", "tower"]).astype(dtype)
    units = Entities([(x, 0) for x in range(5)], "us")
    units.kind = np.repeat(labels, 2)[::2]
    world = World((1, 5), units)
    for label in labels.tolist():
        values = Influence("us", label, radius=0).evaluate(world)
        assert values[0].tolist() == (labels == label).tolist()
    with pytest.warns(UserWarning, match='Did you mean "tower"'):
        assert not Influence("us", "towr", radius=0).evaluate(world).any()


def test_a_tree_of_labels_names_what_the_world_lacks():
    tree = Influence("us", radius=3, weight="health") * Terrain()
    with pytest.raises(InputError, match='no attribute "health"'):
        tree.evaluate(World((1, 2), Entities([(0, 0)], "us"), terrain=[[True, True]]))
    world = World((1, 2), Entities([(0, 0)], "us", health=1))
    with pytest.raises(InputError, match="Pass terrain="):
        tree.evaluate(world)
    world.terrain = np.ones((1, 1), bool)
    with pytest.raises(InputError, match="has the shape"):
        tree.evaluate(world)


@pytest.mark.parametrize("sign", [1, -1])
def test_points_and_attributes_are_taken_up_to_the_limit_and_no_further(sign):
    for good in sign * np.array([0, 5e-324, 1e96, 1e97, 1e100]):
        assert Entities(np.array([[0, good]]), health=good).attribute("health") == good
    for bad in sign * np.array([math.nextafter(1e100, math.inf), 1e105, math.inf, math.nan]):
        with pytest.raises(InputError, match=r"points\[1\].*within"):
            Entities(np.array([[0, 0], [0, bad]]))
        with pytest.raises(InputError, match=r"health\[1\].*within"):
            Entities(np.zeros((2, 2)), health=np.array([0, bad]))
