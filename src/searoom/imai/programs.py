"""Lower a genome's trees. Training makes a new genome for almost every game."""

import functools
from collections.abc import Mapping

from searoom.imai.features import ALL_TREES
from searoom.imai.trees import lowered
from searoom.spatial.tree.nodes import Tree
from searoom.spatial.tree.program import Program


def programs_for(
    used: tuple[str, ...], own_trees: Mapping[str, Tree], values: Mapping[str, float]
) -> dict[str, Program]:
    """Return programs that read one scene. A fixed tree needs only its genes filled in."""
    fixed = _fixed_programs(used)
    leaves = fixed[used[0]].leaves.copy()
    return {
        name: Program(own_trees[name].bind(values), leaves, keep=False)
        if name in own_trees
        else fixed[name].bound(values, leaves)
        for name in used
    }


@functools.cache
def _fixed_programs(used: tuple[str, ...]) -> dict[str, Program]:
    return dict(zip(used, lowered((ALL_TREES[name] for name in used), keep=False), strict=True))
