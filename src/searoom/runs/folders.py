"""Where a run's files go."""

import itertools
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from searoom._files import PathLike
from searoom.errors import InputError, StorageError
from searoom.runs.store import FILE_NAME

CHAMPION = "champion.json"
PRUNED = "pruned.json"
EXPLANATION = "explanation.html"
REPLAY = "replay.html"
REPORT = "report.html"
CURVES = "report.csv"
BENCHMARKS = "benchmarks.csv"
CANDIDATES = "candidates.csv"
GALLERY = "gallery.html"
TACTICS = "tactics"
PROGRAM_LOG, OLD_PROGRAM_LOG = "program.log", "program.old.log"
RUN_FILES = CHAMPION, REPLAY, REPORT, CURVES, BENCHMARKS


def run_folder(out: PathLike | None, subject: PathLike, written: Sequence[str] = RUN_FILES) -> Path:
    """Return `out`, or else a new folder under `runs/` named for `subject`."""
    if out is None:
        return new_folder(Path("runs", Path(subject).stem.strip()), " Give --out.")
    folder = Path(out)
    taken = [name for name in written if os.path.lexists(folder / name)]
    # Where there is a store, it gives the better message.
    if taken and not os.path.lexists(folder / FILE_NAME):
        raise InputError(
            f"{folder} holds a {taken[0]} that a run would replace. Choose another --out."
        )
    return folder


def fresh_paths(stem: Path, suffix: str = "") -> Iterator[Path]:
    """Yield those of STEM, STEM-2, STEM-3 and so on that nothing has yet."""
    numbers = itertools.chain([""], (f"-{number}" for number in itertools.count(2)))
    return itertools.filterfalse(os.path.lexists, (Path(f"{stem}{n}{suffix}") for n in numbers))


def new_folder(stem: Path, advice: str = "") -> Path:
    try:
        stem.parent.mkdir(exist_ok=True)
        return next(filter(_is_made_now, fresh_paths(stem)))
    except OSError as error:
        raise StorageError(f"{error.filename}: cannot be made: {error.strerror}.{advice}") from None


def _is_made_now(folder: Path) -> bool:
    try:
        folder.mkdir()
    except FileExistsError:
        return False
    return True
