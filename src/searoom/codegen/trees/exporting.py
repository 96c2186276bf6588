"""Put a tree's export together."""

from collections.abc import Collection, Sequence
from typing import Any

from searoom.codegen import library
from searoom.codegen.code import block, method
from searoom.codegen.genes import GeneFields
from searoom.codegen.sources import Export, template
from searoom.codegen.translator.text import Names
from searoom.codegen.translator.writing import Writer
from searoom.codegen.trees.limits import check_exportable
from searoom.codegen.trees.sources import SourceLists
from searoom.codegen.trees.stages import MapStages, QueryStages
from searoom.codegen.trees.world import WorldFields
from searoom.codegen.walk import Walk
from searoom.genes import AnyGene, first_values
from searoom.spatial.kernels.lattice import EIGHT, FOUR, Lattice
from searoom.spatial.movement import MODELS, is_plain

PARTS = MAP, QUERIES, OBJECTIVES = ("map", "queries", "objectives")
_OWN_NAMES = (
    *("add_entity", "evaluate", "evaluate_queries", "score_room", "best_query", "tree"),
    *("cell", "query", "first", "asker", "target", "time", "count", "best", "scored"),
    "index",
)


class TreeExport:
    """`lattice` gives the movement model, whatever its size. `genes` include the tree's."""

    def __init__(
        self, tree: Any, genes: Sequence[AnyGene], lattice: Lattice, parts: Collection[str]
    ) -> None:
        check_exportable(tree, genes)
        self.tree, self.lattice, self.parts = tree, lattice, parts
        self._library = library.for_trees()
        self._names = Names([*self._library.names(), *library.OTHER_NAMES, *_OWN_NAMES])
        self.world = WorldFields(tree, self._names)
        self.genes = GeneFields(genes, first_values(genes), self._names)
        self._walk = Walk(self.genes, self._names)

    def export(self, stem: str) -> Export:
        sources = SourceLists(self._walk, self.world)
        maps = MapStages(self._walk, self.world, sources)
        queries = QueryStages(self._walk, self.world, sources, maps)
        methods = [self.world.add_entity()]
        methods += [self._evaluate(maps)] if MAP in self.parts else []
        methods += self._evaluate_queries(queries) if QUERIES in self.parts else []
        fields = [f"{array} = floats(self._cell_count)" for array in maps.arrays.values()]
        fields += [f"{array} = floats(0)" for array in queries.arrays.values()]
        constructor = method(
            "__init__", "", "None", [*fields, "self._score_room = 0", "self._scored = 0"]
        )
        own = block("class Tree(Part):", [constructor, *methods, *self._walk.methods])
        source = "\n".join([*self.world.source(), *self.genes.source(), own])
        parts = ["Lattice", "Entities", *self.genes.parts(), "Tree"]
        return Export(
            stem,
            self._about(),
            self._library.with_source(source),
            [*parts, *(["Zoner"] if OBJECTIVES in self.parts else [])],
            self._settings(),
            {"javascript": self._functions},
        )

    def parameters(self) -> list[str]:
        """Return those that both ways to evaluate begin with."""
        inputs = [f"{name}: Given" for name in self.world.inputs.values()]
        return [*inputs, *(["time: float"] if self.world.remembers else [])]

    def viewpoint(self) -> list[str]:
        asker = ["asker"] if self.world.needs_asker else []
        return [*asker, *(["target"] if "target" in self.world.reads else [])]

    def _preparations(self) -> list[str]:
        time = ["self._now = time"] if self.world.remembers else []
        return [*time, *self.world.attribute_checks(), "self._place_entities()"]

    def _evaluate(self, maps: MapStages) -> str:
        lines, array = maps.lines_for(self.tree)
        start = ["self._need_grid()"]
        for name in self.viewpoint():
            least = "0" if name == "asker" else "NOBODY"
            start += [
                f"need_whole({name})",
                f"self._check_entity({name}, {least})",
                f"self._{name} = {name}",
            ]
        parameters = [*self.parameters(), *(f"{name}: int" for name in self.viewpoint())]
        body = [*start, *self._preparations(), *lines, f"return {array}"]
        about = "Returns the tree's map, row by row. The next evaluation overwrites it."
        return method("evaluate", ", ".join(parameters), "Floats", body, about)

    def _evaluate_queries(self, queries: QueryStages) -> list[str]:
        lines, array = queries.lines_for(self.tree)
        longer = [f"{one} = resized({one}, self._score_room)" for one in queries.arrays.values()]
        room = ["self._score_room = self._query_room", *longer]
        start = [block("if self._score_room < self._query_room:", room), "self._group_queries()"]
        start.append("self._scored = self._query_count")
        body = [*start, *self._preparations(), *lines, f"return {array}"]
        about = "Returns a score for each query, in order. The next evaluation overwrites them."
        best = [
            "need_whole(first)",
            "need_whole(count)",
            block(
                "if first < 0 or count < 1 or count > self._scored - first:",
                ['raise ValueError("Those queries have not been evaluated.")'],
            ),
            "best = 0",
            block(
                "for query in range(1, count):",
                [block(f"if {array}[first + query] > {array}[first + best]:", ["best = query"])],
            ),
            "return best",
        ]
        about_best = "Says which of some queries scored most, counting from the first of them."
        return [
            method("evaluate_queries", ", ".join(self.parameters()), "Floats", body, about),
            method("best_query", "first: int, count: int", "int", best, about_best),
        ]

    def _settings(self) -> dict[str, Any]:
        _, _, model, wraps_x, wraps_y = self.lattice
        return {
            "MODEL": model,
            "WRAPS_X": wraps_x,
            "WRAPS_Y": wraps_y,
            "IS_PLAIN": is_plain(self.lattice),
            "STEP_COUNT": {EIGHT: 8, FOUR: 4}.get(model, 6),
            "NEEDS_ASKER": self.world.needs_asker,
        }

    def _about(self) -> str:
        _, _, model, wraps_x, wraps_y = self.lattice
        moves = next(name for name, number in MODELS.items() if number == model)
        wraps = " and ".join(axis for axis, wraps in (("x", wraps_x), ("y", wraps_y)) if wraps)
        formula = "\n".join(f"    {line}" for line in str(self.tree).split("\n"))
        return (
            f"An influence map tree:\n\n{formula}\n\n"
            f"Its grid has {moves} moves{f', and wraps in {wraps}' if wraps else ''}. "
            "Add the entities, and then evaluate. "
            "It allocates only when it needs more room than ever before. "
            "Give each thread its own object."
        )

    def _functions(self, writer: Writer) -> str:
        return template("trees/functions.mjs.jinja").render(w=writer, export=self)
