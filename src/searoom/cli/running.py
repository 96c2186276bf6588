"""Around every command: a progress bar, errors without tracebacks, and Ctrl-C."""

from __future__ import annotations

import contextlib
import shlex
import sys
import time
import traceback
from collections.abc import Iterator
from typing import TYPE_CHECKING

import typer

from searoom.cli.printing import say
from searoom.errors import SearoomError, UserCodeError

if TYPE_CHECKING:
    import rich.progress

    from searoom.experiments.progress import Progress

BAD_INPUT = 2
INTERRUPTED = 130
LOG_SECONDS = 5.0


class ProgressDisplay:
    """A bar on a terminal; elsewhere, such as in a log, a line now and then."""

    def __init__(self) -> None:
        self.latest: Progress | None = None
        self._bar: rich.progress.Progress | None = None
        self._logged_at = time.monotonic()

    def __call__(self, progress: Progress) -> None:
        self.latest = progress
        if sys.stderr.isatty():
            self._bar = self._bar or _start_bar(progress)
            self._bar.update(self._bar.task_ids[0], completed=progress.games, note=progress.note)
        elif time.monotonic() - self._logged_at > LOG_SECONDS:
            self._logged_at = time.monotonic()
            say(f"{progress.games:,} of {progress.budget:,} games  {progress.note}", sys.stderr)

    def close(self) -> None:
        if self._bar:
            self._bar.stop()


def _start_bar(progress: Progress) -> rich.progress.Progress:
    import rich.console
    import rich.progress

    bar = rich.progress.Progress(
        rich.progress.BarColumn(bar_width=24),
        rich.progress.TextColumn("{task.completed:,} of {task.total:,} games"),
        rich.progress.TimeRemainingColumn(compact=True),
        rich.progress.TextColumn("left  {task.fields[note]}", markup=False),
        console=rich.console.Console(stderr=True),
        transient=True,
        refresh_per_second=4,
    )
    bar.add_task("", total=progress.budget, completed=progress.games, note="")
    bar.start()
    return bar


@contextlib.contextmanager
def running() -> Iterator[ProgressDisplay]:
    display = ProgressDisplay()
    try:
        # What a user's player prints must not land in the JSON on standard output.
        with contextlib.closing(display), contextlib.redirect_stdout(sys.stderr):
            yield display
    except SearoomError as error:
        say(f"error: {error}{_place_in_users_code(error)}", sys.stderr)
        raise typer.Exit(BAD_INPUT) from None
    except KeyboardInterrupt:
        run = display.latest.run if display.latest else None
        advice = f" Go on with: searoom resume {shlex.quote(str(run))}" if run else ""
        say(f"Stopped.{advice}", sys.stderr)
        raise typer.Exit(INTERRUPTED) from None


def _place_in_users_code(error: SearoomError) -> str:
    if not isinstance(error, UserCodeError) or error.__cause__ is None:
        return ""
    frames = traceback.extract_tb(error.__cause__.__traceback__)[1:]
    return "".join(f"\n  at {frame.filename}:{frame.lineno}: {frame.line}" for frame in frames[-3:])
