"""Working memory that outlives a call. Fresh pages cost more than a small search does."""

import functools
import math
import threading
from collections.abc import Callable
from typing import Generic, TypeVar

Memory = TypeVar("Memory")

# Larger memory is made for each call, so that none of it is held for ever.
MAX_KEPT_CELLS = 2**21
KEPT_SHAPES = 4


def reusable(make: Callable[..., Memory]) -> Callable[..., Memory]:
    """Keep, for each thread, what `make(*sizes)` returned for the last few small sizes."""
    threads = _PerThread(make)

    @functools.wraps(make)
    def borrow(*sizes: int) -> Memory:
        return make(*sizes) if math.prod(sizes) > MAX_KEPT_CELLS else threads.make(*sizes)

    return borrow


class _PerThread(threading.local, Generic[Memory]):
    def __init__(self, make: Callable[..., Memory]) -> None:
        self.make = functools.lru_cache(KEPT_SHAPES)(make)
