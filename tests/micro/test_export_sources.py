"""What `export` takes as a player, and what it refuses."""

import json
import sys

import pytest

import searoom
from searoom.commands._exportables import find_exportable
from searoom.errors import InputError
from searoom.micro import Tactics, built_in_tactics

PLAYER = {"format": 1, "player": "micro", "genes": {"fire": 1, "to foe": 0}}
ONE_GENE = {"genes": {"rate": {"low": 0, "high": 1}}}
ANSWERING = """
import json, sys
for line in sys.stdin:
    game = json.loads(line)
    print(json.dumps({"id": game["id"], "score": game["parameters"]["fire"]}), flush=True)
"""


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_run_is_its_champion_under_the_folders_name(tmp_path):
    (tmp_path / "raiders").mkdir()
    (tmp_path / "raiders/champion.json").write_text(json.dumps(PLAYER))
    tactics, stem, _ = find_exportable("raiders")
    assert ([gene.name for gene in tactics.named_genes], stem) == (["to foe", "fire"], "raiders")


def test_a_tuning_run_is_its_tuned_copy(tmp_path):
    (tmp_path / "guard.json").write_text(json.dumps(PLAYER))
    command = searoom.Program([sys.executable, "-c", ANSWERING])
    searoom.tune("guard.json", command, games=60, workers=1, out="run", progress=False)
    tactics, stem, _ = find_exportable("run")
    assert (tactics.genes, stem) == (Tactics.load("run/guard.json").genes, "guard")
    assert tactics.genes["fire"] > 1


def test_a_built_in_player_needs_no_jax(monkeypatch):
    monkeypatch.setitem(sys.modules, "jax", None)
    tactics, stem, _ = find_exportable("smax/veteran")
    assert (tactics.genes["target my share"] != 0, stem) == (True, "veteran")


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("lagoon/admiral", "IMAI, which is out of scope"),
        ({"player": "IMAI", "genes": {}}, "IMAI, which is out of scope"),
        ("flag/convoy", "for its own game"),
        ({"game": "flag", "boats": []}, "is a tactic"),
        (ONE_GENE, "only genes"),
        ({"sides": [PLAYER, PLAYER]}, 'two "sides"'),
        ("smax/vetran", 'Did you mean "smax/veteran"'),
        ("smax/specialist", "smax/SCENARIO/specialist"),
        ("veteran", "no file, run, or built-in player"),
        (".", "holds no champion.json"),
        (7, "source: should be"),
    ],
)
def test_all_else_is_refused_with_its_cause(source, cause, tmp_path):
    if isinstance(source, dict):
        (tmp_path / "given.json").write_text(json.dumps(source))
    with pytest.raises(InputError, match=cause):
        searoom.export("given.json" if isinstance(source, dict) else source, "c")
    assert not (tmp_path / "exported").exists()


@pytest.mark.parametrize("option", [{"moves": "hex"}, {"wrap": "x"}, {"only": ["map"]}])
def test_a_trees_options_are_refused(option):
    with pytest.raises(InputError, match=f"{next(iter(option))}: is for trees"):
        searoom.export(Tactics({}), "c", **option)


@pytest.mark.parametrize("name", ["veteran", "lagoon/admiral", None])
def test_only_a_micro_player_has_tactics(name):
    with pytest.raises(InputError, match=r"GAME/PLAYER|not a micro player"):
        built_in_tactics(name)
