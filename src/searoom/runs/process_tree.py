"""A user's command, started so that it and all its descendants can be ended."""

import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

# Only Linux tells a pipe's writer how much is still unread.
SEES_READING = sys.platform == "linux"
SUPERVISOR = Path(__file__).with_name("supervisor.py")
_PIPES: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)


class ProcessTree:
    """Its three streams are unbuffered pipes."""

    def __init__(self, command: Sequence[str]) -> None:
        if sys.platform == "win32":
            # Windows itself finds no npm.cmd for npm, and takes the Python outside a venv first.
            words = [shutil.which(command[0]) or command[0], *command[1:]]
            flags = subprocess.CREATE_NEW_PROCESS_GROUP
            self._process = subprocess.Popen(words, bufsize=0, creationflags=flags, **_PIPES)
        else:
            theirs, ours = os.pipe()
            self._lifeline = os.fdopen(ours, "wb")
            with os.fdopen(theirs, "rb"):
                # In a session of its own, the supervisor outlives a signal to our whole group.
                self._process = subprocess.Popen(
                    [sys.executable, "-I", "-S", SUPERVISOR, str(theirs), *command],
                    bufsize=0,
                    pass_fds=[theirs],
                    start_new_session=True,
                    **_PIPES,
                )
        process: Any = self._process
        self.stdin, self.stdout, self.stderr = process.stdin, process.stdout, process.stderr

    def has_read_input(self) -> bool:
        """Say whether it is known to have taken all that was written."""
        if sys.platform != "linux":
            return False
        import fcntl
        import termios

        return not any(fcntl.ioctl(self.stdin, termios.FIONREAD, bytes(4)))

    def ends_within(self, seconds: float) -> bool:
        try:
            self._process.wait(seconds)
        except subprocess.TimeoutExpired:
            return False
        return True

    def kill(self) -> None:
        if sys.platform != "win32":
            self._lifeline.close()
        elif self._process.poll() is None:
            command = ["taskkill", "/F", "/T", "/PID", str(self._process.pid)]
            subprocess.run(command, capture_output=True, check=False)
        self._process.wait()

    @property
    def ending(self) -> str:
        return describe_exit(self._process.returncode)


def describe_exit(status: int | None) -> str:
    """Python gives a signal as its negative, and a shell or the supervisor adds 128 to it."""
    number = -status if status and status < 0 else (status or 0) - 128
    if number in list(signal.Signals):
        return f"signal {signal.Signals(number).name}"
    return f"exit status {status}"
