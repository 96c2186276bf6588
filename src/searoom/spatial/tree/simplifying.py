"""Drop from a tree what counts for nothing, and work out what is constant."""

import dataclasses
import math
from collections.abc import Callable
from typing import Any

from searoom.spatial.tree import nodes
from searoom.spatial.tree.nodes import Constant, Sum, Term, Tree

ZERO = Constant(0)


def with_children(node: Tree, change: Callable[[Tree], Tree]) -> Tree:
    if isinstance(node, nodes.Filter):
        return dataclasses.replace(node, of=change(node.of))
    if isinstance(node, nodes.Combination):
        return dataclasses.replace(node, of=tuple(map(change, node.of)))
    return node


def simplified(tree: Tree) -> Tree:
    """Return a tree with the same map, up to rounding. Genes stay where they stand."""
    node = with_children(tree, simplified)
    if isinstance(node, Sum):
        return _simplified_sum(node)
    if isinstance(node, nodes.Product):
        return _simplified_product(node)
    numbers: list[Any] = list(map(_number, node.children))
    if not numbers or None in numbers:
        return node
    if isinstance(node, nodes.Minimum | nodes.Maximum):
        return Constant(min(numbers) if isinstance(node, nodes.Minimum) else max(numbers))
    if isinstance(node, nodes.Threshold) and isinstance(node.level, float):
        return Constant(float(numbers[0] >= node.level))
    is_flat = isinstance(node, nodes.Smooth) and numbers == [0]
    return ZERO if is_flat or isinstance(node, nodes.Normalise) else node


def _number(node: Tree) -> float | None:
    return node.value if isinstance(node, Constant) and isinstance(node.value, float) else None


def _simplified_product(node: nodes.Product) -> Tree:
    weight = math.prod(number for number in map(_number, node.of) if number is not None)
    factors = tuple(child for child in node.of if _number(child) is None)
    if not (weight and factors):
        return Constant(weight)
    if len(factors) == len(node.of):
        return node
    rest = factors[0] if len(factors) == 1 else nodes.Product(factors)
    return rest if weight == 1 and node.name is None else Sum((rest,), (weight,), name=node.name)


def _simplified_sum(node: Sum) -> Tree:
    terms = [_folded(*term) for term in zip(node.weights, node.of, strict=True)]
    kept = [(weight, child) for weight, child in terms if weight != 0 and _number(child) != 0]
    if all(isinstance(weight, float) and _number(child) is not None for weight, child in kept):
        values: list[Any] = [(weight, _number(child)) for weight, child in kept]
        return Constant(sum(weight * number for weight, number in values))
    if len(kept) == 1 and kept[0][0] == 1 and node.name is None:
        return kept[0][1]
    weights, children = zip(*kept, strict=True)
    return Sum(children, weights, name=node.name)


def _folded(weight: Any, child: Tree) -> Term:
    """Write 2 × 3 as 6, and 2 × (3 × a) as 6 × a."""
    if not isinstance(weight, float):
        return weight, child
    if (number := _number(child)) is not None:
        return math.copysign(1, weight * number), Constant(abs(weight * number))
    is_scaled = isinstance(child, Sum) and len(child.of) == 1 and child.name is None
    if is_scaled and isinstance(child, Sum) and isinstance(child.weights[0], float):
        return weight * child.weights[0], child.of[0]
    return weight, child
