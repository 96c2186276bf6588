import enum
import functools
import pickle

import numpy as np
import pytest

from searoom import spatial
from searoom.errors import InputError
from searoom.spatial import Choice, Distance, Entities, Gene, Influence, Input, Terrain, World
from searoom.spatial.kernels.arithmetic import power

from forest import VALUES, branch_of, leaf_at, random_tree, random_world
from lattices import MODELS

A, B, C = Input("a"), Input("b"), Input("c")
NUMBERS = World((1, 2), inputs={"a": [[2, 7]], "b": [[3, 1]], "c": [[5, 5]]})
K = Gene("k", 0, 9)


@pytest.mark.parametrize("seed", range(120))
def test_random_trees_mean_what_numpy_says_at_every_node_and_parts_add_up(seed):
    model = MODELS[seed // 2 % len(MODELS)] if seed % 2 else (8, False)
    tree, world = random_tree(np.random.default_rng(seed)), random_world(seed, *model)
    who, grid = {"asker": seed % 12, "target": seed % 13 - 1}, world.grid
    explanation = tree.explain(world, VALUES, **who)
    assert np.array_equal(tree.evaluate(world, VALUES, **who), explanation.values)
    centres = grid.point_of(list(np.ndindex(grid.shape)))
    for index, node in enumerate(explanation.nodes):
        if node.children:
            expected = branch_of(node, explanation.maps[explanation.children_of(index)], grid)
        else:
            expected = leaf_at(node, world, centres, **who).reshape(grid.shape)
        np.testing.assert_allclose(explanation.maps[index], expected, atol=1e-7, err_msg=str(node))
    why = explanation.why((seed % 13, seed % 21))
    assert sum(part.part for part in why.parts) == pytest.approx(why.value, abs=1e-6)
    assert len(why.parts) == sum(not node.children for node in explanation.nodes)


@pytest.mark.parametrize(
    ("expression", "formula"),
    [
        ("A + B - C", "input(a) + input(b) − input(c)"),
        ("A - (B - 2 * C)", "input(a) − input(b) + 2 × input(c)"),
        ("1 - A / 4", "1 − 0.25 × input(a)"),
        ("-(A + B) * C", "(−input(a) − input(b)) × input(c)"),
        ("A - K * B", "input(a) − $k × input(b)"),
        ("2 * (K * (A + K))", "2 × $k × (input(a) + $k)"),
        ("-(-K * A) * -3", "−3 × $k × input(a)"),
        ("sum([A, B]) * (A >= 3) * -1", "−(input(a) + input(b)) × (input(a) ≥ 3)"),
        ("A / (B * C) * B", "input(a) / (input(b) × input(c)) × input(b)"),
        ("K / (2 * B) - A / K", "$k / (2 × input(b)) − input(a) / $k"),
        ("(A - B) ** 3 - (2 * B) ** K", "(input(a) − input(b))^3 − (2 × input(b))^$k"),
        ("-((B - A) ** 2)", "−(input(b) − input(a))^2"),
        ("abs(A - C) * (A > B + 1)", "abs(input(a) − input(c)) × (input(a) > input(b) + 1)"),
        ("2 * (A <= 2) + (K > B)", "2 × (input(a) ≤ 2) + (input(b) < $k)"),
        ("np.float32(2) * A + np.int64(1)", "2 × input(a) + 1"),
    ],
)
def test_operators_do_what_they_do_on_arrays_and_print_as_written(expression, formula):
    tree = eval(expression)
    arrays = {"A": np.array([[2, 7]]), "B": np.array([[3, 1]]), "C": 5, "K": 4, "np": np}
    assert tree.evaluate(NUMBERS, {"k": 4}).tolist() == eval(expression, arrays).tolist()
    assert str(tree) == formula


@pytest.mark.parametrize(
    ("tree", "expected"),
    [
        (A / (B - 3), [0, -3.5]),
        ((B - 3) ** -1, [0, -0.5]),
        ((A - 6) ** 0.5, [-2, 1]),
        (A.ramp(7, 3), [1, 0]),
        (A.ramp(7, 7), [0, 1]),
        (A.logistic(2, -1e6), [0.5, 0]),
        (A.curve([(0, 0), (7, 1), (7, 5)]), [2 / 7, 5]),
    ],
)
def test_curves_and_division_are_defined_everywhere(tree, expected):
    assert tree.evaluate(NUMBERS)[0].tolist() == pytest.approx(expected)


def test_why_shares_a_quotient_and_a_curve_among_what_varies():
    def parts(tree):
        return {part.label: part.part for part in tree.explain(NUMBERS).why((0, 0)).parts}

    assert parts(6 / B) == {"input(b)": 2, "6": 0}
    assert parts(B / A) == {"input(b)": 0.75, "input(a)": 0.75}
    assert parts(abs(A - C)) == {"input(c)": 5, "input(a)": -2}
    assert parts((A + B).ramp(0, 10)) == pytest.approx({"input(b)": 0.3, "input(a)": 0.2})


def test_distance_around_walls_counts_the_terrains_costs():
    costs = np.array([[1.0, 50, 1]])
    world = World((1, 3), Entities((0, 0)), terrain=costs)
    costs[0, 1] = np.inf  # the game moves on, but a world is one moment of it
    assert Distance(around_walls=True).evaluate(world).tolist() == [[0, 1, 51]]


def test_an_input_may_be_a_field_with_cells_that_have_no_way():
    field = spatial.distance_field([[1, 9, 9, np.inf]], (0, 0)).cost
    world = World((1, 4), inputs={"a": field, "b": -field.astype(np.float32)})
    assert A.evaluate(world).tolist() == [[0, 1, 10, 20]]
    assert Input("b", infinity=99).evaluate(world).tolist() == [[0, -1, -10, -99]]


def test_named_nodes_print_on_lines_of_their_own():
    threat = Influence("enemy", radius=K, weight="damage").named("threat")
    assert str((threat.smooth(2) - threat).normalise().named("edge")).splitlines() == [
        "edge = normalise(smooth(threat, radius=2) − threat)",
        "  threat = influence(side=enemy, radius=$k, weight=damage)",
    ]


def test_why_gives_each_leaf_its_weighted_part_and_gates_none():
    tree = (10 * A - spatial.maximum(B, C).named("worst")) * (A >= 0)
    parts = [(p.label, p.value, p.part) for p in tree.explain(NUMBERS).why((0, 0)).parts]
    assert parts == [
        ("input(a)", 2, 20),
        ("worst: input(c)", 5, -5),
        ("worst: input(b)", 3, 0),
        ("input(a)", 2, 0),
    ]


def test_distance_around_walls_is_finite_where_there_is_no_way():
    terrain = spatial.terrain_from_rows([".#.#.", "...#."])
    values = Distance(around_walls=True).evaluate(World((2, 5), Entities((0, 0)), terrain=terrain))
    assert values[0].tolist() == [0, 29**0.5, 4, 29**0.5, 29**0.5]


def test_any_parameter_can_be_a_gene():
    tree = Influence(
        Choice("side", ["us", "them"]),
        radius=Gene("r", 0, 5, default=0),
        weight=Choice("by", ["x", "y"]),
    ).smooth(Gene("s", 0, 2, whole=True))
    world = World((1, 2), Entities([(0, 0), (1, 0)], ["us", "them"], x=1, y=[5, 6]))
    assert [gene.name for gene in tree.genes] == ["side", "r", "by", "s"]
    assert tree.evaluate(world, {"side": "them", "by": "y", "s": 0}).tolist() == [[0, 6]]
    assert tree.evaluate(world, {"side": "us", "by": "x", "s": 0}).tolist() == [[1, 0]]


def test_labels_may_be_members_of_an_enum():
    side = enum.Enum("Side", {"US": "us", "THEM": "them"}, type=str)
    entities = Entities([(0, 0), (1, 0)], [side.US, side.THEM], kind=[1, 2])
    assert Influence(side.THEM, radius=0).evaluate(World((1, 2), entities)).tolist() == [[0, 1]]
    assert entities.matching(kind={2, 3}).tolist() == [False, True]


def test_a_python_leaf_may_itself_evaluate_a_tree():
    world = World((1, 2), inputs={"a": [[1, 1]], "b": lambda _: (A + B).evaluate(NUMBERS)})
    assert (A + B).evaluate(world).tolist() == [[6, 9]]


def test_a_world_with_no_entities_left_still_evaluates():
    tree = Influence("enemy", "tank", radius=3, weight="health")
    assert not tree.evaluate(World((2, 2), Entities([], side=[], kind=[], health=[]))).any()


def test_a_power_overflows_alike_with_the_jit_off():
    with np.errstate(over="ignore"):
        assert power.__wrapped__(-1e100, 5.0) == power(-1e100, 5.0) == -np.inf


def test_a_tree_survives_pickling():
    assert pickle.loads(pickle.dumps(K * A + B)).evaluate(NUMBERS, {"k": 1}).tolist() == [[5, 8]]


@pytest.mark.parametrize(
    ("tree", "message"),
    [
        (Influence(relation="foe", radius=2), "Pass asker="),
        (spatial.Target("health"), "Pass target="),
        (K * A, 'No value was given for the gene "k"'),
        (Input("noize"), 'no input "noize". Did you mean "noise"'),
        (Influence(radius=2, weight="helth"), 'Did you mean "health"'),
        (Distance(side="enemy"), "Use strings in both, or integers in both"),
        (
            1e100
            * Input("ramp")
            * (1e100 * Input("ramp"))
            * (1e100 * Terrain())
            * (1e100 * Terrain()),
            "overflowed",
        ),
    ],
)
def test_what_the_world_cannot_answer_is_named(tree, message):
    with pytest.raises(InputError, match=message):
        tree.evaluate(random_world(0))


@pytest.mark.parametrize("values", [np.ones((2, 1)), [[1, np.nan]], None])
def test_a_bad_input_is_named(values):
    with pytest.raises(InputError, match='input "a"'):
        A.evaluate(World((1, 2), inputs={"a": lambda _: values}))


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Influence(radius=Gene("r", -1, 5)), r'radius \(gene "r"\): should be 0 or more'),
        (lambda: Distance(relation="enemy"), "relation: 'enemy' is unknown.*foe"),
        (lambda: A.curve([1, 2, 3]), "should be pairs"),
        (lambda: A.curve([(0, 1)]), "2 to 64 pairs"),
        (lambda: spatial.Quotient([A, B, C]), "should be two nodes"),
        (lambda: A.smooth(K), "whole=True"),
        (lambda: 2 * K * A, "no arithmetic"),
        (lambda: (A >= 1) and (B >= 1), "not true or false"),
        (lambda: A + np.ones((1, 2)), "use Input"),
        (lambda: np.ones((1, 2)) * A, "use Input"),
        (lambda: A * float("nan"), "weight"),
        (lambda: (K * A + Gene("k", 0, 1)).genes, 'Two different genes are named "k"'),
    ],
)
def test_a_bad_tree_is_refused_as_it_is_built(build, message):
    with pytest.raises(InputError, match=message):
        build()


@pytest.mark.parametrize("grow", [lambda t: t.normalise(), lambda t: spatial.minimum(t, t)])
def test_a_tree_too_deep_or_too_large_is_refused(grow):
    with pytest.raises(InputError, match="than the limit"):
        functools.reduce(lambda tree, _: grow(tree), range(10**6), A)


def test_keeping_too_many_large_maps_is_refused():
    with pytest.raises(InputError, match="over the limit"):
        sum([Distance()] * 100).explain(World((4096, 4096)))
