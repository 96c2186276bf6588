"""Trees that only mark what each task is about, and say nothing of where that lies.

A player that is evolved with these shows, by how much worse it does, what its maps are worth.
"""

from searoom.imai.features import ALL_TREES
from searoom.imai.trees import ASSETS, BUILDABLE, CHOKEPOINT
from searoom.spatial.tree.leaves import Influence
from searoom.spatial.tree.nodes import Constant, Tree


def _part(tree: str, name: str) -> Tree:
    return next(node for node in ALL_TREES[tree].walk() if node.name == name)


def _gene(tree: str, name: str) -> Tree:
    return Constant(next(one for one in ALL_TREES[tree].genes if one.name == f"{tree}.{name}"))


_HOME = Influence("own", "building", radius=12, weight="vital")
_SITES = Influence("own", ASSETS, radius=7)

TARGET_TREES = {
    "attack": _part("attack", "prizes"),
    "defend": _part("defend", "assets"),
    "capture": _part("capture", "prizes"),
    "move": 0.2 * (_HOME + _gene("move", "sites") * 2 * _SITES),
    "scout": _gene("scout", "zeal") * _part("scout", "interest"),
    "wall": _gene("wall", "zeal") * CHOKEPOINT * BUILDABLE,
    "fort": _gene("fort", "sites") * _SITES * BUILDABLE,
    "yard": (_HOME + 0.1) * BUILDABLE,
    "strike": _part("strike", "prizes") - _gene("strike", "least"),
    "conceal": _gene("conceal", "threat") * _part("conceal", "friends") - _gene("conceal", "least"),
    "repair": ALL_TREES["repair"],
}
