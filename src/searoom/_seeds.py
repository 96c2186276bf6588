"""Random streams. Each derives from the run's seed, a purpose and a number, and nothing else."""

import zlib

import numpy as np
from numpy.typing import NDArray


def generator(seed: int, purpose: str, number: int = 0) -> np.random.Generator:
    """Return the stream for one job of a run."""
    return np.random.Generator(np.random.PCG64(_sequence(seed, purpose, number)))


def game_seeds(seed: int, purpose: str, first: int, count: int) -> NDArray[np.uint64]:
    """Return the seeds of games `first` to `first + count`, however the range is cut up."""
    stream = np.random.PCG64(_sequence(seed, purpose, 0))
    stream.advance(first)
    return stream.random_raw(count)


def _sequence(seed: int, purpose: str, number: int) -> np.random.SeedSequence:
    return np.random.SeedSequence(seed, spawn_key=(zlib.crc32(purpose.encode()), number))
