"""Test vectors for a tree: random worlds, with what Python makes of them."""

import math
import statistics
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from searoom.codegen.code import block
from searoom.codegen.sources import Export
from searoom.codegen.trees.exporting import MAP, OBJECTIVES, QUERIES, TreeExport
from searoom.codegen.variants import all_variants
from searoom.codegen.vectors import Vectors
from searoom.genes import AnyGene, decode
from searoom.spatial import Entities, Grid, World, find_objectives, smooth
from searoom.spatial.movement import MODELS
from searoom.spatial.tree.parameters import resolved

SHAPE, FRAMES, ENTITIES, ASKERS, POINTS = (10, 14), 3, 12, 3, 4
_COMPARE = """
for index in range(int(numbers[0])):
    self._expect(values[index], numbers[{} + index])
"""
_FIND_OBJECTIVES = """
count = ai.find_objectives(self._values, numbers[0], unlimited(numbers[1]), int(numbers[2]))
self._expect(count, numbers[3])
for index in range(min(count, int(numbers[3]))):
    self._expect(ai.objectives[index].row, numbers[4 + 5 * index])
    self._expect(ai.objectives[index].column, numbers[5 + 5 * index])
    self._expect(ai.objectives[index].x, numbers[6 + 5 * index])
    self._expect(ai.objectives[index].y, numbers[7 + 5 * index])
    self._expect(ai.objectives[index].raw_benefit, numbers[8 + 5 * index])
"""


def tree_vectors(tree: TreeExport, export: Export, seed: int = 0, games: int = 2) -> Vectors:
    """The first game has the genes as they were exported, and the others have random ones."""
    trials = _Trials(tree, "set_cost" in export.module.functions, np.random.default_rng(seed))
    for game in range(games):
        trials.play(has_random_genes=game > 0)
    return trials.vectors


class _Trials:
    def __init__(self, export: TreeExport, has_terrain: bool, random: np.random.Generator) -> None:
        self._export, self._fields, self._tree = export, export.world, export.tree
        self._random, self._has_terrain, self.vectors = random, has_terrain, Vectors()
        self._values = self._own(export.genes.values)
        self._angles = {getattr(node, "facing", None) for node in all_variants(self._tree)}
        self._labels = {
            key: _with_others(list(words)) for key, words in self._fields.labels.items()
        }
        _, _, model, wraps_x, wraps_y = export.lattice
        moves = next(name for name, number in MODELS.items() if number == model)
        wrap = (wraps_x and wraps_y) or ("x" if wraps_x else "y" if wraps_y else False)
        size = self._cell_size()
        self._grid = Grid(SHAPE, size, (size, -2 * size), moves, wrap)

    def play(self, has_random_genes: bool) -> None:
        grid, memory = self._grid, dict[Any, Any]()
        self.vectors.start(*grid.shape, grid.cell_size, *grid.origin)
        if has_random_genes:
            genes = self._export.genes
            values = self._random_values((*genes.numbers, *genes.words))
            genes.record(self.vectors, values)
            self._values = self._own(values)
        for frame in range(FRAMES):
            terrain, entities, inputs = self._terrain(), self._entities(), self._inputs()
            # A file's neutral side is unknown, so one of the others stands in.
            given = {"terrain": terrain, "inputs": inputs, "neutral": self._labels["side"][-1]}
            world = World(grid, entities, memory=memory, time=1.5 * frame, **given)
            if MAP in self._export.parts:
                self._evaluate(world)
            if QUERIES in self._export.parts:
                self._ask(world)
            if OBJECTIVES in self._export.parts:
                self._find_objectives(world)

    def _own(self, values: Mapping[str, Any]) -> dict[str, Any]:
        return {gene.name: values[gene.name] for gene in self._tree.genes}

    def _cell_size(self) -> float:
        """Choose one by which a typical radius covers some cells, and not the whole grid."""
        leaves = [node for node in all_variants(self._tree) if not node.children]
        radii = [resolved(getattr(leaf, "radius", None), self._values) for leaf in leaves]
        typical = statistics.median([r for r in radii if r and 1e-6 < r < 1e9] or [4])
        return float(2.0 ** round(math.log2(typical / 4)))

    def _exact(self, low: Any, high: Any, shape: Any) -> NDArray[np.float64]:
        """Return random numbers that are short in decimal, so that all parsers read them alike."""
        return np.asarray(np.round(self._random.uniform(low, high, shape) * 1024) / 1024)

    def _points(self, count: int) -> NDArray[np.float64]:
        places = self._exact(-1.2, np.add(SHAPE[::-1], 0.2), (count, 2))
        return places * self._grid.cell_size + self._grid.origin

    def _random_values(self, genes: tuple[AnyGene, ...]) -> dict[str, Any]:
        return decode(genes, np.array([self._random.integers(2**gene.bits) for gene in genes], int))

    def _terrain(self) -> NDArray[np.float64]:
        """Two rooms with a door between them, and some rocks."""
        costs = np.where(self._random.random(SHAPE) < 0.08, np.inf, self._exact(1, 3, SHAPE))
        wall, door = self._random.integers(5, 9), self._random.integers(2, 8)
        costs[:, wall] = np.inf
        costs[door, wall - 1 : wall + 2] = 1
        if self._has_terrain:
            place = f"cell // {SHAPE[1]}, cell % {SHAPE[1]}"
            line = f"ai.set_cost({place}, unlimited(numbers[cell]))"
            self.vectors.add(
                "set_terrain", block(f"for cell in range({costs.size}):", [line]), costs.flat
            )
        return costs

    def _entities(self) -> Entities:
        count = max(ENTITIES, *map(len, self._labels.values()))
        points = self._points(count)
        picks = {
            key: self._random.permutation(count) % len(all_) for key, all_ in self._labels.items()
        }
        attributes = {word: self._attribute(word, count) for word in self._fields.attributes}
        self.vectors.add("clear_entities", "ai.clear_entities()")
        code = self._entity_code()
        for row in np.column_stack([points, *picks.values(), *attributes.values()]):
            self.vectors.add("add_entity", code, row)
        side, kind = ([self._labels[key][pick] for pick in picks[key]] for key in picks)
        entities = Entities(points, side, kind)
        entities.attributes = attributes  # as keywords, one named "side" would clash
        return entities

    def _attribute(self, word: str, count: int) -> NDArray[np.float64]:
        values = self._exact(0.25, 360 if word in self._angles else 3, count)
        return np.asarray(values * (self._random.random(count) > 0.1))

    def _entity_code(self) -> str:
        lines = ["entity = ai.add_entity(numbers[0], numbers[1])"]
        for column, (key, words) in enumerate(self._labels.items(), 2):
            lines += [
                block(
                    f"if numbers[{column}] == {pick}:", [f"entity.{key} = {self._label(key, pick)}"]
                )
                for pick in range(len(words))
            ]
        lines.append(f"entity.is_neutral = numbers[2] == {len(self._labels['side']) - 1}")
        fields = enumerate(self._fields.attributes.values(), 4)
        return "\n".join([*lines, *(f"entity.{name} = numbers[{n}]" for n, name in fields)])

    def _label(self, key: str, pick: int) -> str:
        word = self._labels[key][pick]
        return f"label({word!r}, {word if isinstance(word, int) else pick + 1})"

    def _inputs(self) -> dict[str, NDArray[np.float64]]:
        inputs = {key: self._exact(-2, 3, SHAPE) for key in self._fields.inputs}
        for number, values in enumerate(inputs.values()):
            values[tuple(self._random.integers(SHAPE))] = np.inf
            self.vectors.keep(f"_input_{number}", f"floats({values.size})")
            line = f"self._input_{number}[cell] = unlimited(numbers[cell])"
            code = block(f"for cell in range({values.size}):", [line])
            self.vectors.add(f"set_input_{number}", code, values.flat)
        return inputs

    def _arguments(self) -> list[str]:
        inputs = [f"self._input_{number}" for number in range(len(self._fields.inputs))]
        return [*inputs, *(["numbers[1]"] if self._fields.remembers else [])]

    def _evaluate(self, world: World) -> None:
        asker, target = self._random.integers((0, -1), len(world.entities)).tolist()
        values = self._tree.evaluate(world, self._values, asker=asker, target=target)
        columns = {"asker": "int(numbers[2])", "target": "int(numbers[3])"}
        arguments = [*self._arguments(), *(columns[name] for name in self._export.viewpoint())]
        code = f"values = ai.evaluate({', '.join(arguments)}){_COMPARE.format(4)}"
        self.vectors.add("check_map", code, [values.size, world.time, asker, target, *values.flat])

    def _ask(self, world: World) -> None:
        count = len(world.entities)
        askers = self._random.choice(count, ASKERS, replace=False)
        targets = self._random.integers(-1, count, ASKERS)
        steps = self._exact(-1, 1, (ASKERS, POINTS, 2)) * self._grid.cell_size
        points = world.entities.points[askers, None] + steps
        points[-1] = self._points(POINTS)
        self.vectors.add("clear_queries", "ai.clear_queries()")
        code = "ai.add_query(numbers[0], numbers[1], int(numbers[2]), int(numbers[3]))"
        for asker, target, own in zip(askers, targets, points, strict=True):
            for point in own:
                self.vectors.add("add_query", code, [*point, asker, target])
        at = self._tree.evaluate_at(world, points, self._values, asker=askers, target=targets)
        self._check_scores(world, at)
        self.vectors.add("clear_queries", "ai.clear_queries()")
        foes = self._random.choice(count, POINTS, replace=False)
        code = "ai.add_target_query(int(numbers[0]), int(numbers[1]))"
        for pair in ((asker, foe) for asker in askers for foe in foes):
            self.vectors.add("add_target_query", code, pair)
        self._check_scores(world, self._tree.score_targets(world, foes, self._values, asker=askers))

    def _check_scores(self, world: World, scores: NDArray[np.float64]) -> None:
        code = f"values = ai.evaluate_queries({', '.join(self._arguments())}){_COMPARE.format(2)}"
        self.vectors.add("check_scores", code, [scores.size, world.time, *scores.flat])
        code = f"self._expect(ai.best_query(int(numbers[0]), {POINTS}), numbers[1])"
        for number, own in enumerate(scores):
            second, best = np.sort(own)[-2:]
            # Rounding may settle a near tie either way.
            if best - second > 1e-9 * max(abs(best), 1):
                self.vectors.add("check_choice", code, [number * POINTS, own.argmax()])

    def _find_objectives(self, world: World) -> None:
        """A map of few levels has plateaus and ties, which are the hard part."""
        grid, random = self._grid, self._random
        levels = random.integers(4, size=grid.shape).astype(float)
        smoothed = np.round(smooth(levels, 1, 2, moves=grid) * 1024) / 1024
        self.vectors.keep("_values", f"floats({levels.size})")
        line = "self._values[cell] = unlimited(numbers[cell])"
        code = block(f"for cell in range({levels.size}):", [line])
        # An export keeps its home, so only a game's first frame has the default one.
        home = None
        if world.time:
            halves = np.round(2 * self._points(1)[0] / grid.cell_size) / 2
            home = tuple(halves * grid.cell_size)
            self.vectors.add("set_home", "ai.set_home(numbers[0], numbers[1])", home)
        for values in (levels, smoothed):
            values[tuple(random.integers(grid.shape))] = -np.inf
            self.vectors.add("set_values", code, values.flat)
            spacing = random.integers(8) / 2 * grid.cell_size
            limited = float(random.choice(values.flat)), int(random.integers(6))
            for above, most in ((-math.inf, values.size), limited):
                rules: dict[str, Any] = {"above": above, "most": most, "home": home}
                found = find_objectives(values, spacing, terrain=world.terrain, grid=grid, **rules)
                numbers = [spacing, above, most, len(found), *np.ravel(found)]
                self.vectors.add("check_objectives", _FIND_OBJECTIVES, numbers)


def _with_others(words: list[Any]) -> list[Any]:
    """Add three labels that the tree does not name."""
    if words and isinstance(words[0], int):
        return [*words, *range(max(words) + 1, max(words) + 4)]
    longest = max(words, key=len, default="")
    return [*words, *(f"{longest} other {number}" for number in range(3))]
