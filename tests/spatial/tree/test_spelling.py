import pytest

from searoom.errors import InputError
from searoom.spatial import Constant, Distance, Entities, Gene, Influence, World

WORLD = World((1, 1))


def tree_of(name):
    return (Constant(Gene(name, 0, 9, default=2)) + 0.5).smooth(0)


@pytest.mark.parametrize(
    ("gene", "key"),
    [
        *(("fear", key) for key in ("faer", "Fear", "fear ", "fer", "fears", "feat")),
        ("threat_radius", "threatRadius"),
        ("attack.fear", "atack.fear"),
        ("aggression", "agresion"),
        ("k", "K"),
    ],
)
def test_a_misspelt_gene_does_not_fall_back_on_its_default(gene, key):
    tree, values = tree_of(gene), {key: 1, "offset": 3}
    for call in (tree.evaluate, tree.explain, lambda _, given: tree.bind(given)):
        with pytest.raises(InputError, match=f'no gene "{key}". Did you mean "{gene}"'):
            call(WORLD, values)


def test_a_misspelt_change_to_tuned_values_is_refused():
    with pytest.raises(InputError, match='Did you mean "fear"'):
        tree_of("fear").evaluate(WORLD, {"fear": 4} | {"faer": 1})


def test_a_gene_is_not_a_key():
    tree = tree_of("fear")
    with pytest.raises(InputError, match='the name "fear", not the gene'):
        tree.evaluate(WORLD, {tree.genes[0]: 1})


@pytest.mark.parametrize(
    ("gene", "key"),
    [
        ("fear", "offset"),
        ("radius1", "radius2"),
        ("offset_x", "offset_y"),
        ("w12", "w21"),
        ("attack.fear", "defend.fear"),
        ("min_range", "max_range"),
    ],
)
def test_other_genes_values_pass(gene, key):
    assert tree_of(gene).evaluate(WORLD, {key: 1}).item() == 2.5


def test_a_similar_name_passes_once_the_trees_own_has_a_value():
    assert tree_of("fear").evaluate(WORLD, {"near": 1, "fear": 4}).item() == 4.5
    both = tree_of("fear") + tree_of("near")
    assert both.bind({"near": 1}).evaluate(WORLD).item() == 4


def world_of(label):
    return World((1, 1), Entities([(0, 0)], side=label, kind=label))


@pytest.mark.parametrize(
    ("label", "asked"),
    [
        ("them", "Them"),
        ("US", "us"),
        ("them", "tehm"),
        ("cannon", "canon"),
        ("tower", "towr"),
        ("dark_knight", "dark_knigt"),
        ("war_ship", "WarShip"),
        ("tower", "towers"),
        ("enemies", "enemy"),
        ("gold_box", "gold_boxes"),
    ],
)
def test_a_misspelt_side_or_kind_warns_and_matches_nothing(label, asked):
    """It may be no typo, but a kind whose last unit has died."""
    for leaf in (Influence(asked, radius=1), Distance(kind=("other", asked))):
        with pytest.warns(UserWarning, match=f'(side|kind) "{asked}".* Did you mean "{label}"'):
            found = leaf.evaluate(world_of(label))
        assert found == leaf.evaluate(World((1, 1)))


@pytest.mark.parametrize(
    ("label", "asked"),
    [("us", "them"), ("team1", "team2"), ("mine", "miner"), ("wall", "well"), ("K", "k")],
)
def test_a_side_or_kind_that_is_absent_has_no_influence(label, asked):
    assert Influence(asked, asked, radius=1).evaluate(world_of(label)).item() == 0


@pytest.mark.parametrize(
    ("label", "asked"),
    [("miner", "mine"), ("spike", "pike"), ("boat", "bat"), ("planet", "pant"), ("t1024", "t104")],
)
def test_a_shorter_kind_that_is_no_likely_slip_gives_no_warning(label, asked, recwarn):
    assert Influence(kind=asked, radius=1).evaluate(world_of(label)).item() == 0
    assert not recwarn


def test_a_leaf_may_ask_for_both_spellings():
    assert Influence(("them", "Them"), radius=1).evaluate(world_of("them")).item() == 1
