"""Copy and pickle a compiled player in the middle of a game."""

import functools
from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple, NoReturn

import numpy as np
from numpy.typing import NDArray

from searoom.errors import InputError


class Copyable:
    """A base for a player whose arrays, alone or in tuples and lists, go to kernels.

    NumPy copies each view into memory of its own, and makes it writable. Kernels rely on views that
    share memory, and are compiled for what is read-only. So both are restored here.
    """

    # Cached properties, which a copy makes again.
    _left_behind: ClassVar[tuple[str, ...]] = ()

    def __getstate__(self) -> dict[str, Any]:
        fields = {
            name: _with_each(np.ndarray, _ArrayView.of, value)
            for name, value in vars(self).items()
            if name not in self._left_behind
        }
        return {"version": _version(), "fields": fields}

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Kernels would take another version's layout on trust.
        if state.get("version") != _version():
            raise InputError(
                f"This {type(self).__name__} was pickled by another version of searoom than "
                f"{_version()}. Load it with that version, or make a new player."
            )
        for name, value in state["fields"].items():
            setattr(self, name, _with_each(_ArrayView, _ArrayView.array, value))

    def __copy__(self) -> NoReturn:
        raise InputError(
            f"copy.copy would give two {type(self).__name__}s one memory. Use copy.deepcopy."
        )


class _ArrayView(NamedTuple):
    """An array as a place in its owner, which is copied once however many refer to it."""

    owner: NDArray[Any]
    offset: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    dtype: np.dtype[Any]
    is_writable: bool

    @classmethod
    def of(cls, array: NDArray[Any]) -> "_ArrayView | NDArray[Any]":
        owner = array.base if isinstance(array.base, np.ndarray) else array
        if not owner.flags.forc or owner.dtype.hasobject:
            return array  # no kernel's, but perhaps a subclass's
        offset = array.ctypes.data - owner.ctypes.data if array.size else 0
        return cls(owner, offset, array.shape, array.strides, array.dtype, array.flags.writeable)

    def array(self) -> NDArray[Any]:
        made = np.ndarray(self.shape, self.dtype, self.owner, self.offset, self.strides)
        made.flags.writeable = self.is_writable
        return made


def _with_each(wanted: type, convert: Callable[[Any], Any], value: Any) -> Any:
    """Convert all that are of one type, through any depth of tuples and lists."""
    if type(value) is wanted:
        return convert(value)
    is_named = isinstance(value, tuple) and hasattr(value, "_make")
    if not (is_named or type(value) in (tuple, list)):
        return value
    items = [_with_each(wanted, convert, item) for item in value]
    if all(new is old for new, old in zip(items, value, strict=True)):
        return value
    return value._make(items) if is_named else type(value)(items)


@functools.cache
def _version() -> str:
    import importlib.metadata  # Slow to import, and few players are copied.

    return importlib.metadata.version("searoom")
