"""Sixteen whole numbers at once, which Numba would take one by one."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import int32, int64
from numba.core import cgutils
from numpy.typing import NDArray

from searoom.jit.bits import call_llvm, compile_as

LANES = 16
_WORD = ir.IntType(32)
_VECTOR = ir.VectorType(_WORD, LANES)
_ROW = int32[::1]


def least_in_block(values: NDArray[np.int32], block: int) -> int:
    return min(int(values[block * LANES + lane]) for lane in range(LANES))


def lanes_holding(values: NDArray[np.int32], block: int, wanted: int) -> int:
    """Return a bit for each of the block's values that is `wanted`."""
    return sum(int(values[block * LANES + lane] == wanted) << lane for lane in range(LANES))


def lanes_differing(values: NDArray[np.int32], others: NDArray[np.int32], block: int) -> int:
    """Return a bit for each of the block's values that is not the same in `others`."""
    first = block * LANES
    return sum(int(values[first + lane] != others[first + lane]) << lane for lane in range(LANES))


def _load(context: Any, code: Any, values: Any, block: Any) -> Any:
    array = context.make_array(_ROW)(context, code, values)
    if context.enable_boundscheck:
        cgutils.do_boundscheck(context, code, block, code.udiv(array.nitems, block.type(LANES)))
    return code.load(code.gep(code.bitcast(array.data, _VECTOR.as_pointer()), [block]), align=4)


def _least(context: Any, code: Any, values: Any, block: Any) -> Any:
    name = f"llvm.vector.reduce.smin.v{LANES}i32"
    return call_llvm(name, _WORD, context, code, _load(context, code, values, block))


def _lanes(context: Any, code: Any, values: Any, block: Any, wanted: Any) -> Any:
    all_wanted = _VECTOR(ir.Undefined)
    for lane in range(LANES):
        all_wanted = code.insert_element(all_wanted, wanted, _WORD(lane))
    return _bits(code, code.icmp_signed("==", _load(context, code, values, block), all_wanted))


def _differing(context: Any, code: Any, values: Any, others: Any, block: Any) -> Any:
    both = (_load(context, code, row, block) for row in (values, others))
    return _bits(code, code.icmp_signed("!=", *both))


def _bits(code: Any, truths: Any) -> Any:
    return code.zext(code.bitcast(truths, ir.IntType(LANES)), ir.IntType(64))


compile_as(least_in_block, int32(_ROW, int64), _least)
compile_as(lanes_holding, int64(_ROW, int64, int32), _lanes)
compile_as(lanes_differing, int64(_ROW, _ROW, int64), _differing)
