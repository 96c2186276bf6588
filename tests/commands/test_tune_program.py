import contextlib
import json
import os
import re
import signal
import subprocess
import sys
import time
import tomllib
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

import searoom
from searoom import Gene, Program
from searoom.cli.commands import app
from searoom.errors import InputError, UserCodeError
from searoom.runs.program_log import MAX_BYTES
from searoom.runs.store import RunStore
from searoom.training.program import ProgramProcess

from support import searoom_command

GENES = [Gene("x", 0, 10)]
SOURCE = """
import json, os, subprocess, sys, time
{before}
for line in sys.stdin:
    request = json.loads(line)
    id, x = request["id"], request["parameters"]["x"]
    score = -abs(x - 7)
    {each}
    print(json.dumps(dict(id=id, score=score)), flush={flush})
{after}
"""
# One grandchild stays in the program's process group, and one leaves it and is orphaned.
FAMILY = """
child = subprocess.Popen(["sleep", "600"])
stray = subprocess.run(
    ["sh", "-c", "sleep 600 >/dev/null & echo $!"], stdout=subprocess.PIPE, start_new_session=True
)
with open("pids", "a") as file:
    print(os.getpid(), os.getppid(), child.pid, int(stray.stdout), file=file)
"""
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux adopts strays")


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("genes.toml").write_text("[genes]\nx = { low = 0, high = 10 }\n")


def program(each="", before="", after="", flush=True):
    source = SOURCE.format(each=each, before=before, after=after, flush=flush)
    return Program([sys.executable, "-I", "-S", "-c", source])


def tune(score, genes=GENES, **more):
    options = {"games": 30, "out": "run", "workers": 2, "progress": False}
    return searoom.tune(genes, score, **options | more)


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return tune(lambda p, _: -abs(p["x"] - 7), workers=1, out=tmp_path_factory.mktemp("whole"))


def living():
    pids = Path("pids").read_text().split()
    assert pids
    states = []
    for pid in pids:
        with contextlib.suppress(FileNotFoundError, ProcessLookupError):
            states.append(Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0])
    return [state for state in states if state != "Z"]


def comes_true(condition):
    deadline = time.monotonic() + 120
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def test_the_command_tunes_and_resumes_only_when_given_the_program_again(whole):
    def run(*words):
        return CliRunner().invoke(app, words, catch_exceptions=False)

    command = program(before="open('starts', 'a').write('.')").command
    first = run("tune", "genes.toml", "--games", "9", "--workers", "1", "--", *command, "--json")
    assert f"Tuned file:  {Path('runs/genes/genes.toml')}" in first.stdout
    refused = run("resume", "runs/genes", "--games", "30")
    assert refused.exit_code == 2
    assert "--games 30 -- COMMAND" in refused.stderr
    assert Path("starts").read_text() == "."
    assert b"starts" not in Path("runs/genes/run.sqlite").read_bytes()
    done = json.loads(run("resume", "runs/genes", "--games", "30", "--json", "--", *command).stdout)
    assert (done["digest"], done["parameters"]) == (whole.digest, whole.parameters)
    assert done["score"]["mean"] == whole.score.mean
    tuned = tomllib.loads(Path(done["file"]).read_text())["genes"]["x"]
    assert tuned == {"low": 0, "high": 10, "default": whole.parameters["x"]}


def test_an_answers_keys_may_have_capitals(whole):
    answering = program("print(json.dumps(dict(Id=id, Score=score)), flush=True); continue")
    assert tune(answering, workers=1, timeout=2).digest == whole.digest


def test_a_log_line_that_was_taken_for_an_answer_ends_the_run_for_good():
    logging = program("id == 25 and print(json.dumps(dict(Id=id, Score=50, Turn=1)))")
    both = r'25 twice.*"Score": 50.*"score": -.*standard error.*new run.*--from run'
    with pytest.raises(UserCodeError, match=both) as raised:
        tune(logging, workers=1)
    assert "resume" not in str(raised.value)
    with pytest.raises(InputError, match=r"twice.*false score.*--from run"):
        searoom.resume("run", score=program(), progress=False)
    assert tune(program(), start="run", out="again").games == 30


@pytest.mark.parametrize("stray", ["dict(id=None, score=50)", "dict(id=id - 1, score=last)"])
def test_a_stray_line_that_changes_no_score_costs_only_a_second_try(whole, stray):
    each = f"id == 25 and print(json.dumps({stray})); last = score"
    assert tune(program(each), workers=1).digest == whole.digest


def test_an_answer_too_many_in_the_last_game_is_reported(monkeypatch, capsys):
    monkeypatch.setattr("searoom.training.program.EXIT_SECONDS", 60)
    tune(program(after="print(json.dumps(dict(id=id, score=99)))"), games=1, workers=1)
    assert re.search(r'one answer too many: .*"score": 99', capsys.readouterr().err)


def test_an_engines_habits_change_nothing(whole):
    noise = r"""
os.write(1, b"Engine v3\r\n\xff\xfe\0\n" + b"x" * 5_000_000 + b"\n[1]\n" + b"[" * 9999 + b"\n")
os.write(2, b"y" * 3_000_000 + b"\n")
sys.stdout.reconfigure(newline="\r\n")
"""
    each = r"""id = float(id); print(line, '{"score": 9}', end="\n50%\r\x1b[0m", sep="")"""
    each += """; print(json.dumps(dict(id=id, score=99)), file=sys.stderr)"""
    result = tune(program(each, noise, after="print('goodbye')"), workers=1)
    assert (result.digest, any(result.failed.values())) == (whole.digest, False)
    assert b"goodbye" in Path("run/program.log").read_bytes()
    assert sum(log.stat().st_size for log in Path("run").glob("*.log")) <= 2 * MAX_BYTES


@on_linux
def test_starting_is_not_on_a_games_clock(whole):
    assert tune(program(before="time.sleep(1)"), timeout=0.7).digest == whole.digest


@pytest.mark.parametrize(
    ("faulty", "message"),
    [
        ({"each": "time.sleep(600)"}, "no answer within the timeout of 0.1 s"),
        ({"each": "sys.exit('no map')"}, "exit status 1 before it answered.*\n    no map\n"),
        ({"each": "os.kill(os.getpid(), 9)"}, "signal SIGKILL"),
        ({"each": "id = 0"}, "wrong id: 0 in place of"),
        ({"each": "score = float('nan')"}, "the score NaN"),
        ({"each": "score = 'good'"}, 'the score "good"'),
        ({"each": """print('{"id": 1, "score": 1,5}')"""}, "not valid JSON"),
        ({"each": "print(json.dumps(dict(id=id, log='x' * 10**6, score=1)))"}, "limit of 64 kB"),
        ({"flush": False}, "flush its output"),
    ],
)
def test_a_broken_program_stops_the_run_with_the_cause(faulty, message):
    timeout = 0.1 if "timeout" in message or "flush" in faulty else None
    with pytest.raises(UserCodeError, match=rf"(?s)failed.*{message}.*seed \d+.*resume run -- "):
        tune(program(**faulty), timeout=timeout, workers=6)
    with RunStore.open(Path("run")) as store:
        assert store.metadata().games == 0


def test_a_dead_programs_first_errors_are_quoted_and_no_line_is_repeated(capsys):
    lines = ["ERROR: no locale", "SCRIPT ERROR: no squad.gd", "ERROR: reload", "At: a.gd", "At: b"]
    lines += ["SCRIPT ERROR: a cycle", "At: c.gd"] * 3
    Path("lines").write_text("\n".join(lines))
    with pytest.raises(UserCodeError) as raised:
        tune(program("sys.exit(open('lines').read())"), workers=1)
    for text in (str(raised.value), capsys.readouterr().err):
        assert [text.count(words) for words in ("no squad.gd", "a cycle", "c.gd")] == [1, 1, 1]


def test_a_programs_error_stands_alone_and_the_parameters_go_to_the_log(capsys):
    with pytest.raises(UserCodeError) as raised:
        tune(program(r"sys.exit('SCRIPT ERROR: no \x1b[2Jmap')"), workers=1)
    for text in (str(raised.value), capsys.readouterr().err):
        assert r"    SCRIPT ERROR: no \x1b[2Jmap" in text.splitlines()
        assert '{"x"' not in text
    seed = re.search(r"seed \d+", str(raised.value))[0]
    assert re.search(f'{{"x": .*}} with {seed}', Path("run/program.log").read_text())


def test_a_program_that_breaks_midway_loses_nothing(whole):
    with pytest.raises(UserCodeError, match="10 games in a row failed"):
        tune(program("assert id <= 15"), workers=1)
    with RunStore.open(Path("run")) as store:
        assert 12 <= store.metadata().games <= 15
    assert searoom.resume("run", score=program()).digest == whole.digest


def test_a_game_that_fails_once_is_played_again(whole, capsys):
    result = tune(program("assert id != 5"))
    assert (result.digest, result.failed["search"]) == (whole.digest, 0)
    assert "second try" in capsys.readouterr().err


def test_a_hung_game_is_stored_as_failed_and_not_played_again():
    hangs = program("if id in (3, 4): time.sleep(600)")
    first = tune(hangs, timeout=0.4, workers=1, games=10)
    with RunStore.open(first.run) as store:
        scores = np.concatenate([batch.outcomes["score"] for batch in store.batches()])
    assert np.flatnonzero(np.isnan(scores)).tolist() == [2]
    log = Path("run/program.log").read_text()
    x, seed = re.search(r'{"x": (.*)} with seed (\d+)', log).groups()
    watchful = program(f"assert (x, request['seed']) != ({x}, {seed}), open('again', 'w')")
    assert searoom.resume("run", games=12, score=watchful, timeout=60).failed["search"] == 1
    assert not Path("again").exists()


def test_a_program_that_never_reads_cannot_block_a_long_request(monkeypatch):
    monkeypatch.setattr("searoom.training.program.START_SECONDS", 0.3)
    genes = [Gene(f"{number:0200}", 0, 1) for number in range(400)]
    with pytest.raises(UserCodeError, match="did not read its first request"):
        tune(program(before="time.sleep(600)"), genes, timeout=0.3)


def test_a_wait_for_the_first_answer_is_explained(monkeypatch, capsys):
    monkeypatch.setattr("searoom.training.slow_games.FIRST_SECONDS", 0.1)
    tune(program("time.sleep(0.4 * (id == 1))"), games=1, workers=1)
    assert "No answer has come yet. A program must print" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (["no-such-engine"], 'no program "no-such-engine"'),
        (["python game.py"], "give its words separately"),
        (["./genes.toml"], "not executable"),
        ("python game.py", "should be a list"),
        ([], "should be a list"),
    ],
)
def test_a_bad_command_is_refused_before_anything_is_written(command, message):
    with pytest.raises(InputError, match=message):
        tune(Program(command))
    assert not Path("run").exists()


def test_a_link_in_place_of_the_log_is_not_followed():
    tune(program(), games=1)
    Path("run/program.log").symlink_to(Path("genes.toml").absolute())
    searoom.resume("run", games=2, score=program(before="print('banner')"))
    assert "banner" in Path("run/program.log").read_text()
    assert "banner" not in Path("genes.toml").read_text()


@on_linux
def test_no_process_outlives_a_crash_a_timeout_or_the_end(monkeypatch):
    monkeypatch.setattr("searoom.training.program.EXIT_SECONDS", 0.2)
    each = "assert id != 2; time.sleep(600 * (id == 5))"
    tune(program(each, FAMILY, after="time.sleep(600)"), timeout=0.5, workers=1, games=6)
    assert len(Path("pids").read_text().splitlines()) >= 3
    assert living() == []


@on_linux
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_no_process_outlives_searoom(stop):
    hung = program("time.sleep(600)", FAMILY)
    command = searoom_command("tune", "genes.toml", "--workers", 1, "--", *hung.command)
    with subprocess.Popen(command, stderr=subprocess.PIPE, start_new_session=True) as process:
        is_ready = comes_true(lambda: Path("pids").exists() and Path("pids").read_text())
        before = is_ready and len(living())
        os.killpg(process.pid, getattr(signal, stop))
        said = process.communicate()[1].decode()
    assert before == 4
    assert comes_true(lambda: living() == [])
    assert ("Go on with: searoom resume runs/genes -- " in said) == (stop == "SIGINT")


@on_linux
def test_starting_is_not_on_the_clock_while_a_long_request_is_on_its_way(monkeypatch):
    write = ProgramProcess._write
    monkeypatch.setattr(ProgramProcess, "_write", lambda *given: (time.sleep(0.02), write(*given)))
    genes = [*GENES, *(Gene(f"{number:0200}", 0, 1) for number in range(30))]
    slow = program(before="open('starts', 'a').write('.'); time.sleep(1)")
    tune(slow, genes, timeout=0.7, games=1, workers=1)
    assert Path("starts").read_text() == "."


def test_quick_crashes_do_not_stop_a_run_whose_slow_game_has_yet_to_score():
    each = """
    if 2 <= id <= 13: open(f"crash{id}", "w"); sys.exit(1)
    while id == 1 and not os.path.exists("crash13"): time.sleep(0.01)
    time.sleep(0.4 * (id == 1))"""
    assert tune(program(each), games=20).failed["search"] == 6
