"""Every node's map, and "why here?": each leaf's part in the root's value at a cell."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from searoom.spatial import _checks
from searoom.spatial._checks import Cell, Map
from searoom.spatial.kernels.filters import blur
from searoom.spatial.tree.base import FILTERS, Node
from searoom.spatial.tree.evaluation import evaluate_every_node
from searoom.spatial.tree.formula import label
from searoom.spatial.tree.world import World

# [leaf, row, column]: maps that add up to a node's own.
Parts = NDArray[np.float64]
# Factors that only scale the others, or let them through.
_GATES = ("terrain", "threshold", "constant")


class Part(NamedTuple):
    leaf: Node[Any]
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

    def __init__(self, tree: Node[Any], world: World) -> None:
        self.tree, self.world = tree, world
        self.nodes = list(tree.walk())
        self.maps = evaluate_every_node(tree, world)

    @property
    def values(self) -> Map:
        """The root's map."""
        root: Map = self.maps[-1]
        return root

    def children_of(self, index: int) -> list[int]:
        """Return the indices of a node's children."""
        indices, end = [], index
        for child in reversed(self.nodes[index].children):
            indices.append(end - 1)
            end -= child.size
        return indices[::-1]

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
            Part(self.nodes[index], text, float(self.maps[index, row, column]), float(part) + 0.0)
            for (index, text), part in leaves
        ]
        parts.sort(key=lambda part: -abs(part.part))
        return Why((row, column), float(self.values[row, column]), parts)

    def _leaves(self, index: int, within: str | None) -> Iterator[tuple[int, str]]:
        """Label an unnamed leaf with the nearest name above it, but for the root's."""
        node = self.nodes[index]
        if not node.children:
            yield index, f"{within}: {label(node)}" if within and not node.name else label(node)
        for child in self.children_of(index):
            yield from self._leaves(child, within if node is self.tree else node.name or within)

    @functools.cached_property
    def _parts(self) -> Parts:
        return self._parts_of(len(self.nodes) - 1)

    def _parts_of(self, index: int) -> Parts:
        node, children = self.nodes[index], self.children_of(index)
        if not children:
            return self.maps[index : index + 1].copy()
        parts = [self._parts_of(child) for child in children]
        if node.operator in FILTERS:
            return _filtered(node, parts[0], self.maps[children[0]], self.maps[index])
        for part, scale in zip(parts, _scales(node, self.maps[children]), strict=True):
            part *= scale
        return np.concatenate(parts)


def _scales(node: Any, maps: NDArray[np.float64]) -> list[Map]:
    """Return what each child's parts are multiplied by."""
    if node.operator == "sum":
        return [np.array(weight) for weight in node.weights]
    if node.operator == "product":
        shares = np.array([child.operator not in _GATES for child in node.of])
        shares = shares if shares.any() else ~shares
        others = (np.delete(maps, index, axis=0).prod(axis=0) for index in range(len(maps)))
        return [other * share / shares.sum() for other, share in zip(others, shares, strict=True)]
    winner = maps.argmin(axis=0) if node.operator == "minimum" else maps.argmax(axis=0)
    return [1.0 * (winner == index) for index in range(len(maps))]


def _filtered(node: Any, parts: Parts, before: Map, after: Map) -> Parts:
    if node.operator == "smooth":
        for part in parts:
            blur(part, node.radius, node.passes, np.empty_like(part))
        return parts
    if node.operator == "normalise":
        lowest = parts.reshape(len(parts), -1)[:, before.argmin(), None, None]
        return np.asarray((parts - lowest) / (np.ptp(before) or np.inf))
    pushes = np.maximum(parts, 0)
    pushes += pushes.sum(axis=0) == 0
    return np.asarray(after * pushes / pushes.sum(axis=0))
