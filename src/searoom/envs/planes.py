"""Influence map trees as observation planes."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from searoom.arena.view import NEUTRAL, View
from searoom.errors import InputError
from searoom.spatial.tree.nodes import Tree
from searoom.spatial.tree.world import Entities, World

PlanesLike = bool | Sequence[Tree]


def squashed(values: Any, half: float = 1.0) -> Any:
    """Bring any number between −1 and 1, keeping order and sign. `half` becomes ½."""
    return values / (half + abs(values))


def chosen_trees(planes: PlanesLike, standard: Sequence[Tree]) -> Sequence[Tree]:
    if isinstance(planes, bool):
        return standard if planes else ()
    if not (isinstance(planes, Sequence) and all(isinstance(tree, Tree) for tree in planes)):
        raise InputError(
            f"planes: should be True, False or a list of searoom.spatial trees, not {planes!r:.40}."
        )
    return tuple(planes)


def draw_planes(
    trees: Sequence[Tree],
    view: View,
    kinds: NDArray[np.str_],
    inputs: Mapping[str, Any] | None = None,
    **attributes: NDArray[Any],
) -> NDArray[np.float32]:
    """`kinds` and each attribute have a value for each of the view's entities."""
    alive = view.entities["alive"]
    things = view.entities[alive]
    others = np.where(things["side"] == NEUTRAL, "neutral", "enemy")
    entities = Entities(
        np.column_stack([things["x"], things["y"]]),
        side=np.where(things["side"] == view.seat, "own", others),
        kind=kinds[alive],
        range=things["range"],
        **{name: values[alive] for name, values in attributes.items()},
    )
    rows, columns = view.terrain.shape
    world = World((rows, columns), entities, terrain=view.terrain, inputs=inputs)
    return np.asarray(squashed(np.array([tree.evaluate(world) for tree in trees])), np.float32)
