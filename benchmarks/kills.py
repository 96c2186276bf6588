"""Kill runs at random moments, and deny them disk. Each must keep its commits and resume unchanged.

Usage: kills.py [KILLS [FULL_DISKS]]   (100 and 20). Needs Linux or macOS.
"""

import collections
import contextlib
import functools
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
    ("evolve", "flag/duel", 4000),
    ("evolve", "lagoon/open", 60),
    ("explore", "flag/line", 3000),
]
Job = tuple[str, str, int]


def committed(run: Path) -> int | None:
    with contextlib.suppress(searoom.SearoomError), RunStore.open(run) as store:
        return int(store.facts()["games"])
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


def kill(job: Job, run: Path, seconds: float) -> int:
    """Return the most games that were seen to be committed."""
    seen, process = 0, launch(job, run)
    deadline = time.monotonic() + random.uniform(0, seconds)
    while time.monotonic() < deadline:
        seen = max(seen, committed(run) or 0)
        time.sleep(0.005)
    process.kill()
    process.communicate()
    return seen


def starve(job: Job, run: Path, room: int) -> int:
    limit = (random.randrange(room),) * 2
    process = launch(job, run, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit))
    errors = process.communicate()[1].decode()
    if process.returncode not in (0, 2) or "Traceback" in errors:
        raise SystemExit(f"{job} with room for {limit[0]} bytes:\n{errors}")
    return committed(run) or 0


def try_out(job: Job, folder: Path, kills: int, full_disks: int) -> None:
    whole = ending_of(job, folder / "whole")
    timed, began = launch(job, folder / "timed"), time.monotonic()
    timed.communicate()
    room = max(path.stat().st_size for path in (folder / "whole").rglob("*"))
    mishaps: list[Callable[[Job, Path], int]] = [
        *[functools.partial(kill, seconds=time.monotonic() - began)] * kills,
        *[functools.partial(starve, room=room)] * full_disks,
    ]
    stages = collections.Counter[str]()
    for number, mishap in enumerate(mishaps):
        run = folder / str(number)
        seen, kept = mishap(job, run), committed(run) or 0
        if kept < seen or ending_of(job, run) != whole:
            raise SystemExit(f"{job}: saw {seen} games and kept {kept}, or ended otherwise.")
        stages["before a commit" if not kept else "midway" if kept < job[2] else "judging"] += 1
    print(f"{job[0]} {job[1]}: all {len(mishaps)} resumed unchanged; {dict(stages)}", flush=True)


if __name__ == "__main__":
    counts = [*map(int, sys.argv[1:]), *(100, 20)[len(sys.argv) - 1 :]]
    random.seed(0)
    for chosen in JOBS:
        with tempfile.TemporaryDirectory() as scratch:
            try_out(chosen, Path(scratch), *(count // len(JOBS) for count in counts))
