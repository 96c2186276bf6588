"""Siege: a small land game with fog, research, gates, a hero's ability and forward building.

`python examples/siege.py` checks it, and plays the IMAI against random ones.
See docs/how-to/fog.md.
"""

import functools
import itertools
import math
import random

import numpy as np

import searoom
from searoom import arena, imai, micro, spatial

Point = tuple[float, float]

MAP = (
    "............##............",
    "............##............",
    "..........................",
    "..........................",
    "............##............",
    "............##............",
    "............##............",
    "............##............",
    "............##............",
    "..........................",
    "..........................",
    "............##............",
    "............##............",
)
OPEN = spatial.terrain_from_rows(MAP)
KEEPS, MINES = ((2, 6), (23, 6)), ((10, 2), (10, 10), (15, 2), (15, 10))
TIME_LIMIT = 160
FOOT = {"built_by": "keep", "build_time": 4, "speed": 1, "range": 1.5, "sight": 4, "build_reach": 3}
WORKS = {"built_by": "keep", "build_time": 6, "limit": 2}
STUDY = {"role": "research", "built_by": "forge", "build_time": 10}
KINDS = {
    "soldier": FOOT | {"cost": 40, "health": 60, "damage": 6},
    "scout": FOOT | {"cost": 25, "health": 25, "speed": 2, "sight": 8},
    "knight": FOOT | {"cost": 80, "health": 200, "damage": 18, "requires": "horses"},
    "captain": FOOT | {"cost": 90, "health": 200, "damage": 10, "limit": 1},
    "keep": {"health": 1500, "income": 8, "damage": 20, "range": 4, "vital": True, "sight": 6},
    "forge": WORKS | {"cost": 50, "health": 200, "limit": 1},
    "tower": WORKS | {"cost": 70, "health": 250, "damage": 12, "range": 4},
    "gate": WORKS | {"cost": 30, "health": 400, "span": 3, "build_reach": 0},
    "mine": {"role": "site", "income": 2, "range": 2, "sight": 2, "build_reach": 0},
    "horses": STUDY | {"cost": 60},
    "steel": STUDY | {"cost": 60, "improves": ["soldier", "knight"], "damage_factor": 1.5},
    "volley": {"role": "ability", "built_by": "captain", "build_time": 20, "duration": 3}
    | {"range": 6, "radius": 2, "damage": 10},
}
CATALOGUE = arena.Catalogue.of(["gold"], kinds=KINDS, has_fog=True, builds_forward=True)
# With every default filled in.
STATS = dict(zip(CATALOGUE.names, CATALOGUE.kinds, strict=True))


class Thing:
    def __init__(self, kind: str, side: int | None, at: Point, progress: float = 1) -> None:
        self.kind, self.side, self.at, self.progress = kind, side, at, progress
        self.health, self.role = float(STATS[kind].health), KINDS[kind].get("role")
        self.goal, self.queue, self.work, self.closes = None, [], 0, set()


class Battle(arena.Match):
    """A tick is a second. These rules show everything: `FoggedMatch` does the hiding."""

    decision_ticks = 2

    def __init__(self, seed: int) -> None:
        self.seed, self.random, self.time, self.gold = seed, random.Random(seed), 0, [150.0, 150.0]
        self.things, self.new_ids, self.made = {}, itertools.count(), np.zeros((2, len(KINDS)))
        self.researched, self.ready_at, self.orders = [set(), set()], [{}, {}], []
        for side, at in enumerate(KEEPS):
            for kind in ("keep", "scout", "soldier"):
                self.add(Thing(kind, side, at))
        for at in MINES:
            self.add(Thing("mine", None, at, progress=0))

    def add(self, thing: Thing) -> None:
        self.things[next(self.new_ids)] = thing

    def observe(self, seat: int) -> arena.View:
        entities = [
            {"id": number, "kind": one.kind, "side": one.side, "x": one.at[0], "y": one.at[1]}
            | {"health": one.health, "progress": one.progress, "queue": one.queue}
            | {"busy": one.goal is not None}
            for number, one in self.things.items()
        ]
        return arena.View.of(
            *(seat, self.time, TIME_LIMIT, MAP, CATALOGUE, entities, self.gold[seat], self.seed),
            researched=self.researched[seat],
            cooldowns={kind: time - self.time for kind, time in self.ready_at[seat].items()},
        )

    def give(self, seat: int, orders: arena.Orders) -> None:
        """Keep them for `advance`, or the second seat would see them before it decides."""
        self.orders += orders

    def obey(self) -> None:
        orders, self.orders = self.orders, []
        for order in orders:
            thing = self.things[order.unit]
            if not order.kind:
                thing.goal = order.point if order.target is None else self.things[order.target].at
            elif self.can_make(thing, order.kind) and self.begin(thing, order):
                self.gold[thing.side] -= KINDS[order.kind].get("cost", 0)
                self.made[thing.side, CATALOGUE.names.index(order.kind)] += 1

    def can_make(self, maker: Thing, kind: str) -> bool:
        stats, done = KINDS[kind], self.researched[maker.side]
        own = [one for one in self.things.values() if one.side == maker.side]
        count = sum([one.kind, *one.queue].count(kind) for one in own) + (kind in done)
        is_unlocked = "requires" not in stats or stats["requires"] in done
        is_able = maker.progress == 1 and maker.kind == stats.get("built_by")
        is_paid = self.gold[maker.side] >= stats.get("cost", 0)
        return is_able and is_unlocked and is_paid and count < STATS[kind].limit

    def begin(self, maker: Thing, order: arena.UnitOrder) -> bool:
        """Queue, use or build it, and say whether that could be done."""
        kind, stats, ready_at = order.kind, STATS[order.kind], self.ready_at[maker.side]
        if order.action == "train":
            maker.queue.append(kind)
            return True
        at = nearest_open(order.point)
        if order.action == "use":
            if ready_at.get(kind, 0) > self.time or math.dist(maker.at, order.point) > stats.range:
                return False
            ready_at[kind] = self.time + stats.build_time
            self.add(Thing(kind, maker.side, at))
            return True
        own = [one for one in self.things.values() if one.side == maker.side]
        is_near = any(math.dist(one.at, order.point) <= STATS[one.kind].build_reach for one in own)
        ends = arena.wall_ends(MAP, order.point, stats.span)
        if not is_near or (stats.span and not ends):
            return False
        self.add(building := Thing(kind, maker.side, at, progress=0))
        if ends:
            building.closes = {nearest_open(tuple(point)) for point in np.linspace(*ends, 9)[1:-1]}
        return True

    def advance(self, ticks: int) -> None:
        self.obey()
        for _ in range(ticks):
            if not self.over:
                self.tick()

    def tick(self) -> None:
        self.time += 1
        things = self.random.sample(list(self.things.values()), len(self.things))
        pieces = [[one for one in things if one.side == s and not one.role] for s in (0, 1)]
        for thing in things:
            if thing.kind == "mine":
                self.contest(thing, pieces)
            elif thing.role == "ability":
                self.rain(thing, pieces[1 - thing.side])
            elif thing.progress < 1:
                thing.progress = min(thing.progress + 1 / STATS[thing.kind].build_time, 1)
            else:
                self.work(thing)
                self.fight(thing, pieces[1 - thing.side])
            if thing.side is not None:
                self.gold[thing.side] += KINDS[thing.kind].get("income", 0)
        self.things = {number: one for number, one in self.things.items() if one.health > 0}
        self.over = self.count("keep") != [1, 1] or self.time == TIME_LIMIT

    def contest(self, mine: Thing, pieces: list[list[Thing]]) -> None:
        reach = STATS["mine"].range
        near = [any(math.dist(one.at, mine.at) <= reach for one in side) for side in pieces]
        if near[0] != near[1]:
            mine.side, mine.progress = int(near[1]), near[0] - near[1]

    def rain(self, volley: Thing, enemies: list[Thing]) -> None:
        stats, volley.work = KINDS[volley.kind], volley.work + 1
        for enemy in enemies:
            enemy.health -= stats["damage"] * (math.dist(enemy.at, volley.at) <= stats["radius"])
        volley.health = float(volley.work < stats["duration"])

    def work(self, maker: Thing) -> None:
        maker.work += bool(maker.queue)
        if maker.queue and maker.work >= STATS[maker.queue[0]].build_time:
            maker.work, kind = 0, maker.queue.pop(0)
            if KINDS[kind].get("role") == "research":
                self.researched[maker.side].add(kind)
            else:
                self.add(Thing(kind, maker.side, maker.at))

    def fight(self, thing: Thing, enemies: list[Thing]) -> None:
        """Strike the nearest enemy in range, or else walk on. Every range is within sight."""
        stats, steel = KINDS[thing.kind], KINDS["steel"]
        enemy = min(enemies, key=lambda one: math.dist(one.at, thing.at))
        if "damage" in stats and math.dist(enemy.at, thing.at) <= stats["range"]:
            is_sharp = "steel" in self.researched[thing.side] and thing.kind in steel["improves"]
            enemy.health -= stats["damage"] * (steel["damage_factor"] if is_sharp else 1)
        elif thing.goal:
            closed = {cell for one in enemies if one.progress == 1 for cell in one.closes}
            for _ in range(stats.get("speed", 0)):
                step = next_cell(thing.at, nearest_open(thing.goal))
                thing.at = thing.at if step in closed else step
            thing.goal = None if thing.at == nearest_open(thing.goal) else thing.goal

    def count(self, kind: str) -> list[int]:
        sides = [one.side for one in self.things.values() if one.kind == kind]
        return [sides.count(side) for side in (0, 1)]

    @property
    def outcome(self) -> arena.Outcomes:
        """The last keep standing wins, or else the side with more mines."""
        keeps, mines = self.count("keep"), self.count("mine")
        lead = keeps[0] - keeps[1] or (mines[0] - mines[1]) / (2 * len(MINES))
        winner = int(lead < 0) if self.over and lead else None
        return arena.outcome(winner, self.time, lead, made=self.made)


@functools.lru_cache(4096)
def nearest_open(point: Point) -> Point:
    """Points are (x, y), and `spatial`'s cells are (row, column)."""
    return spatial.nearest_open(OPEN, (round(point[1]), round(point[0])))[::-1]


@functools.cache
def next_cell(here: Point, goal: Point) -> Point:
    path = spatial.find_path(OPEN, here[::-1], goal[::-1])
    return tuple(path.cells[min(1, len(path.cells) - 1)].tolist())[::-1]


class Siege(arena.Game):
    info = arena.GameInfo("siege", families=[imai.ImaiFamily, micro.MicroFamily])
    catalogue = CATALOGUE

    def start(self, seed: int, jitter: float) -> arena.FoggedMatch:
        return arena.FoggedMatch(Battle(seed))


if __name__ == "__main__":
    arena.check_game(Siege())
    print(searoom.match(Siege(), "imai", "random", games=10, workers=1).wins)
