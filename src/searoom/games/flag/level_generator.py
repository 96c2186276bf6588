"""Seeded levels: walls with gates, their guards, and a goal.

A level is drawn with its flags at the top, and then turned. The gates on the straight way in are
held strongly and the others lightly, so that rushing fails and a tactic need not. Every place is
a whole number, so a seed gives the same level on every machine.
"""

import itertools
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from searoom._seeds import generator
from searoom.games.flag.fleets import FULL_CIRCLE, Capabilities
from searoom.spatial.terrain import terrain_to_rows

Cell = tuple[int, int]  # x, y

GOALS = ("raid", "any flag", "all flags", "escort", "stealth")
# By name, in the order of a level's file.
TYPES: dict[str, dict[str, Any]] = {
    "freighter": {"damage": 0, "range": 0, "speed": 1.0},
    "cruiser": {"health": 2000, "damage": 200, "range": 3, "speed": 0.9},
    "tower": {"health": 900, "damage": 60, "range": 4.5, "on_land": True},
    "mortar": {"health": 600, "damage": 20, "range": 7, "min_range": 2, "splash": 2}
    | {"on_land": True},
    "sentry": {"health": 200, "damage": 50, "range": 5, "arc": 90, "turn_rate": 25},
    "cutter": {"health": 200, "damage": 40, "range": 4, "arc": 140},
    "lookout": {"damage": 0, "range": 5, "arc": 100},
    "searchlight": {"damage": 0, "range": 8, "arc": 50, "turn_rate": 20, "on_land": True},
}
WIDTHS = (32, 40)
# Rows from the top to the first wall, from each wall to the next, and from the last to the bottom.
COURT, BAND, APPROACH = (10, 13), (9, 11), (13, 15)
THICKNESS = 2
# Cells from the middle of a wall's main gate to that of a side gate, at least.
GATE_SPACING = 10
# The time limit, as a multiple of the time that a way by the side gates takes.
TIME_ALLOWED = 1.3
DOWN = 180


@dataclass
class _Plan:
    random: np.random.Generator
    is_water: NDArray[np.bool_]
    lane: int  # the column of the straight way in
    is_stealth: bool
    guards: list[dict[str, Any]] = field(default_factory=list)

    @property
    def width(self) -> int:
        return int(self.is_water.shape[1])

    def between(self, least: int, most: int) -> int:
        return int(self.random.integers(least, most, endpoint=True))

    def post(self, kind: str, at: Cell, **orders: Any) -> None:
        self.guards.append({"type": kind, "at": at, **orders})


def generate_level(seed: int) -> dict[str, Any]:
    """Return a scenario's table. Seeds in a row take the goals in turn."""
    random, goal = generator(seed, "level"), GOALS[seed % len(GOALS)]
    gaps = [COURT, *[BAND] * int(random.integers(2)), APPROACH]
    *walls, height = np.cumsum([random.integers(*gap, endpoint=True) for gap in gaps]).tolist()
    width = int(random.integers(*WIDTHS, endpoint=True))
    lane = width // 2 + int(random.integers(-2, 3))
    plan = _Plan(random, np.ones((height, width), bool), lane, goal == "stealth")
    detour = _detour(lane, [_build_wall(plan, row) for row in walls])
    _raise_rocks(plan, height - 8)
    flags, attackers = _flags(plan, goal), _attackers(plan, goal, height - 3)
    voyage = height + detour + (flags[-1][0] - flags[0][0]) * (goal == "all flags")
    used = {boat.get("type") for boat in (*attackers, *plan.guards)}
    turns = plan.between(0, 3)
    return {
        "game": "flag",
        "name": f"Generated level {seed}: {goal}",
        "time_limit": round(TIME_ALLOWED * voyage / Capabilities().speed),
        "flags": [_turned(flag, plan, turns) for flag in flags],
        "land": "\n".join(terrain_to_rows(np.rot90(plan.is_water, turns))) + "\n",
        "goal": _goal(plan, goal, len(attackers)),
        "types": {name: dict(kind) for name, kind in TYPES.items() if name in used},
        "attackers": {
            **({"damage": 0} if plan.is_stealth else {}),
            "boats": [_turned_boat(boat, plan, turns) for boat in attackers],
        },
        "defenders": {"boats": [_turned_boat(boat, plan, turns) for boat in plan.guards]},
    }


def _build_wall(plan: _Plan, row: int) -> list[int]:
    """Return the columns of its side gates."""
    left = plan.between(2, plan.lane - GATE_SPACING)
    right = plan.between(plan.lane + GATE_SPACING, plan.width - 3)
    sides = ([left], [right], [left, right], [left, right])[plan.between(0, 3)]
    plan.is_water[row : row + THICKNESS] = False
    for gate in (plan.lane, *sides):
        plan.is_water[row : row + THICKNESS, gate - 1 : gate + 2] = True
    _hold_main_gate(plan, row)
    for gate in sides:
        _watch_side_gate(plan, gate, row)
    _patrol_behind(plan, row)
    return sides


def _detour(lane: int, side_gates: list[list[int]]) -> int:
    """Return the cells sideways to the farthest gate and back, or more if the way must zigzag."""
    farthest = max(abs(gate - lane) for gates in side_gates for gate in gates)
    ways = ([lane, *gates, lane] for gates in itertools.product(*side_gates))
    return max(2 * farthest, min(int(np.abs(np.diff(way)).sum()) for way in ways))


def _hold_main_gate(plan: _Plan, row: int) -> None:
    gate, choice = plan.lane, plan.between(0, 2)
    if plan.is_stealth:
        plan.post("lookout", (gate, row - 1), facing=DOWN, sweep=20 * choice)
    elif choice == 0:
        plan.post("cruiser", (gate, row), facing=DOWN, chase=plan.between(5, 7), leash=8)
    else:
        kind, offset = ("tower", 2) if choice == 1 else ("mortar", 3)
        for side in (-offset, offset):
            plan.post(kind, (gate + side, row + 1))
        if kind == "mortar":
            plan.post("sentry", (gate, row - 1), facing=DOWN)


def _watch_side_gate(plan: _Plan, gate: int, row: int) -> None:
    beside = gate + (3 if gate < plan.lane else -3), row + 1
    if plan.between(0, 2) == 0:
        return
    if plan.is_stealth:
        plan.post("searchlight", beside, facing=90 * plan.between(0, 3), sweep=FULL_CIRCLE)
    elif plan.between(0, 2) == 0:
        plan.post("mortar", beside)
    else:
        plan.post("sentry", (gate, row - 2), facing=DOWN, sweep=30 * plan.between(4, 8))


def _patrol_behind(plan: _Plan, row: int) -> None:
    """It sails a line or a loop, from either end."""
    ends = [plan.between(3, 9), plan.width - 1 - plan.between(3, 9)]
    first, last = ends if plan.between(0, 1) else ends[::-1]
    route = [(first, row - 4), (last, row - 4)]
    if plan.between(0, 2) == 0:
        route += [(last, row - 6), (first, row - 6)]
    orders = {"chase": 5} if not plan.is_stealth and plan.between(0, 1) else {}
    plan.post("lookout" if plan.is_stealth else "cutter", route[0], patrol=route, **orders)


def _raise_rocks(plan: _Plan, row: int) -> None:
    """They give cover before the outer wall, and are too short to close a way."""
    for least, most in ((2, plan.lane - 7), (plan.lane + 4, plan.width - 6)):
        left, length = plan.between(least, most), plan.between(0, 4)
        plan.is_water[row : row + THICKNESS, left : left + length] = False


def _flags(plan: _Plan, goal: str) -> list[Cell]:
    spread = plan.between(4, 6)
    offsets = {"any flag": [-spread, spread], "all flags": [-spread, 0, spread]}.get(goal, [0])
    return [(plan.lane + offset, plan.between(1, 3)) for offset in offsets]


def _attackers(plan: _Plan, goal: str, row: int) -> list[dict[str, Any]]:
    count = plan.between(1, 2) if plan.is_stealth else plan.between(3, 5)
    boats: list[dict[str, Any]] = [
        {"at": (plan.lane + offset, row)} for offset in range(1 - count, count, 2)
    ]
    return boats + [{"type": "freighter", "at": (plan.lane, row + 2)}] * (goal == "escort")


def _goal(plan: _Plan, goal: str, last_boat: int) -> dict[str, Any]:
    rules: dict[str, dict[str, Any]] = {
        "all flags": {"take": "all"},
        "escort": {"escort": last_boat},
        "stealth": {"stealth_seconds": plan.between(2, 4) / 2},
    }
    return rules.get(goal, {})


def _turned(cell: Cell, plan: _Plan, turns: int) -> list[int]:
    """Quarter turns are anticlockwise, as `np.rot90` makes them."""
    (x, y), (height, width) = cell, plan.is_water.shape
    for _ in range(turns):
        x, y, width, height = y, width - 1 - x, height, width
    return [x, y]


def _turned_boat(boat: dict[str, Any], plan: _Plan, turns: int) -> dict[str, Any]:
    turned = boat | {"at": _turned(boat["at"], plan, turns)}
    if "patrol" in boat:
        turned["patrol"] = [_turned(point, plan, turns) for point in boat["patrol"]]
    if "facing" in boat:
        turned["facing"] = (boat["facing"] - 90 * turns) % FULL_CIRCLE
    return turned
