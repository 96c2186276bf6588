"""The flag game's speed beside SMAX, its threads, its memory and its start-up. Needs Linux."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import searoom
from searoom.runs.store import RunStore

SCENARIO = "flag/two-rows"
GAMES = 20_000
SEEDS = range(3)
# When a run first finds a 99% champion is much a matter of luck.
RUN_SEEDS = range(10)
FULL_BUDGET = 300_000
FRESH_GAMES, FRESH_SEED = 5000, 1000
ONE_GAME = ("match", SCENARIO, "rush", "--games", 1)


class Figures(NamedTuple):
    """Each sequence is by seed."""

    rates: Sequence[float]  # as multiples of SMAX
    run_seconds: Sequence[float]  # of a default run, which stops early
    wins: Sequence[float]  # of its champion
    compile_seconds: float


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


def first_compile(folder: Path) -> float:
    seconds, _ = command(*ONE_GAME, SEAROOM_CACHE_DIR=str(folder / "cache"))
    print(f"first compile, and one game  {seconds:.1f} s")
    return seconds


def show_start_up(folder: Path) -> None:
    """Go on from `first_compile`, with its cache."""
    cache = {"SEAROOM_CACHE_DIR": str(folder / "cache")}
    tiny_run = ("evolve", SCENARIO, "--games", 1, "--out")
    seconds, _ = command(*tiny_run, folder / "first", **cache)
    print(f"then a first run, with its replay  {seconds:.1f} s")
    for name, runs in (
        ("warm start, and one game", [ONE_GAME] * 5),
        (
            "a one-game run, judged, with pages",
            [(*tiny_run, folder / f"tiny{n}") for n in range(5)],
        ),
        ("--help", [("--help",)] * 5),
    ):
        print(f"{name}  {statistics.median(command(*run, **cache)[0] for run in runs):.2f} s")


def time_to_champion(folder: Path, seed: int) -> tuple[float, float]:
    """Return the seconds of a whole default run, and its champion's wins in games of our own."""
    run = folder / f"default{seed}"
    seconds, _ = command("evolve", SCENARIO, "--seed", seed, "--out", run)
    wins = searoom.match(SCENARIO, run, games=FRESH_GAMES, seed=FRESH_SEED, progress=False).win_rate
    with RunStore.open(run) as store:
        print(
            f"evolve, by default, seed {seed}  {seconds:.1f} s, {store.metadata().games:,} games; "
            f"wins {wins.rate:.2%} of {FRESH_GAMES:,} fresh games"
        )
    return seconds, wins.rate


def whole_run(folder: Path, games: int, seed: int = 0) -> Path:
    run = folder / f"{games}-{seed}"
    seconds, peak = command("evolve", SCENARIO, "--games", games, "--seed", seed, "--out", run)
    print(f"evolve, {games:,} games, seed {seed}  {seconds:.1f} s, peak {peak:.0f} MB")
    return run


def simulation_rate(folder: Path, seed: int, peer: float, with_threads: bool) -> float:
    """Return the rate of a full run's champion over SMAX's."""
    run = whole_run(folder, FULL_BUDGET, seed)
    rate, one = max(timed_match(run, 1) for _ in range(3))
    print(f"its champion  {rate:,.0f}, {rate / peer:.1f}× SMAX; {one:,.0f} games a second")
    if with_threads:
        print(f"two threads  {max(timed_match(run, 2) for _ in range(3))[1] / one:.2f}×")
    return rate / peer


def main(smax: float, *, is_headline: bool = False) -> Figures:
    """With `is_headline`, measure only what is returned."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        first = first_compile(folder)
        if not is_headline:
            show_start_up(folder)
        command("evolve", SCENARIO, "--games", 1, "--out", folder / "warm")
        seconds, wins = zip(*(time_to_champion(folder, seed) for seed in RUN_SEEDS), strict=True)
        rates = [simulation_rate(folder, seed, smax, not is_headline) for seed in SEEDS]
        for games in () if is_headline else (10_000, 1_000_000):
            whole_run(folder, games)
        return Figures(rates, seconds, wins, first)
