import numpy as np
import pytest

from searoom.arena.registry import open_scenario
from searoom.imai import Genome, grammar
from searoom.imai.ablation import leaves_in, without_leaves
from searoom.spatial import Constant, Grid, Input, World, maximum, minimum
from searoom.spatial.tree.simplifying import simplified

PRIZES = [f"enemy {name}" for name in ("production", "economy", "base", "units")]


def formula_without(task, *leaves, **genes):
    pruned = without_leaves(Genome(genes), [(task, leaf) for leaf in leaves])
    return str(simplified(Genome.from_document(pruned.document(), "").trees[task]))


def test_a_term_is_dropped_and_a_factor_becomes_one():
    assert "appeal = maximum(1 − 0.7 × input(from home), 0)" in formula_without("capture", "threat")
    assert formula_without("strike", "in sight").startswith("prizes − 0.7")
    assert "from home" not in formula_without("move", "from home")


def test_the_last_of_leaves_that_stand_in_for_each_other_stays():
    formula = formula_without("attack", *PRIZES)
    assert [prize in formula for prize in PRIZES] == [False, False, False, True]
    assert formula_without("defend", "threat") == "0"


def test_a_pruned_tree_keeps_its_genes():
    pruned = without_leaves(Genome(), [("capture", "threat")])
    names = {gene.name for gene in pruned.own_trees["capture"].genes}
    assert names == {"capture.neutral", "capture.enemy", "capture.distance"}


@pytest.mark.parametrize("scenario", ["lagoon/open", "lagoon/frontier"])
def test_each_part_is_a_player_that_lacks_only_that(scenario):
    family = open_scenario(scenario).family
    whole = Genome({"attack.fear": 0, "retreat": 1})
    parts = {(part.tree, part.name): part.without for part in family.parts(whole.document())}
    assert parts["attack", "threat"] is parts[None, "odds"] is None
    assert parts[None, "retreat"] == Genome({"attack.fear": 0}).document()
    assert ((None, "walls") in parts) == (
        ("wall", "detour") not in parts and "frontier" in scenario
    )
    for (task, name), document in parts.items():
        if task and document:
            lacking = Genome.from_document(document, name)
            assert (list(lacking.own_trees), lacking.values) == ([task], whole.values)
            assert name not in leaves_in(lacking.trees[task])


def test_a_group_that_is_reset_leaves_alone_a_weight_of_the_same_name():
    whole = Genome({"economy": 0, "attack.economy": 0})
    parts = open_scenario("lagoon/open").family.parts(whole.document())
    (building,) = (part for part in parts if part.name == "building")
    assert building.without == Genome({"attack.economy": 0}).document()


def test_an_evolved_trees_nameless_leaves_can_be_removed():
    leaves = [node for node in grammar.SYMBOLS if leaves_in(node) and not node.children]
    player = Genome(trees={"attack": sum(leaf for leaf in leaves[:40] if leaf.name is None)})
    names = leaves_in(player.trees["attack"])
    assert len(names) > 10
    assert leaves_in(without_leaves(player, [("attack", names[3])]).trees["attack"]) == [
        name for name in names if name != names[3]
    ]


def random_tree(random, depth):
    if not depth:
        return [Input("a"), Input("b"), Constant(0), Constant(1), Constant(-2)][random.integers(5)]
    one, other = (random_tree(random, random.integers(depth)) for _ in range(2))
    pairs = [
        one - 2 * other,
        0 * one + other,
        one * other,
        minimum(one, other),
        maximum(one, other),
    ]
    return [*pairs, one.smooth(), one.normalise(), one >= 0.3][random.integers(8)]


def test_a_simplified_tree_has_the_same_map():
    random, sizes = np.random.default_rng(0), []
    world = World(Grid((3, 4)), inputs={key: random.normal(size=(3, 4)) for key in "ab"})
    for _ in range(100):
        tree = random_tree(random, 4)
        assert simplified(tree).evaluate(world) == pytest.approx(tree.evaluate(world)), tree
        sizes.append([simplified(tree).size, tree.size])
    assert np.divide(*np.sum(sizes, axis=0)) < 0.6
