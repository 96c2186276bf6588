"""Lower a tree with no genes left in it to post-order instructions."""

from typing import Any

import numpy as np

from searoom.errors import InputError
from searoom.jit import Records, record_dtype
from searoom.spatial.kernels import interpreter as code
from searoom.spatial.kernels.interpreter import Instruction
from searoom.spatial.kernels.stamps import FALLOFFS
from searoom.spatial.tree import nodes
from searoom.spatial.tree.nodes import Tree

_MERGES = {nodes.Product: code.MULTIPLY, nodes.Minimum: code.LEAST, nodes.Maximum: code.MOST}


class Program:
    """Instructions, and the leaves that must be read from the world before they run.

    With `keep`, node n of `tree.walk()` has slot n. Otherwise slots are a stack, so that
    memory grows with the tree's depth and not with its size.
    """

    def __init__(self, tree: Tree, *, keep: bool, beside: "Program | None" = None) -> None:
        """With `beside`, both programs read one scene."""
        # By row of the scene.
        self.selections: list[nodes.Influence | nodes.Distance] = (
            beside.selections if beside else []
        )
        self.inputs: list[Tree] = beside.inputs if beside else []  # leaves that Python fills
        self.slots = (tree.size if keep else tree.depth) + 1
        self._keep = keep
        self._rows: list[tuple[int, int, int, int, float]] = []
        self.root = self._lower(tree, 0, 0)
        table: Any = np.array(self._rows, record_dtype(Instruction))
        self.instructions: Records[Instruction] = table

    def _lower(self, node: Tree, depth: int, before: int) -> int:
        """Emit a node that has `before` nodes ahead of its own in post-order. Return its slot."""
        slot = before + node.size - 1 if self._keep else depth
        if not node.children:
            self._leaf(node, slot)
        for place, child in enumerate(node.children):
            in_place = place == 0 and _starts_as_first_child(node)
            source = self._lower(child, depth + (not in_place), before)
            before += child.size
            if source != slot:
                self._take_in(node, place, slot, source)
                self._skip_copy()
        if isinstance(node, nodes.Smooth):
            self._emit(code.BLUR, slot, option=node.passes, number=node.radius)
        elif isinstance(node, nodes.Normalise):
            self._emit(code.RESCALE, slot)
        return slot

    def _take_in(self, node: Tree, place: int, slot: int, source: int) -> None:
        if isinstance(node, nodes.Sum):
            self._emit(code.ADD if place else code.SCALE, slot, source, number=node.weights[place])
        elif isinstance(node, nodes.Threshold):
            self._emit(code.STEP, slot, source, number=node.level)
        elif place:
            self._emit(_MERGES[type(node)], slot, source)  # type: ignore[index]
        else:
            self._emit(code.SCALE, slot, source, number=1.0)

    def _skip_copy(self) -> None:
        """An input that is loaded only to be taken in can be read where it lies."""
        load, (operation, slot, _, _, number) = self._rows[-2:]
        if load[0] == code.LOAD and not self._keep:
            self._rows[-2:] = [(operation, slot, load[2], 1, number)]

    def _leaf(self, leaf: Tree, slot: int) -> None:
        match leaf:
            case nodes.Constant():
                self._emit(code.FILL, slot, number=leaf.value)
            case nodes.Influence():
                falloff = FALLOFFS.index(str(leaf.falloff))
                self._emit(code.STAMP, slot, _place_in(self.selections, leaf), falloff)
            case nodes.Distance(around_walls=False):
                self._emit(code.NEAREST, slot, _place_in(self.selections, leaf))
            case nodes.Distance() | nodes.Terrain() | nodes.Input():
                self._emit(code.LOAD, slot, _place_in(self.inputs, leaf))
            case _:
                raise InputError(f"{type(leaf).__name__} is not a leaf. For your own, use Input.")

    def _emit(
        self, operation: int, slot: int, source: int = 0, option: Any = 0, number: Any = 0.0
    ) -> None:
        self._rows.append((operation, slot, source, option, number))


def _starts_as_first_child(node: Tree) -> bool:
    """Such a node can take over that child's slot, which saves a copy."""
    if isinstance(node, nodes.Sum):
        return node.weights[0] == 1
    return not isinstance(node, nodes.Threshold)


def _place_in(leaves: list[Any], leaf: Tree) -> int:
    """A leaf that stands twice in a tree is read once."""
    if leaf not in leaves:
        leaves.append(leaf)
    return leaves.index(leaf)
