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
from searoom.spatial.kernels.interpreter import Scene, copy_out, run
from searoom.spatial.maps import walking_distances
from searoom.spatial.tree.nodes import Distance, Influence, Input, Parameters, Tree
from searoom.spatial.tree.parameters import resolved
from searoom.spatial.tree.program import Program
from searoom.spatial.tree.world import World

# Cells in all the maps that one evaluation holds at once: 2 GB.
MAX_HELD_CELLS = 2**28

_slots, _inputs = (reusable(lambda *shape: np.empty(shape)) for _ in range(2))
_run, _copy_out = pinned(run), pinned(copy_out)


def evaluate(tree: Tree, world: World, parameters: Parameters) -> Map:
    program = _program(_Same(tree), tuple(resolved(gene, parameters) for gene in tree.genes))
    scene = _read_scene(program, world)
    slots = _slots(program.slots, *world.grid.shape)
    _run(program.instructions, scene, slots)
    values = np.empty(world.grid.shape)
    if not _copy_out(values, slots[program.root]):
        _check_finite(values)
    return values


def evaluate_every_node(tree: Tree, world: World) -> NDArray[np.float64]:
    """Return the maps of a tree with no genes, in the order of `tree.walk()`."""
    program = Program(tree, keep=True)
    scene = _read_scene(program, world)
    slots = np.empty((program.slots, *world.grid.shape))
    _run(program.instructions, scene, slots)
    _check_finite(slots[program.root])
    return slots[:-1]


class _Same:
    """A key that stands for one tree object, since hashing a whole tree is slow."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree

    def __hash__(self) -> int:
        return id(self.tree)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and other.tree is self.tree


@functools.lru_cache(256)
def _program(key: _Same, values: tuple[Any, ...]) -> Program:
    """Games evaluate the same tree with the same genes frame after frame."""
    parameters = {gene.name: value for gene, value in zip(key.tree.genes, values, strict=True)}
    return Program(key.tree.bind(parameters), keep=False)


def _check_finite(values: Map) -> None:
    rule = "the tree's values overflowed, so normalise its factors"
    _checks.refuse_cell("the tree's map", values, ~np.isfinite(values), rule)


def _read_scene(program: Program, world: World) -> Scene:
    if not isinstance(world, World):
        raise InputError(f"world: should be a World, not {type(world).__name__}.")
    grid, count, maps = world.grid, len(world.entities), program.slots + 2 * len(program.inputs)
    if maps * math.prod(grid.shape) > MAX_HELD_CELLS:
        raise InputError(
            f"{maps} maps of {grid.shape[0]} × {grid.shape[1]} are over the limit of "
            f"{MAX_HELD_CELLS:,} cells at once. Use larger cells or a smaller tree."
        )
    points = grid.in_cells(world.entities.points)
    weights, radii = np.empty((2, len(program.selections), count))
    for row, leaf in enumerate(program.selections):
        weights[row] = world.entities.matching(leaf.side, leaf.kind)
        if isinstance(leaf, Influence):
            _weigh(leaf, world, weights[row], radii[row])
    # All are read before any is stored: a user's function may evaluate a tree in the same memory.
    read = [_read_map(leaf, world, points) for leaf in program.inputs]
    inputs = _inputs(len(read), *grid.shape)
    for row, values in enumerate(read):
        inputs[row] = values
    memory = np.empty((count, 2)), np.empty((count, 3))
    return Scene(points, weights, radii, inputs, grid.cell_size, *memory)


def _weigh(leaf: Any, world: World, weights: Map, radii: Map) -> None:
    radii[:] = leaf.radius / world.grid.cell_size
    if leaf.radius_by is not None:
        scales = world.entities.attribute(leaf.radius_by)
        wrong = (scales < 0) & (weights != 0)
        _checks.refuse_entry(leaf.radius_by, scales, wrong, "a radius should be 0 or more")
        radii[scales == 0] = 0  # even of an infinite radius
        radii *= scales
    if leaf.weight is not None:
        weights *= world.entities.attribute(leaf.weight)


def _read_map(leaf: Tree, world: World, points: NDArray[np.float64]) -> NDArray[Any]:
    if isinstance(leaf, Input):
        return world.input(str(leaf.key))
    if not isinstance(leaf, Distance):
        return world.open_cells()
    sources = points[world.entities.matching(leaf.side, leaf.kind)]
    cells = walking_distances(world.open_cells(), sources)
    rows, columns = cells.shape
    farthest = cells.max(initial=math.sqrt(rows**2 + columns**2), where=cells < math.inf)
    return np.asarray(np.minimum(cells, farthest) * world.grid.cell_size)
