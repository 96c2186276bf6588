"""What a tuned program prints beside its answers."""

import contextlib
import threading
from pathlib import Path

from searoom.runs.folders import OLD_PROGRAM_LOG, PROGRAM_LOG

MAX_BYTES = 2 * 2**20


class ProgramLog:
    """A full log replaces the one before it, so the latest lines are always kept."""

    def __init__(self, folder: Path) -> None:
        self.path, self._lock = folder / PROGRAM_LOG, threading.Lock()

    def write(self, label: str, lines: list[bytes]) -> None:
        start = f"[{label}] ".encode()
        text = start + (b"\n" + start).join(lines) + b"\n"
        # A full disk is for the store to report.
        with self._lock, contextlib.suppress(OSError):
            # A run may come from someone else, and a link in it could lead to any file.
            if self.path.is_symlink() or self._size() + len(text) > MAX_BYTES:
                self.path.replace(self.path.with_name(OLD_PROGRAM_LOG))
            with self.path.open("ab") as file:
                file.write(text)

    def _size(self) -> int:
        return self.path.stat().st_size if self.path.exists() else 0
