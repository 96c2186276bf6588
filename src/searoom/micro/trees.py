"""`micro`'s three trees, and their genes.

A gene named "term" is that term's weight, and one named "term if state" is added to the weight in
proportion to that state of the asker. Lengths are in the asker's strides.
"""

from collections.abc import Iterable, Mapping

from searoom.genes import Gene
from searoom.spatial.tree.leaves import Asker, Distance, Influence, Input, Target
from searoom.spatial.tree.nodes import Constant, Sum, Tree, maximum

LIMIT = 4
_STATES = ("hurt", "reloading", "outranges", "under fire", "in front", "odds")
_FIRE_STATES = (*_STATES, "unready", "exposed", "friends engaged")
_OF_TARGETS = (
    *("health", "firepower", "under fire", "aims at me", "my last target"),
    *("covered", "can be killed", "overkill", "my share"),
)


def _gene(name: str, low: float = -LIMIT) -> Gene:
    return Gene(name, low, low + 2 * LIMIT, default=0)


def _weight(term: str, states: Iterable[str]) -> Tree:
    parts = {term: Constant(1)} | {f"{term} if {state}": Asker(state) for state in states}
    return Sum(tuple(parts.values()), tuple(map(_gene, parts)))


def _reach(weight: str, margin: str) -> Tree:
    """The firepower that could reach a place, were ranges longer by a margin."""
    return Influence(
        relation="foe",
        radius=1,
        radius_by="range",
        margin=_gene(margin),
        weight=weight,
        falloff="constant",
    )


def _move() -> Tree:
    to_foe, own_range = Distance(relation="foe"), Asker("range")
    to_target = Distance(relation="target") - own_range + _gene("closing margin")
    crowd = Influence(relation="friend", skip_self=True, radius=_gene("crowd radius", 0))
    in_a_fight = {
        "threat": 0.5 * (_reach("firepower", "threat margin") - Input("blind threat")),
        "pursuit": _reach("aims at me", "pursuit margin") - Input("blind pursuit"),
        "crowd": crowd + Input("splash"),
        "to friends": Input("to friends"),
        "out of range": maximum(to_target, 0) + Input("too near"),
        "off range": abs(to_foe - own_range - _gene("spacing")),
        "to foe": to_foe,
    }
    terms: list[tuple[str, Tree, Iterable[str]]] = [
        *((name, term, _STATES) for name, term in in_a_fight.items()),
        (
            "out of line",
            abs(to_foe - Asker("line")),
            ("reloading", "outranges", "in front", "odds"),
        ),
        ("onward", 0.5 * Input("onward"), ("under fire", "no foe")),
        ("near a wall", 2 * Input("room").ramp(4, 0), ("outranges", "odds")),
        ("to goal", 0.5 * Input("to goal"), ("hurt", "outranges", "odds", "no foe", "quiet")),
        ("to home", 0.5 * Input("to home"), ("hurt", "odds", "no foe", "quiet")),
    ]
    return Sum(tuple(_weight(name, states) * term.named(name) for name, term, states in terms))


def _target() -> Tree:
    terms: dict[str, Tree] = {name: Target(name) for name in _OF_TARGETS}
    terms["my share"] *= 2
    terms["distance"] = 0.3 * Distance(relation="self")
    terms["near friends"] = 0.5 * Influence(relation="friend", skip_self=True, radius=6)
    return Sum(tuple(terms.values()), tuple(_gene(f"target {name}") for name in terms))


def _fire() -> Tree:
    terms: dict[str, Tree] = {"fire": Constant(1)}
    terms |= {f"fire if {state}": Asker(state) for state in _FIRE_STATES}
    terms |= {f"fire if {name}": Target(name) for name in ("can be killed", "my share")}
    terms["fire if well in range"] = Asker("range") - Distance(relation="foe")
    return 2 * Sum(tuple(terms.values()), tuple(map(_gene, terms)))


TREES: Mapping[str, Tree] = {"target": _target(), "move": _move(), "fire": _fire()}
GENES = tuple(gene for tree in TREES.values() for gene in tree.genes if isinstance(gene, Gene))
