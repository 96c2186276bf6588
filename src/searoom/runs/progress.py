"""How a long job tells its caller where it stands."""

from __future__ import annotations

import contextlib
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

LOG_SECONDS = 5.0


@dataclass(frozen=True)
class Progress:
    games: int
    budget: int  # of the stage that it is in: training, or judging the result
    note: str = ""  # the best result so far, in words


Listener = Callable[[Progress], None]


@contextlib.contextmanager
def listening(progress: Listener | bool) -> Iterator[Listener]:
    """Take a caller's `progress`: a function of theirs, True to show it, or False for silence."""
    if callable(progress):
        yield progress
    elif not progress:
        yield lambda _: None
    elif sys.stderr.isatty():
        with _bar() as show:
            yield show
    else:
        yield _Log()


class _Log:
    """A line now and then, where there is no terminal to draw on."""

    def __init__(self) -> None:
        self._logged_at = time.monotonic()

    def __call__(self, at: Progress) -> None:
        if time.monotonic() - self._logged_at > LOG_SECONDS:
            self._logged_at = time.monotonic()
            print(f"{at.games:,} of {at.budget:,} games  {at.note}", file=sys.stderr, flush=True)


@contextlib.contextmanager
def _bar() -> Iterator[Listener]:
    import rich.console
    import rich.progress

    class Console(rich.console.Console):
        def show_cursor(self, show: bool = True) -> bool:
            """Never hide it: a process that is killed or suspended could not show it again."""
            return False

    bar = rich.progress.Progress(
        rich.progress.BarColumn(bar_width=24),
        rich.progress.TextColumn("{task.completed:,} of {task.total:,} games"),
        rich.progress.TimeRemainingColumn(compact=True),
        rich.progress.TextColumn("left  {task.fields[note]}", markup=False),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
        refresh_per_second=4,
    )
    task = bar.add_task("", total=0, visible=False, note="")

    def show(at: Progress) -> None:
        # A new stage, or a resumed run, must not count its head start as speed.
        is_new_stage = at.budget != bar.tasks[0].total or at.games < bar.tasks[0].completed
        change = bar.reset if is_new_stage else bar.update
        change(task, total=at.budget, completed=at.games, visible=True, note=at.note)

    with bar:
        yield show
