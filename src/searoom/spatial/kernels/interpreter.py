"""One kernel runs any instruction over a grid, so that a new genome or shape compiles nothing."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from searoom.jit import kernel, large_kernel
from searoom.spatial.kernels.arithmetic import calculate, fill
from searoom.spatial.kernels.filters import blur, rescale
from searoom.spatial.kernels.instructions import BLUR, NONE, RESCALE, STAMP, Instruction
from searoom.spatial.kernels.stamps import add_stamps

Floats = NDArray[np.float64]


class Scene(NamedTuple):
    """What the leaves read. Entities of one category have the same side and kind."""

    points: Floats  # [entity, x or y], in cells
    categories: NDArray[np.int64]  # [entity]
    selected: NDArray[np.bool_]  # [selection, category]
    attributes: Floats  # [attribute, entity]
    inputs: Floats  # [input, row, column]
    cell_size: float
    # Memory, with a row for each entity.
    sources: Floats
    weights: Floats
    radii: Floats
    envelope: Floats


def new_scene(
    points: Floats, selected: NDArray[np.bool_], attributes: Floats, inputs: Floats, size: float
) -> Scene:
    """At first each entity is a category of its own."""
    count = len(points)
    memory = np.empty((count, 2)), np.empty(count), np.empty(count), np.empty((count, 3))
    return Scene(points, np.arange(count), selected, attributes, inputs, size, *memory)


@large_kernel
def run_one(instruction: Instruction, scene: Scene, count: int, slots: Floats) -> None:
    """Run on the first `count` entities, and `slots[slot, row, column]`. The last slot is spare.

    Take any but NEAREST. An IMAI has none, and so need not compile it.
    """
    operation, values = instruction.operation, slots[instruction.target]
    spare = slots[len(slots) - 1]
    cells = values.reshape(values.size)
    if operation == STAMP:
        fill(cells, 0.0)
        sources = scene.sources[: select(scene, count, instruction)]
        weights, radii = scene.weights, scene.radii
        add_stamps(values, sources, weights, radii, instruction.option, scene.cell_size, spare[0])
    elif operation == BLUR:
        blur(values, int(instruction.number), instruction.option, spare)
    elif operation == RESCALE:
        rescale(cells)
    else:
        source = (scene.inputs if instruction.option else slots)[instruction.source]
        calculate(instruction, cells, source.reshape(len(cells)))


@large_kernel
def select(scene: Scene, count: int, leaf: Instruction) -> int:
    """List a leaf's entities in the scene's sources, weights and radii. Return how many."""
    selected, radius = scene.selected[leaf.source], leaf.number / scene.cell_size
    found = 0
    for entity in range(count):
        if selected[scene.categories[entity]]:
            scene.sources[found, 0] = scene.points[entity, 0]
            scene.sources[found, 1] = scene.points[entity, 1]
            scene.weights[found] = scaled(1.0, scene, leaf.weight, entity)
            scene.radii[found] = scaled(radius, scene, leaf.radius_by, entity)
            found += 1
    return found


@kernel
def scaled(number: float, scene: Scene, attribute: int, entity: int) -> float:
    scale = 1.0 if attribute == NONE else scene.attributes[attribute, entity]
    return number * scale if scale else 0.0  # even of an infinite number
