"""Time rivals in turn, so that a busy moment slows them alike."""

import time
from collections.abc import Callable

import numpy as np


def microseconds(rivals: dict[str, Callable[[], object]], rounds: int) -> dict[str, np.ndarray]:
    """Return each rival's time in every round, after one that warms it up."""
    times: dict[str, list[float]] = {name: [] for name in rivals}
    for _ in range(rounds + 1):
        for name, call in rivals.items():
            began = time.perf_counter()
            call()
            times[name].append(1e6 * (time.perf_counter() - began))
    return {name: np.array(taken[1:]) for name, taken in times.items()}
