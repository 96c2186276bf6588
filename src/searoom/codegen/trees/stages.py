"""Code that fills an array for each leaf, and then for the branches above them.

There are two sorts of array: a map has a value for each cell, and the other for each query.
"""

import abc
from typing import Any

from searoom.codegen.code import block, branches, comment
from searoom.codegen.trees.sources import SourceLists, relation_of
from searoom.codegen.trees.world import WorldFields
from searoom.codegen.variants import reads, variants
from searoom.codegen.walk import Walk, words_for
from searoom.errors import InputError
from searoom.spatial.tree.formula import label, spelt_out


class Stages(abc.ABC):
    index: str  # the loop's variable
    count: str
    suffix: str  # of the arrays' names
    asker: str
    target: str

    def __init__(self, walk: Walk, world: WorldFields, sources: SourceLists) -> None:
        self._walk, self._world, self._sources = walk, world, sources
        self._amount = walk.genes.amount
        self.arrays: dict[Any, str] = {}
        self._lines: list[str] = []
        self._filled: set[Any] = set()

    def lines_for(self, tree: Any) -> tuple[list[str], str]:
        """Return the code that fills the tree's array, and that array."""
        self._lines, self._filled = [], set()
        array = self._fill(tree)
        return self._lines, array

    def _fill(self, node: Any) -> str:
        if node not in self.arrays:
            name = f"{words_for(node)} {self.suffix}"
            self.arrays[node] = f"self._{self._walk.names.claim(name, self.suffix)}"
        array = self.arrays[node]
        if node not in self._filled:
            self._filled.add(node)
            cases = [(picks, self._made(one, array)) for picks, one in self._cases(node)]
            self._lines += branches([(self._walk.genes.test(picks), made) for picks, made in cases])
        return array

    @staticmethod
    def _cases(node: Any) -> list[tuple[Any, Any]]:
        return [({}, node)] if node.children else variants(node)

    @abc.abstractmethod
    def _made(self, node: Any, array: str) -> list[str]:
        """Return the lines that fill a node's array. Those for its children go before them."""

    def _loop(self, tree: Any, array: str) -> list[str]:
        lines, value = self._walk.formula(tree, self._load)
        body = [*lines, f"{array}[{self.index}] = {value}"]
        return [block(f"for {self.index} in range({self.count}):", body)]

    def _load(self, node: Any) -> str:
        if node.operator not in ("asker", "target"):
            return f"{self._fill(node)}[{self.index}]"
        entity, fields = getattr(self, node.operator), self._world.attributes
        *tested, (_, value) = [
            (picks, f"self.entities[{entity}].{fields[one.attribute]}")
            for picks, one in variants(node)
        ]
        for picks, other in reversed(tested):
            value = f"({other} if {self._walk.genes.test(picks)} else {value})"
        return value if node.operator == "asker" else f"0.0 if {entity} == NOBODY else {value}"

    def _limited(self, leaf: Any, array: str) -> str:
        infinity, by = (0, "default") if leaf.infinity is None else (leaf.infinity, "number")
        given = self._world.inputs[leaf.key]
        return f"self._limit({array}, {self.count}, {given}, {self._amount(infinity)}, {by!r})"


class MapStages(Stages):
    index, count, suffix = "cell", "self._cell_count", "map"
    asker, target = "self._asker", "self._target"

    def _made(self, node: Any, array: str) -> list[str]:
        match node.operator:
            case "influence" | "distance" | "seen_by" | "in_region":
                is_related = node.relation or node.skip_self
                kept = [f"self._keep_related({relation_of(node)})"] if is_related else []
                return [self._sources.call(node), *kept, self._of_sources(node, array)]
            case "terrain":
                return [f"self._mark_open_cells({array})"]
            case "clearance":
                return [f"self._copy_clearance({array})"]
            case "chokepoints":
                return [f"self._near_chokepoints({array}, {self._amount(node.radius)})"]
            case "input":
                copied = f"self._copy_input({array}, {self._world.inputs[node.key]})"
                return [copied, self._limited(node, array)]
            case "smooth" | "normalise" | "remember":
                return [*self._loop(node.of, array), self._filter(node, array)]
        return self._loop(node, array)

    def _of_sources(self, leaf: Any, array: str) -> str:
        match leaf.operator:
            case "distance":
                return f"self._measure_{'walks' if leaf.around_walls else 'distances'}({array})"
            case "seen_by":
                return f"self._count_seen({array}, {'cone' if leaf.facing else 'round'!r})"
            case "in_region":
                return f"self._count_in_regions({array})"
        if leaf.spread != "straight":
            return f"self._stamp_{leaf.spread}({array}, {leaf.falloff!r})"
        outline = "disc" if leaf.inner_radius == 0 else "ring"
        return f"self._stamp({array}, {leaf.falloff!r}, {outline!r})"

    def _filter(self, node: Any, array: str) -> str:
        if node.operator == "normalise":
            return f"normalise({array}, 0, self._cell_count)"
        if node.operator == "smooth":
            sizes = (node.radius, node.passes)
            whole = (str(n) if isinstance(n, int) else f"int({self._amount(n)})" for n in sizes)
            return f"self._smooth({array}, {', '.join(whole)})"
        if reads(node) - {"side"}:
            raise InputError(
                f"{label(node):.80}: a memory belongs to a side, so what it remembers cannot read "
                "one unit or a target."
            )
        unless, when = (array, "always") if node.unless is None else (self._fill(node.unless), "if")
        branch, whose = list(self.arrays).index(node), "by_side" if reads(node) else "shared"
        arguments = f"{array}, {branch}, {self._amount(node.half_life)}, {unless}"
        return f"self._remember({arguments}, {whose!r}, {when!r})"


class QueryStages(Stages):
    index, count, suffix = "query", "self._query_count", "scores"
    asker, target = "self._askers[query]", "self._targets[query]"

    def __init__(
        self, walk: Walk, world: WorldFields, sources: SourceLists, maps: MapStages
    ) -> None:
        super().__init__(walk, world, sources)
        self._maps = maps

    def _made(self, node: Any, array: str) -> list[str]:
        match node.operator:
            case "influence" if node.spread == "straight":
                read = f"self._query_influence({array}, {relation_of(node)}, {node.falloff!r})"
                return [self._sources.call(node), read]
            case "distance" if not node.around_walls:
                read = f"self._query_distances({array}, {relation_of(node)})"
                return [self._sources.call(node), read]
            case "terrain":
                return [f"self._query_terrain({array})"]
            case "input":
                given = self._world.inputs[node.key]
                read = f"self._sample({array}, {given}, 0, 'all', 'any')"
                return [f"self._need_map({given})", read, self._limited(node, array)]
            case "normalise":
                return [*self._loop(node.of, array), f"self._normalise_queries({array})"]
        is_map = node.operator in ("smooth", "remember") or not node.children
        is_number = node.operator in ("constant", "asker", "target")
        return self._sampled(node, array) if is_map and not is_number else self._loop(node, array)

    def _sampled(self, node: Any, array: str) -> list[str]:
        """Make the node's map once for each set of queries that see the same one."""
        lines, made = self._maps.lines_for(node)
        needs = reads(node)
        if not needs:
            return ["self._need_grid()", *lines, f"self._sample({array}, {made}, 0, 'all', 'any')"]
        whose = "asker" if "asker" in needs else "side" if "side" in needs else "all"
        aim = "target" if "target" in needs else "any"
        read = f"self._sample({array}, {made}, first, {whose!r}, {aim!r})"
        each = [block("if self._needs_map(first):", [*lines, read])]
        loop = block("for first in range(self._query_count):", each)
        return [*comment(spelt_out(node)), "self._begin_sampling()", loop]
