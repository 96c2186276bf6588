"""Real processes, really stopped."""

import json
import os
import signal
import subprocess
import time

import pytest

import searoom
from searoom.games.flag.rules import advance
from searoom.runs.store import RunStore

from support import searoom_command

pytestmark = [
    pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits"),
    pytest.mark.usefixtures("brief_verdicts"),
]
ENDLESS = 10**8


def committed(run):
    try:
        with RunStore.open(run) as store:
            return store.metadata().games
    except searoom.SearoomError:
        return 0


def stop_after_progress(run, arguments, how, delay):
    before, deadline = committed(run), time.monotonic() + 120
    with subprocess.Popen(
        searoom_command(*arguments), stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            while (seen := committed(run)) == before:
                assert process.poll() is None
                assert time.monotonic() < deadline
                time.sleep(0.02)
            time.sleep(delay)
            process.send_signal(how)
            errors = process.communicate(timeout=60)[1]
        finally:
            process.kill()
    assert committed(run) >= seen
    return process.returncode, errors


def assert_resumes_as_if_unbroken(run):
    games = committed(run) + 1000
    command = searoom_command("resume", run, "--games", games, "--json")
    resumed = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    unbroken = searoom.evolve("flag/two-rows", games=games, out=run.with_name("unbroken"))
    assert resumed["digest"] == unbroken.digest
    assert (run / "champion.json").read_text() == (unbroken.run / "champion.json").read_text()


def test_kills_and_ctrl_c_change_nothing(tmp_path):
    run = tmp_path / "run"
    evolve = ["evolve", "flag/two-rows", "--games", ENDLESS, "--out", run]
    assert stop_after_progress(run, evolve, signal.SIGKILL, 0)[0] == -signal.SIGKILL
    assert "not finished" in searoom.report(run).page.read_text(encoding="utf-8")
    status, errors = stop_after_progress(run, ["resume", run], signal.SIGINT, 0.2)
    assert status == 130
    assert errors.endswith(f"Stopped. Go on with: searoom resume {run}\n")
    assert "Traceback" not in errors
    stop_after_progress(run, ["resume", run, "--workers", 1], signal.SIGKILL, 0.51)
    assert_resumes_as_if_unbroken(run)


def test_ctrl_c_during_the_first_compile_does_not_wait_for_it(tmp_path):
    command = searoom_command("evolve", "flag/line", "--out", tmp_path / "run")
    empty_cache = os.environ | {"SEAROOM_CACHE_DIR": str(tmp_path / "cache")}
    with subprocess.Popen(command, env=empty_cache, stderr=subprocess.PIPE, text=True) as process:
        assert "compiling" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        assert process.stderr.read().startswith("Stopped.")
    assert process.returncode == 130
    # A cached kernel holds its own name.
    cached = [file.read_bytes() for file in tmp_path.glob("cache/**/*.kernel")]
    assert not any(advance.__name__.encode() in content for content in cached)


def test_a_full_disk_gives_a_message_and_a_run_that_resumes(tmp_path):
    run = searoom.evolve("flag/two-rows", games=2000, out=tmp_path / "run").run
    room = (run / "run.sqlite").stat().st_size + 100_000
    # The child limits itself: forking to do that warns if an earlier test has loaded JAX.
    limit = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room}))"
    done = subprocess.run(
        searoom_command("resume", run, "--games", ENDLESS, patch=limit),
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == 2
    assert "free some disk space" in done.stderr
    assert committed(run) >= 2000
    assert_resumes_as_if_unbroken(run)
