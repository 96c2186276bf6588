"""Work in other processes, where a user's code has a GIL of its own, and a game a JVM.

Loky starts them afresh on every system, and sends code by value if it cannot be imported.
So lambdas and notebooks work, and a script needs no `__main__` guard.
"""

import contextlib
import functools
import io
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future
from typing import Any, Generic

import cloudpickle
import loky

from searoom.errors import InputError, SearoomError
from searoom.runs.tracebacks import note_place
from searoom.runs.workers import Promise, Result, WorkerDiedError

# In a worker: the code that its jobs share, as bytes until one needs it.
_shared: Any = None
_is_fetching = False


@contextlib.contextmanager
def fetching_code() -> Iterator[None]:
    """Mark that a user's module is being imported only for a function or class in it."""
    global _is_fetching
    _is_fetching = True
    try:
        yield
    finally:
        _is_fetching = False


def check_not_fetching() -> None:
    """A module that plays as it is imported would start workers that import it, without end."""
    if _is_fetching:
        raise InputError(
            "This file starts a search or games as it is imported. "
            'Put that call under `if __name__ == "__main__":`.'
        )


class Processes(contextlib.AbstractContextManager["Processes"]):
    """With a count of 1, jobs run in the caller's own thread."""

    def __init__(self, count: int, shared: Any) -> None:
        """`shared` is a function or class that all jobs use. It goes to each process only once."""
        check_not_fetching()
        self.count, self._shared = count, shared
        self._parcel = pack(shared) if count > 1 else b""
        self._pools: dict[int, Any] = {}  # by size

    def __exit__(self, failure: object, *_: object) -> None:
        for pool in self._pools.values():
            pool.shutdown(kill_workers=failure is not None)

    def least_job(self, games: int) -> int:
        return 1

    def submit(self, job: Callable[[], Result]) -> Promise[Result]:
        if self.count > 1:
            return _Answer(functools.partial(self._send, pack(job, self._shared)), self.count)
        finished = Future[Result]()
        finished.set_result(job())
        return finished

    def _send(self, parcel: bytes, size: int) -> Any:
        if size in self._pools:
            try:
                return self._pools[size].submit(_work, parcel)
            except BrokenExecutor:
                self._pools[size].shutdown(kill_workers=True)
        self._pools[size] = loky.ProcessPoolExecutor(
            size, initializer=_start_worker, initargs=(self._parcel, os.getpid())
        )
        return self._pools[size].submit(_work, parcel)


class _Answer(Generic[Result]):
    def __init__(self, send: Callable[[int], Future[Result]], pool_size: int) -> None:
        self._send, self._future = send, send(pool_size)

    def done(self) -> bool:
        return self._future.done()

    def result(self) -> Result:
        """A broken pool cannot say which job broke it, so each is tried again in a pool of one."""
        with contextlib.suppress(BrokenExecutor):
            return self._future.result()
        try:
            return self._send(1).result()
        except BrokenExecutor:
            raise WorkerDiedError(
                "The same games ended a worker process twice: the game crashed, or memory ran out."
            ) from None


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Sends a script's `functools.cache` functions by value, as it does its plain ones."""

    shared: Any = None

    def reducer_override(self, thing: Any) -> Any:
        if thing is self.shared:
            return _shared_code, ()
        if isinstance(thing, _CachedFunction) and thing.__module__ == "__main__":
            return _cached, (thing.__wrapped__, thing.cache_parameters())
        return super().reducer_override(thing)


_CachedFunction: Any = type(functools.cache(len))


def _cached(function: Callable[..., Any], parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)


def _shared_code() -> Any:
    global _shared
    if isinstance(_shared, bytes):
        _shared = cloudpickle.loads(_shared)
    return _shared


def pack(code: Any, shared: Any = None) -> bytes:
    """Pickle `code`, leaving out `shared`, which the worker has already."""
    parcel = io.BytesIO()
    pickler = _Pickler(parcel)
    pickler.shared = shared
    try:
        pickler.dump(code)
    except Exception as error:
        raise InputError(
            f"Your function, player or game cannot be sent to other processes: {error}. "
            "Make what it uses inside it, or pass workers=1 and no timeout."
        ) from None
    return parcel.getvalue()


def _start_worker(shared: bytes, parent: int) -> None:
    global _shared
    _shared = shared
    # The parent handles Ctrl-C, and what a function prints must stay out of its JSON.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(2, 1)
    if sys.platform != "win32":
        os.setpgid(0, 0)  # so that what the function starts can be ended with it
        # That makes it a background job, which a terminal stops for good when it is set or read.
        for stop in (signal.SIGTTOU, signal.SIGTTIN):
            signal.signal(stop, signal.SIG_IGN)
    threading.Thread(target=_die_with, args=(parent,), daemon=True).start()


def _die_with(parent: int) -> None:
    """A parent that is killed cannot stop its workers."""
    if sys.platform == "win32":
        import _winapi

        # There a process keeps its parent's id for good.
        handle = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, parent)
        _winapi.WaitForSingleObject(handle, _winapi.INFINITE)
        os._exit(1)
    else:
        while os.getppid() == parent:
            time.sleep(1)
        os.killpg(0, signal.SIGKILL)


def serve(connection: Any, parcel: bytes, parent: int) -> None:
    """In a new process: load a function, say so, and call it with each thing in each list sent.

    Each result goes back at once, so that each call can be timed. An error ends its list.
    """
    _start_worker(b"", parent)
    with contextlib.suppress(EOFError, ConnectionError):
        function = _result_or_error(_unpacked, parcel)
        connection.send(function if isinstance(function, SearoomError) else None)
        while True:
            for argument in connection.recv():
                connection.send(result := _result_or_error(function, argument))
                if isinstance(result, SearoomError):
                    break


def _result_or_error(function: Callable[[Any], Any], argument: Any) -> Any:
    try:
        return function(argument)
    except SearoomError as error:
        note_place(error)
        return error


def _unpacked(parcel: bytes) -> Any:
    try:
        with fetching_code():
            return cloudpickle.loads(parcel)
    except Exception as error:
        raise InputError(
            f"Your code cannot be loaded in another process: {error!r}. "
            "Pass workers=1 and no timeout."
        ) from error


def _work(parcel: bytes) -> Any:
    job = _unpacked(parcel)
    try:
        return job()
    except Exception as error:
        note_place(error)
        raise
