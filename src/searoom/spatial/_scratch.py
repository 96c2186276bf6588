"""Working memory that outlives a call. Fresh pages cost more than a small search does."""

import math
import threading
from collections.abc import Callable
from typing import Generic, TypeVar

Memory = TypeVar("Memory")

# Larger memory is made for each call, so that none of it is held for ever.
MAX_KEPT_CELLS = 2**21
KEPT_SHAPES = 4


class Reusable(threading.local, Generic[Memory]):
    """`kept[sizes]` is `make(*sizes)`, which each thread keeps for the last few small sizes."""

    def __init__(self, make: Callable[..., Memory]) -> None:
        self.kept = _Kept(make)


class _Kept(dict[tuple[int, ...], Memory]):
    def __init__(self, make: Callable[..., Memory]) -> None:
        self._make = make

    def __missing__(self, sizes: tuple[int, ...]) -> Memory:
        memory = self._make(*sizes)
        if math.prod(sizes) <= MAX_KEPT_CELLS:
            self[sizes] = memory
            if len(self) > KEPT_SHAPES:
                del self[next(iter(self))]
        return memory
