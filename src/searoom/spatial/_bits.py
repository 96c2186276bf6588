"""Single machine instructions that Numba has no name for. Each also runs with the JIT off."""

from typing import Any

import numpy as np
from llvmlite.ir import FunctionType
from numba import types
from numba.cpython.unsafe.numbers import leading_zeros, trailing_zeros
from numba.extending import intrinsic, overload


def lowest_bit(word: int) -> int:
    """Return the place of the lowest set bit of a word that is not zero."""
    return (int(word) & -int(word)).bit_length() - 1


def highest_bit(word: int) -> int:
    """Return the place of the highest set bit of a positive word."""
    return int(word).bit_length() - 1


def single_bit(place: int) -> int:
    """Return the signed 64-bit word with only this bit set."""
    return int(np.int64(1) << np.int64(place))


def float_bits(value: float) -> int:
    """Return a float's bits as an integer, which sorts as positive floats do."""
    return int(np.float64(value).view(np.int64))


def higher(one: float, other: float) -> float:
    """Return the greater of two floats that are not NaN. Unlike `max`, it vectorises."""
    return max(one, other)


def lower(one: float, other: float) -> float:
    return min(one, other)


def unsigned(index: int) -> int:
    """Mark an index as not negative, which spares the compiled test for counting from the end."""
    return int(index)


def _reinterpret(_typing: Any, _value: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.bitcast(arguments[0], context.get_value_type(types.int64))

    return types.int64(types.float64), emit


def _llvm_pair(name: str) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        double = arguments[0].type
        function = builder.module.declare_intrinsic(
            name, [double], FunctionType(double, [double] * 2)
        )
        return builder.call(function, arguments)

    signature = types.float64(types.float64, types.float64)
    return intrinsic(lambda _typing, one, other: (signature, emit))


_as_integer = intrinsic(_reinterpret)
_maximum, _minimum = _llvm_pair("llvm.maxnum"), _llvm_pair("llvm.minnum")


def _compile_as(function: Any, body: Any) -> None:
    options = {"_nrt": False, "forceinline": True}
    overload(function, jit_options=options, strict=False)(lambda *_: body)


_compile_as(lowest_bit, lambda word: trailing_zeros(word))
_compile_as(highest_bit, lambda word: 63 - leading_zeros(word))
_compile_as(single_bit, lambda place: 1 << place)
_compile_as(float_bits, lambda value: _as_integer(value))
_compile_as(higher, lambda one, other: _maximum(one, other))
_compile_as(lower, lambda one, other: _minimum(one, other))
_compile_as(unsigned, lambda index: np.uint64(index))
