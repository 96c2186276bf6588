"""The parts of the IMAI that serve only some games, and the genes of each."""

import functools
from collections.abc import Mapping
from typing import NamedTuple

from searoom.arena.catalogue import ABILITY, BUILDING, RESEARCH, Catalogue
from searoom.genes import Gene
from searoom.imai.further_trees import FURTHER_TREES
from searoom.imai.trees import TREES, gene


class Feature(NamedTuple):
    trees: tuple[str, ...]
    own_genes: tuple[Gene, ...]  # beside those in its trees
    switches: tuple[str, ...]  # with these genes at 0, a player does without it

    @property
    def genes(self) -> tuple[Gene, ...]:
        in_trees = (one for name in self.trees for one in FURTHER_TREES[name].genes)
        return (*(one for one in in_trees if isinstance(one, Gene)), *self.own_genes)


FEATURES: Mapping[str, Feature] = {
    "memory": Feature(
        (),
        (
            gene("memory", 0, 240, 90),  # the seconds in which a unit that was seen fades away
            gene("suspicion", 0, 1.5, 0.6),  # the enemy's army that it expects, in its own
        ),
        ("memory", "suspicion"),
    ),
    "scouting": Feature(
        ("scout",),
        (
            gene("spotters", 0, 1, 0.2),  # a factor on the worth of a unit that is bought to scout
            gene("scouts", 0, 6, 2),  # it buys none to scout once it has this many
            gene("shyness", 0, 3, 1),  # a scout's `retreat`, from the guns in its sight
        ),
        ("scout.zeal",),
    ),
    "routes": Feature(
        (),
        (
            gene("navigation", 0, 1, 1),  # how much it counts what land adds to a voyage
            gene("wariness", 0, 3, 1.5),  # how heavily the guns on a way weigh against a group
            gene("berth", 0, 20, 8),  # the detour within which a gun is on the way
            gene("impatience", 0, 4, 1),  # how soon it shuns a way that has a wall
            gene("cohesion", 0, 20, 12),  # groups this near to one that is sent go with it
            gene("haste", 0, 12, 4),  # the largest party that goes to a bare site without fighting
        ),
        ("navigation", "wariness", "impatience", "cohesion", "haste"),
    ),
    "research": Feature((), (gene("research", 0, 6, 1),), ("research",)),
    "walls": Feature(("wall",), (), ("wall.zeal",)),
    "abilities": Feature(
        ("strike", "conceal", "repair"),
        (gene("heroism", 0, 8, 2),),  # a factor on the worth of a unit that has abilities
        ("strike.units", "strike.buildings", "conceal.threat", "repair.wounds"),
    ),
    "forward_building": Feature(
        ("fort", "yard"),
        (gene("reach", 0, 1, 1),),  # the share of its units' building reach that it uses
        ("reach",),
    ),
}
FEATURE_GENES = tuple(one for feature in FEATURES.values() for one in feature.genes)
ALL_TREES = {
    **{name: tree for name, tree in TREES.items() if name != "build"},
    "scout": FURTHER_TREES["scout"],
    "build": TREES["build"],
    **FURTHER_TREES,
}


@functools.lru_cache(16)
def features_of(catalogue: Catalogue | None) -> tuple[str, ...]:
    if catalogue is None:
        return ()
    roles = {kind.role for kind in catalogue.kinds}
    has_walls = any(kind.role == BUILDING and kind.span > 0 for kind in catalogue.kinds)
    has = {
        "memory": catalogue.has_fog,
        "scouting": catalogue.has_fog,
        "routes": catalogue.has_fog or has_walls,
        "research": RESEARCH in roles,
        "walls": has_walls,
        "abilities": ABILITY in roles,
        "forward_building": catalogue.builds_forward,
    }
    return tuple(name for name in FEATURES if has[name])


def is_switched_off(tree: str, values: Mapping[str, float]) -> bool:
    """Say whether a tree holds switches of a feature whose switches are all at 0."""
    return any(
        any(switch.startswith(f"{tree}.") for switch in feature.switches)
        and not any(values[switch] for switch in feature.switches)
        for feature in FEATURES.values()
    )


def trees_for(features: tuple[str, ...]) -> tuple[str, ...]:
    """Return the names of the trees that a game with these features uses."""
    used = {*TREES, *(tree for name in features for tree in FEATURES[name].trees)}
    return tuple(name for name in ALL_TREES if name in used)
