"""The one compile policy."""

import contextlib
import functools
import os
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.types.misc import unliteral

from searoom.jit.cache import KernelCache
from searoom.jit.fingerprint import is_ours
from searoom.jit.linking import CalleeCompiler, name_functions_uniquely
from searoom.jit.notice import announce_compiling
from searoom.jit.overheads import without_overheads
from searoom.jit.side_by_side import side_by_side
from searoom.jit.tuples import pass_tuples_whole

Function = TypeVar("Function", bound=Callable[..., Any])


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
        # Named as on Numba's dispatchers, so that a fingerprint follows both alike.
        self.py_func, self.targetoptions = function, {"forceinline": forceinline}

    def __call__(self, *arguments: Any) -> Any:
        return self.for_python(*arguments)

    @functools.cached_property
    def for_python(self) -> Any:
        return self._dispatcher()

    @functools.cached_property
    def _numba_type_(self) -> Any:
        """What Numba asks of a global that it meets in a kernel."""
        inner = self._dispatcher(
            no_cpython_wrapper=True, pipeline_class=CalleeCompiler, **self.targetoptions
        )
        # Or Numba would compile it anew for each constant that it is called with.
        resolve = inner.get_call_template
        inner.get_call_template = lambda kinds, named: resolve(tuple(map(unliteral, kinds)), named)
        self._inner = inner  # the type holds it only weakly
        return numba.typeof(inner)

    def _dispatcher(self, **options: Any) -> Any:
        options |= {"nogil": True, "no_cfunc_wrapper": True, "_nrt": False}
        made = numba.njit(error_model="numpy", **options)(self.py_func)
        has_file = os.path.isfile(self.py_func.__code__.co_filename)
        if has_file and not numba.config.DISABLE_JIT:
            made._cache = KernelCache(made)
            if is_ours(self.py_func) and not options.get("no_cpython_wrapper"):
                made.compile = side_by_side(made)
        return made


class _CompileWatch(event.Listener):  # type: ignore[misc]
    """Says once why the first run is slow. Numba sends no event when it loads from the cache.

    It also cuts the overheads, for as long as one of searoom's own kernels compiles.
    """

    def __init__(self) -> None:
        self._depth, self._changes = 0, contextlib.ExitStack()

    def on_start(self, compilation: Any) -> None:
        if self._depth:
            self._depth += 1
        elif is_ours(compilation.data["dispatcher"].py_func):
            self._depth = 1
            self._changes.enter_context(without_overheads())
            announce_compiling()

    def on_end(self, compilation: Any) -> None:
        if self._depth == 1:
            self._changes.close()
        self._depth = max(self._depth - 1, 0)


event.register("numba:compile", _CompileWatch())
name_functions_uniquely()
pass_tuples_whole()
