"""Turn what callers pass into clean arrays, or say what is wrong. Kernels check nothing."""

import math
from typing import Any, TypeGuard

import numpy as np
from numpy import ndarray  # `np.ndarray` is looked up anew at each use
from numpy.typing import ArrayLike, NDArray

from searoom._files import plain_name
from searoom._numbers import HUGE, whole_number
from searoom.errors import InputError, suggestion

MAX_CELLS = 4096 * 4096
FLOAT, BOOL = np.dtype(np.float64), np.dtype(bool)

Cell = tuple[int, int]
Map = NDArray[np.float64]


def check_shape(name: str, shape: tuple[int, ...]) -> None:
    if len(shape) != 2 or 0 in shape:
        raise InputError(f"{name}: should be a 2-D array with cells in it, not of shape {shape}.")
    if shape[0] * shape[1] > MAX_CELLS:
        raise InputError(
            f"{name}: {shape[0]} × {shape[1]} is over the limit of {MAX_CELLS:,} cells. "
            "Use larger cells."
        )


def is_array_of(given: object, kinds: str, shape: tuple[int, ...]) -> TypeGuard[NDArray[Any]]:
    """What a game passes in each frame is mostly such, and can skip the slower checks."""
    return type(given) is ndarray and given.shape == shape and given.dtype.kind in kinds


def is_ready(given: object, dtype: np.dtype[Any]) -> TypeGuard[NDArray[Any]]:
    """Say whether a kernel can take it as it is. Read-only or strided, it is another type."""
    return type(given) is ndarray and given.dtype is dtype and given.flags.carray


def numbers(name: str, given: ArrayLike, masked: float = math.nan) -> NDArray[Any]:
    """Return an array of real numbers or booleans, uncopied. Masked entries become `masked`."""
    if type(given) is ndarray and given.dtype is FLOAT:
        return given
    try:
        array = np.asarray(given)
    except ValueError:
        raise InputError(f"{name}: its rows are not all the same length.") from None
    if array.dtype.kind not in "fiub":
        raise InputError(f"{name}: should hold numbers, not {given!r:.40}.")
    if array is not given and isinstance(given, np.ndarray) and hasattr(given, "mask"):
        return np.where(given.mask, False if array.dtype == bool else np.float64(masked), array)
    return array


def any_map(name: str, values: ArrayLike) -> NDArray[Any]:
    array = numbers(name, values)
    check_shape(name, array.shape)
    return array


def finite_map(name: str, values: ArrayLike, shape: Cell | None = None) -> Map:
    """Return a map that a kernel can read. It may be the caller's own array."""
    array = as_floats(any_map(name, values))
    check_same_shape(name, array, shape)
    if not (array.min() >= -HUGE and array.max() <= HUGE):
        refuse_cell(name, array, ~(np.abs(array) <= HUGE), f"values should be within ±{HUGE:g}")
    return array


def as_floats(array: NDArray[Any]) -> NDArray[np.float64]:
    if is_ready(array, FLOAT):
        return array
    floats = np.asarray(array, np.float64, order="C")
    return floats if floats.flags.behaved else floats.copy()


def check_same_shape(name: str, array: NDArray[Any], shape: Cell | None) -> None:
    if shape is not None and array.shape != shape:
        raise InputError(f"{name}: has the shape {array.shape}, but the map has {shape}.")


def refuse_cell(name: str, array: NDArray[Any], wrong: NDArray[np.bool_], rule: str) -> None:
    if wrong.any():
        row, column = np.unravel_index(wrong.argmax(), wrong.shape)
        raise InputError(f"{name}: cell ({row}, {column}) is {array[row, column]:g}; {rule}.")


def open_cells(name: str, terrain: ArrayLike, shape: Cell | None = None) -> NDArray[np.bool_]:
    """Take booleans (True is open) or path costs (inf is blocked)."""
    array = numbers(name, terrain, masked=math.inf)
    check_shape(name, array.shape)
    check_same_shape(name, array, shape)
    if array.dtype.kind == "b":
        return array
    # A grid of 0 and 1 could mean either, so it is refused along with other bad costs.
    if not (array > 0).all():
        rule = "give booleans, or positive costs with inf for blocked"
        refuse_cell(name, array, ~(array > 0), rule + zero_or_one_hint(array))
    return np.asarray(array < math.inf)


def zero_or_one_hint(array: NDArray[Any]) -> str:
    if not ((array == 0) | (array == 1)).all():
        return ""
    return ". For a grid of 0 and 1, pass `grid == 0` if 0 is open, or `grid == 1` if 1 is"


def one_cell(name: str, cell: Any, shape: tuple[int, ...] | None) -> Cell:
    """Return (row, column), which must be inside `shape` if there is one."""
    try:
        row, column = cell
    except (TypeError, ValueError):
        raise InputError(f"{name}: should be a cell, (row, column), not {cell!r:.40}.") from None
    if type(row) is not int or type(column) is not int or shape is None:
        row = whole_number(name, row, -(2**30), 2**30)
        column = whole_number(name, column, -(2**30), 2**30)
    if shape is not None and not (0 <= row < shape[0] and 0 <= column < shape[1]):
        raise InputError(
            f"{name}: cell ({row}, {column}) is outside the {shape[0]} × {shape[1]} grid. "
            "A cell is (row, column), counted from 0."
        )
    return row, column


def pairs(name: str, given: ArrayLike) -> NDArray[np.float64]:
    """Return one pair or many as finite floats, in the shape that they came in."""
    array = numbers(name, given)
    array = array.reshape(0, 2) if array.shape == (0,) else array
    if array.ndim not in (1, 2) or array.shape[-1] != 2:
        raise InputError(f"{name}: should be one pair, or n × 2, not of shape {array.shape}.")
    return finite(name, array)


def own_points(name: str, given: ArrayLike) -> NDArray[np.float64]:
    """Return a new array, n × 2, of what `pairs` takes."""
    if type(given) is ndarray and given.shape[1:] == (2,) and (kind := given.dtype.kind) in "fiu":
        points = given.astype(FLOAT, "C")
        if kind != "f" or is_within(points, HUGE):
            return points
    return pairs(name, given).reshape(-1, 2).copy()


def many_cells(name: str, cells: ArrayLike, shape: tuple[int, ...]) -> NDArray[np.int64]:
    array = pairs(name, cells)
    wrong = ((array < 0) | (array >= shape) | (array != np.floor(array))).reshape(-1, 2).any(axis=1)
    if wrong.any():
        one_cell(name, array.reshape(-1, 2)[wrong.argmax()].tolist(), shape)
    return array.astype(np.int64)


def one_or_each(name: str, given: ArrayLike, count: int) -> NDArray[np.float64]:
    """Return a new array with a number for each of `count` sources."""
    array = numbers(name, given)
    if array.shape not in ((), (count,)):
        raise InputError(f"{name}: should be one number or {count}, not of shape {array.shape}.")
    return array.astype(np.float64) if array.ndim else np.full(count, array, np.float64)


def finite_each(name: str, given: ArrayLike, count: int) -> NDArray[np.float64]:
    """Like `one_or_each`, for numbers that must be finite."""
    if is_array_of(given, "fiub", (count,)):
        array = given.astype(FLOAT)
    else:
        array = one_or_each(name, given, count)
    return array if is_within(array, HUGE) else finite(name, array)


def finite(name: str, array: NDArray[Any]) -> NDArray[np.float64]:
    array = as_floats(array)
    if not is_within(array, HUGE):
        refuse_entry(name, array, ~(np.abs(array) <= HUGE), f"it should be within ±{HUGE:g}")
    return array


def is_within(array: NDArray[Any], limit: float) -> bool:
    """NaN is not. On few values, `argmin` and `argmax` are quicker than a reduction."""
    return not array.size or (
        -limit <= array.item(array.argmin()) and array.item(array.argmax()) <= limit
    )


def refuse_entry(name: str, array: NDArray[Any], wrong: NDArray[np.bool_], rule: str) -> None:
    if wrong.any():
        index = np.argwhere(wrong)[0][0]
        raise InputError(f"{name}[{index}] is {array[index].tolist()}; {rule}.")


def one_of(name: str, given: object, known: tuple[str | None, ...]) -> str:
    plain = plain_name(given)
    if not isinstance(plain, str) or plain not in known:
        hint = suggestion(str(plain), [word for word in known if word])
        raise InputError(f"{name}: {given!r:.40} is unknown. {hint}")
    return plain


def check_terrain_size(width: int, height: int, source: str) -> None:
    if width * height > MAX_CELLS:
        raise InputError(f"{source}{width} × {height} is over the limit of {MAX_CELLS:,} cells.")
