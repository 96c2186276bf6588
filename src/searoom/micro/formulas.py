"""Put genes' values into `micro`'s trees, and drop what then counts for nothing."""

from collections.abc import Mapping

from searoom.micro.trees import TREES
from searoom.spatial.tree.nodes import Sum, Tree
from searoom.spatial.tree.simplifying import simplified


def pruned_trees(genes: Mapping[str, float]) -> dict[str, Tree]:
    trees = {name: simplified(tree.bind(genes)) for name, tree in TREES.items()}
    # A lone term is put in a sum, or it would print as its own definition.
    return {name: Sum((tree,), (1,)) if tree.name else tree for name, tree in trees.items()}
