"""What the studio refuses, and what it never loses."""

import contextlib
import http.client
import json
import signal
import socket
import subprocess
import time

import pytest
from studios import PATIENCE, RefusedError, Studio, wait_until
from websockets.exceptions import InvalidStatus

import searoom

from support import searoom_command


def status_of(studio, path, **headers):
    with contextlib.closing(http.client.HTTPConnection(studio.host)) as connection:
        connection.request("GET", path, headers=headers)
        return connection.getresponse().status


def begin(line):
    line.ask("start", scenario=line.ask("open", name="lagoon/open"), opponent="cadet", seat=0)
    line.ask("pace", is_paused=False, speed=8)


def test_a_foreign_host_or_origin_is_refused(studio):
    assert status_of(studio, "/") == 200
    assert status_of(studio, "/", Host="example.test") == 403
    assert status_of(studio, "/", Origin="http://example.test") == 403
    for origin in "http://example.test", "null", "http://127.0.0.1:1":
        with pytest.raises(InvalidStatus, match="403"), studio.line(origin=origin):
            pass


def test_nothing_outside_the_folder_is_read_or_written(studio, line):
    outside = studio.folder.parent
    (outside / "secret.toml").write_text('game = "flag"')
    (outside / "secret.map").write_text("type octile\nheight 2\nwidth 2\nmap\n..\n..\n")
    (studio.folder / "door").symlink_to(outside)
    (studio.folder / "notes.json").write_text("{}")
    flag, lagoon = (line.ask("open", name=name) for name in ("flag/line", "lagoon/open"))
    for folder in "..", "door", str(outside):
        for request, terms in [
            ("open", {"name": f"{folder}/secret.toml"}),
            ("open_drawing", {"name": f"{folder}/secret.toml"}),
            ("findings", {"run": folder}),
            ("save_scenario", {"name": "new", "draft": flag | {"land": f"{folder}/secret.map"}}),
            ("save_scenario", {"name": f"{folder}/new", "draft": flag}),
            ("save_player", {"name": f"{folder}/new", "player": {}}),
            ("run", {"run": folder}),
            ("resume", {"run": folder}),
            ("search", {"draft": flag | {"land": f"{folder}/secret.map"}, "how": "evolve"}),
            ("watch", {"scenario": flag | {"land": {"File": f"{folder}/a.png"}}, "cast": ["x"]}),
            ("watch", {"scenario": flag, "cast": [f"{folder}/player.json"]}),
            ("watch", {"scenario": lagoon | {"catalogue": f"{folder}/secret.toml"}, "cast": ["x"]}),
        ]:
            with pytest.raises(RefusedError, match="outside the folder"):
                line.ask(request, **terms)
    assert not list(outside.glob("new*"))
    for path in (
        "/files/../secret.toml",
        "/files/door/secret.toml",
        "/files/notes.json",
        "/../desk.py",
    ):
        assert status_of(studio, path) == 404


def test_a_games_page_is_served_but_not_its_journal_which_tells_what_fog_hides(studio):
    (studio.folder / "games").mkdir(exist_ok=True)
    for suffix, status in ("html", 200), ("json", 404):
        (studio.folder / f"games/one.{suffix}").write_text("{}")
        assert status_of(studio, f"/files/games/one.{suffix}") == status


def test_no_module_is_loaded_on_a_requests_word(studio, line):
    (studio.folder / "mine.py").write_text("open('loaded', 'w').close()")
    duel = line.ask("open", name="flag/duel")
    for request, terms in [
        ("start", {"scenario": duel, "opponent": "mine:Player", "seat": 0}),
        ("watch", {"scenario": duel, "cast": ["mine:Player", "rush"]}),
        ("search", {"draft": duel, "how": "explore", "against": "mine:Player"}),
    ]:
        with pytest.raises(RefusedError, match="not a built-in player"):
            line.ask(request, **terms)
    assert not (studio.folder / "loaded").exists()


def test_a_malformed_or_oversized_message_gets_an_error_and_the_game_goes_on(line):
    begin(line)
    order = '{"id": 1, "do": "order", "with": {"order": %s}}'
    for message in [
        *("", "[]", "{", b"\0", "[" * 100_000, " " * 3_000_000, '{"id": 1, "do": "__class__"}'),
        '{"id": 1, "do": "pace", "with": {"is_paused": true, "speed": 1000}}',
        order % "5",
        order % '{"action": "fly", "units": [1]}',
        order % '{"action": "move", "units": [0, 1, 2], "point": [NaN, 1]}',
        order % '{"action": "train", "units": [0, 1, 2], "kind": 1e30}',
    ]:
        with pytest.raises(RefusedError, match=r"^(?!The studio failed)"):
            line.send(message)
    assert line.next("frame")["frame"]["time"] < line.next("frame")["frame"]["time"]


def test_a_closed_tab_pauses_the_game(studio):
    with studio.line() as line:
        begin(line)
        first = line.next("frame")
    # Frames came until the socket closed, however long that took.
    left_at = [first, *map(json.loads, line.socket)][-1]["frame"]["time"]
    time.sleep(1.5)  # six seconds of the game
    with studio.line() as line:
        frame = line.ask("attend")["frame"]
    assert frame["is_paused"]
    assert left_at <= frame["time"] < left_at + 4


def test_a_search_outlives_its_tab_and_stops_and_resumes_as_one_run(studio, tmp_path):
    def games():
        with contextlib.suppress(RefusedError):
            return line.ask("run", run=run)["games"]
        return 0

    def stop():
        line.ask("stop")
        wait_until(lambda: not line.ask("status")["is_running"])

    with studio.line() as line:
        run = line.ask("search", draft=line.ask("open", name="flag/line"), how="evolve")
    with studio.line() as line:
        wait_until(games)
        stop()
        stopped_at = games()
        line.ask("resume", run=run)
        wait_until(lambda: games() > stopped_at)
        stop()
        terms = {"games": games() + 500, "progress": False}
    whole = searoom.evolve("flag/line", out=tmp_path, **terms)
    assert searoom.resume(studio.folder / run, **terms).digest == whole.digest


@pytest.mark.parametrize("ending", ["SIGINT SIGINT", "SIGHUP", "SIGTERM"])
def test_stopping_saves_the_game_and_a_named_scenario_is_offered(tmp_path, ending):
    with contextlib.closing(Studio(tmp_path, "flag/duel")) as studio, studio.line() as line:
        named = line.ask("open", name=line.ask("hello")["named"])
        line.ask("start", scenario=named, opponent="rush", seat=0)
        line.ask("order", order={"weights": [[0] * 10 + [-50]] * 5})
        for name in ending.split():
            studio.process.send_signal(getattr(signal, name))
            time.sleep(0.05)
        studio.process.wait(PATIENCE)
    (game,) = tmp_path.glob("games/*.json")
    assert json.loads(game.read_text())["end"] == "unfinished"


def test_a_port_that_is_taken_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        command = searoom_command("studio", "--port", taken.getsockname()[1], "--no-browser")
        done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, "Choose another --port" in done.stderr) == (2, True)
