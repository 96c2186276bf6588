"""Share the work of compiling a kernel between processes, which meet only in the cache.

Numba compiles a kernel's callees from first to last, and looks for each in the cache. A second
process fills the cache from the last callee backward. Nothing waits for it, so it may fail freely.
"""

import contextlib
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from numba.core.compiler_lock import global_compiler_lock

from searoom.jit.fingerprint import Opaque, reached_from
from searoom.jit.notice import announce_compiling

# Fewer would be compiled before a second process had started.
FEWEST_KERNELS = 20
# The process that is compiling may have been suspended.
MOST_SECONDS_TO_WAIT = 120
_LOWEST_PRIORITY = 19


def side_by_side(dispatcher: Any) -> Callable[[Any], Any]:
    """Return a stand-in for the `compile` of a cached kernel that Python calls."""
    compile_alone, function, cache = dispatcher.compile, dispatcher.py_func, dispatcher._cache

    def compile_with_others(signature: Any) -> Any:
        # Numba's lock comes first, so that no process holds one file's lock and waits for another.
        with global_compiler_lock, contextlib.ExitStack() as stack:
            # With no cache to write to, or no lock, process or thread to be had, compile alone.
            with contextlib.suppress(Opaque, OSError, RuntimeError):
                if signature not in dispatcher.overloads and not cache.holds(signature):
                    announce_compiling()  # waiting for another process takes as long
                    stack.enter_context(_lock(cache.lock_file(signature)))
                    if _gains_from_second_process(function) and not cache.holds(signature):
                        stack.enter_context(_second_process(function, signature))
            return compile_alone(signature)

    return compile_with_others


def _lock(file: Path) -> Any:
    """Of several processes that need one kernel, one compiles it and the others load it."""
    import filelock  # slow to import, and a warm start needs none of it

    file.parent.mkdir(parents=True, exist_ok=True)
    return filelock.FileLock(file, timeout=MOST_SECONDS_TO_WAIT)


def _gains_from_second_process(function: Any) -> bool:
    import loky  # likewise

    # A program that embeds Python gives its own name here.
    is_python = Path(sys.executable or "").name.lower().startswith("python")
    return is_python and len(reached_from(function)) >= FEWEST_KERNELS and loky.cpu_count() > 1


@contextlib.contextmanager
def _second_process(function: Any, signature: Any) -> Iterator[None]:
    """It has the lowest priority, so it uses only a core that would stand idle."""
    process = subprocess.Popen(
        [sys.executable, "-P", Path(__file__).with_name("second_process.py")],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        creationflags=getattr(subprocess, "IDLE_PRIORITY_CLASS", 0),
    )
    try:
        request = function.__module__, function.__qualname__, signature
        threading.Thread(target=_send_and_reap, args=(process, request), daemon=True).start()
        if sys.platform != "win32":
            os.setpriority(os.PRIO_PROCESS, process.pid, _LOWEST_PRIORITY)
        yield
    finally:
        process.kill()


def _send_and_reap(process: Any, request: Any) -> None:
    """On a busy machine the process is slow both to read and to end."""
    with contextlib.suppress(Exception), process:  # pickling has no one error
        pickle.dump(pickle.dumps(request), process.stdin)  # as bytes, which need no import
        process.stdin.flush()
        process.wait()
