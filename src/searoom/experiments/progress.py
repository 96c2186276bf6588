"""How a long job tells its caller where it stands."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Progress:
    games: int
    budget: int
    note: str = ""  # the best result so far, in words
    run: Path | None = None  # the folder to resume, if the job has one


Listener = Callable[[Progress], None]
