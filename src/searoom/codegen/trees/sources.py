"""Code that lists the entities which a leaf reads."""

import math
from typing import Any

from searoom.codegen.code import block, method
from searoom.codegen.trees.world import WorldFields, listed
from searoom.codegen.walk import Walk, words_for
from searoom.spatial.tree.formula import spelt_out

_LABELS = ("side", "kind")
_RELATIONS = {
    None: "ANYONE",
    "friend": "FRIEND",
    "foe": "FOE",
    "self": "SELF",
    "target": "ITS_TARGET",
}


def relation_of(leaf: Any) -> str:
    """Return the arguments that say which entities count for an asker."""
    return f"{_RELATIONS[leaf.relation]}, {leaf.skip_self}"


class SourceLists:
    def __init__(self, walk: Walk, world: WorldFields) -> None:
        self._walk, self._world, self._amount = walk, world, walk.genes.amount
        self._methods: dict[str, str] = {}

    def call(self, leaf: Any) -> str:
        """Leaves that list the same entities in the same way share a method."""
        lines = self._added(leaf)
        if tests := [self._test(leaf, key) for key in _LABELS if listed(getattr(leaf, key))]:
            lines = [block(f"if {' and '.join(tests)}:", lines)]
        # An empty loop, and not a false test: C# warns of the fields that then are never set.
        count = "0" if () in (leaf.side, leaf.kind) else "self.entity_count"
        each = ["index = self._order[rank]", "entity = self.entities[index]", *lines]
        loop = block(f"for rank in range({count}):", each)
        if loop not in self._methods:
            name = self._walk.names.claim(f"list {words_for(leaf)}", "list")
            self._methods[loop] = name
            body = ["self._clear_sources()", loop]
            self._walk.methods.append(method(f"_{name}", "", "None", body, spelt_out(leaf)))
        return f"self._{self._methods[loop]}()"

    def _test(self, leaf: Any, key: str) -> str:
        names = [self._world.labels[key][word] for word in listed(getattr(leaf, key))]
        return f"({' or '.join(f'entity.{key} == {name}' for name in names)})"

    def _added(self, leaf: Any) -> list[str]:
        weight = self._attribute(getattr(leaf, "weight", None)) or "1.0"
        radius, inner, cone = "math.inf", "0.0", []
        if leaf.operator == "influence":
            radius = self._widened(self._scaled(self._amount(leaf.radius), leaf.radius_by), leaf)
            inner = self._scaled(self._amount(leaf.inner_radius), leaf.inner_by)
        elif leaf.operator == "seen_by":
            base = self._amount(leaf.base_radius)
            own = self._scaled(base, leaf.radius_by_asker, "self.entities[self._asker]")
            radius = self._widened(self._scaled(own, leaf.radius_by), leaf)
            arc = self._scaled(self._amount(leaf.arc), leaf.arc_by) if leaf.facing else "360.0"
            cone = [f"self._aim_source({self._attribute(leaf.facing) or 0.0}, {arc})"]
        return [f"self._add_source(index, {weight}, {radius}, {inner})", *cone]

    def _attribute(self, word: str | None, owner: str = "entity") -> str:
        return "" if word is None else f"{owner}.{self._world.attributes[word]}"

    def _scaled(self, length: str, word: str | None, owner: str = "entity") -> str:
        scale = self._attribute(word, owner)
        if not scale or length == "1.0":
            return scale or length
        is_endless = self._amount(math.inf) in length
        return f"scaled({length}, {scale})" if is_endless else f"{length} * {scale}"

    def _widened(self, radius: str, leaf: Any) -> str:
        return radius if leaf.margin == 0 else f"{radius} + {self._amount(leaf.margin)}"
