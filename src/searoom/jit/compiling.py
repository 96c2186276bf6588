"""The one compile policy, and the record arrays that compiled code keeps its state in."""

import contextlib
import functools
import gc
import hashlib
import inspect
import os
import pickle
import re
import shutil
import sys
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, Protocol, TypeVar, cast, get_type_hints, overload

import numba
import numpy as np
import platformdirs
from numba.core import event, serialize
from numba.core.caching import FunctionCache
from numba.core.compiler_lock import global_compiler_lock
from numba.core.types.misc import unliteral

Function = TypeVar("Function", bound=Callable[..., Any])
Record = TypeVar("Record")
Record_co = TypeVar("Record_co", covariant=True)

_SOURCE_ROOT = Path(__file__).parent
_OWN_IMPORT = re.compile(rb"^(?:from|import) searoom\.([\w.]+)", re.MULTILINE)
_FIELD_TYPES = {float: np.float64, int: np.int64, bool: np.bool_}


def kernel(function: Function) -> Function:
    """Compile `function` at its first call, and inline it into the kernels that call it.

    A kernel runs without the GIL and checks no bounds, so its caller validates. It cannot
    allocate: Numba's reference counting is off, as it costs more than most kernels' own work.
    """
    return cast(Function, _Kernel(function, forceinline=True))


def large_kernel(function: Function) -> Function:
    """Like `kernel`, but called and not inlined: big, rare work then compiles only once."""
    return cast(Function, _Kernel(function, forceinline=False))


def pinned(compiled: Function) -> Function:
    """Return a kernel that takes the types of its first call on trust ever after.

    Numba spends microseconds under the GIL on the types of a large tuple, which other threads wait
    for. Use this only where the caller makes sure of the types itself.
    """
    entry: Any = compiled if numba.config.DISABLE_JIT else None

    def call(*arguments: Any) -> Any:
        nonlocal entry
        if entry is None:
            entry = cast(Any, compiled).for_python.compile(tuple(map(numba.typeof, arguments)))
        return entry(*arguments)

    return cast(Function, call)


class _Kernel:
    """A function that is compiled one way for Python to call, and another for kernels.

    Most are called only by kernels, and the code that unpacks Python's arguments would double their
    compile time.
    """

    def __init__(self, function: Callable[..., Any], *, forceinline: bool) -> None:
        functools.update_wrapper(self, function)
        self._function, self._forceinline = function, forceinline
        # Found now, so that it is named for the source that is running.
        self._folder = _cache_folder(Path(inspect.getfile(function)).parent)

    def __call__(self, *arguments: Any) -> Any:
        return self.for_python(*arguments)

    @functools.cached_property
    def for_python(self) -> Any:
        return self._dispatcher("outer")

    @functools.cached_property
    def _numba_type_(self) -> Any:
        """What Numba asks of a global that it meets in a kernel."""
        inner = self._dispatcher("inner", no_cpython_wrapper=True, forceinline=self._forceinline)
        # Or Numba would compile it anew for each constant that it is called with.
        resolve = inner.get_call_template
        inner.get_call_template = lambda kinds, named: resolve(tuple(map(unliteral, kinds)), named)
        self._inner = inner  # the type holds it only weakly
        return numba.typeof(inner)

    def _dispatcher(self, name: str, **options: bool) -> Any:
        options |= {"nogil": True, "no_cfunc_wrapper": True, "_nrt": False}
        made = numba.njit(error_model="numpy", **options)(self._function)
        # An inlined kernel is saved inside its callers.
        if self._folder and not (options.get("forceinline") or numba.config.DISABLE_JIT):
            _keep_in(self._folder / name, made)
        return made


def _keep_in(folder: Path, dispatcher: Any) -> None:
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
def _cache_folder(package: Path) -> Path | None:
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


class _CompileWatch(event.Listener):  # type: ignore[misc]
    """Says once why the first run is slow. Numba sends no event when it loads from the cache.

    It also holds off the garbage collector, whose sweeps would take a twentieth of that time.
    """

    shown, was_collecting, depth = False, False, 0

    def on_start(self, compilation: Any) -> None:
        module = compilation.data["dispatcher"].py_func.__module__ or ""
        if self.depth:
            self.depth += 1
        elif module.startswith("searoom."):
            self.depth, self.was_collecting = 1, gc.isenabled()
            gc.disable()
        if self.depth and not self.shown:
            self.shown = True
            print("searoom: compiling for this machine; this happens once.", file=sys.stderr)

    def on_end(self, compilation: Any) -> None:
        if self.depth == 1 and self.was_collecting:
            gc.enable()
        self.depth = max(self.depth - 1, 0)


event.register("numba:compile", _CompileWatch())


class Records(Protocol[Record_co]):
    """A record array, typed so that mypy catches a misspelt field."""

    @overload
    def __getitem__(self, index: int) -> Record_co: ...
    @overload
    def __getitem__(self, index: slice) -> "Records[Record_co]": ...
    def __setitem__(self, index: int, record: Any) -> None: ...
    def __iter__(self) -> Iterator[Record_co]: ...
    def __len__(self) -> int: ...


@functools.cache
def record_dtype(stub: type) -> np.dtype[Any]:
    """Return the dtype with `stub`'s annotated fields. Attributes work with the JIT off too.

    A field is a float, an int, a bool, or an array as `Annotated[NDArray[...], (dtype, shape)]`.
    """
    hints = get_type_hints(stub, include_extras=True)
    fields = [
        (name, _FIELD_TYPES.get(kind) or kind.__metadata__[0]) for name, kind in hints.items()
    ]
    return np.dtype((np.record, np.dtype(fields, align=True)))


def new_records(stub: type[Record], count: int) -> Records[Record]:
    """Return `count` zeroed records with `stub`'s fields."""
    return cast(Records[Record], np.zeros(count, record_dtype(cast(type, stub))))


def columns(records: Records[Any]) -> np.ndarray[Any, np.dtype[Any]]:
    """Return `records` as the array that it is, to read or write a field of all at once."""
    return cast(np.ndarray[Any, np.dtype[Any]], records)
