"""What the IMAI's trees may be made of when their structure evolves, and their prefix codes."""

import collections
import dataclasses
import re
from collections.abc import Iterable, Iterator, Sequence

from searoom.imai.further_trees import FURTHER_TREES
from searoom.imai.state import TASKS
from searoom.imai.target_trees import TARGET_TREES
from searoom.imai.trees import ASSETS, CHOKEPOINT, FROM_ENEMY, FROM_HOME, IN_SIGHT, TREES, UNSEEN
from searoom.spatial.tree import nodes
from searoom.spatial.tree.leaves import Influence, Terrain
from searoom.spatial.tree.nodes import Constant, Tree

# Stands for a child in a symbol.
_HOLE = Constant(0)


def _symbol_of(node: Tree) -> Tree:
    return _with_children(node, [_HOLE] * len(node.children))


def _with_children(node: Tree, children: Sequence[Tree]) -> Tree:
    if isinstance(node, nodes.Filter):
        return dataclasses.replace(node, of=children[0])
    if isinstance(node, nodes.Combination):
        return dataclasses.replace(node, of=tuple(children))
    return node


def _new_leaves() -> Iterator[Tree]:
    yield from (FROM_HOME, FROM_ENEMY, Terrain(), Constant(0.5), Constant(1))
    for radius in (5, 12):
        yield Influence("neutral", ASSETS, radius=radius)
        for side in ("own", "enemy"):
            yield Influence(side, ASSETS, radius=radius)
            yield Influence(side, "unit", radius=radius, weight="strength")
            yield Influence(side, "building", radius=radius, weight="income")
            yield Influence(side, "building", radius=radius, weight="vital")


def _new_branches() -> Iterator[Tree]:
    pair = _HOLE, _HOLE
    yield from (nodes.Sum(pair, (1, weight)) for weight in (-1, -0.3, -0.1, 0.1, 0.3, 1))
    yield from (nodes.Product(pair), nodes.Minimum(pair), nodes.Maximum(pair))
    yield from (nodes.Sum((_HOLE,), (weight,)) for weight in (0.5, 2))
    yield from (_HOLE.smooth(), _HOLE.normalise(), _HOLE >= 0.5)


def _further_leaves() -> Iterator[Tree]:
    yield from (CHOKEPOINT, IN_SIGHT, UNSEEN)
    for radius in (5, 12):
        yield Influence("enemy", "unit", radius=radius, weight="remembered")
        yield Influence("own", "unit", radius=radius, weight="wounds")
        for side in ("own", "enemy"):
            yield Influence(side, "building", radius=radius, weight="wall")
            yield Influence(side, "building", radius=radius, weight="strength")


def _symbols_of(trees: Iterable[Tree]) -> list[Tree]:
    """The fixed trees' own nodes, genes and all, so that evolution can begin from those trees."""
    return [_symbol_of(node) for tree in trees for node in tree.walk()]


_COMMON = dict.fromkeys(
    [*_symbols_of(TREES[task] for task in TASKS), *_new_leaves(), *_new_branches()]
)
# A game with no fog, walls, abilities or forward building draws only on the first so many.
COMMON_SYMBOLS = len(_COMMON)
SYMBOLS = tuple(
    _COMMON
    | dict.fromkeys(
        [*_symbols_of([*FURTHER_TREES.values(), *TARGET_TREES.values()]), *_further_leaves()]
    )
)
ARITIES = tuple(len(symbol.children) for symbol in SYMBOLS)


def code_of(tree: Tree, *, is_common: bool = False) -> list[int]:
    """Raise a ValueError if the grammar, or its common part, lacks one of its nodes."""
    below = [symbol for child in tree.children for symbol in code_of(child, is_common=is_common)]
    node = tree if tree.name is None else tree.named(re.sub(r" \d+$", "", tree.name))
    return [SYMBOLS[: COMMON_SYMBOLS if is_common else None].index(_symbol_of(node)), *below]


def grafts(*, is_common: bool) -> list[tuple[int, list[int]]]:
    """Return the ways to multiply a tree by 1 + weight × leaf. A strength may be large."""
    leaves = [*_new_leaves(), *([] if is_common else _further_leaves())]
    factors = [
        nodes.Sum((Constant(1), leaf), (1, weight))
        for leaf in leaves
        for weight in ((-0.1, 0.3) if getattr(leaf, "weight", None) == "strength" else (-1, 1))
        if not isinstance(leaf, Constant | Terrain)
    ]
    return [(SYMBOLS.index(nodes.Product((_HOLE, _HOLE))), code_of(one)) for one in factors]


def tree_of(code: Sequence[int]) -> Tree:
    """Different parts that have one name are numbered, so that the formula reads one way."""
    symbols, namesakes = iter(code), collections.defaultdict[str, list[Tree]](list)

    def next_node() -> Tree:
        symbol = SYMBOLS[next(symbols)]
        node = _with_children(symbol, [next_node() for _ in symbol.children])
        if node.name is None:
            return node
        if node not in namesakes[node.name]:
            namesakes[node.name].append(node)
        number = namesakes[node.name].index(node) + 1
        return node.named(f"{node.name} {number}") if number > 1 else node

    return next_node()
