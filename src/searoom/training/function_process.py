"""A scoring function in a process of its own, which can be ended in the middle of a game."""

import contextlib
import math
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Sequence

import loky

from searoom.errors import GameFailedError
from searoom.runs.process_tree import describe_exit
from searoom.runs.processes import serve
from searoom.training.scoring import TICK_SECONDS, Candidate

# For the function's exit handlers.
EXIT_SECONDS = 10.0

_STARTING = threading.Lock()


class FunctionProcess:
    def __init__(self, parcel: bytes, stopping: threading.Event) -> None:
        """`parcel` is a packed function of one candidate."""
        self._stopping, self._is_ready = stopping, False
        self._expected: Sequence[Candidate] = ()
        self._owed = 0  # scores of games that were sent
        self._connection, theirs = multiprocessing.Pipe()
        self._process = loky.backend.get_context("loky").Process(
            target=serve, args=(theirs, parcel, os.getpid())
        )
        with theirs, _STARTING:
            self._process.start()

    def expect(self, candidates: Sequence[Candidate]) -> None:
        """Name the next calls of `play`. They go as one message, so no game waits to be asked."""
        self._expected = candidates

    def play(self, candidate: Candidate, timeout: float) -> float:
        try:
            if not self._is_ready:
                self._receive(math.inf)  # importing the function is not on the game's clock
                self._is_ready = True
            if not self._owed:
                games, self._expected = self._expected or [candidate], ()
                self._connection.send(games)
                self._owed = len(games)
            self._owed -= 1
            return self._receive(timeout)
        except (EOFError, ConnectionError):
            self._process.join(1)
            ending = describe_exit(self._process.exitcode)
            raise GameFailedError(f"The function ended its process, with {ending}.") from None

    def _receive(self, timeout: float) -> float:
        deadline = time.monotonic() + timeout
        while (left := deadline - time.monotonic()) > 0 and not self._stopping.is_set():
            if self._connection.poll(min(left, TICK_SECONDS)):
                answer: float | Exception = self._connection.recv()
                if isinstance(answer, Exception):
                    self._owed = 0  # the process drops the rest
                    raise answer
                return answer
            if not self._process.is_alive():  # a child of its own may hold the pipe open
                raise EOFError
        raise GameFailedError(f"The function did not return within the timeout of {timeout:g} s.")

    def close(self, *, is_gentle: bool) -> None:
        self._connection.close()
        if is_gentle:
            self._process.join(EXIT_SECONDS)
        if sys.platform != "win32":
            # Until the process has made its group, only the second of these finds it.
            for target in [-self._process.pid] + [self._process.pid] * self._process.is_alive():
                with contextlib.suppress(ProcessLookupError, PermissionError):
                    os.kill(target, signal.SIGKILL)
        else:
            self._process.terminate()
        self._process.join()
