"""Say so when a game takes far longer than any before it, so that no run hangs unexplained."""

import contextlib
import threading
import time
from collections.abc import Callable
from typing import TypeVar

from searoom.training.failures import notice

Result = TypeVar("Result")

FIRST_SECONDS = 10.0
# A game is slow at this many times the slowest so far. Each notice raises the bar as much again.
FACTOR = 4


class SlowGames(contextlib.AbstractContextManager["SlowGames"]):
    def __init__(self, advice: Callable[[bool], str]) -> None:
        """`advice` is told whether any game has ended yet."""
        self._advice, self._bar, self._has_ended = advice, FIRST_SECONDS, False
        self._running: dict[int, tuple[float, object]] = {}  # by thread
        self._closed = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def __exit__(self, *_: object) -> None:
        self._closed.set()

    def timed(self, game: object, play: Callable[[], Result]) -> Result:
        thread, began = threading.get_ident(), time.monotonic()
        self._running[thread] = began, game
        try:
            result = play()
        finally:
            del self._running[thread]
        self._bar, self._has_ended = max(self._bar, FACTOR * (time.monotonic() - began)), True
        return result

    def _watch(self) -> None:
        while not self._closed.wait(FIRST_SECONDS / 10):
            for began, game in self._running.copy().values():
                if (seconds := time.monotonic() - began) > self._bar:
                    self._bar = FACTOR * seconds
                    advice = self._advice(self._has_ended)
                    notice(f"Still waiting after {seconds:.0f} s for {game}. {advice}")
