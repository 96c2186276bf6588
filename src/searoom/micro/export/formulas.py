"""A player's three trees as methods in portable Python."""

import dataclasses
from collections.abc import Collection
from typing import Any

from searoom.codegen.code import block, method
from searoom.codegen.walk import Walk
from searoom.genes import Gene, Negated
from searoom.micro.trees import GENES, TREES
from searoom.micro.weapons import WEAPON_INPUTS
from searoom.spatial.tree.leaves import Input
from searoom.spatial.tree.nodes import Combination, Constant, Filter, Product, Sum, Tree

_NOTHING = Constant(0)
# The attributes whose fields have other names.
_FIELDS = {"range": "reach", "health": "relative_health"}
_INPUTS = {
    "room": "move.room / self._stride",
    "to goal": "move.to_goal / self._stride",
    "to home": "move.to_home / self._stride",
    "to friends": "self._distance_to_friends(x, y)",
    "onward": "x * self._last_x + y * self._last_y",
}
_DISTANCES = {
    "foe": "nearest_foe",
    "target": "self._distance_to_target(x, y)",
    "self": "length(x, y)",
}
_LOCALS = ["asker = self._asker", "nearest_foe = self._distance_to_foe(x, y)"]
LOCAL_NAMES = ("asker", "nearest_foe", "target", "move", "x", "y")


def trees_with(names: Collection[str]) -> dict[str, Tree]:
    """Return the trees with these genes still open, and without the terms of the others.

    Unlike `pruned_trees` it folds no numbers, so that sums round as they do in the kernels.
    An export's units have no least range, arc or splash, so the inputs for those are dropped too.
    """
    zeros = {gene.name for gene in GENES} - set(names)
    return {name: _without(tree, zeros) for name, tree in TREES.items()}


def _without(node: Any, zeros: Collection[str]) -> Tree:
    if isinstance(node, Input) and node.key in WEAPON_INPUTS:
        return _NOTHING
    if isinstance(node, Filter):
        return dataclasses.replace(node, of=_without(node.of, zeros))
    if not isinstance(node, Combination):
        unset = [key for key in node.checks if _is_zero(getattr(node, key), zeros)]
        leaf: Tree = dataclasses.replace(node, **dict.fromkeys(unset, 0.0))
        return leaf
    children = tuple(_without(child, zeros) for child in node.of)
    if isinstance(node, Sum):
        terms = zip(children, node.weights, strict=True)
        kept = [term for term in terms if term[0] != _NOTHING and not _is_zero(term[1], zeros)]
        of, weights = zip(*kept, strict=True) if kept else ((), ())
        return Sum(of, weights, name=node.name) if kept else _NOTHING
    if isinstance(node, Product) and _NOTHING in children:
        return _NOTHING
    return dataclasses.replace(node, of=children)


def _is_zero(value: Any, zeros: Collection[str]) -> bool:
    gene = value.gene if isinstance(value, Negated) else value
    return isinstance(gene, Gene) and gene.name in zeros


class Formulas:
    def __init__(self, walk: Walk) -> None:
        self._walk = walk
        self._weights: dict[str, Tree] = {}  # by field

    def source(self, trees: dict[str, Tree]) -> str:
        move = self._with_weights_apart(trees["move"])
        weigh = [
            f"self.{field} = {self._walk.formula(weight, self._load).value}"
            for field, weight in self._weights.items()
        ]
        fields = [f"self.{field} = 0.0" for field in self._weights]
        about = "Scores a move. x and y are its place, in strides from the asker."
        methods = [
            *([method("__init__", "", "None", fields)] if fields else []),
            self._score("target", "target: _Foe", trees["target"], "Scores a foe, at its place."),
            self._score("move", "move: Move", move, about),
            self._score("fire", "target: _Foe", trees["fire"], "What firing adds to standing."),
            method("_weigh_moves", "", "None", [_LOCALS[0], *weigh], "These hold for all moves."),
        ]
        return block("class Formulas(Part):", methods)

    def _with_weights_apart(self, tree: Any) -> Tree:
        """A term's weight depends only on the asker, so it is worked out once for all moves."""
        terms = []
        for product in tree.children:
            weight, term = product.of
            field = "_" + self._walk.names.claim(f"{term.name} weight", "weight")
            self._weights[field] = weight
            terms.append(Product((Input(field), term)))
        return Sum(tuple(terms)) if terms else tree

    def _score(self, name: str, subject: str, tree: Tree, about: str) -> str:
        lines, value = self._walk.formula(tree, self._load)
        body = [*_LOCALS, *lines, f"return {value}"]
        return method(f"_score_{name}", f"{subject}, x: float, y: float", "float", body, about)

    def _load(self, leaf: Any) -> str:
        amount = self._walk.genes.amount
        match leaf.operator:
            case "asker" | "target":
                field = _FIELDS.get(leaf.attribute, leaf.attribute.replace(" ", "_"))
                return f"{leaf.operator}.{field}"
            case "input":
                return f"self.{leaf.key}" if leaf.key in self._weights else _INPUTS[leaf.key]
            case "distance":
                return _DISTANCES[leaf.relation]
        if leaf.relation == "friend":
            return f"self._friends_within(x, y, {amount(leaf.radius)})"
        return f"self._reaching(x, y, {amount(leaf.margin)}, {leaf.weight.replace(' ', '_')!r})"
