"""Kill runs at random moments, and deny them disk. Each must keep its commits and resume unchanged.

Usage: kills.py [--kills N] [--full-disks N] [JOB...]. Needs Linux or macOS.
"""

import argparse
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
from typing import Any, NamedTuple

import searoom
from searoom.arena.registry import open_scenario
from searoom.runs.store import FILE_NAME, RunStore
from searoom.training.hardening.folder import HARDENED, LOCK, PAGE

KILLS, FULL_DISKS = 25, 5  # of each
SEA = 'game = "lagoon"\nsize = [40, 40]\ntime_limit = 120\ngenerate = { seed = 1, pairs = 2 }\n'
FILES = {
    "short.toml": SEA,
    "foggy.toml": SEA + 'rule = "conquest"\nfog = true\ncatalogue = "lagoon/frontier"\n',
    "genes.toml": "[genes]\nx = { low = 0, high = 9 }\ny = { low = 0, high = 9 }\n",
    "game.py": """
import json, sys, time

def score(parameters, seed):
    time.sleep(0.005)
    return seed % 5 - abs(parameters["x"] - 7) - abs(parameters["y"] - 2)

if __name__ == "__main__":
    for request in map(json.loads, sys.stdin):
        answer = {"id": request["id"], "score": score(request["parameters"], request["seed"])}
        print(json.dumps(answer), flush=True)
""",
    "tuning.py": """
import sys, game, searoom
try:
    searoom.tune("genes.toml", game.score, games=int(sys.argv[2]), out=sys.argv[4])
except searoom.SearoomError:
    sys.exit(2)
""",
    "gate.toml": """# Mine.
game = "flag"
size = [20, 12]
flag = [18, 2]
attackers = { at = [[1, 9], [1, 11]] }
defenders = { at = [[12, 9], [9, 3]] }
""",
}
PROGRAM = sys.executable, "-S", "game.py"
# Short seasons, so that a short run has exploiters, play-offs and the end of its youth.
LEAGUE = "--set population=8 --set season=2 --set play_off=4 --set youth=1"
MICRO = "--family micro --set population=8 --set games_each=1 --set season=2 --set play_off=8"


class Job(NamedTuple):
    name: str
    words: str  # after `python`
    games: int
    score: Any = None  # what `resume` must be given again

    def command(self, run: Path) -> list[Any]:
        program = ["--", *self.score.command] if isinstance(self.score, searoom.Program) else []
        budget = ["--games", str(self.games), "--out", run]
        return [sys.executable, *self.words.split(), *budget, *program]


JOBS = [
    Job("flag", "-m searoom evolve flag/two-rows", 30_000),
    Job("duel", "-m searoom evolve flag/duel", 12_000),
    Job("lagoon", "-m searoom evolve lagoon/open", 80),
    Job("explore", "-m searoom explore flag/line", 30_000),
    Job("league", f"-m searoom evolve short.toml {LEAGUE}", 300),
    Job("frontier", f"-m searoom evolve foggy.toml {LEAGUE}", 160),
    Job("micro", f"-m searoom evolve gate.toml {MICRO}", 200),
    Job("function", "tuning.py", 400, "game:score"),
    Job("program", "-m searoom tune genes.toml", 400, searoom.Program(PROGRAM)),
]
HARDEN = Job("harden", "-m searoom harden gate.toml", 20_000)


def committed(run: Path) -> int | None:
    with contextlib.suppress(searoom.SearoomError), RunStore.open(run) as store:
        return int(store.metadata().games)
    return None


def launch(job: Job, run: Path, first: str = FILE_NAME, **options: Any) -> subprocess.Popen[bytes]:
    """Return once the run has its first file, since no kill before that can lose anything."""
    process = subprocess.Popen(
        job.command(run), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, **options
    )
    while process.poll() is None and not (run / first).exists():
        time.sleep(0.002)
    return process


def ending_of(job: Job, run: Path) -> tuple[str, list[bytes]]:
    """Finish a run, or begin it again if it never began."""
    if committed(run) is None:
        subprocess.run(job.command(run), check=True, capture_output=True)
    else:
        searoom.resume(run, score=job.score, progress=False)
    return results_of(run)


def results_of(run: Path) -> tuple[str, list[bytes]]:
    """Return its digest and its players."""
    players = sorted([*run.rglob("[cpt]*.json"), *run.glob("*.toml")])
    with RunStore.open(run) as store:
        return store.metadata().digest, [path.read_bytes() for path in players]


def watch(process: subprocess.Popen[bytes], run: Path, games: int, seconds: float) -> int:
    """Return the most games that are seen to be committed, until there are these or time is up."""
    seen, deadline = 0, time.monotonic() + seconds
    while seen < games and time.monotonic() < deadline and process.poll() is None:
        seen = max(seen, committed(run) or 0)
        time.sleep(0.01)
    return seen


def kill(job: Job, run: Path, seconds: float) -> int:
    process = launch(job, run)
    seen = watch(process, run, job.games + 1, random.uniform(0, seconds))
    process.kill()
    process.communicate()
    return seen


def starve(job: Job, run: Path, room: int) -> int:
    limit = (random.randrange(room),) * 2
    process = launch(job, run, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit))
    seen, errors = watch(process, run, job.games + 1, math.inf), process.communicate()[1].decode()
    if process.returncode not in (0, 2) or "Traceback" in errors:
        raise SystemExit(f"{job.name} with room for {limit[0]} bytes:\n{errors}")
    return seen


def mishaps_of(
    job: Job, run: Path, kills: int, full_disks: int
) -> list[Callable[[Job, Path], int]]:
    """Time a whole run. Four kills of five fall within its training, where the commits are."""
    process, began = launch(job, run), time.monotonic()
    watch(process, run, job.games, math.inf)
    training = time.monotonic() - began
    process.communicate()
    if process.returncode:
        raise SystemExit(f"{job.name}: failed with no mishap.")
    return [
        *[functools.partial(kill, seconds=time.monotonic() - began)] * (kills // 5),
        *[functools.partial(kill, seconds=training)] * (kills - kills // 5),
        *[functools.partial(starve, room=(run / FILE_NAME).stat().st_size)] * full_disks,
    ]


def try_out(job: Job, folder: Path, kills: int, full_disks: int) -> None:
    mishaps = mishaps_of(job, folder / "whole", kills, full_disks)
    whole, stages = results_of(folder / "whole"), collections.Counter[str]()
    for number, mishap in enumerate(mishaps):
        run = folder / str(number)
        seen, kept = mishap(job, run), committed(run) or 0
        if kept < seen or ending_of(job, run) != whole:
            raise SystemExit(f"{job.name}: saw {seen} games and kept {kept}, or ended otherwise.")
        stages["before a commit" if not kept else "midway" if kept < job.games else "judging"] += 1
    print(f"{job.name}: all resumed unchanged; {dict(stages)}", flush=True)


def try_harden(folder: Path, kills: int) -> None:
    """It cannot resume. The user's files must stay, its own must open, and a second try work."""
    process, began = launch(HARDEN, folder / "whole", LOCK), time.monotonic()
    process.communicate()
    seconds, stages = time.monotonic() - began, collections.Counter[str]()
    for run in (folder / str(number) for number in range(kills)):
        run.mkdir()
        (run / "notes.txt").write_text("Mine.")
        process, file = launch(HARDEN, run, LOCK), run / HARDENED
        time.sleep(random.uniform(0, seconds))
        was_written = file.exists()
        process.kill()
        process.communicate()
        kept = Path("gate.toml").read_text(), (run / "notes.txt").read_text()
        if kept != (FILES["gate.toml"], "Mine.") or (was_written and not file.exists()):
            raise SystemExit("harden: a file was changed or lost.")
        if file.exists():
            open_scenario(file)
        is_judging = (run / "after").exists()
        stages["judging" if is_judging else "midway" if file.exists() else "before a file"] += 1
        if not (run / PAGE).exists():
            subprocess.run(HARDEN.command(run), check=True, capture_output=True)
        if file.read_bytes() != (folder / "whole" / HARDENED).read_bytes():
            raise SystemExit("harden: a second try ended otherwise.")
    print(f"harden: nothing was lost, and each second try worked; {dict(stages)}", flush=True)


def main() -> None:
    jobs, parser = {job.name: job for job in (*JOBS, HARDEN)}, argparse.ArgumentParser()
    parser.add_argument("jobs", nargs="*", default=list(jobs), help=", ".join(jobs))
    parser.add_argument("--kills", type=int, default=KILLS)
    parser.add_argument("--full-disks", type=int, default=FULL_DISKS)
    options = parser.parse_args()
    random.seed(0)
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        for name, text in FILES.items():
            Path(name).write_text(text)
        for job in (jobs[name] for name in options.jobs):
            if job is HARDEN:
                try_harden(Path(job.name), options.kills)
            else:
                try_out(job, Path(job.name), options.kills, options.full_disks)


if __name__ == "__main__":
    main()
