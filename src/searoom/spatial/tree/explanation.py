"""Every node's map, and "why here?": each leaf's part in the root's value at a cell."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from searoom.spatial import _checks
from searoom.spatial._checks import Cell, Map
from searoom.spatial.kernels.filters import blur
from searoom.spatial.tree import nodes
from searoom.spatial.tree.evaluation import evaluate_every_node
from searoom.spatial.tree.formula import label
from searoom.spatial.tree.nodes import Tree
from searoom.spatial.tree.world import World

# [leaf, row, column]: maps that add up to a node's own.
Parts = NDArray[np.float64]
# Factors that only scale the others, or let them through.
_GATES = (nodes.Terrain, nodes.Threshold, nodes.Constant)


class Part(NamedTuple):
    leaf: Tree
    label: str
    value: float  # of the leaf's own map at the cell
    part: float  # of the root's value


@dataclass(frozen=True)
class Why:
    cell: Cell
    value: float
    parts: list[Part]  # largest first; they add up to `value`

    def __str__(self) -> str:
        lines = [f"{p.part:+10.3f}  {p.label} (is {p.value:.4g})" for p in self.parts]
        return "\n".join([f"{self.value:10.3f}  at cell {self.cell}", *lines])


class Explanation:
    """`maps[n]` is the map of `nodes[n]`. Both are in post-order, so the root is last."""

    def __init__(self, tree: Tree, world: World) -> None:
        self.tree, self.world = tree, world
        self.nodes = list(tree.walk())
        self.maps = evaluate_every_node(tree, world)

    @property
    def values(self) -> Map:
        """The root's map."""
        root: Map = self.maps[-1]
        return root

    def children_of(self, place: int) -> list[int]:
        """Return the places of a node's children."""
        places, end = [], place
        for child in reversed(self.nodes[place].children):
            places.append(end - 1)
            end -= child.size
        return places[::-1]

    def why(self, cell: Cell) -> Why:
        """Split the value at a cell among the leaves.

        A sum passes on each child's parts times its weight, and a minimum or maximum those of the
        child that wins. A product shares its value evenly among its factors, leaving out terrain,
        thresholds and constants, which only gate the rest. Smoothing smooths each part; normalising
        measures each from the map's lowest cell; a threshold's 1 goes to the positive parts.
        """
        row, column = _checks.one_cell("cell", cell, self.values.shape)
        leaves = zip(
            self._leaves(len(self.nodes) - 1, None), self._parts[:, row, column], strict=True
        )
        parts = [
            Part(self.nodes[place], text, float(self.maps[place, row, column]), float(part) + 0.0)
            for (place, text), part in leaves
        ]
        parts.sort(key=lambda part: -abs(part.part))
        return Why((row, column), float(self.values[row, column]), parts)

    def _leaves(self, place: int, within: str | None) -> Iterator[tuple[int, str]]:
        """Label an unnamed leaf with the nearest name above it, but for the root's."""
        node = self.nodes[place]
        if not node.children:
            yield place, f"{within}: {label(node)}" if within and not node.name else label(node)
        for child in self.children_of(place):
            yield from self._leaves(child, within if node is self.tree else node.name or within)

    @functools.cached_property
    def _parts(self) -> Parts:
        return self._parts_of(len(self.nodes) - 1)

    def _parts_of(self, place: int) -> Parts:
        node, children = self.nodes[place], self.children_of(place)
        if not children:
            return self.maps[place : place + 1].copy()
        parts = [self._parts_of(child) for child in children]
        if isinstance(node, nodes.Filter):
            return _filtered(node, parts[0], self.maps[children[0]], self.maps[place])
        for part, scale in zip(parts, _scales(node, self.maps[children]), strict=True):
            part *= scale
        return np.concatenate(parts)


def _scales(node: Tree, maps: NDArray[np.float64]) -> list[Map]:
    """Return what each child's parts are multiplied by."""
    if isinstance(node, nodes.Sum):
        return [np.array(weight) for weight in node.weights]
    if isinstance(node, nodes.Product):
        shares = np.array([not isinstance(child, _GATES) for child in node.of])
        shares = shares if shares.any() else ~shares
        others = (np.delete(maps, place, axis=0).prod(axis=0) for place in range(len(maps)))
        return [other * share / shares.sum() for other, share in zip(others, shares, strict=True)]
    winner = maps.argmin(axis=0) if isinstance(node, nodes.Minimum) else maps.argmax(axis=0)
    return [1.0 * (winner == place) for place in range(len(maps))]


def _filtered(node: nodes.Filter, parts: Parts, before: Map, after: Map) -> Parts:
    if isinstance(node, nodes.Smooth):
        for part in parts:
            blur(part, node.radius, node.passes, np.empty_like(part))  # type: ignore[arg-type]
        return parts
    if isinstance(node, nodes.Normalise):
        lowest = parts.reshape(len(parts), -1)[:, before.argmin(), None, None]
        return np.asarray((parts - lowest) / (np.ptp(before) or np.inf))
    pushes = np.maximum(parts, 0)
    pushes += pushes.sum(axis=0) == 0
    return np.asarray(after * pushes / pushes.sum(axis=0))
