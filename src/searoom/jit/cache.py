"""Keep compiled kernels on disk, and never run one whose source has changed."""

import contextlib
import functools
import hashlib
import os
import pickle
import re
import shutil
import sys
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

import numba
import platformdirs
from numba.core import serialize
from numba.core.caching import FunctionCache
from numba.core.compiler_lock import global_compiler_lock

_SOURCE_ROOT = Path(__file__).parents[1]
_OWN_IMPORT = re.compile(rb"^(?:from|import) searoom\.([\w.]+)", re.MULTILINE)


def keep_in(folder: Path, dispatcher: Any) -> None:
    """Cache there or nowhere: where Numba falls back to, both builds would share files."""
    # Numba reads this setting while it sets up a cache, and other libraries share it.
    with global_compiler_lock, contextlib.suppress(RuntimeError):
        previous, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            cache = cast(Any, FunctionCache)(dispatcher.py_func)
        finally:
            numba.config.CACHE_DIR = previous
        if Path(cache.cache_path).is_relative_to(folder):
            cache._cache_file = _CheckedCacheFile(cache._cache_file, folder / "lock")
            dispatcher._cache = cache


class _CheckedCacheFile:
    """Wraps a kernel's cache files, so that a damaged or unwritable one costs only time.

    A power cut can leave a file empty or partly zeroed, and Numba would run whatever is in it.
    """

    def __init__(self, files: Any, lock: Path) -> None:
        self._files, self._lock = files, lock

    def load(self, key: Any) -> Any:
        try:
            entry = self._files.load(key)
            if entry is None or zlib.crc32(entry[1]) != entry[0]:
                return None
            saved_key, compiled = pickle.loads(entry[1])
        except Exception:  # unpickling has no one error
            self.flush()
            return None
        # A new index may give this key the file that another had.
        return compiled if saved_key == key else None

    def save(self, key: Any, compiled: Any) -> None:
        content = serialize.dumps((key, compiled))
        self._write(self._files.save, key, (zlib.crc32(content), content))

    def flush(self) -> None:
        self._write(self._files.flush)

    def _write(self, write: Callable[..., None], *arguments: Any) -> None:
        """Numba numbers its files without a lock, so two processes could take the same one."""
        from filelock import FileLock

        # Saving reads the index first, which may be both damaged and read-only.
        with contextlib.suppress(Exception), FileLock(self._lock, timeout=10):
            write(*arguments)


@functools.cache
def cache_folder(package: Path) -> Path | None:
    """Return a folder named for all the source that `package`'s kernels reach.

    Numba's own check looks at one file, so it would run stale code after a callee changed.
    """
    root = os.environ.get("SEAROOM_CACHE_DIR") or platformdirs.user_cache_dir("searoom")
    # Installs and bounds-checked builds live side by side, so they must not evict each other.
    build = f"{package} {sys.version} {numba.__version__} {numba.config.BOUNDSCHECK}"
    home = Path(root, f"{package.name}-{_short_hash(os.fsencode(build))}")
    folder = home / _short_hash(b"\0".join(_reachable_sources(package)))
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return None
    for other in home.iterdir():
        if other != folder:
            shutil.rmtree(other, ignore_errors=True)
    return folder if os.access(folder, os.W_OK) else None


def _reachable_sources(package: Path) -> list[bytes]:
    """Return the package's files that hold kernels, and all that they import from searoom."""
    waiting = [path for path in package.glob("*.py") if b"kernel\n" in _source(path)]
    reached: set[Path] = set()
    while waiting:
        path = waiting.pop()
        if path not in reached:
            reached.add(path)
            for module in _OWN_IMPORT.findall(_source(path)):
                target = _SOURCE_ROOT.joinpath(*module.decode().split("."))
                waiting += target.glob("*.py") if target.is_dir() else [target.with_suffix(".py")]
    return [_source(path) for path in sorted(reached)]


@functools.cache
def _source(path: Path) -> bytes:
    return path.read_bytes().replace(b"\r\n", b"\n")


def _short_hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]
