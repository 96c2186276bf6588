"""Run a tree at given points only, for one asker or many."""

import functools
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from searoom.jit import pinned
from searoom.spatial import _checks
from searoom.spatial.grid import Grid
from searoom.spatial.kernels.instructions import NONE
from searoom.spatial.kernels.interpreter import new_scene
from searoom.spatial.kernels.points import Queries, new_sources, run_at_points
from searoom.spatial.tree.base import Identity, Node, Parameters
from searoom.spatial.tree.evaluation import OVERFLOWED, check_held, evaluate
from searoom.spatial.tree.labels import select_checked
from searoom.spatial.tree.node_maps import leaf_map
from searoom.spatial.tree.program import Leaves, Program, gene_values
from searoom.spatial.tree.questions import Question, Viewpoint, check_given
from searoom.spatial.tree.world import World

Floats = NDArray[np.float64]

_run_at_points = pinned(run_at_points)


def evaluate_at(tree: Node[Any], world: World, parameters: Parameters, question: Question) -> Any:
    program = _prepared(tree._identity, gene_values(tree, parameters))
    return question.answer(_run(program, world, question)[program.root].copy())


@functools.lru_cache(256)
def _prepared(key: Identity, values: tuple[Any, ...]) -> Program:
    """Games evaluate the same tree with the same genes frame after frame."""
    return Program(key.bound(values), Leaves(), keep=False, at_points=True)


def evaluate_every_node_at(tree: Node[Any], world: World, question: Question) -> Floats:
    """Return `[node, query]` for a tree with no genes. Nodes below a whole map's branch are 0."""
    return _run(Program(tree, Leaves(), keep=True, at_points=True), world, question)[:-1]


def _run(program: Program, world: World, question: Question) -> Floats:
    check_given(program.tree, question.askers, question.targets)
    count, leaves, entities = len(question.points), program.leaves, world.entities
    check_held(program, (count,))
    selected = select_checked(program, entities, question.askers is not None)
    attributes = leaves.read_attributes(entities, selected)
    places, slots = _places(world.geometry, entities.points), np.zeros((program.slots, count))
    queries = _queries(program.tree, world, question, places)
    inputs = _sample(leaves.inputs, world, queries)
    scene = new_scene(places, selected, attributes, inputs, world.geometry.cell_size)
    _run_at_points(program.instructions, scene, queries, slots)
    values = slots[program.root]
    _checks.refuse_entry("the tree's values", values, ~np.isfinite(values), OVERFLOWED)
    return slots


def _places(grid: Grid, points: Floats) -> Floats:
    places = grid.in_cells(points)
    if grid.lattice.wraps_x:
        places[:, 0] %= grid.shape[1]
    return places


def _queries(tree: Node[Any], world: World, question: Question, places: Floats) -> Queries:
    points, bounds, askers, targets, _ = question
    return Queries(
        _places(world.geometry, points),
        bounds,
        np.full(len(bounds) - 1, NONE) if askers is None else askers,
        np.full(len(points), NONE) if targets is None else targets,
        world.sides() if "side" in tree.reads else np.zeros(len(places), np.int64),
        np.argsort(places[:, 0], kind="stable"),
        np.full((len(bounds) - 1, 2), (0, len(places))),
        world.geometry.lattice,
        float(world.far),
        *new_sources(len(places)),
    )


def _sample(nodes: list[Any], world: World, queries: Queries) -> Floats:
    """Read each node's map under each point, as `[node, 1, query]`.

    A point off the grid reads the nearest cell, but its terrain is blocked.
    """
    inputs = np.empty((len(nodes), 1, len(queries.points)))
    if not nodes:
        return inputs
    grid = world.grid
    cells = grid.cells_under(queries.points)
    inside = np.minimum(np.maximum(cells, 0), np.subtract(grid.shape, 1))
    flat = inside[:, 0] * grid.shape[1] + inside[:, 1]
    for node, (values,) in zip(nodes, inputs, strict=True):
        for viewpoint, chosen in _viewpoints(node, queries):
            if node.children:
                values[chosen] = evaluate(node, world, {}, viewpoint).take(flat[chosen])
            else:
                values[chosen] = leaf_map(node, world, viewpoint).take(flat[chosen])
        if node.operator == "terrain":
            values *= (cells[:, 0] == inside[:, 0]) & (cells[:, 1] == inside[:, 1])
    return inputs


def _viewpoints(node: Node[Any], queries: Queries) -> Iterator[tuple[Viewpoint, Any]]:
    """Yield groups of queries that see one map, as a side's do if the node reads only that."""
    if not node.reads:
        yield Viewpoint(), slice(None)
        return
    askers = np.repeat(queries.askers, np.diff(queries.bounds))
    keys = np.zeros(len(askers), np.int64)
    if node.reads - {"target"}:
        keys += askers if "asker" in node.reads else queries.sides[askers]
    if "target" in node.reads:
        keys = keys * (len(queries.sides) + 1) + queries.targets
    order = np.argsort(keys, kind="stable")
    for group in np.split(order, np.flatnonzero(np.diff(keys[order])) + 1) if len(order) else ():
        yield Viewpoint(int(askers[group[0]]), int(queries.targets[group[0]])), group
