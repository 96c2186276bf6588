"""Write a command's files, replacing only those that searoom wrote and nobody has changed since.

Any other file in the way is kept under a new name. What searoom wrote is known by its hash, which a
folder of outputs lists in a hidden file, and which a page that stands alone carries at its end.

Without that hidden file, the old pages and tables are kept. So is a report of other runs in the
same folder. A report is never written into another run's folder.
"""

import csv
import hashlib
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from searoom._files import read_json, replacing, write_json, write_text
from searoom.errors import InputError, StorageError
from searoom.runs.folders import fresh_paths

HASHES = ".searoom-outputs.json"
NOT_OURS = "was edited, or is from another command, run, version or program"


class Outputs:
    """The files in a folder that are about one `subject`. By default that is the folder's run."""

    def __init__(self, folder: Path, subject: str = "") -> None:
        self.folder, self._subject = folder, subject

    def write_text(self, name: str, text: str) -> None:
        write_text(self.folder / name, text, self._swap)

    def write_bytes(self, name: str, content: bytes) -> None:
        with replacing(self.folder / name, self._swap) as file:
            file.buffer.write(content)

    def write_json(self, name: str, document: Any) -> None:
        write_json(self.folder / name, document, self._swap)

    def write_csv(self, name: str, rows: Iterable[Iterable[Any]]) -> None:
        with replacing(self.folder / name, self._swap) as file:
            csv.writer(file).writerows(map(_as_text, row) for row in rows)

    def is_listed(self, name: str) -> bool:
        return name in self._hashes()

    def is_unchanged(self, name: str) -> bool:
        return self._hash(self.folder / name) in self._hashes().get(name, [])

    def adopt(self, name: str) -> None:
        """List a file that the caller knows by other means to be searoom's."""
        self._list(name, [self._hash(self.folder / name)])

    def _swap(self, draft: Path, path: Path) -> None:
        name = path.relative_to(self.folder).as_posix()
        old, new = self._hash(path), self._hash(draft)
        if old != new and not self.is_unchanged(name):
            _make_way(path)
        # Both are listed during the swap, so that a kill leaves neither taken for an edit.
        self._list(name, [*self._hashes().get(name, []), new])
        draft.replace(path)
        self._list(name, [new])

    def _hash(self, path: Path) -> str | None:
        if not _is_plain_file(path):
            return None
        with path.open("rb") as file:
            subject = hashlib.sha256(self._subject.encode())
            return hashlib.file_digest(file, lambda: subject).hexdigest()

    def _hashes(self) -> dict[str, list[Any]]:
        try:
            listed = read_json(self.folder / HASHES)
        except InputError:
            return {}  # with the list lost or damaged, every file is kept
        return {name: hashes for name, hashes in listed.items() if isinstance(hashes, list)}

    def _list(self, name: str, hashes: list[Any]) -> None:
        write_json(self.folder / HASHES, self._hashes() | {name: hashes})


def write_page(path: Path, page: str) -> None:
    """Write a page among the user's own files, and add nothing else to their folder."""
    write_text(path, page + _seal(path, page.encode(errors="replace")).decode(), _swap_page)


def _swap_page(draft: Path, path: Path) -> None:
    content = path.read_bytes() if _is_plain_file(path) else b""
    old_page = content[: -len(_seal(path, b""))]
    if content != old_page + _seal(path, old_page):
        _make_way(path)
    draft.replace(path)


def _seal(path: Path, page: bytes) -> bytes:
    """The name counts, since a copy under another name is the user's."""
    digest = hashlib.sha256(os.fsencode(path.name) + page).hexdigest()
    return f"\n<!-- searoom {digest} -->\n".encode()


def keep_as(path: Path, wanted: Path) -> Path:
    """Move a file to `wanted`, or to a numbered name if that is taken. Return where it went."""
    kept = next(fresh_paths(wanted.with_suffix(""), wanted.suffix))
    try:
        kept.parent.mkdir(exist_ok=True)
        return path.rename(kept)
    except OSError as error:
        raise StorageError(f"{path}: cannot be kept as {kept}: {error.strerror}.") from None


def announce(path: Path, reason: str, kept: Path) -> None:
    print(f"{path} {reason}. The old file is kept as {kept}", file=sys.stderr, flush=True)


def _make_way(path: Path) -> None:
    """A folder stays where it is, and the write then fails."""
    if os.path.lexists(path) and not path.is_dir():
        announce(path, NOT_OURS, keep_as(path, path.with_stem(f"{path.stem}.kept")))


def _is_plain_file(path: Path) -> bool:
    return path.is_file() and not path.is_symlink()


def _as_text(cell: Any) -> Any:
    """Keep a spreadsheet from running a name as a formula."""
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if is_formula else cell
