"""Around every command: errors without tracebacks, and Ctrl-C."""

import contextlib
import gc
import importlib
import itertools
import os
import sys
import threading
from collections.abc import Iterator

import typer

import searoom
from searoom.cli.printing import say
from searoom.errors import SearoomError
from searoom.runs.tracebacks import note_place

BAD_INPUT = 2
INTERRUPTED = 130


@contextlib.contextmanager
def running(needs: str) -> Iterator[None]:
    """`needs` names the function or the package of searoom's that the command calls."""
    owns_process = sys.stdout is sys.__stdout__
    own_words = itertools.takewhile("--".__ne__, sys.argv)  # a user's command may follow
    if "--json" in own_words and owns_process:
        _reserve_standard_output()
    try:
        # What a user's player prints must not land in the JSON on standard output.
        with contextlib.redirect_stdout(sys.stderr):
            if owns_process:
                _load_for_good(needs)
            yield
    except SearoomError as error:
        note_place(error)
        say("\n".join([f"error: {error}", *getattr(error, "__notes__", [])]), sys.stderr)
        raise typer.Exit(BAD_INPUT) from None
    except KeyboardInterrupt as stop:
        say(" ".join(["Stopped.", *getattr(stop, "__notes__", [])]), sys.stderr)
        if any(not thread.daemon for thread in threading.enumerate()[1:]):
            # A thread that is compiling or playing cannot be stopped, and the store is closed.
            os._exit(INTERRUPTED)
        raise typer.Exit(INTERRUPTED) from None


def _load_for_good(name: str) -> None:
    """Keep the libraries from the collector, whose sweeps of them take a fifth of a short command.

    A user's code is loaded later, so it is still collected, and its files closed, at the end.
    """
    gc.disable()
    try:
        if name in searoom.__all__:
            getattr(searoom, name)
        else:
            importlib.import_module(f"searoom.{name}")
        gc.freeze()
    finally:
        gc.enable()


def _reserve_standard_output() -> None:
    """Leave `sys.stdout` the only way there. Subprocesses and C libraries get standard error.

    This is never undone, since a C library writes out its buffer as the process ends.
    """
    sys.stdout.flush()
    reserved = os.dup(1)
    os.dup2(2, 1)
    sys.stdout = os.fdopen(reserved, "w", encoding="utf-8", closefd=False)
