"""Trees in a player's file, and the check that the IMAI can run them."""

from collections.abc import Mapping
from typing import Any

from searoom._files import plain_name
from searoom.arena.catalogue import ROLES
from searoom.errors import InputError, naming, suggestion
from searoom.genes import Gene
from searoom.imai.trees import ATTRIBUTES, INPUTS, SIDES
from searoom.spatial.tree import leaves, nodes
from searoom.spatial.tree.loading import tree_from_table
from searoom.spatial.tree.nodes import Tree
from searoom.spatial.tree.saving import tree_to_dict

# A replay shows every node's map at every decision.
MAX_NODES = 100
_LEAVES = (leaves.Influence, leaves.Input, leaves.Terrain, nodes.Constant)
_WORDS = {"side": SIDES, "kind": ROLES, "weight": ATTRIBUTES, "radius_by": ATTRIBUTES}
_INFLUENCE_KEYS = (*_WORDS, "radius", "falloff")


def tree_table(tree: Tree) -> dict[str, Any]:
    table: dict[str, Any] = tree_to_dict(tree)["tree"]
    return table


def read_tree(table: Mapping[str, Any], genes: tuple[Gene, ...], source: str) -> Tree:
    with naming(source):
        return tree_from_table(_plain(table), genes)


def _plain(value: Any, key: str = "") -> Any:
    """Forgive capitals in the IMAI's own words."""
    if isinstance(value, Mapping):
        return {name: _plain(item, plain_name(name)) for name, item in value.items()}
    if isinstance(value, list):
        return [_plain(item, key) for item in value]
    return plain_name(value) if key in (*_WORDS, "key") else value


def check_tree(tree: Tree, source: str) -> None:
    if tree.size > MAX_NODES:
        raise InputError(f"{source}: has more nodes than the limit of {MAX_NODES}.")
    for node in tree.walk():
        if isinstance(node, nodes.Remember):
            raise InputError(f'{source}: an IMAI has no "remember".')
        if not node.children and not isinstance(node, _LEAVES):
            raise InputError(
                f'{source}: an IMAI has no "{node.operator}". Use an input such as "{INPUTS[0]}".'
            )
        if isinstance(node, leaves.Input):
            _check_word(node.key, INPUTS, f"{source}: key")
        if isinstance(node, leaves.Influence):
            if others := [key for key in node._settings() if key not in _INFLUENCE_KEYS]:
                raise InputError(f'{source}: an IMAI\'s influence takes no "{others[0]}".')
            for key, known in _WORDS.items():
                given = getattr(node, key)
                for word in given if isinstance(given, tuple) else [given]:
                    _check_word(word, known, f"{source}: {key}")


def _check_word(word: Any, known: tuple[str, ...], place: str) -> None:
    if word is not None and word not in known:
        raise InputError(f"{place}: {word!r:.40} is unknown. {suggestion(str(word), known)}")
