"""Exported sight, regions and objectives agree with Python on maps that are hard for them."""

import math

import numpy as np
import pytest

from searoom.codegen.languages import LANGUAGES
from searoom.codegen.trees.exporting import MAP, OBJECTIVES, TreeExport
from searoom.codegen.vectors import Vectors
from searoom.spatial import (
    Chokepoints,
    Clearance,
    Entities,
    Grid,
    Influence,
    InRegion,
    SeenBy,
    World,
    find_objectives,
)
from searoom.spatial.movement import MODELS, lattice_of

import toolchains

GRIDS = [(8, False), (4, "x"), ("hex", True), (8, True), ("hex-even-q", False), ("hex-odd-q", "y")]
SHAPES = [(22, 30), (1, 9), (9, 1), (2, 2), (12, 12)]
TREE = (
    SeenBy(radius_by="reach", weight="mass")
    + SeenBy(radius=math.inf, facing="facing", arc=1, arc_by="arc")
    + Influence(radius=1, radius_by="reach", inner=1, spread="sight")
    + InRegion(weight="mass")
    + Clearance()
    + Chokepoints()
    + Chokepoints(radius=7)
    + Chokepoints(radius=math.inf)
)
SET_TERRAIN = """
columns = int(numbers[1])
for cell in range(int(numbers[0]) * columns):
    ai.set_blocked(cell // columns, cell % columns, numbers[2 + cell] == 0)
ai.clear_entities()
"""
ADD_ENTITY = """
entity = ai.add_entity(numbers[0], numbers[1])
entity.reach = numbers[2]
entity.mass = numbers[3]
entity.facing = numbers[4]
entity.arc = numbers[5]
"""
CHECK_MAP = """
values = ai.evaluate()
for cell in range(int(numbers[0])):
    self._expect(values[cell], numbers[1 + cell])
"""
# A map is given as whole levels and last bits, which every language reads exactly.
CHECK_OBJECTIVES = """
cells = int(numbers[0])
self._values = floats(cells)
for cell in range(cells):
    self._values[cell] = numbers[3 + cell] + numbers[3 + cells + cell] / 1048576.0 / 1048576.0
count = ai.find_objectives(self._values, unlimited(numbers[1]), -math.inf, cells)
self._expect(count, numbers[2])
for index in range(min(count, int(numbers[2]))):
    self._expect(ai.objectives[index].row, numbers[3 + 2 * cells + 2 * index])
    self._expect(ai.objectives[index].column, numbers[4 + 2 * cells + 2 * index])
"""


def rooms(random, shape):
    is_open = random.random(shape) > 0.02
    for lines in (is_open, is_open.T):
        for wall in range(random.integers(3, 9), len(lines), random.integers(6, 12)):
            lines[wall] = False
            for door in random.integers(lines.shape[1], size=3):
                lines[wall, door : door + random.integers(1, 4)] = True
    return is_open


def maze(random, shape):
    """Each cell of a coarser grid opens either up or to the left."""
    is_open = np.zeros(shape, bool)
    is_open[::2, ::2] = True
    for cell in np.argwhere(is_open):
        is_open[tuple(np.maximum(cell - random.permutation(2), 0))] = True
    scale = random.integers(1, 4)
    return is_open.repeat(scale, 0).repeat(scale, 1)[: shape[0], : shape[1]]


def blobs(random, shape, levels):
    coarse = random.integers(levels, size=shape)
    scale = random.integers(1, 5)
    return coarse.repeat(scale, 0).repeat(scale, 1)[: shape[0], : shape[1]]


def terrains(random, shape):
    yield from (rooms(random, shape), maze(random, shape), blobs(random, shape, 4) > 0)
    yield from (random.random(shape) > 0.15, np.zeros(shape, bool), np.ones(shape, bool))


def add_map(vectors, random, grid, is_open):
    """Entities stand on centres and edges, and cones end on the diagonals."""
    points = random.integers(-1, np.multiply(grid.shape[::-1], 4), (8, 2)) / 2 + grid.origin
    attributes = {
        "reach": random.choice([0, 2, 5, 10, 26, 1e30], 8),
        "mass": random.integers(-1, 9, 8),
        "facing": random.integers(-24, 48, 8) * 15,
        "arc": random.choice([0, 30, 60, 90, 180, 270, 360, 400], 8),
    }
    vectors.add("set_terrain", SET_TERRAIN, [*grid.shape, *is_open.flat])
    for row in np.column_stack([points, *attributes.values()]):
        vectors.add("add_entity", ADD_ENTITY, row)
    values = TREE.evaluate(World(grid, Entities(points, **attributes), terrain=is_open))
    vectors.add("check_map", CHECK_MAP, [values.size, *values.flat])


def add_objectives(vectors, random, grid, is_open, home):
    levels, zeros = blobs(random, grid.shape, 3), np.zeros(grid.shape)
    mirrored = np.maximum(levels, levels[::-1, ::-1])
    rough = random.integers(3, size=grid.shape)
    for whole, bits in ((zeros, zeros), (mirrored, zeros), (levels, rough)):
        spacing = random.choice([0, 0, 2, 5, 10, math.inf])
        found = find_objectives(
            whole + bits / 2**40, spacing, terrain=is_open, grid=grid, home=home
        )
        cells = np.ravel([objective.cell for objective in found])
        numbers = [whole.size, spacing, len(found), *whole.flat, *bits.flat, *cells]
        vectors.add("check_objectives", CHECK_OBJECTIVES, numbers)


def export_and_vectors(moves, wrap, seed, shapes=SHAPES):
    random, vectors = np.random.default_rng(seed), Vectors()
    vectors.keep("_values", "floats(0)")
    for shape in shapes:
        must_be_even = wrap and MODELS[moves] > MODELS[4]
        grid = Grid([n + n % 2 for n in shape] if must_be_even else shape, 2, (4, -6), moves, wrap)
        vectors.start(*grid.shape, grid.cell_size, *grid.origin)
        home = None
        for is_open in terrains(random, grid.shape):
            add_map(vectors, random, grid, is_open)
            add_objectives(vectors, random, grid, is_open, home)
            if random.random() < 0.25:
                home = tuple(random.integers(-8, 2 * max(shape) + 8, 2))
                vectors.add("set_home", "ai.set_home(numbers[0], numbers[1])", home)
    source = TreeExport(TREE, {}, lattice_of((2, 2), moves, wrap), [MAP, OBJECTIVES])
    return source.export("made"), vectors


@pytest.mark.parametrize(("seed", "grid"), list(enumerate(GRIDS)), ids=str)
def test_maps_and_objectives_agree_on_hard_terrain(seed, grid, tmp_path):
    language = list(LANGUAGES)[seed % 4]
    toolchains.check(tmp_path, *export_and_vectors(*grid, seed), language)


@pytest.mark.parametrize("language", ["c", "gdscript"])
def test_a_tree_that_reads_only_terrain_builds_with_no_warning(language, tmp_path):
    toolchains.check(tmp_path, *toolchains.of_tree(Chokepoints(radius=3), parts=[MAP]), language)
