"""Outpost's rules, in plain Python. Hold mines, raise an army, and raze the enemy's hall."""

import functools
import itertools
import math
import random
from dataclasses import dataclass, field
from typing import Any

Point = tuple[float, float]
Cell = tuple[int, int]

# Pikemen beat knights, who beat archers, who beat pikemen. A tick is one second.
KINDS: dict[str, dict[str, Any]] = {
    "pikeman": {"cost": 40, "build_time": 6, "built_by": "hall", "health": 70, "speed": 0.7}
    | {"damage": 6, "range": 1.3, "against": {"knight": 3}},
    "archer": {"cost": 50, "build_time": 7, "built_by": "barracks", "health": 45, "speed": 0.7}
    | {"damage": 6, "range": 4, "against": {"pikeman": 2}},
    "knight": {"cost": 90, "build_time": 10, "built_by": "barracks", "health": 150, "speed": 1}
    | {"damage": 13, "range": 1.3, "against": {"archer": 2}},
    "barracks": {"cost": 100, "build_time": 12, "built_by": "hall", "health": 300}
    | {"build_reach": 5},
    "tower": {"cost": 110, "build_time": 15, "built_by": "hall", "health": 220}
    | {"damage": 12, "range": 4.5, "build_reach": 5},
    "hall": {"health": 700, "income": 3, "damage": 10, "range": 4, "vital": True, "radius": 0.9}
    | {"build_reach": 6},
    "mine": {"role": "site", "health": 1, "income": 1, "range": 2, "build_time": 4}
    | {"build_reach": 3},
}
SIGHT = 5  # a soldier goes for an enemy this near


@dataclass(slots=True)
class Piece:
    id: int
    kind: str
    side: int | None
    at: Point
    health: float
    progress: float  # the share built; for a mine, from 1 (held by side 0) to -1 (by side 1)
    stance: Point  # where in a cell it walks, so that a crowd spreads out
    goal: Point | None = None
    fights: bool = True  # on its way there
    target: int | None = None
    queue: list[str] = field(default_factory=list)
    work: int = 0  # seconds spent on the first in the queue


class World:
    def __init__(self, rows: tuple[str, ...], gold: float, seed: int) -> None:
        self.rows, self.random, self.new_ids = rows, random.Random(seed), itertools.count()
        self.time, self.gold, self.earned = 0, [gold, gold], [0.0, 0.0]
        self.pieces: dict[int, Piece] = {}
        for y, row in enumerate(rows):
            for x, letter in enumerate(row):
                if letter == "m":
                    self.add("mine", None, (x, y), progress=0)
                elif letter in "01":
                    for kind in ("hall", "pikeman", "pikeman"):
                        self.add(kind, int(letter), (x, y))

    def add(self, kind: str, side: int | None, at: Point, progress: float = 1) -> None:
        stance = self.random.uniform(-0.4, 0.4), self.random.uniform(-0.4, 0.4)
        piece = Piece(next(self.new_ids), kind, side, at, KINDS[kind]["health"], progress, stance)
        self.pieces[piece.id] = piece

    def buy(self, builder: Piece, kind: str, at: Point | None) -> None:
        """Queue a soldier, or begin a building at a point. What is not allowed is ignored."""
        side, stats = builder.side, KINDS[kind]
        if side is None or stats.get("built_by") != builder.kind or self.gold[side] < stats["cost"]:
            return
        if "speed" in stats:
            builder.queue.append(kind)
        elif at and self.has_room(side, at):
            self.add(kind, side, cell_of(at), progress=0)
        else:
            return
        self.gold[side] -= stats["cost"]

    def has_room(self, side: int, at: Point) -> bool:
        fixed = [piece for piece in self.pieces.values() if "speed" not in KINDS[piece.kind]]
        own = [one for one in fixed if one.side == side and abs(one.progress) == 1]
        is_free = cell_of(at) in open_cells(self.rows) - {piece.at for piece in fixed}
        return is_free and any(
            math.dist(at, one.at) <= KINDS[one.kind]["build_reach"] for one in own
        )

    def tick(self) -> None:
        """All act on where the others stood when the second began, so no side goes first."""
        self.time += 1
        pieces = list(self.pieces.values())
        sides = [[one for one in pieces if one.side == s and one.kind != "mine"] for s in (0, 1)]
        places = [[piece.at for piece in side] for side in sides]
        troops = [[one.at for one in side if "speed" in KINDS[one.kind]] for side in sides]
        for piece in pieces:
            stats = KINDS[piece.kind]
            if piece.side is not None and "income" in stats:
                self.gold[piece.side] += stats["income"]
                self.earned[piece.side] += stats["income"]
            if piece.kind == "mine":
                self.contest(piece, troops)
            elif piece.progress < 1:
                piece.progress = min(piece.progress + 1 / stats["build_time"], 1)
            elif piece.queue:
                self.train(piece)
            if piece.side is not None and piece.progress == 1 and "damage" in stats:
                self.fight(piece, sides[1 - piece.side], places[1 - piece.side])
        self.pieces = {key: piece for key, piece in self.pieces.items() if piece.health > 0}

    def contest(self, mine: Piece, troops: list[list[Point]]) -> None:
        stats = KINDS["mine"]
        near = [min(distances(mine.at, side), default=99) <= stats["range"] for side in troops]
        mine.progress = min(max(mine.progress + (near[0] - near[1]) / stats["build_time"], -1), 1)
        if mine.progress in (-1, 0, 1):
            mine.side = {1.0: 0, -1.0: 1}.get(mine.progress)

    def train(self, builder: Piece) -> None:
        builder.work += 1
        if builder.work >= KINDS[builder.queue[0]]["build_time"]:
            builder.work = 0
            self.add(builder.queue.pop(0), builder.side, builder.at)

    def fight(self, piece: Piece, enemies: list[Piece], places: list[Point]) -> None:
        """Strike the nearest enemy in range, or else go for one in sight, or else for the goal."""
        stats, away = KINDS[piece.kind], distances(piece.at, places)
        nearest, piece.target = min(away) if piece.fights and away else math.inf, None
        if nearest <= stats["range"]:
            enemy = enemies[away.index(nearest)]
            factor = stats.get("against", {}).get(enemy.kind, 1) * self.random.uniform(0.5, 1.5)
            enemy.health -= stats["damage"] * factor
            piece.target = enemy.id
        elif "speed" in stats and nearest <= SIGHT:
            self.walk(piece, places[away.index(nearest)])
        elif "speed" in stats and piece.goal and self.walk(piece, piece.goal):
            piece.goal, piece.fights = None, True

    def walk(self, piece: Piece, goal: Point) -> bool:
        """Take a step, and say whether the piece has come as near as it can."""
        here = cell_of(piece.at)
        there = next_cell(self.rows, here, cell_of(goal))
        (x, y), to_x, to_y = piece.at, there[0] + piece.stance[0], there[1] + piece.stance[1]
        share = min(KINDS[piece.kind]["speed"] / (math.dist((x, y), (to_x, to_y)) or 1), 1)
        piece.at = x + share * (to_x - x), y + share * (to_y - y)
        return there == here and share == 1


def distances(point: Point, others: list[Point]) -> list[float]:
    return [math.dist(point, other) for other in others]


def cell_of(point: Point) -> Cell:
    return round(point[0]), round(point[1])


@functools.cache
def open_cells(rows: tuple[str, ...]) -> set[Cell]:
    return {(x, y) for y, row in enumerate(rows) for x, letter in enumerate(row) if letter != "#"}


@functools.lru_cache(1024)
def steps_to(rows: tuple[str, ...], goal: Cell) -> dict[Cell, int]:
    """Search breadth first from the open cell that is nearest to the goal."""
    queue = [min(open_cells(rows), key=lambda cell: math.dist(cell, goal))]
    steps = {queue[0]: 0}
    for x, y in queue:
        for cell in open_cells(rows) & {(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)}:
            if cell not in steps:
                steps[cell] = steps[x, y] + 1
                queue.append(cell)
    return steps


@functools.lru_cache(2**17)
def next_cell(rows: tuple[str, ...], here: Cell, goal: Cell) -> Cell:
    steps, (x, y) = steps_to(rows, goal), here
    around = itertools.product((x - 1, x, x + 1), (y - 1, y, y + 1))
    ways = [to for to in around if to in steps and (to[0], y) in steps and (x, to[1]) in steps]
    return min(ways, key=lambda to: (steps[to], math.dist(to, goal)), default=here)
