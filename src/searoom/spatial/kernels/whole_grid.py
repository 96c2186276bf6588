"""Run a tree on a whole grid for `Tree.evaluate`, with what an IMAI lacks and need not compile."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from searoom.jit import Records, kernel, large_kernel
from searoom.jit.bits import float_bits, unsigned
from searoom.spatial.kernels import centred
from searoom.spatial.kernels.arithmetic import calculate, fill
from searoom.spatial.kernels.centred import Sources, Squares
from searoom.spatial.kernels.filters import blur, rescale
from searoom.spatial.kernels.instructions import (
    ADD,
    BLUR,
    NEAREST,
    NONE,
    RESCALE,
    STAMP,
    Instruction,
)
from searoom.spatial.kernels.lattice import FAR
from searoom.spatial.kernels.nearest import fill_distances
from searoom.spatial.kernels.stamps import add_stamps

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
# The entities' points, `selected[selection, entity]` and `attributes[attribute, entity]`.
Frame = tuple[Floats, Mask, Floats]
# The grid's origin, x and y, and its cell size.
Placing = tuple[float, float, float]

# The entities that new memory has room for.
USUAL_ROOM = 4096
CACHE_LINE = 64  # bytes


class GridMemory(NamedTuple):
    maps: Floats  # the slots, and then the inputs
    flat_maps: Floats  # the same memory, since reshaping is slow to compile
    spare: Floats
    flat_spare: Floats
    squares: Squares
    sources: Sources


def new_grid_memory(maps: int, rows: int, columns: int) -> GridMemory:
    squares, sources = centred.new_squares(rows, columns), centred.new_sources(USUAL_ROOM)
    held, spare = np.empty((maps, rows, columns)), _aligned(rows * columns).reshape(rows, columns)
    return GridMemory(held, held.reshape(maps, -1), spare, spare.ravel(), squares, sources)


def _aligned(count: int) -> Floats:
    """Return floats that begin a cache line, so that no vector of them lies across two."""
    floats = np.empty(count + CACHE_LINE // 8)
    return floats[-floats.ctypes.data % CACHE_LINE // 8 :][:count]


@large_kernel
def run(
    program: Records[Instruction],
    frame: Frame,
    placing: Placing,
    memory: GridMemory,
    slot_count: int,
    first: Floats,
    mask: Mask,
    is_last: bool,
) -> bool:
    """Run part of a program. The last part ends with `finish`.

    `first` stands for slot 0, so that the answer is made where it is wanted. The grid has eight
    moves and does not wrap, and no instruction is among `Program.general`.
    """
    maps, sources, cell_size = memory.maps, memory.sources, placing[2]
    index, table, flat_first = 0, memory.flat_spare, first.reshape(first.size)
    while index < len(program):
        instruction = program[index]
        index += 1
        operation, option = instruction.operation, instruction.option
        values = maps[instruction.target] if instruction.target else first
        cells = memory.flat_maps[instruction.target] if instruction.target else flat_first
        count = list_sources(sources, frame, placing, instruction) if operation <= NEAREST else 0
        points = sources.points[:count]
        is_centred = count > 1 and centred.are_centred(values, points)
        if operation == STAMP:
            fill(cells, 0.0)
            is_shared = is_centred and instruction.radius_by == NONE
            if not (
                is_shared and centred.copy_stamps(values, sources, count, option, cell_size, table)
            ):
                add_stamps(values, points, sources.weights, sources.radii, option, cell_size, table)
        elif operation == NEAREST:
            length = centred.tabulate(table, points, cell_size, memory.squares) if is_centred else 0
            if length:
                index, slot = run_on_table(program, index, table[:length], cells)
                centred.add_looked_up(maps[slot] if slot else first, table, memory.squares)
            elif count:
                fill_distances(values, points, cell_size, sources.envelope)
            else:
                rows, columns = values.shape
                fill(cells, math.sqrt(rows * rows + columns * columns) * cell_size)
        elif operation == BLUR:
            blur(values, int(instruction.number), option, memory.spare)
        elif operation == RESCALE:
            rescale(cells)
        else:
            source = instruction.source + slot_count * option
            calculate(instruction, cells, memory.flat_maps[source] if source else flat_first)
    return not is_last or finish(first, mask)


@kernel
def list_sources(sources: Sources, frame: Frame, placing: Placing, leaf: Instruction) -> int:
    """List a leaf's entities, placed as by `Grid.in_cells`. Return how many."""
    (points, selected, attributes), count = frame, 0
    # With no branch, since one on a side or a kind would be guessed wrong half the time.
    for entity in range(len(points)):
        sources.entities[unsigned(count)] = entity
        count += selected[leaf.source, entity]
    radius = leaf.number / placing[2]
    for source in range(count):
        entity = unsigned(sources.entities[source])
        for axis in range(2):
            place = (points[entity, axis] - placing[axis]) / placing[2]
            sources.points[source, axis] = min(max(place, -FAR), FAR)
        sources.weights[source] = 1.0 if leaf.weight == NONE else attributes[leaf.weight, entity]
        scale = 1.0 if leaf.radius_by == NONE else attributes[leaf.radius_by, entity]
        sources.radii[source] = radius * scale if scale else 0.0  # even of an infinite radius
    return count


@kernel
def run_on_table(
    program: Records[Instruction], index: int, table: Floats, own: Floats
) -> tuple[int, int]:
    """Do to a table of distances what the instructions from `index` on would do to their map.

    Return the next index to run, and the slot to add the distances to. That is a lower one if they
    are only a term of its sum. Otherwise it is their `own`, which is cleared.
    """
    slot = program[index - 1].target
    if reads(program, index, RESCALE, slot):
        rescale(table)
        index += 1
    if reads(program, index, ADD, slot) and program[index].target < slot:
        weight = program[index].number
        for square in range(len(table)):
            table[square] *= weight
        return index + 1, program[index].target
    fill(own, 0.0)
    return index, slot


@kernel
def reads(program: Records[Instruction], index: int, operation: int, slot: int) -> bool:
    if index == len(program) or program[index].option:
        return False
    return program[index].operation == operation and program[index].source == slot


@kernel
def finish(values: Floats, mask: Mask) -> bool:
    """Multiply a map by `mask`, unless that is empty, and say whether all is finite."""
    seen = 0
    for row in range(len(values)):
        for column in range(values.shape[1]):
            value = values[row, column]
            zero = value * 0.0  # NaN if it is not finite; otherwise no bit is set but the sign
            seen |= float_bits(zero)
            values[row, column] = value if not len(mask) or mask[row, column] else zero
    return not seen & (2**63 - 1)
