"""The folder that `harden` writes: one command has it at a time, and none loses a file in it."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

import filelock

from searoom._files import PathLike
from searoom.errors import InputError, StorageError
from searoom.runs.folders import fresh_paths, run_folder
from searoom.runs.outputs import Outputs, announce, keep_as
from searoom.runs.store import FILE_NAME

HARDENED, PAGE, OWN_TACTIC = "hardened.toml", "harden.html", "own-tactic.json"
BEFORE, AFTER = "before", "after"
WRITTEN = HARDENED, PAGE, OWN_TACTIC, BEFORE, AFTER, f"{BEFORE}.html", f"{AFTER}.html"
UNFINISHED, LOCK = "unfinished", ".searoom-harden.lock"


@contextlib.contextmanager
def claimed_folder(out: PathLike | None, subject: PathLike, source: Path | None) -> Iterator[Path]:
    """Hold `out`, or else a new folder named for `subject`. `source` is the scenario's file."""
    folder = run_folder(None, subject) if out is None else Path(out)
    _check_is_free(folder, source)  # so that a refusal leaves no lock file
    with _locked(folder):
        _check_is_free(folder, source)
        _set_aside(folder)
        yield folder


def _check_is_free(folder: Path, source: Path | None) -> None:
    if os.path.lexists(folder / FILE_NAME):
        raise InputError(f"{folder} already holds a run. Choose another --out.")
    # The scenario is written first, and the page last.
    is_unfinished = Outputs(folder).is_listed(HARDENED) and not os.path.lexists(folder / PAGE)
    if not is_unfinished or (source and source.resolve() == (folder / HARDENED).resolve()):
        run_folder(folder, "", WRITTEN)


@contextlib.contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """The system lets go of the lock when the process ends, even by a kill."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        held = filelock.FileLock(folder / LOCK).acquire(blocking=False)
    except filelock.Timeout:
        raise InputError(
            f"Another harden is working in {folder}. Let it end, or choose another --out."
        ) from None
    except OSError as error:
        raise StorageError(f"{folder}: cannot be written: {error.strerror}.") from None
    with held:
        yield


def _set_aside(folder: Path) -> None:
    kept = next(fresh_paths(folder / UNFINISHED))
    for path in filter(os.path.lexists, (folder / name for name in WRITTEN)):
        announce(path, "is from a harden that did not finish", keep_as(path, kept / path.name))
