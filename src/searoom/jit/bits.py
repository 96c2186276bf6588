"""Single machine instructions that Numba has no name for. Each also runs with the JIT off."""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from llvmlite import ir
from numba import float64, int64, uint64
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable


def lowest_bit(word: int) -> int:
    """Return the index of the lowest set bit of a word that is not zero."""
    return (int(word) & -int(word)).bit_length() - 1


def highest_bit(word: int) -> int:
    """Return the index of the highest set bit of a positive word."""
    return int(word).bit_length() - 1


def single_bit(index: int) -> int:
    """Return the signed 64-bit word with only this bit set."""
    return int(np.int64(1) << np.int64(index))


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


def compile_as(function: Any, signature: Any, emit: Callable[..., Any]) -> None:
    """Let kernels call `function`, by the instructions that `emit` writes."""

    def typer(*_: Any) -> Any:
        return signature

    typer.__signature__ = inspect.signature(function)  # type: ignore[attr-defined]
    type_callable(function)(lambda _context: typer)
    lower_builtin(function, *signature.args)(lambda how, code, _, given: emit(how, code, *given))


def call_llvm(name: str, result: Any, _context: Any, code: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return code.call(cgutils.get_or_insert_function(code.module, kind, name), arguments)


_WORD, _NEVER_ZERO = ir.IntType(64), ir.IntType(1)(1)
compile_as(lowest_bit, int64(int64), lambda _, code, word: code.cttz(word, _NEVER_ZERO))
compile_as(
    highest_bit,
    int64(int64),
    lambda _, code, word: code.sub(_WORD(63), code.ctlz(word, _NEVER_ZERO)),
)
compile_as(single_bit, int64(int64), lambda _, code, index: code.shl(_WORD(1), index))
compile_as(float_bits, int64(float64), lambda _, code, value: code.bitcast(value, _WORD))
compile_as(unsigned, uint64(int64), lambda _, __, index: index)
for _function, _name in (higher, "llvm.maxnum.f64"), (lower, "llvm.minnum.f64"):
    compile_as(_function, float64(float64, float64), partial(call_llvm, _name, ir.DoubleType()))
