"""Every node's values, and "why here?": each leaf's part in the root's value at one place."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from searoom._numbers import whole_number
from searoom.errors import InputError
from searoom.spatial import _checks
from searoom.spatial._checks import Cell, Map
from searoom.spatial.tree.base import WHOLE_MAP, Node
from searoom.spatial.tree.evaluation import evaluate_every_node
from searoom.spatial.tree.formula import label
from searoom.spatial.tree.node_maps import smoothed
from searoom.spatial.tree.point_evaluation import evaluate_every_node_at
from searoom.spatial.tree.questions import Question, Viewpoint
from searoom.spatial.tree.world import World

# [leaf, ...]: values that add up to a node's own.
Parts = NDArray[np.float64]


class Part(NamedTuple):
    leaf: Node[Any]
    label: str
    value: float  # of the leaf itself at the place
    part: float  # of the root's value


@dataclass(frozen=True)
class Why:
    place: str
    value: float
    parts: list[Part]  # largest first; they add up to `value`

    def __str__(self) -> str:
        lines = [f"{p.part:+10.3f}  {p.label} (is {p.value:.4g})" for p in self.parts]
        return "\n".join([f"{self.value:10.3f}  {self.place}", *lines])


class _Split:
    """`maps[n]` holds the values of `nodes[n]`. Both are in post-order, so the root is last."""

    # Branches that are explained as one leaf, since what is below them no longer adds up to them.
    _whole: ClassVar[tuple[str, ...]] = ("remember",)

    def __init__(self, tree: Node[Any], world: World, maps: NDArray[np.float64]) -> None:
        self.tree, self.world, self.maps = tree, world, maps
        self.nodes = list(tree.walk())

    @property
    def values(self) -> Map:
        """The root's."""
        root: Map = self.maps[-1]
        return root

    def children_of(self, index: int) -> list[int]:
        """Return the indices of a node's children."""
        indices, end = [], index
        for child in reversed(self.nodes[index].children):
            indices.append(end - 1)
            end -= child.size
        return indices[::-1]

    def _why(self, place: tuple[int, ...], words: str) -> Why:
        shares = np.moveaxis(self._parts, 0, -1)[place]
        leaves = zip(self._leaves(len(self.nodes) - 1, None), shares, strict=True)
        parts = [
            Part(self.nodes[index], text, float(self.maps[index, *place]), float(part) + 0.0)
            for (index, text), part in leaves
        ]
        parts.sort(key=lambda part: -abs(part.part))
        return Why(words, float(self.values[place]), parts)

    def _below(self, index: int) -> list[int]:
        return [] if self.nodes[index].operator in self._whole else self.children_of(index)

    def _leaves(self, index: int, within: str | None) -> Iterator[tuple[int, str]]:
        """Label an unnamed leaf with the nearest name above it, but for the root's."""
        node, children = self.nodes[index], self._below(index)
        if not children:
            yield index, f"{within}: {label(node)}" if within and not node.name else label(node)
        for child in children:
            yield from self._leaves(child, within if node is self.tree else node.name or within)

    @functools.cached_property
    def _parts(self) -> Parts:
        return self._parts_of(len(self.nodes) - 1)

    def _parts_of(self, index: int) -> Parts:
        node, children = self.nodes[index], self._below(index)
        if not children:
            return self.maps[index : index + 1].copy()
        parts = [self._parts_of(child) for child in children]
        if node.operator == "smooth":
            return np.array([smoothed(node, it, self.world) for it in parts[0]])
        if node.is_filter:
            return _filtered(node, parts[0], self.maps[children[0]], self.maps[index])
        return np.concatenate(_combined(node, parts, self.maps[children], self.maps[index]))


class Explanation(_Split):
    """Every node's map."""

    def __init__(self, tree: Node[Any], world: World, viewpoint: Viewpoint) -> None:
        super().__init__(tree, world, evaluate_every_node(tree, world, viewpoint))

    def why(self, cell: Cell) -> Why:
        """Split the value at a cell among the leaves, by the rules in docs/reference/trees.md."""
        cell = _checks.one_cell("cell", cell, self.values.shape)
        return self._why(cell, f"at cell {cell}")


class PointExplanation(_Split):
    """Every node's value at each of one asker's points or targets."""

    _whole = WHOLE_MAP

    def __init__(
        self, tree: Node[Any], world: World, question: Question, *, at_cells: bool = False
    ) -> None:
        if len(question.bounds) != 2 or not len(question.points):
            raise InputError("An explanation is of one asker, and one or more points or targets.")
        super().__init__(tree, world, evaluate_every_node_at(tree, world, question))
        self.points, self._at_cells = question.points, at_cells

    def why(self, index: int | None = None) -> Why:
        """Split the value at one of the points among the leaves. By default it is the best."""
        given = self.values.argmax() if index is None else index
        index = whole_number("index", given, 0, len(self.values) - 1)
        if self._at_cells:
            return self._why((index,), f"at cell {self.world.grid.cell_of(self.points[index])}")
        return self._why((index,), "at point ({:g}, {:g})".format(*self.points[index]))


def _combined(node: Any, parts: list[Parts], maps: NDArray[np.float64], after: Map) -> list[Parts]:
    if node.operator == "compare":
        shares = _shares(node)
        return [_by_size(part, after * share) for part, share in zip(parts, shares, strict=True)]
    if node.operator == "quotient":
        above, below = _shares(node)
        scale = np.divide(above, maps[1], out=np.zeros_like(after), where=maps[1] != 0)
        return [parts[0] * scale, _by_size(parts[1], after * below)]
    return [part * scale for part, scale in zip(parts, _scales(node, maps), strict=True)]


def _scales(node: Any, maps: NDArray[np.float64]) -> list[Map]:
    """Return what each child's parts are multiplied by."""
    if node.operator == "sum":
        return [np.array(weight) for weight in node.weights]
    if node.operator == "product":
        others = (np.delete(maps, index, axis=0).prod(axis=0) for index in range(len(maps)))
        return [other * share for other, share in zip(others, _shares(node), strict=True)]
    winner = maps.argmin(axis=0) if node.operator == "minimum" else maps.argmax(axis=0)
    return [1.0 * (winner == index) for index in range(len(maps))]


def _shares(node: Any) -> NDArray[np.float64]:
    """Share a value evenly among the children that do more than gate or scale the others."""
    shares = np.array([not _is_gate(child) for child in node.of])
    shares = shares if shares.any() else ~shares
    return np.asarray(shares / shares.sum())


def _is_gate(node: Node[Any]) -> bool:
    if node.operator in ("terrain", "threshold", "compare", "constant"):
        return True
    # What reads only the asker is the same at every place, as a weight is.
    leaves = {leaf.operator for leaf in node.walk() if not leaf.children}
    return leaves - {"constant"} == {"asker"}


def _filtered(node: Any, parts: Parts, before: Map, after: Map) -> Parts:
    if node.operator == "normalise":
        lowest = parts.reshape(len(parts), -1)[:, before.argmin()].reshape(-1, *[1] * before.ndim)
        return np.asarray((parts - lowest) / (np.ptp(before) or np.inf))
    if node.operator == "absolute":
        return np.asarray(parts * np.sign(before))
    return _by_size(np.maximum(parts, 0) if node.operator == "threshold" else parts, after)


def _by_size(parts: Parts, total: Map) -> Parts:
    """Split a total in proportion to the parts' sizes; evenly where all are 0."""
    sizes = np.abs(parts)
    sizes += sizes.sum(axis=0) == 0
    return np.asarray(total * sizes / sizes.sum(axis=0))
