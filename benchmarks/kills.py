"""Kill runs at random moments, and deny them disk. Each must keep its commits and resume unchanged.

Usage: kills.py [WORD]   (only the scenarios whose names hold WORD). Needs Linux or macOS.
"""

import collections
import contextlib
import functools
import math
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import searoom
from searoom.runs.store import FILE_NAME, RunStore

# A command, its scenario, and its games.
JOBS = [
    ("evolve", "flag/two-rows", 30_000),
    ("evolve", "flag/duel", 12_000),
    ("evolve", "lagoon/open", 80),
    ("explore", "flag/line", 30_000),
]
KILLS, FULL_DISKS = 25, 5  # of each
Job = tuple[str, str, int]


def committed(run: Path) -> int | None:
    with contextlib.suppress(searoom.SearoomError), RunStore.open(run) as store:
        return int(store.metadata().games)
    return None


def launch(job: Job, run: Path, **options: Any) -> subprocess.Popen[bytes]:
    """Return once the run has a file, since no kill before that can lose anything."""
    command = [sys.executable, "-m", "searoom", *job[:2], "--games", str(job[2]), "--out", run]
    process = subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, **options
    )
    while process.poll() is None and not (run / FILE_NAME).exists():
        time.sleep(0.002)
    return process


def ending_of(job: Job, run: Path) -> tuple[str, list[bytes]]:
    """Finish a run, or begin it again if it never began. Return its digest and its players."""
    if committed(run) is None:
        result = getattr(searoom, job[0])(job[1], games=job[2], out=run, progress=False)
    else:
        result = searoom.resume(run, progress=False)
    return result.digest, [path.read_bytes() for path in sorted(run.rglob("[ct]*.json"))]


def watch(process: subprocess.Popen[bytes], run: Path, games: int, seconds: float) -> int:
    """Return the most games that are seen to be committed, until there are these or time is up."""
    seen, deadline = 0, time.monotonic() + seconds
    while seen < games and time.monotonic() < deadline and process.poll() is None:
        seen = max(seen, committed(run) or 0)
        time.sleep(0.01)
    return seen


def kill(job: Job, run: Path, seconds: float) -> int:
    process = launch(job, run)
    seen = watch(process, run, job[2] + 1, random.uniform(0, seconds))
    process.kill()
    process.communicate()
    return seen


def starve(job: Job, run: Path, room: int) -> int:
    limit = (random.randrange(room),) * 2
    process = launch(job, run, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit))
    seen, errors = watch(process, run, job[2] + 1, math.inf), process.communicate()[1].decode()
    if process.returncode not in (0, 2) or "Traceback" in errors:
        raise SystemExit(f"{job} with room for {limit[0]} bytes:\n{errors}")
    return seen


def mishaps_of(
    job: Job, run: Path, kills: int, full_disks: int
) -> list[Callable[[Job, Path], int]]:
    """Time a whole run. Four kills of five fall within its training, where the commits are."""
    process, began = launch(job, run), time.monotonic()
    watch(process, run, job[2], math.inf)
    training = time.monotonic() - began
    process.communicate()
    return [
        *[functools.partial(kill, seconds=time.monotonic() - began)] * (kills // 5),
        *[functools.partial(kill, seconds=training)] * (kills - kills // 5),
        *[functools.partial(starve, room=(run / FILE_NAME).stat().st_size)] * full_disks,
    ]


def try_out(job: Job, folder: Path, kills: int, full_disks: int) -> None:
    whole, stages = ending_of(job, folder / "whole"), collections.Counter[str]()
    for number, mishap in enumerate(mishaps_of(job, folder / "timed", kills, full_disks)):
        run = folder / str(number)
        seen, kept = mishap(job, run), committed(run) or 0
        if kept < seen or ending_of(job, run) != whole:
            raise SystemExit(f"{job}: saw {seen} games and kept {kept}, or ended otherwise.")
        stages["before a commit" if not kept else "midway" if kept < job[2] else "judging"] += 1
    print(f"{job[0]} {job[1]}: all resumed unchanged; {dict(stages)}", flush=True)


if __name__ == "__main__":
    random.seed(0)
    for chosen in (job for job in JOBS if "".join(sys.argv[1:]) in job[1]):
        with tempfile.TemporaryDirectory() as scratch:
            try_out(chosen, Path(scratch), KILLS, FULL_DISKS)
