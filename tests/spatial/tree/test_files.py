import json

import numpy as np
import pytest

from searoom.errors import InputError
from searoom.spatial import Gene, Influence, Terrain, load_tree, tree_from_dict

from forest import random_tree

TYPED = """\
[genes]
fear = { low = 0, high = 5, bits = 6 }

[tree]
node = "sum"

[[tree.of]]
node = "terrain"

[[tree.of]]
node = "influence"
times = "-$fear"
side = "enemy"
radius = 4.0
"""
MEANT = Terrain() - Gene("fear", 0, 5, 6) * Influence("enemy", radius=4)


@pytest.mark.parametrize("name", ["tree.toml", "mon arbre é.JSON"])
def test_random_trees_come_back_equal(tmp_path, name):
    for seed in range(60):
        tree = random_tree(np.random.default_rng(seed))
        tree.save(tmp_path / name)
        assert load_tree(tmp_path / name) == tree


def test_an_infinite_radius_is_valid_json(tmp_path):
    Influence(radius=np.inf).save(tmp_path / "t.json")
    assert json.loads((tmp_path / "t.json").read_text())["tree"]["radius"] == "inf"


@pytest.mark.parametrize(
    "text",
    [
        TYPED,
        "\ufeff" + TYPED.replace("\n", "\r\n"),
        TYPED.replace("4.0", "4")
        .replace("= 6", "= 6.0")
        .replace('"sum"', '"Sum"')
        .replace("side", "Side"),
        TYPED.replace("4.0", '"4"\nfalloff = "Linear"'),
    ],
)
def test_a_typed_file_reads_as_meant(tmp_path, text):
    (tmp_path / "t.toml").write_bytes(text.encode())
    assert load_tree(tmp_path / "t.toml") == MEANT


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("radius", "raduis", r'tree.of\[2\]: unknown key "raduis". Did you mean "radius"'),
        ("radius = 4.0", "", r"tree.of\[2\].radius: is missing"),
        ("4.0", "-4", r"tree.of\[2\]: radius: should be 0 or more"),
        ('"terrain"', '"terain"', 'Did you mean "terrain"'),
        ('node = "sum"', "", "tree.node: is missing"),
        ('"sum"', '"product"', "It is for a sum's children"),
        ('"sum"', '"normalise"', "times|should be one node"),
        ("$fear", "$feer", 'has no "feer". Did you mean "fear"'),
        ("high = 5", "hihg = 5", 'gene "fear": unknown key "hihg"'),
        ("high = 5", "high = -5", "should be below high"),
        ("[genes]", "format = 2\n[genes]", "needs a newer searoom"),
        ('enemy"\nradius = 4.0\n', "ene", "not valid TOML"),
    ],
)
def test_a_mistake_is_named_with_its_file_and_place(tmp_path, old, new, message):
    (tmp_path / "t.toml").write_text(TYPED.replace(old, new))
    with pytest.raises(InputError, match=f"t.toml: .*({message})"):
        load_tree(tmp_path / "t.toml")


def test_a_tree_nested_without_end_is_refused():
    table = {"node": "normalise"}
    table["of"] = table
    with pytest.raises(InputError, match="deeper than the limit"):
        tree_from_dict({"tree": table})
