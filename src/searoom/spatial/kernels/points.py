"""Run a tree at given points only, for many askers at once.

Each asker lists the entities near its points once, and each point then reads only those.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from searoom.jit import Records, kernel, large_kernel, new_records
from searoom.jit.bits import higher, lower, unsigned
from searoom.spatial.kernels import instructions as code
from searoom.spatial.kernels.arithmetic import calculate
from searoom.spatial.kernels.filters import rescale
from searoom.spatial.kernels.instructions import NONE, Instruction
from searoom.spatial.kernels.interpreter import Scene, scaled
from searoom.spatial.kernels.lattice import Lattice, cell_at, distance, separation
from searoom.spatial.kernels.stamps import contribution

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]

# No two places in one cell are farther apart, in any model.
CELL_SPAN = 2.0
# Covers rounding in the triangle inequality.
LEEWAY = 1 + 1e-9


class Source:
    """An entity as one leaf reads it, in cells."""

    x: float
    y: float
    weight: float
    radius: float
    inner: float
    reach: float  # beyond which it adds nothing
    entity: int
    side: int


class Queries(NamedTuple):
    points: Floats  # [query, x or y], in cells; where x wraps, it is on the grid
    bounds: Indices  # asker n's queries are those from bounds[n] to bounds[n + 1]
    askers: Indices  # entities, or NONE
    targets: Indices  # [query]: an entity, or NONE
    sides: Indices  # [entity]; NONE for a neutral one
    order: Indices  # entities, by x within each asker's part
    known: Indices  # [asker, first or stop]: the part of `order` that it knows of
    lattice: Lattice
    far: float  # the distance to nothing, in cells
    # Memory, with a row for each entity.
    sources: Records[Source]
    nearby: Records[Source]


def new_sources(count: int) -> tuple[Records[Source], Records[Source]]:
    return new_records(Source, count), new_records(Source, count)


@large_kernel
def run_at_points(
    program: Records[Instruction], scene: Scene, queries: Queries, slots: Floats
) -> None:
    """Take `slots[slot, query]`. The scene's inputs are one row of queries each."""
    inputs, bounds = scene.inputs.reshape(len(scene.inputs), slots.shape[1]), queries.bounds
    for instruction in program:
        operation, values = instruction.operation, slots[instruction.target]
        if operation <= code.NEAREST and instruction.relation >= code.SELF:
            read_one_each(values, scene, queries, instruction)
        elif operation <= code.NEAREST:
            read_all(values, scene, queries, instruction)
        elif operation <= code.TARGET:
            read_attribute(values, scene.attributes[instruction.source], queries, operation)
        elif operation == code.RESCALE:
            for number in range(len(queries.askers)):
                if bounds[number] < bounds[number + 1]:
                    rescale(values[bounds[number] : bounds[number + 1]])
        else:
            source = (inputs if instruction.option else slots)[instruction.source]
            calculate(instruction, values, source)


@kernel
def read_attribute(values: Floats, attribute: Floats, queries: Queries, operation: int) -> None:
    for number, asker in enumerate(queries.askers):
        for query in range(queries.bounds[number], queries.bounds[number + 1]):
            entity = asker if operation == code.ASKER else queries.targets[query]
            values[query] = 0.0 if entity == NONE else attribute[entity]


@large_kernel
def read_one_each(values: Floats, scene: Scene, queries: Queries, leaf: Instruction) -> None:
    """Read a leaf whose only entity is the asker, or the query's target."""
    lengths = lengths_in_cells(leaf, scene.cell_size)
    for number, asker in enumerate(queries.askers):
        for query in range(queries.bounds[number], queries.bounds[number + 1]):
            entity = asker if leaf.relation == code.SELF else queries.targets[query]
            is_read = entity != NONE and is_selected(scene, leaf, entity)
            count = int(is_read and not (leaf.skip_self and entity == asker))
            if count:
                describe(queries.nearby[0], scene, queries, leaf, lengths, entity)
            values[query] = value_at(scene, queries, leaf, query, count)


@large_kernel
def read_all(values: Floats, scene: Scene, queries: Queries, leaf: Instruction) -> None:
    listed, count, widest = (0, 0), 0, 0.0
    for number, asker in enumerate(queries.askers):
        known = queries.known[number, 0], queries.known[number, 1]
        if known != listed:
            listed, (count, widest) = known, list_sources(scene, queries, leaf, known)
        first, stop = queries.bounds[number], queries.bounds[number + 1]
        spread = 0.0
        for query in range(first + 1, stop):
            spread = higher(spread, between(queries, first, query))
        # One list serves all points within `slack` of the one that it was made for.
        slack, anchor, found = lower(spread, widest), first, 0
        for query in range(first, stop):
            if query == first or (slack < spread and between(queries, anchor, query) > slack):
                anchor, found = query, gather(queries, leaf, asker, query, count, (widest, slack))
            values[query] = value_at(scene, queries, leaf, query, found)


@kernel
def between(queries: Queries, one: int, other: int) -> float:
    points = queries.points
    right, down = points[one, 0] - points[other, 0], points[one, 1] - points[other, 1]
    return distance(queries.lattice, right, down)


@kernel
def is_selected(scene: Scene, leaf: Instruction, entity: int) -> bool:
    return bool(scene.selected[leaf.source, scene.categories[entity]])


@kernel
def list_sources(
    scene: Scene, queries: Queries, leaf: Instruction, known: tuple[int, int]
) -> tuple[int, float]:
    """List a leaf's entities by x. Return how many, and the widest reach."""
    count, widest, lengths = 0, 0.0, lengths_in_cells(leaf, scene.cell_size)
    for entity in queries.order[known[0] : known[1]]:
        if is_selected(scene, leaf, entity):
            describe(queries.sources[count], scene, queries, leaf, lengths, entity)
            widest = higher(widest, queries.sources[count].reach)
            count += queries.sources[count].weight != 0
    return count, widest


@kernel
def lengths_in_cells(leaf: Instruction, cell_size: float) -> tuple[float, float, float]:
    return leaf.number / cell_size, leaf.margin / cell_size, leaf.inner / cell_size


@kernel
def describe(
    source: Source,
    scene: Scene,
    queries: Queries,
    leaf: Instruction,
    lengths: tuple[float, float, float],
    entity: int,
) -> None:
    radius, margin, inner = lengths
    source.x, source.y = scene.points[entity, 0], scene.points[entity, 1]
    source.entity, source.side = entity, queries.sides[entity]
    source.weight = scaled(1.0, scene, leaf.weight, entity)
    source.radius = higher(scaled(radius, scene, leaf.radius_by, entity) + margin, 0.0)
    source.inner = scaled(inner, scene, leaf.inner_by, entity)
    source.reach = source.radius if source.radius >= 1e-100 else CELL_SPAN
    if leaf.operation == code.NEAREST:
        source.reach = math.inf


@large_kernel
def gather(
    queries: Queries,
    leaf: Instruction,
    asker: int,
    query: int,
    count: int,
    margins: tuple[float, float],
) -> int:
    """List as nearby the sources that can matter within some slack of a point. Return how many.

    It scans outward along x, to the right and then to the left, until x alone is too far.
    """
    (widest, slack), lattice, sources = margins, queries.lattice, queries.sources
    x, y = queries.points[query, 0], queries.points[query, 1]
    side = NONE if asker == NONE else queries.sides[asker]
    start = first_from(sources[:count], x)
    limit, found, unseen = (widest + slack) * LEEWAY, 0, count
    for direction in (1, -1):
        index, lap = start if direction > 0 else start - 1, 0.0
        while unseen and (lattice.wraps_x or 0 <= index < count):
            if not 0 <= index < count:
                index, lap = index - direction * count, float(lattice.columns)
            source = sources[unsigned(index)]
            if direction * (source.x - x) + lap > limit:
                break
            index, unseen = index + direction, unseen - 1
            if is_related(leaf, source, asker, side):
                length = distance(lattice, source.x - x, source.y - y)
                if leaf.operation == code.NEAREST:
                    limit = lower(limit, (length + 2 * slack) * LEEWAY)
                queries.nearby[unsigned(found)] = source
                found += length <= lower(limit, (source.reach + slack) * LEEWAY)
    return found


@kernel
def first_from(sources: Records[Source], x: float) -> int:
    low, high = 0, len(sources)
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if sources[unsigned(middle)].x < x else (low, middle)
    return low


@kernel
def is_related(leaf: Instruction, source: Source, asker: int, side: int) -> bool:
    if leaf.skip_self and source.entity == asker:
        return False
    if leaf.relation == code.ANYONE:
        return True
    is_friend = source.side == side
    return side != NONE and source.side != NONE and is_friend == (leaf.relation == code.FRIEND)


@kernel
def value_at(scene: Scene, queries: Queries, leaf: Instruction, query: int, count: int) -> float:
    """Return a leaf's value at a point, from the first `count` nearby sources."""
    x, y, lattice = queries.points[query, 0], queries.points[query, 1], queries.lattice
    if leaf.operation == code.NEAREST:
        least = math.inf if count else queries.far
        for source in queries.nearby[:count]:
            least = lower(least, distance(lattice, source.x - x, source.y - y))
        return least * scene.cell_size
    total = 0.0
    for source in queries.nearby[:count]:
        length = distance(lattice, source.x - x, source.y - y)
        if source.radius >= 1e-100:
            share = contribution(length, source.radius, source.inner, leaf.option, scene.cell_size)
            total += source.weight * share
        elif source.inner == 0 and share_a_cell(lattice, (x, y), (source.x, source.y)):
            total += source.weight
    return total


@large_kernel
def share_a_cell(lattice: Lattice, one: tuple[float, float], other: tuple[float, float]) -> bool:
    (row, column), (to_row, to_column) = cell_at(lattice, *one), cell_at(lattice, *other)
    down = separation(float(row - to_row), lattice.rows, lattice.wraps_y)
    return down + separation(float(column - to_column), lattice.columns, lattice.wraps_x) == 0
