"""Leave out work of Numba's that takes compile time and adds nothing to the machine code."""

import contextlib
import functools
import gc
from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

from llvmlite.binding import ffi
from numba.core import errors, itanium_mangler, types
from numba.np import numpy_support

# Each depends on its arguments alone, and is asked the same thing thousands of times.
_PURE: list[tuple[Any, str]] = [
    (itanium_mangler, "_escape_string"),
    (numpy_support, "ufunc_can_cast"),
    (types.Record, "__repr__"),
]
_MARKUP = "code", "errmsg", "filename", "indicate", "highlight", "reset"
_UNCOLOURED = SimpleNamespace(**dict.fromkeys(_MARKUP, str))


@contextlib.contextmanager
def without_overheads() -> Iterator[None]:
    """Leave Numba as it was afterwards, since the user's own code may compile too."""
    changes: list[tuple[Any, str, Any]]
    changes = [(owner, name, functools.cache(getattr(owner, name))) for owner, name in _PURE]
    # Numba colours the many errors that it catches itself, and times each call into LLVM.
    changes += [(errors, "_termcolor_inst", _UNCOLOURED)]
    changes += [(ffi.lib._lock, "_cblist", [])]
    with contextlib.ExitStack() as stack:
        for owner, name, value in changes:
            stack.callback(setattr, owner, name, getattr(owner, name))
            setattr(owner, name, value)
        if gc.isenabled():
            stack.callback(gc.enable)
            gc.disable()
        yield
