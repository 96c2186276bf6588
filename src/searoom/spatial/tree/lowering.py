"""Lower a tree's branches to post-order instructions. A subclass says how its leaves are read."""

import abc
import functools
import itertools
from typing import Any

from searoom.jit import record_dtype
from searoom.spatial.kernels import instructions as code
from searoom.spatial.kernels.instructions import NONE, SIGNS, Instruction
from searoom.spatial.tree.base import Node

_MERGES = {
    "product": code.MULTIPLY,
    "minimum": code.LEAST,
    "maximum": code.MOST,
    "quotient": code.DIVIDE,
}
FIELDS = record_dtype(Instruction).names or ()
_BLANK = dict.fromkeys(FIELDS, 0) | {"weight": NONE, "radius_by": NONE, "inner_by": NONE}


class Lowering(abc.ABC):
    """`rows` holds each instruction's fields, where a number may still be a gene.

    With `keep`, node n of `tree.walk()` has slot n. Otherwise slots are a stack, so that memory
    grows with the tree's depth and not with its size. `nodes[n]` is the node that row n comes from.
    """

    def __init__(self, tree: Node[Any], *, keep: bool) -> None:
        self.tree, self._keep = tree, keep
        self.slots = (tree.size if keep else tree.depth) + 1
        self.nodes: list[Any] = []
        self.rows: list[dict[str, Any]] = []
        self.root = self._lower(tree, 0, 0)

    @abc.abstractmethod
    def _is_leaf(self, node: Any) -> bool:
        """Say whether a node is read whole, whatever lies below it."""

    @abc.abstractmethod
    def _leaf(self, leaf: Any, slot: int) -> None: ...

    def _lower(self, node: Any, depth: int, before: int) -> int:
        """Emit a node that has `before` nodes ahead of its own in post-order. Return its slot."""
        slot: int = before + node.size - 1 if self._keep else depth
        if self._is_leaf(node):
            self._leaf(node, slot)
            return slot
        for index, child in enumerate(node.children):
            in_place = index == 0 and _starts_as_first_child(node)
            source = self._lower(child, depth + (not in_place), before)
            before += child.size
            if source != slot:
                self._take_in(node, index, slot, self._read_in_place(source))
        self._finish(node, slot)
        return slot

    def _read_in_place(self, slot: int) -> dict[str, int]:
        """An input that was loaded only to be taken in can be read where it lies."""
        if self._keep or self.rows[-1]["operation"] != code.LOAD:
            return {"source": slot}
        self.nodes.pop()
        return {"source": self.rows.pop()["source"], "option": 1}

    def _take_in(self, node: Any, index: int, slot: int, source: dict[str, Any]) -> None:
        emit = functools.partial(self._emit, node, target=slot, **source)
        match node.operator:
            case "sum":
                emit(code.ADD if index else code.SCALE, number=node.weights[index])
            case "threshold":
                emit(code.STEP, number=node.level)
            case "ramp" | "curve":
                first, ramps = _as_ramps(node)
                emit(code.FILL, number=first)
                for start, end, rise in ramps:
                    emit(code.ADD_RAMP, start=start, end=end, number=rise)
            case _ if index == 0:
                emit(code.SCALE, number=1.0)
            case "remember":
                emit(code.REMEMBER, number=node.half_life)
            case "compare":
                emit(code.COMPARE, number=SIGNS.index(node.sign))
            case _:
                emit(_MERGES[node.operator])

    def _finish(self, node: Any, slot: int) -> None:
        emit = functools.partial(self._emit, node, target=slot, source=slot)
        match node.operator:
            case "smooth":
                emit(code.BLUR, option=node.passes, number=node.radius)
            case "normalise":
                emit(code.RESCALE)
            case "remember" if node.unless is None:
                emit(code.REMEMBER, number=node.half_life)
            case "absolute":
                emit(code.ABSOLUTE)
            case "power":
                emit(code.POWER, number=node.exponent)
            case "logistic":
                emit(code.LOGISTIC, number=node.steepness, start=node.middle)

    def _emit(self, node: Any, operation: int, /, **fields: Any) -> None:
        self.nodes.append(node)
        self.rows.append(_BLANK | fields | {"operation": operation})


def _starts_as_first_child(node: Any) -> bool:
    """Such a node can take over that child's slot, which saves a copy."""
    if node.operator == "sum":
        return bool(node.weights[0] == 1)
    return node.operator not in ("threshold", "ramp", "curve")


def _as_ramps(node: Any) -> tuple[float, list[tuple[float, float, float]]]:
    """Return a curve's first value, and the start, end and rise of each ramp that adds to it."""
    if node.operator == "ramp":
        return 0.0, [(node.start, node.end, 1.0)]
    points = sorted(node.points, key=lambda point: point[0])
    ramps = [(x, to_x, to_y - y) for (x, y), (to_x, to_y) in itertools.pairwise(points)]
    return points[0][1], ramps
