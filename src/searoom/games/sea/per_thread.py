"""Memory that the games of one thread share."""

import functools
import threading
from collections.abc import Callable
from typing import Generic, TypeVar

Memory = TypeVar("Memory")


class PerThread(threading.local, Generic[Memory]):
    """A thread plays one game at a time, so its games can share their memory."""

    def __init__(self, make: Callable[[], Memory]) -> None:
        self._make = make

    @functools.cached_property
    def memory(self) -> Memory:
        return self._make()
