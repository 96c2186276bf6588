"""Run a tree on a whole grid for `Tree.evaluate`, with what an IMAI lacks and need not compile."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from searoom.jit import Records, kernel, large_kernel
from searoom.spatial.kernels.arithmetic import fill_map
from searoom.spatial.kernels.centred import Squares, are_centred, copy_stamps, look_up_distances
from searoom.spatial.kernels.instructions import NEAREST, RESCALE, Instruction
from searoom.spatial.kernels.interpreter import Scene, run_one, select
from searoom.spatial.kernels.lattice import FAR
from searoom.spatial.kernels.nearest import fill_distances

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
# The entities' points, and a scene's `selected` and `attributes`.
Frame = tuple[Floats, Mask, Floats]


class GridMemory(NamedTuple):
    maps: Floats  # the slots, of which the last is spare, and then the inputs
    squares: Squares


def new_grid_memory(maps: int, rows: int, columns: int) -> GridMemory:
    return GridMemory(np.empty((maps, rows, columns)), np.empty((rows, columns), np.uint16))


@large_kernel
def run(
    program: Records[Instruction],
    frame: Frame,
    placing: tuple[float, float, float],
    blank: Scene,
    memory: GridMemory,
    slot_count: int,
    output: tuple[Floats, Mask],
) -> bool:
    """Run a program, and end with `copy_out`. `placing` is the grid's origin and its cell size.

    The grid has eight moves and does not wrap, and no instruction is among `Program.general`.
    """
    slots, count = memory.maps[:slot_count], len(frame[0])
    scene, spare = scene_of(frame, placing, memory.maps[slot_count:], blank), slots[slot_count - 1]
    index = 0
    while index < len(program):
        instruction = program[index]
        index += 1
        values = slots[instruction.target]
        found = select(scene, count, instruction) if instruction.operation <= NEAREST else 0
        is_centred = found > 1 and are_centred(values, scene, found)
        if instruction.operation == NEAREST:
            is_rescaled = index < len(program) and rescales(program[index], instruction.target)
            if is_centred and look_up_distances(
                values, scene, found, is_rescaled, memory.squares, spare
            ):
                index += is_rescaled
            else:
                measure_distances(values, scene, found)
        elif not (is_centred and copy_stamps(values, scene, found, instruction, spare)):
            run_one(instruction, scene, count, slots)
    return copy_out(output[0], slots[0], output[1])


@kernel
def scene_of(
    frame: Frame, placing: tuple[float, float, float], inputs: Floats, blank: Scene
) -> Scene:
    """Do as `Grid.in_cells` and `new_scene` do, in the memory of a scene with room to spare."""
    points, selected, attributes = frame
    for entity in range(len(points)):
        for axis in range(2):
            place = (points[entity, axis] - placing[axis]) / placing[2]
            blank.points[entity, axis] = min(max(place, -FAR), FAR)
    return Scene(
        blank.points,
        blank.categories,
        selected,
        attributes,
        inputs,
        placing[2],
        blank.sources,
        blank.weights,
        blank.radii,
        blank.envelope,
    )


@kernel
def rescales(instruction: Instruction, slot: int) -> bool:
    return instruction.operation == RESCALE and instruction.target == slot


@kernel
def measure_distances(values: Floats, scene: Scene, count: int) -> None:
    if count:
        fill_distances(values, scene.sources[:count], scene.cell_size, scene.envelope)
    else:
        rows, columns = values.shape
        fill_map(values, math.sqrt(rows * rows + columns * columns) * scene.cell_size)


@kernel
def copy_out(target: Floats, source: Floats, mask: Mask) -> bool:
    """Fill `target` with a map times `mask`, and say whether all is finite. Either may be empty."""
    finite = 0
    for row in range(len(target)):
        for column in range(target.shape[1]):
            value = source[row, column]
            finite += abs(value) < math.inf
            target[row, column] = value * (1.0 if not len(mask) or mask[row, column] else 0.0)
    return finite == target.size
