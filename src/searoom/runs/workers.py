"""Spread a batch of games over threads. Kernels release the GIL, so threads use every core."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from searoom.errors import InputError

MAX_WORKERS = 1024


def available_cores() -> int:
    """Count the cores that this process may use, which on a cluster is not all of them."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Workers:
    """A pool of threads. Results come back in order, however the work was cut up."""

    def __init__(self, count: int | None, task_games: int) -> None:
        """`task_games` is the fewest games that are worth handing to another thread."""
        if count is not None and not 1 <= count <= MAX_WORKERS:
            raise InputError(f"workers: should be from 1 to {MAX_WORKERS}, not {count}.")
        self.count = count or available_cores()
        self._least = task_games
        self._pool = ThreadPoolExecutor(self.count, thread_name_prefix="searoom")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.shutdown(cancel_futures=True)

    def play(self, games: int, task: Callable[[int, int], NDArray[Any]]) -> NDArray[Any]:
        """Join the results of `task(start, stop)` over ranges that cover `games`."""
        ranges = list(self._cut(games))
        if self.count == 1 or len(ranges) == 1:
            return np.concatenate([task(start, stop) for start, stop in ranges])
        return np.concatenate(list(self._pool.map(lambda part: task(*part), ranges)))

    def _cut(self, games: int) -> Iterator[tuple[int, int]]:
        """Start with large tasks and end with small ones, so that all threads finish together."""
        start = 0
        while start < games:
            share = (games - start) // (2 * self.count)
            # The cap keeps Ctrl-C prompt: a kernel cannot be interrupted.
            stop = min(start + min(max(share, self._least), 32 * self._least), games)
            yield start, stop
            start = stop
