"""Where a tuning run begins, how long it goes on, and the file that it leaves."""

import itertools
import json
from pathlib import Path
from types import SimpleNamespace

import pytest

import searoom
from searoom import Choice, Gene, Tuner
from searoom.errors import InputError, StorageError
from searoom.imai.genome import ALL_GENES, Genome
from searoom.micro.tactics import Tactics
from searoom.runs.store import RunStore
from searoom.spatial import load_tree

GENES = [Gene("x", 0, 10)]
TREE = """\ufeff# Keep off.\r
[Genes.fear]\r
low = 0  # none at all\r
high = 4\r
Default = 1\r
\r
[tree]\r
node = "constant"\r
value = "$fear"\r
"""


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def total(parameters, seed):
    return sum(parameters.values())


def tune(genes, **more):
    return searoom.tune(genes, total, **{"games": 30, "workers": 1, "progress": False} | more)


def test_a_trees_copy_keeps_its_comments_and_never_replaces_the_tree():
    Path("raid.toml").write_bytes(TREE.encode())
    result = tune("raid.toml", out=".")
    assert (result.file, Path("raid.toml").read_bytes()) == (Path("tuned/raid.toml"), TREE.encode())
    assert load_tree(result.file).genes == (Gene("fear", 0, 4, default=result.parameters["fear"]),)
    assert result.parameters["fear"] > 1
    assert "# none at all" in result.file.read_text()


def test_a_micro_player_is_tuned_in_the_genes_that_it_names():
    document = {"player": "micro", "about": "Mine.", "genes": {"Target_Health": -1.234, "fire": 1}}
    Path("champion.json").write_text(json.dumps(document))
    result = tune("champion.json")
    assert result.untuned_score.mean == pytest.approx(-0.234)
    assert result.file == result.run / "tuned/champion.json"
    assert Tactics.load(result.file).document()["genes"] == result.parameters
    assert json.loads((result.run / "champion.json").read_text()) == result.parameters
    assert json.loads(result.file.read_text())["about"] == "Mine."


def test_an_imai_is_tuned_in_its_familys_genes():
    Genome({"patience": 31.5}, control={"kiting": 1}).save("mine.json")
    with Tuner("mine.json", out="run") as tuner:
        first = tuner.ask().parameters
    assert first == {gene.name: gene.default for gene in ALL_GENES} | {"patience": 31.5}
    copy = json.loads(Path("run/mine.json").read_text())
    assert (copy["genes"], copy["control"]) == (first, {"kiting": 1})


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.toml", "[genes]", "no genes to tune"),
        ("a.toml", "[genes]\nx = {low = 0, hihg = 1}", 'a.toml: gene "x".*"high"'),
        ("a.toml", 'game = "flag"', "should be a tree"),
        ("a.json", '{"player": "weights", "genes": []}', "cannot be tuned"),
        ("a.txt", "", "should be a .toml or .json"),
    ],
)
def test_a_file_that_cannot_be_tuned_is_refused(name, text, message):
    Path(name).write_text(text)
    with pytest.raises(InputError, match=message):
        tune(name)


def test_a_stored_run_cannot_write_its_copy_elsewhere():
    Tuner(GENES, out="run").close()
    with RunStore.open(Path("run"), write=True) as store:
        store.update(file={"name": "../a.toml", "text": "[genes.x]"})
        store.commit()
    with pytest.raises(StorageError, match="damaged"):
        searoom.resume("run", score=total, workers=1)


def test_a_run_starts_from_an_earlier_one_or_its_champion():
    earlier = tune(GENES)
    assert tune(GENES, start=earlier.run, games=1).untuned_score.mean == earlier.score.mean > 5.1
    with Tuner(GENES, start=earlier.run / "champion.json") as tuner:
        assert tuner.ask().parameters == earlier.parameters


def test_a_start_is_fitted_to_genes_that_have_changed(capsys):
    genes = [*GENES, Gene("new", 0, 9, default=2), Choice("way", ["a", "b"], "b")]
    with Tuner(genes, start={"x": 12, "old": 1, "way": "c"}) as tuner:
        assert tuner.ask().parameters == {"x": 10, "new": 2, "way": "b"}
    lists = [line.rpartition(": ")[2] for line in capsys.readouterr().err.splitlines()]
    assert lists == ['"new".', '"old".', '"x", "way".']
    with pytest.raises(InputError, match="none of the genes"):
        Tuner(genes, start={"old": 1})


def test_coevolution_begins_at_a_start():
    with Tuner(GENES, start={"x": 1.5}, players=2, method="coevolution") as tuner:
        assert tuner.best == {"x": 1.5}


def test_minutes_end_a_run_that_equals_one_of_as_many_games(monkeypatch):
    """Here each game takes a second, and Ctrl-C comes in the fortieth."""
    clock, calls = SimpleNamespace(now=0), itertools.count(1)
    fake = SimpleNamespace(monotonic=lambda: clock.now)
    for module in "training.trainer", "runs.workers":
        monkeypatch.setattr(f"searoom.{module}.time", fake)

    def slow(parameters, seed):
        clock.now += 1
        if next(calls) == 40:
            raise KeyboardInterrupt
        return total(parameters, seed)

    with pytest.raises(KeyboardInterrupt):
        searoom.tune(GENES, slow, minutes=1, workers=1, out="run", progress=False)
    timed = searoom.resume("run", score=slow, workers=1, progress=False)
    assert 60 <= timed.games <= 64
    assert timed.digest == tune(GENES, games=timed.games).digest
    longer = searoom.resume("run", minutes=0.5, score=slow, workers=1, progress=False)
    assert 30 <= longer.games - timed.games <= 34


@pytest.mark.parametrize("limit", [{"minutes": 0}, {"timeout": -1}, {"timeout": float("nan")}])
def test_a_limit_must_be_positive(limit):
    with pytest.raises(InputError, match=next(iter(limit))):
        tune(GENES, **limit)
