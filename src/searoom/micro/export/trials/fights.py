"""Test vectors for units that the export keeps: a short fight between two of `Micro`."""

import itertools
from typing import Any

import numpy as np

from searoom.arena.catalogue import Catalogue
from searoom.arena.orders import ATTACK, order_table
from searoom.arena.view import View
from searoom.codegen.vectors import Vectors
from searoom.micro.export.trials.answers import Answer, answers
from searoom.micro.export.trials.views import LOOK_AHEAD, exact
from searoom.micro.player import Micro
from searoom.micro.situation import NOBODY
from searoom.micro.tactics import Tactics

COLUMNS, ROWS = 22, 13
# The export's lengths are this many times Python's. A power of two changes no rounding.
CELL_SIZE = 4.0
KINDS: dict[str, dict[str, Any]] = {
    "archer": {"health": 12, "damage": 6, "range": 4, "speed": 2.25, "radius": 0.25},
    "knight": {"health": 30, "damage": 10, "range": 1.25, "speed": 3, "radius": 0.5},
    "spearman": {"health": 20, "damage": 8, "range": 2.5, "speed": 1.5, "radius": 0},
    "porter": {"health": 10, "damage": 0, "range": 1, "speed": 1, "radius": 0.25},
    "tower": {"health": 40, "damage": 4, "range": 4.5, "speed": 0, "radius": 1},
    "barn": {"health": 25, "damage": 0, "range": 1, "speed": 0, "radius": 1},
}
_SIDE = "label('red', 1) if numbers[0] > 0 else label('blue', 0)"
_SET_FIELD = (
    "ai.clear_units()\nai.set_field(numbers[0], numbers[1], numbers[2], numbers[3], numbers[4])"
)
_ADD_UNIT = f"""
side = {_SIDE}
number = ai.add_unit(side, numbers[1], numbers[2], numbers[3], numbers[4], numbers[5], numbers[6])
ai.units[number].radius = numbers[7]
self._expect(number, numbers[8])
"""
_UPDATE_UNIT = """
unit = ai.units[int(numbers[0])]
unit.x = numbers[1]
unit.y = numbers[2]
unit.health = numbers[3]
unit.target = int(numbers[4])
"""
_CHECK_ORDER = """
unit = ai.units[int(numbers[0])]
self._expect(unit.fire_at, numbers[1])
if numbers[1] < 0:
    self._expect(unit.move_x, numbers[2])
    self._expect(unit.move_y, numbers[3])
"""
_ONE_BY_ONE = {
    "decide": "ai.decide(int(numbers[0]))",
    "decide_in_halves": "if ai.prepare(int(numbers[0])):\n    ai.finish()",
}

# By the unit's number: the foe that it fires at, where it goes, and why.
Decisions = dict[int, tuple[int, float, float, Answer]]


class Fight:
    """Units move and fire as they are told. The dead are removed, and others take their numbers."""

    def __init__(
        self, vectors: Vectors, tactics: Tactics, random: np.random.Generator, team: int
    ) -> None:
        self._vectors, self._tactics, self._random = vectors, tactics, random
        self._catalogue, self._ids = Catalogue.of(kinds=KINDS), itertools.count()
        self._players = [Micro(tactics, look_ahead=LOOK_AHEAD) for _ in range(2)]
        self._units: dict[int, dict[str, Any]] = {}  # by number
        edges = CELL_SIZE * np.array([-0.5, -0.5, COLUMNS - 0.5, ROWS - 0.5, 1])
        vectors.add("set_field", _SET_FIELD, edges)
        # Python's units see by the catalogue's longest range, and the export's by the units'.
        self._add(0, "tower")
        self._add(1, "barn")
        for index in range(2 * team):
            self._add(index % 2, list(KINDS)[index // 2 % 4])

    def play(self, frames: int) -> None:
        for frame in range(frames):
            decisions = self._decisions(0, frame) | self._decisions(1, frame)
            if not all(answer.is_clear for *_, answer in decisions.values()):
                return  # the export might choose otherwise, and would remember that
            self._check(decisions, frame)
            self._advance(decisions)

    def _add(self, side: int, kind: str) -> None:
        number = next(n for n in itertools.count() if n not in self._units)
        x, y = exact(self._random, -0.4, (COLUMNS - 0.6, ROWS - 0.6))
        of_kind = KINDS[kind]
        unit = {"id": next(self._ids), "kind": kind, "side": side, "x": x, "y": y}
        self._units[number] = unit | {"health": of_kind["health"], "target": None}
        lengths = [CELL_SIZE * of_kind[key] for key in ("range", "speed", "radius")]
        numbers = [side, CELL_SIZE * x, CELL_SIZE * y, of_kind["health"], of_kind["damage"]]
        self._vectors.add("add_unit", _ADD_UNIT, [*numbers, *lengths, number])

    def _decisions(self, side: int, frame: int) -> Decisions:
        numbers, player, found = sorted(self._units), self._players[side], list[Answer]()
        player.on_decision = lambda *asked: found.extend(answers(self._tactics, *asked))
        units, terrain = [self._units[number] for number in numbers], ["." * COLUMNS] * ROWS
        view = View.of(side, frame * LOOK_AHEAD, 1000, terrain, self._catalogue, units)
        orders = order_table(player.act(view))[["action", "unit", "target", "x", "y"]].tolist()
        return {
            numbers[unit]: (numbers[target] if action == ATTACK else NOBODY, x, y, answer)
            for (action, unit, target, x, y), answer in zip(orders, found, strict=True)
        }

    def _check(self, decisions: Decisions, frame: int) -> None:
        """Each way of deciding has its turn."""
        vectors = self._vectors
        if frame % 4 == 1:
            vectors.add("decide_all", "ai.decide_all()")
        for side in range(2) if frame % 4 == 2 else ():
            vectors.add("decide_side", f"ai.decide_side({_SIDE})", [side])
        for number, (foe, x, y, answer) in decisions.items():
            if step := {0: "decide", 3: "decide_in_halves"}.get(frame % 4):
                vectors.add(step, _ONE_BY_ONE[step], [number])
                answer.check_scores(vectors)
            vectors.add("check_order", _CHECK_ORDER, [number, foe, CELL_SIZE * x, CELL_SIZE * y])

    def _advance(self, decisions: Decisions) -> None:
        units = self._units
        for number, (foe, x, y, _) in decisions.items():
            unit = units[number]
            unit["x"], unit["y"] = np.floor([256 * x, 256 * y]) / 256
            unit["target"] = None if foe == NOBODY else units[foe]["id"]
            if foe != NOBODY:
                units[foe]["health"] -= KINDS[unit["kind"]]["damage"] * LOOK_AHEAD
        for number in [number for number, unit in units.items() if unit["health"] <= 0]:
            self._vectors.add("remove_unit", "ai.remove_unit(int(numbers[0]))", [number])
            self._add(units.pop(number)["side"], "archer")
        numbers = {unit["id"]: number for number, unit in units.items()}
        for number, unit in units.items():
            target = numbers.get(unit["target"], NOBODY)
            unit["target"] = None if target == NOBODY else unit["target"]
            state = [CELL_SIZE * unit["x"], CELL_SIZE * unit["y"], unit["health"], target]
            self._vectors.add("update_unit", _UPDATE_UNIT, [number, *state])
