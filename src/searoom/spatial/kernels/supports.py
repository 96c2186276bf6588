"""Run a tree only on its support: the cells that its stamps and masks leave able to be above 0.

Most trees are a few small prizes times something that spans the map, so that is a tenth of a grid.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from searoom.jit import Records, kernel, large_kernel
from searoom.jit.bits import lowest_bit, single_bit, unsigned
from searoom.spatial.kernels.arithmetic import calculate, fill
from searoom.spatial.kernels.instructions import STAMP, Instruction
from searoom.spatial.kernels.interpreter import Scene, run_one, scaled
from searoom.spatial.kernels.stamps import EDGE, add_stamps_at, span

Floats = NDArray[np.float64]
Roles = NDArray[np.int64]
# An instruction's roles, as bits: what it reads bounds the support; it must run on the whole grid,
# for a smoothing or a normalising; and it is the last to do so before the listed cells take over.
BOUNDING, WHOLE, LAST_WHOLE = 1, 2, 4
# The entities in a word of `Support.members`, which stays positive.
WORD = 62


class Support(NamedTuple):
    """Memory for a list of cells, by rows, of a grid with no more than 62 columns."""

    marks: NDArray[np.int64]  # a bit for each cell of each row
    starts: NDArray[np.int64]  # where each row begins in the list, and where the last ends
    cells: NDArray[np.int64]  # row * columns + column
    places: Floats  # [x or y, place in the list]
    values: Floats  # room for every slot and input
    members: NDArray[np.int64]  # [word, category]: a bit for each of the scene's entities


def new_support(rows: int, columns: int, maps: int, scene: Scene) -> Support:
    size = rows * columns
    marks, starts, cells = (np.zeros(length, np.int64) for length in (rows, rows + 1, size))
    members = np.zeros((len(scene.points) // WORD + 1, scene.selected.shape[1]), np.int64)
    return Support(marks, starts, cells, np.empty((2, size)), np.empty(maps * size), members)


@kernel
def note_members(support: Support, scene: Scene, count: int) -> None:
    """Call this when the scene has new entities."""
    for word in range((count + WORD - 1) // WORD):
        members = support.members[word]
        for category in range(len(members)):
            members[category] = 0
        for bit in range(min(count - word * WORD, WORD)):
            members[unsigned(scene.categories[unsigned(word * WORD + bit)])] |= single_bit(bit)


@kernel
def select_members(support: Support, scene: Scene, count: int, leaf: Instruction) -> int:
    """Like `select`, but with no look at the other entities, and without those that weigh 0."""
    selected, radius, found = scene.selected[leaf.source], leaf.number / scene.cell_size, 0
    for word in range((count + WORD - 1) // WORD):
        members = 0
        for category in range(len(selected)):
            members |= support.members[word, category] * selected[category]
        while members:
            entity, place = unsigned(word * WORD + lowest_bit(members)), unsigned(found)
            members &= members - 1
            scene.sources[place, 0] = scene.points[entity, 0]
            scene.sources[place, 1] = scene.points[entity, 1]
            scene.weights[place] = weight = scaled(1.0, scene, leaf.weight, entity)
            scene.radii[place] = scaled(radius, scene, leaf.radius_by, entity)
            found += weight != 0.0
    return found


@large_kernel
def mark_support(
    program: Records[Instruction], roles: Roles, scene: Scene, count: int, support: Support
) -> None:
    """Set `support.marks` to the cells that the bounding leaves reach."""
    columns = scene.inputs.shape[2]
    for row in range(len(support.marks)):
        support.marks[row] = 0
    for index in range(len(program)):
        if roles[index] & BOUNDING:
            if program[index].operation == STAMP:
                found = select_members(support, scene, count, program[index])
                mark_stamps(support.marks, columns, scene, found)
            else:
                mark_input(support.marks, scene.inputs[program[index].source])


@kernel
def count_bits(word: int) -> int:
    """The compiler knows this loop, and makes it a few instructions."""
    count = 0
    while word:
        word &= word - 1
        count += 1
    return count


@kernel
def list_marked(support: Support, columns: int) -> int:
    listed = 0
    for row in range(len(support.marks)):
        marks = support.marks[row]
        while marks:
            column, place = lowest_bit(marks), unsigned(listed)
            marks &= marks - 1
            support.cells[place] = row * columns + column
            support.places[0, place], support.places[1, place] = column, row
            listed += 1
        support.starts[row + 1] = listed
    return listed


@kernel
def mark_stamps(marks: NDArray[np.int64], columns: int, scene: Scene, count: int) -> None:
    """Mark the square round each source. One with no radius still has its own cell."""
    for source in range(count):
        reach = max(scene.radii[source], 0.5) * EDGE
        top, bottom = span(scene.sources[source, 1], reach, len(marks))
        left, right = span(scene.sources[source, 0], reach, columns)
        for row in range(top, bottom):
            marks[unsigned(row)] |= single_bit(right) - single_bit(left)


@kernel
def mark_input(marks: NDArray[np.int64], values: Floats) -> None:
    for row in range(len(marks)):
        word = 0
        for column in range(values.shape[1]):
            word |= int(values[row, column] != 0.0) << column
        marks[row] |= word


@large_kernel
def run_on_support(
    program: Records[Instruction],
    roles: Roles,
    scene: Scene,
    count: int,
    slots: Floats,
    support: Support,
) -> None:
    """Evaluate one or more listed cells, whose values then begin `support.values`. No NEAREST."""
    cells = support.cells[: support.starts[len(support.marks)]]
    maps = len(slots) + len(scene.inputs)
    values = support.values[: maps * len(cells)].reshape(maps, len(cells))
    for index in range(len(program)):
        instruction = program[index]
        target = values[instruction.target]
        if roles[index] & WHOLE:
            run_one(instruction, scene, count, slots)
            if roles[index] & LAST_WHOLE:
                gather(target, slots[instruction.target], cells)
        elif instruction.operation == STAMP:
            fill(target, 0.0)
            found = select_members(support, scene, count, instruction)
            sources = scene.sources[:found], scene.weights, scene.radii
            listing = support.places, support.starts
            add_stamps_at(target, listing, sources, instruction.option, scene.cell_size)
        else:
            source = values[instruction.source + len(slots) * instruction.option]
            if instruction.option:
                gather(source, scene.inputs[instruction.source], cells)
            calculate(instruction, target, source)


@kernel
def gather(target: Floats, source: Floats, cells: NDArray[np.int64]) -> None:
    flat = source.reshape(source.size)
    for place in range(len(cells)):
        target[place] = flat[unsigned(cells[place])]
