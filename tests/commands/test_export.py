"""`searoom export` of a tree's file."""

import json
import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

import searoom
from searoom import Gene
from searoom.cli.commands import app
from searoom.errors import InputError
from searoom.spatial import Distance, Influence

import toolchains

TREE = Influence("us", radius=4) - Gene("fear", 0, 4) * Distance("them")
PAGE = Path(__file__).parents[2] / "docs/how-to/export.md"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    TREE.save("my raid.toml")


def export(*words):
    return CliRunner().invoke(app, ["export", *words], catch_exceptions=False)


@pytest.mark.parametrize(
    ("to", "file"), [("C++", "my_raid.h"), ("c#", "MyRaid.cs"), ("js", "my raid.mjs")]
)
def test_the_command_that_it_prints_checks_the_export(to, file):
    options = "--moves", "hex", "--wrap", "xy", "--only", "map", "--json"
    result = json.loads(export("my raid.toml", "--to", to, *options).stdout)
    assert result["file"] == f"exported/{file}"
    assert "hex moves, and wraps in x and y" in Path(result["file"]).read_text()
    assert "agree" in toolchains.succeed("exported", "sh", "-c", result["command"])


def test_an_edited_export_is_kept_and_an_unedited_one_replaced():
    file = searoom.export(TREE, "c", only="map").file
    searoom.export(2 * TREE, "c", only="map")
    assert not Path("exported/tree.kept.h").exists()
    file.write_text("// mine")
    searoom.export(TREE, "c", only="map")
    assert Path("exported/tree.kept.h").read_text() == "// mine"


@pytest.mark.parametrize(
    ("tree", "terms", "words"),
    [
        (TREE, {"to": "gdskript"}, 'Did you mean "gdscript"'),
        (TREE, {"only": ["maps"]}, 'Did you mean "map"'),
        (TREE, {"moves": 6}, "moves: should be one of"),
        (TREE, {"name": "../up"}, "cannot name a file"),
        ("gone.toml", {}, "gone.toml: cannot be read"),
        (Distance(1) + Distance("us"), {}, "some are numbers"),
        (Distance(2**40), {}, "32-bit"),
        (Influence(relation="self", radius=2).remember(1), {}, "a memory belongs to a side"),
    ],
)
def test_what_cannot_be_exported_is_named_and_nothing_is_written(tree, terms, words):
    with pytest.raises(InputError, match=re.escape(words)):
        searoom.export(tree, **{"to": "c"} | terms)
    assert not Path("exported").exists()


def test_the_docs_programs_run():
    for file, text in re.findall(r"as `(\S+)`:\n\n```\w+\n(.*?)```", PAGE.read_text(), re.DOTALL):
        Path(file).write_text(text)
    searoom.export("raid.toml", "c")
    searoom.export("raid.toml", "javascript", out="web")
    toolchains.succeed(".", "gcc", "-std=c99", *toolchains.WARNINGS, "game.c", "-lm")
    assert toolchains.succeed(".", "./a.out") == "go to 200, 120\n"
    assert toolchains.succeed(".", "node", "game.mjs").startswith("5.")


def test_a_tuning_run_stands_for_its_file_which_keeps_the_games_own_genes():
    text = Path("my raid.toml").read_text()
    Path("raid.toml").write_text(f"{text}\n[genes.speed]\nlow = 1\nhigh = 9\n")
    terms = {"games": 60, "workers": 1, "progress": False}
    first = searoom.tune("raid.toml", lambda genes, _: genes["speed"], out="first", **terms)
    assert first.gain.low == pytest.approx(first.parameters["speed"] - 5, abs=0.01)
    assert searoom.tune("first", lambda *_: 0, **terms).file.name == "raid.toml"
    exported = searoom.export("first/champion.json", "javascript", only="map")
    assert f"speed = {first.parameters['speed']}".removesuffix(".0") in exported.file.read_text()
    assert "agree" in toolchains.succeed("exported", "node", "raid.check.mjs")


def test_an_export_leaves_another_languages_check_passing():
    first = searoom.export(TREE, "javascript", only="map")
    searoom.export(2 * TREE, "c", only="map")
    assert "agree" in toolchains.succeed("exported", "sh", "-c", first.command)


def test_it_prints_a_check_for_godot_3_too():
    printed = export("my raid.toml", "--to", "gdscript", "--only", "map").stdout
    assert "Check it:  cd exported && godot --headless -s my_raid_check.gd" in printed
    assert "agree" in toolchains.succeed(".", "sh", "-c", printed.partition("Godot 3:")[2])
