"""One digest on threads and on a cluster; the cost of bookkeeping; and how far a run could spread.

Needs the extra `cluster`. Usage: cluster.py [GAMES]
"""

import collections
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
from searoom.evolution.method import Matches, Outcomes
from searoom.imai.trees import TREES
from searoom.runs.cluster import TASK_MILLISECONDS, least_job
from searoom.runs.progress import Progress
from searoom.runs.workers import cut_up

SCENARIO = "lagoon/classic"
LOCAL = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
# Workers, and the method's settings.
PROJECTIONS: tuple[tuple[int, dict[str, int]], ...] = (
    (2, {}),
    (64, {}),
    (1000, {}),
    (1000, {"population": 1000}),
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


def sample_games() -> tuple[Outcomes, list[float], float]:
    """Return some games' outcomes, the seconds that each takes, and that readying a genome does."""
    family, outcomes, costs = open_scenario(SCENARIO).family, [], []
    matches = family.training("default", {}, family.problem(0, 0)).method.ask(200)
    genomes, began = np.unique(matches.lineups[0].genomes, axis=0), time.thread_time()
    assert all(family.layout.player(genome).programs(tuple(TREES)) for genome in genomes)
    readying = (time.thread_time() - began) / len(genomes)
    for number in range(len(matches)):
        began = time.thread_time()
        outcomes.append(family.play(matches.part(number, number + 1), [], 1))
        costs.append(time.thread_time() - began)
    return np.concatenate(outcomes), costs, readying


def projected(
    workers: int, settings: dict[str, int], outcomes: Outcomes, costs: list[float], own: float
) -> float:
    """Run the real method on a simulated clock, and return the share of time that workers play.

    Each game's outcome and cost are drawn from those measured. Outcomes count in order.
    """
    game, random = open_scenario(SCENARIO), np.random.default_rng(0)
    method = game.family.training("default", settings, game.family.problem(0, 0)).method
    budget = game.info.default_games * settings.get("population", 64) // 64
    free, jobs = [0.0] * workers, collections.deque[tuple[Matches, float]]()
    now = scheduler = busy = asked = 0
    while asked < budget or jobs:
        while matches := method.ask(budget - asked):
            asked += len(matches)
            least = least_job(len(matches) + matches.beside, workers, game.game_milliseconds)
            for start, stop in cut_up(len(matches), workers, least):
                scheduler = max(scheduler, now) + TASK_MILLISECONDS / 1000
                work = random.choice(costs, stop - start).sum()
                done = max(heapq.heappop(free), scheduler) + work
                heapq.heappush(free, done)
                jobs.append((matches.part(start, stop), done))
                busy += work
        matches, done = jobs.popleft()
        now = max(now, done) + own * len(matches)
        method.tell(matches.ids, random.choice(outcomes, len(matches)))
    return busy / (workers * now)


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
    outcomes, costs, readying = sample_games()
    print(f"Method and store: {own / alone:.1%}. Readying genomes: {readying / 2 / alone:.1%}")
    for count, settings in PROJECTIONS:
        share = projected(count, settings, outcomes, costs, own)
        print(f"Projected for {count} workers, with {settings or 'the defaults'}: {share:.0%}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1500)
