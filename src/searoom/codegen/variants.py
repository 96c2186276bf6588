"""A node whose words are genes stands for several nodes, one of which is chosen at run time."""

import dataclasses
import itertools
import math
from typing import Any

from searoom.errors import InputError
from searoom.genes import Choice, Option
from searoom.spatial.tree.formula import label

# Each is an `else if`, and parsers limit how deep those go.
MAX_VARIANTS = 64
# The parameters that decide which code runs. The others are only numbers in it.
_WORDS = (
    *("side", "kind", "relation", "skip_self", "falloff", "spread", "around_walls", "sign"),
    *("weight", "radius_by", "inner_by", "radius_by_asker", "facing", "arc_by", "key", "attribute"),
)

Picks = dict[Choice, Option]


def _chosen_words(node: Any) -> dict[str, Choice]:
    words = {key: getattr(node, key) for key in node.checks if key in _WORDS}
    return {key: word for key, word in words.items() if isinstance(word, Choice)}


def variant_count(node: Any) -> int:
    return math.prod(len(choice.options) for choice in set(_chosen_words(node).values()))


def variants(node: Any) -> list[tuple[Picks, Any]]:
    chosen = _chosen_words(node)
    choices = list(dict.fromkeys(chosen.values()))
    if not choices:
        return [({}, node)]
    if variant_count(node) > MAX_VARIANTS:
        raise InputError(
            f"{label(node):.80}: its choices make more than {MAX_VARIANTS} different leaves, each "
            "of which needs its own code. Put a value in place of one of them."
        )
    every = itertools.product(*(choice.options for choice in choices))
    picked = (dict(zip(choices, options, strict=True)) for options in every)
    return [
        (picks, dataclasses.replace(node, **{key: picks[one] for key, one in chosen.items()}))
        for picks in picked
    ]


def all_variants(tree: Any) -> list[Any]:
    return [variant for node in tree.walk() for _, variant in variants(node)]


def reads(tree: Any) -> frozenset[str]:
    """Return what a tree may need of a query, whatever its genes."""
    return frozenset().union(*(node.reads for node in all_variants(tree) if not node.children))
