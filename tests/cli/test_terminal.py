"""What users' code and signals do to a real terminal, and to standard output."""

import contextlib
import json
import os
import select
import signal
import subprocess
import sys

import pytest

from support import searoom_command

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX terminal")

TUNE = """
import subprocess, searoom

def score(parameters, seed):
    subprocess.run("stty sane <&2 && stty sane </dev/tty", shell=True, check=True)
    return parameters["x"]

result = searoom.tune([searoom.Gene("x", 0, 1)], score, games=4, workers=2, progress=False)
print("played", result.games)
"""
BAR = """
import os, signal
from searoom.runs.progress import Progress, listening

with listening(True) as tell:
    tell(Progress(1, 9))
    os.kill(os.getpid(), signal.SIGTERM)
"""
PLAYER = """
import ctypes, subprocess

class Noisy:
    def act(self, view):
        if view.time == 0:
            print("from Python")
            subprocess.run(["echo", "from a subprocess"])
            ctypes.CDLL(None).puts(b"from C")
"""


def in_terminal(code, folder):
    """Run code as a terminal's foreground job. Return its status, and all that it showed."""
    screen, terminal = os.openpty()
    command = [sys.executable, "-c", f"import os; os.login_tty({terminal})\n{code}"]
    environment, shown = os.environ | {"TERM": "xterm"}, b""
    with subprocess.Popen(command, cwd=folder, env=environment, pass_fds=[terminal]) as process:
        os.close(terminal)
        try:
            with contextlib.suppress(OSError):  # how Linux says that all have left
                while select.select([screen], [], [], 60)[0] and (more := os.read(screen, 4096)):
                    shown += more
            return process.wait(10), shown.decode()
        finally:
            process.kill()
            os.close(screen)


def test_a_score_function_may_set_the_terminal_from_a_worker(tmp_path):
    status, shown = in_terminal(TUNE, tmp_path)
    assert status == 0, shown
    assert "played 4" in shown


def test_the_cursor_is_visible_after_sigterm(tmp_path):
    status, shown = in_terminal(BAR, tmp_path)
    assert status == -signal.SIGTERM
    assert "1 of 9 games" in shown
    assert shown.count("\x1b[?25l") == shown.count("\x1b[?25h")


def test_nothing_that_a_player_prints_lands_in_the_json(tmp_path):
    (tmp_path / "noisy.py").write_text(PLAYER)
    command = searoom_command("match", "flag/line", "noisy:Noisy", "--games", 1, "--json")
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert json.loads(done.stdout)["games"] == 1
    assert all(f"from {source}" in done.stderr for source in ("Python", "a subprocess", "C"))
