"""The one kernel that runs every tree, so that a new genome or shape compiles nothing."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from searoom.jit import Records, kernel, large_kernel
from searoom.spatial.kernels.filters import blur, copy_line, rescale
from searoom.spatial.kernels.nearest import fill_distances
from searoom.spatial.kernels.stamps import add_stamps

Floats = NDArray[np.float64]

STAMP, NEAREST, LOAD, FILL, SCALE, ADD, MULTIPLY, LEAST, MOST, BLUR, RESCALE, STEP = range(12)


class Instruction:
    operation: int
    target: int  # the slot that it writes
    source: int  # a slot; for LOAD an input; for STAMP and NEAREST a row of the sources' tables
    option: int  # a falloff; a number of passes; or 1 where `source` is an input and no slot
    number: float


class Scene(NamedTuple):
    """What the leaves read. Points and radii are in cells."""

    points: Floats  # [entity, x or y]
    weights: Floats  # [row, entity]; 0 leaves an entity out
    radii: Floats  # [row, entity]
    inputs: Floats  # [input, row, column]
    cell_size: float
    sources: Floats  # memory shaped like `points`
    envelope: Floats  # memory with 3 numbers for each entity


@large_kernel
def run(program: Records[Instruction], scene: Scene, slots: Floats) -> None:
    """Carry out each instruction on `slots[slot, row, column]`. The last slot is spare."""
    size, spare = slots.shape[1] * slots.shape[2], slots[len(slots) - 1]
    flat, inputs = slots.reshape(len(slots), size), scene.inputs.reshape(len(scene.inputs), size)
    for instruction in program:
        operation, values = instruction.operation, slots[instruction.target]
        cells = flat[instruction.target]
        if operation == STAMP:
            fill(cells, 0.0)
            weights, radii = scene.weights[instruction.source], scene.radii[instruction.source]
            falloff, size_of_cell = instruction.option, scene.cell_size
            add_stamps(values, scene.points, weights, radii, falloff, size_of_cell, spare[0])
        elif operation == NEAREST:
            measure_distances(values, scene, instruction.source)
        elif operation == LOAD:
            copy_line(cells, inputs[instruction.source])
        elif operation == FILL:
            fill(cells, instruction.number)
        elif operation == BLUR:
            blur(values, int(instruction.number), instruction.option, spare)
        elif operation == RESCALE:
            rescale(cells)
        else:
            source = (inputs if instruction.option else flat)[instruction.source]
            combine(cells, source, operation, instruction.number)


@large_kernel
def copy_out(target: Floats, source: Floats) -> bool:
    """Copy a map, and say whether all of it is finite."""
    cells, given, finite = target.reshape(target.size), source.reshape(source.size), 0
    for cell in range(len(cells)):
        cells[cell] = given[cell]
        finite += abs(given[cell]) < math.inf
    return finite == len(cells)


@kernel
def fill(cells: Floats, number: float) -> None:
    for cell in range(len(cells)):
        cells[cell] = number


@large_kernel
def combine(target: Floats, source: Floats, operation: int, number: float) -> None:
    if operation == SCALE:
        for cell in range(len(target)):
            target[cell] = number * source[cell]
    elif operation == ADD:
        for cell in range(len(target)):
            target[cell] += number * source[cell]
    elif operation == STEP:
        for cell in range(len(target)):
            target[cell] = 1.0 if source[cell] >= number else 0.0
    else:
        merge(target, source, operation)


@kernel
def merge(target: Floats, source: Floats, operation: int) -> None:
    if operation == MULTIPLY:
        for cell in range(len(target)):
            target[cell] *= source[cell]
    elif operation == LEAST:
        for cell in range(len(target)):
            target[cell] = source[cell] if source[cell] < target[cell] else target[cell]
    else:
        for cell in range(len(target)):
            target[cell] = source[cell] if source[cell] > target[cell] else target[cell]


@kernel
def measure_distances(values: Floats, scene: Scene, row: int) -> None:
    count = 0
    for entity in range(len(scene.points)):
        if scene.weights[row, entity] != 0.0:
            scene.sources[count, 0] = scene.points[entity, 0]
            scene.sources[count, 1] = scene.points[entity, 1]
            count += 1
    if count:
        fill_distances(values, scene.sources[:count], scene.cell_size, scene.envelope)
    else:
        diagonal = math.sqrt(values.shape[0] ** 2 + values.shape[1] ** 2)
        fill(values.reshape(values.size), diagonal * scene.cell_size)
