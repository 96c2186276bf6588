"""Around every command: errors without tracebacks, and Ctrl-C."""

import contextlib
import os
import sys
import threading
import traceback
from collections.abc import Iterator

import typer

from searoom.cli.printing import say
from searoom.errors import SearoomError, UserCodeError

BAD_INPUT = 2
INTERRUPTED = 130


@contextlib.contextmanager
def running() -> Iterator[None]:
    try:
        # What a user's player prints must not land in the JSON on standard output.
        with contextlib.redirect_stdout(sys.stderr):
            yield
    except SearoomError as error:
        say(f"error: {error}{_place_in_users_code(error)}", sys.stderr)
        raise typer.Exit(BAD_INPUT) from None
    except KeyboardInterrupt as stop:
        say(" ".join(["Stopped.", *getattr(stop, "__notes__", [])]), sys.stderr)
        if any(not thread.daemon for thread in threading.enumerate()[1:]):
            # A thread that is compiling or playing cannot be stopped, and the store is closed.
            os._exit(INTERRUPTED)
        raise typer.Exit(INTERRUPTED) from None


def _place_in_users_code(error: SearoomError) -> str:
    if not isinstance(error, UserCodeError) or error.__cause__ is None:
        return ""
    frames = traceback.extract_tb(error.__cause__.__traceback__)[1:]
    return "".join(f"\n  at {frame.filename}:{frame.lineno}: {frame.line}" for frame in frames[-3:])
