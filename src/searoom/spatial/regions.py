"""The rooms and open areas of a map, and the chokepoints between them.

Each cell climbs to the nearest place that is wider than all round it (a watershed). The basins
then merge, except across gaps that are much narrower than they are.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from searoom._numbers import real_number, whole_number
from searoom.spatial._checks import MAX_CELLS, Cell, Map, open_cells
from searoom.spatial._merging import Basins, merge_basins
from searoom.spatial.clearances import clearance_on
from searoom.spatial.kernels import watershed
from searoom.spatial.kernels.lattice import EIGHT, Lattice
from searoom.spatial.kernels.watershed import NONE, Floats, Indices
from searoom.spatial.movement import MovesOrGrid, Wrap, is_hex, lattice_of


@dataclass(frozen=True, eq=False)
class Chokepoint:
    """A gap between two `regions`. Blocking its `cells` closes it, and `cell` is its middle."""

    cell: Cell  # its middle
    cells: NDArray[np.int64]  # n × 2, in reading order: blocking them closes it
    regions: tuple[int, int]  # the lower label first

    @property
    def width(self) -> int:
        """The number of cells that close it."""
        return len(self.cells)


@dataclass(frozen=True, eq=False)
class Regions:
    """What `find_regions` found: `labels` for the cells, regions' `sizes`, and `chokepoints`."""

    labels: NDArray[np.int64]  # each cell's region, from 0 in reading order; −1 where blocked
    sizes: NDArray[np.int64]  # the number of cells in each
    chokepoints: tuple[Chokepoint, ...]  # in the reading order of their middles
    chokepoint_map: Map  # 1 on their cells, else 0


def find_regions(
    terrain: ArrayLike,
    *,
    moves: MovesOrGrid = 8,
    wrap: Wrap = False,
    narrowing: float = 0.625,
    min_size: int = 4,
) -> Regions:
    """Split the open cells into regions, which meet only at chokepoints.

    A gap is a chokepoint if it is less than `narrowing` times as wide as the areas on both sides.
    An area of fewer than `min_size` cells joins a neighbour.
    """
    is_open = open_cells("terrain", terrain)
    lattice = lattice_of(is_open.shape, moves, wrap)
    narrowing = real_number("narrowing", narrowing, 0, 1)
    min_size = whole_number("min_size", min_size, 0, MAX_CELLS)
    if not is_hex(lattice):  # four moves join the same cells, and straight distances cut straighter
        lattice = lattice._replace(model=EIGHT)
    widths = _widths(lattice, is_open | _pillars(lattice, is_open))
    labels, count = _pieces(lattice, np.where(is_open.ravel(), _peaks(lattice, widths), NONE))
    merged = merge_basins(_basins(lattice, labels, count, widths), narrowing, min_size)
    labels, count = _pieces(lattice, np.append(merged, np.int32(NONE))[labels])
    chokepoints = _chokepoints(lattice, labels, widths, clearance_on(lattice, is_open).ravel())
    marks = np.zeros(is_open.shape)
    for chokepoint in chokepoints:
        marks[chokepoint.cells[:, 0], chokepoint.cells[:, 1]] = 1
    sizes = _sizes(labels, count)
    return Regions(labels.reshape(is_open.shape).astype(np.int64), sizes, chokepoints, marks)


def _pieces(lattice: Lattice, keys: Indices, *, by_corners: bool = False) -> tuple[Indices, int]:
    pieces = np.full(len(keys), NONE, np.int32)
    steps = 6 if is_hex(lattice) else 8 if by_corners else 4
    return pieces, watershed.fill_pieces(lattice, steps, keys, pieces, np.empty_like(pieces))


def _sizes(labels: Indices, count: int) -> NDArray[np.int64]:
    return np.bincount(labels[labels != NONE], minlength=count)


def _pillars(lattice: Lattice, is_open: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Find the obstacles that are cover within a room, and no wall of one.

    They stand free, and are one cell, or a clump of up to four, such as 2 × 2.
    """
    walls, count = _pieces(lattice, -is_open.ravel().astype(np.int32), by_corners=True)
    thickness = np.empty(is_open.size)
    watershed.fill_widths(lattice, (walls != NONE).astype(np.float64), thickness)
    sizes, thick_cells = _sizes(walls, count), _sizes(walls[thickness >= 2], count)
    is_block = (sizes <= 4) & (thick_cells == sizes)
    is_pillar = np.append((sizes == 1) | is_block, False)
    walls = walls.reshape(is_open.shape)
    if not lattice.wraps_y:
        is_pillar[walls[[0, -1]]] = False
    if not lattice.wraps_x:
        is_pillar[walls[:, [0, -1]]] = False
    return is_pillar[walls]


def _widths(lattice: Lattice, is_open: NDArray[np.bool_]) -> Floats:
    widths = np.empty(is_open.size)
    watershed.fill_widths(lattice, clearance_on(lattice, is_open).ravel(), widths)
    return widths


def _peaks(lattice: Lattice, widths: Floats) -> Indices:
    peaks = np.full(len(widths), NONE, np.int32)
    watershed.fill_peaks(lattice, widths, peaks, np.empty_like(peaks))
    return peaks


def _borders(lattice: Lattice, labels: Indices) -> Indices:
    count = watershed.fill_borders(lattice, labels, np.empty((0, 2), np.int32))
    pairs = np.empty((count, 2), np.int32)
    watershed.fill_borders(lattice, labels, pairs)
    return pairs


def _basins(lattice: Lattice, labels: Indices, count: int, widths: Floats) -> Basins:
    widest = np.zeros(count + 1)  # blocked cells write to the last
    np.maximum.at(widest, labels, widths)
    pairs = _borders(lattice, labels)
    gaps = widths[pairs].min(axis=1)
    order = np.argsort(-gaps, kind="stable")
    (ones, others), gaps = labels[pairs[order]].T, gaps[order]
    firsts = np.sort(np.unique(ones.astype(np.int64) * count + others, return_index=True)[1])
    meetings = zip(
        ones[firsts].tolist(), others[firsts].tolist(), gaps[firsts].tolist(), strict=True
    )
    return Basins(widest[:-1].tolist(), _sizes(labels, count).tolist(), list(meetings))


def _chokepoints(
    lattice: Lattice, labels: Indices, widths: Floats, clearances: Floats
) -> tuple[Chokepoint, ...]:
    found = []
    for regions, pairs in _stretches(lattice, labels):
        cells = _shortest_cut(pairs, widths)
        middle = divmod(max(cells, key=clearances.item), lattice.columns)
        places = np.array([divmod(cell, lattice.columns) for cell in cells], np.int64)
        found.append(Chokepoint(middle, places, regions))
    return tuple(sorted(found, key=lambda chokepoint: (chokepoint.cell, chokepoint.regions)))


def _stretches(
    lattice: Lattice, labels: Indices
) -> Iterator[tuple[tuple[int, int], list[tuple[int, int]]]]:
    """Yield each unbroken stretch of border, as two regions and the pairs of cells across it."""
    pairs = _borders(lattice, labels)
    cells = np.unique(pairs)
    sides = np.empty((len(cells), 6 if is_hex(lattice) else 4), np.int32)
    watershed.fill_sides(lattice, cells, sides)
    beside = dict(zip(cells.tolist(), sides.tolist(), strict=True))
    borders: dict[tuple[int, int], dict[int, list[tuple[int, int]]]] = {}
    for (one, other), (low, high) in zip(pairs.tolist(), labels[pairs].tolist(), strict=True):
        border = borders.setdefault((low, high), {})
        border.setdefault(one, []).append((one, other))
        border.setdefault(other, [])
    for regions, border in borders.items():
        while border:
            first, stretch = border.popitem()
            waiting = [first]
            while waiting:
                for cell in beside[waiting.pop()]:
                    if cell in border:
                        stretch += border.pop(cell)
                        waiting.append(cell)
            yield regions, stretch


def _shortest_cut(pairs: list[tuple[int, int]], widths: Floats) -> list[int]:
    """Return a cell of every pair: all from one side, or the narrower of each."""
    cuts = [sorted(set(side)) for side in zip(*pairs, strict=True)]
    cuts.append(sorted({min(pair, key=widths.item) for pair in pairs}))
    return min(cuts, key=lambda cut: (len(cut), math.fsum(map(widths.item, cut))))
