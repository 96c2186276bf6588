"""Put genes' values into `micro`'s trees, and drop what then counts for nothing."""

import dataclasses
import math
from collections.abc import Mapping

from searoom.micro.trees import TREES
from searoom.spatial.tree.nodes import Combination, Constant, Filter, Product, Sum, Tree

_ZERO = Constant(0)


def pruned_trees(genes: Mapping[str, float]) -> dict[str, Tree]:
    trees = {name: _pruned(tree.bind(genes)) for name, tree in TREES.items()}
    # A lone term is put in a sum, or it would print as its own definition.
    return {name: Sum((tree,), (1,)) if tree.name else tree for name, tree in trees.items()}


def _pruned(node: Tree) -> Tree:
    if isinstance(node, Filter):
        return dataclasses.replace(node, of=_pruned(node.of))
    if not isinstance(node, Combination):
        return node
    children = tuple(map(_pruned, node.of))
    if isinstance(node, Sum):
        return _pruned_sum(node, children)
    if isinstance(node, Product) and isinstance(children[0], Constant):
        weight = children[0].value
        return Sum(children[1:], (weight,)) if weight else _ZERO
    return dataclasses.replace(node, of=children)


def _pruned_sum(node: Sum, children: tuple[Tree, ...]) -> Tree:
    terms = [_folded(*term) for term in zip(node.weights, children, strict=True)]  # type: ignore[arg-type]
    kept = [(weight, child) for weight, child in terms if weight and child != _ZERO]
    if len(kept) == 1 and isinstance(kept[0][1], Constant):
        return Constant(kept[0][0] * kept[0][1].value, name=node.name)  # type: ignore[operator]
    if len(kept) <= 1 and all(weight == 1 for weight, _ in kept) and node.name is None:
        return kept[0][1] if kept else _ZERO
    weights, of = zip(*kept, strict=True)
    return Sum(of, weights, name=node.name)


def _folded(weight: float, child: Tree) -> tuple[float, Tree]:
    """Write 2 × 3 as 6, and 2 × (3 × a) as 6 × a."""
    if isinstance(child, Constant):
        value: float = weight * child.value  # type: ignore[operator]
        return math.copysign(1, value), Constant(abs(value))
    if isinstance(child, Sum) and len(child.of) == 1 and child.name is None:
        return weight * child.weights[0], child.of[0]  # type: ignore[operator]
    return weight, child
