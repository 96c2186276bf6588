"""Users' own bots, compiled here and entered as `bot.jar:some.Class`."""

import dataclasses
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import cloudpickle
import numpy as np
import pytest

import searoom
from searoom.arena.registry import open_scenario
from searoom.arena.user_player import FILE_AND_NAME
from searoom.errors import InputError, UserCodeError
from searoom.games.microrts import jars
from searoom.games.microrts.engine import engine_jar
from searoom.games.microrts.game import MicroRtsGame
from searoom.runs.processes import Processes
from searoom.training.match_runner import open_workers
from searoom.training.players import find_player

from support import lacking

pytestmark = pytest.mark.usefixtures("brief_verdicts")
SMALL = "microrts/basesWorkers8x8A"
QUIET = {"workers": 1, "progress": False}
IMPORTS = "import rts.*; import rts.units.*; import ai.abstraction.*;"
IDLE = "public PlayerAction getAction(int seat, GameState state) { %s return new PlayerAction(); }"


def bot(name, body="", setup="", parent="WorkerRush"):
    constructor = f"public {name}(UnitTypeTable types) {{ super(types); {setup} }}"
    return f"class {name} extends {parent} {{ {constructor} {body} }}"


# By the class's name. `mine.Bot` is as eager as its jar's `Mood`.
SOURCES = {
    "mine.Bot": bot(
        "Bot",
        "public PlayerAction getAction(int seat, GameState state) { return "
        'Mood.word().equals("eager") ? super.getAction(seat, state) : new PlayerAction(); }',
    ),
    "mine.Mood": 'class Mood { static String word() { return "eager"; } }',
    "mine.Bare": "class Bare extends WorkerRush { public Bare() { super(null); } }",
    "mine.Vague": f"abstract {bot('Vague')}",
    "mine.Thrower": bot("Thrower", setup='Integer.parseInt("no weights");'),
    "mine.Reader": bot(
        "Reader",
        'public void preGameAnalysis(GameState s, long t) { throw new Error("no map"); }',
    ),
    "mine.Clumsy": bot("Clumsy", IDLE % "int[] none = {}; none[seat] = 1;"),
    "mayariBot.mayari": bot("mayari", IDLE % ""),
    "ai.abstraction.LightRush": bot("LightRush", IDLE % ""),
    # `Harvest.target` is private to its package.
    "ai.abstraction.Insider": bot(
        "Insider", setup="new Harvest(null, null, null, pf).target = null;"
    ),
}


@pytest.fixture(scope="module")
def classes(tmp_path_factory):
    """The compiled files, by their names in a jar."""
    if not shutil.which("javac"):
        lacking("javac is missing: install a JDK.")
    folder = tmp_path_factory.mktemp("java")
    for name, text in SOURCES.items():
        package, _, short = name.rpartition(".")
        (folder / f"{short}.java").write_text(f"package {package}; {IMPORTS} public {text}")
    options = "-J-XX:TieredStopAtLevel=1", "-proc:none", "-cp", engine_jar(), "-d", folder
    subprocess.run(["javac", *options, *folder.glob("*.java")], check=True)
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*.class")}


@pytest.fixture(autouse=True)
def build(classes, tmp_path, monkeypatch):
    """Write a jar. In `changes`, None leaves a file out."""

    def build_jar(file, changes=None, mood=b"eager"):
        Path(file).parent.mkdir(exist_ok=True)
        moods = {"mine/Mood.class": classes["mine/Mood.class"].replace(b"eager", mood)}
        with zipfile.ZipFile(file, "w") as jar:
            for name, contents in (classes | moods | (changes or {})).items():
                if contents is not None:
                    jar.writestr(zipfile.ZipInfo(name), contents)

    monkeypatch.chdir(tmp_path)
    Path("short.toml").write_text('game = "microrts"\nmap = "basesWorkers8x8A"\ncycles = 400')
    build_jar("bot.jar")
    return build_jar


def duel(first, second="Passive", **more):
    return searoom.match("short.toml", first, second, **{"games": 1} | QUIET | more)


@pytest.mark.parametrize(
    ("file", "name"),
    [
        ("bot.jar", "mine.Bot"),
        ("my böts/Bot v1.2.JAR", "mine/Bot.class"),
        ("./bot.jar", "mine\\Bot"),
        ("bot.jar", "ai.abstraction.Insider"),
    ],
)
def test_a_bot_plays_as_the_built_in_that_it_extends_however_it_is_spelt(build, file, name):
    build(file)
    result = duel(f"{file}:{name}")
    assert (result.digest, result.wins) == (duel("WorkerRush").digest, (1, 0))


def test_a_drive_letter_is_part_of_the_file():
    parts = FILE_AND_NAME.fullmatch(r"C:\my.bots\bot.jar:mine.Bot")
    assert (parts["file"], parts["name"]) == (r"C:\my.bots\bot.jar", "mine.Bot")
    assert FILE_AND_NAME.fullmatch(r"C:\my.bots\bot.jar")["name"] is None


@pytest.mark.parametrize("name", ["mayariBot.mayari", "ai.abstraction.LightRush"])
def test_a_changed_copy_of_a_built_in_bot_is_the_one_that_plays(name):
    assert duel(f"bot.jar:{name}").means["harvested"] == [0, 0]
    assert duel(name.rpartition(".")[2]).means["harvested"][0] > 0


def test_a_jar_with_its_own_microrts_plays_by_the_engines_rules(build):
    with zipfile.ZipFile(engine_jar()) as engine:
        copy = {n: engine.read(n) for n in engine.namelist() if n.startswith(("ai/", "rts/"))}
    build("fat.jar", copy | {"rts/GameState.class": b"other rules"})
    assert duel("fat.jar:mine.Bot").digest == duel("WorkerRush").digest
    with pytest.raises(InputError, match=r"mine\.Bot") as caught:
        duel("fat.jar")
    assert "HeavyRush" not in str(caught.value)


def test_two_versions_of_one_class_meet_and_the_pages_tell_them_apart(build, tmp_path):
    build("old/bot.jar", mood=b"tired")
    players = ["bot.jar:mine.Bot", "old/bot.jar:mine.Bot"]
    standings = searoom.tournament("short.toml", players=players, games=2, out="cup", **QUIET)
    assert (standings.players, standings.score[0][1]) == (players, 1)
    assert players[1] in standings.page.read_text(encoding="utf-8")
    replay = duel(f"{tmp_path / 'bot.jar'}:mine/Bot", replay="game.html").replay
    page = replay.read_text(encoding="utf-8")
    assert "bot.jar:mine.Bot" in page
    assert str(tmp_path) not in page


def test_a_rebuilt_jar_counts_from_the_next_call_and_a_job_needs_no_file(build):
    game = open_scenario("short.toml")
    players = [find_player(game, name) for name in ("bot.jar:mine.Bot", "Passive")]
    job = cloudpickle.dumps([player.seated(game, seat) for seat, player in enumerate(players)])
    build("bot.jar", mood=b"tired")
    assert duel("bot.jar:mine.Bot").draws == 1
    Path("bot.jar").unlink()
    assert game.play(cloudpickle.loads(job), np.zeros(1, np.uint64), 0)["winner"] == 0


def test_several_workers_play_the_same_games():
    game, players = open_scenario(SMALL), ("bot.jar:mine.Bot", "EconomyRush")
    with open_workers(2, None, game, [find_player(game, players[0])]) as workers:
        assert isinstance(workers, Processes)
    assert duel(*players, games=2, workers=2).digest == duel(*players, games=2).digest


@pytest.mark.parametrize(
    ("player", "error", "words"),
    [
        ("gone.jar:mine.Bot", InputError, "gone.jar: cannot be read"),
        ("Bot.java", InputError, "build a jar of it"),
        ("text.jar:mine.Bot", InputError, "text.jar: is not a jar"),
        ("bot.jar", InputError, "name the bot too, as bot.jar:some.Class. Choose from: ai."),
        (
            "bot.jar:Bot",
            InputError,
            'bot.jar:Bot: the jar has no such class. Did you mean "mine.Bot"',
        ),
        ("bot.jar:mine.Bott", InputError, 'Did you mean "mine.Bot"'),
        ("bot.jar:ai.abstraction.HeavyRush", InputError, "the jar has no such class"),
        ("bot.jar:mine.Mood", InputError, "does not extend ai.core.AI"),
        ("bot.jar:mine.Bare", InputError, "needs a constructor that takes a UnitTypeTable"),
        ("bot.jar:mine.Vague", InputError, "is abstract"),
        (
            "bot.jar:mine.Thrower",
            UserCodeError,
            '"no weights" at mine.Thrower.<init>(Thrower.java:1)',
        ),
        ("bot.jar:mine.Reader", UserCodeError, "bot.jar:mine.Reader threw java.lang.Error: no map"),
        ("new.jar:mine.Bot", InputError, "was compiled for a newer Java"),
        ("part.jar:mine.Bot", UserCodeError, "NoClassDefFoundError: mine/Mood. Build it against"),
    ],
)
def test_a_bot_that_cannot_play_is_refused_with_the_cause(build, classes, player, error, words):
    Path("text.jar").write_text("class Bot {}")
    compiled = classes["mine/Bot.class"]
    build("new.jar", {"mine/Bot.class": compiled[:7] + b"\xff" + compiled[8:]})
    build("part.jar", {"mine/Mood.class": None})
    with pytest.raises(error, match=re.escape(words)):
        duel(player)


def test_a_jar_is_refused_by_another_game_and_over_the_limit(monkeypatch):
    with pytest.raises(InputError, match=r"the game lagoon takes no player as FILE\.jar:NAME"):
        searoom.match("lagoon/generated-1", "bot.jar:mine.Bot", "rush", **QUIET)
    monkeypatch.setattr(jars, "MAX_JAR_BYTES", 100)
    with pytest.raises(InputError, match="over the limit"):
        duel("bot.jar:mine.Bot")


def test_a_python_module_called_jar_is_still_python(monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    Path("pickled").mkdir()
    Path("pickled/jar.py").write_text("class Idle:\n    def act(self, view): pass")
    assert duel("pickled.jar:Idle").draws == 1


def test_a_bots_exceptions_in_play_are_counted_and_each_is_shown_once(capsys):
    assert duel("bot.jar:mine.Clumsy").means["bot_errors"] == [400, 0]
    assert capsys.readouterr().err.count("length 0 at mine.Clumsy.getAction(Clumsy.java:1)") == 1


def test_a_run_loads_its_jar_again_only_for_whoever_named_it_there(build, tmp_path, monkeypatch):
    Path("short.toml").write_text('game = "microrts"\nmap = "basesWorkers8x8A"\ncycles = 60')
    brief = dataclasses.replace(MicroRtsGame.info, fresh_games=2, hand_coded=("microrts/Passive",))
    monkeypatch.setattr(MicroRtsGame, "info", brief)
    build("my bots/bot.jar")
    player, run = "my bots/bot.jar:mine.Bot", tmp_path / "run"
    settings = {"self_play": False, "population": 8, "games_each": 2}
    terms = {"against": [player], "settings": settings} | QUIET
    whole = searoom.evolve("short.toml", games=32, out="whole", **terms)
    searoom.evolve("short.toml", games=8, out=run, **terms)
    searoom.resume(run, games=16, **QUIET)
    assert "bot.jar:mine.Bot" in (run / "report.html").read_text(encoding="utf-8")

    monkeypatch.setenv("SEAROOM_DATA_DIR", str(tmp_path / "someone else"))
    with monkeypatch.context() as patch:
        patch.setattr(jars, "_read_jar", pytest.fail)
        with pytest.raises(InputError, match=f"--against .{player}.\nIn Python"):
            searoom.resume(run, games=24, **QUIET)
    Path("my bots/bot.jar").unlink()
    with pytest.raises(InputError, match=r"There is no my bots/bot\.jar in this folder"):
        searoom.resume(run, games=24, **QUIET)
    build("tired.jar", mood=b"tired")
    with pytest.raises(InputError, match="scores differently"):
        searoom.resume(run, games=24, against=["tired.jar:mine.Bot"], **QUIET)
    searoom.resume(run, games=24, against=["bot.jar:mine/Bot"], **QUIET)
    assert searoom.resume(run, games=32, **QUIET).digest == whole.digest
