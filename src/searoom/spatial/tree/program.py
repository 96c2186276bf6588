"""Lower a tree with no genes left in it to post-order instructions."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from searoom.errors import InputError
from searoom.jit import Records, record_dtype
from searoom.spatial.kernels import interpreter as code
from searoom.spatial.kernels.interpreter import NONE, Instruction
from searoom.spatial.kernels.stamps import FALLOFFS
from searoom.spatial.tree.base import Node
from searoom.spatial.tree.world import Entities

_MERGES = {"product": code.MULTIPLY, "minimum": code.LEAST, "maximum": code.MOST}


@dataclass
class Leaves:
    """What programs need in their scene, each by its row there. Lowering a tree adds to it."""

    attributes: list[str] = field(default_factory=list)
    selections: list[tuple[Any, Any]] = field(default_factory=list)  # a side and a kind
    inputs: list[Any] = field(default_factory=list)  # leaves whose maps Python fills
    scaled: list[tuple[int, int]] = field(default_factory=list)  # a selection, and its `radius_by`

    def select(self, entities: Entities) -> NDArray[np.bool_]:
        """Return which entities each selection takes, as `[selection, entity]`."""
        selected = np.empty((len(self.selections), len(entities)), bool)
        for row, (side, kind) in enumerate(self.selections):
            selected[row] = entities.matching(side, kind)
        return selected


class Program:
    """Instructions that read a scene. Programs that share their `leaves` can share that too.

    With `keep`, node n of `tree.walk()` has slot n. Otherwise slots are a stack, so that
    memory grows with the tree's depth and not with its size.
    """

    def __init__(self, tree: Node[Any], leaves: Leaves, *, keep: bool) -> None:
        self.leaves, self._keep = leaves, keep
        self.slots = (tree.size if keep else tree.depth) + 1
        self._rows: list[tuple[Any, ...]] = []
        self.root = self._lower(tree, 0, 0)
        table: Any = np.array(self._rows, record_dtype(Instruction))
        self.instructions: Records[Instruction] = table

    def _lower(self, node: Any, depth: int, before: int) -> int:
        """Emit a node that has `before` nodes ahead of its own in post-order. Return its slot."""
        slot: int = before + node.size - 1 if self._keep else depth
        if not node.children:
            self._leaf(node, slot)
        for index, child in enumerate(node.children):
            in_place = index == 0 and _starts_as_first_child(node)
            source = self._lower(child, depth + (not in_place), before)
            before += child.size
            if source != slot:
                self._take_in(node, index, slot, source)
                self._skip_copy()
        if node.operator == "smooth":
            self._emit(code.BLUR, slot, option=node.passes, number=node.radius)
        elif node.operator == "normalise":
            self._emit(code.RESCALE, slot)
        return slot

    def _take_in(self, node: Any, index: int, slot: int, source: int) -> None:
        if node.operator == "sum":
            self._emit(code.ADD if index else code.SCALE, slot, source, number=node.weights[index])
        elif node.operator == "threshold":
            self._emit(code.STEP, slot, source, number=node.level)
        elif index:
            self._emit(_MERGES[node.operator], slot, source)
        else:
            self._emit(code.SCALE, slot, source, number=1.0)

    def _skip_copy(self) -> None:
        """An input that is loaded only to be taken in can be read where it lies."""
        load, (operation, slot, _, _, *rest) = self._rows[-2:]
        if load[0] == code.LOAD and not self._keep:
            self._rows[-2:] = [(operation, slot, load[2], 1, *rest)]

    def _leaf(self, leaf: Any, slot: int) -> None:
        match leaf.operator:
            case "constant":
                self._emit(code.FILL, slot, number=leaf.value)
            case "influence":
                self._stamp(leaf, slot)
            case "distance" if not leaf.around_walls:
                self._emit(code.NEAREST, slot, _row(self.leaves.selections, (leaf.side, leaf.kind)))
            case "distance" | "terrain" | "input":
                self._emit(code.LOAD, slot, _row(self.leaves.inputs, leaf))
            case _:
                raise InputError(f"{type(leaf).__name__} is not a leaf. For your own, use Input.")

    def _stamp(self, leaf: Any, slot: int) -> None:
        selection = _row(self.leaves.selections, (leaf.side, leaf.kind))
        weight, radius_by = (_row(self.leaves.attributes, n) for n in (leaf.weight, leaf.radius_by))
        if radius_by != NONE:
            self.leaves.scaled.append((selection, radius_by))
        falloff = FALLOFFS.index(leaf.falloff)
        self._rows.append((code.STAMP, slot, selection, falloff, leaf.radius, weight, radius_by))

    def _emit(
        self, operation: int, slot: int, source: int = 0, option: int = 0, number: float = 0.0
    ) -> None:
        self._rows.append((operation, slot, source, option, number, NONE, NONE))


def _starts_as_first_child(node: Any) -> bool:
    """Such a node can take over that child's slot, which saves a copy."""
    return bool(node.weights[0] == 1 if node.operator == "sum" else node.operator != "threshold")


def _row(rows: list[Any], wanted: Any) -> int:
    """What several leaves want is read once."""
    if wanted is None:
        return NONE
    if wanted not in rows:
        rows.append(wanted)
    return rows.index(wanted)
