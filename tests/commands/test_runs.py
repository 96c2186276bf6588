import contextlib
import json
import sqlite3
import tracemalloc

import pytest

import searoom
from searoom.errors import InputError, StorageError
from searoom.games.flag.game import FlagGame
from searoom.runs.outputs import HASHES
from searoom.runs.store import RunStore

from staging import SCENARIO

pytestmark = pytest.mark.usefixtures("brief_verdicts")
FULL_VERDICTS = FlagGame.info
FILES = [HASHES, "champion.json", "replay.html", "report.csv", "report.html", "run.sqlite"]


def tamper(run, statement):
    with contextlib.closing(sqlite3.connect(run / "run.sqlite")) as database, database:
        database.execute(statement)


@pytest.fixture
def run(tmp_path):
    return searoom.evolve("flag/line", games=300, out=tmp_path / "ma course").run


@pytest.mark.parametrize(
    "method", [pytest.param("default", marks=pytest.mark.renders_charts), "paper", "random"]
)
def test_one_digest_whatever_the_workers_and_however_often_it_is_extended(tmp_path, method):
    def evolve(name, games, workers):
        out = tmp_path / name / "run"
        return searoom.evolve("flag/nine", method=method, games=games, out=out, workers=workers)

    whole, pieces = evolve("whole", 7001, 1), evolve("pieces", 3, 2)
    for games, workers in ((2500, 5), (7001, 2), (None, 1)):
        pieces = searoom.resume(pieces.run, games=games, workers=workers)
    assert (pieces.games, pieces.digest, pieces.verdict) == (7001, whole.digest, whole.verdict)
    assert sorted(path.name for path in whole.run.iterdir()) == FILES
    for name in FILES[:-1]:
        assert (pieces.run / name).read_bytes() == (whole.run / name).read_bytes()


def test_another_seed_gives_another_run(tmp_path):
    runs = [searoom.evolve("flag/line", games=50, seed=n, out=tmp_path / str(n)) for n in (0, 1)]
    assert runs[0].digest != runs[1].digest


def test_the_champion_replays_to_its_quoted_result_on_games_it_never_met(tmp_path, monkeypatch):
    seeds, play = [], FlagGame.play_tactics

    def watched(game, tactics, factories, these, jitter):
        seeds.append(these.tolist())
        return play(game, tactics, factories, these, jitter)

    monkeypatch.setattr(FlagGame, "play_tactics", watched)
    monkeypatch.setattr(FlagGame, "info", FULL_VERDICTS)
    result = searoom.evolve("flag/two-rows", games=9000, seed=4, out=tmp_path, workers=1)
    played = [seed for batch in seeds for seed in batch]
    assert not set(played[:9000]) & set(played[9000:])
    assert 0 < result.verdict.champion.rate < 1
    for player in (tmp_path, tmp_path / "champion.json"):
        again = searoom.match("flag/two-rows", player, games=1000, seed=4)
        assert again.win_rate == result.verdict.champion


def test_a_run_goes_on_after_its_scenario_and_land_are_deleted(tmp_path):
    scenario, land = tmp_path / "s.toml", tmp_path / "land.txt"
    land.write_text(("#" + "." * 31 + "\n") * 32)
    scenario.write_text(SCENARIO.replace("flag =", 'land = "land.txt"\nflag ='))
    whole = searoom.evolve(scenario, games=900, out=tmp_path / "whole")
    searoom.evolve(scenario, games=400, out=tmp_path / "part")
    scenario.unlink()
    land.unlink()
    assert searoom.resume(tmp_path / "part", games=900).digest == whole.digest


def test_a_folder_that_holds_a_run_is_refused_and_untouched(run):
    before = {name: (run / name).read_bytes() for name in FILES}
    with pytest.raises(InputError, match=r"already holds a run.*searoom resume"):
        searoom.evolve("flag/screen", games=10, out=run)
    assert {path.name: path.read_bytes() for path in run.iterdir()} == before


def test_a_users_own_champion_file_is_not_replaced(tmp_path):
    (tmp_path / "champion.json").write_text("mine")
    with pytest.raises(InputError, match=r"holds a champion\.json"):
        searoom.evolve("flag/line", games=10, out=tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_runs_without_a_folder_each_get_a_new_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folders = [searoom.evolve("flag/line", games=10).run.as_posix() for _ in range(2)]
    assert folders == ["runs/line", "runs/line-2"]


def test_a_runs_link_that_leads_nowhere_is_an_error(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "runs").symlink_to(tmp_path / "gone")
    with pytest.raises(StorageError, match="runs: cannot be made"):
        searoom.evolve("flag/line", games=10)


def test_a_run_at_work_refuses_a_second_writer_but_can_be_read(run):
    with RunStore.open(run, write=True):
        with pytest.raises(InputError, match="another process"):
            searoom.resume(run, games=400)
        with pytest.raises(InputError, match="another process"):
            searoom.evolve("flag/line", out=run)
        assert searoom.match("flag/line", run, games=5).games == 5


@pytest.mark.parametrize(
    "arguments",
    [
        {"games": 0},
        {"games": 2.5},
        {"seed": -1},
        {"workers": 0},
        {"workers": "2"},
        {"settings": {"mutation": 0.2}},
        {"method": "papr"},
        {"settings": {"population": 1}},
    ],
)
def test_a_bad_argument_is_named_before_anything_is_written(tmp_path, arguments):
    with pytest.raises(InputError, match=f"{next(iter(arguments))}|--method paper"):
        searoom.evolve("flag/line", out=tmp_path / "run", **arguments)
    assert not list(tmp_path.iterdir())


def test_a_budget_below_what_was_played_is_refused(run):
    with pytest.raises(InputError, match="has played 300 already"):
        searoom.resume(run, games=200)


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("PRAGMA user_version = 2", "needs a newer searoom"),
        ("UPDATE facts SET json = '0' WHERE key = 'rules'", "version 0 of the rules"),
        ("UPDATE facts SET json = '9' WHERE key = 'seed'", "makes other choices"),
        ("DELETE FROM facts WHERE key = 'seed'", "metadata is damaged: seed: Field required"),
        ("UPDATE facts SET json = '[' WHERE key = 'seed'", "metadata is damaged: it is not JSON"),
        ("UPDATE facts SET json = '[]' WHERE key = 'scenarios'", "damaged: scenarios: should be"),
        ("UPDATE facts SET json = '[3]' WHERE key = 'rivals'", "damaged: rivals: 0: "),
        ("UPDATE batches SET outcomes = substr(outcomes, 1, 99)", "outcomes are damaged"),
    ],
)
def test_a_run_that_cannot_go_on_as_it_began_says_why(run, statement, message):
    tamper(run, statement)
    with pytest.raises(searoom.SearoomError, match=message):
        searoom.resume(run, games=400)


def test_a_file_that_is_no_store_is_named(tmp_path):
    (tmp_path / "run.sqlite").write_text("x" * 500)
    with pytest.raises(StorageError, match=r"run\.sqlite: file is not a database"):
        searoom.resume(tmp_path)


def test_the_champion_file_is_plain_json_with_a_format(run):
    champion = json.loads((run / "champion.json").read_text())
    assert (champion["format"], champion["game"], len(champion["boats"])) == (1, "flag", 5)


def test_memory_does_not_grow_with_the_budget(tmp_path, monkeypatch):
    monkeypatch.setattr("searoom.training.trainer.COMMIT_SECONDS", -1)
    brief = SCENARIO.replace("= 50", "= 0.1").replace("[29, 2]", "[11, 26]")
    (tmp_path / "s.toml").write_text(brief)
    held = []

    def note(at):
        if at.budget == 120_000 and at.games > 5000:
            held.append((at.games, tracemalloc.get_traced_memory()[0]))

    tracemalloc.start()
    try:
        searoom.evolve(
            tmp_path / "s.toml",
            games=120_000,
            out=tmp_path / "run",
            progress=note,
        )
    finally:
        tracemalloc.stop()
    (early_games, early), (late_games, late) = held[0], held[-1]
    assert late_games - early_games > 100_000
    assert late - early < 500_000
