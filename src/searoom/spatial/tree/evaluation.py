"""Run a tree on a world."""

import functools
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from searoom.errors import InputError
from searoom.jit import pinned
from searoom.spatial import _checks
from searoom.spatial._checks import Map
from searoom.spatial._scratch import reusable
from searoom.spatial.kernels.interpreter import Scene, copy_out, new_scene, run
from searoom.spatial.maps import walking_distances
from searoom.spatial.tree.base import Node, Parameters
from searoom.spatial.tree.parameters import resolved
from searoom.spatial.tree.program import Leaves, Program
from searoom.spatial.tree.world import World

# Cells in all the maps that one evaluation holds at once: 2 GB.
MAX_HELD_CELLS = 2**28

_slots, _inputs = (reusable(lambda *shape: np.empty(shape)) for _ in range(2))
_run, _copy_out = pinned(run), pinned(copy_out)


def evaluate(tree: Node[Any], world: World, parameters: Parameters) -> Map:
    program = _program(_Same(tree), tuple(resolved(gene, parameters) for gene in tree.genes))
    scene = _read_scene(program, world)
    slots = _slots(program.slots, *world.grid.shape)
    _run(program.instructions, scene, len(scene.points), slots)
    values = np.empty(world.grid.shape)
    if not _copy_out(values, slots[program.root]):
        _check_finite(values)
    return values


def evaluate_every_node(tree: Node[Any], world: World) -> NDArray[np.float64]:
    """Return the maps of a tree with no genes, in the order of `tree.walk()`."""
    program = Program(tree, Leaves(), keep=True)
    scene = _read_scene(program, world)
    slots = np.empty((program.slots, *world.grid.shape))
    _run(program.instructions, scene, len(scene.points), slots)
    _check_finite(slots[program.root])
    return slots[:-1]


class _Same:
    """A key that stands for one tree object, since hashing a whole tree is slow."""

    def __init__(self, tree: Node[Any]) -> None:
        self.tree = tree

    def __hash__(self) -> int:
        return id(self.tree)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and other.tree is self.tree


@functools.lru_cache(256)
def _program(key: _Same, values: tuple[Any, ...]) -> Program:
    """Games evaluate the same tree with the same genes frame after frame."""
    parameters = {gene.name: value for gene, value in zip(key.tree.genes, values, strict=True)}
    return Program(key.tree.bind(parameters), Leaves(), keep=False)


def _check_finite(values: Map) -> None:
    rule = "the tree's values overflowed, so normalise its factors"
    _checks.refuse_cell("the tree's map", values, ~np.isfinite(values), rule)


def _read_scene(program: Program, world: World) -> Scene:
    if not isinstance(world, World):
        raise InputError(f"world: should be a World, not {type(world).__name__}.")
    grid, entities, leaves = world.grid, world.entities, program.leaves
    maps = program.slots + 2 * len(leaves.inputs)
    if maps * math.prod(grid.shape) > MAX_HELD_CELLS:
        raise InputError(
            f"{maps} maps of {grid.shape[0]} × {grid.shape[1]} are over the limit of "
            f"{MAX_HELD_CELLS:,} cells at once. Use larger cells or a smaller tree."
        )
    points = grid.in_cells(entities.points)
    selected = leaves.select(entities)
    attributes = np.empty((len(leaves.attributes), len(entities)))
    for row, name in enumerate(leaves.attributes):
        attributes[row] = entities.attribute(name)
    for selection, row in leaves.scaled:
        wrong, rule = (attributes[row] < 0) & selected[selection], "a radius should be 0 or more"
        _checks.refuse_entry(leaves.attributes[row], attributes[row], wrong, rule)
    # All are read before any is stored: a user's function may evaluate a tree in the same memory.
    read = [_read_map(leaf, world, points) for leaf in leaves.inputs]
    inputs = _inputs(len(read), *grid.shape)
    for row, values in enumerate(read):
        inputs[row] = values
    return new_scene(points, selected, attributes, inputs, grid.cell_size)


def _read_map(leaf: Any, world: World, points: NDArray[np.float64]) -> NDArray[Any]:
    if leaf.operator == "input":
        return world.input(str(leaf.key))
    if leaf.operator == "terrain":
        return world.open_cells()
    sources = points[world.entities.matching(leaf.side, leaf.kind)]
    cells = walking_distances(world.open_cells(), sources)
    rows, columns = cells.shape
    farthest = cells.max(initial=math.sqrt(rows**2 + columns**2), where=cells < math.inf)
    return np.asarray(np.minimum(cells, farthest) * world.grid.cell_size)
