"""The flag game's speed beside SMAX, its threads, its memory and its start-up. Needs Linux."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import searoom

SCENARIO = "flag/two-rows"
GAMES = 20_000
SEEDS = range(3)


def command(*arguments: object, **environment: str) -> tuple[float, float]:
    """Run the command line, and return its seconds and its peak megabytes."""
    began = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", "searoom", *map(str, arguments)],
        env=os.environ | environment,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"searoom {arguments} failed")
    return time.perf_counter() - began, usage.ru_maxrss / 1024


def timed_match(run: Path, workers: int) -> tuple[float, float]:
    """Return simulated seconds per CPU-second, and games per second on the clock."""
    cpu, clock = time.process_time(), time.perf_counter()
    result = searoom.match(SCENARIO, run, games=GAMES, workers=workers)
    cpu, clock = time.process_time() - cpu, time.perf_counter() - clock
    return result.game_seconds / cpu, GAMES / clock


def show_start_up(folder: Path) -> float:
    """Return the seconds of the first compile."""
    one_game = ("match", SCENARIO, "rush", "--games", 1)
    cache = {"SEAROOM_CACHE_DIR": str(folder / "cache")}
    first, _ = command(*one_game, **cache)
    print(f"first compile, and one game  {first:.1f} s")
    tiny_run = ("evolve", SCENARIO, "--games", 1, "--out")
    seconds, _ = command(*tiny_run, folder / "first", **cache)
    print(f"then a first run, with its replay  {seconds:.1f} s")
    for name, runs in (
        ("warm start, and one game", [one_game] * 5),
        (
            "a one-game run, judged, with pages",
            [(*tiny_run, folder / f"tiny{n}") for n in range(5)],
        ),
        ("--help", [("--help",)] * 5),
    ):
        print(f"{name}  {statistics.median(command(*run, **cache)[0] for run in runs):.2f} s")
    return first


def show_runs(folder: Path) -> list[Path]:
    command("evolve", SCENARIO, "--games", 1, "--out", folder / "warm")
    for seed in SEEDS:
        seconds, peak = command("evolve", SCENARIO, "--seed", seed, "--out", folder / str(seed))
        print(f"evolve, default budget, seed {seed}  {seconds:.1f} s, peak {peak:.0f} MB")
    for games in (10_000, 1_000_000):
        seconds, peak = command("evolve", SCENARIO, "--games", games, "--out", folder / f"g{games}")
        print(f"evolve, {games:,} games  {seconds:.1f} s, peak {peak:.0f} MB")
    return [folder / str(seed) for seed in SEEDS]


def show_simulation(runs: list[Path], peer: float) -> list[float]:
    ratios = []
    searoom.match(SCENARIO, "rush", games=1)
    for run in runs:
        (rate, one), (_, two) = (max(timed_match(run, n) for _ in range(3)) for n in (1, 2))
        print(
            f"champion of seed {run.name}  {rate:,.0f}, {rate / peer:.1f}× SMAX; "
            f"{one:,.0f} games a second; two threads {two / one:.2f}×"
        )
        ratios.append(rate / peer)
    return ratios


def main(smax: float) -> tuple[list[float], float]:
    """Return each champion's rate over SMAX's, and the seconds of the first compile."""
    with tempfile.TemporaryDirectory() as scratch:
        first = show_start_up(Path(scratch))
        return show_simulation(show_runs(Path(scratch)), smax), first
