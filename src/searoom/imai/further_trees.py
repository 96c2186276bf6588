"""The trees for scouting, and for placing walls, buildings and abilities."""

from searoom.imai.trees import (
    ASSETS,
    BUILDABLE,
    CHOKEPOINT,
    FROM_ENEMY,
    FROM_HOME,
    IN_SIGHT,
    UNSEEN,
    gene,
    threat,
)
from searoom.spatial.tree.leaves import Influence, Terrain
from searoom.spatial.tree.nodes import Tree, maximum, minimum


def _friends(radius: float) -> Tree:
    return Influence("own", "unit", radius=radius, weight="strength").named("friends")


def _scout() -> Tree:
    """What has long gone unseen and matters; and the fleet, whose guns need eyes."""
    sites = Influence(("neutral", "enemy"), ASSETS, radius=7).named("other sites")
    bases = Influence("enemy", "building", radius=16, weight="vital").named("enemy bases")
    ghosts = Influence("enemy", "unit", radius=8, weight="remembered").named("last seen")
    interest = (
        gene("scout.sites", 0, 0.5, 0.1) * sites
        + gene("scout.bases", 0, 0.5, 0.02) * bases
        + gene("scout.ghosts", 0, 0.5, 0.1) * ghosts
    )
    worth = (
        UNSEEN * interest.named("interest")
        + gene("scout.escort", 0, 1, 0.4) * minimum(_friends(8) - 1, 4)
        - gene("scout.fear", 0, 1, 0.1) * threat("scout")
    )
    return gene("scout.zeal", 0, 4, 2.5) * maximum(worth, 0) * Terrain()


def _wall() -> Tree:
    """A channel on the enemy's way, with something of its own to shield."""
    detour = (FROM_HOME + FROM_ENEMY - 1).named("detour")
    sites = Influence("own", ASSETS, radius=14).named("own sites")
    walls = Influence("own", "building", radius=7, weight="wall", falloff="constant")
    worth = (
        gene("wall.sites", 0, 2, 1) * sites
        + gene("wall.front", -1, 2, 1.5) * FROM_HOME
        + gene("wall.alarm", -0.5, 0.5, 0.1) * minimum(threat("wall"), 4)
        - gene("wall.detour", 0, 3, 1) * detour
        - 10 * walls.named("own walls")
    )
    return gene("wall.zeal", 0, 4, 2) * maximum(worth, 0) * CHOKEPOINT * BUILDABLE


def _fort() -> Tree:
    """Where a gun would be of use, and would live to be finished."""
    sites = Influence("own", ASSETS, radius=7).named("own sites")
    walls = Influence("own", "building", radius=7, weight="wall").named("own walls")
    guns = Influence("own", "building", radius=8, weight="strength").named("own guns")
    coming = Influence("enemy", "unit", radius=20, weight="strength").named("enemy near")
    worth = (
        gene("fort.sites", 0, 2, 1) * sites
        + gene("fort.walls", 0, 2, 0.5) * walls
        + gene("fort.front", -1, 2, 1) * FROM_HOME
        + gene("fort.support", 0, 0.5, 0.1) * minimum(_friends(8), 4)
        + gene("fort.alarm", 0, 0.5, 0.15) * minimum(coming, 4)
        - gene("fort.fear", 0, 2, 0.5) * threat("fort")
        - gene("fort.spread", -0.2, 0.5, 0.1) * guns
    )
    return maximum(worth - 0.3, 0) * BUILDABLE


def _yard() -> Tree:
    """At some depth from home, so that new units have less far to go."""
    depth = FROM_HOME - gene("yard.depth", 0, 0.8, 0.1)
    guns = Influence("own", "building", radius=10, weight="strength").named("own guns")
    worth = (
        10
        - 4 * maximum(depth, -1 * depth).named("off the line")
        - gene("yard.forward", 0, 4, 0.5) * FROM_ENEMY
        + gene("yard.shelter", 0, 1, 0.2) * minimum(guns, 2)
        - gene("yard.fear", 0, 2, 1) * threat("yard")
    )
    return maximum(worth, 0.1) * BUILDABLE


def _strike() -> Tree:
    units = Influence("enemy", "unit", radius=5, weight="value").named("enemy units")
    buildings = Influence("enemy", "building", radius=5).named("enemy buildings")
    prizes = gene("strike.units", 0, 2, 1) * units + gene("strike.buildings", 0, 2, 0.3) * buildings
    return prizes.named("prizes") * IN_SIGHT - gene("strike.least", 0, 3, 0.7)


def _conceal() -> Tree:
    under_fire = minimum(_friends(5), gene("conceal.threat", 0, 4, 2) * threat("conceal"))
    return under_fire.named("under fire") - gene("conceal.least", 0, 3, 1)


def _repair() -> Tree:
    wounds = Influence("own", "unit", radius=6, weight="wounds").named("wounds")
    return gene("repair.wounds", 0, 4, 2) * wounds - gene("repair.least", 0, 3, 0.7)


FURTHER_TREES = {
    "scout": _scout(),
    "wall": _wall(),
    "fort": _fort(),
    "yard": _yard(),
    "strike": _strike(),
    "conceal": _conceal(),
    "repair": _repair(),
}
