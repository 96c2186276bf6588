"""The record arrays that compiled code keeps its state in."""

import functools
from collections.abc import Iterator
from typing import Any, Protocol, TypeVar, cast, get_type_hints, overload

import numpy as np

Record = TypeVar("Record")
Record_co = TypeVar("Record_co", covariant=True)

_FIELD_TYPES = {float: np.float64, int: np.int64, bool: np.bool_}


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
