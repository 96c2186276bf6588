"""A script that runs a command, and ends all that it started once it or searoom has ended.

    python supervisor.py LIFELINE COMMAND...

LIFELINE is a pipe's descriptor. searoom holds the other end, which closes even if it is killed.
The command inherits the standard streams, so nothing passes through here. POSIX only.
"""

import contextlib
import ctypes
import os
import signal
import sys
import threading
from pathlib import Path

PR_SET_CHILD_SUBREAPER = 36
# As shells have them.
CANNOT_RUN, SIGNALLED = 127, 128


def supervise(lifeline: int, command: list[str]) -> int:
    os.set_inheritable(lifeline, False)
    if sys.platform == "linux":
        # Orphans then become our children, even those that have left the process group.
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, *map(ctypes.c_ulong, (1, 0, 0, 0)))
    ignored_by_python = signal.SIGPIPE, signal.SIGXFSZ
    try:
        child = os.posix_spawnp(
            command[0], command, os.environ, setpgroup=0, setsigdef=ignored_by_python
        )
    except OSError as error:
        print(f"{command[0]}: cannot be run: {error.strerror}", file=sys.stderr)
        return CANNOT_RUN
    os.close(0)
    os.close(1)
    for number in signal.SIGTERM, signal.SIGINT, signal.SIGHUP:
        signal.signal(number, lambda *_: _kill(child))
    threading.Thread(target=_kill_when_closed, args=(lifeline, child), daemon=True).start()
    while (ended := os.wait())[0] != child:
        pass
    _kill(-child)
    while orphans := _children():
        for orphan in orphans:
            _kill(orphan)
        os.wait()
    status = os.waitstatus_to_exitcode(ended[1])
    return status if status >= 0 else SIGNALLED - status


def _kill_when_closed(lifeline: int, child: int) -> None:
    os.read(lifeline, 1)
    _kill(child)


def _kill(target: int) -> None:
    """A negative target is a process group."""
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.kill(target, signal.SIGKILL)


def _children() -> list[int]:
    found = []
    for stat in Path("/proc").glob("[0-9]*") if sys.platform == "linux" else ():
        with contextlib.suppress(OSError, IndexError):
            if int((stat / "stat").read_bytes().rpartition(b")")[2].split()[1]) == os.getpid():
                found.append(int(stat.name))
    return found


if __name__ == "__main__":
    sys.exit(supervise(int(sys.argv[1]), sys.argv[2:]))
