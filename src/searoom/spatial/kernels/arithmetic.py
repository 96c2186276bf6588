"""The instructions that treat each value alone, whether it is a cell's or a point's."""

import math

import numpy as np
from numpy.typing import NDArray

from searoom.jit import kernel, large_kernel
from searoom.spatial.kernels import instructions as code
from searoom.spatial.kernels.filters import copy_line
from searoom.spatial.kernels.instructions import Instruction

Floats = NDArray[np.float64]


@large_kernel
def calculate(instruction: Instruction, target: Floats, source: Floats) -> None:
    """Take the values that its `target` and its `source` name."""
    operation, number = instruction.operation, instruction.number
    if operation == code.LOAD:
        copy_line(target, source)
    elif operation == code.FILL:
        fill(target, number)
    elif operation <= code.ADD or operation == code.STEP:
        weigh(target, source, operation, number)
    elif operation <= code.MOST:
        merge(target, source, operation)
    else:
        for place in range(len(target)):
            target[place] = respond(instruction, target[place], source[place])


@kernel
def fill(cells: Floats, number: float) -> None:
    for cell in range(len(cells)):
        cells[cell] = number


@kernel
def weigh(target: Floats, source: Floats, operation: int, number: float) -> None:
    if operation == code.SCALE:
        for cell in range(len(target)):
            target[cell] = number * source[cell]
    elif operation == code.ADD:
        for cell in range(len(target)):
            target[cell] += number * source[cell]
    else:
        for cell in range(len(target)):
            target[cell] = 1.0 if source[cell] >= number else 0.0


@kernel
def merge(target: Floats, source: Floats, operation: int) -> None:
    if operation == code.MULTIPLY:
        for cell in range(len(target)):
            target[cell] *= source[cell]
    elif operation == code.LEAST:
        for cell in range(len(target)):
            target[cell] = source[cell] if source[cell] < target[cell] else target[cell]
    else:
        for cell in range(len(target)):
            target[cell] = source[cell] if source[cell] > target[cell] else target[cell]


@kernel
def respond(instruction: Instruction, held: float, value: float) -> float:
    """Return what becomes of the value that the slot `held`, given the source's `value`."""
    operation, number = instruction.operation, instruction.number
    if operation == code.DIVIDE:
        return held / value if value else 0.0
    if operation == code.COMPARE:
        holds = number % 2 == 1 if held == value else (held > value) == (number < 2)
        return 1.0 if holds else 0.0
    if operation == code.ABSOLUTE:
        return abs(value)
    if operation == code.POWER:
        return power(value, number)
    if operation == code.LOGISTIC:
        return 1.0 / (1.0 + math.exp(min(-number * (value - instruction.start), 700.0)))
    return held + number * ramp(value, instruction.start, instruction.end)


@kernel
def power(value: float, exponent: float) -> float:
    if value == 0:
        return 1.0 if exponent == 0 else 0.0  # as dividing by 0 gives 0
    size = float(np.float64(abs(value)) ** exponent)  # `math.pow` would raise with the JIT off
    return size if value > 0 or exponent % 2 == 0 else -size


@kernel
def ramp(value: float, start: float, end: float) -> float:
    if start == end:
        return 1.0 if value >= end else 0.0
    return min(max((value - start) / (end - start), 0.0), 1.0)
