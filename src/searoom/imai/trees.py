"""The IMAI's influence map trees (the strategy paper, III.B), and what their leaves can read.

An entity's side is "own", "enemy" or "neutral", and its kind is its role. Each root is positive
where an objective is worth having, and its height there is the objective's raw benefit.
"""

from collections.abc import Iterable

from searoom.genes import Gene
from searoom.spatial.tree.leaves import Influence, Input, Terrain
from searoom.spatial.tree.nodes import Constant, Tree, maximum, minimum
from searoom.spatial.tree.program import Leaves, Program

SIDES = ("own", "enemy", "neutral")
# Strength and value are in average units, and fall with health. Income is 1 for the best there is.
# A foundation has no reach for building.
# Wounds are the value that a thing has lost. The last two are 1 or 0.
ATTRIBUTES = (
    *("strength", "value", "income", "production", "vital", "clearance", "build_reach"),
    *("wounds", "remembered", "wall"),
)
# The length of the voyage from each home, as a share of the voyage between the two.
VOYAGES = ("from home", "from enemy")
# The maps that change: 1 where it sees; up to 1 with the time since it did; 1 where it may build.
LAYERS = ("in sight", "unseen", "buildable")
# The chokepoints are 1 where a wall could close a channel.
INPUTS = (*VOYAGES, "chokepoint", *LAYERS)
FROM_HOME, FROM_ENEMY, CHOKEPOINT, IN_SIGHT, UNSEEN, BUILDABLE = map(Input, INPUTS)
ASSETS = ("site", "deposit")
SPOT = 4.0


def lowered(trees: Iterable[Tree], *, keep: bool) -> list[Program]:
    """Return programs that all read one scene, whose attributes are in the order of ATTRIBUTES."""
    leaves = Leaves(list(ATTRIBUTES))
    return [Program(tree, leaves, keep=keep) for tree in trees]


def gene(name: str, low: float, high: float, default: float) -> Gene:
    return Gene(name, low, high, bits=7, default=default)


def threat(task: str) -> Tree:
    radius = gene(f"{task}.threat_radius", 4, 20, 10)
    return Influence("enemy", radius=radius, weight="strength").named("threat")


def _appeal(task: str, distance: float, fear: float, *more: Tree) -> Tree:
    """How much is left of a prize once the way there and the guns round it are counted."""
    cost = gene(f"{task}.distance", 0, 2, distance) * FROM_HOME
    cost += gene(f"{task}.fear", 0, 0.5, fear) * threat(task)
    return maximum(sum(more, 1 - cost), 0).named("appeal")


def _attack() -> Tree:
    def enemy(
        role: str | None, weight: str, name: str, default: float, radius: float = SPOT
    ) -> Tree:
        leaf = Influence("enemy", role, radius=radius, weight=weight).named(f"enemy {name}")
        return gene(f"attack.{name}", 0, 4, default) * leaf

    prizes = (
        enemy("building", "production", "production", 1)
        + enemy("building", "income", "economy", 1)
        + enemy("building", "vital", "base", 1)
        + enemy("unit", "value", "units", 0.2, 6)
    )
    friends = Influence("own", "unit", radius=14, weight="strength").named("support")
    return prizes.named("prizes") * _appeal(
        "attack", 0.6, 0.02, gene("attack.support", 0, 0.3, 0.05) * friends
    )


def _defend() -> Tree:
    sites = Influence("own", ASSETS, radius=SPOT).named("own sites")
    buildings = Influence("own", "building", radius=6, weight="value").named("own buildings")
    assets = gene("defend.sites", 0, 4, 1) * sites + gene("defend.buildings", 0, 2, 0.5) * buildings
    front = gene("defend.front", 0, 2, 0) * FROM_HOME
    urgency = gene("defend.alarm", 0, 2, 1) * minimum(threat("defend"), 2) + front - 0.1
    return assets.named("assets") * maximum(urgency, 0).named("urgency")


def _capture() -> Tree:
    neutral = Influence("neutral", ASSETS, radius=SPOT).named("neutral sites")
    theirs = Influence("enemy", ASSETS, radius=SPOT).named("enemy sites")
    prizes = gene("capture.neutral", 0, 4, 2) * neutral + gene("capture.enemy", 0, 4, 1.5) * theirs
    return prizes.named("prizes") * _appeal("capture", 0.7, 0.02)


def _move() -> Tree:
    """Where spare units gather: on a line at some depth from home, near friends and sites."""
    depth = Constant(gene("move.depth", 0, 0.9, 0.35))
    line = (1 - 3 * maximum(FROM_HOME - depth, depth - FROM_HOME)).named("the line")
    friends = Influence("own", "unit", radius=10, weight="strength").normalise().named("friends")
    sites = Influence("own", ASSETS, radius=8).named("own sites")
    place = line + gene("move.friends", 0, 1, 0.3) * friends + gene("move.sites", 0, 1, 0.3) * sites
    place = place - gene("move.forward", 0, 2, 0.5) * FROM_ENEMY + 2
    return 0.1 * (place - gene("move.fear", 0, 0.5, 0.1) * threat("move")) * Terrain()


def _build() -> Tree:
    """Fixed, as in the paper: in reach, on open ground, clear of other buildings, close to home."""
    reach = Influence(
        "own", radius=0.95, radius_by="build_reach", falloff="constant", weight="build_reach"
    )
    taken = Influence(
        kind=("building", *ASSETS), radius=1, radius_by="clearance", falloff="constant"
    )
    allowed = (reach.named("reach") >= 1) * (1 - (taken.named("taken") >= 1)) * Terrain()
    shelter = 9 + 0.1 * Terrain().smooth() - 3 * FROM_HOME + FROM_ENEMY
    return allowed.named("allowed") * maximum(shelter, 0.1).named("shelter")


# In the order of the tasks, and then the tree of build points.
TREES = {
    "attack": _attack(),
    "defend": _defend(),
    "capture": _capture(),
    "move": _move(),
    "build": _build(),
}
