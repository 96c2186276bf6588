"""One digest on threads and on a cluster; the cost of bookkeeping; and how far a run could spread.

Needs the extra `cluster`. Usage: cluster.py [GAMES]
"""

import contextlib
import heapq
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from typing import Any

import numpy as np

import searoom
from searoom.arena.registry import open_scenario
from searoom.games.lagoon import game as lagoon
from searoom.imai.trees import TREES
from searoom.runs.cluster import TASK_MILLISECONDS, least_job
from searoom.runs.progress import Progress
from searoom.runs.workers import cut_up

SCENARIO = "lagoon/classic"
LOCAL = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
# Workers, runs that share them, and games in a generation: the default's, or population=1000's.
PROJECTIONS = (
    (2, 1, 192),
    (64, 1, 192),
    (64, 4, 192),
    (64, 1, 8000),
    (1000, 1, 192),
    (1000, 1, 8000),
)


@contextlib.contextmanager
def cluster() -> Iterator[tuple[str, list[subprocess.Popen[bytes]]]]:
    from distributed import Client

    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    address = f"tcp://127.0.0.1:{port}"
    worker = ["worker", address, "--nthreads", "1", "--no-nanny"]
    processes = [
        subprocess.Popen([sys.executable, "-m", "dask", *part, *LOCAL], stderr=subprocess.DEVNULL)
        for part in (["scheduler", "--port", str(port)], worker, worker)
    ]
    try:
        with Client(address, timeout=60) as client:
            client.wait_for_workers(2)
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()


def train(games: int, doomed: Any = None, **where: Any) -> tuple[str, float, float]:
    """Return the digest, and the seconds a game of the clock and of the caller's thread."""
    marks: list[tuple[int, float, float]] = []

    def mark(at: Progress) -> None:
        # The first tenth holds the loading of compiled code.
        if not at.note.startswith("judging") and at.games > games / 10:
            marks.append((at.games, time.perf_counter(), time.thread_time()))
            if doomed and at.games > games / 2:
                doomed.kill()

    with tempfile.TemporaryDirectory() as folder:
        digest = searoom.evolve(SCENARIO, games=games, out=folder, progress=mark, **where).digest
    played, clock, own = np.subtract(marks[-1], marks[0])
    return digest, clock / played, own / played


def killed_and_resumed(games: int, seconds: float) -> str:
    with tempfile.TemporaryDirectory() as folder:
        command = ["-m", "searoom", "evolve", SCENARIO, "--games", str(games), "--out", folder]
        with subprocess.Popen([sys.executable, *command], stderr=subprocess.DEVNULL) as process:
            time.sleep(seconds)
            process.kill()
        return searoom.resume(folder, progress=False).digest


def game_costs() -> tuple[list[float], float]:
    """Return the seconds that each of some games takes, and that readying a genome does."""
    game, costs = open_scenario(SCENARIO), []
    matches = game.family.training("default", {}, game.family.problem(0, 0)).method.ask(200)
    genomes, began = np.unique(matches.lineups[0].genomes, axis=0), time.thread_time()
    assert all(game.family.layout.player(genome).programs(tuple(TREES)) for genome in genomes)
    readying = (time.thread_time() - began) / len(genomes)
    for number in range(len(matches)):
        began = time.thread_time()
        game.family.play(matches.part(number, number + 1), [], 1)
        costs.append(time.thread_time() - began)
    return costs, readying


def projected(workers: int, runs: int, generation: int, costs: list[float], own: float) -> float:
    """Simulate runs that share a scheduler, and return the share of time that workers play."""
    random, free, ready = np.random.default_rng(0), [0.0] * workers, [0.0] * runs
    scheduler = busy = 0.0
    least = least_job(generation, workers, lagoon.LagoonGame.game_milliseconds)
    for _ in range(20 * runs):
        begun = end = heapq.heappop(ready)
        for start, stop in cut_up(generation, workers, least):
            scheduler = max(scheduler, begun) + TASK_MILLISECONDS / 1000
            work = random.choice(costs, stop - start).sum()
            done = max(heapq.heappop(free), scheduler) + work
            heapq.heappush(free, done)
            busy, end = busy + work, max(end, done)
        heapq.heappush(ready, end + own * generation)
    return busy / (workers * max(ready))


def main(games: int) -> None:
    results = {"1 thread": train(games, workers=1), "2 threads": train(games, workers=2)}
    with cluster() as (address, workers):
        results["2 Dask workers"] = train(games, scheduler=address)
        results["one killed midway"] = train(games, workers[0], scheduler=address)
    _, alone, own = results["1 thread"]
    for name, (digest, clock, _) in results.items():
        print(
            f"{name}: {digest[:12]}, {1 / clock:.1f} games a second, {alone / clock:.2f} times one"
        )
    print(f"killed and resumed: {killed_and_resumed(games, alone * games / 4)[:12]}")
    costs, readying = game_costs()
    print(f"Method and store: {own / alone:.1%}. Readying genomes: {readying / 2 / alone:.1%}")
    for count, runs, generation in PROJECTIONS:
        share = projected(count, runs, generation, costs, own)
        print(f"Projected for {count} workers, {runs} runs, {generation} a generation: {share:.0%}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1500)
