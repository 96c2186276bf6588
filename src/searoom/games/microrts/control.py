"""The genes of unit control: how a player's pieces carry out its orders.

The stock actions (`move`, `attack`, `harvest`, `train` and `build`) read only `chase radius`. They
ignore timing, which matters: a blow takes half as long as a step, so a unit that steps as an enemy
arrives is struck first. Our behaviours do this instead:

- A unit takes the shortest path round walls and whatever stands still, and looks ahead for a way
  round other units. It strikes only if the blow will land and is needed.
- Within `contact` of a fight, it tries each action in a rollout, a simulation of `rollout horizon`
  cycles among the units within `rollout radius`. It leaves its order only for a better trade of
  damage.
- Gatherers work the nearest deposit of their field. Idle units keep clear of buildings and
  deposits.

`threat` weighs the firepower that could reach a cell, if ranges were longer by `threat margin`. The
`target` genes add to a target's appeal, which is its damage × range over the blows needed to kill
it. Both are `micro`'s terms, but health and firepower are multiples of a light unit's, and blows
that are on their way count as landed.

The last four genes are for a way that is shut, and 0 switches each off. An attacker with no enemy
within a walk of `hunt radius` shoots over deposits if it can, or waits where it leaves lanes. To
dig is to harvest through deposits that keep a side from every enemy. Jostling clears jams in a
lull.
"""

from searoom.genes import Gene


def _gene(name: str, low: float, high: float, default: float) -> Gene:
    return Gene(name, low, high, bits=7, default=default)


def _whole(name: str, low: int, high: int, default: int) -> Gene:
    return Gene(name, low, high, bits=7, whole=True, default=default)


# Lengths are in steps, times in cycles, and worth in resources.
CONTROL_GENES = (
    _whole("contact", 1, 6, 3),  # a fight is on this near to being in range
    _whole("rollout horizon", 15, 90, 45),
    _whole("rollout radius", 3, 12, 8),
    _gene("alive worth", 0, 1, 0.35),  # the share of its worth that a piece keeps, however hurt
    _gene("building worth", 0, 1.5, 0.4),  # as a share of its price
    _gene("gatherer worth", 0, 3, 0.5),  # on top of its price
    _gene("duty", 0, 1, 0.15),  # the worth that a piece will give up to keep to its order
    _gene("boldness", 0.5, 2, 1.05),  # on the attack, the enemy's losses over our own
    _whole("lull", 30, 400, 150),  # with no blow for so long, duty grows by 1 in as long again
    _gene("threat", -0.5, 0.5, 0),
    _gene("threat margin", 0, 3, 1),
    _gene("target health", -4, 4, 0),
    _gene("target firepower", -4, 4, 0),
    _gene("target distance", -4, 4, 0),
    _gene("target can be killed", -4, 4, 0),
    _whole("chase radius", 2, 14, 6),  # on an attack-move it turns on enemies this near
    _whole("unarmed distance", -4, 10, 3),  # an unarmed enemy counts as this much further off
    _whole("arrival radius", 0, 8, 3),  # this near to its goal, it stays out of others' way
    _whole("look ahead", 2, 12, 6),  # for a way round others
    _whole("detour", 2, 10, 5),  # it takes almost this many steps for each one that it gains
    _whole("hunt radius", 0, 64, 0),  # cut off from its goal, it attacks enemies this near
    _whole("forage radius", 0, 32, 0),  # or else works deposits this near
    _gene("digging", 0, 1, 0),  # the last share of the time allowed, in which gatherers dig
    _gene("jostling", 0, 1, 0),  # the chance that a piece which friends hold up steps aside
)
