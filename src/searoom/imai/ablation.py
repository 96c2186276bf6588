"""The parts of an IMAI that it can play without: its trees' leaves, and groups of its genes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from searoom.arena.family import Part
from searoom.imai.features import ALL_TREES, FEATURES
from searoom.imai.genome import KNOWN_GENES, Genome
from searoom.imai.layout import Layout
from searoom.imai.trees import BUILDABLE
from searoom.spatial.tree.formula import label
from searoom.spatial.tree.leaves import Influence, Input
from searoom.spatial.tree.nodes import Constant, Filter, Product, Tree
from searoom.spatial.tree.simplifying import simplified, with_children


class Group(NamedTuple):
    """Genes are named by their endings, so that one word serves every task."""

    about: str  # of the player that lacks it; it follows "In this test"
    to_zero: tuple[str, ...] = ()
    to_default: tuple[str, ...] = ()  # those for which 0 would not mean "off"


GROUPS: Mapping[str, Group] = {
    "threat, distance and support": Group(
        "it picks objectives wherever they lie.", ("fear", "distance", "support")
    ),
    "choice of units": Group("it wants units of any size.", ("fussiness",), ("size", "scouting")),
    "answering": Group("it buys with no regard to either mix.", ("answering", "variety")),
    "raiding": Group("its smallest units fight as any other.", ("raiding",), ("raid_radius",)),
    "caution": Group("it expects only the guns nearby.", ("caution", "reinforcements")),
    "odds": Group(
        "it asks for the default odds before a fight.",
        to_default=("threshold", "enough", "resistance_radius", "outranging", "daring"),
    ),
    "reaction": Group("it spreads a turn over three calls, as in the paper.", ("period",)),
    "retreat": Group("its groups never break off.", ("retreat",), ("retreat_radius",)),
    "allocation": Group(
        "it forms and sends groups by the defaults.",
        to_default=("travel", "loyalty", "massing", "group_size"),
    ),
    "saving": Group("it buys what it can pay for now.", ("patience", "standards", "foresight")),
    "building": Group(
        "it has the default taste in buildings.",
        to_default=("technology", "industry", "economy", "thrift", "fortify"),
    ),
    "gathering": Group(
        "it gathers by the defaults.",
        to_default=("supply", "siege_supply", "crowding", "haul", "expansion", "militia"),
    ),
    "home defence": Group(
        "it meets a raid by the defaults.", to_default=("warning", "nerve", "sally", "seclusion")
    ),
}


def parts_of(player: Genome, layout: Layout, features: Sequence[str]) -> list[Part]:
    return [*_gene_parts(player, layout, features), *_leaf_parts(player, layout)]


def _gene_parts(player: Genome, layout: Layout, features: Sequence[str]) -> Iterator[Part]:
    values = layout.values_of(player)
    for name, about, changes in _changes(layout, features):
        if changes:
            is_used = any(values[gene] != value for gene, value in changes.items())
            lacking = _with(player, changes).document() if is_used else None
            yield Part(name, None, f"In this test {about}", lacking)


def _changes(layout: Layout, features: Sequence[str]) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """Yield each group's name and words, and its genes' values in a player that lacks it."""
    defaults, grouped = {gene.name: gene.default for gene in layout.genes}, set[str]()
    for name in features:
        grouped |= {gene.name for gene in FEATURES[name].genes}
        switches = dict.fromkeys(FEATURES[name].switches, 0.0)
        yield name.replace("_", " "), f"it is switched off. {_listed(switches)}", switches
    in_trees = {gene.name for name in layout.trees for gene in ALL_TREES[name].genes}
    endings = {gene.name: gene.name.split(".")[-1] for gene in layout.genes if gene in KNOWN_GENES}
    for name, group in GROUPS.items():
        reset = [gene for gene, end in endings.items() if end in group.to_default]
        # A tree's weight may end alike, as "attack.economy" does.
        changes = {gene: defaults[gene] for gene in reset if gene not in in_trees}
        changes |= {gene: 0.0 for gene, end in endings.items() if end in group.to_zero}
        grouped |= changes.keys()
        yield name, f"{group.about} {_listed(endings[gene] for gene in changes)}", changes
    of_trees = {gene: default for gene, default in defaults.items() if gene in in_trees}
    yield "the trees' numbers", "every weight and radius has its default.", of_trees
    control = {gene: defaults[gene] for gene in defaults if gene not in endings}
    yield "unit control", "the game's own control of units has its defaults.", control
    others = {gene: defaults[gene] for gene in endings if gene not in grouped | in_trees}
    yield "other genes", f"these have their defaults: {', '.join(others)}.", others


def _listed(genes: Iterable[str]) -> str:
    names = list(dict.fromkeys(genes))
    return f"Gene{'s' if len(names) > 1 else ''}: {', '.join(names)}."


def _with(player: Genome, changes: Mapping[str, float]) -> Genome:
    known = {name: value for name, value in changes.items() if name in player.values}
    control = {name: value for name, value in changes.items() if name not in known}
    return Genome(player.values | known, player.own_trees, player.control | control)


def _leaf_parts(player: Genome, layout: Layout) -> Iterator[Part]:
    for task in layout.trees:
        used = leaves_in(simplified(player.trees[task]))
        for name in leaves_in(player.trees[task]):
            lacking = without_leaves(player, [(task, name)]).document() if name in used else None
            yield Part(name, task, "", lacking)


def leaves_in(tree: Tree) -> list[str]:
    """Return their labels in the formula. Leaves that only say what is allowed are left out."""
    if _is_leaf(tree):
        return [_label(tree)]
    return list(dict.fromkeys(name for child in tree.children for name in leaves_in(child)))


def _is_leaf(node: Tree) -> bool:
    """A filter counts as its leaf if the formula knows the two by one name."""
    if isinstance(node, Filter):
        return node.name is not None and node.of.name is None and _is_leaf(node.of)
    return isinstance(node, Influence) or (isinstance(node, Input) and node.key != BUILDABLE.key)


def _label(leaf: Tree) -> str:
    return str(leaf.key) if isinstance(leaf, Input) and leaf.name is None else label(leaf)


def without_leaves(player: Genome, leaves: Sequence[tuple[str, str]]) -> Genome:
    """Remove leaves, each given with its tree. The trees keep their genes, so these can evolve on.

    Leaves often stand in for each other. So one stays if the tree would be left with none, unless
    removing it alone has that effect too.
    """
    trees = dict(player.own_trees)
    for task, name in leaves:
        whole = player.own_trees.get(task, ALL_TREES[task])
        less, alone = (
            simplified(_without(tree, name, player.values))
            for tree in (trees.get(task, whole), whole)
        )
        if _reads_anything(less, player.values) or not _reads_anything(alone, player.values):
            trees[task] = less
    return Genome(player.values, trees, player.control)


def _reads_anything(tree: Tree, values: Mapping[str, float]) -> bool:
    return bool(leaves_in(simplified(tree.bind(values))))


def _without(node: Tree, name: str, values: Mapping[str, float], neutral: float = 0) -> Tree:
    """A leaf that is a factor becomes 1, and any other 0."""
    if _is_leaf(node):
        return Constant(neutral) if _label(node.bind(values)) == name else node
    in_child = float(isinstance(node, Product))
    return with_children(node, lambda child: _without(child, name, values, in_child))
