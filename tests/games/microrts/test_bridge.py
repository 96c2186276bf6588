"""Our loop and our picture of a game, against the engine's own."""

import importlib.util
import json
import os
import signal
import subprocess
import sys

import numpy as np
import pytest

import searoom
from searoom.arena import check_game
from searoom.arena.match import play
from searoom.arena.orders import Orders
from searoom.arena.registry import open_scenario
from searoom.envs import PolicyPlayer
from searoom.errors import InputError, UserCodeError
from searoom.games.microrts.bots import BOTS
from searoom.games.microrts.engine import installation, java, unit_types
from searoom.games.microrts.match import MicroRtsMatch

from support import run_python, searoom_command

pytestmark = pytest.mark.usefixtures("brief_verdicts")
SMALL = "microrts/basesWorkers8x8A"
SEEDS = np.arange(2, dtype=np.uint64) << np.uint64(40)


def players(game, *names):
    return [game.builtin_player(f"microrts/{name}", seat) for seat, name in enumerate(names)]


@pytest.mark.parametrize(
    "bots",
    [("LightRush", "WorkerRush"), ("CRush_V2", "WorkerRush"), ("EconomyRush", "LightDefense")],
)
def test_bots_play_as_in_the_engines_own_loop_on_its_own_reading_of_the_map(bots):
    path = installation() / "maps/8x8/basesWorkers8x8A.xml"
    board = java("rts.PhysicalGameState").load(str(path), unit_types())
    for number, unit in enumerate(board.getUnits()):
        unit.setID(number)
    java("rts.units.Unit").next_ID = len(board.getUnits())
    state = java("rts.GameState")(board, unit_types())
    minds, is_over = [java(BOTS[name][0])(unit_types()) for name in bots], False
    while not is_over and state.getTime() < 3000:
        for action in [mind.getAction(seat, state) for seat, mind in enumerate(minds)]:
            state.issueSafe(action)
        is_over = state.cycle()
    game = open_scenario(SMALL)
    outcome = game.play(players(game, *bots), SEEDS[:1], 0)[0]
    assert (outcome["winner"], outcome["seconds"]) == (state.winner(), state.getTime() / 10)


def test_our_picture_is_the_engines_and_every_action_of_ours_is_legal():
    game, seen = open_scenario("microrts/basesWorkers12x12"), set()
    match = MicroRtsMatch(game.scenario, game._is_open, 0)

    def compare(_players):
        world, *_ = match.glimpse()
        state = match._state
        for piece, unit in zip(
            world.pieces[: world.status[0].pieces], state.getUnits(), strict=True
        ):
            facts = unit.getType().ID, unit.getPlayer(), unit.getX(), unit.getY()
            assert (piece.kind, piece.side, piece.x, piece.y) == facts
            assert (piece.health, piece.cargo) == (unit.getHitPoints(), unit.getResources())
            if assigned := state.getActionAssignment(unit):
                action = assigned.action
                assert (piece.action, piece.ends) == (
                    action.getType(),
                    assigned.time + action.ETA(unit),
                )
                seen.add((piece.side, piece.action))

    play(match, players(game, "admiral", "Passive"), lambda p: match.time % 7 or compare(p))
    # The engine turns an illegal action into waiting, which is action 0.
    assert {action for side, action in seen if side == 0} == {1, 2, 3, 4, 5}


def test_a_seed_gives_one_game_whatever_was_played_before_and_when_it_is_watched():
    game = open_scenario(SMALL)
    pair = players(game, "admiral", "WorkerRush")
    first, second = game.play(pair, SEEDS, 0)
    assert first != second
    assert game.play(pair, SEEDS[::-1].copy(), 0).tolist()[1][:3] == first.tolist()[:3]
    assert game.record(pair, int(SEEDS[0]), 0).times[-1] == first["seconds"]


def test_a_run_is_the_same_on_processes_and_resumes_and_the_screen_stays_clean(tmp_path):
    terms = {"against": ["WorkerRush"], "settings": {"population": 8, "games_each": 2}}
    short = tmp_path / "short.toml"
    short.write_text('game = "microrts"\nmap = "basesWorkers8x8A"\ncycles = 500')
    searoom.evolve(short, games=10, out=tmp_path, workers=1, progress=False, **terms)
    resumed = searoom.resume(tmp_path, games=20, workers=1, progress=False)
    brief = "from searoom.training import evaluation; evaluation.STAGES = 3"
    command = searoom_command(
        "evolve", short, "--games", 20, "--against", "microrts/workerrush", patch=brief
    )
    options = f"--set population=8 --set games_each=2 --workers 2 --json --out {tmp_path}/whole"
    done = subprocess.run([*command, *options.split()], capture_output=True, text=True, check=True)
    assert json.loads(done.stdout)["digest"] == resumed.digest
    assert all("games" in line or "compiling" in line for line in done.stderr.splitlines())


def test_a_missing_part_is_named_with_its_command(monkeypatch, tmp_path):
    command = searoom_command("match", SMALL, "Coac", "Mayari")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    (tmp_path / "jpype.py").write_text("raise ImportError")
    done = subprocess.run(command, capture_output=True)
    assert (done.returncode, b'pip install "searoom[microrts]"' in done.stderr) == (2, True)
    (tmp_path / "jpype.py").write_text(
        "JException, isJVMStarted = KeyError, bool\ndef startJVM(*_, **__): raise ValueError"
    )
    done = subprocess.run(command, capture_output=True)
    assert (done.returncode, b"openjdk-17" in done.stderr) == (2, True)
    monkeypatch.setattr(importlib.util, "find_spec", lambda _: None)
    with pytest.raises(InputError, match="--no-deps --ignore-requires-python gym-microrts"):
        open_scenario(SMALL)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('map = "basesWorker8x8A"', 'Did you mean "basesWorkers8x8A"'),
        ('map = "broken.xml"', "broken.xml: is not a microRTS map"),
        ("", "map: is missing"),
        ('land = ["..", ".."]', "player 0 has none"),
        ('land = ["#.", ".."]\nunits = [{type="Base", player=0, x=0, y=0}]', "not a free cell"),
        ('land = ["..", ".."]\nunits = [{type="Base", player=-1, x=0, y=0}]', "else 0 or 1"),
    ],
)
def test_a_bad_scenario_is_named(text, message, tmp_path):
    (tmp_path / "broken.xml").write_text('<rts.PhysicalGameState width="2" height="2"/>')
    (tmp_path / "mine.toml").write_text(f'game = "microrts"\n{text}')
    with pytest.raises(InputError, match=message):
        open_scenario(tmp_path / "mine.toml")


def test_a_bot_that_has_chance_of_its_own_follows_the_seed():
    game = open_scenario("microrts/basesWorkers24x24A")
    pair, seeds = players(game, "EconomyRush", "EconomyMilitaryRush"), SEEDS[[0, 0, 0, 1]]
    *same, other = (outcome.tobytes() for outcome in game.play(pair, seeds, 0))
    assert same == [same[0]] * 3 != [other] * 3


def test_a_player_does_not_see_orders_that_the_other_has_yet_to_begin():
    game = open_scenario(SMALL)
    match = MicroRtsMatch(game.scenario, game._is_open, 0)
    view = match.observe(0)
    orders, is_base = Orders(view), view.entities["kind"] == view.kinds.index("base")
    orders.train(np.flatnonzero(is_base & (view.entities["side"] == 0)), "worker")
    match.give(0, orders)
    assert [match.observe(seat).entities["queued"].sum() for seat in (0, 1)] == [1, 0]


def test_a_map_of_the_oldest_form_is_played():
    units = open_scenario("microrts/melee4x4Mixed2").scenario.units
    assert [unit.type for unit in units] == ["light", "heavy"] * 2


def test_a_process_with_the_engine_in_it_can_be_ended(tmp_path):
    code = "import signal; from searoom.games.microrts.engine import unit_types as u; u(); "
    done = subprocess.run([sys.executable, "-c", code + "signal.raise_signal(15)"], cwd=tmp_path)
    assert done.returncode == -signal.SIGTERM


def test_python_ends_after_a_thread_started_the_engine_and_a_fork_is_refused():
    code = f"""
import os, threading, searoom
play = lambda: print(searoom.match("{SMALL}", "WorkerRush", "Passive", games=1, workers=1).wins)
(thread := threading.Thread(target=play)).start(), thread.join()
if hasattr(os, "fork") and not os.fork():
    try: play()
    except searoom.SearoomError as error: print(error, flush=True)
    os._exit(0)
os.wait()
"""
    done = subprocess.run(
        [sys.executable, "-uc", code], capture_output=True, text=True, timeout=120
    )
    assert done.stdout.startswith("(1, 0)\nJava does not survive a fork")


def test_a_policy_is_refused():
    with pytest.raises(UserCodeError, match="microRTS has its own"):
        searoom.match(SMALL, PolicyPlayer(lambda _: 0), "Passive", workers=1)


def test_jitter_is_refused():
    with pytest.raises(InputError, match="starts of microrts do not move"):
        searoom.match(SMALL, "admiral", "Passive", jitter=1, workers=1)


def test_the_replay_shows_the_battle_and_the_admirals_maps(tmp_path, open_page):
    page_file = tmp_path / "game.html"
    result = searoom.match(
        "microrts/basesWorkers16x16", "admiral", "LightRush", games=2, workers=1, replay=page_file
    )
    assert result.wins == (2, 0)
    page = open_page(page_file, "t=30")
    page.get_by_text("Graph", exact=True).click()
    page.get_by_text("capture resource").first.wait_for()
    page.get_by_title("Blue's first barracks").click()
    assert "order 1 barracks" in page.text_content("#action-rows")
    page.get_by_text("Trees", exact=True).click()
    assert "attack" in page.text_content("#tree-names").lower()


def test_it_passes_check_game():
    assert check_game(SMALL, ["microrts/recruit", "microrts/WorkerRush"]) is None


def test_java_takes_the_users_options():
    options = java("java.lang.management.ManagementFactory").getRuntimeMXBean().getInputArguments()
    assert os.environ["SEAROOM_JAVA_OPTIONS"] in list(map(str, options))


def test_large_tournaments_can_be_rated_once_java_has_started():
    code = (
        "import numpy; from searoom.games.microrts.engine import unit_types; unit_types();"
        "print(numpy.linalg.solve(numpy.eye(200), numpy.ones(200)).sum())"
    )
    assert run_python(code).stdout.strip() == "200.0"
