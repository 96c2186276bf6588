"""Sum up all that goes into a kernel's machine code: its bytecode, constants and callees.

Numba freezes the values of globals, so those are what is read here, and not imports or files.
"""

import enum
import functools
import hashlib
import marshal
import sys
from collections.abc import Iterator
from opcode import opmap
from types import CodeType, ModuleType
from typing import Any

import numpy as np
from numba import types
from numba.core import serialize

_LOAD_GLOBAL = opmap["LOAD_GLOBAL"]
# What these hold is known by its name, as the cache knows their versions.
_LIBRARIES = {"numpy", "numba"}


class Opaque(Exception):  # noqa: N818
    """A kernel uses something that could change unseen, so it must not be cached."""


def is_ours(definition: Any) -> bool:
    """Say whether a function or a class is searoom's own."""
    return str(definition.__module__).startswith("searoom.")


def is_saved_as_copy(value: Any) -> bool:
    """A class that cannot be imported, such as a script's, would be loaded as another class."""
    return b"_make_skeleton_" in serialize.dumps(value)


def digest(parts: Any) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def fingerprint(function: Any, *, afresh: bool = False) -> str:
    """Cover a function and all that it calls. Each is read only once, unless `afresh`."""
    reached, parts = [function], []
    for each in reached:
        own, callees = (_read.__wrapped__ if afresh else _read)(each)
        reached += [callee for callee in dict.fromkeys(callees) if callee not in reached]
        parts.append((own, list(map(reached.index, callees))))
    return digest(parts)


def reached_from(function: Any) -> list[Any]:
    """Return the function, and all that it calls."""
    reached = [function]
    for each in reached:
        reached += [callee for callee in dict.fromkeys(_read(each)[1]) if callee not in reached]
    return reached


def argument_layout(kind: Any) -> Any:
    """A Numba type's name says all, but for a named tuple's fields and a function's code."""
    if isinstance(kind, types.Callable):
        raise Opaque
    if isinstance(kind, types.BaseTuple):
        return kind.name, getattr(kind, "fields", None), list(map(argument_layout, kind.types))
    return kind.name


@functools.cache
def _read(function: Any) -> tuple[str, list[Any]]:
    """Return a digest of the function alone, and the functions that it calls."""
    codes, callees = list(_with_nested(function.__code__)), list[Any]()
    used = [function.__globals__.get(name) for code in codes for name in _global_names(code)]
    used += [function.__defaults__, *(cell.cell_contents for cell in function.__closure__ or ())]
    names = [name for code in codes for name in code.co_names]
    # Version 2 writes equal code alike. Moving down its file does not change a function.
    bytecode = marshal.dumps(function.__code__.replace(co_firstlineno=1), 2)
    return digest([bytecode.hex(), _described(tuple(used), names, callees)]), callees


def _with_nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _with_nested(constant)


def _global_names(code: CodeType) -> list[str]:
    """`dis` would take longer than loading the kernel. An argument's byte has 7 bits of index."""
    words = zip(code.co_code[::2], code.co_code[1::2], strict=True)
    loaded = {argument >> 1 for operation, argument in words if operation == _LOAD_GLOBAL}
    return [name for index, name in enumerate(code.co_names) if index % 128 in loaded]


def _described(
    value: Any, names: list[str], callees: list[Any], within: tuple[Any, ...] = ()
) -> Any:
    """Return plain data, and add to `callees`. `names` may be read as a module's attributes."""
    match value:
        case enum.Enum():
            return value.name, _described(type(value), names, callees)
        case np.ndarray() | np.generic():
            return str(value.dtype), value.shape, hashlib.sha256(value.tobytes()).hexdigest()
        case None | int() | float() | complex() | str() | bytes() | np.dtype() | types.Type():
            return repr(value)
        case tuple():
            return getattr(value, "_fields", None), [_described(v, names, callees) for v in value]
        case ModuleType() if value.__name__.partition(".")[0] not in _LIBRARIES:
            # Modules may import each other in a circle.
            members = () if value in within else (getattr(value, name, None) for name in names)
            return [_described(one, names, callees, (*within, value)) for one in members]
        case enum.EnumType():
            choices: Any = value
            return [(each.name, _described(each.value, names, callees)) for each in choices]
        case type() if issubclass(value, tuple) and hasattr(value, "_fields"):
            return repr(value), value._fields, _described(value.__new__.__defaults__, [], callees)
        case object(py_func=function, targetoptions=options):
            callees.append(function)
            return sorted(options.items())
    return _library_name(value)


def _library_name(value: Any) -> str:
    name = getattr(value, "__name__", None)
    home = getattr(value, "__module__", None) or type(value).__module__
    is_known = home.partition(".")[0] in _LIBRARIES or home in sys.stdlib_module_names
    is_error = isinstance(value, type) and issubclass(value, Exception)
    if is_error and is_saved_as_copy(value):
        raise Opaque
    if name and (is_known or is_error or home.startswith(f"{__package__}.")):
        return f"{home}.{name}"
    raise Opaque
