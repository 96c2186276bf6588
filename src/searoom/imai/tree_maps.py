"""The map at each node of an IMAI's tree, as a replay shows it."""

import base64
from collections.abc import Iterator
from typing import Any

import numpy as np

from searoom._numbers import HUGE
from searoom.arena.catalogue import Catalogue
from searoom.arena.replay.decisions import NodeMap, TreeMaps
from searoom.arena.view import View
from searoom.imai.mapping import evaluate, read_entities
from searoom.imai.setup import new_workspace
from searoom.imai.state import ImaiState
from searoom.imai.static_maps import StaticMaps
from searoom.imai.trees import lowered
from searoom.spatial.tree import nodes
from searoom.spatial.tree.formula import spelt_out
from searoom.spatial.tree.leaves import Input


class TreeMapper:
    """One tree of one player. All that stays the same through a game is worked out once."""

    def __init__(
        self, name: str, tree: nodes.Tree, imai: ImaiState, where: tuple[Catalogue, StaticMaps]
    ) -> None:
        self.name, self._imai = name, imai
        self._formula, self._nodes = str(tree), list(_described(tree))
        programs = lowered([tree], keep=True)
        self._workspace = new_workspace(programs, *where, imai.layers, as_written=True)

    def maps(self, view: View) -> TreeMaps:
        """Run the tree again on a view that it saw, this time keeping every node's map."""
        imai, workspace = self._imai, self._workspace
        workspace.scene.inputs[: len(imai.layers)] = imai.layers
        evaluate(workspace, 0, read_entities(imai, workspace, view.entities))
        # Only the root must be in range.
        values = np.nan_to_num(workspace.slots[: len(self._nodes)]).clip(-HUGE, HUGE)
        lows, highs = values.min((1, 2), keepdims=True), values.max((1, 2), keepdims=True)
        # Dividing first, since 255 over a tiny span would overflow.
        shares = (values - lows) / np.where(highs > lows, highs - lows, 1)
        levels = np.rint(shares * 255).astype(np.uint8)
        by_node = zip(self._nodes, lows.flat, highs.flat, levels, strict=True)
        maps = [
            NodeMap(*node, short(low), short(high), base64.b64encode(cells.tobytes()).decode())
            for node, low, high, cells in by_node
        ]
        return TreeMaps(self.name, self._formula, maps)


def _described(tree: nodes.Tree) -> Iterator[tuple[str, str, list[int], list[float]]]:
    """Yield each node's label, detail, children and weights."""
    stack = list[int]()
    for place, node in enumerate(tree.walk()):
        split = len(stack) - len(node.children)
        children, stack = stack[split:], [*stack[:split], place]
        weights = list(map(short, node.weights)) if isinstance(node, nodes.Sum) else []
        yield _label(node), spelt_out(node), children, weights


def _label(node: nodes.Tree) -> str:
    if isinstance(node, Input | nodes.Constant):
        return str(node.key) if isinstance(node, Input) else spelt_out(node)
    return node.name or node.operator


def short(number: Any) -> float:
    return float(f"{number:.4g}")
