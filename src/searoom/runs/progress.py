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
    seconds_left: float | None = None  # of a budget in minutes

    @property
    def text(self) -> str:
        if self.seconds_left is None:
            return f"{self.games:,} of {self.budget:,} games"
        minutes, seconds = divmod(round(self.seconds_left), 60)
        return f"{self.games:,} games, at most {minutes}:{seconds:02} left"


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
            print(f"{at.text}  {at.note}", file=sys.stderr, flush=True)


@contextlib.contextmanager
def _bar() -> Iterator[Listener]:
    import rich.console
    import rich.progress
    import rich.text

    class Console(rich.console.Console):
        def show_cursor(self, show: bool = True) -> bool:
            """Never hide it: a process that is killed or suspended could not show it again."""
            return False

    class TimeLeft(rich.progress.TimeRemainingColumn):
        def render(self, task: rich.progress.Task) -> rich.text.Text:
            """A budget in minutes needs no estimate."""
            return super().render(task) + " left" if task.total else rich.text.Text()

    bar = rich.progress.Progress(
        rich.progress.BarColumn(bar_width=24),
        rich.progress.TextColumn("{task.fields[text]}"),
        TimeLeft(compact=True),
        rich.progress.TextColumn(" {task.fields[note]}", markup=False),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
        refresh_per_second=4,
    )
    task = bar.add_task("", total=0, visible=False, text="", note="")

    def show(at: Progress) -> None:
        # A new stage, or a resumed run, must not count its head start as speed.
        total = at.budget if at.seconds_left is None else 0
        is_new_stage = total != bar.tasks[0].total or at.games < bar.tasks[0].completed
        change = bar.reset if is_new_stage else bar.update
        change(task, total=total, completed=at.games, visible=True, text=at.text, note=at.note)

    with bar:
        yield show
