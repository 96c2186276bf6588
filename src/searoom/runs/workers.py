"""Spread a batch of games over threads. Kernels release the GIL, so threads use every core."""

import os
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from searoom._numbers import whole_number

MAX_WORKERS = 1024
# About the most games that are held in memory at once.
MAX_BATCH = 8192


def available_cores() -> int:
    """Count the cores that this process may use, which on a cluster is not all of them."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def worker_count(wanted: int | None) -> int:
    return available_cores() if wanted is None else whole_number("workers", wanted, 1, MAX_WORKERS)


class Workers:
    """A pool of threads. Results come back in order, however the work was cut up.

    The caller's thread never plays: Ctrl-C there could land inside the compiler, which loses it.
    """

    def __init__(self, count: int | None, task_games: int) -> None:
        """`task_games` is the fewest games that are worth handing to another thread."""
        self.count = worker_count(count)
        self.least_batch = self.count * task_games
        self._least = task_games
        self._pool = ThreadPoolExecutor(self.count, thread_name_prefix="searoom")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        self._pool.shutdown(wait=failure is None, cancel_futures=True)

    def play(self, games: int, task: Callable[[int, int], NDArray[Any]]) -> NDArray[Any]:
        """Join the results of `task(start, stop)` over ranges that cover `games`."""
        ranges = cut_up(games, self.count, self._least)
        return np.concatenate(list(self._pool.map(lambda part: task(*part), ranges)))


def cut_up(games: int, workers: int, least: int) -> Iterator[tuple[int, int]]:
    """Start with large tasks and end with small ones, so that all workers finish together."""
    start = 0
    while start < games:
        share = games if workers == 1 else (games - start) // (2 * workers)
        stop = min(start + max(share, least), games)
        yield start, stop
        start = stop


class Pace:
    """Sizes batches to take under a second, so that commits and progress keep coming.

    No result depends on how games are batched, so the clock may decide.
    """

    def __init__(self, least: int) -> None:
        self.games = self._least = least
        self._since = time.monotonic()

    def played(self, games: int) -> None:
        seconds, self._since = time.monotonic() - self._since, time.monotonic()
        if seconds > 1:
            self.games = max(self.games // 2, self._least)
        elif seconds < 0.25 and games == self.games < MAX_BATCH:
            self.games *= 2
