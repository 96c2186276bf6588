"""Run a tree over a world's whole grid."""

import dataclasses
import functools
import math
from typing import Any

import numpy as np
from numpy import empty
from numpy.typing import NDArray

from searoom.errors import InputError
from searoom.jit import pinned
from searoom.spatial import _checks
from searoom.spatial._checks import BOOL, FLOAT, Map, is_ready
from searoom.spatial._scratch import Reusable
from searoom.spatial.kernels.centred import new_sources
from searoom.spatial.kernels.labels import mark_labelled
from searoom.spatial.kernels.lattice import Lattice
from searoom.spatial.kernels.whole_grid import (
    USUAL_ROOM,
    Frame,
    GridMemory,
    Mask,
    new_grid_memory,
    run,
)
from searoom.spatial.movement import is_plain
from searoom.spatial.tree.base import Identity, Node, Parameters
from searoom.spatial.tree.labels import select_checked
from searoom.spatial.tree.node_maps import leaf_map, related, remembered, smoothed
from searoom.spatial.tree.program import Leaves, Program, gene_values
from searoom.spatial.tree.questions import Viewpoint, check_given
from searoom.spatial.tree.world import World

# Cells in all the maps that one evaluation holds at once: 2 GB.
MAX_HELD_CELLS = 2**28
OVERFLOWED = "the tree's values overflowed, so normalise its factors"

_run, _mark_labelled, _memory = pinned(run), pinned(mark_labelled), Reusable(new_grid_memory)
_NO_MASK = np.empty((0, 0), bool)


class _Plan:
    """What stays the same from frame to frame, for one tree on one grid."""

    def __init__(self, tree: Any, lattice: Lattice, *, keep: bool) -> None:
        # A last factor of `Terrain()` is far quicker to apply in the kernel's last pass.
        factors: Any = tree.children if tree.operator == "product" and not keep else ()
        self.is_masked = len(factors) > 1 and factors[-1].operator == "terrain"
        unmasked = dataclasses.replace(tree, of=factors[:-1]) if self.is_masked else tree
        self.program = program = Program(unmasked, Leaves(), keep=keep)
        check_held(program, (lattice.rows, lattice.columns))
        self.sizes = program.slots + len(program.leaves.inputs), lattice.rows, lattice.columns
        self.reads = tree.reads
        self.general = program.general if is_plain(lattice) else program.geometric
        leaves = program.leaves
        needs_python = self.general or self.reads or leaves.inputs or leaves.scaled
        # None unless `_run_directly` can take the tree.
        self.letters = None if needs_python else program.letters
        self.attributes, self.selections = leaves.attributes, len(leaves.selections)
        self.instructions, self.slots = program.instructions, program.slots


@functools.lru_cache(256)
def _plan(key: Identity, values: tuple[Any, ...], lattice: Lattice) -> _Plan:
    return _Plan(key.bound(values), lattice, keep=False)


def evaluate(tree: Node[Any], world: World, parameters: Parameters, viewpoint: Viewpoint) -> Map:
    genes = gene_values(tree, parameters) if tree.genes else ()
    grid = world.grid
    plan, values = _plan(tree._identity, genes, grid.lattice), empty(grid.shape)
    memory = _memory.kept[plan.sizes]
    is_finite = _run_directly(plan, world, memory, values)
    if is_finite is None:
        is_finite = _run_all(plan, world, viewpoint, memory, values)
    if not is_finite:
        _check_finite(values)
    return values


def evaluate_every_node(tree: Node[Any], world: World, viewpoint: Viewpoint) -> NDArray[np.float64]:
    """Return the maps of a tree with no genes, in the order of `tree.walk()`."""
    plan = _Plan(tree, world.grid.lattice, keep=True)
    memory = new_grid_memory(*plan.sizes)
    _run_all(plan, world, viewpoint, memory, memory.maps[0])
    _check_finite(memory.maps[plan.program.root])
    return memory.maps[: tree.size]


def _run_directly(plan: _Plan, world: World, memory: GridMemory, first: Map) -> bool | None:
    """Do as `_run_all` does, or return None if there is anything to convert, refuse or warn of.

    It calls few functions. A game's other work pushes them out of the processor's caches between
    frames, and each then costs a microsecond.
    """
    entities, mask = world.entities, world.terrain if plan.is_masked else _NO_MASK
    points, side, kind, given = entities.points, entities.side, entities.kind, entities.attributes
    if plan.letters is None or not (is_ready(points, FLOAT) and is_ready(mask, BOOL)):
        return None
    count = len(points)
    if count > USUAL_ROOM or (plan.is_masked and mask.shape != first.shape):
        return None
    selected = empty((plan.selections, count), BOOL)
    sides = b"" if side is None or side.dtype.kind != "U" else side.tobytes()
    kinds = b"" if kind is None or kind.dtype.kind != "U" else kind.tobytes()
    if not _mark_labelled(selected, (sides, kinds), plan.letters):
        return None
    attributes = empty((len(plan.attributes), count))
    for row, name in enumerate(plan.attributes):
        if name not in given:
            return None
        attributes[row] = given[name]
    frame, placing = (points, selected, attributes), world.geometry.placing
    return _run(plan.instructions, frame, placing, memory, plan.slots, first, mask, True)


def _run_all(
    plan: _Plan, world: World, viewpoint: Viewpoint, memory: GridMemory, first: Map
) -> bool:
    """The kernel runs what it can, and the rest is done between its calls. `first` is slot 0."""
    program, grid = plan.program, world.geometry
    frame = _read_frame(plan, world, viewpoint)
    if program.leaves.inputs:
        _read_inputs(program, world, viewpoint, memory.maps)
    mask = _terrain(world) if plan.is_masked else _NO_MASK
    if len(frame[0]) > USUAL_ROOM:
        memory = memory._replace(sources=new_sources(len(frame[0])))
    rest, slots, placing = program.instructions, program.slots, grid.placing
    done, maps = 0, [first, *memory.maps[1:]] if plan.general else []
    for index in plan.general:
        _run(rest[: index - done], frame, placing, memory, slots, first, mask, False)
        _run_general(program, index, world, viewpoint, maps)
        rest, done = program.instructions[index + 1 :], index + 1
    return _run(rest, frame, placing, memory, slots, first, mask, True)


def _run_general(
    program: Program, index: int, world: World, viewpoint: Viewpoint, maps: list[Map]
) -> None:
    node, instruction = program.nodes[index], program.instructions[index]
    values = maps[instruction.target]
    if node.operator == "remember":
        _check_finite(values)
        source = maps[instruction.source + (program.slots if instruction.option else 0)]
        forget = None if node.unless is None else source != 0
        values[...] = remembered(node, values, forget, world, viewpoint)
    elif node.children:
        _check_finite(values)
        values[...] = smoothed(node, values, world)
    else:
        values[...] = leaf_map(node, world, viewpoint)


def _check_finite(values: Map) -> None:
    _checks.refuse_cell("the tree's map", values, ~np.isfinite(values), OVERFLOWED)


def check_held(program: Program, shape: tuple[int, ...]) -> None:
    maps = program.slots + 2 * len(program.leaves.inputs)
    if maps * math.prod(shape) > MAX_HELD_CELLS:
        raise InputError(
            f"{maps} maps of {' × '.join(map(str, shape))} are over the limit of "
            f"{MAX_HELD_CELLS:,} cells at once. Use larger cells or a smaller tree."
        )


def _read_frame(plan: _Plan, world: World, viewpoint: Viewpoint) -> Frame:
    entities, program, leaves = world.entities, plan.program, plan.program.leaves
    selected = select_checked(program, entities, viewpoint.asker is not None)
    attributes = leaves.read_attributes(entities, selected)
    if plan.reads:
        check_given(program.tree, *viewpoint)
        for row, (_, _, relation, skip_self) in enumerate(leaves.selections):
            selected[row] &= related(relation, skip_self, world, viewpoint)
    return _checks.as_floats(entities.points), selected, attributes


def _read_inputs(program: Program, world: World, viewpoint: Viewpoint, maps: Map) -> None:
    # All are read before any is stored: a user's function may evaluate a tree in the same memory.
    read = [leaf_map(leaf, world, viewpoint) for leaf in program.leaves.inputs]
    for row, values in enumerate(read, program.slots):
        maps[row] = values


def _terrain(world: World) -> Mask:
    """Return it as the kernel takes it."""
    mask, shape = world.terrain, world.geometry.shape
    if is_ready(mask, BOOL) and mask.shape == shape:
        return mask
    return _checks.open_cells("terrain", world.open_cells(), shape).copy()
